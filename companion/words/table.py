"""From a file's bytes to rows of cells, whatever encoding and separator it was saved with."""

import csv
import io
import re
from dataclasses import dataclass

from companion.errors import BadInputError

MAX_ROWS = 20_000
_MAX_CELLS = 400_000
# In order of preference: a file with semicolons may well have commas inside its cells.
_SEPARATORS = "\t;|,\uff1b\uff0c\u3001\u060c"
_SAMPLE_ROWS = 200
_BULLET = re.compile(r"^(?:[-*\u2022\u2013]|\d{1,5}[.)])\s+")


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet or an editor counts
    cells: tuple[str, ...]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def split_rows(text: str) -> list[Row]:
    """The rows that hold something."""
    lines = text.rstrip().split("\n")
    if hint := re.fullmatch(r'"?sep=(.)"?[\s,;]*', lines[0], re.IGNORECASE):
        lines[0] = ""
    if len(lines) > MAX_ROWS and sum(bool(line.strip(" " + _SEPARATORS)) for line in lines) > MAX_ROWS:
        raise BadInputError(f"more than {MAX_ROWS:,} rows")
    separator = hint[1] if hint and hint[1] in _SEPARATORS else _find_separator(lines)
    records = _split(lines, separator) if separator else [[_list_item(line)] for line in lines]
    rows = [Row(number, tuple(map(_tidy, cells))) for number, cells in enumerate(records, 1) if any(cells)]
    widest = max(rows, key=lambda row: len(row.cells), default=None)
    if widest and len(widest.cells) * len(rows) > _MAX_CELLS:
        raise BadInputError(
            f"row {widest.number}: {len(widest.cells):,} columns is too many for so long a file"
        )
    return [row for row in rows if row.filled]


def _find_separator(lines: list[str]) -> str | None:
    """The separator that most lines use. In a plain list, a stray comma is part of its concept."""
    # Headings such as [easy] have no separators, and neither does what is inside quotes.
    content = [line.strip(" ") for line in lines if re.match(r"\s*[^\s#\[]", line)][:_SAMPLE_ROWS]
    bare = [re.sub(r'"[^"]*"', "", line) for line in content]
    for separator in _SEPARATORS:
        pieces = [len(line.split(separator)) for line in bare]
        if 2 * sum(count for count in pieces if count > 1) > sum(pieces):
            return separator
    return None


def _split(lines: list[str], separator: str) -> list[list[str]]:
    uncommented = (line.replace('"', "") if line.startswith("#") else line for line in lines)
    text = re.sub(rf'(?m)"[ \u00a0]+(?={re.escape(separator)}|$)', '"', "\n".join(uncommented))
    records: list[list[str]] = []
    try:
        for cells in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True):
            records.append(cells)
    except csv.Error as error:
        raise BadInputError(
            f'row {len(records) + 1}: a quotation mark (") is not closed, or stray'
        ) from error
    return records


def _list_item(line: str) -> str:
    item = _BULLET.sub("", line.strip().rstrip(_SEPARATORS))
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', item)
    return quoted[1].replace('""', '"') if quoted else item


def _tidy(cell: str) -> str:
    return " ".join(cell.replace("\u200b", "").split())
