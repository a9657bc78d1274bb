"""The tables and arrays that save the bots time, against the plain working."""

import random

import numpy as np
import pytest

import lab
from benchmarks.generated import generated_battle
from lab.board.hexes import COLUMN_PITCH, Grid
from lab.command.lines import cell_at, point
from lab.rules.realtime.bot.formation.field import Field
from lab.rules.realtime.simulation.ground import _discs


def plain_distance(grid, a, b):
    (q, r), (other_q, other_r) = grid.axial(a), grid.axial(b)
    return max(abs(q - other_q), abs(r - other_r), abs(q + r - other_q - other_r))


@pytest.mark.parametrize(("cols", "rows"), [(1, 1), (1, 6), (7, 1), (6, 9), (13, 4)])
def test_distances_discs_and_points_on_boards_of_any_shape(cols, rows):
    grid, cells = Grid(cols, rows, 1), range(cols * rows)
    plain = [[plain_distance(grid, a, b) for b in cells] for a in cells]
    assert grid.distance_table(cells, cells).tolist() == plain
    for a in cells:
        assert [grid.distance(a, b) for b in cells] == plain[a]
        assert list(map(grid.distance_to(a, 1.5), cells)) == [1.5 * hexes for hexes in plain[a]]
        for radius in (0, 1, 2, 5, 20):
            assert _discs(cols, rows)[a, radius] == {b for b in cells if plain[a][b] <= radius}
        assert point(grid, a) == pytest.approx(complex(*grid.centres[a]))
        assert cell_at(grid, point(grid, a)) == a


def test_a_point_half_way_between_hexes_goes_to_the_same_one_whatever_its_last_digits():
    grid = Grid(5, 5, 1)
    for error in (-1e-9, 0, 1e-9):
        assert grid.hex(cell_at(grid, complex(1.5 * COLUMN_PITCH + error, -2.5 + error))) == (2, 2)
    assert grid.hex(cell_at(grid, 99 + 99j)) == (4, 0)


@pytest.fixture(scope="module")
def view():
    scenario = generated_battle("realtime", 4, depth=24)
    scenario.params.update({"wagon_range": 10, "edge_supply": False})
    game = lab.Game(scenario, 0, list(scenario.sides))
    game.step(45)
    return game.view("blue")


def test_the_peril_of_each_hex(view):
    field = Field(view)
    foes, cells, distance = field.foes.cells, range(0, field.grid.size, 3), field.distance
    foot = [unit for unit in field.fighters if unit.kind == "infantry"]
    assert len(foes) > 5

    def gap(units, foe):
        return min(distance(unit.at, foe) for unit in units)

    def plain(cell, comrades):
        nearest = min(distance(cell, foe) for foe in foes)
        unshielded = any(distance(cell, foe) <= min(gap(foot, foe), 12) for foe in foes)
        ahead = any(distance(cell, foe) <= min(gap(comrades, foe), nearest + 1) for foe in foes)
        return {0: 200, 1: 60, 2: 14, 3: 4, 4: 1}.get(nearest, 0) + 8 * (unshielded + ahead)

    for formation in ("blue 1", "blue 3", "one with no infantry"):
        comrades = [unit for unit in foot if unit.formation == formation] or foot
        found = field.peril(field.own[0]._replace(formation=formation), np.array(cells))
        assert found.tolist() == [plain(cell, comrades) for cell in cells]


def test_what_is_known_of_each_hex(view):
    field = Field(view)
    grid, reaching = field.grid, field.foes.reaching(2)
    sources = sorted(field.supply_sources("blue") & set(field.possible_sources("blue")))
    supplied = [np.hypot(*(grid.centres[sources] - centre).T).min() <= 9 for centre in grid.centres]
    assert 0 < sum(supplied) < grid.size
    for cell in range(grid.size):
        assert field.likely_supplied("blue", cell) == supplied[cell]
        assert reaching.get(cell, []) == sorted(field.foes.around(cell, 2))


def test_an_order_given_without_words_does_what_its_preview_says(view):
    chance, grid, compared = random.Random(0), view.board.grid, 0
    for unit in (unit for unit in view.pieces if unit.side == "blue"):
        near = grid.hex(chance.choice(grid.disc(unit.at, 5)))
        for order in (lab.Order(unit.id, "move", to=near), lab.Order(unit.id, "halt")):
            assert view.rules.ordered(view.known, order) == view.rules.preview(view.known, order).unit
            compared += 1
    assert compared > 50
