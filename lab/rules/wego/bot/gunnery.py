"""What each unit's fire is worth, allowing for the fire that others have already been given."""

from collections.abc import Iterable
from typing import NamedTuple

from lab.rulekit import Order
from lab.rules.wego.bot.situation import Situation
from lab.rules.wego.staff import (
    ARMOURED,
    ASSAULTERS,
    COMBAT,
    GUNS,
    TWO_DICE,
    Unit,
    expected_loss,
)

# Values are in strength destroyed. These are the worth of a point, and of putting a unit to flight.
POINT, _ROUT = 1.2, 2.0
_WORKED_OUT = 3
# Armour has less defence than other troops, and its loss may score.
_TANK_WORTH = 2
# How much more a loss counts on a victory point that is to be taken.
_ON_POINT = 1.5
# And how much less among trucks and staffs.
_UNARMED = 0.35
# What a gun's last volley must be worth, with the whole day before it.
_WORTH_A_SHELL = 0.8


class Attack(NamedTuple):
    value: float
    order: str
    cell: int
    target: str
    loss: float
    # The chance that it makes the target test its fortitude.
    test: float


class _Target(NamedTuple):
    unit: Unit
    defence: int
    # Its defence if it is firing or moving, which nobody can know beforehand.
    exposed: int
    worth: float
    rout: float


class Gunnery:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        kinds = [unit.kind in ARMOURED for unit in situation.fighters]
        self._armoured = sum(kinds) / max(1, len(kinds))
        self._targets = {cell: [self._size_up(u) for u in stack] for cell, stack in situation.hostile.items()}
        self._appeal = {
            cell: max(
                (t.worth + t.rout) / (1 + t.defence + t.exposed + (t.unit.kind in ARMOURED)) for t in targets
            )
            for cell, targets in self._targets.items()
        }
        self._prospects: dict[tuple[str, int], float] = {}
        self._dealt: dict[str, float] = {}
        self._untested: dict[str, float] = {}
        self._throws: dict[tuple[object, ...], tuple[_Target, float, float] | None] = {}

    def _size_up(self, unit: Unit) -> _Target:
        situation, params, card = self._situation, self._situation.params, self._situation.card(unit)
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
        return _Target(unit, defence, max(0, defence - params.defend_bonus * unit.defending), worth, rout)

    def order(self, unit: Unit, least: float, *, assaults: bool) -> Order | None:
        """A unit's best attack, if it is worth the `least`. The fire that is ordered later allows for it."""
        situation = self._situation
        if (shells := situation.shells_left(unit)) == 0:
            return None
        if shells:
            least = max(least, _WORTH_A_SHELL * (1 - 2 * shells / max(1, situation.turns_left)))
        attack = self._best(unit, assaults=assaults and not situation.morale(unit))
        value = attack.value if attack else 0
        for cell in situation.bridge_ends if unit.kind in GUNS and not unit.hidden else ():
            if shot := situation.crossing_shot(unit, cell):
                gain = situation.params.task_points * shot.expected / situation.params.crossing_strength
            else:
                in_range = situation.distance(unit.cell, cell) <= situation.card(unit).indirect_range
                gain = situation.bombing_chance("shell_crossing") * situation.bombing_gain(cell) * in_range
            if gain * POINT > max(value, least):
                return Order(unit.id, "shell_crossing", target=situation.grid.hex(cell))
        if attack is None or value < least:
            return None
        self.commit(attack)
        return Order(unit.id, attack.order, target=situation.grid.hex(attack.cell))

    def _best(self, unit: Unit, *, assaults: bool) -> Attack | None:
        situation, card = self._situation, self._situation.card(unit)
        options: list[tuple[str, int]] = []
        if situation.contacts[unit.cell].hexes <= len(card.accuracy):
            direct = situation.direct_reach(unit) & situation.enemy_cells
            options += [(order, cell) for cell in direct for order in ("fire", "suppress")]
            if assaults and unit.kind in ASSAULTERS:
                steps = situation.steps(unit)[unit.cell]
                options += [("assault", cell) for cell in direct if cell in steps]
        if situation.contacts[unit.cell].hexes <= card.indirect_range and unit.kind not in ASSAULTERS:
            in_range = situation.enemy_cells & situation.within[unit.cell, card.indirect_range]
            options += [("bombard", cell) for cell in self.likeliest(in_range)]
        return self.best_of(unit, options)

    def prospect(self, unit: Unit, cell: int) -> float:
        """What direct fire from a hex would be worth to such a unit, whoever else fires."""
        if (unit.card, cell) not in self._prospects:
            situation, card = self._situation, self._situation.card(unit)
            values = [0.0]
            for at in situation.enemy_cells & situation.in_view[cell, card.range]:
                pips = card.accuracy[situation.distance(cell, at) - 1]
                for target in self._targets[at]:
                    dice = card.armour if target.unit.kind in ARMOURED else card.soft
                    dice = round(dice * situation.quality(unit))
                    loss = expected_loss(dice, pips, target.exposed, target.unit.strength)
                    values.append(loss * target.worth + target.rout * max(0.7 * loss, 0.4 * bool(dice)))
            self._prospects[unit.card, cell] = max(values)
        return self._prospects[unit.card, cell]

    def likeliest(self, cells: Iterable[int]) -> list[int]:
        """The few of many hexes that are worth working out: soft, valuable, and not yet fired on."""
        return sorted(sorted(cells), key=self._appeal.__getitem__)[-_WORKED_OUT:]

    def best_of(self, unit: Unit, options: list[tuple[str, int]]) -> Attack | None:
        best = None
        for order, cell in options:
            hexes = self._situation.grid.distance(unit.cell, cell) if order in ("fire", "suppress") else 0
            key = (order, cell, hexes, unit.card, unit.strength, unit.supply == "none")
            if key not in self._throws:
                self._throws[key] = self._throw(unit, order, cell)
            if throw := self._throws[key]:
                target, loss, test = throw
                name = target.unit.id
                loss = max(0.0, min(loss, target.unit.strength + 0.5 - self._dealt.get(name, 0)))
                value = loss * target.worth + test * self._untested.get(name, 1) * target.rout
                if order == "assault":
                    value += (cell in self._situation.wanted) * loss - self._first_blow(unit, cell)
                if best is None or (value, order, cell) > best[:3]:
                    best = Attack(value, order, cell, name, loss, test)
        return best

    def commit(self, attack: Attack) -> None:
        self._appeal[attack.cell] /= 1 + attack.loss / 2
        self._dealt[attack.target] = self._dealt.get(attack.target, 0) + attack.loss
        self._untested[attack.target] = self._untested.get(attack.target, 1) * (1 - attack.test)

    def _throw(self, unit: Unit, order: str, cell: int) -> tuple[_Target, float, float] | None:
        """Whom the rules would choose in that hex, with the loss to expect and the chance of a test."""
        accuracy, chosen = self._situation.accuracy(unit, order, cell), None
        for target in self._targets[cell]:
            if dice := self._situation.dice(unit, order, target.unit.kind, cell):
                left, spared = target.unit.strength, order == "suppress"
                promise = (
                    not spared or target.rout > 0,
                    expected_loss(dice, accuracy, 0 if spared else target.defence, left),
                    -left,
                )
                if chosen is None or promise > chosen[0]:
                    chosen = (promise, target, dice)
        if chosen is None:
            return None
        (_, loss, _), target, dice = chosen
        if order == "suppress":
            return target, 0, expected_loss(dice, accuracy, 0, 1)
        loss = (loss + expected_loss(dice, accuracy, target.exposed, target.unit.strength)) / 2
        return target, loss, min(0.9, 0.7 * loss)

    def _first_blow(self, unit: Unit, cell: int) -> float:
        situation, loss = self._situation, 0.0
        for enemy in self._situation.hostile[cell]:
            if enemy.suppressed is None:
                dice = situation.dice(enemy, "assault", unit.kind)
                loss += expected_loss(
                    dice, situation.params.assault_accuracy, situation.card(unit).defence, unit.strength
                )
        return loss * (1.5 if unit.kind in ARMOURED else 1)
