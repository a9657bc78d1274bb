"""Events in words: what one is to do, and the news when it happens."""

from collections.abc import Container, Iterable
from typing import Any

from lab.base.words import capital, counted
from lab.board.hexes import Hex
from lab.engine.places import places_of
from lab.engine.ruleset import RuleSet
from lab.engine.state import Hold, Piece, State
from lab.engine.weather import conditions
from lab.scenario.events import TROOP_EFFECTS, ScenarioEvent
from lab.scenario.setting import UnitSpec


def steps_text(rules: RuleSet[Any], steps: int) -> str:
    return counted(steps, rules.step_name)


def start_text(rules: RuleSet[Any], time: int) -> str:
    """What is ordered once a turn is over is done in the next."""
    return rules.clock(time + bool(rules.phases))


def hex_text(rules: RuleSet[Any], where: Hex) -> str:
    """A condition is about one hex, so its number is kept beside its name."""
    grid = rules.setting.board.grid
    places, cell = places_of(rules.setting), grid.cell(where)
    if (bearing := places.bearing(cell)) and not bearing.way:
        return f"{bearing.landmark} ({grid.label(cell)})"
    return f"hex {grid.label(cell)}" + f" ({places.name(cell)})" * bool(bearing)


def with_names(event: ScenarioEvent, units: Iterable[Piece | UnitSpec]) -> ScenarioEvent:
    """For putting into words: where it names a unit by its id, it has that unit's name."""
    names = {unit.id: unit.name or unit.id for unit in units}
    own = {part: getattr(event, part) for part in ("formation", *TROOP_EFFECTS)}
    when = event.when and event.when._replace(sighted=names.get(str(event.when.sighted), event.when.sighted))
    return event.changed(when=when, **{part: names.get(name, name) for part, name in own.items()})


def sky_news(state: State) -> str:
    now = conditions(state)
    return f"{now.name.capitalize()}: {now.effects}." if now.effects else "It is a clear day again."


def news_of(rules: RuleSet[Any], event: ScenarioEvent, effects: Container[str]) -> str:
    """`effects` are those on troops that came about. A change of the sky is news of its own."""
    said = " ".join(filter(None, [event.message, *_to_troops(rules, event, effects)]))
    if said:
        return f"{event.name}: {said}"
    return "" if event.weather or event.light or event.delay else f"{event.name}."


def _to_troops(rules: RuleSet[Any], event: ScenarioEvent, effects: Container[str]) -> list[str]:
    words = {
        "bring": f"On the way: {event.bring}.",
        "delay": f"Delayed by {steps_text(rules, event.by or 0)}: {event.delay}.",
        "release": f"{event.release} may now move.",
    }
    return [text for name, text in words.items() if name in effects]


def hold_text(rules: RuleSet[Any], unit: Piece, hold: Hold) -> str:
    """With what releases it, as far as these rules' side knows."""
    events = [e for e in rules.setting.events if (e.side, e.release) == (hold.side, hold.troops)]
    who = "released" if hold.troops in (unit.id, unit.name) else f"the release of {hold.troops}"
    ways = [f" {event.name}: {trigger_text(rules, event)}." for event in events]
    return f"{unit.name} cannot move until {who}.{''.join(ways)}"


def trigger_text(rules: RuleSet[Any], event: ScenarioEvent) -> str:
    """Such as "From turn 3, once Mukden is taken by Japan, with a chance of 50%"."""
    parts = []
    if event.at:
        word = "from" if event.when or event.every else "in" if rules.phases else "at"
        parts.append(f"{word} {start_text(rules, event.at).lower()}")
    elif not event.when:
        parts.append("from the start" if event.every else "at the start")
    parts.append(_condition_text(rules, event))
    if event.chance < 1:
        parts.append(f"with a chance of {100 * event.chance:.3g}%")
    if event.every:
        period = steps_text(rules, event.every).removeprefix("1 ")
        parts.append(f"every {period}" + ("" if event.repeats else " until it happens"))
    if event.until is not None:
        parts.append(f"no later than {start_text(rules, event.until).lower()}")
    text = ", ".join(filter(None, parts))
    return capital(text)


def _condition_text(rules: RuleSet[Any], event: ScenarioEvent) -> str:
    when, setting = event.when, rules.setting
    if when is None:
        return ""
    if when.event is not None:
        return f"once {when.event} has happened"
    side = setting.sides[str(event.side)].name
    if when.taken:
        return f"once {hex_text(rules, when.taken)} is taken by {side}"
    if when.enemy_near:
        reach = counted(when.radius, "hex")
        return f"once {side} can see an enemy within {reach} of {hex_text(rules, when.enemy_near)}"
    if when.losses:
        return f"after losses of {100 * when.losses:.3g}% to {event.formation or side}"
    return f"once {side} can see {when.sighted or 'any enemy'}"


def effect_text(rules: RuleSet[Any], event: ScenarioEvent) -> str:
    """Such as "Dust storm, for 30 seconds. Reserve may now move."."""
    sky = " and ".join(filter(None, [event.weather, event.light])).capitalize()
    parts = [f"{sky}, for {steps_text(rules, event.lasts)}." if event.lasts else sky and f"{sky}."]
    parts += _to_troops(rules, event, [name for name in TROOP_EFFECTS if getattr(event, name)])
    return " ".join(filter(None, [*parts, event.message and f"“{event.message}”"]))
