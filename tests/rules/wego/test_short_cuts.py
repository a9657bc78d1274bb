"""The searches and checks that are cut short for speed give what the whole ones do."""

import math
import random

import numpy as np
import pytest

import lab
from benchmarks.generated import generated_battle
from lab.board.routes import best_route
from lab.rules.wego.bot.appraisal import Appraisal
from lab.rules.wego.simulation import goal_distances
from lab.rules.wego.staff import TurnStaff


def rough_country(seed):
    """Wider and deeper than a first search, with steps whose costs are not whole."""
    chance = random.Random(seed)
    board = lab.Board.blank(70 + seed, 45, hex_km=1)
    hexes = [board.grid.hex(cell) for cell in range(1, board.grid.size)]
    for terrain, count in (("forest", 900), ("dunes", 900), ("water", 500)):
        board = board.with_terrain(chance.sample(hexes, count), terrain)
    board = board.with_river([(a, chance.choice(board.neighbours(a))) for a in chance.sample(hexes, 500)])
    scenario = lab.Scenario(board, "wego")
    scenario.add_unit_type("Camels", base="cavalry", terrain={"dunes": {"movement": 0.7}})
    for kind in ("Camels", "tank"):
        scenario.add_unit(kind, side="blue", kind=kind, at=(0, 0))
    return lab.Game(scenario).view("blue")


@pytest.mark.parametrize("seed", range(2))
def test_costs_to_a_goal_are_those_of_a_search_of_the_whole_board(seed, monkeypatch):
    # So little is kept that searches are dropped and made again.
    monkeypatch.setattr(goal_distances, "_KEPT", 0)
    assert goal_distances._SMALL_BOARD < 70 * 45
    view, chance = rough_country(seed), random.Random(seed)
    staff, grid, ways = TurnStaff(view), view.board.grid, 0
    for unit in view.pieces:
        paces = view.rules.ground.terrain_costs(view.known, unit).paces[3]
        for goal in (0, grid.size - 1, *chance.sample(range(grid.size), 10)):
            whole = paces.toward([goal]).astype(np.float32)
            for radius in (3, 15, 80):
                start = chance.choice(grid.disc(goal, radius).tolist())
                costs, (cost, way) = (
                    staff.costs_toward(unit, goal, start),
                    staff.way_toward(unit, goal, start),
                )
                assert costs[start] == cost == whole[start]
                assert cost >= staff.least_cost * grid.distance(start, goal)
                for cell in chance.sample(grid.disc(goal, 2 * radius).tolist(), 15):
                    beyond = whole[cell] > cost or cost == math.inf
                    assert costs[cell] == whole[cell] or (beyond and costs[cell] == math.inf)
                for here, onward in zip([start, *way], way, strict=False):
                    assert whole[onward] == min(whole[near] for near in staff.steps(unit)[here])
                assert [start, *way][-1] == (goal if cost < math.inf else start)
                ways += len(way) > 40
    assert ways


def test_the_general_gives_the_same_directives_if_he_weighs_every_far_point_and_formation(monkeypatch):
    scenario, searches = generated_battle("wego", 7), []
    scenario.params["turns"] = 8
    toward = goal_distances.GoalDistances.toward
    monkeypatch.setattr(goal_distances.GoalDistances, "toward", lambda *a: searches.append(1) or toward(*a))

    def orders_and_searches(view):
        searches.clear()
        return game.rules.bots["general"](view), len(searches)

    game, given, saved = lab.Game(scenario, 0, list(scenario.sides)), 0, 0
    while not game.outcome:
        for side in scenario.sides:
            orders, few = orders_and_searches(game.view(side))
            with monkeypatch.context() as unbounded:
                unbounded.setattr(Appraisal, "least_cost", 1e-9)
                plain, many = orders_and_searches(game.view(side))
            assert orders == plain
            given, saved = given + len(orders), saved + many - few
        game.step()
    assert given > 14
    assert saved > 0


def test_an_order_that_is_given_does_what_its_preview_said():
    view = rough_country(0)
    grid, moved = view.board.grid, 0
    for unit in view.pieces:
        for cell in grid.disc(0, 5).tolist():
            order = lab.Order(unit.id, "move", to=grid.hex(cell))
            try:
                preview = view.rules.preview(view.known, order)
            except lab.IllegalOrderError:
                with pytest.raises(lab.IllegalOrderError, match="no way"):
                    view.rules.ordered(view.known, order)
            else:
                assert view.rules.ordered(view.known, order) == preview.unit
                moved += preview.text.startswith("Reaches")
    assert moved


def test_a_straight_way_is_the_one_that_the_path_finder_takes_over_open_ground():
    scenario = lab.Scenario(lab.Board.blank(15, 12, hex_km=1), "wego")
    scenario.add_unit("b", side="blue", kind="tank", at=(0, 0))
    view = lab.Game(scenario).view("blue")
    staff, grid, [tank] = TurnStaff(view), view.board.grid, view.pieces
    paces, inside = view.rules.ground.terrain_costs(view.known, tank).paces[4], 0
    for start in map(grid.cell, [(0, 0), (7, 5), (8, 6), (13, 11), (14, 11)]):
        for goal in range(grid.size):
            cost, line = staff.straight(tank, start, goal)
            if cost < math.inf:
                assert (cost, line) == (
                    len(line),
                    best_route(grid, start, goal, paces.steps, 1, lambda: paces),
                )
                inside += 1
    # Only a line along the top or the bottom can leave the board.
    assert inside >= 5 * grid.size - 3 * grid.cols


def test_after_each_phase_a_whole_look_finds_nothing_that_the_short_one_missed():
    scenario = generated_battle("wego", 2)
    game, shots = lab.Game(scenario, 0, list(scenario.sides)), 0
    while game.time < 9:
        game.step_phase()
        state = game.history.state.copy()
        assert game.rules.refresh(state) == []
        assert state == game.history.state
        shots += len(game.history.moments[-1].reports) * (game.phase in ("suppress", "fire"))
    assert shots > 20
