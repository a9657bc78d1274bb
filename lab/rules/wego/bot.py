"""A first bot. It keeps no memory, so a loaded or rewound game plays on as it would have."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, cast

from lab.core.errors import IllegalOrderError
from lab.core.orders import Order
from lab.core.view import View
from lab.rules.wego.cards import ASSAULTERS, GUNS
from lab.rules.wego.ground import Ground
from lab.rules.wego.orders import crossing_odds, planned_shot
from lab.rules.wego.scoring import can_demolish, holding_key
from lab.rules.wego.state import Turn, Unit

# The expected loss, in strength, that is worth a turn of standing still, and that is worth leaving cover for.
_WORTH_FIRING = 0.3
_WORTH_SHOWING = 1.2
_PRIZES = {"tank": 1.5, "long_range_artillery": 1.3, "hq": 1.5}


def commander(view: View) -> list[Order]:
    """Fires when it pays, garrisons its victory points, and marches on the enemy's."""
    return list(_Staff(view).orders()) if view.side else []


class _Staff:
    def __init__(self, view: View) -> None:
        self.ground: Ground = cast(Any, view.rules).ground
        self.known, self.side = cast(Turn, view.known), cast(str, view.side)
        ground, self.distance = self.ground, self.ground.grid.distance
        enemy = ground.enemy[self.side]
        self.own = sorted(
            u for u in self.known.units.values() if u.side == self.side and u.suppressed is None
        )
        self.hostile = self.known.stacks(enemy)
        self.wards = ground.objectives[enemy]
        self.goals = [
            c
            for c in ground.objectives[self.side]
            if holding_key(ground, self.side, c) not in self.known.holdings
        ]
        self.goals += [c for c in self.wards if holding_key(ground, enemy, c) in self.known.holdings]
        ends = [cell for pair, _ in ground.crossings.values() for cell in pair]
        self.bridge_ends = [cell for cell in ends if ground.enemy_crossing(self.known, self.side, cell)]
        self.plans: dict[str, list[int]] = {
            name: [ground.grid.cell(h) for h in plan] for name, plan in view.plans.items()
        }
        # The strength that each enemy hex is already expected to lose, so that fire is spread.
        self.dealt = dict.fromkeys(self.hostile, 0.0)
        self.garrisoned: set[int] = set()

    def orders(self) -> Iterator[Order]:
        for unit in self.own:
            if unit.kind == "aircraft":
                order = self._mission(unit) if unit.ready <= self.known.time + 1 else None
            else:
                order = None if unit.at is None else self._fight(unit) or self._march(unit)
            if order:
                yield order

    def _aimed(self, unit: Unit, kind: str, cell: int) -> Order:
        return Order(unit.id, kind, target=self.ground.grid.hex(cell))

    def _best_attack(self, unit: Unit, kinds: dict[str, int], least: float) -> Order | None:
        """`kinds` maps each order to its reach."""
        options = []
        for kind, reach in kinds.items():
            for cell, stack in self.hostile.items():
                in_reach = unit.at is None or self.distance(unit.at, cell) <= reach
                if in_reach and self.dealt[cell] < sum(enemy.strength for enemy in stack):
                    with suppress(IllegalOrderError):
                        shot = planned_shot(self.ground, self.known, unit, kind, cell)
                        # An assault draws the defenders' dice first.
                        risk = 0.6 if kind == "assault" else 1
                        value = shot.expected * risk * _PRIZES.get(shot.target.kind if shot.target else "", 1)
                        options.append((value, kind, cell, shot.expected))
        if not options or max(options)[0] < least:
            return None
        _, kind, cell, expected = max(options)
        self.dealt[cell] += expected
        return self._aimed(unit, kind, cell)

    def _against_crossing(self, unit: Unit, kind: str) -> Order | None:
        for cell in self.bridge_ends:
            with suppress(IllegalOrderError):
                crossing_odds(self.ground, self.known, unit, kind, cell)
                return self._aimed(unit, kind, cell)
        return None

    def _mission(self, plane: Unit) -> Order | None:
        if self.ground.card(plane).fighter:
            # Half the fighters fly each turn, so that some are always up.
            fighters = [unit for unit in self.own if self.ground.card(unit).fighter]
            return (
                Order(plane.id, "intercept") if (fighters.index(plane) + self.known.time) % 2 == 0 else None
            )
        order = self._best_attack(plane, {"strike_low": 0}, _WORTH_FIRING) or self._against_crossing(
            plane, "bomb_high"
        )
        return order or (self._aimed(plane, "scout", self.goals[0]) if self.goals else None)

    def _fight(self, unit: Unit) -> Order | None:
        if can_demolish(self.ground, self.known, unit):
            return Order(unit.id, "defend")
        card = self.ground.card(unit)
        kinds = {"fire": card.range}
        if card.indirect_range:
            kinds["bombard"] = card.indirect_range
        if unit.kind in ASSAULTERS and not unit.held_back and not unit.entrenched:
            kinds["assault"] = 1
        order = self._best_attack(unit, kinds, _WORTH_SHOWING if unit.hidden else _WORTH_FIRING)
        if order is None and unit.kind == "long_range_artillery":
            return self._against_crossing(unit, "shell_crossing")
        return order

    def _march(self, unit: Unit) -> Order | None:
        goal = None if unit.held_back or not self.ground.card(unit).speed else self._goal(unit)
        if goal is not None and goal != unit.at:
            if (
                unit.route
                and self.distance(unit.route[-1], goal) <= 1
                and self.hostile.keys().isdisjoint(unit.route[:3])
            ):
                return None
            return Order(unit.id, "creep" if unit.creeps else "move", to=self.ground.grid.hex(goal))
        threat = min(self.hostile, key=lambda cell: self.distance(cell, unit.cell), default=None)
        if threat is not None and unit.facing != self.ground.sight.facing(unit.cell, threat):
            return Order(unit.id, "defend", toward=self.ground.grid.hex(threat))
        return Order(unit.id, "cancel") if unit.route else None

    def _goal(self, unit: Unit) -> int | None:
        if unit.kind not in ASSAULTERS:
            return self._station(unit)
        if unit.cell not in self.garrisoned and unit.at in self.wards + self.ground.objectives[self.side]:
            self.garrisoned.add(unit.cell)
            return None
        near = [goal for goal in self.goals if self.distance(goal, unit.cell) <= 3]
        if unit.entrenched and not near:
            return None
        # A formation whose plan has nothing left to take stays at the end of it.
        plan = self.plans.get(unit.formation)
        if plan and not near:
            return next((stop for stop in plan if stop in self.goals), plan[-1])
        middle = self.ground.grid.cell((self.ground.grid.cols // 2, self.ground.grid.rows // 2))
        fallback = [] if self.wards else list(self.hostile) or [middle]
        return min(
            near or self.goals or fallback, key=lambda cell: self.distance(cell, unit.cell), default=None
        )

    def _station(self, unit: Unit) -> int | None:
        """Guns, staffs and trains keep behind the middle of their formation."""
        troops = [
            u for u in self.own if u.formation == unit.formation and u.kind in ASSAULTERS and u.at is not None
        ]
        if not troops or unit.entrenched or unit.main:
            return None
        middle = min(
            troops, key=lambda one: sum(self.distance(one.cell, other.cell) for other in troops)
        ).cell
        way = self.ground.grid.line(middle, unit.cell)
        behind = 2 if unit.kind in (*GUNS, "hq") else 3
        if len(way) <= behind + 1 or any(self.distance(way[behind], cell) <= 2 for cell in self.hostile):
            return None
        return way[behind]
