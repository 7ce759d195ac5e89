"""A lesson's text as the cells of a notebook, with all that the build adds to them."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from spiralkit.course.building.glossary import PLACE, glossary
from spiralkit.course.lesson_folder import MAP_HEADING, Lesson
from spiralkit.exercises.catalogue import find

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
FOLD = (
    '<details style="margin:-0.4em 0 1.4em;padding-left:0.8em;border-left:3px solid #56b4e9">'
    '<summary style="cursor:pointer;font-style:italic">'
)
DIAGRAM = re.compile(r"!\[([^\]]*)\]\(diagram:(\w+)\)")
PICTURE = re.compile(r"sk\.(show|labs)\.")
EXERCISE = re.compile(r"# exercise: (\w+)")
IMPORT = re.compile(r"^import spiralkit as sk$", re.MULTILINE)
GUARDED_IMPORT = """\
try:
    import spiralkit as sk
except ImportError:
    print("spiralkit is missing. Get the course's folder or zip, and run: %pip install path/to/it")
    raise"""
# Jupytext's Markdown form, read here so that a learner's machine needs no authoring tools.
BLOCK = re.compile(
    r"^<!-- #region -->\n(?P<region>.*?)\n<!-- #endregion -->$"
    r"|^```python(?: tags=(?P<tags>\[[^\n]*\]))? *\n(?P<code>.*?)\n?^``` *$"
    r"|^(?P<fence>`{3,})[^\n]*\n.*?^(?P=fence) *$",
    re.MULTILINE | re.DOTALL,
)
ABOUT_THE_COURSE = ("glossary", "review")  # opened from any point, so nothing comes before or after
SLIDE = {"slideshow": {"slide_type": "slide"}}
OPENING = re.compile(r"# .*(\n\n\*About .*)?(\n\n\*\*Builds on:.*)?")
FORMULA = re.compile(r"\$\$[^$]+\$\$")
WORKED_EXAMPLE = re.compile(r"(?!.*\bif\b).*=(\\;|\s)*-?[\d.]+\$\$", re.DOTALL)


def from_source(lesson: Lesson, course: list[Lesson]) -> Any:
    """Return the lesson's notebook, with no cell run and no diagram drawn yet."""
    text = IMPORT.sub(GUARDED_IMPORT, _with_needs(lesson, course), count=1)
    if PLACE in text:
        text = text.replace(PLACE, glossary(course))
    written = written_cells(f"{text.rstrip()}\n\n{footer(lesson, course)}\n")
    cells = [part for cell in written for part in _expand(cell)]
    seen: Counter[str] = Counter()
    for cell in cells:  # An id that comes from the text survives edits to other cells.
        cell.metadata["slideshow"] = {"slide_type": "skip"} | cell.metadata.get("slideshow", {})
        seen[cell.source] += 1
        cell.id = sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:12]
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return new_notebook(cells=cells, metadata=metadata)


def written_cells(text: str) -> list[Any]:
    """A block marked `python` is a code cell, unless it lies in a region, which is all text."""
    cells, start = [], 0
    for block in BLOCK.finditer(text):
        if block["fence"]:
            continue
        cells.append(new_markdown_cell(text[start : block.start()].strip("\n")))
        if block["region"] is not None:
            cells.append(new_markdown_cell(block["region"]))
        else:
            metadata = {"tags": json.loads(block["tags"])} if block["tags"] else {}
            cells.append(new_code_cell(block["code"], metadata=metadata))
        start = block.end()
    cells.append(new_markdown_cell(text[start:].strip("\n")))
    return [cell for cell in cells if cell.source.strip() or cell.cell_type == "code"]


def _expand(cell: Any) -> Iterator[Any]:
    if cell.cell_type == "markdown":
        for text, is_slide in _slides_apart(cell.source):
            text = text.replace("<details><summary>", FOLD)
            yield new_markdown_cell(text, metadata=SLIDE if is_slide else {})
    elif match := EXERCISE.fullmatch(cell.source.strip()):
        name = match[1]
        answer = {"exercise": name} | for_nbgrader(name, solution=True)
        check = for_nbgrader(f"{name}-test", grade=True, points=1)
        yield new_code_cell(find(name).source(solved=False), metadata=answer)
        yield new_code_cell(f"sk.check({name})  # Stuck? sk.hint({name})", metadata=check)
    else:
        if PICTURE.search(cell.source):
            cell.metadata["tags"] = ["nbval-ignore-output"]  # Pixels vary between machines.
        if cell.source.startswith("sk.quiz("):
            cell.metadata |= SLIDE
        yield cell


def for_nbgrader(name: str, solution: bool = False, **marks: Any) -> dict[str, Any]:
    """Without these details, nbgrader gives a handed-in notebook no marks, whatever it holds."""
    details = {"schema_version": 3, "grade_id": name, "solution": solution, "locked": not solution}
    return {"nbgrader": details | {"grade": False, "task": False} | marks}


def _slides_apart(text: str) -> list[tuple[str, bool]]:
    """Give the title, each diagram and each key formula a cell, and say which pieces those are.

    nbconvert then makes slides of them alone, and whoever edits the prose meets no encoded picture.
    """
    pieces, start = [], 0
    wanted = rf"\A{OPENING.pattern}|^{DIAGRAM.pattern}$|^{FORMULA.pattern}$"
    for match in re.finditer(wanted, text, re.MULTILINE):
        above = text[: match.start()]
        # Neither a fold nor a listing can span cells.
        inside = above.count("<details") != above.count("</details>") or above.count("```") % 2
        if not inside and not WORKED_EXAMPLE.fullmatch(match[0]):
            pieces += [(above[start:], False), (match[0], True)]
            start = match.end()
    pieces.append((text[start:], False))
    return [(piece.strip("\n"), is_slide) for piece, is_slide in pieces if piece.strip()]


def _with_needs(lesson: Lesson, course: list[Lesson]) -> str:
    """The lesson's text, with links to the lessons that it needs after its opening line."""
    links = [_link(each) for each in course if each.numbered and each.number in lesson.needs]
    if not links:
        return lesson.text
    paragraphs = lesson.text.split("\n\n")
    place = 2 if paragraphs[1:] and paragraphs[1].startswith("*About ") else 1
    paragraphs.insert(place, f"**Builds on:** {', '.join(links)}.")
    return "\n\n".join(paragraphs)


def footer(lesson: Lesson, course: list[Lesson]) -> str:
    """Links to the lesson before, the course map, and what comes next."""
    place = course.index(lesson)
    earlier = [each for each in course[:place] if each.numbered]
    leads_on = lesson.numbered or place == 0
    later = [each for each in course[place + 1 :] if each.numbered and leads_on]
    playground = [each for each in course if each.path.stem == "playground" and each != lesson]
    if lesson.path.stem in ABOUT_THE_COURSE:
        earlier = playground = []
    links = [_link(each, "← {}") for each in earlier[-1:]]
    for home in [each for each in course if each.has_map][:1]:
        page = "" if home == lesson else home.path.name
        links.append(f"[Course map]({page}#{MAP_HEADING.replace(' ', '-')})")
    for each in (later or playground)[:1]:
        links.append(_link(each, "Part two: {} →" if each.part > lesson.part else "{} →"))
    return " | ".join(links)


def _link(lesson: Lesson, form: str = "{}") -> str:
    return f"[{form.format(lesson.heading)}]({lesson.path.name})"
