"""A real JupyterHub on 127.0.0.1, set up as docs/installing.md says. It makes no system user."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import requests

from tests.browser import free_port

ROOT = Path(__file__).parents[1]
_WAIT_SECONDS = 180


def find_proxy():
    """None unless the hub, its proxy and Node are all there."""
    proxy = shutil.which("configurable-http-proxy", path=ROOT / "node_modules" / ".bin")
    return proxy if find_spec("jupyterhub") and shutil.which("node") else None


def _config(folder, url, token):
    page = (ROOT / "docs" / "installing.md").read_text(encoding="utf-8")
    documented = textwrap.dedent(re.search(r"```py\n(.*?) *```", page, re.DOTALL)[1])
    path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    return f"""
c.JupyterHub.bind_url = {url!r}
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{free_port()}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{free_port()}"
c.ConfigurableHTTPProxy.command = [{find_proxy()!r}]
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {token!r}
c.Authenticator.allowed_users = {{"teacher"}}
c.JupyterHub.api_tokens = {{{token!r}: "teacher"}}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {str(folder / "{username}")!r}
c.Spawner.cmd = [{sys.executable!r}, "-m", "jupyterhub.singleuser", "--allow-root"]
c.Spawner.args = ["--LabApp.extension_manager=readonly"]
c.Spawner.environment = {{"PATH": {path!r}}}
c.Spawner.http_timeout = {_WAIT_SECONDS}
{documented.replace("https://hub.example", url).replace("8765", str(free_port()))}
"""


class Hub:
    """`token` is the user teacher's, and also his password."""

    def __init__(self, folder):
        self.url, self.token = f"http://127.0.0.1:{free_port()}", secrets.token_hex(16)
        self._log = folder / "log"
        self._session = requests.Session()
        self._session.trust_env, self._session.headers["Authorization"] = False, f"token {self.token}"

    def ask(self, method, path, **options):
        return self._session.request(method, self.url + path, timeout=_WAIT_SECONDS, **options)

    def wait_until(self, condition):
        deadline = time.monotonic() + _WAIT_SECONDS
        while time.monotonic() < deadline:
            with suppress(requests.ConnectionError, json.JSONDecodeError):
                if condition():
                    return
            time.sleep(0.2)
        raise TimeoutError(self.log)

    @property
    def log(self):
        return self._log.read_text(errors="replace")


@contextmanager
def running_hub(folder):
    """With the teacher's server started."""
    hub = Hub(folder)
    (folder / "jupyterhub_config.py").write_text(_config(folder, hub.url, hub.token), encoding="utf-8")
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen([sys.executable, "-m", "jupyterhub"], cwd=folder, stdout=log, stderr=log) as process,
    ):
        try:
            hub.wait_until(lambda: "JupyterHub is now running" in hub.log)
            hub.ask("POST", "/hub/api/users/teacher/server").raise_for_status()
            hub.wait_until(lambda: hub.ask("GET", "/hub/api/user").json()["server"])
            yield hub
        finally:
            process.terminate()
