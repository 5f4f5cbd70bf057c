"""Tables in which a row stands for several, as in a frequency table or a confusion matrix."""

from collections.abc import Collection, Sequence

import numpy as np

from pacbound.data import cells
from pacbound.data.columns import RawColumn
from pacbound.data.counting import distinct
from pacbound.data.independence.copies import mixed
from pacbound.data.independence.identifiers import words_of
from pacbound.data.infer_schema import may_name_rows
from pacbound.data.raw_column import Counts
from pacbound.errors import PacboundError
from pacbound.spelling import option

MAX_ROWS, MAX_CELLS = 20_000_000, 200_000_000  # of a table once its counts are expanded
_COUNT_NAMES = ("count", "counts", "freq", "frequency")
_MAX_CODED_CATEGORIES = 10


def read_counts(column: RawColumn, width: int) -> Counts:
    """`width` is the number of columns that will be expanded."""
    counts = column.as_number().numbers()
    is_wrong = ~((counts >= 0) & (counts % 1 == 0))
    if is_wrong.any():
        row = int(is_wrong.argmax())
        found = "no value" if np.isnan(counts[row]) else cells.spell_number(counts[row])
        raise PacboundError(
            f"column {column.name!r} has {found} on {column.place(row)}, and {option('count')} takes whole numbers "
            "from 0 up; fix that cell. Weights are not counts of independent rows"
        )
    limit = min(MAX_ROWS, MAX_CELLS // max(width, 1))
    if not 0 < counts.sum() <= limit:
        raise PacboundError(
            f"the counts in {column.name!r} add up to {counts.sum():,.0f} rows, and {option('count')} takes from 1 "
            f"to {limit:,} for this table; check the column, or use a random sample of the rows"
        )
    return counts.astype(np.intp)


def _holds_counts(column: RawColumn) -> bool:
    try:
        counts = column.as_number().numbers()
    except PacboundError:
        return False
    return bool(np.all((counts >= 0) & (counts % 1 == 0)) and counts.max() > 1)


def _holds_categories(column: RawColumn) -> bool:
    """Words, or a few whole numbers that recur, as a passenger's class does."""
    if column.stored_numbers() is None and not (column.has_numbers and all(column.parsed_numbers)):
        return True
    numbers = [*map(cells.number, column.levels.keys)]
    is_few = len(numbers) <= min(_MAX_CODED_CATEGORIES, max(2, column.rows // 2))
    return is_few and all(number is not None and number.is_integer() for number in numbers)


def refuse_unnamed_counts(columns: Sequence[RawColumn], labels: Collection[RawColumn], named: Collection[str]) -> None:
    """Refuses a frequency table. `named` are the columns to which the user has given a role."""
    for column in columns:
        if words_of(column.name) not in _COUNT_NAMES or column.name in named or not _holds_counts(column):
            continue
        others = [each for each in columns if each is not column and not may_name_rows(each)]
        if not others or not all(each in labels or _holds_categories(each) for each in others):
            continue
        if len(distinct(mixed((each.store.array() for each in others), column.rows))) == column.rows:
            raise PacboundError(
                f"column {column.name!r} seems to say how many rows each row stands for; give "
                f"{option('count', column.name)} if it does, or {option('as_given', True)} if it is an ordinary column"
            )
