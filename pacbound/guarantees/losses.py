"""A metric's observed values, one for each independent unit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from flint import fmpq

from pacbound.guarantees.auc import Discordance
from pacbound.guarantees.gaffke.histogram import Floats, Histogram
from pacbound.guarantees.metrics import AUC, ERROR, Answers, Metric
from pacbound.guarantees.units import ROWS, Grouping, Mask, UnitKind, Values

Sample: TypeAlias = Histogram | Discordance


@dataclass(frozen=True, eq=False)
class Losses:
    """What a rule did on units that played no part in making it."""

    metric: Metric
    samples: tuple[Sample, ...]  # one for each of the metric's ratios
    rows: int  # that count towards any of them
    errors: int | None  # among those rows; None unless every row's loss is 0 or 1
    units: int  # that hold such a row
    unit: UnitKind = UnitKind.ROW
    unit_column: str | None = None
    new_groups: str | None = None  # as in `Grouping`

    @classmethod
    def of(cls, metric: Metric, truth: Answers, predicted: Answers, grouping: Grouping = ROWS) -> "Losses":
        masks = (counts(truth, predicted) for counts in metric.counts)
        return cls.of_values(metric, metric.loss(truth, predicted), grouping, masks)

    @classmethod
    def of_values(
        cls, metric: Metric, values: Values, grouping: Grouping = ROWS, masks: Iterable[Mask] = ()
    ) -> "Losses":
        """From each row's loss. Each mask marks the rows that count towards one ratio, such as those of a slice."""
        samples, counted = [], np.zeros(len(values), bool)
        for mask in masks:
            samples.append(_ratio(values, mask, grouping, metric.slack))
            counted |= mask
        if samples:
            values, grouping = values[counted], grouping.take(counted)
        else:
            samples.append(Histogram.of(*grouping.means(values, metric.slack)))
        units = grouping.count(len(values))
        return cls(
            metric,
            tuple(samples),
            len(values),
            _errors(values),
            units,
            grouping.kind,
            grouping.column,
            grouping.new_groups,
        )

    @classmethod
    def of_counts(cls, errors: Sequence[int], rows: Sequence[int], metric: Metric = ERROR) -> "Losses":
        """From independent rows, given the errors and rows of each label. A metric with one mean pools the labels."""
        counts = zip(errors, rows, strict=True) if metric.counts else [(sum(errors), sum(rows))]
        samples = tuple(Histogram.of_errors(*each) for each in counts)
        return cls(metric, samples, sum(rows), sum(errors), sum(rows))

    @classmethod
    def of_ranking(cls, is_positive: Mask, scores: Floats) -> "Losses":
        """For the AUC, from independent rows."""
        sample = Discordance.of(scores[is_positive], scores[~is_positive])
        return cls(AUC, (sample,), len(scores), None, len(scores))

    @property
    def risk(self) -> float:
        """The observed risk, from 0 to 1."""
        return float(self.metric.risk([fmpq(*each.mean.as_integer_ratio()) for each in self.samples], up=False))

    @property
    def value(self) -> float:
        """The observed value, in the metric's own units."""
        best, worst = self.metric.scale
        return float(best) + self.risk * float(worst - best)


def _errors(values: Values) -> int | None:
    if values.dtype != bool and not np.all((values == 0) | (values == 1)):
        return None
    return int(np.count_nonzero(values))


def _ratio(values: Values, counts: Mask, grouping: Grouping, slack: float) -> Histogram:
    """For each unit, the mean over its rows of the loss where it counts, and the share of its rows that count."""
    if grouping.codes is None:
        return Histogram.of(values[counts], slack)
    numerators, denominators = grouping.means(values * counts, slack), grouping.means(counts)
    return Histogram.of_ratio(
        numerators.values.astype(np.float64),
        denominators.values.astype(np.float64),
        numerators.slack + denominators.slack,
    )
