"""From a file's bytes to its cells: which format it is, and which encoding."""

import io
import re
from typing import Any
from zipfile import ZipFile

import chardet
import pandas as pd

from spiralkit.datasets.dataset import column_names
from spiralkit.tables.cells import tidy
from spiralkit.tables.delimited import read_text
from spiralkit.tables.layout import Grid, check_shape, find_header
from spiralkit.tables.messages import advise
from spiralkit.tables.workbook import read_sheet

MOST_BYTES = 50_000_000
# What spreadsheets save.
ENCODINGS = ["ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "big5"]
ENCODINGS += ["mac-roman", "gb18030", "cp932", "cp949", *(f"cp{n}" for n in range(1250, 1257))]
# Windows' bytes for £ and € are letters in these encodings, and mislead chardet outside a word.
MISREAD = {b"\xa3": ["cp1250", "cp1251"], b"\x80": ["mac-roman"]}
ALONE = rb"%b(?<![A-Za-z\x80-\xff].)(?![A-Za-z\x80-\xff]|\.\D)"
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
        return read_text(content, used, header_row, parse, grid), grid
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
