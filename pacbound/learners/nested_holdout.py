"""The nested holdout: rules fitted to the first units of a table's order, each with its share of delta.

Given a split's training units, its rules and their ranks are fixed, and its test units are independent of them. So
those test each rule as a holdout would. The shares sum to at most delta, so all the certificates hold together.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import NamedTuple

import numpy as np

from pacbound.clock import Clock
from pacbound.data.columns import Column
from pacbound.data.counting import distinct
from pacbound.data.dataset import Dataset
from pacbound.data.schema import ColumnKind
from pacbound.data.splits import RowNumbers, shuffled
from pacbound.guarantees.delta import DeltaShare, ranked, split
from pacbound.learners.features.binning import OutOfTime, check_time
from pacbound.learners.fit import after_time_test, held_out, with_own_columns
from pacbound.learners.objective import Objective
from pacbound.rules.rules import Rule

PRACTICE = Fraction(1, 16)  # the first split, which only ranks the learners for the second
FRACTIONS = (Fraction(1, 8), Fraction(1, 4), Fraction(1, 2), Fraction(2, 3))  # of the units, to train on
OCCAM = "the Occam bound"
MAX_ROWS = 96_000  # a longer table trains on as many rows as one of this length


def shares(uses_occam: bool) -> dict[Fraction | str, DeltaShare]:
    """Equal shares for the splits and the Occam bound. They depend on the options alone, and never on the rows."""
    if uses_occam:
        return split(dict.fromkeys([*FRACTIONS, OCCAM], 1), "which split, or the Occam bound")
    return split(dict.fromkeys(FRACTIONS, 1), "which split")


class Split(NamedTuple):
    rows_fitted: int
    test_rows: RowNumbers
    rules: list[Rule]  # by rank
    share: DeltaShare

    def share_of(self, rank: int) -> DeltaShare:
        """Ranks start at 1."""
        return self.share * ranked(rank, f"rank {rank} in its split")


def nested_splits(examples: Dataset, objective: Objective, max_tests: int, clock: Clock) -> Iterator[Split]:
    """Yield the splits that have a share. If time runs out on one, it and all later ones are dropped."""
    order = examples.order
    earlier: Mapping[str, Rule] = {}
    earlier_rows = 0
    for fraction in (PRACTICE, *FRACTIONS):
        units, max_rows = int(fraction * min(order.count, MAX_ROWS)), int(fraction * MAX_ROWS)
        rows = order.prefix(units)
        if len(rows) == earlier_rows:
            continue
        training = examples.take(_at_most(rows, max_rows, examples.seed))
        clock.report(f"nested holdout: fitting {training.m:,} rows")
        try:
            check_time(clock)
            candidates = objective.candidates(_with_usable_columns(training), max_tests, clock)
        except OutOfTime:
            return
        if fraction != PRACTICE:
            added = examples.take(_at_most(rows[earlier_rows:], max_rows, examples.seed))
            share = after_time_test(examples.units) * shares(objective.uses_occam)[fraction]
            yield Split(training.m, order.rest(units), _ranking(candidates, earlier, added, objective), share)
        earlier, earlier_rows = candidates, len(rows)


def units_for_test(examples: Dataset, needed: Callable[[DeltaShare], int | None]) -> int | None:
    """The fewest units that a table like this must have, if a test at a given share needs so many.

    The largest test is that of the first split, or the last third of the days, and the largest share is rank 1's.
    """
    first = Split(0, np.arange(0), [], after_time_test(examples.units) * shares(uses_occam=False)[FRACTIONS[0]])
    tested = needed(first.share_of(1))
    if tested is None:
        return None
    trained = FRACTIONS[-1] if examples.order.is_by_time else FRACTIONS[0]
    # A table of n units keeps n - floor(trained n) to test, and that is at least k just when (1 - trained) n > k - 1.
    return max(int((tested - 1) / (1 - trained)) + 1, int(1 / PRACTICE))


def _at_most(rows: RowNumbers, most: int, seed: int) -> RowNumbers:
    """Large units may hold more rows than a learner has time for."""
    return rows if len(rows) <= most else rows[np.sort(shuffled(len(rows), seed)[:most])]


def _with_usable_columns(training: Dataset) -> Dataset:
    return replace(training, features=tuple(filter(_is_informative, with_own_columns(training).features)))


def _is_informative(column: Column) -> bool:
    """A column that names these rows is not. The reader decides that on all rows, and then it holds on these too."""
    if column.kind == ColumnKind.IDENTIFIER:
        return False
    if column.kind != ColumnKind.CATEGORY and not column.may_name_rows:
        return True
    present = column.values if column.missing is None else column.values[~column.missing]
    return len(distinct(present)) < len(present)


def _ranking(
    candidates: Mapping[str, Rule], earlier: Mapping[str, Rule], added: Dataset, objective: Objective
) -> list[Rule]:
    """Rank each learner by the loss of its earlier rule on the units that this split adds; then the shorter first."""
    losses = {rule: objective.loss(held_out(rule, added)) for rule in set(earlier.values())}

    def merit(name: str) -> tuple[float, int]:
        return losses[earlier[name]] if name in earlier else inf, candidates[name].size

    return list(dict.fromkeys(candidates[name] for name in sorted(candidates, key=merit)))
