"""The map's inks. A style is a list of passes, painted in order, that any painter can follow.

A pass may have `fill`, `stroke`, `alpha`, `width` and `dash` (in pixels), `hatch` (an angle), `arrow`,
`inside` (stroke only within the area), `smooth`, `butt` (square dashes), `on_rail`, `dial`, `scale`, and
`from_px` and `to_px` (the hex sizes on screen between which it shows).
The colour "side" is the shape's side's.
A sign is a style whose passes have a `path`, in SVG syntax, within a box of about ±10.
"""

from typing import Any

Style = list[dict[str, Any]]

PAPER = "#f6f0de"
INK = "#2f2a24"
WATER = "#4b8fb5"
BROWN = "#8a6239"
AMBER = "#ffc53d"
_RED = "#d01c1c"

# Ground tints, from the lowest ground on a board to the highest.
HEIGHT_TINTS = ("#f3efdb", "#efe8cb", "#e6dab4", "#dcc99c", "#d0b688", "#c2a37a")
WOOD_TINT = "#a9bf8b"
# A formation's counters and its name share one of these.
TINTS = ("#fffaf0", "#ffe08a", "#b9e3f5", "#c4e8b0", "#f7c6dc", "#d9ccf5", "#ffc9a0", "#cfcfc4", "#a8e6d7")
# The sizes of hex from which the map shows units and not formations, and from which it shows everything.
UNITS_PX, EVERYTHING_PX = 20, 64

_DISC = "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0"
_STAR = "M0-11L3.2-3.9 10.9-3.4 5.1 1.8 6.8 9.2 0 5.3-6.8 9.2-5.1 1.8-10.9-3.4-3.2-3.9Z"
_BASTIONS = "M-9-9L-3-6H3L9-9 6-3V3L9 9 3 6H-3L-9 9-6 3V-3Z"
_BURST = "M0-11L2-5 8-8 5-2 11 0 5 2 8 8 2 5 0 11-2 5-8 8-5 2-11 0-5-2-8-8-2-5Z"
_CROSS = "M-7-7L7 7M7-7L-7 7"
_HOUSES = "M-8-6h6v5h-6zM1-8h5v7h-5zM-6 2h5v5h-5zM2 2h7v4h-7z"
_DUNES = "M-9 0Q-4-6 1 0M0 7Q5 1 10 7M5-5h.1M8-2h.1M-6 5h.1M-3 8h.1M1-8h.1"
_PLANE = "M0-10L1.6-3 10 1V3L1.4 2 1 7 4 9V10H-4V9L-1 7-1.4 2-10 3V1L-1.6-3Z"
_TREES = "M-8 3a3.4 3.4 0 1 0 .1 0zM1-7a3.4 3.4 0 1 0 .1 0zM6 2a3.4 3.4 0 1 0 .1 0z"
_ARROW = "M-14-4H4V-9L14 0 4 9V4H-14Z"
_KEY = {"stroke": "side", "width": 1.8}
_RECORDED = {"stroke": "side", "alpha": 0.85}
_WAITING = {"stroke": "side", "alpha": 0.6, "width": 1.1, "dash": [5, 4], "butt": True}

STYLES: dict[str, Style] = {
    # Terrain: a wash over its hexes, and a sign in each.
    "hill": [{"fill": "#b98f55", "alpha": 0.16}, {"stroke": BROWN, "alpha": 0.3, "width": 0.7}],
    "hill sign": [
        {"path": "M-10 5Q-4-8 2 5M0 1Q5-6 10 5", "stroke": BROWN, "alpha": 0.5, "width": 1.4, "from_px": 24}
    ],
    "forest": [{"fill": "#6f9c5a", "alpha": 0.36}],
    "forest sign": [{"path": _TREES, "fill": "#4d7a43", "alpha": 0.55, "from_px": 20}],
    "marsh": [{"fill": "#7fb5a8", "alpha": 0.3}],
    "marsh sign": [
        {
            "path": "M-9 5H9M-5 9H5M0 3V-6M-3 3L-6-3M3 3L6-3",
            "stroke": "#3d7f85",
            "alpha": 0.65,
            "width": 1.3,
            "from_px": 18,
        }
    ],
    "town": [{"fill": "#8d7b6c", "alpha": 0.2}],
    "town sign": [{"path": _HOUSES, "fill": "#5b4a3e", "alpha": 0.85}],
    "water": [{"fill": "#b3d3e0"}, {"stroke": WATER, "width": 1}],
    "dunes": [{"fill": "#e9c46a", "alpha": 0.3}],
    "dunes sign": [{"path": _DUNES, "stroke": "#a9772b", "alpha": 0.6, "width": 1.6, "from_px": 12}],
    # What is printed on the board.
    "contour": [{"stroke": BROWN, "alpha": 0.24, "width": 0.6, "from_px": 11}],
    "grid": [
        {"stroke": "#6b5b45", "alpha": 0.08, "width": 0.7, "from_px": 7, "to_px": UNITS_PX},
        {"stroke": "#6b5b45", "alpha": 0.17, "width": 0.7, "from_px": UNITS_PX},
    ],
    "river hexside": [{"stroke": "#8fc3dc", "alpha": 0.55, "width": 5, "from_px": 22}],
    "river": [{"stroke": "#cfe5ee", "width": 5}, {"stroke": WATER, "width": 2.4}],
    "river reconstructed": [
        {"stroke": "#cfe5ee", "width": 3.6},
        {"stroke": WATER, "width": 1.6, "dash": [9, 3]},
    ],
    "road": [{"stroke": "#fffaf0", "alpha": 0.7, "width": 3}, {"stroke": "#a8794a", "width": 1.3}],
    "road reconstructed": [
        {"stroke": "#fffaf0", "alpha": 0.7, "width": 3},
        {"stroke": "#a8794a", "width": 1.2, "dash": [6, 3]},
    ],
    "rail": [{"stroke": INK, "width": 3.2}, {"stroke": "#fffdf5", "width": 1.5, "dash": [6, 8]}],
    "rail reconstructed": [
        {"stroke": INK, "width": 1.1},
        {"stroke": INK, "width": 5, "dash": [1, 7], "butt": True},
    ],
    "border": [
        {"stroke": "#b07aa8", "alpha": 0.35, "width": 7},
        {"stroke": "#5e3a5a", "width": 1.4, "dash": [9, 4, 1, 4]},
    ],
    "trench": [{"stroke": "#7a3f2a", "alpha": 0.85, "width": 1.3}],
    "escarpment hexside": [{"stroke": "#b98f55", "alpha": 0.4, "width": 5, "from_px": 22}],
    "escarpment": [{"stroke": "#6d4a27", "alpha": 0.9, "width": 1.2}],
    "border hexside": [{"stroke": "#b07aa8", "alpha": 0.3, "width": 3, "from_px": 22}],
    "measure": [{"stroke": PAPER, "alpha": 0.7, "width": 4}, {"stroke": INK, "width": 2, "dash": [0.1, 5]}],
    "outline": [{"stroke": "#5b4a3e", "width": 1.8}],
    "bridge": [
        {"path": "M-7-4H7V4H-7Z", "fill": PAPER},
        {"path": "M-10-7L-7-4H7L10-7M-10 7L-7 4H7L10 7", "stroke": INK, "width": 2},
    ],
    "broken bridge": [
        {"path": "M-10-7L-7-4H-4M4-4H7L10-7M-10 7L-7 4H-4M4 4H7L10 7", "stroke": INK, "width": 2}
    ],
    "height": [{"path": "M0-6L6 5H-6Z", "fill": BROWN}],
    "pass": [{"path": "M-6-7Q0 0-6 7M6-7Q0 0 6 7", "stroke": BROWN, "width": 2.4}],
    "site": [{"path": "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "fill": PAPER, "stroke": "#5b4a3e", "width": 1.8}],
    "fort": [{"path": _BASTIONS, "fill": "side", "stroke": PAPER, "width": 1.4, "alpha": 0.85}],
    "objective": [{"path": _STAR, "fill": AMBER, "stroke": INK, "width": 1.3}],
    "supply": [
        {"path": _DISC, "fill": "side", "stroke": PAPER, "width": 1.6},
        {"path": "M-5.5-4.5H5.5V4.5H-5.5ZM-5.5 1H5.5", "stroke": PAPER, "width": 1.6},
    ],
    "exit": [
        {"path": "M-10-10H10V10H-10Z", "fill": PAPER, "stroke": "side", "width": 1.8},
        {"path": "M-7-2.4H0V-6.5L7.5 0 0 6.5V2.4H-7Z", "fill": "side"},
    ],
    "note": [
        {"path": "M0-10L10 8H-10Z", "fill": AMBER, "stroke": INK, "width": 1.3},
        {"path": "M0-3V2M0 5V5.2", "stroke": INK, "width": 2},
    ],
    # Overlays. Each has a line or a texture of its own, so none depends on colour.
    "zone": [
        {"fill": "side", "alpha": 0.09},
        {"stroke": "side", "alpha": 0.35, "width": 0.8, "from_px": UNITS_PX},
    ],
    "supplied": [
        {"stroke": "#1f9e7a", "alpha": 0.13, "width": 9, "inside": True},
        {"stroke": "#0b7a5c", "alpha": 0.7, "width": 1.2, "dash": [0.1, 4]},
    ],
    "reach": [
        {"stroke": "side", "alpha": 0.1, "width": 9, "inside": True},
        {"stroke": "side", "alpha": 0.65, "width": 1.2, "dash": [0.1, 4]},
    ],
    "hinterland": [{"fill": "side", "alpha": 0.2}],
    "truck zone": [{"fill": "#0b7a5c", "alpha": 0.2, "hatch": -45}],
    "fire zone": [{"fill": "side", "alpha": 0.06}, {"stroke": "side", "alpha": 0.3, "width": 0.8}],
    "sector": [{"fill": "side", "alpha": 0.18, "hatch": 45}],
    "sight": [{"fill": "#fff3a0", "alpha": 0.5}, {"stroke": "#9a7b00", "width": 1.6}],
    "legal": [{"fill": "#ffffff", "alpha": 0.5}, {"stroke": INK, "alpha": 0.8, "width": 1.3, "dash": [4, 3]}],
    "fog": [{"fill": "#6a6070", "alpha": 0.13}, {"stroke": "#6a6070", "alpha": 0.22, "width": 0.8}],
    "radius": [
        {"fill": "side", "alpha": 0.025},
        {"stroke": "side", "alpha": 0.5, "width": 1.1, "dash": [6, 4]},
    ],
    "halo": [{"fill": "side", "alpha": 0.18, "hatch": 45}, {"stroke": "side", "alpha": 0.25, "width": 0.6}],
    "deployment": [{"fill": "side", "alpha": 0.1}, {"stroke": "side", "width": 2, "dash": [2, 5]}],
    "live": [{"stroke": "#14b886", "alpha": 0.4, "width": 7, "on_rail": True}],
    "dead": [{"stroke": "#8d8478", "alpha": 0.3, "width": 7, "dash": [2, 4], "butt": True, "on_rail": True}],
    "cut": [
        {"path": _CROSS, "stroke": "#ffffff", "width": 7.5},
        {"path": _CROSS, "stroke": _RED, "width": 4},
    ],
    "depot": [
        {"path": _DISC, "fill": PAPER, "stroke": INK, "width": 1.8},
        {"path": "M-9.5 3A10 10 0 0 0 9.5 3Z", "fill": "side", "stroke": INK, "width": 1.4},
    ],
    # Orders and fighting.
    "route": [
        {"stroke": "side", "alpha": 0.4, "width": 0.9, "smooth": True, "to_px": UNITS_PX},
        {"stroke": "#ffffff", "alpha": 0.45, "width": 3, "smooth": True, "from_px": UNITS_PX},
        {"stroke": "side", "alpha": 0.8, "width": 1.4, "arrow": 8, "smooth": True, "from_px": UNITS_PX},
    ],
    "preview": [
        {"stroke": "#ffffff", "alpha": 0.9, "width": 5, "smooth": True},
        {"stroke": INK, "width": 2, "dash": [5, 5], "arrow": 10, "smooth": True},
    ],
    "fire": [{"stroke": "side", "width": 1.6, "dash": [0.1, 4], "from_px": UNITS_PX}],
    "attack": [{"stroke": INK, "width": 6, "from_px": UNITS_PX}, {"stroke": AMBER, "width": 3.5}],
    "burst": [{"path": _BURST, "fill": AMBER, "stroke": "#7a3d00", "width": 1.2}],
    "timer": [{"path": _DISC, "fill": "#fffdf5", "stroke": INK, "width": 1.2, "dial": "side"}],
    "trail": [{"stroke": "side", "alpha": 0.25, "width": 4, "smooth": True, "from_px": UNITS_PX}],
    "aim": [
        {"stroke": "#ffffff", "alpha": 0.7, "width": 4},
        {"stroke": INK, "width": 1.6, "dash": [2, 4], "arrow": 9},
    ],
    "shot": [
        {"stroke": AMBER, "alpha": 0.7, "width": 1.2, "to_px": UNITS_PX},
        {"stroke": AMBER, "alpha": 0.7, "width": 3, "from_px": UNITS_PX},
        {"stroke": "side", "width": 1.2, "arrow": 7, "from_px": UNITS_PX},
    ],
    "miss": [
        {"path": _BURST, "fill": "#fffdf5", "stroke": "#7d7468", "width": 1, "alpha": 0.75, "scale": 0.6}
    ],
    "chance": [{"path": _DISC, "fill": "#fffdf5", "stroke": _RED, "width": 2}],
    "plane": [{"path": _PLANE, "fill": "side", "stroke": "#ffffff", "width": 1}],
    "dug": [{"path": "M-11 5h3v4h4v-4h4v4h4v-4h4v4h3", "stroke": "#5a3218", "width": 2}],
    "flag": [{"path": "M-4 10V-10L8-5-4 0", "fill": "side", "stroke": INK, "width": 1.2}],
    "arrival": [{"path": "M0-12L12 0 0 12-12 0Z", "fill": "#fffdf5", "stroke": "side", "width": 2.2}],
    "waypoint": [{"path": _DISC, "fill": "#fffdf5", "stroke": INK, "width": 2}],
    "front": [
        {"stroke": PAPER, "alpha": 0.8, "width": 11, "smooth": True},
        {"stroke": "side", "width": 7, "smooth": True},
    ],
    "advance": [
        {"stroke": PAPER, "alpha": 0.7, "width": 7, "smooth": True},
        {
            "stroke": "side",
            "alpha": 0.8,
            "width": 4,
            "dash": [10, 7],
            "butt": True,
            "arrow": 19,
            "smooth": True,
        },
    ],
    "record": [{"stroke": "side", "alpha": 0.55, "width": 9, "dash": [12, 8], "butt": True, "smooth": True}],
    "recorded": [{"fill": "side", "alpha": 0.1}, {**_RECORDED, "width": 2, "dash": [0.1, 5]}],
    "recorded centre": [{"stroke": PAPER, "alpha": 0.8, "width": 5}, {**_RECORDED, "width": 2.4}],
    "recorded way": [{**_RECORDED, "alpha": 0.3, "width": 3}],
    "recorded key": [
        {"path": _DISC, **_RECORDED, "width": 2, "dash": [0.1, 5]},
        {"path": "M-4 0H4M0-4V4", **_RECORDED, "width": 2},
    ],
    "goal": [{"fill": AMBER, "alpha": 0.25}, {"stroke": "#8a5a00", "width": 2.5, "dash": [8, 4]}],
    "elsewhere": [{"stroke": "side", "alpha": 0.8, "width": 1.4, "dash": [1, 4]}],
    "unseen": [{"fill": AMBER, "alpha": 0.9}, {"stroke": AMBER, "width": 20}, {"stroke": INK, "width": 1}],
    "chosen": [{"stroke": AMBER, "alpha": 0.45, "width": 15, "smooth": True}],
    "picked": [{"stroke": "#ffffff", "width": 4.5}, {"stroke": INK, "width": 2}],
    # Directives, and fronts.
    "axis": [{"fill": PAPER, "alpha": 0.35}, {"stroke": "side", "alpha": 0.85, "width": 1.6}],
    "axis of attack": [{"fill": "side", "alpha": 0.16}, {"stroke": "side", "alpha": 0.85, "width": 1.6}],
    "position": [
        {"stroke": PAPER, "alpha": 0.6, "width": 4.5},
        {"stroke": "side", "alpha": 0.9, "width": 2.2},
    ],
    "line to reach": [{"stroke": "side", "alpha": 0.9, "width": 3, "dash": [10, 5], "butt": True}],
    "solid": [{"fill": "side", "alpha": 0.7}],
    "axis waiting": [{"fill": PAPER, "alpha": 0.3}, _WAITING],
    "axis of attack waiting": [{"fill": "side", "alpha": 0.08}, _WAITING],
    "position waiting": [_WAITING],
    "line to reach waiting": [_WAITING],
    "solid waiting": [{"fill": "side", "alpha": 0.3}],
    "marked": [{"stroke": AMBER, "alpha": 0.6, "width": 8}],
    "hold key": [{"path": "M-14 4H14M-12 4l3-7 3 7M-3 4l3-7 3 7M6 4l3-7 3 7", **_KEY, "fill": "side"}],
    "advance key": [{"path": _ARROW, **_KEY}],
    "attack key": [
        {"path": _ARROW, "fill": "side", "alpha": 0.25},
        {"path": _ARROW, **_KEY},
        {"path": "M4-9L14 0 4 9 8 0Z", "fill": "side"},
    ],
    "screen key": [{"path": "M2-3H8L5 3H15M11 0L15 3 11 6M-2-3H-8L-5 3H-15M-11 0L-15 3-11 6", **_KEY}],
    "reserve key": [{"path": "M-13 0a13 8 0 1 0 26 0a13 8 0 1 0-26 0", **_KEY}],
    "withdraw key": [{"path": "M-14 8h6M-3 8h6M8 8h6M-6-9V4M-10-1L-6 4-2-1M6-9V4M2-1L6 4 10-1", **_KEY}],
    "front line": [
        {"stroke": PAPER, "alpha": 0.7, "width": 7, "smooth": True, "to_px": UNITS_PX},
        {"stroke": "side", "alpha": 0.9, "width": 4.5, "smooth": True, "to_px": UNITS_PX},
        {"stroke": "side", "alpha": 0.3, "width": 5, "smooth": True, "from_px": UNITS_PX},
    ],
    "front gap": [{"stroke": "side", "alpha": 0.55, "width": 2.4, "dash": [0.1, 6]}],
}

# Signs that sit above the counters, and the corner of the counter at which each does.
PINNED = {
    "miss": (0.68, 0.5),
    "chance": (0.55, -0.55),
    "plane": (0, -0.8),
    "flag": (0.55, -0.7),
    "timer": (0.55, -0.55),
    "burst": (0.68, 0.5),
    "cut": (0, 0),
    "waypoint": (0, 0),
    "arrival": (0, 0),
    "objective": (-0.55, -0.62),
}

LABELS: dict[str, dict[str, Any]] = {
    "city": {"size": 16, "weight": 700, "caps": True, "colour": INK, "from_px": 0},
    "town": {"size": 13.5, "weight": 700, "colour": INK, "from_px": 0},
    "measure": {"size": 12, "weight": 700, "colour": INK, "from_px": 0},
    "summit": {"size": 12.5, "weight": 700, "italic": True, "colour": "#5a3a1a", "from_px": 0},
    "village": {"size": 11.5, "weight": 400, "colour": INK, "from_px": 9},
    "river": {"size": 13, "weight": 400, "italic": True, "colour": "#2b6b92", "from_px": 0},
    "height": {"size": 11, "weight": 400, "italic": True, "colour": "#6d4a27", "from_px": 18},
    "pass": {"size": 11, "weight": 400, "italic": True, "colour": "#6d4a27", "from_px": 12},
    "region": {"size": 13, "weight": 400, "italic": True, "caps": True, "colour": "#7a6a55", "from_px": 0},
    "site": {"size": 10.5, "weight": 400, "italic": True, "colour": "#554b40", "from_px": 24},
    "hamlet": {"size": 10.5, "weight": 400, "colour": "#554b40", "from_px": 20},
}

BADGES: dict[str, dict[str, str]] = {
    "offensive": {
        "label": "Offensive posture",
        "fill": AMBER,
        "ink": INK,
        "path": "M-5 1L0-5 5 1M-5 6L0 0 5 6",
    },
    "unsupplied": {"label": "Out of supply", "fill": "#ffffff", "ink": _RED, "path": "M-5-5L5 5M5-5L-5 5"},
    "uncommanded": {"label": "Out of command", "fill": INK, "ink": "#ffffff", "path": "M0-6V1M0 5.6V5.8"},
    "tired": {"label": "Tired", "fill": "#ffffff", "ink": INK, "path": "M-4-4H4L-4 4H4"},
    "shaken": {"label": "Shaken", "fill": _RED, "ink": "#ffffff", "path": "M2-6L-3 0H3L-2 6"},
    "no_shells": {"label": "Out of shells", "fill": "#ffffff", "ink": _RED, "path": "M-3 5V-1L0-5 3-1V5Z"},
    "hidden": {
        "label": "Hidden",
        "fill": "#3d6b4a",
        "ink": "#ffffff",
        "path": "M-6-2Q0 5 6-2M-4 3L-5 5M4 3L5 5",
    },
    "suppressed": {"label": "Suppressed", "fill": AMBER, "ink": INK, "path": "M-5-3L0 4 5-3"},
    "entrenched": {"label": "Entrenched", "fill": "#7a4a28", "ink": "#ffffff", "path": "M-6-3H-3V3H3V-3H6"},
    "held_back": {"label": "Held back", "fill": INK, "ink": "#ffffff", "path": "M-3-4V4M3-4V4"},
    "ordered": {"label": "On a mission", "fill": "#0b7a5c", "ink": "#ffffff", "path": "M-5 0L-1 4 5-4"},
    "rearming": {"label": "Rearming", "fill": "#ffffff", "ink": INK, "path": "M0-5V0L4 3"},
}

LEGEND = {
    "clear": "Clear",
    "hill": "Hill",
    "forest": "Forest",
    "marsh": "Marsh",
    "town": "Town or village",
    "water": "Water",
    "dunes": "Dunes",
    "escarpment": "Escarpment",
    "river": "River",
    "river reconstructed": "River, reconstructed",
    "bridge": "Bridge",
    "road": "Road",
    "road reconstructed": "Road, reconstructed",
    "rail": "Railway",
    "rail reconstructed": "Railway, reconstructed",
    "border": "Border",
    "measure": "Distance",
    "trench": "Trenches, reconstructed",
    "fort": "Fort",
    "depot": "Depot",
    "supply": "Source of supply",
    "exit": "Exit",
    "objective": "Objective",
    "note": "Fault in the layers",
}
