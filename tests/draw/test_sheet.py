import numpy as np
import pytest
from matplotlib.colors import to_rgb
from pyproj import Transformer

import lab
from lab.draw.relief import lattice, shaded
from lab.draw.symbols import symbol

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
COLOUR_BLINDNESS = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


@pytest.mark.parametrize("matrix", COLOUR_BLINDNESS.values(), ids=COLOUR_BLINDNESS)
def test_the_sides_stay_far_apart_for_colour_blind_users(mukden, matrix):
    seen = [
        np.clip(matrix @ np.array(to_rgb(side.colour)) ** 2.2, 0, 1) ** (1 / 2.2)
        for side in mukden.sides.values()
    ]
    assert np.linalg.norm(seen[0] - seen[1]) > 0.45


def test_the_lattice_is_true_web_mercator(mukden):
    grid = mukden.board.grid
    west, _, _, north = grid.extent
    x, y = Transformer.from_crs(grid.crs, 3857, always_xy=True).transform(west, north)
    assert lattice(grid, 5)[0, 0] == pytest.approx(
        [0.5 + x / 40_075_016.686, 0.5 - y / 40_075_016.686], abs=1e-9
    )


def test_the_relief_shows_the_hills_in_the_east(mukden):
    mesh = lattice(mukden.board.grid, 5)
    image = np.asarray(shaded(mukden.board, (*mesh.min(axis=(0, 1)), *mesh.max(axis=(0, 1)))).convert("L"))
    assert image[-400:, -400:].std() > 3 * image[-400:, :400].std()
    assert shaded(lab.Board.blank(3, 3), (0, 0, 1, 1)) is None


def test_each_kind_and_size_has_a_symbol_of_its_own():
    kinds, sizes = ("infantry", "cavalry", "artillery", "hq"), ("", "brigade", "division")
    assert len({symbol(kind, size) for kind in kinds for size in sizes}) == 12
