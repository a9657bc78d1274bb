"""Keeping ranges and speeds the same on the ground when the hexes change size."""

from typing import Any

from pydantic import BaseModel

from lab.engine.weather import scaled
from lab.scenario.problems import Problem
from lab.scenario.registry import rules_called
from lab.scenario.scenario import Scenario

_MOST_NAMED = 6


def rescale_ranges(scenario: Scenario, scale: float) -> list[Problem]:
    """Change a scenario in place, for `scale` times as many hexes a km. Returns what to tell its designer."""
    model, params = rules_called(scenario.rules).params_type, scenario.params
    rescaler = _Rescaler()
    for key in list(params):
        name = key.partition(".")[0]
        if name in (*model.in_hexes, *model.per_hex):
            factor = scale if name in model.in_hexes else 1 / scale
            params[key] = rescaler.value(model, name, params[key], factor, key)
    params.update(params.resolved().rescaled_tables(scale))
    for unit_type in list(scenario.unit_types.values()):
        # A range of 1 is the next hex, whatever its size.
        fields = ("sight",) if unit_type.range == 1 else ("range", "sight")
        scenario.change_unit_type(unit_type.name, **rescaler.fields(unit_type, fields, scale))
    for ally in list(scenario.contingents.values()):
        scenario.change_contingent(
            ally.name, **rescaler.fields(ally, ("command_radius", "supply_range"), scale)
        )
    for terrain in (terrain for terrain in scenario.board.terrain_types if terrain.sight):
        scenario.change_terrain_type(terrain.name, **rescaler.fields(terrain, ("sight",), scale))
    notes = [f"Ranges and speeds that count hexes are multiplied by {scale:.3g}, and rounded."]
    if held := rescaler.held:
        names = ", ".join(held[:_MOST_NAMED]) + " and others" * (len(held) > _MOST_NAMED)
        notes.append(f"These are at their limits, and so differ on the ground: {names}.")
    return [Problem(text, blocks=False) for text in notes]


class _Rescaler:
    def __init__(self) -> None:
        # What could not be scaled in full.
        self.held: list[str] = []

    def fields(self, record: Any, names: tuple[str, ...], scale: float) -> dict[str, float]:
        values = {name: value for name in names if (value := getattr(record, name))}
        return {
            name: self.value(type(record), name, value, scale, f"{name.replace('_', ' ')} of {record.name}")
            for name, value in values.items()
        }

    def value(self, model: type[BaseModel], name: str, old: float, factor: float, called: str) -> float:
        """What was not nought stays so, since nought switches some rules off."""
        field = model.model_fields[name]
        limits: list[Any] = field.metadata
        least = next(limit.ge for limit in limits if hasattr(limit, "ge"))
        most = next(limit.le for limit in limits if hasattr(limit, "le"))
        if field.annotation is float:
            wanted = round(old * factor, 6)
        else:
            wanted = scaled(abs(int(old)), factor) * (1 if old > 0 else -1)
        new: float = min(max(wanted, least), most)
        if new != wanted or 0 < abs(old * factor) < abs(new) / 2:
            self.held.append(called)
        return new
