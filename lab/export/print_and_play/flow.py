"""Headings, paragraphs and tables that run on from page to page."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lab.draw.painter import length_of
from lab.engine.display import Table
from lab.export.print_and_play.page import FAINT, HEADING, RULE, TINT, Box, Page, shorten, wrap

_SIZE, _PAD, _GAP, _LEADING = 2.35, 1.3, 7, 1.3
_MOST_LINES = 30


class Flow:
    """Each method yields the pages that it fills. `page` is the one in hand, and `y` how far it is used."""

    def __init__(self, size: tuple[float, float], sides: dict[str, Any], title: str) -> None:
        self._size, self._title = size, title
        self.page = Page(size, sides)
        self.body = self.page.body
        self.page.write(self.body.left, self.body.top + 5, shorten(title, self.body.width, 7), 7.5, **HEADING)
        self.y = self.body.top + 9
        # Where the last table began, if another could stand beside it.
        self._beside: float | None = None

    def room(self, height: float) -> Iterator[Page]:
        self._beside = None
        if self.y + height > self.body.bottom:
            yield self.page
            self.page = Page(self._size, self.page.sides)
            words = shorten(f"{self._title}, continued", self.body.width, 2.6)
            self.page.write(self.body.left, self.body.top + 2, words, 2.6, color=FAINT, style="italic")
            self.y = self.body.top + 5

    def paragraph(self, text: str, size: float = 2.9, **font: Any) -> Iterator[Page]:
        for line in wrap(text, self.body.width, size):
            yield from self.room(size * 1.4)
            self.y = self.page.paragraph(self.body.left, self.y, self.body.width, line or " ", size, **font)
        self.y += 3 * bool(text)

    def table(self, title: str, table: Table) -> Iterator[Page]:
        """A narrow table takes half the page. A row of one cell is a heading within the table."""
        if not table.rows:
            return
        half = (self.body.width - _GAP) / 2
        narrow = _Layout(table, half)
        height = 8 + sum(narrow.heights) + 3.1 * len(wrap(table.likelihood, half, 2.2)) + 4
        if narrow.natural > half * 1.15 or height > 125:
            yield from self._run(title, _Layout(table, self.body.width), self.body.left)
        elif self._beside is not None and self._beside + height <= self.body.bottom:
            below, self.y = self.y, self._beside
            yield from self._run(title, narrow, self.body.right - half)
            self.y = max(self.y, below)
        else:
            yield from self.room(height)
            top = self.y
            yield from self._run(title, narrow, self.body.left)
            self._beside = top

    def _run(self, title: str, layout: "_Layout", left: float) -> Iterator[Page]:
        whole = sum(layout.heights)
        yield from self.room(8 + (whole if whole < 80 else sum(layout.heights[:4])))
        self.page.write(left, self.y + 5.5, shorten(title, layout.width, 4.2), 4.6, **HEADING)
        self.y += 8
        self._row(layout, 0, left)
        for i in range(1, len(layout.rows)):
            page = self.page
            # A heading stays with its first row.
            yield from self.room(sum(layout.heights[i : i + 1 + layout.is_heading(i)]))
            if self.page is not page:
                self._row(layout, 0, left)
            self._row(layout, i, left)
        self.page.line((left, self.y), (left + layout.width, self.y), width=0.25)
        self.y += 1
        for line in wrap(layout.note, layout.width, 2.2):
            yield from self.room(3.1)
            self.y = self.page.paragraph(left, self.y, layout.width, line, 2.2, color=FAINT)
        self.y += 3

    def _row(self, layout: "_Layout", i: int, left: float) -> None:
        page, box = self.page, Box(left, self.y, layout.width, layout.heights[i])
        font: dict[str, Any] = {"weight": "bold"} if i == 0 or layout.is_heading(i) else {}
        if i == 0:
            page.box(box, fill="#3d362d")
            font["color"] = "white"
        elif layout.is_heading(i):
            page.box(box, fill=TINT)
        if i > 1:
            page.line((left, box.top), (box.right, box.top), width=0.1, colour=RULE)
        for lines, width, centred in zip(layout.rows[i], layout.widths, layout.centred, strict=False):
            centred = centred and not layout.is_heading(i)
            for n, line in enumerate(lines):
                baseline = box.top + 0.65 + layout.size * (_LEADING * n + 1.02)
                x = left + (width / 2 if centred else _PAD)
                page.write(x, baseline, line, layout.size, ha="center" if centred else "left", **font)
            left += width
        self.y = box.bottom


class _Layout:
    """A table's cells, wrapped to fit a width. Row 0 is the header."""

    def __init__(self, table: Table, width: float) -> None:
        self.width, self.note, self._columns = width, table.likelihood, len(table.header)
        body = [row for row in table.rows if len(row) > 1 or self._columns == 1]
        columns = [[row[i] for row in body if i < len(row)] for i in range(self._columns)]
        self.centred = [all(len(cell) <= 7 for cell in column) for column in columns]
        heads = np.array([_longest(head.split(), bold=True) for head in table.header])
        wanted = np.maximum(heads, [_longest(column) for column in columns])
        words = [_longest([word for cell in column for word in cell.split()]) for column in columns]
        least = np.maximum(heads, np.minimum(words, 14))
        self.natural = wanted.sum() * _SIZE + 2 * _PAD * self._columns
        room = max(width - 2 * _PAD * self._columns, self._columns)
        # Many columns make the type smaller, and long cells wrap.
        self.size = float(min(_SIZE, room / np.maximum(least, np.minimum(wanted, 9)).sum()))
        inner = _shared(room, least * self.size, wanted * self.size)
        self.widths = (inner + (width - room) / self._columns).tolist()
        self.rows = [
            [
                wrap(
                    cell,
                    room if len(row) == 1 else space,
                    self.size,
                    bold=i == 0 or len(row) == 1,
                    most=_MOST_LINES,
                )
                for cell, space in zip(row, inner, strict=False)
            ]
            for i, row in enumerate([table.header, *table.rows])
        ]
        self.heights = [max([1, *map(len, row)]) * self.size * _LEADING + 1.3 for row in self.rows]

    def is_heading(self, i: int) -> bool:
        return i > 0 and len(self.rows[i]) == 1 < self._columns


def _longest(texts: Sequence[str], *, bold: bool = False) -> float:
    return max([1, *(length_of(text[:300], 1, bold=bold) for text in texts)])


def _shared(room: float, least: Any, wanted: Any) -> Any:
    """Short columns get all that they want, and the long ones share the rest."""
    if wanted.sum() <= room:
        return wanted + (room - wanted.sum()) / len(wanted)
    caps = np.linspace(0, room, 400)[:, None]
    choices = np.maximum(least, np.minimum(wanted, caps))
    return choices[max(0, int(np.searchsorted(choices.sum(axis=1), room)) - 1)]
