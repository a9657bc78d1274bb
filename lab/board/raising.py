"""Raising and lowering the ground by hand."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy import ndimage

from lab.base.errors import BadInputError
from lab.base.limits import MAX_RELIEF_SIDE
from lab.board.board import Board
from lab.board.hexes import HexLike

MOST_METRES = 2000
_PIXELS_A_HEX = 8
_BLUR_HEXES = 0.55
# What that blur leaves of the height of a single row of hexes.
_CREST = 0.62


def raised(board: Board, hexes: Iterable[HexLike], metres: float) -> Board:
    """With these hexes so much higher, or lower. The shading and contours follow; the terrain stays."""
    if not isinstance(metres, int | float) or not abs(metres) <= MOST_METRES:
        raise BadInputError(f"Raise or lower the ground by up to {MOST_METRES:,} metres, not {metres!r:.60}.")
    grid = board.grid
    chosen = grid.mask(map(grid.cell, hexes))
    if not (metres and chosen.any()):
        return board
    west, south, east, north = grid.extent
    if board.relief is None:
        sides = np.array([north - south, east - west]) / grid.hex_km * _PIXELS_A_HEX
        rows, cols = np.maximum(2, sides * min(1, MAX_RELIEF_SIDE / sides.max())).astype(int)
    else:
        rows, cols = board.relief.shape
    xs = west + (np.arange(cols) + 0.5) * (east - west) / cols
    ys = north - (np.arange(rows) + 0.5) * (north - south) / rows
    cells = grid.cells_at(*np.meshgrid(xs, ys))
    # The ragged margin takes the height of the nearest hex, so that it makes no cliff.
    cells = cells[
        tuple(ndimage.distance_transform_edt(cells < 0, return_distances=False, return_indices=True))
    ]
    blur = _BLUR_HEXES * grid.hex_km * cols / (east - west)
    old = ndimage.gaussian_filter(board.elevation[cells], blur) if board.relief is None else board.relief
    share = np.minimum(ndimage.gaussian_filter(chosen[cells].astype(np.float32), blur) / _CREST, 1)
    # Rounded off at the top and at the foot.
    relief = old + np.float32(metres) * share**2 * (3 - 2 * share)
    elevation = (board.elevation + metres * chosen).astype(np.float32)
    return replace(board, elevation=elevation, relief=relief.round(1))
