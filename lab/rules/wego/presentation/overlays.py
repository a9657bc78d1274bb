"""What the turn rules draw on the map, from what a viewer knows."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from lab.base.errors import IllegalOrderError
from lab.engine.display import Area, Lines, Mark, OverlayType, Shape
from lab.engine.state import Event
from lab.rules.wego.simulation.cards import ARMED, GUNS, MOBILE
from lab.rules.wego.simulation.conditions import supply_zone
from lab.rules.wego.simulation.fog import sees, visible
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.orders import FIRE_MODES, crossing_odds, planned_shot
from lab.rules.wego.simulation.routes import within_turn
from lab.rules.wego.simulation.scoring import holding_key
from lab.rules.wego.simulation.setup import trench_zone
from lab.rules.wego.simulation.shots import fire_zone, reach
from lab.rules.wego.simulation.state import Trench, TurnState, Unit

OVERLAY_TYPES = (
    OverlayType("zoc", "Fire zones", (("fire zone", "Reach of direct fire"), ("sector", "Defend sector"))),
    OverlayType("supply", "Supply", (("supplied", "Supply zone"), ("truck zone", "Truck zone"))),
    OverlayType("fog", "Fog", (("fog", "Out of sight"),), on=True),
    OverlayType("sight", "Line of sight", (("sight", "Seen by the selected unit"),)),
)
ACTIVITY_LEGEND = (
    ("legal", "Where it can go or fire"),
    ("chance", "Chance of a loss, in %"),
    ("route", "Route"),
    ("aim", "Ordered attack"),
    ("trail", "Last move"),
    ("shot", "Fire"),
    ("burst", "Strength lost"),
    ("miss", "Fire without effect"),
    ("dug", "Trench"),
    ("flag", "Holder of a victory point"),
    ("cut", "Destroyed crossing"),
    ("arrival", "Units due to arrive"),
)


def sector(ground: Ground, unit: Unit) -> list[int]:
    if unit.facing is None or unit.at is None or not unit.defending or unit.order == "hold_fire":
        return []
    return [cell for cell in reach(ground, unit) if ground.sight.in_sector(unit.at, unit.facing, cell)]


def overlay(
    ground: Ground, known: TurnState, name: str, viewer: str | None, selected: Sequence[Unit]
) -> list[Shape]:
    own, mask = (viewer,) if viewer else ground.sides, ground.grid.mask
    if name == "zoc":
        sectors = [mask(c for unit in known.ground_units(side) for c in sector(ground, unit)) for side in own]
        zones = [Area("fire zone", fire_zone(ground, known, side), side) for side in ground.sides]
        return [*zones, *(Area("sector", cells, side) for cells, side in zip(sectors, own, strict=True))]
    if name == "supply":
        # With a selection, only the supply units that can feed it.
        formations = {unit.formation for unit in selected} or None
        shapes: list[Shape] = []
        for side in own:
            full = supply_zone(ground, known, side, "supply", formations)
            trucks = supply_zone(ground, known, side, "truck") & ~full
            shapes += [Area("supplied" if viewer else "reach", full, side), Area("truck zone", trucks, side)]
        return shapes
    if name == "fog":
        return [Area("fog", ~visible(ground, known, viewer))] if viewer else []
    watchers = [unit for unit in selected if isinstance(unit, Unit) and unit.at is not None]
    return [Area("sight", mask(cell for unit in watchers for cell in sees(ground, unit)))]


def options(ground: Ground, known: TurnState, unit: Unit | Trench, order: str | None) -> list[Shape]:
    mask = ground.grid.mask
    if order == "place":
        zone = (
            trench_zone(ground, unit.side) if isinstance(unit, Trench) else ground.zone(unit.side, unit.zone)
        )
        return [] if zone is None else [Area("deployment", zone, unit.side)]
    if (
        isinstance(unit, Trench)
        or unit.suppressed is not None
        or (unit.at is None and unit.kind != "aircraft")
    ):
        return []
    if order in ("defend", "ambush"):
        return [Area("sector", mask(sector(ground, unit._replace(order=order))), unit.side)]
    shapes: list[Shape] = []
    if order in (None, "move", "creep") and unit.kind in MOBILE and not unit.held_back:
        shapes.append(Area("legal", mask(within_turn(ground, known, unit._replace(order=order or "move")))))
    elif order in ("fire", "suppress"):
        shapes.append(Area("legal", mask(reach(ground, unit))))
    elif order == "bombard":
        shapes.append(Area("legal", ground.grid.cover([(unit.cell, ground.card(unit).indirect_range)])))
    # With no order chosen, guns show the chance of the bombardment that a click would fall back on.
    fallback = ["bombard"] * (order is None and unit.kind in GUNS)
    order = order or ("strike_low" if unit.kind == "aircraft" else "fire" if unit.kind in ARMED else "")
    for cell in sorted(known.stacks(ground.enemy[unit.side])) if order in FIRE_MODES else ():
        for way in (order, *fallback):
            with suppress(IllegalOrderError):
                shapes.append(_chance(cell, planned_shot(ground, known, unit, way, cell).chance))
                break
    for pair, _ in ground.crossings.values() if order in ("shell_crossing", "bomb_low", "bomb_high") else ():
        with suppress(IllegalOrderError):
            shapes += [
                _chance(pair[0], crossing_odds(ground, known, unit, order, pair[0])[0]),
                Area("legal", mask(pair)),
            ]
    return shapes


def _chance(cell: int, chance: float) -> Mark:
    return Mark("chance", cell, text=f"{chance * 100:.0f}")


def activity(ground: Ground, known: TurnState, events: Sequence[Event]) -> list[Shape]:
    shapes: list[Shape] = [
        Mark("dug", t.at, t.side) for t in sorted(known.trenches.values()) if t.at is not None
    ]
    shapes += [
        Mark("cut", pair[0])
        for key, (pair, _) in ground.crossings.items()
        if not known.crossings[key].strength
    ]
    due = Counter((unit.home, unit.side) for unit in known.awaited.values() if unit.home is not None)
    shapes += [Mark("arrival", cell, side, str(count)) for (cell, side), count in sorted(due.items())]
    for side in ground.sides:
        own = sorted(unit for unit in known.units.values() if unit.side == side)
        for cell in ground.terms.still_open(known.deadlines)[side]:
            shapes.append(
                Mark(
                    "flag",
                    cell,
                    side if holding_key(ground, side, cell) in known.holdings else ground.enemy[side],
                )
            )
        shapes += [
            Lines("trail", [unit.trail for unit in own if unit.trail], side),
            Lines("route", [(unit.cell, *unit.route) for unit in own if unit.route], side),
            Lines(
                "aim",
                [
                    (u.at, u.target)
                    for u in own
                    if u.at is not None and u.target is not None and not known.phase
                ],
                side,
            ),
            *(Mark("plane", u.target, side) for u in own if u.at is None and u.target is not None),
        ]
    return shapes + _fire_lines(ground, known, events)


def _fire_lines(ground: Ground, known: TurnState, events: Sequence[Event]) -> list[Shape]:
    """The phase just resolved or, between turns, the whole of the last turn."""
    cell, lines, losses = ground.grid.cell, dict[str, set[tuple[int, int]]](), dict[int, int]()
    for event in events:
        if event.kind == "fire" and event.hex and known.phase in ("", event.phase):
            losses[cell(event.hex)] = losses.get(cell(event.hex), 0) + event.data.get("loss", 0)
            if event.data.get("from"):
                lines.setdefault(event.data["side"], set()).add((cell(event.data["from"]), cell(event.hex)))
    marks = [
        Mark("burst", at, text=str(loss)) if loss else Mark("miss", at) for at, loss in sorted(losses.items())
    ]
    return [*(Lines("shot", sorted(pairs), side) for side, pairs in sorted(lines.items())), *marks]
