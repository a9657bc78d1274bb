import pytest

import lab
from lab.hosts.room.room import Room
from tests.seats.pages import battle


@pytest.fixture(autouse=True)
def _rooms_close(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    for room in list(Room.open_rooms):
        room.close()


@pytest.fixture
def room():
    return lab.host(battle("wego"), ["blue", "blue/Left", "red"], port=0)
