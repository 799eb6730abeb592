"""The cells of an Excel or OpenDocument workbook."""

import io
import multiprocessing
import os
import sys
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress

from companion.errors import BadInputError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_CELLS = 400_000
_MOST_CHARACTERS = 1_000_000
_MOST_MEMORY = 128 * 2**20
_MOST_SECONDS = 10
_TOO_LARGE = f"a sheet spans more than {MAX_CELLS:,} cells; copy the words to a new workbook"


def read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet that holds anything."""
    # In a child, because one stray cell far from the rest makes calamine take gigabytes, or abort.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        try:
            return child.submit(_read_sheets, data).result()
        except (BrokenExecutor, MemoryError) as error:
            raise BadInputError(f"it takes too much memory to read, perhaps because {_TOO_LARGE}") from error


def _read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum  # Only the child needs it.

    if sys.platform == "linux":
        import resource

        os.close(2)  # or Rust prints a backtrace as it runs out of memory
        for limit, most in ((resource.RLIMIT_DATA, _MOST_MEMORY), (resource.RLIMIT_CPU, _MOST_SECONDS)):
            with suppress(ValueError):  # a lower limit is in force already
                resource.setrlimit(limit, (most, most))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        sheets = {name: book.get_sheet_by_name(name) for name in names}
    except CalamineError as error:
        raise BadInputError(f"cannot be read as a workbook ({error}); save it as CSV") from error
    if sum((sheet.end[0] + 1) * (sheet.end[1] + 1) for sheet in sheets.values() if sheet.end) > MAX_CELLS:
        raise BadInputError(_TOO_LARGE)
    cells = {
        name: [[_as_shown(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
        for name, sheet in sheets.items()
        if sheet.end
    }
    # Counted here, so that a small file of huge or endlessly repeated cells never reaches the service.
    if sum(len(cell) for rows in cells.values() for row in rows for cell in row) > _MOST_CHARACTERS:
        raise BadInputError(f"its cells hold more than {_MOST_CHARACTERS:,} characters")
    return cells


def _as_shown(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
