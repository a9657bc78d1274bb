"""K10, K18, K22 and K23: what a unit has from where it stands."""

from operator import attrgetter
from typing import TypeAlias

from lab.board.hexes import Mask
from lab.rules.wego.simulation.cards import GUNS
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.state import Supply, TurnState, Unit

SHELTERS = {"trench": ("infantry", *GUNS), "tank_trench": ("tank",)}
Leaders: TypeAlias = list[tuple[Unit, frozenset[int]]]
_CLAIM = attrgetter("entrenched", "strength")


def supply_zone(
    ground: Ground, state: TurnState, side: str, kind: str, formations: set[str] | None = None
) -> Mask:
    """The zone of a side's supply units and fixed sources, or that of its trucks."""
    params = ground.side_params[side]
    if kind == "supply" and not state.needs_supply(side):
        return ~ground.water
    zones = [
        (u.cell, ground.params_of(u).supply_radius if kind == "supply" else params.truck_radius)
        for u in state.ground_units(side)
        if u.kind == kind and (formations is None or u.formation in formations)
    ]
    fixed = [(cell, params.source_radius) for cell in open_sources(ground, state, side) if kind == "supply"]
    apart = {
        u.contingent: u
        for u in state.ground_units(side)
        if kind == "supply" and u.contingent in ground.own.fed_apart
        if formations is None or u.formation in formations
    }
    zone = ground.grid.cover([*zones, *fixed])
    return zone | ground.grid.mask(cell for u in apart.values() for cell in source_zone(ground, state, u))


def needs_supply(ground: Ground, state: TurnState, unit: Unit) -> bool:
    return state.needs_supply(unit.side) or unit.contingent in ground.own.sources


def source_zone(ground: Ground, state: TurnState, unit: Unit) -> set[int]:
    """That of the fixed sources that feed a unit: its contingent's own if it has any, or else its side's."""
    cells = open_sources(ground, state, unit.side, unit.contingent)
    return set[int]().union(
        *(ground.sight.disc[cell, ground.params_of(unit).source_radius] for cell in cells)
    )


def open_sources(ground: Ground, state: TurnState, side: str, contingent: str = "") -> list[int]:
    """A fixed source feeds every formation, unless an enemy stands on it."""
    cells = ground.own.sources.get(contingent) or ground.sources[side]
    taken = {unit.at for unit in state.units.values() if unit.side != side} if cells else ()
    return [cell for cell in cells if cell not in taken]


def update_conditions(ground: Ground, state: TurnState) -> None:
    disc = ground.sight.disc
    for side, units in state.armies(ground.sides).items():
        params, fed, trucks = ground.side_params[side], dict[str, frozenset[int]](), set[int]()
        for unit in [unit for unit in units if unit.kind in ("supply", "truck")]:
            if unit.kind == "truck":
                trucks |= disc[unit.cell, params.truck_radius]
            else:
                zone = disc[unit.cell, ground.params_of(unit).supply_radius]
                fed[unit.formation] = fed[unit.formation] | zone if unit.formation in fed else zone
        short = {unit.id for unit in units if unit.at not in fed.get(unit.formation, ())}
        short.difference_update(_fed_by_sources(ground, state, side, units))
        sheltered = _sheltered(state, side, units)
        for unit in units:
            supply: Supply = "full" if unit.id not in short else "truck" if unit.at in trucks else "none"
            if unit.supply != supply or unit.entrenched != (unit.id in sheltered):
                state.units[unit.id] = unit.changed({"supply": supply, "entrenched": unit.id in sheltered})


def _fed_by_sources(ground: Ground, state: TurnState, side: str, units: list[Unit]) -> list[str]:
    """Those in the zone of a fixed source, or in no need of supply."""
    if state.needs_supply(side) and not ground.sources[side] and not ground.own.sources:
        return []
    groups = {unit.contingent: unit for unit in units}
    zones = {
        name: source_zone(ground, state, u) for name, u in groups.items() if needs_supply(ground, state, u)
    }
    return [unit.id for unit in units if unit.contingent not in zones or unit.at in zones[unit.contingent]]


def _sheltered(state: TurnState, side: str, units: list[Unit]) -> set[str]:
    """One unit to each trench: whoever is in it already, and else the strongest."""
    trenches = [trench for trench in state.trenches.values() if trench.side == side]
    stacks: dict[int | None, list[Unit]] = {trench.at: [] for trench in trenches}
    for unit in sorted([unit for unit in units if unit.at in stacks]):
        stacks[unit.at].append(unit)
    sheltered: set[str] = set()
    for trench in trenches:
        best, kinds = None, SHELTERS[trench.kind]
        for unit in stacks[trench.at]:
            if unit.kind in kinds and unit.id not in sheltered and (not best or _CLAIM(unit) > _CLAIM(best)):
                best = unit
        if best:
            sheltered.add(best.id)
    return sheltered


def headquarters(ground: Ground, state: TurnState) -> Leaders:
    """Those that can steady others, each with the hexes where it does."""
    able = [u for u in state.units.values() if u.kind == "hq" and u.at is not None and u.suppressed is None]
    return [(hq, ground.sight.disc[hq.cell, ground.params_of(hq).hq_radius]) for hq in able]


def fortitude(ground: Ground, state: TurnState, hqs: Leaders, unit: Unit) -> list[tuple[str, int]]:
    """The parts of the number that two dice must not exceed."""
    params = ground.side_params[unit.side]
    parts = [("card", ground.card(unit).fortitude)]
    if params.fortitude_bonus and not unit.auxiliary:
        parts.append(("national (K18)", params.fortitude_bonus))
    if unit.supply in ("truck", "none"):
        parts.append(("outside its supply zone (K22)", -params.unsupplied_fortitude))
    if state.stage(unit) == "broken":
        parts.append(("its formation gives way (ours)", -params.give_way_fortitude))
    group = ground.own.command_group
    if any(hq.id != unit.id and group(hq) == group(unit) for hq, zone in hqs if unit.at in zone):
        parts.append(("headquarters near", params.hq_bonus))
    if unit.at in ground.forts[unit.side]:
        parts.append(("own fort (ours)", params.fort_fortitude))
    return parts
