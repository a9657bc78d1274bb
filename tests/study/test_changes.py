"""Who is meant by a name in a study."""

import pytest

import lab
from lab.seats.dialogs.study.form import offer
from lab.study import delay, losses_of, remove, strengthen, time_taken
from tests.study.skirmish import BOTS, Here, skirmish, study


def test_a_formation_takes_those_under_it_though_it_has_units_of_its_own():
    scenario = skirmish()
    scenario.add_formation("Reserve", side="blue", parent="Guard")
    offered = {force["formation"]: len(force["units"]) for force in offer(scenario)["forces"]}
    assert offered == {"Guard": 3, "Reserve": 1, "Garrison": 1}
    remove("Guard")(scenario)
    assert list(scenario.units) == ["r1"]


def test_a_contingent_can_be_measured_and_delayed():
    scenario = skirmish()
    scenario.add_contingent("Saxons", side="red", units=["r1"])
    scenario.change_unit("r1", strength=1)
    assert ("red", "Saxons") in offer(scenario)["formations"]
    game = lab.Game(scenario, 0, BOTS)
    game.edit("remove", "r1")
    assert losses_of("Saxons")(game) == 1
    delay("Saxons", 5)(scenario)
    assert scenario.units["r1"].arrives == 5


def test_a_unit_in_the_tray_is_named_if_its_strength_cannot_be_told():
    scenario = skirmish()
    scenario.add_unit("Late", side="blue", kind="infantry", at=None)
    with pytest.raises(lab.LabError, match="Late has no hex"):
        strengthen("Late", 2)(scenario)


def test_a_misspelt_measure_is_refused_before_any_game_and_a_removed_formation_has_no_value():
    for measure in (losses_of("Resreve"), time_taken("Nowhere", "blue")):
        with pytest.raises(lab.LabError, match="There is no"):
            study(measures={"m": measure}, executor=Here(stop_after=0))
    played = study(games=1, vary={"r": [None, remove("Reserve")]}, measures={"m": losses_of("Reserve")})
    assert list(played.games.m.isna()) == [False, True]


def test_a_formation_with_bare_ends_is_told_how_to_range():
    with pytest.raises(lab.LabError, match="strength_range"):
        study(ranges={"Guard": (1, 2)})
