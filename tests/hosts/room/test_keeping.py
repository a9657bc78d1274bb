"""What was acknowledged is on disk, and the same links lead back to it."""

import json
import os
import threading

import pytest

import lab
from lab.export import replay
from lab.formats.game_journal import Journal, read_journal
from lab.hosts.room.page_socket import GOING_AWAY
from lab.hosts.room.wire import Texts, Wire
from tests.rooms import WAIT_SECONDS, Client, apply_frame, hosted
from tests.seats.pages import RULES, battle, cell, record


def be_ready(page):
    page.send("orders_ready", time=page.settle()["classroom"]["turn"]["time"], on=True)


def test_after_a_kill_in_mid_turn_the_same_links_lead_back_to_the_same_orders(tmp_path):
    start = battle("wego")
    with hosted(start.scenario.save("small.json"), "--port=0", "--folder=class") as (server, links, printed):
        assert "Only this computer can reach the room." in printed
        blue, red = Client(links["blue"], "Ann"), Client(links["red"], "Di")
        be_ready(blue)
        be_ready(red)
        with pytest.raises(lab.BadInputError, match="open in another program"):
            lab.host("class", port=0)
        blue.order("left", cell((2, 30)))
        be_ready(blue)
        red.order("lurker", cell((4, 6)))
        assert (blue.refusal, red.refusal) == ("", "")
        shown = red.frame["counters"], red.frame["activity"]
        server.kill()
    room = lab.host("class")
    assert (room.links, room.players) == (links, {"blue": "Ann", "red": "Di"})
    red = Client(links["red"])
    assert (red.frame["counters"], red.frame["activity"]) == shown
    be_ready(red)
    start.step()
    start.order("left", "move", to=(2, 30))
    start.order("lurker", "move", to=(4, 6))
    start.step()
    assert (room.game.time, room.game.view().pieces) == (2, start.view().pieces)
    assert start.view().piece("left").at != cell((2, 36))


def test_an_order_is_synced_before_its_page_hears_of_it(room, monkeypatch):
    page, steps = Client(room.links["red"], "Di"), []
    page.send("select", units=["lurker"])
    encode, fsync = Wire.encode, os.fsync
    monkeypatch.setattr(os, "fsync", lambda file: (steps.append("sync"), fsync(file)))
    monkeypatch.setattr(Wire, "encode", lambda *given: (steps.append("send"), encode(*given))[1])
    page.send("click", at=cell((4, 6)), unit=None, shift=False)
    assert steps[:2] == ["sync", "send"]


def test_while_the_disk_fails_every_page_says_so_and_afterwards_nothing_is_lost(room, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    red, blue = Client(room.links["red"], "Di"), Client(room.links["blue"], "Ann")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        red.order("lurker", cell((4, 6)))
        blue.until(lambda: "cannot save" in blue.news["fault"])
    blue.order("right", cell((6, 38)))
    red.until(lambda: not red.news["fault"])
    assert [o.unit for m in room.game.history.moments for o in m.orders if o.unit] == ["lurker", "right"]


@pytest.mark.parametrize("rules", RULES)
def test_a_journal_cut_anywhere_in_a_line_opens_as_of_the_line_before(tmp_path, rules):
    game, path, kept = battle(rules), tmp_path / "game.jsonl", []
    journal = Journal(path, game)
    for change in (
        lambda: game.order("left", "move", to=(2, 30)),
        lambda: game.step(2),
        lambda: game.seek(1),
        lambda: game.order("right", "move", to=(6, 38)),
        lambda: game.rename_branch("retreat"),
        game.step,
    ):
        change()
        journal.write(len(kept))
        kept.append((path.stat().st_size, record(game)))
    whole = path.read_bytes()
    for number, (size, expected) in enumerate(kept):
        path.write_bytes(whole[: size + 9])
        again, notes = read_journal(path, game.scenario)
        assert (record(again), notes) == (expected, number)
        journal = Journal(path, again)
        again.step()
        journal.write()
        assert record(read_journal(path, game.scenario)[0]) == record(again)
    path.write_bytes(whole.replace(b"\n{", b"\n?", 1))
    with pytest.raises(lab.BadInputError, match="Line 2 is damaged"):
        read_journal(path, game.scenario)


def test_a_room_plays_a_copy_and_closes_cleanly():
    game = battle("realtime")
    with lab.host(game, port=0) as room:
        umpire = Client(room.links["umpire"])
        umpire.send("step")
    assert umpire.why_closed() == (GOING_AWAY, "The room is closed.")
    assert (game.time, room.game.time, room.server.thread.is_alive()) == (0, 1, False)
    room.close()
    with pytest.raises(lab.BadInputError, match="closed"):
        room.revoke("blue")


def test_the_class_plays_on_while_the_debrief_is_exported_as_it_stood(room, monkeypatch):
    umpire, red = Client(room.links["umpire"]), Client(room.links["red"], "Di")
    red.order("lurker", cell((4, 6)))
    umpire.send("step")
    expected, of_game, played_on = replay.of_game(room.game, None), replay.of_game, threading.Event()
    monkeypatch.setattr(replay, "of_game", lambda *given: played_on.wait(WAIT_SECONDS) and of_game(*given))
    umpire.send("export_debrief")
    assert (umpire.send("step")["status"]["time"], umpire.files) == (2, {})
    played_on.set()
    umpire.until(lambda: umpire.files)
    assert list(umpire.files.values()) == [expected]


def test_a_room_that_cannot_open_says_why_and_spoils_nothing(room, tmp_path):
    game, links = battle("wego"), room.links
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "essay.txt").write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    for subject, options, cause in (
        (game, {"seats": ["green"]}, "no seat 'green'"),
        (game, {"port": room.address.port}, "Cannot listen on 127.0.0.1"),
        (game, {"folder": room.folder}, "holds a room already"),
        (game, {"folder": "notes"}, "holds other files"),
        (game, {"mission": 0}, "Leave out mission"),
        (game, {"url": "school.example/room"}, "Give a plain address"),
        (game, {"network": "the school"}, "IPv4 or IPv6"),
        (room.folder, {"seats": ["red"]}, "Leave out seats"),
        ("notes", {}, "Give a Game, a Lesson or the folder"),
    ):
        with pytest.raises(lab.BadInputError, match=cause):
            lab.host(subject, **{"port": 0} | options)
    assert (sorted(tmp_path.rglob("*")), room.links) == (before, links)


def test_a_record_that_the_page_has_already_travels_as_its_place():
    wire, frame, a, b, c = Wire(Texts()), {}, {"id": "a"}, {"id": "b"}, {"id": "c"}
    sent = []
    for part in ([a, b], [c, a], [1, 0], [a], [], [a]):
        sent.append(json.loads(wire.encode({"frame": {"counters": part}, "serial": 1})))
        apply_frame(frame, sent[-1])
        assert frame["counters"] == part
    assert sent[1]["frame"]["counters"] == [c, 0]
