"""The rows that the user keeps from the learner: a share of the table's units, or a test file."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
from flint import fmpq

from pacbound.api.arguments import read_path
from pacbound.data.dataset import Dataset
from pacbound.data.independence.find import Independence
from pacbound.data.independence.frame_index import index_columns
from pacbound.data.independence.overlap import held_out_rows
from pacbound.data.labels import unlabelled_notes
from pacbound.data.numeric_target import target_values
from pacbound.data.options import Options, Source
from pacbound.data.splits import RowNumbers
from pacbound.data.units import Units
from pacbound.errors import PacboundError
from pacbound.exact.numbers import Given, read_rate
from pacbound.guarantees.training import Holdout
from pacbound.learners.fit import after_time_test
from pacbound.rules.model import Model
from pacbound.spelling import option


class TestRows(NamedTuple):
    """A rule on the rows that the user kept from it. A label that training never saw has one more code."""

    holdout: Holdout
    units: Units
    unlabelled: int = 0
    notes: tuple[str, ...] = ()
    is_file: bool = False


def _is_same_file(first: object, second: object) -> bool:
    paths = [each for each in (first, second) if isinstance(each, str | os.PathLike) and os.path.isfile(each)]
    return len(paths) == 2 and Path(paths[0]).samefile(paths[1])


def check_files(data: Source, test: Source | None, save: object, holdout: Given | None) -> None:
    if holdout is not None and test is not None:
        raise PacboundError(f"{option('holdout')} and {option('test')} both give rows to certify on; give one of them")
    if data is test or _is_same_file(data, test) or _is_same_file(data, save) or _is_same_file(test, save):
        raise PacboundError(
            f"the training data, {option('test')} and {option('save')} must be different files; change one of them"
        )
    if isinstance(test, str | os.PathLike) and not os.path.exists(test):
        raise PacboundError(f"cannot read {test}: there is no such file; check the path of {option('test')}")
    if save is not None:
        from pacbound.rules.serialization import check_replaceable

        check_replaceable(read_path(save, "save"))


def split_off(examples: Dataset, holdout: Given | None) -> tuple[Dataset, Dataset | None]:
    """Return the units to learn from, and those that are held out."""
    if holdout is None:
        return examples, None
    training, unseen = holdout_rows(examples, holdout)
    return examples.take(training), examples.take(unseen)


def holdout_rows(examples: Dataset, holdout: Given) -> tuple[RowNumbers, RowNumbers]:
    """The training rows, and those of that share of the units."""
    fraction, order = read_rate(holdout, option("holdout"), "a fraction of the rows"), examples.order
    held = int((fraction * order.count + fmpq(1, 2)).floor())
    if not 0 < held < order.count:
        remedy = "choose a fraction nearer 0.5" if order.count > 1 else "it needs at least two"
        reason = f". {examples.units.reason}" if examples.units.reason else ""
        raise PacboundError(
            f"{option('holdout')} leaves no {examples.units.kind} on one side of {order.count}; {remedy}{reason}"
        )
    return order.holdout(held)


def on_test_file(
    model: Model,
    test: Source,
    options: Options,
    independence: Independence,
    units: Units,
    rest: int | None,
    limits: tuple[fmpq, fmpq] | None,
) -> TestRows:
    """Apply the rule to those rows of a test file that are independent of the training rows, whose `units` are given.

    `rest` is the label that any unknown value counts as, when one label is set against the rest. `limits` is the range
    of a numeric target.
    """
    truth, predicted, columns, notes = model.test(test, options, rest)
    if model.is_regression:
        has_label = is_known = ~np.isnan(truth)
        wanted = f"a value in {model.label!r}"
    else:
        has_label = truth >= 0
        is_known = has_label & (truth < len(model.labels))
        wanted = f"one of the labels {', '.join(model.labels)}"
    if not is_known.any():
        raise PacboundError(f"no row of {option('test')} has {wanted}; check the file")
    if model.is_regression:
        target_values(columns[model.label], limits)  # for its checks
    unlabelled = int(np.count_nonzero(~has_label))
    notes += unlabelled_notes(unlabelled)
    columns = {**index_columns(test, len(truth)), **columns}
    rows, own_units, overlap_notes = held_out_rows(independence, units, columns, has_label)
    holdout = Holdout(after_time_test(own_units), truth[rows], predicted[rows], own_units)
    return TestRows(
        holdout,
        own_units,
        unlabelled,
        tuple(f"{option('test')}: {each}" for each in notes + overlap_notes),
        is_file=True,
    )
