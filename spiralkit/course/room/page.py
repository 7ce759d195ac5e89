"""The projector's page: a frame with its own script and style, which view.py fills."""

import os
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from tornado.template import Loader

FILES = Path(__file__).with_name("static")
TEMPLATES = Loader(str(FILES))  # They escape every value, but for those marked raw.
SCRIPT, STYLE = ((FILES / name).read_text("utf-8") for name in ("page.js", "page.css"))
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; connect-src 'self'; style-src 'unsafe-inline'; base-uri 'none'; "
        f"script-src 'sha256-{b64encode(sha256(SCRIPT.encode()).digest()).decode()}'; "
        "form-action 'none'; frame-ancestors 'self'"
    ),
    "Cache-Control": "no-store",
}


def hub_prefix() -> str:
    """The path of this user's server, such as /user/ana/, or "" if this is not a hub."""
    return os.environ.get("JUPYTERHUB_SERVICE_PREFIX", "")


def ways_to_join(line: str) -> tuple[str, str]:
    """Code for a cell, and a flag for the start command, which nobody on a hub types."""
    return f'sk.join_room("{line}", "Your name")', "" if hub_prefix() else f"--join {line}"


def frame(xsrf: str = "") -> bytes:
    return TEMPLATES.load("frame.html").generate(script=SCRIPT, style=STYLE, xsrf=xsrf)
