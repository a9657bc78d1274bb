"""A class at one game: turns, mail, the umpire's desk and the debrief."""

import asyncio
import json
import time

import pytest

import lab
from lab.seats.classroom.classroom import Classroom
from lab.seats.rights import Role
from tests.armies import BOARD, CHIEF, LEFT, RIGHT, armies
from tests.seats.pages import RULES, Page

SEATS = {"blue": "Ann", "blue/Left": "Bo", "red": "Di"}
cell = BOARD.grid.cell


def classroom(rules="wego", **options):
    """The room, and the pages of the umpire, Blue's chief, his subordinate and Red."""
    game = lab.Game(armies(rules), bots=dict.fromkeys(("blue", "red"), "idle"))
    room = Classroom(game, [*SEATS, "blue/Right", "observer/blue"], **options)
    for seat, name in SEATS.items():
        room.take(seat, name)
    return room, *(Page(room, seat) for seat in ("umpire", *SEATS))


def ready(*pages):
    for page in pages:
        page.send("orders_ready", time=page.look()["classroom"]["turn"]["time"], on=True)


def march(page, unit, to):
    page.send("select", units=[unit])
    return page.send("click", at=cell(to), unit=None, shift=False)


def counters(page):
    return {counter["id"]: counter for counter in page.look()["counters"]}


def test_a_turn_resolves_when_all_are_ready_but_not_before_the_class_has_gathered():
    room, umpire, chief, left, red = classroom()
    ready(chief, left, red)
    assert (room.game.time, left.look()["classroom"]["words"]) == (0, "Waiting for everyone to join.")
    umpire.send("play")
    assert (room.game.time, left.look()["classroom"]["turn"]["mine"]) == (1, False)
    left.send("orders_ready", time=0, on=True)
    assert left.refusal == "That turn has been resolved already."
    ready(chief, left)
    left.send("orders_ready", time=1, on=False)
    ready(red)
    assert (room.game.time, umpire.look()["classroom"]["turn"]["ready"]) == (1, 2)
    umpire.send("pause")
    ready(left)
    assert room.game.time == 1
    umpire.send("play")
    assert room.game.time == 2


def test_a_freed_seat_goes_to_the_bot_and_holds_up_no_turn():
    room, umpire, chief, _, red = classroom()
    freed = []
    room.on_free.append(freed.append)
    umpire.send("play")
    ready(chief, red)
    umpire.send("free_seat", seat="blue/Left")
    assert (freed, room.game.commanders.players[LEFT], room.game.time) == (["blue/Left"], "", 1)


def test_turns_resolve_at_the_deadline_with_no_page_open():
    async def play():
        room, umpire, *others = classroom(deadline=0.01)
        room.start()
        umpire.send("play")
        for page in (umpire, *others):
            page.seat.close()
        moved = asyncio.Event()
        room.game.listeners.append(lambda: room.game.time >= 2 and moved.set())
        await asyncio.wait_for(moved.wait(), 60)
        room.pause()
        return room.turns.due

    assert asyncio.run(play()) is None


def test_a_room_that_opens_again_keeps_who_is_ready_and_leaves_a_minute_of_a_missed_deadline(tmp_path):
    async def play():
        room, umpire, chief, _, _ = classroom(friction=20, deadline=86_400)
        room.start()
        umpire.send("play")
        ready(chief)
        state, game = json.loads(json.dumps(room.state())), lab.load_game(room.game.save(tmp_path / "a.json"))
        room.close()
        again = Classroom.restored(game, state)
        again.start()
        assert (again.state(), game.commanders.km_per_hour) == (state, 20)
        assert len(game.history.moments) == len(room.game.history.moments)
        again.close()
        state["turns"]["due"], now = 1.0, time.time()
        late = Classroom.restored(game, state)
        late.start()
        assert now + 60 <= late.turns.due <= time.time() + 60
        late.close()

    asyncio.run(play())


def test_the_clock_goes_on_when_the_umpire_is_soon_back(monkeypatch):
    async def play():
        room, umpire, chief, *_ = classroom("realtime")
        room.start()
        umpire.send("play")
        chief.seat.close()
        assert room.clock.running
        umpire.seat.close()
        Page(room, "blue")
        assert not room.clock.running
        umpire = Page(room, "umpire")
        assert room.clock.running
        # His new connection may come before the old one is found to be dead.
        again = Page(room, "umpire")
        umpire.seat.close()
        assert room.clock.running
        again.send("pause")
        again.seat.close()
        umpire = Page(room, "umpire")
        assert not room.clock.running
        monkeypatch.setattr("lab.seats.classroom.class_game._RETURN_SECONDS", 0)
        umpire.send("play")
        umpire.seat.close()
        Page(room, "umpire")
        assert not room.clock.running
        room.close()

    asyncio.run(play())


def test_the_umpire_is_told_that_a_bot_reads_no_report():
    _, umpire, *_ = classroom()
    for receiver, warned in ((LEFT, False), (RIGHT, True)):
        frame = umpire.send("send_report", receivers=[receiver], text="Dust.", false=True)
        assert ("The bot has that seat" in frame["notice"]["text"]) == warned


def test_the_projector_says_why_its_map_is_empty_and_does_not_call_the_day_quiet():
    room, umpire, *_ = classroom(friction=True)
    umpire.send("step")
    frame = Page(room, "projector").send("story", on=True)
    assert "only what both sides know" in frame["classroom"]["words"]
    assert "only what both sides know" not in umpire.look()["classroom"]["words"]
    assert [line["text"] for line in frame["story"]["despatches"][0]["lines"]] == [
        "No news that both sides have."
    ]


def test_a_failing_bot_pauses_the_turns_and_only_the_umpire_reads_why():
    room, umpire, chief, left, red = classroom()
    room.game.bots["blue"] = lambda view: 1 / 0
    ready(chief, left, red)
    assert "ZeroDivisionError" in umpire.send("play")["classroom"]["words"]
    assert (room.game.time, left.look()["classroom"]["words"]) == (0, "The umpire has paused the game.")


@pytest.mark.parametrize("rules", RULES)
def test_a_chiefs_directive_rides_to_his_subordinate_who_carries_it_out(rules):
    room, _, chief, left, _ = classroom(rules, friction=20)
    march(chief, "left", (2, 30))
    assert chief.refusal == "Left has its own commander. Select the formation, and send a directive."
    chief.send("select", units=["left", "left2"], formation="Left")
    chief.send("choose_directive", kind="advance")
    assert chief.send("draw", cells=[cell((2, 30))])["notice"]["text"].endswith("Sent to Left.")
    room.game.step(3)
    assert left.look()["mail"] == []
    room.game.step()
    [letter] = left.look()["mail"]
    sent, read = {"realtime": ("0:00", "0:04"), "wego": ("Turn 1", "Turn 5")}[rules]
    assert (letter["heading"], letter["clock"]) == (
        f"Directive from the commander-in-chief, sent {sent}",
        read,
    )
    assert chief.look()["yours"] == ["guard"]
    assert left.frame["sketch"]
    frame = left.send("obey", index=letter["index"])
    assert (frame["mail"][0]["directive"], frame["sketch"]) == ("obeyed", [])
    assert [each["formation"] for each in frame["directives"]] == ["Left"]
    assert chief.look()["directives"] == []


@pytest.mark.parametrize("rules", RULES)
def test_without_friction_a_commander_hands_only_his_own_troops_to_the_bot(rules):
    room, _, chief, left, _ = classroom(rules)
    assert (chief.frame["delegation"], left.frame["delegation"]) == (
        [["blue", "Guard", False]],
        [["blue", "Left", False]],
    )
    left.send("delegate", side="blue", formation="Left", on=True)
    chief.send("delegate", side="blue", formation="Left", on=False)
    assert (chief.refusal, room.game.delegated("blue")) == ("That is not yours to hand to the bot.", ["Left"])
    assert march(left, "left", (2, 30))["notice"]["text"].endswith("You command Left again.")
    assert (left.refusal, room.game.delegated("blue")) == ("", [])


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("friction", [False, True])
def test_advice_is_for_a_commanders_own_troops_even_with_a_false_report_on_his_map(rules, friction):
    game = lab.Game(armies(rules))
    room = Classroom(game, ["blue", "blue/Left"], friction=friction)
    room.take("blue/Left", "Bo")
    game.commanders.report([LEFT], "Dust.", false=True, at=(2, 20), enemy="infantry")
    left = Page(room, "blue/Left")
    left.send("advise", step="ask")
    left.send("advise", step="accept")
    assert (left.refusal, {each.formation for each in game.view().directives}) == ("", {"Left"})


@pytest.mark.parametrize("rules", RULES)
def test_the_umpire_sees_each_seats_view_and_gives_no_orders_from_it(rules):
    room, umpire, chief, left, _ = classroom(rules, friction=True)
    umpire.send("send_report", receivers=[LEFT], text="Dust.", false=True, at=cell((2, 9)), enemy="infantry")
    for name, page in (
        (CHIEF, chief),
        (CHIEF, Page(room, "observer/blue")),
        ("/", Page(room, "projector")),
        (LEFT, left),
    ):
        frame = umpire.send("look_as", side=name)
        assert all(frame[part] == page.look()[part] for part in ("counters", "markers", "overlays"))
    assert [marker["name"] for marker in frame["markers"]] == ["Reported enemy"]
    march(umpire, "left", (2, 30))
    assert umpire.refusal.startswith("You are looking as another seat.")


@pytest.mark.parametrize("rules", RULES)
def test_the_umpire_changes_a_strength_triggers_an_event_and_rewinds(rules):
    room, umpire, chief, left, red = classroom(rules, friction=True)
    umpire.send("step")
    stop, strength = umpire.frame["timeline"]["at"], counters(left)["left"]["strength"]
    umpire.send("step")
    umpire.send("set_strength", unit="left", strength=1)
    assert (counters(left)["left"]["strength"], counters(chief)["left"]["strength"]) == (1, strength)
    umpire.send("trigger_event", name="Storm")
    assert "A storm breaks." in red.look()["notice"]["text"]
    assert left.send("write", receivers=["umpire"], text="Help!")["mail"]
    assert umpire.look()["notice"]["text"].endswith("Left, to the umpire: Help!")
    for page in (chief, red):
        page.seat.close()
    left.seat.close()
    # Alone in the room, he still only looks back.
    assert (umpire.send("seek", stop=stop)["status"]["time"], room.game.time) == (1, 2)
    left = Page(room, "blue/Left")
    umpire.send("rewind")
    assert (room.game.time, counters(left)["left"]["strength"], left.frame["mail"]) == (1, strength, [])
    assert left.frame["notice"]["text"].startswith("The umpire took the game back to")
    march(left, "left", (2, 30))
    assert (left.refusal, room.game.commanders.players[LEFT]) == ("", "Bo")


@pytest.mark.parametrize("rules", RULES)
def test_the_debrief_opens_what_each_knew_ordered_and_wrote_and_a_save_keeps_it(rules, sit, tmp_path):
    room, umpire, chief, left, red = classroom(rules, friction=20)
    projector = Page(room, "projector")
    chief.send("write", receivers=[LEFT], text="March north.")
    march(left, "left", (2, 30))
    umpire.send("send_report", receivers=[LEFT], text="Fall back.", false=True, sender=RIGHT)
    room.game.step(8)
    umpire.send("open_debrief", on=True)
    assert "lurker" in counters(left)
    entries = red.send("debrief_choose", commander=LEFT)["debrief"]["entries"]
    assert [entry["heading"].partition(", sent")[0] for entry in entries] == [
        "Order",
        "The umpire's false report to Blue, Left, in the name of Right",
        "Message from the commander-in-chief",
        "Message from Right",
    ]
    assert {shape["style"] for shape in red.frame["ghosts"]["shapes"]} == {"fog", "unseen"}
    red.send("debrief_choose", commander=LEFT, ownMap=True)
    assert counters(red).keys() == {"left", "left2"}
    umpire.send("debrief_choose", commander=CHIEF)
    umpire.send("seek", stop=0)
    assert (projector.look()["status"]["time"], projector.frame["debrief"]["chosen"]) == (0, CHIEF)
    for refused in (
        lambda: march(left, "left", (2, 20)),
        lambda: left.send("write", receivers=[CHIEF], text="Hi"),
    ):
        refused()
        assert left.refusal == "The debrief is open, and play has stopped."
    saved = sit(lab.load_game(room.game.save(tmp_path / "a.json")), Role.local())
    assert saved.send("debrief_choose", commander=LEFT)["debrief"]["entries"] == entries
    umpire.send("open_debrief", on=False)
    assert (counters(left).keys(), left.frame["debrief"], counters(projector)) == (
        {"left", "left2"},
        None,
        {},
    )


def test_the_debrief_opens_at_the_end_with_the_record_on_its_timeline():
    scenario = armies("wego")
    scenario.calendar = lab.Calendar(start="1939-07-03 06:00", minutes_per_step=30)
    scenario.add_fact("taken", side="blue", place="The ford", lon=0, lat=0, date="1939-07-03 07:00")
    place = {"lon": 0, "lat": 0, "uncertainty_km": 2}
    scenario.add_fact("position", side="red", formation="Lurker", date="1939-07-03 08:00", **place)
    room = Classroom(lab.Game(scenario, bots=dict.fromkeys(("blue", "red"), "idle")), ["blue"])
    page = Page(room, "blue")
    page.send("overlay", name="record", on=True)
    assert page.refusal.startswith("There is no overlay")
    room.game.run()
    record, *_, end = page.look()["debrief"]["entries"]
    assert "record" in page.frame["controls"]["overlays"]
    assert (record["text"], record["clock"]) == ("Blue took The ford.", "Turn 3")
    assert (end["kind"], page.frame["classroom"]["over"]) == ("truth", True)


def test_a_side_cannot_fill_the_game_with_bookmarks():
    room, *_, red = classroom()
    for note in ("x" * 201, *["x" * 200] * 31):
        red.send("bookmark", note=note)
    assert (len(room.game.bookmarks), red.refusal.startswith("A side can set 30 bookmarks")) == (30, True)


@pytest.mark.parametrize(
    ("rules", "options", "cause"),
    [
        ("wego", {"friction": "yes"}, "friction is True"),
        ("wego", {"friction": float("nan")}, "friction is True"),
        ("wego", {"deadline": 0}, "number of seconds"),
        ("wego", {"deadline": "5 min"}, "number of seconds"),
        ("realtime", {"deadline": 60}, "game of turns"),
        ("wego", {"seats": ["blue/Lefty"]}, "blue/Left"),
    ],
)
def test_a_class_that_cannot_be_is_refused(rules, options, cause):
    with pytest.raises(lab.BadInputError, match=cause):
        Classroom(lab.Game(armies(rules)), **options)
