"""Orders: what is asked, what a rule set offers, and what an order would do."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from lab.base.errors import BadInputError, unknown
from lab.base.limits import MAX_WAYPOINTS
from lab.board.hexes import Grid, Hex
from lab.engine.state import Piece

# The kinds of order that go to a formation, and so name no unit.
DIRECT, CANCEL, REJOIN = "direct", "cancel_directive", "rejoin"


@dataclass(frozen=True, init=False)
class Order:
    """`Order("b1", "move", to=(3, 4))`, as a bot gives it and a save records it."""

    unit: str
    kind: str
    args: Mapping[str, Any]

    def __init__(self, unit: str, kind: str, /, **args: Any) -> None:
        fields = self.__dict__
        fields["unit"], fields["kind"], fields["args"] = unit, kind, args

    @classmethod
    def direct(cls, side: str, formation: str, kind: str, /, **options: Any) -> "Order":
        """A directive, as a bot gives it. It takes what `Game.direct` does."""
        return cls("", DIRECT, **{**options, "side": side, "formation": formation, "kind": kind})

    @classmethod
    def cancel(cls, side: str, directive_id: str) -> "Order":
        return cls("", CANCEL, side=side, id=directive_id)

    @property
    def is_to_formation(self) -> bool:
        return self.unit == "" and self.kind in (DIRECT, CANCEL, REJOIN)


class Tasks(NamedTuple):
    """How formations carry out their directives just now: the orders to give, and each unit's duty."""

    orders: list[Order]
    duties: dict[str, str]


def orders_in(given: object, what: str) -> list[Order]:
    orders: list[Any] = list(given) if isinstance(given, Iterable) else [given]
    for order in orders:
        if not isinstance(order, Order):
            raise BadInputError(f"{what} holds {order!r:.200}, and must hold only lab.Order objects.")
    return orders


def sides_directed(orders: Iterable[Order], refused: Container[str]) -> list[str]:
    """The sides whose formations have had an order accepted, and so must act on it at once."""
    given = (order.args for order in orders if order.is_to_formation)
    return sorted({args["side"] for args in given if str(args.get("formation", "")) not in refused})


class OrderType(NamedTuple):
    """An order that a rule set offers, from which the lab makes its buttons.

    `argument` names the one thing that it needs: one of `choices` if there are any, and otherwise a hex.
    A `drag` order is what dragging a counter does. An `on_enemy` order is what clicking an enemy does.
    With `waypoints`, it also takes a list of hexes as `via`. An `optional` argument can be left out.
    Clicking an enemy gives a `fallback` order to a unit whose `on_enemy` order is refused.
    `under_way` tells whether a unit is carrying the order out, so that its group's attack leaves it alone.
    An order that `advances` can take a unit out of its hex without a route, so a held unit refuses it.
    """

    name: str
    label: str
    help: str
    kinds: tuple[str, ...]
    argument: str | None = None
    choices: tuple[str, ...] = ()
    drag: Literal["place", "route"] | None = None
    on_enemy: bool = False
    waypoints: bool = False
    optional: bool = False
    setup_only: bool = False
    fallback: bool = False
    under_way: Callable[[Any], bool] | None = None
    advances: bool = False

    def checked(self, order: Order, grid: Grid) -> Order:
        """The order with its hexes as `Hex`, or an error if it is malformed."""
        if len(order.args) == 1 and not self.choices and _is_on(grid, order.args.get(self.argument or "")):
            return order
        args = dict(order.args)
        allowed = [*filter(None, [self.argument]), *(["via"] if self.waypoints else [])]
        for name in args.keys() - set(allowed):
            raise unknown(f"{self.name} option", name, allowed)
        if self.argument is None or (self.optional and not args):
            return order
        if self.argument not in args:
            wanted = " or ".join(map(repr, self.choices)) or "(col, row)"
            raise BadInputError(f"A {self.name} order needs {self.argument}={wanted}.")
        value = args[self.argument]
        if not self.choices:
            args[self.argument] = grid.hex(grid.cell(value))
        elif value not in self.choices:
            raise unknown(self.argument, value, self.choices)
        via = args.pop("via", None)
        if via is not None:
            if not isinstance(via, list | tuple) or len(via) > MAX_WAYPOINTS:
                raise BadInputError(f"via is a list of at most {MAX_WAYPOINTS} hexes.")
            args["via"] = [grid.hex(grid.cell(stop)) for stop in via]
        return Order(order.unit, order.kind, **args)


def _is_on(grid: Grid, where: object) -> bool:
    """Whether a hex is already in its standard form, as those that bots give are."""
    if type(where) is not Hex or type(where.col) is not int or type(where.row) is not int:
        return False
    return 0 <= where.col < grid.cols and 0 <= where.row < grid.rows


class Preview(NamedTuple):
    """What an order would do, as far as its side knows. `unit` is the unit's record under that order."""

    unit: Any
    text: str
    route: tuple[int, ...] = ()
    arrival: int | None = None


def short_of(grid: Grid, target: int, start: int, hexes: int) -> int:
    """The hex that is so many from `target`, on the side of `start`."""
    near = grid.disc(target, hexes)
    ring = near[grid.distances(target, near) == hexes]
    ring = ring[grid.distances(start, ring) == grid.distance(start, target) - hexes]
    (x, y), offsets = grid.centres[start] - grid.centres[target], grid.centres[ring] - grid.centres[target]
    return int(ring[np.argmin(abs(offsets[:, 0] * y - offsets[:, 1] * x))])


def abreast(grid: Grid, units: Sequence[Piece], target: int) -> list[int]:
    """A hex for each unit such that the group, centred on `target`, keeps its shape."""
    places = grid.centres[[target if unit.at is None else unit.at for unit in units]]
    wanted = places - places.mean(axis=0) + grid.centres[target]
    # The margin keeps a point out of the notches between the hexes of the border.
    inner = np.reshape(grid.extent, (2, 2)) + np.array([[0.51], [-0.51]]) * grid.hex_km
    cells = grid.cells_at(*np.clip(wanted, inner[0], inner[1]).T)
    return [target if cell < 0 else cell for cell in cells.tolist()]
