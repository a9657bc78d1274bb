"""Choosing the hex on which a unit is to end its turn."""

from collections import Counter
from collections.abc import Callable, Container, Iterable

from lab.command.dead_ground import exposure
from lab.command.lines import point
from lab.rules.wego.bot.situation import Situation
from lab.rules.wego.staff import ARMOURED, SHELTERS, STACKS_AS_ARMOUR, Unit

_WARY_HEXES = 6


class Marching:
    """The orders that the units in `ordered` have so far are ignored, since they are to choose afresh."""

    def __init__(self, situation: Situation, ordered: Container[str]) -> None:
        self._situation = situation
        self._filled = Counter(
            (unit.cell if unit.id in ordered else unit.end, unit.kind in STACKS_AS_ARMOUR)
            for unit in situation.army
        )
        self._trenches = {t.at: t.kind for t in situation.known.trenches.values()}

    def book(self, unit: Unit, cell: int) -> None:
        self._filled[unit.cell, unit.kind in STACKS_AS_ARMOUR] -= 1
        self._filled[cell, unit.kind in STACKS_AS_ARMOUR] += 1

    def _roomy(self, unit: Unit) -> Callable[[int], bool]:
        situation, filled, armour = self._situation, self._filled, unit.kind in STACKS_AS_ARMOUR
        limit, hostile = situation.stacking_limit(unit), situation.hostile
        free = {unit.cell, *situation.exits[situation.side]}
        return lambda cell: (filled.get((cell, armour), 0) < limit or cell in free) and cell not in hostile

    def path(self, unit: Unit, goal: int, speed: int) -> list[int]:
        """This turn's steps toward a goal, round hexes that are full."""
        situation, here, left, roomy = self._situation, unit.cell, float(speed), self._roomy(unit)
        steps, to_go, path = situation.steps(unit), situation.costs_toward(unit, goal, here), [here]
        grid, halted = situation.grid, situation.morale(unit)
        # Those who flee from the goal will have left it by the second step.
        vacated = goal in situation.hostile and not situation.is_defended(goal)
        while left > 0 and here != goal:
            bids, limit = [], to_go[here]
            for cell, (cost, ford) in steps[here].items():
                if (
                    to_go[cell] <= limit
                    and cell not in path
                    and (not halted or situation.may_step(unit, here, cell))
                    and (roomy(cell) or (vacated and cell == goal and here != unit.at))
                ):
                    used = speed if ford or cost > speed else cost
                    bids.append((to_go[cell] + used, cell, used))
            if not bids:
                break
            least = min(bids)[0]
            best = [bid for bid in bids if bid[0] == least]
            if best[1:]:
                # Of equal steps, the straightest, or a column would veer to one side.
                best.sort(key=lambda bid: round(abs(point(grid, bid[1]) - point(grid, goal)), 6))
            _, here, used = best[0]
            if used > left:
                break
            left -= used
            path.append(here)
        return path[1:]

    def reachable(self, unit: Unit, speed: int) -> list[int]:
        """The hexes on which it could end this turn, its own first."""
        steps, roomy, exits = self._situation.steps(unit), self._roomy(unit), self._situation.exits[unit.side]
        left, queue, may_step = {unit.cell: float(speed)}, [unit.cell], self._situation.may_step
        halted = self._situation.morale(unit)
        for here in queue:
            spare = left[here]
            for cell, (cost, ford) in steps[here].items() if spare else ():
                rest = spare - (speed if ford or cost > speed else cost)
                is_open = rest >= 0 and rest > left.get(cell, -1) and roomy(cell)
                if is_open and (not halted or may_step(unit, here, cell)):
                    left[cell] = rest
                    queue.append(cell)
        return [cell for cell in left if cell == unit.at or cell not in exits]

    def advance(self, unit: Unit, path: list[int], exact: int | None, *, bold: bool, halts: bool) -> int:
        """Along a path: short of danger unless `bold`, and if it `halts`, only until it has a target."""
        situation, stop = self._situation, unit.cell
        danger, around, card = situation.danger(unit), situation.in_view, situation.card(unit)
        shy_of = self._close_quarters(unit)
        if bold and exact in path:
            return path[-1]
        for cell in path:
            if (not bold and cell in danger) or (halts and shy_of(cell)):
                break
            if cell in situation.exits[situation.side] and cell != exact:
                continue
            stop = cell
            in_range = not situation.enemy_cells.isdisjoint(around[cell, min(2, card.range)])
            if halts and cell in danger and in_range:
                break
        return stop

    def _close_quarters(self, unit: Unit) -> Callable[[int], bool]:
        """Armour keeps out of the reach of an assault by infantry."""
        hostile, neighbours = self._situation.hostile, self._situation.grid.neighbours
        if unit.kind not in ARMOURED or self._situation.contacts[unit.cell].hexes > 6:
            return lambda cell: False
        return lambda cell: any(
            u.kind == "infantry" and u.suppressed is None
            for n in neighbours[cell]
            if n in hostile
            for u in hostile[n]
        )

    def best_of(self, unit: Unit, cells: Iterable[int], cost: Callable[[int], float]) -> int:
        """The cheapest of those that it has room on and a way to. With none it stays."""
        situation, roomy = self._situation, self._roomy(unit)
        regions, exits = situation.regions(unit), situation.exits[situation.side]
        for _, cell in sorted([(cost(cell), cell) for cell in cells]):
            if roomy(cell) and regions[cell] == regions[unit.cell] and cell not in exits:
                return cell
        return unit.cell

    def retire(self, unit: Unit) -> int:
        """Out of danger, and away from the enemies near it. Where a friend stands, no unseen enemy does."""
        situation, here, distance = self._situation, unit.cell, self._situation.grid.distance
        danger, filled = situation.danger(unit), self._filled
        threats = situation.menaced & situation.within[here, _WARY_HEXES] or {
            situation.contacts[here].at or 0
        }
        centre = sorted(threats)[situation.middle(sorted(threats))]

        def cost(cell: int) -> float:
            friends = filled.get((cell, False), 0) + filled.get((cell, True), 0) > 0
            return 4 * (cell in danger) - distance(cell, centre) - 1.5 * friends

        return self.best_of(unit, situation.within[here, min(3, situation.card(unit).speed)], cost)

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
        return self.best_of(unit, level, risk)
