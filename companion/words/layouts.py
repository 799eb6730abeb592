"""Finding the concepts and their levels in rows, however their author laid them out."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from companion.errors import BadInputError
from companion.rules.nobjects.cards import CONCEPTS_PER_CARD
from companion.words.grades import any_grade, named_grade
from companion.words.table import Row

_LEVEL_HEADER = re.compile(r"level|difficulty|grade|deck")
_CONCEPT_HEADER = re.compile(r"(word|concept|term|phrase)s? ?\d?")
_ASIDE_HEADER = re.compile(r"(note|remark|comment|hint|source|translation|card|id)s?|category")
_TITLE_ROWS = 5  # at most this many rows come before a table or the first heading


@dataclass(frozen=True)
class Found:
    row: int
    concept: str
    grade: str | None  # easy, medium, hard or challenging


def find_concepts(rows: list[Row], notes: list[str]) -> list[Found]:
    """Adds a note for each row and column that it leaves out."""
    rows = [row for row in rows if not _is_comment(row)]
    for index, row in enumerate(rows[: _TITLE_ROWS + 1]):
        is_level_a_column = len({*map(named_grade, row.filled)} - {None}) > 1
        if is_level_a_column or _is_header(row, rows[:index], rows[index + 1 :]):
            _note_titles(rows[:index], notes)
            body = [below for below in rows[index + 1 :] if below.cells != row.cells]
            return list((_by_column if is_level_a_column else _under_header)(row, body, notes))
    if (level := _level_column(rows)) is None:
        _refuse_unknown_levels(rows)
        return _list(rows, notes, may_have_title=True)
    start = next(index for index, row in enumerate(rows) if any_grade(row.cell(level)))
    start = start if start <= _TITLE_ROWS else 0
    _note_titles(rows[:start], notes)
    return list(_graded(rows[start:], level, _other_columns(rows[start:], level)))


def _under_header(header: Row, body: list[Row], notes: list[str]) -> Iterator[Found]:
    levels = _columns_named(header, _LEVEL_HEADER)
    level = levels[0] if levels else _level_column(body)
    asides = _columns_named(header, _ASIDE_HEADER)
    columns = _columns_named(header, _CONCEPT_HEADER) or [
        column for column in _other_columns(body, level) if column not in asides
    ]
    _note_unused(header, body, {level, *columns}, notes)
    if level is not None:
        yield from _graded(body, level, columns)
    else:
        cut = (Row(row.number, tuple(map(row.cell, columns))) for row in body)
        yield from _list([row for row in cut if row.filled], notes, may_have_title=False)


def _by_column(header: Row, body: list[Row], notes: list[str]) -> Iterator[Found]:
    """A column for each level."""
    grades = {column: grade for column, cell in enumerate(header.cells) if (grade := named_grade(cell))}
    _note_unused(header, body, {*grades}, notes)
    for row in body:
        yield from (
            Found(row.number, row.cell(column), grade) for column, grade in grades.items() if row.cell(column)
        )


def _graded(rows: list[Row], level: int, columns: list[int]) -> Iterator[Found]:
    """One column gives the level of the concepts beside it."""
    for row in rows:
        concepts = [cell for cell in map(row.cell, columns) if cell]
        if not (grade := any_grade(row.cell(level))):
            raise _not_a_level(row, level)
        if not concepts:
            raise BadInputError(f"row {row.number}: the concept is missing")
        yield from (Found(row.number, concept, grade) for concept in concepts)


def _list(rows: list[Row], notes: list[str], may_have_title: bool) -> list[Found]:
    """Nothing but concepts, perhaps under headings that name the levels."""
    headings = [index for index, row in enumerate(rows) if _heading(row)]
    # One bare "Hard" far down a plain list is just a word to draw.
    if len(headings) == 1 and headings[0] > _TITLE_ROWS and rows[headings[0]].filled[0].isalpha():
        headings = []
    start = headings[0] if headings else int(may_have_title and _starts_with_title(rows))
    if start > _TITLE_ROWS:
        raise BadInputError(f"row {rows[0].number}: comes before the first heading, so it has no level")
    _note_titles(rows[:start], notes)
    found: list[Found] = []
    grade, columns = None, _other_columns(rows[start:], None)
    for row in rows[start:]:
        if headings and _heading(row):
            grade = _heading(row)
        else:
            found += [Found(row.number, cell, grade) for cell in map(row.cell, columns) if cell]
    return found


def _starts_with_title(rows: list[Row]) -> bool:
    """A lone cell above wider rows, or above the list's only gap, or ending in a colon."""
    if len(rows) < 3 or len(rows[0].filled) > 1:
        return False
    only_gap = rows[1].number > rows[0].number + 1 and rows[-1].number - rows[1].number == len(rows) - 2
    return only_gap or rows[0].filled[0].endswith(":") or all(len(row.filled) > 1 for row in rows[1:3])


def _is_header(row: Row, above: list[Row], below: list[Row]) -> bool:
    # "Deck" and "Word" are also things to draw, so a row that could be data is no header.
    if any(named_grade(cell) for earlier in [*above, row] for cell in earlier.filled):
        return False
    concepts, levels = _columns_named(row, _CONCEPT_HEADER), _columns_named(row, _LEVEL_HEADER)
    if len(concepts + levels) != 1:
        return bool(concepts + levels)
    if levels:
        return levels[0] == _level_column(below)
    is_data = len(row.filled) == CONCEPTS_PER_CARD or any(map(any_grade, row.filled))
    return not is_data and len(above) <= 2


def _level_column(rows: list[Row]) -> int | None:
    wide = [row for row in rows if len(row.filled) > 1]
    if len(wide) == 1 and len(wide[0].filled) != 1 + CONCEPTS_PER_CARD:
        return None  # a list on one line
    likely = [
        column
        for column in range(_width(wide))
        if 2 * sum(bool(any_grade(row.cell(column))) for row in wide) > len(wide)
    ]
    # Names count for more than digits, which may only number the rows.
    return max(likely, key=lambda column: any(named_grade(row.cell(column)) for row in wide), default=None)


def _refuse_unknown_levels(rows: list[Row]) -> None:
    """A column that says the same few things over and over holds levels that we cannot read."""
    wide = [row for row in rows if len(row.filled) > 1]
    for column in range(_width(wide)):
        said = Counter(row.cell(column).casefold() for row in wide if row.cell(column))
        if said.total() >= 3 * len(said):
            repeated = (row for row in wide if said[row.cell(column).casefold()] > 1)
            if odd := next((row for row in repeated if not any_grade(row.cell(column))), None):
                raise _not_a_level(odd, column)


def _not_a_level(row: Row, column: int) -> BadInputError:
    problem = f'"{row.cell(column)[:40]}" is not a level' if row.cell(column) else "the level is missing"
    return BadInputError(f"row {row.number}: {problem}; use easy, hard or challenging, or 1, 2 or 3")


def _other_columns(rows: list[Row], level: int | None) -> list[int]:
    """Every column but the level's and any that only numbers the rows."""
    return [
        column
        for column in range(_width(rows))
        if column != level and not all(row.cell(column).isdecimal() for row in rows if row.cell(column))
    ]


def _columns_named(header: Row, pattern: re.Pattern[str]) -> list[int]:
    names = (re.sub(r"[\s_*:-]+", " ", cell.casefold()).strip() for cell in header.cells)
    return [column for column, name in enumerate(names) if pattern.fullmatch(name)]


def _note_titles(rows: list[Row], notes: list[str]) -> None:
    notes += [f'Row {row.number} is taken as a title: "{" ".join(row.filled)[:60]}".' for row in rows]


def _note_unused(header: Row, body: list[Row], used: set[int | None], notes: list[str]) -> None:
    unused = [column for column in _other_columns(body, None) if column not in used]
    if unused:
        names = [
            f'"{header.cell(column)[:30]}"' if header.cell(column) else str(column + 1) for column in unused
        ]
        notes.append(f"Columns left out: {', '.join(names[:10])}.")


def _width(rows: list[Row]) -> int:
    return max((len(row.cells) for row in rows), default=0)


def _is_comment(row: Row) -> bool:
    """A spreadsheet's #N/A and a column headed # are not comments."""
    first = row.filled[0]
    is_marked = first.startswith(("# ", "##")) or (len(row.filled) == 1 and re.match(r"#($|[a-z-])", first))
    return bool(is_marked) and not _heading(row)


def _heading(row: Row) -> str | None:
    if len(row.filled) != 1:
        return None
    text = row.filled[0]
    bare = text.strip("[]#*=:- ")
    return named_grade(bare) or (any_grade(bare) if bare != text else None)
