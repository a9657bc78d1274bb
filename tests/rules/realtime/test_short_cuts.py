"""The tables and arrays that save the bots time, against the plain working."""

import random
from itertools import product

import numpy as np
import pytest

import lab
from benchmarks.generated import generated_battle
from lab.board.hexes import COLUMN_PITCH, Grid
from lab.command.crow_flies import within_range
from lab.command.lines import cell_at, point
from lab.engine.dice import Dice
from lab.engine.front import find_flanks, find_front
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
    grid = field.grid
    sources = sorted(field.supply_sources("blue") & set(field.possible_sources("blue")))
    supplied = [np.hypot(*(grid.centres[sources] - centre).T).min() <= 9 for centre in grid.centres]
    assert 0 < sum(supplied) < grid.size
    for cell in range(grid.size):
        assert field.likely_supplied("blue", cell) == supplied[cell]


@pytest.mark.parametrize(("cols", "rows"), [(1, 1), (1, 6), (7, 1), (6, 9), (13, 4)])
def test_the_hexes_within_a_straight_distance_of_some_places(cols, rows):
    grid, chance = Grid(cols, rows, 1), random.Random(0)
    for count, reach in product((0, 1, 3), (0.01, 0.9, 1.01, 2.7, 1000)):
        places = set(chance.choices(range(grid.size), k=count))
        plain = [any(abs(where - grid.points[place]) <= reach for place in places) for where in grid.points]
        assert list(map(bool, within_range(grid, places, reach))) == plain


def test_the_flanks_alone_are_those_of_the_whole_front():
    grid, chance = Grid(30, 20, 1), random.Random(0)
    for count in (0, 1, 2, 9, 40):
        own, enemy = chance.sample(range(300), count), chance.sample(range(300, 600), 12)
        assert tuple(map(grid.hex, find_flanks(grid, own, enemy))) == find_front(grid, own, enemy).own.flanks


def test_what_the_rules_keep_between_seconds_changes_nothing():
    """Against rules that are bound anew for each second, and so have kept nothing."""
    scenario = generated_battle("realtime", 2, depth=20)
    scenario.params.update(
        {"wagon_range": 6, "edge_supply": False, "cut_off_seconds": 20, "melee_seconds": 5}
    )
    scenario.params.update({"seconds_per_hex": 3, "shaken_at": 0.1, "step_losses": True, "tired_after": 20})
    scenario.add_event("Mud", at=12, lasts=9, weather="mud")
    game = lab.Game(scenario, 0, list(scenario.sides))
    game.step(100)
    assert {"morale", "melee", "supply_lost", "weather"} <= {event.kind for event in game.view().events}
    assert game.history.state.losses
    # Each second twice, and then any, as after seeks.
    for time in [*sorted([*range(100)] * 2), *random.Random(0).sample(range(100), 30)]:
        kept, fresh = (game.history.state_at(time, game.branch) for _ in range(2))
        reports = type(game.rules)(game.rules.setting).advance(fresh, Dice(0))
        assert (game.rules.advance(kept, Dice(0)), kept) == (reports, fresh)
        if time % game.rules.bot_interval:
            played = game.history.state_at(time + 1, game.branch)
            assert (played.units, played.sightings) == (fresh.units, fresh.sightings)


def test_an_order_given_without_words_does_what_its_preview_says(view):
    chance, grid, compared = random.Random(0), view.board.grid, 0
    for unit in (unit for unit in view.pieces if unit.side == "blue"):
        near = grid.hex(chance.choice(grid.disc(unit.at, 5)))
        for order in (lab.Order(unit.id, "move", to=near), lab.Order(unit.id, "halt")):
            assert view.rules.ordered(view.known, order) == view.rules.preview(view.known, order).unit
            compared += 1
    assert compared > 50
