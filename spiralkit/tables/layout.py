"""Finding the table among a file's rows: its limits, its column names, and where it starts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from spiralkit.tables.cells import NO_NUMBER, YEARS, decimal_marks, tidy
from spiralkit.tables.messages import advise, listed, named

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 200_000, 16_384, 25_000_000
TOP_ROWS = 200  # room for a title, the column names, and enough examples to tell them by
UNNAMED = "(no name)"
Top = dict[int, list[str]]  # the first rows that are not empty, by their numbers


@dataclass
class Grid:
    """What is known about a table, apart from its cells."""

    name: str
    names: list[str] = field(default_factory=list)  # of the columns, unless the file has none
    notes: list[str] = field(default_factory=list)
    separator: str = ""
    parsed_with: str = ""  # the decimal mark with which pandas read the numbers
    marks: set[str] = field(default_factory=set)  # the decimal marks that it uses beyond doubt
    other_sheets: Sequence[str] = ()
    in_sheet: str = ""  # for messages


def check_shape(rows: int, columns: int, spare_rows: int = 0) -> None:
    for count, most, words in (
        (rows - spare_rows, MOST_ROWS, "has over {:,} rows"),
        (columns, MOST_COLUMNS, "has over {:,} columns"),
        (rows * columns, MOST_CELLS, "spans over {:,} cells"),
    ):
        if count > most:
            raise ValueError(f"The table {words.format(most)}. Save a part of it instead.")


def find_header(rows: Iterable[list], header_row: int | None, grid: Grid) -> Top:
    """Give the grid its column names, and return the first examples by their row numbers."""
    top, size = {}, 0
    for number, cells in enumerate(rows, start=1):
        check_shape(0, len(cells))
        if any(texts := list(map(tidy, cells))):
            top[number], size = texts, size + sum(map(bool, texts))
        if len(top) == TOP_ROWS or (len(top) > 20 and size > 1000):
            break
    if not top:
        raise ValueError(f"The file is empty{grid.in_sheet}.")
    if header_row is None:
        start, has_names = _guess_header(top)
    elif header_row is False or header_row in top:
        start, has_names = header_row or min(top), bool(header_row)
    else:
        raise ValueError(f"header_row must be a filled row near the top: {listed(list(top))}.")
    if above := [number for number in top if number < start]:
        grid.notes.append(f"Left out {named('row', above)}: above the table.")
    if header_row is None and not has_names:
        cause = "Found no column names: 'column 1' is at position 0, and the last is at -1."
        grid.notes.append(advise(cause, "header_row", {start: "if that row has them"}))
    grid.names = [re.sub("^'(.+)'$", r"\1", name) for name in top[start]] if has_names else []
    if max(top) < start + has_names:
        raise ValueError(f"There are column names{grid.in_sheet}, but no rows under them.")
    return {number: cells for number, cells in top.items() if number >= start + has_names}


def _guess_header(top: Top) -> tuple[int, bool]:
    """Names are words that stand alone over numbers, or over labels that repeat."""
    cells = pd.DataFrame([dict(enumerate(row[:40])) for row in top.values()], list(top)).fillna("")
    filled = ~cells.map(str.lower).isin(NO_NUMBER)
    is_number = cells.map(decimal_marks) != ""
    has_numbers = 2 * is_number.sum() >= filled.sum()
    telling = has_numbers | (2 * cells.nunique() <= len(cells) + 2)
    # Joined files repeat their names, though not in the very next row.
    cells = cells[~cells.duplicated() | (cells == cells.shift()).all(axis=1)]
    words = (filled & ~is_number & (telling | ~telling.any())).loc[cells.index]
    alone = (words & ~cells.apply(pd.Series.duplicated, keep=False)).sum(axis=1)
    widths = filled.sum(axis=1)
    usual = widths[widths >= min(2, widths.max())].quantile(interpolation="lower")
    ranks: dict[int, tuple] = {}
    for row in cells.index[widths[cells.index] > usual / 2]:
        numbers = pd.to_numeric(cells.loc[row, is_number.loc[row]], errors="coerce")
        rises = all(np.diff(numbers) > 0)
        unlike = alone[row] > words.loc[row].sum() / 2 and (alone[row] > 1 or rises)
        if unlike or (not ranks and rises and _could_be_names(numbers)):
            ranks[row] = alone[row], row + 1 in top
        elif widths[row] >= usual and (ranks or widths[row] > 2):
            break
    if ranks:
        return int(max(ranks, key=ranks.__getitem__)), True
    # An example may have many gaps, but a title has no numbers, or has words in their place.
    fits = is_number.any(axis=1) & ~(filled & ~is_number & has_numbers).any(axis=1)
    return int((fits | (widths >= 0.75 * usual)).idxmax()), False


def _could_be_names(rising: pd.Series) -> bool:
    """Columns may be numbered, or named after years."""
    are_years = len(rising) > 3 and rising.isin(YEARS).all()
    return bool(are_years or (len(rising) > 2 and np.mean(np.diff(rising) == 1) > 0.9))
