"""Presenting and editing a lesson."""

import math
from itertools import count
from typing import Any

from lab.core.errors import BadInputError
from lab.core.lesson import Lesson, Step
from lab.core.limits import MAX_STEPS
from lab.draw.slides import slide, slide_sheet
from lab.ui.notice import Notice

_TEXTS = ("date", "title", "text", "question", "answer", "uncertain", "rules_note")


class LessonScreen:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self.say = lesson, Notice()
        self.editing = self.unsaved = False
        self._go(0)

    def _go(self, index: int) -> None:
        index = min(max(index, 0), len(self.lesson.steps) - 1)
        self._slide, self.index = slide(self.lesson, index), index
        self._overlays = set(self.step.overlays)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    def release(self) -> None:
        """A lesson has no clock to stop."""

    def mark_saved(self) -> None:
        self.unsaved = False

    def sheet(self) -> dict[str, Any]:
        return slide_sheet(self.lesson, self.step.map)

    def frame(self) -> dict[str, Any]:
        layers = self._slide["layers"]
        shown = [name for name in layers if name in self._overlays]
        texts = {"name": self.lesson.title, "sources": "\n".join(self.step.sources)}
        return {
            **{part: value for part, value in self._slide.items() if part != "layers"},
            "overlays": [shape for name in shown for shape in layers[name]],
            "controls": {"overlays": shown},
            "editor": self.step.model_dump(include=set(_TEXTS)) | texts if self.editing else None,
            "notice": self.say.data,
        }

    def act(self, message: dict[str, Any]) -> None:
        match message:
            case {"do": "go", "index": index}:
                self._go(index)
            case {"do": "go", "by": by}:
                self._go(self.index + by)
            case {"do": "overlay", "name": name, "on": on}:
                (self._overlays.add if on else self._overlays.discard)(name)
            case {"do": "edit", "on": on}:
                self.editing = on
            case {"do": "write" | "keep_view" | "shift_step" | "copy_step" | "drop_step"}:
                self._go(self._edit(message))
                self.unsaved = True

    def _edit(self, message: dict[str, Any]) -> int:
        """Returns the index of the step to show."""
        steps, index = self.lesson.steps, self.index
        match message:
            case {"do": "write", "field": "name", "text": text}:
                self.lesson.title = text
            case {"do": "write", "field": field, "text": text} if field in (*_TEXTS, "sources"):
                value = tuple(filter(None, text.splitlines())) if field == "sources" else text
                steps[index] = self.step.model_copy(update={field: value})
            case {"do": "keep_view", "corners": corners}:
                camera = tuple(_lon_lat(*corner) for corner in corners)
                steps[index] = self.step.model_copy(
                    update={"camera": camera, "overlays": tuple(sorted(self._overlays))}
                )
                self.say("This step now opens with this view and these overlays.")
            case {"do": "shift_step", "by": by} if 0 <= index + by < len(steps):
                steps.insert(index + by, steps.pop(index))
                index += by
            case {"do": "copy_step"} if len(steps) < MAX_STEPS:
                fresh = next(
                    name for n in count(1) if (name := f"step {n}") not in {step.id for step in steps}
                )
                steps.insert(index + 1, self.step.model_copy(update={"id": fresh}))
                index += 1
            case {"do": "drop_step"}:
                if len(steps) == 1:
                    raise BadInputError("A lesson needs at least one step.")
                del steps[index]
        return index


def _lon_lat(x: float, y: float) -> tuple[float, float]:
    lat = math.degrees(math.atan(math.sinh(math.pi * (1 - 2 * y))))
    return round(min(max(x * 360 - 180, -180), 180), 4), round(min(max(lat, -85), 85), 4)
