"""What a recipe would make, said before the designer accepts it."""

from typing import Any

from lab.base.errors import LabError
from lab.board.board import Board
from lab.board.hexes import COLUMN_PITCH
from lab.geo.readers.roles import RASTER_ROLES
from lab.geo.readers.shipped_layers import REGIONS, share_covered
from lab.seats.dialogs.atlas.recipe import Recipe
from lab.seats.dialogs.atlas.sources import ROLE_LABELS, SCAN
from lab.seats.dialogs.atlas.uploads import without_code


def size(recipe: Recipe) -> dict[str, Any]:
    try:
        grid = recipe.grid
    except LabError as error:
        return {"refusal": str(error)}
    km = [round(hexes * grid.hex_km, 1) for hexes in (grid.cols * COLUMN_PITCH, grid.rows)]
    return {"cols": grid.cols, "rows": grid.rows, "km": km}


def advice(recipe: Recipe) -> list[str]:
    if recipe.whole_board:
        return ["The board comes whole from its GeoPackage, with its own area and hexes and no other layer."]
    if not recipe.bounds or "refusal" in size(recipe):
        return []
    if recipe.ground:
        return ["Lines and places keep their true courses. Woods and relief are no finer than they are now."]
    said = []
    if recipe.region and (share := share_covered(recipe.bounds, REGIONS[recipe.region].bounds)) < 0.98:
        said.append(f"The shipped layers cover only {share:.0%} of this area.")
    downloaded = [s for s in recipe.sources if s.origin == "download" and s.role]
    if any(s.bounds and share_covered(recipe.bounds, s.bounds) < 0.999 for s in downloaded):
        said.append("The area now reaches past what was downloaded. Download again.")
    shipped = {s.role for s in recipe.sources if s.origin == "shipped"} - set(RASTER_ROLES)
    if both := [
        ROLE_LABELS[s.role].lower() for s in downloaded if s.role in shipped and s.role in ROLE_LABELS
    ]:
        said.append(f"Both shipped and downloaded, so perhaps doubled: {', '.join(both)}.")
    if not any(source.role not in ("", SCAN) for source in recipe.sources):
        said.append("With no layers, the map will be blank, for you to paint.")
    return said


def gridding_notes(recipe: Recipe, board: Board) -> list[str]:
    """What was assumed of the designer's files. A note with a place is marked on the map instead."""
    if recipe.ground or recipe.whole_board or not any(s.origin == "file" and s.layer for s in recipe.sources):
        return []
    return [without_code(note.text) for note in board.notes if note.point is None]
