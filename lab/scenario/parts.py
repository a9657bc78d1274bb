"""The parts of a scenario that its methods share. `Scenario` joins the classes that are built on this."""

from lab.base.errors import unknown
from lab.board.board import Board
from lab.board.hexes import Hex, HexLike
from lab.scenario.armies import Contingent, UnitType
from lab.scenario.directives import Directive
from lab.scenario.formations import Formation
from lab.scenario.placements import Mission
from lab.scenario.setting import Side, Site, UnitSpec


class ScenarioParts:
    board: Board
    rules: str
    sides: dict[str, Side]
    units: dict[str, UnitSpec]
    unit_types: dict[str, UnitType]
    contingents: dict[str, Contingent]
    formations: dict[tuple[str, str], Formation]
    sites: list[Site]
    zones: dict[str, frozenset[Hex]]
    plans: dict[str, dict[str, tuple[Hex, ...]]]
    directives: list[Directive]
    mission: Mission | None

    def _check_contingent(self, side: str | None, name: str) -> None:
        names = [each.name for each in self.contingents.values() if each.side == side]
        if name and name not in names:
            owner = f" of {self.sides[side].name}" if side else ""
            raise unknown(f"contingent{owner} called", name, names)

    def _check_side(self, side: object) -> None:
        if not isinstance(side, str) or side not in self.sides:
            raise unknown("side", side, self.sides)

    def _hex(self, where: HexLike) -> Hex:
        return self.board.grid.hex(self.board.grid.cell(where))
