import pytest

import lab
from lab.study import remove, strength_range
from tests.study.skirmish import BOTS, Here, skirmish, study

SMALL = {"trials": 12, "games": 5, "check": 40, "bots": BOTS, "progress": False}


def lopsided():
    """The skirmish is about even, and Blue's quality is the one thing that was spoilt."""
    scenario = skirmish()
    scenario.params["quality.blue"] = 0.2
    return scenario


RANGES = {"hill_attack": (0.3, 1.0), "quality.blue": (0.1, 3), "frozen_rivers": [False, True]}


def test_the_search_recovers_the_planted_value_changes_nothing_else_and_resumes(tmp_path):
    scenario = lopsided()
    with pytest.warns(lab.LabWarning, match="interrupted"):
        cut = lab.balance(scenario, RANGES, executor=Here(stop_after=40), path=tmp_path, **SMALL)
    with pytest.raises(lab.LabError, match="not finished"):
        _ = cut.scenario
    executor = Here()
    found = lab.balance(scenario, RANGES, executor=executor, path=tmp_path, **SMALL)
    assert executor.played == found.done - cut.done < found.done
    assert list(found.values) == ["quality.blue"]
    assert found.changes == [f"Quality (Blue): 0.2 → {found.values['quality.blue']:g}"]
    assert (scenario.params["quality.blue"], len(found.trials)) == (0.2, 12)
    # The trials had the seeds 0 to 4, and the best of them 5 to 24.
    assert found.check.seeds == range(25, 65)
    assert found.check.win_rates.rate[0] < 0.1
    assert 0.2 < study(found.scenario, 40, seed=1000).win_rates.rate[0] < 0.8


def test_it_aims_at_the_record():
    scenario = lopsided()
    scenario.add_fact("winner", side="blue")
    ranges = {"Garrison": strength_range("Garrison", 0.1, 1.2), "quality.blue": (0.2, 5)}
    found = lab.balance(
        scenario, ranges, "record", executor=Here(), **SMALL | {"trials": 6, "games": 2, "check": 10}
    )
    before, after = found.check.against_record().matching
    assert before < 0.2 < 0.7 < after
    assert f"match to the record is {after:.0%}, against {before:.0%}" in found.verdict


def test_it_says_so_when_nothing_helps():
    found = lab.balance(
        lopsided(),
        {"hill_attack": (0.3, 1.0)},
        executor=Here(),
        **SMALL | {"trials": 2, "games": 2, "check": 12},
    )
    assert found.changes == []
    assert found.verdict.startswith("No change did clearly better")
    assert found.verdict.endswith("That is not even. More trials or wider ranges may do better.")


def test_values_that_cannot_go_together_only_spoil_their_trial():
    ranges = {"Gone": [None, remove("Reserve")], "Reserve": strength_range("Reserve", 1.5, 3)}
    small = SMALL | {"trials": 6, "games": 1, "check": 1}
    trials = lab.balance(lopsided(), ranges, executor=Here(), **small).trials
    assert set(trials.Gone) == {"as it is", "removed"}
    assert list(trials.miss == 1) == list(trials.Gone == "removed")


@pytest.mark.parametrize(
    ("ranges", "options", "message"),
    [
        ({"hold_seconds": (5, 20)}, {}, "The rule book gives hold_seconds"),
        (RANGES, {"goal": "record"}, "no record"),
        (RANGES, {"goal": "fair"}, "fair"),
        (RANGES, {"trials": 0}, "from 1 to 256"),
        (RANGES, {"games": 10**6}, "50,000 games"),
    ],
)
def test_bad_searches_are_refused(ranges, options, message):
    with pytest.raises(lab.BadInputError, match=message):
        lab.balance(skirmish(), ranges, **options)
