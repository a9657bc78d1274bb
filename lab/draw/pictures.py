"""A board, scenario, game or view as a finished picture."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from lab.base.errors import BadInputError, unknown
from lab.base.words import as_subject
from lab.board.board import Board
from lab.draw import frame
from lab.draw.crop import Crop, cropped
from lab.draw.mission import with_mission
from lab.draw.picture import Picture
from lab.draw.picture_key import keys_of
from lab.draw.record import RECORD, record_graphics, record_overlays
from lab.draw.sheet import rules_sheet
from lab.engine.display import OverlayType
from lab.engine.game import Game
from lab.engine.view import View
from lab.scenario.scenario import Scenario

_NOTEBOOK_DPI = 72


class Framing(NamedTuple):
    """What a picture shows. By default it is the whole board, with the overlays that a game starts with."""

    crop: Crop = None
    overlays: Iterable[str] | None = None


USUAL = Framing()


def _chosen(types: Sequence[OverlayType], names: Iterable[str] | None) -> list[OverlayType]:
    """Each may be given by its name, or as its switch is labelled."""
    if names is None:
        return [overlay for overlay in types if overlay.on]
    if not isinstance(names, Iterable):
        raise BadInputError(f"The overlays are a list of names, not {names!r:.80}.")
    known = {word.lower(): each.name for each in types for word in (each.label, each.name)}
    wanted = set()
    for name in [names] if isinstance(names, str) else names:
        if str(name).lower() not in known:
            raise unknown("overlay", name, [each.name for each in types])
        wanted.add(known[str(name).lower()])
    return [overlay for overlay in types if overlay.name in wanted]


def _scene(view: View, overlays: list[OverlayType], game: Game | None) -> dict[str, Any]:
    scene = frame.scene(view, [overlay.name for overlay in overlays if overlay != RECORD])
    if game and RECORD in overlays:
        scene["graphics"] = record_graphics(game.scenario, view.date) + scene["graphics"]
    return with_mission(game, view, scene) if game else scene


def figures_of(
    views: Sequence[View], framing: Framing = USUAL, game: Game | None = None
) -> Iterator[Picture]:
    """One ground, crop and key serve all, so each is good only until the next.

    With their `game`, they can show its mission and its record.
    """
    rules = views[0].rules
    types = [*frame.overlay_types(rules), *(record_overlays(game.scenario) if game else ())]
    overlays, window = _chosen(types, framing.overlays), cropped(framing.crop, *views)
    scenes = [_scene(view, overlays, game) for view in views]
    legend = keys_of(scenes, [*(entry for each in overlays for entry in each.legend), *rules.activity_legend])
    picture = Picture(rules.setting.board.grid, rules_sheet(rules), rules.setting.name, legend, window=window)
    for view, scene in zip(views, scenes, strict=True):
        sides = rules.setting.sides
        viewer = f"as {as_subject(sides[view.side].name)} knew it" if view.side else "the umpire's view"
        parts = [scene["status"]["clock"], scene["status"]["date"], f"A simulation: {viewer}"]
        picture.show(scene, " · ".join(filter(None, parts)) if view.pieces else "")
        yield picture


def figure_of(view: View, framing: Framing = USUAL, game: Game | None = None) -> Picture:
    return next(figures_of([view], framing, game))


def png(subject: Board | Scenario | Game | View) -> bytes:
    """For a notebook. A game shows the view of its one human player, if it has just one."""
    if isinstance(subject, Board):
        sheet = {**rules_sheet(Game(Scenario(subject)).rules), "sides": {}}
        return Picture(subject.grid, sheet, "", []).render("png", _NOTEBOOK_DPI)
    if isinstance(subject, Scenario):
        if subject.problems(blocking=True):
            return png(subject.board)
        subject = Game(subject)
    return figure_of(subject.view(subject.player) if isinstance(subject, Game) else subject).render(
        "png", _NOTEBOOK_DPI
    )
