"""A battle of any size on generated ground, which no bot was tuned for."""

from random import Random
from typing import Any

import lab

# One formation: each unit's kind, how far it stands behind the front, and how far to the side.
_FORMATIONS: dict[str, list[tuple[str, int, int]]] = {
    "realtime": [
        *(("infantry", 0, across) for across in (-2, -1, 0, 1, 2)),
        ("infantry", 2, 1),
        ("cavalry", 1, -2),
        ("artillery", 1, 0),
        ("artillery", 1, 1),
        ("hq", 2, 0),
    ],
    "wego": [
        *(("infantry", 0, across) for across in (-2, -1, 0, 1)),
        ("tank", 1, -1),
        ("tank", 1, 2),
        ("armoured_car", 0, 2),
        ("artillery", 2, 1),
        ("supply", 2, 0),
        ("hq", 2, -1),
    ],
}
_GAP = 4


def generated_battle(rules: str, sectors: int, *, width: int = 10, depth: int = 30) -> lab.Scenario:
    """Each sector of the front is `width` by `depth` hexes, with a formation of ten units a side.

    Each side has an objective in every third sector, behind the enemy's line.
    """
    board = _ground(sectors, width, depth)
    scenario = lab.Scenario(board, rules, {"blue": "south", "red": "north"}, name=f"Generated ({rules})")
    for side, back in (("blue", 1), ("red", -1)):
        front = depth // 2 + back * _GAP
        for sector in range(sectors):
            middle, formation = sector * width + width // 2, f"{side} {sector + 1}"
            for number, (kind, behind, across) in enumerate(_FORMATIONS[rules]):
                main = rules == "wego" and kind == "hq" and sector == sectors // 2
                traits: dict[str, Any] = {"main": True} if main else {}
                at = (middle + across, front + back * behind)
                scenario.add_unit(
                    f"{formation}.{number}", side=side, kind=kind, at=at, formation=formation, **traits
                )
            if sector % 3 == min(1, sectors - 1):
                scenario.add_objective((middle, depth // 2 - back * (_GAP + 4)), attacker=side)
    return scenario


def _ground(sectors: int, width: int, depth: int) -> lab.Board:
    board, chance = lab.Board.blank(sectors * width, depth, hex_km=1), Random(0)
    for terrain in ("forest", "hill", "marsh", "town"):
        patches = [
            board.grid.disc(chance.randrange(board.grid.size), int(terrain != "town")).tolist()
            for _ in range(board.grid.size // 150)
        ]
        board = board.with_terrain([board.grid.hex(cell) for patch in patches for cell in patch], terrain)
    for col in range(width // 2, board.cols, 2 * width):
        board = board.with_rail([(col, 0), (col, depth - 1)]).with_road([(col + 1, 0), (col - 1, depth - 1)])
    return board
