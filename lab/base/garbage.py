"""Keeping Python's search for garbage out of the way of long work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS = 50_000


@contextmanager
def seldom_collected() -> Iterator[None]:
    """A game makes and keeps so many records that looking through them would take a fifth of its time."""
    usual = gc.get_threshold()
    # Whoever raised it puts it back: an outer call, another thread or the user.
    if not 0 < usual[0] < _NEW_OBJECTS:
        yield
        return
    gc.set_threshold(_NEW_OBJECTS, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
