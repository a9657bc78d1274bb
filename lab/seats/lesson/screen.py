"""Presenting and editing a lesson."""

from itertools import count
from typing import Any

from lab.base.errors import BadInputError
from lab.base.limits import MAX_STEPS
from lab.board.hexes import Grid
from lab.draw.crop import lon_lat_of
from lab.draw.slide_names import place_labels
from lab.draw.slides import contents, slide, slide_sheet, words
from lab.lessons.lesson import Lesson
from lab.lessons.missions import draft_command, mission_problems
from lab.lessons.names import map_problems
from lab.lessons.steps import Step, without_step
from lab.scenario.placements import Placement
from lab.seats import forms
from lab.seats.lesson import command_form
from lab.seats.lesson.drawing import Drawing
from lab.seats.messages import lesson as m
from lab.seats.messages.base import Message
from lab.seats.messages.editor import UndoOrRedo
from lab.seats.messages.page import ShowOverlay
from lab.seats.notice import Notice
from lab.seats.screen import Screen
from lab.seats.undo import Undo

_TEXTS = {
    "date": ("Date", "text"),
    "title": ("Step title", "text"),
    "text": ("Text, in Markdown", "long"),
    "question": ("Question", "long"),
    "answer": ("Answer", "long"),
    "sources": ("Sources, one a line", "long"),
    "uncertain": ("Approximate or disputed", "long"),
    "rules_note": ("Where the rules differ", "long"),
}
_MAPS_PREPARED = 3


class LessonScreen(Screen):
    """For homework, set `replies` to a dict. It then collects the student's answers, by step id."""

    def __init__(self, lesson: Lesson, *, editing: bool = False) -> None:
        self.lesson, self.say = lesson, Notice()
        self.editing, self._drawing = editing, Drawing()
        self.replies: dict[str, str] | None = None
        self._checked: tuple[list[Step], list[str]] = ([], [])
        self._undo = Undo(lambda: (lesson.title, lesson.argument, list(lesson.steps)), self._restore)
        self._go(0)
        # Printing a map takes seconds, which are better spent now than in front of the class.
        for key in list(lesson.maps)[:_MAPS_PREPARED]:
            slide_sheet(lesson, key)

    def _restore(self, snapshot: tuple[str, str, list[Step]]) -> None:
        self.lesson.title, self.lesson.argument, self.lesson.steps[:] = snapshot

    def _go(self, index: int) -> None:
        index = min(max(index, 0), len(self.lesson.steps) - 1)
        self._slide, self.index = slide(self.lesson, index), index
        self._overlays = set(self.step.overlays)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def grid(self) -> Grid:
        return self.lesson.maps[self.step.map].board.grid

    def mark_saved(self) -> None:
        self._undo.mark_saved()

    @property
    def unsaved(self) -> bool:
        return self._undo.unsaved

    @property
    def layout(self) -> object:
        return self.step.map

    def sheet(self) -> dict[str, Any]:
        return slide_sheet(self.lesson, self.step.map)

    def frame(self) -> dict[str, Any]:
        layers = self._slide["layers"]
        shown = [name for name in layers if name in self._overlays]
        step, scenario = self.step, self.lesson.maps[self.step.map]
        written = None if self.replies is None else self.replies.get(step.id, "")
        goal = command_form.goal_area(step, scenario) if self.editing else []
        return {
            **{part: value for part, value in self._slide.items() if part != "layers"},
            **self._drawing.frame(step, scenario),
            "activity": goal + self._slide["activity"],
            # A student sees the lesson's answer once he has given his own.
            "lesson": self._slide["lesson"]
            | {"steps": contents(self.lesson)}
            | ({"answer": ""} if written == "" else {}),
            "reply": None if written is None else {"text": written, "most": m.MOST_REPLY_LETTERS},
            "overlays": [shape for name in shown for shape in layers[name]],
            "controls": {"overlays": shown, "editing": self.editing},
            "editor": self._undo.frame() if self.editing else None,
            "form": self._sections() if self.editing else [],
            "notice": self.say.data,
        }

    def _sections(self) -> list[forms.Data]:
        lesson, step = self.lesson, self.step
        texts = dict(step) | {"sources": "\n".join(step.sources)}
        fields = [
            forms.field(label, texts[name], {"do": "write", "field": name, "step": step.id}, kind)
            for name, (label, kind) in _TEXTS.items()
        ]
        arranging = forms.buttons(
            forms.button("Earlier", {"do": "shift_step", "by": -1}),
            forms.button("Later", {"do": "shift_step", "by": 1}),
            forms.button("Duplicate", {"do": "copy_step"}),
            forms.button("Delete step", {"do": "drop_step"}),
            forms.button("Keep this view", {"do": "keep_view"}, withCorners=True),
        )
        problems = [*map_problems(step, lesson.maps[step.map]), *self._mission_problems()]
        return [
            forms.section("This step", arranging, *(forms.entry(text, warns=True) for text in problems)),
            *self._drawing.sections(step, lesson.maps[step.map]),
            forms.section("Words", *fields, folded=False),
            command_form.section(lesson, self.index, self._drawing.tool_button("Mark the goal", "goal")),
            forms.section(
                "The whole lesson",
                forms.field("Lesson title", lesson.title, {"do": "write", "field": "name"}),
                forms.field("Its argument", lesson.argument, {"do": "write", "field": "argument"}, "long"),
            ),
        ]

    def _mission_problems(self) -> list[str]:
        if self._checked[0] != self.lesson.steps:
            self._checked = list(self.lesson.steps), mission_problems(self.lesson.steps, self.lesson.maps)
        return self._checked[1]

    def act(self, message: Message) -> None:
        before = self._mission_problems()
        with self._undo.entry(message):
            self._act(message)
        if fresh := [text for text in self._mission_problems() if text not in before]:
            self.say(fresh[0], True)

    def _index_of(self, step_id: str) -> int | None:
        """A field names its step, since another may be on show by the time that the typing ends."""
        steps = self.lesson.steps
        return next((i for i in (self.index, *range(len(steps))) if steps[i].id == step_id), None)

    def _write(self, field: str, text: str, step_id: str) -> None:
        steps, index = self.lesson.steps, self._index_of(step_id)
        if field == "name":
            self.lesson.title = text
        elif field == "argument":
            self.lesson.argument = text
        elif field in _TEXTS and index is not None:
            value = tuple(filter(None, text.splitlines())) if field == "sources" else text
            steps[index] = steps[index].model_copy(update={field: value})

    def _act(self, message: Message) -> None:
        match message:
            case m.Write(field=field, value=text):
                with self._undo.step("the change to the text"):
                    self._write(field, text, self.step.id if message.step is None else message.step)
                self._reword()
            case m.Reply(step=step_id, text=text):
                self._reply(step_id, text.strip())
            case m.AddCommand() | m.DropCommand() | m.SetCommand():
                with self._undo.step("the change to Take command"):
                    self._edit_command(message)
                self._reword()
            case m.GoToStep(index=index, by=by):
                self._drawing.chosen = None
                self._go(self.index + by if index is None else index)
            case ShowOverlay(name=name, on=on) if name in self._slide["layers"]:
                (self._overlays.add if on else self._overlays.discard)(name)
            case m.EditLesson(on=on):
                self.editing, self._drawing = on, Drawing()
            case UndoOrRedo(do=way):
                self._undo.go(back=way == "undo")
                self._go(self.index)
            case m.KeepView() | m.ShiftStep() | m.CopyStep() | m.DropStep():
                with self._undo.step("the change to the step"):
                    self._go(self._edit(message))
            case _ if self.editing:
                step = self._drawing.act(self.step, self.lesson.maps[self.step.map], message)
                if step is not self.step:
                    with self._undo.step("the drawing"):
                        self.lesson.steps[self.index] = step
                        self._slide = slide(self.lesson, self.index)

    def _reword(self) -> None:
        places = place_labels(self.step, self.lesson.maps[self.step.map])
        self._slide |= {"lesson": words(self.lesson, self.index), "places": places}

    def _reply(self, step_id: str, text: str) -> None:
        index = self._index_of(step_id)
        if self.replies is None or index is None or not self.lesson.steps[index].question:
            raise BadInputError("There is no question here that takes an answer.")
        if not text:
            raise BadInputError("Write your answer first.")
        self.replies[step_id] = text

    def _edit_command(self, message: Message) -> None:
        steps, step = self.lesson.steps, self.step
        match message:
            case m.AddCommand() if step.command is None:
                item = self._drawing.item(step)
                chosen = item if isinstance(item, Placement) else None
                command = draft_command(steps, self.index, self.lesson.maps[step.map], chosen)
                steps[self.index] = step.model_copy(update={"command": command})
                self.say("The shaded area is the goal. Press Mark the goal to move it.")
            case m.DropCommand():
                steps[self.index] = step.model_copy(update={"command": None})
                self._drawing.tool = ""
            case m.SetCommand() if (index := self._index_of(message.step)) is not None:
                steps[index] = command_form.changed(self.lesson, index, message)

    def _edit(self, message: Message) -> int:
        """Returns the index of the step to show."""
        steps, index = self.lesson.steps, self.index
        match message:
            case m.KeepView(corners=corners):
                camera = tuple(_lon_lat(*corner) for corner in corners)
                steps[index] = self.step.model_copy(
                    update={"camera": camera, "overlays": tuple(sorted(self._overlays))}
                )
                self.say("This step now opens with this view and these overlays.")
            case m.ShiftStep(by=by) if 0 <= index + by < len(steps):
                steps.insert(index + by, steps.pop(index))
                index += by
            case m.CopyStep():
                if len(steps) >= MAX_STEPS:
                    raise BadInputError(f"A lesson has at most {MAX_STEPS:,} steps.")
                # A debrief that names a missing step must not take the copy for it.
                taken = {step.id for step in steps} | {step.command.until for step in steps if step.command}
                fresh = next(name for n in count(1) if (name := f"step {n}") not in taken)
                steps.insert(index + 1, self.step.model_copy(update={"id": fresh}))
                index += 1
            case m.DropStep():
                if len(steps) == 1:
                    raise BadInputError("A lesson needs at least one step.")
                if any(step.command and step.command.until == self.step.id for step in steps):
                    self.say("The debrief that used this step keeps its positions.")
                steps[:] = without_step(steps, index)
        return index


def _lon_lat(x: float, y: float) -> tuple[float, float]:
    lon, lat = lon_lat_of(x, y)
    return round(min(max(lon, -180), 180), 4), round(min(max(lat, -85), 85), 4)
