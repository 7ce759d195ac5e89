"""From hand-ins to marks."""

import csv
import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from spiralkit.course import progress
from spiralkit.course.command import main

NAME = "31_homework_huber"
HUBER = """def huber_losses(errors, delta):
    near = np.minimum(abs(errors), {})
    return near**2 / 2 + near * (abs(errors) - near)"""


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["new-course", "mine"])
    Path("mine/course.yml").write_text("lessons: [huber]\nhomework: [huber]")
    shutil.rmtree("mine/outliers")
    main(["init", "fresh", "--course", "mine"])


def learner(name, *cells):
    """A folder whose homework has these cells in place of the exercise and its check."""
    path = shutil.copytree("fresh", Path("class", name, "my-spiralkit")) / f"{NAME}.ipynb"
    notebook = nbformat.read(path, 4)
    place = next(at for at, cell in enumerate(notebook.cells) if "exercise" in cell.metadata)
    if cells:
        notebook.cells[place : place + 2] = map(new_code_cell, cells)
    notebook.cells[1].metadata.tags = 5  # which the format forbids
    path.write_text(json.dumps(notebook))
    return path


def table(name):
    return list(csv.reader(Path(f"out/{NAME}-{name}.csv").read_text("utf-8-sig").splitlines()))[1:]


def test_each_learner_gets_marks_or_a_reason():
    home = learner(
        "ana",
        "print('x' * 10**6); 1 / 0  # \ud83d",
        "open('data/deliveries.csv'); from own import *",
    ).parent
    (home / "own.py").write_text(f"import numpy as np\n{HUBER.format('delta')}")
    main(["hand-in", "--folder", str(home), "--name", "Ana", "--to", "class/upload.zip"])
    shutil.rmtree(home.parent)
    learner("fits_the_shown_cases", HUBER.format("max(delta, 1)"), "sk.check(huber_losses)")
    learner("crashes", "import os; os._exit(1)")
    learner("damaged").write_text("{")
    learner("deleted").unlink()
    before = set(Path("class").rglob("*"))

    assert main(["mark", "huber", "class", "--course", "mine", "--csv", "out"]) == 1
    assert table("marks") == [["Ana", "1", "1", "1"], ["fits_the_shown_cases", "0", "0", "1"]]
    assert [row[:2] for row in table("lost")] == [["fits_the_shown_cases", "huber_losses"]]
    assert dict(table("not-marked")) == {
        "crashes": "Python stopped while it was running.",
        "damaged": f"Its {NAME}.ipynb is damaged.",
        "deleted": f"It has no {NAME}.ipynb.",
    }
    assert set(Path("class").rglob("*")) == before


def test_the_wrong_course_is_pointed_out(capsys):
    main(["pack", "mine"])
    assert main(["mark", "huber", "fresh", "--course", "mine.zip"]) == 1
    assert "no solutions" in capsys.readouterr().err
    assert main(["mark", "huber", "fresh"]) == 1
    assert "For a lesson of your own, add --course." in capsys.readouterr().err
    record = progress.Record(5.0, "passed", 31, "huber_losses", "", "")
    Path("fresh", progress.STATE, "progress-1.jsonl").write_bytes(record.as_line())
    main(["report", "fresh"])
    assert "does not have (31). If they are yours, add --course." in capsys.readouterr().out
    main(["report", "fresh", "--course", "mine"])
    assert "Not counted" not in capsys.readouterr().out
