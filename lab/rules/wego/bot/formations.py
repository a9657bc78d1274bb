"""Formations carrying out their directives: each unit fires, goes to its post, or lies in wait."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from lab.command.lines import cell_at, point
from lab.rulekit import Directive, Order, Tasks, View
from lab.rules.wego.bot.closing import Closing
from lab.rules.wego.bot.flying import Flying
from lab.rules.wego.bot.gunnery import Gunnery
from lab.rules.wego.bot.marching import Marching
from lab.rules.wego.bot.posts import Layout, Post
from lab.rules.wego.bot.situation import Situation
from lab.rules.wego.staff import ARMED, ASSAULTERS, COMBAT, GUNS, Unit

# What an attack must be worth: in the open, to come out of hiding, and to break off a dash for a hex.
_WORTH_FIRING, _WORTH_SHOWING, _WORTH_HALTING = 0.45, 1.5, 2.5
# The same out of the enemy's reach, and for each unit of merit that a move would gain.
_WORTH_A_TRY, _WORTH_MOVING = 0.05, 1.2
_CAUTION = {"attack": 1, "advance": 2}
# The odds at which troops go into fire, by kind of directive, and how pressing changes them.
_ODDS = {"attack": 0, "advance": 0, "hold": 0.5, "withdraw": 0, "screen": 3, "reserve": 3}
_PRESS = {"cautious": 1.6, "steady": 1, "all_out": 0}
_ALERT_HEXES, _OUT_OF_SIGHT = 8, 4
_WORN = 0.6
# Short of these odds, attackers mind the enemy's fire so many times more.
_FAIR_ODDS, _OUTNUMBERED = 1.2, 3
# How far the fastest may be ahead of the main body, in movement.
_LEAD = 2
# How far behind its troops each kind of follower stays, and what that is called.
_BEHIND = {
    "anti-tank": (0.5, "guns with the line"),
    "artillery": (3, "guns behind"),
    "hq": (2, "leaders behind"),
    "supply": (2.5, "supply behind"),
    "truck": (3, "supply behind"),
}


def carry_out(view: View) -> Tasks:
    """The orders that the directives in force call for and that the units do not have yet."""
    followers = view.followers() if view.side else {}
    tasks = Tasks([], {})
    if not any(followers.values()):
        return tasks
    situation = Situation(view)
    ordered = {unit.id for units in followers.values() for unit in units}
    gunnery, marching = Gunnery(situation), Marching(situation, ordered)
    arms = _Arms(situation, gunnery, marching, Closing(situation, gunnery, marching))
    for key, units in followers.items():
        _Formation(arms, view.known.directives[key], tasks).act(units)
    flying = Flying(situation, gunnery)
    for key, units in followers.items():
        for plane, order, duty in flying.missions(view.known.directives[key], units):
            _give(situation, tasks, plane, order, duty)
    return tasks


def _give(situation: Situation, tasks: Tasks, unit: Unit, order: Order | None, duty: str) -> None:
    tasks.duties[unit.id] = duty
    if order is None:
        if unit.order not in ("", "defend", "ambush"):
            tasks.orders.append(Order(unit.id, "cancel"))
        return
    where = order.args.get("to") or order.args.get("target")
    aimed = unit.end if unit.route else unit.target
    if unit.order != order.kind or (where and situation.grid.cell(where) != aimed):
        tasks.orders.append(order)


class _Arms(NamedTuple):
    """What all formations share in a turn, so that each allows for the fire and the hexes of the others."""

    situation: Situation
    gunnery: Gunnery
    marching: Marching
    closing: Closing


class _Formation:
    def __init__(self, arms: _Arms, directive: Directive, tasks: Tasks) -> None:
        self.situation, self.gunnery, self.marching, self.closing = arms
        self.directive, self.tasks = directive, tasks
        self.odds = _ODDS[directive.kind] * _PRESS[directive.press]
        self.trains: dict[str, Unit] = {}
        # Where the troops will stand, by the formation whose supply unit feeds them.
        self.ends: dict[str, list[int]] = {}

    def act(self, units: Sequence[Unit]) -> None:
        situation, mobile = self.situation, []
        for unit in (unit for unit in units if unit.kind != "aircraft"):
            if unit.suppressed is not None:
                self.tasks.duties[unit.id] = "suppressed"
            elif unit.held_back or not situation.card(unit).speed:
                duty = "held back until the enemy is found" if unit.held_back else "firing from where it is"
                self._do(
                    unit, self._fight(unit, self._worth_standing(unit)) or self._stand(unit), unit.cell, duty
                )
            else:
                mobile.append(unit)
        # A supply unit stays with guns that cannot move, if it has no others to feed.
        fixed = {u.formation for u in units if u.kind in GUNS and not situation.card(u).speed}
        fixed -= {u.formation for u in mobile if u.kind in COMBAT}
        for unit in [u for u in mobile if u.kind == "supply" and u.formation in fixed]:
            self._support(unit, unit.cell, "feeding the guns")
            mobile.remove(unit)
        if mobile:
            self._move_all(mobile, held=any(unit.held_back for unit in units))

    def _move_all(self, units: list[Unit], *, held: bool) -> None:
        situation = self.situation
        troops = [u for u in units if u.kind in ASSAULTERS] or [u for u in units if u.kind in GUNS] or units
        self.layout = layout = Layout(situation, self.directive, troops, held=held)
        self.trains = {u.formation: u for u in units if u.kind == "supply" and u not in troops}
        posts = layout.posts()
        to_go = {unit.id: situation.way(unit, posts[unit.id].goal) for unit in troops}
        self.pace = self._pace(troops, to_go)
        # The foremost choose first, so that those behind can step into their hexes.
        for unit in sorted(troops, key=lambda unit: (not posts[unit.id].exact, to_go[unit.id])):
            self._lead(unit, posts[unit.id])
        everyone = [cell for cells in self.ends.values() for cell in cells]
        for unit in (unit for unit in units if unit.id not in posts):
            direct = unit.kind in GUNS and not situation.card(unit).indirect_range
            hexes, duty = _BEHIND["anti-tank" if direct else unit.kind]
            cells = self.ends.get(unit.formation) or everyone or [layout.leader.cell]
            self._support(unit, self._place_behind(unit, cells, hexes + 2 * unit.main), duty)

    def _pace(self, troops: list[Unit], to_go: dict[str, float]) -> float:
        """How near to its post a unit may come this turn, so that they arrive together."""
        if self.directive.kind not in ("attack", "advance") or self.directive.press == "all_out":
            return 0
        left = sorted(to_go[u.id] - self._speed(u) for u in troops if math.isfinite(to_go[u.id]))
        engaged = any(map(self.situation.is_engaged, troops))
        return left[len(left) // 2] - _LEAD if left and not engaged else 0

    def _do(self, unit: Unit, order: Order | None, cell: int, duty: str) -> None:
        self.marching.book(unit, cell)
        _give(self.situation, self.tasks, unit, order, duty)

    def _go(self, unit: Unit, cell: int, duty: str) -> None:
        move = Order(unit.id, "move", to=self.situation.grid.hex(cell))
        self._do(unit, self._stand(unit) if cell == unit.at else move, cell, duty)

    def _lead(self, unit: Unit, post: Post) -> None:
        situation, here = self.situation, unit.cell
        if here in situation.bridge_ends and situation.can_demolish(unit):
            self._do(unit, Order(unit.id, "defend"), here, "demolishing the crossing")
        elif post.exact and here == post.goal and situation.can_mend(unit):
            self._go(unit, here, "mending the crossing")
        elif self._is_saved(unit, post):
            near = situation.contacts[here].hexes <= _OUT_OF_SIGHT
            self._go(unit, self.marching.retire(unit) if near else here, "worn, and kept out of the fight")
            return
        elif self._gives_ground(unit, post) and (cell := self.marching.retire(unit)) != here:
            self._go(unit, cell, "giving ground")
            return
        else:
            here, least = self._close_in(unit, post) or (
                self._march(unit, post),
                self._worth_stopping(unit, post),
            )
            if order := self._fight(unit, self._worth_standing(unit) if here == unit.at else least):
                rearguard = self.directive.kind == "withdraw" and here != unit.at
                here = unit.cell
                self._do(unit, order, here, "rearguard" if rearguard else post.duty)
            else:
                self._go(unit, here, post.duty)
        self.ends.setdefault(unit.formation, []).append(here)

    def _close_in(self, unit: Unit, post: Post) -> tuple[int, float] | None:
        """In an attack, near the enemy: where to go, and what a shot must be worth to stay for it."""
        situation, speed = self.situation, self._speed(unit)
        if self.directive.kind not in _CAUTION or unit.advance or (unit.creeps and unit.hidden):
            return None
        # Against a defended objective the places in the line give way to wherever the fire is best.
        converges = not post.exact and situation.menace_near(self.layout.goal, 3)
        goal = situation.nearest_open(unit, self.layout.goal if converges else post.goal)
        away, leaving = situation.distance(unit.cell, goal), goal in situation.exits[situation.side]
        dash = post.exact and (leaving or (not situation.is_defended(goal) and away <= speed))
        dash = dash or (
            post.exact
            and away <= 3 * speed
            and self.directive.purpose == "raid"
            and not situation.menace_near(goal, 3)
        )
        arrived = away <= 1 and not situation.menace_near(goal, 3)
        if dash or arrived or not situation.hostile or situation.contacts[unit.cell].hexes > speed + 3:
            return None
        caution = _CAUTION[self.directive.kind] * max(_PRESS[self.directive.press], 0.05)
        caution *= 1 + 2 * situation.is_spent(unit)
        if situation.contacts[unit.cell].odds < _FAIR_ODDS and self.directive.press != "all_out":
            caution *= _OUTNUMBERED
            if self._is_barred(unit, goal):
                return unit.cell, self._worth_standing(unit)
        to_go = situation.costs_toward(unit, goal, unit.cell)
        cell, gain = self.closing.best(unit, speed, to_go, caution, self._tether(unit, goal))
        return cell, max(gain * _WORTH_MOVING, self._worth_standing(unit))

    def _is_barred(self, unit: Unit, goal: int) -> bool:
        """Whether the nearest enemy stands in the way, well short of the objective."""
        distance, contact = self.situation.distance, self.situation.contacts[unit.cell]
        beyond = distance(contact.at or 0, goal)
        return beyond > 3 and contact.hexes <= 5 and contact.hexes + beyond <= distance(unit.cell, goal) + 2

    def _worth_standing(self, unit: Unit) -> float:
        """A unit that stays where it is gives up only its cover by firing."""
        if unit.hidden:
            return _WORTH_SHOWING
        return _WORTH_FIRING if unit.at in self.situation.danger(unit) else _WORTH_A_TRY

    def _is_saved(self, unit: Unit, post: Post) -> bool:
        """Whether it is so worn that it would soon give the enemy the points for its loss."""
        situation = self.situation
        scores = unit.kind == "tank" and situation.side_params[situation.enemy].tank_points > 0
        worn = unit.strength <= _WORN * situation.card(unit).strength > 1
        near = situation.contacts[unit.cell].hexes <= _ALERT_HEXES
        return scores and worn and near and self.directive.press != "all_out" and not post.exact

    def _gives_ground(self, unit: Unit, post: Post) -> bool:
        situation, directive = self.situation, self.directive
        if directive.press == "all_out" or not self._in_danger(unit):
            return False
        if directive.kind == "withdraw" and situation.distance(unit.cell, post.goal) > 1:
            return False
        if unit.kind not in COMBAT:
            return True
        yields = directive.kind in ("screen", "reserve") or directive.press == "cautious"
        if yields and situation.contacts[unit.cell].odds < 1 and not unit.hidden:
            return not (unit.entrenched or unit.at in situation.held)
        return situation.is_spent(unit) and not (post.exact or unit.entrenched or unit.at in situation.held)

    def _in_danger(self, unit: Unit) -> bool:
        hexes = self.situation.contacts[unit.cell].hexes
        if unit.hidden:
            return unit.main and hexes <= 2
        if hexes <= 4 and self.situation.menace_near(unit.cell, 2 + 2 * unit.main):
            return True
        return hexes <= _ALERT_HEXES and unit.at in self.situation.danger(unit)

    def _worth_stopping(self, unit: Unit, post: Post) -> float:
        situation = self.situation
        away = situation.distance(unit.cell, post.goal)
        if self.directive.kind == "withdraw" and away > 1:
            # Every other unit covers the rest, turn about.
            covers = (bisect_left(situation.army, unit) + situation.known.time) % 2 and unit.kind in COMBAT
            return _WORTH_FIRING if covers and self.directive.press != "all_out" else math.inf
        if post.exact and away and not situation.is_defended(post.goal):
            return math.inf if away <= situation.card(unit).speed else _WORTH_HALTING
        return _WORTH_SHOWING if unit.hidden else _WORTH_FIRING

    def _fight(self, unit: Unit, least: float) -> Order | None:
        rooted = unit.held_back or unit.entrenched or unit.at in self.situation.held
        return self.gunnery.order(
            unit, least, assaults=self.directive.kind in ("attack", "advance") and not rooted
        )

    def _speed(self, unit: Unit) -> int:
        """A unit that can creep does so while there is time."""
        situation = self.situation
        speed, slow = situation.card(unit).speed, situation.params.creep_speed
        in_time = situation.distance(unit.cell, self.layout.goal) < slow * situation.turns_left
        creeps = unit.creeps and unit.hidden and in_time and self.directive.press != "all_out"
        return min(speed, slow) if creeps else speed

    def _march(self, unit: Unit, post: Post) -> int:
        situation, here, contact = self.situation, unit.cell, self.situation.contacts[unit.cell]
        goal = situation.nearest_open(unit, post.goal)
        hexes, sheltered = (
            situation.distance(here, goal),
            unit.entrenched or (unit.hidden and not unit.creeps),
        )
        if not post.exact and self.layout.is_last_leg and goal not in situation.menace:
            if sheltered and hexes <= (2 if unit.entrenched else 1):
                return here
            if hexes <= 1 and contact.hexes > 3:
                return self.marching.dig_in(unit, goal)
        if not hexes:
            return here
        dash = post.exact and not situation.is_defended(goal) and self.directive.press != "cautious"
        fit = (
            self.directive.press == "all_out"
            or self.directive.kind == "withdraw"
            or not situation.is_spent(unit)
        )
        bold = (
            bool(unit.advance) or dash or (unit.creeps and unit.hidden) or (fit and contact.odds >= self.odds)
        )
        if not bold and sheltered and contact.hexes <= _ALERT_HEXES:
            return here
        close = (
            dash and goal in (*situation.wanted, *situation.held) and hexes <= situation.card(unit).speed + 1
        )
        path = self.marching.path(unit, goal, self._speed(unit))
        if not (close or unit.advance):
            tether, to_go = self._tether(unit, goal), situation.costs_toward(unit, goal, here)
            while path and ((tether and path[-1] not in tether) or to_go[path[-1]] < self.pace):
                path.pop()
        passing = dash or self.directive.kind == "withdraw"
        return self.marching.advance(unit, path, goal if post.exact else None, bold=bold, halts=not passing)

    def _tether(self, unit: Unit, goal: int) -> frozenset[int] | None:
        """The hexes that its supply unit can keep supplied, if that is near and can come along."""
        situation, train = self.situation, self.trains.get(unit.formation)
        if train is None or unit.supply != "full" or situation.fixed_sources[situation.side]:
            return None
        speed = situation.card(train).speed
        late = situation.turns_left * speed < situation.distance(unit.cell, goal) + 6
        if late or self.directive.press == "all_out" or self.directive.kind == "withdraw":
            return None
        return situation.within[train.cell, situation.params.supply_radius + speed - 1]

    def _place_behind(self, unit: Unit, cells: list[int], hexes: float) -> int:
        situation, layout = self.situation, self.layout
        if not self.directive.hexes:
            return unit.cell
        if self.directive.kind == "withdraw":
            cells = layout.line
        among = cells[situation.middle(cells)]
        for depth in (hexes, hexes - 1, 1):
            if situation.is_close(unit, cell := layout.behind(cells, max(depth, 0)), among):
                return cell
        return among

    def _support(self, unit: Unit, goal: int, duty: str) -> None:
        """Guns, staffs and trains keep their distance, and out of the enemy's reach."""
        situation, here = self.situation, unit.cell
        posted = unit.entrenched or (unit.kind in GUNS and here in situation.held)
        frail = unit.kind not in COMBAT or situation.is_spent(unit)
        if frail and not posted and self._in_danger(unit) and (cell := self.marching.retire(unit)) != here:
            self._go(unit, cell, duty)
            return
        hexes = situation.distance(here, goal)
        leaving = self.directive.kind == "withdraw" and hexes > 2
        settled = posted or (unit.hidden and not unit.creeps)
        if hexes > (3 if settled else unit.kind != "supply"):
            danger = set() if leaving else situation.danger(unit)
            for cell in self.marching.path(unit, situation.nearest_open(unit, goal), self._speed(unit)):
                if cell in danger or cell in situation.exits[situation.side]:
                    break
                here = cell
        least = max(self._worth_standing(unit), _WORTH_FIRING * (here != unit.at))
        if not leaving and (order := self._fight(unit, least)):
            self._do(unit, order, unit.cell, duty)
        else:
            self._go(unit, here, duty)

    def _stand(self, unit: Unit) -> Order | None:
        """It faces the enemy, from hiding if it can."""
        situation, contact = self.situation, self.situation.contacts[unit.cell]
        toward = contact.at if contact.hexes <= _ALERT_HEXES else None
        if toward is None and self.directive.line and unit.kind in COMBAT and not unit.hidden:
            ahead = point(situation.grid, unit.cell) + 3 * situation.threat_from(unit.cell)
            toward = cell_at(situation.grid, ahead)
        facing = {} if toward in (None, unit.at) else {"toward": situation.grid.hex(toward or 0)}
        covered = unit.entrenched or situation.has_cover(unit.cell)
        if covered and not unit.hidden and unit.kind in ARMED and not situation.is_watched(unit):
            return Order(unit.id, "ambush", **facing)
        if facing and unit.kind in COMBAT and not situation.in_sector(unit, toward or 0):
            return Order(unit.id, "defend", **facing)
        return None
