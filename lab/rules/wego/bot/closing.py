"""Attacking in sight of the enemy: which hex gives a unit most fire and ground for the least harm."""

from functools import cached_property

import numpy as np

from lab.rules.wego.bot.gunnery import POINT, Gunnery
from lab.rules.wego.bot.marching import Marching
from lab.rules.wego.bot.situation import Situation
from lab.rules.wego.staff import ARMOURED, ASSAULTERS, Cells, Costs, Floats, Unit, expected_loss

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
        self._enemies = [unit for stack in situation.hostile.values() for unit in stack]
        self._harms: dict[tuple[bool, int], Costs] = {}
        self._prospects: dict[str, Costs] = {}

    @cached_property
    def _shared(self) -> Floats:
        """For each enemy, among how many its fire is shared."""
        situation, cells = self._situation, [unit.cell for unit in self._enemies]
        troops = [unit.cell for unit in situation.fighters if unit.kind in ASSAULTERS]
        near: Cells = (situation.distances(cells, troops) <= _SHARING_HEXES).sum(axis=1)
        return (_SHARE * near).clip(min=1)

    @cached_property
    def _rays(self) -> tuple[Cells, Cells]:
        """From each enemy, as far as any unit's direct fire reaches."""
        situation, cells = self._situation, [unit.cell for unit in self._enemies]
        cards = {unit.card for unit in situation.known.units.values()}
        return situation.rays(cells, max(1, *(situation.cards[name].range for name in cards)))

    def _harm(self, armoured: bool, defence: int) -> Costs:
        """The loss to expect on each hex, for armour or other troops of some defence."""
        if (armoured, defence) not in self._harms:
            (cells, hexes), shared = self._rays, self._shared
            kinds = [(u.card, u.strength, u.suppressed is None) for u in self._enemies]
            rows = {
                kind: self._dealt_by(u, armoured, defence)
                for kind, u in dict(zip(kinds, self._enemies, strict=True)).items()
            }
            losses = np.array([rows[kind] for kind in kinds])
            losses[:, 1] = np.maximum(losses[:, 1], losses[:, 0] * shared**0.5)
            weights = (losses / shared[:, None])[:, hexes]
            self._harms[armoured, defence] = np.bincount(
                cells.ravel(), weights.ravel(), self._situation.grid.size
            ).data
        return self._harms[armoured, defence]

    def _dealt_by(self, enemy: Unit, armoured: bool, defence: int) -> list[float]:
        """In an assault, and then by fire at each range."""
        situation, losses = self._situation, [0.0] * (self._rays[1][-1] + 1)
        kind, accuracy = "tank" if armoured else "infantry", situation.cards[enemy.card].accuracy
        if enemy.suppressed is None and accuracy:
            dice, close = situation.dice(enemy, "fire", kind), situation.dice(enemy, "assault", kind)
            losses[1 : len(accuracy) + 1] = [expected_loss(dice, pips, defence, dice) for pips in accuracy]
            if enemy.kind in ASSAULTERS:
                losses[0] = expected_loss(close, situation.params.assault_accuracy, defence, close)
        return losses

    def _prospect(self, unit: Unit) -> Costs:
        """What direct fire from each hex would be worth to such a unit."""
        if unit.card not in self._prospects:
            (cells, hexes), values = self._rays, self._gunnery.prospects(unit)
            best, near = np.zeros(self._situation.grid.size), (hexes > 0) & (hexes <= values.shape[1])
            np.maximum.at(best, cells[:, near].ravel(), values[:, hexes[near] - 1].ravel())
            self._prospects[unit.card] = best.data
        return self._prospects[unit.card]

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
        harm = self._harm(unit.kind in ARMOURED, situation.cards[unit.card].defence)
        points = theirs.tank_points if unit.kind == "tank" else theirs.unit_points
        dear = _HARM * caution * (1 + points * POINT / unit.strength)

        start = to_go[unit.cell]
        far = start > _FAR and situation.contacts[unit.cell].odds < _CRUSHING
        prospects, keen = self._prospect(unit), _IN_PASSING if far else 1
        cells, ground = self._marching.reachable(unit, speed, to_go), _GROUND
        # Under fire, a march past the enemy is dearly bought. It does not slip past one whom it could fight.
        if harm[unit.cell] and not far:
            ground = _GROUND_UNDER_FIRE
            cells = [c for c in cells if to_go[c] >= start - 1 or harm[c] or not to_go[c]]
        # Those who cannot answer it must cross it.
        ground *= _MUST_CLOSE if situation.fights_hand_to_hand(unit) else 1
        merits = [keen * prospects[cell] - dear * harm[cell] - ground * to_go[cell] for cell in cells]
        if supplied is not None and not supplied.issuperset(cells):
            merits = [
                merit - _UNSUPPLIED * (c not in supplied) for merit, c in zip(merits, cells, strict=True)
            ]
        # The first of those that are as good but for rounding.
        enough = max(merits) - 1e-6
        best = list(map(enough.__lt__, merits)).index(True)
        return cells[best], round(merits[best] - merits[0], 6) / keen
