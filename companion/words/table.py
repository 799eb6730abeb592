"""From typed or saved text to rows of cells."""

import csv
import io
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from companion.errors import BadInputError
from companion.words.grades import any_grade, named_grade
from companion.words.workbooks import MAX_CELLS

MAX_ROWS = 20_000  # or columns, since a whole pack may be typed on one line
# In order of preference: a file with semicolons may well have commas inside its cells.
_SEPARATORS = "\t;|\uff1b,\uff0c\u3001\u060c"
SAMPLE_ROWS = 200
_USUAL = 1 / 3  # of a list's lines; what fewer have is part of a concept, not the list's style
_COMMENTS = ("# ", "## ", "### ", "// ")
# Word's own bullets are in the private-use area, and its second level is the letter o.
_MARK = re.compile(
    r"(?P<bullet>(?:[·•‣\u2043■-◿☐-☒✓✔→➢\uf000-\uf0ff] ?"
    r"|[-+>\u2013\u2014](?: |$)|\* |\[[ xX]?\] ?)+)"
    r"|(?P<number>[(#]?\d{1,5}(?:\.\d{1,3})?(?:[.)\u3001](?!\d) ?|(?: [-\u2013]|:)? ))"
    r"|(?P<letter>\(?(?:[a-zA-Z]|[ivx]{1,7}|[IVX]{1,7})[.)](?: |$)|[o\u00a7]$)"
    r"|(?P<symbol>(?:[-*]|[^\w\s#/=~]{1,2} )(?=\w))"
)
_RULE = re.compile(r"[-=_*~#+:.`\[\]{}\u2013\u2014\u2500\s]+|(?i:sep=).?")  # Excel's hint of a separator too
_WRAPPED = re.compile(r'^(?:[*_`]{1,2}(?=\w)|["\'\u201c\u201e])(.+?)(?:[*_`]{1,2}|["\'\u201c\u201d])$')
_PAIR = re.compile(r"(.{1,60}?)(?:(?: [-\u2013\u2014=/]|:) (.+)| ?[(\[](.{1,200})[)\]])")
_HEADING = re.compile(r"(?:#+|//) (.+)|\[(.+)\]|[-=~*]{2,9} ?(\w.{0,60}?) ?[-=~*]*|(.+?) ?[:\uff1a]")


@dataclass(frozen=True, eq=False)
class Row:
    number: int  # as a spreadsheet or an editor counts
    cells: tuple[str, ...]  # without list marks or heading marks
    heading_marks: str = ""  # such as "##" or ":", if it is written as a heading
    mark: str | None = None  # the kind of list mark that it had
    look: tuple[bool, ...] = ()  # whether it was indented, and bold
    after_gap: bool = False

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        """Its only cell, or nothing if it has several."""
        return self.filled[0] if len(self.filled) == 1 else ""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_records(text: str) -> tuple[list[list[str]], bool]:
    """The cells of each line, and whether they look typed with spaces between, not saved as columns."""
    lines = [line.strip().strip("|") if line.startswith("|") else line for line in text.rstrip().split("\n")]
    separator = _find_separator(lines)
    if not separator:
        # A quoted cell may hold a line break.
        items = re.findall(r'(?m)^(?:"(?:[^"]|""){1,200}"$|.*)', "\n".join(lines))
        return [[re.sub(r'^""$|"(?=")', "", item.rstrip(f" {_SEPARATORS}"))] for item in items], True
    is_spaced = 2 * sum(line.count(f"{separator} ") for line in lines) > "".join(lines).count(separator)
    return _split(lines, separator), (is_spaced and separator != "|") or not separator.isascii()


def _find_separator(lines: list[str]) -> str | None:
    """The separator that most lines use. In a plain list, a stray comma is part of its concept."""
    content = [line.strip(" ") for line in lines if line.strip() and not line.startswith(_COMMENTS)]
    bare = [re.sub(r'"[^"]*"', "", line) for line in content[:SAMPLE_ROWS]]
    for separator in _SEPARATORS:
        pieces = [len(line.split(separator)) for line in bare]
        if 2 * sum(count for count in pieces if count > 1) > sum(pieces):
            return separator
    return None


def _split(lines: list[str], separator: str) -> list[list[str]]:
    # A comment is one cell, whatever it holds.
    whole = ('"' + line.replace('"', "") + '"' if line.startswith(_COMMENTS) else line for line in lines)
    text = re.sub(rf'(?m)"[ \u00a0]+(?={re.escape(separator)}|$)', '"', "\n".join(whole))
    records: list[list[str]] = []
    try:
        for cells in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True):
            records.append(cells)
    except csv.Error as error:
        raise BadInputError(f'row {len(records) + 1}: a quotation mark (") is stray') from error
    return records


def tidy_rows(records: list[list[str]]) -> list[Row]:
    """The rows that hold something, with the marks of lists and headings taken off."""
    filled = [(number, cells) for number, cells in enumerate(records, 1) if "".join(cells).strip()]
    width = max((len(cells) for _, cells in filled), default=0)
    if len(filled) > MAX_ROWS or width > MAX_ROWS or width * len(filled) > MAX_CELLS:
        raise BadInputError(f"more than {MAX_ROWS:,} rows or columns, or {MAX_CELLS:,} cells")
    marks = (_MARK.match(_tidy(cell)) for _, cells in filled for cell in cells if cell)
    counts = Counter(mark.lastgroup for mark in marks if mark)
    # Numbers and letters count as marks only in a list that uses them, or "T. rex" would lose its T.
    in_use = {"bullet", *(kind for kind, count in counts.items() if count >= max(3, _USUAL * len(filled)))}
    rows: list[Row] = []
    last = 0
    for number, cells in filled:
        if not _RULE.fullmatch("".join(cells)):
            rows += _marked_rows(number, cells, in_use, after_gap=number > last + 1 or not rows)
        elif rows and rows[-1].after_gap and rows[-1].number == number - 1:
            rows[-1] = replace(rows[-1], heading_marks="underlined")
        else:
            continue  # a line drawn across a list parts it as an empty line does
        last = number
    return _split_pairs([row for row in rows if row.filled])


def _marked_rows(number: int, typed: list[str], in_use: set[str | None], after_gap: bool) -> list[Row]:
    """One row or, for a line such as "Easy: Tent, Boot", a heading and a row."""
    cells = [_tidy(cell) for cell in typed]
    marks = [mark if (mark := _MARK.match(cell)) and mark.lastgroup in in_use else None for cell in cells]
    look = (typed[0][:1].isspace(), "**" in typed[0])
    for at, mark in enumerate(marks):
        if mark and (at == 0 or mark.end() < len(cells[at])):
            cells[at] = _tidy(cells[at][mark.end() :])
    row = Row(number, tuple(cells), "", marks[0].lastgroup if marks[0] else None, look, after_gap)
    if heading := _HEADING.fullmatch(row.text):
        name = heading[heading.lastindex or 0].rstrip(":")
        return [replace(row, cells=(name,), heading_marks=row.text.replace(name, ""))]
    label, *rest = re.split(r" ?(?:: |\uff1a)| [-\u2013] |(?<=\]) ", cells[0], maxsplit=1)
    if rest and (len(row.filled) > 2 or (named_grade(label) and not named_grade(cells[0]))):
        return [replace(row, cells=(label,), heading_marks=":"), Row(number, (rest[0], *cells[1:]))]
    return [row]


def _split_pairs(rows: list[Row]) -> list[Row]:
    """Make two columns of lines such as "Tent (easy)" or "Tent - a shelter", if the list is written so."""
    pairs: dict[Row, tuple[str, ...]] = {}
    for row in (row for row in rows if row.text and not row.heading_marks):
        if pair := _PAIR.fullmatch(row.text):
            pairs[row] = (pair[1], pair[2] or pair[3])
        elif " " in row.text and any_grade(row.text.split()[-1]):
            pairs[row] = tuple(row.text.rsplit(" ", 1))
    is_usual = len(pairs) >= _USUAL * len(rows)
    return [replace(row, cells=pairs[row]) if is_usual and row in pairs else row for row in rows]


def _tidy(cell: str) -> str:
    """Without stray spaces, Markdown's emphasis, or quotation marks round the whole."""
    text = " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())
    text = _WRAPPED.sub(r"\1", re.sub(r"\*\*([^*]+)\*\*", r"\1", text))
    # An export puts an apostrophe before a cell that would be taken for a formula.
    return re.sub(r"^'(?=[-=+@])", "", text)
