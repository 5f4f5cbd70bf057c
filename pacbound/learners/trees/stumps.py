"""The best tree of depth 1, found a column at a time so that it needs little memory."""

from collections.abc import Callable, Iterator
from functools import partial
from math import isnan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacbound.clock import Clock
from pacbound.data.columns import Column
from pacbound.data.counting import distinct
from pacbound.data.dataset import Dataset
from pacbound.data.schema import ColumnKind
from pacbound.learners.features.binary import splits_of
from pacbound.learners.trees.common import Counts, Rows
from pacbound.rules.conditions import Literal
from pacbound.rules.rules import Tree


class Scored(NamedTuple):
    tree: Tree
    errors: int


class _Conditions(NamedTuple):
    """Conditions on one column."""

    values: NDArray[np.number]
    passed: Counts  # [label, condition]: the rows that pass
    or_missing: bool = False

    def literal(self, column: Column, condition: int) -> Literal:
        return literal_at(column, float(self.values[condition]), self.or_missing)


def literal_at(column: Column, value: float, or_missing: bool) -> Literal:
    """The condition of a column at a threshold or category code. At NaN, the condition for a missing value."""
    if isnan(value):
        return next(splits_of(column, []))
    return next(splits_of(column, [value if column.is_numeric else int(value)]))._replace(or_missing=or_missing)


def best_leaf(counts: Counts) -> Scored:
    """The commonest label, or the first of them."""
    tally = counts.tolist()
    return Scored(Tree(tally.index(max(tally))), sum(tally) - max(tally))


def _thresholds(values: NDArray[np.number], y: Rows, labels: int) -> _Conditions:
    # Sorting the values, label by label, is several times quicker than sorting the rows.
    by_label = [np.sort(values.compress(y == label)) for label in range(labels)]
    firsts = [each[:1] for each in by_label]
    rises = [each[1:][each[1:] > each[:-1]] for each in by_label]
    thresholds = distinct(np.concatenate(firsts + rises))[:-1]
    return _Conditions(thresholds, np.array([each.searchsorted(thresholds, "right") for each in by_label]))


def _levels(column: Column, codes: NDArray[np.number], y: Rows, labels: int) -> _Conditions:
    cells = labels * (int(codes.max(initial=0)) + 1)
    counts = np.bincount(codes.astype(np.intp) * labels + y, minlength=cells).reshape(-1, labels)
    seen = np.flatnonzero(counts.any(axis=1))
    if column.kind == ColumnKind.BOOLEAN:
        seen = seen[seen == 1]
    return _Conditions(seen, counts[seen].T)


def _conditions(examples: Dataset, column: Column) -> Iterator[_Conditions]:
    """A column's conditions in the order that settles ties: is missing, false if missing, then true if missing."""
    values, y, labels = column.values, examples.y, len(examples.labels)
    missing = None
    if (is_missing := column.missing) is not None:
        missing = np.bincount(y[is_missing], minlength=labels)[:, None]
        values, y = values[~is_missing], y[~is_missing]
        yield _Conditions(np.array([np.nan]), missing)
    plain = _thresholds(values, y, labels) if column.is_numeric else _levels(column, values, y, labels)
    if len(plain.values):
        yield plain
        if missing is not None:
            yield _Conditions(plain.values, plain.passed + missing, or_missing=True)


def first_best_stump(counts: Counts, passed: Counts, literal_of: Callable[[int], Literal], best: Scored) -> Scored:
    """Improves on `best`, given the rows of each label, and [label, condition]: those that pass each condition."""
    failed = counts[:, None] - passed
    right = passed.max(axis=0) + failed.max(axis=0)
    i = int(right.argmax())
    errors = sum(counts.tolist()) - int(right[i])
    if errors >= best.errors:
        return best
    return Scored(Tree(0, literal_of(i), (best_leaf(passed[:, i]).tree, best_leaf(failed[:, i]).tree)), errors)


def best_stump(examples: Dataset, clock: Clock) -> tuple[Tree, bool]:
    """The first stump with the fewest errors, or a leaf if that does as well; and whether all were tried."""
    counts = examples.counts()
    best = best_leaf(counts)
    for done, column in enumerate(examples.columns.values()):
        if best.errors == 0:
            break
        if done > 0 and clock.expired():
            return best.tree, False
        clock.report(f"depth 1: column {done + 1} of {examples.d}, best {best.errors} errors")
        for conditions in _conditions(examples, column):
            best = first_best_stump(counts, conditions.passed, partial(conditions.literal, column), best)
    return best.tree, True
