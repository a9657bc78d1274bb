"""How a rule set tells the lab what to show. `style` names an entry of `lab.draw.styles`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from lab.board.hexes import Mask
from lab.engine.state import Event


class OverlayType(NamedTuple):
    """A switch on the map. Each `legend` entry pairs a style with its meaning."""

    name: str
    label: str
    legend: tuple[tuple[str, str], ...]
    on: bool = False


class Area(NamedTuple):
    style: str
    mask: Mask
    side: str | None = None


class Lines(NamedTuple):
    style: str
    paths: Sequence[Sequence[int]]
    side: str | None = None


class Mark(NamedTuple):
    """A sign on a hex. `share` fills a dial, from 0 to 1."""

    style: str
    at: int
    side: str | None = None
    text: str = ""
    share: float = 0.0


Shape: TypeAlias = Area | Lines | Mark
Facts: TypeAlias = list[tuple[str, str]]


class Meter(NamedTuple):
    label: str
    value: int
    full: int | None
    side: str


class Marker(NamedTuple):
    """An enemy as it was when last seen."""

    unit: str
    side: str
    kind: str
    name: str
    strength: int
    at: int
    time: int
    unit_type: str = ""


class Odds(NamedTuple):
    """An attack before it is made. `chances` gives each result's chance within 1, 3 or 6 rounds."""

    summary: str
    column: str
    chances: dict[int, dict[str, float]]
    advice: list[str]


class Table(NamedTuple):
    """What a combat was read from, with the (row, column) of its result."""

    header: list[str]
    rows: list[list[str]]
    lit: tuple[int, int] | None
    likelihood: str


class Answer(NamedTuple):
    question: str
    text: str
    shapes: list[Shape]


class Reason(NamedTuple):
    """Why a fight went one way. `words` follow a name, so are in the past tense: "fought out of supply"."""

    about: str
    words: str
    helps: str
    weight: float


class Round(NamedTuple):
    """One combat event, for the story. Units are given by id, and only as far as the event tells."""

    side: str | None = None
    attackers: Sequence[str] = ()
    defenders: Sequence[str] = ()
    # Such as "Bombardment". Rounds without one are numbered.
    stage: str = ""
    dice: Sequence[int] = ()
    losses: Mapping[str, int] = {}
    destroyed: Sequence[str] = ()
    retreated: Sequence[str] = ()
    advanced: Sequence[str] = ()
    # Beaten, with nowhere to retreat to.
    trapped: Sequence[str] = ()
    # Where a unit stood, if that may differ from where it began the phase.
    places: Mapping[str, int] = {}
    reasons: Sequence[Reason] = ()
    # For units that a viewer may have seen in this combat alone.
    names: Mapping[str, str] = {}


class Cause(NamedTuple):
    """A modifier, with the ground to light for it. `blocked` are the hexes where its `lines` are cut."""

    name: str
    effect: str
    note: str
    helps: str | None
    hexes: Sequence[int] = ()
    hexsides: Sequence[tuple[int, int]] = ()
    lines: Sequence[Sequence[int]] = ()
    blocked: Sequence[int] = ()
    # What lies in the troops and not in the ground is lit only when it is pointed at.
    of_ground: bool = True


class Headline(NamedTuple):
    """A line for a despatch, which stands for the events of its `kinds`.

    `weight` is how much it matters, as a share of an army. The `strength` that it touches adds to that.
    """

    kinds: tuple[str, ...]
    text: str
    event: Event
    why: str = ""
    weight: float = 0
    strength: float = 0
    # Units or formations of a `side`, which end the sentence that `text` begins.
    side: str | None = None
    names: str = ""
