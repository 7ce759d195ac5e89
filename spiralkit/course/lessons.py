"""The notebooks that come with the course, and what is in them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spiralkit.exercises.catalogue import find, worksheet

# A wheel carries the notebooks inside the package. In a checkout they are beside it.
_PACKAGED = Path(__file__).parents[1] / "notebooks"
NOTEBOOKS = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "notebooks"


@dataclass(frozen=True)
class Lesson:
    """One numbered lesson. Its minutes are an estimate."""

    number: int
    title: str
    minutes: int
    path: Path
    exercises: tuple[str, ...]
    questions: tuple[str, ...]
    goals: tuple[str, ...]


def lessons() -> list[Lesson]:
    """Every numbered lesson, in order."""
    found = []
    for path in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb")):
        details = json.loads(path.read_bytes())["metadata"]["spiralkit"]
        sheet = worksheet(int(path.name[:2]))
        tasks: Any = sheet.exercises, sheet.questions, sheet.goals
        names = [tuple(task.name for task in kind) for kind in tasks]
        found.append(Lesson(sheet.lesson, details["title"], details["minutes"], path, *names))
    return found


def solved(path: Path) -> Any:
    """Return the notebook with every exercise filled in, and no outputs."""
    import nbformat  # Slow to import, and the course map has no use for it.

    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if "exercise" in cell.metadata:
            cell.source = find(cell.metadata["exercise"]).source(solved=True)
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook
