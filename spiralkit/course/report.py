"""A class at a glance. It reads progress files only, so none of the learners' code is run."""

import csv
import re
import textwrap
import time
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path

from spiralkit.course import summary
from spiralkit.course.lessons import lessons
from spiralkit.course.progress import Progress

TOP = 10
WORDS_WIDTH = 50
# What a spreadsheet would turn into a formula, a number, a truth value or a date.
NOT_TEXT = re.compile(
    r"[\W\d]|(true|false)\s*$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d",
    re.IGNORECASE,
)


@dataclass
class Table:
    name: str
    title: str
    columns: list[str]
    rows: list[list[str | int]]
    ranked: bool = False
    grouped_by: int | None = None  # Rows that agree in this many columns are shown together.


def tabulate(learners: dict[str, Progress], problems: dict[str, str]) -> list[Table]:
    """Who is where, what holds the room up, the commonest mistakes, the quiz, and bad folders."""
    course = lessons()
    people = [summary.learner(name, so_far, course) for name, so_far in learners.items()]
    return [
        Table(
            "learners",
            "Who is where",
            ["Learner", "Lesson", "Done", "Exercises", "Quiz", "Goals", "Last active", "Stuck on"],
            [_learner_row(person) for person in people],
        ),
        Table(
            "exercises",
            "Exercises that hold the room up",
            ["Lesson", "Exercise", "Stuck", "Passed"],
            [
                [each.lesson, each.exercise, len(each.stuck), each.passed]
                for each in summary.obstacles(people)
            ],
            ranked=True,
        ),
        Table(
            "mistakes",
            "Commonest mistakes",
            ["Lesson", "Exercise", "Mistake", "Learners", "Diagnosis"],
            [
                [each.lesson, each.exercise, each.name, each.learners, each.diagnosis]
                for each in summary.mistakes(people)
            ],
            ranked=True,
        ),
        _quiz_table(summary.polls(people)),
        Table(
            "problems",
            "Folders with problems",
            ["Learner", "Problem"],
            [[name, problem] for name, problem in problems.items()],
        ),
    ]


def _learner_row(person: summary.Learner) -> list[str | int]:
    latest = person.progress.latest
    return [
        person.name,
        person.lesson.number if person.lesson else "finished" if latest else "not started",
        sum(row.done for row in person.standings),
        sum(sum(row.exercises) for row in person.standings),
        sum(sum(row.questions) for row in person.standings),
        sum(sum(row.goals) for row in person.standings),
        time.strftime("%Y-%m-%d %H:%M", time.localtime(latest[0])) if latest else "",
        ", ".join(exercise for _, exercise in sorted(person.stuck)),
    ]


def _quiz_table(polls: list[summary.Poll]) -> Table:
    """A row for each choice. The questions that most people first got wrong come first."""
    rows: list[list[str | int]] = [
        [poll.lesson, poll.name, "yes" if each.right else "no", each.first, each.ever, each.text]
        for poll in sorted(polls, key=lambda poll: -poll.first_wrong)
        for each in poll.choices
    ]
    columns = ["Lesson", "Question", "Correct", "Chose first", "Ever chose", "Choice"]
    return Table("quiz", "Quiz choices", columns, rows, ranked=True, grouped_by=2)


def show(tables: list[Table], csv_folder: Path | None) -> None:
    print("\n\n".join(map(as_text, tables)))
    if csv_folder:
        write_csv(tables, csv_folder)


def as_text(table: Table) -> str:
    """A table for the terminal. A ranked one shows only its top."""
    if not table.rows:
        return f"{table.title}: none"
    groups = [list(rows) for _, rows in groupby(table.rows, lambda row: row[: table.grouped_by])]
    shown = list(chain(*groups[:TOP])) if table.ranked else table.rows
    cells = [table.columns, *([_printable(cell) for cell in row] for row in shown)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    if table.ranked:
        widths[-1] = min(widths[-1], WORDS_WIDTH)
        cells = [
            [*(row[:-1] if number == 0 else [""] * len(row[:-1])), line]
            for row in cells
            for number, line in enumerate(textwrap.wrap(row[-1], WORDS_WIDTH) or [""])
        ]
    cells.insert(1, ["-" * width for width in widths])
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    if hidden := table.ranked and len(groups[TOP:]):
        lines.append(f"{hidden} more, which --csv includes.")
    return "\n".join([table.title, *lines])


def _printable(cell: str | int) -> str:
    """Spell out control characters, which a terminal would obey."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(cell))


def write_csv(tables: list[Table], destination: Path) -> None:
    """One file a table. The byte-order mark is how Excel knows that a file is UTF-8."""
    destination.mkdir(parents=True, exist_ok=True)
    for table in tables:
        with (destination / f"{table.name}.csv").open(
            "w", encoding="utf-8-sig", newline=""
        ) as file:
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(table.columns)
            for row in table.rows:
                writer.writerow(map(_for_spreadsheet, table.columns, row))


def _for_spreadsheet(column: str, cell: str | int) -> str | int:
    if isinstance(cell, int) or column == "Last active":
        return cell
    text = _printable(cell)
    return f"'{text}" if NOT_TEXT.match(text) else text
