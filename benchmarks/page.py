"""A notebook in a Chromium that nothing is listening to.

Playwright copies every message that a page receives. That slows the frames by about a fifth and
makes the page grow, and no learner's browser does it.
"""

import json
import subprocess
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import websocket

from tests.support.jupyter import CHROMIUM, QUIET, wait_for

HERE = Path(__file__).parent
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
FLAGS = ["--headless", "--no-sandbox", "--no-first-run", "--window-size=1280,900", *QUIET]


@contextmanager
def open_page(course, name=None, ratio=1):
    """Open a notebook, or else a blank one with one cell, and yield its Page."""
    place = f"lab/workspaces/w{next(course.numbers)}/tree/{name or course.write('pass')}"
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [CHROMIUM, *FLAGS, f"--force-device-scale-factor={ratio}"]
        command += ["--remote-debugging-port=0", f"--user-data-dir={profile}"]
        command.append(f"{course.url}{place}?token={course.details['token']}")
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as browser:
            try:
                time.sleep(7)  # JupyterLab and its kernel have started, and gone quiet.
                page = Page(profile)
                wait_for(lambda: page.script(f"{KERNEL}?.status == 'idle'"))  # on a busy machine
                yield page
                page.script("jupyterapp.serviceManager.sessions.shutdownAll()")
            finally:
                browser.terminate()


class Page:
    """After `run`, scripts can use `root`, the lab's element, and `watch`, its stopwatch."""

    def __init__(self, profile):
        port = (Path(profile) / "DevToolsActivePort").read_text().split()[0]
        targets = json.load(urllib.request.urlopen(f"http://127.0.0.1:{port}/json"))
        (address,) = (each["webSocketDebuggerUrl"] for each in targets if each["type"] == "page")
        self.socket = websocket.create_connection(address, timeout=120, suppress_origin=True)
        self.script((HERE / "stopwatch.js").read_text("utf-8"))

    def send(self, method, **parameters):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        return json.loads(self.socket.recv())["result"]

    def script(self, code):
        reply = self.send(
            "Runtime.evaluate", expression=code, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def python(self, expression):
        return self.script(f"askKernel({json.dumps(expression)})")

    def run(self, code):
        """Put this code in the cell, run it, and wait for its picture."""
        self.script(f"runCell({json.dumps(code)})")

    def play(self, code):
        self.run(code)
        self.script("watch.button('Play').click()")

    def frames(self, seconds=2, after=0.3):
        return self.script(f"watch.framesASecond({seconds}, {after})")

    def epoch(self):
        return float(self.script("root.querySelector('.sk-value').innerText").replace(",", ""))

    def kernel(self):
        return psutil.Process(int(self.python("__import__('os').getpid()")))
