"""What each unit's fire is worth, allowing for the fire that others have already been given."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from lab.rules.wego.bot.situation import Situation
from lab.rules.wego.staff import (
    ARMOURED,
    ASSAULTERS,
    COMBAT,
    GUNS,
    TWO_DICE,
    Floats,
    Unit,
    expected_loss,
)

# Values are in strength destroyed. These are the worth of a point, and of putting a unit to flight.
POINT, _ROUT = 1.2, 2.0
_WORKED_OUT = 3
_DIRECT = ("fire", "suppress")
# Armour has less defence than other troops, and its loss may score.
_TANK_WORTH = 2
# How much more a loss counts on a victory point that is to be taken.
_ON_POINT = 1.5
# And how much less among trucks and staffs.
_UNARMED = 0.35
# What a gun's last volley must be worth, with the whole day before it.
_WORTH_A_SHELL = 0.8


@dataclass(slots=True)
class _Target:
    unit: Unit
    defence: int
    # Its defence if it is firing or moving, which nobody can know beforehand.
    exposed: int
    worth: float
    rout: float
    # After the fire ordered so far: the most that it can still lose, and the chance that it owes no test.
    left: float
    untested: float = 1


# An order and its hex, whom the rules would choose there, the loss to expect, and the chance of a test.
_Throw: TypeAlias = tuple[str, int, _Target, float, float]


class Attack(NamedTuple):
    value: float
    order: str
    cell: int
    # None for a crossing.
    target: _Target | None
    loss: float
    test: float


class Gunnery:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        kinds = [unit.kind in ARMOURED for unit in situation.fighters]
        self._armoured = sum(kinds) / max(1, len(kinds))
        self._targets = {at: list(map(self._size_up, stack)) for at, stack in situation.hostile.items()}
        self._appeal = {
            cell: max(
                [
                    (t.worth + t.rout) / (1 + t.defence + t.exposed + (t.unit.kind in ARMOURED))
                    for t in targets
                ]
            )
            for cell, targets in self._targets.items()
        }
        self._throws: dict[tuple[object, ...], list[_Throw]] = {}

    def _size_up(self, unit: Unit) -> _Target:
        situation, params, card = self._situation, self._situation.params, self._situation.cards[unit.card]
        prizes = {"tank": params.tank_points, "long_range_artillery": params.long_range_points}
        points = params.task_points if unit.main else prizes.get(unit.kind, params.unit_points)
        # What it would do to this side's troops in a turn, for each point of its strength.
        dice = self._armoured * card.armour * _TANK_WORTH + (1 - self._armoured) * card.soft
        menace = situation.quality(unit) * dice * max(card.accuracy, default=0) / 24 / card.strength
        worth = 0.5 + menace + points * POINT / (unit.strength + 1) + 1 / unit.strength
        worth *= _ON_POINT if unit.at in situation.wanted else 1
        worth *= 1 if unit.kind in COMBAT or points else _UNARMED
        fortitude = card.fortitude + situation.side_params[unit.side].fortitude_bonus
        rout = (1 - TWO_DICE[max(0, min(fortitude, 12))]) * _ROUT * (unit.suppressed is None)
        rout *= (1 + unit.entrenched + (unit.at in self._situation.wanted)) if unit.kind in COMBAT else 0.2
        rout *= max(1, menace * unit.strength / 4)
        defence = situation.defence(unit)
        exposed = max(0, defence - params.defend_bonus * unit.defending)
        return _Target(unit, defence, exposed, worth, rout, unit.strength + 0.5)

    def choose(self, unit: Unit, *, assaults: bool) -> Attack | None:
        """A unit's best attack, unless it is not worth a shell. Once it is ordered, `commit` it."""
        situation = self._situation
        if unit.kind not in GUNS:
            return self._best(unit, self._options(unit, assaults=assaults))
        if (shells := situation.shells_left(unit)) == 0:
            return None
        attack = self._best(unit, self._options(unit, assaults=False))
        for cell in () if unit.hidden else situation.bridge_ends:
            if (value := self._crossing_gain(unit, cell) * POINT) > (attack.value if attack else 0):
                attack = Attack(value, "shell_crossing", cell, None, 0, 0)
        least = _WORTH_A_SHELL * (1 - 2 * shells / max(1, situation.turns_left)) if shells else 0
        return attack if attack and attack.value >= least else None

    def _crossing_gain(self, gun: Unit, cell: int) -> float:
        situation, card = self._situation, self._situation.cards[gun.card]
        hexes = situation.distance(gun.cell, cell)
        # The other end may be a hex nearer.
        if hexes <= len(card.accuracy) + 1 and (shot := situation.crossing_shot(gun, cell)):
            return situation.params.task_points * shot.expected / situation.params.crossing_strength
        if hexes > card.indirect_range:
            return 0
        return situation.bombing_chance("shell_crossing") * situation.bombing_gain(cell)

    def _options(self, unit: Unit, *, assaults: bool) -> list[_Throw]:
        situation, card, here = self._situation, self._situation.cards[unit.card], unit.cell
        nearest, options = situation.contacts[here].hexes, list[_Throw]()
        if nearest <= len(card.accuracy):
            codes, lengths = situation.grid.ruler
            for cell in situation.in_view[here, len(card.accuracy)] & situation.enemy_cells:
                hexes = lengths[codes[here] - codes[cell]]
                options += self._throws_at(unit, _DIRECT, cell, hexes)
                closes = hexes == 1 and assaults and unit.kind in ASSAULTERS
                if closes and cell in situation.steps(unit)[here] and not situation.morale(unit):
                    options += self._throws_at(unit, ("assault",), cell)
        if nearest <= card.indirect_range and unit.kind not in ASSAULTERS:
            for cell in self.likeliest(situation.enemy_cells & situation.within[here, card.indirect_range]):
                options += self._throws_at(unit, ("bombard",), cell)
        return options

    def prospects(self, unit: Unit) -> Floats:
        """What its direct fire is worth, whoever else fires, with a row an enemy and a column a range."""
        card, quality = self._situation.cards[unit.card], self._situation.quality(unit)
        targets, throws = [t for stack in self._targets.values() for t in stack], (card.soft, card.armour)
        dice = [round(throws[t.unit.kind in ARMOURED] * quality) for t in targets]
        losses = np.array(
            [
                _losses(n, card.accuracy, t.exposed, t.unit.strength)
                for n, t in zip(dice, targets, strict=True)
            ]
        )
        worth, rout, fires = np.array(
            [(t.worth, t.rout, n > 0) for n, t in zip(dice, targets, strict=True)]
        ).T[..., None]
        values: Floats = losses * worth + rout * np.maximum(0.7 * losses, 0.4 * fires)
        return values

    def likeliest(self, cells: Iterable[int]) -> list[int]:
        """The few of many hexes that are worth working out: soft, valuable, and not yet fired on."""
        return sorted(sorted(cells), key=self._appeal.__getitem__)[-_WORKED_OUT:]

    def attack(self, unit: Unit, order: str, cell: int) -> Attack | None:
        """One that does not depend on the range, such as an aircraft's."""
        return self._best(unit, self._throws_at(unit, (order,), cell))

    def _best(self, unit: Unit, options: list[_Throw]) -> Attack | None:
        best, most = None, -math.inf
        for order, cell, target, full_loss, test in options:
            loss = full_loss if full_loss < target.left else max(0.0, target.left)
            value = loss * target.worth + test * target.untested * target.rout
            if order == "assault":
                value += (cell in self._situation.wanted) * loss - self._first_blow(unit, cell)
            if value > most or (best and value == most and (order, cell) > best[1:3]):
                best, most = (value, order, cell, target, loss, test), value
        return best and Attack(*best)

    def commit(self, attack: Attack) -> None:
        """The fire that is chosen later allows for it."""
        if target := attack.target:
            self._appeal[attack.cell] /= 1 + attack.loss / 2
            target.left, target.untested = target.left - attack.loss, target.untested * (1 - attack.test)

    def _throws_at(self, unit: Unit, orders: tuple[str, ...], cell: int, hexes: int = 0) -> list[_Throw]:
        """The `orders` all throw the same dice."""
        key = orders[0], cell, hexes, unit.card, unit.strength, unit.supply == "none"
        if (throws := self._throws.get(key)) is None:
            situation, throws = self._situation, self._throws.setdefault(key, [])
            able = [
                (t, dice)
                for t in self._targets[cell]
                if (dice := situation.dice(unit, orders[0], t.unit.kind, cell))
            ]
            for order in orders if able else ():
                throws.append(
                    (order, cell, *_outcome(able, situation.accuracy(unit, order, cell), order == "suppress"))
                )
        return throws

    def _first_blow(self, unit: Unit, cell: int) -> float:
        situation, loss = self._situation, 0.0
        for enemy in self._situation.hostile[cell]:
            if enemy.suppressed is None:
                dice = situation.dice(enemy, "assault", unit.kind)
                loss += expected_loss(
                    dice, situation.params.assault_accuracy, situation.card(unit).defence, unit.strength
                )
        return loss * (1.5 if unit.kind in ARMOURED else 1)


@lru_cache(maxsize=2000)
def _losses(dice: int, accuracy: tuple[int, ...], defence: int, most: int) -> tuple[float, ...]:
    return tuple(expected_loss(dice, pips, defence, most) for pips in accuracy)


def _outcome(able: list[tuple[_Target, int]], accuracy: int, spared: bool) -> tuple[_Target, float, float]:
    """Whom the rules would choose, given the dice against each, with the loss and the chance of a test."""
    target, dice = able[0]
    if len(able) > 1:
        promises = [
            (
                not spared or t.rout > 0,
                expected_loss(n, accuracy, 0 if spared else t.defence, t.unit.strength),
                -t.unit.strength,
            )
            for t, n in able
        ]
        target, dice = able[promises.index(max(promises))]
    if spared:
        return target, 0, expected_loss(dice, accuracy, 0, 1)
    left = target.unit.strength
    loss = (
        expected_loss(dice, accuracy, target.defence, left)
        + expected_loss(dice, accuracy, target.exposed, left)
    ) / 2
    return target, loss, min(0.9, 0.7 * loss)
