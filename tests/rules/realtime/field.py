"""A small battlefield for rule tests. Blue comes from the south and red from the north."""

import lab

BLANK = lab.Board.blank(20, 30)


def field(*units, board=BLANK, **params):
    """A scenario in which leaders and wagons reach everywhere, unless a test says otherwise.

    A unit is `(id, kind, hex)` with an optional dict; an id that starts with b is blue.
    """
    scenario = lab.Scenario(board, "realtime", {"blue": "south", "red": "north"})
    scenario.params.update({"command_radius": 99, "wagon_range": 500, "fog": False, **params})
    corners = [("bq", "hq", (board.cols - 1, board.rows - 1)), ("rq", "hq", (board.cols - 1, 0))]
    for unit_id, kind, at, *more in [*units, *corners]:
        scenario.add_unit(
            unit_id, side="blue" if unit_id[0] == "b" else "red", kind=kind, at=at, **dict(*more)
        )
    return scenario


def play(*units, seed=0, **options):
    return lab.Game(field(*units, **options), seed)


def inf(unit_id, at, strength=6):
    return unit_id, "infantry", at, {"strength": strength}


def attacker(unit_id, at, strength=6, kind="infantry"):
    return unit_id, kind, at, {"strength": strength, "posture": "offensive"}


def where(game, unit_id):
    unit = game.view().known.units.get(unit_id)
    return unit and game.scenario.board.grid.hex(unit.at)


def seconds_to(game, unit_id, to):
    game.order(unit_id, "move", to=to)
    start = game.time
    while where(game, unit_id) != to:
        assert game.time - start < 400, f"{unit_id} is stuck at {where(game, unit_id)}"
        game.step()
    return game.time - start


def events(game, kind, side=None):
    return [event for event in game.view(side).events if event.kind == kind]


def first_roll(scenario, seed=0):
    game = lab.Game(scenario, seed)
    game.step(20)
    return events(game, "melee")[0].data


def rolled(scenario, result, prepare=lambda game: None):
    """A game, 20 s in, whose first melee had this result."""
    for seed in range(200):
        game = lab.Game(scenario, seed)
        prepare(game)
        game.step(20)
        if events(game, "melee")[0].data["result"] == result:
            return game
    raise AssertionError(f"No seed gave {result}")


def column(col, first, last):
    return [(col, row) for row in range(first, last + 1)]


def river_south_of(row, board=BLANK):
    north = [(col, row) for col in range(board.cols)]
    return board.with_river([(a, b) for a in north for b in board.neighbours(a) if b.row > row])


def corridor(col=4):
    """Only one column is land, so no route can bend. The leaders keep their corners."""
    dry = {*column(col, 0, 29), (19, 0), (19, 29)}
    return BLANK.with_terrain([(c, r) for c in range(20) for r in range(30) if (c, r) not in dry], "water")
