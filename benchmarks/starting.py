"""From the README's command, in a new clone with empty caches, until the first lab moves.

It downloads the packages, so the first figure depends on the network. The browser is already open.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.table import heading, row
from spiralkit.course.lesson_folder import ROOT
from tests.support.jupyter import Notebook, chromium

FLAGS = ["--no-browser", "--port=0", "--LabApp.expose_app_in_browser=True"]
ADDRESS = re.compile(r"(http://127.0.0.1:[1-9]\d*)/\S*(\?token=\w+)")
NOT_ON_A_NEW_MACHINE = ("PYTHON", "VIRTUAL_ENV", "JUPYTER", "XDG_", "MPL", "UV_CACHE", "PIP_CACHE")


def new_machine(home):
    """The environment of someone with Python alone. Only pip's and uv's settings are kept."""
    for tool in ("pip", "uv"):
        if (settings := Path.home() / ".config" / tool).is_dir():
            shutil.copytree(settings, home / ".config" / tool)
    kept = {k: v for k, v in os.environ.items() if not k.startswith(NOT_ON_A_NEW_MACHINE)}
    return kept | {"HOME": str(home), "PATH": f"{sys.base_prefix}/bin:{os.defpath}"}


@contextmanager
def serving(command, clone, variables):
    """Start a server, and yield the address of lesson 00 once it has printed its own."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*command, *FLAGS], cwd=clone, env=variables, **pipes) as server:
        try:
            said = ""
            while not (address := ADDRESS.search(said)):
                said += (line := server.stdout.readline())
                assert line, said
            yield f"{address[1]}/lab/tree/00_start_here.ipynb{address[2]}"
        finally:
            server.send_signal(signal.SIGTERM)
            server.communicate()


def until_a_lab_moves(browser, *how):
    """The seconds until the server is up, then its lesson and kernel, and then the lab moves."""
    began = perf_counter()
    with serving(*how) as address, browser.new_context() as context:
        up = perf_counter()
        notebook = Notebook(context.new_page())
        notebook.page.goto(address)
        notebook.wait_for_kernel()
        opened = perf_counter()
        notebook.run_cell(2)
        lab = notebook.lab()
        lab.press("Play")
        lab.wait_until("Rounds of practice", lambda rounds: rounds > 0)
        return up - began, opened - up, perf_counter() - opened


def main(only):
    heading("Start", "To the server", "To the lesson", "To a moving lab", "In all")
    with TemporaryDirectory() as scratch, chromium() as browser:
        clone, variables = Path(scratch, "clone"), new_machine(Path(scratch, "home"))
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        ours = ["sh", "spiralkit.sh"]
        plain = [clone / ".venv/bin/jupyter-lab", "notebooks", "--ip=127.0.0.1", "--allow-root"]
        plain += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
        plain += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
        starts = {"The first": ours, "The second": ours, "Plain `jupyter lab`, after those": plain}
        for label, command in starts.items():
            times = until_a_lab_moves(browser, command, clone, variables)
            row(label, *(f"{each:.1f} s" for each in (*times, sum(times))))
