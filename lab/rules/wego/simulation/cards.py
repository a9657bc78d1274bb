"""Unit cards, and the classes of unit that the rules speak of."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, get_args

from pydantic import Field

from lab.base.records import Record
from lab.board.sight import LONGEST_SIGHT
from lab.engine.weather import scaled
from lab.scenario.armies import UnitType

Kind: TypeAlias = Literal[
    "infantry",
    "cavalry",
    "artillery",
    "long_range_artillery",
    "tank",
    "armoured_car",
    "hq",
    "supply",
    "truck",
    "aircraft",
]
KINDS: tuple[str, ...] = get_args(Kind)
GROUND = tuple(kind for kind in KINDS if kind != "aircraft")
MOBILE = tuple(kind for kind in GROUND if kind != "long_range_artillery")
ARMED = tuple(kind for kind in GROUND if kind != "truck")
GUNS = ("artillery", "long_range_artillery")
ARMOURED = ("tank", "armoured_car")
# K11 stacks trucks as armour, and K12 moves horse-drawn guns as vehicles.
STACKS_AS_ARMOUR = (*ARMOURED, "truck")
VEHICLES = (*STACKS_AS_ARMOUR, *GUNS)
ASSAULTERS = ("infantry", "cavalry", *ARMOURED)
COMBAT = (*ASSAULTERS, *GUNS)

_FASTEST, _FURTHEST, _FURTHEST_INDIRECT = 30, 12, 200
_Small = Annotated[int, Field(ge=0, le=30)]


class Card(Record):
    """The figures of one type of unit. Dice are those thrown at full strength."""

    kind: Kind = Field(description="The kind of unit that can use this card")
    strength: int = Field(ge=1, le=30, description="Losses that destroy it")
    speed: int = Field(ge=0, le=_FASTEST, description="Hexes of clear ground that it moves in a turn")
    sight: int = Field(ge=1, le=_FURTHEST, description="Hexes that it sees")
    defence: _Small = Field(description="Hits that it cancels in each throw against it")
    fortitude: _Small = Field(description="Highest throw of two dice that passes a fortitude test")
    soft: _Small = Field(description="Dice against infantry, guns and other soft targets")
    armour: _Small = Field(description="Dice against tanks and armoured cars")
    air: _Small = Field(description="Dice against aircraft")
    accuracy: tuple[Annotated[int, Field(ge=0, le=6)], ...] = Field(
        max_length=_FURTHEST, description="Highest die that hits, for each hex of range in direct fire"
    )
    close_armour: _Small | None = Field(None, description="Dice against armour in an assault, if they differ")
    indirect_range: int = Field(
        0, ge=0, le=_FURTHEST_INDIRECT, description="Hexes that a gun's indirect fire reaches"
    )
    fighter: bool = Field(False, description="Whether an aircraft can intercept")

    @property
    def range(self) -> int:
        return len(self.accuracy)

    def _accuracy_to(self, hexes: int) -> tuple[int, ...]:
        """Stretched or squeezed to another range. A card with no direct fire gains none."""
        return tuple(self.accuracy[i * self.range // hexes] for i in range(hexes) if self.accuracy)

    def of_type(self, own: UnitType) -> "Card":
        """With the figures of a scenario's own type. The range of guns is that of their indirect fire."""
        figures: dict[str, Any] = {
            "strength": own.strength or self.strength,
            "speed": scaled(self.speed, own.speed),
            "sight": min(own.sight or self.sight, LONGEST_SIGHT),
        }
        if own.range is not None and self.kind in GUNS:
            figures |= {"indirect_range": own.range, "accuracy": self.accuracy[: own.range]}
        elif own.range is not None:
            figures["accuracy"] = self._accuracy_to(min(own.range, LONGEST_SIGHT))
        return self.model_copy(update=figures)

    def rescaled(self, scale: float) -> "Card":
        """For `scale` times as many hexes a km, as far as a card's limits allow."""
        figures = {
            "speed": min(scaled(self.speed, scale), _FASTEST),
            "sight": min(scaled(self.sight, scale), _FURTHEST),
            "accuracy": self._accuracy_to(min(scaled(self.range, scale), _FURTHEST)),
            "indirect_range": min(scaled(self.indirect_range, scale), _FURTHEST_INDIRECT),
        }
        return self.model_copy(update=figures)


def standard_cards() -> dict[str, Any]:
    cards: dict[str, Any] = json.loads(Path(__file__).with_name("cards.json").read_text(encoding="utf-8"))
    return cards
