"""The pictures of scans that the page shows. They are large, so each is sent only until the page has it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from lab.seats.dialogs.atlas.scans import preview, preview_bounds
from lab.seats.dialogs.atlas.sources import SCAN, Source


class Pictures:
    def __init__(self) -> None:
        self.held: set[str] = set()
        # The key of the scan that is being tied by points.
        self.tying: int | None = None

    def frame(self, sources: Sequence[Source]) -> dict[str, Any]:
        makers: dict[str, Callable[[], str]] = {}
        previews, tying = [], None
        for source in sources:
            if not (source.role == SCAN and (file := source.scan)):
                continue
            if place := source.placing.place:
                name = f"{source.key}/{hash(str((source.corners, source.points)))}"
                makers[name] = partial(preview, file, place)
                previews.append((name, preview_bounds(place)))
            if source.key == self.tying:
                makers[str(source.key)] = partial(getattr, file, "url")
                tying = {"key": source.key, "picture": str(source.key), "size": file.scan.size}
        pictures = {name: make() for name, make in makers.items() if name not in self.held}
        return {"previews": previews, "tying": tying, "pictures": pictures}
