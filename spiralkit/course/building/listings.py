"""The parts of the README and of the instructor's guide that list the lessons."""

import re

from spiralkit.course.lesson_folder import ROOT, Lesson

BETWEEN_MARKS = re.compile(r"(?<=-->\n)(?:(?!<!--).)*(?=<!-- /lessons -->)", re.DOTALL)


def table(course: list[Lesson]) -> str:
    """Part one's lessons, then part two's with what each needs."""
    rows = ["| | Lesson | Minutes (estimated) | In the lab |", "|---|---|---|---|"]
    rows += [_row(lesson) for lesson in course if lesson.part == 1]
    if part_two := [lesson for lesson in course if lesson.part == 2]:
        rows += ["", "**Part two** is for those who finish and ask what comes next.", ""]
        rows += [f"{rows[0]} Needs |", f"{rows[1]}---|"]
        rows += [f"{_row(lesson)} {lesson.needs_listed} |" for lesson in part_two]
    return "\n".join(rows)


def _row(lesson: Lesson) -> str:
    number = f"{lesson.number:02}" if lesson.numbered else ""
    link = f"[{lesson.title}](notebooks/{lesson.path.name})"
    cells = number, link, str(lesson.minutes or ""), lesson.summary
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def notes(course: list[Lesson]) -> str:
    """Each lesson's instructor.md, under its heading."""
    return "\n\n".join(
        f"### [{lesson.heading}](../notebooks/{lesson.path.name})\n\n{text}"
        for lesson in course
        if (text := lesson.text_of("instructor.md").strip())
    )


def pages(course: list[Lesson]) -> dict[str, str]:
    """The text that each page should have for this course, by the page's path."""
    texts = {}
    for name, listing in {"README.md": table(course), "docs/instructors.md": notes(course)}.items():
        above, below = BETWEEN_MARKS.split((ROOT / name).read_text("utf-8"))
        texts[name] = f"{above}\n{listing}\n\n{below}"
    return texts


def outdated(course: list[Lesson]) -> dict[str, str]:
    fresh = pages(course).items()
    return {name: text for name, text in fresh if text != (ROOT / name).read_text("utf-8")}


def update(course: list[Lesson]) -> list[str]:
    changes = outdated(course)
    for name, text in changes.items():
        (ROOT / name).write_text(text, "utf-8", newline="\n")
    return list(changes)
