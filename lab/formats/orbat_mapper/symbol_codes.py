"""The 20-digit symbol codes of APP-6(D) and MIL-STD-2525D, and what they mean here."""

import re
from typing import NamedTuple

from lab.scenario.scenario import SIZES

FRIEND, NEUTRAL, HOSTILE = "3", "4", "6"
_LAND_UNIT = "10"
_ECHELONS = dict(zip(SIZES, ("15", "16", "17", "18", "21", "22", "23", "24"), strict=True))
# A team, a squad, a section and a platoon take the smallest size that we have.
_SIZES = dict.fromkeys(("11", "12", "13", "14"), "company") | {code: s for s, code in _ECHELONS.items()}
# Each symbol's entity and second modifier, and the kinds that can stand for it, the nearest first.
_SYMBOLS = {
    "infantry": ("121100", "00", ()),
    "light_infantry": ("121100", "19", ("infantry",)),
    "mountain_infantry": ("121100", "27", ("infantry",)),
    "marines": ("121101", "00", ("infantry",)),
    "motorised_infantry": ("121104", "00", ("infantry",)),
    "engineers": ("140700", "00", ("infantry",)),
    "cavalry": ("121300", "00", ()),
    "heavy_cavalry": ("121300", "15", ("cavalry",)),
    "artillery": ("130300", "00", ()),
    "horse_artillery": ("130300", "19", ("artillery",)),
    "long_range_artillery": ("130300", "15", ("artillery",)),
    "mortars": ("130800", "00", ("artillery",)),
    "anti_tank": ("120400", "00", ("artillery",)),
    "anti_aircraft": ("130100", "00", ("artillery",)),
    "tank": ("120500", "00", ("cavalry",)),
    "armoured_car": ("120501", "00", ("tank", "cavalry")),
    "hq": ("110000", "00", ()),
    "supply": ("163400", "00", ()),
    "truck": ("163600", "00", ()),
    "aircraft": ("120800", "00", ()),
}
# By the start of an entity. The last are those with no symbol of ours: special forces, helicopters, rockets.
_FAMILIES = (
    {entity[:4]: name for name, (entity, _, _) in reversed(_SYMBOLS.items())}
    | dict.fromkeys(("1201", "1203", "1210", "1215", "1217", "1218"), "infantry")
    | dict.fromkeys(("1206", "1207"), "aircraft")
    | {"1307": "artillery"}
)
_EXACT = {(entity, modifier): name for name, (entity, modifier, _) in _SYMBOLS.items()}
_OTHER_SETS = {
    "aircraft and missiles": ("01", "02", "05", "06"),
    "civilians": ("11",),
    "single vehicles, guns and men": ("15", "27"),
    "installations": ("20",),
    "ships and mines": ("30", "35", "36"),
}


class Code(NamedTuple):
    """`other` says what it is, if it is no land unit. `symbol` is empty for one whose arm is not given."""

    symbol: str = ""
    size: str = ""
    is_destroyed: bool = False
    other: str = ""


def read_code(text: str) -> Code:
    # A picture of the user's own has its code within a longer text.
    if not (found := re.search(r"\d{20}", text)):
        return Code(other="those with no symbol code")
    code = found[0]
    if code[4:6] != _LAND_UNIT:
        return Code(
            other=next((name for name, sets in _OTHER_SETS.items() if code[4:6] in sets), "other signs")
        )
    entity, size, is_destroyed = code[10:16], _SIZES.get(code[8:10], ""), code[6] == "4"
    if code[7] in "2367":
        return Code("hq", size, is_destroyed)
    symbol = _EXACT.get((entity, code[18:])) or _EXACT.get((entity, "00")) or _FAMILIES.get(entity[:4], "")
    return Code(symbol, size, is_destroyed, "" if symbol or entity == "000000" else "troops of the rear")


def kinds_for(symbol: str) -> tuple[str, ...]:
    return (symbol, *_SYMBOLS[symbol][2])


def write_code(identity: str, size: str, *symbols: str, is_destroyed: bool = False) -> str:
    """With the first of the `symbols` that has a code."""
    symbol = next((name for name in symbols if name in _SYMBOLS), "")
    entity, modifier, _ = _SYMBOLS.get(symbol, ("000000", "00", ()))
    status, staff, echelon = 4 * is_destroyed, 2 * (symbol == "hq"), _ECHELONS.get(size, "00")
    return f"100{identity}{_LAND_UNIT}{status}{staff}{echelon}{entity}00{modifier}"
