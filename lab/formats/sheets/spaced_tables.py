"""Tables parted by spaces: lined up in columns, or with a space between cells."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import pairwise

_NAMES = ("name", "unit", "place", "title", "label")
_DAY_AND_TIME = re.compile(r"(?<!\S)(\d{1,4}[-./]\d\d?[-./]\d{1,4} \d\d?:\d\d(?::\d\d)?)(?!\S)")
_WIDEST = 2_000


def spaced_rows(lines: list[str], is_header: Callable[[list[str]], bool]) -> list[list[str]] | None:
    """The cells of each line, if the first is a header. Those of lined-up columns keep their indents."""
    header = lines[0]
    if len(header) > _WIDEST or not is_header(header.split()):
        return None
    lines = [line.expandtabs().rstrip() if re.search(r"[^-=_\s]", line) else "" for line in lines]
    if cuts := _cuts(lines):
        rows = [_sliced(line, cuts) for line in lines]
        if is_header(rows[0]):
            return rows
    names = re.split(r"\s{2,}", header.strip())
    if len(names) > 1 and is_header(names):
        return [re.split(r"(?<=\S)\s{2,}", line) for line in lines]
    return list(_by_words(lines))


def _is_heading(line: str) -> bool:
    """One run of words, which may reach across columns."""
    return "  " not in line.strip()


def _cuts(lines: list[str]) -> list[int]:
    """Where each column starts: before its name, at the last place that is blank in every row."""
    rows = [line for line in lines[1:] if not _is_heading(line)]
    if not rows:
        return []
    used = {i for line in (lines[0], *rows) for i, char in enumerate(line[:_WIDEST]) if char != " "}
    words, cuts = list(re.finditer(r"\S+", lines[0])), [0]
    for before, word in pairwise(words):
        blank = [i for i in range(before.end(), word.start()) if i not in used]
        is_close = word.start() - before.end() == 1
        # "Unit type" is one name, unless something stands under its second word.
        if is_close and not (blank and any(line[word.start() : word.end()].strip() for line in rows)):
            continue
        if not blank:
            return []
        cuts.append(blank[-1] + 1)
    return cuts


def _sliced(line: str, cuts: list[int]) -> list[str]:
    if any(line[cut - 1 : cut].strip() for cut in cuts[1:]):
        first = max(i for i, cut in enumerate(cuts) if not line[:cut].strip())
        return [*[""] * first, line[cuts[first] :]]
    cells = [line[start:end] for start, end in pairwise([*cuts, None])]
    return [re.sub(r'^(\s*)"(.+)"\s*$', r"\1\2", cell) for cell in cells]


def _by_words(lines: list[str]) -> Iterator[list[str]]:
    """A name may have spaces without quotes: it takes the words that are left over."""
    header = [word.lower() for word in lines[0].split()]
    name = next((header.index(word) for word in _NAMES if word in header), None)
    for line in lines:
        quoted = _DAY_AND_TIME.sub(r'"\1"', " ".join(line.split()))
        cells = next(csv.reader([re.sub(r'(?<!\S)"(?!\S)', "〃", quoted)], delimiter=" "), [])
        if name is not None and (extra := len(cells) - len(header)) > 0:
            cells[name : name + extra + 1] = [" ".join(cells[name : name + extra + 1])]
        yield cells
