"""A learner on a hub, as a script: it says what a browser would, to this version or to 0.1."""

import json
import math
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from typing import Any

import numpy as np
import requests
import websocket
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import (
    deserialize_msg_from_ws_v1,
    serialize_msg_to_ws_v1,
)

CAPSTONE = "16_capstone_spiral.ipynb"
REST, REFRESH = 0.18, 1 / 60  # Seconds, as in screen.js.
PATIENCE = 900  # Seconds. A whole class starts up on the same few cores.

ONE_THREAD = """import numpy, threadpoolctl
assert all(pool["num_threads"] == 1 for pool in threadpoolctl.threadpool_info()), "BLAS threads"
"""


def custom(widget: str, event: dict[str, Any]) -> dict[str, Any]:
    return {"comm_id": widget, "data": {"method": "custom", "content": event}}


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
        self.pauses: list[float] = []
        self.frames = 0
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
        self.connect(kernel)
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
            elif state.get("description") == "Play":
                self.play_button = key
                break
        self.picture(self.screen, {"ask": "view", "width": 820, "ratio": 1, "dark": False})
        if "narrow_height" in widgets[self.screen]:
            # On a crowded machine, the page has one request on its way at a time.
            self.window = 1
            self.pause = custom(self.screen, {"ask": "next", "events": [{"kind": "pause"}]})
        else:  # Version 0.1's always has three, and its Pause is a plain button.
            self.window, self.pause = 3, custom(self.play_button, {"event": "click"})

    def connect(self, kernel: str) -> None:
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

    def click_train(self, first: float, clicks: int) -> None:
        """Each wait runs from when the click was due, so that falling behind cannot hide."""
        for due in first + np.arange(clicks):
            time.sleep(max(0, due - time.monotonic()))
            arrived = self.picture(self.train, {"event": "click"})
            while self.running:  # A click counts as answered only when all its epochs are on show.
                arrived = self.picture(self.screen, {"ask": "next", "steps": 1})
            self.waits.append(arrived - due)
            # Once the picture has rested, the browser asks for a sharp copy. That is work too.
            if arrived + REST < due + 1:
                time.sleep(max(0, arrived + REST - time.monotonic()))
                self.picture(self.screen, {"ask": "sharp"})
        if len(self.readouts) <= clicks:
            self.errors.append("a click left the lab's numbers unchanged")

    def play(self, seconds: float, pauses: list[float]) -> None:
        """Play, and ask for frames as the page does. `pauses` are in seconds from now."""
        began = due = time.monotonic()
        pending, batch, paused_at = 0, 1, None
        self.picture(self.play_button, {"event": "click"})
        while (now := time.monotonic()) < began + seconds:
            if pauses and began + pauses[0] <= now and self.running and paused_at is None:
                paused_at = max(began + pauses.pop(0), now - REFRESH)
                self.send("comm_msg", self.pause)
            asking = self.running and pending < self.window
            if asking and now >= due:
                self.send("comm_msg", custom(self.screen, {"ask": "next", "id": 1, "steps": batch}))
                pending, due = pending + 1, now + batch * REFRESH
                continue
            wake = min(due if asking else math.inf, began + min([*pauses, seconds]))
            try:
                _, _, content, buffers = self.receive(max(wake - now, 0.005))
            except Empty:
                continue
            if content.get("data", {}).get("method") != "custom":
                continue
            reply, now = self.read(content), time.monotonic()
            self.frames += len(buffers)
            if reply.get("id") or reply.get("asked") == "next":
                pending, batch = pending - 1, reply.get("batch", 1)
                due = max(due, now + reply.get("rest", 0) / 1000)
            elif paused_at is not None and not self.running:
                self.pauses.append(now - paused_at)
                paused_at = None
                self.send("comm_msg", custom(self.play_button, {"event": "click"}))

    def read(self, content: dict[str, Any]) -> dict[str, Any]:
        """Take note of one of the lab's replies, and return it."""
        reply = content["data"]["content"]
        self.errors += [text for kind, text in reply.get("notes", ()) if kind == "warning"]
        self.running = reply["running"]
        return reply

    def picture(self, widget: str, event: dict[str, Any]) -> float:
        """Send a widget an event, and return when the picture came."""
        arrivals = []
        for _, content, buffers in self.ask("comm_msg", custom(widget, event)):
            if buffers:
                arrivals.append(time.monotonic())
                reply = self.read(content)
                self.readouts.add(str(reply.get("frames", [reply])[-1]["readouts"]))
        if not arrivals:
            raise RuntimeError(f"{event} brought no picture")
        return arrivals[0]

    def listen(self) -> None:
        """Read all the time: the server drops a client that leaves its pings unanswered."""
        with suppress(OSError, websocket.WebSocketException):
            while packet := self.socket.recv():
                self.inbox.put(packet)
        self.inbox.put(b"")

    def send(self, kind: str, content: dict[str, Any]) -> str:
        message = self.session.msg(kind, content)
        self.socket.send_binary(serialize_msg_to_ws_v1(message, "shell", self.session.pack))
        return message["header"]["msg_id"]

    def receive(self, seconds: float) -> tuple[str, str | None, Any, list[bytes]]:
        """Return the next message's type, the id of what it answers, its content and buffers."""
        if not (packet := self.inbox.get(timeout=seconds)):
            raise ConnectionError("the server hung up")
        _, parts = deserialize_msg_from_ws_v1(packet)
        header, parent, _, said = map(json.loads, parts[:4])
        if header["msg_type"] == "error" or said.get("name") == "stderr":
            self.errors.append(said.get("evalue", said.get("text")))
        return header["msg_type"], parent.get("msg_id"), said, parts[4:]

    def ask(self, kind: str, content: dict[str, Any]) -> Iterator[tuple[str, Any, list[bytes]]]:
        """Send one message, and yield what the kernel says until it has dealt with it."""
        sent = self.send(kind, content)
        while True:
            kind, parent, said, buffers = self.receive(PATIENCE)
            if parent == sent and said.get("execution_state") == "idle":
                return
            yield kind, said, buffers
