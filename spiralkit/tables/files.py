"""From a file's bytes to its cells. pandas parses a text file, once its top shows how."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any
from zipfile import ZipFile

import chardet
import pandas as pd

from spiralkit.datasets.dataset import column_names
from spiralkit.tables.cells import MISSING, NO_NUMBER, decimal_marks, tidy
from spiralkit.tables.layout import MOST_CELLS, Grid, check_shape, find_header
from spiralkit.tables.measures import is_measured
from spiralkit.tables.messages import advise, named
from spiralkit.tables.workbook import read_sheet

MOST_BYTES = 50_000_000
MOST_LINES = 2**20  # A spreadsheet may save this many, nearly all of them empty.
# What spreadsheets save.
ENCODINGS = ["ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "big5"]
ENCODINGS += ["mac-roman", "gb18030", "cp932", "cp949", *(f"cp{n}" for n in range(1250, 1257))]
# Windows' bytes for £ and € are letters in these encodings, and mislead chardet outside a word.
MISREAD = {b"\xa3": ["cp1250", "cp1251"], b"\x80": ["mac-roman"]}
ALONE = rb"%b(?<![A-Za-z\x80-\xff].)(?![A-Za-z\x80-\xff]|\.\D)"
GAPS = {*MISSING, *map(str.upper, MISSING), "NaN"}
OTHER_FORMATS = {  # how each starts, and the way in
    rb"\xd0\xcf\x11\xe0": "an old .xls file, or has a password. Save it as xlsx or CSV",
    rb"(?i)(\s|%.*\n)*@relation": "ARFF. Pass pandas.DataFrame(scipy.io.arff.loadarff(path)[0])",
    rb'\s*(\[\s*[\[{]|\{\s*")': "JSON. Pass pandas.read_json(path), or save it as CSV",
    rb"(?i)\s*<(\?xml|!doctype|html|table)": "HTML or XML. Pass pandas.read_html(path)[0]",
    rb"PAR1[\0-\x1f]": "Parquet. Pass pandas.read_parquet(path), or save it as CSV",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "compressed. Unpack it, or pass pandas.read_csv(path)",
    rb"%PDF-": "a PDF. Copy its table into a spreadsheet, and save that as xlsx or CSV",
}


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(f"The file is over {MOST_BYTES // 10**6} MB. Save a part of it instead.")


def read_grid(
    source: Any, sheet: str | None, header_row: int | None, encoding: str | None, parse: bool = True
) -> tuple[pd.DataFrame, Grid]:
    """Go by what a file holds, not by its name. Unless told to `parse`, leave decimals as text."""
    if isinstance(source, pd.DataFrame):
        check_shape(0, source.shape[1])
        names = list(map(tidy, column_names(source)))
        return source.reset_index(drop=True), Grid("DataFrame", names)
    check_size(len(source[0]) if isinstance(source, tuple) else source.stat().st_size)
    content, name = source if isinstance(source, tuple) else (source.read_bytes(), source.name)
    content, grid = bytes(content).removeprefix(b"\xef\xbb\xbf"), Grid(name)
    if content.startswith(b"PK\x03\x04"):
        return _read_workbook(content, sheet, header_row, grid), grid
    for start, way_in in OTHER_FORMATS.items():
        if re.match(start, content[:100_000]):
            raise ValueError(f"This is {way_in}.")
    guess = _guess_encoding(content[:2_000_000])
    if not (used := encoding or ("utf-8" if guess == "ascii" else guess)):
        raise ValueError("This is not a CSV, TSV or xlsx file. Save the table as one of those.")
    if not (encoding or used.lower().startswith("utf")):
        cause = f"Read the text as {used}. If letters look wrong, it has another encoding."
        grid.notes.append(advise(cause, "encoding", {"cp1250": "for example"}))
    try:
        return _read_text(content, used, header_row, parse, grid), grid
    except (UnicodeError, LookupError):
        raise ValueError(f"The file cannot be read as {used}. Save it as CSV UTF-8.") from None


def _guess_encoding(sample: bytes) -> str | None:
    signs = [sign for sign in MISREAD if re.search(ALONE % sign, sample)]
    likely = [name for name in ENCODINGS if not any(name in MISREAD[sign] for sign in signs)]
    return chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=likely)["encoding"]


def _read_workbook(content: bytes, sheet: str | None, header_row: Any, grid: Grid) -> pd.DataFrame:
    try:
        rows = read_sheet(ZipFile(io.BytesIO(content)), sheet, grid)
    except Exception as error:  # Damage can trip zipfile, zlib or calamine.
        if type(error) is ValueError:
            raise
        raise ValueError("This is a zip or a damaged xlsx. Unpack it, or save it again.") from error
    start = min(find_header(rows, header_row, grid))
    frame = pd.DataFrame(rows, range(1, len(rows) + 1), dtype=object).loc[start:]
    frame = frame.map(lambda cell: str(cell).upper() if type(cell) is bool else cell)
    return frame.mask(frame == "").infer_objects()


def _read_text(
    content: bytes, encoding: str, header_row: Any, parse: bool, grid: Grid
) -> pd.DataFrame:
    def text() -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(content), encoding)

    separator = grid.separator = _separator(list(islice(filter(str.strip, text()), 40)))
    top = find_header(_rows(text(), separator), header_row, grid)
    usual = Counter(map(len, top.values())).most_common(1)[0][0]
    # R gives its column of row names no name. Without quotes, 1,5 may be one number, split in two.
    is_quoted = separator != "," or b'\n"' in content[:10_000]
    row_names = {cells[0] for cells in top.values() if any(cells[len(grid.names) :])}
    are_names = len(row_names) > 0.5 * len(top) and {*map(decimal_marks, row_names)} <= {"", ".,"}
    if usual == len(grid.names) + 1 > 1 and is_quoted and are_names:
        grid.names.insert(0, "")
    if short := [number for number, cells in top.items() if any(grid.names[len(cells) :])]:
        grid.notes.append(f"Too few cells in {named('row', short)}: took the last to be empty.")
    grid.marks = {decimal_marks(cell) for cells in top.values() for cell in cells[:99]} & {".", ","}
    if parse and len(grid.marks) < 2:  # Otherwise each column settles its own mark.
        grid.parsed_with = "".join(grid.marks) or ("." if separator in ", " else "")
    room = len(grid.names) or usual
    width = max(room, *map(len, top.values()))
    most_lines = min(MOST_LINES, MOST_CELLS // width) + 1
    types, gaps = {}, {}
    for place, seen in enumerate(map(set, zip_longest(*top.values(), fillvalue=""))):
        if seen & {"TRUE", "FALSE", "true", "false"}:  # pandas would respell these.
            types[place] = "object"
        elif len(seen) < 15 and seen - NO_NUMBER and not any(map(decimal_marks, seen)):
            types[place] = "category"
        elif seen & NO_NUMBER and sum(map(bool, map(decimal_marks, seen))) > 10:
            gaps[place] = GAPS | NO_NUMBER
    frame = pd.DataFrame()
    with suppress(pd.errors.ParserError), warnings.catch_warnings(action="ignore"):
        frame = pd.read_csv(
            text(),
            sep=separator.replace(" ", r"\s+"),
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
    # pandas does not say which row is at fault, and lets a stray quote swallow rows.
    swallowed = b'"' in content and content.count(b"\n") >= min(top) + len(frame)
    if frame.empty or swallowed or frame.iloc[:, room:].notna().any(axis=None):
        for number, cells in enumerate(_rows(text(), separator, strict=True), start=1):
            if cells[room:] and number >= min(top) and (cells[width:] or any(cells[room:])):
                cause = f"Row {number} has {len(cells)} cells, but the table has {room} columns."
                fix = f"Name every column, and put quotes round any cell that holds {separator!r}."
                raise ValueError(f"{cause} {fix}")
    return frame.iloc[:, :room].set_axis(frame.index + min(top))


def _separator(lines: list[str]) -> str:
    """The right one splits many lines alike, and puts the most digits into readable numbers."""
    alike, digits = {}, {}
    for each in ",;\t| ":
        rows = [row for line in lines for row in _rows([line[:300]], each) if len(row) > 1]
        alike[each] = max(Counter(map(len, rows)).values(), default=0)
        cells = (cell.strip() for row in rows for cell in row)
        numbers = (cell for cell in cells if decimal_marks(cell) or is_measured(cell))
        digits[each] = sum(len(cell) for cell in numbers if cell[-1] != ",")
    # Words have spaces between them too, so those must do clearly better.
    digits[" "] = digits[" "] // 2 if alike[" "] == max(alike.values()) else -1
    return max(digits, key=lambda each: (alike[each] > len(lines) / 3, digits[each], alike[each]))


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
