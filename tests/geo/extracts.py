"""One small piece of OpenStreetMap, written in each way that it is handed out."""

import struct
import zlib
from xml.sax.saxutils import quoteattr

BOUNDS = (4.3, 50.6, 4.5, 50.72)


def ring(west, south, east, north):
    return [(west, south), (east, south), (east, north), (west, north), (west, south)]


POINTS = [
    ((4.4, 50.66), {"place": "town", "name": "Braine-l'Alleud & Lévêque"}),
    ((4.34, 50.69), {"place": "village", "name": "Мон-Сен-Жан", "name:en": "Mont-Saint-Jean"}),
    ((4.35, 50.65), {"amenity": "bench"}),
]
WAYS = [
    ([(4.42, 50.6), (4.42, 50.7)], {"highway": "primary"}),
    ([(4.3, 50.665), (4.42, 50.665)], {"highway": "tertiary"}),
    ([(4.3, 50.675), (4.42, 50.675)], {"highway": "footway"}),
    ([(4.38, 50.6), (4.38, 50.7)], {"railway": "rail"}),
    ([(4.38, 50.62), (4.3, 50.62)], {"railway": "rail", "service": "siding"}),
    ([(4.3, 50.641), (4.5, 50.641)], {"waterway": "river", "name": "Lasne"}),
    (ring(4.31, 50.603, 4.36, 50.635), {"natural": "water"}),
    # The land lies on its left, so the sea is north of it.
    ([(4.5, 50.705), (4.4, 50.705)], {"natural": "coastline"}),
    ([(4.4, 50.705), (4.3, 50.705)], {"natural": "coastline"}),
    # A wood in two halves, and its clearing.
    (ring(4.43, 50.645, 4.499, 50.7)[:3], {}),
    (ring(4.43, 50.645, 4.499, 50.7)[2:], {}),
    (ring(4.45, 50.662, 4.48, 50.683), {}),
]
WOOD = {"type": "multipolygon", "landuse": "forest"}
MEMBERS = {10: "outer", 11: "outer", 12: "inner"}
IDS = {at: n for n, at in enumerate(dict.fromkeys([*dict(POINTS), *(p for way, _ in WAYS for p in way)]), 1)}


def xml(*, sign="", ways_first=False, inline=False, extra=""):
    def tags(values):
        return "".join(f"<tag k={quoteattr(key)} v={quoteattr(value)}/>" for key, value in values.items())

    def place(at):
        return f'lat="{at[1]}" lon="{at[0]}"'

    def points(way):
        return "".join(f'<nd ref="{sign}{IDS[at]}" {place(at) * inline}/>' for at in way)

    named = dict(POINTS)
    listed = named if inline else IDS
    nodes = [f'<node id="{sign}{IDS[at]}" {place(at)}>{tags(named.get(at, {}))}</node>' for at in listed]
    ways = [f'<way id="{sign}{n}">{points(way)}{tags(own)}</way>' for n, (way, own) in enumerate(WAYS, 1)]
    members = "".join(f'<member type="way" ref="{sign}{n}" role="{role}"/>' for n, role in MEMBERS.items())
    parts = [*nodes, *ways, f'<relation id="{sign}1">{members}{tags(WOOD)}</relation>', extra]
    edges = 'minlon="{}" minlat="{}" maxlon="{}" maxlat="{}"'.format(*BOUNDS)
    body = "\n".join(parts[::-1] if ways_first else parts)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<osm version="0.6">\n<bounds {edges}/>\n{body}\n</osm>\n'


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(key, value):
    if isinstance(value, int):
        return varint(key << 3) + varint(value)
    return varint(key << 3 | 2) + varint(len(value)) + value


def deltas(numbers):
    steps = (now - before for before, now in zip([0, *numbers], numbers, strict=False))
    return b"".join(varint(step << 1 ^ step >> 63) for step in steps)


def pbf():
    """After fileformat.proto and osmformat.proto, with dense nodes."""
    every = [own for _, own in (*POINTS, *WAYS)] + [WOOD]
    words = list(dict.fromkeys(["", "outer", "inner", *(w for own in every for p in own.items() for w in p)]))

    def packed(texts):
        return b"".join(varint(words.index(text)) for text in texts)

    def tagged(number, own):
        return field(1, number) + (field(2, packed(own)) + field(3, packed(own.values()))) * bool(own)

    def blob(kind, content):
        body = field(2, len(content)) + field(3, zlib.compress(content))
        head = field(1, kind) + field(3, len(body))
        return struct.pack(">I", len(head)) + head + body

    lons, lats = (deltas([round(at[axis] * 1e7) for at in IDS]) for axis in (0, 1))
    pairs = packed(w for at in IDS for w in [*(w for p in dict(POINTS).get(at, {}).items() for w in p), ""])
    members = field(8, packed(MEMBERS.values())) + field(9, deltas([*MEMBERS])) + field(10, b"\1\1\1")
    groups = [
        field(2, field(1, deltas([*IDS.values()])) + field(8, lats) + field(9, lons) + field(10, pairs)),
        b"".join(
            field(3, tagged(n, own) + field(8, deltas([IDS[at] for at in way])))
            for n, (way, own) in enumerate(WAYS, 1)
        ),
        field(4, tagged(1, WOOD) + members),
    ]
    box = b"".join(field(key, round(BOUNDS[i] * 1e9) << 1) for key, i in enumerate((0, 2, 3, 1), 1))
    table = field(1, b"".join(field(1, word.encode()) for word in words))
    head = field(1, box) + field(4, b"OsmSchema-V0.6") + field(4, b"DenseNodes")
    return blob(b"OSMHeader", head) + b"".join(blob(b"OSMData", table + field(2, group)) for group in groups)
