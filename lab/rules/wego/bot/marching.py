"""Choosing the hex on which a unit is to end its turn."""

from collections import Counter
from collections.abc import Container
from functools import cached_property

from lab.command.dead_ground import exposure
from lab.rules.wego.bot.situation import Situation, Way
from lab.rules.wego.staff import ARMOURED, SHELTERS, STACKS_AS_ARMOUR, Costs, Unit

_WARY_HEXES = 6


class Marching:
    """The orders that the units in `ordered` have so far are ignored, since they are to choose afresh."""

    def __init__(self, situation: Situation, ordered: Container[str]) -> None:
        self._situation, self._exits = situation, frozenset(situation.exits[situation.side])
        # For infantry and for armour: how many are bound for each hex, and the hexes that no more can enter.
        self._filled: list[Counter[int]] = []
        self._closed: list[set[int]] = []
        self._limits = situation.params.stack_infantry, situation.params.stack_armour
        for armour, limit in enumerate(self._limits):
            units = [unit for unit in situation.army if (unit.kind in STACKS_AS_ARMOUR) == armour]
            self._filled.append(Counter([unit.cell if unit.id in ordered else unit.end for unit in units]))
            full = {cell for cell, count in self._filled[armour].items() if count >= limit}
            self._closed.append(full - self._exits | situation.enemy_cells)

    @cached_property
    def _trenches(self) -> dict[int | None, str]:
        return {trench.at: trench.kind for trench in self._situation.known.trenches.values()}

    def book(self, unit: Unit, cell: int) -> None:
        armour, here = unit.kind in STACKS_AS_ARMOUR, unit.cell
        filled, closed, limit = self._filled[armour], self._closed[armour], self._limits[armour]
        filled[here] -= 1
        filled[cell] = filled.get(cell, 0) + 1
        if filled[here] < limit:
            closed.discard(here)
        if filled[cell] >= limit and cell not in self._exits:
            closed.add(cell)

    def path(self, unit: Unit, way: Way, speed: int) -> list[int]:
        """This turn's steps toward a goal, round hexes that are full."""
        situation, here, left, (goal, line, to_go) = self._situation, unit.cell, float(speed), way
        steps, closed, path = situation.steps(unit), self._closed[unit.kind in STACKS_AS_ARMOUR], [here]
        halted = situation.morale(unit)
        # Those who flee from the goal will have left it by the second step.
        vacated = goal in situation.hostile and not situation.is_defended(goal)
        while left > 0 and here != goal:
            cell = line[len(path) - 1] if line else None
            if (
                cell is None
                or cell in closed
                or steps[here][cell][0] > 1
                or (halted and not situation.may_step(unit, here, cell))
            ):
                bids, limit, line = [], to_go[here], []
                for cell, (cost, ford) in steps[here].items():
                    if (
                        (cell not in closed or (vacated and cell == goal and here != unit.at))
                        and (rest := to_go[cell]) <= limit
                        and cell not in path
                        and (not halted or situation.may_step(unit, here, cell))
                    ):
                        bids.append((rest + (speed if ford or cost > speed else cost), cell))
                if not bids:
                    break
                cell = self._straightest(bids, goal)
            cost, ford = steps[here][cell]
            left -= speed if ford or cost > speed else cost
            if left < 0:
                break
            path.append(here := cell)
        return path[1:]

    def _straightest(self, bids: list[tuple[float, int]], goal: int) -> int:
        """Of the cheapest steps, or a column would veer to one side."""
        least, rows = min(bids)[0], self._situation.grid.rows
        cells = [cell for cost, cell in bids if cost == least]
        if len(cells) == 1:
            return cells[0]
        col, half = goal // rows, 2 * (goal % rows) + goal // rows % 2
        gaps = [3 * (c // rows - col) ** 2 + (2 * (c % rows) + c // rows % 2 - half) ** 2 for c in cells]
        return cells[gaps.index(min(gaps))]

    def reachable(self, unit: Unit, speed: int, to_go: Costs) -> list[int]:
        """The hexes on which it could end this turn, its own first, less those well back from its goal."""
        situation, closed = self._situation, self._closed[unit.kind in STACKS_AS_ARMOUR]
        steps, halted, most = situation.steps(unit), situation.morale(unit), to_go[unit.cell] + 1
        left, queue = {unit.cell: float(speed)}, [unit.cell]
        for here in queue:
            spare = left[here]
            for cell, (cost, ford) in steps[here].items():
                rest = spare - (speed if ford or cost > speed else cost)
                is_better = rest > left[cell] if cell in left else rest >= 0 and cell not in closed
                if is_better and to_go[cell] <= most and (not halted or situation.may_step(unit, here, cell)):
                    left[cell] = rest
                    if rest:
                        queue.append(cell)
        return [cell for cell in left if cell == unit.at or cell not in self._exits]

    def advance(self, unit: Unit, path: list[int], exact: int | None, *, bold: bool, halts: bool) -> int:
        """Along a path: short of danger unless `bold`, and if it `halts`, only until it has a target."""
        situation, stop = self._situation, unit.cell
        if bold and exact in path:
            return path[-1]
        danger, reach = situation.danger(unit), min(2, len(situation.cards[unit.card].accuracy))
        # Armour keeps out of the reach of an assault by infantry.
        shy_of = self._close_quarters if halts and unit.kind in ARMOURED else ()
        for cell in path:
            if (not bold and cell in danger) or cell in shy_of:
                break
            if cell in self._exits and cell != exact:
                continue
            stop = cell
            if (
                halts
                and cell in danger
                and not situation.enemy_cells.isdisjoint(situation.in_view[cell, reach])
            ):
                break
        return stop

    @cached_property
    def _close_quarters(self) -> set[int]:
        enemies = (unit for stack in self._situation.hostile.values() for unit in stack)
        foot = [unit.cell for unit in enemies if unit.kind == "infantry" and unit.suppressed is None]
        return set[int]().union(*map(self._situation.grid.neighbours.__getitem__, foot))

    def _cheapest(self, unit: Unit, bids: list[tuple[float, int]]) -> int:
        """Of those that it has room on and a way to. With none it stays."""
        closed = self._closed[unit.kind in STACKS_AS_ARMOUR]
        for _, cell in sorted(bids):
            if (
                (cell == unit.at or cell not in closed)
                and cell not in self._exits
                and self._situation.is_open(unit, cell)
            ):
                return cell
        return unit.cell

    def retire(self, unit: Unit) -> int:
        """Out of danger, and away from the enemies near it. Where a friend stands, no unseen enemy does."""
        situation, here, (foot, armour) = self._situation, unit.cell, self._filled
        threats = sorted(situation.menaced & situation.within[here, _WARY_HEXES])
        centre = threats[situation.middle(threats)] if threats else situation.contacts[here].at or 0
        danger, (codes, lengths) = situation.danger(unit), situation.grid.ruler
        bids = [
            (
                4 * (c in danger)
                - lengths[codes[c] - codes[centre]]
                - (1.5 if foot.get(c) or armour.get(c) else 0),
                c,
            )
            for c in situation.within[here, min(3, situation.cards[unit.card].speed)]
        ]
        return self._cheapest(unit, bids)

    def dig_in(self, unit: Unit, goal: int) -> int:
        """The goal, or a free trench or cover next to it that is on no lower ground."""
        situation, disc = self._situation, self._situation.within

        # Such troops gain nothing by a view, and so keep behind a crest.
        hides = situation.fights_hand_to_hand(unit)

        def risk(cell: int) -> float:
            trench = unit.kind in SHELTERS.get(self._trenches.get(cell, ""), ())
            trench = trench and not any(other.entrenched for other in situation.stacks.get(cell, ()))
            seen = hides and exposure(situation.grid, situation.in_view, cell, situation.threat_from(goal))
            cover = 2 * trench + situation.has_cover(cell) + situation.shelter(unit.side, cell)
            return (cell != goal) / 2 + (cell != unit.at) / 4 + seen - cover

        near = disc[unit.cell, 1] & disc[goal, 1]
        level = [c for c in near if situation.is_close(unit, c, goal) and not situation.is_below(c, goal)]
        return self._cheapest(unit, [(risk(cell), cell) for cell in level])
