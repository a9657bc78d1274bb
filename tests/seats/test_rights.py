"""A seat does only what its role allows, and is sent only what its side knows."""

import random

import pytest

import lab
from lab.seats.messages import message_types, parse
from lab.seats.rights import Right, Role
from tests.seats.pages import RULES, battle, cell, message_of, record

WORDS = ["", "blue", "red", "umpire", "left", "right", "picket", "lurker", "Left", "Ambush", "main", "move"]
# Written out, so that a right which is loosened by mistake fails here.
OBSERVERS = {"ready", "painted", "tiles", "overlay", "select", "point", "click", "why", "find_in_log", "seek"}
OBSERVERS |= {"go_to_bookmark", "chart", "engagement", "fight_at", "close_menu", "stop", "go"}
OBSERVERS |= {"story", "present", "reply"}
PLAYERS = OBSERVERS | {"grab", "drop", "press", "delegate", "bookmark", "drop_bookmark"}
PLAYERS |= {
    "choose_directive",
    "directive_option",
    "pick_condition_hex",
    "sketch",
    "draw",
    "cancel_directive",
}
PLAYERS |= {"rejoin", "advise", "orders_ready", "write", "obey", "pass_guide_step", "show_guide"}


def valid_message(chance, model, words=WORDS):
    while True:
        message = message_of(chance, model, words)
        try:
            if type(parse(message)) is model:
                return message
        except lab.BadInputError:
            pass


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(
    ("role", "allowed"),
    [
        (Role.player("blue"), PLAYERS),
        (Role.player("blue", "Left"), PLAYERS),
        (Role.observer("blue"), OBSERVERS),
    ],
)
def test_every_message_beyond_a_seats_rights_is_refused_and_changes_nothing(
    sit, tmp_path, rules, role, allowed
):
    game, chance = battle(rules), random.Random(0)
    game.step(2)
    page, before = sit(game, role), record(game)
    for model in message_types():
        message, serial = valid_message(chance, model), page.frame["notice"]["serial"]
        if message["do"] not in allowed:
            frame = page.send(**message)
            assert page.refusal.startswith("This seat may not "), message
            assert (frame["notice"]["serial"], frame["running"]) == (serial + 1, False)
    assert (record(game), page.seat.subject, frame["controls"]["side"]) == (before, game, "blue")
    assert not any(heard.startswith('{"download"') for heard in page.heard)
    game.step()
    page.seat.close()
    assert (list(tmp_path.iterdir()), game.history.seat) == ([], None)


@pytest.mark.parametrize("rules", RULES)
def test_a_seat_orders_only_its_own(sit, rules):
    game = battle(rules)
    game.step()
    player, left, observer = (
        sit(game, role) for role in (Role.player("blue"), Role.player("blue", "Left"), Role.observer("blue"))
    )
    before = record(game)
    for page, unit in ((player, "picket"), (player, "lurker"), (left, "right"), (observer, "left")):
        page.order(unit, (3, 38))
        page.send("grab", unit=unit)
        page.send("drop", at=cell((3, 38)))
        assert page.refusal
    for page, side, formation in ((player, "red", "Ambush"), (left, "blue", "Right")):
        page.send("delegate", side=side, formation=formation, on=True)
        assert page.refusal == "That is not yours to hand to the bot."
    assert record(game) == before
    left.send("select", units=["left", "right"])
    left.send("click", at=cell((3, 38)), unit=None, shift=False)
    assert [order.unit for order in game.history.moments[-1].orders] == ["left"]
    assert left.frame["delegation"] == [["blue", "Left", False]]


@pytest.mark.parametrize("rules", RULES)
def test_two_games_that_differ_only_in_secrets_send_a_player_the_same_bytes(sit, rules):
    def heard(lurker, strength, *, edited):
        game, chance = battle(rules, lurker, strength), random.Random(1)
        game.order(
            "right",
            {"realtime": "attack", "wego": "fire"}[rules],
            **{{"realtime": "to", "wego": "target"}[rules]: (5, 35)},
        )
        game.step(2)
        page = sit(game, Role.player("blue"))
        if edited:
            game.order("lurker", "move", to=(7, 0))
            game.bookmark("Red's secret", "red")
            game.edit("move", "lurker", to=(0, 0))
        game.step()
        page.send("bookmark", note="Ours")
        assert page.send("select", units=["lurker"])["panel"] is None
        page.send("select", units=[], at=cell((0, 0)))
        models = [model for model in message_types() if model.needs is not Right.DESIGN]
        for model in chance.choices(models, k=300):
            page.send(**valid_message(chance, model))
        return page.heard

    plain = heard((4, 1), 3, edited=False)
    assert plain == heard((7, 2), 4, edited=True)
    assert "picket" in "".join(plain)


@pytest.mark.parametrize("rules", RULES)
def test_in_a_game_that_is_wound_back_a_player_neither_sees_ahead_nor_branches(sit, rules):
    game = battle(rules)
    game.step(4)
    game.bookmark("Later", "blue")
    game.seek(2)
    page, before = sit(game, Role.player("blue")), record(game)
    present = page.frame["timeline"]["at"]
    page.send("chart", on=True)
    frame = page.send("seek", stop=999)
    assert (frame["timeline"], frame["bookmarks"]) == ({"span": [0, present], "at": present}, [])
    assert frame["charts"]["main"]["Strength"]["blue"][-1][0] == 2
    page.order("left", (3, 38))
    assert "may not start a branch" in page.refusal
    assert record(game) == before


def test_a_player_reaches_only_his_sides_bookmarks(sit):
    game = battle("wego")
    game.bookmark("The umpire's")
    page = sit(game, Role.player("blue"))
    assert [mark["note"] for mark in page.send("bookmark", note="Ours")["bookmarks"]] == ["Ours"]
    page.send("drop_bookmark", index=0)
    page.send("drop_bookmark", index=0)
    assert ([mark.note for mark in game.bookmarks], page.refusal) == (
        ["The umpire's"],
        "That bookmark is gone.",
    )


def test_a_right_that_is_granted_brings_no_other(sit):
    game = battle("wego")
    page = sit(game, Role.player("blue").granted(Right.RUN_CLOCK, Right.BRANCH, Right.DESIGN, Right.START))
    page.send("step")
    assert game.time == 1
    for do, parts in (
        ("compare", {"branch": None, "knower": "red"}),
        ("design", {"scenario": ""}),
        ("make_lesson", {}),
    ):
        assert page.send(do, **parts)["controls"]["side"] == "blue"
        assert (page.refusal, page.seat.subject) == ("This seat may not see what others know.", game)
    page.send("design", scenario=str(game.scenario.save("a.json")))
    assert page.refusal.startswith("There is no scenario")


def test_the_umpire_edits_the_game_but_has_no_files(sit):
    game = battle("realtime")
    page = sit(game, Role.umpire())
    page.send("umpire", tool="remove", side="red", kind="infantry")
    page.send("click", at=cell((4, 1)), unit="lurker", shift=False)
    assert game.view().piece("lurker") is None
    page.send("save", name="a", replace=True)
    assert page.refusal == "This seat may not open or save files."


def test_a_seat_that_cannot_be_is_refused(sit):
    game = battle("wego")
    for subject, role, cause in (
        (game, Role.player("green"), "no side 'green'"),
        (game, Role.player("blue", "Ambush"), "no formation 'Ambush'"),
        (game.scenario, Role.player("blue"), "may not edit scenarios"),
    ):
        with pytest.raises(lab.LabError, match=cause):
            sit(subject, role)
    assert game.listeners == []
