"""What the inspector says of a unit, a group or a hex."""

from collections.abc import Sequence
from typing import Any

from lab.base.words import capital
from lab.board.features import Feature
from lab.engine.display import Facts
from lab.engine.event_text import hex_text
from lab.engine.places import places_of
from lab.engine.state import Piece
from lab.engine.view import View

_NEAR_HEXES = 0.58
# The facts of one unit can cost a look at all the others.
_MOST_LISTED = 50


def _facts(view: View, unit: Piece) -> Facts:
    named = places_of(view.rules.setting).all_named
    return [(label, named(text)) for label, text in view.rules.unit_facts(view.known, unit, view.side)]


def of_units(view: View, units: Sequence[Piece], note: str) -> dict[str, Any]:
    sides, first = view.rules.setting.sides, units[0]
    if len(units) > 1:
        formations = {unit.formation for unit in units}
        return {
            "title": (first.formation if len(formations) == 1 else "") or "Several units",
            "subtitle": f"{len(units)} units, strength {sum(unit.strength for unit in units)}",
            "side": first.side,
            "facts": [
                (unit.name, next(iter(_facts(view, unit)), ("", ""))[1]) for unit in units[:_MOST_LISTED]
            ],
            "note": f"And {len(units) - _MOST_LISTED} more." if len(units) > _MOST_LISTED else "",
        }
    what = f"{first.kind.replace('_', ' ')} {first.size}".strip()
    facts = [("Strength", str(first.strength))] * bool(first.strength)
    facts += _facts(view, first)
    if first.at is not None:
        where = view.board.grid.hex(first.at)
        facts.append(("At", f"{hex_text(view.rules, where)}, {view.board.terrain_at(where)}"))
    if first.leader and first.leader != first.name:
        facts.append(("Led by", first.leader))
    return {
        "title": first.name,
        "subtitle": " · ".join(filter(None, [sides[first.side].name, first.formation, what])),
        "side": first.side,
        "facts": facts,
        "note": note,
    }


def of_hex(view: View, cell: int) -> dict[str, Any]:
    board, setting = view.board, view.rules.setting
    where, centre = board.grid.hex(cell), board.grid.centres[cell]
    lon, lat = board.lon_lat(where)
    facts: Facts = [*view.rules.hex_facts(view.known, cell)]
    facts += [
        ("Last seen here", f"{marker.name}, at {view.rules.clock(marker.time)}")
        for marker in view.markers
        if marker.at == cell
    ]
    for site in setting.sites:
        if site.at == where:
            owner = setting.sides[site.side].name if site.side else ""
            facts.append((site.kind.capitalize(), ". ".join(filter(None, [site.name, owner, site.note]))))
    ways = {"Railway": board.rail_links, "Road": board.road_links}
    for label, links in ways.items():
        ends = sorted(board.grid.label(a + b - cell) for a, b in links if cell in (a, b))
        if ends:
            facts.append((f"{label} to", ", ".join(ends)))
    sides: dict[str, list[str]] = {}
    for n in board.grid.neighbours[cell]:
        for side in board.hexsides.get((min(cell, n), max(cell, n)), ()):
            sides.setdefault(f"{side.kind.capitalize()} toward", []).append(board.grid.label(n))
    facts += [(label, ", ".join(ends)) for label, ends in sides.items()]
    reach = _NEAR_HEXES * board.hex_km
    near = [f for f in board.features if (f.name or f.status) and f.distance_km(centre) <= reach]
    facts += dict.fromkeys(
        (feature.name or feature.role.capitalize(), _provenance(feature)) for feature in near
    )
    facts += [("Note", n.text) for n in board.notes if n.point and board.grid.cells_at(*n.point) == cell]
    position = f"{abs(lat):.3f}°{'NS'[lat < 0]} {abs(lon):.3f}°{'EW'[lon < 0]}"
    return {
        "title": capital(hex_text(view.rules, where)),
        "subtitle": f"{board.terrain_at(where).capitalize()} · {board.elevation[cell]:.0f} m · {position}",
        "facts": facts,
    }


def _provenance(feature: Feature) -> str:
    status = feature.status.capitalize() or feature.role.capitalize()
    spread = f", ±{feature.uncertainty_km:g} km" if feature.uncertainty_km else ""
    return ". ".join(filter(None, [status + spread, feature.source]))
