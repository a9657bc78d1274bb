"""Panels as data for `lab/web/form.js`, and forms made from a record's own description.

Each control carries the message that it sends, to which a field adds its `value` and `kind`. A typed
field also sends drafts, unless `drafts` is false: see `Undo.entry`.
"""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import zip_longest
from typing import Any, TypeAlias

from pydantic import BaseModel

from lab.base.errors import BadInputError
from lab.seats.messages.base import FieldMessage

Data: TypeAlias = dict[str, Any]
Choices: TypeAlias = Iterable[tuple[Any, str]]
_LONGEST_NUMBER = 30


def section(title: str, *items: Data | None, folded: bool | None = None) -> Data:
    """With `folded` true or false, the user can fold it."""
    return {"title": title, "items": [item for item in items if item], "folded": folded}


def field(label: str, value: Any, message: Data, kind: str = "text", **looks: Any) -> Data:
    return {
        "type": "field",
        "label": label,
        "value": _shown(value, kind),
        "message": message,
        "kind": kind,
    } | looks


def choice(label: str, value: Any, message: Data, choices: Choices, **looks: Any) -> Data:
    return field(label, value, message, "choice", choices=list(choices), **looks)


def button(label: str, message: Data, **looks: Any) -> Data:
    return {"label": label, "message": message, **looks}


def buttons(*items: Data | None, layout: str = "row") -> Data:
    """`layout` is "row", "palette", "directives" or "list"."""
    return {"type": "buttons", "layout": layout, "buttons": [item for item in items if item]}


def row(label: str, *cells: Data) -> Data:
    """A line of a table. The labels of its fields are only spoken."""
    return {"type": "row", "heading": label, "cells": list(cells)}


def text(words: str) -> Data:
    return {"type": "text", "text": words}


def entry(words: str, note: str = "", *, action: Data | None = None, **looks: Any) -> Data:
    """Words with a fainter note under them and a button beside. With a `message`, it can be clicked."""
    return {"type": "entry", "text": words, "note": note, "action": action, **looks}


def upload(label: str, accept: str, message: Data, *, several: bool = False) -> Data:
    return {"type": "file", "label": label, "accept": accept, "message": message, "several": several}


def title(name: str) -> str:
    """A designer's own capitals are kept."""
    return "HQ" if name == "hq" else name[:1].upper() + name[1:].replace("_", " ")


@cache
def schemas(model: type[BaseModel]) -> dict[str, Data]:
    """Each field's JSON schema, with references followed and `optional` in place of a union with null."""
    whole = model.model_json_schema()

    def plain(schema: Data) -> Data:
        options = [option for option in schema.get("anyOf", [schema]) if option.get("type") != "null"]
        flat = {**options[0], **schema, "optional": len(options) < len(schema.get("anyOf", ()))}
        flat = {**whole.get("$defs", {}).get(flat.get("$ref", "").rpartition("/")[2], {}), **flat}
        parts = [part for part in ("items", "additionalProperties") if isinstance(flat.get(part), dict)]
        if "properties" in flat:
            flat["properties"] = {name: plain(part) for name, part in flat["properties"].items()}
        return flat | {part: plain(flat[part]) for part in parts}

    return {name: plain(schema) for name, schema in whole.get("properties", {}).items()}


def described(
    schema: Data, label: str, value: Any, message: Data, choices: Choices | None = None, **looks: Any
) -> Data:
    """The control that suits a field's schema."""
    if choices is None and "enum" in schema:
        choices = [(option, str(option).replace("_", " ")) for option in schema["enum"]]
    if choices is not None:
        return choice(label, value, message, [*[(None, "none")] * schema["optional"], *choices], **looks)
    match schema:
        case {"type": "boolean"}:
            kind = "switch"
        case {"type": "integer" | "number"}:
            kind = "number"
        case {"type": "array", "items": {"type": "integer" | "number"}}:
            kind = "numbers"
        case {"type": "array"}:
            kind = "words"
        case {"type": "object"}:
            kind = "columns"
        case _:
            kind = "text"
    return field(label, value, message, kind, **looks)


def _shown(value: Any, kind: str) -> Any:
    if kind in ("choice", "switch", "slider"):
        return value
    if value is None:
        return ""
    if kind == "columns":
        rows = [list(value), *zip_longest(*value.values(), fillvalue="")]
        return "\n".join(" ".join(f"{cell:<3}" for cell in row).rstrip() for row in rows)
    if kind in ("numbers", "words"):
        return ", ".join(map(str, value))
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def entered(message: FieldMessage) -> Any:
    return typed(message.value, message.kind)


def typed(value: Any, kind: str | None) -> Any:
    """The value of a field, from what was typed into it. A blank number is None."""
    match kind:
        case "number":
            return _number(value) if value.strip() else None
        case "numbers":
            return [_number(part) for part in re.split(r"[\s,;]+", value.strip()) if part]
        case "words":
            return [part.strip() for part in re.split(r"[,;]", value) if part.strip()]
        case "columns":
            return _columns(value)
        case "text":
            return value.strip()
    return value


def within(schema: Data, label: str, number: Any, *, percent: bool = False) -> Any:
    """A typed number, refused in the terms of the form if past its limits. A `percent` becomes a share."""
    scale, is_whole = 100 if percent else 1, schema["type"] == "integer"
    is_open = "minimum" not in schema
    low, high = scale * schema["exclusiveMinimum" if is_open else "minimum"], scale * schema["maximum"]
    fits = isinstance(number, int if is_whole else int | float) and low <= number <= high
    if not fits or (is_open and number == low):
        span = f"above {low:g} and at most {high:g}" if is_open else f"from {low:g} to {high:g}"
        raise BadInputError(f"{label} is a {'whole ' * is_whole}number {span}, not {number!r:.40}.")
    return number / scale if percent else number


def _number(words: str) -> int | float:
    plain = words.strip().replace("−", "-")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", plain):
        raise BadInputError(f"{words} can be read in two ways. Leave out the comma, or write a point.")
    if len(plain) > _LONGEST_NUMBER or not re.fullmatch(r"[-+]?(\d*[.,]?\d+|\d+/[1-9]\d*)", plain):
        raise BadInputError(f"{words[:40]!r} is not a number. Write one such as 3, 0.5 or 1/3.")
    number = Fraction(plain.replace(",", "."))
    return int(number) if number.denominator == 1 else float(number)


def _columns(words: str) -> dict[str, list[str]]:
    """A table under its header row, typed or pasted from a spreadsheet."""
    rows = [cells for line in words.splitlines() if (cells := re.findall(r"[^\s,;]+", line))]
    header, *body = rows or [[]]
    if len(set(header)) < len(header):
        raise BadInputError("Two columns of the table have the same heading. Keep one.")
    for number, row in enumerate(body, 1):
        if len(row) != len(header):
            raise BadInputError(
                f"Row {number} of the table has {len(row)} entries for {len(header)} columns."
            )
    return {name: [row[i].upper() for row in body] for i, name in enumerate(header)}
