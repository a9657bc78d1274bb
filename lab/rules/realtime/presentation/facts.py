"""The real-time rules in words, for the inspector and the log."""

import math
from collections.abc import Mapping
from typing import Any

from lab.base.words import counted
from lab.engine import own_words
from lab.engine.display import Facts, Meter
from lab.engine.state import Event
from lab.engine.weather import conditions
from lab.rules.realtime.simulation import fatigue, morale
from lab.rules.realtime.simulation.artillery import shelling, why_silent
from lab.rules.realtime.simulation.combat import assess
from lab.rules.realtime.simulation.fog import visible
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.melee import attackers_of, why_not_attacking
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.resolution import result_words
from lab.rules.realtime.simulation.routes import forecast
from lab.rules.realtime.simulation.state import RealTimeState, Unit, actual
from lab.rules.realtime.simulation.supply import trace
from lab.rules.realtime.simulation.victory import goal_words
from lab.scenario.events import ON_CALL


def clock(time: int) -> str:
    return f"{time // 60}:{time % 60:02}"


def badges(ground: Ground, unit: Unit) -> list[str]:
    shown = {
        "offensive": unit.posture == "offensive",
        "unsupplied": unit.supplied is False,
        "uncommanded": unit.in_command is False,
        "tired": ground.is_tired(unit),
        "shaken": unit.morale != "steady",
    }
    return [name for name, holds in shown.items() if holds]


def unit_facts(positions: Positions, unit: Unit, viewer: str | None) -> Facts:
    ground, params = positions.ground, positions.ground.params
    facts = [("Posture", unit.posture.capitalize())]
    if viewer in (None, unit.side):
        radius = ground.params_of(unit).command_radius
        sight = ground.sight(
            unit.side, unit.at, unit.unit_type or unit.kind, conditions(positions.state).sight
        )
        whose = " of its contingent" * (unit.contingent in ground.own.led_apart)
        led = f"No leader{whose} within {counted(radius, 'hex')}: slower, weaker, cannot attack"
        facts = [
            ("Doing", _doing(positions, unit)),
            *facts,
            ("Supply", supply_words(positions, unit)),
            ("Command", "Covered by a leader" if unit.in_command else led),
            ("Sight", counted(sight, "hex") + ", in line of sight (M27)" * bool(ground.lines_of_sight)),
        ]
        if unit.lost:
            facts.append(("Losses", f"{unit.lost} of {unit.strength + unit.lost}"))
        if params.tired_after and unit.fights:
            facts.append(("Fatigue", fatigue_words(ground, unit)))
        if ground.params_of(unit).shaken_at:
            facts.append(("Morale", morale_words(positions, unit)))
        if unit.withdraws:
            facts.append(("Withdraws", f"At {clock(unit.withdraws)}"))
    facts += own_words.unit_facts(ground.setting, unit)
    if unit.fights and (quality := ground.side_params[unit.side].quality) != 1:
        facts.append(("Quality", f"Combat ×{quality:g}"))
    if shelled := shelling(ground, positions.state, unit.side, unit.at):
        facts.append(("Bombarded", f"Combat −{shelled:.0%}"))
    if ground.fort_cover[unit.side][unit.at]:
        facts.append(("Fort", f"Defence ×{params.fort_defence:g}"))
    return facts


def _doing(positions: Positions, unit: Unit) -> str:
    ground, known, describe = positions.ground, positions.state, positions.ground.board.describe
    parts = []
    under_attack = attackers_of(positions, unit.at)
    if under_attack:
        parts.append(f"Pinned by an attack at about {assess(positions, under_attack, unit.at).column}")
    if unit.attacking is not None and (attackers := attackers_of(positions, unit.attacking)):
        parts.append(
            f"Attacking {describe(unit.attacking)} at about "
            f"{assess(positions, attackers, unit.attacking).column}"
        )
    elif unit.fights and positions.enemies_beside(unit.side, unit.at):
        reason = why_not_attacking(unit, known.time)
        parts.append(f"Not attacking: {reason}" if reason else "About to attack")
    if unit.route and unit.route[0] not in positions.hostile(unit.side):
        steps, arrival = forecast(positions, unit)
        when = "arriving" if steps == len(unit.route) else "meeting the enemy"
        parts.append(
            f"Bound for {describe(unit.route[-1])}" + f", {when} at {clock(arrival)}" * (not under_attack)
        )
    if unit.target is not None:
        reason = why_silent(positions, unit, unit.target, visible(ground, known, unit.side))
        parts.append(f"Silent: {reason}" if reason else f"Bombarding {describe(unit.target)}")
    elif unit.task == "fire_at_will":
        parts.append("Fires when halted with a target in range")
    elif unit.task:
        needed = ground.params.sabotage_seconds if unit.task == "sabotage" else ground.params.repair_seconds
        parts.append(f"{unit.task.capitalize()}: {needed - unit.work} s to go")
    return ". ".join(parts) or "Holding"


def supply_words(positions: Positions, unit: Unit) -> str:
    if unit.supplied:
        return "In supply"
    group = positions.ground.own.supply_group(unit)
    cost = trace(positions.ground, positions.state, group, any_range=True).cost[unit.at]
    reach = positions.ground.wagon_ranges[group]
    if math.isinf(cost):
        why = "the enemy blocks every way to it"
    elif cost > reach:
        why = f"wagons would need {cost:.1f} hexes, and reach {reach:g}"
    else:
        why = "a way looks open, so it has only just opened or something unseen blocks it"
    return f"Out of supply, combat ×{positions.ground.params.out_of_supply:g}: {why}"


def fatigue_words(ground: Ground, unit: Unit) -> str:
    params = ground.params
    if not ground.is_tired(unit):
        return f"Fresh. Marching for {params.tired_after - unit.fatigue} s would tire it"
    rest = unit.fatigue - params.tired_after + fatigue.EVERY
    return f"Tired: combat ×{params.tired_combat:g}, speed ×{params.tired_speed:g}. Needs {rest} s of rest"


def morale_words(positions: Positions, unit: Unit) -> str:
    ground, state, params = positions.ground, positions.state, positions.ground.params_of(unit)
    key = morale.formation_key(ground, unit)
    strain = morale.strain(ground, state, key, morale.formations(ground, state)[key])
    effect = {
        "steady": f"It stops attacking at {params.shaken_at:.0%}",
        "shaken": f"It cannot attack, and gives way from {params.broken_at:.0%}",
        "broken": "It cannot attack, and gives way when attacked",
    }[unit.morale]
    whose = "contingent" if ground.own.has_own_morale(unit) else "formation"
    return f"{unit.morale.capitalize()} at {strain.share(params):.0%}: its {whose} {strain.words()}. {effect}"


def hex_facts(positions: Positions, cell: int) -> Facts:
    ground, params, terrain = positions.ground, positions.ground.params, positions.ground.terrain[cell]
    facts = []
    if terrain == "water":
        facts.append(("Movement", "Impassable"))
    if speed := ground.slowing.get(terrain):
        facts.append(("Movement", f"×{speed:g} off the road"))
    if cover := ground.cover.get(terrain):
        facts.append(("Attack into it", f"×{cover:.2g}"))
    if hexes := ground.lookouts[terrain]:
        facts.append(("Sight from it", f"{hexes:+}"))
    if ground.lines_of_sight and (metres := ground.lines_of_sight.rise(cell)):
        facts.append(("Line of sight", f"Blocks it to {metres:g} m above the ground (M27)"))
    facts += own_words.objective_facts(ground.setting, ground.terms, positions.state.deadlines, cell, clock)
    for side in ground.sides:
        if ground.fort_cover[side][cell]:
            facts.append(
                ("Fort halo", f"{ground.setting.sides[side].name} will defend at ×{params.fort_defence:g}")
            )
    if cell in actual(positions.state.cuts):
        facts.append(("Rail", "Cut: no supply passes"))
    if depot := actual(positions.state.depots).get(cell):
        facts.append(("Depot held by", ground.setting.sides[depot.holder].name if depot.holder else "Nobody"))
    facts += [
        ("Due on an event" if unit.arrives == ON_CALL else f"Due at {clock(unit.arrives or 0)}", unit.name)
        for unit in sorted(positions.state.waiting.values())
        if unit.at == cell
    ]
    if melee := positions.state.melees.get(cell):
        facts.append(("Melee", f"{melee.timer} of {params.melee_seconds} s to the next roll"))
    return facts


def explain(ground: Ground, event: Event) -> Facts:
    if event.kind != "melee":
        return []
    data, result = event.data, result_words(ground.params)[event.data["result"]]
    return [
        *((share["name"], _working(share)) for share in data["attackers"]),
        ("Attack", _number(data["attack"])),
        *((share["name"], _working(share)) for share in data["defenders"]),
        ("Defence", _number(data["defence"])),
        ("Column", f"{data['column']}, rounded in the defender's favour"),
        ("Roll", f"{data['roll']} on a {data['table']}: {data['result']}, {result}"),
        *((fate.capitalize(), ", ".join(map(_fate_of, units))) for fate, units in data["fates"].items()),
    ]


def _fate_of(unit: Mapping[str, Any]) -> str:
    return f"{unit['name']} by {unit['points']} (M22)" if "points" in unit else str(unit["name"])


def _working(share: Mapping[str, Any]) -> str:
    steps = "".join(f" × {_number(m['factor'])} {m['name']} ({m['rule']})" for m in share["modifiers"])
    return f"{share['strength']}{steps} = {_number(share['factor'])}" if steps else str(share["strength"])


def _number(value: float) -> str:
    return f"{round(value, 2):g}"


def meters(ground: Ground, known: RealTimeState) -> list[Meter]:
    found = []
    for side in ground.sides:
        params, tally = ground.side_params[side], known.tallies[side]
        if names := [s.name for s in ground.setting.sites if s.kind == "objective" and s.side == side]:
            label = names[0] if len(names) == 1 and names[0] else "Objective"
            if params.objectives_to_hold > 1:
                label = goal_words(ground, side)
            found.append(Meter(f"{label[0].upper()}{label[1:]} held", tally.held, params.hold_seconds, side))
        if params.losses_to_win or params.decided_by == "losses":
            found.append(Meter("Enemy destroyed", tally.score, params.losses_to_win or None, side))
        if params.exit_to_win or ground.exits[side]:
            found.append(Meter("Strength exited", tally.exited, params.exit_to_win or None, side))
    return found
