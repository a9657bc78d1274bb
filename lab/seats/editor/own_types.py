"""Making, changing and deleting a scenario's own unit types, terrains and contingents."""

from typing import Any

from pydantic import BaseModel

from lab.base.errors import BadInputError, unknown
from lab.board.terrain_types import TerrainType
from lab.scenario.armies import Contingent, TerrainEffect, UnitType
from lab.scenario.scenario import Scenario
from lab.seats import forms
from lab.seats.editor import arranging
from lab.seats.editor.draft import Draft
from lab.seats.messages import own_types as m

MODELS: dict[m.Sort, type[BaseModel]] = {
    "unit type": UnitType,
    "terrain": TerrainType,
    "contingent": Contingent,
}
LABELS = {
    "base": "Plays as",
    "speed": "Speed",
    "movement": "Speed",
    "zoc": "Zone of control",
    "own_leaders": "Own leaders",
    "shaken_at": "Shaken at",
    "broken_at": "Broken at",
}
PERCENTAGES = ("shaken_at", "broken_at")
_TERRAIN_COLOURS = ("#a5673f", "#c9b037", "#6f9a4b", "#8a7f9c", "#5f8f8a", "#b0806f")
# Dark, since counters have white lettering.
_CONTINGENT_COLOURS = ("#3d3d3d", "#2f6b3c", "#6a3d8f", "#8a6a12", "#8c1f45", "#146b73")


def records(scenario: Scenario, sort: m.Sort) -> list[Any]:
    if sort == "terrain":
        return list(scenario.board.terrain_types)
    return [*(scenario.unit_types if sort == "unit type" else scenario.contingents).values()]


def label(name: str) -> str:
    return LABELS.get(name) or forms.title(name)


def act(draft: Draft, message: m.OwnMessage) -> None:
    scenario, toolbox = draft.scenario, draft.toolbox
    match message:
        case m.AddOwn(sort=sort):
            with draft.undo.step(f"the new {sort}"):
                _add(draft, sort, message.side)
            toolbox.opened, toolbox.tool = (sort, len(records(scenario, sort)) - 1), ""
        case m.OpenOwn(sort=sort, index=index):
            toolbox.opened, toolbox.tool = None if index is None else (sort, index), ""
        case m.SetOwn(sort=sort, index=index):
            own = _record(scenario, sort, index)
            with draft.undo.step(f"the change to {own.name}"):
                _change(scenario, sort, own, _changes(own, message))
        case m.DropOwn(sort=sort, index=index):
            name, toolbox.opened = _record(scenario, sort, index).name, None
            with draft.undo.step(f"deleting {name}"):
                left = _remove(scenario, sort, name)
            draft.say(f"Deleted {name}. {left}".strip())
        case m.SetMember(index=index, formation=formation, value=joins):
            own = _record(scenario, "contingent", index)
            members = scenario.chain.members(scenario.units.values(), own.side, formation)
            ids = [unit.id for unit in members if joins or unit.contingent == own.name]
            with draft.undo.step(f"the troops of {own.name}"):
                arranging.change(scenario, ids, "contingent", own.name if joins else "")
        case m.PlaceSource(index=index):
            own = _record(scenario, "contingent", index)
            toolbox.side, toolbox.contingent, toolbox.opened = own.side, own.name, None
            toolbox.tab, toolbox.tool, toolbox.kind = "sites", "site", "supply"


def _record(scenario: Scenario, sort: m.Sort, index: int) -> Any:
    if index >= len(found := records(scenario, sort)):
        raise BadInputError(f"That {sort} is no longer in the scenario.")
    return found[index]


def _add(draft: Draft, sort: m.Sort, side: str) -> None:
    scenario, toolbox, others = draft.scenario, draft.toolbox, records(draft.scenario, sort)
    name = arranging.numbered(f"{sort.capitalize()} ", {each.name.capitalize() for each in others})
    if sort == "unit type":
        # It starts as a copy of the kind in hand.
        held = toolbox.kind if toolbox.tool == "unit" else draft.rules.kinds[0]
        like = scenario.unit_types.get(held) or UnitType(name=name, base=held)
        scenario.add_unit_type(**like.model_dump() | {"name": name})
    elif sort == "terrain":
        scenario.add_terrain_type(name, colour=_unused(_TERRAIN_COLOURS, others))
    else:
        scenario.add_contingent(name, side=side, colour=_unused(_CONTINGENT_COLOURS, others))


def _unused(colours: tuple[str, ...], others: list[Any]) -> str:
    used = [each.colour for each in others]
    return min(colours, key=used.count)


def _changes(own: Any, message: m.SetOwn) -> dict[str, Any]:
    name, terrain = message.name, message.terrain
    if isinstance(own, UnitType) and terrain:
        old = own.terrain.get(terrain, TerrainEffect())
        effect = old.model_dump() | {name: _value(TerrainEffect, name, message)}
        effects: dict[str, Any] = {**own.terrain, terrain: effect}
        plain = TerrainEffect().model_dump()
        return {"terrain": {key: each for key, each in effects.items() if each != plain}}
    value = _value(type(own), name, message)
    if name == "name" and not value:
        raise BadInputError("A name cannot be blank.")
    return {name: value}


def _value(model: type[BaseModel], name: str, message: m.SetOwn) -> Any:
    """A number that is left blank goes back to the usual one."""
    if name not in (schemas := forms.schemas(model)):
        raise unknown("field", name, schemas)
    value = forms.entered(message)
    if message.kind != "number":
        return value
    if value is None:
        return schemas[name].get("default")
    return forms.within(schemas[name], label(name), value, percent=name in PERCENTAGES)


def _change(scenario: Scenario, sort: m.Sort, own: Any, changes: dict[str, Any]) -> None:
    if sort == "terrain":
        scenario.change_terrain_type(own.name, **changes)
    elif sort == "unit type":
        scenario.change_unit_type(own.name, **changes)
    else:
        scenario.change_contingent(own.name, **changes)


def _remove(scenario: Scenario, sort: m.Sort, name: str) -> str:
    """Returns what became of those that had it."""
    units = scenario.units.values()
    if sort == "terrain":
        is_used = bool(scenario.board.terrain_mask(name).any())
        scenario.remove_terrain_type(name)
        return "Its hexes are as the layers make them." * is_used
    if sort == "unit type":
        base, is_used = scenario.unit_types[name].base, any(unit.unit_type == name for unit in units)
        scenario.remove_unit_type(name)
        return f"Its units now have the kind {forms.title(base)}." * is_used
    side, is_used = scenario.contingents[name].side, any(unit.contingent == name for unit in units)
    scenario.remove_contingent(name)
    return f"Its units stay with {scenario.sides[side].name}." * is_used
