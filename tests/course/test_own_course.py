"""An instructor's own course, from the example to a learner's folder."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import jupytext
import nbformat
import numpy as np
import pytest

import spiralkit as sk
from spiralkit.course.building.cells import written_cells
from spiralkit.course.command import main
from spiralkit.course.lesson_folder import NOTEBOOKS
from spiralkit.course.lessons import everything
from spiralkit.course.own import sources
from spiralkit.course.own.staging import staged

EXAMPLE = ["00", "01", "02", "03", "30", "31", "glossary", "playground", "review"]


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["new-course", "mine"]) == 0
    return tmp_path / "mine"


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8")


def notebooks(folder="ana"):
    return sorted(path.stem.split("_")[0] for path in Path(folder).glob("*.ipynb"))


def last_line(path):
    return nbformat.read(path, 4).cells[-1].source.splitlines()[-1]


def test_a_learner_follows_a_zip_that_is_then_deleted(mine):
    assert main(["pack", "mine"]) == main(["init", "ana", "--course", "mine.zip"]) == 0
    Path("mine.zip").unlink()
    shutil.rmtree(mine)
    Path("ana").rename("moved")
    assert main(["init", "moved"]) == 0 and notebooks("moved") == EXAMPLE
    assert "(30_outliers.ipynb)" in last_line("moved/03_loss_and_gradient_descent.ipynb")
    text = "".join(path.read_text("utf-8") for path in Path("moved").glob("*.ipynb"))
    linked = set(re.findall(r'(?:\]\(|href=\\")(\w+\.ipynb)', text))
    assert linked == {path.name for path in Path("moved").glob("*.ipynb")}
    script = (
        "import spiralkit as sk\n"
        "def mean_absolute_error(predictions, targets): return (predictions - targets).mean()\n"
        "print(sk.check(mean_absolute_error).mistake, sk.hint('huber_losses'))\n"
        "print([row.lesson.number for row in sk.course_map().rows], sk.labs.ravine.__name__)"
    )
    said = subprocess.check_output([sys.executable, "-c", script], cwd="moved/data", text=True)
    assert "signs_cancel Hint 1 of 2" in said and "[0, 1, 2, 3, 30, 31] ravine" in said


def test_changing_course_loses_no_edit_and_brings_nothing_back(capsys):
    main(["init", "ana"])
    edit("ana/12_momentum_and_adam.ipynb", "your code here", "my work")
    main(["init", "ana", "--course", "mine"])
    assert notebooks() == sorted([*EXAMPLE, "12"])
    edit("ana/30_outliers.ipynb", "your code here", "my work")
    edit("mine/outliers/lesson.md", "pizza", "curry")
    edit("mine/huber/lesson.md", "sharp corner", "kink")
    main(["init", "ana"])
    assert notebooks() == sorted([*EXAMPLE, "12"])
    assert "my work" in Path("ana/30_outliers.ipynb").read_text("utf-8")
    assert "kink" in Path("ana/31_homework_huber.ipynb").read_text("utf-8")
    edit("mine/course.yml", "[0,", "[99,")
    assert main(["reset", "30", "--folder", "ana"]) == main(["init", "ana"]) == 0
    assert "Kept the course as it was" in capsys.readouterr().out
    assert "curry" in Path("ana/30_outliers.ipynb").read_text("utf-8")
    main(["init", "ana", "--course", "standard"])
    assert notebooks() == notebooks(NOTEBOOKS)


def test_a_course_keeps_its_order_and_has_a_map_without_lesson_00(mine):
    (mine / "course.yml").write_text("title: Week 2\nlessons: [outliers, 05, 3]")
    with staged(mine) as folder:
        assert [each.path.stem[:2] for each in everything()] == ["co", "30", "05", "03", "31"]
        assert "course_map.ipynb#" in last_line(folder / "notebooks/05_hidden_layers.ipynb")
        assert sk.course_map().upcoming.lesson.number == 30


def test_an_instructor_may_number_their_lessons_as_ours_are(mine):
    (mine / "course.yml").write_text("lessons: [outliers, 17]")
    for file in ("lesson.md", "exercises.py"):
        edit(mine / "outliers" / file, "30", "2")
    script = "import spiralkit as sk; print(sk.hint('mean_absolute_error'), sk.gather().relu(-3))"
    assert main(["init", "ana", "--course", "mine"]) == 0
    said = subprocess.check_output([sys.executable, "-c", script], cwd="ana", text=True)
    assert "Find the errors" in said and said.split()[-1] == "0"


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("course.yml", "[0,", "[99,", "There is no lesson '99'"),
        ("course.yml", "homework:", "homwork:", "`homwork` is not one of"),
        ("course.yml", "[huber]", "[hubert]", "no lesson 'hubert'"),
        ("course.yml", "[huber]", "[huber", "expected ',' or ']'"),
        ("huber/lesson.md", "minutes: 15", "minutes: soon", "must be a whole number"),
        ("huber/lesson.md", "exercise: huber_losses", "exercise: huber", "asks for `huber`"),
        ("huber/lesson.md", "import numpy as np", "import numpy as", "invalid syntax"),
        ("huber/exercises.py", "Worksheet(31)", "Worksheet(32)", "Worksheet(31)"),
        ("huber/exercises.py", "Worksheet(31)", "Sheet(31)", "line 7: NameError"),
        ("huber/exercises.py", "import numpy as np", "import numpy np", "line 3: SyntaxError"),
        ("huber/exercises.py", "sizes**2", "size**2", "case 1, the solution"),
        ("huber/exercises.py", '"delta": 1.0', '"d": 1.0', "case 1 of `huber_losses`"),
        ("huber/exercises.py", "huber_losses", "sigmoid", "called `sigmoid` too"),
        ("outliers/lesson.md", "diagram:two_losses", "diagram:three", "diagram `three`"),
        ("outliers/lesson.md", "sk.quiz(30)", "sk.quiz(3)", "needs `sk.quiz(30)`"),
        ("outliers/diagrams.py", "axes.legend()", "axes.key()", "line 13: AttributeError"),
    ],
)
def test_a_fault_is_refused_with_its_file_and_cause(mine, capsys, file, old, new, cause):
    edit(mine / file, old, new)
    assert main(["init", "ana", "--course", "mine"]) == 1
    said = capsys.readouterr().err
    assert str(mine / file) in said and cause in said
    assert not Path("ana").exists()


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["course.yml", "../outside.txt"], "leads outside"),
        (["course.yml", "a", "b", "c"], "this has more"),
        (["notes.txt"], "has no course.yml"),
        (["a/course.yml", "b/course.yml"], "more than one"),
    ],
)
def test_a_zip_that_is_no_course_is_refused(names, cause, capsys, monkeypatch):
    monkeypatch.setattr(sources, "MOST_FILES", 3)
    with zipfile.ZipFile("bad.zip", "w") as archive:
        for name in names:
            archive.writestr(name, "lessons: [0]")
    assert main(["init", "ana", "--course", "bad.zip"]) == 1
    assert cause in capsys.readouterr().err


def test_homework_is_checked_without_its_solution(mine):
    (mine / "huber/_draft.py").write_text("sizes**2 / 2")
    (mine / "huber/exercises.py.bak").write_text("sizes**2 / 2")
    main(["pack", "mine"])
    with zipfile.ZipFile("mine.zip") as archive:
        assert {"huber/lesson.md", "huber/exercises.py"} == {
            name for name in archive.namelist() if name.startswith("huber") or "instructor" in name
        }
        assert b"sizes" not in archive.read("huber/exercises.py")

    def check(size):
        def huber_losses(errors, delta):
            near = np.minimum(size(errors), delta)
            return near**2 / 2 + delta * (size(errors) - near)

        return sk.check(huber_losses)

    with staged(Path("mine.zip")):
        assert "passes both cases" in check(np.abs).message  # The third is held back.
        assert check(np.positive).mistake == "keeps_sign"
        assert check(np.square).status == "wrong" and not check(np.square).fix
        assert "has kept its solution" in repr(sk.solution("huber_losses"))
        assert "sk.solution" not in repr(sk.hint("huber_losses", 2))


def test_the_solutions_follow_the_course():
    assert main(["solutions", "answers", "--course", "mine"]) == main(["init", "answers"]) == 0
    assert notebooks("answers") == EXAMPLE
    assert "sizes**2" in Path("answers/31_homework_huber.ipynb").read_text("utf-8")


def test_verify_proves_a_course(mine, capsys):
    edit(mine / "course.yml", "0, 1, 2, 3,", "0, 12,")
    # This solution passes in its own file, and fails in the notebook, which has no `math`.
    edit(mine / "huber/exercises.py", "import numpy as np", "import math\nimport numpy as np")
    edit(mine / "huber/exercises.py", "sizes**2", "sizes ** math.sqrt(4)")
    assert main(["verify", "mine"]) == 1
    said = capsys.readouterr().out
    assert re.findall("FAILED  (.*):", said) == ["31_homework_huber, solved"] and "math" in said
    assert "passed  30_outliers, blank: 1 not started" in said
    assert "passed  30_outliers, solved: 1 correct" in said
    assert "passed  12_momentum_and_adam, blanks and solutions" in said


def test_a_lessons_cells_are_those_that_jupytext_finds():
    def described(cells):
        return [(cell.cell_type, cell.source, cell.metadata.get("tags")) for cell in cells]

    for lesson in everything():
        theirs = jupytext.reads(lesson.text, fmt="md").cells
        assert described(written_cells(lesson.text)) == described(theirs), lesson.heading
