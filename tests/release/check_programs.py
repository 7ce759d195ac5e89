"""The code in the released manual and notebooks still runs. `.ci/run` checks it."""

import doctest
import re
import runpy
import shlex
from functools import reduce
from pathlib import Path

import nbformat
import numpy as np
import pytest

import spiralkit as sk
from spiralkit.course.build import run
from spiralkit.course.command import main
from spiralkit.exercises.catalogue import find
from spiralkit.exercises.marking import mark
from spiralkit.playground.call import KEYWORDS
from tests.support.driving import Driver
from tests.support.jupyter import jupyterlab

NOTEBOOKS = [f"{number:02}" for number in range(17)] + ["playground"]
KERAS = pytest.param("bonus_keras", marks=pytest.mark.requires("tensorflow"))


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def page(release, name):
    return (release / "docs" / name).read_text("utf-8")


@pytest.mark.parametrize("name", ["reference.md", "extending.md"])
def test_the_examples_print_what_they_did(release, name):
    results = doctest.testfile(release / "docs" / name, module_relative=False, encoding="utf-8")
    assert results.attempted > 5 and not results.failed


def test_the_other_examples_run(release):
    rng = np.random.RandomState(0)
    flowers = ["id,sepal length,sepal width,petal length,petal width,species"]
    for number in range(90):
        sizes = np.add([5.1, 3.5, 1.4, 0.2], number % 3) + rng.normal(0, 0.2, 4)
        flowers.append(",".join([str(number), *map(str, sizes.round(2)), "abc"[number % 3]]))
    homes = ["area,age,price"]
    for area, age in rng.randint([50, 0], [250, 80], (200, 2)):
        homes.append(f"{area},{age},{2000 * area - 500 * age + rng.randint(5000)}")
    Path("flowers.csv").write_text("\n".join(flowers))
    Path("homes.csv").write_text("\n".join(homes))

    names = {"sk": sk, "x": [[150, 40]]}
    for name in ("tables.md", "saved-networks.md", "playground.md"):
        blocks = re.findall(r"```python\n(.*?)```", page(release, name), re.DOTALL)
        assert blocks
        for block in blocks:
            exec(block, names)
    assert names["net"].predict([[150, 40]]) == pytest.approx([282_500], rel=0.05)
    assert names["data"].feature_names == ("petal length", "petal width")
    assert names["found"].columns["id"].unsuitable
    assert eval(names["lab"].call).net.sizes == (2, 4, 2, 2)


def test_every_name_in_the_manual_and_the_notebooks_exists(release):
    files = [*release.glob("*.md"), *release.glob("docs/*.md"), *release.glob("notebooks/*/*.md")]
    text = "".join(path.read_text("utf-8") for path in files)
    names = set(re.findall(r"\bsk((?:\.\w+)+)", text))
    assert len(names) > 50
    for name in names:
        reduce(getattr, name.split(".")[1:], sk)


def test_the_playground_takes_every_keyword_and_name_that_it_did(release):
    text = page(release, "playground.md")
    rows = re.findall(r"^\| (`.*?) \|", text, re.MULTILINE)
    keywords = re.findall(r"`(\w+)`", "".join(rows))
    assert len(keywords) > 30
    assert set(keywords) <= set(KEYWORDS)
    controls = re.findall(r'`"(\w+)"`', text.partition("Name a control")[2])
    assert Driver(sk.labs.playground(hide=controls)).readouts and len(controls) > 10


def test_the_commands_run(release, capsys):
    typed = ["init", "init 'handed-in/Ana'", "reset 6", "reset playground --folder handed-in/Ana"]
    typed += ["reset 06_backpropagation", "solutions answers"]
    typed += re.findall(r"^spiralkit (report handed-in.*)", page(release, "command.md"), re.M)
    for command in typed:
        assert main(shlex.split(command)) == 0, command
    for name in re.findall(r"`(\w+\.csv)`", page(release, "command.md")):
        assert Path("results", name).exists()


def test_jupyterlabs_own_flags_still_reach_it():
    with jupyterlab("--log-level=INFO") as course:
        assert "[I " in course.log.read_text()


@pytest.fixture(scope="module")
def answers(old_python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    old_python(folder, "-m", "spiralkit", "solutions", ".")
    return folder


@pytest.mark.parametrize("name", [*NOTEBOOKS, KERAS])
def test_a_solved_notebook_passes_its_checks_and_its_labs_run_its_answers(answers, name):
    (path,) = answers.glob(f"{name}*.ipynb")
    notebook = nbformat.read(path, 4)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        cell.source = re.sub(r"^sk\.check\((\w+)\)", r"assert sk.check(\1).passed", cell.source)
        if re.search(r"^sk\.labs\.", cell.source, re.MULTILINE):
            cell.source = re.sub(r"^sk\.labs\.", r"_lab = \g<0>", cell.source, flags=re.MULTILINE)
            cell.source += "\ndisplay(_lab)\nassert 'warning' not in dict(_lab.notes())"
    run(notebook, answers, path.name)


def test_right_answers_in_other_styles_still_pass(release, monkeypatch):
    """The release's tests hold three for each exercise, which stand in for learners' own."""
    right = []
    monkeypatch.setattr("tests.support.answers.RIGHT", right)
    monkeypatch.setattr("tests.support.answers.WRONG", [])
    for path in release.glob("tests/answers/lesson*.py"):
        runpy.run_path(str(path))
    assert len(right) > 130
    refused = [each.__name__ for name, each in right if not mark(find(name), each, explain=False)]
    assert refused == ["epsilon_under_the_root"]  # The changelog says what to write instead.
