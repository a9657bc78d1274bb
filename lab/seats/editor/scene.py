"""What the map shows of a scenario under edit."""

from collections.abc import Collection
from typing import Any

from lab.draw import frame
from lab.draw.directives import DIRECTIVES
from lab.engine.display import Area, Mark, Shape
from lab.scenario.events import troops
from lab.seats.editor import events, guide, plan
from lab.seats.editor.draft import Draft
from lab.seats.editor.places import zone_key
from lab.seats.forms import Data

_MOST_FLAGGED = 300


def scene(draft: Draft, overlays: Collection[str], viewer: str | None) -> Data:
    analysis, view = draft.analysis, draft.analysis.view(viewer)
    counters = _counters(draft)
    chosen = [view.known.units[unit.id] for unit in draft.selection if unit.id in view.known.units]
    own = [each.symbol or each.base for each in draft.scenario.unit_types.values()]
    palette = [{"symbol": f"{name}/"} for name in ("infantry", *draft.rules.kinds, *own)]
    return {
        "counters": counters,
        "symbols": frame.symbols(counters + palette),
        "selected": [unit.id for unit in draft.selection],
        "overlays": frame.overlays(view, overlays, chosen),
        **plan.scene(draft, viewer, shown=DIRECTIVES.name in overlays or not draft.rules.carry_out),
        "activity": [
            *(shape for shape in frame.activity(analysis.view(None)) if shape["style"] != "arrival"),
            *frame.encode(_marks(draft)),
        ],
    }


def _counters(draft: Draft) -> list[Data]:
    analysis, grid, counters = draft.analysis, draft.scenario.board.grid, []
    chain, units = draft.scenario.chain, draft.scenario.units.values()
    called = {u.id for event in draft.scenario.events for u in troops(chain, units, event.side, event.bring)}
    for unit in units:
        piece: Any = analysis.pieces.get(unit.id)
        present = unit.id in analysis.state.units
        times = [("arrives", unit.arrives), ("withdraws", unit.withdraws)]
        counters.append(
            {
                "id": unit.id,
                "side": unit.side,
                **frame.looks(analysis.rules.setting, unit),
                "name": ", ".join([unit.name, *(f"{verb} {draft.brief_time(t)}" for verb, t in times if t)]),
                "at": piece.at if piece else unit.at and grid.cell(unit.at),
                "strength": analysis.strength(unit),
                "badges": analysis.rules.badges(analysis.state, piece) if present else [],
                "late": "Event" if unit.id in called else unit.arrives and draft.brief_time(unit.arrives),
            }
        )
    # A tag on each of a formation's counters would cover the one above.
    tagged = set()
    for counter in sorted((c for c in counters if c["late"]), key=lambda c: (c["at"] or 0) % grid.rows):
        if (key := (counter["side"], counter["formation"] or counter["id"], counter["late"])) in tagged:
            counter["late"] = " "
        tagged.add(key)
    return counters


def _marks(draft: Draft) -> list[Shape]:
    toolbox, grid = draft.toolbox, draft.scenario.board.grid
    shapes = events.marks(draft) + guide.marks(draft)
    if toolbox.tab == "sites":
        zones = draft.analysis.rules.setting.zones
        shown = [key for key in zones if toolbox.tool != "zone" or key == zone_key(draft)]
        shapes += [Area("deployment", zones[key], key.partition("/")[0]) for key in shown]
    if toolbox.tab == "check":
        flagged = dict.fromkeys(problem.hex for problem in draft.analysis.problems if problem.hex)
        shapes += [Mark("note", grid.cell(number)) for number in list(flagged)[:_MOST_FLAGGED]]
    if toolbox.cell is not None and toolbox.cell < grid.size:
        shapes.append(Area("picked", grid.mask([toolbox.cell])))
    return shapes
