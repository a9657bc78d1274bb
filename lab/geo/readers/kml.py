"""Taking a KML file apart: its shapes by folder, and what else it holds."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from lab.base.errors import BadInputError
from lab.formats.sheets.encodings import Report
from lab.geo.readers.xml_files import xml_text

_NOT_SHAPES = {
    "GroundOverlay": "picture",
    "PhotoOverlay": "photograph",
    "ScreenOverlay": "picture",
    "NetworkLink": "link",
}
_CONTAINERS = ("kml", "Document", "Folder")
_START = b'<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2">'


@dataclass
class _Element:
    tag: str
    start: int
    name: list[str] = field(default_factory=list)
    placemarks: list[bytes] = field(default_factory=list)


def split_kml(
    content: bytes, name: str, encoding: str | None, report: Report
) -> tuple[list[tuple[str, bytes]], list[str]]:
    """Each folder's name and its placemarks as a KML file of their own, and the names of what is no shape.

    GDAL would give a picture's frame as an area, and parse the whole file again for each folder.
    """
    content = xml_text(content, name, encoding, report).encode(errors="replace")
    # Some programs put a prefix on every tag.
    content = re.sub(rb"(</?)kml:", rb"\1", content)
    parser = expat.ParserCreate("utf-8")
    stack, folders, schemas, others = list[_Element](), list[_Element](), list[bytes](), list[str]()

    def start(tag: str, _: object) -> None:
        if not stack and tag not in _CONTAINERS:
            raise BadInputError(f"{name} is not KML: it is XML of another kind, <{tag:.40}>.")
        stack.append(_Element(tag, parser.CurrentByteIndex))
        if tag in _CONTAINERS:
            folders.append(stack[-1])

    def text(data: str) -> None:
        if stack[-1].tag == "name":
            stack[-2].name.append(data)

    def end(tag: str) -> None:
        element = stack.pop()
        if tag in _NOT_SHAPES:
            others.append(f"the {_NOT_SHAPES[tag]} {''.join(element.name).strip():.60}".rstrip())
        elif tag in ("Placemark", "Schema") and stack[-1].tag in _CONTAINERS:
            inside = content[element.start : parser.CurrentByteIndex]
            whole = inside + f"</{tag}>".encode() * (inside.count(b"<") > 1 or not inside.endswith(b"/>"))
            (schemas if tag == "Schema" else stack[-1].placemarks).append(whole)

    def entity(*_: object) -> None:
        raise BadInputError(
            f"{name} declares XML entities, which KML does not use. Save it again from a GIS."
        )

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = text, entity
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise BadInputError(f"{name} is not KML, or is damaged: {error}.") from None
    head = b"".join([_START, b"<Document>", *schemas])
    return [
        ("".join(folder.name).strip(), b"".join([head, *folder.placemarks, b"</Document></kml>"]))
        for folder in folders
        if folder.placemarks
    ], others
