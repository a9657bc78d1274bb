"""The page, in plain JavaScript and CSS, shared by the live lab and the exported replay."""

import re
from pathlib import Path

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def bundle(*patterns: str) -> str:
    """The modules that match, with their imports, as one: a widget or a hand-out takes a single module."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_HERE / name).read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            if imported not in sources:
                add(imported)
        sources[name] = _IMPORT.sub("", source)

    for pattern in patterns:
        for path in sorted(_HERE.glob(pattern)):
            add(path.name)
    return "\n".join(sources.values())


def stylesheet() -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(_HERE.glob("*.css")))
