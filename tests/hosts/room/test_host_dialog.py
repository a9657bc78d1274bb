"""The lab's dialog that opens rooms. Whatever address a room asks for, it is given a socket on loopback."""

import asyncio

import pytest
from tornado.netutil import bind_sockets

import lab.hosts.jupyter.lab  # noqa: F401
from lab.hosts.jupyter import host_dialog
from lab.hosts.room import address
from lab.hosts.room.room import Room
from lab.seats.rights import Role
from tests.rooms import small_lesson
from tests.seats.pages import Page, battle

WIFI = "192.168.4.7"


@pytest.fixture
def asked(monkeypatch):
    addresses = []

    def bind(port, ip):
        addresses.append(ip)
        return bind_sockets(0, "127.0.0.1")

    monkeypatch.setattr(host_dialog, "network_addresses", lambda: {WIFI: "wlan0"})
    monkeypatch.setattr(address, "bind_sockets", bind)
    return addresses


def dialog_of(subject):
    page = Page(subject, Role.local())
    page.send("dialog", name="hosting")
    return page, lambda do, **parts: page.send(do, to="dialog", **parts)["dialog"]


def secrets(dialog):
    return [link["url"].partition("#")[2] for link in dialog["data"]["room"]["links"]]


def test_a_room_moves_to_a_network_on_offer_and_back_with_the_same_secrets(asked, monkeypatch):
    async def session():
        page, act = dialog_of(battle("wego"))
        assert "not on that network" in act("host", network="0.0.0.0")["fault"]
        private = act("host", seats=["blue"], deadline=60)
        shared = act("move_room", network=WIFI)
        assert (private["data"]["room"]["private"], shared["data"]["room"]["private"]) == (True, False)
        assert shared["data"]["room"]["links"][0]["url"].startswith(f"http://{WIFI}:")
        ((folder, _, _),) = act("close_room")["data"]["offer"]["rooms"]
        assert act("show_room", folder=str(folder) + "/..")["fault"] == "That room is gone."
        # The laptop has gone home.
        monkeypatch.setattr(host_dialog, "network_addresses", dict)
        page, act = dialog_of(battle("wego"))
        assert secrets(act("show_room", folder=folder)) == secrets(shared) == secrets(private)
        act("open_room_game")
        assert page.frame["back"]

    asyncio.run(session())
    assert asked == ["127.0.0.1", WIFI, "127.0.0.1"]


def test_a_lesson_is_set_as_homework_and_the_room_outlasts_the_dialog(asked):
    async def session():
        page, act = dialog_of(small_lesson())
        assert page.frame["dialog"]["data"]["offer"]["missions"] == [[1, "Left, noon"]]
        assert act("host", mission=1)["data"]["room"]["kind"] == "homework"
        page.send("close_menu")

    asyncio.run(session())
    assert [(room.title, room.server.listeners) for room in Room.open_rooms] == [("Left, noon", [])]
