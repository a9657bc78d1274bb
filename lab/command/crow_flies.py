"""What lies within a straight distance of many places, found for the whole board at once."""

from collections.abc import Set

import numpy as np

from lab.board.hexes import COLUMN_PITCH, Grid


def within_range(grid: Grid, places: Set[int], reach: float) -> bytes:
    """A flag for each hex: whether its centre is within so many hexes of that of any of some places."""
    col, row = divmod(np.fromiter(places, np.intp)[:, None], grid.rows)
    widest = int(min(reach / COLUMN_PITCH, grid.cols))
    across = np.arange(-widest, widest + 1)
    # Each place covers one run of each column near it.
    cols, half = col + across, np.sqrt(reach**2 - (across * COLUMN_PITCH) ** 2)
    middle = row + (col % 2 - cols % 2) / 2
    top, end = np.maximum(np.ceil(middle - half), 0), np.minimum(np.floor(middle + half) + 1, grid.rows)
    runs = (cols >= 0) & (cols < grid.cols) & (top < end)
    starts, ends = (
        np.bincount((cols * grid.rows + rows)[runs].astype(np.intp), minlength=grid.size + 1)
        for rows in (top, end)
    )
    return bytes(np.cumsum(starts - ends)[:-1] > 0)
