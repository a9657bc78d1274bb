"""The few units that the general takes from their formations: guards, raiders, sappers and his own staff."""

import math
from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import islice
from typing import NamedTuple, TypeAlias

from lab.rulekit import Directive, Order
from lab.rules.wego.bot.command import Body, Command
from lab.rules.wego.bot.situation import SAPPERS
from lab.rules.wego.staff import ASSAULTERS, Unit

# A side with fewer troops than this for each victory point leaves the quiet ones empty.
_TROOPS_A_GUARD = 4
_TROOPS_TO_RAID = 10
_MOST_GUARDS, _MOST_RAIDERS = 3, 4
# A point with no more than this strength about it is open to a raid, made at these odds.
_OPEN, _RAID_ODDS = 10, 2
_SAPPER_TURNS = 4
# The main headquarters leaves when an enemy is this near, or half as near if it is hidden.
_UNSAFE_HEXES = 8
# The hexes that are weighed for it.
_REFUGES = 12


class _Bid(NamedTuple):
    is_wasted: bool
    turns: float
    unit: Unit


_Spare: TypeAlias = tuple[Body, list[Unit]]


def _spare(bids: list[_Bid], body: Body) -> _Spare:
    return body, [bid.unit for bid in bids]


class Detachments:
    def __init__(self, command: Command) -> None:
        self._command, self._appraisal = command, command.appraisal
        # The units that stand at, or are bound for, each hex.
        self.at: dict[int, list[Unit]] = {}

    def review(self, *, garrisons: bool) -> None:
        command = self._command
        for directive, units in command.detachments.items():
            cell = self._appraisal.grid.cell(directive.hexes[-1])
            if self._is_over(directive, units, cell):
                command.orders.append(Order.cancel(directive.side, directive.id))
            else:
                self.at.setdefault(cell, []).extend(units)
        self._save_headquarters()
        if garrisons:
            self._garrison()
        self._guard()
        self._keep_menders()
        self._demolish()
        # A small force that scatters is beaten piece by piece.
        if sum(len(body.troops) for body in command.bodies) >= _TROOPS_TO_RAID:
            self._raid()

    def _is_over(self, directive: Directive, units: list[Unit], cell: int) -> bool:
        appraisal = self._appraisal
        if directive.until > appraisal.known.time or directive.purpose == "safety":
            return False
        if directive.purpose == "demolish":
            return cell not in appraisal.bridge_ends
        if cell not in appraisal.wanted:
            return False
        too_far = all(appraisal.way(u, cell) > appraisal.card(u).speed * appraisal.turns_left for u in units)
        return too_far or appraisal.garrison(cell) > max(_OPEN, 1.5 * self._appraisal.strength_of(units))

    def _is_covered(self, cell: int) -> bool:
        """Whether a formation, the player's or his own, has the hex on its ground and is there."""
        appraisal = self._appraisal
        for body in (body for body in self._command.bodies if body.troops and body.least_hexes(cell) <= 3):
            directive = body.directive
            if directive and directive.kind in ("hold", "attack", "advance", "withdraw"):
                ground = directive.line or directive.hexes[-1:]
                on_it = any(appraisal.distance(appraisal.grid.cell(where), cell) <= 2 for where in ground)
                if on_it and any(appraisal.distance(u.cell, cell) <= 3 for u in body.troops):
                    return True
        return any(u.formation in appraisal.view.players_formations for u in appraisal.stacks.get(cell, ()))

    def _free(
        self, cell: int, turns: float, fits: Callable[[Unit], bool], wasted: Container[str] = ()
    ) -> Iterator[_Spare]:
        """Formation by formation, the units that can be spared and can be at a hex in time.

        The soonest come first, and the `wasted` kinds last. Far formations are weighed only if need be.
        """
        bodies = [body for body in self._command.bodies if body.troops[1:]]
        found: list[tuple[list[_Bid], Body]] = []
        for least, place in sorted([(body.least_turns(cell), i) for i, body in enumerate(bodies)]):
            while found and found[0][0][0][:2] < (False, least):
                yield _spare(*heappop(found))
            if least > turns:
                break
            if bids := self._bids(bodies[place], cell, turns, fits, wasted):
                heappush(found, (bids, bodies[place]))
        while found:
            yield _spare(*heappop(found))

    def _bids(
        self, body: Body, cell: int, turns: float, fits: Callable[[Unit], bool], wasted: Container[str]
    ) -> list[_Bid]:
        appraisal, directive, bids = self._appraisal, body.directive, []
        bound = directive and directive.until > appraisal.known.time and directive.purpose == "plan"
        for unit in () if bound or self._command.awaits_its_hour(body) else body.troops:
            speed, away = appraisal.cards[unit.card].speed, appraisal.distance(unit.cell, cell)
            tied = unit.held_back or unit.advance or unit.suppressed is not None or appraisal.is_spent(unit)
            posted = away and (unit.entrenched or unit.creeps or unit.at in appraisal.held)
            tied = tied or bool(away and appraisal.morale(unit) == "broken")
            if tied or posted or unit.kind not in ASSAULTERS or away > turns * speed or not fits(unit):
                continue
            needs = appraisal.way(unit, cell) / speed
            if needs <= turns:
                bids.append(
                    _Bid(unit.kind in wasted, needs + 2 * (away and appraisal.is_engaged(unit)), unit)
                )
        return sorted(bids)

    def _party(self, free: Iterable[_Spare], strength: float, most: int) -> list[Unit]:
        """From the first formation, which keeps at least half its troops."""
        party: list[Unit] = []
        for body, units in islice(free, 1):
            for unit in units[: max(0, min(most, len(body.troops) // 2))]:
                if not party or self._appraisal.strength_of(party) < strength:
                    party.append(unit)
        return party

    def _send(self, party: list[Unit], cell: int) -> None:
        for body in (body for body in self._command.bodies if body.name == party[0].formation):
            body.units = [unit for unit in body.units if unit not in party]
            body.troops = [unit for unit in body.troops if unit not in party]
        self.at.setdefault(cell, []).extend(party)

    def _guard(self) -> None:
        appraisal = self._appraisal
        troops = sum(len(body.troops) for body in self._command.bodies)
        spare = troops >= _TROOPS_A_GUARD * len(appraisal.held) or not appraisal.wanted
        most = _MOST_GUARDS if troops >= _TROOPS_TO_RAID else 1
        bridges = [cell for cell in appraisal.own_bridge_ends if appraisal.menace_near(cell, 4)]
        for cell in dict.fromkeys([*appraisal.held, *appraisal.enemy_exits, *bridges]):
            guards, threat = self.at.get(cell, []), appraisal.menace_near(cell, 7)
            short = threat - self._appraisal.strength_of(guards) if cell not in bridges else 0
            # A threat too great for guards is a matter for whole formations.
            if (guards and (not 0 < short <= _OPEN or len(guards) >= most)) or not (spare or threat):
                continue
            turns = (
                2 if guards or cell not in (*appraisal.held, *appraisal.enemy_exits) else appraisal.turns_left
            )
            # Tanks are wasted on a quiet point.
            wasted = () if threat else ("tank",)
            free = () if self._is_covered(cell) else self._free(cell, turns, lambda unit: True, wasted)
            if party := self._party(free, short, most - len(guards)):
                why = "The enemy is near" if threat else "Nobody guards"
                self._command.direct(party, "hold", "guard", f"{why} {appraisal.name(cell)}.", line=[cell])
                self._send(party, cell)

    def _garrison(self) -> None:
        """Every point that no formation holds gets a guard that a raid cannot brush aside."""
        appraisal, command = self._appraisal, self._command
        for cell in (cell for cell in appraisal.held if not self._is_covered(cell)):
            free = self._free(cell, appraisal.turns_left / 3, lambda unit: unit.kind in SAPPERS)
            if party := self._party(free, math.inf, _MOST_GUARDS - len(self.at.get(cell, ()))):
                command.direct(party, "hold", "guard", f"{appraisal.name(cell)} is weakly held.", line=[cell])
                self._send(party, cell)

    def _keep_menders(self) -> None:
        """Where bomb damage can be mended, somebody stays at a crossing that has been hit."""
        appraisal = self._appraisal
        ends = [cell for cell in appraisal.own_bridge_ends if appraisal.is_damaged(cell)]
        bound = [unit for cell in ends for unit in self.at.get(cell, ())]
        if not appraisal.params.crossing_repair or any(unit.kind in SAPPERS for unit in bound):
            return
        for cell in sorted(ends, key=lambda cell: cell not in appraisal.held):
            if party := self._party(self._free(cell, _SAPPER_TURNS, lambda unit: unit.kind in SAPPERS), 0, 1):
                self._command.direct(
                    party, "hold", "guard", "The crossing has been hit, and must be mended.", line=[cell]
                )
                self._send(party, cell)
                return

    def _demolish(self) -> None:
        appraisal = self._appraisal
        if any(cell in self.at for cell in appraisal.bridge_ends):
            return
        for cell in sorted(appraisal.bridge_ends, key=lambda cell: appraisal.garrison(cell)):
            turns = min(_SAPPER_TURNS, appraisal.turns_left - 1)
            if appraisal.garrison(cell) > _OPEN:
                return
            if party := self._party(self._free(cell, turns, lambda u: u.kind in SAPPERS), 0, 1):
                reason = "The enemy's crossing is weakly guarded, and can be blown up."
                self._command.direct(party, "attack", "demolish", reason, to=cell)
                self._send(party, cell)
                return

    def _raid(self) -> None:
        appraisal = self._appraisal
        for cell in appraisal.wanted:
            garrison = appraisal.garrison(cell)
            if cell in self.at or garrison > _OPEN or self._is_covered(cell):
                continue
            free = self._free(cell, appraisal.turns_to_take(cell) - 1, partial(appraisal.may_take, cell=cell))
            for source in islice(free, 3):
                party = self._party([source], _RAID_ODDS * (garrison + 3), _MOST_RAIDERS)
                way = appraisal.best_approach(party[0], appraisal.card(party[0]).speed, cell)
                if self._appraisal.strength_of(party) >= garrison + way.opposed / 2:
                    reason = f"{appraisal.name(cell)} seems to be left open."
                    until = appraisal.known.time + 2
                    self._command.direct(party, "attack", "raid", reason, to=cell, via=way.via, until=until)
                    self._send(party, cell)
                    break

    def _save_headquarters(self) -> None:
        appraisal, command = self._appraisal, self._command
        for chief in (u for u in command.units if u.main and u.at is not None and appraisal.card(u).speed):
            directive = command.following.get(chief.id)
            fleeing = directive is not None and directive.purpose == "safety"
            bound = appraisal.grid.cell(directive.hexes[-1]) if directive and fleeing else chief.cell
            if chief.held_back or not appraisal.menace_near(
                bound, _UNSAFE_HEXES // (1 + chief.hidden) + chief.hidden
            ):
                continue
            regions, speed = appraisal.regions(chief), appraisal.card(chief).speed
            places = [
                c for c in sorted(appraisal.within[chief.cell, 12])[::5] if regions[c] == regions[chief.cell]
            ]
            threats = dict(zip(places, appraisal.threats(places), strict=True))
            most = appraisal.threat(bound) / 2
            safer = [cell for cell in places if threats[cell] < most]
            safer = sorted(safer, key=lambda c: (threats[c], appraisal.distance(c, chief.cell)))[:_REFUGES]
            friends = (appraisal.distances(safer, appraisal.fighter_cells) <= 3).sum(axis=1).tolist()
            risks = [
                2 * threats[cell] + way.opposed + way.turns - min(near, 3)
                for cell, near in zip(safer, friends, strict=True)
                for way in [appraisal.approach(chief, speed, cell)]
            ]
            if risks:
                cell = safer[risks.index(min(risks))]
                reason = f"The enemy is near {chief.name}, whose loss would score."
                command.direct([chief], "withdraw", "safety", reason, line=[cell])
                self._send([chief], cell)
