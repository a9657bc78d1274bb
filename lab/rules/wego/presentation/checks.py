"""What a designer may not have meant. None of it stops a game."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from lab.base.words import counted
from lab.board.hexes import Mask
from lab.rules.wego.simulation.cards import COMBAT
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.state import TurnState, Unit
from lab.rules.wego.simulation.terrain_costs import TerrainCosts
from lab.scenario.problems import Problem

_Doubts = Iterator[tuple[int | None, str]]


def warnings(ground: Ground, start: TurnState) -> list[Problem]:
    """Units with unknown cards are faults of another sort, and are passed over."""
    found = [*_supply(ground, start), *_timetable(ground, start)]
    for side in ground.sides:
        found += [*_victory(ground, start, side), *_distances(ground, start, side)]
    return [Problem(text, None if cell is None else ground.grid.label(cell)) for cell, text in found]


def _supply(ground: Ground, start: TurnState) -> _Doubts:
    for cell, stack in sorted(start.stacks(None).items()):
        if names := [unit.name for unit in stack if unit.supply == "none"]:
            yield (
                cell,
                f"{', '.join(names)} at {ground.board.describe(cell)} start{'s' * (len(names) == 1)} out of "
                "supply. Bring up a supply unit of the same formation, a truck or a source.",
            )


def _timetable(ground: Ground, start: TurnState) -> _Doubts:
    turns = ground.params.turns
    for unit in start.awaited.values():
        if (unit.arrives or 0) >= turns:
            yield (
                unit.home,
                f"{unit.name} would arrive after turn {unit.arrives}, too late for a {turns}-turn game.",
            )


def _victory(ground: Ground, start: TurnState, side: str) -> _Doubts:
    name, params, enemy = ground.setting.sides[side].name, ground.side_params[side], ground.enemy[side]
    own, foes = ([unit for unit in start.roster() if unit.side == each] for each in (side, enemy))
    objectives, exits = ground.terms.total(side), ground.exits[side]
    prizes = {
        "tank": params.tank_points,
        "aircraft": params.aircraft_points,
        "long_range_artillery": params.long_range_points,
    }
    tasks = any(u.main for u in foes) or any(site.side == enemy for _, site in ground.crossings.values())
    ways = (
        objectives and (params.points_per_turn or params.points_at_end or params.objectives_to_win),
        exits and (params.exit_points or params.exits_to_win),
        tasks and params.task_points,
        ground.side_params[enemy].losses_to_lose,
        any(prizes.get(unit.kind, params.unit_points) for unit in foes),
    )
    if own and foes and not any(ways):
        yield None, f"The side {name} has no way to score. Add an objective, or see Rules ▸ Victory."
    if exits and not (params.exit_points or params.exits_to_win):
        yield exits[0], f"{name} can gain nothing by the exit. Make it count under Rules ▸ Victory."
    # A parameter set for both sides may be meant for the one that has the sites.
    if params.exits_to_win and not any(ground.exits.values()):
        yield None, f"{name} must leave the board to win, but the side has no exit."
    strength = sum(unit.strength for unit in own if unit.kind in COMBAT)
    if exits and params.exits_to_win > strength:
        yield exits[0], f"{name} must lead {params.exits_to_win} strength off to win, and has {strength}."
    if params.objectives_to_win > objectives and (objectives or not ground.objectives[enemy]):
        yield (
            None,
            f"{name} must hold {params.objectives_to_win} objectives to win, and has {objectives}.",
        )


def _distances(ground: Ground, start: TurnState, side: str) -> _Doubts:
    sites = [("objective", c) for c in ground.objectives[side]] + [("exit", c) for c in ground.exits[side]]
    troops = [unit for unit in start.roster() if unit.side == side and unit.kind in COMBAT]
    troops = [unit for unit in troops if unit.card in ground.printed_cards]
    if not sites or not troops:
        return
    name, reach = ground.setting.sides[side].name, cache(partial(_within_reach, ground, start))
    for kind, cell in sites:
        able = tuple(unit for unit in troops if kind == "exit" or ground.terms.may_take(unit, cell))
        deadline = ground.terms.due({}, side, cell) if kind == "objective" else None
        turns = min(deadline or ground.params.turns, ground.params.turns)
        place = f"The {kind} at {ground.board.describe(cell)}"
        if ground.water[cell]:
            yield cell, f"{place} is in water. Move it ashore."
        elif able and not reach(able, turns)[cell]:
            yield (
                cell,
                f"{place} is out of {name}'s reach: it is too far for {counted(turns, 'turn')}, or water, "
                "a river without a bridge, an escarpment or a border is in the way.",
            )


def _within_reach(ground: Ground, start: TurnState, troops: tuple[Unit, ...], last_turn: int) -> Mask:
    """Where any of them could be by a turn's end, unopposed. Units that move alike share one search."""
    groups: dict[tuple[TerrainCosts, int], list[Unit]] = {}
    for unit in troops:
        groups.setdefault((ground.terrain_costs(start, unit), ground.card(unit).speed), []).append(unit)
    reached = ground.grid.mask(unit.home for unit in troops if unit.home is not None)
    for (terrain_costs, speed), units in groups.items():
        starts = ground.grid.mask(unit.home for unit in units if unit.home is not None)
        for side, name in {(unit.side, unit.zone) for unit in units if unit.home is None}:
            zone = ground.zone(side, name)
            starts |= ~ground.water if zone is None else zone
        turns = last_turn - max(start.time, min(unit.arrives or 0 for unit in units))
        if speed and turns > 0 and starts.any():
            reached |= np.isfinite(
                terrain_costs.paces[speed].away_from(np.flatnonzero(starts), turns * speed)
            )
    return reached
