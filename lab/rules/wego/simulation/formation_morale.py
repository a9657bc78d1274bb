"""A formation's morale (ours): past one share of losses it stops attacking, and past another it gives way."""

from lab.engine.state import Report
from lab.rules.wego.simulation.cards import COMBAT
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.state import Morale, Stage, TurnState, Unit, morale_key

EFFECTS = {
    "halted": "stops attacking: its units neither assault nor close in under fire",
    "broken": "gives way: its units attack no more, and test their fortitude in every turn under fire",
}


def starting_morale(ground: Ground, state: TurnState) -> dict[str, Morale]:
    """For each formation of a side that has the rule. Only combat units count, arrivals included."""
    table: dict[str, Morale] = {}
    for unit in state.roster():
        params, apart = ground.params_of(unit), ground.own.has_own_morale(unit)
        if unit.kind in COMBAT and (params.halt_losses or params.give_way_losses):
            key, name = morale_key(unit, by_contingent=apart), unit.contingent if apart else unit.formation
            morale = table.get(key, Morale(unit.side, name, 0, contingent=name if apart else ""))
            table[key] = morale._replace(strength=morale.strength + unit.strength)
    return table


def count_loss(state: TurnState, unit: Unit, loss: int) -> None:
    if loss and unit.kind in COMBAT and (morale := state.morale.get(key := state.morale_key(unit))):
        state.morale[key] = morale._replace(lost=morale.lost + loss)


def _stage(ground: Ground, morale: Morale) -> Stage:
    params, share = ground.params_of(morale), morale.lost / max(1, morale.strength)
    return (
        "broken"
        if 0 < params.give_way_losses <= share
        else "halted"
        if 0 < params.halt_losses <= share
        else ""
    )


def update_morale(ground: Ground, state: TurnState) -> list[Report]:
    reports = []
    for key, morale in sorted(state.morale.items()):
        if (stage := _stage(ground, morale)) and stage != morale.stage:
            state.morale[key] = morale._replace(stage=stage)
            name = morale.formation or ground.setting.sides[morale.side].name
            text = f"{name} lost {morale.lost} of {morale.strength} strength. The formation {EFFECTS[stage]}."
            data = {"side": morale.side, "formation": morale.formation, "stage": stage}
            reports.append(ground.report(state.time, "morale", text, None, (morale.side,), **data))
    return reports
