"""The Map tab: terrain, lines, names and the scan under them."""

import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from lab.base.errors import BadInputError, collected_warnings
from lab.board.board import Board
from lab.board.hexes import link
from lab.draw.styles import LABELS
from lab.seats import forms
from lab.seats.editor import own_forms, relief
from lab.seats.editor.draft import Draft
from lab.seats.forms import Data
from lab.seats.messages import editor as m
from lab.seats.messages.base import Message
from lab.seats.messages.page import Click

# Each line's label, and how it is drawn: along hexsides, from hex to hex, or across one hexside.
LINES = {
    "river": ("River", "sides"),
    "road": ("Road", "path"),
    "rail": ("Railway", "path"),
    "bridge": ("Bridge", "edge"),
    "border": ("Border", "sides"),
    "escarpment": ("Escarpment", "sides"),
    "trench": ("Trench line", "path"),
    "measure": ("Distance", "path"),
}
_ANNOTATIONS = ("trench", "measure")
_MOST_RISE_METRES = 500
_AREA = {"do": "dialog", "name": "atlas", "regrid": True}


def sections(draft: Draft) -> list[Data]:
    toolbox, board = draft.toolbox, draft.scenario.board
    terrains = [own_forms.terrain_button(draft, name) for name in board.terrain_names]
    held = toolbox.kind if toolbox.tool == "paint" else ""
    lines = [draft.tool_button(label, "line", name, swatch=name) for name, (label, _) in LINES.items()]
    kinds = [(kind, kind) for kind in LABELS if kind not in ("river", "measure")]
    return [
        forms.section(
            "Terrain",
            forms.buttons(*terrains, layout="palette"),
            draft.brushes() if held else None,
            forms.buttons(
                own_forms.add_button("New terrain…", "terrain"), own_forms.edit_button(draft, "terrain", held)
            ),
        ),
        forms.section(
            "Lines and names",
            forms.buttons(*lines, draft.tool_button("Name", "label", swatch="site"), layout="palette"),
            *(
                (
                    draft.option_buttons("erase", [(False, "Draw"), (True, "Erase")]),
                    None if toolbox.erase else draft.option_field("Name", "line_name", live=True),
                )
                if toolbox.tool in ("line", "label")
                else ()
            ),
            draft.option_field("Kind", "label_kind", "choice", choices=kinds)
            if toolbox.tool == "label" and not toolbox.erase
            else None,
        ),
        relief.section(draft),
        *([_thresholds(board)] if board.thresholds else []),
        _scan(draft),
        forms.section(
            "Area",
            forms.text(f"{board.cols} × {board.rows} hexes, each {board.hex_km:g} km across."),
            forms.buttons(forms.button("Change area, hexes or layers…", _AREA)),
        ),
    ]


def _thresholds(board: Board) -> Data:
    sliders = []
    for name, value in board.thresholds.items():
        metres = name == "rise"
        scale = (
            {"min": 2, "max": max(_MOST_RISE_METRES, value), "step": 1, "unit": "m"}
            if metres
            else {"min": 0.01, "max": 1, "step": 0.01, "unit": "%"}
        )
        label = "Rise of a hill" if metres else forms.title(name)
        sliders.append(forms.field(label, value, {"do": "threshold", "name": name}, "slider", **scale))
    note = (
        "How much of a hex a layer must cover, and how far a hill must rise. Painted hexes stay as they are."
    )
    return forms.section("Thresholds", forms.text(note), *sliders, folded=False)


def _scan(draft: Draft) -> Data:
    if underlay := draft.scenario.underlay:
        return forms.section(
            "Scanned map",
            forms.text(underlay.name),
            forms.field("Opacity", draft.toolbox.opacity, {"do": "hold", "name": "opacity"}, "slider")
            | {"min": 0, "max": 1, "step": 0.05, "unit": "%"},
            forms.buttons(forms.button("Remove the scan", {"do": "drop_scan"})),
        )
    return forms.section(
        "Scanned map",
        forms.text("Lay a period map under the hexes, to trace from. A GeoTIFF or a KMZ needs no corners."),
        draft.option_field("Corners", "corners", live=True, placeholder="west, south, east, north"),
        forms.upload("Choose a scan…", ".tif,.tiff,.png,.jpg,.jpeg,.webp,.jp2,.kmz,.zip", {"as": "scan"}),
        forms.text("For a scan with a world file, or with no known corners:"),
        forms.buttons(forms.button("Tie a scan by points…", _AREA)),
        folded=True,
    )


def gesture(draft: Draft) -> tuple[str, str]:
    """How the chosen tool is used, and the hint that says so."""
    toolbox = draft.toolbox
    if toolbox.tool == "paint":
        return "brush", f"Drag to paint {toolbox.kind}." + " No unit can enter it." * (
            toolbox.kind == "water"
        )
    if toolbox.erase:
        return "brush", f"Drag over {'names' if toolbox.tool == 'label' else 'the line'} to erase."
    if toolbox.tool == "label":
        return "", "Type the name, and click its hex."
    label, way = LINES[toolbox.kind]
    hints = {
        "sides": f"Drag along hexsides to draw the {label.lower()}.",
        "path": f"Drag from hex to hex to draw the {label.lower()}.",
        "edge": "Click a river's hexside to bridge it.",
    }
    return way, hints[way]


def act(draft: Draft, message: Message) -> None:
    scenario, toolbox = draft.scenario, draft.toolbox
    board, to_hex = scenario.board, scenario.board.grid.hex
    match message:
        case m.SetThreshold(name=name, value=value):
            with draft.undo.step(f"the {name} threshold", continues=True):
                scenario.board = board.with_thresholds({name: value})
        case m.DropScan():
            with draft.undo.step("removing the scan"):
                scenario.underlay = None
        case Click(at=cell):
            if not toolbox.line_name:
                raise BadInputError("Type the name first, in the panel.")
            with draft.undo.step("the name"):
                scenario.board = board.with_label(to_hex(cell), toolbox.line_name, toolbox.label_kind)
        case m.Stroke(cells=cells) if toolbox.tool == "paint":
            covered = board.grid.hex_set(board.grid.cover((cell, toolbox.brush) for cell in cells))
            with draft.undo.step(f"painting {toolbox.kind}"):
                scenario.board = board.with_terrain(covered, toolbox.kind)
        case m.Stroke(cells=cells) if toolbox.erase:
            with draft.undo.step("erasing"):
                scenario.board = _erased(board, "label" if toolbox.tool == "label" else toolbox.kind, cells)
        case m.Stroke(cells=cells, sides=sides) if toolbox.tool == "line":
            with draft.undo.step(f"drawing the {LINES[toolbox.kind][0].lower()}"):
                scenario.board = _drawn(board, toolbox.kind, cells, sides, toolbox.line_name)
            built = sorted(scenario.board.pairs_of("bridge") - board.pairs_of("bridge"))
            if built and toolbox.kind != "bridge":
                where = board.describe(built[0][0]) + f" and {len(built) - 1} more" * (len(built) > 1)
                draft.say(f"Bridged the crossing at {where}. To leave a ford, use Bridge ▸ Erase.")


def _drawn(board: Board, kind: str, cells: list[int], sides: list[tuple[int, int]], name: str) -> Board:
    grid = board.grid
    hexes = [grid.hex(cell) for cell in cells]
    if len(set(cells)) < 2 if LINES[kind][1] == "path" else not sides:
        raise BadInputError("Hold the button down, and drag along the line.")
    if kind in _ANNOTATIONS:
        return board.with_annotation([hexes[0], hexes[-1]] if kind == "measure" else hexes, kind, name)
    rivers = board.sides_of("river")
    if LINES[kind][1] == "path":
        board = board.with_line(kind, pairwise(hexes), name)
    else:
        if kind == "bridge" and any((min(pair), max(pair)) not in rivers for pair in sides):
            raise BadInputError("There is no river on that hexside. Click where the river runs.")
        board = board.with_line(kind, [(grid.hex(a), grid.hex(b)) for a, b in sides], name)
    if kind not in ("river", "road", "rail"):
        return board
    # As in gridding, there is a bridge wherever a road or railway meets a river, whichever came first.
    drawn = {link(a, b) for a, b in (sides if kind == "river" else pairwise(cells))}
    crossed = drawn & (board.crossings("road") | board.crossings("rail"))
    board = board.with_bridge([(grid.hex(a), grid.hex(b)) for a, b in crossed])
    # A gap that gridding noted is mended by drawing through it.
    touched = {*cells, *(cell for pair in sides for cell in pair)}
    notes = [
        n for n in board.notes if not (n.point and kind in n.text and grid.cells_at(*n.point) in touched)
    ]
    return replace(board, notes=tuple(notes))


def _erased(board: Board, kind: str, cells: list[int]) -> Board:
    grid = board.grid
    if kind == "label":
        return board.without_labels(map(grid.hex, cells))
    if kind in _ANNOTATIONS:
        return board.without_annotations([grid.hex(cell) for cell in cells])
    pairs = [(grid.hex(cell), grid.hex(n)) for cell in set(cells) for n in grid.neighbours[cell]]
    if kind in ("road", "rail") and len(set(cells)) > 1:
        links = board.pairs_of(kind)
        along = [(a, b) for a, b in pairwise(cells) if (min(a, b), max(a, b)) in links]
        # A stroke along the line takes just that stretch, and spares the junctions at its ends.
        pairs = [(grid.hex(a), grid.hex(b)) for a, b in along] or pairs
    return board.without(kind, pairs)


def receive(draft: Draft, path: Path) -> None:
    from lab.geo.readers.scans import read_underlay

    try:
        numbers = [
            float(part) for part in re.split(r"[\s,;]+", draft.toolbox.corners.replace("−", "-")) if part
        ]
    except ValueError:
        numbers = [0]
    if len(numbers) not in (0, 4, 8):
        raise BadInputError("Give the corners in degrees: west, south, east, north, or four lon, lat pairs.")
    corners = list(zip(numbers[::2], numbers[1::2], strict=True)) if len(numbers) == 8 else numbers or None
    with collected_warnings() as notes, draft.undo.step("the scan"):
        draft.scenario.underlay = read_underlay(path, draft.scenario.board.grid, corners)
    draft.say("\n".join(notes))
