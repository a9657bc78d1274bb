"""Every shipped step's map, against its words."""

import re
from functools import cache

import numpy as np
import pytest
import shapely

import lab
from lab.draw.slide_names import place_labels
from lab.lessons.names import frame_of, map_problems, named_formations, named_places, shape_of
from lab.lessons.signs import bridge_near
from lab.lessons.steps import Arrow, Label
from lab.scenario.placements import Placement

shipped = cache(lab.load_lesson)
STEPS = [(name, index) for name, count in (("bain-tsagan", 12), ("mukden", 13)) for index in range(count)]


def step_of(name, index):
    step = shipped(name).steps[index]
    return step, shipped(name).maps[step.map]


def test_no_step_is_left_unchecked():
    assert len(STEPS) == sum(len(shipped(name).steps) for name in dict(STEPS))


@pytest.mark.parametrize(("name", "index"), STEPS)
def test_a_step_shows_and_labels_what_it_names(name, index):
    step, scenario = step_of(name, index)
    view, words = frame_of(step, scenario.board.grid), f"{step.title} {step.text} {step.question}"
    assert map_problems(step, scenario) == []
    labels = place_labels(step, scenario)
    named = {f.name for f in scenario.board.features if f.role in ("place", "river") and f.name}
    named = {name for name in named if re.search(rf"\b{name}\b", words)}
    assert named <= {label["text"] for label in labels if view.contains(shapely.Point(label["point"]))}
    assert all(arrow.label for arrow in step.arrows)
    # "2nd Army" alone would send a reader looking for a counter that says "Kaulbars".
    assert [p.name for p in named_formations(step) if p.name not in words] == []
    # A distance that is written on the map is in the text too.
    measures = [f.name for f in scenario.board.features if f.kind == "measure"]
    assert set(measures) <= {label["text"] for label in labels}


@pytest.mark.parametrize(("name", "index"), [("bain-tsagan", 1), ("bain-tsagan", 11), ("mukden", 0)])
def test_a_step_that_surveys_the_field_has_every_formation_in_view(name, index):
    step, scenario = step_of(name, index)
    grid = scenario.board.grid
    view = frame_of(step, grid).buffer(-grid.hex_km)
    assert [p.name for p in step.formations if p.drawn and not view.covers(shape_of(grid, p.line))] == []


def test_the_pontoon_bridge_is_broken_from_the_step_that_blows_it():
    lesson = shipped("bain-tsagan")
    blown = next(i for i, step in enumerate(lesson.steps) if "blew the pontoon bridge" in step.text)
    scenario = lesson.maps["battle"]
    bridges, grid = scenario.board.sides_of("bridge"), scenario.board.grid
    for index, step in enumerate(lesson.steps):
        broken = [bridges[bridge_near(scenario, grid.to_plane(sign.at))] for sign in step.signs]
        assert broken == ["Japanese pontoon bridge"] * (index >= blown)
    after = lesson.scenario_at(blown)
    assert list(after.board.sides_of("bridge").values()) == ["Soviet bridge"]
    assert [site.name for site in after.sites if site.kind == "crossing"] == ["Soviet bridge"]


def test_a_river_is_named_on_its_course_and_a_name_inside_another_word_is_not_a_place():
    step, scenario = step_of("mukden", 8)
    places = {place.name: place for place in named_places(step, scenario)}
    assert set(places) == {"Sha", "Hun", "Yuhongtun"}
    [sha] = [label for label in place_labels(step, scenario) if label["text"] == "Sha"]
    assert places["Sha"].shape.distance(shapely.Point(sha["point"])) < 0.01
    assert np.isfinite(sha["angle"])
    shahepu = step.model_copy(update={"title": "", "text": "Hungry at **Shahepu**", "answer": "Tieling"})
    assert [place.name for place in named_places(shahepu, scenario)] == ["Shahepu"]


def test_what_the_camera_leaves_out_is_pointed_out():
    step, scenario = step_of("mukden", 7)
    far = (124.3, 41.3)
    changes = {
        "text": "Kawamura and the Guards were far from Tieling.",
        "formations": (*step.formations, Placement(name="Guards", side="japan", line=(far,), drawn=False)),
        "arrows": (Arrow(side="japan", line=((123.3, 41.8), far), label="Away"),),
        "labels": (Label(name="Camp", at=far),),
    }
    assert map_problems(step.model_copy(update=changes), scenario) == [
        f"This step's view leaves out {name}." for name in ("Camp", "Tieling", "Kawamura", "the arrow “Away”")
    ]
