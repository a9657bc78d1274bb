"""A small battle unlike Mukden: east against west round lakes, with no formations, plans or rail."""

from random import Random

import lab


def lakeland(seed=0, goal="objective", kinds=("hq", "artillery", "cavalry", *["infantry"] * 6)):
    """Blue attacks from the west. `goal` is "objective", "exit", "losses", or "meeting": one each."""
    chance, board = Random(seed), lab.Board.blank(32, 22)
    for terrain in ("water", "water", "water", "forest", "forest", "hill", "hill", "marsh"):
        patch = board.grid.disc(board.grid.cell((chance.randrange(12, 20), chance.randrange(22))), 2)
        board = board.with_terrain(map(board.grid.hex, patch), terrain)
    scenario = lab.Scenario(board, "realtime", {"blue": "west", "red": "east"})
    scenario.params.update({"time_limit": 900, "wagon_range": 30})
    for side, cols in (("blue", range(3, 8)), ("red", range(24, 29))):
        places = chance.sample([(col, row) for col in cols for row in range(6, 16)], len(kinds))
        weaker = side == "red" and goal in ("objective", "exit")
        for i, kind in enumerate(kinds[: -2 if weaker else None]):
            arrives = 60 if i == 3 else None
            scenario.add_unit(f"{side}{i}", side=side, kind=kind, at=places[i], arrives=arrives)
    if goal == "losses":
        scenario.params.update({"losses_to_win": 24, "decided_by": "losses"})
    elif goal == "exit":
        scenario.add_exit((31, 11), side="blue")
        scenario.params.update({"exit_to_win.blue": 15, "default_winner": "red"})
    else:
        scenario.add_objective((29, 11), attacker="blue")
        if goal == "meeting":
            scenario.add_objective((2, 11), attacker="red")
        else:
            scenario.params["default_winner"] = "red"
    return scenario
