"""Attacking in sight of the enemy: which hex gives a unit most fire and ground for the least harm."""

from collections import Counter
from functools import cached_property

from lab.rulekit import Memo
from lab.rules.wego.bot.gunnery import POINT, Gunnery
from lab.rules.wego.bot.marching import Marching
from lab.rules.wego.bot.situation import Situation
from lab.rules.wego.staff import ARMOURED, ASSAULTERS, Costs, Unit, expected_loss

# In strength destroyed: the worth of a hex gained, and the cost of leaving the supply zone.
_GROUND, _GROUND_UNDER_FIRE, _UNSUPPLIED = 0.3, 0.15, 0.6
# Friends this near to an enemy draw their share of his fire.
_SHARING_HEXES, _SHARE = 4, 0.6
_HARM, _MUST_CLOSE = 1.1, 3
# Further than this from its post, fire counts for less than getting there, short of these odds.
_FAR, _IN_PASSING, _CRUSHING = 5, 0.4, 1.5


class Closing:
    def __init__(self, situation: Situation, gunnery: Gunnery, marching: Marching) -> None:
        self._situation, self._gunnery, self._marching = situation, gunnery, marching
        self._harms: Memo[tuple[bool, int], dict[int, float]] = Memo(self._work_out_harm)
        # By hex and range, the hexes in reach of direct fire, each with its distance.
        self._ranges: Memo[tuple[int, int], list[tuple[int, int]]] = Memo(
            lambda key: [(cell, situation.distance(key[0], cell)) for cell in situation.in_view[key]]
        )

    @cached_property
    def _shared(self) -> dict[int, float]:
        """By enemy hex, among how many its fire is shared."""
        situation = self._situation
        friends = Counter(unit.cell for unit in situation.fighters if unit.kind in ASSAULTERS)
        cells = frozenset(friends)
        return {
            at: max(1, _SHARE * sum(map(friends.__getitem__, cells & situation.within[at, _SHARING_HEXES])))
            for at in situation.hostile
        }

    def _work_out_harm(self, target: tuple[bool, int]) -> dict[int, float]:
        """The loss to expect on each hex, for armour or other troops of some defence."""
        situation, (armoured, defence) = self._situation, target
        kind, harm = "tank" if armoured else "infantry", dict[int, float]()
        for at, stack in situation.hostile.items():
            shared = self._shared[at]
            for enemy in (unit for unit in stack if unit.suppressed is None):
                dice, close = situation.dice(enemy, "fire", kind), situation.dice(enemy, "assault", kind)
                losses = [expected_loss(dice, pips, defence, dice) for pips in situation.card(enemy).accuracy]
                if losses and enemy.kind in ASSAULTERS:
                    assault = expected_loss(close, situation.params.assault_accuracy, defence, close)
                    losses[0] = max(losses[0], assault * shared**0.5)
                losses = [loss / shared for loss in losses]
                for cell, hexes in self._ranges[at, len(losses)]:
                    harm[cell] = harm.get(cell, 0) + losses[hexes - 1]
        return harm

    def best(
        self,
        unit: Unit,
        speed: int,
        to_go: Costs,
        caution: float,
        supplied: frozenset[int] | None,
    ) -> tuple[int, float]:
        """The best hex in this turn's reach, and how much better it is than the unit's own."""
        situation, theirs = self._situation, self._situation.side_params[self._situation.enemy]
        harm = self._harms[unit.kind in ARMOURED, situation.card(unit).defence]
        points = theirs.tank_points if unit.kind == "tank" else theirs.unit_points
        dear = _HARM * caution * (1 + points * POINT / unit.strength)

        far = to_go[unit.cell] > _FAR and situation.contacts[unit.cell].odds < _CRUSHING

        # Under fire, a march past the enemy is dearly bought.
        ground = _GROUND_UNDER_FIRE if unit.at in harm and not far else _GROUND
        # Those who cannot answer it must cross it.
        haste = _MUST_CLOSE if situation.fights_hand_to_hand(unit) else 1

        def merit(cell: int) -> float:
            fire = self._gunnery.prospect(unit, cell) * (_IN_PASSING if far else 1)
            unfed = supplied is not None and cell not in supplied
            return round(
                fire - dear * harm.get(cell, 0) - haste * ground * to_go[cell] - _UNSUPPLIED * unfed, 6
            )

        cells = [c for c in self._marching.reachable(unit, speed) if to_go[c] <= to_go[unit.cell] + 1]
        # Under fire it does not slip past an enemy whom it could fight.
        if ground != _GROUND:
            cells = [
                c
                for c in cells
                if c == unit.at or c in harm or to_go[c] >= to_go[unit.cell] - 1 or not to_go[c]
            ]
        merits = list(map(merit, cells))
        best = max(merits)
        return cells[merits.index(best)], (best - merits[0]) / (_IN_PASSING if far else 1)
