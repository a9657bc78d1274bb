"""The teacher's table: who, their answers, whether the goal was met, and the losses."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

from lab.formats.sheets.unit_rows import FORMULA
from lab.hosts.room.homework.student import Student
from lab.lessons.steps import Step


class Table:
    """`missions` has the steps whose games were set, by index."""

    def __init__(self, questions: Iterable[Step], missions: Mapping[int, Step]) -> None:
        self._questions = list(questions)
        self.missions = {
            index: f"{step.command.mission.formation}, {step.date}"
            for index, step in missions.items()
            if step.command
        }

    def _answers(self, student: Student) -> list[tuple[str, str]]:
        """Each with the one that he gave before he saw the lesson's, if that was another."""
        pairs = [
            (student.answers.get(s.id, ""), student.first_answers.get(s.id, "")) for s in self._questions
        ]
        return [(last, first * (first != last)) for last, first in pairs]

    def for_page(self, students: Mapping[str, Student]) -> dict[str, Any]:
        return {
            "questions": [{"title": step.title, "text": step.question} for step in self._questions],
            "missions": [{"step": index, "title": title} for index, title in self.missions.items()],
            "students": [
                {
                    "link": link,
                    "name": student.name,
                    "answers": self._answers(student),
                    "results": [
                        result and result.model_dump(exclude={"route", "journal_bytes"})
                        for result in map(student.results().get, self.missions)
                    ],
                }
                for link, student in students.items()
            ],
        }

    def rows(self, students: Iterable[Student]) -> list[list[Any]]:
        """The headings, and then a row a student."""
        rows: list[list[Any]] = [["Student"]]
        for number, step in enumerate(self._questions, 1):
            rows[0] += [f"Answer {number}: {step.question}", f"First answer {number}, if changed"]
        for title in self.missions.values():
            rows[0] += [
                f"{what}: {title}" for what in ("Goal met", "Losses", "Starting strength", "Played to")
            ]
        for student in students:
            rows.append([student.name, *(text for pair in self._answers(student) for text in pair)])
            for result in map(student.results().get, self.missions):
                if result is None:
                    rows[-1] += ["not begun", None, None, None]
                else:
                    met = "yes" if result.met else "no" if result.over else "not finished"
                    rows[-1] += [met, result.lost, result.strength, result.clock]
        return rows


def as_csv(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    # An apostrophe keeps a spreadsheet from running an answer as a formula.
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    # Excel needs the byte-order mark to read UTF-8.
    return text.getvalue().encode("utf-8-sig", errors="replace")
