"""Changing a scenario's chain of command."""

from collections.abc import Iterator, Sequence

from lab.base.errors import BadInputError
from lab.base.records import checked
from lab.scenario.events import with_formation_renamed
from lab.scenario.formations import Formation
from lab.scenario.guide import with_troops_renamed
from lab.scenario.scenario import Scenario
from lab.scenario.setting import UnitSpec
from lab.seats.addressee import Addressee
from lab.seats.editor.record import rename_formation


def tree(scenario: Scenario, side: str) -> Iterator[tuple[tuple[str, ...], list[UnitSpec]]]:
    """Each formation, as its chain from the top down, with all its units. Those under it follow it."""
    chain, members = scenario.chain, dict[tuple[str, ...], list[UnitSpec]]()
    for unit in (unit for unit in scenario.units.values() if unit.side == side):
        downward = chain.of(unit)[::-1]
        for depth in range(len(downward)):
            members.setdefault(downward[: depth + 1], []).append(unit)
    return ((path, members[path]) for path in sorted(members))


def parent_of(scenario: Scenario, side: str, name: str) -> str:
    return formation.parent if (formation := scenario.formations.get((side, name))) else ""


def enlist(scenario: Scenario, side: str, name: str, unit_ids: Sequence[str]) -> None:
    """Put units in a formation, which keeps its place."""
    scenario.add_formation(name, side=side, parent=parent_of(scenario, side, name), units=unit_ids)


def set_parent(scenario: Scenario, side: str, name: str, parent: str) -> None:
    """A unit whose `formation` was one that it is no longer under takes the name of this one."""
    chain = scenario.chain
    lowest = {unit.id: chain.of(unit)[0] for unit in chain.members(scenario.units.values(), side, name)}
    scenario.add_formation(name, side=side, parent=parent)
    chain = scenario.chain
    for unit_id, own in lowest.items():
        if (unit := scenario.units[unit_id]).formation not in chain.upward(side, own):
            scenario.units[unit_id] = unit.model_copy(update={"formation": chain.upward(side, name)[-1]})
    scenario.drop_idle_plans()


def split_off(scenario: Scenario, who: Addressee, units: Sequence[UnitSpec], name: str) -> None:
    """Make a formation of some units, under the one that holds them all."""
    if name in scenario.chain.names(scenario.units.values(), who.side):
        raise BadInputError(f"There is already a formation called {name}.")
    scenario.add_formation(name, side=who.side, parent=who.formation, units=[unit.id for unit in units])


def rename(scenario: Scenario, side: str, old: str, new: str) -> None:
    """It keeps its place, its plan and its mission, and the enemy expects it as before."""
    checked(Formation, "The formation", {"side": side, "name": new})

    def renamed(owner: str, name: str) -> str:
        return new if (owner, name) == (side, old) else name

    for unit in list(scenario.units.values()):
        if (unit.side, unit.formation) == (side, old):
            scenario.units[unit.id] = unit.model_copy(update={"formation": new})
    # A formation that has lost all its units may still hold the new name.
    kept = [each for key, each in scenario.formations.items() if key != (side, new)]
    formations = [
        each.model_copy(
            update={"name": renamed(each.side, each.name), "parent": renamed(each.side, each.parent)}
        )
        for each in kept
    ]
    scenario.formations = {(each.side, each.name): each for each in formations}
    scenario.directives = [d._replace(formation=renamed(d.side, d.formation)) for d in scenario.directives]
    scenario.events = [with_formation_renamed(event, side, old, new) for event in scenario.events]
    scenario.guide = with_troops_renamed(scenario.guide, side, old, new)
    # An objective may name a contingent, which keeps its name.
    if old and old not in scenario.contingents:
        scenario.sites = [
            site.model_copy(update={"formation": new}) if (site.side, site.formation) == (side, old) else site
            for site in scenario.sites
        ]
    scenario.plans = {
        owner: {renamed(owner, name): way for name, way in plans.items()}
        for owner, plans in scenario.plans.items()
    }
    scenario.estimates = [
        each.model_copy(update={"formation": new}) if each.side != side and each.formation == old else each
        for each in scenario.estimates
    ]
    rename_formation(scenario, side, old, new)
    if mission := scenario.mission:
        scenario.mission = mission.model_copy(update={"formation": renamed(mission.side, mission.formation)})
