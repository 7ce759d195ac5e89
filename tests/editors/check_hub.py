"""A real JupyterHub on loopback starts the course, and its administrator's settings win."""

import secrets
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
import requests
from requests.adapters import HTTPAdapter, Retry

from tests.support.jupyter import wait_for

SHIPPED = Path(__file__).parents[2] / "docs/jupyterhub_config.py"


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"http://127.0.0.1:{listener.getsockname()[1]}"


@contextmanager
def learners_server(scratch, settings):
    """The shipped configuration, with a scratch home in place of a system account."""
    address, token = free_address(), secrets.token_hex()
    (scratch / "config.py").write_text(f"""{SHIPPED.read_text()}
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {str(scratch / "home")!r}
c.JupyterHub.bind_url = {address!r}
c.JupyterHub.hub_bind_url = {free_address()!r}
c.ConfigurableHTTPProxy.api_url = {free_address()!r}
c.JupyterHub.services = [{{"name": "test", "api_token": {token!r}, "admin": True}}]
c.Spawner.args = ["--allow-root"]
{settings}
""")
    session = requests.Session()
    session.headers["Authorization"] = f"token {token}"
    retry = Retry(12, backoff_factor=0.1, status_forcelist=[404, 503])
    session.mount(f"{address}/hub/", HTTPAdapter(max_retries=retry))
    hub = subprocess.Popen([sys.executable, "-m", "jupyterhub", "-f", "config.py"], cwd=scratch)
    try:
        session.get(f"{address}/hub/api/users").raise_for_status()
        user = f"{address}/hub/api/users/ada"
        session.post(user).raise_for_status()
        session.post(f"{user}/server").raise_for_status()
        wait_for(lambda: session.get(user).json()["server"])
        yield lambda path, method="GET": session.request(method, f"{address}/user/ada/{path}")
    finally:
        hub.terminate()
        hub.wait(60)


@pytest.mark.parametrize(
    "settings, lessons, page, manager",
    [
        ("", "my-spiralkit", "lab/tree/00_start_here.ipynb", "Read-only"),
        (
            "c.Spawner.notebook_dir = '~/work'",
            "work/my-spiralkit",
            "lab/tree/my-spiralkit/00_start_here.ipynb",
            "Read-only",
        ),
        (
            "c.Spawner.default_url = '/lab'; c.Spawner.args += ['--LabApp.extension_manager=pypi']",
            "my-spiralkit",
            "lab",
            "PyPI",
        ),
    ],
)
def test_the_administrator_has_the_last_word(tmp_path, settings, lessons, page, manager):
    home = tmp_path / "home"
    for name in ("work", ".jupyter"):
        (home / name).mkdir(parents=True)
    learners_own = "c.ServerApp.preferred_dir = '/no/such/place'"
    (home / ".jupyter/jupyter_server_config.py").write_text(learners_own)
    with learners_server(tmp_path, settings) as get:
        opened = get("")
        assert opened.url.rstrip("?").endswith(f"/user/ada/{page}")
        assert f'"name": "{manager}"'.lower() in opened.text.lower()
        assert "autosave.js" in opened.text
        # A kernel that listens on no port can lose none to another learner's.
        kernel = get("api/kernels", "POST").json()["id"]
        (process,) = (
            each for each in psutil.Process().children(True) if kernel in " ".join(each.cmdline())
        )
        wait_for(lambda: sum("-ipc-" in each.laddr for each in process.net_connections("unix")) > 4)
    assert (home / lessons / "00_start_here.ipynb").exists()
