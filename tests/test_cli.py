import re
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest

import lab
from lab.ui.launch import copy_notebooks


def run(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "lab.cli", *arguments], capture_output=True, text=True, errors="replace"
    )


@pytest.mark.parametrize(("name", "length"), [("mukden", 1260), ("bain-tsagan", 23)])
def test_play_runs_bot_against_bot_to_a_result_with_progress(tmp_path, name, length):
    done = run("play", name, "--seed", "1", "--save", str(tmp_path / "a.json"))
    outcome = lab.load_game(tmp_path / "a.json").outcome
    assert done.stdout.startswith(f"{outcome.winner.capitalize()} wins at")
    assert min(outcome.score.values()) > 0
    assert re.search(rf"\d+/{length}", done.stderr)


def test_a_mistake_gets_a_message_and_no_traceback():
    done = run("play", "waterloo")
    assert done.returncode == 1
    assert done.stderr.startswith("There is no scenario 'waterloo'")
    assert "Traceback" not in done.stderr


def test_notebooks_are_copied_and_never_overwritten(tmp_path):
    first = tmp_path / copy_notebooks(tmp_path)
    first.write_text("mine")
    copy_notebooks(tmp_path)
    assert (first.name, first.read_text()) == ("01-play.ipynb", "mine")


def test_alone_it_serves_the_first_notebook_on_loopback_behind_a_token(tmp_path, monkeypatch):
    for name in ("CONFIG", "RUNTIME"):
        monkeypatch.setenv(f"JUPYTER_{name}_DIR", str(tmp_path / name))
    command = [
        sys.executable,
        "-m",
        "lab.cli",
        "--folder",
        str(tmp_path / "my lab"),
        "--port",
        "18988",
        "--no-browser",
    ]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as server:
        try:
            found = next(
                filter(
                    None,
                    (re.search(r"(http://127.0.0.1:\d+)(\S+)\?(token=\w+)", line) for line in server.stderr),
                )
            )
            address, page, token = found.groups()
            # The address is logged a moment before the socket listens.
            for _ in range(100):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", int(address.rpartition(":")[2]))) == 0:
                        break
                time.sleep(0.1)
            assert page == "/doc/tree/01-play.ipynb"
            assert direct.open(f"{address}/api/contents/01-play.ipynb?{token}").status == 200
            with pytest.raises(urllib.error.HTTPError, match="403"):
                direct.open(f"{address}/api/contents/01-play.ipynb")
        finally:
            server.terminate()
