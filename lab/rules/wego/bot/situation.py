"""What the bot makes of its view: its forces, the enemy's, the danger on each hex and the odds."""

from typing import Any, NamedTuple, cast

import numpy as np

from lab.core.hexes import Cells
from lab.core.view import View
from lab.rules.wego.cards import ARMOURED, COMBAT
from lab.rules.wego.ground import Ground
from lab.rules.wego.memo import Memo
from lab.rules.wego.scoring import holding_key
from lab.rules.wego.shots import reach_of_all
from lab.rules.wego.state import Turn, Unit

FAR = 10**4
# Turns for which an enemy lost from sight is taken to be where it was.
_MEMORY = 3
# Friends and enemies this near count toward a unit's odds.
_FRIENDS_HEXES, _ENEMIES_HEXES = 4, 5
_TRENCH_WORTH = 1.5


class Contact(NamedTuple):
    """The nearest known enemy, and the strength of friends near a unit over that of enemies."""

    at: int | None
    hexes: int
    odds: float


class Situation:
    def __init__(self, view: View) -> None:
        self.ground: Ground = cast(Any, view.rules).ground
        self.known, self.side = cast(Turn, view.known), cast(str, view.side)
        ground, known = self.ground, self.known
        self.enemy, self.params = ground.enemy[self.side], ground.side_params[self.side]
        self.turns_left = ground.params.turns - known.time
        self.plans = {name: [ground.grid.cell(h) for h in plan] for name, plan in view.plans.items() if plan}
        self._events = view.events
        self.army = known.ground_units(self.side)
        self.ready = [unit for unit in self.army if unit.suppressed is None]
        self.hostile = known.stacks(self.enemy)
        self.hostile_cells = frozenset(self.hostile)
        self.markers = [m for m in view.markers if known.time - m.time <= _MEMORY]
        # The enemy's fighting strength on each hex, seen or remembered.
        self.menace: dict[int, float] = {}
        for marker in self.markers:
            self.menace[marker.at] = self.menace.get(marker.at, 0) + marker.strength * (marker.kind in COMBAT)
        for cell, stack in self.hostile.items():
            self.menace[cell] = self.menace.get(cell, 0) + sum(map(_worth, stack))
        self.menaced = frozenset(self.menace)
        self._friends: dict[int, float] = {}
        for unit in self.army:
            self._friends[unit.cell] = self._friends.get(unit.cell, 0) + _worth(unit)
        self.contacts = self._contacts()
        self._danger = Memo(self._work_out_danger)

        def taken(attacker: str, cell: int) -> bool:
            return holding_key(ground, attacker, cell) in known.holdings

        points = [(cell, taken(self.side, cell)) for cell in ground.objectives[self.side]]
        points += [(cell, not taken(self.enemy, cell)) for cell in ground.objectives[self.enemy]]
        self.held = [cell for cell, ours in points if ours]
        self.wanted = [cell for cell, ours in points if not ours]
        ends = sorted({cell for pair, _ in ground.crossings.values() for cell in pair})
        scores = not known.scores[self.side].crossing and self.params.task_points
        self.bridge_ends = [cell for cell in ends if scores and ground.enemy_crossing(known, self.side, cell)]
        self.own_bridge_ends = [cell for cell in ends if ground.enemy_crossing(known, self.enemy, cell)]
        self.exits = self._exits_that_score(self.side)
        self.enemy_exits = self._exits_that_score(self.enemy)

    def _exits_that_score(self, side: str) -> list[int]:
        params = self.ground.side_params[side]
        return self.ground.exits[side] if params.exit_points or params.exits_to_win else []

    def distances(self, these: list[int], those: list[int]) -> Cells:
        """In hexes, with a row for each of `these`."""
        (q, r), (end_q, end_r) = (self.ground.grid.axial(np.array(c, dtype=np.int32)) for c in (these, those))
        dq, dr = q[:, None] - end_q, r[:, None] - end_r
        return np.asarray(np.maximum(np.maximum(abs(dq), abs(dr)), abs(dq + dr)))

    def _contacts(self) -> dict[int, Contact]:
        friends = self._friends
        own, foes = list(friends), sorted(self.menace)
        if not own or not foes:
            return dict.fromkeys(own, Contact(None, FAR, FAR))
        apart = self.distances(own, foes)
        nearest = apart.argmin(axis=1)
        # Enemies are counted round the nearest of them, so that the odds are known before it is too late.
        massed = (self.distances(foes, foes) < _ENEMIES_HEXES - 1) @ np.array([self.menace[c] for c in foes])
        help_near = (self.distances(own, own) <= _FRIENDS_HEXES) @ np.array(list(friends.values()))
        odds = help_near / np.maximum(massed[nearest], 1)
        rows = zip(own, nearest.tolist(), apart.min(axis=1).tolist(), odds.tolist(), strict=True)
        return {cell: Contact(foes[i], hexes, ratio) for cell, i, hexes, ratio in rows}

    def menace_near(self, cell: int, hexes: int) -> float:
        return sum(self.menace[other] for other in self.menaced & self.ground.sight.disc[cell, hexes])

    def outnumbered_at(self, cell: int) -> bool:
        near = self.ground.sight.disc[cell, 2]
        return self.menace_near(cell, _ENEMIES_HEXES) > 1.5 * sum(
            self._friends.get(other, 0) for other in near
        )

    def danger(self, unit: Unit) -> set[int]:
        """Where the enemies in sight that can harm such a unit have it in reach."""
        return self._danger[unit.kind in ARMOURED]

    def _work_out_danger(self, armoured: bool) -> set[int]:
        cards, enemies = self.ground.cards, (u for stack in self.hostile.values() for u in stack)
        able = [
            u
            for u in enemies
            if u.suppressed is None and (cards[u.card].armour if armoured else cards[u.card].soft) > 1
        ]
        return reach_of_all(self.ground, able)

    def met_aircraft(self) -> bool:
        ways = ("dogfight", "strike_low", "strike_high")
        return any(e.data.get("way") in ways and e.data["side"] == self.enemy for e in self._events)

    def lead(self) -> int:
        """The margin of points at the end, if nothing more changed hands."""
        each = self.params.points_per_turn * self.turns_left + self.params.points_at_end
        ground = sum(each if held.side == self.side else -each for held in self.known.holdings.values())
        return sum(self.known.scores[self.side]) - sum(self.known.scores[self.enemy]) + ground


def _worth(unit: Unit) -> float:
    if unit.kind not in COMBAT or unit.suppressed is not None:
        return 0
    return unit.strength * (_TRENCH_WORTH if unit.entrenched else 1)
