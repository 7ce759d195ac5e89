"""A class on a real JupyterHub: each learner has the capstone open and clicks Train once a second.

    python benchmarks/hub.py --learners 30 --seconds 60

Run it as root on Linux, in an environment set up as docs/hub.md says. It makes a system account
for each learner, and removes them all afterwards.
"""

import argparse
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Queue
from threading import Thread
from typing import Any

import numpy as np
import psutil
import requests
import websocket
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import (
    deserialize_msg_from_ws_v1,
    serialize_msg_to_ws_v1,
)

CONFIGURATION = Path(__file__).resolve().parents[1] / "docs/jupyterhub_config.py"
CAPSTONE = "16_capstone_spiral.ipynb"
SLOWEST_MS, LARGEST_MB = 250, 200
REST = 0.18  # Seconds, as in screen.js.
PATIENCE = 900  # Seconds. A whole class starts up on the same few cores.

ONE_THREAD = """import numpy, threadpoolctl
assert all(pool["num_threads"] == 1 for pool in threadpoolctl.threadpool_info()), "BLAS threads"
"""


class Learner:
    """Says to the hub and the kernel what a learner's browser would."""

    def __init__(self, hub: str, name: str, password: str) -> None:
        self.hub, self.name, self.password = hub, name, password
        self.server = f"{hub}/user/{name}"
        self.http = requests.Session()
        self.http.trust_env = False
        self.session = Session()
        self.inbox: Queue[bytes] = Queue()
        self.waits: list[float] = []
        self.errors: list[str] = []
        self.readouts: set[str] = set()

    def log_in(self) -> bool:
        self.http.get(f"{self.hub}/hub/login").raise_for_status()
        form = {
            "username": self.name,
            "password": self.password,
            "_xsrf": self.http.cookies["_xsrf"],
        }
        answer = self.http.post(f"{self.hub}/hub/login", data=form, allow_redirects=False)
        return answer.is_redirect

    def open_capstone(self) -> None:
        if not self.log_in():
            raise RuntimeError(f"{self.name} could not log in")
        self.http.get(f"{self.hub}/hub/spawn")
        deadline = time.monotonic() + PATIENCE
        while not (page := self.http.get(f"{self.server}/").url).startswith(f"{self.server}/lab"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{self.name}'s server did not start")
            time.sleep(2)
        if "00_start_here" not in page:
            self.errors.append("the first page was not lesson 00")
        self.http.headers["X-XSRFToken"] = self.http.cookies.get(
            "_xsrf", path=f"/user/{self.name}/"
        )
        notebook = self.http.get(f"{self.server}/api/contents/{CAPSTONE}").json()["content"]
        wanted = {"path": CAPSTONE, "type": "notebook", "kernel": {"name": "python3"}}
        kernel = self.http.post(f"{self.server}/api/sessions", json=wanted).json()["kernel"]["id"]
        channels = f"{self.server}/api/kernels/{kernel}/channels"
        self.socket = websocket.create_connection(
            channels.replace("http", "ws", 1),
            cookie=self.http.prepare_request(requests.Request("GET", channels)).headers["Cookie"],
            subprotocols=["v1.kernel.websocket.jupyter.org"],
            http_no_proxy=["*"],
            timeout=PATIENCE,
        )
        Thread(target=self.listen, daemon=True).start()
        for _ in self.ask("execute_request", {"code": ONE_THREAD, "silent": True}):
            pass
        widgets = {}
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                request = {"code": cell["source"], "silent": False}
                for kind, content, _ in self.ask("execute_request", request):
                    if kind == "comm_open":
                        widgets[content["comm_id"]] = content["data"]["state"]
        # A lab makes its screen just before its buttons.
        for key, state in widgets.items():
            if state.get("_anywidget_id", "").endswith(".Screen"):
                self.screen = key
            elif state.get("description") == "Train":
                self.train = key
                break
        self.picture(self.screen, {"ask": "view", "width": 820, "ratio": 1, "dark": False})

    def click_train(self, first: float, clicks: int) -> None:
        """Each wait runs from when the click was due, so that falling behind cannot hide."""
        for due in first + np.arange(clicks):
            time.sleep(max(0, due - time.monotonic()))
            arrived = self.picture(self.train, {"event": "click"})
            while self.running:  # A click counts as answered only when all its epochs are on show.
                arrived = self.picture(self.screen, {"ask": "next"})
            self.waits.append(arrived - due)
            # Once the picture has rested, the browser asks for a sharp copy. That is work too.
            if arrived + REST < due + 1:
                time.sleep(max(0, arrived + REST - time.monotonic()))
                self.picture(self.screen, {"ask": "sharp"})
        if len(self.readouts) <= clicks:
            self.errors.append("a click left the lab's numbers unchanged")

    def picture(self, widget: str, event: dict[str, Any]) -> float:
        """Send a widget an event, and return when the picture came."""
        request = {"comm_id": widget, "data": {"method": "custom", "content": event}}
        arrivals = []
        for _, content, buffers in self.ask("comm_msg", request):
            if buffers:
                arrivals.append(time.monotonic())
                frame = content["data"]["content"]
                self.errors += [text for kind, text in frame["notes"] if kind == "warning"]
                self.running = frame["running"]
                self.readouts.add(str(frame["readouts"]))
        if not arrivals:
            raise RuntimeError(f"{event} brought no picture")
        return arrivals[0]

    def listen(self) -> None:
        """Read all the time: the server drops a client that leaves its pings unanswered."""
        with suppress(OSError, websocket.WebSocketException):
            while packet := self.socket.recv():
                self.inbox.put(packet)
        self.inbox.put(b"")

    def ask(self, kind: str, content: dict[str, Any]) -> Iterator[tuple[str, Any, list[bytes]]]:
        """Send one message, and yield what the kernel says until it has dealt with it."""
        message = self.session.msg(kind, content)
        self.socket.send_binary(serialize_msg_to_ws_v1(message, "shell", self.session.pack))
        while True:
            if not (packet := self.inbox.get(timeout=PATIENCE)):
                raise ConnectionError("the server hung up")
            _, parts = deserialize_msg_from_ws_v1(packet)
            header, parent, _, said = map(json.loads, parts[:4])
            if header["msg_type"] == "error" or said.get("name") == "stderr":
                self.errors.append(said.get("evalue", said.get("text")))
            ours = parent.get("msg_id") == message["header"]["msg_id"]
            if ours and said.get("execution_state") == "idle":
                return
            yield header["msg_type"], said, parts[4:]


def add_account(stack: ExitStack, name: str, home: Path, groups: str) -> str:
    """Make a system account that goes when `stack` closes, and return its password."""
    options = ["--create-home", "--home-dir", str(home), "--shell", "/usr/sbin/nologin"]
    subprocess.run(
        ["useradd", *options, "--key", "HOME_MODE=0700", "--groups", groups, name], check=True
    )
    stack.callback(subprocess.run, ["userdel", "--force", name])
    password = secrets.token_urlsafe()
    subprocess.run(["chpasswd"], input=f"{name}:{password}", text=True, check=True)
    return password


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"http://127.0.0.1:{probe.getsockname()[1]}"


def start_hub(stack: ExitStack, address: str, group: str, scratch: Path) -> psutil.Process:
    """The documented configuration, changed only so that it cannot meet a hub already in use."""
    command = [
        *(sys.executable, "-m", "jupyterhub", f"--config={CONFIGURATION}"),
        f"--JupyterHub.bind_url={address}",
        f"--JupyterHub.hub_bind_url={free_address()}",
        f"--ConfigurableHTTPProxy.api_url={free_address()}",
        f"--PAMAuthenticator.allowed_groups={group}",
    ]
    with tempfile.NamedTemporaryFile(suffix="-hub.log", delete=False) as log:
        print(f"The hub's log is in {log.name}", flush=True)
        hub = psutil.Popen(command, cwd=scratch, stdout=log, stderr=log, start_new_session=True)
    stack.callback(stop, hub)
    while hub.poll() is None:
        with suppress(requests.ConnectionError):
            if requests.get(f"{address}/hub/health", proxies={"http": ""}).ok:
                return hub
        time.sleep(0.5)
    raise SystemExit("The hub did not start. Its log says why.")


def stop(hub: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        family = [hub, *hub.children(recursive=True)]
        hub.terminate()
        for straggler in psutil.wait_procs(family, timeout=60)[1]:
            with suppress(psutil.NoSuchProcess):
                straggler.kill()


def run_class(learners: list[Learner], seconds: int) -> list[str]:
    """Everyone arrives at once. When all are ready they click, each at their own moment."""
    began = time.monotonic()
    with ThreadPoolExecutor(len(learners)) as pool:
        list(pool.map(Learner.open_capstone, learners))
        print(
            f"All logged in, with the capstone run, in {time.monotonic() - began:.0f} s", flush=True
        )
        firsts = time.monotonic() + 1 + np.random.default_rng(0).random(len(learners))
        jobs = [pool.submit(who.click_train, at, seconds) for who, at in zip(learners, firsts)]
    crashes = [repr(job.exception()) for job in jobs if job.exception()]
    return crashes + [error for learner in learners for error in learner.errors]


def summarise(learners: list[Learner], errors: list[str], hub: psutil.Process) -> bool:
    """Print the figures, and return whether they meet the targets."""
    family = [hub, *hub.children(recursive=True)]
    kernels = [each for each in family if "ipykernel_launcher" in each.cmdline()]
    largest = max(kernel.memory_info().rss for kernel in kernels) / 1e6
    # Proportional set size counts a shared library once over all the processes that use it.
    total = sum(each.memory_full_info().pss for each in family) / 1e6
    waits = [wait * 1000 for learner in learners for wait in learner.waits]
    median, high, worst = np.percentile(waits or [np.inf], [50, 95, 100], method="higher")
    print(f"{len(learners)} learners, {len(kernels)} kernels, {os.cpu_count()} cores")
    print(
        f"Clicks answered: {len(waits)}", f"Errors: {len(errors)}", *sorted(set(errors)), sep="\n"
    )
    print(
        f"Click to picture: median {median:.0f} ms, 95th percentile {high:.0f}, worst {worst:.0f}"
    )
    print(
        f"Memory: largest kernel {largest:.0f} MB resident; hub, servers and kernels {total:.0f} MB"
    )
    return not errors and high <= SLOWEST_MS and largest < LARGEST_MB


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--learners", type=int, default=30)
    parser.add_argument("--seconds", type=int, default=60, help="how long they keep clicking")
    options = parser.parse_args()
    if min(options.learners, options.seconds) < 1:
        parser.error("--learners and --seconds must be at least 1")
    if os.geteuid() != 0:
        parser.error("run this as root: it makes system accounts, and the hub logs in to them")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the accounts still go.
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        scratch.chmod(0o711)
        address, group = free_address(), f"spiralkit-{secrets.token_hex(3)}"
        subprocess.run(["groupadd", group], check=True)
        stack.callback(subprocess.run, ["groupdel", group])
        names = [f"{group}-{number}" for number in range(options.learners + 1)]
        outsider, *learners = (
            Learner(address, name, add_account(stack, name, scratch / name, group * (number > 0)))
            for number, name in enumerate(names)
        )
        hub = start_hub(stack, address, group, scratch)
        if outsider.log_in() or Learner(address, learners[0].name, "wrong").log_in():
            raise SystemExit("The hub let in someone whom it should have refused.")
        print("Refused: a wrong password, and an account outside the group", flush=True)
        met = summarise(learners, run_class(learners, options.seconds), hub)
    print(f"Targets (no errors, {SLOWEST_MS} ms, {LARGEST_MB} MB):", "met" if met else "MISSED")
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
