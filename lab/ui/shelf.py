"""The start page and the menu: starting, saving and opening games and lessons."""

import re
from pathlib import Path
from typing import Any, get_args

from lab.core.errors import BadInputError
from lab.core.files import kind_of
from lab.core.game import Game
from lab.core.game_file import load_game
from lab.core.lesson import Lesson, load_lesson
from lab.core.params import describe_params
from lab.core.registry import find_rules
from lab.core.scenario import Scenario
from lab.core.scenario_file import load_scenario
from lab.core.shipped import shipped_files

_SUFFIXES = (".game.json", ".lesson.json")
_PRESENT = ""
_UNSAFE = r'[\\/:*?"<>|\x00-\x1f]'


def _scenario(subject: Game | Lesson, name: str) -> Scenario:
    if name != _PRESENT:
        return load_scenario(name)
    return (subject.scenario if isinstance(subject, Game) else subject.maps[subject.steps[-1].map]).copy()


def _saves() -> list[str]:
    found = [path for suffix in _SUFFIXES for path in Path.cwd().glob(f"*{suffix}") if path.is_file()]
    return [path.name for path in sorted(found, key=lambda path: -path.stat().st_mtime)]


def stem(subject: Game | Lesson) -> str:
    words = (
        subject.title
        if isinstance(subject, Lesson)
        else f"{subject.scenario.name} {subject.rules.clock(subject.time)}"
    )
    return re.sub(r"\W+", "-", words).strip("-").lower()[:80] or "untitled"


def home() -> dict[str, Any]:
    lessons = {name: load_lesson(name) for name in shipped_files("lesson")}
    battles = {
        name: scenario for name in shipped_files("scenario") if (scenario := load_scenario(name)).units
    }
    return {
        "lessons": [(name, lesson.title, lesson.argument) for name, lesson in lessons.items()],
        "battles": [
            (
                name,
                battle.name,
                battle.description,
                [(side, record.name) for side, record in battle.sides.items()],
            )
            for name, battle in battles.items()
        ],
        "saves": _saves(),
    }


def menu(subject: Game | Lesson, scenario_name: str = _PRESENT) -> dict[str, Any]:
    """What the menu offers, with the sides and variants of the scenario that is chosen in it."""
    scenario = _scenario(subject, scenario_name)
    rules = find_rules(scenario.rules)
    infos, fields = describe_params(rules.params_type), rules.params_type.model_fields
    return {
        "scenarios": [
            (_PRESENT, f"This one: {_scenario(subject, _PRESENT).name}"),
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
        "hotSeat": bool(rules.phases),
        "seed": str(subject.seed + 1 if isinstance(subject, Game) else 1),
        "saves": _saves(),
        "saveAs": stem(subject),
        "kind": "game" if isinstance(subject, Game) else "lesson",
        "folder": str(Path.cwd()),
    }


def start(subject: Game | Lesson, name: str, humans: list[str], seed: str, variants: dict[str, Any]) -> Game:
    scenario = _scenario(subject, name)
    scenario.params.update(variants)
    if not re.fullmatch(r"-?\d{1,30}", seed.strip()):
        raise BadInputError(f"The seed must be a whole number, not {seed!r}.")
    # In a mission, bots play all but the student's formation.
    return Game(
        scenario, int(seed), bots=[side for side in scenario.sides if scenario.mission or side not in humans]
    )


def safe_name(name: str) -> str:
    return re.sub(_UNSAFE, "_", name).strip(". ")[-100:] or "file"


def saved_path(name: str) -> Path:
    if name != safe_name(name):
        raise BadInputError('Use a name of up to 80 characters, without any of \\ / : * ? " < > |')
    return Path.cwd() / name


def save(subject: Game | Lesson, name: str, *, replace: bool) -> Path:
    suffix = _SUFFIXES[isinstance(subject, Lesson)]
    path = saved_path(name.strip().removesuffix(suffix) + suffix)
    if not replace and path.exists():
        raise BadInputError(f"{path.name} exists already. Choose another name, or press Replace.")
    return subject.save(path)


def load(path: Path) -> Game | Lesson:
    """Whichever kind of file it is. A scenario opens as a new game of its first side against the bot."""
    kind = kind_of(path)
    if kind == "scenario":
        scenario = load_scenario(path)
        return Game(scenario, bots=list(scenario.sides)[0 if scenario.mission else 1 :])
    return load_game(path) if kind == "game" else load_lesson(path)
