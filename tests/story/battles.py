"""Two small fights with named ground, one for each rule set."""

import lab
from tests.rules.realtime.field import BLANK, attacker, field, inf, river_south_of, rolled
from tests.rules.wego.steppe import loaded, steppe, turn


def named(scenario, **names):
    for unit_id, name in names.items():
        scenario.change_unit(unit_id, name=name)
    return scenario


def crossing(*more, **params):
    """The Guards cross the Sha at 20 s, and drive the shelled Rifles from their fort at Mill."""
    board = river_south_of(9, BLANK.with_label((4, 9), "Mill", "hamlet"))
    units = attacker("b", (4, 10), 12), ("bg", "artillery", (4, 12)), inf("r", (4, 9), 2)
    scenario = named(field(*units, *more, board=board, **params), b="Guards", bg="Battery", r="Rifles")
    scenario.add_site("fort", at=(4, 9), side="red")
    return rolled(scenario, "DR", lambda game: game.order("bg", "bombard", target=(4, 9)))


def firefight(*more):
    """The Guards march up in turn 1. Their fire in turn 2 breaks the Rifles at Mill, who flee in turn 3."""
    board = lab.Board.blank(20, 30, hex_km=1).with_label((4, 9), "Mill", "hamlet")
    scenario = steppe(("b", "infantry", (4, 12)), ("r", "infantry", (4, 9)), *more, board=board)
    game = loaded(named(scenario, b="Guards", r="Rifles"), fire=[1, 1, 1, 6, 6, 6, 6, 6], K18=6)
    turn(game, ("b", "move", (4, 11)), ("r", "hold_fire", None))
    turn(game, ("b", "move", (4, 10)))
    turn(game, ("b", "fire", (4, 9)))
    return turn(game)
