"""The course at a glance, with the learner's progress and where to go next."""

from collections.abc import Collection
from dataclasses import dataclass
from html import escape
from urllib.parse import quote

from spiralkit.course import folder, progress
from spiralkit.course.lesson_folder import Lesson
from spiralkit.course.lessons import current, everything, lessons
from spiralkit.course.standing import Standing, next_up, standings

# Colours are translucent or inherited, so they suit any theme. Where a viewer drops the style,
# as GitHub does, a plain table is left and it says the same.
STYLE = """<style>
div.sk-map { max-width: 760px; }
div.sk-map p.sk-next { margin: 0 0 8px; padding: 8px 12px; border-left: 4px solid #2f8fd0;
  background: #2f8fd022; font-size: 1.05em; }
div.sk-map table { width: 100%; margin: 0 0 6px; table-layout: auto; font-size: 13px; }
div.sk-map table tbody tr:nth-child(n) { background: none; border-bottom: 1px solid #8883; }
div.sk-map table tbody tr.sk-next { background: #2f8fd022; font-weight: 600; }
div.sk-map table tr > * { padding: 3px 10px; line-height: 1.4; text-align: left !important; }
div.sk-map table tr .sk-number { text-align: right !important; }
div.sk-map .sk-dots { letter-spacing: 2px; white-space: nowrap; font-weight: 400; }
div.sk-map .sk-met { color: color-mix(in srgb, #009e73 75%, currentColor); }
div.sk-map p.sk-remember { margin: 0 0 8px; padding-left: 16px; }
div.sk-map p.sk-part { margin: 14px 0 4px; }
div.sk-map p.sk-key { margin: 0; font-size: 12px; opacity: 0.75; }
</style>"""


@dataclass(repr=False)
class CourseMap:
    rows: list[Standing]
    upcoming: Standing | None
    outdated: list[str]
    extras: Collection[str] = ("glossary", "playground", "review")  # notebooks with no number

    def __repr__(self) -> str:
        return "<course map>"

    def _repr_html_(self) -> str:
        notes = [
            "● done, ○ still to do. Goals are optional, and minutes are estimates. "
            "Run this cell again to bring the map up to date.",
            *(
                f"The course has a newer {escape(name)}. Yours has your edits, so it was kept. "
                f"To swap, with a backup, run <code>spiralkit reset {escape(name)}</code>."
                for name in self.outdated
            ),
        ]
        return "\n".join(
            [
                f'{STYLE}<div class="sk-map"><p class="sk-next">{self._advice()}</p>',
                f'<p class="sk-remember">{self._remembering()}</p>',
                *self._table(1),
                *self._table(2),
                *(f'<p class="sk-key">{note}</p>' for note in notes),
                "</div>",
            ]
        )

    def _part(self, part: int) -> list[Standing]:
        return [row for row in self.rows if row.lesson.part == part]

    def _table(self, part: int) -> list[str]:
        if not self._part(part):
            return []
        return [
            '<p class="sk-part"><b>Part two</b> is optional, and for after the course.</p>'
            * (part == 2),
            '<table><thead><tr><th class="sk-number">No.</th><th>Lesson</th>',
            "<th>Needs</th>" * (part == 2),
            '<th class="sk-number">Minutes</th><th>Exercises</th><th>Quiz</th><th>Goals</th>',
            "<th>Status</th></tr></thead><tbody>",
            *map(self._row, self._part(part)),
            "</tbody></table>",
        ]

    def _remembering(self) -> str:
        link = '<a href="review.ipynb">take a short review</a>'
        review = link if "review" in self.extras else "run <code>sk.review()</code>"
        if any(row.done for row in self.rows):
            words = f"To keep what you have learnt, {review}."
        else:
            words = f"Once you have finished a lesson, you can {review}."
        glossary = ' Look up any term in the <a href="glossary.ipynb">glossary</a>.'
        return words + glossary * ("glossary" in self.extras)

    def _advice(self) -> str:
        if self.upcoming is None:
            playground = 'the <a href="playground.ipynb">playground</a>'
            has_playground = "playground" in self.extras
            if more := [row for row in self._part(2) if not row.done]:
                go = f"Try {playground}, or go" if has_playground else "Go"
                return (
                    f"<b>You have finished the course.</b> "
                    f"{go} on to part two: {_link(more[0].lesson)}."
                )
            return "<b>Every lesson is done.</b>" + f" Try {playground}." * has_playground
        verb = "Carry on:" if self.upcoming.started else "Next:"
        in_part_two = self.upcoming.lesson.part == 2
        finished = in_part_two and all(row.done for row in self._part(1))
        rows = self._part(self.upcoming.lesson.part)
        minutes = sum(row.lesson.minutes for row in rows if not row.done)
        left = f"{minutes} minutes" if minutes < 100 else f"{minutes / 60:.0f} hours"
        return (
            f"{'You have finished the course. ' * finished}"
            f"<b>{verb} {_link(self.upcoming.lesson)}</b> · {sum(row.done for row in rows)} of "
            f"{len(rows)} done{' in part two' * in_part_two}, about {left} to go."
        )

    def _row(self, row: Standing) -> str:
        is_next = row is self.upcoming
        status = "✓ done" if row.done else "→ next" if is_next else "started" if row.started else ""
        cells = [
            f'<td class="sk-number">{row.lesson.number:02}</td>',
            f"<td>{_link(row.lesson)}</td>",
            f"<td>{row.lesson.needs_listed}</td>" * (row.lesson.part == 2),
            f'<td class="sk-number">{row.lesson.minutes}</td>',
            *(f"<td>{_dots(marks)}</td>" for marks in (row.exercises, row.questions, row.goals)),
            f'<td class="{"sk-met" * row.done}">{status}</td>',
        ]
        return f'<tr class="{"sk-next" * is_next}">{"".join(cells)}</tr>'


def course_map() -> CourseMap:
    """Every lesson, with what you have done in it and where to go next."""
    so_far = progress.read()
    rows = standings(lessons(), so_far)
    learner = progress.learner_folder()
    outdated = folder.outdated(learner, current().notebooks) if progress.is_on() else []
    return CourseMap(rows, next_up(rows, so_far), outdated, _extras(everything()))


def newcomers_map(course: list[Lesson]) -> CourseMap:
    rows = standings([lesson for lesson in course if lesson.numbered], progress.Progress())
    return CourseMap(rows, rows[0], [], _extras(course))


def _extras(course: list[Lesson]) -> list[str]:
    return [lesson.path.stem for lesson in course if not lesson.numbered]


def _link(lesson: Lesson) -> str:
    return f'<a href="{quote(lesson.path.name)}">{escape(lesson.title)}</a>'


def _dots(marks: list[bool]) -> str:
    if not marks:
        return ""
    dots = "".join('<span class="sk-met">●</span>' if mark else "○" for mark in marks)
    count = f"{sum(marks)} of {len(marks)}"
    return f'<span class="sk-dots" role="img" aria-label="{count}" title="{count}">{dots}</span>'
