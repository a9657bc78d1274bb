"""ZOC, supply, sight and routes, worked out the plain and slow way, against the engine's on random boards."""

import math
import random

import pytest

import lab
from lab.rules.realtime.simulation import routes
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.supply import SupplyLines

SPEEDS = {"hill": 0.5, "forest": 0.6, "marsh": 0.5}
SIGHT = {"infantry": 3, "hq": 3, "cavalry": 5, "artillery": 2}
COLS, ROWS = 13, 16
HEXES = [(col, row) for col in range(COLS) for row in range(ROWS)]
HOME = {"blue": [h for h in HEXES if h[1] == ROWS - 1], "red": [h for h in HEXES if h[0] == 0]}


def random_battle(seed):
    chance, board = random.Random(seed), lab.Board.blank(COLS, ROWS)
    for terrain in (*SPEEDS, "water"):
        board = board.with_terrain(chance.sample(HEXES, 14), terrain)
    sides = [(a, chance.choice(board.neighbours(a))) for a in chance.sample(HEXES, 40)]
    board = board.with_river(sides).with_bridge(sides[:8]).with_road(chance.sample(HEXES, 3))
    board = board.with_rail(
        [chance.choice(HOME["blue"]), *chance.sample(HEXES, 2), chance.choice(HOME["red"])]
    )
    scenario = lab.Scenario(board, "realtime", {"blue": "south", "red": "west"})
    scenario.params.update(
        {
            "wagon_range": chance.choice([2, 5, 9, 14]),
            "edge_supply": chance.random() < 0.5,
            "impassable_rivers": chance.random() < 0.3,
            "seconds_per_hex": 3,
        }
    )
    land = chance.sample([h for h in HEXES if board.terrain_at(h) != "water"], 20)
    for i in range(16):
        kind = chance.choice(["infantry", *SIGHT])
        scenario.add_unit(f"u{i}", side=["blue", "red"][i % 2], kind=kind, at=land[i])
    scenario.add_depot(land[16], side="red")
    scenario.add_supply(land[17], side="blue")
    scenario.add_objective(land[18], attacker="blue")
    scenario.add_site("cut", board.grid.hex(chance.choice(sorted(board.rail_links))[0]))
    return scenario


class Plain:
    def __init__(self, scenario):
        self.scenario, self.board = scenario, scenario.board
        board, params = self.board, scenario.params
        self.around = {h: board.neighbours(h) for h in HEXES}

        def both_ways(links):
            return {tuple(map(board.grid.hex, ends)) for pair in links for ends in (pair, pair[::-1])}

        self.rail, roads = both_ways(board.rail_links), both_ways(board.road_links)
        rivers = both_ways(board.sides_of("river")) - both_ways(board.sides_of("bridge"))
        self.steps = {
            (a, b): (4 if (a, b) in rivers else 1)
            / (1.5 if (a, b) in roads else SPEEDS.get(board.terrain_at(b), 1))
            for a in HEXES
            for b in self.around[a]
            if "water" not in (board.terrain_at(a), board.terrain_at(b))
            and not ((a, b) in rivers and params["impassable_rivers"])
        }

    def units(self, state, side):
        return [(self.board.grid.hex(u.at), u.kind) for u in state.units.values() if u.side == side]

    def zoc(self, state, side):
        return {
            n
            for at, kind in self.units(state, side)
            if kind in ("infantry", "cavalry")
            for n in self.around[at]
        }

    def sight(self, state, side):
        seen = set()
        for at, kind in self.units(state, side):
            disc = {at}
            for _ in range(SIGHT[kind] + (self.board.terrain_at(at) == "hill")):
                disc |= {n for h in disc for n in self.around[h]}
            seen |= disc
        return seen

    def supply(self, state, side, enemy):
        def true(facts):
            return {self.board.grid.hex(f.at): f.holder for f in facts.values() if f.knower == "umpire"}

        hostile, zoc = {at for at, _ in self.units(state, enemy)}, self.zoc(state, enemy)
        ports = {s.at for s in self.scenario.sites if (s.kind, s.side) == ("supply", side)}
        closed = hostile | zoc | true(state.cuts).keys()
        live = {a for a, _ in self.rail if a in HOME[side] or a in ports} - closed
        while more := {b for a, b in self.rail if a in live} - closed - live:
            live |= more
        blocked = hostile | (zoc - {at for at, _ in self.units(state, side)})
        sources = live | ports | {at for at, holder in true(state.depots).items() if holder == side}
        sources |= set(HOME[side] if self.scenario.params["edge_supply"] else ())
        cost = {h: 0 for h in sources - blocked if self.board.terrain_at(h) != "water"}
        limit, changed = self.scenario.params["wagon_range"] + 1e-9, True
        while changed:
            changed = False
            for (a, b), step in self.steps.items():
                if a in cost and b not in blocked and cost[a] + step < cost.get(b, limit):
                    cost[b], changed = cost[a] + step, True
        return set(cost)


@pytest.mark.parametrize("seed", range(16))
def test_zoc_supply_and_sight_stay_right_as_a_game_goes_on(seed):
    scenario = random_battle(seed)
    game, plain = lab.Game(scenario, seed, {"blue": "general", "red": "random"}), Plain(scenario)
    for _ in range(8):
        view, rolled = game.view(), any(e.kind == "melee" and e.time == game.time for e in game.view().events)
        for side, enemy in (("blue", "red"), ("red", "blue")):
            supply, sight = plain.supply(view.known, side, enemy), plain.sight(view.known, side)
            assert view.zoc(side) == plain.zoc(view.known, side)
            assert view.supply(side) == supply
            assert game.view(side).visible == sight
            spotted = {u.id for u in game.view(side).pieces if u.side == enemy}
            assert spotted == {
                u.id for u in view.pieces if u.side == enemy and view.board.grid.hex(u.at) in sight
            }
            # Supply is traced before a roll, which then moves units.
            for unit in view.pieces:
                if unit.side == side and not rolled:
                    assert unit.supplied == (view.board.grid.hex(unit.at) in supply)
        game.step(10)


@pytest.mark.parametrize("seed", range(6))
def test_remembered_ways_and_dead_ends_stay_right_as_the_enemy_moves_about(seed):
    scenario, chance = random_battle(seed), random.Random(seed)
    game, plain = lab.Game(scenario), Plain(scenario)
    ground, state = game.rules.ground, game.view().known
    for _ in range(25):
        for unit in chance.sample([u for u in state.units.values() if u.side == "red"], 3):
            taken = {other.at for other in state.units.values()}
            state.change(
                unit.id, at=chance.choice([*sorted(ground.steps_out[unit.at].keys() - taken), unit.at])
            )
        reach = SupplyLines(ground, state, "blue").reach
        land = [h for h in chance.sample(HEXES, 120) if scenario.board.terrain_at(h) != "water"]
        assert {h for h in land if reach(ground.grid.cell(h))} == plain.supply(state, "blue", "red") & {*land}


@pytest.mark.parametrize("zoc_speed", [0.1, 8])
@pytest.mark.parametrize("seed", range(6))
def test_a_short_search_finds_the_same_route_as_a_search_of_the_whole_board(seed, zoc_speed, monkeypatch):
    scenario, chance = random_battle(seed), random.Random(seed)
    scenario.params["zoc_speed"] = zoc_speed
    game = lab.Game(scenario)
    ground = game.rules.ground
    at = Positions(ground, game.view().known)
    asked = [
        (unit._replace(posture=chance.choice(["offensive", "defensive"])), stop)
        for unit in [*at.state.units.values()] * 3
        if ground.regions[stop := chance.randrange(ground.grid.size)] == ground.regions[unit.at]
    ]

    def found(near_hexes):
        monkeypatch.setattr("lab.board.routes._NEAR_HEXES", near_hexes)
        return [routes.find_route(at, unit, [stop], ground.grid.neighbours[stop][:2]) for unit, stop in asked]

    monkeypatch.setattr("lab.board.routes._MOST_TRIED", math.inf)
    assert len(asked) > 20
    assert found(math.inf) == found(0)
