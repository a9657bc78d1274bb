"""The inks of a designer's own terrains, in the form of `lab.draw.styles`."""

from lab.board.board import Board
from lab.board.terrain import TERRAINS
from lab.draw.styles import INK, LEGEND, STYLES, Style

_LIKE = {"trees": "forest", "reeds": "marsh", "houses": "town", "hills": "hill", "dunes": "dunes"}
_STROKES = {
    "walls": "M-3 8H-9V-8H9V8H3M-9-3H-3V-8M9-2H4V3H9",
    "rocks": "M-10 6L-6-1-2 6ZM0 8L5-1 10 8ZM-3-2L1-9 5-2",
    "dots": "M-6-5h.1M3-7h.1M-1 0h.1M8 0h.1M-7 5h.1M3 7h.1",
    "crops": "M-8-7V-1M-3-7V-1M2-7V-1M-2 2V8M3 2V8M8 2V8",
    "hedges": "M-10-3H10M-10 5H10M-4-9V-3M4-3V5M-2 5V10",
}


def terrain_style(name: str) -> str:
    """The name of a terrain's wash. With " sign" added, it is that of its pattern.

    A designer may call a terrain anything, such as "road", or "fort sign".
    """
    return name if name in TERRAINS else f"terrain ({name})"


def terrain_styles(board: Board) -> dict[str, Style]:
    styles: dict[str, Style] = {}
    for own in board.terrain_types:
        key, ink = terrain_style(own.name), {"alpha": 0.6, "from_px": 12}
        styles[key] = [
            {"fill": own.colour, "alpha": 0.45},
            {"stroke": own.colour, "alpha": 0.8, "width": 0.8},
        ]
        if own.pattern in _LIKE:
            [sign] = STYLES[f"{_LIKE[own.pattern]} sign"]
            styles[f"{key} sign"] = [{**sign, **ink, "fill" if "fill" in sign else "stroke": INK}]
        elif own.pattern in _STROKES:
            width = 2.6 if own.pattern == "dots" else 1.5
            styles[f"{key} sign"] = [{"path": _STROKES[own.pattern], "stroke": INK, "width": width, **ink}]
    return styles


def legend_labels(board: Board) -> dict[str, str]:
    """`LEGEND`, with the board's own terrains after the usual ones."""
    own = {terrain_style(each.name): each.name[0].upper() + each.name[1:] for each in board.terrain_types}
    return {**{name: LEGEND[name] for name in TERRAINS}, **own, **LEGEND}
