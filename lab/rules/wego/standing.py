"""K10, K18, K22 and K23: what a unit has from where it stands."""

from lab.core.hexes import Mask
from lab.rules.wego.cards import GUNS
from lab.rules.wego.ground import Ground
from lab.rules.wego.state import Supply, Turn, Unit

SHELTERS = {"trench": ("infantry", *GUNS), "tank_trench": ("tank",)}


def supply_zone(
    ground: Ground, state: Turn, side: str, kind: str, formations: set[str] | None = None
) -> Mask:
    """The zone of a side's supply units or its trucks."""
    params = ground.side_params[side]
    radius = params.supply_radius if kind == "supply" else params.truck_radius
    sources = [
        u
        for u in state.ground_units(side)
        if u.kind == kind and (formations is None or u.formation in formations)
    ]
    return ground.grid.cover((source.cell, radius) for source in sources)


def update_standing(ground: Ground, state: Turn) -> None:
    distance = ground.grid.distance
    for side in ground.sides:
        params, units = ground.side_params[side], state.ground_units(side)
        trucks = [unit.cell for unit in units if unit.kind == "truck"]
        depots: dict[str, list[int]] = {}
        for unit in units:
            if unit.kind == "supply":
                depots.setdefault(unit.formation, []).append(unit.cell)
        sheltered = _sheltered(state, side)
        for unit in units:
            supply: Supply = "none"
            if any(
                distance(unit.cell, cell) <= params.supply_radius for cell in depots.get(unit.formation, ())
            ):
                supply = "full"
            elif any(distance(unit.cell, cell) <= params.truck_radius for cell in trucks):
                supply = "truck"
            if (unit.supply, unit.entrenched) != (supply, unit.id in sheltered):
                state.change(unit.id, supply=supply, entrenched=unit.id in sheltered)


def _sheltered(state: Turn, side: str) -> set[str]:
    """One unit to each trench: whoever is in it already, and else the strongest."""
    stacks, sheltered = state.stacks(side), set()
    for trench in sorted(t for t in state.trenches.values() if t.side == side and t.at in stacks):
        able = [
            u for u in stacks[trench.at or 0] if u.kind in SHELTERS[trench.kind] and u.id not in sheltered
        ]
        if able:
            sheltered.add(max(able, key=lambda unit: (unit.entrenched, unit.strength)).id)
    return sheltered


def fortitude(ground: Ground, state: Turn, unit: Unit) -> list[tuple[str, int]]:
    """The parts of the number that two dice must not exceed."""
    params = ground.side_params[unit.side]
    parts = [("card", ground.card(unit).fortitude)]
    if params.fortitude_bonus and not unit.auxiliary:
        parts.append(("national (K18)", params.fortitude_bonus))
    if unit.supply in ("truck", "none"):
        parts.append(("outside its supply zone (K22)", -params.unsupplied_fortitude))
    staffs = [u for u in state.units.values() if u.kind == "hq" and u.side == unit.side and u.id != unit.id]
    if any(
        hq.at is not None
        and hq.suppressed is None
        and ground.grid.distance(hq.at, unit.cell) <= params.hq_radius
        for hq in staffs
    ):
        parts.append(("headquarters near", params.hq_bonus))
    return parts
