"""Where the shipped data and notebooks are, in a checkout or in a wheel."""

from base64 import b64encode
from pathlib import Path

from lab.base.errors import BadInputError
from lab.base.paths import as_path

_PACKAGE = Path(__file__).resolve().parents[1]


def shipped(folder: str) -> Path:
    """The folder `data` or `notebooks`. `importlib.resources` misses both in an editable install."""
    in_wheel = _PACKAGE / "shipped" / folder
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / folder


def data_path(name: str = "") -> Path:
    """A shipped file or folder, such as `geo/mukden`."""
    return shipped("data") / name


def shipped_files(kind: str) -> dict[str, Path]:
    """The shipped files of a kind, "scenario" or "lesson", by name."""
    return {path.stem: path for path in sorted(data_path(f"{kind}s").glob("*.json"))}


def picture_path(name: str) -> Path:
    """Where the start page's picture of a shipped scenario is kept."""
    return data_path(f"scenarios/pictures/{name}.webp")


def picture_url(name: str) -> str:
    """That picture as a page takes it, or "" for a scenario that has none."""
    path = picture_path(name)
    return f"data:image/webp;base64,{b64encode(path.read_bytes()).decode()}" if path.is_file() else ""


def locate(kind: str, name: object) -> Path:
    """A shipped file by its name, or else the user's by its path."""
    known = shipped_files(kind)
    path = known.get(name.lower()) if isinstance(name, str) else None
    if path is None and not as_path(name).exists():
        raise BadInputError(
            f"There is no {kind} {str(name)!r}. Give a file's path, or one of: {', '.join(known)}."
        )
    return path or as_path(name)
