"""`spiralkit room`: where the room listens, and what the instructor is told."""

import asyncio
from contextlib import suppress
from pathlib import Path

from jupyter_client.localinterfaces import public_ips
from tornado.netutil import bind_sockets

from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.room import hub, page, private
from spiralkit.course.room.protocol import read_join_line
from spiralkit.course.room.server import make_server
from spiralkit.course.room.store import Room

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"


def usual_ip() -> str:
    """On a hub the learners are on this machine, so the room need not face the network."""
    return LOOPBACK if page.hub_prefix() else EVERYWHERE


def hosts_for_learners(ip: str) -> list[str]:
    if ip != EVERYWHERE:
        return [ip]
    return [each for each in public_ips() if not each.startswith("169.254.")] or [LOOPBACK]


def host(folder: Path, course: list[Lesson], ip: str, port: int | None, address: str) -> None:
    """Run a room until it is interrupted. `address` is the host to put in the join line."""
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(Room(folder, course), ip or usual_ip(), port, address))


async def _serve(room: Room, ip: str, port: int | None, address: str) -> None:
    settings = room.settings
    port = settings.port if port is None else port
    if not 0 <= port < 2**16:
        raise ValueError(f"--port must be from 0 to 65535, not {port}.")
    try:
        sockets = bind_sockets(port, ip, backlog=1024)
    except OSError as error:
        raise ValueError(
            f"The room cannot listen on {ip}:{port} ({error.strerror}). "
            "If it is not running already, choose another --port or --ip."
        ) from None
    settings.port = sockets[0].getsockname()[1]
    hosts = [address] if address else hosts_for_learners(ip)
    line, *others = (f"{each}:{settings.port}/{settings.code}" for each in hosts)
    try:
        read_join_line(line)
    except ValueError:
        raise ValueError(f"{hosts[0]!r} is not a host name or an IPv4 address.") from None
    room.save_settings()
    make_server(room, line).add_sockets(sockets)

    url = f"http://{LOOPBACK if ip == EVERYWHERE else ip}:{settings.port}/"
    own_page = f"{url}?token={settings.token}"
    if page.hub_prefix():
        private.write(private.in_home(hub.NOTE), {"url": url, "token": settings.token})
        own_page = f"{page.hub_prefix()}{hub.PATH}/  (after your hub's host name)"
    in_a_cell, flag = page.ways_to_join(line)
    said = [
        f"The room is kept in {room.folder}. Learners so far: {len(room.members)}.",
        f"\nYour page, for the projector. Do not share this address:\n\n    {own_page}",
        f"\nLearners join by running this in a cell:\n\n    {in_a_cell}",
        *[f"\nOr they add this to the command that starts the course:\n\n    {flag}"] * bool(flag),
        *(f"\nOn another of this computer's networks, the join line is {each}" for each in others),
        f"\nThe room listens on {'every network' if ip == EVERYWHERE else ip}. Ctrl+C stops it.",
    ]
    print("\n".join(said), flush=True)
    await asyncio.Event().wait()
