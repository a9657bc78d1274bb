"""K8 and K10: deployment, and what is wrong with a scenario that cannot start."""

import math
from collections.abc import Sequence
from functools import partial

from lab.board.hexes import Mask
from lab.engine.dice import Dice
from lab.rules.wego.simulation.cards import KINDS
from lab.rules.wego.simulation.conditions import SHELTERS
from lab.rules.wego.simulation.formation_morale import starting_morale
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.state import NO_ORDER, Crossing, Force, Score, Traits, Trench, TurnState, Unit
from lab.scenario.problems import Problem
from lab.scenario.setting import UnitSpec

# A unit starts facing away from its home edge.
_FACING = {"south": 0, "west": 1, "north": 3, "east": 4}
_FROM_SPEC = {
    "id",
    "side",
    "kind",
    "name",
    "formation",
    "leader",
    "size",
    "arrives",
    "withdraws",
    "unit_type",
    "contingent",
}


def deploy(ground: Ground, specs: Sequence[UnitSpec]) -> TurnState:
    state = TurnState(time=ground.setting.start_time, scores=dict.fromkeys(ground.sides, Score()))
    state.crossings = dict.fromkeys(ground.crossings, Crossing(ground.params.crossing_strength))
    traits = {spec.id: Traits.model_validate(spec.traits) for spec in specs}
    cards = {spec.id: spec.unit_type or traits[spec.id].card or spec.kind for spec in specs}
    scouts = {
        side: tuple(sorted({cards[s.id] for s in specs if s.side == side and traits[s.id].advance}))
        for side in ground.sides
    }
    for spec in sorted(specs, key=lambda spec: spec.id):
        own, card = traits[spec.id], ground.printed_cards.get(cards[spec.id])
        at = None if spec.at is None or spec.kind == "aircraft" else ground.grid.cell(spec.at)
        if spec.withdraws is not None and spec.withdraws <= state.time:
            continue
        awaited = spec.arrives is not None and spec.arrives > state.time
        (state.awaited if awaited else state.units)[spec.id] = Unit(
            **spec.model_dump(include=_FROM_SPEC),
            **own.model_dump(exclude={"card", "facing", "advance"}),
            advance=scouts[spec.side] if own.advance else (),
            card=cards[spec.id],
            at=None if awaited else at,
            home=at,
            strength=spec.strength or (card.strength if card else 1),
            facing=_FACING[ground.setting.sides[spec.side].edge] if own.facing is None else own.facing,
            supply="full" if spec.kind == "aircraft" else None,
        )
    for side in ground.sides:
        army = [unit for unit in state.roster() if unit.side == side and unit.kind != "aircraft"]
        fed = bool(ground.sources[side]) or any(unit.kind in ("supply", "truck") for unit in army)
        state.forces[side] = Force(sum(unit.strength for unit in army), fed)
        state.trenches |= {trench.id: trench for trench in _trenches(ground, state, side)}
    state.morale = starting_morale(ground, state)
    return state


def trench_zone(ground: Ground, side: str) -> Mask | None:
    return ground.zone(side, ground.side_params[side].trench_zone)


def _trenches(ground: Ground, state: TurnState, side: str) -> list[Trench]:
    """They start under the units nearest to the enemy's edge, infantry first, and can be moved."""
    params, zone = ground.side_params[side], trench_zone(ground, side)
    depth = ground.grid.depth(ground.setting.sides[side].edge)

    def in_sector(unit: Unit) -> bool:
        return unit.zone == params.trench_zone if unit.at is None else zone is None or bool(zone[unit.at])

    sector = sorted(
        (unit for unit in state.units.values() if unit.side == side and in_sector(unit)),
        key=lambda unit: (
            unit.creeps,
            unit.kind != "infantry",
            0 if unit.at is None else -depth[unit.at],
            unit.id,
        ),
    )
    diggers, tanks = ([u.at for u in sector if u.kind in SHELTERS[kind]] for kind in SHELTERS)
    count = math.ceil(len(diggers) * params.trench_share) if params.trench_zone else 0
    # With no tank in the sector, its trench waits for one beside the others.
    tanks += [*diggers[count:], *[None] * params.tank_trenches]
    return [
        *(
            Trench(f"{side}/trench {i + 1}", side, "trench", diggers[i], f"Trench {i + 1}")
            for i in range(count)
        ),
        *(
            Trench(f"{side}/tank trench {i + 1}", side, "tank_trench", tanks[i], f"Tank trench {i + 1}")
            for i in range(params.tank_trenches)
        ),
    ]


def settle(ground: Ground, state: TurnState, dice: Dice) -> None:
    """As play begins, put down the units that were left unplaced, and part enemies who chose one hex."""
    stacks: dict[int, list[Unit]] = {}
    units = [unit for unit in state.units.values() if unit.kind != "aircraft"]
    for unit in sorted(units, key=lambda unit: (unit.at is None, dice.lot(state.time, "K8", unit.id))):
        cell = free_hex(ground, unit, stacks, ground.zone(unit.side, unit.zone))
        if cell is None and unit.at is not None:
            cell = ground.nearest_over_water(unit.side, unit.at, partial(_is_free, ground, unit, stacks))
        if cell is not None:
            # An order given for another hex no longer holds.
            moved = {} if cell == unit.at else {"at": cell, **NO_ORDER}
            stacks.setdefault(cell, []).append(state.change(unit.id, **moved))


def _is_free(ground: Ground, unit: Unit, stacks: dict[int, list[Unit]], cell: int) -> bool:
    stack = stacks.get(cell, [])
    is_open = not ground.water[cell] and not ground.bars(unit, cell)
    return is_open and all(u.side == unit.side for u in stack) and ground.fits(unit, stack)


def free_hex(ground: Ground, unit: Unit, stacks: dict[int, list[Unit]], zone: Mask | None) -> int | None:
    """The nearest hex with room, in the zone if there is one. A unit with no hex takes its home edge."""
    free = partial(_is_free, ground, unit, stacks)
    start = unit.home if unit.at is None else unit.at
    if start is not None and free(start):
        return start
    if start is None:
        depth = ground.grid.depth(ground.setting.sides[unit.side].edge)
        start = int((depth + 1e6 * (ground.water if zone is None else ground.water | ~zone)).argmin())
    path = ground.nearest(start, lambda cell: free(cell) and (zone is None or zone[cell]))
    path = ground.nearest(start, free) if path is None else path
    return None if path is None else [start, *path][-1]


def problems(ground: Ground, specs: Sequence[UnitSpec]) -> list[Problem]:
    state, cards, found = deploy(ground, specs), ground.printed_cards, []

    def fault(cell: int | None, text: str) -> None:
        found.append(Problem(text, None if cell is None else ground.grid.label(cell)))

    for unit in state.roster():
        if unit.card not in cards or cards[unit.card].kind != unit.kind:
            fitting = ", ".join(name for name, card in cards.items() if card.kind == unit.kind)
            fault(
                unit.home,
                f"{unit.name} cannot use the card {unit.card!r}. Those for {unit.kind} are: {fitting}.",
            )
        if unit.zone and ground.zone(unit.side, unit.zone) is None:
            fault(unit.home, f"{unit.name} must deploy in the zone {unit.zone!r}. Draw a zone of that name.")
        if unit.home is not None and ground.water[unit.home]:
            where = ground.board.describe(unit.home)
            fault(unit.home, f"The unit {unit.name} starts in water at {where}. Move it ashore.")
        elif unit.home is not None and ground.bars(unit, unit.home):
            where, why = (
                ground.board.describe(unit.home),
                f"{ground.terrain[unit.home]} is closed to its type",
            )
            fault(unit.home, f"{unit.name} starts at {where}, but {why}. Move it.")
    for spec in (spec for spec in specs if spec.unit_type and spec.traits.get("card")):
        fault(None, f"{spec.name} has both the type {spec.unit_type} and a card. Give it one or the other.")
    stacks = [state.stacks(side) for side in ground.sides]
    for cell in sorted(stacks[0].keys() & stacks[1].keys()):
        fault(cell, f"Both sides start at {ground.board.describe(cell)}. Move one of them.")
    for cell, stack in [*stacks[0].items(), *stacks[1].items()]:
        if not all(ground.fits(unit, stack) for unit in stack):
            fault(cell, f"Too many units start at {ground.board.describe(cell)}: {ground.stacking_rule}.")
    for side, params in ground.side_params.items():
        owner = ground.setting.sides[side].name
        for name in filter(None, (params.trench_zone, params.release_zone)):
            if ground.zone(side, name) is None:
                fault(None, f"A parameter of {owner} names the zone {name!r}. Draw a zone of that name.")
        own = [unit for unit in state.roster() if unit.side == side]
        if any(unit.held_back for unit in own) and not any(unit.advance for unit in own):
            fault(None, f"{owner} has units held back, and no advance unit to release them.")
    for site in (site for site in ground.setting.sites if site.kind == "crossing"):
        if site.toward not in ground.board.neighbours(site.at) or not set(site.bars) <= set(KINDS):
            fault(
                ground.grid.cell(site.at),
                "A crossing joins two neighbouring hexes, and bars only kinds of unit.",
            )
    if ground.params.turns <= ground.setting.start_time:
        fault(None, "The scenario starts after its last turn. Raise turns.")
    return found
