"""The glossary, from our lesson folders and from someone else's."""

import re
from collections import Counter

import pytest

from spiralkit.course.building.cells import from_source
from spiralkit.course.building.glossary import glossary, terms
from spiralkit.course.lesson_folder import read
from spiralkit.course.lessons import current, everything, lessons

every_lesson = pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.path.stem)


@every_lesson
def test_each_term_is_in_its_lesson_and_takes_one_sentence(lesson):
    text = re.sub(r"[*`]", "", lesson.text).casefold().replace("_", " ")
    assert terms(lesson)
    for term, meaning in terms(lesson):
        assert re.split(r", | \(", term)[0].casefold() in text, term
        assert meaning.endswith(".") and ". " not in meaning


def test_no_term_is_defined_twice():
    counts = Counter(term.casefold() for lesson in lessons() for term, _ in terms(lesson))
    assert [term for term in counts if counts[term] > 1] == []


@every_lesson
def test_a_lesson_has_its_names_in_other_books_and_something_to_read(lesson):
    [fold] = re.findall(r"<summary>In other books</summary>(.*?)</details>", lesson.text, re.DOTALL)
    assert "](http" in fold


@pytest.fixture
def waves(tmp_path):
    (tmp_path / "lesson.md").write_text("---\nnotebook: 40_waves\n---\n\n# 40 · Waves\n", "utf-8")
    return read(tmp_path, tmp_path)


def test_a_new_folder_adds_its_terms_in_order(waves):
    assert glossary([waves]) == ""
    entries = "\n* **Wave**: A shape that\n  repeats.\n\n- **crest:** Its top."
    (waves.folder / "glossary.md").write_text(entries, "utf-8-sig", newline="\r\n")
    notebook = from_source(current().find("glossary"), [*everything(), waves])
    page = "\n".join(cell.source for cell in notebook.cells)
    assert (
        "- **Wave:** A shape that repeats. ([lesson\N{NO-BREAK SPACE}40](40_waves.ipynb))" in page
    )
    places = [
        page.index(part) for part in ("## C", "**crest", "**cross-", "## W", "**Wave", "**weight")
    ]
    assert places == sorted(places)
    assert page.endswith("\n[Course map](00_start_here.ipynb#Your-course-map)")


def test_a_line_in_another_form_is_refused_with_its_file(waves):
    (waves.folder / "glossary.md").write_text("- crest = its top\n")
    with pytest.raises(ValueError, match=r"glossary\.md: write each entry as .*crest = its top"):
        glossary([waves])
