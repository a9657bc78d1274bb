"""Every number in the rules. `given` ones come from the original rule book; `ours` fill its gaps."""

from typing import Any, Literal

from lab.rules.wego.simulation.cards import Card, standard_cards
from lab.scenario.params import Params, given, optional, ours

_SMALL: dict[str, Any] = {"ge": 0, "le": 100}
_ONE_UP: dict[str, Any] = {"ge": 1, "le": 100}
_PIP: dict[str, Any] = {"ge": 0, "le": 6}


class TurnParams(Params):
    in_hexes = ("creep_speed", "supply_radius", "truck_radius", "source_radius", "hq_radius", "fort_radius")

    turns: int = given(23, "K1", "Turns in a game", ge=1, le=1000)
    points_per_turn: int = given(1, "K2", "Points a turn for each enemy victory point held", **_SMALL)
    points_at_end: int = given(20, "K2", "Points for each held at the end", **_SMALL)
    task_points: int = given(
        20, "K3", "Points for the enemy's crossing, and for his main headquarters", **_SMALL
    )
    tank_points: int = given(2, "K4", "Points for a tank unit destroyed", by_side=True, **_SMALL)
    aircraft_points: int = given(
        2, "K4", "Points that a side earns for an air unit destroyed", by_side=True, **_SMALL
    )
    long_range_points: int = given(
        1, "K4", "Points for a long-range battery destroyed", by_side=True, **_SMALL
    )
    unit_points: int = ours(0, "Victory", "Points for any other enemy unit destroyed", by_side=True, **_SMALL)
    exit_points: int = ours(
        0, "Victory", "Points for each of its combat units that leaves by an exit", by_side=True, **_SMALL
    )
    objectives_to_win: int = ours(
        0, "Victory", "Enemy victory points held that win at once; 0 for never", by_side=True, **_SMALL
    )
    losses_to_lose: float = ours(
        0,
        "Victory",
        "Share of its ground strength whose loss defeats a side; 0 for never",
        by_side=True,
        ge=0,
        le=1,
    )
    exits_to_win: int = ours(
        0,
        "Victory",
        "Strength of combat units led off by exits that wins at once; 0 for never",
        by_side=True,
        ge=0,
        le=10**5,
    )
    decisive_lead: int = optional(
        0, "Victory", "Lead in points that makes a win decisive; 0 for no verdict", ge=0, le=10**5
    )

    low_bombing: int = given(4, "K6", "Highest throw with which low aircraft hit a crossing", ge=0, le=12)
    high_bombing: int = given(2, "K6", "The same for high aircraft and indirect fire", ge=0, le=12)
    bombing_dice: Literal["summed", "each"] = ours("summed", "K6", "Dice against a crossing")
    bombing_damage: int = optional(
        0, "K6", "Strength that such a hit takes from a crossing; 0 destroys it", **_SMALL
    )
    crossing_repair: int = optional(
        0, "K6", "Strength that infantry or cavalry defending at its own crossing mend in a turn", **_SMALL
    )
    crossing_defence: int = ours(1, "K7", "Hits that a crossing cancels", **_SMALL)
    crossing_strength: int = ours(4, "K7", "Hits of direct fire that destroy a crossing", **_ONE_UP)

    defend_bonus: int = given(1, "K9", "Defence added by Defend, and by being hidden", **_SMALL)
    trench_zone: str | None = ours(None, "K10", "Named zone in which a side gets trenches", by_side=True)
    trench_share: float = given(0.5, "K10", "Trenches for each infantry and artillery unit there", ge=0, le=1)
    tank_trenches: int = ours(0, "K10", "Tank trenches", by_side=True, **_SMALL)
    trench_bonus: int = ours(1, "K10", "Defence added by a trench", **_SMALL)

    fort_defence: int = ours(1, "Forts", "Defence added in a fort of its own side", **_SMALL)
    fort_fortitude: int = ours(1, "Forts", "Fortitude added there", **_SMALL)
    fort_radius: int = ours(0, "Forts", "Hexes round a fort that count as in it", by_side=True, ge=0, le=50)

    stack_infantry: int = given(3, "K11", "Infantry units to a hex", **_ONE_UP)
    stack_armour: int = given(2, "K11", "Armour units to a hex", **_ONE_UP)
    shallow_rivers: tuple[str, ...] = ours((), "K14", "Names of the rivers that all units ford")
    crosses_border: bool = ours(True, "K15", "Whether a side may cross a border", by_side=True)
    release_zone: str | None = ours(
        None, "K16", "Named zone in which advance units must find an enemy", by_side=True
    )
    creep_speed: int = given(1, "K17", "Speed at which a creeping unit stays hidden", **_ONE_UP)
    fortitude_bonus: int = ours(
        0, "K18", "Added to a side's fortitude, auxiliaries apart", by_side=True, ge=-12, le=12
    )

    supply_radius: int = given(5, "K22", "Radius of a supply unit's zone", by_side=True, **_SMALL)
    unsupplied_fortitude: int = given(1, "K22", "Fortitude lost outside that zone", **_SMALL)
    unsupplied_fire: float = given(0.5, "K22", "Share of the dice thrown outside all zones", ge=0, le=1)
    truck_radius: int = ours(5, "K23", "Radius of a truck's zone", by_side=True, **_SMALL)
    source_radius: int = ours(
        10, "Supply", "Radius of the zone of a fixed source of supply", by_side=True, **_SMALL
    )
    shells: int = optional(0, "Supply", "Volleys that a gun has; 0 for no limit", by_side=True, **_SMALL)
    shell_interval: int = ours(
        4,
        "Supply",
        "Turns between deliveries of a volley to guns in supply; 0 for none",
        by_side=True,
        **_SMALL,
    )

    break_off_defence: int = optional(
        0, "Morale", "Defence added to a unit that moves away from under fire", **_SMALL
    )
    halt_losses: float = optional(
        0, "Morale", "Share lost at which a formation stops attacking; 0 for never", by_side=True, ge=0, le=1
    )
    give_way_losses: float = optional(
        0, "Morale", "Share lost at which a formation gives way; 0 for never", by_side=True, ge=0, le=1
    )
    give_way_fortitude: int = ours(2, "Morale", "Fortitude that its units then lose", **_SMALL)

    cards: dict[str, Card] = ours(standard_cards(), "Base", "The unit cards", max_length=500)
    fog: bool = ours(True, "Base", "Fog of war")
    hq_bonus: int = ours(1, "Base", "Fortitude added by a headquarters", **_SMALL)
    hq_radius: int = ours(2, "Base", "Hexes within which it adds it", **_SMALL)
    rough_cost: int = ours(
        2, "Movement", "Movement that a vehicle spends on dunes, marsh or forest off the road", **_ONE_UP
    )
    climb_cost: int = ours(
        2, "Movement", "Movement spent on an escarpment off the road, which vehicles cannot pass", **_ONE_UP
    )
    eye_metres: float = ours(8, "Base", "Height of a line of sight above the ground", ge=0, le=1000)
    cover_metres: float = ours(25, "Base", "Height of dunes, forest and towns", ge=0, le=1000)
    hill_metres: float = ours(30, "Base", "Height that a hill adds to its hex", ge=0, le=1000)
    suppress_bonus: int = ours(1, "Fire", "Accuracy added to suppressive fire", **_PIP)
    observed_accuracy: int = ours(
        2, "Fire", "Accuracy of indirect fire on a target that a friend sees", **_PIP
    )
    blind_accuracy: int = ours(
        1, "Fire", "Accuracy of guns and aircraft on a hex with no enemy in sight", **_PIP
    )
    assault_accuracy: int = ours(4, "Fire", "Accuracy in an assault", **_PIP)
    low_accuracy: int = ours(4, "Fire", "Accuracy of a low air strike", **_PIP)
    high_accuracy: int = ours(2, "Fire", "Accuracy of a high air strike", **_PIP)
    dogfight_accuracy: int = ours(2, "Fire", "Accuracy between aircraft", **_PIP)
    flak_accuracy: int = ours(1, "Fire", "Accuracy of ground fire against low aircraft", **_PIP)
    rearm_turns: int = ours(1, "Base", "Turns that aircraft rearm after a mission", **_SMALL)

    def rescaled_tables(self, scale: float) -> dict[str, Any]:
        return {"cards": {name: card.rescaled(scale).model_dump() for name, card in self.cards.items()}}
