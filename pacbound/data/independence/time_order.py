"""The time column, and an exact test of whether values that are close in time agree more than chance allows.

If the rows are independent and identically distributed, then every order of their values is equally likely. Both
statistics below have an exact distribution under that hypothesis, and a union bound shares alpha among them.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import isqrt, log

import numpy as np
from numpy.typing import NDArray

from pacbound.data import dates
from pacbound.data.columns import RawColumn, Rows
from pacbound.data.independence import written_times
from pacbound.data.independence.identifiers import words_of
from pacbound.data.quantities import moments_in
from pacbound.data.store import Floats, Mask
from pacbound.data.units import UnitCodes, renumbered
from pacbound.errors import PacboundError
from pacbound.spelling import option

MIN_ROWS = 50
_TIME = "(?:date|time|time ?stamp|date ?time|ts|day)"
_OWN_TIME = re.compile(rf"{_TIME}|(?:created|recorded|logged|event|transaction|order) ?(?:at|on|{_TIME})")
_ANY_TIME = re.compile(rf"(?:.* )?(?:{_TIME}|at|dt|month|period)|date .*")  # whose numbers may be dates
_MAX_DISORDER = 0.2
_MAX_HALVINGS, _MIN_STRETCH = 9, 10
_MAX_TESTED_LABELS = 4


@dataclass(frozen=True, eq=False)
class Times:
    column: RawColumn
    values: Floats  # NaN where there is none
    day_length: float | None = written_times.DAY  # None for periods, such as years, of which each counts as a day
    day_first: bool | None = None  # how its dates were read

    @property
    def is_known(self) -> Mask:
        return ~np.isnan(self.values)

    def take(self, rows: Rows) -> "Times":
        return replace(self, values=self.values[rows])

    def whole_days(self) -> Floats:
        return self.values if self.day_length is None else np.floor(self.values / self.day_length)

    def days(self) -> UnitCodes:
        """Each row's day, numbered from the earliest. Every row must have a time."""
        return np.unique(self.whole_days(), return_inverse=True)[1]

    def disorder(self) -> float:
        """The share of the steps from one day to another that go the less usual way. It is about a half by chance.

        Within a single day, the steps are those from one time to another.
        """
        steps = np.diff(self.whole_days()[self.is_known])
        if not steps.any():
            steps = np.diff(self.values[self.is_known])
        up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
        return min(up, down) / (up + down) if up or down else 1

    def is_ordered(self) -> bool:
        """A few rows may be late, and the order may start again, as it does for each shop or label."""
        return self.disorder() <= _MAX_DISORDER


def _numbers_as_times(column: RawColumn, numbers: Floats) -> Times | None:
    if day_length := written_times.day_length(numbers):
        return Times(column, numbers, day_length)
    if "date" in words_of(column.name).split() and written_times.are_spreadsheet_days(numbers):
        return Times(column, numbers, 1)
    return Times(column, numbers, None) if written_times.are_digits_of_dates(numbers) else None


def holds_dates(column: RawColumn) -> bool:
    if column.store.codebook is None:
        return False
    moments = [*map(dates.moment, column.probes)]
    return 2 * sum(each is not None and not each.is_time_of_day for each in moments) > len(moments)


def _read_dates(column: RawColumn, day_first: bool | None) -> Times:
    """Where no cell shows whether the day comes first, the order that sorts the rows better settles it."""
    if column.iso_dates is not None:
        return Times(column, column.iso_dates)
    if (proved := dates.proved_order(column.moments)) is not None:
        day_first = proved
    orders = (True, False) if day_first is None and any(column.ambiguous_dates) else (day_first,)
    parsed = (Times(column, moments_in(column, each, "").values.astype(float), day_first=each) for each in orders)
    return min(parsed, key=Times.disorder)


def _written_dates(column: RawColumn, day_first: bool | None = None) -> Times | None:
    """A cell that is no date, such as "pending", has no time."""
    if holds_dates(column):
        return _read_dates(column, day_first)
    seconds = written_times.seconds_in(column)
    return None if seconds is None else Times(column, seconds)


def named_times(column: RawColumn, day_first: bool | None = None) -> Times:
    """The column that the user has named. It holds dates, or numbers that count periods, such as years or weeks.

    `day_first` is how another table wrote this column.
    """
    if times := _written_dates(column, day_first):
        return times
    if column.stored_numbers() is None and not (column.has_numbers and all(column.parsed_numbers)):
        raise PacboundError(
            f"{option('time')} takes a column of dates, or of numbers such as years, and {column.name!r} holds "
            "neither; write its dates as 2024-01-31"
        )
    numbers = column.as_number().numbers()
    return _numbers_as_times(column, numbers) or Times(column, numbers, None)


def _possible_times(column: RawColumn, may_hold_numbers: bool) -> Times | None:
    if (times := _written_dates(column)) or not may_hold_numbers:
        return times
    with suppress(PacboundError):  # a column that cannot be read is refused, or noted, where it is used
        return _numbers_as_times(column, column.as_number().numbers())
    return None


def find_times(columns: Iterable[RawColumn], by_name: bool = True) -> list[Times]:
    """The date columns that are named as the row's own time, and then those that the rows are ordered by."""
    named, ordered = [], []
    for column in columns:
        words = words_of(column.name) if by_name else ""
        is_named_so = bool(_OWN_TIME.fullmatch(words))
        may_hold_numbers = is_named_so or bool(_ANY_TIME.fullmatch(words))
        times = _possible_times(column, may_hold_numbers) if column.rows >= MIN_ROWS else None
        if times is not None and is_named_so and times.is_known.any():
            named.append(times)
        elif times is not None and times.is_ordered():
            ordered.append(times)
    return named + ordered


def from_parts(columns: Iterable[RawColumn]) -> Times | None:
    """The dates in columns called year, month and day, if the rows are in their order."""
    by_name = {column.name.strip().casefold(): column for column in columns}
    if not by_name.keys() >= {"year", "month", "day"} or by_name["day"].rows < MIN_ROWS:
        return None
    with suppress(PacboundError):
        year, month, day = (by_name[part].as_number().numbers() for part in ("year", "month", "day"))
        times = Times(by_name["day"], 10_000 * year + 100 * month + day, None)
        return times if times.is_ordered() else None
    return None


class _Arrangements:
    """Exact chances for a sequence of true and false values, of which every order is equally likely."""

    def __init__(self, length: int, random: "np.random.Generator") -> None:
        self.log_factorials = np.concatenate([[0.0], np.cumsum(np.log(np.arange(1, length + 1)))])
        self.random = random

    def log_choose(self, n: int, k: int | NDArray[np.intp]) -> Floats:
        """Minus infinity where k is not between 0 and n."""
        inside = np.clip(k, 0, n)
        ways = self.log_factorials[n] - self.log_factorials[inside] - self.log_factorials[n - inside]
        return np.where(inside == k, ways, -np.inf)

    def log_p_of_runs(self, values: Mask) -> float:
        """The chance of this few runs of equal values (Wald and Wolfowitz 1940)."""
        true, false = int(np.count_nonzero(values)), int(np.count_nonzero(~values))
        changes = np.arange(1, np.count_nonzero(values[1:] != values[:-1]) + 1)
        # With c changes, the value that comes first has c // 2 + 1 runs and the other has (c - 1) // 2 + 1.
        ways = [
            self.log_choose(first - 1, changes // 2) + self.log_choose(other - 1, (changes - 1) // 2)
            for first, other in ((true, false), (false, true))
        ]
        return _log_sum(np.concatenate(ways)) - float(self.log_choose(len(values), true))

    def log_p_of_halves(self, left: int, right: int, true_on_left: int, true: int) -> float:
        """Fisher's exact test of two stretches. Ties are broken at random, which makes the p-value uniform."""
        expected = true * left // (left + right)
        reach = abs(true_on_left - expected) + 10 * isqrt(left + right)  # the chance beyond is far below rounding
        possible = np.arange(max(0, true - right, expected - reach), min(left, true, expected + reach) + 1)
        ways = self.log_choose(left, possible) + self.log_choose(right, true - possible)
        distances = np.abs(possible * (left + right) - true * left)
        observed = abs(true_on_left * (left + right) - true * left)
        tied = ways[distances == observed] + log(1 - self.random.random())
        return _log_sum(np.concatenate([ways[distances > observed], tied])) - float(self.log_choose(left + right, true))

    def log_p_of_stretches(self, values: Mask, stretches: int) -> float:
        """Compares the halves of each stretch, and combines the p-values by Fisher's method.

        Given each stretch's count, the p-values are independent and uniform. So minus the sum of their logarithms
        has a gamma distribution, whose tail is the Poisson sum below.
        """
        edges = len(values) * np.arange(2 * stretches + 1) // (2 * stretches)
        counts = np.add.reduceat(values, edges[:-1], dtype=np.intp).reshape(-1, 2).tolist()
        sizes = np.diff(edges).reshape(-1, 2).tolist()
        total = -sum(
            self.log_p_of_halves(left, right, true[0], sum(true))
            for (left, right), true in zip(sizes, counts, strict=True)
        )
        terms = np.arange(stretches)
        return _log_sum(terms * log(max(total, 1e-300)) - self.log_factorials[terms]) - total


def _log_sum(logarithms: Floats) -> float:
    largest = logarithms.max()
    return float(largest + np.log(np.exp(logarithms - largest).sum()))


def _indicators(target: NDArray[np.number]) -> Iterator[Mask]:
    """Whether each row has one of the commonest labels, or for numbers, whether it is above each quartile."""
    if target.dtype.kind == "f":
        quartiles = np.quantile(target, [0.25, 0.5, 0.75], method="lower")
        thresholds = np.unique(np.minimum(quartiles, np.max(target, where=target < target.max(), initial=-np.inf)))
        yield from (target > each for each in thresholds[np.isfinite(thresholds)])
        return
    counts = np.bincount(target)
    commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    # Of two labels, either says all that there is to say.
    tested = commonest[:_MAX_TESTED_LABELS] if len(commonest) > 2 else commonest[1:]
    yield from (target == label for label in tested)


def _by_group(times: Floats, indicators: list[Mask], groups: UnitCodes) -> tuple[Floats, list[Mask]]:
    """Each group's earliest time, and whether its mean of each indicator is above each quartile of those means.

    One row of each group would also give a valid test, but its noise hides what a bound on group means depends on.
    """
    sizes = np.bincount(groups)
    starts = np.full(len(sizes), np.inf)
    np.minimum.at(starts, groups, times)
    return starts, [above for each in indicators for above in _indicators(np.bincount(groups, each) / sizes)]


def are_dependent(
    times: Floats, target: NDArray[np.number], log_alpha: float, seed: int, groups: UnitCodes | None = None
) -> bool:
    """If the rows, or the groups, are independent and identically distributed, this has a chance of at most alpha.

    `target` holds the codes of labels, or floats. Half of alpha goes to the runs, which show dependence between
    neighbours, and half to the stretches, which show drift and days that differ.
    """
    indicators = list(_indicators(target))
    if groups is not None:
        times, indicators = _by_group(times, indicators, renumbered(groups))
    random = np.random.default_rng([seed, 1])  # not the stream that splits the rows
    order = random.permutation(len(times))
    order = order[np.argsort(times[order], kind="stable")]
    chances = _Arrangements(len(times), random)
    scales = [2**halvings for halvings in range(_MAX_HALVINGS + 1) if 2 * _MIN_STRETCH * 2**halvings <= len(times)]
    for values in (each[order] for each in indicators):
        log_share = log_alpha - log(2 * len(indicators))
        if chances.log_p_of_runs(values) <= log_share:
            return True
        if any(chances.log_p_of_stretches(values, each) <= log_share - log(len(scales)) for each in scales):
            return True
    return False
