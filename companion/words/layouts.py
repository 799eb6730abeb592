"""Finding the concepts and their levels in rows, however their author laid them out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from companion.errors import BadInputError
from companion.words.table import Row

# What people call each step, easiest first. "hard" is the top step in a file that also says "medium".
_GRADES = {"easy": "easy", "medium": "medium", "hard": "hard", "challenging": "challenging"}
_NUMBERED_GRADES = {"1": "easy", "2": "hard", "3": "challenging"}
_LEVEL_HEADER = re.compile(r"level|difficulty|grade|deck")
_CONCEPT_HEADER = re.compile(r"(word|concept|term|phrase)s? ?\d?")
_TITLE_ROWS = 5  # at most this many rows come before a table or the first heading


@dataclass(frozen=True)
class Found:
    row: int
    concept: str
    grade: str | None  # easy, medium, hard or challenging


@dataclass
class Findings:
    concepts: list[Found] = field(default_factory=list)
    skipped: list[Row] = field(default_factory=list)  # titles and the like


def find_concepts(rows: list[Row]) -> Findings:
    rows = [row for row in rows if not _is_comment(row)]
    for index, row in enumerate(rows[: _TITLE_ROWS + 1]):
        body = [below for below in rows[index + 1 :] if _names(below) != _names(row)]
        if len(row.filled) > 1 and all(map(_named_grade, row.filled)):
            return Findings(list(_by_column(row, body)), rows[:index])
        if _is_header(row, rows[:index]):
            return _under_header(row, body, rows[:index])
    if (column := _level_column(rows)) is not None:
        start = next(index for index, row in enumerate(rows) if _grade(row.cell(column)))
        start = start if start <= _TITLE_ROWS else 0
        concepts = _graded(rows[start:], column, _other_columns(rows[start:], column))
        return Findings(list(concepts), rows[:start])
    return _list(rows)


def _under_header(header: Row, body: list[Row], titles: list[Row]) -> Findings:
    names = _names(header)
    level = next((column for column, name in enumerate(names) if _LEVEL_HEADER.fullmatch(name)), None)
    level = _level_column(body) if level is None else level
    columns = [column for column, name in enumerate(names) if _CONCEPT_HEADER.fullmatch(name)]
    columns = columns or _other_columns(body, level)
    if level is not None:
        return Findings(list(_graded(body, level, columns)), titles)
    cut = (Row(row.number, tuple(map(row.cell, columns))) for row in body)
    findings = _list([row for row in cut if row.filled], may_have_title=False)
    return Findings(findings.concepts, titles + findings.skipped)


def _by_column(header: Row, body: list[Row]) -> Iterator[Found]:
    """A column for each level."""
    for row in body:
        for column, cell in enumerate(row.cells):
            if cell and not header.cell(column):
                raise BadInputError(f'row {row.number}: "{cell[:40]}" is in a column with no level above it')
            if cell:
                yield Found(row.number, cell, _named_grade(header.cell(column)))


def _graded(rows: list[Row], level: int, columns: list[int]) -> Iterator[Found]:
    """One column gives the level of the concepts beside it."""
    for row in rows:
        concepts = [cell for cell in map(row.cell, columns) if cell]
        said = row.cell(level)
        if not _grade(said):
            problem = f'"{said[:40]}" is not a level' if said else "the level is missing"
            raise BadInputError(f"row {row.number}: {problem}; use easy, hard or challenging, or 1, 2 or 3")
        if not concepts:
            raise BadInputError(f"row {row.number}: the concept is missing")
        yield from (Found(row.number, concept, _grade(said)) for concept in concepts)


def _list(rows: list[Row], may_have_title: bool = True) -> Findings:
    """Nothing but concepts, perhaps under headings that name the levels."""
    headings = [index for index, row in enumerate(rows) if _heading(row)]
    # One bare "Hard" far down a plain list is just a word to draw.
    if len(headings) == 1 and headings[0] > _TITLE_ROWS and rows[headings[0]].filled[0].isalpha():
        headings = []
    start = headings[0] if headings else int(may_have_title and _starts_with_title(rows))
    if start > _TITLE_ROWS:
        raise BadInputError(f"row {rows[0].number}: comes before the first heading, so it has no level")
    findings, grade = Findings(skipped=rows[:start]), None
    columns = _other_columns(rows[start:], None)
    for row in rows[start:]:
        if headings and _heading(row):
            grade = _heading(row)
        else:
            findings.concepts += [Found(row.number, cell, grade) for cell in map(row.cell, columns) if cell]
    return findings


def _starts_with_title(rows: list[Row]) -> bool:
    """A lone cell above wider rows, or above the list's only gap."""
    if len(rows) < 3 or len(rows[0].filled) > 1:
        return False
    only_gap = rows[1].number > rows[0].number + 1 and rows[-1].number - rows[1].number == len(rows) - 2
    return only_gap or rows[0].filled[0].endswith(":") or all(len(row.filled) > 1 for row in rows[1:3])


def _is_header(row: Row, above: list[Row]) -> bool:
    names = [name for name in _names(row) if name]
    known = [name for name in names if _LEVEL_HEADER.fullmatch(name) or _CONCEPT_HEADER.fullmatch(name)]
    # "Deck" and "Word" are also things to draw, so a row that could be data is no header.
    if any(_named_grade(cell) for earlier in [*above, row] for cell in earlier.filled):
        return False
    if len(names) == 1:
        return bool(_CONCEPT_HEADER.fullmatch(names[0])) and len(above) <= 2
    return bool(known) and (len(known) > 1 or len(names) <= 3 or names[0] in ("level", "difficulty"))


def _level_column(rows: list[Row]) -> int | None:
    wide = [row for row in rows if len(row.filled) > 1]
    counts = [sum(bool(_grade(row.cell(column))) for row in wide) for column in range(_width(wide))]
    # Names count for more than digits, which may only number the rows.
    likely = [column for column, count in enumerate(counts) if 2 * count > len(wide)]
    return max(likely, key=lambda column: any(_named_grade(row.cell(column)) for row in wide), default=None)


def _other_columns(rows: list[Row], level: int | None) -> list[int]:
    """Every column but the level's and any that only numbers the rows."""
    return [
        column
        for column in range(_width(rows))
        if column != level and not all(row.cell(column).isdecimal() for row in rows if row.cell(column))
    ]


def _width(rows: list[Row]) -> int:
    return max((len(row.cells) for row in rows), default=0)


def _is_comment(row: Row) -> bool:
    first = row.filled[0]
    return first.startswith("#") and not _heading(row) and (first != "#" or len(row.filled) == 1)


def _heading(row: Row) -> str | None:
    if len(row.filled) != 1:
        return None
    text = row.filled[0]
    bare = text.strip("[]#*=:- ")
    return _named_grade(bare) or (_NUMBERED_GRADES.get(bare) if bare != text else None)


def _grade(cell: str) -> str | None:
    return _named_grade(cell) or _NUMBERED_GRADES.get(re.sub(r"[.,]0+$", "", cell).lstrip("0"))


def _named_grade(cell: str) -> str | None:
    return _GRADES.get(cell.casefold())


def _names(row: Row) -> list[str]:
    return [re.sub(r"[\s_*:-]+", " ", cell.casefold()).strip() for cell in row.cells]
