"""A room for homework. The class's link asks for a name, and gives each student a link of his own."""

import asyncio
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, Self

from lab.base.errors import BadInputError, LabError, unknown, whole_number
from lab.base.records import Record
from lab.formats.lesson_file import load_lesson
from lab.hosts.room import limits
from lab.hosts.room.activity import Activity, Link, Sitting, new_secret
from lab.hosts.room.folder import read_record, write_record
from lab.hosts.room.homework.pages import StudentPage, TeacherPage
from lab.hosts.room.homework.student import Student
from lab.hosts.room.homework.table import Table, as_csv
from lab.lessons.lesson import Lesson
from lab.seats.feed import Send
from lab.seats.lesson.screen import LessonScreen

TEACHER, CLASS = "teacher", "class"
_LESSON, _SET = "lesson.json", "homework.json"


class _Set(Record):
    mission: int | None


class Homework(Activity):
    kind = "homework"
    teacher = TEACHER
    # Every step of every game changes the teacher's table.
    news_seconds = 1.0

    def __init__(self, folder: Path, secrets: dict[str, str]) -> None:
        """From its folder, so that the lesson which was given can still be edited."""
        self._folder, self.lesson = folder, load_lesson(folder / _LESSON)
        self.only, steps = read_record(_Set, folder / _SET).mission, self.lesson.steps
        offered = {index: step for index, step in enumerate(steps) if step.command}
        if self.only is not None and self.only not in offered:
            raise unknown("mission at step", self.only, map(str, offered))
        chosen = offered if self.only is None else {self.only: offered[self.only]}
        self.missions = {index: self.lesson.take_command(index) for index in chosen}
        self.clock_turn = asyncio.Lock()
        self._table = Table((step for step in steps if step.question and self.only is None), chosen)
        title = self.lesson.title if self.only is None else self._table.missions[self.only]
        super().__init__(title, {TEACHER: new_secret(), CLASS: new_secret(), **secrets})
        self.students = {link: self._student(link) for link in self.secrets if link not in (TEACHER, CLASS)}

    @classmethod
    def new(cls, folder: Path, lesson: Lesson, mission: int | None) -> Self:
        lesson.save(folder / _LESSON)
        only = None if mission is None else whole_number(mission, "The mission's step")
        write_record(_Set(mission=only), folder / _SET)
        return cls(folder, {})

    def start(self) -> None:
        """Printing the maps takes seconds, which the first to begin should not be charged for."""
        asyncio.get_running_loop().call_soon(LessonScreen, self.lesson)

    def _path(self, link: str) -> Path:
        return self._folder / f"{Path(link).name}.json"

    def _student(self, link: str, name: str = "") -> Student:
        return Student(self._path(link), self.missions, lambda: self.on_change(), name)

    def links(self) -> dict[str, Link]:
        return {
            TEACHER: Link("Teacher"),
            CLASS: Link("The class's link", asks_name=True, shared=True),
            **{
                link: Link(student.name, student.name, can_free=True, personal=True)
                for link, student in self.students.items()
            },
        }

    def take(self, link: str, name: str) -> str:
        if any(name.casefold() == student.name.casefold() for student in self.students.values()):
            raise BadInputError(
                "Someone has begun under that name. If it was you, ask your teacher for your own link. "
                "If not, add an initial."
            )
        if len(self.students) >= limits.STUDENTS:
            raise BadInputError(f"This homework is full: it takes {limits.STUDENTS} students.")
        # The files of one who was removed stay, so his number is not used again.
        own = next(key for n in count(1) if not self._path(key := f"student-{n}").exists())
        try:
            self.students[own], self.secrets[own] = self._student(own, name), new_secret()
            self.on_new_secret()
        except LabError:
            self.students.pop(own, None)
            self.secrets.pop(own, None)
            raise BadInputError("The teacher's computer cannot save, so you cannot begin yet.") from None
        return own

    def sit(self, link: str, send: Send) -> Sitting:
        if link == TEACHER:
            return TeacherPage(self, send)
        return StudentPage(self, self.students[link], send, lambda: self._page_closed(link))

    def _page_closed(self, link: str) -> None:
        self.save(link)
        if not any(page.link == link for page in self.pages):
            # The fault has just been told.
            with suppress(LabError):
                self.students[link].put_games_away()

    def write(self, link: str) -> None:
        if link in self.students:
            self.students[link].write()

    def free(self, link: str) -> None:
        """Take a student off the table. His files stay in the folder."""
        if link not in self.students:
            raise unknown("student's link", link, self.students)
        self.dismiss(link, "Your teacher has taken you off this homework.")
        del self.students[link], self.secrets[link]
        self.on_new_secret()

    def overview(self) -> dict[str, Any]:
        return {"results": self._table.for_page(self.students)}

    def rows(self) -> list[list[Any]]:
        return self._table.rows(self.students.values())

    def csv(self) -> bytes:
        return as_csv(self.rows())
