"""A small battlefield for rule tests. Blue comes from the south and faces north."""

import lab
from lab.engine.dice import Dice

BLANK = lab.Board.blank(20, 30, hex_km=1)


def steppe(*units, board=BLANK, supplied=True, **params):
    """A unit is `(id, kind, hex)` with an optional dict of traits; an id that starts with b is blue."""
    scenario = lab.Scenario(board, "wego", {"blue": "south", "red": "north"})
    scenario.params.update({"supply_radius": 99 if supplied else 5, **params})
    trains = [("bq", "supply", (19, 29)), ("rq", "supply", (19, 0))] * supplied
    for unit_id, kind, at, *more in [*units, *trains]:
        scenario.add_unit(
            unit_id, side="blue" if unit_id[0] == "b" else "red", kind=kind, at=at, **dict(*more)
        )
    return scenario


class Loaded(Dice):
    """Dice that show what a test says, by rule. Otherwise fire misses, and a first fortitude test passes."""

    def __init__(self, **faces):
        super().__init__(0)
        self.faces = {"K18": 1, **faces}

    def roll(self, faces, time, rule, *units, draw=0):
        if faces != 6 or rule == "K19":
            return super().roll(faces, time, rule, *units, draw=draw)
        shown = self.faces.get(rule, 6)
        return shown[draw % len(shown)] if isinstance(shown, list) else shown


def loaded(scenario, **faces):
    game = lab.Game(scenario)
    load(game, **faces)
    return game


def load(game, **faces):
    game._dice = Loaded(**faces)


def turn(game, *orders):
    """Give `(unit, kind, hex or None)` orders and resolve a turn."""
    for unit_id, kind, where in orders:
        argument = next(t.argument for t in game.rules.order_types if t.name == kind)
        game.order(unit_id, kind, **({} if where is None else {argument: where}))
    game.step()
    return game


def unit(game, unit_id):
    return game.view().units.loc[unit_id]


def shots(game, way=None, side=None):
    return [e.data for e in game.view(side).events if e.kind == "fire" and way in (None, e.data.get("way"))]


def score(game, side):
    return sum(game.view().known.scores[side])
