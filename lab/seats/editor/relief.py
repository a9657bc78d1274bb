"""The Map tab's relief: raising and lowering the ground, and loading heights."""

from pathlib import Path

from lab.base.errors import collected_warnings
from lab.board.raising import raised
from lab.seats import forms
from lab.seats.editor.draft import Draft
from lab.seats.editor.own_forms import sight_switch
from lab.seats.forms import Data
from lab.seats.messages.base import Message
from lab.seats.messages.editor import Stroke

TOOLS = ("raise", "lower")
_STEPS_METRES = (5, 10, 20, 50, 100)


def section(draft: Draft) -> Data:
    low, high = draft.scenario.board.elevation.min(), draft.scenario.board.elevation.max()
    ground = f"runs from {low:.0f} to {high:.0f} m" if high > low else "is level"
    held = (
        draft.option_buttons("metres", [(metres, f"{metres} m") for metres in _STEPS_METRES]),
        draft.brushes(),
    )
    return forms.section(
        "Relief",
        forms.buttons(draft.tool_button("Raise the ground", "raise"), draft.tool_button("Lower it", "lower")),
        *(held if draft.toolbox.tool in TOOLS else ()),
        forms.upload("Load heights…", "", {"as": "heights"}, several=True),
        *sight_switch(draft),
        forms.text(f"The ground {ground}. View as a side to see what is hidden from it."),
    )


def gesture(draft: Draft) -> tuple[str, str]:
    return "brush", f"Drag to {draft.toolbox.tool} the ground by {draft.toolbox.metres} m."


def act(draft: Draft, message: Message) -> None:
    scenario, toolbox, grid = draft.scenario, draft.toolbox, draft.scenario.board.grid
    if isinstance(message, Stroke):
        covered = grid.hex_set(grid.cover((cell, toolbox.brush) for cell in message.cells))
        is_up = toolbox.tool == "raise"
        with draft.undo.step("raising the ground" if is_up else "lowering the ground"):
            scenario.board = raised(scenario.board, covered, toolbox.metres if is_up else -toolbox.metres)


def receive(draft: Draft, paths: list[Path]) -> None:
    from lab.geo.readers.raster_files import COMPANIONS
    from lab.geo.regrid.rescale import with_elevation

    # A raster finds its .hdr or .prj beside it.
    paths = [path for path in paths if not COMPANIONS.search(path.name)] or paths
    old = draft.scenario.board
    with collected_warnings() as notes, draft.undo.step("loading heights"):
        draft.scenario.board = board = with_elevation(old, paths)
    span = f"The ground now runs from {board.elevation.min():.0f} to {board.elevation.max():.0f} m."
    draft.say("\n".join(dict.fromkeys([span, *notes, *(n.text for n in board.notes[len(old.notes) :])])))
