"""The parts of an ORBAT Mapper file, as its loader wants them."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from lab.formats.orbat_mapper.model import FILE_TYPE, FILE_VERSION, STRENGTH
from lab.formats.orbat_mapper.symbol_codes import FRIEND, HOSTILE, write_code
from lab.formats.sheets.military_words import size_in
from lab.scenario.setting import Side

Json: TypeAlias = dict[str, Any]

# Its symbols are drawn in black, which our counters' colours would swallow.
_WHITE_SHARE = 0.55


class Member(NamedTuple):
    """A unit under its formations, the lowest first."""

    side: str
    chain: Sequence[str]
    unit: Json


def stamp(time: datetime) -> str:
    """The file's zone is UTC, so that it shows the battlefield's own clock."""
    return f"{time.isoformat(timespec='seconds')}Z"


def position(point: Iterable[float]) -> list[float]:
    return [round(float(degrees), 6) for degrees in point]


def fill(colour: str) -> Json:
    paler = bytes(round(part + (255 - part) * _WHITE_SHARE) for part in bytes.fromhex(colour[1:]))
    return {"fillColor": f"#{paler.hex()}"}


def as_text(words: str) -> str:
    """A description is read as Markdown."""
    return re.sub(r"([\\`*_\[\]<>&#])", r"\\\1", words)


def identities(sides: Mapping[str, Side], viewer: str | None) -> dict[str, str]:
    """The viewer, or else the first side, is the friend."""
    return {side: FRIEND if side == (viewer or next(iter(sides))) else HOSTILE for side in sides}


def strength(value: int) -> Json:
    return {"personnel": [{"name": STRENGTH, "onHand": value}]}


def unit(key: str, name: str, code: str, states: Sequence[Json], count: int | None) -> Json:
    """It has no `location` of its own, from which that program would march it for ever."""
    numbered = [{"id": f"{key} state {number}", **state} for number, state in enumerate(states, 1)]
    personnel = [{"name": STRENGTH, "count": count}] if count else []
    return {"id": key, "name": name, "sidc": code, "personnel": personnel, "state": numbered, "subUnits": []}


def event(time: datetime, title: str, subtitle: str = "", geometry: Json | None = None) -> Json:
    where = {"where": {"type": "geometry", "geometry": geometry}} if geometry else {}
    return {"startTime": stamp(time), "title": title, "subTitle": subtitle, **where}


def shape(points: Sequence[Iterable[float]]) -> Json:
    if len(points) == 1:
        return {"type": "Point", "coordinates": position(points[0])}
    return {"type": "LineString", "coordinates": list(map(position, points))}


def drawing(name: str, geometry: Json, style: Json) -> Json:
    meta = {"geometryKind": geometry["type"]}
    return {"kind": "geometry", "name": name, "geometry": geometry, "geometryMeta": meta, "style": style}


def layer(name: str, drawings: Sequence[Json], **times: str) -> Json:
    return {"kind": "overlay", "name": name, "items": drawings, **times}


def orbat_bytes(
    head: Json,
    sides: Mapping[str, Side],
    identity: Mapping[str, str],
    members: Sequence[Member],
    events: Sequence[Json],
    layers: Sequence[Json],
) -> bytes:
    """`head` has the `name`, the `description` and the `startTime`."""
    body = {
        "type": FILE_TYPE,
        "version": FILE_VERSION,
        **head,
        "timeZone": "UTC",
        "symbologyStandard": "app6d",
        "sides": [_side(key, side, identity[key], members) for key, side in sides.items()],
        "events": _numbered("event", sorted(events, key=lambda each: each["startTime"])),
        "layerStack": [
            {**each, "items": _numbered(f"{each['id']} item", each["items"])}
            for each in _numbered("layer", layers)
            if each["items"]
        ],
        "personnel": [{"name": STRENGTH, "description": "In the game's points, and not in men."}],
    }
    # That program keeps scenarios by id, and would put one in the place of another.
    key = hashlib.sha256(json.dumps(body).encode()).hexdigest()[:16]
    return json.dumps({"id": key, **body}, ensure_ascii=False).encode(errors="replace")


def _numbered(word: str, parts: Sequence[Json]) -> list[Json]:
    return [{"id": f"{word} {number}", **part} for number, part in enumerate(parts, 1)]


def _side(key: str, side: Side, identity: str, members: Sequence[Member]) -> Json:
    group: Json = {"id": f"[group] {key}", "name": "Units", "subUnits": []}
    formations: dict[str, Json] = {}
    for member in (member for member in members if member.side == key):
        parent = group
        for name in filter(None, reversed(member.chain)):
            if name not in formations:
                code = write_code(identity, size_in(name))
                formations[name] = unit(f"[formation] {key}/{name}", name, code, (), None)
                parent["subUnits"].append(formations[name])
            parent = formations[name]
        parent["subUnits"].append(member.unit)
    looks = {"standardIdentity": identity, "symbolOptions": fill(side.colour)}
    return {"id": f"[side] {key}", "name": side.name, **looks, "groups": [group]}
