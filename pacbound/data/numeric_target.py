"""A label column that holds a quantity: recognising one, and reading its values."""

import re
from collections.abc import Sequence

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from pacbound.data import quantities
from pacbound.data.columns import RawColumn
from pacbound.data.counting import distinct
from pacbound.data.examples import examples_of
from pacbound.data.labelling import MAX_LABELS, Labelled
from pacbound.data.labels import unlabelled_notes
from pacbound.data.numbers import ambiguous_mark, parse_number
from pacbound.data.quantities import Quantities
from pacbound.data.schema import ColumnKind
from pacbound.data.table import Names, Table
from pacbound.data.unit_options import UnitOptions
from pacbound.errors import PacboundError
from pacbound.exact.numbers import spell
from pacbound.spelling import option

MAX_FRACTIONAL_LABELS = 20  # more values than this, not all whole, are a quantity
MAX_PLAIN_LABELS = 10  # so many numbers, such as the digits, are taken as labels without a note
MAX_MAGNITUDE = 1e100  # so that no sum of errors overflows

Floats = NDArray[np.float64]


def _numbers(column: RawColumn) -> Quantities:
    return quantities.numbers(column, quantities.mark_of(column))


def is_quantity(column: RawColumn, max_fractional: int = MAX_FRACTIONAL_LABELS) -> bool:
    """Whether the column holds numbers, with too many different values to be labels.

    A few words among them do not make them labels: `target_values` then names the first.
    """
    if column.declared_kind == ColumnKind.CATEGORY:
        return False
    if column.store.codebook is not None:
        if len(column.tally.texts) <= max_fractional or not column.has_numbers:
            return False
        is_number = np.array([each is not None for each in column.parsed_numbers])
        if 2 * column.tally.counts[is_number].sum() <= column.tally.counts.sum():
            return False
        if np.count_nonzero(is_number) > MAX_LABELS:
            return True
    values = distinct(_numbers(column).values).astype(np.float64)
    values = values[np.abs(values) <= MAX_MAGNITUDE]
    return len(values) > MAX_LABELS or (len(values) > max_fractional and bool(np.any(values % 1)))


def may_be_amounts(labels: Sequence[str]) -> bool:
    """Whether these labels are numbers, and so many that they could be ages or prices."""
    return len(labels) > MAX_PLAIN_LABELS and 2 * sum(parse_number(each) is not None for each in labels) > len(labels)


def may_be_labels(column: RawColumn, values: NDArray[np.number]) -> bool:
    """Whether these amounts could be codes: a few that recur, or whole numbers with leading zeros."""
    if column.store.codebook is not None and any(re.fullmatch(r"0\d+", text.strip()) for text in column.probes):
        return True
    first = values[: 100 * MAX_LABELS]
    return len(np.unique(first)) <= min(MAX_LABELS, len(first) // 2)


def target_values(column: RawColumn, limits: tuple[fmpq, fmpq] | None) -> Floats:
    """Each row's target, with NaN where it is missing. Anything else that is not a finite number is refused."""
    if quantities.mark_of(column) is None and column.evidence.ambiguous is not None:
        raise ambiguous_mark(column.name, quantities.where_ambiguous(column))
    found = _numbers(column)
    if any(found.unread):
        raise PacboundError(
            f"a numeric target must be a finite number, and {column.name!r} has {column.first_of(found.unread)}; fix "
            f"that row, name the text with {option('missing')}, or use {option('task', 'classify')}"
        )
    values = found.values.astype(np.float64)
    if np.isnan(values).all():
        raise PacboundError(f"the label column {column.name!r} is empty; name another with {option('label')}")
    _refuse_any(column, np.abs(values) > MAX_MAGNITUDE, f"is not a finite number up to {MAX_MAGNITUDE:g}; fix that row")
    if limits is not None:
        low, high = limits
        shown = option("range", f"{spell(low)}:{spell(high)}")
        is_outside = (values < float(low)) | (values > float(high))
        _refuse_any(column, is_outside, f"is outside {shown}; give limits that every value keeps to, or fix that row")
    return values


def _refuse_any(column: RawColumn, is_wrong: NDArray[np.bool_], fault: str) -> None:
    if is_wrong.any():
        row = int(is_wrong.argmax())
        raise PacboundError(f"the target {column.name!r} has {column.quote(column.texts()[row], row)}, which {fault}")


def with_numeric_target(
    table: Table,
    label: RawColumn,
    limits: tuple[fmpq, fmpq] | None,
    ignore: Names,
    categorical: Names,
    seed: int,
    unit_options: UnitOptions,
    delta: fmpq,
) -> Labelled:
    """As `labelled`, for a target that is a number."""
    y = target_values(label, limits)
    found = examples_of(table, label, y, ~np.isnan(y), (), ignore, categorical, seed, unit_options, delta)
    notes = unlabelled_notes(found.unlabelled)
    return Labelled(
        found.dataset, True, False, [*found.notes, *notes], found.unlabelled, found.independence, found.rows
    )
