"""What one page, and one link, may ask of a room."""

import time

MESSAGE_BYTES = 100_000
MESSAGES_A_SECOND, MESSAGES_AT_ONCE = 120, 300
# Messages that wait for their link to earn the time.
WAITING_MESSAGES = 100
# What the work for one link may take of the processor: a share, and the seconds that it can save up.
SHARE_OF_TIME, SAVED_SECONDS = 0.2, 2.0
PAGES_A_SEAT, PAGES_A_SHARED_LINK = 8, 100
NAME_LETTERS, STUDENTS = 40, 200
UNSENT_BYTES = 8_000_000
# Connections that have shown no link yet, and how long they may take.
STRANGERS, STRANGER_SECONDS = 200, 20


class Allowance:
    """A token bucket. It may be overdrawn, by as much as it holds."""

    def __init__(self, rate: float, most: float) -> None:
        self._rate, self._most, self._left, self._at = rate, most, most, time.monotonic()

    def spend(self, amount: float) -> float:
        """Returns the seconds until it is no longer overdrawn."""
        now = time.monotonic()
        left = min(self._most, self._left + (now - self._at) * self._rate)
        self._left, self._at = max(-self._most, left - amount), now
        return max(0.0, -self._left / self._rate)
