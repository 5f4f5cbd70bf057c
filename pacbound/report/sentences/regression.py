"""The sentences of `learn` for a numeric target."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq

from pacbound.exact.decimals import RoundedDecimal
from pacbound.exact.numbers import percent, spell
from pacbound.guarantees.certificate import Certificate
from pacbound.guarantees.losses import Losses
from pacbound.guarantees.tolerance import WidthBound, wilks_rank
from pacbound.guarantees.units import UnitKind
from pacbound.report.sentences.guarantee import plural, unit_detail, with_probability
from pacbound.report.sentences.learn import bound_call
from pacbound.spelling import option


class MeanBound(NamedTuple):
    losses: Losses
    at_most: RoundedDecimal  # in the target's units


def taken_as_labels(label: str) -> str:
    return (
        f"the numbers in {label!r} are taken as labels, so a near miss is an error; if they are amounts, add "
        f"{option('task', 'regress')}"
    )


def taken_as_amounts(label: str) -> str:
    return (
        f"the numbers in {label!r} are taken as amounts; if they are codes, add {option('task', 'classify')}, or pick "
        f"one with {option('positive')}"
    )


def within_range(low: fmpq, high: fmpq) -> str:
    return f"the target always lies from {spell(low)} to {spell(high)}, which was known beforehand"


def new_rows(certificate: Certificate) -> str:
    by = unit_detail(certificate)
    if certificate.unit == UnitKind.ROW:
        return "new rows"
    if certificate.unit == UnitKind.DISTINCT_ROW:
        return "new rows, with copies counted once,"
    which = "later" if certificate.unit == UnitKind.DAY else "new"
    return f"the rows of a {which} {certificate.unit}{by}, on average,"


def statement(found: WidthBound, coverage: fmpq, label: str, needed: str, means: Sequence[MeanBound]) -> str:
    """The guarantee, with no last full stop. `needed` says how many units a width would take."""
    certificate = found.certificate
    opening = with_probability(certificate.exact_delta)
    mean_errors = " and ".join(f"its {losses.metric.name} is at most {bound}" for losses, bound in means)
    if found.width is None:
        vacuous = (
            f"The certificate for predicting {label} is vacuous: no interval is proved to hold {percent(coverage)} of "
            f"{new_rows(certificate).rstrip(',')}. {needed}"
        )
        return f"{vacuous}. {opening}, {mean_errors}" if means else vacuous
    claim = (
        f"{opening}, at least {percent(coverage)} of {new_rows(certificate)} have {label} within {found.width} of "
        "this rule's prediction"
    )
    return f"{claim}, {mean_errors}" if means else claim


def units_needed(unit: str, needed: int | None, present: int, is_tested_apart: bool) -> str:
    """Under `is_tested_apart` the counts are of held-out units, and otherwise of the table's."""
    which = f"held-out {unit}" if is_tested_apart else unit
    if needed is not None and present >= needed:
        return f"No rule was tested on enough of the {plural(present, which)}; a longer {option('time_limit')} may help"
    enough = "far more" if needed is None else f"at least {needed:,}"
    return (
        f"That takes {enough} {which}s, and there {'is' if present == 1 else 'are'} {present:,}; a lower "
        f"{option('coverage')} takes fewer"
    )


def width_derivation(found: WidthBound, coverage: fmpq, alpha: fmpq) -> list[str]:
    """The arithmetic from alpha to the width."""
    certificate, miss = found.certificate, spell(1 - coverage)
    if found.width is None:
        return [f"no width is proved, since {spell(coverage)}^{certificate.units} > alpha"]
    if certificate.unit == UnitKind.ROW:
        rows = certificate.rows
        rank = wilks_rank(rows, coverage, alpha)
        return [
            f"r = {rank} is the least with P(Binomial({rows}, {spell(coverage)}) >= r) <= alpha (Wilks)",
            f"width = the r-th smallest of the {rows} absolute errors = {found.width}",
        ]
    lines = [
        f"a width passes if Gaffke's bound at alpha, on the {certificate.units} {certificate.unit}s' shares of rows "
        f"outside it, is at most {miss}",
        f"width = the last to pass, testing from the largest error down = {found.width}",
    ]
    if certificate.unit == UnitKind.DISTINCT_ROW:
        lines.append("copies were counted once, and also in full; this is the larger width")
    return lines


def mean_derivation(means: Sequence[MeanBound]) -> list[str]:
    if not means:
        return []
    lines = ["Gaffke(x, n, a) is Gaffke's upper bound, from n losses scaled to 0..1 whose observed mean is x"]
    for losses, bound in means:
        scaled = bound_call(losses.samples[0], "alpha/2")
        scaled = f"sqrt({scaled})" if losses.metric.is_root else scaled
        lines.append(f"{losses.metric.name} <= {spell(losses.metric.scale.width)} * {scaled} = {bound}")
    return lines
