"""The arms and the sizes of units, as orders of battle spell and shorten them."""

import re

from lab.formats.sheets.side_names import key
from lab.scenario.scenario import SIZES

# Where a name has several, the earlier wins: horse artillery is artillery.
_ARMS = {
    "hq": "hq hqs headquarters headquarter staff leader ldr commander cdr general command stab штаб",
    "long_range_artillery": "longrangeartillery",
    "artillery": "artillery art arty artil artillerie artilleria gun guns battery bty rha rfa артиллерия арт",
    "armoured_car": "armouredcar armoredcar armouredcars armoredcars",
    "tank": "tank tanks tk armour armor armoured armored armd panzer pz танки",
    "cavalry": "cavalry cav cavy cavalerie kavallerie kav caballeria horse hussars dragoons lancers "
    "cuirassiers uhlans cossacks hussar dragoon lancer cuirassier cheval кавалерия конница кав",
    "infantry": "infantry inf infy infanterie infanteria foot rifle rifles grenadiers fusiliers line ligne "
    "jager jaeger landwehr militia tirailleurs voltigeurs highlanders marines пехота пех",
}
_SIZES = {
    "company": "company coy co cie kompanie squadron sqn battery bty рота",
    "battalion": "battalion bn btn batt bat btl bataillon батальон",
    "regiment": "regiment regt rgt reg полк",
    "brigade": "brigade bde brig bgde бригада",
    "division": "division div divn дивизия",
    "corps": "corps korps armeekorps корпус",
    "army": "army armee армия",
    "army group": "armygroup heeresgruppe",
}
_MARKS = dict(zip(("i", "ii", "iii", "x", "xx", "xxx", "xxxx", "xxxxx"), SIZES, strict=True))
_ARM_OF, _SIZE_OF = (
    {key(word): name for name, words in table.items() for word in words.split()} for table in (_ARMS, _SIZES)
)


def _words(text: str) -> list[str]:
    """Each word, and each pair run together."""
    words = [key(word) for word in re.findall(r"[^\W_]+", text[:300].replace("'", ""))]
    return [*words, *map(str.__add__, words, words[1:]), key(text)]


def arm_in(text: str) -> str:
    """The kind of unit that a text such as "Inf" or "2nd Cav Bde" tells of, if it does."""
    found = {_ARM_OF.get(word) for word in _words(text)}
    return next((arm for arm in _ARMS if arm in found), "")


def size_in(text: str) -> str:
    """The size in a name. The first counts, as in "1st Battalion, 52nd Regiment"."""
    found = [_SIZE_OF[word] for word in _words(text) if word in _SIZE_OF]
    if "army group" in found or found[:2] == ["army", "corps"]:
        return "corps" if "corps" in found else "army group"
    return found[0] if found else ""


def size_called(text: str) -> str:
    """The size that a whole cell names: "Div", "Divisions"."""
    return _SIZE_OF.get(key(text)) or _SIZE_OF.get(key(text).removesuffix("s"), "")


def size_marked(text: str) -> str:
    """Also by its mark on a counter: XX."""
    return size_called(text) or _MARKS.get(key(text), "")
