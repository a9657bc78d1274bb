"""What any one unit of a formation does, whatever its post: it fires, moves, or faces the enemy."""

from lab.command.lines import cell_at, point
from lab.rulekit import Directive, Order, Tasks
from lab.rules.wego.bot.gunnery import Attack, Gunnery
from lab.rules.wego.bot.marching import Marching
from lab.rules.wego.bot.situation import Situation
from lab.rules.wego.staff import ARMED, COMBAT, GUNS, Unit

# What an attack must be worth: out of the enemy's reach, in the open, and to come out of hiding.
_WORTH_A_TRY, WORTH_FIRING, WORTH_SHOWING = 0.05, 0.45, 1.5
ALERT_HEXES = 8


def give(situation: Situation, tasks: Tasks, unit: Unit, order: Order | None, duty: str) -> None:
    tasks.duties[unit.id] = duty
    if order is None:
        if unit.order not in ("", "defend", "ambush"):
            tasks.orders.append(Order(unit.id, "cancel"))
        return
    if unit.order == order.kind:
        where = order.args.get("to") or order.args.get("target")
        if not where or situation.grid.cell(where) == (unit.end if unit.route else unit.target):
            return
    tasks.orders.append(order)


class Drill:
    def __init__(
        self, situation: Situation, gunnery: Gunnery, marching: Marching, directive: Directive, tasks: Tasks
    ) -> None:
        self.situation, self.gunnery, self.marching = situation, gunnery, marching
        self.directive, self.tasks = directive, tasks

    def _go(self, unit: Unit, cell: int, duty: str) -> None:
        if cell == unit.at:
            order = self._stand(unit)
        else:
            self.marching.book(unit, cell)
            order = Order(unit.id, "move", to=self.situation.grid.hex(cell))
        give(self.situation, self.tasks, unit, order, duty)

    def _aim(self, unit: Unit) -> Attack | None:
        situation = self.situation
        if unit.kind not in GUNS and situation.contacts[unit.cell].hexes > situation.reaches[unit.card]:
            return None
        rooted = unit.held_back or unit.entrenched or unit.at in situation.held
        return self.gunnery.choose(unit, assaults=self.directive.kind in ("attack", "advance") and not rooted)

    def _fire(self, unit: Unit, attack: Attack, duty: str) -> None:
        self.gunnery.commit(attack)
        order = Order(unit.id, attack.order, target=self.situation.grid.hex(attack.cell))
        give(self.situation, self.tasks, unit, order, duty)

    def _stay(self, unit: Unit, attack: Attack | None, duty: str) -> None:
        if attack and attack.value >= self._worth_standing(unit):
            self._fire(unit, attack, duty)
        else:
            give(self.situation, self.tasks, unit, self._stand(unit), duty)

    def _worth_standing(self, unit: Unit) -> float:
        """A unit that stays where it is gives up only its cover by firing."""
        if unit.hidden:
            return WORTH_SHOWING
        return WORTH_FIRING if unit.at in self.situation.danger(unit) else _WORTH_A_TRY

    def _stand(self, unit: Unit) -> Order | None:
        """It faces the enemy, from hiding if it can."""
        situation, here = self.situation, unit.cell
        covered = not unit.hidden and (unit.entrenched or situation.has_cover(here))
        hides = covered and unit.kind in ARMED and not situation.is_watched(unit)
        if not hides and unit.kind not in COMBAT:
            return None
        contact = situation.contacts[here]
        toward = contact.at if contact.hexes <= ALERT_HEXES else None
        if toward is None and self.directive.line and unit.kind in COMBAT and not unit.hidden:
            middle = self.directive.line[len(self.directive.line) // 2]
            threat = situation.threat_from(situation.grid.cell(middle))
            toward = cell_at(situation.grid, point(situation.grid, here) + 3 * threat)
        if toward is None or toward == here:
            return Order(unit.id, "ambush") if hides else None
        if hides or not situation.in_sector(unit, toward):
            return Order(unit.id, "ambush" if hides else "defend", toward=situation.grid.hex(toward))
        return None

    def _in_danger(self, unit: Unit) -> bool:
        hexes = self.situation.contacts[unit.cell].hexes
        if unit.hidden:
            return unit.main and hexes <= 2
        if hexes <= ALERT_HEXES and unit.at in self.situation.danger(unit):
            return True
        return hexes <= 2 + 2 * unit.main and self.situation.menace_near(unit.cell, 2 + 2 * unit.main) > 0
