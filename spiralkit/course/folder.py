"""The learner's own copy of the course: making it, refreshing it and resetting a lesson.

A manifest remembers what each file was when it was copied. Comparing with that tells a lesson
that the learner has edited from one that the course has changed since.
"""

import glob
import hashlib
import itertools
import json
import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from spiralkit.course import progress, shell
from spiralkit.files import replacing

DEFAULT = "my-spiralkit"
LAST_FOLDER = "~/.spiralkit-last-folder"
FORMAT = 1
BACKUPS = "backups"
BESIDE_NOTEBOOKS = ("data", "images")  # folders that a course may bring
DIAGRAM_PIXELS = re.compile(r'width="\d+" src="data:image/png;base64,[\w+/=]*"')
PICTURE_LINK = re.compile(r"""(?:!\[[^\]]*\]\(|<img [^>]*src=["'])(?!data:)([^)"'\s]+)""")


def locate(named: str | Path | None = None) -> Path:
    """The folder named, or the learner's folder that we are in or serving, or ./my-spiralkit."""
    if named is not None:
        return Path(named).expanduser().resolve()
    # JupyterLab's terminal opens where the course was started, and names its folder like this.
    served = Path(os.environ.get("JUPYTER_SERVER_ROOT", Path.cwd()))
    return progress.enclosing(Path.cwd()) or progress.enclosing(served) or Path.cwd() / DEFAULT


def usual(named: str | None = None) -> Path:
    """The folder named, or the learner's that is here, or their last one, or else a new one."""
    if named:
        return locate(named)
    root, note = locate(), Path(LAST_FOLDER).expanduser()
    with suppress(OSError):  # There is no note at first, and a home folder may be read-only.
        last = Path(os.fsdecode(note.read_bytes()))
        if not root.exists() and (last / progress.MANIFEST).exists():
            return last
    with suppress(OSError):
        note.write_bytes(os.fsencode(root))
    return root


def check_is_learners(folder: Path) -> None:
    if not (folder / progress.MANIFEST).exists():
        raise ValueError(
            f"{folder} is not a learner's folder. Run this in yours, or name it with --folder."
        )


def copy_beside_notebooks(source: Path, destination: Path) -> None:
    """Copy whichever of a course's data and images folders are in `source`."""
    for name in BESIDE_NOTEBOOKS:
        if (source / name).is_dir():
            shutil.copytree(source / name, destination / name)


def course_files(notebooks: Path) -> dict[str, bytes]:
    """What a learner gets from `notebooks`, by its path in their folder."""
    beside = (path for name in BESIDE_NOTEBOOKS for path in notebooks.glob(f"{name}/**/*"))
    paths = [*notebooks.glob("*.ipynb"), *filter(Path.is_file, beside)]
    return {path.relative_to(notebooks).as_posix(): path.read_bytes() for path in sorted(paths)}


def prepare(folder: Path, notebooks: Path) -> list[str]:
    """Bring `folder` up to date without losing anything. Returns what to tell the learner."""
    make_folder(folder, notebooks)
    manifest = _read_manifest(folder)
    files, copied = course_files(notebooks), 0
    news = _remove_left_out(folder, manifest, files)
    for name, fresh in files.items():
        path, given, latest = folder / name, manifest.get(name, {}), _digests(fresh)
        if not path.exists():
            _write(path, fresh)
            copied += name.endswith(".ipynb")
        elif given.get("cells") == latest["cells"]:
            continue  # At most its pictures have changed.
        elif (theirs := _digests(path.read_bytes()))["cells"] == given.get("cells"):
            # Running a lesson is not editing it, but the outputs may still matter to someone.
            kept = "" if theirs == given else f" Your last run is in {_back_up(path)}."
            _write(path, fresh)
            if name.endswith(".ipynb"):
                news.append(f"Updated {name}.{kept}")
        elif theirs["cells"] != latest["cells"]:
            reset = shell.spiralkit("reset", name.removesuffix(".ipynb"), "--folder", folder)
            news.append(
                f"Kept your {name}, which has your edits. For the latest version, run: {reset}"
            )
            continue
        manifest[name] = latest
    _write_manifest(folder, manifest)
    if copied:
        news.insert(0, f"Copied {copied} notebook{'s' * (copied > 1)} to {folder}")
    return news


def _remove_left_out(
    folder: Path, manifest: dict[str, dict[str, str]], files: dict[str, bytes]
) -> list[str]:
    """Take away the unedited notebooks that the course no longer has, and forget them all."""
    news, removed = [], 0
    for path in sorted(folder.glob("*.ipynb")):
        if path.name in files or path.name not in manifest:
            continue
        given, theirs = manifest.pop(path.name), _digests(path.read_bytes())
        if theirs["cells"] != given.get("cells"):
            news.append(f"Kept your {path.name}, which has your edits but is not in this course.")
            continue
        if theirs != given:
            news.append(f"Your last run of {path.name} is in {_back_up(path)}.")
        path.unlink()
        removed += 1
    if removed:
        count = f"{removed} unedited notebook{'s' * (removed > 1)}"
        news.insert(0, f"Removed {count} that this course leaves out.")
    return news


def outdated(folder: Path, notebooks: Path) -> list[str]:
    """The notebooks in `folder` that began as an earlier version than the course has now."""
    manifest = _read_manifest(folder)
    return [
        path.name
        for path in sorted(notebooks.glob("*.ipynb"))
        if path.name in manifest
        and manifest[path.name].get("cells") != _digests(path.read_bytes())["cells"]
    ]


def reset(folder: Path, notebooks: Path, lesson: str, wait: float = 0) -> str:
    """Give a fresh copy of `lesson`, a number or a name, and keep the old one as a backup.

    `wait` is the seconds to allow an open tab to save its last edits.
    """
    files = course_files(notebooks)
    wanted = lesson.zfill(2).removesuffix(".ipynb")
    stems = {name.removesuffix(".ipynb"): name for name in files}
    spelt = {stem: (stem, stem.split("_")[0].zfill(2)) for stem in stems}
    name = next((stems[stem] for stem in stems if wanted in spelt[stem]), None)
    if name is None:
        choices = ", ".join(stem for stem in stems if stems[stem] != stem)
        raise ValueError(f"There is no lesson {lesson!r}. Give a number or one of: {choices}.")
    check_is_learners(folder)
    time.sleep(wait)
    path = folder / name
    differs = path.exists() and path.read_bytes() != files[name]
    kept = f" Your old copy is in {_back_up(path)}." if differs else ""
    _write(path, files[name])
    _write_manifest(folder, _read_manifest(folder) | {name: _digests(files[name])})
    return f"{name} is fresh.{kept}"


def keep_edits(path: Path, content: bytes) -> Path:
    """Back up a tab's `content` for the notebook at `path`, unless some file has the same text."""
    text = _digests(content)["cells"]
    for copy in (path, *path.parent.glob(f"{BACKUPS}/{glob.escape(path.stem)}.*")):
        if _digests(copy.read_bytes())["cells"] == text:
            return copy
    return path.parent / _back_up(path, content)


def write_solutions(folder: Path, notebooks: Path, solved: dict[str, bytes]) -> None:
    """Write the course to `folder` with the `solved` notebooks in place of the blank ones."""
    blanks = course_files(notebooks)
    files = blanks | solved
    for name, content in files.items():
        path = folder / name
        if path.exists() and _digests(path.read_bytes())["cells"] != _digests(content)["cells"]:
            raise ValueError(f"That would replace {path}. Name a new folder for the solutions.")
    make_folder(folder, notebooks)
    for name, content in files.items():
        if not (folder / name).exists():
            _write(folder / name, content)
    # A manifest makes this a folder of its own, so that running a solution never counts as the
    # progress of a learner's folder around it, and starting here leaves the answers in place.
    _write_manifest(folder, {name: _digests(blanks[name]) for name in blanks})


def make_folder(folder: Path, notebooks: Path) -> None:
    if folder.resolve() == notebooks.resolve():
        raise ValueError(f"{folder} holds the course's originals. Name another folder.")
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder.")
    folder.mkdir(parents=True, exist_ok=True)


def _digests(content: bytes) -> dict[str, str]:
    """One digest of the whole file, and one of only what a person types into a notebook."""
    try:
        # Shift+Enter on the last cell adds an empty one.
        cells = [_typed(cell) for cell in json.loads(content)["cells"] if cell["source"]]
        typed = json.dumps(cells, sort_keys=True).encode()
    except (ValueError, LookupError, TypeError):  # An image, or a damaged notebook.
        typed = content
    return {"file": hashlib.sha256(content).hexdigest(), "cells": hashlib.sha256(typed).hexdigest()}


def _typed(cell: dict[str, Any]) -> tuple[str, str, dict[str, Any] | None]:
    """A cell without its outputs and its diagrams' pixels. A pasted picture is an attachment."""
    source = DIAGRAM_PIXELS.sub("", "".join(cell["source"]))
    return cell["cell_type"], source, cell.get("attachments") or None


def _read_manifest(folder: Path) -> dict[str, dict[str, str]]:
    """With no manifest to go by, every file that differs from the course's counts as edited."""
    try:
        stored = json.loads((folder / progress.MANIFEST).read_bytes())
        files = stored["files"] if stored["format"] == FORMAT else {}
        return {name: dict(files[name]) for name in files}
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def _write_manifest(folder: Path, files: dict[str, dict[str, str]]) -> None:
    if files != _read_manifest(folder):  # So that a finished folder opens even if read-only.
        progress.state_folder(folder)
        stored = json.dumps({"format": FORMAT, "files": files}, indent=1)
        _write(folder / progress.MANIFEST, stored.encode())


def _back_up(path: Path, content: bytes | None = None) -> str:
    """Copy a file into backups/ beside it, under the first free number, with its pictures."""
    home, content = path.parent, content or path.read_bytes()
    names = (f"{BACKUPS}/{path.stem}.{number}{path.suffix}" for number in itertools.count(1))
    backup = next(name for name in names if not (home / name).exists())
    _write(home / backup, content)
    for link in _picture_links(content):
        picture = Path(os.path.normpath(home / link))
        if picture.is_relative_to(home) and os.path.isfile(picture):  # noqa: PTH113
            _write(home / BACKUPS / picture.relative_to(home), picture.read_bytes())
    return backup


def _picture_links(content: bytes) -> list[str]:
    try:
        text = "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    except (ValueError, LookupError, TypeError):
        return []
    return [unquote(link) for link in PICTURE_LINK.findall(text)]


def _write(path: Path, content: bytes) -> None:
    """Write all of `content` or none of it. Half a lesson would pass for an edited one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(content)
