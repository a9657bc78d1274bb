"""Install Scenario Lab outside the checkout, and use it as a teacher would.

python .ci/check_install.py           a built wheel, over this environment's dependencies
python .ci/check_install.py wheel     a built wheel, in a clean environment
python .ci/check_install.py git       the last commit by `pip install git+file://`, in a clean environment
python .ci/check_install.py windows   only that each dependency has a wheel for Windows
"""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PIP = (sys.executable, "-m", "pip", "-q", "--disable-pip-version-check")
# pip takes --platform for wheels, but reads the markers that ask for these by the system that it runs on.
WINDOWS_ONLY = ("pywinpty", "colorama", "tzdata")
# A console that cannot show Cyrillic, and a warning wherever text is opened in the locale's encoding.
LIKE_WINDOWS = {"PYTHONIOENCODING": "cp1252", "PYTHONWARNDEFAULTENCODING": "1"}
NOT_UTF8 = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}

IN_A_NOTEBOOK = """
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

book = nbformat.reads(Path("01-play.ipynb").read_text(encoding="utf-8"), 4)
book.cells.append(nbformat.v4.new_code_cell(f'''
from pathlib import Path
import lab
assert Path({sys.argv[1]!r}) in lab.data_path().parents, lab.data_path()
assert all(lab.load_lesson(name).steps for name in ("mukden", "bain-tsagan"))
assert list(lab.data_path("geo/mukden").iterdir())
scenario = lab.load_scenario("tutorial")
scenario.name, scenario.params["time_limit"] = "Бой у реки", 60
scenario.add_unit("казаки", side="russia", kind="cavalry", at=(0, 0))
scenario.save("мой бой.json")
'''))
outputs = [out for cell in NotebookClient(book).execute().cells for out in cell.get("outputs", ())]
assert any("application/vnd.jupyter.widget-view+json" in out.get("data", {}) for out in outputs), outputs
"""


def expect(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"Failed: {fault}")


def run(*command: str | Path, cwd: Path = ROOT, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", errors="replace")
    output = done.stdout + done.stderr
    expect(done.returncode == 0, f"{' '.join(map(str, command))[:300]}\n{output[-4000:]}")
    ours = re.search(r"[/\\]lab[/\\]\S+: EncodingWarning.*", output)
    expect(not ours, f"text is opened with no encoding, in {ours and ours[0]}")
    return done.stdout


def built_wheel(scratch: Path) -> Path:
    """From the source archive, so that a file missing from either shows."""
    run(sys.executable, "-m", "build", "--outdir", scratch / "dist", ROOT)
    return next((scratch / "dist").glob("*.whl"))


def install(way: str, scratch: Path, place: Path, env: dict[str, str]) -> tuple[Path, Path]:
    """Returns the Python and the command."""
    scripts = place / ("Scripts" if os.name == "nt" else "bin")
    if way == "quick":
        run(*PIP, "install", "--no-deps", "--target", place, built_wheel(scratch))
        env["PYTHONPATH"] = str(place)
        return Path(sys.executable), place / "bin" / "scenario-lab"
    run(sys.executable, "-m", "venv", place)
    source = f"git+{ROOT.as_uri()}" if way == "git" else built_wheel(scratch)
    run(scripts / "python", "-m", "pip", "install", "-q", source, cwd=scratch, env=env)
    return scripts / "python", scripts / "scenario-lab"


@contextmanager
def served(command: Path, folder: Path, env: dict[str, str]) -> Iterator[str]:
    """Yields the address that `scenario-lab` prints, with its token."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        arguments = [str(command), "--folder", str(folder), f"--port={free.getsockname()[1]}", "--no-browser"]
    log = folder.parent / "log"
    with (
        log.open("wb") as file,
        subprocess.Popen(arguments, cwd=folder, env=env, stdout=file, stderr=file) as server,
    ):
        try:
            deadline = time.monotonic() + 180
            while not (url := _listening(log.read_text(encoding="latin-1"))):
                expect(
                    server.poll() is None and time.monotonic() < deadline, log.read_text(encoding="latin-1")
                )
                time.sleep(0.2)
            yield url
        finally:
            server.terminate()


def _listening(log: str) -> str | None:
    found = re.search(r"http://127.0.0.1:(\d+)\S*\?token=\w+\s", log)
    with socket.socket() as probe:
        return found[0].strip() if found and probe.connect_ex(("127.0.0.1", int(found[1]))) == 0 else None


def check_the_lab(command: Path, folder: Path, env: dict[str, str]) -> None:
    shipped = sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb"))
    (folder / shipped[-1]).write_bytes(b"mine")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with served(command, folder, env) as url:
        page = direct.open(url).read().decode()
        first = json.load(direct.open(url.replace("/doc/tree/", "/api/contents/")))
    expect(first["name"] == shipped[0] and first["content"]["cells"], "the first notebook is not served")
    for extension in ("anywidget", "jupyter-leaflet", "@jupyter-widgets/jupyterlab-manager"):
        expect(extension in page, f"JupyterLab lacks {extension}")
    expect(sorted(path.name for path in folder.glob("*.ipynb")) == shipped, "a notebook was not copied")
    expect((folder / shipped[-1]).read_bytes() == b"mine", "the user's notebook was overwritten")


def check_commands(command: Path, folder: Path, env: dict[str, str]) -> None:
    def lab(*arguments: str) -> str:
        return run(command, *arguments, cwd=folder, env=env)

    expect("ictory for" in lab("play", "мой бой.json", "--save", "игра 1.json"), "play names no winner")
    lab("study", "мой бой.json", "--games", "2", "--workers", "2", "--out", "опыт 1")
    expect(list((folder / "опыт 1").glob("*.html")), "study wrote no report")
    exports = [
        ("игра 1.json", "повтор.html", "Бой у реки".encode()),
        ("мой бой.json", "печать.pdf", b"%%EOF"),
        ("мой бой.json", "карта.gpkg", b"SQLite"),
    ]
    for source, target, sign in exports:
        lab("export", source, target)
        expect(sign in (folder / target).read_bytes(), f"{target} is not what was asked for")


def check_locale(python: Path, place: Path, folder: Path, env: dict[str, str]) -> None:
    """With ASCII as the system's encoding, names inside files stay whole."""
    if python.is_relative_to(place):
        # pyproj cannot load from a folder whose name the locale cannot spell.
        alias = place.parents[1] / "plain"
        alias.symlink_to(place)
        python = alias / python.relative_to(place)
    for arguments, name in (
        (("export", "units.csv"), "казаки"),
        (("play", "--save", "game.json"), "Бой у реки"),
    ):
        run(
            python,
            "-m",
            "lab.cli",
            arguments[0],
            "мой бой.json",
            *arguments[1:],
            cwd=folder,
            env=env | NOT_UTF8,
        )
        expect(name in (folder / arguments[-1]).read_text(encoding="utf-8"), f"{arguments[0]} lost a name")


def check_windows(scratch: Path) -> None:
    wanted = [f"{built_wheel(scratch)}[online,cluster]", *WINDOWS_ONLY]
    for version in ("3.11", "3.13"):
        target = ["--platform=win_amd64", f"--python-version={version}", f"--target={scratch / 'none'}"]
        run(*PIP, "install", "--dry-run", "--only-binary=:all:", *target, *wanted)
        print(f"Each dependency has a wheel for Python {version} on Windows.")


def main(way: str = "quick") -> None:
    expect(way in ("quick", "wheel", "git", "windows"), __doc__)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        if way == "windows":
            return check_windows(scratch)
        place, folder = scratch / "Мои программы" / "env", scratch / "Мои документы" / "урок 1"
        folder.mkdir(parents=True)
        env = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "VIRTUAL_ENV")}
        python, command = install(way, scratch, place, env)
        env |= LIKE_WINDOWS | {
            f"JUPYTER_{kind}_DIR": str(scratch / kind) for kind in ("CONFIG", "DATA", "RUNTIME")
        }
        check_the_lab(command, folder, env)
        run(python, "-c", IN_A_NOTEBOOK, place, cwd=folder, env=env)
        check_commands(command, folder, env)
        if os.name != "nt":
            check_locale(python, place, folder, env)
    return print(f"Installed ({way}): the lab opens, and play, study and export work.")


if __name__ == "__main__":
    main(*sys.argv[1:2])
