"""Holding units out for a model that the user brings, and hiding from it the columns that only name rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import narwhals as nw
import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from pacbound.api.labelled_table import with_groups
from pacbound.api.learn_data import holdout_rows
from pacbound.api.learn_summary import is_contradicted
from pacbound.data.columns import RawColumn
from pacbound.data.dataset import Dataset
from pacbound.data.independence.find import Independence, Target, UnitColumns
from pacbound.data.independence.frame_index import with_index
from pacbound.data.options import Options, Source
from pacbound.data.splits import RowNumbers
from pacbound.data.table import read_table, with_column
from pacbound.data.unit_options import UnitOptions
from pacbound.data.units import Units
from pacbound.exact.numbers import Given
from pacbound.guarantees.training import Holdout
from pacbound.learners.estimators import Untyped
from pacbound.learners.objective import Objective
from pacbound.report.sentences.tables import hidden_column

MAX_DENSE_CELLS = 5_000_000


class HiddenColumn(NamedTuple):
    name: str
    position: int  # from 0


class Part(NamedTuple):
    """Some rows of the user's table."""

    rows: RowNumbers
    units: Units


class UnitSplit(NamedTuple):
    """No unit has rows on both sides."""

    training: Part
    test: Part
    reason: str | None  # for the unit
    hidden: list[HiddenColumn]
    notes: list[str]


class ModelTest(NamedTuple):
    """A model's answers on the held-out units."""

    holdout: Holdout
    units: Units
    earlier: Holdout | None  # its answers on the training days, if days are the unit

    def worse_earlier_days(self, objective: Objective, delta: fmpq) -> Holdout | None:
        if self.earlier is not None and is_contradicted(self.holdout, self.earlier, objective, delta):
            return self.earlier
        return None


def is_frame(table: object) -> bool:
    return hasattr(table, "columns")


def _are_records(table: object) -> bool:
    """As a DictVectorizer takes them."""
    return isinstance(table, list | tuple) and all(isinstance(row, Mapping) and row for row in table)


def as_table(X: Untyped) -> Source:
    """A model's input as a table in which to look for units.

    A document, or a row of a large sparse matrix, becomes two random fractions that only its copies share.
    """
    rng = np.random.default_rng(0)
    if is_frame(X) or (_are_records(X) and len(X) * len(set().union(*X)) <= MAX_DENSE_CELLS):
        return cast(Source, X)
    if hasattr(X, "toarray"):
        rows, columns = X.shape
        return np.asarray(X.toarray() if rows * columns <= MAX_DENSE_CELLS else X @ rng.random((columns, 2)))
    array = np.asarray(X) if hasattr(X, "__array__") else np.array(X, object)
    if array.ndim > 1 or array.dtype.kind in "biuf":
        return array.reshape(len(array), -1)
    fractions: dict[str, NDArray[np.float64]] = {}
    return np.array([fractions.setdefault(repr(document), rng.random(2)) for document in array])


def split_by_unit(
    X: Untyped,
    y: NDArray[np.number],
    labels: tuple[str, ...],
    groups: Source | None,
    options: Options,
    unit_options: UnitOptions,
    holdout: Given | None,
    delta: fmpq,
    seed: int,
) -> UnitSplit:
    """Find the unit as `learn` does, and hold out that share of the units, or by default a third."""
    table = read_table(as_table(X), options, unit_options.named)
    own_columns, table = table.columns, with_column(table, "label", y)
    label = table.columns[-1]
    table, unit_options = with_groups(with_index(table, X), unit_options, groups)
    named, others = UnitColumns.of(table, unit_options), [each for each in table.columns if each is not label]
    independence = Independence(others, label, slice(None), named, unit_options)
    times = independence.possible_times if len(others) > 1 else []
    found = independence.units(Target(y, labels), slice(None), times, delta, seed)

    rows = np.arange(len(y))[found.rows]
    examples = replace(Dataset((), y[rows], labels, seed), units=found.units)
    if holdout is None:
        training, test = examples.order.holdout((examples.order.count + 1) // 3)
    else:
        training, test = holdout_rows(examples, holdout)
    naming = [each.column for each in independence.identifiers if not each.is_category]
    hidden = [column for column in own_columns if column in (*naming, named.group) and not holds_prose(column)]
    notes = [hidden_column(column.name) for column in hidden]
    return UnitSplit(
        Part(rows[training], found.units.take(training)),
        Part(rows[test], found.units.take(test)),
        found.units.reason,
        [HiddenColumn(column.heading, column.position - 1) for column in hidden],
        [*found.notes, *notes],
    )


def holds_prose(column: RawColumn) -> bool:
    """A column such as `question` groups its rows, and may also be the very text that a model reads."""
    return column.stored_numbers() is None and any(" " in text.strip() for text in column.probes)


def with_hidden(data: Untyped, hidden: Sequence[HiddenColumn]) -> Untyped:
    """A copy with 0 in those columns. They are not dropped, since a Pipeline may refer to columns by name or place."""
    if not hidden:
        return data
    names = {column.name for column in hidden}
    if _are_records(data):
        return [{key: 0 if str(key) in names else value for key, value in row.items()} for row in data]
    frame = nw.from_native(data, eager_only=True, pass_through=True)
    if isinstance(frame, nw.DataFrame):
        return frame.with_columns(nw.lit(0).alias(name) for name in frame.columns if str(name) in names).to_native()
    array = np.array(data, None if isinstance(data, np.ndarray) else object)
    array[:, [column.position for column in hidden]] = 0
    return array
