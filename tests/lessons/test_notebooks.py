"""The notebooks as documents, and their solved copies. nbval runs notebooks/ itself."""

import re
import sys

import nbformat
import pytest

from spiralkit.course.build import run
from spiralkit.course.building.cells import DIAGRAM, from_source
from spiralkit.course.building.pictures import PNG
from spiralkit.course.building.staleness import is_stale
from spiralkit.course.lesson_folder import NOTEBOOKS
from spiralkit.course.lessons import everything, lessons
from spiralkit.course.solutions import solved

COURSE = everything()
every_folder = pytest.mark.parametrize("lesson", COURSE, ids=lambda each: each.path.stem)
every_lesson = pytest.mark.parametrize("lesson", lessons(), ids=lambda each: each.path.stem)


@every_folder
def test_the_notebook_is_up_to_date(lesson):
    assert not is_stale(lesson, COURSE), "run: python -m spiralkit.course.build"


def test_the_notebooks_are_light_and_each_has_a_lesson():
    assert set(NOTEBOOKS.glob("*.ipynb")) == {lesson.path for lesson in COURSE}
    assert sum(lesson.path.stat().st_size for lesson in COURSE) / len(COURSE) < 250_000


@every_folder
def test_links_resolve(lesson):
    text = "\n".join(cell.source for cell in from_source(lesson, COURSE).cells)
    pages = {each.path.name: each for each in COURSE} | {"": lesson}
    links = re.findall(r"\]\((\w*\.ipynb|(?=#))#?([^)]*)\)", text)
    assert ("" if lesson is COURSE[0] else COURSE[0].path.name, "Your-course-map") in links
    for page, anchor in links:
        headings = re.findall(r"^#+ (.*)", pages[page].text, re.MULTILINE)
        assert anchor in ["", *(heading.replace(" ", "-") for heading in headings)]


@every_folder
def test_each_picture_is_inside_the_notebook_once_with_alt_text(lesson):
    notebook = nbformat.read(lesson.path, 4)
    assert "widgets" not in notebook.metadata
    prose = "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert "![" not in prose, "a picture that is linked to does not travel with the notebook"
    drawn = re.findall(r'<img alt="[^"]{20,}" width="\d+" src="data:image/png', prose)
    assert len(drawn) == len(DIAGRAM.findall(lesson.text))
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        assert cell.execution_count, "nbval compares nothing without one"
        kinds = {kind for output in cell.outputs for kind in output.get("data", ())}
        assert not any("widget" in kind for kind in kinds)
        if re.search(r"sk\.(labs|show)\.", cell.source):
            (output,) = cell.outputs  # nbval skips this cell, so it must print nothing
            assert kinds == {"text/html", "text/plain"}
            assert re.search(r'<img alt="[^"]', output.data["text/html"])
            assert len(PNG.findall(output.data["text/html"])) == 1


@every_lesson
def test_without_spiralkit_the_first_cell_says_how_to_get_it(lesson, monkeypatch, capsys):
    cells = from_source(lesson, COURSE).cells
    monkeypatch.setitem(sys.modules, "spiralkit", None)
    with pytest.raises(ImportError):
        exec(next(cell.source for cell in cells if cell.cell_type == "code"), {})
    assert "%pip install path/to/it" in capsys.readouterr().out


@every_lesson
def test_a_lesson_has_all_its_parts(lesson):
    cells = from_source(lesson, COURSE).cells
    text = lesson.text
    assert text.startswith(f"# {lesson.number:02} · {lesson.title}\n")
    assert f"*About {lesson.minutes} minutes, at an estimate.*" in text
    assert tuple(c.metadata.exercise for c in cells if "exercise" in c.metadata) == lesson.exercises
    assert f"sk.quiz({lesson.number})" in text and "sk.labs." in text and lesson.summary
    assert {name for _, name in DIAGRAM.findall(text)} == set(lesson.load("diagrams").DIAGRAMS)
    assert set(lesson.needs) <= {each.number for each in lessons() if each.number < lesson.number}
    assert lesson.needs or lesson.part == 1
    assert (lesson.folder / "instructor.md").read_text("utf-8").count("- **") >= 5


@every_lesson
def test_the_solved_copy_passes_every_check_with_no_warning(lesson, tmp_path):
    notebook = solved(lesson.path)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = re.sub(r"^sk\.check\((\w+)\)", r"assert sk.check(\1).passed", cell.source)
    strict = "import warnings; warnings.simplefilter('error')"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(strict))
    run(notebook, tmp_path, lesson.path.name)  # It raises if any cell does.
