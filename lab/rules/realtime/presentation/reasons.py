"""The real-time rules explaining themselves: a roll, and a unit's plight."""

from collections.abc import Sequence

from lab.base.words import counted
from lab.engine.display import Answer, Area, Facts, Lines, Mark, Shape, Table
from lab.engine.state import Event
from lab.engine.weather import conditions
from lab.rules.realtime.presentation.facts import clock, fatigue_words, morale_words, supply_words
from lab.rules.realtime.simulation.artillery import why_silent
from lab.rules.realtime.simulation.fog import visible
from lab.rules.realtime.simulation.melee import attackers_of, why_not_attacking
from lab.rules.realtime.simulation.params import RealTimeParams
from lab.rules.realtime.simulation.positions import Positions, command, leaders_of, zoc
from lab.rules.realtime.simulation.resolution import result_words
from lab.rules.realtime.simulation.routes import forecast
from lab.rules.realtime.simulation.state import Unit
from lab.rules.realtime.simulation.supply import trace
from lab.rules.realtime.simulation.table import CombatTable

WORDS = {
    "quality": "The scenario rates its side's training and leadership at this, point for point.",
    "quality of its type": "The scenario rates this type of unit at this, point for point.",
    "its type on this ground": "The scenario makes this type of unit better or worse on this terrain.",
    "tired": "It had marched or fought for too long without rest.",
    "out of supply": "No wagon could reach it from a live railway, a depot or another source.",
    "no leader": "It stood outside every leader's radius.",
    "bombarded": "Each battery firing on its hex takes off a share that grows with time.",
    "friends nearby": "Each infantry or cavalry friend close by, and not in this fight, lends support.",
    "offensive posture": "Attackers get a bonus for pressing the attack.",
    "across a river": "An attack over a river is weakened, even by a bridge.",
    "own fort": "It stood in or near one of its own side's forts.",
}
_ESCAPED = "Overrun guns and leaders get away to infantry of their side, if there is any near enough."
_COVER = "The defender's ground gave cover."


def modifier_words(name: str) -> str:
    return WORDS.get(name, _COVER)


def table_of(combat: CombatTable, event: Event) -> Table:
    data, table, rows = event.data, combat.results, combat.rows
    results = table[data["column"]]
    count = results.count(data["result"])
    faces = f"{count} of {len(results)} faces: {count / len(results):.0%}"
    likelihood = f"At {data['column']}, {data['result']} comes on {faces}."
    return Table(
        [data["table"], *table], rows, (data["roll"] - 1, 1 + list(table).index(data["column"])), likelihood
    )


def glossary(params: RealTimeParams, event: Event) -> Facts:
    shares = (*event.data["attackers"], *event.data["defenders"])
    used = {(m["name"], m["rule"]) for share in shares for m in share["modifiers"]}
    return [
        *((f"{name} ({rule})", modifier_words(name)) for name, rule in sorted(used)),
        *((name, f"{words.capitalize()}.") for name, words in result_words(params).items()),
        *([("Step losses (M22)", step_words(params))] if params.step_losses else []),
        *([("Escaped (M4, M5)", _ESCAPED)] if "escaped" in event.data["fates"] else []),
    ]


def step_words(params: RealTimeParams) -> str:
    return (
        "What a retreat costs comes off the strongest unit, and never takes its last point. "
        f"After DR or DE in a fort's halo, the attackers lose {params.assault_points} in the same way. "
        "A defender who cannot retreat after DE or EX surrenders."
    )


def bystanders(positions: Positions, event: Event, viewer: str | None) -> Facts:
    """`at` is what the viewer knew just before the roll."""
    ground, data = positions.ground, event.data
    cell, facts = ground.grid.cell(event.hex or ""), []
    counted = {share["unit"] for share in (*data["attackers"], *data["defenders"])}
    for unit in sorted(positions.state.units.values()):
        if unit.id in counted or ground.grid.distance(unit.at, cell) > 1:
            continue
        if unit.at == cell:
            reason = "only one leader, and only the units that the hex holds, defend it"
        elif unit.side != data["side"]:
            reason = "only units in the hex defend it" + "; it lent support" * unit.fights
        elif viewer not in (None, unit.side) and unit.fights and unit.posture == "offensive":
            reason = "not known to this side"
        elif unit.attacking not in (None, cell):
            reason = f"it was attacking hex {ground.labels[unit.attacking or 0]}"
        else:
            reason = (
                why_not_attacking(unit, positions.state.time)
                or "it had only just arrived, or was passing through"
            )
        facts.append((unit.name, reason))
    return facts


def answers(positions: Positions, unit: Unit, events: Sequence[Event]) -> list[Answer]:
    ground, known, found = positions.ground, positions.state, []
    covered = Area("radius", command(ground, known, ground.own.command_group(unit)), unit.side)
    if unit.fights and unit.attacking is None:
        beside = positions.enemies_beside(unit.side, unit.at)
        reason = why_not_attacking(unit, known.time) or (
            "it starts next second" if beside else "no enemy is next to it"
        )
        rule = "M9" if unit.morale == "steady" else "M24"
        shapes: list[Shape] = [Area("legal", ground.grid.mask(ground.grid.neighbours[unit.at])), covered]
        found.append(Answer("Why not attacking?", f"Because {reason} ({rule}).", shapes))
    if unit.kind == "artillery":
        found += _silence(positions, unit)
    found += _delay(positions, unit, events)
    if not unit.supplied:
        traced = trace(ground, known, ground.own.supply_group(unit))
        live = [pair for pair in sorted(ground.board.rail_links) if traced.live_rail.issuperset(pair)]
        shapes = [Area("supplied", traced.area, unit.side), Lines("live", live), _enemy_zoc(positions, unit)]
        found.append(Answer("Why out of supply?", f"{supply_words(positions, unit)} (M14, M15).", shapes))
    if ground.is_tired(unit):
        text = f"It has marched or fought for too long. {fatigue_words(ground, unit)} (M23)."
        found.append(Answer("Why tired?", text, []))
    if unit.morale != "steady":
        found.append(Answer(f"Why {unit.morale}?", f"{morale_words(positions, unit)} (M24).", []))
    if not unit.in_command:
        leaders = sorted(leaders_of(ground, known, ground.own.command_group(unit)))
        text, shapes = "No leader whom it obeys is left (M8).", [covered]
        if leaders:
            leader = min(leaders, key=lambda u: ground.grid.distance(u.at, unit.at))
            hexes, radius = (
                ground.grid.distance(leader.at, unit.at),
                ground.params_of(leader).command_radius,
            )
            away = counted(hexes, "hex")
            text = f"The nearest leader, {leader.name}, is {away} away and covers {radius} (M8)."
            shapes.append(Lines("preview", [(unit.at, leader.at)]))
        found.append(Answer("Why out of command?", text, shapes))
    return found


def _enemy_zoc(positions: Positions, unit: Unit) -> Area:
    enemy = positions.ground.enemy[unit.side]
    return Area("zone", zoc(positions.ground, positions.state, enemy), enemy)


def _silence(positions: Positions, gun: Unit) -> list[Answer]:
    ground = positions.ground
    seen = visible(ground, positions.state, gun.side)
    if gun.route:
        reason: str | None = "guns fire only when halted"
    elif not gun.task:
        reason = "it has no order to bombard or to fire at will"
    elif gun.target is None:
        reason = why_silent(positions, gun, gun.at, seen) or "no enemy is both in range and in sight"
    else:
        reason = why_silent(positions, gun, gun.target, seen)
    reach = ground.grid.cover([(gun.at, ground.range_of(gun))]) & seen
    return [Answer("Why not firing?", f"Because {reason} (M4).", [Area("legal", reach)])] if reason else []


def _delay(positions: Positions, unit: Unit, events: Sequence[Event]) -> list[Answer]:
    shapes: list[Shape] = [_enemy_zoc(positions, unit)]
    if unit.route:
        steps, arrival = forecast(positions, unit)
        shapes.append(Lines("preview", [(unit.at, *unit.route)]))
        if attackers_of(positions, unit.at):
            text = "It is under attack, and so pinned (M7)."
        elif steps < len(unit.route):
            where = positions.ground.board.describe((unit.at, *unit.route)[steps])
            text = f"The enemy stops it at {where} (M7)."
        else:
            sky = conditions(positions.state)
            slowed = {
                " Enemy ZOC slows it (M7).": positions.in_enemy_zoc(unit.side, unit.at),
                " It has no leader, and so is slower (M8).": not unit.in_command,
                " It is tired, and so slower (M23).": positions.ground.is_tired(unit),
                f" The {sky.name} slows it.": sky.movement < 1,
            }
            text = f"It has {counted(steps, 'hex')} to go, and is due at {clock(arrival)}." + "".join(
                s for s, on in slowed.items() if on
            )
        return [Answer("Why not arrived?", text, shapes)]
    for event in reversed(events):
        retreated = [u["unit"] for u in event.data.get("fates", {}).get("retreated", ())]
        if unit.id in retreated or (
            event.kind in ("contact", "halt", "evade") and event.data.get("unit") == unit.id
        ):
            shapes.append(Mark("waypoint", positions.ground.grid.cell(event.hex or ""), text="!"))
            return [
                Answer(
                    "Why did it stop?",
                    f"Its last forced stop was at {clock(event.time)}. {event.text}",
                    shapes,
                )
            ]
    return []
