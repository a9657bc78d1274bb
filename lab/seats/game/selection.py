"""Turning clicks and drags on the map into selections and orders."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from lab.base.errors import IllegalOrderError, LabError
from lab.draw import frame
from lab.engine.display import Answer, Area, Lines, Mark, Shape
from lab.engine.game import Game
from lab.engine.orders import Order, OrderType
from lab.engine.places import places_of
from lab.engine.state import Piece
from lab.engine.view import View
from lab.seats import inspector
from lab.seats.directive_tool import DirectiveTool
from lab.seats.game.sender import Sender
from lab.seats.game.targeting import with_guns

# A larger group is previewed by its first units, which keeps the pointer quick.
_MOST_PREVIEWED = 12


class Selection:
    """What is selected, and which order the next click on the map gives."""

    def __init__(
        self,
        game: Game,
        say: Callable[[str, bool], None],
        why_read_only: Callable[[], str],
        *,
        may_order: bool,
    ) -> None:
        self._why_read_only, self._may_order = why_read_only, may_order
        self._game, self.sender = game, Sender(game)
        self._say = say
        self.selected: list[str] = []
        # The formation that they were chosen as, if any.
        self.formation: str | None = None
        self.directive_tool = DirectiveTool()
        self.cell: int | None = None
        self.tool: str | None = None
        self.waypoints: list[int] = []
        self.pointer: int | None = None
        self.dragging = False
        self.question: str | None = None
        # In a mission or at a formation's seat, the one formation that takes orders, with those under it.
        self.only: str | None = None

    def select(self, unit_ids: Sequence[str], cell: int | None = None, formation: str | None = None) -> None:
        self.selected, self.cell, self.formation = list(unit_ids), cell, formation
        self.question = None
        self.directive_tool.choose(None)
        self.put_down_order()

    def put_down_order(self) -> None:
        self.tool, self.waypoints, self.pointer, self.dragging = None, [], None, False

    def units(self, view: View) -> list[Piece]:
        """The selected units that the view still knows."""
        return [piece for piece_id in self.selected if (piece := view.piece(piece_id))]

    def can_order(self, view: View) -> bool:
        return self._may_order and not (view.outcome or view.known.phase or self._why_read_only())

    def commanded(self, view: View) -> list[Piece]:
        """Every order goes to these alone, so here a seat is kept to what it may order."""
        if not self.can_order(view):
            return []
        chain = view.rules.setting.chain
        units = [u for u in self.units(view) if view.commands(u) and self.only in (None, *chain.of(u))]
        units = [unit for unit in units if not self.sender.why_not_his(unit)]
        # The umpire too orders one side at a time.
        return [unit for unit in units if unit.side == units[0].side]

    def why_no_orders(self, view: View) -> str:
        """Why none of the viewer's own selected units takes an order now, if that is so."""
        if self.commanded(view) or not any(view.commands(unit) for unit in self.units(view)):
            return ""
        if not self._may_order:
            return ""
        if reason := self._why_read_only():
            return reason
        if view.outcome:
            return "The game is over."
        if view.known.phase:
            return "This turn is being resolved. Finish it, and then give orders."
        if reason := self.sender.why_not_his(next(filter(view.commands, self.units(view)))):
            return reason
        return f"{'In this mission you' if self._game.scenario.mission else 'You'} command only {self.only}."

    def _offered(self, view: View) -> list[OrderType]:
        kinds = {unit.kind for unit in self.commanded(view)}
        types = view.rules.order_types
        return [t for t in types if not kinds.isdisjoint(t.kinds) and (view.setting_up or not t.setup_only)]

    def _is_hostile(self, view: View, cell: int) -> bool:
        units = self.commanded(view)
        return any(other.at == cell and other.side != units[0].side for other in view.pieces if units)

    def _order_type(self, view: View, cell: int) -> OrderType | None:
        """The order that pointing at a hex stands for."""
        offered, units = self._offered(view), self.commanded(view)
        hostile = self._is_hostile(view, cell)
        unplaced = all(unit.at is None for unit in units) and not self.tool
        choices = [
            *(t for t in offered if t.drag == "place" and (self.dragging or unplaced)),
            *(t for t in offered if t.name == self.tool),
            *(t for t in offered if t.on_enemy and hostile),
            *(t for t in offered if t.drag == "route"),
        ]
        return next(iter(choices), None)

    def _orders(self, view: View, order_type: OrderType, cell: int) -> list[Order]:
        args: dict[str, Any] = {str(order_type.argument): view.board.grid.hex(cell)}
        if order_type.waypoints and self.waypoints:
            args["via"] = [view.board.grid.hex(stop) for stop in self.waypoints]
        orders = self._spread(view, order_type.name, args)
        if order_type.on_enemy and order_type.name != self.tool and self._is_hostile(view, cell):
            units = self.commanded(view)
            return with_guns(self.sender.view(units[0].side), units, orders, order_type, cell)
        return orders

    def _spread(self, view: View, kind: str, args: dict[str, Any]) -> list[Order]:
        units = self.commanded(view)
        if not units:
            raise IllegalOrderError("Select one of your own units first.")
        return self.sender.view(units[0].side).spread([unit.id for unit in units], kind, **args)

    def click(self, view: View, cell: int, unit_id: str | None, *, shift: bool) -> None:
        clicked = view.piece(unit_id) if unit_id else None
        order_type = self._order_type(view, cell)
        own = clicked is not None and view.commands(clicked)
        choosing = own and not self.tool and not self.waypoints
        group = order_type is not None and len(self.selected) > 1 and not shift
        # An army that is pointed at an objective is being sent there, garrison or no garrison.
        choosing = choosing and not (group and cell in view.rules.setting.objective_cells)
        if not (own or view.outcome) and (reason := self.why_no_orders(view)):
            raise IllegalOrderError(reason)
        if clicked is not None and (choosing or order_type is None):
            if order_type and group and clicked.id not in self.selected:
                self._say(
                    f"To send units to a hex that holds your own, press {order_type.label} first.", False
                )
            kept = [unit.id for unit in self.units(view) if shift and unit.side == clicked.side]
            self.select(
                [other for other in kept if other != clicked.id] + [clicked.id] * (clicked.id not in kept)
            )
        elif order_type is None:
            self.select([], cell)
        elif order_type.waypoints and (shift or self.tool == "waypoint"):
            self.waypoints.append(cell)
            self.tool = None if self.tool == "waypoint" else self.tool
        else:
            self._give(self._orders(view, order_type, cell))

    def grab(self, unit_id: str) -> None:
        if unit_id not in self.selected:
            self.select([unit_id])
        self.dragging = True

    def drop(self, view: View, cell: int | None) -> None:
        order_type = None if cell is None else self._order_type(view, cell)
        self.dragging = False
        if cell is None:
            raise IllegalOrderError("That is off the board.")
        if order_type is None:
            stuck = [f"{unit.name} cannot move." for unit in self.commanded(view)[:1]]
            raise IllegalOrderError(
                self.why_no_orders(view) or next(iter(stuck), "That is not yours to move.")
            )
        self._give(self._orders(view, order_type, cell))

    def press(self, view: View, name: str, choice: str | None) -> None:
        """An order's button gives it at once or, if it needs a hex, waits for one."""
        if reason := self.why_no_orders(view):
            raise IllegalOrderError(reason)
        order_type = next((t for t in self._offered(view) if t.name == name), None)
        if order_type and order_type.optional and self.tool != name:
            # The order stands as it is, and a click on the map may still refine it.
            refused = self._give(self._spread(view, name, {}))
            self.tool = None if refused else name
        elif order_type is None or (order_type.argument and not order_type.choices):
            self.tool = None if self.tool == name else name
        else:
            self._give(self._spread(view, name, {order_type.argument: choice} if order_type.argument else {}))

    def _give(self, orders: list[Order]) -> bool:
        """Give orders and say what came of them. True if any was refused."""
        known = self.sender.view(self._game.view().own(orders[0].unit).side)
        summary, busy = self._previewed(known, orders)[0], self._still_busy(known, orders)
        refusals = self.sender.give(orders)
        placings = [order_type.name for order_type in self._game.rules.order_types if order_type.setup_only]
        given = [order.unit for order in orders if order.unit not in refusals and order.kind not in placings]
        summary += self.take_back(filter(None, map(self._game.history.state.units.get, given)))
        self.tool, self.waypoints, self.pointer = None, [], None
        if refusals:
            taken = len(orders) - len(refusals)
            tally = f"{taken or 'None'} of the {len(orders)} units took the order. " * (len(orders) > 1)
            refusal = places_of(self._game.rules.setting).all_named(str(next(iter(refusals.values()))))
            self._say(f"{tally}{refusal}", True)
        else:
            self._say(summary + busy, False)
        return bool(refusals)

    def _still_busy(self, view: View, orders: list[Order]) -> str:
        """Say which of a group an attack has left at their tasks."""
        ordered = {order.unit for order in orders}
        if not any(t.on_enemy and t.name == orders[0].kind for t in view.rules.order_types):
            return ""
        busy = [unit.name for unit in self.commanded(view) if unit.id not in ordered and view.is_busy(unit)]
        return f" Still firing: {', '.join(busy[:_MOST_PREVIEWED])}." if busy else ""

    def take_back(self, units: Iterable[Piece]) -> str:
        """An order to a unit takes its formation back from the bot, which would countermand it."""
        game = self._game
        his = (unit for unit in units if not self.sender.why_not_his(unit))
        taken = sorted({(unit.side, unit.formation) for unit in his} & game.history.delegated)
        for side, formation in taken:
            game.take_back(side, formation)
        return "".join(f" You command {formation or 'these units'} again." for _, formation in taken)

    def _previewed(self, view: View, orders: list[Order]) -> tuple[str, list[Shape]]:
        """Always on the ordering side's knowledge, also for the umpire: that is what the order will use."""
        texts, paths, arrivals = [], [], []
        for order in orders[:_MOST_PREVIEWED]:
            try:
                preview = view.preview(order.unit, order.kind, **order.args)
            except LabError as refusal:
                texts.append(str(refusal))
                continue
            texts.append(preview.text)
            if preview.route:
                paths.append((preview.unit.at, *preview.route))
                arrivals += [preview.arrival] if preview.arrival and preview.arrival > view.time else []
        text = (
            places_of(view.rules.setting).all_named(texts[0]) if len(orders) == 1 else f"{len(orders)} units."
        )
        if arrivals:
            first, last = view.rules.clock(min(arrivals)), view.rules.clock(max(arrivals))
            text += f" Arrival {first}" + f" to {last}" * (first != last) + "."
        return text, [Lines("preview", paths)]

    def _answers(self, view: View) -> dict[str, Answer]:
        units = self.units(view)
        own = len(units) == 1 and view.commands(units[0])
        named, answers = places_of(view.rules.setting).all_named, view.why(units[0].id) if own else []
        return {answer.question: answer._replace(text=named(answer.text)) for answer in answers}

    def pointing(self, view: View) -> dict[str, Any]:
        """The words and odds by the pointer, and the shapes that go with the selection."""
        if self.directive_tool.in_hand:
            return {"hint": "", "odds": None, "shapes": []}
        hint, shapes = self._hint_and_shapes(view)
        answer, units, odds = self._answers(view).get(self.question or ""), self.commanded(view), None
        if (
            units
            and self.pointer is not None
            and self.tool in (None, *(t.name for t in self._offered(view) if t.on_enemy))
        ):
            with suppress(LabError):
                own = view if view.side else self.sender.view(units[0].side)
                odds = own.odds([unit.id for unit in units], view.board.grid.hex(self.pointer))._asdict()
        return {"hint": hint, "odds": odds, "shapes": frame.encode(answer.shapes if answer else shapes)}

    def _hint_and_shapes(self, view: View) -> tuple[str, list[Shape]]:
        grid, units = view.board.grid, self.commanded(view)
        shapes: list[Shape] = [
            Mark("waypoint", cell, text=str(i + 1)) for i, cell in enumerate(self.waypoints)
        ]
        if len(units) == 1 or (units and self.dragging and view.setting_up):
            placing = view.setting_up and not self.tool and (self.dragging or units[0].at is None)
            can_place = any(order_type.name == "place" for order_type in self._offered(view))
            tool = self.tool if self.tool in [t.name for t in self._offered(view)] else None
            known = view if view.side else self.sender.view(units[0].side)
            shapes += known.rules.options(known.known, units[0], "place" if placing and can_place else tool)
        picked = self.pointer if units else self.cell
        if picked is not None:
            shapes.append(Area("picked", grid.mask([picked])))
        order_type = None if self.pointer is None else self._order_type(view, self.pointer)
        if self.pointer is None:
            return "", shapes
        if order_type is None:
            return "" if view.outcome else self.why_no_orders(view), shapes
        orders = self._orders(view, order_type, self.pointer)
        labels = {t.name: t.label for t in view.rules.order_types}
        text, previews = self._previewed(view if view.side else self.sender.view(units[0].side), orders)
        if not order_type.setup_only and any(
            unit.id in self.selected for each in view.followers().values() for unit in each
        ):
            text += " This overrides the directive."
        return (
            f"{', '.join(dict.fromkeys(labels[order.kind] for order in orders))}: {text}",
            shapes + previews,
        )

    def panel(self, view: View) -> dict[str, Any] | None:
        units = self.units(view)
        if not units:
            return None if self.cell is None else inspector.of_hex(view, self.cell)
        spec = self._game.scenario.units.get(units[0].id) if view.commands(units[0]) else None
        stack = [other for other in view.pieces if other.at == units[0].at is not None and len(units) == 1]
        answers = self._answers(view)
        return {
            "questions": list(answers),
            "question": self.question,
            "answer": answers[self.question].text if self.question in answers else self.why_no_orders(view),
            **inspector.of_units(view, units, spec.note if spec else ""),
            "buttons": self._buttons(view),
            "stack": [(other.id, other.name) for other in stack if other.id != units[0].id],
            "at": units[0].at if len(units) == 1 else None,
        }

    def _buttons(self, view: View) -> list[dict[str, Any]]:
        buttons = []
        for order_type in self._offered(view):
            common = {"name": order_type.name, "help": order_type.help}
            if not order_type.choices:
                buttons.append({**common, "label": order_type.label, "on": order_type.name == self.tool})
            for choice in order_type.choices:
                able = [unit for unit in self.commanded(view) if unit.kind in order_type.kinds]
                on = all(getattr(unit, str(order_type.argument), None) == choice for unit in able)
                buttons.append({**common, "label": choice.capitalize(), "choice": choice, "on": on})
            if order_type.drag == "route" and order_type.waypoints:
                tip = "The next click sets a waypoint, as Shift+click does"
                buttons.append(
                    {"name": "waypoint", "help": tip, "label": "Via…", "on": self.tool == "waypoint"}
                )
        return buttons
