"""A melee's modifiers on the ground: the river, the fort, the guns and the cut supply line."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lab.base.words import capital, listed
from lab.board.hexes import link
from lab.board.routes import Search
from lab.engine.display import Cause
from lab.engine.state import Event
from lab.rules.realtime.presentation.reasons import modifier_words
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.state import RealTimeState, Unit, actual
from lab.rules.realtime.simulation.supply import SupplyLines, along_rail

_OF_TROOPS = ("quality", "quality of its type", "tired", "no leader", "offensive posture")
# A cut supply line is drawn this far past the cut.
_PAST_THE_CUT = 2


class SupplyWay(NamedTuple):
    """From a unit back toward its source, as it would run with no enemy. `cut` is where it first fails."""

    cells: list[int]
    cut: int | None
    words: str


def supply_way(ground: Ground, known: RealTimeState, unit: Unit) -> SupplyWay:
    group, start = ground.own.supply_group(unit), unit.at
    lines = SupplyLines(ground, known, group)
    railway = along_rail(ground, ground.railheads[group], ())
    search, sources = Search({start: 0}, ground.steps_in.__getitem__), lines.sources | railway
    source, cost = next((found for found in search if found[0] in sources), (None, 0))
    if source is None:
        return SupplyWay([start], None, "No source of supply can be reached over land.")
    way = [start, *search.way_to(source)]
    cut, words = next((cell for cell in way if cell in lines.blocked), None), "The enemy bars the wagons' way"
    if cut is None and source not in lines.sources:
        rail = Search({source: 0}, lambda cell: dict.fromkeys(ground.rail[cell], 1.0))
        track = [source, *rail.way_to(next(cell for cell, _ in rail if cell in ground.railheads[group]))]
        # Trains come from the far end, and stop short of this hex.
        cut = next(cell for cell in reversed(track) if cell not in lines.live_rail)
        way += track[1:]
        words = "The railway is cut" if cut in actual(known.cuts) else "The enemy has closed the railway"
    if cut is not None:
        return SupplyWay(
            way[: way.index(cut) + 1 + _PAST_THE_CUT], cut, f"{words} at hex {ground.labels[cut]}."
        )
    if cost > lines.range:
        reach = ground.wagon_ranges[group]
        return SupplyWay(way, None, f"Supply is {round(cost, 1):g} hexes away, and wagons reach {reach:g}.")
    return SupplyWay(way, None, "What blocks the way has not been seen.")


def causes(ground: Ground, known: RealTimeState, event: Event) -> list[Cause]:
    """One for each modifier of each side, however many units it touches."""
    data, found = event.data, []
    for role, side in (("attackers", data["side"]), ("defenders", ground.enemy[data["side"]])):
        touched: dict[tuple[str, str], list[tuple[Mapping[str, Any], float]]] = {}
        for share in data[role]:
            for modifier in share["modifiers"]:
                touched.setdefault((modifier["name"], modifier["rule"]), []).append(
                    (share, modifier["factor"])
                )
        for (name, rule), each in touched.items():
            shares, factors = zip(*each, strict=True)
            low, high = (f"{round(end(factors), 2):g}" for end in (min, max))
            effect = f"{'attack' if role == 'attackers' else 'defence'} ×{low}" + f"–{high}" * (low != high)
            note = f"{listed(share['name'] for share in shares)}. {modifier_words(name)[:-1]} ({rule})."
            cause = Cause(capital(name), effect, note, side if min(factors) >= 1 else ground.enemy[side])
            found.append(_placed(ground, known, event, cause, side, [share["unit"] for share in shares]))
    return sorted(found, key=lambda cause: not cause.of_ground)


def _placed(
    ground: Ground, known: RealTimeState, event: Event, cause: Cause, side: str, units: Sequence[str]
) -> Cause:
    grid, name, target = ground.grid, cause.name.lower(), ground.grid.cell(event.hex or "")
    cells = [target]
    if side == event.data["side"]:
        cells = sorted({known.units[key].at for key in units if key in known.units})
    if name == "across a river":
        # An attacker who came up in the last second is not yet shown on the bank.
        banks = [n for n in grid.neighbours[target] if link(n, target) in ground.rivers]
        pairs = [link(n, target) for n in [n for n in banks if n in cells] or banks]
        river = next(filter(None, map(ground.board.sides_of("river").get, pairs)), "")
        return cause._replace(name=f"Across the {river}" if river else cause.name, hexsides=pairs)
    if name == "own fort":
        fort = min(ground.sites("fort", side), key=lambda fort: grid.distance(fort, target))
        return cause._replace(name="Fort", hexes=[fort], lines=[(fort, target)] * (fort != target))
    if name == "out of supply":
        ways = [supply_way(ground, known, known.units[key]) for key in units if key in known.units]
        return cause._replace(
            note=" ".join([cause.note, *(way.words for way in ways[:1])]),
            hexes=cells,
            lines=list(dict.fromkeys(tuple(way.cells) for way in ways if way.cells[1:])),
            blocked=sorted({way.cut for way in ways if way.cut is not None}),
        )
    if name == "bombarded":
        guns = [u for u in sorted(known.units.values()) if u.side != side and _fires_on(known, u, cells)]
        lines = [(gun.at, gun.target) for gun in guns if gun.target is not None]
        # It has a step of its own.
        return cause._replace(hexes=cells, lines=lines, of_ground=False)
    if name == "friends nearby":
        engaged = {share["unit"] for role in ("attackers", "defenders") for share in event.data[role]}
        friends = {u.at for u in known.units.values() if u.side == side and u.fights and u.id not in engaged}
        radius = ground.params.support_radius
        near = sorted(at for at in friends if any(grid.distance(at, cell) <= radius for cell in cells))
        return cause._replace(hexes=near or cells, of_ground=False)
    if name in _OF_TROOPS:
        return cause._replace(hexes=cells, of_ground=False)
    return cause._replace(hexes=[target])


def _fires_on(known: RealTimeState, gun: Any, cells: Sequence[int]) -> bool:
    """A side knows the barrages of its own guns alone."""
    keys = (key for key, barrage in known.barrages.items() if barrage.at == gun.target)
    return gun.target in cells and any(key.startswith(f"{gun.id}/") for key in keys)


def bombardment(ground: Ground, known: RealTimeState, event: Event) -> list[Cause]:
    found: list[Cause] = []
    for cause in (each for each in causes(ground, known, event) if each.name == "Bombarded"):
        guns = [u for u in sorted(known.units.values()) if u.side == cause.helps]
        names = [gun.name for gun in guns if _fires_on(known, gun, cause.hexes)]
        who = listed(names) or "Enemy guns"
        whom = "attackers" if cause.effect.startswith("attack") else "defenders"
        note = f"{who} shelled the {whom}." + f" {modifier_words('bombarded')}" * (not found)
        found.append(cause._replace(note=note, of_ground=True))
    return found
