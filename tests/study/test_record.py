"""Studies against the record, on games whose course is known."""

from datetime import datetime

import pytest

import lab
from lab.study.readings import Reading, read_record
from tests.study.skirmish import Here, skirmish, study

IDLE = {"blue": "idle", "red": "idle"}


def dated(scenario):
    """An hour a step."""
    scenario.calendar = {"start": "1905-03-01 00:00", "minutes_per_step": 60}
    return scenario


def field(rules="realtime"):
    """2 km hexes. The Guard's centre is a quarter of the way from row 10 to row 14, so on row 11."""
    scenario = dated(lab.Scenario(lab.Board.blank(9, 16), rules))
    scenario.params["time_limit" if rules == "realtime" else "turns"] = 30
    scenario.add_unit("b1", side="blue", kind="infantry", at=(4, 10), strength=3, formation="Guard")
    scenario.add_unit("b2", side="blue", kind="infantry", at=(4, 14), strength=1, formation="Guard")
    scenario.add_unit("r1", side="red", kind="infantry", at=(4, 0), strength=2, formation="Garrison")
    return scenario


def values(game):
    game.run()
    return [reading.value for reading in read_record(game, game.scenario.record)]


def stand(scenario, at, date="1905-03-01", km=1):
    scenario.add_fact("position", side="blue", formation="Guard", date=date, at=at, uncertainty_km=km)


@pytest.mark.parametrize("rules", ["realtime", "wego"])
def test_a_position_is_measured_from_the_centre_of_strength_on_its_date(rules):
    scenario = field(rules)
    for date in ("1905-03-01 02:00", "1905-03-01 03:00", "1905-03-09"):
        stand(scenario, (4, 11), date)
    game = lab.Game(scenario)
    game.step(3)
    game.edit("move", "b1", to=(4, 6))
    # Then the centre is on row 8. The last date is after the end, and is read there.
    assert values(game) == pytest.approx([0, 6, 6], abs=0.02)


def test_a_destroyed_formation_is_counted_where_its_last_unit_fell():
    scenario = field()
    stand(scenario, (4, 11))
    game = lab.Game(scenario)
    game.edit("remove", "b1")
    game.edit("remove", "b2")
    game.run()
    assert read_record(game, scenario.record) == (Reading(pytest.approx(6, abs=0.02), stale=True),)


def test_a_place_changes_hands_with_the_troops_on_it():
    scenario, place = field(), {"place": "Mill", "at": (1, 5)}
    scenario.add_fact("taken", side="blue", date="1905-03-01", **place)
    scenario.add_fact("taken", side="blue", date="1905-03-01", for_good=True, **place)
    scenario.add_fact("taken", side="red", date="1905-03-01", for_good=True, **place)
    scenario.add_fact("held", side="blue", **place)
    scenario.add_fact("held", side="blue", throughout=True, **place)
    scenario.add_fact("held", side="red", throughout=True, place="Never entered, and behind red", at=(8, 0))
    game = lab.Game(scenario)
    for unit, away in (("b1", (8, 15)), ("r1", (4, 0)), ("b1", (8, 15))):
        game.step(2)
        game.edit("move", unit, to=(1, 5))
        game.edit("move", unit, to=away)
    assert values(game) == [2, 6, None, 1, 0, 1]


@pytest.mark.parametrize("rules", ["realtime", "wego"])
def test_units_that_withdraw_or_have_yet_to_come_are_not_lost(rules):
    scenario = field(rules)
    scenario.change_unit("b1", withdraws=2)
    scenario.add_unit("late", side="blue", kind="cavalry", at=(0, 15), strength=4, arrives=99)
    for part in ({}, {"formation": "Guard"}, {"kinds": ["cavalry"]}):
        scenario.add_fact("losses", side="blue", share=0.5, **part)
    for units in (["b1", "late"], ["b1", "b2"]):
        scenario.add_fact("survives", side="blue", units=units)
    game = lab.Game(scenario)
    game.edit("remove", "b2")
    assert values(game) == [1 / 8, 1 / 4, 0, 1, 0]


def test_a_crossing_stands_until_it_is_destroyed():
    scenario = field("wego")
    for name, col in (("Pontoon", 1), ("Ford", 7)):
        scenario.add_crossing((col, 3), (col, 4), side="red", name=name)
        scenario.add_fact("stands", side="red", crossing=name)
    scenario.change_unit("b1", at=(1, 4))
    game = lab.Game(scenario)
    # Defending beside an enemy's crossing demolishes it (K5).
    game.order("b1", "defend")
    assert values(game) == [0, 1]


def test_each_fact_is_inside_or_outside_and_the_report_names_those_outside():
    scenario = field()
    scenario.params["default_winner"] = "red"
    stand(scenario, (4, 12), km=3)
    stand(scenario, (4, 15), "1905-03-09", km=3)
    scenario.add_fact("winner", side="red", source="<b>Gazette</b>")
    scenario.add_fact("losses", side="blue", share=0.02, uncertainty=0.03)
    scenario.add_fact("losses", side="red", share=0.3, uncertainty=0.03)
    scenario.add_fact("taken", side="blue", place="<i>Mill</i>", at=(1, 5), date="1905-03-01")
    made = study(scenario, 2, bots=IDLE)
    table = made.against_record()
    assert list(table.inside) == [True, False, True, True, False, False]
    assert list(table.mean_km[:2]) == list(table.unmoved_km[:2]) == pytest.approx([2, 8], abs=0.02)
    assert table.simulated[1].endswith("2 games had ended")
    assert (
        "3 of 6 recorded facts (Losses of Red; <i>Mill</i> taken by Blue; Guard (Blue), 9 Mar 1905)"
        in str(made)
    )
    assert "on average 5.0 km" in str(made)
    html = made._repr_html_()
    assert "&lt;b&gt;Gazette" in html
    assert "<i>Mill" not in html


def test_the_spread_is_the_middle_of_the_games_and_a_capture_comes_as_dates():
    scenario = dated(skirmish())
    scenario.add_fact("losses", side="blue", share=0.9)
    for date in ("1905-03-01", "1905-03-02 12:00"):
        scenario.add_fact("taken", side="blue", place="Hill", at=(3, 3), date=date)
    made = study(scenario, 20)
    (_, losses), (_, early), (_, late) = made.against_record().iterrows()
    shares = made.games.losses_blue / sum(
        unit.strength for unit in made.game(0).view_at(0).pieces if unit.side == "blue"
    )
    assert [losses.low, losses["median"], losses.high] == pytest.approx(
        list(shares.quantile([0.1, 0.5, 0.9])), abs=1e-3
    )
    assert early.value == early.low == early.high == datetime(1905, 3, 1) < late.low <= late.high < late.value
    assert (early.inside, late.inside, late.matching) == (True, False, 0)
    assert early.matching >= (made.games.winner == "blue").mean() > 0


def test_every_case_is_compared_and_a_resumed_study_says_the_same(tmp_path):
    scenario = dated(skirmish())
    stand(scenario, (3, 3))
    scenario.add_fact("losses", side="red", share=1)
    options = {"vary": {"Guard": [None, lab.study.remove("Guard")]}, "path": tmp_path / "games.jsonl"}
    first, executor = study(scenario, 3, **options).against_record(), Here()
    assert list(first.Guard) == ["as it is"] * 2 + ["removed"] * 2
    assert (first.inside[2], first.simulated[2]) == (None, "Not in this scenario")
    assert study(scenario, 3, executor=executor, **options).against_record().equals(first)
    assert executor.played == 0


def test_there_is_no_comparison_without_a_record_or_from_the_middle_of_a_game():
    scenario = skirmish()
    with pytest.raises(lab.LabError, match="no record"):
        study(scenario, 1).against_record()
    scenario.add_fact("winner", side="blue")
    continued = lab.run_continuations(lab.Game(scenario), 1, executor=Here(), progress=False)
    with pytest.raises(lab.LabError, match="whole games"):
        continued.against_record()
