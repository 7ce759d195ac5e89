"""The glossary, gathered from the `glossary.md` in each lesson's folder."""

import re
from itertools import groupby

from spiralkit.course.lesson_folder import Lesson

PLACE = "<!-- glossary -->"  # in a lesson's text, this becomes the glossary
ENTRY = re.compile(r"[-*] +\*\*(.+?)(?::\*\*|\*\*:) +(.+)")


def terms(lesson: Lesson) -> list[tuple[str, str]]:
    """Each term that the lesson explains, with its definition."""
    source, text, found = lesson.folder / "glossary.md", lesson.text_of("glossary.md"), []
    for item in filter(str.strip, re.split(r"^(?=[-*] )", text, flags=re.MULTILINE)):
        line = " ".join(item.split())
        if not (entry := ENTRY.fullmatch(line)):
            raise ValueError(f"{source}: write each entry as `- **term:** Meaning.`, not {line!r}.")
        found.append((entry[1], entry[2]))
    return found


def glossary(course: list[Lesson]) -> str:
    """Every term of the course under its first letter, with a link to its lesson."""
    entries = [
        (term.casefold(), f"- **{term}:** {meaning} ([{_name(lesson)}]({lesson.path.name}))")
        for lesson in course
        for term, meaning in terms(lesson)
    ]
    entries.sort(key=lambda entry: re.findall(r"\w+", entry[0]))
    by_letter = groupby(entries, lambda entry: entry[0].lstrip("`$")[:1].upper())
    return "\n\n".join(
        "\n".join([f"## {letter}\n", *(line for _, line in group)]) for letter, group in by_letter
    )


def _name(lesson: Lesson) -> str:
    return f"lesson\N{NO-BREAK SPACE}{lesson.number:02}" if lesson.numbered else lesson.title
