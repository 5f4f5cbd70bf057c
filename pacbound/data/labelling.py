"""From a table to examples: which values the label takes, and how the other columns are read."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from flint import fmpq

from pacbound.data import cells
from pacbound.data.columns import Column, RawColumn, Rows
from pacbound.data.dataset import Dataset, Labels
from pacbound.data.examples import examples_of
from pacbound.data.independence.find import Independence
from pacbound.data.labels import NO_LABEL, Matched, find_label, match_labels, unlabelled_notes
from pacbound.data.schema import ColumnKind
from pacbound.data.table import Names, Table
from pacbound.data.unit_options import UnitOptions
from pacbound.errors import PacboundError, unknown
from pacbound.result import Record
from pacbound.spelling import option

MAX_LABELS = 100
_BY_DEFAULT, _USUAL_DELTA = UnitOptions(), fmpq(1, 20)


@dataclass(frozen=True)
class ColumnSummary(Record):
    name: str
    kind: str
    missing: int
    categories: int | None


class Labelled(NamedTuple):
    examples: Dataset
    is_settled: bool  # the user or the spelling, and not the data, says which label is positive
    is_one_vs_rest: bool
    notes: list[str]
    unlabelled: int  # the rows that were left out for having no label
    independence: Independence
    rows: Rows  # of the table, for each example


class _Target(NamedTuple):
    labels: tuple[str, ...]
    y: Labels
    is_settled: bool
    is_one_vs_rest: bool = False


def summary_of(column: Column) -> ColumnSummary:
    missing = 0 if column.missing is None else int(column.missing.sum())
    categories = len(column.levels) if column.kind == ColumnKind.CATEGORY else None
    return ColumnSummary(column.name, column.kind.value, missing, categories)


def _with_opposite(matched: Matched) -> Matched:
    """A lone yes implies a no."""
    word = cells.loose(matched.labels[0])
    if len(matched.labels) > 1 or word not in cells.OPPOSITE:
        return matched
    if word in cells.FALSE:
        return matched._replace(labels=(*matched.labels, cells.OPPOSITE[word]))
    truth = np.where(matched.truth == NO_LABEL, NO_LABEL, 1)
    return matched._replace(labels=(cells.OPPOSITE[word], *matched.labels), truth=truth)


def _against_the_rest(matched: Matched, wanted: int, is_settled: bool) -> _Target:
    name = matched.labels[wanted]
    others = [label for code, label in enumerate(matched.labels) if code != wanted]
    y = np.where(matched.truth == NO_LABEL, NO_LABEL, matched.truth == wanted)
    if len(others) == 1:
        return _Target((others[0], name), y, is_settled)
    return _Target((f"not {name}", name), y, is_settled, is_one_vs_rest=True)


def _blanks_as_the_rest(matched: Matched) -> _Target | None:
    """A column of ticks, whose blank cells the user has declared to be values."""
    ticks = [code for code, label in enumerate(matched.labels) if label]
    if len(matched.labels) != 2 or len(ticks) != 1:
        return None
    name = matched.labels[ticks[0]]
    y = np.where(matched.truth == NO_LABEL, NO_LABEL, matched.truth == ticks[0])
    return _Target((f"not {name}", name), y, is_settled=True, is_one_vs_rest=True)


def _refuse_one_label(column: RawColumn, matched: Matched) -> None:
    if len(matched.labels) > 1 or column.options.as_given:
        return
    remedy = f"name another column with {option('label')}"
    if blanks := int(np.count_nonzero(matched.truth == NO_LABEL)):
        remedy = f"if its {blanks:,} blank cell(s) are the other label, give {option('not_missing', '')}"
    raise PacboundError(
        f"the column {column.name!r} has only one label, {matched.labels[0]!r:.40}, and one class leaves nothing to "
        f"learn; {remedy}, or give {option('as_given', True)} to certify the constant rule"
    )


def _target(column: RawColumn, matched: Matched, positive: object) -> _Target:
    if not matched.labels:
        raise PacboundError(f"the label column {column.name!r} is empty; name another with {option('label')}")
    _refuse_one_label(column, matched)
    if ticked := _blanks_as_the_rest(matched):
        return ticked
    matched = _with_opposite(matched)
    labels = matched.labels
    if positive is not None:
        wanted = find_label(labels, cells.spell_value(positive))
        if wanted is None:
            raise unknown(f"value in {column.name!r} for {option('positive')} called", str(positive), labels)
        return _against_the_rest(matched, wanted, is_settled=True)
    if len(labels) > MAX_LABELS:
        raise PacboundError(
            f"the label column {column.name!r} has {len(labels):,} different values, and the limit is "
            f"{MAX_LABELS}; name another with {option('label')}, or one value with {option('positive')}"
        )
    if len(labels) == 1:
        return _against_the_rest(matched, 0, is_settled=False)
    words = [cells.loose(label.replace(",", ".")) for label in labels]
    is_false_and_true = (
        len(words) == 2 and cells.is_boolean(words) and [w in cells.TRUE for w in words] == [False, True]
    )
    return _Target(labels, matched.truth, is_settled=is_false_and_true)


def _lone_label_notes(column: RawColumn, target: _Target, examples: Dataset) -> list[str]:
    counts = examples.counts()
    rarest = int(counts.argmin())
    if counts[rarest] != 1 or len(counts) <= 2:
        return []
    where = column.quote(target.labels[rarest], int(np.argmax(target.y == rarest)))
    return [f"the label {where} occurs only once; check that row"]


def labelled(
    table: Table,
    label: RawColumn,
    positive: object,
    ignore: Names,
    categorical: Names,
    seed: int,
    unit_options: UnitOptions = _BY_DEFAULT,
    delta: fmpq = _USUAL_DELTA,
) -> Labelled:
    """`delta` is the certificate's, of which the test of time order takes a share."""
    matched = match_labels(label)
    target = _target(label, matched, positive)
    has_label = target.y != NO_LABEL
    found = examples_of(
        table, label, target.y, has_label, target.labels, ignore, categorical, seed, unit_options, delta
    )
    notes = [*found.notes, *matched.notes, *unlabelled_notes(found.unlabelled)]
    notes += _lone_label_notes(label, target, found.dataset)
    return Labelled(
        found.dataset, target.is_settled, target.is_one_vs_rest, notes, found.unlabelled, found.independence, found.rows
    )
