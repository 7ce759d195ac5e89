"""The decks, from `spiralkit slides` and from nbconvert alone."""

import re

import pytest
from bs4 import BeautifulSoup
from nbconvert import SlidesExporter

from spiralkit.course.building.cells import DIAGRAM, from_source
from spiralkit.course.command import main
from spiralkit.course.lesson_folder import ROOT
from spiralkit.course.lessons import current, everything, lessons


def slides(page):
    return BeautifulSoup(page, "html.parser").select(".slides > section")


@pytest.mark.parametrize("lesson", lessons(), ids=lambda each: each.path.stem)
def test_a_notebook_marks_a_short_deck(lesson):
    cells = from_source(lesson, everything()).cells
    shown = [cell.source for cell in cells if cell.metadata.slideshow["slide_type"] == "slide"]
    assert shown[0].startswith(f"# {lesson.heading}") and f"sk.quiz({lesson.number})" in shown
    assert any(map(DIAGRAM.fullmatch, shown)) and 3 <= len(shown) <= 15
    assert max(len(text.split()) for text in shown) < 80


def test_nbconvert_shows_the_formulas_and_not_the_worked_examples():
    page, _ = SlidesExporter().from_notebook_node(from_source(current().find("7"), everything()))
    texts = [slide.text for slide in slides(page)]
    assert sum("f(x + h)" in text for text in texts) == 1 and "76.51" not in "".join(texts)


def test_a_deck_holds_back_each_answer(tmp_path):
    assert main(["slides", str(tmp_path), "1"]) == 0
    deck = slides((tmp_path / "01_single_neuron.slides.html").read_text("utf-8"))
    lesson = current().find("1")
    assert sum(bool(slide.img) for slide in deck) == len(DIAGRAM.findall(lesson.text))
    votes = [slide for slide in deck if "Vote" in slide.text]
    assert len(votes) == len(lesson.questions) and all(each.select(".fragment") for each in votes)
    (asked,) = (slide for slide in deck if "Ask the room" in slide.text)
    assert "Nowhere" in asked.select_one(".fragment").text


def test_the_five_week_plan_adds_up():
    plan = (ROOT / "docs/instructors.md").read_text("utf-8").split("### Five weeks")[1]
    sittings = re.findall(r"\| (\d\d(?:, \d\d)*) \| (\d+) ", plan.split("\n#")[0])
    taught = [[current().find(name) for name in names.split(", ")] for names, _ in sittings]
    assert [lesson.number for some in taught for lesson in some] == list(range(19))
    for some, (_, minutes) in zip(taught, sittings):
        assert sum(lesson.minutes for lesson in some) == int(minutes) <= 120
