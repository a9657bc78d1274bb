"""Who sits at a seat: what he sees, and what he may do."""

from dataclasses import dataclass, replace
from enum import Enum
from typing import Self

from lab.base.errors import IllegalOrderError
from lab.scenario.setting import UMPIRE


class Right(Enum):
    """Each value ends the sentence "This seat may not …"."""

    WATCH = "watch"
    BOOKMARK = "set or remove bookmarks"
    ORDER = "give orders"
    RUN_CLOCK = "run the clock"
    SEE_ALL = "see what others know"
    BRANCH = "start, see or rename branches"
    EDIT_GAME = "make the umpire's edits"
    EXPORT = "export"
    START = "start or leave a game or a lesson"
    FILES = "open or save files"
    DESIGN = "edit scenarios or lessons"
    STUDY = "run studies"


class NotAllowedError(IllegalOrderError):
    """A message that needs a right which its seat lacks."""


@dataclass(frozen=True)
class Role:
    """The seat sees as `side`, which may be "umpire" or one of the game's commanders.

    With a `formation`, it orders no other.
    """

    side: str | None
    rights: frozenset[Right]
    formation: str | None = None

    @classmethod
    def local(cls, side: str | None = None) -> Self:
        """The lab's own user, who may do everything. With no side, the game suggests one."""
        return cls(side, frozenset(Right))

    @classmethod
    def umpire(cls) -> Self:
        """He runs one game, and has nothing of the machine that it runs on."""
        return cls(UMPIRE, frozenset(Right) - {Right.START, Right.FILES, Right.DESIGN, Right.STUDY})

    @classmethod
    def player(cls, side: str, formation: str | None = None) -> Self:
        return cls(side, frozenset({Right.WATCH, Right.BOOKMARK, Right.ORDER}), formation)

    @classmethod
    def observer(cls, side: str) -> Self:
        """He sees what `side` sees, and changes nothing."""
        return cls(side, frozenset({Right.WATCH}))

    def granted(self, *rights: Right) -> Self:
        return replace(self, rights=self.rights | set(rights))

    def may(self, right: Right) -> bool:
        return right in self.rights

    def require(self, right: Right) -> None:
        if not self.may(right):
            raise NotAllowedError(f"This seat may not {right.value}.")
