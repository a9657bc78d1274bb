"""The state in which a scenario starts, and what is wrong with one that cannot."""

from collections.abc import Sequence

from lab.engine.dice import Dice
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.orders import barring_rule, stacking_rule, why_not_there
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.state import (
    RealTimeState,
    SiteRecord,
    Tally,
    Traits,
    Unit,
    halted,
    record_key,
)
from lab.scenario.problems import Problem
from lab.scenario.setting import UMPIRE, UnitSpec

_COPIED = ("id", "side", "kind", "name", "formation", "leader", "size", "arrives", "withdraws")


def deploy(ground: Ground, specs: Sequence[UnitSpec]) -> RealTimeState:
    grid = ground.grid
    state = RealTimeState(time=ground.setting.start_time, tallies=dict.fromkeys(ground.sides, Tally()))
    for spec in specs:
        if spec.at is not None and (spec.withdraws is None or spec.withdraws > state.time):
            later = spec.arrives is not None and spec.arrives > state.time
            usual = ground.own.types[spec.unit_type].strength if spec.unit_type else None
            (state.waiting if later else state.units)[spec.id] = Unit(
                **{name: getattr(spec, name) for name in _COPIED},
                at=grid.cell(spec.at),
                strength=spec.strength or usual or getattr(ground.params, f"{spec.kind}_combat"),
                unit_type=spec.unit_type,
                contingent=spec.contingent,
                posture=Traits.model_validate(spec.traits).posture,
            )
    # Sites are printed on the map, so every side starts out knowing them.
    for site in ground.setting.sites:
        if site.kind in ("depot", "cut"):
            records, cell = state.depots if site.kind == "depot" else state.cuts, grid.cell(site.at)
            for knower in (UMPIRE, *ground.sides):
                records[record_key(knower, grid.label(cell))] = SiteRecord(
                    knower, cell, site.side if site.kind == "depot" else None
                )
    return state


def part_enemies(positions: Positions, dice: Dice) -> bool:
    """As the clock starts, where both sides have set up on one hex, the one further from home gives way.

    A refusal during the set-up would betray an unseen enemy for free. True if anyone has moved.
    """
    ground, time = positions.ground, positions.state.time
    shared = sorted(positions.stacks[ground.sides[0]].keys() & positions.stacks[ground.sides[1]].keys())
    for cell in shared:
        side = max(ground.sides, key=lambda s: (ground.from_home[s][cell], dice.lot(time, "M19", s)))
        for unit in positions.units(side, cell):
            if (free := _refuge(positions, unit)) is not None:
                positions.move(unit.id, free, **halted(unit))
    return bool(shared)


def _refuge(positions: Positions, unit: Unit) -> int | None:
    if (free := positions.nearest_room(unit, unit.at)) is not None:
        return free
    return positions.ground.nearest_over_water(
        unit.side, unit.at, lambda cell: not why_not_there(positions, unit, cell)
    )


def problems(ground: Ground, specs: Sequence[UnitSpec]) -> list[Problem]:
    found = [
        Problem(f"The unit {spec.name} has no hex. Place it on the board.")
        for spec in specs
        if spec.at is None
    ]
    positions = Positions(ground, deploy(ground, specs))

    def fault(cell: int, text: str) -> None:
        found.append(Problem(text, ground.grid.label(cell)))

    most = ground.params.infantry_most
    for unit in (*positions.state.units.values(), *positions.state.waiting.values()):
        if ground.water[unit.at]:
            fault(
                unit.at,
                f"The unit {unit.name} starts in water at {ground.board.describe(unit.at)}. Move it ashore.",
            )
        if ground.bars(unit, unit.at):
            why = barring_rule(ground, unit, unit.at)
            fault(unit.at, f"{unit.name} starts at {ground.board.describe(unit.at)}, but {why}. Move it.")
        if unit.kind == "infantry" and unit.strength > most:
            fault(
                unit.at,
                f"The unit {unit.name} has strength {unit.strength}, and infantry has 1 to {most}. Split it.",
            )
    for cell in sorted({unit.at for unit in positions.state.units.values()}):
        stacks, where = [positions.units(side, cell) for side in ground.sides], ground.board.describe(cell)
        if all(stacks):
            fault(cell, f"Both sides start at {where}. Move one of them.")
        if not all(positions.has_room(unit, cell) for stack in stacks for unit in stack):
            fault(cell, f"Too many units start at {where}: {stacking_rule(ground)}.")
    if ground.params.time_limit <= ground.setting.start_time:
        found.append(Problem("The scenario starts at or after its end. Allow more time in Rules ▸ Victory."))
    return found
