"""Finding learners' work in folders, rooms and zips, without unpacking or running anything."""

import json
import os
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path, PurePath, PurePosixPath
from typing import IO

from spiralkit.course import folder, progress, shell
from spiralkit.course.archives import UNREADABLE
from spiralkit.course.hand_in import LABEL, LONGEST_NAME
from spiralkit.course.progress import Progress
from spiralkit.course.room import store

MOST_FOLDERS_DOWN = 3
DEEPEST = 3  # zips inside zips, the outermost included
MOST_BYTES = 1_000_000_000  # to decompress from one file, over all its levels
LARGEST_INNER_ZIP = 200_000_000
MODULE = re.compile(r"\w{1,100}\.py")


@dataclass
class HandIn:
    """One learner's work in a zip, or else why a zip could not be read."""

    place: str  # the zip's path, and the way down to this work inside it
    name: str
    work: Progress | None = None
    problem: str = ""
    files: dict[str, bytes] = field(default_factory=dict)  # by name, if a notebook was asked for

    @property
    def is_zip(self) -> bool:
        return self.place.lower().endswith(".zip")

    @property
    def in_full(self) -> str:
        """What to call this work when other work has the same name."""
        place = PurePath(self.place)
        return self.place if self.name in (place.name, place.stem) else f"{self.name} ({place})"


def hand_ins(patterns: list[str], notebook: str = "") -> dict[str, HandIn]:
    """Everyone's work, in order of name. A `notebook` is read too, with the modules beside it."""
    found = (Path(os.path.abspath(at)) for at in shell.expand(patterns))  # noqa: PTH100
    # /home/ana/my-spiralkit and /home/ana are the same learner, "ana".
    paths = list(dict.fromkeys(at.parent if at.name == folder.DEFAULT else at for at in found))
    handed_in = [each for path in paths for each in _find(path, MOST_FOLDERS_DOWN, notebook)]
    handed_in.sort(key=lambda each: each.name.casefold())
    uses = Counter(each.name for each in handed_in)
    return {each.name if uses[each.name] == 1 else each.in_full: each for each in handed_in}


def collect(patterns: list[str]) -> tuple[dict[str, Progress], dict[str, str]]:
    """Each learner's progress, and what was wrong with any folder, both by the learner's name."""
    learners, problems = {}, {}
    for name, each in hand_ins(patterns).items():
        if each.work is None:
            problems[name] = each.problem
            continue
        learners[name] = each.work
        if skipped := each.work.unreadable:
            problems[name] = f"Records left out, as damaged or in another format: {skipped}"
    return learners, problems


def _find(path: Path, depth: int, notebook: str) -> list[HandIn]:
    """The work in a zip, a room or a learner's folder, or in a folder that holds some of those."""
    try:
        if path.is_file():
            return _ZipReader(notebook).within(path, PurePosixPath(path.as_posix()), DEEPEST)
        if (path / store.SETTINGS).is_file():
            members = sorted(store.read_members(path).values(), key=lambda each: each.name)
            return [HandIn(str(path / each.name), each.name, each.progress) for each in members]
        places = _learners_folders(path)
        name, files = _name_of(path) or path.name, _read_files(places, notebook)
        return [HandIn(str(path), name, _read_progress(places), files=files)]
    except OSError as error:
        trouble = HandIn(str(path), path.name, problem=f"{error.strerror or error}: {path}")
    # A learning platform gives each learner a folder, or puts all their zips side by side.
    inside = sorted(path.glob("[!_.]*")) if depth and os.access(path, os.R_OK | os.X_OK) else []
    wanted = (each for each in inside if each.is_dir() or each.suffix.lower() == ".zip")
    found = [each for child in wanted for each in _find(child, depth - 1, notebook)]
    return found if any(each.work or each.is_zip for each in found) else [trouble]


def _learners_folders(path: Path) -> list[Path]:
    """`path` and any my-spiralkit inside it, as in a home folder or an unpacked zip.

    A learner may have a second my-spiralkit inside their own, and have worked in either.
    """
    nested = (path, path / folder.DEFAULT, path / folder.DEFAULT / folder.DEFAULT)
    found = [place for place in nested if (place / progress.STATE).is_dir()]
    if not found:
        raise OSError(f"No {progress.STATE} folder inside" if path.is_dir() else "No such folder")
    return found


def _read_progress(places: list[Path]) -> Progress:
    so_far = Progress()
    for place in places:
        # Listing it raises if it is closed to us, which must not pass for "not started".
        list((place / progress.STATE).iterdir())
        so_far.add_folder(place)
    return so_far


def _read_files(places: list[Path], notebook: str) -> dict[str, bytes]:
    """The copy of the notebook that was saved last, and the modules beside it."""
    copies = [place / notebook for place in places if (place / notebook).is_file()]
    if not copies:
        return {}
    home = max(copies, key=lambda path: path.stat().st_mtime).parent
    wanted = (path for path in home.iterdir() if _is_wanted(path.name, notebook) and path.is_file())
    return {path.name: path.read_bytes() for path in wanted}


def _is_wanted(name: str, notebook: str) -> bool:
    return bool(notebook) and (name == notebook or MODULE.fullmatch(name) is not None)


def _name_of(learner: Path) -> str:
    """The name in a hand-in that has been unzipped, as some browsers do to every download."""
    label = learner / LABEL
    return _name_in(progress.contents(label)) if label.is_file() else ""


def _name_in(label: bytes) -> str:
    """The name that a learner gave, or "" if the label is damaged."""
    try:
        name = json.loads(label)["name"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
    return name[:LONGEST_NAME] if isinstance(name, str) else ""


def _home(place: PurePosixPath) -> PurePosixPath:
    return _home(place.parent) if place.name == folder.DEFAULT else place


class _ZipReader:
    """Reads only the files that are needed, in memory, up to MOST_BYTES in all."""

    def __init__(self, notebook: str) -> None:
        self.notebook, self.left = notebook, MOST_BYTES

    def within(self, file: Path | IO[bytes], place: PurePosixPath, depth: int) -> list[HandIn]:
        try:
            if not depth:
                raise ValueError(f"It is more than {DEEPEST} zips deep")
            with zipfile.ZipFile(file) as archive:
                found = list(self._search(archive, place, depth))
            if not found:
                raise ValueError(f"No {progress.STATE} folder inside")
            return found
        except (*UNREADABLE, ValueError, OSError) as error:
            return [HandIn(str(place), place.stem, problem=f"{error}: {place}")]

    def _search(
        self, archive: zipfile.ZipFile, place: PurePosixPath, depth: int
    ) -> Iterator[HandIn]:
        states, beside = defaultdict(list), defaultdict(list)
        for member in archive.infolist():
            path = PurePosixPath(member.filename.replace("\\", "/").lstrip("/"))
            if "__MACOSX" in path.parts or member.is_dir():
                continue
            if path.parent.name == progress.STATE:
                states[_home(path.parent.parent)].append((path.name, member))
            elif _is_wanted(path.name, self.notebook):
                beside[_home(path.parent)].append((path.name, member))
            elif path.suffix.lower() == ".zip":
                if member.file_size > LARGEST_INNER_ZIP:
                    yield HandIn(str(place / path), path.stem, problem=f"Too large: {place / path}")
                elif not self._is_beside_work(path, archive):
                    yield from self.within(
                        BytesIO(self._take(archive, member)), place / path, depth - 1
                    )
        for home, members in states.items():
            name, work = "", Progress()
            for called, member in members:
                if member.file_size > progress.LARGEST_FILE:
                    work.unreadable += 1
                elif called == PurePosixPath(LABEL).name:
                    name = _name_in(self._take(archive, member))
                elif called.startswith("progress-"):
                    work.add_lines(self._take(archive, member).splitlines())
            unnamed = home.name if home.name and len(states) > 1 else place.stem
            oldest_first = sorted(beside[home], key=lambda each: each[1].date_time)
            files = {called: self._take(archive, member) for called, member in oldest_first}
            where = place / home if len(states) > 1 else place
            yield HandIn(str(where), name or unnamed, work, files=files)

    def _is_beside_work(self, path: PurePosixPath, archive: zipfile.ZipFile) -> bool:
        """A zip in a learner's own folder is their course, or an older hand-in."""
        return str(path.parent / progress.MANIFEST) in archive.NameToInfo

    def _take(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
        self.left -= member.file_size  # zipfile never returns more than a member declares.
        if self.left < 0:
            raise ValueError(
                f"It holds more than {MOST_BYTES // 10**6:,} MB. Unzip one level first"
            )
        with archive.open(member) as file:
            return file.read(member.file_size)
