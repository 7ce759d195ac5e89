"""Text with a separator between its cells. pandas parses it, once its first rows show how."""

import csv
import io
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any

import pandas as pd

from spiralkit.tables.cells import MISSING, NO_NUMBER, decimal_marks, tidy
from spiralkit.tables.layout import MOST_CELLS, Grid, Top, check_shape, find_header
from spiralkit.tables.measures import is_measured
from spiralkit.tables.messages import named

MOST_LINES = 2**20  # A spreadsheet may save this many, nearly all of them empty.
GAPS = {*MISSING, *map(str.upper, MISSING), "NaN"}


def read_text(
    content: bytes, encoding: str, header_row: Any, parse: bool, grid: Grid
) -> pd.DataFrame:
    def text() -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(content), encoding)

    separator = grid.separator = _separator(text().read(100_000))
    top = find_header(_rows(text(), separator), header_row, grid)
    usual = Counter(map(len, top.values())).most_common(1)[0][0]
    # Without quotes, an extra cell may be 1,5 split in two.
    is_quoted = separator != "," or b'\n"' in content[:10_000]
    if usual == len(grid.names) + 1 > 1 and is_quoted and _has_row_names(top, len(grid.names)):
        grid.names.insert(0, "")
    if short := [number for number, cells in top.items() if any(grid.names[len(cells) :])]:
        grid.notes.append(f"Too few cells in {named('row', short)}: took the last to be empty.")
    grid.marks = {decimal_marks(cell) for cells in top.values() for cell in cells[:99]} & {".", ","}
    if parse and len(grid.marks) < 2:  # Otherwise each column settles its own mark.
        grid.parsed_with = "".join(grid.marks) or ("." if separator in ", " else "")

    room = len(grid.names) or usual
    width = max(room, *map(len, top.values()))
    frame = _parse(text(), top, width, grid)
    # pandas does not say which row is at fault, and lets a stray quote swallow rows.
    swallowed = b'"' in content and content.count(b"\n") >= min(top) + len(frame)
    if frame.empty or swallowed or frame.iloc[:, room:].notna().any(axis=None):
        _check_rows(text(), separator, min(top), room, width)
    return frame.iloc[:, :room].set_axis(frame.index + min(top))


def _has_row_names(top: Top, named_columns: int) -> bool:
    """R starts each row with a name or a number of its own, in a column that has no name."""
    starts = {cells[0] for cells in top.values() if any(cells[named_columns:])}
    return len(starts) > 0.5 * len(top) and {*map(decimal_marks, starts)} <= {"", ".,"}


def _parse(text: io.TextIOWrapper, top: Top, width: int, grid: Grid) -> pd.DataFrame:
    """Return the rows under the names, or none if pandas finds a fault."""
    types, gaps = {}, {}
    for place, seen in enumerate(map(set, zip_longest(*top.values(), fillvalue=""))):
        if seen & {"TRUE", "FALSE", "true", "false"}:  # pandas would respell these.
            types[place] = "object"
        elif len(seen) < 15 and seen - NO_NUMBER and not any(map(decimal_marks, seen)):
            types[place] = "category"
        elif seen & NO_NUMBER and sum(map(bool, map(decimal_marks, seen))) > 10:
            gaps[place] = GAPS | NO_NUMBER
    frame, most_lines = pd.DataFrame(), min(MOST_LINES, MOST_CELLS // width) + 1
    with suppress(pd.errors.ParserError), warnings.catch_warnings(action="ignore"):
        frame = pd.read_csv(
            text,
            sep=grid.separator.replace(" ", r"\s+"),
            names=range(width),
            skiprows=min(top) - 1,
            nrows=most_lines,
            skip_blank_lines=False,
            skipinitialspace=True,
            decimal=grid.parsed_with or "\x01",
            na_values=dict.fromkeys(range(width), GAPS) | gaps if gaps else GAPS,
            keep_default_na=False,
            dtype=types,
        )
    check_shape(most_lines if len(frame) == most_lines else 0, width)
    return frame


def _check_rows(lines: Iterable[str], separator: str, first: int, room: int, width: int) -> None:
    """Refuse a row with a value past the table's `room`, or any cell past the `width` parsed."""
    for number, cells in enumerate(_rows(lines, separator, strict=True), start=1):
        if number >= first and (len(cells) > width or any(cells[room:])):
            cause = f"Row {number} has {len(cells)} cells, but the table has {room} columns."
            fix = f"Name every column, and put quotes round any cell that holds {separator!r}."
            if separator == " ":
                fix += " If spaces line the columns up, pass pandas.read_fwf(path)."
            raise ValueError(f"{cause} {fix}")


def _separator(start: str) -> str:
    """The right one splits many lines alike, and puts the most digits into readable numbers."""
    lines, alike, digits = list(islice(filter(str.strip, io.StringIO(start)), 40)), {}, {}
    for each in ",;\t| ":
        rows = list(_rows(lines, each))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        alike[each] = max(widths.values(), default=0) / max(len(rows), 1)
        cells = (cell.strip() for row in rows if len(row) > 1 for cell in row[:40])
        numbers = (cell for cell in cells if decimal_marks(cell) or is_measured(cell))
        digits[each] = sum(len(cell) for cell in numbers if cell[-1] != ",")
    # Words have spaces between them too, so those must do clearly better.
    digits[" "] = digits[" "] // 2 if alike[" "] == max(alike.values()) else -1
    return max(digits, key=lambda each: (alike[each] > 1 / 3, digits[each], alike[each]))


def _rows(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":  # NumPy writes # before the names.
        lines = (tidy(line).removeprefix("# ") for line in lines)
    number = 1
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            yield cells
            number += 1
    except csv.Error:
        fault = 'a quote (") that is never closed, or a cell far too long'
        raise ValueError(f"Row {number} has {fault}.") from None
