"""Every number in the rules. `given` ones come from the original rule book; `ours` fill its gaps."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from lab.rules.realtime.simulation.table import Result, check_columns
from lab.scenario.params import Params, given, optional, ours

_FACTOR: dict[str, Any] = {"ge": 0.01, "le": 100}
_SHARE: dict[str, Any] = {"ge": 0, "le": 1}
_HEXES: dict[str, Any] = {"ge": 0, "le": 500}
_SECONDS: dict[str, Any] = {"ge": 1, "le": 100_000}
_STRENGTH: dict[str, Any] = {"ge": 0, "le": 1_000_000}
_POINTS: dict[str, Any] = {"ge": 0, "le": 1000}
_COUNT: dict[str, Any] = {"ge": 1, "le": 1000}


class RealTimeParams(Params):
    in_hexes = (
        "evade_hexes", "artillery_range", "gun_escape_hexes", "escape_hexes", "command_radius",
        "support_radius", "fort_radius", "wagon_range", "sight", "cavalry_sight", "artillery_sight",
        "hill_sight",
    )  # fmt: skip
    per_hex = ("seconds_per_hex",)

    seconds_per_hex: float = ours(8, "M2", "Seconds for infantry to cross a clear hex", ge=0.1, le=3600)
    infantry_speed: float = given(1, "M2", "Infantry speed", by_side=True, **_FACTOR)
    infantry_most: int = given(12, "M2", "Highest combat value of infantry", **_COUNT)
    infantry_combat: int = ours(6, "M2", "Combat value of infantry that is given none", **_COUNT)

    cavalry_speed: float = given(2, "M3", "Cavalry speed", by_side=True, **_FACTOR)
    cavalry_combat: int = given(3, "M3", "Combat value of cavalry", **_COUNT)
    evade_hexes: int = ours(2, "M3", "Hexes that cavalry falls back", **_HEXES)
    evade_seconds: int = ours(40, "M3", "Seconds before cavalry can evade again", **_SECONDS)

    artillery_speed: float = given(1 / 3, "M4", "Artillery speed", by_side=True, **_FACTOR)
    artillery_combat: int = given(1, "M4", "Combat value of artillery", **_COUNT)
    artillery_range: int = ours(5, "M4", "Artillery range in hexes", by_side=True, **_HEXES)
    gun_escape_hexes: int = optional(
        0, "M4", "Hexes that overrun guns can be brought back to their infantry; 0 is off", ge=0, le=50
    )

    hq_speed: float = ours(2, "M5", "Speed of a leader", by_side=True, **_FACTOR)
    hq_combat: int = given(2, "M5", "Combat value of a leader", **_COUNT)
    escape_hexes: int = optional(
        0, "M5", "Hexes that an overrun leader can ride to his infantry; 0 is off", ge=0, le=50
    )

    road_speed: float = given(1.5, "M6", "Speed along a road", **_FACTOR)
    hill_speed: float = ours(0.5, "M6", "Speed into a hill", **_FACTOR)
    forest_speed: float = ours(0.6, "M6", "Speed into forest", **_FACTOR)
    marsh_speed: float = ours(0.5, "M6", "Speed into marsh", **_FACTOR)
    river_speed: float = ours(0.25, "M6", "Speed across an unbridged river", **_FACTOR)
    frozen_rivers: bool = ours(False, "M6", "Frozen rivers: no river penalty to moving or attacking")
    impassable_rivers: bool = ours(False, "M6", "Units and wagons cross rivers only by bridges, or on ice")
    closed_borders: bool = ours(False, "M6", "Neither units nor supply cross a border")

    zoc_speed: float = given(0.1, "M7", "Speed of an attacker leaving enemy ZOC", **_FACTOR)

    command_radius: int = ours(8, "M8", "Hexes that a leader covers", by_side=True, **_HEXES)
    uncovered_speed: float = given(0.8, "M8", "Speed without a leader", **_FACTOR)
    uncovered_combat: float = given(0.7, "M8", "Combat without a leader", **_FACTOR)

    melee_seconds: int = given(20, "M9", "Seconds between the rolls of a melee", **_SECONDS)

    out_of_supply: float = given(0.5, "M10", "Combat out of supply", **_FACTOR)
    bombard_most: float = given(0.8, "M10", "Most that bombardment takes off", **_SHARE)
    bombard_per_second: float = ours(
        0.01, "M10", "Share that a battery builds, or loses, a second", ge=0.001, le=1
    )
    bombard_per_battery: float = ours(0.2, "M10", "Most that one battery takes off", **_SHARE)
    support_most: float = given(0.4, "M10", "Most that nearby friends add", **_SHARE)
    support_per_unit: float = ours(0.1, "M10", "What each nearby friend adds", **_SHARE)
    support_radius: int = ours(2, "M10", "Hexes within which a friend supports", **_HEXES)
    quality: float = ours(
        1, "M10", "What a point of a side's infantry and cavalry is worth", by_side=True, **_FACTOR
    )
    offensive_bonus: float = ours(0.2, "M10", "What offensive posture adds to an attack", **_SHARE)

    hill_attack: float = ours(0.75, "M11", "Attack into a hill", **_FACTOR)
    forest_attack: float = ours(0.75, "M11", "Attack into forest", **_FACTOR)
    town_attack: float = ours(2 / 3, "M11", "Attack into a town", **_FACTOR)
    river_attack: float = given(0.5, "M11", "Attack across a river, even by a bridge", **_FACTOR)
    fort_defence: float = given(2, "M11", "Defence in the halo of an own fort", **_FACTOR)
    fort_halo: int = given(2, "M11", "A fort's halo, as a multiple of its radius", ge=0, le=10)
    fort_radius: int = ours(1, "M11", "A fort's radius in hexes", by_side=True, ge=0, le=50)

    table: Literal["d12", "d6"] = ours("d12", "M13", "Combat table")
    combat_table: Annotated[dict[str, list[Result]], AfterValidator(check_columns)] = ours(
        {}, "M13", "Your own table instead: for each column of odds, such as 3:2, a result a face of the die"
    )
    surrender_odds: int = ours(4, "M13", "Odds from which a defender who cannot retreat surrenders", **_COUNT)
    repulse_seconds: int = ours(60, "M13", "Seconds that repulsed attackers cannot attack", ge=0, le=100_000)

    wagon_range: float = ours(12, "M15", "Reach of supply, in clear hexes", by_side=True, **_HEXES)
    edge_supply: bool = optional(True, "M15", "Wagons can start from the whole of the own edge, without rail")
    supply_seconds: int = ours(5, "M15", "Seconds between traces of supply", **_SECONDS)

    sabotage_seconds: int = ours(10, "M16", "Seconds to cut rail", **_SECONDS)
    repair_seconds: int = ours(30, "M16", "Seconds to repair rail", **_SECONDS)

    hold_seconds: int = given(90, "M17", "Seconds of holding an objective that win", **_SECONDS)
    objectives_to_hold: int = ours(1, "M17", "Objectives that must be held at once", by_side=True, **_COUNT)
    losses_to_win: int = ours(
        0, "M17", "Enemy strength destroyed that wins; 0 is off", by_side=True, **_STRENGTH
    )
    exit_to_win: int = ours(
        0, "M17", "Strength gone by its exits that wins; 0 is off", by_side=True, **_STRENGTH
    )
    time_limit: int = ours(1260, "M17", "Second at which the game ends", **_SECONDS)
    decided_by: Literal["default_winner", "objectives", "losses", "exits"] = ours(
        "default_winner", "M17", "What is compared at the time limit; a tie goes to the default winner"
    )
    default_winner: str | None = ours(
        None, "M17", "Who wins at the time limit; none is a draw", names_side=True
    )

    decisive_losses: float = optional(
        0, "M17", "Share of the loser, destroyed or out of supply, that is decisive; 0 is off", **_SHARE
    )

    stack_fighters: int = ours(2, "M18", "Infantry and cavalry units to a hex", **_COUNT)
    stack_artillery: int = ours(1, "M18", "Artillery units to a hex", **_COUNT)

    fog: bool = ours(True, "M19", "Fog of war")
    sight: int = ours(3, "M19", "Sight of infantry and leaders, in hexes", by_side=True, ge=1, le=500)
    cavalry_sight: int = ours(5, "M19", "Sight of cavalry", by_side=True, ge=1, le=500)
    artillery_sight: int = ours(2, "M19", "Sight of artillery", by_side=True, ge=1, le=500)
    hill_sight: int = ours(1, "M19", "Extra sight from a hill", **_HEXES)

    line_of_sight: bool = optional(False, "M27", "Line of sight: hills, woods and towns hide what is behind")
    eye_metres: float = ours(8, "M27", "Height of a line of sight above the ground", ge=0, le=1000)
    cover_metres: float = ours(25, "M27", "Height of dunes, forest and towns", ge=0, le=1000)
    hill_metres: float = ours(30, "M27", "Height that a hill adds to its hex", ge=0, le=1000)

    army_zones: bool = optional(False, "M20", "A formation sets up in the zone that bears its name, if any")

    step_losses: bool = optional(False, "M22", "Units wear down before they vanish")
    retreat_points: int = ours(1, "M22", "Strength that AR or DR costs the side that retreats", **_POINTS)
    assault_points: int = ours(1, "M22", "Strength that taking a hex in a fort costs attackers", **_POINTS)
    defeat_points: int = ours(4, "M22", "Strength taken from a unit that the table calls lost", **_COUNT)

    tired_after: int = optional(0, "M23", "Seconds of marching that tire a unit; 0 is off", ge=0, le=100_000)
    fight_fatigue: int = ours(2, "M23", "Seconds of marching that a second of melee equals", **_POINTS)
    tired_combat: float = ours(0.75, "M23", "Combat of a tired unit", **_FACTOR)
    tired_speed: float = ours(0.75, "M23", "Speed of a tired unit", **_FACTOR)

    shaken_at: float = optional(
        0, "M24", "Share lost at which a formation stops attacking; 0 is off", by_side=True, **_SHARE
    )
    broken_at: float = ours(0.6, "M24", "Share lost at which it also gives way", by_side=True, **_SHARE)
    cut_off_seconds: int = ours(240, "M24", "Seconds out of supply after which a unit is cut off", **_SECONDS)
    cut_off_share: float = ours(0.5, "M24", "Share of what is cut off that morale counts as lost", **_SHARE)
