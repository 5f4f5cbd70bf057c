"""The unit of independence: from rows that may depend on each other to one value for each independent unit."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pacbound.guarantees.rounding import ULP

Codes: TypeAlias = NDArray[np.integer]
Mask: TypeAlias = NDArray[np.bool_]
Values: TypeAlias = NDArray[np.float64] | Mask  # each from 0 to 1


class UnitKind(StrEnum):
    ROW = "row"
    GROUP = "group"
    ITEM = "item"
    DAY = "day"
    DISTINCT_ROW = "distinct row"


class UnitValues(NamedTuple):
    values: Values
    slack: float  # the most by which rounding may have moved a value


@dataclass(frozen=True, eq=False)
class Grouping:
    """Which independent unit each row belongs to. Codes are small whole numbers from 0 up, and some may be unused."""

    kind: UnitKind = UnitKind.ROW
    column: str | None = None
    codes: Codes | None = None  # None if each row is a unit of its own
    repeats: Codes | None = None  # each row's item, where a unit holds several items that are each repeated
    new_groups: str | None = None  # under days, the column of the groups that count only on their first day

    def count(self, rows: int) -> int:
        """The number of units in that many rows."""
        return rows if self.codes is None else int(np.count_nonzero(np.bincount(self.codes)))

    def take(self, rows: Codes | Mask | slice) -> Self:
        codes, repeats = (None if each is None else each[rows] for each in (self.codes, self.repeats))
        return replace(self, codes=codes, repeats=repeats)

    def means(self, values: Values, slack: float = 0.0) -> UnitValues:
        """Each unit's mean, in the codes' order. An item's repeats are averaged first, and then a unit's items."""
        if self.codes is None:
            return UnitValues(values, slack)
        if self.repeats is None:
            return _means(values, self.codes, slack)
        unit_of_item = np.full(self.repeats.max(initial=0) + 1, -1)
        unit_of_item[self.repeats] = self.codes
        item_means, slack = _means(values, self.repeats, slack)
        return _means(item_means, unit_of_item[unit_of_item >= 0], slack)


ROWS = Grouping()


def _means(values: Values, codes: Codes, slack: float) -> UnitValues:
    sizes = np.bincount(codes)
    largest = int(sizes.max(initial=0))
    if largest <= 1:
        return UnitValues(values[np.argsort(codes)], slack)
    occurs = sizes > 0
    return UnitValues(np.bincount(codes, values)[occurs] / sizes[occurs], slack + largest * ULP)


def first_spanning(inner: Codes, outer: Codes) -> int | None:
    """A row whose inner code also occurs with another outer code, if there is one."""
    _, rows, positions = np.unique(inner, return_index=True, return_inverse=True)
    strays = np.flatnonzero(outer != outer[rows][positions])
    return int(strays[0]) if len(strays) else None
