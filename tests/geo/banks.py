import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def regions(board, kind="river"):
    """For each cell, the number of the region that it can reach without crossing such a hexside."""
    barred = board.sides_of(kind)
    steps = [
        (a, b)
        for a, around in enumerate(board.grid.neighbours)
        for b in around
        if a < b and (a, b) not in barred
    ]
    graph = coo_array((np.ones(len(steps)), tuple(np.transpose(steps))), shape=(board.grid.size,) * 2)
    return connected_components(graph, directed=False)[1]
