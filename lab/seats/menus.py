"""What the start page and the menu offer, and the games that they start."""

import re
from pathlib import Path
from typing import Any, get_args

from lab.base.errors import BadInputError, unknown
from lab.base.shipped import picture_url, shipped_files
from lab.draw.frame import date_text
from lab.engine.bots import default_bot
from lab.engine.game import Game
from lab.engine.registry import find_rules
from lab.formats.lesson_file import load_lesson
from lab.formats.scenario_file import load_scenario
from lab.lessons.lesson import Lesson
from lab.scenario.book import added_rules
from lab.scenario.params import describe_params
from lab.scenario.scenario import Scenario
from lab.seats.files.autosave import Autosave
from lab.seats.files.saves import saved_names, stem
from lab.seats.messages.menus import NewGame
from lab.seats.subject import Subject, kind_name

_PRESENT = ""


def shipped_name(kind: str, name: str) -> str:
    """The loaders take paths too, which must not come from a page."""
    if name not in shipped_files(kind):
        raise unknown(kind, name, shipped_files(kind))
    return name


def scenario_of(subject: Subject, name: str = _PRESENT) -> Scenario:
    """A copy of the scenario on show, or a shipped one by its name."""
    if name != _PRESENT:
        return load_scenario(shipped_name("scenario", name))
    if isinstance(subject, Lesson):
        return subject.maps[subject.steps[-1].map].copy()
    return (subject.scenario if isinstance(subject, Game) else subject).copy()


def _opponents(scenario: Scenario) -> list[tuple[str, str]]:
    """The rule set's own bots, the default first. One with two names goes by the later."""
    names = {bot: name for name, bot in find_rules(scenario.rules).bots.items()}.values()
    return [(name, f"The {name}" + " (harder)" * (name == "strategist")) for name in names]


def home() -> dict[str, Any]:
    lessons = {name: load_lesson(name) for name in shipped_files("lesson")}
    names = sorted(shipped_files("scenario"))
    battles = {name: scenario for name in names if (scenario := load_scenario(name)).units}
    return {
        "lessons": [(name, lesson.title, lesson.argument) for name, lesson in lessons.items()],
        "battles": [
            (
                name,
                battle.name,
                battle.description,
                [(side, record.name) for side, record in battle.sides.items()],
                _opponents(battle),
                added_rules(battle.params, battle.events),
                picture_url(name),
                # A tutorial is a scenario with a guide, and this is the side that it leads.
                next((step.side for step in battle.guide), ""),
            )
            for name, battle in battles.items()
        ],
        "saves": saved_names(),
        "recovered": [
            (work.path.name, f"{work.title} ({work.kind}, {date_text(work.when)})")
            for work in Autosave().recovered()
        ],
    }


def menu(subject: Subject, scenario_name: str = _PRESENT) -> dict[str, Any]:
    """What the menu offers, with the sides and variants of the scenario that is chosen in it."""
    scenario = scenario_of(subject, scenario_name)
    rules = find_rules(scenario.rules)
    infos, fields = describe_params(rules.params_type), rules.params_type.model_fields
    return {
        "scenarios": [
            (_PRESENT, f"This one: {scenario_of(subject).name}"),
            *((name, name.replace("-", " ").title()) for name in shipped_files("scenario")),
        ],
        "scenario": scenario_name,
        "sides": [(side, record.name) for side, record in scenario.sides.items()],
        "variants": [
            {
                "name": name,
                "label": infos[name].description,
                "value": scenario.params[name],
                "choices": get_args(fields[name].annotation),
            }
            for name in rules.variants
        ],
        "opponents": _opponents(scenario),
        "addedRules": added_rules(scenario.params, scenario.events),
        "hotSeat": bool(rules.phases),
        "seed": str(subject.seed + 1 if isinstance(subject, Game) else 1),
        "saves": saved_names(),
        "saveAs": stem(subject),
        "kind": kind_name(subject),
        "folder": str(Path.cwd()),
    }


def new_game(subject: Subject, message: NewGame) -> Game:
    scenario, seed, humans = scenario_of(subject, message.scenario), message.seed, message.humans
    scenario.params.update(message.variants)
    if message.by_the_book:
        scenario = scenario.by_the_book()
    if not re.fullmatch(r"-?\d{1,30}", seed.strip()):
        raise BadInputError(f"The seed must be a whole number, not {seed!r}.")
    # In a mission, bots play all but the student's formation.
    mission, usual = scenario.mission, default_bot(find_rules(scenario.rules))
    bots = {side: message.opponent or usual for side in scenario.sides if mission or side not in humans}
    return Game(scenario, int(seed), bots | ({mission.side: usual} if mission else {}))
