"""Formations carrying out their directives: each unit fires, goes to its post, or lies in wait."""

import math
from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from lab.command.lines import cell_at
from lab.rulekit import Directive, Order, Tasks, View
from lab.rules.wego.bot.closing import Closing
from lab.rules.wego.bot.drill import ALERT_HEXES, WORTH_FIRING, WORTH_SHOWING, Drill, give
from lab.rules.wego.bot.flying import Flying
from lab.rules.wego.bot.gunnery import Gunnery
from lab.rules.wego.bot.marching import Marching
from lab.rules.wego.bot.posts import Layout, Post
from lab.rules.wego.bot.situation import Situation
from lab.rules.wego.staff import ASSAULTERS, COMBAT, GUNS, Unit

# What an attack must be worth to break off a dash, and for each unit of merit that a move would gain.
_WORTH_HALTING, _WORTH_MOVING = 2.5, 1.2
_CAUTION = {"attack": 1, "advance": 2}
# The odds at which troops go into fire, by kind of directive, and how pressing changes them.
_ODDS = {"attack": 0, "advance": 0, "hold": 0.5, "withdraw": 0, "screen": 3, "reserve": 3}
_PRESS = {"cautious": 1.6, "steady": 1, "all_out": 0}
_OUT_OF_SIGHT = 4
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
        _Formation(arms, view.known.directives[key], tasks).act([u for u in units if u.kind != "aircraft"])
    flying = Flying(situation, gunnery)
    for key, units in followers.items():
        if planes := [unit for unit in units if unit.kind == "aircraft"]:
            for plane, order, duty in flying.missions(view.known.directives[key], planes):
                give(situation, tasks, plane, order, duty)
    return tasks


class _Arms(NamedTuple):
    """What all formations share in a turn, so that each allows for the fire and the hexes of the others."""

    situation: Situation
    gunnery: Gunnery
    marching: Marching
    closing: Closing


class _Formation(Drill):
    def __init__(self, arms: _Arms, directive: Directive, tasks: Tasks) -> None:
        super().__init__(arms.situation, arms.gunnery, arms.marching, directive, tasks)
        self.closing = arms.closing
        self.odds = _ODDS[directive.kind] * _PRESS[directive.press]
        self.trains: dict[str, Unit] = {}
        # Where the troops will stand, by the formation whose supply unit feeds them.
        self.ends: dict[str, list[int]] = {}
        # By the same: the hex of the middle unit, the middle itself, and a step back from it.
        self._rears: dict[str, tuple[int, complex, complex]] = {}

    def act(self, units: list[Unit]) -> None:
        cards, mobile = self.situation.cards, []
        for unit in units:
            if unit.suppressed is not None:
                self.tasks.duties[unit.id] = "suppressed"
            elif unit.held_back or not cards[unit.card].speed:
                duty = "held back until the enemy is found" if unit.held_back else "firing from where it is"
                self._stay(unit, self._aim(unit), duty)
            else:
                mobile.append(unit)
        # A supply unit stays with guns that cannot move, if it has no others to feed.
        if fixed := {u.formation for u in units if u.kind in GUNS and not cards[u.card].speed}:
            fixed -= {u.formation for u in mobile if u.kind in COMBAT}
            for unit in [u for u in mobile if u.kind == "supply" and u.formation in fixed]:
                self._support(unit, "feeding the guns", None)
                mobile.remove(unit)
        if mobile:
            self._move_all(mobile, held=any(unit.held_back for unit in units))

    def _move_all(self, units: list[Unit], *, held: bool) -> None:
        situation, distance = self.situation, self.situation.distance
        troops = [u for u in units if u.kind in ASSAULTERS] or [u for u in units if u.kind in GUNS] or units
        self.layout = Layout(situation, self.directive, troops, held=held)
        posts = self.layout.posts()
        others = [unit for unit in units if unit.id not in posts]
        self.trains = {unit.formation: unit for unit in others if unit.kind == "supply"}
        self.pace = self._pace(troops, posts)
        # The foremost choose first, so that those behind can step into their hexes.
        for unit in sorted(troops, key=lambda u: (not posts[u.id].exact, distance(u.cell, posts[u.id].goal))):
            self._lead(unit, posts[unit.id])
        for unit in others:
            direct = unit.kind in GUNS and not situation.cards[unit.card].indirect_range
            hexes, duty = _BEHIND["anti-tank" if direct else unit.kind]
            self._support(unit, duty, hexes + 2 * unit.main if self.directive.hexes else None)

    def _pace(self, troops: list[Unit], posts: dict[str, Post]) -> float:
        """How near to its post a unit may come this turn, so that they arrive together."""
        situation = self.situation
        if self.directive.kind not in _CAUTION or self.directive.press == "all_out" or len(troops) < 2:
            return 0
        if any(map(situation.is_engaged, troops)):
            return 0
        left = sorted(
            filter(math.isfinite, [situation.way(u, posts[u.id].goal) - self._speed(u) for u in troops])
        )
        return left[len(left) // 2] - _LEAD if left else 0

    def _lead(self, unit: Unit, post: Post) -> None:
        situation, here = self.situation, unit.cell
        hexes = situation.contacts[here].hexes
        if here in situation.bridge_ends and situation.can_demolish(unit):
            give(situation, self.tasks, unit, Order(unit.id, "defend"), "demolishing the crossing")
        elif post.exact and here == post.goal and situation.can_mend(unit):
            self._go(unit, here, "mending the crossing")
        elif unit.kind == "tank" and hexes <= ALERT_HEXES and self._is_saved(unit, post):
            cell = self.marching.retire(unit) if hexes <= _OUT_OF_SIGHT else here
            self._go(unit, cell, "worn, and kept out of the fight")
            return
        elif (
            hexes <= ALERT_HEXES
            and self._gives_ground(unit, post)
            and (cell := self.marching.retire(unit)) != here
        ):
            self._go(unit, cell, "giving ground")
            return
        else:
            here = self._take_post(unit, post)
        self.ends.setdefault(unit.formation, []).append(here)

    def _take_post(self, unit: Unit, post: Post) -> int:
        """It goes on, unless a shot is worth more. Returns the hex where it will stand."""
        attack, withdraws = self._aim(unit), self.directive.kind == "withdraw"
        if closing := self._close_in(unit, post):
            cell, least = closing
        else:
            least = self._worth_stopping(unit, post) if attack else 0
            # With a good target it would fire wherever the march led.
            busy = attack and not withdraws and attack.value >= max(least, self._worth_standing(unit))
            cell = unit.cell if busy else self._march(unit, post)
        if cell == unit.at:
            self._stay(unit, attack, post.duty)
        elif attack and attack.value >= least:
            self._fire(unit, attack, "rearguard" if withdraws else post.duty)
            return unit.cell
        else:
            self._go(unit, cell, post.duty)
        return cell

    @cached_property
    def _is_opposed(self) -> bool:
        return self.situation.menace_near(self.layout.goal, 3) > 0

    def _close_in(self, unit: Unit, post: Post) -> tuple[int, float] | None:
        """In an attack, near the enemy: where to go, and what a shot must be worth to stay for it."""
        situation = self.situation
        if self.directive.kind not in _CAUTION or unit.advance or (unit.creeps and unit.hidden):
            return None
        speed, contact = situation.cards[unit.card].speed, situation.contacts[unit.cell]
        if not situation.hostile or contact.hexes > speed + 3:
            return None
        # Against a defended objective the places in the line give way to wherever the fire is best.
        goal, _, to_go = situation.way_to(
            unit, self.layout.goal if self._is_opposed and not post.exact else post.goal
        )
        away = situation.distance(unit.cell, goal)
        if post.exact and (
            goal in situation.exits[situation.side] or (away <= speed and not situation.is_defended(goal))
        ):
            return None
        raiding = post.exact and away <= 3 * speed and self.directive.purpose == "raid"
        if (raiding or away <= 1) and not situation.menace_near(goal, 3):
            return None
        caution = _CAUTION[self.directive.kind] * max(_PRESS[self.directive.press], 0.05)
        caution *= 1 + 2 * situation.is_spent(unit)
        if contact.odds < _FAIR_ODDS and self.directive.press != "all_out":
            caution *= _OUTNUMBERED
            if self._is_barred(unit, goal):
                return unit.cell, self._worth_standing(unit)
        cell, gain = self.closing.best(unit, speed, to_go, caution, self._tether(unit, goal))
        return cell, max(gain * _WORTH_MOVING, self._worth_standing(unit))

    def _is_barred(self, unit: Unit, goal: int) -> bool:
        """Whether the nearest enemy stands in the way, well short of the objective."""
        distance, contact = self.situation.distance, self.situation.contacts[unit.cell]
        beyond = distance(contact.at or 0, goal)
        return beyond > 3 and contact.hexes <= 5 and contact.hexes + beyond <= distance(unit.cell, goal) + 2

    def _is_saved(self, unit: Unit, post: Post) -> bool:
        """Whether it is so worn that it would soon give the enemy the points for its loss."""
        situation = self.situation
        worn = unit.strength <= _WORN * situation.cards[unit.card].strength > 1
        if not worn or post.exact or self.directive.press == "all_out":
            return False
        return situation.side_params[situation.enemy].tank_points > 0

    def _gives_ground(self, unit: Unit, post: Post) -> bool:
        situation, directive = self.situation, self.directive
        yields = directive.kind in ("screen", "reserve") or directive.press == "cautious"
        if unit.kind not in COMBAT:
            willing = True
        elif unit.entrenched or unit.at in situation.held:
            return False
        else:
            outnumbered = yields and not unit.hidden and situation.contacts[unit.cell].odds < 1
            willing = outnumbered or (not post.exact and situation.is_spent(unit))
        if not willing or directive.press == "all_out" or not self._in_danger(unit):
            return False
        return directive.kind != "withdraw" or situation.distance(unit.cell, post.goal) <= 1

    def _worth_stopping(self, unit: Unit, post: Post) -> float:
        situation = self.situation
        away = situation.distance(unit.cell, post.goal)
        if self.directive.kind == "withdraw" and away > 1:
            # Every other unit covers the rest, turn about.
            covers = (bisect_left(situation.army, unit) + situation.known.time) % 2 and unit.kind in COMBAT
            return WORTH_FIRING if covers and self.directive.press != "all_out" else math.inf
        if post.exact and away and not situation.is_defended(post.goal):
            return math.inf if away <= situation.card(unit).speed else _WORTH_HALTING
        return WORTH_SHOWING if unit.hidden else WORTH_FIRING

    def _speed(self, unit: Unit) -> int:
        """A unit that can creep does so while there is time."""
        situation, speed = self.situation, self.situation.cards[unit.card].speed
        if not (unit.creeps and unit.hidden) or self.directive.press == "all_out":
            return speed
        slow = situation.params.creep_speed
        in_time = situation.distance(unit.cell, self.layout.goal) < slow * situation.turns_left
        return min(speed, slow) if in_time else speed

    def _march(self, unit: Unit, post: Post) -> int:
        situation, here, contact = self.situation, unit.cell, self.situation.contacts[unit.cell]
        if post.goal == here and (post.exact or contact.hexes <= 3):
            return here
        way = situation.way_to(unit, post.goal)
        goal, hexes = way.goal, situation.distance(here, way.goal)
        sheltered = unit.entrenched or (unit.hidden and not unit.creeps)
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
        if not bold and sheltered and contact.hexes <= ALERT_HEXES:
            return here
        on_point = goal in situation.wanted or goal in situation.held
        close = dash and on_point and hexes <= situation.cards[unit.card].speed + 1
        path = self.marching.path(unit, way, self._speed(unit))
        if not (close or unit.advance):
            tether = self._tether(unit, goal)
            while path and (
                (tether and path[-1] not in tether) or (self.pace > 0 and way.to_go[path[-1]] < self.pace)
            ):
                path.pop()
        passing = dash or self.directive.kind == "withdraw"
        return self.marching.advance(unit, path, goal if post.exact else None, bold=bold, halts=not passing)

    def _tether(self, unit: Unit, goal: int) -> frozenset[int] | None:
        """The hexes that its supply unit can keep supplied, if that is near and can come along."""
        situation, train = self.situation, self.trains.get(unit.formation)
        if train is None or unit.supply != "full" or situation.fixed_sources[situation.side]:
            return None
        speed = situation.cards[train.card].speed
        late = situation.turns_left * speed < situation.distance(unit.cell, goal) + 6
        if late or self.directive.press == "all_out" or self.directive.kind == "withdraw":
            return None
        return situation.within[train.cell, situation.params.supply_radius + speed - 1]

    def _place_behind(self, unit: Unit, hexes: float) -> int:
        situation = self.situation
        if unit.formation not in self._rears:
            cells = self.ends.get(unit.formation) or [cell for cells in self.ends.values() for cell in cells]
            cells = (
                self.layout.line if self.directive.kind == "withdraw" else cells or [self.layout.leader.cell]
            )
            self._rears[unit.formation] = cells[situation.middle(cells)], *self.layout.rear(cells)
        among, middle, back = self._rears[unit.formation]
        for depth in (hexes, hexes - 1, 1):
            if situation.is_close(
                unit, cell := cell_at(situation.grid, middle + back * max(depth, 0)), among
            ):
                return cell
        return among

    def _support(self, unit: Unit, duty: str, behind: float | None) -> None:
        """Guns, staffs and trains keep so many hexes `behind`, or stay, and out of the enemy's reach."""
        situation, here = self.situation, unit.cell
        posted = unit.entrenched or (unit.kind in GUNS and here in situation.held)
        frail = unit.kind not in COMBAT or situation.is_spent(unit)
        if frail and not posted and self._in_danger(unit) and (cell := self.marching.retire(unit)) != here:
            self._go(unit, cell, duty)
            return
        attack, withdraws = self._aim(unit), self.directive.kind == "withdraw"
        # With a good target it would fire wherever its place is.
        busy = attack and not withdraws and attack.value >= max(self._worth_standing(unit), WORTH_FIRING)
        if behind is not None and not busy:
            hexes = situation.distance(here, goal := self._place_behind(unit, behind))
            leaving = withdraws and hexes > 2
            if hexes > (3 if posted or (unit.hidden and not unit.creeps) else self._feeds_all(unit)):
                danger = set() if leaving else situation.danger(unit)
                for cell in self.marching.path(unit, situation.way_to(unit, goal), self._speed(unit)):
                    if cell in danger or cell in situation.exits[situation.side]:
                        break
                    here = cell
            attack = None if leaving else attack
        if attack and attack.value >= max(self._worth_standing(unit), WORTH_FIRING * (here != unit.at)):
            self._fire(unit, attack, duty)
        else:
            self._go(unit, here, duty)

    def _feeds_all(self, unit: Unit) -> bool:
        """False for a supply unit that would leave troops unfed by staying a hex short of its place."""
        if unit.kind != "supply":
            return True
        zone = self.situation.within[unit.cell, max(0, self.situation.params.supply_radius - 1)]
        return zone.issuperset(self.ends.get(unit.formation, ()))
