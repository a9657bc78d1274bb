"""Starting JupyterLab on the user's own copies of the notebooks, or the classroom app."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

from lab.core.errors import BadInputError
from lab.core.files import write_bytes
from lab.core.shipped import shipped

# A JupyterLab setting and our default for it. The news would be fetched from the internet.
_QUIET = {"fetchNews": "false", "checkForUpdates": False}
# Voila's own page links to icon fonts on the internet, which the lab does not use.
_OFFLINE_TEMPLATE = """{%- extends 'voila/templates/lab/index.html.j2' -%}
{%- block notebook_css -%}
{{ super() | string | replace('href="https://' | safe, 'data-unused="' | safe) | safe }}
{%- endblock notebook_css -%}
"""


def copy_notebooks(folder: Path) -> str:
    """Copy the notebooks that are not there yet, and return the name of the first."""
    notebooks = sorted(shipped("notebooks").glob("*.ipynb"))
    _make(folder)
    for notebook in notebooks:
        if not os.path.lexists(folder / notebook.name):
            # Half a copy would be taken for the user's own, and kept.
            write_bytes(folder / notebook.name, notebook.read_bytes())
    return notebooks[0].name


def prepare(folder: Path) -> list[str]:
    """Furnish the folder, and return JupyterLab's arguments for it."""
    own = folder.resolve() / ".jupyterlab"
    quiet = own / "settings" / "@jupyterlab" / "apputils-extension" / "notification.jupyterlab-settings"
    first = copy_notebooks(folder)
    _make(quiet.parent)
    if not quiet.exists():
        write_bytes(quiet, json.dumps(_QUIET).encode())
    return [
        "--ip=127.0.0.1",
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/doc/tree/{first}",
        f"--LabApp.user_settings_dir={own / 'settings'}",
        f"--LabApp.workspaces_dir={own / 'workspaces'}",
        # The default manager asks the package index for its list of extensions.
        "--LabApp.extension_manager=readonly",
        *(["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    ]


def launch(folder: Path, *, port: int, browser: bool) -> None:
    from jupyterlab.labapp import LabApp

    arguments = [*prepare(folder), f"--port={port}", *([] if browser else ["--no-browser"])]
    LabApp.launch_instance(arguments)  # type: ignore[no-untyped-call]


def serve_app(folder: Path, *, port: int, browser: bool) -> None:
    """Voila runs a one-cell notebook for each visitor, from a folder that holds nothing else to serve."""
    import nbformat
    from voila.app import Voila

    _make(folder)
    code = f"import os, lab\nos.chdir({str(folder.resolve())!r})\nlab.show().add_class('sl-app')"
    notebooks: Any = nbformat
    book = notebooks.v4.new_notebook(cells=[notebooks.v4.new_code_cell(code)])
    book.metadata.update(
        title="Scenario Lab", kernelspec={"name": "python3", "display_name": "Python 3", "language": "python"}
    )
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "Scenario Lab.ipynb"
        notebooks.write(book, path)
        template = Path(scratch) / "voila" / "templates" / "offline"
        template.mkdir(parents=True)
        (template / "conf.json").write_text('{"base_template": "lab"}', encoding="utf-8")
        (template / "index.html.j2").write_text(_OFFLINE_TEMPLATE, encoding="utf-8")
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [scratch, os.environ.get("JUPYTER_PATH")]))
        # Voila has no token unless asked.
        arguments = [str(path), "--Voila.ip=127.0.0.1", "--token", "--template=offline", f"--port={port}"]
        Voila.launch_instance([*arguments, *([] if browser else ["--no-browser"])])


def _make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from None
