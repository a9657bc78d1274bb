"""A game kept on disk as it is played: a line of JSON for each change, so that an order costs one append."""

import codecs
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from lab.base.errors import BadInputError, LabError, invalid
from lab.base.paths import writing
from lab.engine.game import Game
from lab.engine.moments import Moments
from lab.engine.ruleset import Bot
from lab.formats.game_file import Play, head_of, read_game, written_moments
from lab.scenario.scenario import Scenario


class Journal:
    """A line holds the new moments of each branch, and whatever else differs from the lines before it.

    The file holds no scenario. If it exists, `game` must be the one that was read from it.
    """

    def __init__(self, path: Path, game: Game) -> None:
        self.path, self.game = path, game
        self._head: dict[str, Any] = {}
        lines = _whole_lines(path) if path.exists() else []
        self._size = sum(map(len, lines))
        self._unended = bool(lines) and not lines[-1].endswith(b"\n")
        self._lengths = self._present_lengths() if holds_game(path) else {}

    def _present_lengths(self) -> dict[Moments, int]:
        return {branch.moments: len(branch.moments) for branch in self.game.history.branches.values()}

    def write(self, notes: Any = None) -> None:
        """Append what has changed, if anything has. `notes` is JSON data to be kept with the game."""
        branches = self.game.history.branches
        tree = [(name, branch.parent, branch.shared) for name, branch in branches.items()]
        head = {**head_of(self.game), "tree": tree, "notes": notes}
        line = {key: value for key, value in head.items() if (key, value) not in self._head.items()}
        lengths, added, ordered = self._present_lengths(), {}, False
        for number, branch in enumerate(branches.values()):
            moments = branch.moments
            if (start := self._lengths.get(moments, branch.shared)) < len(moments):
                added[number] = written_moments(self.game.rules, moments, start, len(moments))
                ordered = ordered or any(moment.orders for moment in moments[start:])
        if line or added:
            # Steps alone can be played again after a power cut, so they do not wait for the disk.
            self._append({**line, "moments": added}, sync=ordered or bool(line.keys() - {"position"}))
            self._head, self._lengths = head, lengths

    def _append(self, line: dict[str, Any], *, sync: bool) -> None:
        text = json.dumps(line, separators=(",", ":"), allow_nan=False)
        content = b"\n" * self._unended + text.encode() + b"\n"
        with writing(self.path), self.path.open("ab") as file:
            # A kill or a full disk may have left half a line.
            if file.tell() > self._size:
                file.truncate(self._size)
            file.write(content)
            file.flush()
            if sync:
                os.fsync(file.fileno())
        self._size, self._unended = self._size + len(content), False


def _whole_lines(path: Path) -> list[bytes]:
    """Half a line at the end was never acknowledged. A whole one may have lost its end in an editor."""
    lines = path.read_bytes().splitlines(keepends=True)
    if lines and not lines[-1].endswith(b"\n"):
        try:
            from_json(_bare(lines[-1]))
        except ValueError:
            lines.pop()
    return lines


def _bare(line: bytes) -> bytes:
    return line.removeprefix(codecs.BOM_UTF8).strip()


def holds_game(path: Path) -> bool:
    return path.exists() and any(map(_bare, _whole_lines(path)))


def read_journal(
    path: Path, scenario: Scenario, own_bots: Mapping[str, Bot] | None = None
) -> tuple[Game, Any]:
    """The game, and its last notes. A file holds no code, so `own_bots` gives the user's own again."""
    try:
        body = _gathered(path)
        notes, play = body.pop("notes"), Play.model_validate(body)
        own = {side: bot for side, bot in (own_bots or {}).items() if play.bots.get(side, "") is None}
        named = {side: name for side, name in play.bots.items() if name}
        return read_game(scenario, play, {**named, **own} if own else None), notes
    except OSError as error:
        raise BadInputError(f"Cannot open {path}: {error.strerror}.") from None
    except ValidationError as error:
        raise invalid(f"{path} is not a valid game", error) from None
    except LabError as error:
        raise BadInputError(f"Cannot open {path}. {error}") from None


def _gathered(path: Path) -> dict[str, Any]:
    body: dict[str, Any] = {"notes": None}
    moments: dict[int, list[Any]] = {}
    tree: list[tuple[str, Any, Any]] = []
    for number, text in enumerate(map(_bare, _whole_lines(path)), 1):
        if not text:
            continue
        try:
            line = from_json(text, allow_inf_nan=False)
            for branch, added in line.pop("moments").items():
                moments.setdefault(int(branch), []).extend(added)
            tree = [(str(name), parent, shared) for name, parent, shared in line.pop("tree", tree)]
            body |= line
        except (ValueError, TypeError, KeyError, AttributeError):
            raise BadInputError(f"Line {number} is damaged. Delete it and all after it to go on.") from None
    if not tree:
        raise BadInputError("It holds no game.")
    body["branches"] = {
        name: {"parent": parent, "shared": shared, "moments": moments.get(number, [])}
        for number, (name, parent, shared) in enumerate(tree)
    }
    return body
