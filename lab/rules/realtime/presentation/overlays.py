"""What the real-time rules draw on the map, from what a viewer knows."""

from collections import Counter
from collections.abc import Sequence

from lab.engine.display import Area, Lines, Mark, OverlayType, Shape
from lab.engine.own_armies import side_of
from lab.rules.realtime.simulation.artillery import shelling, why_silent
from lab.rules.realtime.simulation.fog import visible
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.positions import Positions, command, zoc
from lab.rules.realtime.simulation.state import RealTimeState, Unit, actual
from lab.rules.realtime.simulation.supply import trace, trace_side

OVERLAY_TYPES = (
    OverlayType("zoc", "ZOC", (("zone", "Zone of control"),), on=True),
    OverlayType(
        "supply",
        "Supply",
        (
            ("supplied", "Supplied area"),
            ("reach", "Supplied area, as umpire"),
            ("live", "Live rail"),
            ("dead", "Dead rail"),
            ("cut", "Sabotaged rail"),
        ),
        on=True,
    ),
    OverlayType("fog", "Fog", (("fog", "Out of sight"),), on=True),
    OverlayType("command", "Command", (("radius", "Command radius"),)),
    OverlayType("forts", "Fort halos", (("halo", "Fort halo"),)),
)
ACTIVITY_LEGEND = (
    ("route", "Route"),
    ("attack", "Attack"),
    ("timer", "Seconds to the melee roll"),
    ("fire", "Artillery fire"),
    ("arrival", "Units due to arrive"),
    ("burst", "Bombarded: % of combat lost"),
)


def overlay(
    ground: Ground, known: RealTimeState, name: str, viewer: str | None, selected: Sequence[Unit] = ()
) -> list[Shape]:
    own = (viewer,) if viewer else ground.sides
    if name == "zoc":
        return [Area("zone", zoc(ground, known, side), side) for side in ground.sides]
    if name == "supply":
        return _supply(ground, known, own, selected)
    if name == "fog":
        return [Area("fog", ~visible(ground, known, viewer))] if viewer else []
    if name == "command":
        groups = (group for side in own for group in ground.own.groups_of(side, ground.own.led_apart))
        return [Area("radius", command(ground, known, group), side_of(group)) for group in groups]
    return [Area("halo", ground.fort_cover[side], side) for side in ground.sides]


def _supply(
    ground: Ground, known: RealTimeState, sides: tuple[str, ...], selected: Sequence[Unit]
) -> list[Shape]:
    """That of the selected units, if they share one, and otherwise of any part of a side."""
    shapes: list[Shape] = []
    dead = set(ground.board.rail_links)
    for side in sides:
        groups = {ground.own.supply_group(unit) for unit in selected if unit.side == side}
        traced = trace(ground, known, *groups) if len(groups) == 1 else trace_side(ground, known, side)
        live = {pair for pair in ground.board.rail_links if traced.live_rail.issuperset(pair)}
        dead -= live
        # With no units to say who is where, a tint does. Among armies, two tints would muddy the map.
        shapes += [] if known.units else [Area("hinterland", traced.area, side)]
        shapes += [
            Area("supplied" if len(sides) == 1 else "reach", traced.area, side),
            Lines("live", sorted(live), side),
        ]
    return [*shapes, Lines("dead", sorted(dead)), *(Mark("cut", cell) for cell in sorted(actual(known.cuts)))]


def activity(ground: Ground, known: RealTimeState) -> list[Shape]:
    positions, units = Positions(ground, known), sorted(known.units.values())
    shapes: list[Shape] = [Mark("depot", cell, d.holder) for cell, d in sorted(actual(known.depots).items())]
    for side in ground.sides:
        own = [unit for unit in units if unit.side == side]
        seen = visible(ground, known, side)
        fire = [
            (u.at, u.target)
            for u in own
            if u.target is not None and not why_silent(positions, u, u.target, seen)
        ]
        shapes += [
            Lines("route", [(unit.at, *unit.route) for unit in own if unit.route], side),
            Lines("fire", fire, side),
            Lines("attack", [(unit.at, unit.attacking) for unit in own if unit.attacking is not None], side),
        ]
        for cell in sorted({barrage.at for barrage in known.barrages.values() if barrage.side != side}):
            share = shelling(ground, known, side, cell)
            shapes.append(Mark("burst", cell, text=f"{share * 100:.0f}", share=share))
    due = Counter((unit.at, unit.side) for unit in known.waiting.values())
    shapes += [Mark("arrival", cell, side, str(count)) for (cell, side), count in sorted(due.items())]
    seconds = ground.params.melee_seconds
    for cell, melee in sorted(known.melees.items()):
        left = str(max(0, seconds - melee.timer))
        shapes.append(Mark("timer", cell, ground.enemy[melee.defender], left, melee.timer / seconds))
    return shapes
