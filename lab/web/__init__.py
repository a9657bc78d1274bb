"""The page, in plain JavaScript and CSS, shared by the live lab and the exported replay."""

import re
from pathlib import Path

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def bundle(entry: str) -> str:
    """A module and those that it imports as one, because a widget or a hand-out takes a single module."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_HERE / name).read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            if imported not in sources:
                add(imported)
        sources[name] = _IMPORT.sub("", source)

    add(entry)
    return "\n".join(sources.values())


def stylesheet() -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(_HERE.glob("*.css")))
