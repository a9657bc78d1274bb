"""A first bot. It keeps no memory, so a loaded or rewound game plays on as it would have."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from lab.core.hexes import Mask
from lab.core.orders import Order
from lab.core.view import View
from lab.rules.realtime.combat import assess
from lab.rules.realtime.ground import Ground
from lab.rules.realtime.positions import Positions, fits
from lab.rules.realtime.state import Battle, Unit, truths
from lab.rules.realtime.supply import trace

# In hexes: how far a unit goes to join an attack, how near an objective an enemy is a threat to it, and how
# near an enemy must be for a unit to count as holding the line.
_JOIN = 4
_THREAT = 14
_LINE = 4
_WORTHWHILE_ODDS = 2
_GARRISON = 2
_AHEAD_OF_GUNS = 2


def general(view: View) -> list[Order]:
    """Attacks at 2:1 or better, follows the scenario's plans, and guards what the enemy must take."""
    return list(_Staff(view).orders()) if view.side else []


class _Staff:
    def __init__(self, view: View) -> None:
        self.ground: Ground = cast(Any, view.rules).ground
        self.known = cast(Battle, view.known)
        self.side = cast(str, view.side)
        self.at = Positions(self.ground, self.known)
        self.distance = self.ground.grid.distance
        units = sorted(self.known.units.values())
        self.own = [unit for unit in units if unit.side == self.side]
        self.enemies = [unit for unit in units if unit.side != self.side]
        self.fighters = [unit for unit in self.own if unit.fights]
        self.near_enemy: dict[int, Mask] = {}
        self.free = {unit.id: unit for unit in self.fighters}
        self.goals = self.ground.objectives[self.side]
        self.wards = self.ground.objectives[self.ground.enemy[self.side]]
        self.plans: dict[str, list[int]] = {
            name: [self.ground.grid.cell(h) for h in plan] for name, plan in view.plans.items() if plan
        }

    def orders(self) -> Iterator[Order]:
        yield from self._hold()
        yield from self._attack()
        yield from self._work_on_rail()
        yield from self._meet_threats()
        yield from self._march()
        for unit in self.own:
            if unit.kind == "hq":
                yield from self._lead(unit)
            elif unit.kind == "artillery":
                yield from self._serve_guns(unit)

    def _send(self, unit: Unit, cell: int, posture: str = "defensive") -> Iterator[Order]:
        """Only the orders that change something."""
        self.free.pop(unit.id, None)
        if unit.fights and unit.posture != posture:
            yield Order(unit.id, "posture", posture=posture)
        if cell == unit.at:
            if unit.route:
                yield Order(unit.id, "move", to=self.ground.grid.hex(cell))
            return
        end = unit.route[-1] if unit.route else unit.at
        crowded_out = self.distance(end, cell) == 1 and not self.at.has_room(unit, cell)
        if end != cell and not crowded_out:
            yield Order(unit.id, "move", to=self.ground.grid.hex(cell))

    def _nearest(self, cell: int, units: Sequence[Unit]) -> list[Unit]:
        return sorted(units, key=lambda unit: self.distance(unit.at, cell))

    def _enemy_within(self, cell: int, hexes: int) -> bool:
        if hexes not in self.near_enemy:
            self.near_enemy[hexes] = self.ground.grid.cover((enemy.at, hexes) for enemy in self.enemies)
        return bool(self.near_enemy[hexes][cell])

    def _strength_near(self, units: Sequence[Unit], cell: int, hexes: int) -> int:
        return sum(unit.strength for unit in units if self.distance(unit.at, cell) <= hexes)

    def _hold(self) -> Iterator[Order]:
        """Stay on an objective, and keep a garrison on the enemy's."""
        for unit in self.fighters:
            if unit.at in self.goals or unit.at in self.wards:
                yield from self._send(unit, unit.at)
        for ward in self.wards:
            if ward not in self.at.hostile(self.side):
                present = sum(unit.fights for unit in self.at.units(self.side, ward))
                wanted = _GARRISON if self._enemy_within(ward, _THREAT) else int(not self.goals)
                spare = [u for u in self.free.values() if not self.at.enemies_beside(self.side, u.at)]
                for unit in self._nearest(ward, spare)[: max(0, wanted - present)]:
                    yield from self._send(unit, ward)

    def _attack(self) -> Iterator[Order]:
        """Close on each enemy hex that those within reach can take at good odds, and assault together."""
        prizes = self.goals + self.wards
        targets = sorted(
            self.at.hostile(self.side),
            key=lambda c: (min((self.distance(c, p) for p in prizes), default=0), c),
        )
        for target in targets:
            ready = [
                unit
                for unit in self.free.values()
                if unit.in_command and unit.attacks_from <= self.known.time and self._can_join(unit, target)
            ]
            posts = self._posts(self._nearest(target, ready), target)
            if not posts:
                continue
            # An enemy on an objective ends the game, so any odds are better than waiting.
            wanted = 0.5 if target in self.wards else _WORTHWHILE_ODDS
            if self._odds([unit._replace(at=post) for unit, post in posts], target) < wanted:
                continue
            there = [unit for unit, post in posts if unit.at == post]
            assault = bool(there) and self._odds(there, target) >= wanted
            for unit, post in posts:
                if unit.at == post and assault:
                    pursue = self.goals or target in self.wards or not self.ground.halos[self.side][unit.at]
                    yield from self._send(unit, target if pursue else unit.at, "offensive")
                else:
                    sliding = unit.at != post and self.at.in_enemy_zoc(self.side, unit.at)
                    yield from self._send(unit, post, "offensive" if sliding and assault else "defensive")

    def _can_join(self, unit: Unit, target: int) -> bool:
        distance = self.distance(unit.at, target)
        if distance == 1:
            return True
        dug_in = not self.goals and self.ground.halos[self.side][unit.at] and target not in self.wards
        return distance <= _JOIN and not dug_in and not self.at.in_enemy_zoc(self.side, unit.at)

    def _posts(self, units: Sequence[Unit], target: int) -> list[tuple[Unit, int]]:
        """A hex next to the target for as many of the units as there is room for."""
        hostile, joining = self.at.hostile(self.side), {unit.id for unit in units}
        taken = {
            cell: [unit for unit in self.at.units(self.side, cell) if unit.id not in joining]
            for cell in self.ground.grid.neighbours[target]
            if cell not in hostile and not self.ground.water[cell]
        }
        posts = []
        for unit in units:
            options = [
                (self.distance(unit.at, c), c) for c, stack in taken.items() if fits(self.ground, unit, stack)
            ]
            if options and min(options)[0] <= self.distance(unit.at, target):
                posts.append((unit, min(options)[1]))
                taken[posts[-1][1]].append(unit)
        return posts

    def _odds(self, attackers: Sequence[Unit], target: int) -> float:
        odds = assess(self.at, attackers, target)
        return float(odds.attack / odds.defence) if odds.defence else float("inf")

    def _work_on_rail(self) -> Iterator[Order]:
        cuts = truths(self.known.cuts)
        theirs = trace(self.ground, self.known, self.ground.enemy[self.side]).live_rail
        ours = trace(self.ground, self.known, self.side).live_rail
        for unit in list(self.free.values()):
            feeds_enemy = not theirs.isdisjoint(self.ground.grid.disc(unit.at, 2).tolist())
            feeds_us = not ours.isdisjoint(self.ground.grid.disc(unit.at, 2).tolist())
            if unit.task:
                del self.free[unit.id]
            elif unit.at in self.ground.rail and unit.at not in cuts and feeds_enemy and not feeds_us:
                del self.free[unit.id]
                yield Order(unit.id, "sabotage")
        for cut in sorted(cuts):
            if ours.isdisjoint(self.ground.rail.get(cut, ())) or self._enemy_within(cut, 1):
                continue
            crews = [
                u for u in self.free.values() if u.kind == "infantry" and not self._enemy_within(u.at, 1)
            ]
            if not any(unit.task == "repair" and unit.at == cut for unit in self.fighters):
                for unit in self._nearest(cut, crews)[:1]:
                    yield from self._send(unit, cut)
                    if unit.at == cut:
                        yield Order(unit.id, "repair")

    def _meet_threats(self) -> Iterator[Order]:
        """Put reserves between an objective and the enemies who come near it."""
        for ward in self.wards:
            for enemy in self._nearest(ward, [unit for unit in self.enemies if unit.fights]):
                gap = self.distance(enemy.at, ward)
                # An enemy who faces friends at least as strong is being dealt with.
                facing = self._strength_near(self.fighters, enemy.at, 2)
                beside = self._strength_near(self.enemies, enemy.at, 1)
                if gap > _THREAT or (facing >= beside and gap > 3):
                    continue
                reserves = [unit for unit in self.free.values() if not self._enemy_within(unit.at, _LINE)]
                post = self.ground.grid.line(enemy.at, ward)[min(2, gap)]
                for unit in self._nearest(post, reserves)[:1]:
                    if not unit.route or self.distance(unit.route[-1], post) > 2:
                        yield from self._send(unit, post)
                    self.free.pop(unit.id, None)

    def _march(self) -> Iterator[Order]:
        supplied = trace(self.ground, self.known, self.side).area
        for unit in list(self.free.values()):
            goal = self._next_stop(unit)
            if goal is not None and self._should_wait(unit, goal):
                yield from self._send(unit, unit.at)
            elif goal is not None and (unit.in_command or not self._enemy_within(unit.at, _LINE)):
                if not unit.route or self.distance(unit.route[-1], goal) > 2:
                    yield from self._send(unit, goal)
            elif self.wards and not (supplied[unit.at] or unit.route or self._enemy_within(unit.at, _LINE)):
                yield from self._send(unit, min(self.wards, key=lambda ward: self.distance(ward, unit.at)))
            elif unit.posture == "offensive":
                yield Order(unit.id, "posture", posture="defensive")

    def _should_wait(self, unit: Unit, goal: int) -> bool:
        """Infantry keeps near its guns, and nobody walks into a stronger enemy."""
        if self._strength_near(self.enemies, unit.at, _LINE) > self._strength_near(self.fighters, unit.at, 2):
            return unit.kind != "cavalry" or goal not in truths(self.known.depots)
        if goal in truths(self.known.depots):
            return False
        if self.at.enemies_beside(self.side, unit.at):
            return True
        guns = [gun for gun in self.own if gun.kind == "artillery" and gun.formation == unit.formation]
        lead = min((self.distance(gun.at, goal) - self.distance(unit.at, goal) for gun in guns), default=0)
        return lead > _AHEAD_OF_GUNS and any(gun.route for gun in guns)

    def _next_stop(self, unit: Unit) -> int | None:
        spoils = [cell for cell, depot in truths(self.known.depots).items() if depot.holder is None]
        for depot in spoils if self.goals and unit.kind == "cavalry" else ():
            if self._nearest(depot, [u for u in self.fighters if u.kind == "cavalry"])[0].id == unit.id:
                return depot
        plan = self.plans.get(unit.formation)
        if plan:
            nearest = min(range(len(plan)), key=lambda i: self.distance(plan[i], unit.at))
            following = plan[min(nearest + 1, len(plan) - 1)]
            passed = self.distance(unit.at, following) <= self.distance(plan[nearest], following) + 2
            return following if passed else plan[nearest]
        if self.plans or (self.wards and not self.goals):
            return None
        prey: list[int] = self.goals or [enemy.at for enemy in self.enemies]
        middle = self.ground.grid.cell((self.ground.grid.cols // 2, self.ground.grid.rows // 2))
        return min(prey or [middle], key=lambda cell: self.distance(cell, unit.at))

    def _charges(self, unit: Unit) -> list[Unit]:
        """The infantry and cavalry that a leader or a battery belongs with."""
        same = [other for other in self.fighters if other.formation == unit.formation]
        led = [other for other in same if unit.leader and other.leader == unit.leader]
        return led or same or self._nearest(unit.at, self.fighters)[:6]

    def _safe_hex(self, near: int, radius: int) -> list[int]:
        disc = self.ground.grid.disc(near, radius).tolist()
        return [cell for cell in disc if not self.ground.water[cell] and not self._enemy_within(cell, 1)]

    def _lead(self, leader: Unit) -> Iterator[Order]:
        """Stand where the most strength is covered, out of the enemy's reach."""
        radius = self.ground.side_params[self.side].command_radius
        others = [unit.at for unit in self.own if unit.kind == "hq" and unit.id < leader.id]
        charges = self._charges(leader)
        needy = [u for u in charges if all(self.distance(u.at, cell) >= radius for cell in others)] or charges
        needy = [u for u in needy if u.kind == "infantry"] or needy
        if not needy:
            return
        middle = min(needy, key=lambda unit: sum(self.distance(unit.at, other.at) ** 2 for other in needy))
        present = leader.route[-1] if leader.route else leader.at

        def merit(cell: int) -> tuple[int, bool, int]:
            covered = sum(u.strength for u in needy if self.distance(u.at, cell) <= max(1, radius - 2))
            return covered, cell == present, -self.distance(cell, leader.at)

        options = self._safe_hex(middle.at, 2) + self._safe_hex(present, 0)
        if options:
            yield from self._send(leader, max(options, key=merit))

    def _serve_guns(self, gun: Unit) -> Iterator[Order]:
        """Fire if anything is in range, and otherwise follow the formation."""
        if gun.task != "fire_at_will":
            yield Order(gun.id, "fire_at_will")
        reach, charges = self.ground.side_params[self.side].artillery_range, self._charges(gun)
        if not charges:
            return
        in_range = [enemy for enemy in self.enemies if self.distance(enemy.at, gun.at) <= reach]
        goal = self._next_stop(gun) if gun.formation in self.plans else None
        if self._enemy_within(gun.at, 1):
            options = self._safe_hex(gun.at, 2)
            escort = self._nearest(gun.at, charges)[0].at
        elif any(self._strength_near(self.fighters, enemy.at, 3) for enemy in in_range):
            options, escort = [gun.at], gun.at
        elif goal is not None and self._strength_near(charges, gun.at, _LINE) and not in_range:
            # Guns set the pace of a march, so they take the road and do not wait to be left behind.
            options, escort = [] if gun.route and self.distance(gun.route[-1], goal) <= 2 else [goal], goal
        else:
            foci = self.goals + self.wards
            escort = min(
                charges,
                key=lambda u: (
                    not self._enemy_within(u.at, 2),
                    min((self.distance(u.at, f) for f in foci), default=0) + self.distance(u.at, gun.at),
                ),
            ).at
            present = gun.route[-1] if gun.route else gun.at
            options = [] if self.distance(present, escort) <= 3 else self._safe_hex(escort, 2)
        if options:
            yield from self._send(
                gun, min(options, key=lambda c: self.distance(c, gun.at) + self.distance(c, escort))
            )
