"""A scenario's units and formations."""

import copy
from collections.abc import Iterable
from typing import Any

from lab.base.errors import BadInputError, unknown
from lab.base.limits import MAX_UNITS
from lab.base.records import checked
from lab.board.hexes import HexLike
from lab.scenario.formations import ChainOfCommand, Formation, upward, with_formation
from lab.scenario.parts import ScenarioParts
from lab.scenario.plan import plan_for
from lab.scenario.registry import rules_called
from lab.scenario.setting import UnitSpec

SIZES = ("company", "battalion", "regiment", "brigade", "division", "corps", "army", "army group")


class ScenarioForces(ScenarioParts):
    @property
    def kinds(self) -> tuple[str, ...]:
        """What a unit's `kind` can be given as: the rule set's kinds, and then the scenario's own types."""
        return (*rules_called(self.rules).kinds, *self.unit_types)

    def _base_of(self, kind: str) -> str:
        if kind not in self.kinds:
            raise unknown("kind of unit", kind, self.kinds)
        return self.unit_types[kind].base if kind in self.unit_types else kind

    def add_unit(
        self,
        unit_id: str,
        *,
        side: str,
        kind: str,
        at: HexLike | None,
        strength: int | None = None,
        name: str = "",
        formation: str = "",
        leader: str = "",
        size: str = "",
        note: str = "",
        arrives: int | None = None,
        withdraws: int | None = None,
        contingent: str = "",
        **traits: Any,
    ) -> UnitSpec:
        """Add a unit. `strength` defaults to its kind's. `traits` are the rule set's, such as `posture`.

        `kind` may name one of the scenario's own types. With `at=None`, the unit has yet to be placed.
        A unit that `arrives` at a time enters at `at`, and one that `withdraws` leaves the board then.
        """
        rules = rules_called(self.rules)
        self._check_side(side)
        self._check_contingent(side, contingent)
        base = self._base_of(kind)
        if size and size not in SIZES:
            raise unknown("unit size", size, SIZES)
        if len(self.units) >= MAX_UNITS:
            raise BadInputError(f"A scenario can hold at most {MAX_UNITS:,} units.")
        what = f"Unit {unit_id!r}"
        checked(rules.traits_type, what, traits)
        given = {"id": unit_id, "side": side, "kind": base, "at": None if at is None else self._hex(at)}
        labels = {
            "unit_type": "" if kind == base else kind,
            "contingent": contingent,
            "name": name or unit_id,
            "formation": formation,
            "leader": leader,
            "size": size,
            "note": note,
            "arrives": arrives,
            "withdraws": withdraws,
        }
        unit = checked(UnitSpec, what, {**given, **labels, "strength": strength, "traits": traits})
        if unit.arrives and unit.withdraws and unit.withdraws <= unit.arrives:
            raise BadInputError(
                f"{unit.name} would withdraw at {unit.withdraws}, and arrives at {unit.arrives}."
            )
        if unit.id in self.units:
            raise BadInputError(f"There is already a unit {unit_id!r}. Give each unit an id of its own.")
        self.units[unit.id] = unit
        return unit

    def change_unit(self, unit_id: str, /, **changes: Any) -> UnitSpec:
        """Change any of what `add_unit` takes. A formation that is left with no units loses its plan."""
        old = self._unit(unit_id)
        empty = copy.copy(self)
        empty.units = {}
        if changes.get("side", old.side) != old.side:
            changes.setdefault("contingent", "")
        new = self.units[unit_id] = empty.add_unit(unit_id, **old.arguments() | changes)
        left = (old.side, old.formation)
        if self._has_orders(*left) and not any(
            (u.side, u.formation) == left for u in reversed(self.units.values())
        ):
            self.drop_idle_plans()
        return new

    def remove_units(self, unit_ids: Iterable[str]) -> None:
        for unit in [self._unit(unit_id) for unit_id in dict.fromkeys(unit_ids)]:
            del self.units[unit.id]
        self.drop_idle_plans()

    def _unit(self, unit_id: str) -> UnitSpec:
        if not isinstance(unit_id, str) or unit_id not in self.units:
            raise unknown("unit", unit_id, self.units)
        return self.units[unit_id]

    def _has_orders(self, side: str, formation: str) -> bool:
        mission = self.mission and (self.mission.side, self.mission.formation)
        return bool(self.directives) or formation in self.plans.get(side, ()) or mission == (side, formation)

    def drop_idle_plans(self) -> list[str]:
        """A file with a plan or a mission for nobody would not open. Returns the formations that lose one."""
        chain, units = self.chain, self.units.values()
        present = {(unit.side, name) for unit in units for name in chain.of(unit)}
        planned = {(side, formation) for side, plans in self.plans.items() for formation in plans}
        planned |= {(directive.side, directive.formation) for directive in self.directives}
        self.plans = {
            side: {formation: plan for formation, plan in plans.items() if (side, formation) in present}
            for side, plans in self.plans.items()
        }
        self.directives = plan_for(chain, units, self.directives)
        manned = {(unit.side, unit.formation) for unit in units}
        if self.mission and (self.mission.side, self.mission.formation) not in manned:
            self.mission = None
        return sorted(formation for _, formation in planned - present)

    @property
    def chain(self) -> ChainOfCommand:
        return ChainOfCommand(self.formations.values())

    def add_formation(self, name: str, *, side: str, parent: str = "", units: Iterable[str] = ()) -> None:
        """Put a formation under a `parent`, and units in it. Adding it again moves it, and adds to it.

        A unit keeps its `formation` if that is this one or one above it. Otherwise it takes this one's name.
        """
        self._check_side(side)
        values = {"side": side, "name": name, "parent": parent or "", "units": units}
        formation = checked(Formation, f"Formation {name!r:.200}", values)
        for unit in map(self._unit, formation.units):
            if unit.side != side:
                raise BadInputError(f"{unit.name} cannot be in {name}: it is on the other side.")
        self.formations = with_formation(self.formations, formation)
        above = upward(self.formations, side, name)
        moved = [unit for unit in map(self._unit, formation.units) if unit.formation not in above]
        self.units.update((unit.id, unit.model_copy(update={"formation": name})) for unit in moved)
        if any(unit.formation for unit in moved):
            self.drop_idle_plans()

    def _check_formation(self, side: str, formation: str, *, nested: bool = False) -> None:
        self._check_side(side)
        units = [unit for unit in self.units.values() if unit.side == side]
        names = self.chain.names(units, side) if nested else sorted({unit.formation for unit in units})
        if formation not in names:
            raise unknown(f"formation of {self.sides[side].name} called", formation, names)
