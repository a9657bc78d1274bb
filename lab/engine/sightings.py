"""A side's memory of the enemy units that it has seen."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from pydantic import NonNegativeInt

from lab.engine.battlefield import Battlefield
from lab.engine.display import Marker
from lab.engine.own_armies import ContingentName, UnitTypeName
from lab.engine.state import Cell, Report, SideId


class Sighting(NamedTuple):
    """An enemy as `knower` last saw it. `lost_at` is None while it is in sight."""

    knower: SideId
    unit: str
    side: SideId
    kind: str
    name: str
    strength: int
    at: Cell
    lost_at: NonNegativeInt | None
    unit_type: UnitTypeName = ""
    contingent: ContingentName = ""


def in_sight(sightings: dict[str, Sighting], side: str, unit_id: str) -> bool:
    sighting = sightings.get(f"{side}/{unit_id}")
    return sighting is not None and sighting.lost_at is None


def watch(
    battlefield: Battlefield,
    state: Any,
    side: str,
    enemies: Iterable[Any],
    sees: Callable[[Any], bool],
    last_seen: int,
    *,
    deaths: bool = True,
) -> list[Report]:
    """Bring `state.sightings` up to date for one side. An enemy lost from sight is dated `last_seen`.

    A caller who knows that no unit in sight has left the board can spare the search for `deaths`.
    """
    sightings: dict[str, Sighting] = state.sightings
    found, setting_up = [], state.time == battlefield.setting.start_time
    for unit in enemies:
        key = f"{side}/{unit.id}"
        last = sightings.get(key)
        if sees(unit):
            if last is None or (last.at, last.strength, last.lost_at) != (unit.at, unit.strength, None):
                # The records of a user's own rule set may have neither.
                looks = getattr(unit, "unit_type", ""), getattr(unit, "contingent", "")
                sightings[key] = Sighting(
                    side, unit.id, unit.side, unit.kind, unit.name, unit.strength, unit.at, None, *looks
                )
            if last is None and not setting_up:
                found.append(unit)
        elif last and setting_up:
            del sightings[key]
        elif last and last.lost_at is None:
            sightings[key] = last._replace(lost_at=last_seen)
    # Only a death in sight removes a marker.
    if deaths:
        for key in [k for k, s in sightings.items() if s.unit not in state.units and s.lost_at is None]:
            del sightings[key]
    return [
        battlefield.news(
            state.time,
            "sighting",
            f"Sighted at {battlefield.board.describe(u.at)}: {u.name}.",
            u.at,
            side,
            unit=u.id,
        )
        for u in sorted(found)
    ]


def markers(sightings: dict[str, Sighting], viewer: str | None) -> list[Marker]:
    return sorted(
        Marker(s.unit, s.side, s.kind, s.name, s.strength, s.at, s.lost_at, s.unit_type)
        for s in sightings.values()
        if s.knower == viewer and s.lost_at is not None
    )


def looks_of(known: Any, viewer: str | None, marker: Marker) -> Sighting | Marker:
    """A marker with its unit's type and contingent, if the rules keep sightings."""
    sighting: Sighting | None = getattr(known, "sightings", {}).get(f"{viewer}/{marker.unit}")
    return sighting if isinstance(sighting, Sighting) else marker
