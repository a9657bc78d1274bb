"""What every download shares: its progress, its patience and its messages."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar
from urllib.parse import urlsplit

import requests

from lab.core.errors import BadInputError, LabError

T = TypeVar("T")
# Takes the share that is done and what is going on. It may raise, to stop the work.
Progress: TypeAlias = Callable[[float, str], None]

USER_AGENT = "Scenario Lab (wargame maps)"
CONNECT_SECONDS = 10
# The waits before each new try at a busy server.
PAUSES: tuple[float, ...] = (3, 10, 20)
_LONGEST_PAUSE = 60
_BUSY = (429, 502, 503, 504)


class DownloadError(LabError):
    """A server that is absent, busy or not what it should be."""


class _BusyError(Exception):
    def __init__(self, response: Any) -> None:
        asked = response.headers.get("Retry-After", "")
        self.status, self.seconds = response.status_code, int(asked) if asked.isdecimal() else None


class Service(NamedTuple):
    """`title` names the server to a user. What it sends is kept in `cache`."""

    title: str
    url: str
    cache: Path
    progress: Progress

    def fault(self, what: str) -> DownloadError:
        return DownloadError(f"The {self.title} server at {self.url} {what}")

    def patiently(self, request: Callable[[], T], done: float, doing: str) -> T:
        """The result of a request, which is made again a few times while the server is busy."""
        pauses = iter(PAUSES)
        while True:
            self.progress(done, doing)
            try:
                return request()
            except _BusyError as busy:
                pause = next(pauses, None)
                if pause is None or (busy.seconds or 0) > _LONGEST_PAUSE:
                    raise self.fault(
                        f"is busy (HTTP {busy.status}). Try again in a few minutes, or use another server. "
                        "What has arrived is kept."
                    ) from None
                self._wait(pause if busy.seconds is None else busy.seconds, done)
            except requests.ReadTimeout:
                raise self.fault("did not answer in time. Try again, or use another server.") from None
            except requests.exceptions.ChunkedEncodingError:
                raise self.fault("broke off its answer. Try again: what has arrived is kept.") from None
            except requests.RequestException:
                raise self.fault(
                    "cannot be reached. Check your connection and the address, or use your own files."
                ) from None

    def _wait(self, seconds: float, done: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.progress(done, f"The {self.title} server is busy. Trying again in {left:.0f} s")
            time.sleep(min(left, 1))

    def check(self, response: Any) -> None:
        """Raise unless a response is a success."""
        if response.status_code in _BUSY:
            raise _BusyError(response)
        if not response.ok:
            raise self.fault(f"answered HTTP {response.status_code} {response.reason}. Check the address.")


def checked_url(url: object) -> str:
    text = str(url).strip().rstrip("/")
    try:
        parts = urlsplit(text)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address:
        raise BadInputError(f"{url!r} is not a server's address, which starts with https:// or http://.")
    return text
