"""Comparing a view with the one that an earlier release gave."""

import json


def assert_knows_as_released(view, sample):
    """A later release may add empty tables, and fields to a sighting or a unit that has yet to come."""
    known, released = view.to_dict(), json.loads(sample.read_bytes())
    for name in {"waiting", "awaited", "sightings"} & released.keys():
        known[name] = {
            key: {field: unit[field] for field in released[name][key]} for key, unit in known[name].items()
        }
    assert {name: table for name, table in known.items() if table or name in released} == released
