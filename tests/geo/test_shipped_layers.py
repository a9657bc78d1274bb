import json
import shutil
import subprocess
import sys

import numpy as np
import rasterio

import lab

GEO = lab.data_path("geo")


def layers(folder):
    return sorted(
        path.relative_to(folder).as_posix()
        for path in folder.glob("*/*/*")
        if path.suffix in (".tif", ".geojson")
    )


def test_the_manifest_lists_every_layer_with_its_origin_licence_and_accuracy():
    manifest = json.loads((GEO / "manifest.json").read_text(encoding="utf-8"))["layers"]
    assert sorted(manifest) == layers(GEO)
    assert all(entry["origin"] and entry["licence"] and entry["accuracy"] for entry in manifest.values())


def test_the_script_rebuilds_the_cut_back_layers(tmp_path):
    copy = shutil.copytree(GEO, tmp_path / "geo")
    derived = [name for name in layers(copy) if name.split("/")[1].isdigit()]
    for name in derived:
        (copy / name).unlink()
    subprocess.run([sys.executable, copy / "rebuild.py"], check=True)
    assert derived
    for name in derived:
        if name.endswith(".tif"):
            with rasterio.open(copy / name) as new, rasterio.open(GEO / name) as old:
                assert np.allclose(new.read(), old.read(), atol=1)
        else:
            assert lab.read_layer(copy / name).equals(lab.read_layer(GEO / name))


def test_the_khalkhin_gol_runs_on_its_valley_floor_below_the_western_plateau():
    river = lab.read_layer(GEO / "khalkhin_gol/1939/rivers.geojson").clip((118.4, 47.68, 118.8, 47.8))
    course = river.get_coordinates().to_numpy()
    with rasterio.open(GEO / "khalkhin_gol/1939/elevation.tif") as raster:
        water, east, west = (
            np.concatenate(list(raster.sample(np.add(course, (shift, 0))))) for shift in (0, 0.012, -0.04)
        )
    assert abs(east - water).max() < 8
    assert (west - water).min() > 45


def test_the_modern_pit_at_fushun_is_filled():
    with rasterio.open(GEO / "mukden/1905/elevation.tif") as raster:
        assert next(raster.sample([(123.864, 41.844)]))[0] >= 60
