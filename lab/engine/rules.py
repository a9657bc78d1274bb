"""What a rule set simulates. Nothing here concerns how a game is shown."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from lab.base.errors import IllegalOrderError
from lab.base.records import Record
from lab.board.hexes import Mask
from lab.board.routes import Steps
from lab.engine.dice import Dice
from lab.engine.display import Marker, Odds
from lab.engine.orders import Order, OrderType, Preview
from lab.engine.state import Event, Piece, Report, State
from lab.scenario.params import Params
from lab.scenario.problems import Problem
from lab.scenario.setting import Setting, Site, UnitSpec

S = TypeVar("S", bound=State)


class Rules(ABC, Generic[S]):
    """Rules bound to a setting.

    `known` is the one gate for secrets. It builds a state of the same type from what a side knows, and
    previews, refusals, overlays and bots are given only that. The umpire's `known` state is the true one.
    Each side has an instance of its own, so an instance may cache what it is shown.
    """

    state_type: ClassVar[type[State]]
    params_type: ClassVar[type[Params]]
    traits_type: ClassVar[type[Record]] = Record
    kinds: ClassVar[tuple[str, ...]]
    site_kinds: ClassVar[tuple[str, ...]] = ("objective",)
    order_types: ClassVar[tuple[OrderType, ...]]
    # The phases of a step, with their labels. With phases, orders are secret and are given between steps.
    phases: ClassVar[Mapping[str, str]] = {}
    # The kinds that hold a formation's line, the steadiest first, and the parameter that ends a game.
    front_line_kinds: ClassVar[tuple[str, ...]] = ()
    length_param: ClassVar[str] = ""
    # Kinds that act from off the map, such as aircraft, and so follow directives without a hex.
    off_map_kinds: ClassVar[tuple[str, ...]] = ()
    # For a class's projector: the tables (by default, all that both sides know) and the kinds of event that
    # each side knows the other to know.
    public_tables: ClassVar[tuple[str, ...] | None] = None
    public_events: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        """An inherited short cut would pass by a subclass's own `preview`."""
        super().__init_subclass__()
        if "preview" in vars(cls) and "ordered" not in vars(cls):
            cls.ordered = Rules.ordered  # type: ignore[method-assign]

    def __init__(self, setting: Setting) -> None:
        self.setting = setting

    @property
    @abstractmethod
    def length(self) -> int:
        """The time at which the game ends at the latest."""

    def problems(self, units: Sequence[UnitSpec]) -> list[Problem]:
        """The faults that stop a game from starting."""
        return []

    @abstractmethod
    def start(self, units: Sequence[UnitSpec]) -> S: ...

    def deploy(self, units: Sequence[UnitSpec]) -> S:
        """`start` before anyone has seen anything, for a game that opens in bad light. `refresh` follows."""
        return self.start(units)

    @abstractmethod
    def advance(self, state: S, dice: Dice) -> list[Report]:
        """Change `state` by one phase or, where there are none, one step.

        The time goes up with a step's first phase, and its last leaves `state.phase` empty.
        """

    @abstractmethod
    def known(self, state: S, side: str) -> S:
        """A new state, built from what `side` knows."""

    def known_to_troops(
        self, state: S, known: S, side: str, is_own: Callable[[Any], bool], reports: Sequence[S]
    ) -> tuple[S, Mask]:
        """Under friction, the part of a side's `known` that one commander's troops know, and what they see.

        `reports` are his subordinates' parts, the oldest first, whose units the engine adds. By default only
        the units are narrowed.
        """
        part = known.copy()
        part.units = {key: unit for key, unit in known.units.items() if is_own(unit)}
        sight = self.visible(part, side)
        part.units |= {key: u for key, u in known.units.items() if u.at is not None and sight[u.at]}
        return part, sight

    @abstractmethod
    def preview(self, known: S, order: Order) -> Preview:
        """What a checked order would do, or an `IllegalOrderError` that says why not."""

    def ordered(self, known: S, order: Order) -> Any:
        """The `unit` of an order's preview, or its refusal. Override it only to skip costly words."""
        return self.preview(known, order).unit

    def obey(self, state: S, order: Order, preview: Preview) -> list[Report]:
        """Carry an accepted order into the true state: its unit, or its token, gets the new record.

        Rules that override this have each order of a batch judged on a fresh view, which is slower.
        """
        table = state.units
        if order.unit not in table:
            table = next(table for table in state.tables().values() if order.unit in table)
        table[order.unit] = preview.unit
        return []

    def put(self, state: S, unit: Any, cell: int) -> None:
        """The umpire sets a unit down, unless it cannot stand there."""
        state.units[unit.id] = unit._replace(at=cell)

    def toggle_cut(self, state: S, cell: int) -> None:
        """The umpire cuts the rail in a hex, or mends it."""
        raise IllegalOrderError("Rail plays no part in these rules.")

    def refresh(self, state: S) -> list[Report]:
        """After an edit or the set-up, bring supply, sight and the like up to date."""
        return []

    def tokens(self, known: S) -> list[Piece]:
        """Things that take orders and are not units, such as trenches to place."""
        return []

    def reinforcements(self, known: S, side: str) -> list[Piece]:
        """A side's units that have yet to arrive, so that their formations can be given directives."""
        return []

    def reschedule(self, state: S, unit: Any, arrives: int) -> None:
        """An event brings or delays one of the `reinforcements`, whose record has the field `arrives`."""
        table = next(table for table in state.tables().values() if table.get(unit.id) is unit)
        table[unit.id] = unit._replace(arrives=arrives)

    def visible(self, known: S, side: str) -> Mask:
        return ~self.setting.board.grid.mask([])

    def zoc(self, known: S, side: str) -> Mask:
        return self.setting.board.grid.mask([])

    def supply(self, known: S, side: str) -> Mask:
        return ~self.setting.board.grid.mask([])

    def markers(self, known: S, viewer: str | None) -> list[Marker]:
        return []

    def odds(self, known: S, units: Sequence[Any], cell: int) -> Odds:
        raise IllegalOrderError("These rules give no odds.")

    def score_sheet(self, known: S) -> dict[str, dict[str, int]]:
        """Each source of points, and what each side has from it."""
        return {}

    def verdict(self, known: S) -> str:
        """How clear the winner's victory is: "decisive", "marginal", or "" if these rules do not say."""
        return ""

    def destroyed_sites(self, state: S) -> list[Site]:
        """The crossings and the like that have been destroyed."""
        return []

    def strengths(self, state: S) -> dict[str, int]:
        """Each side's living strength, with the units yet to arrive and those that have left."""
        return {
            side: sum(unit.strength for unit in state.units.values() if unit.side == side)
            for side in self.setting.sides
        }

    def step_times(self, known: S, unit: Any) -> Steps:
        """From a hex, the time that a unit needs to enter each neighbour, with nobody in its way."""
        board = self.setting.board
        water = board.terrain_mask("water")
        return lambda cell: {near: 1.0 for near in board.grid.neighbours[cell] if not water[near]}

    def fire_reach(self, known: S, unit: Any) -> Iterable[int]:
        """The hexes that a unit could attack from where it stands."""
        return () if unit.at is None else self.setting.board.grid.neighbours[unit.at]

    def kills(self, events: Sequence[Event], side: str) -> list[int | None]:
        """The hex of each enemy unit that a side's events show destroyed, so that it is expected no more."""
        return []

    def imagine(self, known: S, side: str, guessed: S) -> S:
        """A whole state, from what a side knows and from the `start` of the enemies that it only guesses.

        Override this to fill in what `known` leaves out of the enemy's records. `refresh` follows.
        """
        state = known.copy()
        state.units.update(guessed.units)
        return state
