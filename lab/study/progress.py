"""A progress bar for a terminal or a notebook."""

import sys
from typing import Any

from tqdm import tqdm


class _Cell:
    """A notebook's output as tqdm's file. It needs no widget, and is not tinted as an error."""

    def __init__(self) -> None:
        from IPython.display import display

        show: Any = display
        self._handle = show({"text/plain": ""}, raw=True, display_id=True)
        self.encoding = "utf-8"

    def write(self, text: str) -> None:
        if text.strip():
            self._handle.update({"text/plain": text.strip()}, raw=True)

    def flush(self) -> None:
        pass


def progress_bar(name: str, done: int, total: int, *, shown: bool) -> Any:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    file: Any = _Cell() if shown and hasattr(shell, "kernel") else None
    width = 110 if file else None
    return tqdm(
        desc=name,
        initial=done,
        total=total,
        unit="game",
        smoothing=0.05,
        disable=not shown,
        file=file,
        ncols=width,
    )
