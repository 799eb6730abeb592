"""Games as files: JSON Lines in and out, and CSV for spreadsheets."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from companion.errors import BadInputError
from companion.rules.log import LOG_FORMAT, BadLineError, Line
from companion.size_limits import read_limited
from hardware.typed_text import decode_names, straighten

LARGEST_LOG = 8 * 1024 * 1024
# Spreadsheets run a cell that starts with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")


def read_log(path: Path) -> list[tuple[int, Line]]:
    """Each line with its number in the file. The first is a header in a format that this release reads."""
    data = read_limited(path, LARGEST_LOG)
    try:
        text = decode_names(data)
    except ValueError as error:
        raise BadInputError(f"{path}: {error}") from error
    rows = enumerate(text.split("\n"), 1)
    lines = [(number, _parse(row, f"{path}: line {number}")) for number, row in rows if row.strip()]
    if not lines:
        raise BadInputError(f"{path}: the log is empty")
    (number, header), *moves = lines
    if "game" not in header or "format" not in header:
        raise BadInputError(
            f'{path}: line {number}: a log starts with a header of "format", "game" and "players"'
        )
    if header["format"] not in (LOG_FORMAT, str(LOG_FORMAT)):
        found = json.dumps(header["format"])
        raise BadInputError(f"{path}: line {number}: this release reads format {LOG_FORMAT}, not {found}")
    for number, line in moves:
        if "format" in line and "players" in line:
            raise BadInputError(f"{path}: line {number}: a second header; a log holds one game")
    return lines


def _parse(row: str, where: str) -> Line:
    try:
        line = json.loads(straighten(row), object_pairs_hook=_without_repeats)
        json.dumps(line, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise BadInputError(f"{where}: a \\u escape is only half of a character") from error
    except BadLineError as error:
        raise BadInputError(f"{where}: {error}") from error
    except json.JSONDecodeError as error:
        raise BadInputError(f"{where}: not JSON ({error.msg}, column {error.colno})") from error
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"{where}: a number too long, or lists nested too deeply") from error
    if not isinstance(line, dict):
        raise BadInputError(f"{where}: each line must be one JSON object, in braces")
    return line


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise BadLineError(f"{json.dumps(key)} is given twice")
        found[key] = value
    return found


def as_json_lines(lines: Iterable[Line]) -> bytes:
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode()


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte-order mark, without which Excel garbles accents."""
    sheet = io.StringIO()
    csv.writer(sheet).writerows([_kept_as_text(cell) for cell in row] for row in rows)
    return sheet.getvalue().encode("utf-8-sig")


def _kept_as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
