"""Taking rows in a random order, and stopping once the target is proved or disproved."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np
from flint import fmpq

from pacbound.data.columns import RawColumn
from pacbound.data.independence.identifiers import named_group
from pacbound.data.labels import unlabelled_notes
from pacbound.data.options import Options, Source
from pacbound.data.splits import shuffled
from pacbound.data.table import Table, read_blocks
from pacbound.errors import PacboundError
from pacbound.evaluation import shares
from pacbound.evaluation.assumptions import assumptions_of
from pacbound.evaluation.columns import Roles, expected_names, find_roles
from pacbound.evaluation.files import can_be_shuffled
from pacbound.evaluation.inputs import read_results
from pacbound.evaluation.layout import pooled_models, possible_models
from pacbound.evaluation.options import CertifyOptions, TargetValue
from pacbound.evaluation.records import Certified, ColumnsTaken, TestedModel
from pacbound.evaluation.results import ModelResults, Results, find_shown
from pacbound.evaluation.streaming import StreamingLabels, StreamingScores, same_column
from pacbound.guarantees.certificate import Decision, independence, overall
from pacbound.guarantees.rounding import nearest
from pacbound.guarantees.sequential import StoppingRule
from pacbound.guarantees.units import UnitKind
from pacbound.spelling import option

RANDOM_ORDER = "the rows arrive in random order"


class _Watch:
    """Refuses a pipe's row that repeats the item that the user named, or that names a second model."""

    def __init__(self, roles: Roles) -> None:
        self.item, self.items = roles.item, set[str]()
        self.models: dict[RawColumn, set[str]] = {column: set() for column in possible_models(roles)}

    def check(self, block: Table) -> None:
        for column, names in self.models.items():
            names.update(filter(None, map(str.strip, same_column(block, column).texts())))
            if len(names) > 1:
                raise pooled_models(column)
        if self.item is None:
            return
        column = same_column(block, self.item)
        named_group(column, slice(None), "item")
        for row, text in enumerate(map(str.strip, column.texts())):
            if text in self.items:
                raise PacboundError(
                    f"item {text!r:.60} repeats on {column.place(row)}, and {option('sequential', True)} needs "
                    "independent rows; keep one row for each item"
                )
            self.items.add(text)


class _Gates:
    """A stopping rule for each model that is shown."""

    def __init__(self, names: Sequence[str], request: CertifyOptions, target: TargetValue, slack: float = 0.0) -> None:
        """Every model counts as tried, whether or not it is shown."""
        self.names, self.request, self.slack = names, request, fmpq(*slack.as_integer_ratio())
        self.tried, self.shown = request.count_tried(len(names)), find_shown(request.only, names)
        self.target, self.alpha = (
            target.risk(request.default_metric),
            shares.each_model(self.tried).alpha(request.delta),
        )
        self.restart([])

    def restart(self, rows: Sequence[Sequence[fmpq | None] | None]) -> None:
        self.rules = {model: StoppingRule(self.target, self.alpha, self.slack) for model in self.shown}
        self.totals = dict.fromkeys(self.shown, fmpq(0))
        self.counts = dict.fromkeys(self.shown, 0)
        self.fractional: set[int] = set()
        self.rows = 0
        for losses in rows:
            self.add(losses)

    def add(self, losses: Sequence[fmpq | None] | None) -> None:
        """None stands for a row with no label, or for a model that has no more rows."""
        if losses is None:
            return
        self.rows += 1
        for model, rule in self.rules.items():
            if (loss := losses[model]) is None:
                continue
            rule.add(loss)
            self.totals[model] += loss
            self.counts[model] += 1
            if loss.denominator != 1:
                self.fractional.add(model)

    @property
    def is_decided(self) -> bool:
        return overall(rule.decision for rule in self.rules.values()) is not Decision.UNDECIDED

    def _model(self, position: int) -> TestedModel:
        name, request = self.names[position], self.request
        rule, total = self.rules[position], self.totals[position]
        errors = None if position in self.fractional else int(total)
        mean = nearest(float(total / max(self.counts[position], 1)), request.digits)
        threshold = request.fixed_threshold
        passed = rule.decision is Decision.PASS
        decided_at = None if rule.decision is Decision.UNDECIDED else rule.losses.total()
        model = TestedModel(name, errors, None, None, passed, None, None, mean, None)
        return replace(
            model, cut=None if threshold is None else float(threshold), decision=rule.decision, decided_at=decided_at
        )

    def result(self, unlabelled: int, columns: ColumnsTaken, label: str | None, notes: Sequence[str]) -> Certified:
        request, tried = self.request, self.tried
        return replace(
            Certified.of(request, self.rows + unlabelled, tried, [self._model(each) for each in self.shown]),
            label=label,
            rows_without_label=unlabelled,
            columns=columns,
            ranked=len(self.names),
            assumptions=(independence(UnitKind.ROW), *assumptions_of(request, tried)),
            notes=tuple(notes),
        )


def _check_rows_are_units(results: Results) -> None:
    flag = option("sequential", True)
    if results.is_regression:
        raise PacboundError(f"{flag} tests an error or a mean score, and these predictions are numeric; leave it out")
    for grouping in (model.grouping for model in results.models):
        if grouping.kind is not UnitKind.ROW:
            cause = "rows are copied" if grouping.column is None else f"column {grouping.column!r} repeats"
            raise PacboundError(
                f"{cause}, and {flag} needs independent rows; keep one row for each {grouping.kind}, or leave out "
                f"{flag}, which a file that is complete does not need"
            )


def _shuffled_losses(model: ModelResults, seed: int) -> Iterator[fmpq]:
    """Models on the same items meet them in the same order."""
    losses = model.grouping.means(model.losses).values
    for loss in losses[shuffled(len(losses), seed)].astype(np.float64):
        yield fmpq(*loss.as_integer_ratio())


def _from_file(data: Source, options: Options, request: CertifyOptions, target: TargetValue) -> Certified:
    """The order of a file may be anything, such as the easiest first. Independent rows, once shuffled, are a stream."""
    results, request = read_results(data, options, request)
    _check_rows_are_units(results)
    is_exact = all(model.losses.dtype == bool for model in results.models)
    gates = _Gates([model.name for model in results.models], request, target, 0.0 if is_exact else request.scale.slack)
    for losses in zip_longest(*(_shuffled_losses(model, request.seed) for model in results.models)):
        gates.add(losses)
        if gates.is_decided:
            break
    result = gates.result(results.rows_without_label, results.columns, results.label, results.notes)
    return replace(result, unit_reason=f"The rows were shuffled by {option('seed', request.seed)}.")


def _run(blocks: Iterator[Table], stream: StreamingLabels | StreamingScores, gates: _Gates, watch: _Watch) -> int:
    """Feed the gates until they decide, and return how many rows were read."""
    read = 0
    for block in blocks:
        watch.check(block)
        for losses in stream.rows_of(block):
            read += 1
            gates.add(losses)
            if revised := stream.revised(thoroughly=gates.is_decided):
                gates.restart(revised)
            if gates.is_decided:
                return read
    if revised := stream.revised(thoroughly=True):
        gates.restart(revised)
    return read


def _from_pipe(data: Source, options: Options, request: CertifyOptions, target: TargetValue) -> Certified:
    flag = option("sequential", True)
    if not request.units.independent:
        raise PacboundError(
            f"{flag} needs the rows in random order, and a pipe cannot be shuffled; run the tasks in a random order, "
            f"as from shuf or random.shuffle, and give {option('independent', True)}, or give the results as a file"
        )
    if request.model is not None or request.units.count is not None:
        raise PacboundError(f"on a pipe, {flag} takes a row for each item and a column for each model; give a file")
    target.scale(request.default_metric)  # a target that is refused must not wait for a row
    blocks = read_blocks(data, options, expected_names(request), keep_spelling=True, row_by_row=True)
    first = next(blocks)
    roles = find_roles(first, request)
    names = tuple(column.name for column in roles.results)
    stream: StreamingLabels | StreamingScores
    if request.has_scores:
        stream = StreamingScores(roles, request.scale, request.missing_as_worst)
    else:
        stream = StreamingLabels(roles, request, options)
    gates = _Gates(names, request, target)
    unlabelled = _run(chain([first], blocks), stream, gates, _Watch(roles)) - gates.rows
    columns = ColumnsTaken(names, item=None if roles.item is None else roles.item.name)
    notes = (*roles.notes, *stream.notes(), *unlabelled_notes(unlabelled))
    result = gates.result(unlabelled, columns, None if roles.label is None else roles.label.name, notes)
    return replace(result, assumptions=(result.assumptions[0], RANDOM_ORDER, *result.assumptions[1:]))


def decide_early(data: Source, options: Options, request: CertifyOptions, target: TargetValue) -> Certified:
    return (_from_file if can_be_shuffled(data) else _from_pipe)(data, options, request, target)
