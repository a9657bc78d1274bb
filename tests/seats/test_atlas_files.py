"""Extracts, tiles, scans and terrains of one's own, in the panel."""

import zipfile

import geopandas as gpd
import numpy as np
import pytest
import shapely
from PIL import Image

import lab
from tests.geo import extracts
from tests.geo.test_gridding import raster
from tests.geo.test_placing_scans import TIES, WORLD_FILE, box, kmz
from tests.geo.test_rasters import BOUNDS, slope, srtm
from tests.geo.test_underlay import GRID, PIXELS, SHEET, assert_in_place
from tests.seats.test_atlas import MASURIA, Designer

ROUND_THE_SHEET = [-70.5, -53.3, -69.9, -52.9]


@pytest.fixture
def designer(tmp_path):
    designer = Designer(tmp_path)
    designer.begin()
    return designer


def laid(designer):
    designer.do("hex", km="2")
    designer.do("area", bounds=ROUND_THE_SHEET)
    return designer.make().underlay


def test_an_extract_is_sorted_into_roles_whose_detail_follows_the_hexes_until_filtered(designer, tmp_path):
    (tmp_path / "a.osm.pbf").write_bytes(extracts.pbf())
    designer.upload("a.osm.pbf")
    roles = [row["role"] for row in designer.page["sources"]]
    assert roles == ["rivers", "rail", "roads", "forest", "water", "places", "coast"]
    assert designer.page["bounds"] == list(extracts.BOUNDS)
    for km, count in (("0.5", 2), ("2", 1)):
        designer.do("hex", km=km)
        assert designer.row("Roads, a.osm.pbf")["count"] == [count, 2]
    designer.change("Roads, a.osm.pbf", dropped=[])
    designer.do("hex", km="1.5")
    board = designer.make().board
    assert {f.kind for f in board.features if f.role in ("road", "place")} == {"primary", "tertiary", "town"}
    assert board.terrain_at(board.hex_at(lon=4.35, lat=50.72)) == "water"
    assert board.credits == ("© OpenStreetMap contributors (ODbL)",)


def test_tiles_come_loose_or_zipped_and_a_list_of_tiles_is_refused(designer, tmp_path):
    with zipfile.ZipFile(tmp_path / "N50E004.SRTMGL3.hgt.zip", "w") as archive:
        archive.write(srtm(tmp_path, 4), "N50E004.hgt")
    (tmp_path / "all.vrt").write_text("<VRTDataset/>")
    designer.upload("N50E004.SRTMGL3.hgt.zip", srtm(tmp_path, 5).name, "all.vrt")
    assert [row["role"] for row in designer.page["sources"]] == ["elevation", "elevation", ""]
    assert "Give its tiles themselves" in designer.row("all.vrt")["fault"]
    designer.change("all.vrt", "remove")
    designer.do("hex", km="1")
    designer.do("area", bounds=BOUNDS)
    board = designer.make().board
    assert board.elevation == pytest.approx(slope(*board.grid.to_lon_lat(board.grid.centres).T), abs=1.5)


def test_a_world_file_finds_its_picture_whichever_comes_first(designer, tmp_path):
    (tmp_path / "a.pgw").write_text(WORLD_FILE)
    designer.upload("a.pgw")
    assert "Add the picture" in designer.row("a.pgw")["fault"]
    Image.fromarray(PIXELS).save(tmp_path / "a.png")
    designer.upload("a.png")
    [row] = designer.page["sources"]
    assert row["bounds"] == pytest.approx(SHEET)
    assert row["notes"][0].endswith("give its CRS in this panel.")
    designer.upload("a.pgw")
    designer.change("a.png", "remove")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(tmp_path / "a.png", "b.png")
        archive.writestr("b.pgw", WORLD_FILE)
        archive.writestr("readme.txt", "From a library.")
    designer.upload("a.zip")
    assert len(designer.page["sources"]) == 1
    assert_in_place(laid(designer))


def test_a_kml_gives_its_picture_as_a_scan_beside_its_shapes(designer, tmp_path):
    mark = "<Placemark><name>Fort</name><Point><coordinates>-70.3,-53.1</coordinates></Point></Placemark>"
    kmz(tmp_path / "a.kmz", (PIXELS, f"{box(*SHEET)}</GroundOverlay>{mark}<GroundOverlay>"))
    with zipfile.ZipFile(tmp_path / "a.kmz") as archive:
        text, picture = (archive.read(name) for name in ("doc.kml", "files/my sheet0.png"))
    (tmp_path / "a.kml").write_bytes(text.replace(b"<GroundOverlay></GroundOverlay>", b""))
    (tmp_path / "my sheet0.png").write_bytes(picture)
    designer.upload("a.kml")
    assert [(row["role"], row["notes"]) for row in designer.page["sources"]] == [("scan", []), ("places", [])]
    assert_in_place(laid(designer))


def test_a_scan_is_tied_point_by_point_and_leaves_a_scenarios_board_as_it_is(designer, tmp_path):
    board = lab.Board.from_layers(ROUND_THE_SHEET, 2).with_terrain([(3, 3)], "marsh")
    designer.subject = lab.Scenario(board)
    designer.begin(regrid=True)
    Image.fromarray(PIXELS).save(tmp_path / "a.png")
    designer.upload("a.png")
    designer.change("a.png", "tie", on=True)
    assert (designer.page["tying"]["size"], designer.page["previews"]) == ([200, 200], [])
    for x, y, lon, lat in [*TIES, (100, 0, "70°12′W", "53°S"), (130, 100, -70.2, -53.1)]:
        designer.change("a.png", "add_point", pixel=[x, y], place=[lon, lat])
    scan = designer.row("a.png")["scan"]
    # 30 pixels of 0.002° at 53.1°S.
    assert (scan["suspect"], scan["errorsKm"][5]) == (5, pytest.approx(4.0, abs=0.5))
    designer.change("a.png", "remove_point", index=5)
    page = designer.page
    assert designer.row("a.png")["scan"]["errorKm"] < 0.04
    assert page["previews"][0][1] == pytest.approx(SHEET, abs=0.001)
    assert designer.do("have_pictures", pictures=list(page["pictures"]))["pictures"] == {} != page["pictures"]
    scenario = designer.make()
    assert (designer.revisions, scenario.board) == (["Scan"], board)
    assert_in_place(scenario.underlay, GRID)


def test_a_layer_and_a_class_of_land_cover_take_new_terrains(designer, tmp_path):
    raster(tmp_path / "worldcover.tif", np.array([[10, 40, 30, 80]], "uint8"), MASURIA)
    gpd.GeoSeries([shapely.box(20.25, 53.5, 20.251, 53.501)], crs=4326).to_file(tmp_path / "yards.geojson")
    designer.upload("worldcover.tif", "yards.geojson")
    designer.do("area", bounds=MASURIA)
    designer.change("yards.geojson", "terrain", name=" Walled farm", colour="#aa5500", pattern="walls")
    designer.change("worldcover.tif", "terrain", name="rye", colour="#ccaa00", pattern="crops", code=40)
    designer.change("worldcover.tif", terrain=[80, ""])
    assert designer.row("worldcover.tif")["classes"][:3] == [
        [10, "10 trees (25%)", "forest"],
        [30, "30 grass (25%)", ""],
        [40, "40 crops (25%)", "rye"],
    ]
    with pytest.raises(lab.BadInputError, match="taken"):
        designer.change("yards.geojson", "terrain", name="Rye", colour="#aa5500", pattern="none")
    scenario = designer.make()

    def terrains(board):
        return [
            board.terrain_at(board.hex_at(lon=lon, lat=53.5005)) for lon in (20.05, 20.15, 20.2505, 20.35)
        ]

    assert terrains(scenario.board) == ["forest", "rye", "Walled farm", "clear"]
    scenario.change_terrain_type("rye", movement=0.5)
    designer.begin(regrid=True)
    designer.do("hex", km="2")
    board = designer.make().board
    assert (board.hex_km, terrains(board)) == (2, ["forest", "rye", "Walled farm", "clear"])
    assert [each.movement for each in board.terrain_types] == [1, 0.5]


def test_ranges_are_rescaled_only_if_asked(designer):
    def regridded(**form):
        designer.subject = lab.Scenario(lab.Board.from_layers(MASURIA, 4))
        designer.begin(regrid=True)
        designer.do("hex", km="2")
        designer.do("make", **form)
        designer.do("apply")
        assert designer.subject.board.hex_km == 2
        return designer.subject.params.resolved()

    usual = lab.Scenario(lab.Board.blank(2, 2)).params.resolved()
    assert regridded() == usual != regridded(rescale=True)
