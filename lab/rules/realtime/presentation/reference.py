"""The tables that players need beside a printed map, with a scenario's own numbers."""

from lab.engine import own_words
from lab.engine.display import Table
from lab.rules.realtime.presentation.facts import clock
from lab.rules.realtime.presentation.reasons import step_words
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.orders import KINDS, stacking_rule
from lab.rules.realtime.simulation.resolution import result_words


def tables(ground: Ground) -> list[tuple[str, Table]]:
    table, params = ground.table, ground.params
    used = {result for column in table.results.values() for result in column}
    repulse = f"Repulsed attackers cannot attack for {params.repulse_seconds} s."
    surrender = f"A defender who cannot retreat surrenders at {params.surrender_odds}:1 or better."
    roll = f"Roll every {params.melee_seconds} s of contact. Round the odds in the defender's favour."
    results = [
        [name, f"{words.capitalize()}."] for name, words in result_words(params).items() if name in used
    ]
    added = _added_rules(ground)
    return [
        ("Combat", Table([table.die, *table.results], table.rows, None, roll)),
        ("Results", Table(["Result", "Effect"], results, None, f"{repulse} {surrender}")),
        ("Combat modifiers", _modifiers(ground)),
        ("Movement", _movement(ground)),
        ("Ranges in hexes", _ranges(ground)),
        *([("Added rules (ours)", Table(["Rule", "Effect"], added, None, ""))] if added else []),
        ("Victory", _victory(ground)),
        *own_words.tables(ground.setting, clock),
    ]


def _added_rules(ground: Ground) -> list[list[str]]:
    params, sides = ground.params, ground.setting.sides
    morale = " ".join(
        f"A formation of {sides[side].name} stops attacking once it has lost {each.shaken_at:.0%}, "
        f"and gives way a hex when attacked from {each.broken_at:.0%}."
        for side, each in ground.side_params.items()
        if each.shaken_at
    )
    rules = {
        "Step losses": params.step_losses and step_words(params),
        "Fatigue": params.tired_after
        and f"{params.tired_after} s of marching tire a unit, and melee counts ×{params.fight_fatigue}. "
        f"Tired: combat {_times(params.tired_combat)}, speed {_times(params.tired_speed)}. "
        "A second of rest undoes one of marching.",
        "Morale": morale
        and f"{morale} {params.cut_off_share:.0%} of what has been out of supply for "
        f"{params.cut_off_seconds} s counts as lost, while it stays so.",
        "Leaders": params.escape_hexes and f"Overrun, they escape to infantry within {params.escape_hexes}.",
        "Guns": params.gun_escape_hexes
        and f"Overrun, they escape to infantry within {params.gun_escape_hexes}.",
        "Supply": not params.edge_supply and "By rail, or from a depot or source, and not from the edge.",
        "Line of sight": params.line_of_sight
        and f"It runs {params.eye_metres:g} m above the ground. Hills add {params.hill_metres:g} m, "
        f"and woods, dunes and towns block it to {params.cover_metres:g} m."
        + "".join(
            f" {own.name.capitalize()} adds {own.height:g} m, and blocks to {own.cover:g} m above that."
            for own in ground.own.terrains.values()
            if own.height or own.cover
        ),
        "Verdict": params.decisive_losses
        and f"Decisive if {params.decisive_losses:.0%} of the loser ends destroyed or out of supply.",
    }
    return [[name, text] for name, text in rules.items() if isinstance(text, str) and text]


def _times(factor: float) -> str:
    return f"×{round(factor, 2):g}"


def _modifiers(ground: Ground) -> Table:
    params = ground.params
    rows = [
        *(
            [f"Quality of {ground.setting.sides[side].name}'s troops", _times(each.quality)]
            for side, each in ground.side_params.items()
            if each.quality != 1
        ),
        ["Out of supply", _times(params.out_of_supply)],
        ["No leader", _times(params.uncovered_combat)],
        ["Bombarded", f"−{params.bombard_per_battery:.0%} a battery, at most −{params.bombard_most:.0%}"],
        [
            f"Friends within {params.support_radius} hexes",
            f"+{params.support_per_unit:.0%} each, at most +{params.support_most:.0%}",
        ],
        ["Attacking", _times(1 + params.offensive_bonus)],
        *([] if params.frozen_rivers else [["Attack across a river", _times(params.river_attack)]]),
        *([f"Attack into {t}", _times(factor)] for t, factor in ground.cover.items()),
        ["Defence in an own fort's halo", _times(params.fort_defence)],
    ]
    return Table(["Condition", "Strength"], rows, None, "Modifiers multiply.")


def _movement(ground: Ground) -> Table:
    params = ground.params
    river = "Impassable" if params.impassable_rivers else _times(params.river_speed)
    rows = [
        ["Road", _times(params.road_speed)],
        *([t.capitalize(), _times(factor)] for t, factor in ground.slowing.items()),
        ["Unbridged river", "Frozen" if params.frozen_rivers else river],
        ["Water", "Impassable"],
        ["Attacker leaving enemy ZOC", _times(params.zoc_speed)],
        ["No leader", _times(params.uncovered_speed)],
    ]
    for kind in KINDS:
        seconds = {
            f"{params.seconds_per_hex / getattr(ground.side_params[side], f'{kind}_speed'):.3g} s": side
            for side in ground.sides
        }
        each = (f"{ground.setting.sides[side].name} {time}" for time, side in seconds.items())
        label = "Leader" if kind == "hq" else kind.capitalize()
        rows.append([f"{label}, a clear hex", ", ".join(each if len(seconds) > 1 else seconds)])
    return Table(["Condition", "Speed"], rows, None, f"{stacking_rule(ground).capitalize()}.")


def _ranges(ground: Ground) -> Table:
    labels = {
        "command_radius": "Command",
        "wagon_range": "Supply, in clear hexes",
        "artillery_range": "Artillery",
        "sight": "Sight",
        "cavalry_sight": "Sight of cavalry",
        "artillery_sight": "Sight of artillery",
    }
    rows = [
        [label, *(f"{getattr(ground.side_params[side], name):g}" for side in ground.sides)]
        for name, label in labels.items()
    ]
    header = ["Range", *(ground.setting.sides[side].name for side in ground.sides)]
    own = "".join(f" {t.name.capitalize()}: {t.sight:+}." for t in ground.own.terrains.values() if t.sight)
    return Table(header, rows, None, f"A hill adds {ground.params.hill_sight} to sight.{own}")


def _victory(ground: Ground) -> Table:
    rows = []
    for side in ground.sides:
        params, places = (
            ground.side_params[side],
            ", ".join(map(ground.board.describe, ground.objectives[side])),
        )
        some = f"{params.objectives_to_hold} of " * (len(ground.objectives[side]) > 1)
        if ground.terms.total(side) > len(ground.objectives[side]):
            some = f"a value of {params.objectives_to_hold} among "
        tie = f" with {params.decided_by} level" * (params.decided_by != "default_winner")
        ways = {
            f"Holding {some}{places} for {params.hold_seconds} s": places,
            f"Destroying {params.losses_to_win} of the enemy's strength": params.losses_to_win,
            f"Bringing {params.exit_to_win} of its strength out": params.exit_to_win and ground.exits[side],
            f"Leading on {params.decided_by} at the end": tie,
            f"Lasting to the end{tie}": params.default_winner == side,
        }
        rows += [[ground.setting.sides[side].name, way] for way, applies in ways.items() if applies]
    return Table(["Side", "Wins by"], rows, None, f"The game ends at {clock(ground.params.time_limit)}.")
