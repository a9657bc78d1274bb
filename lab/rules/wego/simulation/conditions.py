"""K10, K18, K22 and K23: what a unit has from where it stands."""

from operator import attrgetter

from lab.board.hexes import Mask
from lab.rules.wego.simulation.cards import GUNS
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.state import Supply, TurnState, Unit

SHELTERS = {"trench": ("infantry", *GUNS), "tank_trench": ("tank",)}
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
    disc, on_board = ground.sight.disc, [unit for unit in state.units.values() if unit.at is not None]
    for side in ground.sides:
        params, units = ground.side_params[side], [unit for unit in on_board if unit.side == side]
        depots: dict[str, list[frozenset[int]]] = {}
        trucks: set[int] = set()
        for unit in units:
            if unit.kind == "supply":
                depots.setdefault(unit.formation, []).append(
                    disc[unit.cell, ground.params_of(unit).supply_radius]
                )
            elif unit.kind == "truck":
                trucks |= disc[unit.cell, params.truck_radius]
        fed = {name: discs[0].union(*discs[1:]) if discs[1:] else discs[0] for name, discs in depots.items()}
        fixed = set[int]().union(*(disc[c, params.source_radius] for c in open_sources(ground, state, side)))
        sheltered, exempt = _sheltered(state, side, units), not state.needs_supply(side)
        apart = {u.contingent: u for u in units if u.contingent} if ground.own.fed_apart else {}
        own_zones = {name: source_zone(ground, state, unit) for name, unit in apart.items()}
        for unit in units:
            at = unit.at
            if unit.contingent in own_zones:
                full = at in own_zones[unit.contingent] or not needs_supply(ground, state, unit)
            else:
                full = at in fixed or exempt
            full = full or at in fed.get(unit.formation, ())
            supply: Supply = "full" if full else "truck" if at in trucks else "none"
            if unit.supply != supply or unit.entrenched != (unit.id in sheltered):
                state.change(unit.id, supply=supply, entrenched=unit.id in sheltered)


def _sheltered(state: TurnState, side: str, units: list[Unit]) -> set[str]:
    """One unit to each trench: whoever is in it already, and else the strongest."""
    trenches = [trench for trench in state.trenches.values() if trench.side == side]
    stacks: dict[int | None, list[Unit]] = {trench.at: [] for trench in trenches}
    for unit in sorted([unit for unit in units if unit.at in stacks]):
        stacks[unit.at].append(unit)
    sheltered: set[str] = set()
    for trench in trenches:
        if able := [
            u for u in stacks[trench.at] if u.kind in SHELTERS[trench.kind] and u.id not in sheltered
        ]:
            sheltered.add((max(able, key=_CLAIM) if able[1:] else able[0]).id)
    return sheltered


def headquarters(state: TurnState) -> list[Unit]:
    """Those that can steady others."""
    return [u for u in state.units.values() if u.kind == "hq" and u.at is not None and u.suppressed is None]


def fortitude(ground: Ground, state: TurnState, hqs: list[Unit], unit: Unit) -> list[tuple[str, int]]:
    """The parts of the number that two dice must not exceed."""
    params = ground.side_params[unit.side]
    parts = [("card", ground.card(unit).fortitude)]
    if params.fortitude_bonus and not unit.auxiliary:
        parts.append(("national (K18)", params.fortitude_bonus))
    if unit.supply in ("truck", "none"):
        parts.append(("outside its supply zone (K22)", -params.unsupplied_fortitude))
    if state.stage(unit) == "broken":
        parts.append(("its formation gives way (ours)", -params.give_way_fortitude))
    disc, group = ground.sight.disc, ground.own.command_group
    if any(
        hq.side == unit.side
        and hq.id != unit.id
        and unit.at in disc[hq.cell, ground.params_of(hq).hq_radius]
        and group(hq) == group(unit)
        for hq in hqs
    ):
        parts.append(("headquarters near", params.hq_bonus))
    if unit.at in ground.forts[unit.side]:
        parts.append(("own fort (ours)", params.fort_fortitude))
    return parts
