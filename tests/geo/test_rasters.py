import gzip
import zipfile

import numpy as np
import pytest
import rasterio
import rasterio.shutil
import shapely
from pyproj import Transformer

import lab
from tests.geo.test_gridding import raster

BOUNDS = (4.9, 50.4, 5.1, 50.5)
pytestmark = pytest.mark.filterwarnings("error::lab.LabWarning")


def slope(lon, lat):
    return 300 + 1000 * (lon - 5) + 400 * (lat - 50.45)


def srtm(folder, west):
    """1,201 rows from the north, of big-endian metres, with samples on the tile's very edges."""
    lon, lat = np.meshgrid(np.linspace(west, west + 1, 1201), np.linspace(51, 50, 1201))
    path = folder / f"N50E00{west}.hgt"
    path.write_bytes(slope(lon, lat).round().astype(">i2").tobytes())
    return path


def survey(folder, box=(4.75, 50.25, 5.25, 50.75)):
    lon, lat = np.meshgrid(np.linspace(box[0], box[2], 201)[1::2], np.linspace(box[3], box[1], 201)[1::2])
    return raster(folder / "survey.tif", slope(lon, lat).astype("float32"), box)


def assert_true(source, **options):
    board = lab.Board.from_layers(BOUNDS, 1, elevation=source, **options)
    lon, lat = board.grid.to_lon_lat(board.grid.centres).T
    assert board.elevation == pytest.approx(slope(lon, lat), abs=1.5)


def test_srtm_tiles_join_without_a_seam_loose_renamed_or_packed(tmp_path):
    west, east = srtm(tmp_path, 4), srtm(tmp_path, 5)
    assert_true([west, east])
    with zipfile.ZipFile(tmp_path / "tiles.zip", "w") as archive:
        archive.write(west, "srtm/N50E004.hgt")
        archive.write(east, "srtm/n50e005 (1).HGT")
        archive.writestr("__MACOSX/srtm/._N50E004.hgt", "")
    assert_true(tmp_path / "tiles.zip")
    (tmp_path / "N50E005.hgt.gz").write_bytes(gzip.compress(east.read_bytes(), 1))
    assert_true([west.rename(tmp_path / "srtm_N50E004.hgt"), tmp_path / "N50E005.hgt.gz"])


@pytest.mark.parametrize(
    ("driver", "suffix"),
    [
        *(("AAIGrid", "asc"), ("EHdr", "bil"), ("ENVI", "img"), ("HFA", "img")),
        *(("GSAG", "grd"), ("GS7BG", "grd"), ("netCDF", "nc"), ("SAGA", "sdat"), ("BT", "bt")),
    ],
)
def test_other_rasters_give_the_same_heights(tmp_path, driver, suffix):
    rasterio.shutil.copy(survey(tmp_path), tmp_path / f"a.{suffix}", driver=driver)
    assert_true(tmp_path / f"a.{suffix}")


@pytest.mark.parametrize(("driver", "name"), [("DTED", "n50.dt0"), ("USGSDEM", "a.dem")])
def test_tiles_of_the_older_surveys_are_read(tmp_path, driver, name):
    if driver not in rasterio.drivers.raster_driver_extensions().values():
        pytest.skip("This GDAL cannot write one.")
    lon, lat = np.meshgrid(np.linspace(5, 6, 121), np.linspace(50, 49, 121))
    box = np.add((5, 49, 6, 50), np.array([-1, -1, 1, 1]) / 240)
    tile = raster(tmp_path / "a.tif", slope(lon, lat).round().astype("int16"), box)
    rasterio.shutil.copy(tile, tmp_path / name, driver=driver)
    board = lab.Board.from_layers((5.2, 49.4, 5.4, 49.5), 1, elevation=tmp_path / name)
    assert board.elevation == pytest.approx(slope(*board.grid.to_lon_lat(board.grid.centres).T), abs=1.5)


def test_a_raster_with_no_crs_is_degrees_with_a_note_or_asks_for_one(tmp_path):
    x, y = np.meshgrid(np.arange(625_100, 660_000, 200), np.arange(5_604_900, 5_570_000, -200))
    metres = slope(*Transformer.from_crs(32631, 4326, always_xy=True).transform(x, y))
    head = "ncols 175\nnrows 175\nxllcorner 625000\nyllcorner 5570000\ncellsize 200"
    np.savetxt(tmp_path / "utm.asc", metres, "%.1f", header=head, comments="")
    with pytest.raises(lab.BadInputError, match=r"utm\.asc has no CRS.*625000.*\.prj.*crs="):
        assert_true(tmp_path / "utm.asc")
    assert_true(tmp_path / "utm.asc", crs="EPSG:32631")
    rasterio.shutil.copy(survey(tmp_path), tmp_path / "a.xyz", driver="XYZ")
    (tmp_path / "a.xyz.aux.xml").unlink(missing_ok=True)
    with pytest.warns(lab.LabWarning, match=r"a\.xyz has no CRS, and was read as degrees"):
        assert_true(tmp_path / "a.xyz")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("hill.hgt", "N50E004"), ("N50E004.hgt", "Is it whole"), ("a.bil", r"\.hdr"), ("a.ecw", "as a GeoTIFF")],
)
def test_a_raster_that_cannot_be_read_says_what_it_lacks(tmp_path, name, cause):
    (tmp_path / name).write_bytes(bytes(5000))
    with pytest.raises(lab.BadInputError, match=f"{name}.*{cause}"):
        assert_true(tmp_path / name)


def test_no_raster_can_make_gdal_read_another_file(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    other = survey(tmp_path / "elsewhere")
    for name in ("a.vrt", "a.tif", "a.asc", "N50E004.hgt"):
        rasterio.shutil.copy(other, tmp_path / name, driver="VRT")
        with pytest.raises(lab.BadInputError, match=r"follows no such link|what its name says"):
            assert_true(tmp_path / name)
    own = survey(tmp_path)
    # A mask beside it would hide all its heights.
    hiding = raster(tmp_path / "elsewhere" / "mask.tif", np.zeros((100, 100), "uint8"))
    with rasterio.open(hiding, "r+") as file:
        file.update_tags(INTERNAL_MASK_FLAGS_1="2")
    rasterio.shutil.copy(hiding, tmp_path / "survey.tif.msk", driver="VRT")
    with rasterio.open(own) as file:
        assert file.read(1, masked=True).mask.all()
    assert_true(own)
    link = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{other}</MDI></Metadata>'
    (tmp_path / "survey.tif.aux.xml").write_text(f"<PAMDataset>{link}</PAMDataset>")
    with pytest.raises(lab.BadInputError, match="follows no such link"):
        assert_true(own)


def test_a_layer_or_a_class_of_land_cover_can_be_a_terrain_of_ones_own(tmp_path):
    types = [{"name": f"kind {n}"} for n in range(14)] + [
        {"name": "farm", "pattern": "walls"},
        {"name": "road"},
    ]
    options = {
        "landcover": raster(
            tmp_path / "a.tif", np.array([[10, 40, 30, 30]], "uint8"), (4.8, 50.3, 5.2, 50.6)
        ),
        "landcover_classes": {"forest": [10], "road": [40]},
        "terrain_types": types,
    }
    yard = shapely.box(5.05, 50.45, 5.051, 50.451)
    board = lab.Board.from_layers(
        BOUNDS, 1, terrain={"farm": yard}, places=shapely.Point(4.92, 50.4505), **options
    )
    spots = [board.hex_at(lon=lon, lat=50.4505) for lon in (4.92, 4.95, 5.0505, 5.09)]
    assert [board.terrain_at(where) for where in spots] == ["town", "road", "farm", "clear"]
    assert board.terrain_mask("farm").sum() == 1
    with pytest.warns(lab.LabWarning, match="No hex is kind 0, which covers at most [01]%"):
        lab.Board.from_layers(BOUNDS, 1, terrain={"kind 0": yard}, terrain_types=types)
    with pytest.raises(lab.BadInputError, match="farm"):
        lab.Board.from_layers(BOUNDS, 1, terrain={"farm": yard})


def test_a_folder_of_tiles_is_not_called_missing(tmp_path):
    with pytest.raises(lab.BadInputError, match="is a folder"):
        assert_true(tmp_path)
