"""Scenario Lab's public API. Names load on first use, so a worker imports no widget or GIS library."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lab.base.errors import BadInputError as BadInputError
    from lab.base.errors import IllegalOrderError as IllegalOrderError
    from lab.base.errors import LabError as LabError
    from lab.base.errors import LabWarning as LabWarning
    from lab.base.shipped import data_path as data_path
    from lab.board.board import Board as Board
    from lab.board.hexes import Hex as Hex
    from lab.engine.game import Game as Game
    from lab.engine.orders import Order as Order
    from lab.engine.registry import register_rules as register_rules
    from lab.engine.ruleset import RuleSet as RuleSet
    from lab.engine.simulation import Simulation as Simulation
    from lab.engine.view import View as View
    from lab.export.formats import export_game as export_game
    from lab.export.formats import export_scenario as export_scenario
    from lab.export.print_and_play import print_and_play as print_and_play
    from lab.formats.game_file import load_game as load_game
    from lab.formats.lesson_file import load_lesson as load_lesson
    from lab.formats.scenario_file import load_scenario as load_scenario
    from lab.formats.sheets.read_units import read_units as read_units
    from lab.formats.sheets.write_units import write_units as write_units
    from lab.geo.download import download_layers as download_layers
    from lab.geo.readers.layers import read_layer as read_layer
    from lab.geo.readers.scans import read_underlay as read_underlay
    from lab.geo.readers.shipped_layers import shipped_layers as shipped_layers
    from lab.geo.regrid.scenario import regrid as regrid
    from lab.hosts.jupyter.show import show as show
    from lab.hosts.room.hosting import host as host
    from lab.learning.making import make_env as make_env
    from lab.lessons.lesson import Lesson as Lesson
    from lab.scenario.scenario import Scenario as Scenario
    from lab.scenario.setting import Calendar as Calendar
    from lab.scenario.setting import Side as Side
    from lab.story.despatches import despatches as despatches
    from lab.story.despatches import key_moments as key_moments
    from lab.study.balancing import balance as balance
    from lab.study.continuations import run_continuations as run_continuations
    from lab.study.study import Study as Study
    from lab.study.study import run_study as run_study

_HOMES = {
    "BadInputError": "base.errors",
    "Board": "board.board",
    "Calendar": "scenario.setting",
    "Game": "engine.game",
    "Hex": "board.hexes",
    "IllegalOrderError": "base.errors",
    "LabError": "base.errors",
    "LabWarning": "base.errors",
    "Order": "engine.orders",
    "RuleSet": "engine.ruleset",
    "Scenario": "scenario.scenario",
    "Side": "scenario.setting",
    "Simulation": "engine.simulation",
    "View": "engine.view",
    "data_path": "base.shipped",
    "load_game": "formats.game_file",
    "load_scenario": "formats.scenario_file",
    "Lesson": "lessons.lesson",
    "load_lesson": "formats.lesson_file",
    "export_game": "export.formats",
    "read_layer": "geo.readers.layers",
    "register_rules": "engine.registry",
    "download_layers": "geo.download",
    "read_underlay": "geo.readers.scans",
    "regrid": "geo.regrid.scenario",
    "shipped_layers": "geo.readers.shipped_layers",
    "despatches": "story.despatches",
    "key_moments": "story.despatches",
    "run_continuations": "study.continuations",
    "read_units": "formats.sheets.read_units",
    "write_units": "formats.sheets.write_units",
    "export_scenario": "export.formats",
    "print_and_play": "export.print_and_play",
    "Study": "study.study",
    "balance": "study.balancing",
    "run_study": "study.study",
    "show": "hosts.jupyter.show",
    "host": "hosts.room.hosting",
    "make_env": "learning.making",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lab' has no attribute {name!r}")
    return getattr(import_module(f"lab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
