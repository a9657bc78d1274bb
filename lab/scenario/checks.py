"""What is wrong with a scenario, or looks like a slip."""

from collections.abc import Iterable, Sequence

from lab.board.hexes import Hex
from lab.scenario.problems import Problem
from lab.scenario.setting import Setting, UnitSpec


def off_the_board(placed: Iterable[tuple[str, Hex]], cols: int, rows: int) -> list[Problem]:
    found = {
        name: Problem(f"{name} is off the board, at {tuple(at)}. Move it onto the board.")
        for name, at in placed
        if at.col >= cols or at.row >= rows
    }
    return list(found.values())


def side_warnings(setting: Setting, units: Sequence[UnitSpec]) -> list[Problem]:
    sides, board = setting.sides, setting.board
    armed = {unit.side for unit in units}
    warnings = [
        Problem(f"There are no units for {side.name}.") for key, side in sides.items() if key not in armed
    ]
    if len({side.edge for side in sides.values()}) == 1:
        warnings.append(Problem("Both sides have the same home edge."))
    posts = {(unit.side, unit.at) for unit in units if not unit.arrives}
    for site in setting.sites:
        if site.kind == "objective" and site.side and (site.side, site.at) in posts:
            cell = board.grid.cell(site.at)
            text = (
                f"The objective at {board.describe(cell)} is for {sides[site.side].name} to "
                "take, and a unit of that side starts on it. To have it defended, change its side."
            )
            warnings.append(Problem(text, board.grid.label(cell)))
    return warnings
