"""The default learner: many rules whose certificates hold together, and the shortest of those that are nearly best.

Since they hold together, nothing in this file can make a certificate false by the way that it chooses among them.
"""

from contextlib import suppress
from dataclasses import replace
from math import inf, isfinite
from typing import NamedTuple

import numpy as np
from flint import fmpq

from pacbound.clock import Clock
from pacbound.data.dataset import Dataset, Sparsity
from pacbound.guarantees.metrics import ERROR
from pacbound.guarantees.training import Holdout, Occam
from pacbound.learners.features.binning import OutOfTime
from pacbound.learners.fit import CurvePoint, Fit, after_time_test, errors_by_label, held_out, untested
from pacbound.learners.nested_holdout import OCCAM, Split, nested_splits, shares
from pacbound.learners.objective import Classification, Objective, estimated_risk
from pacbound.learners.occam import ShortRule, description_of, short_rules
from pacbound.learners.regression import Regression
from pacbound.rules.rules import Rule, Tree

MAX_TESTS = 50
MAX_TESTING_ROWS = 150_000  # past which a sample of the rows picks the few rules that the rest will test
SAMPLED_ROWS = 40_000
MAX_OCCAM_ROWS = 2000  # on more, the splits find the same short rules, and certify them more tightly
FEW_UNITS = 12  # on fewer, even a perfect rule is not certified below a third
USUAL_DELTA = fmpq(1, 20)
QUICK_EFFORT = 0.1  # annealing is most of a small fit's time, and its later moves seldom change the rule that wins


class Candidate(NamedTuple):
    rule: Rule
    evidence: Holdout | Occam
    estimate: float  # of its certificate, to choose by
    rows_fitted: int | None = None  # None for all

    @property
    def holdout(self) -> Holdout:
        assert isinstance(self.evidence, Holdout)
        return self.evidence


def fit_auto(examples: Dataset, objective: Objective, delta: fmpq, clock: Clock, max_tests: int = MAX_TESTS) -> Fit:
    candidates, curve, units = [_constant(examples, objective, delta)], [], examples.order.count
    for split in nested_splits(examples, objective, max_tests, clock):
        tested = _tested_rules(split, examples, objective, delta, clock)
        if _has_few_units(examples):
            tested = [each._replace(estimate=objective.loss(each.holdout)) for each in tested]
        tested = _nearly_best(tested, objective, units)
        holdout = min(tested, key=lambda each: each.estimate).holdout
        curve.append(CurvePoint(split.rows_fitted, objective.loss(holdout), objective.bound(holdout, delta)))
        candidates = _nearly_best(candidates + tested, objective, units)  # each holds its answers on every test row
    if _has_occam_bound(examples, objective) and examples.sparsity == Sparsity.NONE and examples.m <= MAX_OCCAM_ROWS:
        assert isinstance(objective, Classification)
        with suppress(OutOfTime):
            for rule in short_rules(examples, max_tests, clock, objective.effort):
                if rule.size <= max_tests:
                    candidates.append(_by_description(rule, examples, delta))
    best = shortest_of_best(candidates, objective, units)
    name = objective.class_name(best.rule)
    return Fit(best.rule, lambda: best.evidence, class_name=name, rows_fitted=best.rows_fitted, curve=tuple(curve))


def default_rule(examples: Dataset, clock: Clock, balanced: bool = False) -> Rule:
    """The rule of `learn` with no other option, but with less annealing, for callers that fit many times."""
    if examples.is_regression:
        return fit_auto(examples, Regression(), USUAL_DELTA, clock).rule
    objective = replace(Classification.of(len(examples.labels), balanced), effort=QUICK_EFFORT)
    return fit_auto(examples, objective, USUAL_DELTA, clock).rule


def _nearly_best(candidates: list[Candidate], objective: Objective, units: int) -> list[Candidate]:
    best = min(each.estimate for each in candidates)
    if isfinite(best):
        return [each for each in candidates if each.estimate <= best + objective.margin(best, units)]
    # With too few units for any bound, the observed loss still tells a useful rule from a constant.
    losses = [objective.loss(each.evidence) if isinstance(each.evidence, Holdout) else inf for each in candidates]
    return [each for each, loss in zip(candidates, losses, strict=True) if loss == min(losses)]


def shortest_of_best(candidates: list[Candidate], objective: Objective, units: int) -> Candidate:
    return min(_nearly_best(candidates, objective, units), key=lambda each: (each.rule.size, each.estimate))


def _has_few_units(examples: Dataset) -> bool:
    """Whether the groups or days are too few for any useful bound. The observed loss then chooses a useful rule."""
    order = examples.order
    can_test = order.count - order.trainable if order.is_by_time else order.count
    return examples.units.codes is not None and can_test < FEW_UNITS


def _has_occam_bound(examples: Dataset, objective: Objective) -> bool:
    return objective.uses_occam and examples.units.codes is None


def _constant(examples: Dataset, objective: Objective, delta: fmpq) -> Candidate:
    """There is always time for this one. Its description names no column, so the columns need not be fixed."""
    rule = objective.constant(examples)
    if _has_occam_bound(examples, objective):
        assert isinstance(rule, Tree)
        return _by_description(rule, examples, delta)
    return Candidate(rule, untested(examples), objective.estimate(untested(examples), delta))


def _by_description(rule: ShortRule, examples: Dataset, delta: fmpq) -> Candidate:
    occam = description_of(examples, rule).within(after_time_test(examples.units) * shares(uses_occam=True)[OCCAM])
    losses = occam.losses(errors_by_label(rule, examples), ERROR)
    return Candidate(rule, occam, estimated_risk(losses, occam.share, delta))


def _tested_rules(split: Split, examples: Dataset, objective: Objective, delta: fmpq, clock: Clock) -> list[Candidate]:
    """Test the split's rules on all its test units. If time runs out, only the first are tested."""
    ranks = dict(zip(split.rules, range(1, len(split.rules) + 1), strict=True))
    rules = _finalists(split, examples, objective, delta) if examples.m > MAX_TESTING_ROWS else split.rules
    is_tested = np.zeros(examples.m, bool)
    is_tested[split.test_rows] = True
    truth, units = examples.y.compress(is_tested), examples.units.take(is_tested)
    candidates = []
    for rule in rules:
        # Predicting every row spares a copy of the table.
        predicted = rule.predict(examples.columns, examples.m).compress(is_tested)
        holdout = Holdout(split.share_of(ranks[rule]), truth, predicted, units)
        candidates.append(Candidate(rule, holdout, objective.estimate(holdout, delta), split.rows_fitted))
        if clock.expired():
            break
    return _with_earlier_days(candidates, examples, objective)


def _with_earlier_days(candidates: list[Candidate], examples: Dataset, objective: Objective) -> list[Candidate]:
    """With days as the unit, no rule is taken to be better than it was on the earlier days.

    A rule may owe its bound to something that is special to the last days, as when recent loans have not yet had time
    to default and "always no" looks right.
    """
    order = examples.order
    if not order.is_by_time:
        return candidates
    earlier = examples.take(order.prefix(order.trainable)).at_most(SAMPLED_ROWS)
    return [
        each._replace(estimate=max(each.estimate, objective.loss(held_out(each.rule, earlier)))) for each in candidates
    ]


def _finalists(split: Split, examples: Dataset, objective: Objective, delta: fmpq) -> list[Rule]:
    """The best rule, and the shortest that is nearly best, on a sample of the test rows. Each keeps its rank."""
    rows = split.test_rows
    # A few large units may fill the last rows, so with units the sample is spread over them all.
    step = 1 if examples.units.codes is None else max(len(rows) // SAMPLED_ROWS, 1)
    sample = examples.take(rows[::step][-SAMPLED_ROWS:])
    tried = []
    for rank, rule in enumerate(split.rules, 1):
        holdout = replace(held_out(rule, sample), share=split.share_of(rank))
        tried.append(Candidate(rule, holdout, objective.estimate(holdout, delta)))
    tried = _with_earlier_days(tried, examples, objective)
    chosen = min(tried, key=lambda each: each.estimate), shortest_of_best(tried, objective, examples.order.count)
    return list(dict.fromkeys(each.rule for each in chosen))
