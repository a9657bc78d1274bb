"""The story as JSON data for the page: the log's entries, an engagement's steps and the despatches."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from lab.draw import frame, timeline
from lab.engine.game import Game
from lab.engine.ruleset import RuleSet
from lab.engine.state import Event
from lab.engine.view import View
from lab.story.despatches import Despatch, weightiest
from lab.story.engagement import Step
from lab.story.lines import Line
from lab.story.log import fight_title, fights, told


def first_rounds(rules: RuleSet[Any], events: Sequence[Event]) -> dict[int, int]:
    """For each combat, by its place among the events, that of its engagement's first."""
    return {i: rounds[0] for rounds in fights(rules, events) for i in rounds}


def entry(view: View, index: int, event: Event, first: tuple[int, Event] | None = None) -> dict[str, Any]:
    """A round is given the `first` of its engagement, under which the page groups it."""
    found = {**frame.log_entry(view, index, event), "kind": event.kind, "text": told(view.rules, event)}
    return found | ({"fight": first[0], "title": fight_title(view.rules, first[1])} if first else {})


def step_data(game: Game, step: Step) -> dict[str, Any]:
    view, event = step.view, step.event
    rules, known = view.rules, replace(view.known, units={unit.id: unit for unit in step.units})
    counters = frame.counters(View(rules, known, view.side, (), {}))
    data = {
        "title": step.title,
        "text": step.text,
        "clock": rules.clock(view.time),
        "stop": timeline.stop_of(game, view.time, view.known.phase),
        "units": [counter for counter in counters if counter["id"] in known.units],
        "arrows": [arrow._asdict() for arrow in step.arrows],
        "causes": [cause._asdict() for cause in step.causes],
        "notes": step.notes,
        "index": step.serial,
    }
    if event is not None:
        data["roll"] = {
            "dice": rules.round_of(event).dice,
            "hitsOn": event.data.get("accuracy"),
            "table": rules.table(event)._asdict(),
            "working": rules.explain(event),
            "glossary": rules.glossary(event),
            "bystanders": step.bystanders,
        }
    return data


def heading(view: View, first: Event) -> dict[str, Any]:
    at = view.board.grid.cell(first.hex) if first.hex else None
    return {"title": fight_title(view.rules, first), "at": at}


def despatches(game: Game, written: Sequence[Despatch], *, over: bool) -> dict[str, Any]:
    """The three moments are told once the game is `over`."""

    def lines(chosen: Iterable[Line]) -> list[dict[str, Any]]:
        return [
            {
                "text": line.text,
                "why": line.why,
                "stop": timeline.stop_of(game, line.time, line.phase),
                "at": game.scenario.board.grid.cell(line.hex) if line.hex else None,
                "fight": line.fight,
            }
            for line in chosen
        ]

    moments = weightiest(written) if over else []
    titles = [next(each.title for each in written if line in each.lines) for line in moments]
    return {
        "despatches": [
            {
                "title": each.title,
                "subtitle": each.subtitle,
                "from": timeline.stop_of(game, each.start, ""),
                "lines": lines(each.lines),
                "tally": each.tally,
            }
            for each in written
        ],
        "moments": [{**line, "when": title} for line, title in zip(lines(moments), titles, strict=True)],
    }
