"""A small battle for several commanders, who are too far apart to see each other.

Hexes are 2 km, and with no calendar a step is 30 minutes. So a courier at 10 km/h rides 2.5 hexes a step.
"""

import lab

BOARD = lab.Board.blank(44, 40)
CHIEF, LEFT, RIGHT, RED = "blue/", "blue/Left", "blue/Right", "red/"
PLACES = {
    "guard": (22, 36),
    "left": (2, 36),
    "left2": (2, 37),
    "right": (40, 36),
    "picket": (40, 34),
    "lurker": (20, 1),
}
_FORMATIONS = {"guard": "Guard", "left": "Left", "left2": "Left", "right": "Right"}


def armies(rules, strength=None, **places):
    """From the chief, Left is 20 hexes or 8 steps away, and Right 18 hexes or 7. Right sees the picket."""
    scenario = lab.Scenario(BOARD, rules, {"blue": "south", "red": "north"})
    for unit, at in (PLACES | places).items():
        side, formation = "blue" if unit in _FORMATIONS else "red", _FORMATIONS.get(unit, unit.title())
        own = strength if unit == "lurker" else None
        scenario.add_unit(unit, side=side, kind="infantry", at=at, formation=formation, strength=own)
    scenario.add_event("Storm", at=9, chance=0.001, message="A storm breaks.")
    return scenario
