"""Lesson folders that are not ours: loading them, listing them and building them."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import nbformat
import pytest
from PIL import Image, ImageDraw

from spiralkit.course.build import build
from spiralkit.course.building import listings
from spiralkit.course.building.cells import footer, from_source
from spiralkit.course.building.pictures import look_alike
from spiralkit.course.building.staleness import files_behind, is_stale, mark_fresh
from spiralkit.course.course_map import CourseMap
from spiralkit.course.lesson_folder import BUNDLED, PACKAGE, read
from spiralkit.course.lessons import everything, in_order, lessons
from spiralkit.course.progress import Progress
from spiralkit.course.standing import Standing, next_up

FIRST_PART = [lesson for lesson in everything() if lesson.part == 1]
TEXT = """---
notebook: 40_waves
minutes: 5
summary: Make waves
part: 2
needs: [08, 16]
---

# 40 · Waves & Café

*About 5 minutes, at an estimate.*

Before.

![A "box" that has one word in it.](diagram:box)

After.

```python
print(6 * 7)
```
"""
DIAGRAMS = """from spiralkit.plots.board import Board
from ._words import WORD

def box():
    board = Board(200, 60)
    board.box(100, 30, WORD)
    return board.figure

DIAGRAMS = {"box": box}
"""


@pytest.fixture
def waves(tmp_path):
    folder = tmp_path / "my lessons" / "waves"
    folder.mkdir(parents=True)
    (folder / "lesson.md").write_text(TEXT, "utf-8-sig", newline="\r\n")  # as Notepad saves it
    (folder / "diagrams.py").write_text(DIAGRAMS)
    (folder / "_words.py").write_text("WORD = 'wave'\n")
    (folder / "ripple.py").write_text("def ripple():\n    return 'a lab'\n")
    (folder / "instructor.md").write_text("- **The one idea:** Waves.\n")
    return read(folder, tmp_path / "notebooks")


def test_a_folder_loads_wherever_it_lies(waves):
    assert (waves.number, waves.title, waves.part, waves.needs) == (40, "Waves & Café", 2, (8, 16))
    assert waves.labs == ["ripple"] and waves.exercises == ()
    assert waves.load("ripple").ripple() == "a lab"


def test_listing_the_lessons_imports_none_of_them():
    code = "import sys, spiralkit as sk; dir(sk.labs); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "spiralkit.course.lessons" in loaded
    assert not [name for name in loaded if name.startswith(("spiralkit.lessons.", "numpy", "nbf"))]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("minutes: 5", "minutes: soon", "`minutes` must be a whole number"),
        ("minutes: 5", "minuets: 5", "`minuets` is not one of"),
        ("part: 2", "part: 3", "`part` must be 1 or 2"),
        ("[08, 16]", "8, 16", "`needs` must be a list"),
        ("[08, 16]", "[8, 16", "expected ',' or ']'"),
        ("40_waves", "../40_waves", "`notebook` must be a file name"),
        ("notebook: 40_waves\n", "", "must include a line such as `notebook:"),
        ("# 40", "40", "then a # heading"),
    ],
)
def test_a_faulty_lesson_is_refused_with_its_file_and_the_cause(waves, old, new, cause):
    (waves.folder / "lesson.md").write_text(TEXT.replace(old, new), "utf-8")
    with pytest.raises(ValueError) as refusal:
        read(waves.folder)
    assert str(waves.folder / "lesson.md") in str(refusal.value) and cause in str(refusal.value)


def test_two_lessons_cannot_share_a_number_or_a_lab(waves):
    with pytest.raises(ValueError, match="both have the number 12"):
        in_order([*FIRST_PART, replace(waves, path=waves.path.with_name("12_waves.ipynb"))])
    (waves.folder / "ravine.py").touch()
    with pytest.raises(ValueError, match="both have a lab called ravine"):
        in_order([*FIRST_PART, waves])


def test_a_new_folder_joins_the_footers_the_readme_and_the_guide(waves):
    course = in_order([waves, *FIRST_PART])
    capstone = "16 · Capstone: A Multi-Class Spiral](16_capstone_spiral.ipynb)"
    assert footer(course[16], course).endswith("[Part two: 40 · Waves & Café →](40_waves.ipynb)")
    assert footer(waves, course) == (
        f"[← {capstone} | [Course map](00_start_here.ipynb#Your-course-map)"
        " | [The Playground →](playground.ipynb)"
    )
    opening = from_source(waves, course).cells[0].source
    assert "estimate.*\n\n**Builds on:** [08 · " in opening and capstone in opening
    first, second = listings.table(course).split("**Part two**")
    row = "| 40 | [Waves & Café](notebooks/40_waves.ipynb) | 5 | Make waves | 08, 16 |"
    assert "Waves" not in first and second.endswith(row)
    assert listings.notes(course).endswith("40_waves.ipynb)\n\n- **The one idea:** Waves.")


@pytest.mark.parametrize(
    ("done", "last", "advice"),
    [
        (16, 15, "16 of 17 done, about 35 minutes to go"),
        (17, 16, "<b>You have finished the course.</b>"),
        (17, 40, "You have finished the course. <b>Next:"),
        (18, 40, "<b>Every lesson is done.</b>"),
    ],
)
def test_part_one_is_a_whole_course(waves, done, last, advice):
    course = [*lessons()[:17], waves]
    rows = [Standing(each, [n < done], [], [], n < done) for n, each in enumerate(course)]
    so_far = Progress()
    so_far.latest = 0, last
    page = CourseMap(rows, next_up(rows, so_far), [])._repr_html_()
    assert advice in page.split("<table>")[0]
    assert "Waves" not in page.split("<table>")[1] and "08, 16" in page.split("<table>")[2]


def test_a_notebook_holds_its_diagram_and_a_second_build_changes_nothing(waves):
    assert build(waves, [waves])
    _title, before, diagram, after, code, *_ = nbformat.read(waves.path, 4).cells
    assert diagram.source.startswith('<img alt="A &quot;box&quot; that has one word in it." width')
    assert before.source.endswith("Before.") and after.source == "After."
    assert code.outputs[0].text == "42\n"
    assert not build(waves, [waves])


def test_pictures_look_alike_after_rounding_but_not_after_a_change():
    def picture(paper=(250, 250, 250), words="loss 0.13"):
        image = Image.new("RGB", (1200, 500), paper)
        ImageDraw.Draw(image).text((50, 50), words, "black", font_size=16)
        return image

    rounded = picture()
    rounded.putpixel((300, 300), (220, 220, 220))
    assert look_alike(picture(), rounded)
    assert not look_alike(picture(), picture(words="loss 0.18"))
    assert not look_alike(picture(), picture(paper=(240, 250, 250)))


@pytest.mark.parametrize(
    ("file", "added", "stale"),
    [
        ("ripple.py", "PITCH = 2\n", True),
        ("_words.py", "WORD = 'tide'\n", True),
        ("tides.csv", "1,2\n", True),
        ("lesson.md", "\nMore words.\n", True),
        ("../../notebooks/40_waves.ipynb", " ", True),
        ("ripple.py", "\n# Only a comment.\n", False),
        ("instructor.md", "- More.\n", False),
    ],
)
def test_a_change_makes_the_notebook_stale(waves, file, added, stale):
    assert is_stale(waves, [waves])
    waves.path.parent.mkdir()
    waves.path.write_text(json.dumps(from_source(waves, [waves])))
    mark_fresh(waves, [waves])
    with (waves.folder / file).open("a") as opened:
        opened.write(added)
    changed = read(waves.folder, waves.path.parent)
    assert is_stale(changed, [changed]) == stale


def test_the_verdict_is_the_same_in_another_place_with_other_line_endings(waves, tmp_path):
    waves.path.parent.mkdir()
    waves.path.write_text("{\n}\n")
    mark_fresh(waves, [waves])
    for name in ("my lessons", "notebooks"):
        shutil.copytree(tmp_path / name, tmp_path / "elsewhere" / name)
    for file in (tmp_path / "elsewhere").rglob("*.*"):
        file.write_text(file.read_text("utf-8"), "utf-8", newline="\r\n")
    moved = read(tmp_path / "elsewhere/my lessons/waves", tmp_path / "elsewhere/notebooks")
    assert not is_stale(moved, [moved])


def test_a_notebook_rests_on_the_code_that_it_runs_and_not_on_other_lessons():
    files = files_behind(lessons()[12], everything())
    used = ["lessons/lesson12/ravine.py", "plots/board.py", "plots/style.py", "nn/optimizers.py"]
    assert {PACKAGE / name for name in [*used, "labs/quiz.py"]} <= files
    assert not any(file.parent == BUNDLED / "lesson03" for file in files)
