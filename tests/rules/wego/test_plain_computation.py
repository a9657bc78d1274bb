"""Sight, fire zones, supply and routes, worked out slowly and plainly, against the engine."""

import heapq
import math
import random
from dataclasses import replace

import numpy as np
import pytest

import lab
from lab.rules.wego.simulation.cards import GROUND

TERRAIN = ["clear"] * 8 + ["hill", "forest", "dunes", "town", "marsh", "water"]


def random_game(seed):
    chance = random.Random(seed)
    # Up to 396 hexes, which is several of the blocks that sight is traced in.
    board = lab.Board.blank(chance.randint(6, 22), chance.randint(6, 18), hex_km=1)
    for where in hexes_of(board):
        board = board.with_terrain([where], chance.choice(TERRAIN))
    board = replace(board, elevation=np.float32([chance.uniform(0, 40) for _ in hexes_of(board)]))
    land = [where for where in hexes_of(board) if board.terrain_at(where) != "water"]
    board = board.with_river([(a, chance.choice(board.neighbours(a))) for a in chance.sample(land, 12)])
    scenario = lab.Scenario(board, "wego", {"blue": "south", "red": "north"})
    scenario.params.update(
        {name: chance.randint(0, 6) for name in ("supply_radius", "truck_radius", "source_radius")}
    )
    for i, at in enumerate(chance.sample(land, 20)):
        side, kind = ("blue", "red")[i % 2], "supply" if i < 2 else chance.choice(GROUND)
        scenario.add_unit(f"u{i}", side=side, kind=kind, at=at, formation=chance.choice("AB"))
    for side in scenario.sides:
        scenario.add_supply(chance.choice(land), side=side)
        scenario.add_objective(chance.choice(land), attacker=side)
    return lab.Game(scenario, seed, bots=list(scenario.sides))


def hexes_of(board):
    return [lab.Hex(col, row) for col in range(board.cols) for row in range(board.rows)]


def centre(where):
    return complex(where[0] * math.sqrt(3) / 2, where[1] + where[0] % 2 / 2)


def line_of_sight(board, a, b):
    """Walk the straight line, a hair to one side and then to the other, and look at each hex under it."""

    def height(where):
        return float(board.elevation[board.grid.cell(where)]) + 30 * (board.terrain_at(where) == "hill")

    def blocks(point, share):
        col, row = round(point.real * 2 / math.sqrt(3)), round(point.imag)
        near = [(col + i, row + j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
        under = min(near, key=lambda where: abs(centre(where) - point))
        if not (0 <= under[0] < board.cols and 0 <= under[1] < board.rows):
            return True
        top = height(under) + 25 * (board.terrain_at(under) in ("dunes", "forest", "town"))
        return top > 8 + height(a) + (height(b) - height(a)) * share

    steps, span = board.distance(a, b), centre(b) - centre(a)
    return any(
        not any(blocks(centre(a) + span * (i / steps + hair), i / steps) for i in range(1, steps))
        for hair in (1e-6j, -1e-6j)
    )


def within(board, at, radius):
    return {where for where in hexes_of(board) if board.distance(at, where) <= radius}


def in_view(board, at, radius):
    return {where for where in within(board, at, radius) if line_of_sight(board, at, where)}


@pytest.mark.parametrize("seed", range(8))
def test_sight_fire_zones_and_supply_match_a_plain_computation(seed):
    game = random_game(seed)
    board, params, at = game.scenario.board, game.scenario.params, game.scenario.board.grid.hex
    cards = params["cards"]
    for _ in range(3):
        game.step()
        everyone = game.view().pieces
        for side in game.scenario.sides:
            view, own = game.view(side), [unit for unit in everyone if unit.side == side]
            foes = [unit for unit in everyone if unit.side != side]
            seen = set().union(*(in_view(board, at(u.at), cards[u.card]["sight"]) for u in own))
            zone = set().union(
                *(in_view(board, at(u.at), len(cards[u.card]["accuracy"])) - {at(u.at)} for u in own)
            )
            assert (view.visible, view.zoc(side)) == (seen, zone)
            assert {u.id for u in view.pieces if u.side != side and not game.view().piece(u.id).hidden} == {
                u.id for u in foes if not u.hidden and (at(u.at) in seen or u.fired == game.time)
            }

            def zones(kind, formations="AB", own=own):
                sources = [u for u in own if u.kind == kind and u.formation in formations]
                return set().union(*(within(board, at(u.at), params[f"{kind}_radius"]) for u in sources))

            [source] = [site.at for site in game.scenario.sites if (site.kind, site.side) == ("supply", side)]
            fixed = (
                set()
                if source in [at(u.at) for u in foes]
                else within(board, source, params["source_radius"])
            )
            assert game.view().supply(side) == fixed | zones("supply") | zones("truck")
            for unit in own:
                full, part = (
                    at(unit.at) in fixed | zones("supply", unit.formation),
                    at(unit.at) in zones("truck"),
                )
                assert unit.supply == ("full" if full else "truck" if part else "none")


@pytest.mark.parametrize("seed", range(4))
def test_a_route_costs_no_more_than_a_plain_search_finds(seed):
    board = random_game(seed).scenario.board
    rivers = {frozenset(map(board.grid.hex, pair)) for pair in board.sides_of("river")}

    def cost(a, b):
        barred = board.terrain_at(b) == "water" or frozenset((a, b)) in rivers
        return math.inf if barred else 1 + (board.terrain_at(b) in ("dunes", "marsh", "forest"))

    start = next(where for where in hexes_of(board) if board.terrain_at(where) != "water")
    least, frontier = {}, [(0, start)]
    while frontier:
        spent, here = heapq.heappop(frontier)
        if here not in least and spent < math.inf:
            least[here] = spent
            for other in board.neighbours(here):
                heapq.heappush(frontier, (spent + cost(here, other), other))
    scenario = lab.Scenario(board, "wego")
    scenario.add_unit("b", side="blue", kind="tank", at=start)
    view = lab.Game(scenario).view("blue")
    for where in hexes_of(board):
        if where in least:
            route = [board.grid.hex(cell) for cell in view.preview("b", "move", to=where).route]
            assert (sum(map(cost, [start, *route], route)), [start, *route][-1]) == (least[where], where)
        else:
            with pytest.raises(lab.IllegalOrderError, match="no way"):
                view.preview("b", "move", to=where)
