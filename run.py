"""Set Scenario Lab up in .venv, then open it.

python run.py              open JupyterLab on the first notebook
python run.py test         run the tests; further arguments go to pytest
python run.py play mukden  any other arguments go to scenario-lab
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = "constraints.txt"
IN_PARALLEL = ["--numprocesses=2", "--dist=worksteal"]


def must(command: "list[str]", remedy: str) -> None:
    if subprocess.call(command, cwd=ROOT) != 0:
        sys.exit(remedy)


def has_pip() -> bool:
    return (
        PYTHON.exists() and subprocess.call([str(PYTHON), "-m", "pip", "-V"], stdout=subprocess.DEVNULL) == 0
    )


def install(extra: str) -> None:
    """Install once, and again whenever the requirements change or the folder moves."""
    inputs = [os.fsencode(ROOT), *((ROOT / name).read_bytes() for name in ("pyproject.toml", CONSTRAINTS))]
    wanted = hashlib.sha256(b"".join(inputs)).hexdigest().encode()
    stamp = VENV / f"installed-{extra or 'lab'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up in .venv. The first time takes a few minutes.", flush=True)
    if not has_pip():
        must(
            [sys.executable, "-m", "venv", "--clear", str(VENV)],
            "Could not make .venv. On Debian or Ubuntu, install python3-venv and try again.",
        )
    must(
        [str(PYTHON), "-m", "pip", "install", "-c", CONSTRAINTS, "-e", f".[{extra}]" if extra else "."],
        "The installation failed; pip's reason is above. It needs the network the first time.",
    )
    stamp.write_bytes(wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Scenario Lab needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    install("test" if testing else "")
    command = [
        str(PYTHON),
        "-m",
        *(["pytest", *(arguments[1:] or IN_PARALLEL)] if testing else ["lab.cli", *arguments]),
    ]
    if testing:
        os.chdir(ROOT)
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no exec. Ctrl+C reaches the child as well, which decides what it means.
    with subprocess.Popen(command) as child:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
