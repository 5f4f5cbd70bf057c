"""The unit of independence of a table of examples, from what the table shows and what the user says."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from pacbound.data.columns import MISSING, RawColumn, Rows
from pacbound.data.counting import distinct
from pacbound.data.independence import copies, identifiers, time_order
from pacbound.data.independence.identifiers import Identifier, Names
from pacbound.data.independence.time_order import Times
from pacbound.data.raw_column import Counts
from pacbound.data.store import Mask
from pacbound.data.table import Table
from pacbound.data.unit_options import UnitOptions
from pacbound.data.units import UnitCodes, Units
from pacbound.errors import PacboundError
from pacbound.guarantees.delta import DeltaShare
from pacbound.guarantees.units import UnitKind
from pacbound.spelling import option

TIME_TEST_SHARE = fmpq(1, 100)  # of delta
_MAX_TIME_COLUMNS = 3
_LOG_CHANCE_OF_REFUSAL = log(1e-3)  # of independent rows. A refusal makes no claim, and so spends none of delta
_HEADINGS = 0.75  # the share of an identifier's values that a blank follows, if it has merged cells
_PANEL_FILL = 0.8  # the share of all pairs of a group and a day that a table has, if its groups occur every day


class Target(NamedTuple):
    """What is predicted, on the rows that are used."""

    y: NDArray[np.number]  # codes of labels, or floats
    labels: Sequence[str]  # none for numbers


class UnitColumns(NamedTuple):
    """The columns that the user's options name."""

    group: RawColumn | None
    time: RawColumn | None
    counts: RawColumn | None

    @classmethod
    def of(cls, table: Table, options: UnitOptions) -> "UnitColumns":
        group = options.group
        if group is None and not options.independent:
            group = table.declared_group
        given = {"group": group, "time": options.time, "count": options.count}
        return cls(*(None if name is None else table.find(name, option(key)) for key, name in given.items()))

    @property
    def by_parameter(self) -> dict[str, RawColumn | None]:
        return {"group": self.group, "time": self.time, "count": self.counts}

    def check_apart_from(self, column: RawColumn, role: str) -> None:
        for parameter, named in self.by_parameter.items():
            if named is column:
                raise PacboundError(
                    f"column {column.name!r} cannot serve as both {option(role)} and {option(parameter)}; name "
                    "another for one of them"
                )


def overriding() -> str:
    return f"{option('independent', True)} treats the rows as independent"


def group_units(group: Identifier, is_named: bool) -> Units:
    reason = f"Column {group.column.name!r} has {group.values:,} value(s) in {len(group.codes):,} rows"
    if group.missing:
        reason += f", and its {group.missing:,} row(s) with no value count as one group"
    if not is_named:
        reason += f", so it groups them. {option('group')} names another column, and {overriding()}"
    return Units(UnitKind.GROUP, group.column.name, group.groups, reason=f"{reason}.")


def day_units(times: Times, evidence: str | None, group: Identifier | None) -> Units:
    """`evidence` is None if the user named the column."""
    days, name = times.days(), times.column.name
    spans = f"spans {days.max() + 1:,} day(s)"
    if times.day_length is None:
        spans = f"has {days.max() + 1:,} value(s), each of which counts as a day"
    reason = f"Column {name!r} {spans}."
    if evidence:
        reason = f"{evidence} along column {name!r}, which {spans}. {overriding()}."
    return Units(UnitKind.DAY, name, days, reason=reason, fixed_groups=group.column.name if group else None)


def copy_units(codes: UnitCodes, evidence: str) -> Units:
    return Units(UnitKind.DISTINCT_ROW, None, codes, reason=f"{evidence}. {overriding()}.")


def depends_on_time(
    times: Times, values: NDArray[np.number], delta: fmpq, seed: int, groups: UnitCodes | None = None
) -> bool:
    alpha = DeltaShare().divided(1 / TIME_TEST_SHARE, "the test of time order").alpha(delta)
    is_known = times.is_known
    log_alpha = log(int(alpha.p)) - log(int(alpha.q))
    groups = None if groups is None else groups[is_known]
    return time_order.are_dependent(times.values[is_known], values[is_known], log_alpha, seed, groups)


def _recur_every_day(group: Identifier, times: Times) -> bool:
    is_known = times.is_known
    days, groups = times.take(is_known).days(), group.groups[is_known]
    day_count, group_count = int(days.max()) + 1, int(groups.max()) + 1
    needed = _PANEL_FILL * day_count * group_count
    return group_count < day_count and len(days) >= needed and len(distinct(days * group_count + groups)) >= needed


class FoundUnits(NamedTuple):
    units: Units
    rows: Rows  # of the table: those that are used, each as often as its count says
    notes: list[str]


class _TimeTest(NamedTuple):
    times: Times
    tested: Rows  # among the rows that are used
    passing: Identifier | None  # groups that come and go, of which each counts once in the test


@dataclass(frozen=True, eq=False)
class Independence:
    """What a table's columns say about the independence of some of its rows."""

    columns: Sequence[RawColumn]  # all that may identify or date a row, so not the label
    label: RawColumn | None
    rows: Rows
    named: UnitColumns
    options: UnitOptions

    @property
    def as_given(self) -> bool:
        return any(column.options.as_given for column in self.columns)

    @cached_property
    def _unnamed(self) -> list[RawColumn]:
        return [column for column in self.columns if column not in self.named]

    @cached_property
    def identifiers(self) -> list[Identifier]:
        found = identifiers.find_identifiers(self._unnamed, self.rows, by_name=not self.as_given)
        taken = {each.column for each in found}
        others = [] if self.as_given else [column for column in self._unnamed if column not in taken]
        return [*found, *filter(None, (identifiers.row_numbers(column, self.rows) for column in others))]

    @cached_property
    def possible_times(self) -> list[Times]:
        if self.options.independent:
            return []
        return time_order.find_times(self._unnamed, by_name=not self.as_given)

    @cached_property
    def described(self) -> list[RawColumn]:
        """The columns in which two copies of a row are alike."""
        return copies.describing([*self._unnamed, *filter(None, [self.label])], self.identifiers)

    @cached_property
    def group(self) -> Identifier | None:
        if self.named.group is not None:
            return identifiers.named_group(self.named.group, self.rows)
        repeating = identifiers.repeating(self.identifiers)
        if self.named.time is not None:  # it only limits the claim then, so crossed identifiers need no choice
            return min(repeating, key=lambda each: each.values, default=None)
        return identifiers.coarsest(repeating)

    def without_time(self, target: Target, repeated: Rows) -> Units:
        """Groups, or else distinct rows, or else rows. `repeated` lists each of `rows` as often as it counts."""
        if self.options.independent:
            return Units()
        if self.group is not None:
            return group_units(self.group, is_named=self.options.group is not None).take(repeated)
        if self.named.counts is None and (found := copies.find_copies(self.described, self.rows, *target)):
            return copy_units(*found)
        return Units()

    def _refuse_names_of_blocks(self, target: Target, seed: int) -> None:
        """A sheet with merged cells names a group only in its first row."""
        if self.options.independent or self.named.group is not None or self.named.time is not None:
            return
        for each in self.identifiers:
            if each.missing and _heads_blocks(each, target, seed):
                raise PacboundError(
                    f"column {each.column.name!r} seems to name each group only in its first row, as merged cells "
                    f"do; fill it in on every row, or give {option('independent', True)} if no row depends on another"
                )

    def _refuse_dates_in_parts(self, target: Target, seed: int) -> None:
        times = None if self.options.independent or self.as_given else time_order.from_parts(self._unnamed)
        if times is None or self.group is not None:
            return
        dated = times.take(self.rows)
        if time_order.are_dependent(dated.values, target.y, _LOG_CHANCE_OF_REFUSAL, seed):
            raise PacboundError(
                "the rows depend on each other along the columns year, month and day; join those into one column "
                f"of dates, or give {option('independent', True)} if the order of time says nothing about later use"
            )

    def _time_test(self, times: Times, repeated: Rows) -> _TimeTest | None:
        """None if the dates are too few, or the groups come first."""
        dated, group = times.take(self.rows), self.group
        if np.count_nonzero(dated.is_known) < time_order.MIN_ROWS or self.named.group is not None:
            return None
        if group is None or _recur_every_day(group, dated):
            return _TimeTest(times, repeated, None)
        tested = _first_day_rows(group, dated, repeated)
        return None if tested is None else _TimeTest(times, tested, group)

    def units(self, target: Target, repeated: Rows, times: Sequence[Times], delta: fmpq, seed: int) -> FoundUnits:
        """`times` are those of `possible_times` that count. The first on which the target depends gives the days."""
        rows = self.rows if isinstance(repeated, slice) else np.arange(self.columns[0].rows)[self.rows][repeated]
        if self.named.time is not None:
            return _by_day(time_order.named_times(self.named.time), rows, None, self.group)
        self._refuse_names_of_blocks(target, seed)
        if not times:
            self._refuse_dates_in_parts(target, seed)
        tests = [*filter(None, (self._time_test(each, repeated) for each in times[:_MAX_TIME_COLUMNS]))]
        evidence = f"The {'labels' if target.labels else 'targets'} depend on each other"
        for each, tested, passing in tests:
            own_delta = DeltaShare().divided(len(tests), "which column of dates").alpha(delta)
            groups = None if passing is None else passing.groups[tested]
            if depends_on_time(each.take(self.rows).take(tested), target.y[tested], own_delta, seed, groups):
                if passing is None:
                    found = _by_day(each, rows, evidence, self.group)
                else:
                    found = _by_first_day(each, rows, evidence, passing.column)
                break
        else:
            found = FoundUnits(self.without_time(target, repeated), rows, [])
        return found._replace(units=replace(found.units, time_was_tested=bool(tests)))


def _heads_blocks(identifier: Identifier, target: Target, seed: int) -> bool:
    """Whether the first row has a value, blanks follow most values, and the target depends on the value above it."""
    is_filled = identifier.codes != MISSING
    headings = np.count_nonzero(is_filled[:-1] & ~is_filled[1:])
    if not is_filled[0] or headings < max(2, _HEADINGS * np.count_nonzero(is_filled)):
        return False
    return time_order.are_dependent(np.cumsum(is_filled, dtype=np.float64), target.y, _LOG_CHANCE_OF_REFUSAL, seed)


def is_after_first_day(group: Identifier, times: Times) -> Mask:
    """The rows whose group has a row on an earlier day."""
    days, first_days = times.whole_days(), np.full(len(group.groups), np.inf)
    np.fmin.at(first_days, group.groups, days)
    is_later: Mask = days > first_days[group.groups]
    return is_later & np.not_equal(group.codes, MISSING)


def _first_day_rows(group: Identifier, times: Times, repeated: Rows) -> Counts | None:
    """The rows of each group's first day, for the test of time order. The table's end cuts off only later ones.

    None if the groups are few, or last so long that most rows come later: days could not then keep them apart.
    """
    rows = np.arange(len(group.groups))[repeated]
    first = rows[(times.is_known & ~is_after_first_day(group, times))[rows]]
    return first if 2 * len(first) > len(rows) and len(distinct(group.groups[first])) >= time_order.MIN_ROWS else None


def _by_first_day(times: Times, rows: Rows, evidence: str, group: RawColumn) -> FoundUnits:
    """Days, with each group kept to its first day, so that no group is on both sides of a split.

    The rows that are left out may be harder than the others, so the claim does not cover rows like them.
    """
    rows = np.arange(group.rows)[rows]
    is_later = is_after_first_day(Identifier.of(group, Names.PERSON, rows), times.take(rows))
    units, kept, notes = _by_day(times, rows[~is_later], evidence, None)
    if later := int(np.count_nonzero(is_later)):
        notes.append(
            f"left out {later:,} row(s) whose {group.name!r} also occurs on an earlier day; "
            f"{option('time', times.column.name)} keeps them"
        )
        scope = f"The claim covers only rows on the first day of their {group.name!r}; later ones may do worse."
        units = replace(units, reason=f"{scope} {units.reason}")
    return FoundUnits(replace(units, new_groups=group.name), kept, notes)


def _by_day(times: Times, rows: Rows, evidence: str | None, group: Identifier | None) -> FoundUnits:
    """A row with no date could belong to any day, so it is left out."""
    dated, notes = times.take(rows), []
    if not dated.is_known.any():
        raise PacboundError(f"column {times.column.name!r} has no dates; name another with {option('time')}")
    if undated := int(np.count_nonzero(~dated.is_known)):
        rows = np.arange(times.column.rows)[rows][dated.is_known]
        notes.append(f"left out {undated:,} row(s) with no value in {times.column.name!r}")
    return FoundUnits(day_units(times.take(rows), evidence, group), rows, notes)
