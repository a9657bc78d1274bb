"""Commanding formations from a seat."""

import pytest

import lab
from lab.engine.registry import find_rules
from lab.scenario.directives import KINDS, Condition
from lab.seats.rights import Role
from tests.seats.pages import BOARD, RULES, cell, record

pytestmark = pytest.mark.parametrize("rules", RULES)


def armies(rules, bots=()):
    """Blue's army has two corps. A brigade of red's, which is part of a secret army, is in sight."""
    scenario = lab.Scenario(BOARD, rules, {"blue": "south", "red": "north"})
    for n in range(4):
        scenario.add_unit(f"b{n}", side="blue", kind="infantry", at=(2 + n, 36), formation="Army")
    scenario.add_formation("Left", side="blue", parent="Army", units=["b0", "b1"])
    scenario.add_formation("Right", side="blue", parent="Army", units=["b2", "b3"])
    scenario.add_unit("picket", side="red", kind="infantry", at=(6, 35), formation="Screen")
    scenario.add_unit("lurker", side="red", kind="infantry", at=(4, 1), formation="Ambush")
    scenario.add_formation("Screen", side="red", parent="Secret army")
    scenario.add_objective((4, 20), attacker="blue")
    scenario.add_directive("blue", "Army", "attack", to=(4, 20), reason="The <b>prize</b> is open.")
    return lab.Game(scenario, bots=bots)


def choose(page, formation):
    units = [counter["id"] for counter in page.frame["counters"] if formation in counter["chain"]]
    return page.send("select", units=units, formation=formation)


def draw(page, formation, kind, *hexes, **options):
    choose(page, formation)
    page.send("choose_directive", kind=kind)
    for name, value in options.items():
        page.send("directive_option", name=name, value=value, kind="choice")
    return page.send("draw", cells=[cell(where) for where in hexes])


def labels(frame, part="graphics"):
    return {shape["label"]["text"]: shape["label"]["tip"] for shape in frame[part] if "label" in shape}


def entries(frame):
    return [item for item in frame["panel"]["form"][0]["items"] if item["type"] == "entry"]


def test_a_drag_is_previewed_and_then_becomes_a_directive_of_a_few_points(sit, rules):
    game = armies(rules)
    page = sit(game, Role.player("blue"))
    assert choose(page, "Left")["panel"]["title"] == "Left"
    way = [(2, row) for row in range(36, 26, -1)] + [(col, 27) for col in range(3, 8)]
    page.send("choose_directive", kind="attack")
    before = record(game)
    assert list(labels(page.send("sketch", cells=[cell(where) for where in way]), "sketch")) == ["Left"]
    assert record(game) == before
    frame = draw(page, "Left", "attack", *way, press="all_out")
    [given] = game.view("blue").directives
    assert (given.formation, given.via, given.to, given.press) == ("Left", ((2, 27),), (7, 27), "all_out")
    assert frame["notice"]["text"] == game.view("blue").describe(given)
    assert (frame["tool"], frame["sketch"], list(labels(frame))) == (None, [], ["Left"])
    briefs = {each["formation"]: each["text"] for each in frame["directives"]}
    assert briefs == {"Army": "1 directive to its parts", "Left": "Attack south of the objective"}
    assert page.send("overlay", name="directives", on=False)["graphics"] == []
    game.step(30 if rules == "realtime" else 2)
    assert game.view("blue").piece("b0").at != cell((2, 36))
    page.send(**entries(choose(page, "Left"))[0]["action"]["message"])
    assert game.view("blue").directives == []


@pytest.mark.parametrize("kind", KINDS)
def test_any_stroke_gives_a_graphic(sit, rules, kind):
    game = armies(rules)
    page = sit(game, Role.player("blue"))
    ring = [(1, 30), (5, 28), (6, 32), (1, 30)]
    for stroke in (
        [(3, 30)],
        [(3, 36)],
        [(3, 30), (3, 30)],
        [(3, 35), (3, 36)],
        ring,
        [(0, 9), (7, 9), (0, 9)],
    ):
        assert list(labels(draw(page, "Army", kind, *stroke))) == ["Army"]
        assert [each.kind for each in game.view("blue").directives] == [kind]


def test_an_arrow_starts_from_the_last_waypoint_that_was_passed(sit, rules):
    game = armies(rules)
    game.direct("blue", "Left", "advance", via=[(2, 28)], to=(2, 12))
    page = sit(game, Role.player("blue"))

    def tail():
        return min(north for _, north in page.look()["graphics"][0]["courses"][0])

    assert tail() == pytest.approx(BOARD.grid.centres[cell((2, 36))][1], abs=BOARD.hex_km)
    while not game.view("blue").directives[0].passed:
        assert not game.outcome
        game.step()
    assert tail() == pytest.approx(BOARD.grid.centres[cell((2, 28))][1], abs=BOARD.hex_km / 10)


def test_a_directive_waits_for_a_time_a_condition_or_another(sit, rules):
    game = armies(rules)
    page = sit(game, Role.player("blue"))
    choose(page, "Left")
    page.send("directive_option", name="begins", value="after", kind="choice")
    assert page.refusal == "There is no directive for this one to follow."
    draw(page, "Left", "advance", (1, 20))
    draw(page, "Left", "hold", (1, 19), (4, 19), begins="after")
    draw(page, "Left", "reserve", (1, 38), begins="time", start=10)
    draw(page, "Left", "screen", (1, 30), begins="losses", losses=0.5)
    draw(page, "Left", "withdraw", (0, 5), begins="enemy_near", radius=1)
    frame = page.send("draw", cells=[cell((1, 39))])
    first, after, timed, bled, alarmed = game.view("blue").directives
    assert (after.after, timed.start, bled.when) == (first.id, 10, Condition(losses=0.5))
    assert (alarmed.when, alarmed.line) == (Condition(enemy_near=(0, 5), radius=1), ((1, 39),))
    start = {"realtime": "0:10", "wego": "turn 11"}[rules]
    waits = [
        "next",
        f"from {start}",
        "after 50% losses",
        "if the enemy nears a point 31 km north of the objective",
    ]
    assert set(labels(frame)) == {"Left", *(f"Left · {wait}" for wait in waits)}
    dashed = [shape["style"].endswith("waiting") for shape in frame["graphics"] if "label" in shape]
    assert dashed == [False, True, True, True, True]


def test_an_order_to_a_unit_overrides_its_directive_until_it_rejoins(sit, rules):
    game = armies(rules)
    game.direct("blue", "Left", "hold", line=[(1, 33), (3, 33)], reason="The ridge matters.")
    page = sit(game, Role.player("blue"))
    frame = page.send("select", units=["b0"])
    duty = frame["panel"]["facts"][0]
    assert duty == ["Duty", find_rules(rules).carry_out(game.view("blue")).duties["b0"].capitalize()]
    assert entries(frame)[0]["note"] == "The ridge matters."
    override = entries(page.order("b0", (0, 38)))[-1]
    assert "Orders given to" in override["text"]
    assert page.send(**override["action"]["message"])["panel"]["facts"][0] == duty
    assert game.view("blue").directives[0].detached == ()


def test_a_seat_directs_only_its_own_formation_and_those_under_it(sit, rules):
    game = armies(rules)
    game.step()
    theirs = [game.direct("red", "Screen", "hold", line=[(6, 35)]), game.direct("blue", "Right", "reserve")]
    left, army = sit(game, Role.player("blue", "Left")), sit(game, Role.player("blue", "Army"))
    before = record(game)
    for page, formation in ((left, "Right"), (left, "Army"), (army, "Screen")):
        draw(page, formation, "hold", (3, 30))
        assert page.refusal
    left.send("select", units=["b0", "b1"], formation="Army")
    left.send("choose_directive", kind="hold")
    left.send("draw", cells=[cell((3, 30))])
    for directive in theirs:
        left.send("cancel_directive", id=directive.id)
    left.send("advise", step="ask")
    left.send("advise", step="accept")
    assert record(game) == before
    for page, formation in ((left, "Left"), (army, "Right")):
        draw(page, formation, "hold", (3, 30))
    assert [(d.formation, d.kind) for d in game.view("blue").directives] == [
        ("Left", "hold"),
        ("Right", "hold"),
    ]


def test_a_directive_takes_a_formation_back_from_the_bot(sit, rules):
    game = armies(rules)
    game.delegate("blue", "Army")
    game.step()
    page = sit(game, Role.player("blue"))
    assert draw(page, "Left", "hold", (1, 38))["notice"]["text"].endswith("You command Army again.")
    assert (game.delegated("blue"), [each.kind for each in game.view("blue").directives]) == ([], ["hold"])


def test_a_formation_is_handed_to_the_bot_with_those_under_it(sit, rules):
    scenario = armies(rules).scenario
    scenario.change_unit("b0", formation="Left")
    game = lab.Game(scenario)
    page = sit(game, Role.player("blue"))
    assert ["blue", "Army", True] in page.send("delegate", side="blue", formation="Army", on=True)[
        "delegation"
    ]
    assert game.delegated("blue") == ["Army", "Left"]


def test_advice_is_drawn_with_reasons_and_given_only_if_accepted(sit, rules):
    game = armies(rules)
    page, before = sit(game, Role.player("blue")), record(game)
    frame = page.send("advise", step="ask")
    assert "The <b>prize</b> is open." in [reason for _, reason in frame["advice"]["entries"]]
    assert labels(frame, "sketch")["Army"][1] == "The <b>prize</b> is open."
    assert (page.send("advise", step="ignore")["sketch"], record(game)) == ([], before)
    page.send("advise", step="ask")
    assert "Army" in labels(page.send("advise", step="accept"))
    page.send("advise", step="ask")
    game.step(30 if rules == "realtime" else 1)
    page.send("advise", step="accept")
    assert "out of date" in page.refusal


def test_the_enemys_chain_and_directives_are_secret_until_the_game_is_over(sit, rules):
    game = armies(rules)
    scenario = game.scenario
    scenario.params[game.rules.length_param] = {"realtime": 60, "wego": 3}[rules]
    game = lab.Game(scenario)
    page, umpire = sit(game, Role.player("blue")), sit(game, Role.umpire())
    chains = {counter["id"]: counter["chain"] for counter in page.frame["counters"]}
    assert chains == {"picket": ["Screen"]} | {f"b{n}": ["Army", ["Left", "Right"][n // 2]] for n in range(4)}
    game.direct("red", "Ambush", "hold", line=[(2, 2), (5, 2)], reason="They will come this way.")
    game.step()
    game.direct("red", "Ambush", "reserve", to=(4, 0), reason="They never came.")
    page.send("overlay", name="front", on=True)
    assert labels(umpire.look())["Ambush"][1] == "They never came."
    assert not any(secret in "".join(page.heard) for secret in ("Secret army", "Ambush", "They "))
    game.run()
    assert labels(page.look())["Ambush"][1] == "They never came."
    assert labels(page.send("seek", stop=0))["Ambush"][1] == "They will come this way."
    assert [entry["text"].partition(". ")[2] for entry in page.seat.frame()["log"]] == [
        "They will come this way."
    ]


def test_a_new_game_is_against_the_chosen_bot(sit, rules):
    page = sit(armies(rules), Role.local())
    offered = page.send("menu", scenario="")["menu"]["opponents"]
    bots = find_rules(rules).bots
    assert {bots[name] for name, _ in offered} == set(bots.values())
    for name, _ in offered:
        page.send("new", scenario="", humans=["blue"], hotSeat=False, seed="1", variants={}, opponent=name)
        assert page.seat.subject.bots == {"red": bots[name]}
