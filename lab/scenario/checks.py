"""What is wrong with a scenario, or looks like a slip."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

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


def own_warnings(setting: Setting, units: Sequence[UnitSpec], length: int) -> Iterator[Problem]:
    """Of contingents, and of the terms of objectives."""
    manned, grid = {unit.contingent for unit in units}, setting.board.grid
    for name in (name for name in setting.contingents if name not in manned):
        yield Problem(f"The contingent {name} has no units.")
    goals = Counter((site.side, site.at) for site in setting.sites if site.kind == "objective")
    for cell in (grid.cell(at) for (_, at), count in goals.items() if count > 1):
        place = setting.board.describe(cell)
        text = f"One side has several objectives at {place}. Keep one, and give it a value."
        yield Problem(text, grid.label(cell))
    for site in setting.sites:
        if not site.formation and not site.deadline:
            continue
        cell = grid.cell(site.at)
        called, where = f"The objective at {setting.board.describe(cell)}", grid.label(cell)
        own = (unit for unit in units if unit.side == site.side)
        if site.formation and not any(site.formation in (u.contingent, *setting.chain.of(u)) for u in own):
            side = setting.sides[str(site.side)].name
            yield Problem(
                f"{called} must be taken by {site.formation}, and {side} has no such troops.", where
            )
        if site.deadline and site.deadline > length:
            yield Problem(f"{called} has a deadline after the end of the game.", where)
