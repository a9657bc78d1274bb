"""The tool that draws a directive in one gesture, in a game and in the editor."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, Literal, Self

import shapely
from pydantic import Field

from lab.base.errors import BadInputError
from lab.base.records import Record, checked
from lab.board.hexes import Grid, Hex
from lab.draw.directives import DirectivePainter
from lab.draw.frame import date_text, encode
from lab.engine.directive_text import goal_name
from lab.engine.display import Area
from lab.engine.event_text import start_text
from lab.engine.ruleset import RuleSet
from lab.scenario.directives import KINDS, ON_A_LINE, Condition, Directive, Kind, Press
from lab.seats import forms
from lab.seats.addressee import Addressee
from lab.seats.forms import Data

_HELP = {
    "hold": "Drag along the line to hold, or click one hex.",
    "advance": "Drag along the way to advance, or click where to.",
    "attack": "Drag along the axis of attack, or click the objective.",
    "screen": "Drag along the line to watch, or click its middle.",
    "reserve": "Click where to stand in reserve.",
    "withdraw": "Drag along the line to fall back to, or click its middle.",
}
_PRESSES = [("cautious", "with caution"), ("steady", "steadily"), ("all_out", "at all costs")]
_BEGINNINGS = [
    ("now", "at once"),
    ("time", "at a time"),
    ("enemy_near", "if the enemy nears a hex"),
    ("taken", "once we stand on a hex"),
    ("losses", "after losses"),
]
_ON_A_HEX = ("enemy_near", "taken")
_MOST_POINTS = 12
_MOST_TIMES = 60
# In hexes: a way that starts this near the formation starts from it.
_AT_THE_START = 3


def turning_points(grid: Grid, cells: Sequence[int], most: int = _MOST_POINTS) -> list[Hex]:
    """A stroke's ends, and the few hexes at which it turns."""
    line, slack = shapely.LineString(grid.centres[[cells[0], *cells]]), 0.8 * grid.hex_km
    while len(points := shapely.get_coordinates(line.simplify(slack, preserve_topology=False))) > most:
        slack *= 1.5
    return [grid.hex(cell) for cell, _ in groupby(grid.cells_at(*points.T).tolist())]


class Options(Record):
    """All of a directive but who is to do what, and where."""

    press: Press = "steady"
    begins: Literal["now", "time", "enemy_near", "taken", "losses", "after", "event"] = "now"
    start: int = Field(default=0, ge=0, le=10**7)
    at: Hex | None = None
    radius: int = Field(default=3, ge=0, le=500)
    losses: float = Field(default=0.25, gt=0, le=1)
    after: str = Field(default="", max_length=200)
    event: str = Field(default="", max_length=200)
    reason: str = Field(default="", max_length=1000)

    @classmethod
    def of(cls, directive: Directive) -> Self:
        when = directive.when or Condition()
        ways = {**when._asdict(), "radius": None, "after": directive.after, "time": directive.start}
        values = {"start": directive.start or 0, "at": when.taken or when.enemy_near, "radius": when.radius}
        values |= {name: getattr(directive, name) for name in ("press", "after", "reason")}
        begins = next((way for way, value in ways.items() if value), "now")
        others = {"begins": begins, "losses": when.losses or 0.25, "event": when.event or ""}
        return cls.model_validate({**values, **others})

    def timing(self) -> dict[str, Any]:
        """A directive's `start`, `when` and `after`."""
        conditions = {
            "enemy_near": Condition(enemy_near=self.at, radius=self.radius),
            "taken": Condition(taken=self.at),
            "losses": Condition(losses=self.losses),
            "event": Condition(event=self.event),
        }
        return {
            "start": self.start if self.begins == "time" else None,
            "when": conditions.get(self.begins),
            "after": self.after if self.begins == "after" else "",
        }


class DirectiveTool:
    """`kind` is that of the directive to be drawn. While `picking`, a click is for the condition instead."""

    def __init__(self) -> None:
        self.kind: Kind | None = None
        self.options, self.picking, self.sketch = Options(), False, list[int]()

    @property
    def in_hand(self) -> bool:
        return self.picking or self.kind is not None

    @property
    def lacks_hex(self) -> bool:
        return self.options.begins in _ON_A_HEX and self.options.at is None

    def choose(self, kind: Kind | None) -> None:
        """The options last from one kind to another, but not once the tool is put down."""
        self.options = self.options if kind and self.kind else Options()
        self.kind, self.picking, self.sketch = kind, self.lacks_hex, []

    def set_option(
        self, name: str, value: Any, times: Sequence[int], earlier: Sequence[str], events: Sequence[str]
    ) -> None:
        """`times`, `events` and `earlier`, the ids of directives to follow, are those on offer."""
        options = checked(Options, "The directive", self.options.model_dump() | {name: value})
        if options.begins == "after" and options.after not in earlier:
            if not earlier:
                raise BadInputError("There is no directive for this one to follow.")
            options = options.model_copy(update={"after": earlier[-1]})
        if options.begins == "event" and options.event not in events:
            if not events:
                raise BadInputError("There is no event for this directive to wait for.")
            options = options.model_copy(update={"event": events[0]})
        if name == "begins" and times and options.start < times[0]:
            options = options.model_copy(update={"start": times[0]})
        self.options = options
        self.picking = self.lacks_hex

    def pick(self, where: Hex) -> None:
        self.options, self.picking, self.sketch = self.options.model_copy(update={"at": where}), False, []

    def directive(
        self, who: Addressee, grid: Grid, cells: Sequence[int], painter: DirectivePainter
    ) -> Directive:
        """What a stroke stands for. It has no id yet."""
        assert self.kind is not None
        points, options = turning_points(grid, cells), self.options
        drawn = Directive(
            "",
            who.side,
            who.formation,
            self.kind,
            units=who.units,
            press=options.press,
            reason=options.reason,
        )._replace(**options.timing())
        if self.kind in ON_A_LINE:
            return drawn._replace(line=tuple(points))
        origin = painter.origin(drawn)
        own = [at for at in (origin, *(unit.at for unit in painter.members(drawn))) if at is not None]
        from_start = bool(own) and grid.distances(cells[0], own).min() <= _AT_THE_START
        return drawn._replace(to=points[-1], via=tuple(points[int(from_start) : -1]))

    def preview(self, who: Addressee | None, grid: Grid, painter: DirectivePainter) -> list[Data]:
        """The graphic that the stroke so far would give, and the ground that its condition is about."""
        options, shapes = self.options, []
        at = self.sketch[-1] if self.picking and self.sketch else options.at and grid.cell(options.at)
        if options.begins in _ON_A_HEX and at is not None:
            radius = options.radius * (options.begins == "enemy_near")
            shapes += encode([Area("goal", grid.cover([(at, radius)]))])
        if who and self.kind and self.sketch and not self.picking:
            shapes += painter.shapes(self.directive(who, grid, self.sketch, painter), marked=True)
        return shapes

    def gesture(self, who: Addressee | None) -> Data:
        """The frame's `tool`."""
        if self.picking:
            hint = "Click the hex that the condition is about."
        else:
            hint = f"{who.name}: {_HELP[self.kind]}" if who and self.kind else ""
        return {"gesture": "path" * bool(hint), "hint": hint, "previews": True}

    def buttons(self, side: str) -> Data:
        def button(kind: Kind) -> Data:
            message = {"do": "choose_directive", "kind": None if kind == self.kind else kind}
            looks = {"title": _HELP[kind], "swatch": f"{kind} key", "side": side}
            # A unit may have an order of the same name.
            looks["spoken"] = f"{kind.capitalize()} directive"
            return forms.button(kind.capitalize(), message, pressed=kind == self.kind, **looks)

        return forms.buttons(*map(button, KINDS), layout="directives")

    def fields(
        self, rules: RuleSet[Any], times: Sequence[int], earlier: forms.Choices, events: Sequence[str]
    ) -> list[Data]:
        """`earlier` pairs the id of each directive that this one could follow with its words."""
        options, earlier = self.options, list(earlier)

        def about(name: str) -> tuple[Any, Data]:
            return getattr(options, name), {"do": "directive_option", "name": name}

        beginnings = _BEGINNINGS + [("after", "after another directive")] * bool(earlier)
        beginnings += [("event", "on an event")] * bool(events or options.begins == "event")
        fields = [
            forms.choice("Press", *about("press"), _PRESSES),
            forms.choice("Begin", *about("begins"), beginnings),
        ]
        if options.begins == "time":
            choices = [(time, time_text(rules, time)) for time in sorted({*times, options.start})]
            fields.append(forms.choice("At", *about("start"), choices))
        if options.begins == "after":
            fields.append(forms.choice("After", *about("after"), earlier))
        if options.begins == "event":
            names = dict.fromkeys([*events, options.event])
            fields.append(forms.choice("Event", *about("event"), [(name, name) for name in names]))
        if options.begins == "losses":
            shares = sorted({0.1, 0.25, 0.33, 0.5, 0.75, options.losses})
            fields.append(forms.choice("Losses", *about("losses"), [(s, f"{s:.0%}") for s in shares]))
        if options.begins == "enemy_near":
            radii = [(n, f"{n} hex{'es' * (n != 1)}") for n in sorted({1, 2, 3, 5, 8, 12, options.radius})]
            fields.append(forms.choice("Within", *about("radius"), radii))
        if options.begins in _ON_A_HEX:
            words = (
                f"Place: {goal_name(rules.setting, options.at)}. Change…"
                if options.at
                else "Click a hex on the map"
            )
            fields.append(
                forms.buttons(forms.button(words, {"do": "pick_condition_hex"}, pressed=self.picking))
            )
        return fields


def times_after(rules: RuleSet[Any], now: int) -> range:
    """Round times that are still to come, few enough for a list."""
    step = next(
        (n for n in (1, 2, 5, 10, 15, 30, 60) if rules.length / n <= _MOST_TIMES), rules.length // _MOST_TIMES
    )
    return range(now - now % step + step, rules.length, step)


def events_for(rules: RuleSet[Any], side: str) -> list[str]:
    """The events in these rules' setting that a side would hear of."""
    return [event.name for event in rules.setting.events if event.is_told_to(side)]


def time_text(rules: RuleSet[Any], time: int) -> str:
    calendar = rules.setting.calendar
    if calendar is None:
        return start_text(rules, time)
    date = calendar.date(time)
    return f"{start_text(rules, time)} · {date_text(date).replace(f' {date.year},', ',')}"
