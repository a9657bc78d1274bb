"""A board as the options of `scenario-lab grid` describe it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lab.base.errors import BadInputError, unknown
from lab.board.board import Board
from lab.board.terrain import TERRAINS, checked_thresholds
from lab.formats.sheets.encodings import warn
from lab.geo.gridding.area import GridArea
from lab.geo.readers.landcover import Classes, checked_legend
from lab.geo.readers.layers import checked_path, load
from lab.geo.readers.osm_extracts import is_extract, read_extract
from lab.geo.readers.osm_roles import CREDIT
from lab.geo.readers.raster_files import RasterFile
from lab.geo.readers.roles import RASTER_ROLES, VECTOR_ROLES, Bounds, Layer, as_arguments
from lab.geo.regrid.rescale import bounds_of, rescaled

_DEFAULT_HEX_KM = 2
_OSM = "osm"


class _Filter(NamedTuple):
    role: str
    column: str
    values: list[str]
    keeps: bool


class Recipe(NamedTuple):
    """The options as they were typed."""

    bounds: str | None
    hex_km: float | None
    layers: Sequence[str]
    keep: Sequence[str]
    drop: Sequence[str]
    crs: str | None
    encoding: str | None
    shipped: bool
    download: bool
    threshold: Sequence[str]
    gap_m: float | None
    board: Path | None
    legend: Sequence[str] = ()

    def thresholds(self) -> dict[str, float]:
        values = {}
        for option in self.threshold:
            name, _, value = option.partition("=")
            try:
                values[name.strip()] = float(value.replace(",", "."))
            except ValueError:
                raise BadInputError(
                    f"--threshold is NAME=NUMBER, such as forest=0.3, not {option!r}."
                ) from None
        return checked_thresholds(values)

    def ground(self, old: Board | None) -> Board:
        """The board. `old`, a scenario's, supplies what the options leave out."""
        self.thresholds()
        own = [each.name for each in old.terrain_types] if old else []
        files, filters = self._files(own), self._filters()
        if self._legend(own) and "landcover" not in dict(files):
            raise BadInputError("--legend is for land cover. Give some with --layer landcover=FILE.")
        if files or self.shipped or self.download:
            if self.board is not None:
                raise BadInputError("Give either --board or layers to grid, not both.")
            return self._from_layers(old, files, filters)
        if filters:
            raise BadInputError("--keep and --drop filter layers. Give some with --layer.")
        base = old if self.board is None else Board.from_geopackage(self.board)
        if base is None:
            raise BadInputError("Say what to grid: --layer, --shipped, --download, --board or --scenario.")
        if self.bounds is None and self.hex_km is None:
            return base
        if self.board is not None:
            raise BadInputError("Convert the board to a scenario first, then re-grid that with --scenario.")
        return rescaled(base, self._bounds() or bounds_of(base), self._hex_km(base))

    def _hex_km(self, old: Board | None) -> float:
        return self.hex_km if self.hex_km is not None else old.hex_km if old else _DEFAULT_HEX_KM

    def _bounds(self) -> Bounds | None:
        if self.bounds is None:
            return None
        try:
            west, south, east, north = map(float, re.split(r"[,;\s]+", self.bounds.strip("()[] ")))
        except ValueError:
            raise BadInputError(
                f"--bounds is west,south,east,north, such as 122.9,41.15,123.6,41.55, not {self.bounds!r}."
            ) from None
        return west, south, east, north

    def _files(self, own: Sequence[str]) -> list[tuple[str, Path]]:
        files = []
        for option in self.layers:
            role, _, path = option.partition("=")
            if not path:
                raise BadInputError(f"--layer is ROLE=FILE, such as rivers=rivers.shp, not {option!r}.")
            files.append((role.strip() if role.strip() in (*own, _OSM) else _role(role), checked_path(path)))
        return files

    def _legend(self, own: Sequence[str]) -> str | Classes | None:
        if len(self.legend) == 1 and "=" not in self.legend[0]:
            return checked_legend(self.legend[0])
        classes = {}
        for option in self.legend:
            if not (parts := re.fullmatch(r"\s*([^=]*[^=\s])\s*=\s*(\d{1,9}(\s*,\s*\d{1,9})*)\s*", option)):
                raise BadInputError(f"--legend is one name, or TERRAIN=CODE,CODE for each, not {option!r}.")
            classes[parts[1] if parts[1] in own else parts[1].lower()] = [
                int(code) for code in parts[2].split(",")
            ]
        return checked_legend(classes, (*TERRAINS, *own)) if classes else None

    def _read(self, role: str, path: Path, own: Sequence[str]) -> Any:
        """`crs` and `encoding` are for the files that need them. The others declare their own."""
        if role in RASTER_ROLES:
            return RasterFile(path, self.crs, self._legend(own) if role == "landcover" else None)
        given: dict[str, Any] = {}
        while True:
            fault = None
            try:
                frame, notes = load(path, **given)
            except BadInputError as error:
                fault, notes = error, [str(error)]
            options = {"crs": self.crs, "encoding": self.encoding}.items()
            asked = {name: value for name, value in options if value and f"{name}=" in " ".join(notes)}
            if asked.keys() <= given.keys():
                break
            given |= asked
        if fault:
            raise fault
        for note in notes:
            warn(note)
        return frame

    def _filters(self) -> list[_Filter]:
        filters = []
        for option, keeps in [*((each, True) for each in self.keep), *((each, False) for each in self.drop)]:
            if not (parts := re.fullmatch(r"([^:]+):([^=]+)=(.*)", option)):
                raise BadInputError(
                    f"A filter is ROLE:COLUMN=VALUE,VALUE, such as roads:highway=motorway, not {option!r}."
                )
            values = [value.strip().casefold() for value in parts[3].split(",")]
            filters.append(_Filter(_role(parts[1]), parts[2].strip().casefold(), values, keeps))
        return filters

    def _from_layers(self, old: Board | None, files: list[tuple[str, Path]], filters: list[_Filter]) -> Board:
        hex_km, bounds = self._hex_km(old), self._bounds() or (old and bounds_of(old))
        if bounds:
            # Refuse too many hexes before anything is read.
            GridArea(bounds, hex_km)
        options: dict[str, Any] = {"terrain_types": old.terrain_types if old else ()}
        layers, own = [], [each.name for each in options["terrain_types"]]
        for role, path in files:
            if role == _OSM or is_extract(path):
                extract = read_extract(path, hex_km, warn)
                if role != _OSM and role not in extract.layers:
                    warn(f"{path.name} has nothing to serve as {role}.")
                layers += [
                    Layer(r, frame, (CREDIT,)) for r, frame in extract.layers.items() if role in (_OSM, r)
                ]
                bounds = bounds or extract.bounds
            else:
                layers.append(Layer(role, self._read(role, path, own), terrain=role * (role in own)))
        bounds = bounds or _extent(layers)
        if self.shipped:
            from lab.geo.readers.shipped_layers import shipped_layers

            layers += _unpacked(shipped_layers(bounds), options)
        if self.download:
            from lab.geo.download import download_layers

            layers += _unpacked(download_layers(bounds, hex_km), options)
        for each in filters:
            _check(each, layers)
        layers = [_filtered(layer, filters) for layer in layers]
        if self.gap_m is not None:
            options["gap_m"] = self.gap_m
        return Board.from_layers(bounds, hex_km, **as_arguments(layers), **options)


def _role(name: str) -> str:
    role = name.strip().lower()
    if role not in (*RASTER_ROLES, *VECTOR_ROLES):
        raise unknown("role", name, (*RASTER_ROLES, *VECTOR_ROLES))
    return role


def _extent(layers: list[Layer]) -> Bounds:
    boxes = [each.source.total_bounds for each in layers if each.role in VECTOR_ROLES and len(each.source)]
    corners = np.reshape(boxes, (-1, 2))
    if not boxes or not np.ptp(corners, axis=0).all():
        raise BadInputError("Give the area with --bounds west,south,east,north.")
    west, south, east, north = map(float, np.r_[corners.min(axis=0), corners.max(axis=0)])
    return west, south, east, north


def _unpacked(arguments: dict[str, Any], options: dict[str, Any]) -> list[Layer]:
    """The layers among some arguments of `Board.from_layers`. The other arguments go into `options`."""
    credits, layers = tuple(arguments.pop("credits", ())), []
    for name, value in (arguments.pop("terrain", {}) | arguments).items():
        if name in RASTER_ROLES or name in VECTOR_ROLES:
            layers += [Layer(name, source, credits) for source in value]
        else:
            options[name] = value
    return layers


def _values(layer: Layer, by: _Filter) -> Any:
    """The column that a filter tests, as text. None if it does not apply to this layer."""
    if layer.role != by.role or by.role not in VECTOR_ROLES:
        return None
    column = next((name for name in layer.source.columns if str(name).casefold() == by.column), None)
    return None if column is None else layer.source[column].map(_text)


def _check(by: _Filter, layers: list[Layer]) -> None:
    """A filter that matches nothing is taken for a mistake."""
    columns = [values for layer in layers if (values := _values(layer, by)) is not None]
    if not columns:
        frames = [layer.source for layer in layers if layer.role == by.role and by.role in VECTOR_ROLES]
        names = {str(name) for frame in frames for name in frame.columns} - {"geometry"}
        raise unknown(f"column of a {by.role} layer called", by.column, sorted(names))
    seen = {value for values in columns for value in values}
    if seen.isdisjoint(by.values):
        raise unknown(f"feature of {by.role} whose {by.column} is", by.values[0], sorted(seen - {""}))


def _filtered(layer: Layer, filters: list[_Filter]) -> Layer:
    for by in filters:
        if (values := _values(layer, by)) is not None:
            layer = layer._replace(source=layer.source[values.isin(by.values).to_numpy(bool) == by.keeps])
    return layer


def _text(value: Any) -> str:
    if pd.isna(value) is True:
        return ""
    # A column of whole numbers with gaps is read as floats.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip().casefold()
