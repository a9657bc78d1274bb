"""Drawing a lesson's formations, arrows, labels and broken bridges, with the editor's gestures and forms."""

import numpy as np
import shapely

from lab.base.errors import BadInputError, unknown
from lab.base.records import checked
from lab.draw import frame
from lab.draw.slides import formation_counters
from lab.engine.registry import find_rules
from lab.lessons.signs import bridge_near, bridge_point, sign_at
from lab.lessons.steps import MOST_LETTERS, Arrow, Label, Step
from lab.scenario.placements import Placement
from lab.scenario.scenario import SIZES, Scenario
from lab.seats import forms
from lab.seats.forms import Data
from lab.seats.lesson.command_form import aimed
from lab.seats.messages import lesson as m
from lab.seats.messages.base import Message
from lab.seats.messages.editor import ChooseTool, Delete, Stroke
from lab.seats.messages.page import Click, Drop, Grab, Select

_HINTS = {
    "front": "Drag along a formation's front, or click where it stands.",
    "arrow": "Drag along the movement, from tail to head.",
    "redraw": "Drag along its new line, or click its new place.",
    "label": "Click the place to name.",
    "cut": "Click a bridge or a railway to break it, or a cross to mend it.",
    "goal": "Click the middle of the goal area.",
}
_PARTS = ("formations", "arrows", "labels")
_MOST_POINTS = 200
Line = tuple[tuple[float, float], ...]


class Drawing:
    """`chosen` is the name of a step's list, such as "arrows", and a place in it."""

    def __init__(self) -> None:
        self.tool, self.side = "", ""
        self.chosen: tuple[str, int] | None = None

    def _side_in(self, scenario: Scenario) -> str:
        """A lesson's maps need not have the same sides."""
        return self.side if self.side in scenario.sides else next(iter(scenario.sides))

    def item(self, step: Step) -> Placement | Arrow | Label | None:
        items = getattr(step, self.chosen[0]) if self.chosen else ()
        return items[self.chosen[1]] if self.chosen and self.chosen[1] < len(items) else None

    def _counters(self, step: Step, scenario: Scenario) -> dict[int, Data]:
        drawn = [i for i, placement in enumerate(step.formations) if placement.drawn]
        return dict(zip(drawn, formation_counters(scenario.board, step.formations), strict=True))

    def frame(self, step: Step, scenario: Scenario) -> Data:
        item, grid = self.item(step), scenario.board.grid
        counter = self._counters(step, scenario).get(self.chosen[1]) if self.chosen else None
        marked = [frame.courses("chosen", [grid.to_plane((item.line[0], *item.line))], None)] if item else []
        return {
            "tool": {
                "name": self.tool,
                "gesture": self.tool and "path",
                "hint": _HINTS.get(self.tool, ""),
                "reach": 0,
            },
            "selected": [counter["id"]] if counter and isinstance(item, Placement) else [],
            "pointing": {"shapes": marked, "hint": ""},
        }

    def sections(self, step: Step, scenario: Scenario) -> list[Data]:
        side = self._side_in(scenario)
        sides = [
            forms.button(s.name, {"do": "hold", "side": key}, pressed=key == side, accent=s.colour)
            for key, s in scenario.sides.items()
        ]
        names = {
            "formations": [placement.name for placement in step.formations],
            "arrows": [
                f"Arrow {n}, {arrow.label or scenario.sides[arrow.side].name}"
                for n, arrow in enumerate(step.arrows, 1)
            ],
            "labels": [label.name for label in step.labels],
        }
        rows = [
            forms.button(name, {"do": "choose", "item": (part, i)}, pressed=self.chosen == (part, i))
            for part, labels in names.items()
            for i, name in enumerate(labels)
        ]
        tools = [
            self.tool_button("Formation", "front", swatch="front", side=side),
            self.tool_button("Arrow", "arrow", swatch="advance", side=side),
            self.tool_button("Place name", "label", swatch="site"),
            self.tool_button("Broken bridge", "cut", swatch="cut"),
        ]
        item = self.item(step)
        return [
            forms.section("Draw", forms.buttons(*sides), forms.buttons(*tools, layout="palette")),
            *([self._form(item, scenario)] if item else []),
            forms.section("On this map", forms.buttons(*rows, layout="list"), folded=True),
        ]

    def tool_button(self, label: str, tool: str, **looks: str) -> Data:
        held = self.tool == tool
        return forms.button(label, {"do": "tool", "tool": "" if held else tool}, pressed=held, **looks)

    def _form(self, item: Placement | Arrow | Label, scenario: Scenario) -> Data:
        def about(name: str) -> tuple[object, Data]:
            return getattr(item, name), {"do": "set_drawn", "name": name}

        handles = forms.buttons(
            self.tool_button("Redraw", "redraw"), forms.button("Delete", {"do": "delete"})
        )
        if isinstance(item, Label):
            return forms.section("Place name", handles, forms.field("Name", *about("name"))) | {
                "key": "chosen"
            }
        kinds = [(kind, forms.title(kind)) for kind in find_rules(scenario.rules).kinds]
        own = (
            [
                forms.field("Name", *about("name")),
                forms.choice("Kind", *about("kind"), kinds),
                forms.choice("Size", *about("size"), [(size, size or "none") for size in ("", *SIZES)]),
                forms.field(
                    "Stands for",
                    *about("units"),
                    "words",
                    note="Formations of the scenario, which then stand here in overlays and games",
                ),
                forms.field("Shown on the map", *about("drawn"), "switch"),
            ]
            if isinstance(item, Placement)
            else [forms.field("Label", *about("label"))]
        )
        return forms.section(
            item.name if isinstance(item, Placement) else "Arrow",
            handles,
            forms.choice("Side", *about("side"), [(key, side.name) for key, side in scenario.sides.items()]),
            *own,
        ) | {"key": "chosen"}

    def act(self, step: Step, scenario: Scenario, message: Message) -> Step:
        """Returns the step as the message leaves it."""
        item = self.item(step)
        match message:
            case ChooseTool(tool=tool) if tool in ("", *_HINTS):
                self.tool = tool
            case m.ChooseSide(side=side):
                self.side = side
            case m.ChooseDrawn():
                self.chosen, self.tool = message.item, ""
            case Select():
                self.chosen, self.tool = None, ""
            case Click(unit=unit, at=at):
                self.chosen = self._under(step, scenario, unit, at)
            case Grab(unit=unit):
                self.chosen = self._under(step, scenario, unit, None)
            case Drop(at=cell) if isinstance(item, Placement) and self.chosen and cell is not None:
                return self._with(step, line=self._moved(step, scenario, self.chosen[1], cell))
            case Stroke(cells=cells) if cells and self.tool == "goal":
                self.tool = ""
                return aimed(step, scenario, cells[-1])
            case Stroke(cells=cells) if cells and self.tool == "cut":
                return _cut_or_mended(step, scenario, cells)
            case Stroke(cells=cells) if cells and self.tool:
                return self._drawn(step, scenario, _line(scenario, cells))
            case m.SetDrawn(name="units", kind="words") if isinstance(item, Placement):
                return self._with(step, units=_members(scenario, item, forms.entered(message)))
            case m.SetDrawn(name="side", value=side) if side not in list(scenario.sides):
                raise unknown("side", side, scenario.sides)
            case m.SetDrawn(name="label" | "name", value=str(text)) if (
                isinstance(item, Arrow | Label) and len(text.strip()) > MOST_LETTERS
            ):
                raise BadInputError(f"A label has at most {MOST_LETTERS} letters. Put the rest in the text.")
            case m.SetDrawn(name="name", value=str(text)) if isinstance(item, Label) and not text.strip():
                raise BadInputError("A place name cannot be empty. To take it off the map, press Delete.")
            case m.SetDrawn(name=name) if item:
                return self._with(step, **{str(name): forms.entered(message)})
            case Delete() if item and self.chosen:
                (part, index), self.chosen = self.chosen, None
                items = getattr(step, part)
                return step.model_copy(update={part: (*items[:index], *items[index + 1 :])})
        return step

    def _under(
        self, step: Step, scenario: Scenario, unit: str | None, cell: int | None
    ) -> tuple[str, int] | None:
        grid = scenario.board.grid
        for index, counter in self._counters(step, scenario).items():
            if counter["id"] == unit:
                return "formations", index
        if cell is None:
            return None
        point = shapely.Point(grid.centres[cell])
        reaches = [
            (shapely.LineString(grid.to_plane((item.line[0], *item.line))).distance(point), (part, index))
            for part in _PARTS
            for index, item in enumerate(getattr(step, part))
        ]
        return min(reaches)[1] if reaches and min(reaches)[0] <= grid.hex_km else None

    def _moved(self, step: Step, scenario: Scenario, index: int, cell: int) -> Line:
        grid = scenario.board.grid
        counter = self._counters(step, scenario).get(index)
        shift = grid.centres[cell] - grid.centres[counter["at"] if counter else cell]
        points = grid.to_plane(step.formations[index].line) + shift
        if (grid.cells_at(*points.T) < 0).any():
            raise BadInputError("That would take part of its front off the map.")
        return tuple(map(tuple, grid.to_lon_lat(points).round(5).tolist()))

    def _drawn(self, step: Step, scenario: Scenario, line: Line) -> Step:
        side = self._side_in(scenario)
        if len(line) < 2 and (
            self.tool == "arrow" or (self.tool == "redraw" and isinstance(self.item(step), Arrow))
        ):
            raise BadInputError("Hold the button down, and drag along the arrow.")
        tool, self.tool = self.tool, "" if self.tool != "arrow" else self.tool
        if tool == "redraw":
            is_label = isinstance(self.item(step), Label)
            return self._with(step, at=line[-1]) if is_label else self._with(step, line=line)
        kind = find_rules(scenario.rules).kinds[0]
        part, new = {
            "front": ("formations", Placement(name="New formation", side=side, line=line, kind=kind)),
            "arrow": ("arrows", Arrow(side=side, line=line)),
            "label": ("labels", Label(name="New place", at=line[-1])),
        }[tool]
        self.chosen = part, len(getattr(step, part))
        return checked(Step, "The step", {**dict(step), part: (*getattr(step, part), new)})

    def _with(self, step: Step, **changes: object) -> Step:
        item = self.item(step)
        if not (item and self.chosen):
            return step
        part, index = self.chosen
        items = list(getattr(step, part))
        items[index] = checked(type(item), "That", item.model_dump() | changes)
        return step.model_copy(update={part: tuple(items)})


def _cut_or_mended(step: Step, scenario: Scenario, cells: list[int]) -> Step:
    grid = scenario.board.grid
    point = grid.centres[[cells[0], cells[-1]]].mean(axis=0)
    near = 0.75 * grid.hex_km
    kept = tuple(s for s in step.signs if s.kind != "cut" or np.hypot(*(grid.to_plane(s.at) - point)) > near)
    if len(kept) < len(step.signs):
        return step.model_copy(update={"signs": kept})
    if pair := bridge_near(scenario, point, 0.75):
        point = bridge_point(grid, pair)
    elif any(cells[-1] in pair for pair in scenario.board.rail_links):
        point = grid.centres[cells[-1]]
    else:
        raise BadInputError("There is no bridge or railway there.")
    return step.model_copy(update={"signs": (*step.signs, sign_at(grid, point, "cut"))})


def _members(scenario: Scenario, placement: Placement, names: list[str]) -> list[str]:
    own = [unit for unit in scenario.units.values() if unit.side == placement.side]
    formations = sorted({unit.formation for unit in own} - {""})
    for name in sorted(set(names) - {*formations, *(unit.id for unit in own), *placement.units}):
        raise unknown("formation", name, formations)
    return names


def _line(scenario: Scenario, cells: list[int]) -> Line:
    grid = scenario.board.grid
    points = grid.centres[cells]
    if len(cells) > 2:
        points = shapely.get_coordinates(shapely.simplify(shapely.LineString(points), 0.6 * grid.hex_km))
    points = points[np.unique(np.linspace(0, len(points) - 1, _MOST_POINTS).round().astype(int))]
    return tuple(map(tuple, grid.to_lon_lat(points).round(5).tolist()))
