"""What a rule set shows and says. Nothing here can change a game."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from lab.engine.display import Answer, Cause, Facts, Headline, Meter, OverlayType, Round, Shape, Table
from lab.engine.state import Event, State
from lab.scenario.problems import Problem
from lab.scenario.setting import UnitSpec

S = TypeVar("S", bound=State)


class Presentation(Generic[S]):
    """For players: the clock, the map's overlays, the inspector and the reasons behind a roll."""

    title: ClassVar[str] = ""
    overlay_types: ClassVar[tuple[OverlayType, ...]] = ()
    # For the legend: the styles that `activity` draws, with their meanings, and all that `badges` gives.
    activity_legend: ClassVar[tuple[tuple[str, str], ...]] = ()
    badge_names: ClassVar[tuple[str, ...]] = ()
    # What one step is called, and how many steps or phases a second of play holds at 1×.
    step_name: ClassVar[str] = "turn"
    steps_per_second: ClassVar[float] = 1
    default_speed: ClassVar[int] = 1
    # Kinds of event: fights, turning points, and those that can pause the clock, with their labels.
    combat_events: ClassVar[tuple[str, ...]] = ()
    key_events: ClassVar[tuple[str, ...]] = ("outcome",)
    alerts: ClassVar[Mapping[str, str]] = {}
    # Combats on one hex are one engagement if at most this many steps apart.
    engagement_gap: ClassVar[int] = 1
    # The kinds of event that tell of a `unit` destroyed, where the combat's own event does not.
    loss_events: ClassVar[tuple[str, ...]] = ()
    # How much a kind of key event matters in a despatch, as a share of an army.
    event_weights: ClassVar[Mapping[str, float]] = {"objective": 0.15}

    def clock(self, time: int) -> str:
        """A time as players read it."""
        return f"{self.step_name.capitalize()} {time}"

    def status(self, known: S) -> str:
        """Where the game stands, as players read it."""
        return self.clock(known.time)

    def meters(self, known: S) -> list[Meter]:
        return []

    def overlay(self, known: S, name: str, viewer: str | None, selected: Sequence[Any]) -> list[Shape]:
        return []

    def activity(self, known: S, events: Sequence[Event]) -> list[Shape]:
        """What is always drawn: routes, fights and fire. `events` are the viewer's, of this step."""
        return []

    def options(self, known: S, unit: Any, order: str | None) -> list[Shape]:
        """Where a unit can be sent with an order or, with none chosen, by a plain click."""
        return []

    def columns(self, unit: Any) -> dict[str, Any]:
        """The rule set's own columns of `view.units`."""
        return {}

    def badges(self, known: S, unit: Any) -> list[str]:
        """The marks on a counter, as names in `lab.draw.styles.BADGES`."""
        return []

    def unit_facts(self, known: S, unit: Any, viewer: str | None) -> Facts:
        return []

    def hex_facts(self, known: S, cell: int) -> Facts:
        return []

    def explain(self, event: Event) -> Facts:
        """The working behind an event: each modifier, the odds and the dice."""
        return []

    def glossary(self, event: Event) -> Facts:
        """The rules behind a combat's working, in plain words."""
        return []

    def table(self, event: Event) -> Table:
        return Table([], [], None, "")

    def bystanders(self, known: S, event: Event, viewer: str | None) -> Facts:
        """The neighbours that did not count in a combat, and why. `known` is from just before it."""
        return []

    def tell(self, event: Event) -> str:
        """An event for the log. The lab then puts a place's name for its hex, and for any "hex 0412"."""
        return event.text

    def veiled(self, event: Event, unseen: Mapping[str, str]) -> Event:
        """A combat, for a commander under friction who cannot see the enemies `unseen`: their names by id."""
        return event

    def round_of(self, event: Event) -> Round:
        """Who fought in a combat, and what came of it. Without them, the lab looks at who stood there."""
        data = event.data
        attackers, defenders = ([data[key]] if key in data else [] for key in ("unit", "target"))
        dice = data.get("dice") or ([data["roll"]] if "roll" in data else [])
        return Round(data.get("side"), attackers, defenders, dice=dice)

    def causes(self, known: S, event: Event) -> list[Cause]:
        """A combat's modifiers, each with the ground that causes it. `known` is from just before it."""
        return []

    def bombardment(self, known: S, event: Event) -> list[Cause]:
        """The fire that prepared a combat, where that is not itself a combat event."""
        return []

    def is_fleeing(self, unit: Any) -> bool:
        """For rules in which a beaten unit gives ground only in the next turn."""
        return False

    def headlines(self, known: S, events: Sequence[Event], units: Mapping[str, Any]) -> list[Headline]:
        """A despatch's news, besides the fighting and the marches. Other key events are quoted as they are.

        `known` is from the end of its day or turn, and `units` are those known at its start or its end.
        """
        return []

    def answers(self, known: S, unit: Any, events: Sequence[Event]) -> list[Answer]:
        """What can be asked of one of the viewer's own units just now."""
        return []


class DesignAids:
    """For designers: the editor's headings and warnings, and the tables of a printed game."""

    # The editor's headings for the parameters, by the rule that each cites, in the order to show them.
    topics: ClassVar[Mapping[str, str]] = {}
    # The parameters offered when a game is started in the lab.
    variants: ClassVar[tuple[str, ...]] = ()

    def warnings(self, units: Sequence[UnitSpec]) -> list[Problem]:
        """What a designer may not have meant, such as units out of supply. Asked of faulty units too."""
        return []

    def usual_figures(self, side: str, kind: str) -> Mapping[str, int]:
        """The `range`, `sight` and `zoc` of a kind, for the form of a type that is based on it."""
        return {}

    def reference(self) -> list[tuple[str, Table]]:
        """The tables that players of a printed game need, with their titles."""
        return []
