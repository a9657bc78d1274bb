"""The turn rules explaining themselves: a throw, and a unit's plight."""

import math
from collections.abc import Sequence

from lab.base.words import counted
from lab.engine.display import Answer, Area, Facts, Lines, Shape, Table
from lab.engine.state import Event
from lab.rules.wego.presentation.facts import morale_words, order_words, shell_words
from lab.rules.wego.simulation.conditions import supply_zone
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.morale import danger_zone
from lab.rules.wego.simulation.shells import shells_left
from lab.rules.wego.simulation.shots import reach
from lab.rules.wego.simulation.state import TurnState, Unit

GLOSSARY = [
    (
        "Dice",
        "A unit throws its card's dice in proportion to its strength, and half as many out of supply (K22).",
    ),
    ("Hits", "A die at or below the accuracy hits. Accuracy falls with range."),
    ("Defence", "Each point cancels a hit. Defending or hiding adds one (K9), and so does a trench (K10)."),
]


def table_of(event: Event) -> Table:
    """The chance of each number of hits, with the one that came up lit."""
    data = event.data
    if "hits" not in data:
        return Table([], [], None, f"The chance of an effect was {data['chance']:.0%}.")
    count, p = len(data["dice"]), min(data["accuracy"], 6) / 6
    chances = [math.comb(count, hits) * p**hits * (1 - p) ** (count - hits) for hits in range(count + 1)]
    hits = counted(data["hits"], "hit")
    likelihood = f"With {counted(count, 'die')}, the chance of exactly {hits} is {chances[data['hits']]:.0%}."
    return Table(
        ["Hits", *map(str, range(count + 1))],
        [["Chance", *(f"{c:.0%}" for c in chances)]],
        (0, 1 + data["hits"]),
        likelihood,
    )


def bystanders(ground: Ground, known: TurnState, event: Event, viewer: str | None) -> Facts:
    """The firer's friends who could reach the hex and did not aim at it. `known` is from before the phase."""
    side = event.data["side"]
    if event.hex is None or viewer not in (None, side):
        return []
    cell = ground.grid.cell(event.hex)
    idle = [
        u
        for u in known.ground_units(side)
        if cell in reach(ground, u) and u.target != cell and u.id != event.data.get("unit")
    ]
    return [(unit.name, f"its order: {order_words(ground, known, unit)}") for unit in idle]


def answers(ground: Ground, known: TurnState, unit: Unit, events: Sequence[Event]) -> list[Answer]:
    if unit.at is None:
        return []
    own = [event for event in events if unit.id in (event.data.get("unit"), event.data.get("target"))]
    found, enemy = [], ground.enemy[unit.side]
    fired = any(e.kind == "fire" and e.time == known.time and e.data.get("unit") == unit.id for e in own)
    if ground.card(unit).range and not fired:
        targets = reach(ground, unit) & known.stacks(enemy).keys()
        if unit.suppressed is not None:
            reason = "it is suppressed (K19)"
        elif shells_left(ground, unit) == 0:
            reason = f"it is out of shells: {shell_words(ground, known, unit)}"
        elif unit.trail:
            reason = "it moved, and a unit has one order a turn"
        elif targets:
            reason = "without an order to fire, it fires only on enemies who move in its sector"
        else:
            reason = "no enemy in sight is within its range and line of sight"
            reason += f", in {ground.weather.name}" * (ground.weather.sight < 1)
        found.append(
            Answer(
                "Why no fire?", f"Because {reason}.", [Area("legal", ground.grid.mask(reach(ground, unit)))]
            )
        )
    stop = next((event for event in reversed(own) if event.kind == "contact"), None)
    if unit.held_back or unit.route or stop:
        if unit.held_back:
            text = "It is held back until an advance unit finds the enemy (K16)."
        elif stop and (stop.time == known.time or not unit.route):
            text = f"Turn {stop.time}: {stop.text}"
        else:
            text = f"{order_words(ground, known, unit)}. Fords, rough ground and full hexes slow it."
            text += f" So does {ground.weather.name} (ours)." * (ground.weather.movement < 1)
        found.append(
            Answer("Why not arrived?", text, [Lines("preview", [(unit.at, *unit.route)] * bool(unit.route))])
        )
    if known.stage(unit):
        found.append(Answer("Why no attack?", f"{morale_words(ground, known, unit)}.", []))
    if unit.supply != "full":
        radius = ground.params_of(unit).supply_radius
        trains = [
            u for u in known.ground_units(unit.side) if u.kind == "supply" and u.formation == unit.formation
        ]
        shapes: list[Shape] = [
            Area("supplied", supply_zone(ground, known, unit.side, "supply", {unit.formation}))
        ]
        text = "Its formation has no supply unit (K22)."
        if trains:
            hexes, cell = min((ground.grid.distance(train.cell, unit.at), train.cell) for train in trains)
            text = f"Its formation's supply unit is {counted(hexes, 'hex')} away, and reaches {radius} (K22)."
            shapes.append(Lines("preview", [(unit.at, cell)]))
        if ground.sources[unit.side] or unit.contingent in ground.own.sources:
            radius = ground.params_of(unit).source_radius
            text += f" No fixed source that is free of the enemy lies within {counted(radius, 'hex')}."
        found.append(Answer("Why out of supply?", text, shapes))
    if unit.suppressed is not None:
        story = [
            e.text
            for e in own
            if e.time == unit.suppressed and (e.kind == "fortitude" or e.data.get("target") == unit.id)
        ]
        text = f"Turn {unit.suppressed}: {' '.join(story[-3:])} It recovers out of the enemy's sight (K21)."
        found.append(
            Answer(
                "Why suppressed?",
                text,
                [Area("fire zone", danger_zone(ground, known, unit.side), enemy)],
            )
        )
    return found
