"""The parts from which a rule set or a bot is made. They are public, as the names in `lab.__all__` are."""

from lab.base.memo import Memo
from lab.base.records import Record
from lab.board.hexes import Floats, Hex
from lab.board.routes import Search
from lab.engine.battlefield import Battlefield
from lab.engine.dice import Dice
from lab.engine.directive_text import place_name
from lab.engine.directives import followers
from lab.engine.display import (
    Answer,
    Area,
    Cause,
    Headline,
    Lines,
    Mark,
    Marker,
    Meter,
    Odds,
    OverlayType,
    Reason,
    Round,
    Table,
)
from lab.engine.front import Front, find_flanks, find_front
from lab.engine.orders import Order, OrderType, Preview, Tasks
from lab.engine.presentation import DesignAids, Presentation
from lab.engine.rules import Rules
from lab.engine.staff import Staff
from lab.engine.state import Cell, Event, Outcome, Report, SideId, State
from lab.engine.view import View
from lab.engine.weather import conditions
from lab.scenario.directives import Directive
from lab.scenario.params import Params, given, optional, ours
from lab.scenario.problems import Problem
from lab.scenario.setting import Setting, UnitSpec

# Their names in version 1.
Field, Prospect = Battlefield, Odds

__all__ = [
    "Answer",
    "Area",
    "Battlefield",
    "Cause",
    "Cell",
    "DesignAids",
    "Dice",
    "Directive",
    "Event",
    "Field",
    "Floats",
    "Front",
    "Headline",
    "Hex",
    "Lines",
    "Mark",
    "Marker",
    "Memo",
    "Meter",
    "Odds",
    "Order",
    "OrderType",
    "Outcome",
    "OverlayType",
    "Params",
    "Presentation",
    "Preview",
    "Problem",
    "Prospect",
    "Reason",
    "Record",
    "Report",
    "Round",
    "Rules",
    "Search",
    "Setting",
    "SideId",
    "Staff",
    "State",
    "Table",
    "Tasks",
    "UnitSpec",
    "View",
    "conditions",
    "find_flanks",
    "find_front",
    "followers",
    "given",
    "optional",
    "ours",
    "place_name",
]  # fmt: skip
