"""The enemies that a side cannot see, guessed from its last sightings and from what it was told to expect."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from lab.board.hexes import Grid
from lab.board.routes import Search
from lab.engine.dice import Dice
from lab.engine.display import Marker
from lab.engine.ruleset import RuleSet
from lab.engine.sightings import looks_of
from lab.engine.state import State
from lab.engine.view import View
from lab.scenario.setting import Estimate, UnitSpec

# However long ago an enemy was lost from sight, he is looked for on only this many of the nearest hexes.
_MOST_HEXES = 90
_WIDER = 4


def guess_enemies(rules: RuleSet[Any], view: View, dice: Dice) -> State:
    """The `start` of the guessed enemies, each on a hex of its own that the side does not see."""
    side, grid, chance = str(view.side), view.board.grid, Random(dice.lot(view.time, "guess", ""))
    enemy = next(other for other in rules.setting.sides if other != side)
    lost = {marker.unit: marker for marker in view.markers if marker.unit not in view.known.units}
    specs = [_lost_unit(view, marker) for marker in lost.values()]
    expected = {f"expected {n + 1}": estimate for n, estimate in enumerate(_still_expected(view, enemy))}
    specs += [_expected_unit(key, enemy, estimate, view.time) for key, estimate in expected.items()]
    guessed: State = rules.start(specs)

    free = ~view.rules.visible(view.known, side) & ~view.board.terrain_mask("water")
    free[[unit.at for unit in view.pieces if unit.at is not None]] = False
    for key, unit in sorted(guessed.units.items()):
        if unit.at is None:
            continue
        if key in lost:
            walk = Search(
                {unit.at: 0.0}, rules.step_times(view.known, unit), limit=view.time - lost[key].time
            )
            near = np.array([cell for cell, _ in islice(walk, _MOST_HEXES)])
        else:
            near = grid.disc(unit.at, expected[key].radius)
        # Where the side has looked and found nobody, he must be a little further off.
        wider = grid.disc(unit.at, _WIDER + (expected[key].radius if key in expected else 0))
        if options := near[free[near]].tolist() or wider[free[wider]].tolist():
            guessed.units[key] = unit._replace(at=options[int(chance.random() * len(options))])
            free[guessed.units[key].at] = False
        else:
            del guessed.units[key]
    return guessed


def _lost_unit(view: View, marker: Marker) -> UnitSpec:
    seen = looks_of(view.known, view.side, marker)
    return UnitSpec(
        id=marker.unit,
        side=marker.side,
        kind=marker.kind,
        at=view.board.grid.hex(marker.at),
        strength=marker.strength or None,
        name=marker.name,
        unit_type=getattr(seen, "unit_type", ""),
        contingent=getattr(seen, "contingent", ""),
    )


def _still_expected(view: View, enemy: str) -> Iterator[Estimate]:
    """An estimate for each unit that is not accounted for: in sight, lost from sight or seen destroyed."""
    grid, estimates = view.board.grid, [e for e in view.rules.setting.estimates if e.side == view.side]
    left = [estimate.count for estimate in estimates]
    accounted: list[tuple[str | None, int | None]] = [
        *((unit.kind, unit.at) for unit in view.pieces if unit.side == enemy),
        *((marker.kind, marker.at) for marker in view.markers if marker.unit not in view.known.units),
        *((None, cell) for cell in view.rules.kills(view.events, str(view.side))),
    ]
    for kind, cell in accounted:
        fitting = [
            (_hexes_off(grid, estimate, cell), i)
            for i, estimate in enumerate(estimates)
            if left[i] and kind in (None, estimate.kind) and (cell is None) == (estimate.at is None)
        ]
        if fitting:
            left[min(fitting)[1]] -= 1
    for estimate, count in zip(estimates, left, strict=True):
        yield from [estimate] * count


def _hexes_off(grid: Grid, estimate: Estimate, cell: int | None) -> int:
    if cell is None or estimate.at is None:
        return 0
    return max(0, grid.distance(grid.cell(estimate.at), cell) - estimate.radius)


def _expected_unit(key: str, enemy: str, estimate: Estimate, time: int) -> UnitSpec:
    return UnitSpec(
        id=key,
        side=enemy,
        name=f"Expected {estimate.kind.replace('_', ' ')}",
        arrives=estimate.arrives if (estimate.arrives or 0) > time else None,
        **estimate.model_dump(include={"kind", "at", "strength", "formation", "traits"}),
    )
