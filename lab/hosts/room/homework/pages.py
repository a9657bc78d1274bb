"""A student's page and the teacher's. Each goes between the lesson and games, one seat at a time."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from lab.base.errors import BadInputError, LabError, unknown
from lab.engine.game import Game
from lab.hosts.room.homework import routes
from lab.hosts.room.homework.student import Student
from lab.lessons.lesson import Lesson
from lab.seats.feed import Send
from lab.seats.game.shared_parts import SharedParts
from lab.seats.lesson.screen import LessonScreen
from lab.seats.messages import parse
from lab.seats.messages import room as m
from lab.seats.messages.base import Message
from lab.seats.messages.menus import Back, TakeCommand
from lab.seats.rights import Right, Role
from lab.seats.seat import Seat
from lab.seats.subject import Subject

Changes = Callable[[dict[str, Any]], dict[str, Any]]
# Between two clocks. Reading one message takes several turns of the event loop.
_LISTENING_SECONDS = 0.002
_READER = Role(None, frozenset({Right.WATCH}))


class Assignment(Protocol):
    lesson: Lesson
    # The step whose mission alone was set, if the whole lesson was not.
    only: int | None
    missions: dict[int, Game]
    clock_turn: asyncio.Lock

    @property
    def students(self) -> Mapping[str, Student]: ...
    def csv(self) -> bytes: ...


def _nothing(_: dict[str, Any]) -> dict[str, Any]:
    return {}


class _Seat(Seat):
    """Given a frame or the sheet, `in_frame` and `in_sheet` return the parts to replace."""

    def __init__(
        self, subject: Subject, role: Role, send: Send, in_frame: Changes, in_sheet: Changes = _nothing
    ) -> None:
        self._in_frame, self._in_sheet = in_frame, in_sheet
        super().__init__(subject, role, send)

    @property
    def reading(self) -> LessonScreen | None:
        screen = self.navigator.screen
        return screen if isinstance(screen, LessonScreen) else None

    def frame(self) -> dict[str, Any]:
        return (frame := super().frame()) | self._in_frame(frame)

    def sheet(self) -> dict[str, Any]:
        return (sheet := super().sheet()) | self._in_sheet(sheet)


class _PlayersSeat(_Seat):
    def __init__(self, game: Game, send: Send, back: str | None, turn: asyncio.Lock) -> None:
        role = Role.observer(_side(game)).granted(Right.ORDER, Right.RUN_CLOCK)
        super().__init__(game, role, send, lambda _: {"back": back})
        self._turn = turn
        # Most frames only follow the pointer, and need nothing else worked out again.
        assert self.navigator.viewer is not None
        self.navigator.viewer.shared_parts = SharedParts(game)

    async def paint(self) -> bool:
        """The class's clocks take turns, so on a busy computer they slow down and orders do not."""
        answered = await super().paint()
        async with self._turn:
            await asyncio.sleep(_LISTENING_SECONDS)
        return answered


class _Page:
    _seat: _Seat

    def handle(self, data: object) -> None:
        try:
            message = parse(data)
        except LabError:
            message = None
        if message is None or not self._takes(message):
            self._seat.handle(data)

    def _takes(self, message: Message) -> bool:
        """Act on a message that is not for the seat."""
        raise NotImplementedError

    def _move_to(self, seat: _Seat) -> None:
        self._seat.close()
        self._seat = seat
        seat.handle({"do": "ready"})

    def close(self) -> None:
        self._seat.close()


def _side(game: Game) -> str:
    return str(game.player)


class StudentPage(_Page):
    """It opens where he left off."""

    def __init__(
        self, homework: Assignment, student: Student, send: Send, closed: Callable[[], None]
    ) -> None:
        self._homework, self._student, self._send, self._closed = homework, student, send, closed
        if homework.only is not None:
            self._seat = self._at_game(homework.only)
        elif student.playing and student.step in homework.missions:
            self._seat = self._at_game(student.step)
        else:
            self._seat = self._at_lesson(student.step)

    def _at_game(self, step: int) -> _Seat:
        game, back = self._student.game(step), "Back to the lesson" if self._homework.only is None else None
        self._step = self._student.step = step
        self._student.playing = True
        return _PlayersSeat(game, self._send, back, self._homework.clock_turn)

    def _at_lesson(self, step: int) -> _Seat:
        seat = _Seat(self._homework.lesson, _READER, self._send, self._note_step)
        assert seat.reading is not None
        seat.reading.replies, self._student.playing = self._student.answers, False
        seat.handle({"do": "go", "index": step})
        return seat

    def _note_step(self, frame: dict[str, Any]) -> dict[str, Any]:
        self._student.step = frame["lesson"]["index"]
        return {}

    def _takes(self, message: Message) -> bool:
        reading = self._seat.reading
        if isinstance(message, TakeCommand) and reading and reading.index in self._homework.missions:
            self._move_to(self._at_game(reading.index))
        elif isinstance(message, Back) and not reading and self._homework.only is None:
            self._move_to(self._at_lesson(self._step))
        else:
            return False
        return True

    def close(self) -> None:
        super().close()
        self._closed()


class TeacherPage(_Page):
    def __init__(self, homework: Assignment, send: Send) -> None:
        self._homework, self._send, self._step = homework, send, homework.only or 0
        self._seat = self._at_lesson(with_routes=False)

    def _at_lesson(self, *, with_routes: bool) -> _Seat:
        homework, step = self._homework, self._step

        def in_frame(frame: dict[str, Any]) -> dict[str, Any]:
            words = frame["lesson"] | {"command": None}
            if not (with_routes and words["index"] == step):
                return {"lesson": words}
            results = {each.name: each.results().get(step) for each in homework.students.values()}
            begun = {name: result for name, result in results.items() if result}
            return routes.frame_parts(words, homework.missions[step].scenario, begun)

        seat = _Seat(
            homework.lesson, _READER, self._send, in_frame, routes.sheet_parts if with_routes else _nothing
        )
        seat.handle({"do": "go", "index": step})
        return seat

    def _at_game(self, link: str, step: int) -> _Seat:
        """At a copy, so that the student's own game is not moved."""
        if link not in self._homework.students:
            raise unknown("student", link, self._homework.students)
        student = self._homework.students[link]
        if (game := student.copy_of_game(step)) is None:
            raise BadInputError(f"{student.name} has not begun that game.")
        self._step = step
        role = Role.observer(_side(game)).granted(Right.SEE_ALL)
        return _Seat(game, role, self._send, lambda _: {"back": f"Close {student.name}'s game"})

    def _takes(self, message: Message) -> bool:
        match message:
            case m.DownloadHomework():
                self._seat.download("homework.csv", self._homework.csv())
            case m.OpenStudentGame(link=link, step=step):
                self._move_to(self._at_game(link, step))
            case m.ShowRoutes(step=step):
                if step not in self._homework.missions:
                    raise unknown("mission at step", step, map(str, self._homework.missions))
                self._step = step
                self._move_to(self._at_lesson(with_routes=True))
            case Back():
                self._move_to(self._at_lesson(with_routes=False))
            case _:
                return False
        return True
