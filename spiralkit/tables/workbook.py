"""From an xlsx file to the cells of one sheet."""

import io
import re
from zipfile import ZipFile

import python_calamine as calamine

from spiralkit.tables.layout import TOP_ROWS, Grid, check_shape
from spiralkit.tables.messages import advise, listed

MOST_UNPACKED_BYTES = 250_000_000  # An xlsx file is zipped, and wordy inside.
_FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*>(?!</)')
# The style of a number far too large to be a date. If it says "date", calamine crashes.
_WILD = re.compile(rb' s="\d+"(?=[^>]*>(?:<f[^>]*>[^<]*(?:</f>)?)?<v>-?(?:\d{9}|[\d.]+[eE]\+?\d))')


def read_sheet(archive: ZipFile, sheet: str | None, grid: Grid) -> list[list]:
    """Return the rows of the named sheet, or else of the largest visible one within the limits."""
    if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise ValueError("The workbook unpacks to over 250 MB. Save one sheet as CSV instead.")
    faults = []
    with ZipFile(copy := io.BytesIO(), "w") as tamed:  # calamine would load a sheet of any size.
        for name in archive.namelist():
            try:
                if "worksheets/" in name:
                    _check_sheet(archive, name)
                tamed.writestr(name, _WILD.sub(b"", archive.read(name)))
            except ValueError as error:
                faults.append(str(error))
    book = calamine.load_workbook(io.BytesIO(copy.getvalue()))
    sizes: dict[str, int] = {}
    for about in book.sheets_metadata:
        if about.name == sheet or not sheet and about.visible == calamine.SheetVisibleEnum.Visible:
            try:
                page = book.get_sheet_by_name(about.name, load_merged_cells=False)
            except calamine.WorksheetNotFound:
                grid.notes.append(f"Could not read sheet {about.name!r}. {faults[0]}")
                continue
            if page.width * page.height > max(sizes.values(), default=0):
                largest = page
            sizes[about.name] = page.width * page.height
    if not any(sizes.values()):
        absent = f"Found no filled sheet{f' {sheet!r}' * bool(sheet)} among {book.sheet_names}."
        raise ValueError(" ".join(grid.notes) or absent)
    if others := [name for name, size in sizes.items() if size and name != largest.name]:
        cause = f"Read the largest sheet, {largest.name!r}, and left out {listed(others)}."
        grid.notes.append(advise(cause, "sheet", {others[0]: "for that one"}))
    grid.in_sheet, grid.other_sheets = f" in sheet {largest.name!r}", others
    return largest.to_python(skip_empty_area=False)


def _check_sheet(archive: ZipFile, path: str) -> None:
    height, width, block = 0, 0, b""
    with archive.open(path) as part:
        while more := part.read(1_000_000):
            block = block[-200:] + more  # The overlap catches a cell cut in two.
            for letters, row in dict(_FILLED_CELL.findall(block[: block.rfind(b"<") + 2])).items():
                column = sum((letter - 64) * 26**i for i, letter in enumerate(letters[::-1]))
                height, width = max(height, int(row)), max(width, column)
            check_shape(height, width, spare_rows=TOP_ROWS)
