"""`predict`: a learned rule applied to a table."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from math import isfinite
from typing import Any, NamedTuple, Protocol, Unpack

import numpy as np
from numpy.typing import NDArray

from pacbound.api.arguments import read_path, read_switch
from pacbound.data.cells import fold
from pacbound.data.formats.files import is_file
from pacbound.data.options import Options, ReadingOptions, Source
from pacbound.data.table import Table
from pacbound.errors import PacboundError
from pacbound.report.sentences.tables import renamed_column
from pacbound.result import UNLISTED, Result
from pacbound.rules.label_types import LabelValue, typed
from pacbound.rules.leaves import label_shares, number_of_leaves
from pacbound.rules.linear import Linear, without_noise
from pacbound.rules.model import Model, PredictedPart
from pacbound.rules.regression import RegressionRule
from pacbound.rules.rules import DecisionList, Halfspace, Tree
from pacbound.rules.serialization import load
from pacbound.spelling import option


class HasModel(Protocol):
    """A result of `learn`."""

    @property
    def model(self) -> Model: ...


RuleSource = HasModel | str | os.PathLike[str]


@dataclass(frozen=True)
class Predictions(Result):
    rule: str
    rows: int
    predictions: tuple[Any, ...]  # labels as they were spelt, or for a numeric target floats
    column: str  # the name for the added column: `prediction`, unless the table has one
    text: Sequence[Sequence[str]] = field(metadata=UNLISTED, repr=False)  # a file's header and rows as written
    # The predictions in the label's own type, such as int or bool.
    values: tuple[LabelValue, ...] = field(default=(), metadata=UNLISTED, repr=False)
    low: tuple[float | None, ...] | None = None  # the ends of each row's interval; None where it has no end
    high: tuple[float | None, ...] | None = None
    scores: tuple[Any, ...] | None = None  # for each row a total or a share, or one for each label

    def as_dict(self) -> dict[str, Any]:
        return {key: value for key, value in super().as_dict().items() if value is not None}


class PredictedBlock(NamedTuple):
    """Some rows of the table, and what `predict` adds to them."""

    table: Table
    added: dict[str, NDArray[Any]]  # by the field of `Predictions`; a label is its position
    notes: list[str]


class PredictionStream(NamedTuple):
    """Predictions that are made as they are taken."""

    model: Model
    header: Sequence[str]
    added_names: Sequence[str]
    blocks: Iterator[PredictedBlock]


def model_of(rule: RuleSource) -> Model:
    model = getattr(rule, "model", None)
    return model if isinstance(model, Model) else load(read_path(rule, "rule"))


def _score_names(model: Model) -> list[str]:
    rule = model.rule
    if isinstance(rule, Linear) and not rule.has_pass_mark:
        return [f"score_{model.labels[score.label]}" for score in rule.scores]
    if isinstance(rule, Linear | Halfspace):
        return ["score"]
    if model.leaf_counts:
        return ["score"] if len(model.labels) == 2 else [f"score_{label}" for label in model.labels]
    if number_of_leaves(rule):
        raise PacboundError(f"this rule was saved without the counts that {option('scores')} needs; learn it again")
    if model.is_regression:
        raise PacboundError(f"this rule predicts a number, so rank by that and leave out {option('scores')}")
    raise PacboundError(
        f"{option('scores')} needs a tree, a decision list, or a rule that adds up a total; learn one by leaving out "
        f"{option('class_name')}"
    )


def _scores(model: Model, part: PredictedPart) -> NDArray[np.float64]:
    rule, rows = model.rule, len(part.answers)
    if isinstance(rule, Tree | DecisionList):
        shares = label_shares(rule, model.leaf_counts, part.features, rows)
        return without_noise(shares[:, 1] if len(model.labels) == 2 else shares)
    with np.errstate(all="ignore"):
        if isinstance(rule, Halfspace):
            return without_noise(rule.totals(part.features, rows))
        assert isinstance(rule, Linear)
        totals = rule.totals(part.features, slice(0, rows))
    return without_noise(totals[0] if rule.has_pass_mark else np.column_stack(totals))


def _block(model: Model, part: PredictedPart, with_scores: bool) -> PredictedBlock:
    added = {"predictions": part.answers}
    if isinstance(model.rule, RegressionRule) and model.interval:
        added["low"], added["high"] = model.interval.ends(part.answers, model.rule.limits)
    if with_scores:
        added["scores"] = _scores(model, part)
    return PredictedBlock(part.part.table, added, part.notes)


def _unused_name(wanted: str, header: Sequence[str]) -> str:
    taken = {*map(fold, header)}
    return next(name for name in chain([wanted], (f"{wanted}_{n}" for n in count(2))) if fold(name) not in taken)


def stream(rule: RuleSource, data: Source, options: Options, keep_text: bool, scores: bool) -> PredictionStream:
    """Reads the table's first part, so a fault in its header is raised here."""
    model = model_of(rule)
    wanted = ["prediction", *(("low", "high") if model.interval else ()), *(_score_names(model) if scores else ())]
    parts = model.predict(data, options, keep_text)
    first = next(parts)
    names = []
    for name in wanted:
        names.append(_unused_name(name, first.part.header))
        if names[-1] != name:
            first.notes.append(renamed_column(name, names[-1]))
    blocks = (_block(model, part, scores) for part in chain([first], parts))
    return PredictionStream(model, first.part.header, names, blocks)


def as_values(model: Model, key: str, added: NDArray[Any]) -> list[Any]:
    """One of a block's added arrays, as `Predictions` and JSON hold it."""
    values: list[Any] = added.tolist()
    if key == "predictions" and not model.is_regression:
        return [*map(model.labels.__getitem__, values)]
    if key in ("low", "high"):
        return [value if isfinite(value) else None for value in values]
    return values


def gathered(found: PredictionStream) -> Predictions:
    model = found.model
    lists: dict[str, list[Any]] = {}
    rows: list[Sequence[str]] = []
    notes: list[str] = []
    for block in found.blocks:
        for key, added in block.added.items():
            lists.setdefault(key, []).extend(as_values(model, key, added))
        rows += block.table.text[1:]
        notes += block.notes
    fields = {key: tuple(values) for key, values in lists.items()}
    values = fields["predictions"]
    if not model.is_regression:
        in_own_type = dict(zip(model.labels, typed(model.labels, model.label_type), strict=True))
        values = tuple(map(in_own_type.__getitem__, values))
    return Predictions(
        rule=model.text(),
        rows=len(values),
        column=found.added_names[0],
        text=[list(found.header), *rows] if rows else (),
        values=values,
        notes=tuple(notes),
        **fields,
    )


def predict(
    rule: RuleSource, data: Source, *, scores: bool = False, **reading_options: Unpack[ReadingOptions]
) -> Predictions:
    """Each row's label: as it was spelt in `predictions`, and in its own type in `values`.

    `rule` is a result of `learn`, or the path of a saved one. For a numeric target, `low` and `high` hold the ends of
    each row's interval. `scores` asks for a number to rank each row by: its total, or a label's share in its leaf.
    """
    options = Options.of(reading_options)
    return gathered(stream(rule, data, options, is_file(data), read_switch(scores, "scores")))
