"""`scenario-lab grid`."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

_LAYER_HELP = (
    "ROLE=FILE, once for each layer. The roles are elevation, landcover, rivers, rail, roads, bridges, "
    "borders, escarpments, places, water, forest, marsh, town, hill, dunes, coast and annotations; "
    "osm, for all that an extract of OpenStreetMap holds; and any terrain of the --scenario's own."
)
_LEGEND_HELP = (
    "Of land cover, if it is guessed wrong: igbp, esri, dynamic-world, worldcover, nlcd, copernicus, cci or "
    "corine. Or TERRAIN=CODE,CODE, once for each terrain."
)
_FILTER = "ROLE:COLUMN=VALUE,VALUE"


def grid(
    target: Annotated[Path, typer.Argument(help="A scenario (.json) or a board for a GIS (.gpkg).")],
    bounds: Annotated[str | None, typer.Option(help="West,south,east,north in degrees.")] = None,
    hex_km: Annotated[float | None, typer.Option(help="From centre to centre. 2 on a new map.")] = None,
    layer: Annotated[list[str] | None, typer.Option("--layer", "-l", help=_LAYER_HELP)] = None,
    keep: Annotated[list[str] | None, typer.Option(help=f"{_FILTER}: use only such features.")] = None,
    drop: Annotated[list[str] | None, typer.Option(help=f"{_FILTER}: leave such features out.")] = None,
    crs: Annotated[str | None, typer.Option(help="For layers in metres that declare no CRS.")] = None,
    encoding: Annotated[str | None, typer.Option(help="For layers in a legacy encoding.")] = None,
    legend: Annotated[list[str] | None, typer.Option(help=_LEGEND_HELP)] = None,
    shipped: Annotated[bool, typer.Option("--shipped", help="Use the shipped period layers.")] = False,
    download: Annotated[bool, typer.Option("--download", help="Download OpenStreetMap and relief.")] = False,
    threshold: Annotated[list[str] | None, typer.Option(help="NAME=VALUE, such as forest=0.3.")] = None,
    gap_m: Annotated[float | None, typer.Option(help="The widest gap in a line that is joined.")] = None,
    board: Annotated[Path | None, typer.Option(help="An exported board, perhaps edited in a GIS.")] = None,
    scenario: Annotated[str | None, typer.Option(help="A scenario whose units and edits to keep.")] = None,
    rescale: Annotated[bool, typer.Option("--rescale", help="Keep its ranges and speeds in km.")] = False,
    rules: Annotated[str, typer.Option(help="Of a new scenario: realtime or wego.")] = "realtime",
    force: Annotated[bool, typer.Option("--force", help="Replace the target if it exists.")] = False,
) -> None:
    """Build a board from map layers, or convert or re-grid one.

    \b
    scenario-lab grid liaoyang.json --shipped --bounds 122.9,41.15,123.6,41.55
    scenario-lab grid a.json -l rivers=r.shp -l roads=osm.gpkg --drop roads:highway=motorway
    scenario-lab grid board.gpkg --scenario mukden
    scenario-lab grid mine.json --scenario mukden --board board.gpkg
    scenario-lab grid fine.json --scenario mukden --hex-km 1
    """

    from lab.base.errors import BadInputError, collected_warnings
    from lab.base.paths import as_path
    from lab.engine.registry import find_rules
    from lab.formats.scenario_file import load_scenario
    from lab.geo.gridding.recipe import Recipe
    from lab.geo.regrid.scenario import regrid
    from lab.scenario.scenario import Scenario

    target = as_path(target)
    if target.suffix.lower() not in (".json", ".gpkg"):
        raise BadInputError(f"{target.name} should end in .json, for a scenario, or .gpkg, for a GIS.")
    if not os.path.isdir(target.parent):  # noqa: PTH112 (Path raises on a very long name)
        raise BadInputError(f"There is no folder {target.parent}. Choose another place.")
    if os.path.lexists(target) and not force:
        raise BadInputError(f"{target} exists. Choose another name, or replace it with --force.")
    find_rules(rules)
    recipe = Recipe(
        bounds, hex_km, layer or (), keep or (), drop or (), crs, encoding,
        shipped, download, threshold or (), gap_m, board, legend or (),
    )  # fmt: skip
    old = None if scenario is None else load_scenario(scenario)
    try:
        with collected_warnings() as warned:
            ground = recipe.ground(old.board if old else None)
    except BadInputError as error:
        raise BadInputError(_with_flags(str(error))) from None
    # Gridding warns only of its first notes.
    listed = [note.text for note in ground.notes] if any("board.notes" in text for text in warned) else []
    notes = [_with_flags(text) for text in dict.fromkeys(warned + listed) if "board.notes" not in text]
    made, conflicts = (
        regrid(old, ground, rescale=rescale) if old else (Scenario(ground, rules, name=target.stem), [])
    )
    made.board = made.board.with_thresholds(recipe.thresholds())
    for remark in [*notes, *conflicts]:
        print(f"- {remark}")
    written = made.save(target) if target.suffix.lower() == ".json" else made.board.export(target)
    print(f"Wrote {written}: {ground.cols} × {ground.rows} hexes, {ground.hex_km:g} km across.")


def _with_flags(message: str) -> str:
    """A message names an argument in Python, where this command has an option."""
    message = re.sub(r"lab\.read_layer\(path, (.*?)\)", r"\1", message)
    message = message.replace("landcover_classes=", "--legend")
    return re.sub(r"\b(crs|encoding)=(')?", lambda m: f"--{m[1]}" + " '" * bool(m[2]), message)
