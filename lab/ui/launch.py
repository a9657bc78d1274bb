"""Starting JupyterLab on the user's own copies of the notebooks."""

import json
import os
import shutil
from pathlib import Path

from lab.core.errors import BadInputError
from lab.core.shipped import shipped

# A JupyterLab setting and our default for it. The news would be fetched from the internet.
_QUIET = {"fetchNews": "false", "checkForUpdates": False}


def copy_notebooks(folder: Path) -> str:
    """Copy the notebooks that are not there yet, and return the name of the first."""
    notebooks = sorted(shipped("notebooks").glob("*.ipynb"))
    folder.mkdir(parents=True, exist_ok=True)
    for notebook in notebooks:
        if not (folder / notebook.name).exists():
            shutil.copyfile(notebook, folder / notebook.name)
    return notebooks[0].name


def prepare(folder: Path) -> list[str]:
    """Furnish the folder, and return JupyterLab's arguments for it."""
    own = folder.resolve() / ".jupyterlab"
    quiet = own / "settings" / "@jupyterlab" / "apputils-extension" / "notification.jupyterlab-settings"
    try:
        first = copy_notebooks(folder)
        quiet.parent.mkdir(parents=True, exist_ok=True)
        if not quiet.exists():
            quiet.write_text(json.dumps(_QUIET), encoding="utf-8")
    except OSError as error:
        raise BadInputError(
            f"Cannot write to {folder}: {error.strerror}. Choose another with --folder."
        ) from None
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
