"""Which point each formation is to take or keep: the one where it adds most to the score to expect."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from lab.command.lines import Course, along, cell_at, heading, point
from lab.rulekit import Directive, Memo, Order
from lab.rules.wego.bot.command import Body, Command
from lab.rules.wego.bot.situation import FAR
from lab.rules.wego.staff import Unit

# In points: the gain for which a formation is turned from its task, from a fight, and from a plan that holds.
_TURN, _BREAK_OFF, _LEAVE_PLAN = 3, 3, 6
# A formation that would gain less than this anywhere is kept in reserve.
_WORTH_GOING = 1.5
_SETTLE_TURNS, _IDLE_TURNS = 3, 4
# The share of its troops that an attack at even odds loses, and the turns in which that no longer matters.
_LOSS_RATE, _LAST_TURNS = 0.5, 6
# The strength that each enemy on the way ties down, and the share that gets away from a fight.
_OPPOSED, _DISENGAGING = 0.5, 0.7
# The share that counts of a formation that gives way.
_BROKEN = 0.4
_STAND_OFF_HEXES, _GUARD = 9, 5
# With this lead he looks for no more points.
_SAFE_LEAD = 20
_TEMPTING = 1.5
# How much it makes of enemies not yet met, when it has points of its own to lose.
_WARY = 2
# An attack has plainly failed once it has lost this share, or has gained no ground for so many turns.
_FAILED_LOSSES, _STALLED_TURNS = 0.35, 5
# After this share is lost, he asks whether it can still succeed.
_TRIED_LOSSES = 0.15
# Turns of fighting that taking a defended point needs.
_FIGHT_TURNS = 3
# With so many turns left, a side that is not ahead goes all out.
LAST_PUSH_TURNS = 4
_ON_POINT, _CLOSE_BY, _FLANK_HEXES = 3, 4, 7


class Choice(NamedTuple):
    gain: float
    cell: int


class Allotment:
    def __init__(self, command: Command, detached: Mapping[int, list[Unit]]) -> None:
        self._command, self._detached = command, detached
        appraisal = self._appraisal = command.appraisal
        self._time = appraisal.known.time
        self.bodies = [body for body in command.bodies if body.troops]
        self.to_keep = dict.fromkeys([*appraisal.held, *appraisal.enemy_exits]).keys()
        self.to_take = dict.fromkeys([*appraisal.wanted, *appraisal.scoring_exits]).keys()
        self._points = frozenset((*self.to_take, *self.to_keep))
        self._points_in_reach: dict[Body, set[int]] = {body: set() for body in self.bodies}
        self._in_reach: dict[int, list[Body]] = {cell: [] for cell in self._points}
        for body, cell in self._pairs_in_reach():
            self._points_in_reach[body].add(cell)
            self._in_reach[cell].append(body)
        self._aims = {body: self._aim(body.directive) for body in self.bodies}
        self._highest_value = max(map(appraisal.value, appraisal.objectives[appraisal.enemy]), default=1)
        self._pressure: Memo[int, float] = Memo(
            lambda cell: min(appraisal.menace_near(cell, _FLANK_HEXES), appraisal.threat(cell))
        )
        self._weights: dict[tuple[Body, int], tuple[float, float, float]] = {}

    def _aim(self, directive: Directive | None) -> int | None:
        """The point that a directive is about, if any."""
        if directive is None or directive.kind in ("reserve", "screen") or directive.purpose == "break off":
            return None
        appraisal = self._appraisal
        cells = [appraisal.grid.cell(where) for where in directive.line or directive.hexes[-1:]]
        if cells[1:]:
            course = Course([point(appraisal.grid, cell) for cell in cells])
            cells += [cell_at(appraisal.grid, course.at(place)) for place in course.spaced(3)]
        near = [
            (appraisal.distance(p, c), p)
            for c in cells
            for p in self._points & appraisal.within[c, _ON_POINT]
        ]
        return min(near)[1] if near else None

    def _pairs_in_reach(self) -> Iterator[tuple[Body, int]]:
        """From further off, a formation could reach a point only after the end, and so counts for nothing."""
        appraisal, bodies, points = self._appraisal, self.bodies, sorted(self._points)
        reach = [(appraisal.turns_left + 1) * body.speed / appraisal.least_cost for body in bodies]
        apart = appraisal.distances([body.leader.cell for body in bodies], points)
        for body, place in np.argwhere(apart <= np.maximum(reach, _CLOSE_BY)[:, None]).tolist():
            yield bodies[body], points[place]

    def _brings(self, body: Body, cell: int) -> float:
        return self.weight(body, cell)[0] if cell in self._points_in_reach[body] else 0

    def weight(self, body: Body, cell: int) -> tuple[float, float, float]:
        """The strength that it would bring to a point in time, its turns, and what it would meet."""
        if (body, cell) not in self._weights:
            appraisal = self._appraisal
            way = appraisal.best_approach(body.leader, body.speed, cell, flanks=False)
            turns = max(0, way.turns - 1)
            if cell in self.to_keep:
                share = (turns < appraisal.turns_left) / (1 + turns / 6)
            else:
                spare = appraisal.turns_to_take(cell) - turns
                share = min(1, max(0, spare / (_FIGHT_TURNS + 1))) / (1 + turns / 20)
                share *= any(appraisal.may_take(unit, cell) for unit in body.troops)
            # One that has stopped attacking can still walk onto an empty point.
            if body.morale and cell in self.to_take and (way.opposed or appraisal.garrison(cell) > _GUARD):
                share = 0
            if body.morale == "broken":
                share *= _BROKEN
            if body.is_engaged and turns > 2:
                share *= _DISENGAGING
            opposed = way.opposed * _OPPOSED
            # A force that is all its side has cannot leave the enemy to others and march past him.
            if len(self.bodies) == 1 and cell in self.to_take and turns > 1:
                opposed = max(
                    opposed, appraisal.menace_near(body.leader.cell, _FLANK_HEXES) - appraisal.garrison(cell)
                )
                opposed += _WARY * appraisal.unmet() * bool(self.to_keep)
            strength = max(0, body.strength - opposed) * share
            self._weights[body, cell] = strength, turns, way.opposed
        return self._weights[body, cell]

    def _gain(self, body: Body, cell: int) -> float:
        if not self._brings(body, cell):
            return 0
        appraisal, aims = self._appraisal, self._aims
        strength, turns, _ = self.weight(body, cell)
        friends = [b for b in self._in_reach[cell] if b is not body]
        others = appraisal.strength_of(self._detached.get(cell, []))
        others += sum(self.weight(b, cell)[0] for b in friends if aims[b] == cell)
        if cell in self.to_keep:
            keeps = appraisal.chance_to_keep
            # Friends who are close by will fight for it too, whatever their task.
            near = (b for b in friends if aims[b] != cell)
            others += sum(
                b.strength / 2 for b in near if appraisal.distance(b.leader.cell, cell) <= _CLOSE_BY
            )
            # A guard would be left in any case.
            others = max(others, _GUARD)
            pressing = min(1, 0.2 + appraisal.threat(cell) / 20)
            return (
                pressing * appraisal.prize(cell, 2) * (keeps(others + strength, cell) - keeps(others, cell))
            )
        # Formations with nothing to do would come too.
        free = (b for b in friends if aims[b] is None and not self._is_bound(b))
        others += sum(self.weight(b, cell)[0] for b in free) / 2
        without, total = appraisal.chance_to_take(others, cell), others + strength
        chance = appraisal.chance_to_take(total, cell)
        gained = max(chance - without, chance * strength / total * (1 - without))
        return appraisal.prize(cell, turns) * gained - self._cost(body, appraisal.garrison(cell) / total)

    def _is_bound(self, body: Body) -> bool:
        return body.directive is not None and body.directive.purpose == "plan"

    def _cost(self, body: Body, odds_against: float) -> float:
        """The points that an attack would give the enemy. They count half if behind, and late not at all."""
        appraisal = self._appraisal
        if appraisal.lead < 0 and appraisal.turns_left <= _LAST_TURNS:
            return 0
        theirs = appraisal.side_params[appraisal.enemy]
        points = sum(
            theirs.tank_points if unit.kind == "tank" else theirs.unit_points for unit in body.troops
        )
        return points * min(0.5, _LOSS_RATE * odds_against) / (1 + (appraisal.lead < 0))

    def _failure(self, body: Body, directive: Directive) -> str:
        """Why the plan no longer binds a formation, if it does not."""
        appraisal = self._appraisal
        waiting = any(each.after == directive.id for each in self._command.not_begun)
        later = self._command.waiting(body)
        if body.is_held or (directive.done and (waiting or later)) or (later and directive.kind == "reserve"):
            return ""
        if directive.kind in ("attack", "advance"):
            members = [u for u in self._command.members.get(directive.formation, ()) if u.at is not None]
            left = sum(u.strength for u in members if not directive.units or u.id in directive.units)
            if directive.done:
                # A line of advance that ends where it began says to stay there.
                start, end = (
                    appraisal.grid.cell(h)
                    for h in (directive.origin or directive.hexes[-1], directive.hexes[-1])
                )
                stays = not directive.via and appraisal.distance(start, end) <= _ON_POINT
                stays = stays and self._aims[body] not in appraisal.objectives[appraisal.side]
                return "" if stays else "Its part in the plan is done."
            if body.morale or left < (1 - _FAILED_LOSSES) * directive.strength:
                return "The planned attack has cost too much."
            aim = self._aims[body]
            tried = left < (1 - _TRIED_LOSSES) * directive.strength
            if tried and aim is not None and aim in self.to_take and self._gain(body, aim) < 0:
                return "The planned attack has met more than it can beat."
            stalled = self._time - directive.gained_at >= _STALLED_TURNS + 2 * body.is_engaged
            return "The planned attack has stalled." if stalled else ""
        if directive.kind == "reserve":
            return "The reserve is committed."
        return ""

    def _is_idle(self, body: Body) -> bool:
        """Whether it holds ground that nobody attacks, while its side needs points."""
        appraisal, here = self._appraisal, body.leader.cell
        if (
            self._time - appraisal.setting.start_time < _IDLE_TURNS
            or body.is_held
            or self._command.waiting(body)
            or appraisal.lead > _SAFE_LEAD
        ):
            return False
        # Early on, an enemy who is further off may just not have set out yet.
        early = 2 * (self._time - appraisal.setting.start_time) < appraisal.turns_left
        near, far = (8, 14) if early and self._aims[body] in self.to_keep else (4, _FLANK_HEXES + 1)
        return not body.is_engaged and appraisal.believed(here, near, far) < body.strength / 3

    def _is_tempting(self, body: Body, cell: int) -> bool:
        """Ground is left only for a point that is weak, and only if the enemy is known to be elsewhere."""
        appraisal = self._appraisal
        if cell not in self.to_take or appraisal.believed(cell, FAR, 2 * FAR) < body.strength / 2:
            return False
        against = appraisal.garrison(cell) + self.weight(body, cell)[2]
        going = sum(other.strength for other, aim in self._aims.items() if aim == cell and other is not body)
        return body.strength + going >= _TEMPTING * against

    def _spare_for(self, cell: int) -> list[Body]:
        """Those that could reach a point in good strength, and are not needed where they are."""
        needed = {
            b
            for b, aim in self._aims.items()
            if aim is not None and aim in self.to_keep and self._gain(b, aim) > _LEAVE_PLAN
        }
        needed.update(b for b in self.bodies if b.is_engaged and b.directive and b.directive.kind == "hold")
        return [b for b in self.bodies if b not in needed and self._brings(b, cell) >= b.strength / 3 > 0]

    def promise(self, cell: int) -> float:
        """The chance of taking a point with all that can be spared."""
        return self._appraisal.chance_to_take(
            sum(self.weight(b, cell)[0] for b in self._spare_for(cell)), cell
        )

    def mass_on(self, cell: int, turns: int) -> None:
        for body in (body for body in self._spare_for(cell) if self._aims[body] != cell):
            self.send(body, cell, "All that can be spared go for one point.", turns)

    def stand_fast(self, turns: int) -> None:
        """Attacks on well defended points, begun or planned, are given up for the defence of its own."""
        for body in sorted(self.bodies, key=lambda body: -body.strength):
            planned = [each for each in self._command.waiting(body) if each.kind == "attack"]
            aim = self._aim(planned[0]) if planned else self._aims[body]
            if aim is None or aim not in self.to_take or 2 * self._appraisal.garrison(aim) <= body.strength:
                continue
            self._command.orders += [Order.cancel(each.side, each.id) for each in planned]
            best = max((Choice(round(self._gain(body, c), 6), c) for c in self.to_keep), default=Choice(0, 0))
            if best.gain > 0:
                self.send(body, best.cell, "The attack is given up.", turns)
            else:
                self._break_off(body, aim, "", turns)

    def review(self) -> None:
        for body in sorted(self.bodies, key=lambda body: -body.strength):
            directive = body.directive
            if directive and directive.until > self._time:
                continue
            if directive is None and self._command.awaits_its_hour(body):
                continue
            on_plan = directive is not None and directive.purpose == "plan"
            why = self._failure(body, directive) if directive and on_plan else ""
            if not self._choose(body, why, bound=on_plan and not why) and directive:
                self._meet_flank(body, directive)

    def _choose(self, body: Body, why: str, *, bound: bool) -> bool:
        appraisal, aim, directive = self._appraisal, self._aims[body], body.directive
        points = sorted(self._points_in_reach[body])
        if bound:
            # Only danger to a point of its own side, or having nothing to do, turns it from the plan.
            to_gain = set(appraisal.objectives[appraisal.side]).intersection(appraisal.wanted)
            own = set(appraisal.objectives[appraisal.enemy]) - to_gain
            idle = directive is not None and directive.done and self._is_idle(body)
            points = [
                c
                for c in points
                if (c in own and self._calls(body, c)) or (idle and self._is_tempting(body, c))
            ]
            if not points:
                return False
        best = max((Choice(round(self._gain(body, cell), 6), cell) for cell in points), default=Choice(0, 0))
        now = 0 if aim is None else self._gain(body, aim)
        margin = (
            _LEAVE_PLAN
            if bound and best.cell not in self.to_take
            else _TURN
            if bound
            else _TURN + _BREAK_OFF * body.is_engaged
            if now >= _WORTH_GOING
            else 0
        )
        waits = appraisal.lead > 0 or (directive is not None and directive.purpose == "break off")
        least = _WORTH_GOING * (
            (waits or (best.cell in self.to_keep and bool(self.to_take))) and len(self.bodies) > 1
        )
        if best.cell != aim and best.gain > max(now + margin, least):
            self.send(
                body, best.cell, why or "Nobody is attacking its ground." * (bound and not body.is_engaged)
            )
        elif bound or directive is None:
            return not bound and self._without_point(body, why)
        elif aim is None:
            return self._without_point(body, why)
        elif (aim in self.to_keep) != (directive.kind == "hold") and not appraisal.menace_near(aim, 2):
            self.send(body, aim, why)
        elif aim in self.to_take and (now < 0 or (body.morale and not now)):
            self._break_off(body, aim, why)
        elif (
            aim in self.to_take
            and (directive.kind != "attack" or directive.press != self._press())
            and (directive.purpose != "plan" or self._press() != "steady" or directive.kind != "attack")
        ):
            self.send(body, aim, why)
        else:
            return False
        return True

    def _break_off(self, body: Body, aim: int, why: str, turns: int = 2) -> None:
        """It draws back out of range, still facing the point."""
        appraisal, grid = self._appraisal, self._appraisal.grid
        here, enemy = point(grid, body.leader.cell), point(grid, aim)
        back = heading(enemy, here) * max(_STAND_OFF_HEXES, abs(here - enemy) + 2 * body.is_engaged)
        cell = cell_at(grid, enemy + back)
        # If other enemies stand there, it goes home.
        if appraisal.held and appraisal.believed(cell, 2, 4) > body.strength:
            cell = min(appraisal.held, key=lambda own: appraisal.way(body.leader, own))
        line = self._command.line_at(body, appraisal.nearest_open(body.leader, cell))
        reason = f"{why} Taking {appraisal.name(aim)} would cost more than it is likely to gain.".strip()
        self._aims[body] = None
        self._command.direct(body.units, "withdraw", "break off", reason, line=line, until=self._time + turns)

    def _calls(self, body: Body, cell: int) -> bool:
        """Whether the enemy seen at a point is enough to turn this formation for."""
        # The plan's line is not given up for an outpost.
        if self._pressure[cell] < body.strength / 3 or self._appraisal.value(cell) < self._highest_value:
            return False
        return not (body.is_held or (body.is_engaged and any(unit.entrenched for unit in body.troops)))

    def _press(self) -> str:
        return (
            "all_out"
            if self._appraisal.turns_left <= LAST_PUSH_TURNS and self._appraisal.lead <= 0
            else "steady"
        )

    def send(self, body: Body, cell: int, why: str = "", turns: int = _SETTLE_TURNS) -> None:
        appraisal, command = self._appraisal, self._command
        name, until = appraisal.name(cell), self._time + turns
        self._aims[body] = cell
        if cell in self.to_keep:
            threat = round(appraisal.threat(cell))
            reason = f"About {threat} strength threatens {name}." if threat else f"{name} must be kept."
            line = command.line_at(body, cell)
            command.direct(body.units, "hold", "keep", f"{why} {reason}".strip(), line=line, until=until)
            return
        way, garrison = (
            appraisal.best_approach(body.leader, body.speed, cell),
            round(appraisal.garrison(cell)),
        )
        reason = f"{name} is thought to be held by {garrison} strength" if garrison else f"{name} seems open"
        reason += f", against its {round(body.strength)}." if garrison else "."
        reason += " It goes round the enemy's flank." * bool(way.via)
        options = {"to": cell, "via": way.via, "press": self._press(), "until": until}
        command.direct(body.units, "attack", "take", f"{why} {reason}".strip(), **options)

    def _without_point(self, body: Body, why: str) -> bool:
        """It waits in reserve if its side is ahead, and otherwise seeks out the enemy."""
        appraisal, directive, here = self._appraisal, body.directive, body.leader.cell
        lead = appraisal.lead
        # A draw is worth sitting on for only half the game.
        content = lead > 0 or (lead == 0 and appraisal.turns_left > self._time) or body.morale
        if directive and directive.purpose == "break off":
            return False
        if content and self.to_keep:
            if directive and directive.kind in ("reserve", "hold", "screen", "withdraw"):
                return False
            cell = self._soonest_reached(body, self.to_keep)
            reason = f"{why} No point needs it yet, so it waits near {appraisal.name(cell)}."
            self._command.direct(body.units, "reserve", "reserve", reason.strip(), to=cell)
            return True
        chiefs = [cell for cell, stack in appraisal.hostile.items() if any(unit.main for unit in stack)]
        regions = appraisal.regions(body.leader)
        known = [
            c for c in chiefs or appraisal.bridge_ends or appraisal.menace if regions[c] == regions[here]
        ]
        if known:
            cell = min(known, key=lambda c: (appraisal.distance(c, here), c))
            reason = "No victory point is in its reach, so it goes for the enemy."
        else:
            cell, reason = appraisal.search_place(body.leader), "No enemy is known, so it looks for him."
        if directive and directive.to and appraisal.distance(appraisal.grid.cell(directive.to), cell) <= 2:
            return False
        self._command.direct(
            body.units, "attack", "seek", f"{why} {reason}".strip(), to=cell, until=self._time + 2
        )
        return True

    def _soonest_reached(self, body: Body, cells: Iterable[int]) -> int:
        """The first of equals, or its own hex if it can reach none."""
        appraisal, here = self._appraisal, body.leader.cell
        best, pace = (math.inf, -1, here), appraisal.least_cost / body.speed
        for hexes, place, cell in sorted((appraisal.distance(here, c), i, c) for i, c in enumerate(cells)):
            if pace * hexes - 1 <= best[0]:
                best = min(best, (self.weight(body, cell)[1], place, cell))
        return best[2]

    def _meet_flank(self, body: Body, directive: Directive) -> None:
        """A line is bent back, and lengthened, toward enemies who are passing its end."""
        appraisal, grid = self._appraisal, self._appraisal.grid
        if directive.kind != "hold" or len(directive.line) < 2 or not directive.done:
            return
        line = [grid.cell(where) for where in directive.line]
        if Course([point(grid, cell) for cell in line]).length + 1 >= len(body.troops) * 1.5:
            return
        mine = {unit.id for unit in body.units}
        for ends in (line, line[::-1]):
            end, outward = point(grid, ends[-1]), heading(point(grid, ends[-2]), point(grid, ends[-1]))
            near = sorted(appraisal.enemy_cells & appraisal.within[ends[-1], _FLANK_HEXES - 1])
            passing = [cell for cell in near if along(point(grid, cell) - end, outward) >= 1.5]
            if passing and (others := [unit.cell for unit in appraisal.fighters if unit.id not in mine]):
                gaps = appraisal.distances(passing, others).min(axis=1).tolist()
                passing = [
                    c for c, gap in zip(passing, gaps, strict=True) if gap > appraisal.distance(c, ends[-1])
                ]
            if sum(appraisal.menace[cell] for cell in passing) < body.strength / 4:
                continue
            enemy = point(grid, passing[appraisal.middle(passing)])
            aside = outward * 1j * (1 if along(enemy - end, outward * 1j) >= 0 else -1)
            past = along(enemy - end, aside) < 1
            cell = cell_at(grid, end + 2 * heading(0, outward if past else outward - aside))
            if cell not in line and appraisal.is_close(body.leader, cell, ends[-1]):
                reason, until = "The enemy is working round its flank.", self._time + _SETTLE_TURNS
                self._command.direct(
                    body.units, "hold", directive.purpose, reason, line=[*ends, cell], until=until
                )
                return
