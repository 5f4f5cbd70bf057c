"""From a fitted rule to the result of `learn`: its certificate, what that assumes, and what else to say of it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from flint import fmpq

from pacbound.api.learn_data import TestRows
from pacbound.api.learned import LabelErrors, Learned, LedgerEntry
from pacbound.catalogue.learners import WEIGHING
from pacbound.data.dataset import Dataset, Sparsity
from pacbound.data.labelling import Labelled, summary_of
from pacbound.data.table import Table
from pacbound.exact.numbers import delta_notes
from pacbound.guarantees.certificate import Certificate, each_ratio
from pacbound.guarantees.delta import DeltaShare
from pacbound.guarantees.losses import Losses
from pacbound.guarantees.metrics import ERROR, Metric
from pacbound.guarantees.rounding import nearest, to_float
from pacbound.guarantees.sample_size import EVEN, LIKELY, sample_size
from pacbound.guarantees.training import Evidence, Holdout, LabelCounts, bound_learned_risk, excess_bound, losses_of
from pacbound.learners.fit import Fit, after_time_test, errors_by_label, held_out
from pacbound.learners.leakage import dominant_column
from pacbound.learners.objective import Classification, Objective
from pacbound.learners.regression import Regression
from pacbound.report.sentences import learn as sentences
from pacbound.report.sentences.guarantee import confidence
from pacbound.rules.model import Model
from pacbound.rules.rules import Lookup

LOPSIDED = 3  # times as many rows of the commonest label as of the rarest


class LearnOptions(NamedTuple):
    """What to prove."""

    delta: fmpq
    eps: fmpq | None  # in the metric's own units
    digits: int
    explain: bool
    balanced: bool = False
    costs: Mapping[int, fmpq] = {}  # by the label's position
    regression: Regression = Regression()


class Training(NamedTuple):
    table: Table
    labelled: Labelled
    examples: Dataset  # the rows that the learner was given, with the labels in the rule's order
    fit: Fit
    ran_out_of_time: bool
    seconds: dict[str, float]


def base_result(
    request: LearnOptions,
    training: Training,
    model: Model,
    tested: TestRows | None,
    certificate: Certificate,
    share: DeltaShare,
    statement: str,
) -> Learned:
    """The fields that are the same for labels and for a numeric target. `statement` has no last full stop."""
    examples, whole_table = training.examples, training.labelled.examples
    units = tested.units if tested else examples.units
    with_label, unlabelled = whole_table.m, training.labelled.unlabelled
    if tested and tested.unlabelled:
        with_label, unlabelled = len(tested.holdout.truth), tested.unlabelled
    notes = [*training.labelled.notes, *delta_notes(request.delta)]
    if isinstance(model.rule, Lookup):
        notes.append(sentences.holds_training_rows())
    if training.ran_out_of_time:
        notes.append(sentences.out_of_time())
    return Learned(
        class_name=model.class_name,
        label=model.label,
        labels=model.labels,
        rows=examples.m,
        features=examples.d,
        rule=model.text(),
        tests=model.rule.size,
        certificate=certificate,
        unit_reason=units.reason if units.kind != whole_table.units.kind else whole_table.units.reason,
        ledger=tuple(LedgerEntry(each.name, each.bits) for each in share.ledger()),
        curve=training.fit.curve,
        rows_without_label=training.labelled.unlabelled,
        table=training.table.description,
        columns=tuple(map(summary_of, whole_table.features)),
        seconds=training.seconds,
        statement=sentences.with_scope(statement, with_label, 0 if certificate.vacuous else unlabelled),
        confidence=confidence(request.delta),
        rows_fitted=training.fit.rows_fitted or examples.m,
        model=model,
        notes=(*notes, *(tested.notes if tested else ())),
    )


def summarise(request: LearnOptions, training: Training, model: Model, tested: TestRows | None) -> Learned:
    examples, fit, delta, digits = training.examples, training.fit, request.delta, request.digits
    counts = errors_by_label(fit.rule, examples)
    is_optimal = fit.optimal or not any(counts.errors)
    excess_theorem, excess = _excess(request, training) if is_optimal else (None, None)

    labels = model.labels
    if tested and tested.holdout.truth.max() == len(labels):
        labels += ("not seen in training",)
    objective = Classification.of(len(labels), request.balanced, request.costs)
    metric, units = objective.metric, tested.units if tested else examples.units
    evidence = tested.holdout if tested else fit.evidence()
    earlier = None if tested and tested.is_file else worse_earlier_days(training, evidence, objective, delta)
    evidence = earlier or evidence
    losses = losses_of(evidence, counts, metric, delta)
    assumes_complete = excess is not None or (not isinstance(evidence, Holdout) and evidence.assumes_complete)
    assumptions = sentences.assumptions(units, is_held_out=tested is not None, assumes_complete=assumes_complete)
    certificate = bound_learned_risk(evidence, losses, delta, digits, assumptions)
    at_most = metric.scale.value_of(certificate.bound.rational())

    meets_eps = None if request.eps is None else bool(at_most <= request.eps)
    even, likely = _test_sizes(request, metric, evidence, counts) if meets_eps is False else (None, None)
    cost = {"value": nearest(losses.value, digits), "at_most": to_float(at_most, digits, up=True)}
    statement = sentences.statement(certificate, model.label, metric, cost["at_most"] if request.costs else None)
    if is_optimal:
        training = training._replace(ran_out_of_time=False)
    return replace(
        base_result(request, training, model, tested, certificate, each_ratio(losses, evidence.share), statement),
        positive=model.labels[1] if len(model.labels) == 2 else None,
        errors=sum(counts.errors),
        baseline_errors=examples.m - max(counts.rows),
        by_label=tuple(map(LabelErrors, model.labels, *counts)),
        optimal=is_optimal,
        costs=_costs(request, model.labels),
        mean_cost=cost if request.costs else None,
        explanation=sentences.derivation(evidence, losses, certificate, labels, digits) if request.explain else (),
        excess=excess,
        excess_theorem=excess_theorem,
        test={"rows": len(tested.holdout.truth), "errors": _errors(tested.holdout)} if tested else None,
        meets_eps=meets_eps,
        rows_needed=even,
        rows_likely_enough=likely,
        remarks=(
            *fit.remarks,
            *sentences.few_units(certificate, evidence.share.alpha(delta)),
            *([sentences.worse_on_earlier_days()] if earlier else []),
            *_remarks(training, model, counts, objective, tested is not None),
        ),
        is_from_earlier_days=earlier is not None,
        held_out_errors=_errors(evidence) if isinstance(evidence, Holdout) else None,
    )


def worse_earlier_days(training: Training, evidence: Evidence, objective: Objective, delta: fmpq) -> Holdout | None:
    """The rule's answers on the earlier days, if their loss is above the bound from the last days.

    The table then shows that its days are not alike, and the bound is computed from the earlier ones. Some of them
    trained the rule, so that bound holds only because it is the larger of the two.
    """
    if not isinstance(evidence, Holdout) or not training.examples.order.is_by_time:
        return None
    examples, order = training.examples, training.examples.order
    is_split_off = examples.m < training.labelled.examples.m
    days = examples if is_split_off else examples.take(order.prefix(order.trainable))
    if not days.m:
        return None
    earlier = replace(held_out(training.fit.rule, days), share=evidence.share)
    return earlier if is_contradicted(evidence, earlier, objective, delta) else None


def is_contradicted(last: Holdout, earlier: Holdout, objective: Objective, delta: fmpq) -> bool:
    """Whether the earlier days' loss, and their bound too, are above the bound from the last days."""
    return min(objective.loss(earlier), objective.bound(earlier, delta)) > objective.bound(last, delta)


def _errors(holdout: Holdout) -> int:
    return int((holdout.truth != holdout.predicted).sum())


def _costs(request: LearnOptions, labels: tuple[str, ...]) -> dict[str, float] | None:
    if not request.costs:
        return None
    return {label: float(request.costs.get(position, 1)) for position, label in enumerate(labels)}


def _excess(request: LearnOptions, training: Training) -> tuple[str | None, float | None]:
    """For an optimal rule: the theorem, and the bound on its distance from the best in its class."""
    if not training.fit.exact_class:
        return None, None
    alpha = after_time_test(training.examples.units).alpha(request.delta)
    theorem, excess = excess_bound(training.fit.exact_class, training.examples.m, alpha, request.digits)
    return theorem, excess.double(up=True)


def _test_sizes(
    request: LearnOptions, metric: Metric, evidence: Evidence, counts: LabelCounts
) -> tuple[int | None, int | None]:
    """The units of a fresh test that would certify this rule's target with 50% and 80% power.

    That test has one rule, and so all of delta. The loss that was observed is taken to be the true one.
    """
    assert request.eps is not None
    if isinstance(evidence, Holdout):
        observed = evidence.countings(metric)[0]
    else:
        observed = Losses.of_counts(counts.errors, counts.rows, metric)
    target = metric.scale.loss_of(request.eps)
    even, likely = (
        sample_size(observed, DeltaShare(), request.delta, target, each, above=1) for each in (EVEN, LIKELY)
    )
    return even, likely


def _remarks(
    training: Training, model: Model, counts: LabelCounts, objective: Classification, is_tested_apart: bool
) -> Iterator[str]:
    examples, fit = training.examples, training.fit
    is_named = fit.class_name is None
    if is_named and not is_tested_apart and examples.units.codes is None and examples.sparsity != Sparsity.NONE:
        yield sentences.sparse_columns()
    if objective.metric is ERROR and (rare := _neglected_label(counts)) is not None:
        needs_auto = is_named and model.class_name not in WEIGHING
        yield sentences.rare_label(model.labels[rare], counts.errors[rare], counts.rows[rare], needs_auto)
    if column := dominant_column(examples, fit.rule, objective.weights(examples)):
        yield sentences.possible_leak(column, model.label)


def _neglected_label(counts: LabelCounts) -> int | None:
    """The rarest label, if the rule does little for it, and so little better than ignoring it."""
    rows, errors, label = min((*each, label) for label, each in enumerate(zip(*counts, strict=True)) if each[0])
    commonest = max(counts.rows)
    barely_helps = 2 * sum(counts.errors) > sum(counts.rows) - commonest
    return label if commonest >= LOPSIDED * rows and barely_helps and 3 * errors >= rows else None
