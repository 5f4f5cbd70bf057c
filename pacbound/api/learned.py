"""The result of `learn`."""

import os
from dataclasses import dataclass, field
from typing import Any

from pacbound.api.arguments import read_path
from pacbound.data.labelling import ColumnSummary
from pacbound.guarantees.certificate import Certificate
from pacbound.learners.fit import CurvePoint
from pacbound.result import UNLISTED, Record, Result
from pacbound.rules.model import Model


@dataclass(frozen=True)
class LedgerEntry(Record):
    """One line of the ledger: the certificate is proved at delta/2^bits, summed over the lines."""

    what: str
    bits: float


@dataclass(frozen=True)
class LabelErrors(Record):
    label: str
    rows: int
    errors: int


@dataclass(frozen=True)
class Interval(Record):
    """At least `coverage` of new rows lie within `width` of their prediction. None means that no width is proved."""

    width: float | None
    coverage: float


@dataclass(frozen=True)
class MeanError(Record):
    value: float | None  # on the rows that tested the rule, if any did
    at_most: float


@dataclass(frozen=True)
class MedianBaseline(Record):
    """What always answering the median gives, by the same calculation on the same test rows."""

    median: float
    width: float | None
    mae: MeanError | None
    rmse: MeanError | None


@dataclass(frozen=True, kw_only=True)
class Learned(Result):
    """For a numeric target, an error is a row outside the interval, and the certificate bounds their share."""

    task: str = "classify"
    class_name: str
    label: str
    labels: tuple[str, ...]
    positive: str | None = None
    rows: int
    features: int
    rule: str
    tests: int
    errors: int = 0
    baseline_errors: int = 0
    by_label: tuple[LabelErrors, ...] = ()
    optimal: bool = False
    certificate: Certificate
    unit_reason: str | None  # what in the table led to the certificate's unit, and which option overrides it
    costs: dict[str, float] | None = None  # of a mistake on each label
    mean_cost: dict[str, float] | None = None  # its `value` on the rows that tested it, and its bound, `at_most`
    interval: Interval | None = None  # this and the next three are for a numeric target
    mae: MeanError | None = None
    rmse: MeanError | None = None
    baseline: MedianBaseline | None = None
    ledger: tuple[LedgerEntry, ...]
    explanation: tuple[str, ...] = ()
    curve: tuple[CurvePoint, ...]
    excess: float | None = None
    excess_theorem: str | None = None
    test: dict[str, int] | None = None
    meets_eps: bool | None = None
    rows_needed: int | None = None
    rows_likely_enough: int | None = None
    rows_without_label: int
    table: str
    columns: tuple[ColumnSummary, ...]
    remarks: tuple[str, ...] = ()
    seconds: dict[str, float] = field(compare=False)
    statement: str  # the guarantee, in words
    confidence: str = field(metadata=UNLISTED, repr=False)
    rows_fitted: int = field(metadata=UNLISTED, repr=False)
    held_out_errors: int | None = field(default=None, metadata=UNLISTED, repr=False)
    is_from_earlier_days: bool = field(default=False, metadata=UNLISTED, repr=False)
    observed_width: float | None = field(default=None, metadata=UNLISTED, repr=False)
    model: Model = field(metadata=UNLISTED, repr=False)

    def summary(self) -> dict[str, Any]:
        summary = super().summary() | {"eps": self.certificate.eps_text, "delta": self.certificate.delta}
        return summary | (self.interval.as_dict() if self.interval else {})

    def save(self, path: str | os.PathLike[str]) -> None:
        from pacbound.rules import serialization

        record: dict[str, object] = {
            "rows": self.rows,
            "errors": self.errors,
            "certificate": self.certificate.as_dict(),
        }
        record |= {"statement": self.statement, "unit_reason": self.unit_reason}
        if self.costs:
            record |= {"costs": self.costs, "mean_cost": self.mean_cost}
        if self.mae and self.rmse:
            record |= {"mae": self.mae.as_dict(), "rmse": self.rmse.as_dict()}
        serialization.save(self.model, read_path(path, "save"), record)
