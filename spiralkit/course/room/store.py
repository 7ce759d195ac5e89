"""A room's folder: its code and token, and a file for each learner.

A learner's file is only ever appended to, and before the room answers. Each line is a progress
record or a note of their name and clock. When they leave, an empty `.left` file takes its place,
so that a message which was still on its way cannot bring them back.
"""

import json
import secrets
from dataclasses import asdict, dataclass, field
from http import HTTPStatus
from pathlib import Path

from spiralkit.course import progress, summary
from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.progress import Progress, Record
from spiralkit.course.room import private
from spiralkit.course.room.protocol import Refusal, comparable, new_code

FORMAT = 1
SETTINGS = "spiralkit-room.json"
LEARNERS = "learners"
PORT = 8642
MOST_LEARNERS = 1000
LARGEST_FILE = 1_000_000  # bytes for each learner
CLOCK_TOLERANCE = 10  # seconds; a smaller change is the network's delay


@dataclass
class Settings:
    code: str = field(default_factory=new_code)
    token: str = field(default_factory=lambda: secrets.token_hex(24))
    port: int = PORT
    format: int = FORMAT


@dataclass
class Member:
    name: str = ""
    clock_error: float = 0
    records: set[Record] = field(default_factory=set)
    progress: Progress = field(default_factory=Progress)
    size: int = 0

    def add(self, line: bytes) -> None:
        self.size += len(line) + 1
        if record := progress.parse(line):
            if record not in self.records:
                self.records.add(record)
                self.progress.add(record)
            return
        try:
            note = json.loads(line)
            self.name, self.clock_error = str(note["learner"]), float(note["clock_error"])
        except (ValueError, KeyError, TypeError):
            pass  # A write that was cut short. It was never confirmed, so it is sent again.


def read_members(folder: Path) -> dict[str, Member]:
    """Everyone in the room, by an identity that is the hash of their key."""
    members = {}
    for path in sorted((folder / LEARNERS).iterdir()):  # Unlike glob, it raises if it is closed.
        member = Member()
        for line in filter(None, path.read_bytes().splitlines()):
            member.add(line)
        if member.name:
            members[path.stem] = member
    return members


class Room:
    """The room that is kept in `folder`, or a new one."""

    def __init__(self, folder: Path, course: list[Lesson]) -> None:
        self.folder, self.course = folder, course
        self.settings = _read_settings(folder / SETTINGS)
        (folder / LEARNERS).mkdir(mode=0o700, parents=True, exist_ok=True)
        self.members = read_members(folder)
        self.people: dict[str, summary.Learner] = {}
        for identity in self.members:
            self._sum_up(identity)

    def save_settings(self) -> None:
        private.write(self.folder / SETTINGS, asdict(self.settings))

    def receive(self, identity: str, name: str, clock_error: float, records: list[Record]) -> int:
        """Store whatever is new, and return how many of this learner's records the room has."""
        member = self.members.get(identity) or self._newcomer(identity)
        if name != member.name:
            self._check_is_free(name, member)
        lines = [each.as_line() for each in dict.fromkeys(records) if each not in member.records]
        if name != member.name or abs(clock_error - member.clock_error) > CLOCK_TOLERANCE:
            lines.insert(0, json.dumps({"learner": name, "clock_error": clock_error}).encode())
        if lines:
            content = b"\n".join([b"", *lines, b""])
            if member.size + len(content) > LARGEST_FILE:
                reason = f"The room keeps at most {LARGEST_FILE:,} bytes for each learner."
                raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, reason)
            with self._path(identity, "jsonl").open("ab") as file:
                file.write(content)
            for line in lines:
                member.add(line)
            self.members[identity] = member
            self._sum_up(identity)
        return len(member.records)

    def remove(self, identity: str) -> None:
        if identity in self.members:
            self._path(identity, "jsonl").unlink(missing_ok=True)
            del self.members[identity], self.people[identity]
            self._path(identity, "left").touch()

    def _newcomer(self, identity: str) -> Member:
        if self._path(identity, "left").exists():
            raise Refusal(HTTPStatus.GONE, "You were removed from the room. You can join again.")
        if len(self.members) >= MOST_LEARNERS:
            raise Refusal(HTTPStatus.FORBIDDEN, f"The room is full, at {MOST_LEARNERS} learners.")
        return Member()

    def _check_is_free(self, name: str, asker: Member) -> None:
        others = (member for member in self.members.values() if member is not asker)
        if comparable(name) in (comparable(member.name) for member in others):
            raise Refusal(
                HTTPStatus.CONFLICT,
                "Someone in the room has that name. Add an initial or, if it was you in another "
                "folder, ask your instructor to remove it.",
            )

    def _sum_up(self, identity: str) -> None:
        member = self.members[identity]
        self.people[identity] = summary.learner(
            member.name, member.progress, self.course, member.clock_error
        )

    def _path(self, identity: str, ending: str) -> Path:
        return self.folder / LEARNERS / f"{identity}.{ending}"


def _read_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    try:
        match json.loads(path.read_bytes()):
            case {"code": str(code), "token": str(token), "port": int(port), "format": version}:
                if version == FORMAT and code and token:
                    return Settings(code, token, port)
    except ValueError:
        pass
    raise ValueError(
        f"{path} is damaged, or from a newer spiralkit. Delete it to get a new code and token."
    )
