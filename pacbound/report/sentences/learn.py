"""The sentences that the result of `learn` holds: its claim, assumptions, remarks and derivation."""

from math import expm1, log

from flint import fmpq

from pacbound.data.units import Units
from pacbound.exact.numbers import spell
from pacbound.exact.search import rounded
from pacbound.guarantees.certificate import Certificate, each_ratio, ratio_bounds
from pacbound.guarantees.losses import Losses, Sample
from pacbound.guarantees.metrics import Metric
from pacbound.guarantees.training import VC, Evidence, Occam
from pacbound.guarantees.units import UnitKind
from pacbound.report.sentences.guarantee import claim, plural, unit_detail
from pacbound.spelling import option

FEW_UNITS_FLOOR = 0.1  # what a perfect rule could be certified to, from which the number of units is remarked on


def statement(certificate: Certificate, label: str, metric: Metric, cost: float | None) -> str:
    """The guarantee, with no last full stop. `cost` is the bound on a mean cost, in its own units."""
    if certificate.vacuous:
        return vacuous(certificate, label)
    subject = f"this rule's true {metric.name} in predicting {label}"
    if certificate.unit == UnitKind.ROW:
        subject += " on a new row"
    return claim(certificate, subject, None if cost is None else f"at most {cost!r}".removesuffix(".0"))


def with_scope(sentence: str, with_label: int, unlabelled: int) -> str:
    """End the guarantee, and say so if it leaves out rows that have no label."""
    if not unlabelled:
        return f"{sentence}."
    return f"{sentence}; that covers only the rows with a label ({with_label} of {with_label + unlabelled} here)."


def vacuous(certificate: Certificate, label: str) -> str:
    opening, unit = f"The certificate for predicting {label} is vacuous", certificate.unit
    if unit == UnitKind.ROW:
        return f"{opening}: these rows prove nothing about new ones"
    by = unit_detail(certificate)
    return f"{opening}: these {unit}s{by} are too few to prove anything about new ones, however many rows they hold"


def few_units(certificate: Certificate, alpha: fmpq) -> list[str]:
    """Say so if the number of groups or days is what keeps the bound high."""
    unit, units = certificate.unit, certificate.units
    if unit in (UnitKind.ROW, UnitKind.DISTINCT_ROW) or certificate.vacuous:
        return []
    floor = -expm1((log(int(alpha.p)) - log(int(alpha.q))) / units)
    if floor < FEW_UNITS_FLOOR:
        return []
    return [
        f"Only {plural(units, unit)} could test the rule, which is too few to certify even a perfect rule below about "
        f"{floor:.0%}. More {unit}s would help, and more rows in each would not."
    ]


def assumptions(units: Units, is_held_out: bool, assumes_complete: bool = False, has_labels: bool = True) -> list[str]:
    """All but the independence of the units, which every certificate lists first."""
    found = []
    if units.kind == UnitKind.DAY:
        found.append("later days are like the last ones, since a drift that is slower than the table cannot be seen")
    if units.fixed_groups:
        found.append(f"later rows have the same values of {units.fixed_groups}")
    if units.new_groups:
        found.append(f"later rows have values of {units.new_groups} that no earlier day had")
    if is_held_out:
        found.append("the held-out rows are not training rows, and no earlier result on them shaped the rule")
    else:
        found.append("the flags were chosen before the data were seen")
    known = f"the column kinds{' and the labels' if has_labels else ''} were known beforehand"
    return [*found, f"{known}, and no value is ever missing" if assumes_complete else known]


def out_of_time() -> str:
    return f"the search stopped at {option('time_limit')}; the certificate holds, but a better rule may exist"


def sparse_columns() -> str:
    return (
        "Some columns exist only because a few rows mention them, so the rule was certified on rows that were held out."
    )


def worse_on_earlier_days() -> str:
    return (
        "The rule did much worse on the earlier days than on the last ones, whose labels may not be complete yet. So "
        "the bound is the larger one, from the earlier days. If those are out of date, leave them out of the table."
    )


def holds_training_rows() -> str:
    return "this rule holds the training rows that it lists, so anyone who is given it can read their values"


def rare_label(label: str, errors: int, rows: int, needs_auto: bool) -> str:
    remedy = option("balanced", True)
    if needs_auto:
        remedy += f", with no {option('class_name')},"
    return (
        f"The label {label} is rare, and the rule misses {errors} of its {rows} rows; "
        f"{remedy} makes each label count as much as any other."
    )


def possible_leak(column: str, label: str) -> str:
    return (
        f"The column {column} alone gives nearly all of this rule's accuracy, and is far ahead of every other. Is it "
        f"known at prediction time, before {label} is? If not, it leaks the label; leave it out with "
        f"{option('ignore')}."
    )


def alpha_line(alpha: fmpq, delta: fmpq, digits: int) -> str:
    shown = rounded(lambda math: math.number(alpha), digits, up=False)
    return f"alpha = delta/2^bits = {spell(delta)}/2^bits = {shown}"


def derivation(
    evidence: Evidence, losses: Losses, certificate: Certificate, labels: tuple[str, ...], digits: int
) -> tuple[str, ...]:
    """The arithmetic from the ledger to the certificate."""
    delta, eps = certificate.exact_delta, certificate.eps_text
    lines = [alpha_line(each_ratio(losses, evidence.share).alpha(delta), delta, digits)]
    if isinstance(evidence, VC):
        lines.append(f"the rule is one of a class of VC dimension {evidence.hypotheses.vc_upper}")
        lines.append(f"eps = {eps}, by {certificate.theorem} at alpha, with {losses.errors} errors in {losses.rows}")
        return tuple(lines)
    if any(each.errors is not None for each in losses.samples):
        lines.append("BinInv(k, n, alpha) is the largest p with P(Binomial(n, p) <= k) >= alpha")
    if any(each.errors is None for each in losses.samples):
        lines.append("Gaffke(x, n, alpha) is Gaffke's upper bound, from n units' losses whose observed mean is x")
    if losses.unit == UnitKind.DISTINCT_ROW:
        lines.append("copies were counted once, and also in full; this is the larger bound")
    if isinstance(evidence, Occam) and evidence.compression_size:
        whose = "a label's" if losses.metric.counts else "the"
        lines.append(f"n = {whose} rows, less the {evidence.compression_size} of the compression set")
    if not losses.metric.counts:
        lines.append(f"eps = {bound_call(losses.samples[0])} = {eps}")
        if losses.metric.scale.worst != 1:
            lines.append(f"the mean cost is at most eps times the largest cost, {spell(losses.metric.scale.worst)}")
        return tuple(lines)
    bounds = ratio_bounds(losses, evidence.share, delta, digits)
    for label, sample, bound in zip(labels, losses.samples, bounds, strict=True):
        lines.append(f"label {label}: {bound_call(sample)} = {bound}")
    return (*lines, f"eps = the mean of those = {eps}")


def bound_call(sample: Sample, alpha: str = "alpha") -> str:
    if sample.errors is None:
        return f"Gaffke({sample.mean:.6g}, {sample.size}, {alpha})"
    return f"BinInv({sample.errors}, {sample.size}, {alpha})"
