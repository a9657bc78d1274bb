import re

import pytest

import lab
from lab.engine.places import parted
from lab.engine.state import Event
from lab.seats.rights import Role
from lab.story import despatches as writing
from lab.story.despatches import Despatch, weightiest
from lab.story.lines import Line
from lab.story.log import told
from tests.rules.wego.steppe import BLANK, loaded, steppe, turn
from tests.seats.pages import Page
from tests.story.battles import crossing, firefight


def test_a_despatch_says_what_changed_and_why_in_each_readers_own_terms():
    game = crossing()
    game.step(40)
    [blue], [red], [umpire] = (lab.despatches(game, side) for side in ("blue", "red", None))
    assert str(blue.lines[0]) == (
        "Our Guards attacked the enemy’s Rifles at Mill, and drove the defenders out. "
        "We had the numbers, and the enemy came under bombardment."
    )
    assert red.lines[0].text.startswith("The enemy’s Guards attacked our Rifles at Mill")
    assert umpire.lines[0].text.startswith("Blue’s Guards attacked Red’s Rifles at Mill")


def test_a_side_that_is_called_by_an_adjective_is_no_subject():
    sides = {"blue": lab.Side(edge="south", name="Soviet", colour="#224488"), "red": "north"}
    scenario = lab.Scenario(BLANK.with_label((4, 9), "Mill", "hamlet"), "wego", sides)
    scenario.add_unit("b", side="blue", kind="infantry", at=(4, 10), name="Guards")
    scenario.add_unit("r", side="red", kind="infantry", at=(4, 9), name="Rifles")
    game = turn(loaded(scenario, fire=1), ("b", "fire", (4, 9)), ("r", "hold_fire", None))
    line = lab.despatches(game)[0].lines[0]
    assert line.text.startswith("The Soviet Guards fired on Red’s Rifles at Mill.")
    assert line.why.startswith("The Soviets did most harm")
    news = Event(1, "outcome", "Soviet took Soviet bridge. Soviet won.", {}, None)
    assert told(game.rules, news) == "The Soviets took Soviet bridge. The Soviets won."


def test_each_turn_that_has_ended_has_a_despatch():
    game = firefight()
    game.step_phase()
    written = lab.despatches(game, "blue")
    assert [each.title for each in written] == ["Turn 1", "Turn 2", "Turn 3", "Turn 4"]
    assert [line.text for line in written[2].lines] == [
        "Our Guards fired on the enemy’s Rifles at Mill. The enemy lost 1 strength, and we lost none.",
        "Suppressed, and about to flee: the enemy’s Rifles.",
    ]


def test_stray_shots_at_an_objective_come_after_a_fight_that_cost_something():
    far = [(f"b{n}", "infantry", (n, 28)) for n in range(10, 18)]
    pairs = [("b", "infantry", (4, 10)), ("r", "infantry", (4, 9)), ("bg", "artillery", (14, 15))]
    board = BLANK.with_label((4, 9), "Mill", "hamlet").with_label((14, 9), "Ford", "hamlet")
    scenario = steppe(*pairs, ("r2", "infantry", (14, 9)), *far, board=board)
    scenario.add_site("objective", at=(14, 9), side="blue")
    game = loaded(scenario, fire=[1, 1, 1, 6, 6, 6, 6, 6])
    turn(game, ("b", "fire", (4, 9)), ("bg", "bombard", (14, 9)))
    fights = [line for line in lab.despatches(game)[0].lines if line.topic == "fight"]
    assert [(line.hex, "lost" in line.text) for line in fights] == [("0409", True), ("1409", False)]


def test_losses_in_the_air_have_a_line():
    game = loaded(steppe(("ba", "aircraft", None, {"card": "fighter"}), ("ra", "aircraft", None)), dogfight=1)
    turn(game, ("ba", "intercept", None), ("ra", "scout", (4, 9)))
    [line] = [line for line in lab.despatches(game, "blue")[0].lines if line.topic == "air"]
    assert line.text == "There was fighting in the air. We lost 1 strength, and the enemy 3."
    assert game.view("blue").events[line.fight].data["way"] == "dogfight"


def test_a_shaken_formation_weighs_by_its_size_and_its_chief_reads_of_it_when_the_report_comes():
    left = [(key, "infantry", at, {"formation": "Left"}) for key, at in (("b", (4, 10)), ("b2", (4, 12)))]
    game = loaded(steppe(*left, ("r", "infantry", (4, 9)), halt_losses=0.01), fire=1)
    game.commanders.appoint({"blue/": "Ann", "blue/Left": "Bo", "red/": "Di"}, 30)
    turn(game, ("b", "hold_fire", None), ("r", "fire", (4, 10)))
    turn(game, ("r", "hold_fire", None))
    view, (first, _) = game.view_at(0, "blue"), lab.despatches(game, "blue")
    army, left = (sum(u.strength for u in view.pieces if u.side == "blue" and u.id != k) for k in ("", "bq"))
    lost = next(e.data["loss"] for e in game.view("blue").events if e.kind == "fire")
    [shaken] = [line for line in first.lines if line.topic == "morale"]
    assert shaken.weight == pytest.approx(0.03 + (left - lost) / army)
    reports = [
        [line.text for line in d.lines if line.topic == "report"] for d in lab.despatches(game, "blue/")
    ]
    assert reports == [[], [f"Left reports, from Turn 1: {shaken.text}"]]


def test_the_three_moments_are_the_weightiest_but_not_three_of_a_kind():
    weights = [("fight", 0.3), ("fight", 0.25), ("fight", 0.2), ("march", 0.9), ("objective", 0.1)]
    lines = [Line(topic, "", "", weight, day) for day, (topic, weight) in enumerate(weights)]
    days = [Despatch("", "", line.time - 1, line.time, (line,), "") for line in lines]
    # The third fight counts 0.2 × 0.6 × 0.6 = 0.072, and a march is no moment.
    assert [line.time for line in weightiest(days)] == [0, 1, 4]


def test_a_whole_game_is_told_by_days_in_place_names_and_ends_with_its_moments(tutorial):
    game = lab.Game(tutorial, 1, list(tutorial.sides))
    game.run()
    page = Page(game, Role.local("japan"))
    story = page.send("story", on=True)["story"]
    assert [each["title"] for each in story["despatches"]][:2] == ["1 March 1905", "2 March 1905"]
    assert any("took Sujiatun" in moment["text"] for moment in story["moments"])
    told = [line["text"] for each in story["despatches"] for line in each["lines"]]
    told += [entry["text"] for entry in page.seat.frame()["log"]]
    assert [text for text in told if re.search(r"\b\d{4}\b", text)] == []
    # Going to a moment keeps the others a click away.
    assert page.send("seek", stop=story["moments"][0]["stop"])["story"] == story


def test_nothing_is_written_until_somebody_reads_it_and_then_only_once(monkeypatch):
    periods, write = [], writing.write
    monkeypatch.setattr(writing, "write", lambda period: periods.append(period.after.time) or write(period))
    page = Page(firefight(), Role.local("blue"))
    assert (page.send("step")["story"], periods) == (None, [])
    page.send("story", on=True)
    page.send("step")
    assert periods == [1, 2, 3, 4, 5, 6]


def test_a_branch_has_despatches_of_its_own():
    game = firefight()
    page = Page(game, Role.local("blue"))
    before = page.send("story", on=True)["story"]["despatches"]
    game.seek(2)
    game.order("b", "move", to=(4, 13))
    after = page.send("step")["story"]["despatches"]
    assert (len(after), after[:2]) == (3, before[:2])
    assert "fired on the enemy" not in str(after[2])


def test_the_log_groups_rounds_and_finds_a_place_by_name_or_number():
    page = Page(firefight(), Role.local("blue"))
    rounds = [entry for entry in page.seat.frame()["log"] if entry["combat"]]
    assert [entry["fight"] for entry in rounds[:2]] == [rounds[0]["index"]] * 2
    for words in ("AT MILL:", "0409"):
        page.send("find_in_log", text=words)
        assert "Guards fired on Rifles at Mill: 1 strength lost." in [
            e["text"] for e in page.seat.frame()["log"]
        ]


def test_a_fight_leaves_the_game_where_it_is_and_playing_on_closes_it():
    game = firefight()
    page = Page(game, Role.local("blue"))
    index = next(entry["index"] for entry in page.seat.frame()["log"] if entry["combat"])
    page.send("select", units=["b"])
    frame = page.send("engagement", index=index)
    assert (frame["engagement"]["number"], frame["selected"], game.time) == (1, [], 4)
    assert page.send("engagement", index=index, step=99)["engagement"]["step"]["title"] == "The retreat"
    assert page.send("step")["engagement"] is None


def test_a_number_does_not_run_into_a_distance():
    assert parted("It shelled company 1 6 km south of Mill") == "It shelled company 1, 6 km south of Mill"


def test_an_unknown_side_is_refused():
    with pytest.raises(lab.BadInputError, match="green"):
        lab.despatches(firefight(), "green")
