"""A board as JSON data, with its arrays compressed."""

import base64
import math
import zlib
from collections.abc import Iterable
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from lab.base.errors import BadInputError, unknown
from lab.base.limits import MAX_BOARD_KM, MAX_LATITUDE, MAX_RELIEF_SIDE
from lab.base.records import Record
from lab.board.board import Board
from lab.board.features import Feature, Hexside, HexsideKind, LayerChoice, Link, Note
from lab.board.hexes import Grid, link
from lab.board.terrain import TERRAINS, checked_thresholds
from lab.board.terrain_types import MAX_TERRAIN_TYPES, TerrainType, checked_terrain_types

_LARGE_BYTES = 600_000
_ReliefSide = Annotated[int, Field(ge=2, le=MAX_RELIEF_SIDE)]


class _Grid(Record):
    cols: int
    rows: int
    hex_km: float
    lon: float = Field(ge=-180, le=180)
    lat: float = Field(ge=-MAX_LATITUDE, le=MAX_LATITUDE)
    x0: float = Field(ge=-MAX_BOARD_KM, le=MAX_BOARD_KM)
    y0: float = Field(ge=-MAX_BOARD_KM, le=MAX_BOARD_KM)


class _Hexside(Record):
    between: str
    kind: HexsideKind
    name: str = ""


class _Relief(Record):
    shape: tuple[_ReliefSide, _ReliefSide]
    metres: str


class BoardFile(Record):
    grid: _Grid
    terrain_names: list[str] = Field(max_length=256)
    terrain: str
    elevation: str
    coverage: dict[str, str] = Field(max_length=32)
    relief: _Relief | None
    rail: list[str]
    roads: list[str]
    hexsides: list[_Hexside]
    features: list[Feature]
    credits: list[str]
    notes: list[Note]
    painted: str | None = None
    erased: list[Feature] = Field(default_factory=list)
    thresholds: dict[str, float] = Field(default_factory=dict)
    layers: list[LayerChoice] = Field(default_factory=list)
    terrain_types: list[TerrainType] = Field(default_factory=list, max_length=MAX_TERRAIN_TYPES)


def write_board(board: Board) -> dict[str, Any]:
    grid = board.grid

    def names(pairs: Iterable[Link]) -> list[str]:
        return [f"{grid.label(a)}-{grid.label(b)}" for a, b in sorted(pairs)]

    relief = board.relief
    edits = {
        "painted": board.painted and _pack(grid.mask(board.painted), "u1"),
        "erased": [feature.model_dump(exclude_defaults=True) for feature in board.erased],
        "thresholds": dict(board.chosen_thresholds),
        "layers": [layer.model_dump(exclude_defaults=True) for layer in board.layers],
        "terrain_types": [own.model_dump(exclude_defaults=True) for own in board.terrain_types],
    }
    return {
        "grid": _Grid(**{name: getattr(grid, name) for name in _Grid.model_fields}).model_dump(),
        "terrain_names": list(board.terrain_names),
        "terrain": _pack(board.terrain, "u1"),
        "elevation": _pack(board.elevation, "<f4"),
        "coverage": {name: _pack(values, "<f4") for name, values in board.coverage.items()},
        "relief": None if relief is None else {"shape": relief.shape, "metres": _pack(relief, "<f4")},
        "rail": names(board.rail_links),
        "roads": names(board.road_links),
        "hexsides": [
            {"between": names([pair])[0], **side._asdict()}
            for pair, sides in sorted(board.hexsides.items())
            for side in sides
        ],
        "features": [feature.model_dump(exclude_defaults=True) for feature in board.features],
        "credits": list(board.credits),
        "notes": [note.model_dump() for note in board.notes],
        **{name: value for name, value in edits.items() if value},
    }


def read_board(file: BoardFile) -> Board:
    grid = Grid(**file.grid.model_dump())
    shape = (grid.size,)

    def pair(name: str) -> Link:
        a, _, b = name.partition("-")
        cells = link(grid.cell(a), grid.cell(b))
        if grid.distance(*cells) != 1:
            raise BadInputError(f"The hexes of {name} are not neighbours.")
        return cells

    types = checked_terrain_types(file.terrain_types)
    names = (*TERRAINS, *(own.name for own in types))
    for name in set(file.terrain_names) - set(names):
        raise unknown("terrain", name, names)
    codes = _unpack(file.terrain, "u1", shape)
    if codes.max() >= len(file.terrain_names):
        raise BadInputError("A hex has a terrain that terrain_names does not list.")
    hexsides: dict[Link, dict[str, Hexside]] = {}
    for side in file.hexsides:
        hexsides.setdefault(pair(side.between), {})[side.kind] = Hexside(side.kind, side.name)
    return Board(
        grid,
        terrain=np.array([names.index(name) for name in file.terrain_names], np.uint8)[codes],
        elevation=_unpack(file.elevation, "<f4", shape),
        hexsides={cells: tuple(sides.values()) for cells, sides in hexsides.items()},
        rail_links=frozenset(map(pair, file.rail)),
        road_links=frozenset(map(pair, file.roads)),
        coverage={name: _unpack(packed, "<f4", shape) for name, packed in file.coverage.items()},
        relief=_unpack(file.relief.metres, "<f4", file.relief.shape) if file.relief else None,
        features=tuple(file.features),
        credits=tuple(file.credits),
        notes=tuple(file.notes),
        painted=frozenset(
            np.flatnonzero(_unpack(file.painted, "u1", shape)).tolist() if file.painted else ()
        ),
        erased=tuple(file.erased),
        chosen_thresholds=checked_thresholds(file.thresholds, names),
        layers=tuple(file.layers),
        terrain_types=types,
    )


def _pack(values: NDArray[Any], dtype: str) -> str:
    raw = values.astype(dtype).tobytes()
    # On a large board the best compression takes seconds, at every autosave.
    return base64.b64encode(zlib.compress(raw, 9 if len(raw) < _LARGE_BYTES else 4)).decode()


def _unpack(packed: str, dtype: str, shape: tuple[int, ...]) -> NDArray[Any]:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    try:
        # Never inflate more than the board has room for.
        raw = zlib.decompressobj().decompress(base64.b64decode(packed), size + 1)
    except (ValueError, zlib.error):
        raw = b""
    if len(raw) != size or not np.isfinite(np.frombuffer(raw, dtype)).all():
        raise BadInputError("One of the board's arrays is damaged, or does not fit its grid.")
    return np.frombuffer(raw, dtype).reshape(shape)
