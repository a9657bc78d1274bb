import runpy
from datetime import datetime, timedelta

import numpy as np
import pytest

import lab
from lab.seats.menus import home

SCRIPTS = {
    "mukden": "mukden",
    "tutorial": "tutorials",
    "tutorial-turns": "tutorials",
    "liaoyang": "liaoyang",
    "sandepu": "sandepu",
    "bain-tsagan": "bain_tsagan",
    "khalkhin-gol-theatre": "bain_tsagan",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_shipped_file_is_what_the_layers_and_the_script_give(name, monkeypatch):
    monkeypatch.syspath_prepend(lab.data_path("scenarios/source"))
    script = runpy.run_path(str(lab.data_path(f"scenarios/source/{SCRIPTS[name]}.py")))
    built, shipped = script[name.replace("-", "_")](), lab.load_scenario(name)
    for part in ("units", "sites", "zones", "plans", "estimates", "sides", "directives", "events", "record"):
        assert getattr(built, part) == getattr(shipped, part)
    assert built.guide == shipped.guide
    assert dict(built.params) == dict(shipped.params)
    for part in ("grid", "hexsides", "rail_links", "road_links", "credits", "notes"):
        assert getattr(built.board, part) == getattr(shipped.board, part)
    # Another GDAL may round a height, and so a hill, the other way.
    assert np.mean(built.board.terrain != shipped.board.terrain) < 0.005


@pytest.mark.parametrize("name", SCRIPTS)
def test_every_drawn_feature_says_how_far_it_can_be_trusted(name):
    assert all(f.status and f.source and f.uncertainty_km for f in lab.load_scenario(name).board.features)


@pytest.mark.parametrize("name", ["liaoyang", "sandepu"])
class TestTheBattlesBuiltOnMukdensRules:
    def test_only_the_facts_of_the_battle_differ(self, name):
        battle, mukden = lab.load_scenario(name), lab.load_scenario("mukden")
        facts = {"time_limit", "default_winner", "frozen_rivers"}
        ours, theirs = ({k: v for k, v in s.params.items() if k not in facts} for s in (battle, mukden))
        assert ours == theirs
        assert battle.params["quality.japan"] == mukden.params["quality.japan"]
        assert battle.board.grid.hex_km == mukden.board.grid.hex_km
        assert battle.calendar.minutes_per_step == mukden.calendar.minutes_per_step

    def test_it_starts_sound_with_nine_tenths_in_supply_and_command(self, name):
        battle = lab.load_scenario(name)
        assert battle.problems() == []
        game = lab.Game(battle)
        for side in battle.sides:
            units = [unit for unit in game.view(side).known.units.values() if unit.side == side]
            assert np.mean([unit.supplied and unit.in_command for unit in units]) >= 0.9

    def test_every_unit_has_a_plan_and_says_that_it_is_reconstructed(self, name):
        battle = lab.load_scenario(name)
        units = battle.units.values()
        planned = {u.id for d in battle.directives for u in battle.chain.members(units, d.side, d.formation)}
        assert planned == set(battle.units)
        assert all("Reconstructed" in unit.note for unit in units)

    def test_the_clock_leaves_time_to_hold_the_place_after_the_last_recorded_day(self, name):
        battle = lab.load_scenario(name)
        day_after = {"liaoyang": datetime(1904, 9, 5), "sandepu": datetime(1905, 1, 30)}[name]
        seconds = (day_after - battle.calendar.start) / timedelta(minutes=battle.calendar.minutes_per_step)
        assert battle.params["time_limit"] == seconds + battle.params["hold_seconds"]


@pytest.mark.parametrize(("name", "drawn"), [("liaoyang", set()), ("sandepu", {"2nd Army spur"})])
def test_no_field_railway_is_drawn_before_it_was_laid(name, drawn):
    lines = set(lab.read_layer(lab.data_path("geo/mukden/period/field_railways.geojson")).name)
    assert {feature.name for feature in lab.load_scenario(name).board.features} & lines == drawn


def test_the_start_page_offers_the_tutorials_and_every_battle_with_a_small_picture():
    battles = home()["battles"]
    assert [(name, guided) for name, *_, guided in battles] == [
        *((name, "") for name in ("bain-tsagan", "liaoyang", "mukden", "sandepu")),
        ("tutorial", "japan"),
        ("tutorial-turns", "soviet"),
    ]
    assert all(1_000 < len(picture) < 40_000 for *_, picture, _ in battles)
