"""The steps for JupyterHub in docs/installing.md, on a real hub."""

import json
import os

import pytest
from websockets.sync.client import connect

from tests.hub import find_proxy, running_hub
from tests.rooms import WAIT_SECONDS, Client
from tests.seats.pages import battle

CELL = """
!scenario-lab notebooks
import lab
print(lab.host(lab.Game(lab.load_scenario("small.json"))).links["blue"])
"""


def printed_by(hub, code):
    kernel = hub.ask("POST", "/user/teacher/api/kernels").json()["id"]
    address = f"{hub.url.replace('http', 'ws')}/user/teacher/api/kernels/{kernel}/channels"
    header = {"msg_id": "1", "msg_type": "execute_request", "session": "1", "version": "5.3"}
    request = {
        "header": header,
        "parent_header": {},
        "metadata": {},
        "content": {"code": code, "silent": False},
    }
    signed = {"Authorization": f"token {hub.token}"}
    with connect(address, additional_headers=signed, proxy=None, open_timeout=3 * WAIT_SECONDS) as line:
        line.send(json.dumps(request | {"channel": "shell"}))
        text = ""
        while True:
            message = json.loads(line.recv(3 * WAIT_SECONDS))
            if message["parent_header"].get("msg_id") == "1":
                assert message["msg_type"] != "error", message["content"]
                text += message["content"].get("text", "")
                if message["content"].get("execution_state") == "idle":
                    return text


def test_a_teacher_on_a_hub_gets_the_notebooks_and_hosts_students_who_have_no_account(tmp_path):
    if find_proxy() is None:
        notice = "This needs jupyterhub, from the extra dev, and its proxy, from npm ci."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(notice)
    with running_hub(tmp_path) as hub:
        battle("wego").scenario.save(tmp_path / "teacher" / "small.json")
        link = printed_by(hub, CELL).split()[-1]
        assert list((tmp_path / "teacher" / "ScenarioLab").glob("*.ipynb"))
        assert link.startswith(f"{hub.url}/services/room/#")
        assert "room.js" in hub.ask("GET", "/services/room/").text
        student = Client(link, "Ann", origin=hub.url)
        assert "left" in [counter["id"] for counter in student.frame["counters"]]
    assert student.secret not in hub.log
