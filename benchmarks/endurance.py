"""Memory over ten minutes of Play, and over a hundred runs of one lab's cell.

Playwright listens to every message that a page receives, and that alone makes the page grow.
So this part drives a Chromium of its own, and listens to nothing.
"""

import json
import subprocess
import time
import urllib.request
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import websocket

from benchmarks.table import heading, row
from tests.support.jupyter import CHROMIUM, QUIET, jupyterlab

FLAGS = ["--headless", "--no-sandbox", "--no-first-run", "--window-size=1280,900", *QUIET]
RUN = """new Promise((done) => {
    document.addEventListener("sk-paint", () => done(), {once: true});
    jupyterapp.commands.execute("notebook:run-all-cells");
})"""
EPOCH = "document.querySelector('.sk-value').innerText"


def megabytes(word):
    family = psutil.Process().children(recursive=True)
    sizes = [each.memory_info().rss for each in family if word in " ".join(each.cmdline())]
    return f"{max(sizes) / 1e6:.0f} MB"


def connect(profile):
    """Return a function that sends one of Chromium's debugging commands to the page."""
    port = (Path(profile) / "DevToolsActivePort").read_text().split()[0]
    targets = json.load(urllib.request.urlopen(f"http://127.0.0.1:{port}/json"))
    (address,) = (each["webSocketDebuggerUrl"] for each in targets if each["type"] == "page")
    socket = websocket.create_connection(address, timeout=60, suppress_origin=True)

    def send(method, **parameters):
        socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        return json.loads(socket.recv())["result"]

    return send


def measure(send):
    def script(code):
        return send("Runtime.evaluate", expression=code, awaitPromise=True)["result"].get("value")

    def report(when):
        send("HeapProfiler.collectGarbage")
        heap = f"{send('Runtime.getHeapUsage')['usedSize'] / 1e6:.0f} MB"
        row(when, megabytes("ipykernel_launcher"), heap, megabytes("--type=renderer"))

    heading("After", "Kernel", "The page's JavaScript", "The page's process")
    script(RUN)
    script("document.querySelector('.sk-main').click()")
    for minute in range(1, 11):
        time.sleep(60)
        if minute in (1, 2, 5, 10):
            report(f"{minute} min of Play, at epoch {script(EPOCH)}")
    script("document.querySelector('.sk-main').click()")
    time.sleep(1)
    for run in range(1, 101):
        script(RUN)
        if run in (10, 50, 100):
            report(f"{run} runs of the cell")


def main(_):
    with jupyterlab() as course, TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        name = course.write("import spiralkit as sk; sk.labs.capstone()")
        page = f"{course.url}lab/tree/{name}?token={course.details['token']}"
        command = [
            CHROMIUM,
            *FLAGS,
            "--remote-debugging-port=0",
            f"--user-data-dir={profile}",
            page,
        ]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as browser:
            try:
                time.sleep(15)
                measure(connect(profile))
            finally:
                browser.terminate()
