"""One zip for a learning platform: `spiralkit hand-in`."""

import json
import re
from pathlib import Path

from spiralkit.course import folder, progress
from spiralkit.course.archives import write_zip

LABEL = f"{progress.STATE}/hand-in.json"
FORMAT = 1
LONGEST_NAME = 80


def write(learner: Path, name: str, path: Path | None = None) -> str:
    """Zip the notebooks, the Python files and the progress. Returns what to tell the learner."""
    folder.check_is_learners(learner)
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise ValueError(f'Give your name, in up to {LONGEST_NAME} letters: --name "Your Name"')
    stem = "-".join(["hand-in", *re.findall(r"\w+", name.lower())])
    work = [file for file in learner.glob("[!.]*.*") if file.suffix in (".ipynb", ".py")]
    files = {
        f"{stem}/{file.relative_to(learner).as_posix()}": file.read_bytes()
        for file in sorted([*work, *progress.files(learner), learner / progress.MANIFEST])
        if file.is_file()
    }
    files[f"{stem}/{LABEL}"] = json.dumps({"format": FORMAT, "name": name}).encode()
    path = path or learner / f"{stem}.zip"
    write_zip(path, files, LABEL)
    passed = len(progress.read(learner).passed)
    return (
        f"Hand in {path}\nIt holds your name, your progress (exercises passed: {passed}), "
        f"and your notebooks and Python files as last saved ({len(work)})."
    )
