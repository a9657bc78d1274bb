"""Hexes as a reader knows them: "Sandepu", or "3 km west of Sandepu".

Rules write hex numbers, which cost nothing and are saved. They are put into words only when they are shown.
"""

import cmath
import math
import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lab.base.words import capital
from lab.board.board import Board
from lab.scenario.setting import Setting

_COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")
# What a bare hex number follows in the rules' own sentences, and what follows it.
_BEFORE = r"(?:\b(?i:at|to|for|over|round|reaches|attack\w*|bombard\w*)|:)"
_AFTER = r"(?=[.,:;]|$| (?:at|on|in|is|by|and|this|too|because)\b)"
_LEAD = r"(?:\b(?P<lead>[Aa]t|to|toward|from|for|of|over|round|nears|[Rr]eaches) )?"


class Bearing(NamedTuple):
    """Where a hex lies from a landmark. `way` is empty for the landmark's own hex."""

    landmark: str
    km: float
    way: str


def compass(offset: complex) -> str:
    """East is 1, and north is 1j."""
    return _COMPASS[round(cmath.phase(offset) / (math.pi / 4)) % 8]


def distance_text(km: float) -> str:
    return f"{km:.0f} km" if km >= 0.95 else f"{max(1, round(km * 10)) * 100} m"


def parted(text: str) -> str:
    """With a comma where a name that ends in a number meets a distance: "company 1, 6 km south of"."""
    return re.sub(r"(?<=\d) (?=\d+ k?m (?:north|south|east|west))", ", ", text)


class Places:
    """A board's landmarks are its places and named sites. With none, a hex keeps its number."""

    def __init__(self, board: Board, sites: tuple[tuple[str, int], ...] = ()) -> None:
        self._board, grid = board, board.grid
        spots = [f for f in board.features if f.role == "place" and f.name and f.kind != "region"]
        points = np.reshape([spot.points[0] for spot in spots], (-1, 2))
        marks = [
            (spot.name, cell, complex(*point))
            for spot, cell, point in zip(spots, grid.cells_at(*points.T).tolist(), points, strict=True)
        ]
        known = {name for name, _, _ in marks}
        marks += [(name, cell, complex(*grid.centres[cell])) for name, cell in sites if name not in known]
        self._names = [name for name, _, _ in marks]
        self._points = np.array([point for _, _, point in marks])
        self._on = {cell: name for name, cell, _ in reversed(marks)}
        self._number = rf"\d{{{len(grid.label(0))}}}\b"
        self._bearings: dict[int, Bearing] = {}

    def bearing(self, cell: int) -> Bearing | None:
        if cell in self._on:
            return Bearing(self._on[cell], 0, "")
        if self._names and cell not in self._bearings:
            offsets = complex(*self._board.grid.centres[cell]) - self._points
            nearest = int(np.abs(offsets).round(6).argmin())
            offset = complex(offsets[nearest])
            self._bearings[cell] = Bearing(self._names[nearest], abs(offset), compass(offset))
        return self._bearings.get(cell)

    def name(self, cell: int, lead: str = "", *, roughly: bool = False) -> str:
        """After a word such as "at" or "toward", if one is given. `roughly` leaves out the distance."""
        bearing = self.bearing(cell)
        if bearing is None or not bearing.way:
            name = bearing.landmark if bearing else f"hex {self._board.grid.label(cell)}"
            return f"{lead} {name}".lstrip()
        name = f"{'' if roughly else distance_text(bearing.km)} {bearing.way} of {bearing.landmark}".lstrip()
        if lead.lower() in ("", "at"):
            return capital(name) if lead.istitle() else name
        return f"{lead} {name}" if roughly else f"{lead} a point {name}"

    def at(self, cell: int) -> str:
        """Such as "at Sandepu" or "3 km west of Sandepu"."""
        return self.name(cell, "at")

    def named(self, text: str, own: str | None = None, *, roughly: bool = False) -> str:
        """With names for "hex 0412", for "Sandepu (0412)", and for the bare number `own`.

        Any other number is left alone, since the text may hold a designer's words: 1905 is a hex too.
        """
        if own:
            text = re.sub(rf"(?<![\w(])(?<!hex ){re.escape(own)}{_AFTER}", f"hex {own}", text)
        text = re.sub(rf" \(({self._number})\)", self._without_number, text)

        def name(found: re.Match[str]) -> str:
            cell = self._cell(found["number"])
            return found[0] if cell is None else self.name(cell, found["lead"] or "", roughly=roughly)

        return parted(re.sub(rf"{_LEAD}\bhex (?P<number>{self._number})", name, text))

    def first_hex(self, text: str) -> str | None:
        """The number of the first "hex 0412" in a text that is on the board."""
        numbers = re.findall(rf"\bhex ({self._number})", text)
        return next((number for number in numbers if self._cell(number) is not None), None)

    def all_named(self, text: str) -> str:
        """For a sentence of the rules' own, such as a refusal, in which any hex may be a bare number."""

        def marked(found: re.Match[str]) -> str:
            return found[0] if self._cell(found[2]) is None else f"{found[1]}hex {found[2]}"

        return self.named(re.sub(rf"({_BEFORE} )({self._number}){_AFTER}", marked, text))

    def _without_number(self, found: re.Match[str]) -> str:
        cell = self._cell(found[1])
        described = cell is not None and found.string[: found.end()].endswith(self._board.describe(cell))
        return "" if described and cell in self._on else found[0]

    def _cell(self, number: str) -> int | None:
        grid, half = self._board.grid, len(number) // 2
        return (
            grid.cell(number) if int(number[:half]) < grid.cols and int(number[half:]) < grid.rows else None
        )


_kept = lru_cache(maxsize=4)(Places)


def places_of(setting: Setting) -> Places:
    """A frame asks many times, so the answer is kept on the setting, as a `cached_property` would be."""
    kept = vars(setting)
    places: Places = kept.get("_places") or kept.setdefault("_places", _landmarks(setting))
    return places


def _landmarks(setting: Setting) -> Places:
    """A name that several sites share, such as a line of forts, is no landmark."""
    named = [(site.name, site.at) for site in setting.sites if site.name]
    uses, cell = Counter(name for name, _ in named), setting.board.grid.cell
    sites = [(name if name[0].isupper() else f"the {name}", at) for name, at in named if uses[name] == 1]
    goals = {site.at for site in setting.sites if site.kind == "objective"}
    if not sites and len(goals) == 1 and not any(f.role == "place" for f in setting.board.features):
        sites = [("the objective", goal) for goal in goals]
    return _kept(setting.board, tuple((name, cell(at)) for name, at in sites))
