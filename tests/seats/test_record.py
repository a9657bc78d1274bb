"""The record, the verdict and By the book, as a page meets them."""

import pytest
from playwright.sync_api import expect

import lab
from lab.lessons.debrief import debrief
from lab.scenario.placements import Mission
from lab.seats.rights import Role
from tests.browser import LabPage
from tests.seats.designer import Designer
from tests.study.skirmish import study
from tests.study.test_record import IDLE, field, stand


def labels(frame):
    return [shape["label"]["text"] for shape in frame["graphics"] if "label" in shape]


def test_the_overlay_shows_the_nearest_recorded_date_in_play_and_in_review(sit):
    scenario = field()
    stand(scenario, (4, 11), "1905-03-01 02:00")
    stand(scenario, (4, 5), "1905-03-02")
    game = lab.Game(scenario)
    page = sit(game, Role.local("red"))
    assert labels(page.frame) == []
    assert labels(page.send("overlay", name="record", on=True)) == ["Guard, really, 1 Mar, 02:00"]
    game.run()
    assert labels(page.look()) == ["Guard, really, 2 Mar"]
    assert labels(page.send("seek", stop=3)) == ["Guard, really, 1 Mar, 02:00"]
    plain = sit(lab.Game(field()), Role.local("red"))
    plain.send("overlay", name="record", on=True)
    assert "no overlay" in plain.refusal


def test_the_designer_adds_changes_and_deletes_a_fact():
    scenario = field()
    designer = Designer(scenario)
    designer.tab("story")
    designer.enter("Add a fact", "position")
    designer.enter("Or a hex", "0205")
    designer.enter("Source", "Gazette")
    designer.enter("Date", "soon")
    assert "write a date as" in designer.refusal
    [fact] = scenario.record
    assert (fact.formation, fact.date, fact.source) == ("Guard", "1905-03-01", "Gazette")
    assert scenario.board.hex_at(lon=fact.lon, lat=fact.lat) == (2, 5)
    designer.send({"do": "select", "units": ["b1", "b2"], "formation": "Guard"})
    designer.send({"do": "set_formation", "name": "name", "value": "Life Guard"})
    assert scenario.record[0].formation == "Life Guard"
    designer.tab("story")
    designer.press("Delete this fact")
    assert scenario.record == ()
    designer.send({"do": "undo"})
    assert len(scenario.record) == 1
    for kind in ("taken", "held", "losses", "winner", "survives", "stands"):
        designer.enter("Add a fact", kind)
        assert scenario.record[-1].kind == kind


def judged(supplied=True):
    """Red wins when time runs out, and decisively if Blue is out of supply: this board has no railway."""
    scenario = field()
    scenario.params.update({"default_winner": "red", "decisive_losses": 0.5, "edge_supply": supplied})
    return scenario


@pytest.mark.parametrize(("supplied", "verdict"), [(True, "marginal"), (False, "decisive")])
def test_both_sides_are_told_the_true_verdict_at_the_end(sit, supplied, verdict):
    game = lab.Game(judged(supplied))
    assert game.verdict == game.view("red").verdict == ""
    game.run()
    assert {game.verdict, *(game.view(side).verdict for side in ("red", "blue", None))} == {verdict}
    assert game.view("blue").events[-1].text.endswith(f"Red won. The victory is {verdict}.")
    assert (
        sit(game, Role.local("red")).frame["status"]["outcome"]["title"]
        == f"{verdict.capitalize()} victory for Red"
    )


def test_a_study_counts_verdicts_where_the_rules_give_them():
    made = study(judged(), 2, bots=IDLE)
    assert list(made.games.verdict) == ["marginal"] * 2
    assert "Red’s victories: 2 marginal" in str(made)
    assert "verdict" not in study(judged().by_the_book(), 1, bots=IDLE).games


@pytest.mark.parametrize(
    ("supplied", "at_least", "achieved"),
    [(True, "marginal defeat", True), (False, "marginal defeat", False), (True, "marginal victory", False)],
)
def test_a_mission_can_ask_for_a_result(supplied, at_least, achieved):
    scenario = judged(supplied)
    goal = {"target": scenario.board.lon_lat((4, 12)), "radius": 9, "share": 0.1, "at_least": at_least}
    scenario.set_mission(Mission(side="blue", formation="Guard", briefing="", goal="", **goal))
    game = lab.Game(scenario)
    game.run()
    result = debrief(scenario.mission, game.view_at(0, "blue"), game.view("blue"))
    assert result.achieved == achieved
    assert f"no worse than a {at_least}" in result.lines[1]


def test_by_the_book_switches_off_only_the_added_rules_and_is_offered_only_where_there_are_any(sit):
    scenario = field()
    scenario.params.update({"step_losses": True, "shaken_at.red": 0.3, "edge_supply": False, "sight": 7})
    page = sit(lab.Game(scenario), Role.local())
    assert page.send("menu", scenario="")["menu"]["addedRules"] == ["edge supply", "step losses", "shaken at"]
    page.send("new", scenario="", humans=["blue"], hotSeat=False, seed="1", variants={}, byTheBook=True)
    assert page.send("menu", scenario="")["menu"]["addedRules"] == []
    assert dict(scenario.by_the_book().params) == dict(field().params) | {"sight": 7}
    assert scenario.params["step_losses"]


def test_by_the_book_there_is_no_weather_but_troops_still_come():
    scenario = field()
    scenario.add_event("Dusk", at=2, light="night")
    scenario.add_event("Storm", at=1, weather="dust storm")
    scenario.add_event("March", side="blue", when={"event": "Storm"}, release="Guard")
    plain = scenario.by_the_book()
    assert [(event.name, event.weather) for event in plain.events] == [("Storm", None), ("March", None)]
    assert plain.name == plain.by_the_book().name == "Untitled scenario, by the book"


def test_the_record_on_the_map_in_a_replay_and_in_the_study_panel(notebook_with, jupyter):
    scenario, folder = field(), jupyter[2]
    scenario.add_fact(
        "position",
        side="blue",
        formation="Guard",
        date="1905-03-01",
        at=(2, 6),
        uncertainty_km=3,
        source="<b>Map",
    )
    scenario.save(folder / "recorded.json")
    start = "import lab\ngame = lab.Game(lab.load_scenario('recorded.json'))\nlab.show(game)"
    notebook = notebook_with(start)
    notebook.run_cell(0)
    notebook.python("str(lab.export_game(game, 'recorded.html'))")
    replay = notebook.page.context.new_page()
    replay.set_content((folder / "recorded.html").read_text())
    live = notebook.lab()
    for shown in (LabPage(replay, replay.locator(".sl-lab")), live):
        shown.page.bring_to_front()
        expect(shown(".sl-graphic-label")).to_have_count(0)
        shown.root.get_by_text("The record", exact=True).click()
        shown.page.mouse.move(*shown.middle(shown(".sl-graphic-label")))
        expect(shown(".sl-tip")).to_contain_text("give or take 3 km.Source: <b>Map.")
    live.button("Game…").click()
    live.button("Study balance…").click()
    live(".sl-st-number").first.fill("1")
    live.button("Run").click()
    live.button("Against the record").click()
    expect(live(".sl-fact-table tbody tr")).to_contain_text(["Guard (Blue), 1 Mar 1905"], timeout=90_000)
