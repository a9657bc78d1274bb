"""What one side, or the umpire, knows at one moment."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lab.base.errors import BadInputError, IllegalOrderError, unknown
from lab.board.board import Board
from lab.board.hexes import Hex, HexLike, Mask
from lab.engine.directive_text import describe, who_does_what
from lab.engine.directives import followers
from lab.engine.display import Answer, Facts, Marker, Odds, Shape
from lab.engine.event_text import hold_text
from lab.engine.front import Front, find_front
from lab.engine.orders import Order, OrderType, Preview, abreast, short_of
from lab.engine.ruleset import RuleSet
from lab.engine.state import Event, Outcome, Piece, State
from lab.engine.state_codec import StateCodec
from lab.engine.weather import conditions
from lab.scenario.directives import Directive
from lab.scenario.weather import Conditions

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

    from lab.engine.simulation import Simulation

_FOLLOW_HEXES = 3


class View:
    """A snapshot: it does not follow the game. `side` is None for the umpire."""

    def __init__(
        self,
        rules: RuleSet[Any],
        known: State,
        side: str | None,
        events: Sequence[Event],
        plans: Mapping[str, tuple[Hex, ...]],
    ) -> None:
        self.rules = rules
        self.known = known
        self.side = side
        self.events = list(events)
        self.plans = plans
        # For a bot: the values of `formation` that are not its to move, being a person's or held by an event.
        self.players_formations: frozenset[str] = frozenset()
        # Once the game is over, the enemy's last directives and their reasons are no secret.
        self.enemy_directives: list[Directive] = []
        # Nor is how clear the victory was: "decisive" or "marginal", where the rules say.
        self.verdict = ""
        # For a commander in a class: the enemies that the umpire's reports have put on his map.
        self.rumours: list[Marker] = []

    @property
    def board(self) -> Board:
        return self.rules.setting.board

    @property
    def time(self) -> int:
        return self.known.time

    @property
    def date(self) -> datetime | None:
        calendar = self.rules.setting.calendar
        return calendar.date(self.time) if calendar else None

    @property
    def outcome(self) -> Outcome | None:
        return self.known.outcome

    @property
    def weather(self) -> Conditions:
        """The weather and the light together: their `name`, and factors on `sight`, `movement` and `fire`."""
        return conditions(self.known)

    @property
    def setting_up(self) -> bool:
        setting = self.rules.setting
        at_start = self.time == setting.start_time and not self.known.phase and not setting.mission
        return at_start and any(order_type.setup_only for order_type in self.rules.order_types)

    @cached_property
    def pieces(self) -> list[Piece]:
        """Own units and enemies in sight, by id, as the rule set's plain records."""
        return [self.known.units[unit_id] for unit_id in sorted(self.known.units)]

    @cached_property
    def units(self) -> GeoDataFrame:
        """Own units and enemies in sight. What is not known of an enemy is missing."""
        from lab.geo.gis.frames import unit_frame

        return unit_frame(self.board, self._unit_rows())

    @property
    def markers(self) -> list[Marker]:
        """Enemies out of sight, where and when they were last seen."""
        return self.rules.markers(self.known, self.side) + self.rumours

    @cached_property
    def sight(self) -> Mask:
        """`visible`, as a flag for each cell."""
        return self.rules.visible(self.known, self.side) if self.side else ~self.board.grid.mask([])

    @cached_property
    def visible(self) -> set[Hex]:
        return self.board.grid.hex_set(self.sight)

    @property
    def directives(self) -> list[Directive]:
        """This side's directives, in force or waiting, each with its reason. The umpire has both sides'."""
        return sorted(self.known.directives.values(), key=lambda each: (each.side, each.rank))

    @property
    def plan(self) -> list[Directive]:
        """The scenario's directives for this side. A line of advance from `set_plan` counts as an attack."""
        given = [each for each in self.rules.setting.directives if self.side in (None, each.side)]
        directed = {each.formation for each in given}
        lines = [
            Directive(f"{self.side}/line {n + 1}", str(self.side), name, "attack", to=way[-1], via=way[:-1])
            for n, (name, way) in enumerate(sorted(self.plans.items()))
            if way and name not in directed
        ]
        return lines + given

    def followers(self) -> dict[str, list[Any]]:
        """For each directive in force, by id, the units that follow it and have no orders of their own."""
        off_map = self.rules.off_map_kinds
        units = [u for u in self.pieces if self.commands(u) and (u.at is not None or u.kind in off_map)]
        units = [unit for unit in units if unit.id not in self.known.held_units]
        table = self.known.directives
        return {
            key: [unit for unit in members if unit.id not in table[key].detached]
            for key, members in followers(self.rules.setting.chain, units, table.values()).items()
        }

    def describe(self, directive: Directive) -> str:
        """A directive in words: what it says and, if it is in force in a side's view, who does what."""
        setting, carry_out = self.rules.setting, type(self.rules).carry_out
        members = [
            unit
            for unit in setting.chain.members(self.pieces, directive.side, directive.formation)
            if not directive.units or unit.id in directive.units
        ]
        words = describe(setting, directive, members)
        if directive.id not in self.followers() or not self.side or not carry_out:
            return words
        return f"{words} {who_does_what(self.followers()[directive.id], carry_out(self).duties)}".strip()

    @cached_property
    def front(self) -> Front:
        """Both fronts as this view knows them, with the enemies out of sight where they were last seen."""
        side, kinds = self.side or next(iter(self.rules.setting.sides)), self.rules.front_line_kinds
        known: list[Piece | Marker] = [*self.pieces, *self.markers]
        troops = [(u.side, u.at) for u in known if u.at is not None and (u.kind in kinds or not kinds)]
        return find_front(
            self.board.grid, [at for s, at in troops if s == side], [at for s, at in troops if s != side]
        )

    def zoc(self, side: str) -> set[Hex]:
        """The zone of control of those units of `side` that this view knows."""
        return self.board.grid.hex_set(self.rules.zoc(self.known, self._checked(side)))

    def supply(self, side: str) -> set[Hex]:
        """Where a unit of `side` would be in supply, as far as this view knows."""
        return self.board.grid.hex_set(self.rules.supply(self.known, self._checked(side)))

    def overlay(self, name: str, selected: Sequence[Piece] = ()) -> list[Shape]:
        """One of the rule set's overlays."""
        return self.rules.overlay(self.known, name, self.side, selected)

    def facts(self, unit: Piece) -> Facts:
        """What the inspector says of a unit: of one that it does not command, what an enemy would know."""
        enemy = next(side for side in self.rules.setting.sides if side != unit.side)
        return self.rules.unit_facts(self.known, unit, self.side if self.commands(unit) else enemy)

    def piece(self, piece_id: str) -> Piece | None:
        """A unit or a token that this view knows."""
        unit: Piece | None = self.known.units.get(piece_id)
        return unit or self._tokens.get(piece_id)

    @cached_property
    def _tokens(self) -> dict[str, Piece]:
        return {token.id: token for token in self.rules.tokens(self.known)}

    def commands(self, unit: Piece) -> bool:
        return self.side in (None, unit.side)

    def own(self, unit_id: str) -> Piece:
        """A unit that this view may order. An unseen enemy gets the same answer as no unit at all."""
        unit = self.piece(unit_id) if isinstance(unit_id, str) else None
        if unit is None:
            raise unknown("living unit", unit_id, (unit.id for unit in self.pieces if self.commands(unit)))
        if not self.commands(unit):
            raise IllegalOrderError(f"That unit is not yours to order: {unit.name}.")
        return unit

    def check(self, order: Order) -> Order:
        """An order in its standard form, or the reason why that unit takes no such order."""
        unit = self.own(order.unit)
        order_type = self._order_types.get(order.kind) if isinstance(order.kind, str) else None
        if order_type is None:
            raise unknown("order", order.kind, self._order_types)
        order = order_type.checked(order, self.board.grid)
        if self.outcome:
            raise IllegalOrderError("The game is over. Seek to an earlier time to try something else.")
        if unit.kind not in order_type.kinds:
            *others, last = (kind.replace("_", " ") for kind in order_type.kinds)
            able = f"{', '.join(others)} and {last}" if others else last
            raise IllegalOrderError(f"{unit.name} cannot take the order {order_type.label}: only {able} can.")
        if order_type.setup_only and not self.setting_up:
            raise IllegalOrderError(f"{order_type.label} is possible only before the clock starts.")
        if self.known.phase:
            raise IllegalOrderError("This turn is being resolved. Finish it, and then give orders.")
        moves = order_type.waypoints or order_type.drag == "route" or order_type.advances
        if (moves or unit.kind in self.rules.off_map_kinds) and (reason := self.why_held(unit)):
            raise IllegalOrderError(reason)
        return order

    @cached_property
    def _order_types(self) -> dict[str, OrderType]:
        return {each.name: each for each in self.rules.order_types}

    def why_held(self, unit: Piece) -> str:
        """What a unit waits for, if an event has yet to release it."""
        hold = self.known.held_units.get(unit.id)
        return hold_text(self.rules, unit, hold) if hold else ""

    def preview(self, unit_id: str, kind: str, /, **args: Any) -> Preview:
        """What an order would do, without giving it."""
        return self.rules.preview(self.known, self.check(Order(unit_id, kind, **args)))

    def odds(self, unit_ids: Sequence[str], target: HexLike) -> Odds:
        """The chances of an attack by these units, from what this view knows."""
        units = [self.own(unit_id) for unit_id in ([unit_ids] if isinstance(unit_ids, str) else unit_ids)]
        return self.rules.odds(
            self.known, [u for u in units if u.id in self.known.units], self.board.grid.cell(target)
        )

    def imagine(self, seed: int = 0) -> Simulation:
        """A world to look ahead in: what this view knows, with unseen enemies guessed and its own dice."""
        from lab.engine.simulation import imagine

        return imagine(self, seed)

    def why(self, unit_id: str) -> list[Answer]:
        """Why one of its own units is not attacking, firing or arriving, or is out of supply or the like."""
        unit = self.own(unit_id)
        answers = self.rules.answers(self.known, unit, self.events) if unit.id in self.known.units else []
        return [Answer("Why held?", reason, []), *answers] if (reason := self.why_held(unit)) else answers

    def spread(self, unit_ids: Sequence[str], kind: str, /, **args: Any) -> list[Order]:
        """One order for each unit of a group that can take it.

        A group that moves keeps its shape, unless it is sent against an enemy in sight or to an objective.
        """
        units = [self.own(unit_id) for unit_id in unit_ids]
        if not units:
            raise BadInputError("Choose at least one unit.")
        order_type = next((t for t in self.rules.order_types if t.name == kind), None)
        able = [unit for unit in units if order_type and unit.kind in order_type.kinds] or units[:1]
        checked = self.check(Order(able[0].id, kind, **args))
        shared = [dict(checked.args) for _ in able]
        if order_type and order_type.drag and order_type.argument and len(able) > 1:
            grid = self.board.grid
            magnets = {other.at for other in self.pieces if other.side != able[0].side}
            if order_type.drag == "route":
                magnets |= self.rules.setting.objective_cells
            stops = [grid.cell(stop) for stop in (*shared[0].get("via", ()), shared[0][order_type.argument])]
            # Only those that can go keep their places in the group. The rest will refuse the order.
            going = [i for i, unit in enumerate(able) if self._can_set_out(unit, order_type)]
            going = going or list(range(len(able)))
            group = [able[i] for i in going]
            lanes = [[stop] * len(group) if stop in magnets else abreast(grid, group, stop) for stop in stops]
            for own, (*via, end) in zip((shared[i] for i in going), zip(*lanes, strict=True), strict=True):
                own[order_type.argument] = grid.hex(end)
                if via:
                    own["via"] = [grid.hex(stop) for stop in via]
        orders = [Order(unit.id, kind, **own) for unit, own in zip(able, shared, strict=True)]
        if order_type and order_type.on_enemy and order_type.waypoints:
            target = self.board.grid.cell(shared[0][str(order_type.argument)])
            orders += self._following([unit for unit in units if unit.kind not in order_type.kinds], target)
        return orders

    def _can_set_out(self, unit: Piece, order_type: OrderType) -> bool:
        """Whether a unit would take a march at all, judged by one to its own hex."""
        if unit.at is None or order_type.drag != "route":
            return True
        try:
            self.preview(unit.id, order_type.name, **{str(order_type.argument): self.board.grid.hex(unit.at)})
        except IllegalOrderError:
            return False
        return True

    def _following(self, units: Sequence[Piece], target: int) -> list[Order]:
        """Bring the leaders and guns of an attacking group up behind it, but for guns that are firing."""
        grid, orders = self.board.grid, []
        for march in (t for t in self.rules.order_types if t.drag == "route"):
            for unit in units:
                if unit.at is None or unit.kind not in march.kinds or self.is_busy(unit):
                    continue
                if grid.distance(target, unit.at) > _FOLLOW_HEXES + 1:
                    stop = grid.hex(short_of(grid, target, unit.at, _FOLLOW_HEXES))
                    orders.append(Order(unit.id, march.name, **{str(march.argument): stop}))
        return orders

    def is_busy(self, unit: Piece) -> bool:
        """Whether one of its own units is at a task, such as a bombardment, that a march would end."""
        return any(t.under_way(unit) for t in self.rules.order_types if t.under_way and unit.kind in t.kinds)

    def to_dict(self) -> dict[str, Any]:
        """All that this view knows, as JSON data."""
        kept = State.table_names()
        tables = {name: table for name, table in self.known.tables().items() if table or name not in kept}
        tables.pop("units", None)
        known = {
            "side": self.side,
            "time": self.time,
            "phase": self.known.phase,
            "outcome": self.outcome._asdict() if self.outcome else None,
            "units": self._unit_rows(),
            **StateCodec(self.rules).write(tables, type(self.known)()),
            "events": [event._asdict() for event in self.events],
            "plans": dict(self.plans),
        }
        copied: dict[str, Any] = json.loads(json.dumps(known, sort_keys=True))
        return copied

    def _unit_rows(self) -> list[dict[str, Any]]:
        setting = self.rules.setting
        own = ["unit_type"] * bool(setting.unit_types) + ["contingent"] * bool(setting.contingents)
        return [
            {
                "id": unit.id,
                "side": unit.side,
                "kind": unit.kind,
                "name": unit.name,
                "formation": unit.formation,
                "leader": unit.leader,
                "hex": None if unit.at is None else self.board.grid.hex(unit.at),
                "strength": unit.strength,
                **{name: getattr(unit, name, "") for name in own},
                **self.rules.columns(unit),
            }
            for unit in self.pieces
        ]

    def _checked(self, side: str) -> str:
        if not isinstance(side, str) or side not in self.rules.setting.sides:
            raise unknown("side", side, self.rules.setting.sides)
        return side

    def _repr_png_(self) -> bytes:
        from lab.draw.pictures import png

        return png(self)

    def __repr__(self) -> str:
        viewer = self.rules.setting.sides[self.side].name if self.side else "the umpire"
        return f"<View of {viewer} at {self.rules.clock(self.time)}>"
