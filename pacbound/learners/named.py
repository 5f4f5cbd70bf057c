"""Fitting and certifying a class that the user has named, and its learning curve."""

from dataclasses import replace
from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np
from flint import fmpq

from pacbound.clock import Clock
from pacbound.data.dataset import Dataset, Sparsity
from pacbound.guarantees.metrics import is_wrong
from pacbound.guarantees.training import Evidence, bound_learned_risk, losses_of
from pacbound.learners.fit import (
    CurvePoint,
    Fit,
    Learner,
    after_time_test,
    errors_by_label,
    fit_named,
    held_out,
    untested,
    with_own_columns,
)
from pacbound.learners.objective import Classification

HELD_OUT = Fraction(1, 3)  # of the units, where the training rows cannot certify the rule
CURVE_FRACTIONS = (Fraction(1, 16), Fraction(1, 8), Fraction(1, 4), Fraction(1, 2), Fraction(2, 3))


class NamedClass(NamedTuple):
    name: str
    learner: Learner
    k: int
    objective: Classification
    is_settled: bool  # the user or the spelling says which label is positive

    def certifies_on_training_rows(self, examples: Dataset) -> bool:
        """Whether the conditions of the Occam and VC bounds hold."""
        has_fixed_columns = examples.sparsity == Sparsity.NONE
        return examples.units.codes is None and has_fixed_columns and self.objective.metric.loss is is_wrong

    def fit_all(self, examples: Dataset, clock: Clock) -> tuple[Fit, bool]:
        """Fit every row. Also return whether the rule takes the two labels in the other order."""
        training = examples
        if examples.sparsity != Sparsity.NONE and (own := with_own_columns(examples)).columns:
            training = own
        fit, side = fit_named(self.name, self.learner, training, self.k, clock, self.is_settled)
        is_flipped = side is not training
        if not self.certifies_on_training_rows(examples):
            return fit._replace(evidence=lambda: untested(examples), exact_class=None), is_flipped

        def evidence() -> Evidence:
            whole = fit.evidence()
            return replace(whole, share=after_time_test(examples.units) * whole.share)

        return fit._replace(evidence=evidence), is_flipped

    def fit_and_test(self, examples: Dataset, clock: Clock) -> tuple[Fit, bool]:
        """The same, but hold units out if the training rows cannot certify the rule."""
        if self.certifies_on_training_rows(examples) or examples.order.count < 2:
            return self.fit_all(examples, clock)
        order = examples.order
        training, unseen = map(examples.take, order.holdout(ceil(HELD_OUT * order.count)))
        fit, is_flipped = self.fit_all(training, clock)
        holdout = held_out(fit.rule, unseen.flipped() if is_flipped else unseen)
        return fit._replace(evidence=lambda: holdout, optimal=False, rows_fitted=training.m), is_flipped

    def learning_curve(self, examples: Dataset, delta: fmpq, clock: Clock) -> tuple[CurvePoint, ...]:
        """Fit ever more units. Each point has the certificate of its training rows, or else of the rest."""
        points, order = [], examples.order
        sizes = sorted({int(fraction * order.count) for fraction in CURVE_FRACTIONS} - {0})
        for done, size in enumerate(sizes):
            if clock.expired():
                break
            training, unseen = (examples.take(np.sort(rows)) for rows in (order.prefix(size), order.rest(size)))
            fit, is_flipped = self.fit_all(training, clock.share(1 / (len(sizes) - done)))
            if is_flipped:
                training, unseen = training.flipped(), unseen.flipped()
            holdout = held_out(fit.rule, unseen)
            evidence = fit.evidence() if self.certifies_on_training_rows(examples) else holdout
            losses = losses_of(evidence, errors_by_label(fit.rule, training), self.objective.metric, delta)
            eps = bound_learned_risk(evidence, losses, delta).eps
            points.append(CurvePoint(training.m, self.objective.loss(holdout), eps))
        return tuple(points)
