"""A class at one game, kept on disk as it is played."""

import asyncio
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self

from lab.base.errors import BadInputError
from lab.draw.sheet import rules_sheet
from lab.engine.game import Game
from lab.engine.ruleset import Bot
from lab.formats.game_journal import Journal, read_journal
from lab.formats.scenario_file import load_scenario
from lab.hosts.room.activity import Activity, Link, Sitting, new_secret
from lab.scenario.setting import UMPIRE
from lab.seats.classroom.classroom import Classroom
from lab.seats.feed import Send

_SCENARIO, _JOURNAL = "scenario.json", "game.jsonl"


class HostedGame(Activity):
    kind = "game"
    teacher = UMPIRE

    def __init__(self, journal: Journal, classroom: Classroom, secrets: dict[str, str]) -> None:
        super().__init__(
            journal.game.scenario.name, {seat: secrets.get(seat) or new_secret() for seat in classroom.places}
        )
        self.classroom, self._journal = classroom, journal
        self.write(UMPIRE)

    @classmethod
    def new(cls, folder: Path, game: Game, seat_class: Callable[[Game], Classroom]) -> Self:
        """It plays a copy: the game that was given may be on show, or be worked on, in another thread."""
        game.scenario.save(folder / _SCENARIO)
        Journal(folder / _JOURNAL, game).write()
        copy, _ = read_journal(folder / _JOURNAL, game.scenario, game.bots)
        return cls(Journal(folder / _JOURNAL, copy), seat_class(copy), {})

    @classmethod
    def reopened(cls, folder: Path, secrets: dict[str, str], own_bots: Mapping[str, Bot] | None) -> Self:
        game, state = read_journal(folder / _JOURNAL, load_scenario(folder / _SCENARIO), own_bots)
        journal = Journal(folder / _JOURNAL, game)
        try:
            classroom = Classroom.restored(game, state)
        except (KeyError, TypeError, ValueError):
            raise BadInputError(f"Cannot open {journal.path}. Its notes on the class are damaged.") from None
        return cls(journal, classroom, secrets)

    def start(self) -> None:
        # A deadline can resolve a turn while no page is open.
        self.classroom.game.listeners.insert(0, lambda: self.save(UMPIRE))
        self.classroom.listeners.insert(0, self._class_changed)
        # Or whoever left the seat could take it again.
        self.classroom.on_free.append(self.revoke)
        self.classroom.start()
        # Printing a map takes seconds, which the first to join should not be charged for.
        asyncio.get_running_loop().call_soon(rules_sheet, self.classroom.game.rules)

    def _class_changed(self) -> None:
        self.save(UMPIRE)
        self.on_change()

    def close(self) -> None:
        self.classroom.close()
        self.save(UMPIRE)

    def links(self) -> dict[str, Link]:
        players = self.classroom.players
        return {
            seat: Link(
                place.title,
                players.get(seat, ""),
                asks_name=place.kind == "commander" and seat not in players,
                shared=place.kind == "observer",
                can_free=place.kind == "commander" and seat in players,
            )
            for seat, place in self.classroom.places.items()
        }

    def take(self, link: str, name: str) -> str:
        self.classroom.take(link, name)
        return link

    def sit(self, link: str, send: Send) -> Sitting:
        return self.classroom.sit(link, send)

    def free(self, link: str) -> None:
        if link in self.classroom.players:
            self.classroom.free(link)
        else:
            super().free(link)

    def write(self, link: str) -> None:
        self._journal.write(self.classroom.state())

    def copy_of_game(self) -> Game:
        """From the disk, so that any thread may call it."""
        game = self.classroom.game
        return read_journal(self._journal.path, game.scenario, game.bots)[0]
