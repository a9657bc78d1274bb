"""The general's formations as he finds them, and the giving of directives to them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from lab.command.lines import cell_at, point
from lab.command.plan import is_pitched
from lab.rulekit import Directive, Order
from lab.rules.wego.bot.appraisal import Appraisal
from lab.rules.wego.staff import ASSAULTERS, GUNS, Unit

# The purposes of the directives that take a few units away from their formation.
DETACHMENTS = ("guard", "raid", "demolish", "safety")
_WIDEST_HALF = 3


class Body:
    """A formation, less its detachments. Its `directive` is the one that most of its troops follow."""

    def __init__(
        self, appraisal: Appraisal, name: str, units: list[Unit], following: dict[str, Directive]
    ) -> None:
        self._appraisal, self.name, self.units = appraisal, name, units
        cards = appraisal.cards
        mobile = [unit for unit in units if unit.at is not None and cards[unit.card].speed]
        self.troops = [u for u in mobile if u.kind in ASSAULTERS] or [u for u in mobile if u.kind in GUNS]
        self.strength = appraisal.strength_of(mobile)
        followed = [following[unit.id] for unit in self.troops or units if unit.id in following]
        ranks = [each.rank for each in followed]
        commonest = max(set(ranks), key=lambda rank: (ranks.count(rank), rank), default=None)
        self.directive = None if commonest is None else followed[ranks.index(commonest)]
        if self.troops:
            self.leader = appraisal.middle_unit(self.troops)
            speeds = sorted([cards[unit.card].speed for unit in self.troops])
            # Nobody outruns the supply unit.
            trains = [cards[unit.card].speed for unit in mobile if unit.kind == "supply"]
            self.speed = min([speeds[len(speeds) // 2], *trains])
            self.is_engaged = any(map(appraisal.is_engaged, self.troops))
            self.morale = appraisal.morale(self.leader)
            self.is_held = 2 * sum([unit.held_back for unit in self.troops]) > len(self.troops)

    def least_hexes(self, cell: int) -> int:
        """None of its troops is nearer to a hex than this."""
        return self._appraisal.distance(self.leader.cell, cell) - self._spread

    def least_turns(self, cell: int) -> float:
        """Nor can any be there sooner."""
        return self.least_hexes(cell) * self._pace

    @cached_property
    def _spread(self) -> int:
        return max([self._appraisal.distance(self.leader.cell, unit.cell) for unit in self.troops])

    @cached_property
    def _pace(self) -> float:
        return self._appraisal.least_cost / max(
            [self._appraisal.cards[unit.card].speed for unit in self.troops]
        )


class Command:
    """`orders` collects what he decides."""

    def __init__(self, appraisal: Appraisal) -> None:
        self.appraisal, view = appraisal, appraisal.view
        self.orders: list[Order] = []
        own = [u for _, u in sorted(appraisal.known.units.items()) if u.side == appraisal.side]
        self._own = [u for u in own if u.at is not None or u.kind == "aircraft"]
        self.units = [unit for unit in self._own if unit.formation not in view.players_formations]
        table = view.known.directives
        self.not_begun = [each for each in view.directives if each.began is None]
        self.following = {u.id: table[key] for key, units in view.followers().items() for u in units}
        self.detachments: dict[Directive, list[Unit]] = {}
        groups: dict[tuple[str, bool, str], list[Unit]] = {}
        for unit in self.units:
            directive = self.following.get(unit.id)
            if directive and directive.purpose in DETACHMENTS and directive.hexes:
                self.detachments.setdefault(directive, []).append(unit)
            else:
                # The parts of a formation that the plan sends different ways are commanded apart.
                part = directive.id if directive and directive.purpose == "plan" and directive.units else ""
                groups.setdefault((unit.formation, unit.kind == "aircraft", part), []).append(unit)
        self._detached = {unit.id for units in self.detachments.values() for unit in units}
        self.bodies = [
            Body(appraisal, key[0], units, self.following) for key, units in sorted(groups.items())
        ]

    @cached_property
    def members(self) -> dict[str, list[Unit]]:
        """The units in play of each formation, at any level."""
        members: dict[str, list[Unit]] = {}
        for unit in self._own:
            for name in self.appraisal.setting.chain.of(unit):
                members.setdefault(name, []).append(unit)
        return members

    def direct(self, units: Sequence[Unit], kind: str, purpose: str, reason: str, **options: Any) -> None:
        """To units of one formation. Hexes are given as cells."""
        appraisal, name = self.appraisal, units[0].formation
        to_hex = appraisal.grid.hex
        if "to" in options:
            options["to"] = to_hex(options["to"])
        options |= {key: [to_hex(cell) for cell in options[key]] for key in ("line", "via") if key in options}
        ids = {unit.id for unit in units}
        members = {unit.id for unit in self.members[name]}
        if purpose in DETACHMENTS:
            self._detached |= ids
        if purpose in DETACHMENTS or members - self._detached - ids:
            options["units"] = sorted(ids)
        else:
            # A directive to some units would outlast one to their whole formation.
            parts = {each.id for each in map(self.following.get, ids) if each and each.units}
            self.orders += [Order.cancel(appraisal.side, key) for key in sorted(parts)]
        self.orders.append(
            Order.direct(appraisal.side, name, kind, reason=reason, purpose=purpose, **options)
        )

    def waiting(self, body: Body) -> list[Directive]:
        """The directives for it that have yet to begin."""
        name = body.directive and body.directive.formation
        waiting = (each for each in self.not_begun if each.formation == name)
        return [each for each in waiting if not each.units or body.leader.id in each.units]

    def awaits_its_hour(self, body: Body) -> bool:
        """Whether it is left alone until its part in the plan, having none yet or, if pitched, waiting."""
        directive, view = body.directive, self.appraisal.view
        if directive and not (
            is_pitched(view) and directive.purpose == "plan" and directive.kind == "reserve"
        ):
            return False
        names = self.appraisal.setting.chain.of(body.leader)
        return any(
            each.start and each.formation in names
            for each in self.not_begun
            if not each.units or body.leader.id in each.units
        )

    def line_at(self, body: Body, cell: int) -> list[int]:
        """The ends of a line through a hex that faces the enemy, on ground that hangs together."""
        appraisal, grid = self.appraisal, self.appraisal.grid
        left, half = appraisal.threat_from(cell) * 1j, min(_WIDEST_HALF, (len(body.troops) + 2) // 4)

        def end(side: int) -> int:
            cells = (cell_at(grid, point(grid, cell) + left * side * n) for n in range(half, -1, -1))
            return next(each for each in cells if appraisal.is_close(body.leader, each, cell))

        return list(dict.fromkeys([end(1), cell, end(-1)]))
