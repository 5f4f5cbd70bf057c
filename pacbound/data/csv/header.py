"""Whether a row is a header, and how many rows the header has. Nothing here needs numpy."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pacbound.data.cells import fold, key, tidy
from pacbound.data.dates import moment
from pacbound.data.numbers import is_infinity, looks_numeric, parse_number

_END_COLUMNS = 1000  # a header is judged by this many columns at each end
MAX_HEADER_ROWS = 4  # that are found without being told
_MIN_ROWS_BELOW = 4
# As <5, 12 kg or 2^10; but not as a numbered question, or a unit such as 1/s or 10^3/uL.
_BEGINS_AS_NUMBER = re.compile(r"(?!\W*(\d[\d.]*[a-z]?[.):] [^\W\d]|(1|10\^?-?\d+)/[^\W\d]))\W*\d")


class Hints(NamedTuple):
    """What the caller knows of the first rows."""

    header: bool | None = None
    expected: Sequence[str] = ()  # names that mark a header
    presume_data: bool = False  # settles a row that could be either
    known_header: Sequence[str] | None = None  # of a table like this one; empty if that was said to have none
    header_rows: int | None = None
    may_have_title: bool = True  # false once the user has said how many lines to skip


def filled(cells: Sequence[str]) -> list[int]:
    return [j for j, cell in enumerate(cells) if cell.strip()]


def is_quantity(text: str) -> bool:
    return looks_numeric(text) or parse_number(text) is not None or moment(text) is not None


def _at_both_ends(positions: Sequence[int]) -> list[int]:
    kept = list(positions)
    del kept[_END_COLUMNS:-_END_COLUMNS]
    return kept


class _Heading(NamedTuple):
    """A cell of the first row, compared with the cells below it."""

    is_name: bool
    is_number: bool
    is_above_numbers: bool
    is_above_bits: bool


def _heading(cell: str, below: set[str]) -> _Heading:
    values = set(map(key, below)) - {""}
    is_above_numbers = bool(values) and all(map(is_quantity, values))
    # A date or an amount may name a column of plain numbers, but not a column of its like.
    is_like_them = is_above_numbers and is_quantity(cell) and not all(map(looks_numeric, values))
    is_number = looks_numeric(cell) or is_like_them
    is_name = not is_number and key(cell) not in values and (key(cell) != "" or not values)
    return _Heading(is_name, is_number, is_above_numbers, values <= {"0", "1"})


def _headings(first: Sequence[str], below: Sequence[list[str]]) -> list[_Heading]:
    # inf is as likely a number as a name, so it has no say.
    positions = [j for j in _at_both_ends(filled(first)) if not is_infinity(first[j])]
    return [_heading(first[j], {row[j] for row in below if j < len(row)}) for j in positions]


def _numbers_the_columns(first: list[str], headings: list[_Heading], rows_below: int) -> bool:
    """Whether the row counts the columns, as 0,1,2 does above bits."""
    is_counting = any(all(key(cell) == str(n) for n, cell in enumerate(first, start)) for start in (0, 1))
    return is_counting and rows_below > 2 and any(each.is_above_bits for each in headings[2:])


def _looks_like_header(first: list[str], below: list[list[str]], presume_data: bool) -> bool | None:
    headings = _headings(first, below)
    if _numbers_the_columns(first, headings, len(below)):
        return None
    names = sum(each.is_name for each in headings)
    has_numbers = any(each.is_number for each in headings)
    names_numbers = any(each.is_name and each.is_above_numbers for each in headings)
    is_mostly_names = 2 * names >= len(headings)
    if presume_data and not names_numbers:
        return False
    if names == len(headings) or (names_numbers and is_mostly_names and not has_numbers):
        return True
    if first in below and not has_numbers and any(map(looks_numeric, below[0])):
        return True  # two tables, one after the other
    # A, B, C above a, b, c recurs only in another case.
    is_like_data = has_numbers or any(tidy(a) == tidy(b) for row in below for a, b in zip(row, first, strict=False))
    return False if is_like_data and not is_mostly_names and not names_numbers else None


def has_expected_names(cells: Sequence[str], hints: Hints) -> bool:
    wanted = {fold(name) for name in hints.expected if not looks_numeric(name)}
    return bool(wanted) and wanted <= {*map(fold, cells)}


def is_header(first: list[str], below: list[list[str]], hints: Hints) -> bool | None:
    """Return None if the rows do not show."""
    if hints.header is not None:
        return hints.header
    if has_expected_names(first, hints):
        return True
    if hints.known_header is not None:
        given, known = {fold(cell) for cell in first if cell.strip()}, set(map(fold, hints.known_header))
        if not known:
            return False
        if given <= known and len(given) >= len(known) - 1:  # the label may be left out
            return True
    # A header's lower rows hide the numbers below it, and may repeat its names.
    return _looks_like_header(first, below[header_length([first, *below]) - 1 :], hints.presume_data)


def _shape(text: str) -> str:
    """Return what q7 and q12 have in common."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", text))


def _header_sign(cell: str, column: Sequence[str]) -> bool | None:
    """Return True if the cell is out of place among these values, False if it is like them, and else None."""
    values = [value for value in map(key, column) if value]
    distinct = set(values)
    repeats = bool(values) and 4 * len(distinct) <= len(values)
    are_quantities = bool(values) and all(map(is_quantity, distinct))
    if not cell.strip():
        return True if len(values) == len(column) and repeats else None
    own = key(cell)
    if distinct == {own} and len(values) < len(column):
        return None  # a survey names a box to tick by what it writes when the box is ticked
    if not own and len(values) == len(column):
        return None  # n/a, for a column that has no unit
    if not own or own in distinct or is_quantity(cell) or _BEGINS_AS_NUMBER.match(own):
        return False
    if are_quantities or repeats:
        return True
    return False if "0" in _shape(own) and _shape(own) in map(_shape, distinct) else None


def _continues_header(row: list[str], below: Sequence[list[str]]) -> bool:
    """Whether a row under the names holds units or questions, and no example.

    No cell may be like the values below it, and two different ones must be out of place, one of them above numbers:
    a row of data may well say ERROR in every column of scores. Where there are no numbers it takes three.
    """
    odd, is_above_numbers = set(), False
    for j in _at_both_ends(range(len(row))):
        column = [cells[j] for cells in below if j < len(cells)]
        sign = _header_sign(row[j], column)
        if sign is False:
            return False
        if sign:
            odd.add(fold(row[j]))
            is_above_numbers = is_above_numbers or (bool(row[j].strip()) and any(map(is_quantity, column)))
    return len(odd) >= (2 if is_above_numbers else 3)


def header_length(rows: Sequence[list[str]]) -> int:
    """Return how many rows the header has, where `rows` begin with its first."""
    for length in range(MAX_HEADER_ROWS, 1, -1):
        extra, below = rows[1:length], rows[length:]
        if len(below) < _MIN_ROWS_BELOW or any(looks_numeric(cell) for row in extra for cell in row):
            continue
        if all(_continues_header(row, below) for row in extra):
            return length
    return 1


def joined_names(rows: Sequence[list[str]]) -> list[str]:
    """Return a header's first row, if that tells the columns apart. Otherwise join each column's cells."""
    width = max(map(len, rows))
    columns = [[row[j].strip() if j < len(row) else "" for row in rows] for j in range(width)]
    top = [cells[0] for cells in columns if any(cells)]
    if len(rows) == 1 or (all(top[1:]) and len(set(top)) == len(top)):
        return rows[0]
    return [" ".join(dict.fromkeys(filter(None, cells))) for cells in columns]
