"""Checking that stops at a list's first bad entry.

Pydantic keeps about 400 bytes for each fault, so a small file of empty records could fill the memory.
"""

from typing import Any


def stop_at_first_fault(schema: Any) -> Any:
    """Changes a model's core schema in place."""
    if isinstance(schema, dict):
        if schema.get("type") in ("list", "dict") or "variadic_item_index" in schema:
            schema["fail_fast"] = True
        for key, part in schema.items():
            if key != "default" or schema.get("type") != "default":
                stop_at_first_fault(part)
    elif isinstance(schema, list):
        for part in schema:
            stop_at_first_fault(part)
    return schema
