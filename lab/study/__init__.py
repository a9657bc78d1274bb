"""Many games, in parallel."""

from lab.study.changes import delay, remove, strengthen
from lab.study.measures import losses_of, time_taken
from lab.study.ranges import Range, delay_range, strength_range

__all__ = [
    "Range",
    "delay",
    "delay_range",
    "losses_of",
    "remove",
    "strength_range",
    "strengthen",
    "time_taken",
]
