"""A copy of a notebook that marks the answers written in it, as it runs."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell

from spiralkit.exercises.grading import Verdict

CHECKED = re.compile(r"#.*|\b(?:sk|spiralkit)\.check\(\s*([^\W\d]\w*)\s*\)")  # but not in a comment
# These alone change how a cell is run. A notebook's other tags need not even be valid.
TAGS = ("raises-exception", "nbval-skip")
NOTE = "__import__('importlib').import_module('spiralkit.exercises.grading').note"


def read_notebook(content: bytes) -> Any:
    try:
        notebook = nbformat.reads(content.decode("utf-8-sig"), 4)
        _last_uses(notebook)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError):
        raise ValueError("It is not a notebook, or it is damaged.") from None
    return notebook


def with_marking(notebook: Any, log: Path, wanted: Iterable[str] = ()) -> list[tuple[str, Any]]:
    """The code cells to run, each with the words for it. Marking follows an answer's last use.

    An exercise that is `wanted`, and whose cells have been deleted, is marked at the end.
    """

    def marking(name: str) -> tuple[str, Any]:
        return f"The check of `{name}`", new_code_cell(f"{NOTE}({name!r}, globals(), {str(log)!r})")

    log.touch()
    cells, answers = [], _last_uses(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for number, cell in enumerate(code, 1):
        source = cell.source.encode(errors="replace").decode()  # Half an emoji would hang a kernel.
        first_line = source.strip().partition("\n")[0]
        tags = [tag for tag in TAGS if tag in str(cell.metadata.get("tags"))]
        copy = new_code_cell(source, metadata={"tags": tags})
        cells.append((f"Code cell {number} ({first_line})", copy))
        cells += [marking(name) for name, last in answers.items() if last is cell]
    return cells + [marking(name) for name in wanted if name not in answers]


def verdicts_in(log: Path) -> dict[str, Verdict]:
    verdicts = (Verdict(*json.loads(line)) for line in log.read_text("utf-8").splitlines())
    return {verdict.name: verdict for verdict in verdicts}


def _last_uses(notebook: Any) -> dict[str, Any]:
    """Each name that the notebook answers or checks, and the last cell to define or check it."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    defined = {
        name: cell for cell in code for name in re.findall(r"^def (\w+)", cell.source, re.MULTILINE)
    }
    last: dict[str, Any] = {}
    for cell in code:
        marked = [cell.metadata["exercise"]] if "exercise" in cell.metadata else []
        redefined = [name for name in last if defined.get(name) is cell]
        last |= dict.fromkeys(
            [*marked, *filter(None, CHECKED.findall(cell.source)), *redefined], cell
        )
    return last
