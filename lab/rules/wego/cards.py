"""Unit cards, and the classes of unit that the rules speak of."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, get_args

from pydantic import Field

from lab.core.features import Record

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

_Small = Annotated[int, Field(ge=0, le=30)]


class Card(Record):
    """`soft`, `armour` and `air` are dice at full strength. `accuracy` has an entry for each hex of range."""

    kind: Kind
    strength: Annotated[int, Field(ge=1, le=30)]
    speed: _Small
    sight: Annotated[int, Field(ge=1, le=12)]
    defence: _Small
    fortitude: _Small
    soft: _Small
    armour: _Small
    air: _Small
    accuracy: tuple[Annotated[int, Field(ge=0, le=6)], ...] = Field(max_length=12)
    # Dice against armour in an assault, where they differ.
    close_armour: _Small | None = None
    indirect_range: Annotated[int, Field(ge=0, le=200)] = 0
    fighter: bool = False

    @property
    def range(self) -> int:
        return len(self.accuracy)


def standard_cards() -> dict[str, Any]:
    cards: dict[str, Any] = json.loads(Path(__file__).with_name("cards.json").read_text(encoding="utf-8"))
    return cards
