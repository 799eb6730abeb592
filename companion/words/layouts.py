"""What each row and column of a word list is.

Only the plain layouts are read unasked. For any other, what is worked out here is a proposal for the owner.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from companion.errors import BadInputError
from companion.rules.nobjects.cards import CONCEPTS_PER_CARD, Level
from companion.words.grades import NUMBERED, Grade, any_grade, level_of, named_grade, named_role
from companion.words.table import SAMPLE_ROWS, Row

ROLES = ("concepts", "level", *(level.value for level in Level), "nothing")
_TITLE_ROWS = 3  # at most this many rows come before a table or the first level's heading
_ROWS_SHOWN = 6
_MOST_NAMED = 10  # columns, headings or levels
_is_number = re.compile(r"#?\d[\d.,]*\)?").fullmatch
_ends_in_number = re.compile(r" \(?\d+\)?$").search


@dataclass(frozen=True)
class ListChoices:
    """What the owner says of a file. Whatever is empty is left to us."""

    columns: tuple[str, ...] = ()  # of ROLES
    heading: bool | None = None
    levels: tuple[str, ...] = ()  # the file's names for easy, hard and challenging
    sheet: str = ""
    encoding: str = ""

    @classmethod
    def parse(cls, typed: Mapping[str, str]) -> "ListChoices":
        """From command-line options or a query."""
        columns = tuple(typed.get("columns", "").lower().replace(",", " ").split())
        if odd := [role for role in columns if role not in ROLES]:
            raise BadInputError(f'columns: "{odd[0][:40]}" is not one of {", ".join(ROLES)}')
        if columns.count("level") > 1:
            raise BadInputError("columns: only one can be the level")
        answers = {"": None, "yes": True, "true": True, "no": False, "false": False}
        if (heading := typed.get("heading", "").lower()) not in answers:
            raise BadInputError("heading: must be yes or no")
        levels = tuple(typed["levels"].split(",")) if typed.get("levels") else ()
        if len(levels) > len(Level):
            raise BadInputError("levels: give three names, for easy, hard and challenging")
        return cls(columns, answers[heading], levels, typed.get("sheet", ""), typed.get("encoding", ""))


class ListEntry(NamedTuple):
    row: int
    concept: str
    level: Level | None


class ListLayout:
    """`is_typed` says that the separators look typed between words, not saved between columns."""

    def __init__(self, rows: list[Row], is_typed: bool, choices: ListChoices) -> None:
        self._rows, self._wide = rows, [row for row in rows if not row.text][:SAMPLE_ROWS]
        own = zip(choices.levels, NUMBERED.values(), strict=False)
        self._own_grades = {name.strip().casefold(): grade for name, grade in own if name.strip()}
        self._width = max((at + 1 for row in rows for at, cell in enumerate(row.cells) if cell), default=1)
        if len(choices.columns) > self._width:
            raise BadInputError(f"{len(choices.columns)} columns were named, but it has {self._width}")
        self._level_column = self._find_level_column()
        self._headings = self._find_headings()
        self._is_table = self._level_column is not None or self._has_columns(is_typed)
        self._guessed, heading_is_sure = self._guess_header() if self._is_table else self._guess_headings()
        self._has_heading = bool(self._guessed) if choices.heading is None else choices.heading
        if self._has_heading:
            below_comments = [row for row in rows if row not in self._headings or self._grade(row.text)]
            self._headings.update(self._guessed or below_comments[:1])
        self._header = next((row for row in self._wide[:1] if row in self._headings), Row(0, ()))
        # A long table may repeat its header.
        self._data = [row for row in rows if row not in self._headings and row.cells != self._header.cells]
        self._roles, roles_are_sure = self._propose_roles()
        if choices.columns:
            self._roles = [*choices.columns, *["nothing"] * (self._width - len(choices.columns))]
            roles_are_sure = True
        self._is_sure = roles_are_sure and (heading_is_sure or choices.heading is not None)

    def describe(self) -> dict[str, object]:
        rows = self._rows[self._rows.index(self._wide[0]) if self._is_table else 0 :][:_ROWS_SHOWN]
        names = [row.text for row in self._rows if row.text and row in self._headings]
        if "level" in self._roles:
            names = self._values(self._roles.index("level"))
        names = list(dict.fromkeys(names))[:_MOST_NAMED]
        return {
            "rows": [[row.cell(at)[:80] for at in range(self._width)] for row in rows],
            "columns": self._roles,
            "heading": self._has_heading,
            "headings": [row.text[:80] for row in self._guessed[:_ROWS_SHOWN] if row.text],
            "sure": self._is_sure,
            "level_names": [] if len(names) < 2 or all(map(any_grade, names)) else names,
        }

    def entries(self, notes: list[str]) -> list[ListEntry]:
        """Adds notes for the rows and columns that are left out."""
        if not self._is_sure:
            raise BadInputError(self._question())
        for row in self._rows:
            if row in self._headings and not self._grade(row.text) and len(notes) < _MOST_NAMED:
                notes.append(f'Row {row.number} is taken as a heading: "{", ".join(row.filled)[:60]}".')
        for at, role in enumerate(self._roles[:_MOST_NAMED]):
            if role == "nothing" and (values := self._values(at)):
                notes.append(f'Column {at + 1} is left out: "{values[0][:30]}" and so on.')
        grades = self._grades()
        used = set(grades.values())
        return [
            ListEntry(row.number, cell, level_of(grades[row], used) if role == "concepts" else Level(role))
            for row in self._data
            for cell, role in zip(row.cells, self._roles, strict=False)
            if cell and role not in ("level", "nothing")
        ]

    def _question(self) -> str:
        if not self._is_table:
            rows = ", ".join(f'row {row.number} "{row.text[:30]}"' for row in self._guessed[:_ROWS_SHOWN])
            return f"it is not clear whether these are headings: {rows}. Say so with --heading yes or no"
        cells = enumerate(self._wide[0].cells[:_MOST_NAMED], 1)
        named = ", ".join(f'{number} "{cell[:30]}"' for number, cell in cells)
        return (
            f"its columns are not clear: {named}. Say what each is with --columns ({', '.join(ROLES)}),"
            " and whether the first row is a heading with --heading yes or no"
        )

    def _grades(self) -> dict[Row, Grade | None]:
        """Each row's grade, from its column or heading. A heading in the levels' style must be one."""
        if "level" in self._roles:
            return {
                row: self._required_grade(row, row.cell(self._roles.index("level"))) for row in self._data
            }
        grades, section, styles = {}, None, set()
        for row in self._rows:
            is_styled = row.heading_marks in styles and not self._own_grades
            if row in self._headings and (is_styled or self._grade(row.text)):
                section = self._required_grade(row, row.text)
                styles.add(row.heading_marks)
            grades[row] = section
        return grades

    def _grade(self, cell: str) -> Grade | None:
        return self._own_grades.get(cell.casefold()) or any_grade(cell)

    def _required_grade(self, row: Row, cell: str) -> Grade:
        if not (grade := self._grade(cell)):
            problem = f'"{cell[:40]}" is not a level' if cell else "the level is missing"
            raise BadInputError(f"row {row.number}: {problem}; use easy, hard or challenging, or --levels")
        return grade

    def _values(self, at: int) -> list[str]:
        return [row.cell(at) for row in self._data if row.cell(at)]

    def _find_level_column(self) -> int | None:
        rows = self._wide
        if len(rows) == 1 and len(rows[0].filled) != 1 + CONCEPTS_PER_CARD:
            return None  # a list on one line
        columns = range(min(self._width, _MOST_NAMED))
        likely = [
            at for at in columns if 2 * sum(bool(self._grade(row.cell(at))) for row in rows) > len(rows)
        ]
        # Names count for more than digits, which may be something else.
        return max(likely, key=lambda at: any(named_grade(row.cell(at)) for row in rows), default=None)

    def _find_headings(self) -> set[Row]:
        """Those that are marked so, and bare names of levels if they divide the list from its top."""
        lone = [row for row in self._rows if row.text]
        marked = {row for row in lone if row.heading_marks or row.text.casefold() in self._own_grades}
        levels = [row for row in lone if named_grade(row.text)]
        if len(levels) > 1 and marked.isdisjoint(levels) and levels[0] in self._rows[: _TITLE_ROWS + 1]:
            return marked.union(levels if named_grade(levels[0].text) is Grade.EASY else ())
        return marked

    def _has_columns(self, is_typed: bool) -> bool:
        """Whether it is a table, and not a list with several concepts on a line."""
        if len(self._wide) < 2 or _names_columns(self._wide[0]):
            return len(self._wide) >= 2
        widths = {len(row.filled) for row in self._wide}
        is_prose = is_typed and (len(widths) > 1 or widths == {CONCEPTS_PER_CARD} or len(self._headings) > 1)
        return not is_prose and not any(self._grade(row.text) for row in self._headings)

    def _guess_header(self) -> tuple[list[Row], bool]:
        """A table's titles and, unless it has a level or a number, its first row. And whether sure."""
        top, *below = self._wide
        titles = [row for row in self._rows[: self._rows.index(top)] if row not in self._headings]
        if len(titles) > _TITLE_ROWS:  # a list, then, with a remark beside some concepts
            return [], False
        has_levels = self._level_column is not None
        if _is_number(top.cell(0)) or (has_levels and self._grade(top.cell(self._level_column or 0))):
            return titles, top.after_gap or not titles
        is_over_numbers = all(_is_number(row.cell(0)) for row in below)
        is_named = _names_columns(top) or (has_levels and any(map(named_role, top.filled)))
        return [*titles, top], is_named or is_over_numbers or bool(top.heading_marks)

    def _guess_headings(self) -> tuple[list[Row], bool]:
        """A list's titles or, if there are any, the lines that may be headings. And whether that is sure."""
        rows, top = self._rows, list(enumerate(self._rows[: _TITLE_ROWS + 1]))
        sections = [at for at, row in enumerate(rows) if row in self._headings and self._grade(row.text)]
        leading = [(at, row) for at, row in top if row.after_gap or rows[at - 1] in self._headings]
        below_name = [at + 1 for at, row in leading if named_role(row.text) == "concepts"]
        below_gap = [
            at for at, row in top[1:] if row.after_gap and not any(r.after_gap for r in rows[at + 1 : at + 3])
        ]
        start = next((at for at in sections[:1] or below_name or below_gap if at <= len(top)), 0)
        titles = [row for row in rows[:start] if row.text and row not in self._headings]
        # "Hard" and "Medium" are also things to draw.
        levels = [] if sections else [row for row in rows if named_grade(row.text)]
        odd = {*_standing_out(rows[start:]), *(row for row in levels if len(levels) > 1 or row.after_gap)}
        doubtful = [row for row in rows[start:] if row in odd and row.text and row not in self._headings]
        if len(titles) > 1 and not below_name:
            return titles + doubtful, False
        self._headings.update(titles if doubtful else ())
        return doubtful or titles, not doubtful

    def _propose_roles(self) -> tuple[list[str], bool]:
        """And whether they are the only sensible reading, which leaves no words out."""
        if not self._is_table:
            return ["concepts"] * self._width, True
        names = [self._header.cell(at) for at in range(self._width)]
        roles = [named_role(name.rstrip("0123456789")) for name in names]
        grades = [self._own_grades.get(name.casefold()) or named_grade(name) for name in names]
        if len({*grades} - {None}) > 1:
            roles = [level_of(grade, grades) or role for grade, role in zip(grades, roles, strict=True)]
        elif self._level_column is not None and "level" not in roles:
            roles[self._level_column] = "level"
        unnamed = (at for at, role in enumerate(roles) if not role)
        worded = {at for at in unnamed if not all(map(_is_number, self._values(at)))}
        is_sure = len(worded) <= 1 or ("level" in roles and len(worded) >= CONCEPTS_PER_CARD)
        if not {"concepts", *Level}.isdisjoint(roles):
            is_sure = not worded and roles.count("level") < 2
            worded = worded if {"level", *Level}.isdisjoint(roles) else set()
        return [role or ("concepts" if at in worded else "nothing") for at, role in enumerate(roles)], is_sure


def _standing_out(rows: list[Row]) -> Iterator[Row]:
    """The first line and the few like it, if they differ from the rest as headings do."""
    gaps = [at for at, row in enumerate(rows) if row.after_gap or at == 0]
    starts = {rows[at] for before, at in pairwise([-_TITLE_ROWS - 1, *gaps]) if at - before > _TITLE_ROWS}
    # Each trait, and how many lines must share it.
    traits: list[tuple[Callable[[Row], object], int]] = [
        (lambda row: (row.mark, " " in row.text and any(map(named_role, row.text.split()))), 1),
        (lambda row: row.look, 2),
        (lambda row: row in starts, 2),
        (lambda row: (row.text.isupper(), row.text[:1].isalnum(), bool(_ends_in_number(row.text))), 2),
    ]
    for trait, fewest in traits if rows else ():
        first = trait(rows[0])
        if fewest <= len(alike := [row for row in rows if trait(row) == first]) <= len(rows) / 4:
            yield from alike


def _names_columns(row: Row) -> bool:
    """Most cells must be such names, since "Word" and "Hard" are also things to draw."""
    names = [cell for cell in row.filled[:_MOST_NAMED] if named_grade(cell) or named_role(cell)]
    return len(names) > 1 and 2 * len(names) >= len(row.filled)
