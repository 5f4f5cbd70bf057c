"""Rows that recur more often than chance explains, as they do after oversampling or a careless join."""

from collections.abc import Iterable, Iterator, Sequence
from math import isqrt, log2
from random import Random

import numpy as np
from numpy.typing import NDArray

from pacbound.data.columns import RawColumn, Rows
from pacbound.data.counting import distinct
from pacbound.data.independence.identifiers import Identifier, Names
from pacbound.data.infer_schema import may_name_rows
from pacbound.data.units import UnitCodes, by_first_row

Hashes = NDArray[np.uint64]
RowNumbers = NDArray[np.int32]

_MIN_ROWS, _MIN_DISTINCT = 12, 10
_COLUMNS_AT_ONCE = 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def _numbers_the_rows(column: RawColumn) -> bool:
    if may_name_rows(column):
        return not Identifier.of(column, Names.OTHER, slice(None)).repeats
    return column.store.codebook is not None and len(column.tally.texts) == column.rows and not column.has_numbers


def describing(columns: Iterable[RawColumn], identifiers: Iterable[Identifier]) -> list[RawColumn]:
    """The columns in which copies are alike. Copies often get fresh identifiers, which must not hide them."""
    fresh = {each.column.name for each in identifiers if not each.repeats}
    return [column for column in columns if column.name not in fresh and not _numbers_the_rows(column)]


def mixed(parts: Iterable[NDArray[np.number]], rows: int) -> Hashes:
    """One hash for each row of these columns. A collision joins two rows in one unit, which is safe."""
    hashes: Hashes = np.zeros(rows, np.uint64)
    for values in parts:
        hashes += values.view(f"u{values.itemsize}")
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIXER
    return hashes


def _hashes(columns: Sequence[RawColumn], rows: RowNumbers) -> Hashes:
    return mixed((column.store.array()[rows] for column in columns), len(rows))


def _may_be_mostly_copies(columns: Sequence[RawColumn], rows: RowNumbers) -> bool:
    """If a third of n rows repeat another, then 20 sqrt(n) random rows hold some 130 equal pairs or more."""
    size = 20 * isqrt(len(rows))
    if 2 * size > len(rows):
        return True
    sample = rows[distinct(np.frombuffer(Random(0).randbytes(8 * size), np.int64) % len(rows))]
    hashes: Hashes = np.zeros(len(sample), np.uint64)
    for start in range(0, len(columns), _COLUMNS_AT_ONCE):  # further columns can only tell more rows apart
        hashes += _hashes(columns[start : start + _COLUMNS_AT_ONCE], sample)
        hashes *= _MIXER
        if len(sample) - len(distinct(hashes)) <= 40:
            return False
    return True


def _entropy(values: NDArray[np.number]) -> float:
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return float(-np.sum(shares * np.log2(shares)))


def _is_measurement(column: RawColumn) -> bool:
    """Whether it has several values with fractions, which independent draws would seldom repeat together."""
    values = column.stored_numbers()
    if values is None:
        parsed = column.parsed_numbers if column.has_numbers else []
        values = np.array([each.value(column.evidence.proved) for each in parsed if each], np.float64)
    return len(distinct(values[values % 1 > 0])) >= 4


def _seldom_repeat(columns: Sequence[RawColumn], rows: RowNumbers, beside: int) -> bool:
    """Whether these rows show that the columns have room for `beside` rows, of which a third or more repeat."""
    return 2 * len(rows) >= beside and 30 * (len(rows) - len(distinct(_hashes(columns, rows)))) <= len(rows)


def _recurrence(columns: Sequence[RawColumn], rows: RowNumbers, others: Sequence[RowNumbers]) -> str | None:
    """How these rows recur, if they do so beyond chance. `others` has the other labels' rows, if these are one's."""
    if len(rows) < _MIN_ROWS or not _may_be_mostly_copies(columns, rows):
        return None
    counts = np.unique(_hashes(columns, rows), return_counts=True)[1]
    # A row such as all zeros is often common, and has one label, of whose rows it may then be a large share.
    common = counts.max() - 1 if others else 0
    if 3 * len(counts) > 2 * (len(rows) - common):
        return None
    # Independent columns would make about 2^bits different rows. Real columns depend on each other, so some excess
    # is usual, and it takes a second sign or a great excess to mean copies.
    shown = log2(len(counts))
    excess = sum(_entropy(column.store.array()[rows]) for column in columns) - shown
    is_even = len(counts) >= _MIN_DISTINCT and np.gcd.reduce(counts) > 1
    has_few_singles = len(counts) >= _MIN_DISTINCT and 4 * np.count_nonzero(counts == 1) <= len(counts)
    has_second_sign = (is_even and excess > 3) or (excess > 2 and sum(map(_is_measurement, columns)) > 1)
    # Resampling gives counts whose variance is at most about their mean. A label's typical rows recur far less evenly.
    if not has_second_sign and len(counts) >= _MIN_DISTINCT and counts.var() <= 2 * counts.mean():
        stands_out = any(_seldom_repeat(columns, each, len(rows)) for each in others)
        has_second_sign = stands_out and (excess > 2 or any(map(_is_measurement, columns)))
    if not has_second_sign and not (has_few_singles and excess > 1.5 * shown + 3):
        return None
    times = f"{counts[0]:,} times each" if counts.min() == counts.max() else f"up to {counts.max():,} times each"
    return f"are {len(counts):,} distinct rows that occur {times}, far more often than their columns explain"


def _parts(rows: RowNumbers, y: NDArray[np.number], labels: Sequence[str]) -> Iterator[tuple[str, RowNumbers]]:
    """The rows that oversampling would copy: one label's, or those at one end of a target."""
    if len(labels) > 1:
        counts = np.bincount(y, minlength=len(labels))
        for code in np.flatnonzero(counts).tolist():
            yield f"The {counts[code]:,} rows with the label {labels[code]!r:.40}", rows.compress(y == code)
    elif not labels and len(y) >= _MIN_ROWS:
        low, high = np.quantile(y, [0.25, 0.75])
        for end, part in (("lowest", rows[y <= low]), ("highest", rows[y >= high])):
            yield f"The {len(part):,} rows with the {end} targets", part


def find_copies(
    columns: Sequence[RawColumn], rows: Rows, y: NDArray[np.number], labels: Sequence[str]
) -> tuple[UnitCodes, str] | None:
    """Each row's distinct row, and the evidence of copies; None if there is none.

    `columns` describe an example, and `y` has the code of each of `rows` among `labels`, or else any numeric
    target.
    """
    if len(columns) < 2:
        return None
    used = np.arange(columns[0].rows, dtype=np.int32)[rows]
    parts = list(_parts(used, y, labels))
    for subject, part in [(f"The {len(used):,} rows", used), *parts]:
        others = [] if part is used else [each for _, each in parts if each is not part]
        if recurrence := _recurrence(columns, part, others):
            codes = np.unique(_hashes(columns, used), return_inverse=True)[1]
            return by_first_row(codes), f"{subject} {recurrence}"
    return None
