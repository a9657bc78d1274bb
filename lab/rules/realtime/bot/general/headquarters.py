"""The bodies of troops that a general has to work with, and the directives that he has decided on so far."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from lab.command.lines import cell_at, centre
from lab.command.plan import is_pitched, plan_to_give
from lab.rulekit import Directive, Order, View, find_flanks, followers, place_name
from lab.rules.realtime.bot.situation import Situation
from lab.rules.realtime.staff import Unit

_MEMORY = 200
# Seconds for which a new directive is left to take effect.
_PATIENCE = 40
# A body with more infantry units than this is divided, rather than sent whole to a small task.
_LARGEST = 3
# How many hexes from him an enemy bars a way.
BARS = 2
# The purpose of a directive that was chosen by looking ahead.
CHOSEN = "chosen"


class Body:
    """The units of one lowest formation that follow one directive. A `part` is only some of those."""

    def __init__(
        self,
        hq: Situation,
        formation: str,
        units: list[Unit],
        directive: Directive | None,
        part: bool = False,
    ) -> None:
        self.formation, self.units, self.directive, self.part = formation, units, directive, part
        self.infantry = [unit for unit in units if unit.kind == "infantry"]
        self.troops = self.infantry or [unit for unit in units if unit.kind == "cavalry"]
        self.strength = sum(map(hq.worth, self.troops))
        cells = [unit.at for unit in self.troops or units]
        self.at = hq.nearest_land(cell_at(hq.grid, centre(hq.grid, cells)), cells[0])
        self.kind, self.purpose = (directive.kind, directive.purpose) if directive else ("", "")
        self.end = hq.grid.cell(directive.hexes[-1]) if directive and directive.hexes else self.at
        self.is_shaken = any(unit.morale != "steady" for unit in self.troops)
        self.is_fresh = directive is not None and directive.until > hq.time


class Headquarters(Situation):
    def __init__(self, view: View) -> None:
        super().__init__(view, _MEMORY)
        chain = self.setting.chain
        self._his = [unit for unit in self.own if unit.formation not in view.players_formations]
        self.orders, directives = plan_to_give(view, self._his)
        under = {
            u.id: directives[key]
            for key, us in followers(chain, self._his, directives.values()).items()
            for u in us
        }
        self._waiting = {each.formation for each in directives.values() if each.began is None}
        grouped: dict[tuple[str, str], list[Unit]] = {}
        for unit in self._his:
            grouped.setdefault((chain.of(unit)[0], under[unit.id].id if unit.id in under else ""), []).append(
                unit
            )
        # The bodies that nothing has claimed yet, and those that something has.
        self.free = [Body(self, name, units, directives.get(key)) for (name, key), units in grouped.items()]
        self.busy = [body for body in self.free if body.purpose == CHOSEN and body.is_fresh]
        self.free = [body for body in self.free if body not in self.busy]
        lasts_out = self.params.default_winner == self.side and self.params.decided_by != "losses"
        hunts = self.params.losses_to_win or self.params.decided_by == "losses" or not self.defended
        self.advancing = bool(self.goals) or (bool(hunts) and not lasts_out)
        # Where only some troops may take the goals, those attack and the rest of the army defends.
        able = [body for body in self.free if any(self.can_take(body.units, cell) for cell in self.goals)]
        barred = [body for body in self.free if body.infantry and body not in able]
        self.attackers = able if barred and self.defended else []
        self.advancing = self.advancing and not self.attackers
        self.is_pitched = is_pitched(view)
        self.prizes, self.defended = self.defended, self._chief_prizes()

    def _chief_prizes(self) -> list[int]:
        """The army stands for the most valuable, if the enemy cannot win without. The rest are outposts."""
        values = {cell: self.value(self.enemy, cell) for cell in self.defended}
        for least in sorted(set(values.values()), reverse=True):
            if sum(v for v in values.values() if v < least) < self.side_params[self.enemy].objectives_to_hold:
                exits = self.exits[self.enemy]
                return [cell for cell, value in values.items() if value >= least or cell in exits]
        return []

    @cached_property
    def own_flanks(self) -> tuple[int, ...]:
        return find_flanks(self.grid, self._in_line, self.foe_infantry.cells)

    @cached_property
    def enemy_flanks(self) -> tuple[int, ...]:
        return find_flanks(self.grid, self.foe_infantry.cells, self._in_line)

    @cached_property
    def _in_line(self) -> list[int]:
        """Without scouts, reserves and garrisons, which would be taken for the flanks."""
        bodies = [body for body in self.free + self.busy if body.infantry]
        in_line = [body for body in bodies if body.kind != "reserve" and body.purpose != "garrison"]
        return [unit.at for body in in_line or bodies for unit in body.infantry]

    @cached_property
    def barring(self) -> dict[int, float]:
        """By hex, the defence of the enemy infantry that bars it."""
        found: dict[int, float] = {}
        for cell, strength in sorted(self.foe_infantry.by_cell.items()):
            defence = strength * self.shelter(self.enemy, cell)
            for near in self.within[cell, BARS]:
                found[near] = found.get(near, 0) + defence
        return found

    def name(self, cell: int) -> str:
        return place_name(self.setting, self.grid.hex(cell))

    def with_purpose(self, purpose: str) -> list[Body]:
        return [body for body in self.free if body.purpose == purpose and body.troops]

    def awaits_plan(self, body: Body) -> bool:
        return not self._waiting.isdisjoint(self.setting.chain.upward(self.side, body.formation))

    def is_posted(self, body: Body) -> bool:
        """Whether, in a pitched battle, the plan has it hold a fort or a prize, which it is not to leave."""
        holds = self.is_pitched and body.purpose == "plan" and body.kind == "hold" and body.infantry
        return bool(holds) and (self.in_fort(self.side, body.end) or body.end in self.prizes)

    def keep(self, body: Body) -> None:
        self.free.remove(body)
        self.busy.append(body)

    def release(self, body: Body) -> None:
        """End a detachment: its units follow their formation again."""
        self.keep(body)
        if body.directive and not body.part:
            self.orders.append(Order.cancel(self.side, body.directive.id))

    def detach(self, body: Body, units: Sequence[Unit]) -> Body:
        """Make a body of some units of another. Guns are not left without an escort."""
        rest = [unit for unit in body.units if unit not in units]
        if not any(unit.fights for unit in rest):
            units = [*units, *(unit for unit in rest if unit.kind == "artillery")]
            rest = [unit for unit in rest if unit.kind != "artillery"]
        if not rest:
            return body
        part = Body(self, body.formation, list(units), body.directive, part=True)
        self.free[self.free.index(body)] = Body(self, body.formation, rest, body.directive, body.part)
        self.free.append(part)
        return part

    def enough_of(self, body: Body, cell: int, need: float) -> Body:
        """A small body whole. Of a large one, the infantry nearest a hex, with its share of the guns."""
        if len(body.infantry) <= _LARGEST or need >= 0.75 * body.strength:
            return body
        chosen: list[Unit] = []
        for unit in self.nearest(cell, body.infantry):
            if sum(map(self.worth, chosen)) < need:
                chosen.append(unit)
        guns = self.nearest(cell, (unit for unit in body.units if unit.kind == "artillery"))
        return self.detach(body, chosen + guns[: len(guns) * len(chosen) // len(body.infantry)])

    def divided(self, body: Body) -> list[Body]:
        """A large body in parts of neighbours, each with its share of the guns."""
        parts = []
        while len(body.infantry) > _LARGEST + 1:
            end = max(body.infantry, key=lambda unit: (self.distance(unit.at, body.at), unit.id)).at
            place, need = self.free.index(body), sum(map(self.worth, self.nearest(end, body.infantry)[:2]))
            parts.append(self.enough_of(body, end, min(need, body.strength / 2)))
            body = self.free[place]
        return [*parts, body]

    def nearest(self, cell: int, units: Iterable[Unit]) -> list[Unit]:
        return sorted(
            units, key=lambda unit: (unit.at in self.contact, self.distance(unit.at, cell), unit.id)
        )

    def direct(self, body: Body, kind: str, purpose: str, reason: str, **options: Any) -> None:
        """`line` and `via` are lists of cells here, and `to` is a cell."""
        self.keep(body)
        self.orders.append(self.directive_for(body, kind, purpose, reason, **options))
        stops = options.get("line") or [options.get("to", body.at)]
        body.kind, body.purpose, body.end = kind, purpose, stops[-1]
        body.directive = Directive("", self.side, body.formation, "hold", tuple(map(self.grid.hex, stops)))

    def directive_for(self, body: Body, kind: str, purpose: str, reason: str, **options: Any) -> Order:
        for name in options.keys() & {"line", "via"}:
            options[name] = [self.grid.hex(cell) for cell in options[name]]
        if "to" in options:
            options["to"] = self.grid.hex(options["to"])
        if body.part or (body.directive and body.directive.units) or body.formation in self._superiors:
            options["units"] = [unit.id for unit in body.units]
        options.setdefault("until", self.time + _PATIENCE)
        # It may begin with a place that has only a number.
        reason = reason[:1].upper() + reason[1:]
        return Order.direct(self.side, body.formation, kind, purpose=purpose, reason=reason, **options)

    @cached_property
    def _superiors(self) -> set[str]:
        """The formations that have others under them."""
        return {name for unit in self.own for name in self.setting.chain.of(unit)[1:]}

    def places_of(self, body: Body) -> list[tuple[int, float]]:
        """Where its troops stand, or will on the line that they are marching to, each with its strength."""
        directive = body.directive
        if not directive or not directive.line or directive.done:
            return [(unit.at, self.worth(unit)) for unit in body.troops]
        ends = [self.grid.cell(directive.line[end]) for end in (0, -1)]
        line, count = self.grid.line(*ends), len(body.troops)
        return [
            (line[len(line) * (2 * i + 1) // (2 * count)], self.worth(u)) for i, u in enumerate(body.troops)
        ]
