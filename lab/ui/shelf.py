"""The Game menu: starting, saving and opening games."""

import re
from pathlib import Path
from typing import Any, get_args

from lab.core.errors import BadInputError
from lab.core.game import Game
from lab.core.game_file import load_game
from lab.core.params import describe_params
from lab.core.registry import find_rules
from lab.core.scenario import Scenario
from lab.core.scenario_file import load_scenario, shipped_scenarios

SUFFIX = ".game.json"
_PRESENT = ""


def _scenario(game: Game, name: str) -> Scenario:
    return game.scenario.copy() if name == _PRESENT else load_scenario(name)


def menu(game: Game, scenario_name: str = _PRESENT) -> dict[str, Any]:
    """What the menu offers, with the sides and variants of the scenario that is chosen in it."""
    scenario = _scenario(game, scenario_name)
    rules = find_rules(scenario.rules)
    infos, fields = describe_params(rules.params_type), rules.params_type.model_fields
    saves = sorted(Path.cwd().glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime)
    stem = re.sub(r"\W+", "-", f"{game.scenario.name} {game.rules.clock(game.time)}").strip("-").lower()
    return {
        "scenarios": [
            (_PRESENT, f"This one: {game.scenario.name}"),
            *((name, name.replace("-", " ").title()) for name in shipped_scenarios()),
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
        "seed": str(game.seed + 1),
        "saves": [path.name for path in saves],
        "saveAs": stem,
        "folder": str(Path.cwd()),
    }


def start(game: Game, scenario_name: str, humans: list[str], seed: str, variants: dict[str, Any]) -> Game:
    scenario = _scenario(game, scenario_name)
    scenario.params.update(variants)
    if not re.fullmatch(r"-?\d{1,30}", seed.strip()):
        raise BadInputError(f"The seed must be a whole number, not {seed!r}.")
    return Game(scenario, int(seed), bots=[side for side in scenario.sides if side not in humans])


def _path(name: str) -> Path:
    stem = name.strip().removesuffix(SUFFIX)
    if not stem or re.search(r'[\\/:*?"<>|\x00-\x1f]', stem):
        raise BadInputError('Give the save a name without any of \\ / : * ? " < > |')
    return Path.cwd() / (stem + SUFFIX)


def save(game: Game, name: str, *, replace: bool) -> Path:
    path = _path(name)
    if not replace and path.name in {other.name for other in path.parent.iterdir()}:
        raise BadInputError(f"{path.name} exists already. Choose another name, or press Replace.")
    return game.save(path)


def load(name: str) -> Game:
    return load_game(_path(name))
