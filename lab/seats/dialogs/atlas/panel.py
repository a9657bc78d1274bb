"""The panel's state, and what each of its controls does."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from lab.base.errors import BadInputError, unknown
from lab.base.limits import MAX_LAYER_BYTES
from lab.board.terrain import TERRAINS
from lab.board.terrain_types import Pattern, checked_terrain_types
from lab.engine.registry import find_rules
from lab.geo.download import LAYERS, default_servers
from lab.geo.readers.raster_files import belongs_to
from lab.geo.readers.roles import overlap
from lab.geo.readers.shipped_layers import REGIONS
from lab.scenario.registry import rule_names
from lab.scenario.scenario import Scenario
from lab.seats.dialogs.atlas import making, rows
from lab.seats.dialogs.atlas.background import BackgroundWork
from lab.seats.dialogs.atlas.memory import memory_of
from lab.seats.dialogs.atlas.pictures import Pictures
from lab.seats.dialogs.atlas.recipe import Recipe
from lab.seats.dialogs.atlas.sketch import board_outlines, world
from lab.seats.dialogs.atlas.sources import OWN, ROLE_LABELS, SCAN, Source
from lab.seats.dialogs.atlas.summary import advice, gridding_notes, size
from lab.seats.dialogs.atlas.uploads import main_files, read_upload, without_code
from lab.seats.dialogs.base import Dialog, DialogOwner
from lab.seats.messages import atlas as m
from lab.seats.messages.base import DialogMessage
from lab.seats.messages.menus import StopWork, Upload


class Atlas(Dialog):
    """`old` is the scenario that is being gridded again, if one is."""

    def __init__(self, owner: DialogOwner, old: Scenario | None) -> None:
        self._owner, self._old, self._memory = owner, old and old.copy(), memory_of(owner)
        self._recipe = self._memory.recipe_of(old.board) if old else self._memory.unfinished
        if old:
            types = {
                each.name.casefold(): each for each in (*self._recipe.terrain_types, *old.board.terrain_types)
            }
            self._recipe = replace(self._recipe, terrain_types=tuple(types.values()))
        self._first, self._pictures = self._recipe, Pictures()
        self._background = BackgroundWork(self._carry_on)
        self._arrived: list[Path] = []
        # Each file that waits to be read, with its CRS and encoding.
        self._unread: dict[Path, tuple[str, str]] = {}
        self._download_notes: list[str] = []
        self._review: tuple[Recipe, making.Made] | None = None
        self._held: set[str] = set()
        # Counts the times that the page should bring the area into view.
        self._looks = 0

    def frame(self) -> dict[str, Any]:
        recipe = self._recipe = self._recipe.with_detail()
        inks = {OWN + each.name: each.colour for each in recipe.terrain_types}
        if board := recipe.ground or recipe.whole_board:
            drawn = {f"{id(board)}/{role}": (role, shapes) for role, shapes in board_outlines(board).items()}
        else:
            drawn = {
                rows.sketch_name(s): (inks.get(s.role, s.role), s.sketch)
                for s in recipe.sources
                if s.outlines
            }
        sketches = {"world": world()} | {name: shapes for name, (_, shapes) in drawn.items()}
        return {
            "regrid": self._old is not None,
            "oldHexKm": self._old and self._old.board.hex_km,
            "onlyScan": self._only_adds_a_scan(recipe),
            "terrains": [*TERRAINS[1:], *(each.name for each in recipe.terrain_types)],
            "patterns": get_args(Pattern),
            **self._pictures.frame(recipe.sources),
            "ownGround": recipe.ground is not None,
            "bounds": recipe.bounds,
            "hexKm": recipe.hex_km,
            "size": size(recipe),
            "looks": self._looks,
            "regions": [(name, region.title, region.bounds) for name, region in REGIONS.items()],
            "region": recipe.region,
            "sources": [rows.row(source, recipe.bounds, recipe.terrain_types) for source in recipe.sources],
            "canFit": recipe.files_bounds() is not None,
            "mostBytes": MAX_LAYER_BYTES,
            "downloads": [(role, ROLE_LABELS[role]) for role in LAYERS],
            "servers": default_servers(),
            "advice": [*self._download_notes, *advice(recipe)],
            "rules": [(name, find_rules(name).title or name) for name in rule_names()],
            "drawn": [(name, role) for name, (role, _) in drawn.items()],
            # These are large, so each is sent only until the page says that it has it.
            "sketches": {name: shapes for name, shapes in sketches.items() if name not in self._held},
            "progress": self._background.progress,
            "fault": without_code(self._background.fault),
            "conflicts": self._review and self._review[1].conflicts,
            "notes": self._review and gridding_notes(self._review[0], self._review[1].scenario.board),
        }

    def act(self, message: DialogMessage) -> None:
        if isinstance(message, m.HaveSketches):
            self._held = set(message.sketches)
            return
        if isinstance(message, m.HavePictures):
            self._pictures.held = set(message.pictures)
            return
        self._background.fault, recipe, old = "", self._recipe.with_detail(), self._old
        match message:
            case m.SetArea(bounds=texts):
                if values := rows.degrees(texts):
                    self._recipe = recipe.moved_to((values[0], values[1], values[2], values[3]))
                    self._looks += message.look
            case m.SetHexSize(km=km):
                self._recipe = replace(recipe, hex_km=rows.number(km, "A hex's size"), size_follows=False)
            case m.FitArea():
                self._fit()
            case m.ChooseRegion(name=name):
                if name and name not in REGIONS:
                    raise unknown("region", name, REGIONS)
                self._recipe = recipe.with_chosen_region(name)
                self._looks += self._recipe.bounds != recipe.bounds
            case m.ChooseGround(own=own) if old:
                self._recipe = replace(recipe, ground=old.board if own else None)
            case m.LayerMessage(key=key):
                for source in (source for source in recipe.sources if source.key == key):
                    self._change(source, message)
            case m.DownloadLayers():
                work = partial(making.downloaded, recipe.grid, message)
                self._background.start("Downloading", work, self._add_download)
            case m.DownloadRelief() if old:
                revise = partial(self._owner.revise, label="Finer relief")
                self._background.start(
                    "Downloading", partial(making.with_downloaded_relief, old, message), revise
                )
            case m.MakeMap():
                self._make(recipe, message)
            case m.UseMap() if self._review:
                self._finish(*self._review)
            case StopWork():
                self._stop()

    def receive(self, path: Path, message: Upload) -> None:
        """Files chosen together are read together, once the last has come."""
        self._arrived.append(path)
        if not message.more:
            self._unread |= dict.fromkeys(main_files(self._arrived), ("", ""))
            self._arrived.clear()
            self._read_next()

    def release(self) -> None:
        self._stop()
        if self._old is None:
            self._memory.unfinished = self._recipe

    def _stop(self) -> None:
        self._background.stop()
        self._unread.clear()
        self._review = None

    def _carry_on(self) -> None:
        self._read_next()
        self._owner.refresh()

    def _fit(self) -> None:
        if bounds := self._recipe.files_bounds():
            self._recipe = self._recipe.moved_to(bounds)
            self._looks += 1

    def _change(self, source: Source, message: m.LayerMessage) -> None:
        match message:
            case m.RereadLayer() if source.path:
                self._unread[source.path] = (message.crs.strip(), message.encoding.strip())
                self._read_next()
            case m.RemoveLayer():
                self._recipe = self._recipe.with_sources([], [source])
            case m.CopyLayer():
                self._recipe = self._recipe.with_sources([source, source.twin()], [source])
            case m.ChangeLayer():
                self._put(rows.changed(source, message, self._recipe.terrain_types), source)
            case m.AddTerrain():
                self._add_terrain(source, message)
            case m.TieScan(on=False):
                self._pictures.tying = None
            case m.TieScan() if file := source.scan:
                self._background.start(
                    "Opening the scan",
                    lambda _: file.url,
                    lambda _: setattr(self._pictures, "tying", source.key),
                )
            case m.AddPoint() | m.RemovePoint() if source.role == SCAN:
                follows = self._recipe.bounds in (None, self._recipe.files_bounds()) and not self._old
                self._recipe = self._recipe.with_sources([rows.with_point_changed(source, message)], [source])
                # The map stays still under the designer's hand.
                if follows and (bounds := self._recipe.files_bounds()):
                    self._recipe = self._recipe.moved_to(bounds)

    def _put(self, new: Source, old: Source) -> None:
        self._recipe = self._recipe.with_sources([new], [old])
        if self._recipe.bounds is None:
            self._fit()

    def _add_terrain(self, source: Source, form: m.AddTerrain) -> None:
        new = {"name": form.name, "colour": form.colour, "pattern": form.pattern}
        types = checked_terrain_types([*self._recipe.terrain_types, new])
        name = types[-1].name
        change = m.ChangeLayer.model_construct(role=OWN + name)
        if form.code is not None:
            change = m.ChangeLayer.model_construct(terrain=(form.code, name))
        self._put(rows.changed(source, change, types), source)
        self._recipe = replace(self._recipe, terrain_types=types)

    def _only_adds_a_scan(self, recipe: Recipe) -> bool:
        return self._old is not None and recipe.only_adds_a_scan(self._first)

    def _read_next(self) -> None:
        if self._unread and not self._background.busy:
            path = next(iter(self._unread))
            crs, encoding = self._unread.pop(path)
            self._background.start(
                f"Reading {path.name}", lambda _: read_upload(path, crs, encoding), self._add_file
            )

    def _add_file(self, sources: list[Source]) -> None:
        before = self._recipe
        # A world file that came first has waited for its picture.
        path = sources[0].path
        self._add(
            sources,
            [s for s in before.sources if s.path and path and (s.path == path or belongs_to(s.path, path))],
        )
        if (board := sources[0].board) is not None:
            self._recipe = replace(self._recipe, bounds=sources[0].bounds, hex_km=board.hex_km)
            self._looks += 1
            return
        # The area follows the files until the designer has chosen another, but not to a stray one.
        area = before.bounds
        follows = area == before.files_bounds() and not self._old
        if area is None or (follows and all(s.bounds and overlap(s.bounds, area) for s in sources)):
            self._fit()

    def _add_download(self, result: tuple[list[Source], list[str]]) -> None:
        sources, self._download_notes = result
        self._add(sources, [source for source in self._recipe.sources if source.origin == "download"])

    def _add(self, sources: list[Source], earlier: list[Source]) -> None:
        self._recipe = self._recipe.with_sources([making.as_before(s, earlier) for s in sources], earlier)
        if any(source.frame is not None or source.layer or source.board for source in sources):
            self._recipe = replace(self._recipe, ground=None)

    def _make(self, recipe: Recipe, form: m.MakeMap) -> None:
        if refusal := size(recipe).get("refusal"):
            raise BadInputError(refusal)
        for source in recipe.sources:
            if source.fault:
                raise BadInputError(f"{source.title} has not been read. Mend that, or remove it.")

        if self._old and self._only_adds_a_scan(recipe):
            revise = partial(self._owner.revise, label="Scan")
            self._background.start("Laying the scan", partial(making.with_scan, recipe, self._old), revise)
            return

        def review(made: making.Made) -> None:
            if made.conflicts or gridding_notes(recipe, made.scenario.board):
                self._review = recipe, made
            else:
                self._finish(recipe, made)

        work = (
            partial(making.regridded, recipe, self._old, form)
            if self._old
            else partial(making.new_scenario, recipe, form)
        )
        self._background.start("Making the map", work, review)

    def _finish(self, recipe: Recipe, made: making.Made) -> None:
        self._memory.keep(made.scenario.board, recipe)
        if self._old:
            self._owner.revise(made.scenario, "Re-grid")
        else:
            self._recipe = Recipe()
            self._owner.open(made.scenario)


def open_atlas(owner: DialogOwner, *, regrid: bool) -> Atlas:
    if not regrid:
        return Atlas(owner, None)
    if not isinstance(owner.subject, Scenario):
        raise BadInputError("Only a scenario in the editor can be gridded again.")
    return Atlas(owner, owner.subject)
