"""Going through an XML file one record at a time."""

import io
import re
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from lab.base.errors import BadInputError
from lab.formats.sheets.encodings import Report, decode


def xml_text(content: bytes, name: str, encoding: str | None, report: Report) -> str:
    declared = re.match(rb"<\?xml[^>]*encoding=[\"'](?!utf-?(?:8|16))([\w-]+)", content, re.IGNORECASE)
    return decode(content, name, encoding or (declared[1].decode() if declared else None), report).lstrip()


def elements(
    content: bytes,
    name: str,
    kind: str,
    roots: Collection[str],
    wanted: Collection[str],
    encoding: str | None = None,
    report: Report = lambda _: None,
) -> Iterator[Element]:
    """The `wanted` elements, with no namespaces. Each is emptied once the next is asked for."""
    root: Element | None = None
    try:
        for event, element in iterparse(
            io.StringIO(xml_text(content, name, encoding, report)), ("start", "end")
        ):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                if root is None and element.tag not in roots:
                    raise BadInputError(
                        f"{name} is not {kind}: it is XML of another kind, <{element.tag:.40}>."
                    )
                root = element if root is None else root
            elif element.tag in wanted and root is not None:
                yield element
                element.clear()
                root.clear()
    except DefusedXmlException:
        raise BadInputError(
            f"{name} declares XML entities, which {kind} does not use. Save it again."
        ) from None
    except ParseError as error:
        raise BadInputError(f"{name} is not {kind}, or is damaged: {error}.") from None
