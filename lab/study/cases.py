"""The versions of a scenario that a study compares: one for each combination of what is varied."""

import copy
import json
import math
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np

from lab.base.errors import BadInputError, LabError
from lab.engine.bots import default_bot
from lab.engine.game import Game
from lab.engine.registry import find_rules
from lab.engine.ruleset import Bot
from lab.engine.state import Outcome
from lab.formats.scenario_file import write_scenario
from lab.scenario.params import describe_params
from lab.scenario.record import Fact
from lab.scenario.scenario import Scenario
from lab.study.changes import Change
from lab.study.sides import side_id

MAX_CASES = 256
AS_IT_IS = "as it is"
Bots = Mapping[str, Bot | str]
COLUMNS = ("seed", "winner", "verdict", "reason", "time", "error", "side", "games", "wins", "low", "high")


@dataclass(frozen=True)
class Case:
    """`varied` is what sets it apart, as the table shows it. `played` is how a real game of it ended."""

    varied: Mapping[str, Any]
    scenario: Scenario
    played: Outcome | None = None
    title: str = ""
    # Its time, if the study's cases are moments along one game.
    moment: int | None = None

    @property
    def label(self) -> str:
        return self.title or self.described(self.varied) or "All games"

    @property
    def record(self) -> tuple[Fact, ...]:
        """The facts that its games are held against."""
        return self.scenario.record

    def described(self, names: Iterable[str]) -> str:
        return ", ".join(self.heading(name) + spoken(self.shown(name)) for name in names)

    def shown(self, key: str) -> Any:
        """What was varied, with a side by its name."""
        value, sides = self.varied[key], self.scenario.sides
        info = describe_params(find_rules(self.scenario.rules).params_type).get(key.partition(".")[0])
        return sides[value].name if info and info.names_side and value in sides else value

    def heading(self, key: str) -> str:
        name, _, side = key.partition(".")
        if name not in self.scenario.params:
            return "" if key in ("variant", "branch") else f"{key}: "
        whose = self.scenario.sides[side].name if side in self.scenario.sides else side
        return name.replace("_", " ").capitalize() + f" ({whose})" * bool(side) + ": "

    def values(self, seed: int) -> Mapping[str, Any]:
        """What sets one of its games apart."""
        return self.varied

    def functions(self) -> Any:
        """The user's code that its games run, besides the bots."""
        return ()

    def check(self, bots: Bots) -> None:
        self.start(0, bots)

    def identity(self) -> list[Any]:
        """JSON data that differs if the games would."""
        return [self.varied, write_scenario(self.scenario)]

    def bots(self, chosen: Bots) -> dict[str, Bot | str]:
        default = default_bot(find_rules(self.scenario.rules))
        return {side: chosen.get(side, default) for side in self.scenario.sides}

    def start(self, seed: int, bots: Bots) -> Game:
        return Game(self.scenario, seed, self.bots(bots))

    def finish(self, game: Game) -> None:
        game.run()

    def outcome(self, game: Game) -> Outcome | None:
        return game.outcome


def make_cases(scenarios: Scenario | Mapping[str, Scenario], vary: Mapping[str, Any] | None) -> list[Case]:
    bases = _bases(scenarios)
    if not isinstance(vary, Mapping | None):
        raise BadInputError('vary maps each name to its values, such as {"fog": [True, False]}.')
    factors = {name: labelled_levels(name, levels) for name, levels in (vary or {}).items()}
    for name in factors:
        check_column(name, bases[0].varied)
    if (count := len(bases) * math.prod(map(len, factors.values()))) > MAX_CASES:
        raise BadInputError(f"That makes {count:,} combinations, and a study compares at most {MAX_CASES}.")
    return [
        _changed(base, dict(zip(factors, chosen, strict=True)))
        for base in bases
        for chosen in product(*factors.values())
    ]


def check_column(name: Any, taken: Container[str] = ()) -> None:
    if name in COLUMNS or name in taken or str(name).startswith(("score_", "losses_")):
        raise BadInputError(f"The table has a column {name!r} of its own. Use another name.")


def _bases(scenarios: Scenario | Mapping[str, Scenario]) -> list[Case]:
    if isinstance(scenarios, Scenario):
        return [Case({}, scenarios)]
    if isinstance(scenarios, Mapping) and {type(s) for s in scenarios.values()} == {Scenario}:
        return [Case({"variant": _plain(label)}, scenario) for label, scenario in scenarios.items()]
    raise BadInputError(
        'A study needs a scenario, such as lab.load_scenario("mukden"), or {label: scenario}.'
    )


def labelled_levels(name: str, levels: Any) -> list[tuple[Any, Any]]:
    """Each value with its label."""
    if isinstance(levels, str) or not isinstance(levels, Iterable) or not isinstance(name, str):
        raise BadInputError(f'Give {name!r} a list of values to try, such as {{"fog": [True, False]}}.')
    if isinstance(levels, Mapping):
        found = [(_plain(label), level) for label, level in levels.items()]
    else:
        values = [v.item() if isinstance(v, np.generic) else v for v in islice(levels, MAX_CASES + 1)]
        if len(values) > MAX_CASES:
            raise BadInputError(f"{name} has too many values: a study compares at most {MAX_CASES}.")
        edits = any(map(callable, values))
        found = [(AS_IT_IS if edits and level is None else _label(level), level) for level in values]
    if not found:
        raise BadInputError(f"{name} has no values to try. List at least one.")
    if len({label for label, _ in found}) < len(found):
        raise BadInputError(f"Two values of {name} read the same. Drop one, or give {{label: value}}.")
    if any(callable(level) for _, level in found):
        return [(label, Change(label, lambda _: None) if level is None else level) for label, level in found]
    return found


def _label(level: Any) -> Any:
    if isinstance(level, Change):
        return level.label
    return getattr(level, "__name__", "changed") if callable(level) else _plain(level)


def _plain(value: Any) -> Any:
    """As one cell of a table."""
    if isinstance(value, str | int | float):
        return value
    return "none" if value is None else json.dumps(value, ensure_ascii=False, default=str)


def spoken(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _changed(base: Case, chosen: Mapping[str, tuple[Any, Any]]) -> Case:
    scenario = base.scenario.copy()
    # A mission keeps a formation for the player, and a study has no player.
    scenario.mission = None
    varied = {**base.varied, **{name: label for name, (label, _) in chosen.items()}}
    try:
        for name, (_, level) in chosen.items():
            scenario = set_level(scenario, name, level)
        if problems := scenario.problems(blocking=True):
            raise BadInputError("\n- ".join(["This scenario cannot start:", *map(str, problems)]))
    except LabError as error:
        raise BadInputError(f"With {Case(varied, scenario).label}. " * bool(varied) + str(error)) from None
    return Case(varied, scenario)


def set_level(scenario: Scenario, name: str, level: Any) -> Scenario:
    """A parameter's value, or a function that edits the scenario or returns another."""
    if not callable(level):
        set_param(scenario, name, level)
    elif isinstance(made := level(scenario), Scenario):
        return made.copy()
    return scenario


def _located(scenario: Scenario, key: str) -> tuple[str, tuple[str, str] | None]:
    """Its key in `scenario.params` and, as in `cards.BT-5.speed`, a row and a figure of that table."""
    name, _, rest = key.partition(".")
    table = scenario.params[name]
    if not (rest and isinstance(table, dict)):
        return f"{name}.{side_id(scenario.sides, rest)}" if rest else name, None
    row, _, figure = rest.rpartition(".")
    if not isinstance(table.get(row), dict):
        raise BadInputError(f"{name} has no row {row!r}. Write {name}.{next(iter(table), 'row')}.<figure>.")
    return name, (row, figure)


def get_param(scenario: Scenario, key: str) -> Any:
    key, cell = _located(scenario, key)
    return scenario.params[key][cell[0]].get(cell[1]) if cell else scenario.params[key]


def set_param(scenario: Scenario, key: str, value: Any) -> None:
    key, cell = _located(scenario, key)
    info = describe_params(find_rules(scenario.rules).params_type)[key.partition(".")[0]]
    if cell:
        table = copy.deepcopy(scenario.params[key])
        table[cell[0]][cell[1]] = value
        value = table
    elif info.names_side and value is not None:
        value = side_id(scenario.sides, value)
    scenario.params[key] = value
