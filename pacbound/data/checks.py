"""Rows that a spreadsheet or `cat` leaves among the data, and that would pass for examples."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacbound.data import quantities
from pacbound.data.cells import fold
from pacbound.data.csv.header import is_quantity
from pacbound.data.numbers import INFINITY
from pacbound.data.raw_column import ColumnCells
from pacbound.errors import PacboundError
from pacbound.spelling import option

_TOTALS = ("total", "totals", "grand total", "sum", "subtotal")
_AVERAGES = ("average", "averages", "avg", "mean", "overall", "all", "macro avg", "micro avg", "accuracy")
_TITLES = ("", *_TOTALS, *_AVERAGES)
_MAX_SUMS, _MAX_SUMMED_TEXTS = 3, 200  # columns, and texts in a part of one; more would slow the reading
_MIN_TERMS = 3  # in one column, for its sum to be beyond chance
_MIN_UNTITLED_TERMS = 6  # in all columns, for a row whose title does not say that it holds totals
_MAX_SUMMARY_ROWS = 4  # as a mean with its standard deviation, minimum and maximum


def _row(column: ColumnCells, row: int) -> str:
    place = column.origin.place
    return f"{'row' if place == 'cell' else place} {column.lines[row]}"


def _titles(column: ColumnCells) -> Iterator[tuple[int, str]]:
    """The rows near the end that this column alone calls a total or an average, or alone leaves blank.

    The last row may have any title of its own, as in another language.
    """
    last_rows = range(max(column.rows - _MAX_SUMMARY_ROWS, 0), column.rows)
    if column.store.codebook is None:
        values = column.store.array()
        yield from ((row, "") for row in last_rows if np.isnan(values[row]) and np.isnan(values).sum() == 1)
        return
    texts, codes = column.store.texts()
    for row in last_rows:
        if np.count_nonzero(codes == codes[row]) == 1:
            title = fold(texts[codes[row]]).rstrip(":")
            if title in _TITLES or (row == last_rows[-1] and not is_quantity(title)):
                yield row, title


class _Sum(NamedTuple):
    """What it takes to know a column's total or mean."""

    total: float = 0
    terms: int = 0
    nonzero: int = 0
    has_fractions: bool = False
    has_negatives: bool = False

    def plus(self, values: NDArray[np.number]) -> "_Sum":
        if values.dtype.kind == "f":
            values = values[np.abs(values) < INFINITY]
        has_fractions = self.has_fractions or (values.dtype.kind == "f" and bool(np.any(values != np.rint(values))))
        with np.errstate(over="ignore", invalid="ignore"):
            total = self.total + float(values.sum())
        nonzero, has_negatives = int(np.count_nonzero(values)), self.has_negatives or bool(np.any(values < 0))
        return _Sum(total, self.terms + len(values), self.nonzero + nonzero, has_fractions, has_negatives)


Sums = dict[int, _Sum | None]  # by a column's position; None where no sum is kept


def _values(column: ColumnCells) -> NDArray[np.number] | None:
    if column.store.codebook is not None and not column.has_numbers:
        return None
    return quantities.numbers(column, column.options.decimal or column.evidence.proved).values


def add_to_sums(sums: Sums, columns: Sequence[ColumnCells]) -> None:
    """Take in a part of a table, so that a later part can be checked."""
    kept = 0
    for column in columns:
        above = sums.get(column.position, _Sum())
        if above is None:
            continue
        is_cheap = kept < _MAX_SUMS and len(column.store.codebook or ()) <= _MAX_SUMMED_TEXTS
        values = _values(column) if is_cheap else None
        sums[column.position] = None if values is None else above.plus(values)
        kept += values is not None


def _numbers(columns: Sequence[ColumnCells], row: int, earlier: Sums) -> Iterator[tuple[_Sum, float]]:
    """For each column with a number in this row: the sum of the numbers above it, and that number."""
    for column in columns:
        before = earlier.get(column.position, _Sum())
        if before is not None and (values := _values(column)) is not None:
            above = before.plus(values[:row])
            if np.isfinite(values[row]) and above.terms:
                yield above, float(values[row])


def _is_sum(above: _Sum, value: float) -> bool:
    slack = 1e-3 * abs(value) if above.has_fractions else 0  # a spreadsheet rounds what it shows, after it has added
    return abs(above.total - value) <= slack


def _is_mean(above: _Sum, value: float) -> bool:
    """Whether the value is the mean, rounded to the decimals that it shows, or to one if it shows none."""
    decimals = len(np.format_float_positional(value, 9, trim="-").partition(".")[2])
    return above.terms > 1 and abs(above.total / above.terms - value) <= 0.51 * 10.0 ** -max(decimals, 1)


def _has_text(columns: Sequence[ColumnCells], row: int) -> bool:
    return any(_values(column) is None and not column.missing_rows()[row] for column in columns)


def _holds_only_sums(others: Sequence[ColumnCells], row: int, earlier: Sums) -> bool:
    """Whether a row is one of totals by its cells alone. A few terms, or terms of both signs, add up by chance."""
    terms = []
    for above, value in _numbers(others, row, earlier):
        if above.has_negatives or not _is_sum(above, value):
            return False
        terms.append(above.nonzero)
    return sum(terms) >= _MIN_UNTITLED_TERMS and max(terms) >= _MIN_TERMS and not _has_text(others, row)


def _summarises(title: str, others: Sequence[ColumnCells], row: int, earlier: Sums) -> str | None:
    """What a row with this title holds, if its numbers are the sums or means of those above, or it has nothing else."""
    if title not in _TITLES:
        return "totals" if _holds_only_sums(others, row, earlier) else None
    numbers = list(_numbers(others, row, earlier))
    terms = [above.nonzero for above, value in numbers if _is_sum(above, value)]
    are_all_sums = len(terms) == len(numbers) and any(terms)
    is_beyond_chance = any(count >= _MIN_TERMS for count in terms)  # beside averages, say
    if not title:
        if are_all_sums and is_beyond_chance and not _has_text(others, row):
            return "totals"
        # The sign of averages is then a fraction that equals the mean of a column of whole numbers.
        is_odd = any(value % 1 and not above.has_fractions and _is_mean(above, value) for above, value in numbers)
        return "averages" if is_odd else None
    is_empty = bool(others) and all(column.missing_rows()[row] for column in others)
    is_unchecked = not numbers and None in earlier.values()  # in so long a table, the title is sign enough
    if title in _TOTALS and (are_all_sums or is_beyond_chance or is_empty or is_unchecked):
        return "totals"
    means = sum(_is_mean(above, value) for above, value in numbers)
    return "averages" if means and 2 * means >= len(numbers) else None


def check_totals(columns: Sequence[ColumnCells], earlier: Sums | None = None) -> None:
    """Refuse a row near the end that sums or averages the rows above it. A title alone does not show that.

    `earlier` has the sums of any rows that came before these.
    """
    has_tried_any_title = False  # a row of totals has just one text, so one try is enough
    for column in columns:
        for row, title in () if column.options.as_given else _titles(column):
            if title not in _TITLES and has_tried_any_title:
                continue
            has_tried_any_title |= title not in _TITLES
            if held := _summarises(title, [each for each in columns if each is not column], row, earlier or {}):
                raise PacboundError(
                    f"{_row(column, row)} is a row of {held}, not an example; remove it, or give "
                    f"{option('as_given', True)} if it is one"
                )


def _is_heading(text: str, heading: str) -> bool:
    """Whether the two are equal but for the quotes, spaces and invisible marks that joining two files can leave."""
    return heading.strip() in text and not any(map(str.isalnum, text.replace(heading.strip(), "", 1)))


def check_repeated_header(columns: Sequence[ColumnCells]) -> None:
    named = [column for column in columns if column.is_named]
    if len(named) < 2 or any(column.store.codebook is None for column in named):
        return
    repeats = np.ones(named[0].rows, bool)
    for column in sorted(named, key=lambda each: len(each.store.codebook or ())):
        texts, codes = column.store.texts()
        repeats &= np.array([_is_heading(text, column.heading) for text in texts])[codes]
        if not repeats.any():
            return
    raise PacboundError(f"{_row(named[0], int(repeats.argmax()))} repeats the header; remove it")
