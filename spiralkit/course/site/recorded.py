"""A lesson's recordings: those of the site's last build if they still hold, or else new ones."""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell

from spiralkit.course.build import run
from spiralkit.course.folder import BESIDE_NOTEBOOKS, copy_beside_notebooks
from spiralkit.course.lesson_folder import PACKAGE, Lesson
from spiralkit.course.solutions import solved


def recorded_outputs(lesson: Lesson, course: list[Lesson], folder: Path, earlier: Path) -> Any:
    """The outputs of the cells that show a lab, by id. Their recordings are put in `folder`."""
    if "sk.labs." not in lesson.text:
        return {}
    notebook, note = solved(lesson.path), f".{lesson.path.stem}.json"
    fingerprint = _fingerprint(notebook, lesson, course)
    with suppress(OSError, ValueError, LookupError):  # There is none, or some of it has gone.
        kept = json.loads((earlier / note).read_bytes())
        if kept["fingerprint"] == fingerprint:
            for name in [*kept["files"], note]:
                shutil.copyfile(earlier / Path(name).name, folder / Path(name).name)
            return nbformat.from_dict(kept["outputs"])
    outputs = _record(notebook, lesson, folder)
    files = [path.name for path in folder.glob(f"{lesson.path.stem}-[0-9]*.webp")]
    kept = {"fingerprint": fingerprint, "files": files, "outputs": outputs}
    (folder / note).write_text(json.dumps(kept), "utf-8")
    return outputs


def _record(notebook: Any, lesson: Lesson, folder: Path) -> dict[str, Any]:
    start = (
        "from spiralkit.course.site.recording import record_labs\n"
        f"record_labs(get_ipython().display_formatter, {str(folder)!r}, {lesson.path.stem!r})"
    )
    notebook.cells.insert(0, new_code_cell(start))
    with TemporaryDirectory() as scratch:  # A lesson may write files.
        copy_beside_notebooks(lesson.path.parent, Path(scratch))
        run(notebook, Path(scratch), lesson.path.name)
    return {
        cell.id: cell.outputs
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        if "sk-recording" in output.get("data", {}).get("text/html", "")
    }


def _fingerprint(notebook: Any, lesson: Lesson, course: list[Lesson]) -> str:
    """A hash of all that a recording can depend on: the code cells, the package and the course."""
    code = [(cell.id, cell.source) for cell in notebook.cells if cell.cell_type == "code"]
    # One lesson may open another's lab.
    own = [each.folder for each in course if not each.bundled and (each.labs or each == lesson)]
    data = [lesson.path.parent / name for name in BESIDE_NOTEBOOKS if not lesson.bundled]
    digest = sha256(json.dumps(code).encode())
    for file in [*_files([PACKAGE, *own], but=(".md", ".ipynb")), *_files(data)]:
        digest.update(sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def _files(folders: Iterable[Path], but: tuple[str, ...] = ()) -> list[Path]:
    found = (path for folder in folders for path in sorted(folder.rglob("*")))
    return [path for path in found if path.is_file() and path.suffix not in (".pyc", *but)]
