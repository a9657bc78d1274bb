"""Messages of the Story tab."""

from typing import Literal

from lab.seats.messages.base import Message
from lab.seats.rights import Right


class ShowStory(Message):
    """Despatches are written only while a page reads them."""

    needs = Right.WATCH
    do: Literal["story"]
    on: bool
