"""A game's past as one viewer knows it: stops, marks and charts."""

from operator import itemgetter
from typing import Any

from lab.engine.game import Game
from lab.engine.state import Event
from lab.scenario.setting import UMPIRE
from lab.story.log import told

_CHART_POINTS = 60
_MOST_TURNING_POINTS = 100
_MOST_SURGES = 4
_LEAST_SURGE = 5


def stop_of(game: Game, time: int, phase: str) -> int:
    """Numbers the moments that a slider can show: each step or, in a turn, each phase."""
    names = list(game.rules.phases) or [""]
    return time * len(names) - (len(names) - 1 - names.index(phase) if phase in names else 0)


def moment_of(game: Game, stop: int) -> tuple[int, str]:
    names = list(game.rules.phases) or [""]
    time = -(-stop // len(names))
    return time, names[(stop - 1) % len(names)] if stop % len(names) else ""


def span(game: Game, branch: str) -> tuple[int, int]:
    first, last = (game.history.branches[branch].moments[end] for end in (0, -1))
    return stop_of(game, first.time, first.phase), stop_of(game, last.time, last.phase)


def branch_events(game: Game, side: str | None) -> list[Event]:
    """The viewer's events in the whole branch, those after the cursor included."""
    return game.history.branches[game.branch].events(side or UMPIRE)


def marks(game: Game, events: list[Event]) -> list[tuple[int, str]]:
    """The stops with a fight or a key event."""
    kinds = dict.fromkeys(game.rules.combat_events, "combat") | dict.fromkeys(game.rules.key_events, "key")
    marked = [(e, kinds[e.kind]) for e in events if e.kind in kinds]
    marked += [(event, "key") for event, _ in _surges(game, events)]
    return sorted({(stop_of(game, event.time, event.phase), kind) for event, kind in marked})


def key_events(game: Game, events: list[Event]) -> list[tuple[Event, str]]:
    """Each with its text. A mission is judged by its goal, so the verdict on the battle is left out."""
    judged = game.scenario.mission
    return [
        (event, "The mission ends." if judged and event.kind == "outcome" else told(game.rules, event))
        for event in events
        if event.kind in game.rules.key_events
    ]


def turning_points(game: Game, events: list[Event]) -> list[dict[str, Any]]:
    """The latest key events, as places to go back to."""
    key = key_events(game, events)
    points = [
        {"stop": stop_of(game, event.time, event.phase), "clock": game.rules.clock(event.time), "note": note}
        for event, note in (*_surges(game, events), *key[-_MOST_TURNING_POINTS:])
    ]
    return sorted(points, key=itemgetter("stop"))


def _surges(game: Game, events: list[Event]) -> list[tuple[Event, str]]:
    """The steps with most alerts of one kind, such as an army that loses its supply at a stroke."""
    alerts = game.rules.alerts
    groups: dict[tuple[int, str], list[Event]] = {}
    for event in events:
        if event.kind in alerts:
            groups.setdefault((event.time, event.kind), []).append(event)
    largest = sorted(groups.values(), key=len, reverse=True)[:_MOST_SURGES]
    return [
        (first, f"{alerts[first.kind].capitalize()}: {count} units at once. {told(game.rules, first)}")
        for first, count in ((group[0], len(group)) for group in largest)
        if count >= _LEAST_SURGE
    ]


def series(game: Game, side: str | None, branch: str) -> dict[str, dict[str, list[tuple[int, int]]]]:
    """By measure and side, (time, value) through a branch. A side has only its own strength and supply."""
    ends = game.history.branches[branch].step_ends()
    own = [each for each in game.scenario.sides if side in (None, each) or str(side).startswith(f"{each}/")]
    found: dict[str, dict[str, list[tuple[int, int]]]] = {
        "Strength": {},
        "Strength in supply": {},
        "Score": {},
    }
    for position in sorted({*ends[:: -(-len(ends) // _CHART_POINTS)], ends[-1]}):
        view = game.view_at(position, side, branch)
        for each in own:
            units = [unit for unit in view.pieces if unit.side == each]
            fed = [unit for unit in units if view.rules.columns(unit).get("supplied", True)]
            found["Strength"].setdefault(each, []).append((view.time, sum(unit.strength for unit in units)))
            found["Strength in supply"].setdefault(each, []).append(
                (view.time, sum(unit.strength for unit in fed))
            )
        for each in game.scenario.sides:
            points = sum(row[each] for row in view.rules.score_sheet(view.known).values())
            found["Score"].setdefault(each, []).append((view.time, points))
    return {measure: lines for measure, lines in found.items() if lines}
