"""Each row's unit of independence, and the reason for it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pacbound.data.columns import Rows
from pacbound.guarantees.units import Grouping

UnitCodes = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Units(Grouping):
    """`codes` run from 0 with none left out, and days are coded in the order of time. None makes each row a unit."""

    reason: str | None = None  # what in the table led to this unit, and which option overrides it
    time_was_tested: bool = False  # the test of time order has spent a hundredth of delta, whatever it found
    fixed_groups: str | None = None  # under days, the column of the groups to which the claim is limited

    def take(self, rows: Rows) -> "Units":
        taken = super().take(rows)
        return taken if taken.codes is None else replace(taken, codes=renumbered(taken.codes))


def renumbered(codes: NDArray[np.integer]) -> UnitCodes:
    """The same partition, in the same order, with no code unused."""
    new_codes: UnitCodes = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
    return new_codes


def by_first_row(codes: NDArray[np.integer]) -> UnitCodes:
    """The same partition, numbered in order of appearance, so that a table's file format does not affect a split."""
    dense, rows = renumbered(codes), len(codes)
    first_row = np.full(dense.max(initial=-1) + 1, rows)
    np.minimum.at(first_row, dense, np.arange(rows))
    return renumbered(first_row)[dense]
