"""What the cells of an order of battle mean."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property, partial
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from lab.base.dates import read_date
from lab.base.errors import BadInputError, LabError, unknown
from lab.board.hexes import Hex
from lab.engine.registry import find_rules
from lab.formats.sheets.csv_tables import coordinate
from lab.formats.sheets.encodings import Report
from lab.formats.sheets.military_words import arm_in, size_in, size_marked
from lab.formats.sheets.side_names import SideReader, key
from lab.scenario.scenario import SIZES, Scenario

COLUMNS = {
    "id": "A short label of its own. Leave it blank to have one made.",
    "name": "The name that players see.",
    "side": "Whose unit it is. Needed.",
    "kind": "What it is. Needed.",
    "strength": "A whole number. Leave it blank for that of its kind.",
    "hex": "Its hex number, or 'off map'. You may instead add columns 'lon' and 'lat', or 'place'.",
    "formation": "The larger body that it belongs to.",
    "leader": "Its commander.",
    "size": "The size mark on its counter.",
    "arrives": "The step, or date as 1905-03-01 06:00, at which it enters at its hex. Blank: the start.",
    "withdraws": "The step or date at which it is taken off. Blank: never.",
    "note": "Anything else, such as your source.",
}
# An export has these only if the scenario has a use for them.
OPTIONAL_COLUMNS = {
    "contingent": "The ally that it belongs to.",
    "chain": "All its formations from the top, as 2nd Army > X Corps.",
}
POSITIONS = ("hex", "lon", "lat", "place")
OFF_MAP = "off map"
# What a cell reads as if it holds a formula that was never worked out, or an error.
NO_VALUE = "\0"
# Text that a spreadsheet would run as a formula travels behind an apostrophe.
FORMULA = re.compile(r"'*\s*[=+\-@]")
NOTHING = {"-", "–", "—", "n/a", "na", "#n/a", "nan", "null", "none"}
_WORDS = ("id", "name", "formation", "leader", "note", "contingent")
_MOST_STRENGTH = 1000
_DAY_ZERO = date(1899, 12, 30)
_SMALLEST_DAY_NUMBER, _BATTLE_DAYS = 1000, 100


def trait_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def chain_text(names: Iterable[str]) -> str:
    """From the top down. A mark within a name is doubled."""
    return " > ".join(name.replace(">", ">>") for name in names)


def chain_in(text: str) -> list[str]:
    return [name.replace(">>", ">") for name in text.split(" > ")]


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


class RowReader:
    """Turns a row's cells into the arguments of `Scenario.add_unit`."""

    def __init__(self, scenario: Scenario, sides: SideReader, report: Report) -> None:
        self._report = report
        self.scenario, self._board, self._sides = scenario, scenario.board, sides
        rules = find_rules(scenario.rules)
        self._step_name, self._kinds = rules.step_name, {*map(key, (*rules.kinds, *scenario.unit_types))}
        self.traits: dict[str, TypeAdapter[Any]] = {
            name: TypeAdapter(field.rebuild_annotation())
            for name, field in rules.traits_type.model_fields.items()
        }
        # As in the editor, `card` chooses from the parameter `cards`, and a `…zone` from the named zones.
        self._cards: dict[str, Any] = scenario.params.get("cards", {}) if "card" in self.traits else {}
        self._zones = {
            (side, key(name)): name for side, _, name in (z.partition("/") for z in scenario.zones)
        }
        self._places: dict[str, dict[Hex, str]] = {}
        for place in (f for f in self._board.features if f.role == "place" and f.name):
            if (cell := int(self._board.grid.cells_at(*place.points[0]))) >= 0:
                self._places.setdefault(key(place.name), {})[self._board.grid.hex(cell)] = place.name
        self._allies = {key(name): ally for name, ally in scenario.contingents.items()}
        self._misses = 0
        names = [*(name for _, name in scenario.formations), *(u.formation for u in scenario.units.values())]
        self._formations = {_as_seen(name): name for name in names}
        self._readers: dict[str, Callable[[str], Any]] = {
            **dict.fromkeys(_WORDS, str),
            "formation": self.formation,
            "side": sides.read,
            "kind": _chooser("kind of unit", [*scenario.unit_types, *rules.kinds, *self._cards], self._arm),
            "size": _chooser("unit size", SIZES, size_marked),
            "strength": _strength,
            "arrives": partial(self._time, "arrives"),
            "withdraws": partial(self._time, "withdraws"),
            **{name: partial(self._trait, name) for name in self.traits},
            **({"card": _chooser("card", self._cards)} if self._cards else {}),
        }

    def read(self, row: Mapping[str, str]) -> tuple[dict[str, Any], list[str]]:
        """The values, and every fault. There is no `at` if the row gives no position."""
        if broken := [column for column, text in row.items() if text == NO_VALUE]:
            return {}, [f"Its {broken[0]} is an error, or a formula with no saved result. Type the value."]
        if swallowed := next(
            filter(self._is_row, (n for t in row.values() for n in t.split("\n")[1:])), None
        ):
            return {}, [f"A quotation mark before {swallowed!r:.50} is not closed. Close or remove it."]
        cells = {
            column: unguarded(text)
            for column, text in row.items()
            if text.lower() not in NOTHING or (column in (*_WORDS, "side", *self.traits) and column != "card")
        }
        if (ally := self._allies.get(key(cells.get("side", "")))) and not self._sides.knows(cells["side"]):
            cells = {"contingent": ally.name} | cells | {"side": self._sides.labels[ally.side]}
        values, faults = {}, [f"It has no {column}." for column in ("side", "kind") if column not in cells]
        for column in (column for column in cells if column in self._readers):
            try:
                if (value := self._readers[column](cells[column])) is not None:
                    values[column] = value
            except LabError as error:
                faults.append(str(error))
        try:
            if not cells.keys().isdisjoint(POSITIONS):
                values["at"] = self._position(cells)
        except LabError as error:
            faults.append(str(error))
        for name in (name for name in self.traits if name.endswith("zone") and name in values):
            values[name] = self._zones.get((values.get("side", ""), key(str(values[name]))), values[name])
        if ally := self._allies.get(key(values.get("contingent", ""))):
            values["contingent"] = ally.name
        elif values.get("contingent", "").lower() in NOTHING:
            del values["contingent"]
        # As in "Inf Div".
        if "kind" in values and key(cells["kind"]).removesuffix("s") != key(values["kind"]):
            values = {"size": size_in(cells["kind"])} | values
        return values, faults + self._fit_card(values)

    def _arm(self, text: str) -> str:
        """A kind that is shortened, or has other words with it. Those may have meant a kind of their own."""
        arm = arm_in(text)
        if key(arm) in self._kinds and not all(arm_in(word) == arm or size_in(word) for word in text.split()):
            self._report(f"The kind {text!r:.40} was read as {arm.replace('_', ' ')}.")
        return arm

    def _fit_card(self, values: dict[str, Any]) -> list[str]:
        """A card's name may stand for the kind, as "Anti-tank gun" does for artillery. Returns the faults."""
        if (kind := values.get("kind")) in self._cards and key(kind) not in self._kinds:
            values["kind"] = self._cards[kind].get("kind", kind)
            if values.setdefault("card", kind) != kind:
                return [f"Its kind names the card {kind!r}, and its card is {values['card']!r}. Keep one."]
        elif kind in self.scenario.unit_types:
            return []
        elif kind and (own := self._cards.get(values.get("card", ""), {}).get("kind", kind)) != kind:
            return [f"The card {values['card']!r} is for {own}, and its kind is {kind}. Change one."]
        return []

    def _is_row(self, line: str) -> bool:
        """Whether a line within a cell is another unit's row."""
        cells = {key(cell) for cell in re.split(r"[,;\t|]", line)}
        return not cells.isdisjoint(self._kinds) and any(map(self._sides.knows, cells))

    def formation(self, text: str) -> str:
        """Names that look the same are one formation, however their accents and spaces were typed."""
        return self._formations.setdefault(_as_seen(text), text.replace("\xa0", " "))

    def _position(self, cells: Mapping[str, str]) -> Hex | None:
        """A place beside a hex number or coordinates only describes them."""
        named = cells.get("hex") or cells.get("place", "")
        if "lon" not in cells and "lat" not in cells:
            return self._hex(named)
        at, label = self._lon_lat(cells.get("lon", ""), cells.get("lat", "")), self._label
        if "hex" in cells and self._hex(named) != at:
            raise BadInputError(f"Its hex is {named}, but its lon and lat lie in {label(at)}. Clear one.")
        return at

    def _label(self, at: Hex) -> str:
        return self._board.grid.label(self._board.grid.cell(at))

    def _hex(self, text: str) -> Hex | None:
        grid = self._board.grid
        if key(text) in (key(OFF_MAP), "offboard"):
            return None
        bare = text.lstrip("'=").strip('"')
        if (digits := _hex_digits(bare)) is None:
            if re.fullmatch(r"[\d\W]+(?:[eE][-+]?\d+)?", bare) and key(text) not in self._places:
                raise BadInputError(
                    f"{text!r:.40} is not a hex number. Write all its digits and no more, as in "
                    f"{grid.label(grid.size - 1)}, in a column that is formatted as text."
                )
            return self._place(text)
        # A spreadsheet takes 0102 for a number, and drops its zero.
        number = digits if re.match(r"0\d", digits) else digits.zfill(len(grid.label(0)))
        try:
            return grid.hex(grid.cell(number))
        except LabError:
            raise BadInputError(
                f"There is no hex {digits}. They run from {grid.label(0)} to {grid.label(grid.size - 1)}."
            ) from None

    def _place(self, text: str) -> Hex:
        found = self._places.get(key(text), {})
        if len(found) > 1:
            hexes = " and ".join(map(self._label, list(found)[:5]))
            raise BadInputError(f"There are places called {text!r:.60} in {hexes}. Give the hex number.")
        if found:
            return next(iter(found))
        # Looking for a near name is slow on a map with many.
        self._misses += len(self._places)
        if self._misses > 100_000:
            raise BadInputError(f"There is no place {text!r:.60}.")
        raise unknown("place", text[:60], (name for at in self._places.values() for name in at.values()))

    def _lon_lat(self, lon_text: str, lat_text: str) -> Hex:
        try:
            lon, lat = coordinate(lon_text, "EW"), coordinate(lat_text, "NS")
        except ValueError as error:
            raise BadInputError(f"In lon and lat, {error!s:.120}".rstrip(".") + ".") from None
        try:
            return self._board.hex_at(lon=lon, lat=lat)
        except LabError as off_board:
            try:
                self._board.hex_at(lon=lat, lat=lon)
            except LabError:
                raise off_board from None
            raise BadInputError(f"lon {lon:g} and lat {lat:g} are swapped. Exchange them.") from None

    def _time(self, column: str, text: str) -> int | None:
        steps = _whole(text.lower().removeprefix(self._step_name).strip())
        calendar = self.scenario.calendar
        if steps is not None:
            if calendar and text.isdecimal():
                self._note_if_day_number(steps, calendar.start.date())
                self._note_if_clock(text)
            return steps or None
        hint = f"{column} is {text!r:.40}. Give a whole number of {self._step_name}s"
        if not calendar:
            raise BadInputError(f"{hint}, or give the scenario a calendar for dates.")
        start = calendar.start.replace(tzinfo=None)
        try:
            since = read_date(text, start).replace(tzinfo=None) - start
        except BadInputError as error:
            raise BadInputError(f"{hint}, or a date. {error}") from None
        # A unit is not there before its date, so a part of a step counts as one.
        if (steps := -(-since // timedelta(minutes=calendar.minutes_per_step))) < 0:
            # A date with no hour, on the first day, is the start.
            if (start + since).date() == start.date() and ":" not in text:
                return None
            raise BadInputError(f"It {column} on {text}, before the start on {start:%Y-%m-%d %H:%M}.")
        return steps or None

    def _note_if_day_number(self, number: int, start: date) -> None:
        """A spreadsheet saves a date that has lost its format as a count of days."""
        if number > _SMALLEST_DAY_NUMBER and 0 <= (days := number - (start - _DAY_ZERO).days) < _BATTLE_DAYS:
            self._report(
                f"{number} was read as {self._step_name}s. If it is the date {start + timedelta(days)}, "
                "which a spreadsheet may save so, write it in that form."
            )

    @cached_property
    def _length(self) -> int:
        return find_rules(self.scenario.rules)(self.scenario.setting()).length

    def _note_if_clock(self, text: str) -> None:
        """Soldiers write 16:30 as 1630."""
        if re.fullmatch(r"([01]\d|2[0-3])[0-5]\d", text) and (text[0] == "0" or int(text) > self._length):
            self._report(
                f"{text} was read as {self._step_name}s. For the time of day, write {text[:2]}:{text[2:]}."
            )

    def _trait(self, name: str, text: str) -> Any:
        adapter = self.traits[name]
        readings: list[Any] = [text, text.lower(), "_".join(text.lower().split())]
        readings += [number] if (number := _whole(text)) is not None else []
        readings += [True] if text.lower() in ("x", "✓", "✔") else []
        with suppress(ValueError):
            readings.append(from_json(text, allow_inf_nan=False))
        faults = []
        for reading in readings:
            try:
                return adapter.dump_python(adapter.validate_python(reading), mode="json")
            except ValidationError as error:
                faults.append(error.errors()[0])
        if text.lower() in NOTHING:
            return None
        advice = "Write yes or no" if faults[0]["type"] == "bool_parsing" else faults[0]["msg"]
        raise BadInputError(f"{name} is {text!r:.40}. {advice}.")


def _as_seen(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _chooser(what: str, choices: Iterable[str], meaning: Callable[[str], str] = str) -> Callable[[str], str]:
    """Reads one of `choices`, however it is typed, or else by its `meaning`."""
    exact = dict.fromkeys(choices)
    keys = {key(choice): choice for choice in reversed(exact) if key(choice)}

    def choose(text: str) -> str:
        if text in exact:
            return text
        for spelling in (wanted := key(text), wanted.removesuffix("s")):
            if spelling in keys:
                return keys[spelling]
        if (meant := meaning(text)) in exact:
            return meant
        raise unknown(what, text[:60], exact)

    return choose


def _hex_digits(text: str) -> str | None:
    """The digits of a hex number, which a spreadsheet may have shown as 1,204 or 1.204E+03."""
    if found := re.fullmatch(r"(\d{1,12})(?:[.,]0+)?", text):
        # 1.000 could be one or a thousand.
        return None if re.fullmatch(r"[1-9]\d{0,2}[.,]000", text) else found[1]
    if found := re.fullmatch(r"([1-9]\d{0,2}(?:[.,'’\s]\d{3}){1,3})(?:[.,]00?)?", text):
        return re.sub(r"\D", "", found[1])
    if re.fullmatch(r"\d[.,]\d{1,15}[eE]\+?0?\d", text):
        number = Decimal(text.replace(",", "."))
        # 1.20E+03 has lost its last digit.
        return str(int(number)) if number == int(number) and int(number.as_tuple().exponent) <= 0 else None
    return None


def _whole(text: str) -> int | None:
    """`1.200` is whole only as thousands. `1.000` is not taken: it could be one or a thousand."""
    if re.fullmatch(r"\d{1,3}(?![.,]000)[.,'\s]\d{3}", text):
        return int(re.sub(r"\D", "", text))
    found = re.fullmatch(r"'?\+?(\d{1,9})(?:[.,](?!000$)0+)?", text)
    return int(found[1]) if found else None


def _strength(text: str) -> int:
    if not (number := _whole(text)):
        raise BadInputError(f"strength is {text!r:.40}. Give a whole number, of 1 or more, in digits alone.")
    if number > _MOST_STRENGTH:
        raise BadInputError(
            f"strength is {number:,}, and at most {_MOST_STRENGTH}. It counts the game's points, not men: "
            "divide the column, or rename it to give each unit the strength of its kind."
        )
    return number
