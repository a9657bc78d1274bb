"""What any rule set needs to play a scenario's own unit types, terrains and contingents."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from lab.base.errors import unknown
from lab.scenario.armies import Contingent, TerrainEffect
from lab.scenario.setting import Setting

_NO_EFFECT = TerrainEffect()


def _among(what: str, table: str) -> AfterValidator:
    def check(name: str, info: ValidationInfo) -> str:
        if name and name not in (names := getattr(info.context, table)):
            raise unknown(what, name, names)
        return name

    return AfterValidator(check)


# As `SideId` is, these are checked against the scenario when a game is opened.
UnitTypeName = Annotated[str, _among("unit type", "unit_types")]
ContingentName = Annotated[str, _among("contingent", "contingents")]


class OwnArmies:
    """A *group* is those who share leaders, supply or morale: a side's id, or "side/contingent"."""

    def __init__(self, setting: Setting) -> None:
        self._setting, self.types = setting, setting.unit_types
        self.terrains = {each.name: each for each in setting.board.terrain_types}
        # By contingent, the hexes of the sources that are its own.
        self.sources: dict[str, list[int]] = {}
        for site in setting.sites:
            if site.contingent:
                self.sources.setdefault(site.contingent, []).append(setting.board.grid.cell(site.at))
        # The groups of the contingents that stand apart from their side in each matter.
        self.led_apart = self._groups(lambda each: each.own_leaders)
        self.fed_apart = self._groups(lambda each: each.name in self.sources or each.supply_range is not None)

    def _groups(self, apart: Callable[[Contingent], bool]) -> dict[str, str]:
        return {name: f"{c.side}/{name}" for name, c in self._setting.contingents.items() if apart(c)}

    def command_group(self, unit: Any) -> str:
        return self.led_apart.get(unit.contingent) or str(unit.side)

    def supply_group(self, unit: Any) -> str:
        return self.fed_apart.get(unit.contingent) or str(unit.side)

    def groups_of(self, side: str, apart: Mapping[str, str]) -> list[str]:
        return [side, *(group for group in apart.values() if side_of(group) == side)]

    def has_own_morale(self, unit: Any) -> bool:
        return bool(unit.contingent) and self._setting.contingents[unit.contingent].has_morale

    def quality(self, unit: Any) -> float:
        return self.types[unit.unit_type].quality if unit.unit_type else 1

    def effect(self, unit: Any, terrain: str) -> TerrainEffect:
        return self.types[unit.unit_type].terrain.get(terrain, _NO_EFFECT) if unit.unit_type else _NO_EFFECT

    def movement(self, unit_type: str) -> tuple[tuple[str, float], ...]:
        """The terrains in which a type has a speed of its own. Types that agree in this move alike."""
        effects = self.types[unit_type].terrain if unit_type else {}
        return tuple(sorted((name, e.movement) for name, e in effects.items() if e.movement is not None))

    def params(self, figures: Callable[[Contingent], Mapping[str, Any]]) -> dict[str, Any]:
        """For each contingent, its side's parameters with those of its `figures` that are not None."""
        return {
            name: self._setting.side_params[each.side].model_copy(
                update={key: value for key, value in figures(each).items() if value is not None}
            )
            for name, each in self._setting.contingents.items()
        }


def side_of(group: str) -> str:
    return group.partition("/")[0]
