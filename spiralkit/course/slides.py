"""A lesson as a short deck for a lecture, which nbconvert turns into reveal.js slides."""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from nbconvert import SlidesExporter
from nbformat.v4 import new_markdown_cell, new_notebook

from spiralkit.course.building.cells import from_source
from spiralkit.course.building.pictures import draw_diagrams
from spiralkit.course.lesson_folder import Lesson
from spiralkit.exercises.catalogue import worksheet
from spiralkit.exercises.feedback import as_html
from spiralkit.labs.quiz import shuffled

# The notebook's sizes are for reading at arm's length. Slides start at the top, because reveal.js
# would centre them before MathJax had given the formulas their height.
STYLE = """<style>
.reveal .slides section { top: 0 !important; }
.reveal .jp-InputPrompt, .reveal .jp-Collapser { display: none !important; }
.reveal .jp-RenderedHTMLCommon { font-size: 28px; line-height: 1.35; padding: 0; }
.reveal .jp-RenderedHTMLCommon h1 { font-size: 56px; text-transform: none; }
.reveal .jp-RenderedHTMLCommon h2 { font-size: 38px; text-transform: none; }
.reveal .jp-RenderedHTMLCommon img { width: 100%; max-height: 540px; object-fit: contain; }
.reveal .jp-RenderedHTMLCommon li { margin-bottom: 0.4em; }
</style>"""
FORMULAS_A_SLIDE = 2
SUMMARY = re.compile(r"^## What you now know\n+(?:- .*\n?)+", re.MULTILINE)


def write_slides(lesson: Lesson, course: list[Lesson], folder: Path) -> Path:
    notebook = deck(lesson, course)
    page, _ = SlidesExporter(reveal_width="1200").from_notebook_node(notebook)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{lesson.path.stem}.slides.html"
    path.write_text(page.replace("</head>", f"{STYLE}</head>", 1), "utf-8")
    return path


def deck(lesson: Lesson, course: list[Lesson]) -> Any:
    """The title, each diagram and key formula under its heading, the questions and the summary."""
    cells = [*_title(lesson), *_pictures(lesson, course), *_questions(lesson)]
    cells += map(_cell, SUMMARY.findall(lesson.text))
    notebook = new_notebook(cells=cells, metadata={"title": lesson.heading})
    draw_diagrams(notebook, lesson)
    return notebook


def _cell(text: str, kind: str = "slide") -> Any:
    return new_markdown_cell(text, metadata={"slideshow": {"slide_type": kind}})


def _note(lesson: Lesson, label: str) -> list[str]:
    """The line of the lesson's instructor.md that has this label, if there is one."""
    return re.findall(rf"^- \*\*{label}:\*\* (.*)", lesson.text_of("instructor.md"), re.MULTILINE)


def _title(lesson: Lesson) -> Iterator[Any]:
    yield _cell("\n\n".join([f"# {lesson.heading}", *_note(lesson, "The one idea")]))


def _pictures(lesson: Lesson, course: list[Lesson]) -> Iterator[Any]:
    """The cells that the notebook marks as slides. A section's formulas build up on one slide."""
    heading, lead_in, formulas = f"## {lesson.title}", "", 0
    for cell in from_source(lesson, course).cells[1:]:
        if cell.cell_type != "markdown":
            continue
        if cell.metadata["slideshow"]["slide_type"] == "skip":
            if headings := re.findall(r"^## .*", cell.source, re.MULTILINE):
                heading, formulas = headings[-1], 0
            sentence = re.split(r"\n|(?<=[.?!]) (?=[A-Z])", cell.source)[-1]
            lead_in = sentence if re.fullmatch(r"[A-Z].*[^.?!*)]", sentence) else ""
        elif not cell.source.startswith("$$"):
            yield _cell(f"{heading}\n\n{cell.source}")
            lead_in, formulas = "", 0
        else:
            if formulas % FORMULAS_A_SLIDE:
                yield _cell(f"{lead_in}\n\n{cell.source}", "fragment")
            else:
                yield _cell(f"{heading}\n\n{lead_in}\n\n{cell.source}")
            lead_in, formulas = "", formulas + 1


def _questions(lesson: Lesson) -> Iterator[Any]:
    """Each question, and then its answer at the next key press."""
    for note in _note(lesson, "Ask the room"):
        # An answer is in brackets, after the question.
        question, *answer = re.split(r'(?<=[?"”]) \((.*)\)$', note)
        yield _cell("## Ask the room\n\n" + re.sub(r'^"([^"]*)"$', r"\1", question))
        yield from (_cell(f"**{text}**", "fragment") for text in answer[:1])
    for each in worksheet(lesson.number).questions if lesson.questions else ():
        choices = shuffled(each)
        items = "".join(f"<li>{escape(text)}</li>" for text, _ in choices)
        listed = f'<ol style="list-style: upper-alpha">{items}</ol>'
        yield _cell(f"## Vote\n\n<div><p>{as_html(each.text)}</p>{listed}</div>")
        letter = chr(ord("A") + choices.index(each.right))
        yield _cell(f"<div><b>{letter}.</b> {as_html(each.right[1])}</div>", "fragment")
