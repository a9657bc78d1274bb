"""A hard case shaped like Tannenberg: 150 × 120 km of lakes and forest, generated as messy files.

Nothing in it is survey or history. It is a map that neither the gridding nor the bots were made for.
"""

import tempfile
import warnings
import zipfile
from functools import cache
from itertools import pairwise
from pathlib import Path

import geopandas as gpd
import numpy as np
import rasterio
import shapely
from rasterio.transform import Affine
from scipy import ndimage
from shapely.ops import substring

import lab

BOUNDS = (19.5, 53.0, 21.76, 54.08)
UTM = "EPSG:32634"
# Shapes are laid out in km east and north of the map's south-west corner.
ORIGIN = (400_000, 5_873_500)
TOWNS = {
    "Osterode": (30, 75),
    "Löbau": (16, 55),
    "Soldau": (45, 24),
    "Mühlen": (48, 58),
    "Allenstein": (66, 84),
    "Neidenburg": (62, 38),
    "Ortelsburg": (99, 62),
    "Willenberg": (98, 38),
    "Rößel": (112, 106),
    "Johannisburg": (136, 66),
}
RAILWAYS = [
    [(-9, 70), "Osterode", "Allenstein", "Ortelsburg", "Johannisburg", (160, 70)],
    [(-9, 20), "Soldau", "Neidenburg", "Willenberg", (160, 30)],
]
ROADS = [
    [(-9, 50), "Löbau", "Mühlen", "Ortelsburg", (160, 52)],
    ["Osterode", "Mühlen", "Neidenburg"],
    ["Löbau", "Soldau", "Neidenburg", "Willenberg", (160, 42)],
    ["Osterode", "Allenstein", "Rößel", (160, 100)],
    ["Allenstein", "Neidenburg"],
    ["Rößel", "Ortelsburg", "Willenberg"],
]
RIVERS = {"Alle": [(74, 45), (72, 80), (80, 130)], "Omulef": [(80, 55), (90, 30), (110, -9)]}
# Side, formation, where it stands, the share of the game after which it arrives, and its line of advance.
CORPS = [
    ("west", "XX Corps", (50, 60), 0, ["Mühlen"]),
    ("west", "I Reserve Corps", (62, 86), 0, ["Allenstein"]),
    ("west", "I Corps", (3, 22), 0.15, ["Soldau", "Neidenburg"]),
    ("west", "XVII Corps", (3, 70), 0.25, ["Allenstein", "Ortelsburg"]),
    ("east", "XV Corps", (70, 42), 0, ["Neidenburg", "Mühlen"]),
    ("east", "XIII Corps", (86, 72), 0, ["Allenstein"]),
    ("east", "VI Corps", (102, 62), 0, ["Ortelsburg"]),
    ("east", "XXIII Corps", (145, 32), 0.2, ["Willenberg", "Neidenburg"]),
]
KINDS = ("infantry", "infantry", "infantry", "infantry", "artillery", "cavalry", "hq")
LENGTHS = {"realtime": ("time_limit", 900), "wego": ("turns", 20)}


def tannenberg(rules="realtime"):
    """East against west, with corps that arrive by rail. Each call gives a scenario of its own."""
    board, (parameter, length) = tannenberg_board(), LENGTHS[rules]
    scenario = lab.Scenario(board, rules, {"west": "west", "east": "east"}, name="Lakes and forest")
    scenario.params[parameter] = length
    for attacker, towns in (("east", ("Allenstein", "Mühlen")), ("west", ("Neidenburg", "Ortelsburg"))):
        for town in towns:
            scenario.add_objective(board.find(town), attacker=attacker, name=town)
    if rules == "realtime":
        scenario.params["objectives_to_hold"] = 2
        scenario.params["decided_by"] = "losses"
    free = ~board.terrain_mask("water")
    for side, corps, spot, wait, towns in CORPS:
        lon, lat = _layer([shapely.Point(spot)]).to_crs(4326).get_coordinates().iloc[0]
        away = np.hypot(*(board.grid.centres - board.grid.to_plane([lon, lat])).T)
        for number, kind in enumerate(KINDS, 1):
            cell = int(np.where(free, away, np.inf).argmin())
            free[cell] = False
            scenario.add_unit(
                f"{corps} {number}",
                side=side,
                kind=kind,
                at=board.grid.hex(cell),
                formation=corps,
                arrives=round(wait * length) or None,
            )
        scenario.set_plan(side, corps, map(board.find, towns))
    return scenario


@cache
def tannenberg_board():
    with (
        tempfile.TemporaryDirectory() as folder,
        warnings.catch_warnings(action="ignore", category=lab.LabWarning),
    ):
        return lab.Board.from_layers(BOUNDS, 2, **write_layers(Path(folder)))


def write_layers(folder):
    """The files, in five formats and three coordinate systems, as arguments of `Board.from_layers`."""
    dice = np.random.default_rng(1914)
    # The lakes lie in a belt, and are long and thin like those that ice leaves.
    belt = np.column_stack([x := dice.uniform(5, 150, 1200), 55 + 0.25 * x + dice.normal(0, 20, 1200)])
    lakes = blobs(dice, belt, 0.1 + dice.pareto(2.2, 1200).clip(0, 7) * 0.45, stretch=2.2)
    lakes[:60] = [lake.difference(lake.centroid.buffer(lake.area**0.5 / 6)) for lake in lakes[:60]]
    _layer([*lakes, *lakes[:40], None]).to_crs(3857).to_file(folder / "water.gpkg", layer="lakes")

    stands = dice.uniform((-5, -5), (155, 125), (45, 2)).repeat(70, axis=0) + dice.normal(0, 4.5, (3150, 2))
    woods = blobs(dice, stands, dice.uniform(0.3, 1.6, 3150))
    woods[::90] = [shapely.Polygon(np.array(wood.exterior.coords)[[0, 8, 4, 12]]) for wood in woods[::90]]
    _layer(shapely.force_3d(woods, 150)).to_file(folder / "woods.shp")
    with zipfile.ZipFile(folder / "woods.zip", "w") as archive:
        for part in ("shp", "shx", "dbf", "prj"):
            archive.write(folder / f"woods.{part}", f"Wälder/woods.{part}")

    tracks = [_course(dice, stops) for stops in RAILWAYS]
    tracks += [shapely.offset_curve(track, 0.02) for track in tracks]
    _layer([piece for track in tracks for piece in _broken(dice, track)]).to_file(folder / "rail.shp")
    roads = [piece for stops in ROADS for piece in _broken(dice, _course(dice, stops))]
    (folder / "roads.geojson").write_text(_layer(roads).to_json(to_wgs84=True), "utf-8-sig")
    rivers = _layer([_course(dice, stops, wander=1.5) for stops in RIVERS.values()], Name=list(RIVERS))
    rivers.to_crs(4326).to_file(folder / "rivers.kml", driver="KML")

    spots = _layer(shapely.points(list(TOWNS.values()))).to_crs(4326).get_coordinates().to_numpy()
    rows = [
        f"{name};{lat:.4f};{lon:.4f}".replace(".", ",") for name, (lon, lat) in zip(TOWNS, spots, strict=True)
    ]
    (folder / "places.csv").write_bytes("\r\n".join(["Orte", "", "NAME;Y;X", *rows]).encode("cp1252"))

    metres = (150 + 480 * ndimage.gaussian_filter(dice.normal(size=(270, 330)), 5)).astype("int16")
    metres[100:112, 200:215] = -32768
    corner = Affine(500, 0, ORIGIN[0] - 7500, 0, -500, ORIGIN[1] + 127_500)
    profile = {"height": 270, "width": 330, "count": 1, "dtype": "int16", "crs": UTM, "transform": corner}
    with rasterio.open(folder / "heights.tif", "w", **profile) as file:
        file.write(metres, 1)
    return {
        "elevation": folder / "heights.tif",
        "water": folder / "water.gpkg",
        "terrain": {"forest": folder / "woods.zip"},
        "rail": folder / "rail.shp",
        "roads": folder / "roads.geojson",
        "rivers": folder / "rivers.kml",
        "places": folder / "places.csv",
    }


def blobs(dice, centres, radii, stretch=1.0, corners=16):
    """Ragged polygons about some points."""
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    reach = radii[:, None] * dice.uniform(0.7, 1.3, (len(radii), corners))
    offsets = np.stack([np.cos(angles) * reach, np.sin(angles) * reach * stretch], axis=-1)
    return shapely.polygons(centres[:, None] + offsets)


def _layer(shapes, **columns):
    metres = shapely.transform(np.array(shapes, dtype=object), lambda km: km * 1000 + ORIGIN)
    return gpd.GeoDataFrame(columns, geometry=metres, crs=UTM)


def _course(dice, stops, wander=0.8):
    """A line through some stops, which wanders between them."""
    share, points = np.linspace(0, 1, 60)[:, None], []
    for start, end in pairwise(np.array(TOWNS.get(stop, stop), float) for stop in stops):
        bends = sum(np.sin(wave * np.pi * share) * dice.normal(0, wander, 2) for wave in (1, 2, 3))
        points += list((start + share * (end - start) + bends)[:-1])
    return shapely.LineString([*points, end])


def _broken(dice, line):
    """A line in pieces of a few km, some reversed and some with a gap of up to 200 m before the next."""
    cuts = np.r_[0, np.sort(dice.uniform(0, line.length, int(line.length / 4))), line.length]
    pieces = [
        substring(line, start, end - dice.choice([0, 0, dice.uniform(0, min(0.2, (end - start) / 2))]))
        for start, end in pairwise(cuts)
    ]
    return [piece.reverse() if dice.random() < 0.5 else piece for piece in pieces]
