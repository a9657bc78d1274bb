"""Where the shipped data and notebooks are, in a checkout or in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def shipped(folder: str) -> Path:
    """The folder `data` or `notebooks`. `importlib.resources` misses both in an editable install."""
    in_wheel = _PACKAGE / "shipped" / folder
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / folder


def data_path(name: str = "") -> Path:
    """A shipped file or folder, such as `geo/mukden`."""
    return shipped("data") / name
