"""Making, changing and removing a scenario's own unit types, terrains, contingents and weather."""

from collections.abc import Iterable
from typing import Any

from lab.base.errors import BadInputError, unknown
from lab.base.records import checked
from lab.board.terrain_types import TerrainType
from lab.scenario.armies import MAX_CONTINGENTS, MAX_UNIT_TYPES, Contingent, UnitType, with_named
from lab.scenario.events import troops
from lab.scenario.forces import ScenarioForces
from lab.scenario.registry import rules_called
from lab.scenario.weather import CHANGEABLE, Factors


class ScenarioTypes(ScenarioForces):
    weathers: dict[str, Factors]

    def add_unit_type(self, name: str, *, base: str, **figures: Any) -> UnitType:
        """A type that plays as the kind `base`, with the `figures` of `UnitType`. Give its name as a kind."""
        return self._put_unit_type(None, {"name": name, "base": base, **figures})

    def change_unit_type(self, name: str, /, **changes: Any) -> UnitType:
        """Its units follow a new `name` or `base`."""
        new = self._put_unit_type(name, self._unit_type(name).model_dump() | changes)
        self._update_units("unit_type", name, unit_type=new.name, kind=new.base)
        return new

    def remove_unit_type(self, name: str) -> None:
        """Its units become plain ones of its base."""
        del self.unit_types[self._unit_type(name).name]
        self._update_units("unit_type", name, unit_type="")

    def _unit_type(self, name: str) -> UnitType:
        if not isinstance(name, str) or name not in self.unit_types:
            raise unknown("unit type", name, self.unit_types)
        return self.unit_types[name]

    def _put_unit_type(self, old: str | None, values: dict[str, Any]) -> UnitType:
        new, kinds = checked(UnitType, f"The unit type {values['name']!r:.60}", values), self._rule_kinds
        if new.base not in kinds:
            raise unknown("kind of unit", new.base, kinds)
        for terrain in new.terrain:
            if terrain not in self.board.terrain_names:
                raise unknown("terrain", terrain, self.board.terrain_names)
        if "water" in new.terrain:
            raise BadInputError("No unit can enter water. For shallows, make a terrain of your own.")
        self.unit_types = with_named(self.unit_types, old, new.name, new, "unit type", MAX_UNIT_TYPES, kinds)
        return new

    @property
    def _rule_kinds(self) -> tuple[str, ...]:
        return rules_called(self.rules).kinds

    def _update_units(self, field: str, value: str, /, **changes: Any) -> None:
        chosen = [unit for unit in self.units.values() if getattr(unit, field) == value]
        self.units.update((unit.id, unit.model_copy(update=changes)) for unit in chosen)

    def add_terrain_type(self, name: str, **figures: Any) -> TerrainType:
        """A terrain with the `figures` of `TerrainType`, to paint with `board.with_terrain`."""
        self.board = self.board.with_terrain_types([*self.board.terrain_types, {"name": name, **figures}])
        return self.board.terrain_types[-1]

    def change_terrain_type(self, name: str, /, **changes: Any) -> TerrainType:
        """Its hexes, and what unit types say of it, follow a new `name`."""
        old = self._terrain_type(name)
        new = checked(TerrainType, f"The terrain {name}", old.model_dump() | changes)
        types = [new if each is old else each for each in self.board.terrain_types]
        self.board = self.board.with_terrain_types(types, renamed={name: new.name})
        self._rename_terrain(name, new.name)
        return new

    def remove_terrain_type(self, name: str) -> None:
        """Its hexes go back to what the layers make them."""
        old = self._terrain_type(name)
        self.board = self.board.with_terrain_types(t for t in self.board.terrain_types if t is not old)
        self._rename_terrain(name, None)

    def _terrain_type(self, name: str) -> TerrainType:
        types = {each.name: each for each in self.board.terrain_types}
        if not isinstance(name, str) or name not in types:
            raise unknown("terrain of your own called", name, types)
        return types[name]

    def _rename_terrain(self, old: str, new: str | None) -> None:
        for key, unit_type in self.unit_types.items():
            effects = {new if t == old else t: e for t, e in unit_type.terrain.items() if new or t != old}
            self.unit_types[key] = unit_type.model_copy(update={"terrain": effects})

    def add_contingent(
        self, name: str, *, side: str, units: Iterable[str] = (), **figures: Any
    ) -> Contingent:
        """An ally with the `figures` of `Contingent`. `units` names formations, at any level, or unit ids."""
        self._check_side(side)
        members = []
        for named in [units] if isinstance(units, str) else units:
            if not (found := troops(self.chain, self.units.values(), side, named)):
                names = filter(None, self.chain.names(self.units.values(), side))
                raise unknown(f"formation or unit of {self.sides[side].name} called", named, names)
            members += found
        new = self._put_contingent(None, {"name": name, "side": side, **figures})
        self.units.update((unit.id, unit.model_copy(update={"contingent": new.name})) for unit in members)
        return new

    def change_contingent(self, name: str, /, **changes: Any) -> Contingent:
        """Its units, its sources and its objectives follow a new `name`."""
        old = self._contingent(name)
        if changes.get("side", old.side) != old.side:
            raise BadInputError("A contingent stays on its side. Make another on the other side.")
        new = self._put_contingent(name, old.model_dump() | changes)
        self._rename_contingent(old, new.name)
        return new

    def remove_contingent(self, name: str) -> None:
        """Its units, its sources and its objectives go to its side."""
        self._rename_contingent(self.contingents.pop(self._contingent(name).name), "")

    def _contingent(self, name: str) -> Contingent:
        if not isinstance(name, str) or name not in self.contingents:
            raise unknown("contingent", name, self.contingents)
        return self.contingents[name]

    def _put_contingent(self, old: str | None, values: dict[str, Any]) -> Contingent:
        new = checked(Contingent, f"The contingent {values['name']!r:.60}", values)
        self.contingents = with_named(self.contingents, old, new.name, new, "contingent", MAX_CONTINGENTS, ())
        return new

    def _rename_contingent(self, old: Contingent, new: str) -> None:
        self._update_units("contingent", old.name, contingent=new)
        # An objective that names a formation of the same name stays with that.
        is_formation = old.name in self.chain.names(self.units.values(), old.side)
        fields = ("contingent",) if is_formation else ("contingent", "formation")
        self.sites = [
            site.model_copy(update={name: new for name in fields if getattr(site, name) == old.name})
            if site.side == old.side
            else site
            for site in self.sites
        ]

    def set_weather(self, name: str, **factors: float) -> None:
        """Change what a weather or a light does to `sight`, `movement` or `fire`."""
        if not isinstance(name, str) or name not in CHANGEABLE:
            raise unknown("weather or light to change called", name, CHANGEABLE)
        usual = CHANGEABLE[name]
        values = self.weathers.get(name, usual).model_dump() | factors
        self.weathers[name] = checked(Factors, name.capitalize(), values)
        if self.weathers[name] == usual:
            del self.weathers[name]
