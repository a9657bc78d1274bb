import pytest

import lab
from tests.study.skirmish import BOTS, Here, skirmish, study

VARY = {"table": ["d12", "d6"]}


def test_an_interrupted_study_keeps_its_games_in_pairs_and_resumes_from_memory_or_its_file(tmp_path):
    path, whole = tmp_path / "study.jsonl", study(vary=VARY).games
    with pytest.warns(lab.LabWarning, match="interrupted after 4 of 8"):
        cut = study(vary=VARY, executor=Here(stop_after=4), path=path)
    assert cut.games.equals(whole.loc[[0, 1, 4, 5]])
    copy = tmp_path / "copy.jsonl"
    copy.write_bytes(path.read_bytes())
    first, second, third = Here(), Here(), Here()
    assert cut.resume(first, progress=False).games.equals(whole)
    assert study(vary=VARY, executor=second, path=copy).games.equals(whole)
    assert len(study(games=5, vary=VARY, executor=third, path=path).games) == 10
    assert (first.played, second.played, third.played) == (4, 4, 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_line_cut_off_costs_only_its_own_game(tmp_path, encoding):
    path, again, never = tmp_path / "study.jsonl", Here(), Here()
    whole = study(path=path).games
    path.write_text(path.read_text()[:-20], encoding=encoding, newline="\r\n")
    with pytest.warns(lab.LabWarning, match="cut off"):
        assert study(path=path, executor=again).games.equals(whole)
    assert study(path=path, executor=never).games.equals(whole)
    assert (again.played, never.played) == (1, 0)


def marching(code="(3, 3)", row=3):
    """A bot as a notebook cell defines it."""
    cell = {"lab": lab, "ROW": row, "__name__": "__main__"}
    exec(f"def bot(view):\n    return [lab.Order('b1', 'attack', to={code})]", cell)
    return {**BOTS, "blue": cell["bot"]}


def weaker():
    scenario = skirmish()
    scenario.change_unit("r1", strength=5)
    return scenario


@pytest.mark.parametrize(
    "other",
    [
        {"seed": 1},
        {"vary": VARY},
        {"scenario": weaker()},
        {"bots": BOTS},
        {"bots": marching("(2, ROW)")},
        {"bots": marching("(3, ROW)", row=2)},
    ],
)
def test_the_file_of_another_study_is_refused_and_left_as_it_was(tmp_path, other):
    path, same = tmp_path / "study.jsonl", Here()
    study(games=1, path=path, bots=marching("(3, ROW)"))
    before = path.read_bytes()
    with pytest.raises(lab.LabError, match="holds another study"):
        study(**{"games": 1, "path": path, "bots": marching("(3, ROW)")} | other)
    assert path.read_bytes() == before
    study(games=1, path=path, bots=marching("(3, ROW)"), executor=same)
    assert same.played == 0


def test_a_file_that_is_no_study_is_not_overwritten(tmp_path):
    path = skirmish().save(tmp_path / "mine.json")
    with pytest.raises(lab.LabError, match="not a Scenario Lab study"):
        study(path=path)
    assert lab.load_scenario(path).name == "Skirmish"
