"""A class's seat does only what it may, and is sent only what it knows."""

import random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import lab
from lab.seats.classroom.classroom import Classroom
from lab.seats.messages import message_types
from lab.seats.rights import Right
from tests.armies import BOARD, CHIEF, LEFT, PLACES, RED, RIGHT, armies
from tests.seats.pages import RULES, Page, record
from tests.seats.test_rights import OBSERVERS, PLAYERS, valid_message

COMMANDERS = ["blue", "blue/Left", "blue/Right", "red"]
WORDS = ["", "umpire", "/", "blue", "red", CHIEF, LEFT, RIGHT, RED, *PLACES, "Left", "Right", "move", "Storm"]
MODELS = list(dict.fromkeys(message_types()))
HARMLESS = {Right.WATCH, Right.ORDER, Right.BOOKMARK}
NOT_THE_UMPIRES = {Right.FILES, Right.START, Right.DESIGN, Right.STUDY}


def classroom(scenario, friction):
    game = lab.Game(scenario, bots=dict.fromkeys(("blue", "red"), "idle"))
    room = Classroom(game, [*COMMANDERS, "observer", "observer/blue"], friction=friction)
    for seat in COMMANDERS:
        room.take(seat, "Somebody")
    return room


@pytest.mark.parametrize("seat", ["blue", "blue/Left", "observer", "observer/blue", "projector", "umpire"])
def test_every_message_from_the_wrong_seat_is_refused_and_changes_nothing(seat, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    room, chance = classroom(armies("wego"), friction=True), random.Random(0)
    page, before, refused = Page(room, seat), (record(room.game), room.state()), set()
    allowed = PLAYERS - {"bookmark", "drop_bookmark"} if seat in COMMANDERS else OBSERVERS
    for model in MODELS:
        message, serial = valid_message(chance, model, WORDS), page.frame["notice"]["serial"]
        if model.needs in NOT_THE_UMPIRES if seat == "umpire" else message["do"] not in allowed:
            assert page.send(**message)["notice"]["serial"] == serial + 1, message
            assert page.refusal.startswith("This seat may not "), message
            refused.add(message["do"])
    assert refused > (
        {"save", "new"} if seat == "umpire" else {"rewind", "debrief_choose", "look_as", "play"}
    )
    assert (record(room.game), room.state()) == before
    assert not (list(tmp_path.iterdir()) or any(heard.startswith('{"download"') for heard in page.heard))


@pytest.mark.parametrize("rules", RULES)
def test_the_umpire_cannot_speak_or_be_ready_as_a_commander(rules):
    room = classroom(armies(rules), friction=False)
    page, before = Page(room, "umpire"), (record(room.game), room.state())
    page.send("look_as", side=LEFT)
    for do, parts in (
        ("write", {"receivers": [CHIEF], "text": "Hi"}),
        ("orders_ready", {"time": 0, "on": True}),
    ):
        page.send(do, **parts)
        assert page.refusal.startswith("That is for a commander.")
    assert (record(room.game), room.state()) == before


def hexes(cols, rows):
    return st.tuples(st.integers(*cols), st.integers(*rows))


SECRETS = st.fixed_dictionaries(
    {
        "lurker": hexes((0, 43), (0, 4)),
        "strength": st.integers(2, 6),
        "goal": hexes((0, 43), (0, 4)),
        "text": st.text("abc", min_size=1),
        "false": st.booleans(),
        "edited": st.booleans(),
        # These are secrets only under friction.
        "right goes": hexes((36, 43), (37, 39)),
        "picket goes": hexes((38, 42), (30, 33)),
    }
)


def heard(rules, seat, friction, secrets, seed):
    """All that a seat is sent in four steps, in which no courier gets from one blue commander to another."""
    room = classroom(armies(rules, secrets["strength"], lurker=secrets["lurker"]), friction)
    game, commanders, chance = room.game, room.game.commanders, random.Random(seed)
    page = Page(room, seat)
    models = [model for model in MODELS if model.needs in HARMLESS or model.needs is Right.SEE_ALL]
    for do in ("chart", "story"):
        page.send(do, on=True)
    for overlay in game.rules.overlay_types:
        page.send("overlay", name=overlay.name, on=True)
    commanders.give(RED, [lab.Order("lurker", "move", to=secrets["goal"])])
    commanders.write(RED, ["umpire"], secrets["text"])
    commanders.report([CHIEF, LEFT], "Dust.", false=secrets["false"], at=(9, 9), enemy="infantry")
    commanders.write(CHIEF, [RIGHT], secrets["text"] if seat != "blue" else "Mine")
    if friction:
        commanders.give(RIGHT, [lab.Order.direct("blue", "Right", "advance", to=secrets["right goes"])])
        commanders.give(RED, [lab.Order("picket", "move", to=secrets["picket goes"])])
        commanders.write(RIGHT, [CHIEF, LEFT], secrets["text"])
    if secrets["edited"]:
        game.bookmark(secrets["text"], "red")
        game.edit("move", "lurker", to=(21, 5))
        if friction:
            game.edit("strength", "right", strength=1)
    for _ in range(2):
        game.step(2)
        for unit in PLACES:
            page.send("select", units=[unit])
            page.send("point", at=BOARD.grid.cell(PLACES["picket"]))
        for model in chance.choices(models, k=12):
            page.send(**valid_message(chance, model, WORDS))
        page.send("seek", stop=0)
        page.send("present")
    return page.heard


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(
    ("seat", "friction"),
    [("blue/Left", False), ("projector", False), ("blue", True), ("blue/Left", True), ("projector", True)],
)
@settings(max_examples=3, phases=[Phase.generate])
@given(
    st.lists(SECRETS, min_size=2, max_size=2, unique_by=(lambda s: s["lurker"], lambda s: s["edited"])),
    st.integers(),
)
def test_two_games_that_differ_only_in_what_a_seat_cannot_know_send_it_the_same_bytes(
    rules, friction, seat, secrets, seed
):
    first, second = (heard(rules, seat, friction, each, seed) for each in secrets)
    assert first == second


@pytest.mark.parametrize("rules", RULES)
def test_those_secrets_do_show_to_a_seat_that_may_know_them(rules):
    one = {"lurker": (9, 1), "strength": 3, "goal": (9, 3), "text": "a", "false": True, "edited": False}
    one |= {"right goes": (38, 38), "picket goes": (40, 31)}
    for seat, change in (("red", {"strength": 4}), ("blue/Right", {"right goes": (42, 38)})):
        assert heard(rules, seat, True, one, 0) != heard(rules, seat, True, one | change, 0)
