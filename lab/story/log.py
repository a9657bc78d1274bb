"""Events as a reader gets them, and the engagements that their rounds make."""

from collections.abc import Sequence
from typing import Any

from lab.base.words import with_subjects
from lab.engine.places import places_of
from lab.engine.ruleset import RuleSet
from lab.engine.state import Event


def told(rules: RuleSet[Any], event: Event) -> str:
    """With places for hex numbers. A scenario's own message is left as its designer wrote it."""
    if event.kind == "event":
        return event.text
    text = places_of(rules.setting).named(rules.tell(event), event.hex)
    return with_subjects(text, (side.name for side in rules.setting.sides.values()))


def fights(rules: RuleSet[Any], events: Sequence[Event]) -> list[list[int]]:
    """The rounds of each engagement: the unbroken combats on one hex, and the fire returned from it."""
    found, latest = list[list[int]](), dict[str | None, list[int]]()

    def going_on(place: str | None, time: int) -> list[int]:
        rounds = latest.get(place, [])
        return (
            rounds if rounds and time - events[rounds[-1]].time <= rules.engagement_gap * bool(place) else []
        )

    for i, event in enumerate(events):
        if event.kind not in rules.combat_events:
            continue
        rounds = going_on(event.hex, event.time)
        if not rounds and event.hex and (origin := event.data.get("from")):
            rounds = going_on(origin, event.time)
            rounds = rounds if any(events[n].data.get("from") == event.hex for n in rounds) else []
        if not rounds:
            found.append(rounds)
            latest[event.hex] = rounds
        rounds.append(i)
    return found


def fight_title(rules: RuleSet[Any], first: Event) -> str:
    if first.hex is None:
        return "The fight in the air"
    return f"The fight {places_of(rules.setting).at(rules.setting.board.grid.cell(first.hex))}"
