"""Every message that the page may send, as a model that says which right it needs.

To add one, write its class in the module of its topic, and a `case` for it in the screen that takes it.
"""

import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import Any, get_args

from pydantic import ValidationError
from pydantic.json_schema import models_json_schema

from lab.base.errors import BadInputError, invalid
from lab.seats.messages.base import Message


def message_types() -> Iterator[type[Message]]:
    for topic in pkgutil.iter_modules(__path__):
        for model in vars(import_module(f"{__name__}.{topic.name}")).values():
            if isinstance(model, type) and issubclass(model, Message) and "do" in model.model_fields:
                yield model


@cache
def _types_by_name() -> dict[str, list[type[Message]]]:
    """A few names serve two screens, and are told apart by their other keys."""
    found: dict[str, list[type[Message]]] = {}
    for model in message_types():
        for name in get_args(model.model_fields["do"].annotation):
            found.setdefault(name, []).append(model)
    return found


def parse(data: object) -> Message:
    name = data.get("do") if isinstance(data, dict) else None
    if not isinstance(name, str):
        raise BadInputError("The page sent a message that does not say what to do.")
    if name not in _types_by_name():
        raise BadInputError(f"The lab has no control {name[:60]!r}.")
    errors = []
    for model in _types_by_name()[name]:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            errors.append(error)
    raise invalid(f"The lab cannot take this {name!r}", min(errors, key=ValidationError.error_count))


def schema() -> dict[str, Any]:
    """The JSON Schema of the union of all messages, from which the page's types are made."""
    references, whole = models_json_schema([(model, "validation") for model in message_types()])
    return {"title": "Message", "anyOf": list(references.values()), **whole}
