"""Who gets into a room, what it serves, and what one page can do to the others. All on loopback."""

import json
import logging
import socket
import ssl
import threading
from contextlib import suppress
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlsplit

import certipy
import pytest
from tornado.netutil import bind_sockets
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import lab
from lab.hosts.room import address, limits
from lab.hosts.room.page_socket import REFUSED, TOO_MUCH
from tests.rooms import WAIT_SECONDS, Client
from tests.seats.pages import battle, cell

TOO_BIG = 1009


def fetch(room, path, connection=HTTPConnection, **options):
    with suppress(ConnectionResetError):
        line = connection("127.0.0.1", room.address.port, timeout=WAIT_SECONDS, **options)
        line.request("GET", path)
        answer = line.getresponse()
        return answer.status, answer.headers, answer.read().decode()


def direct(room, seat, path="/"):
    return f"http://127.0.0.1:{room.address.port}{path}#{room.links[seat].partition('#')[2]}"


def ordered(room, unit):
    return [o.kind for moment in room.game.history.moments for o in moment.orders if o.unit == unit]


def test_each_seat_has_a_long_secret_of_its_own_on_loopback(room):
    assert list(room.links) == ["umpire", "projector", "blue", "blue/Left", "red"]
    parts = [urlsplit(link) for link in room.links.values()]
    assert {(part.hostname, part.path, part.query) for part in parts} == {("127.0.0.1", "/", "")}
    assert len({part.fragment for part in parts if len(bytes.fromhex(part.fragment)) >= 16}) == 5
    assert room.reach.startswith("Only this computer")
    assert "#" not in repr(room)


@pytest.mark.parametrize("spoil", [lambda s: "", lambda s: s[:-1], lambda s: s + "0", lambda s: "é" * 300])
def test_a_wrong_secret_gets_nothing_but_a_refusal(room, spoil):
    base, _, secret = room.links["umpire"].partition("#")
    page = Client(f"{base}#{spoil(secret)}", ready=False)
    assert (page.why_closed()[0], page.heard) == (REFUSED, [])


def test_nothing_is_shown_or_done_before_a_name_is_given(room):
    page = Client(room.links["blue"])
    assert page.news["ask"]["seat"] == "Blue, commander-in-chief"
    for name in (" \t", "x" * 41):
        assert "up to 40" in Client(room.links["blue"], name).news["ask"]["fault"]
    page.socket.send(json.dumps({"do": "ready"}))
    assert (page.why_closed()[0], page.sheet, room.players) == (REFUSED, None, {})
    Client(room.links["blue"], " <b>Ann\n\x1b Lee</b> ")
    assert room.players == {"blue": "<b>Ann Lee</b>"}


def test_a_revoked_link_is_shut_out_for_good_and_the_seat_stays_its_players(room):
    old, page, other = room.links["blue"], Client(room.links["blue"], "Ann"), Client(room.links["red"], "Di")
    Client(room.links["umpire"]).socket.send(
        json.dumps({"do": "revoke_link", "to": "dialog", "link": "blue"})
    )
    assert page.why_closed() == (REFUSED, "This link was withdrawn. Ask your teacher for a new one.")
    assert other.send("select", units=["picket"])["selected"] == ["picket"]
    room.close()
    again = lab.host(room.folder)
    assert Client(old, ready=False).why_closed()[0] == REFUSED
    assert Client(again.links["blue"]).news["seated"]["player"] == "Ann"


def test_a_freed_seat_has_a_new_link_that_asks_for_a_name(room):
    old, page = room.links["red"], Client(room.links["red"], "Di")
    new = room.free("red")
    assert page.why_closed()[0] == Client(old, ready=False).why_closed()[0] == REFUSED
    assert "ask" in Client(new).news
    with pytest.raises(lab.BadInputError, match="no seat to free called 'red'"):
        room.free("red")


@pytest.mark.parametrize("seat", ["blue", "projector"])
def test_only_the_umpire_sees_or_changes_links(room, seat):
    umpire, page, links = Client(room.links["umpire"]), Client(room.links[seat], "Ann"), room.links
    for message in (
        {"do": "print_links"},
        *({"do": f"{do}_link", "link": "blue"} for do in ("revoke", "free")),
    ):
        page.send(**message, to="dialog")
        assert page.refusal.startswith("This seat may not")
    umpire.until(lambda: any(link["pages"] for link in umpire.news["overview"]["links"][1:]))
    heard = "".join(page.heard)
    assert [name for name, link in links.items() if link.partition("#")[2] in heard] == [seat]
    assert (room.links, page.files) == (links, {})
    umpire.send("print_links", to="dialog")
    cards = umpire.files["links.html"].decode()
    assert [name for name, link in links.items() if link not in cards] == ["umpire"]
    assert cards.count("data:image/png") == 4


def test_not_even_the_umpires_page_opens_rooms_or_files(room):
    umpire = Client(room.links["umpire"])
    for message in (
        {"do": "dialog", "name": "hosting"},
        {"do": "close_room", "to": "dialog"},
        {"do": "home"},
    ):
        umpire.send(**message)
        assert umpire.refusal == "This seat may not open or save files."


def test_it_serves_the_page_and_no_file(room):
    status, headers, page = fetch(room, "/")
    assert (status, headers["Referrer-Policy"]) == (200, "no-referrer")
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    served = page + fetch(room, "/room.js")[2] + fetch(room, "/room.css")[2]
    assert not any(link.partition("#")[2] in served for link in room.links.values())
    for path in ("/room.json", f"/rooms/{room.folder.name}/room.json", "/../game.jsonl", "/api/kernels"):
        assert fetch(room, path)[0] == 404
    assert room.folder.stat().st_mode & 0o077 == 0


def test_a_page_of_another_origin_cannot_connect(room):
    own = room.address.base.rstrip("/")
    assert "seated" in Client(room.links["umpire"], origin=own).news
    for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "null", f"{own}.elsewhere.example"):
        with pytest.raises(InvalidStatus, match="403"):
            Client(room.links["umpire"], origin=origin)


def test_no_secret_reaches_a_log_even_when_a_bot_fails(caplog, capfd):
    def failing(view):
        raise RuntimeError("out of ideas")

    caplog.set_level(logging.DEBUG)
    # This logger is the test's own end of the line.
    quiet = logging.Logger("page", logging.ERROR)
    room = lab.host(lab.Game(battle("realtime").scenario, bots={"red": failing}), ["blue"], port=0)
    umpire = Client(room.links["umpire"], logger=quiet)
    umpire.send("step")
    assert umpire.news["complaint"] == "Something went wrong on the teacher's computer."
    # As a mail program may mangle a link.
    assert fetch(room, f"/%23{umpire.secret}")[0] == 404
    umpire.send(umpire.secret)
    room.close()
    logged = caplog.text + "".join(capfd.readouterr())
    assert "out of ideas" in logged
    assert umpire.secret not in logged


@pytest.mark.parametrize(
    ("text", "code"),
    [
        # It compresses to a few hundred bytes.
        (json.dumps({"do": "find_in_log", "text": "x" * limits.MESSAGE_BYTES}), TOO_BIG),
        ("[" * 50_000, TOO_MUCH),
        ('{"do": "speed", "speed": NaN}', TOO_MUCH),
        (b"\xff\x00", TOO_MUCH),
    ],
    ids=["large", "deep", "not a number", "bytes"],
)
def test_what_cannot_be_read_closes_that_page_alone(room, text, code):
    page, other = Client(room.links["blue"], "Ann"), Client(room.links["red"], "Di")
    page.socket.send(text)
    assert page.why_closed()[0] == code
    assert other.send("select", units=["picket"])["selected"] == ["picket"]


def test_a_flood_is_refused_and_the_others_play_on(room):
    page, other = Client(room.links["blue"], "Ann"), Client(room.links["red"], "Di")
    # The room is held until all of it has arrived, so that it comes at once on however slow a machine.
    held, sent = threading.Event(), threading.Event()
    threading.Thread(target=room.server.call, args=[lambda: (held.set(), sent.wait(WAIT_SECONDS))]).start()
    held.wait(WAIT_SECONDS)
    for _ in range(10 * limits.MESSAGES_AT_ONCE):
        page.socket.send("ping")
    sent.set()
    assert page.why_closed() == (TOO_MUCH, "This page sent too much too quickly.")
    assert page.heard.count("ping") < 5 * limits.MESSAGES_AT_ONCE
    other.order("lurker", cell((4, 3)))
    assert ordered(room, "lurker") == ["move"]


def test_a_link_that_has_used_its_time_waits_on_any_page_and_no_other_does(room):
    page, other = Client(room.links["blue"], "Ann"), Client(room.links["red"], "Di")
    spent = limits.Allowance(1e-6, 1)
    spent.spend(2)
    room.server.call(lambda: room._activity.time_allowed.update(blue=spent))
    page.socket.send(json.dumps({"do": "select", "units": ["right"]}))
    second = Client(room.links["blue"], ready=False)
    assert other.send("select", units=["picket"])["selected"] == ["picket"]
    assert (page.settle()["selected"], second.settle(), second.news) == ([], {}, {})
    with suppress(ConnectionClosed):
        for _ in range(limits.WAITING_MESSAGES):
            page.socket.send(json.dumps({"do": "select", "units": []}))
    assert page.why_closed()[0] == TOO_MUCH


def test_an_allowance_fills_at_its_rate_and_holds_only_so_much(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(limits, "time", type("Clock", (), {"monotonic": staticmethod(lambda: now[0])}))
    allowance = limits.Allowance(0.2, 2)
    assert (allowance.spend(2), allowance.spend(1), allowance.spend(50)) == (0, 5, 10)
    now[0] = 1000
    assert (allowance.spend(2), allowance.spend(0.2)) == (0, 1)


def test_a_stalled_page_is_sent_a_few_frames_holds_nobody_up_and_then_catches_up():
    room = lab.host(battle("realtime"), port=0)
    stalled, umpire = Client(room.links["blue"], "Ann"), Client(room.links["umpire"])
    stalled.settle()
    before = len(stalled.heard)
    umpire.send("speed", speed=60)
    umpire.socket.send(json.dumps({"do": "play"}))
    umpire.until(lambda: umpire.frame["status"]["time"] >= 30)
    now = umpire.send("pause")["status"]["time"]
    stalled.until(lambda: stalled.frame["status"]["time"] >= now)
    assert len(stalled.heard) - before <= 7


def test_a_page_that_asks_and_never_reads_is_dropped(room, monkeypatch):
    line = socket.socket()
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    line.connect(("127.0.0.1", room.address.port))
    monkeypatch.setattr(limits, "UNSENT_BYTES", 200_000)
    page = Client(room.links["umpire"], sock=line, max_queue=1, compression=None)
    (served,) = room.server.call(lambda: list(room._activity.pages))
    served.ws_connection.stream.socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1024)
    gone = threading.Event()
    room.server.listeners.append(lambda: served not in room._activity.pages and gone.set())
    for _ in range(40):
        page.socket.send(json.dumps({"do": "ready"}))
    assert gone.wait(WAIT_SECONDS)
    assert Client(room.links["red"], "Di").frame["counters"]


def test_one_link_holds_few_pages_and_those_who_show_none_are_let_go(room, monkeypatch):
    monkeypatch.setattr(limits, "PAGES_A_SEAT", 2)
    first, *_ = (Client(room.links["blue"], "Ann") for _ in range(3))
    assert "too many other pages" in first.why_closed()[1]
    monkeypatch.setattr(limits, "STRANGER_SECONDS", 0.01)
    with (
        connect(f"ws://127.0.0.1:{room.address.port}/socket", proxy=None) as silent,
        pytest.raises(ConnectionClosed, match="No link was shown"),
    ):
        silent.recv(WAIT_SECONDS)


def test_with_a_certificate_it_speaks_only_https(tmp_path):
    store = certipy.Certipy(store_dir=str(tmp_path / "keys"))
    authority = store.create_ca("school")["files"]
    own = store.create_signed_pair("room", "school", alt_names=["IP:127.0.0.1"])["files"]
    room = lab.host(battle("wego"), port=0, certificate=own["cert"], key=own["key"])
    trusting = ssl.create_default_context(cafile=authority["cert"])
    trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
    assert room.links["blue"].startswith("https://127.0.0.1:")
    assert fetch(room, "/", HTTPSConnection, context=trusting)[0] == 200
    # This client reads and writes on two threads, and at times loses its request to TLS 1.3's late tickets.
    trusting.maximum_version = ssl.TLSVersion.TLSv1_2
    assert Client(room.links["blue"], "Ann", ssl=trusting).frame["counters"]
    assert fetch(room, "/") is None
    for files, cause in (
        ({"certificate": own["cert"], "key": authority["key"]}, "its own key"),
        ({"certificate": "gone.pem"}, "Cannot read"),
        ({"key": own["key"]}, "needs its certificate"),
    ):
        with pytest.raises(lab.BadInputError, match=cause):
            lab.host(battle("wego"), port=0, **files)
    assert list(room.folder.parent.iterdir()) == [room.folder]


@pytest.mark.parametrize("path", ["/history/room/", "/"], ids=["path kept", "path cut off"])
def test_behind_a_proxy_it_answers_under_its_path_and_to_its_public_origin(path):
    room = lab.host(battle("wego"), port=0, url="https://School.example:443/history/room")
    assert room.links["blue"].startswith("https://school.example/history/room/#")
    assert "Anyone who can reach https://school.example/history/room/ can" in room.reach
    assert (fetch(room, path)[0], fetch(room, f"{path}room.js")[0]) == (200, 200)
    assert fetch(room, "/history/room")[1]["Location"] == "/history/room/"
    assert Client(direct(room, "blue", path), "Ann", origin="https://school.example").frame["counters"]
    with pytest.raises(InvalidStatus, match="403"):
        Client(direct(room, "blue", path), origin="https://other.example")


@pytest.mark.parametrize(
    ("network", "asked", "words"),
    [
        (None, "127.0.0.1", "Only this computer can reach the room."),
        (True, "192.168.4.7", "everyone on the same Wi-Fi or school network"),
        ("0.0.0.0", "0.0.0.0", "on any of this computer's networks"),
        ("93.184.216.34", "93.184.216.34", "may be the whole internet"),
    ],
)
def test_it_opens_to_the_network_only_when_asked_and_says_who_can_reach_it(
    monkeypatch, network, asked, words
):
    """Whatever address it asks for, it is given a socket on loopback."""
    wanted = []
    monkeypatch.setattr(address, "network_addresses", lambda: {"192.168.4.7": "wlan0"})
    monkeypatch.setattr(
        address, "bind_sockets", lambda _, ip: wanted.append(ip) or bind_sockets(0, "127.0.0.1")
    )
    room = lab.host(battle("wego"), network=network)
    assert (wanted, words in room.reach, "not encrypted" in room.reach) == ([asked], True, bool(network))
    assert urlsplit(room.links["blue"]).hostname == asked.replace("0.0.0.0", "192.168.4.7")
