"""The editor's Events tab, and events on a player's screen."""

import itertools

import pytest

import lab
from tests.engine.test_events import battle, with_secrets
from tests.rules.wego.steppe import steppe
from tests.seats.designer import Designer


@pytest.fixture
def designer():
    scenario = battle()
    scenario.calendar = {"start": "1905-02-20 06:00", "minutes_per_step": 24}
    designer = Designer(scenario)
    designer.tab("events")
    return designer


def test_an_event_is_made_changed_and_undone(designer):
    scenario = designer.lab.scenario
    designer.press("Release a formation")
    designer.type("Name", "Cons", "Consent")
    designer.enter("Release", "Reserve")
    designer.enter("At", None)
    designer.enter("Only if", "enemy_near")
    designer.click((5, 15))
    designer.enter("Chance", "50")
    designer.enter("Try again", "once")
    designer.enter("Every", "10")
    designer.press("‹ Done")
    assert [(entry["text"], entry["note"]) for entry in designer.entries()] == [
        (
            "Consent",
            "Once Blue can see an enemy within 3 hexes of hex 0515, with a chance of 50%, every 10 seconds "
            "until it happens. Reserve may now move.",
        )
    ]
    before = list(scenario.events)
    designer.send(designer.entries()[0]["action"]["message"])
    assert scenario.events == []
    designer.send({"do": "undo"})
    assert scenario.events == before


def test_night_falls_at_six_and_lasts_twelve_hours(designer):
    designer.press("Night, every day")
    (event,) = designer.lab.scenario.events
    assert (event.at, event.lasts, event.every) == (30, 30, 60)


@pytest.mark.parametrize(
    ("label", "value"), [("Chance", "0"), ("Name", ""), ("Or a date", "soon"), ("Lasts", "-1")]
)
def test_a_bad_entry_is_refused_and_changes_nothing(designer, label, value):
    designer.press("Change the weather")
    before = list(designer.lab.scenario.events)
    designer.enter(label, value)
    assert designer.refusal and designer.lab.scenario.events == before


def test_no_choice_on_offer_is_refused(designer):
    designer.press("Show a message")
    designer.press("‹ Done")
    designer.press("Delay troops")
    for condition in designer.control("Only if")["choices"]:
        designer.enter("Only if", condition[0])
        for control in (c for c in designer.controls() if c.get("kind") == "choice"):
            for value, _ in itertools.islice(control["choices"], 2):
                before = list(designer.lab.scenario.events)
                designer.enter(control["label"], value)
                assert not designer.refusal, (condition, control["label"], value)
                designer.lab.scenario.events = before


def test_renaming_an_event_or_a_formation_keeps_what_names_it(designer):
    scenario = designer.lab.scenario
    scenario.add_event("Call", side="blue", bring="Reserve")
    scenario.add_event("Seen", side="red", when={"sighted": "Reserve"})
    scenario.add_event("Echo", when={"event": "Call"})
    designer.tab("plan")
    designer.enter("Formation", "Army")
    designer.press("Advance")
    designer.enter("Begin", "event")
    designer.draw((5, 10))
    designer.tab("events")
    designer.send({"do": "pick_event", "index": 0})
    designer.enter("Name", "Summons")
    designer.send({"do": "select", "units": ["b2"], "formation": "Reserve"})
    designer.send({"do": "set_formation", "name": "name", "value": "Guard"})
    call, seen, echo = scenario.events
    assert (call.bring, seen.when.sighted) == ("Guard", "Guard")
    assert echo.when.event == scenario.directives[0].when.event == "Summons"


def test_other_rules_keep_an_event_at_its_point_of_the_battle():
    scenario = steppe(("b", "infantry", (5, 22)), supplied=False, turns=10)
    scenario.add_event("Fog", at=5, weather="fog", lasts=1)
    designer = Designer(scenario)
    designer.tab("story")
    designer.enter("Rules", "realtime")
    length = scenario.params["time_limit"]
    assert (scenario.events[0].at, scenario.events[0].lasts) == (length / 2, length / 10)


@pytest.mark.parametrize(("bot", "news"), [("blue", "Ambush: Hush Foe may now move.\n"), ("red", "")])
def test_a_player_is_shown_his_own_news_and_the_weather(bot, news):
    game = lab.Game(with_secrets(), bots={bot: "idle"})
    player = Designer(game)
    assert player.frame["status"]["sky"] is None
    game.step(3)
    assert player.frame["notice"]["text"] == f"{news}Fog: sight 25%, movement 90%, fire 50%."
    assert player.frame["status"]["sky"] == {"name": "Fog", "effects": "sight 25%, movement 90%, fire 50%"}
