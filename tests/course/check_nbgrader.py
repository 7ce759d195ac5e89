"""Exported lessons in real nbgrader, from release to marks. `.ci/nbgrader` runs this."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from spiralkit.course.command import main
from spiralkit.exercises.catalogue import find

HUBER = """def huber_losses(errors, delta):
    near = np.minimum(abs(errors), {})
    return near**2 / 2 + near * (abs(errors) - near)"""


@pytest.fixture(autouse=True)
def classroom(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    Path("nbgrader_config.py").write_text('c.CourseDirectory.course_id = "networks"')


def nbgrader(*words):
    run = subprocess.run([sys.executable, "-m", "nbgrader", *words], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def marks(name, students):
    """Release the assignment, hand in each student's {exercise: answer}, and grade them all."""
    nbgrader("generate_assignment", name)
    for student, answers in students.items():
        folder = shutil.copytree(Path("release", name), Path("submitted", student, name))
        notebook = nbformat.read(folder / f"{name}.ipynb", 4)
        for cell in notebook.cells:
            if "exercise" in cell.metadata:
                assert cell.source.endswith("raise NotImplementedError()")
                cell.source = answers.get(cell.metadata.exercise, cell.source)
        nbformat.write(notebook, folder / f"{name}.ipynb")
    nbgrader("autograde", name)
    nbgrader("export")
    rows = csv.DictReader(Path("grades.csv").read_text().splitlines())
    return {row["student_id"]: (float(row["score"]), float(row["max_score"])) for row in rows}


def test_one_of_our_lessons():
    assert main(["assignment", "12", "."]) == 0
    solved = {name: find(name).source(solved=True) for name in ("momentum_step", "adam_step")}
    wrong = solved["momentum_step"].replace("w - rate", "w + rate")
    students = {"solved": solved, "half": solved | {"momentum_step": wrong}, "blank": {}}
    expected = {"solved": (2, 2), "half": (1, 2), "blank": (0, 2)}
    assert marks("12_momentum_and_adam", students) == expected


def test_the_courses_own_notebook_earns_the_same_marks():
    main(["new-course", "mine"])
    main(["assignment", "huber", ".", "--course", "mine"])
    name = "31_homework_huber"
    main(["init", "ana", "--course", "mine"])
    for student, limit in {"solved": "delta", "fits_the_shown_cases": "max(delta, 1)"}.items():
        notebook = nbformat.read(f"ana/{name}.ipynb", 4)
        [answer] = [cell for cell in notebook.cells if "exercise" in cell.metadata]
        answer.source = HUBER.format(limit)
        Path("submitted", student, name).mkdir(parents=True)
        nbformat.write(notebook, Path("submitted", student, name, f"{name}.ipynb"))
    assert marks(name, {}) == {"solved": (1, 1), "fits_the_shown_cases": (0, 1)}


def test_an_instructors_homework():
    main(["new-course", "mine"])
    assert main(["assignment", "huber", ".", "--course", "mine"]) == 0
    shutil.rmtree("mine")
    students = {
        "solved": {"huber_losses": HUBER.format("delta")},
        "fits_the_shown_cases": {"huber_losses": HUBER.format("max(delta, 1)")},
        "blank": {},
    }
    expected = {"solved": (1, 1), "fits_the_shown_cases": (0, 1), "blank": (0, 1)}
    assert marks("31_homework_huber", students) == expected
    released = b"".join(each.read_bytes() for each in Path("release").rglob("*") if each.is_file())
    assert b"sizes**2" not in released and b"HIDDEN" not in released
