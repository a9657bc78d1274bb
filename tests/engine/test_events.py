"""Events in a game: when they come, what they do, and who learns of them."""

import pickle

import pytest

import lab
from tests.rules.realtime.field import attacker, events, field, inf, where
from tests.rules.wego.steppe import shots, steppe

ARMY, RESERVE, FOE = {"formation": "Army"}, {"formation": "Reserve"}, {"formation": "Foe"}


def battle(make=field, **params):
    return make(
        ("b", "infantry", (5, 22), ARMY),
        ("b2", "infantry", (9, 26), RESERVE),
        ("b3", "infantry", (12, 29), {"formation": "Train", "arrives": 4}),
        ("r", "infantry", (5, 3), FOE),
        **params,
    )


def times(game, side=None):
    return [event.time for event in events(game, "event", side)]


def skies(game, steps):
    names = [game.view("red").weather.name]
    for _ in range(steps):
        game.step()
        names.append(game.view("red").weather.name)
    return names


both_rules = pytest.mark.parametrize("make", [field, steppe])


@both_rules
def test_the_weather_and_the_light_come_and_go(make):
    scenario = battle(make)
    scenario.add_event("Rain", at=1, weather="rain")
    scenario.add_event("Fog", at=2, weather="fog", lasts=1)
    scenario.add_event("Night", at=2, light="night", lasts=1, every=3)
    game = lab.Game(scenario)
    assert skies(game, 6) == ["clear day", "rain", "fog, night", "rain", "rain", "rain, night", "rain"]
    game.seek(2)
    # 25% × 30%, 90% × 60% and 50% × 50%.
    assert game.view("blue").weather[1:] == (0.075, 0.54, 0.25)
    assert events(game, "weather", "blue")[-1].text == "Fog, night: sight 8%, movement 54%, fire 25%."


def test_a_game_that_starts_late_finds_the_nights_in_step_and_old_messages_gone():
    scenario = battle()
    scenario.add_event("Night", at=2, light="night", lasts=3, every=10)
    scenario.add_event("Fog", at=3, weather="fog", lasts=2, message="Long ago")
    scenario.start_time = 23
    game = lab.Game(scenario)
    assert (skies(game, 3), times(game)) == (["night", "night", "clear day", "clear day"], [])


@both_rules
def test_a_game_that_opens_in_fog_remembers_no_clear_view(make):
    scenario = make(("b", "infantry", (5, 12)), ("r", "infantry", (5, 10)), fog=True)
    assert lab.Game(scenario).view("blue").piece("r")
    scenario.add_event("Murk", weather="fog", light="night")
    view = lab.Game(scenario).view("blue")
    assert (view.piece("r"), view.markers) == (None, [])


@both_rules
def test_sight_shrinks_and_returns_with_the_fog(make):
    scenario = make(("b", "infantry", (5, 12)), ("r", "infantry", (5, 10)), fog=True)
    scenario.add_event("Murk", at=1, weather="fog", light="night", lasts=1)
    game, seen = lab.Game(scenario), []
    for _ in range(2):
        game.step()
        seen.append(bool(game.view("blue").piece("r")))
    assert seen == [False, True]


def test_repeating_ends_at_its_limit():
    scenario = battle()
    scenario.add_event("Bell", at=2, every=3, until=8)
    game = lab.Game(scenario)
    game.step(15)
    assert times(game) == [2, 5, 8]


def test_chance_is_as_stated_and_tried_once_unless_it_repeats():
    scenario = battle()
    scenario.add_event("Often", every=1, chance=0.25)
    for n in range(100):
        scenario.add_event(f"Once {n}", at=1, chance=0.5)
    scenario.add_event("In the end", every=1, chance=0.2, once=True)
    game = lab.Game(scenario)
    game.step(399)
    names = [event.data["event"] for event in events(game, "event")]
    # Each within four standard deviations.
    assert 65 <= names.count("Often") <= 135
    assert 30 <= sum(name.startswith("Once") for name in names) <= 70
    assert names.count("In the end") == 1


def test_events_leave_the_dice_of_combat_alone():
    scenario = field(attacker("b", (5, 11)), inf("r", (5, 10)))
    plain = lab.Game(scenario, 3)
    scenario.add_event("Rumour", every=1, chance=0.5)
    eventful = lab.Game(scenario, 3)
    plain.step(60), eventful.step(60)
    assert times(eventful) and events(eventful, "melee") == events(plain, "melee") != []


@both_rules
def test_a_place_taken(make):
    scenario = battle(make)
    scenario.add_event("Ours", side="blue", when={"taken": (5, 21)})
    scenario.add_event("Theirs", side="red", when={"taken": (5, 21)})
    game = lab.Game(scenario)
    game.step(2)
    game.order("b", "move", to=(5, 21))
    while where(game, "b") != (5, 21):
        assert not times(game)
        game.step()
    assert [(e.time, e.text) for e in events(game, "event")] == [(game.time, "Ours.")]


@pytest.mark.parametrize(
    "when", [{"sighted": "r"}, {"sighted": "Foe"}, {"sighted": ""}, {"enemy_near": (5, 3), "radius": 30}]
)
def test_a_sighting_goes_by_what_the_side_sees(when):
    scenario = battle(fog=True)
    scenario.add_event("Seen", side="blue", when=when)
    scenario.add_event("Not seen", side="blue", when={"sighted": "rq"})
    game = lab.Game(scenario)
    game.step(3)
    game.edit("move", "r", to=(5, 20))
    game.step(3)
    assert times(game) == [4]


@both_rules
def test_losses_count_the_fallen_and_not_those_who_leave(make):
    units = [(f"b{i}", "infantry", (3 * i, 25), {**ARMY, "strength": 2}) for i in range(4)]
    scenario = make(*units, ("r", "infantry", (5, 3)))
    scenario.change_unit("b0", withdraws=1)
    scenario.change_unit("b1", withdraws=1)
    scenario.add_event("Bled", side="blue", formation="Army", when={"losses": 0.25})
    game = lab.Game(scenario)
    game.step(2)
    assert times(game) == []
    for unit, at in (("r1", (6, 24)), ("r2", (6, 26))):
        game.edit("add", unit, side="red", kind="infantry", at=at, strength=6)
        game.order(unit, "attack", to=(6, 25)) if make is field else game.order(unit, "fire", target=(6, 25))
    while sum(unit.strength for unit in game.view().pieces if unit.formation == "Army") > 2:
        assert not times(game) and not game.outcome
        if make is steppe:
            game.give([lab.Order(unit, "fire", target=(6, 25)) for unit in ("r1", "r2")])
        game.step()
    assert times(game) == [game.time]


@both_rules
def test_troops_are_brought_and_delayed(make):
    scenario = battle(make)
    scenario.change_unit("b2", name="The Guard")
    scenario.add_event("Call", side="blue", at=2, bring="b2")
    scenario.add_event("Mud", side="blue", at=1, delay="Train", by=3)
    scenario.add_event("Too late", side="blue", at=1, delay="Army", by=3)
    game = lab.Game(scenario)
    with pytest.raises(lab.IllegalOrderError, match="not in play yet"):
        game.order("b2", "move", to=(9, 20))
    game.step(8)
    assert [(e.time, e.data["unit"]) for e in events(game, "arrival")] == [(3, "b2"), (7, "b3")]
    assert [event.text for event in events(game, "event", "blue")] == [
        f"Mud: Delayed by 3 {game.rules.step_name}s: Train.",
        "Call: On the way: The Guard.",
    ]
    assert (where(game, "b"), where(game, "b2")) == ((5, 22), (9, 26))


@both_rules
def test_a_held_formation_moves_only_once_released(make):
    scenario = battle(make)
    scenario.add_event("Consent", side="blue", at=3, release="Reserve")
    game = lab.Game(scenario)
    game.step()
    with pytest.raises(
        lab.IllegalOrderError, match=r"b2 cannot move until the release of Reserve\. Consent: "
    ):
        game.order("b2", "move", to=(9, 20))
    assert game.view("blue").why("b2")[0].question == "Why held?"
    game.direct("blue", "Reserve", "advance", to=(2, 26))
    game.direct("blue", "Reserve", "advance", to=(9, 15))
    game.direct("blue", "Reserve", "withdraw", line=[(9, 29)], start=500)
    game.step(2)
    assert where(game, "b2") == (9, 26)
    game.step(30 if make is field else 2)
    assert where(game, "b2").row < 26
    directives = [(d.kind, d.hexes[-1], d.began is not None) for d in game.view("blue").directives]
    assert directives == [("withdraw", (9, 29), False), ("advance", (9, 15), True)]


def test_a_bots_held_unit_fires_but_does_not_assault_or_move():
    scenario = steppe(("b", "infantry", (5, 11), RESERVE), ("r", "infantry", (5, 10), {"strength": 1}))
    scenario.add_objective((5, 2), attacker="blue")
    scenario.add_event("Consent", side="blue", at=9, release="Reserve")
    with pytest.raises(lab.IllegalOrderError, match="until the release of Reserve"):
        lab.Game(scenario).order("b", "assault", target=(5, 10))
    game = lab.Game(scenario, bots=["blue"])
    game.step(4)
    assert shots(game) and where(game, "b") == (5, 11)


def test_a_bot_follows_its_plan_once_released_and_on_an_event():
    scenario = battle()
    scenario.add_event("Consent", side="blue", at=40, release="Reserve")
    scenario.add_event("Signal", side="blue", at=20, surprise=True)
    scenario.add_directive("blue", "Reserve", "advance", to=(9, 10))
    scenario.add_directive("blue", "Army", "advance", to=(5, 12), when={"event": "Signal"})
    game = lab.Game(scenario, bots=["blue"])
    game.step(60)
    began = {
        e.data["formation"]: e.time for e in events(game, "directive") if e.data["directive"] == "advance"
    }
    assert 20 <= began["Army"] < 40 <= began["Reserve"]


def with_secrets():
    scenario = battle(fog=True)
    scenario.add_event("Ambush", side="red", at=2, release="Foe", weather="fog", lasts=3, message="Hush")
    scenario.add_event("Bled", side="red", when={"losses": 0.5}, secret=False)
    scenario.add_event("Storm", at=8, weather="dust storm", surprise=True)
    return scenario


def test_a_side_learns_nothing_of_the_enemys_events_but_the_weather():
    scenario = with_secrets()
    game = lab.Game(scenario)
    scenario.events[0] = battle().add_event("Fog", at=2, weather="fog", lasts=3, surprise=True)
    other = lab.Game(scenario)
    for _ in range(6):
        told, otherwise = game.view("blue").to_dict(), other.view("blue").to_dict()
        assert otherwise.pop("event_progress", {}).keys() <= {"Fog"}
        assert told == otherwise
        game.step(), other.step()
    assert [event.name for event in game.view("blue").rules.setting.events] == ["Bled"]
    assert events(game, "event", "red")[0].text == "Ambush: Hush Foe may now move."
    for name in ("Ambush", "Storm", "Nothing"):
        with pytest.raises(lab.IllegalOrderError, match="There is no event"):
            game.direct("blue", "Army", "reserve", when={"event": name})


def test_a_side_imagines_only_the_events_that_it_foresees():
    game = lab.Game(with_secrets())
    for side, expected in (("red", "fog"), ("blue", "clear day")):
        future = game.view(side).imagine()
        future.step(2)
        assert future.view(side).weather.name == expected
        future.step(8)
        assert future.view(side).weather.name == "clear day"


def test_imagining_with_the_games_seed_does_not_foresee_its_luck():
    scenario = battle()
    scenario.add_event("Showers", every=1, chance=0.5, weather="rain", lasts=1)
    game = lab.Game(scenario, 7)
    assert skies(game.view("red").imagine(7), 40) != skies(game, 40)


@both_rules
def test_a_save_a_copy_and_a_branch_go_on_as_the_game_does(make, tmp_path):
    scenario = battle(make)
    scenario.add_event("Showers", every=1, chance=0.5, weather="rain", lasts=1, message="Wet")
    scenario.add_event("Consent", side="blue", at=5, release="Reserve")
    scenario.add_event("Mud", side="blue", at=1, delay="Train", by=2)
    game = lab.Game(scenario, 5)
    game.step(3)
    twins = [lab.load_game(game.save(tmp_path / "game.json")), pickle.loads(pickle.dumps(game))]
    game.step(4)
    for twin in twins:
        twin.step(4)
        assert twin.view().to_dict() == game.view().to_dict()
    said = times(game)
    game.seek(3)
    assert game.view("blue").why_held(game.view().piece("b2"))
    game.order("b", "move", to=(5, 21))
    game.step(4)
    assert (len(game.branches), times(game)) == (2, said)
