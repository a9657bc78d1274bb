"""The parts from which a rule set is made. They are public, as the names in `lab.__all__` are."""

from lab.core.dice import Dice
from lab.core.display import (
    Answer,
    Area,
    Lines,
    Mark,
    Marker,
    Meter,
    OverlayType,
    Problem,
    Prospect,
    Table,
)
from lab.core.features import Record
from lab.core.field import Field
from lab.core.orders import OrderType, Preview
from lab.core.params import Params, given, ours
from lab.core.setting import Setting, UnitSpec
from lab.core.state import Cell, Event, Outcome, Report, SideId, State

__all__ = [
    "Answer", "Area", "Cell", "Dice", "Event", "Field", "Lines", "Mark", "Marker", "Meter", "OrderType",
    "Outcome", "OverlayType", "Params", "Preview", "Problem", "Prospect", "Record", "Report", "Setting",
    "SideId", "State", "Table", "UnitSpec", "given", "ours",
]  # fmt: skip
