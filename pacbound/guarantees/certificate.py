"""From losses and a share of delta to a bound on the true risk, a confidence interval, or a decision."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from flint import fmpq

from pacbound.exact.decimals import RoundedDecimal, as_double
from pacbound.exact.numbers import spell
from pacbound.guarantees.auc import Discordance
from pacbound.guarantees.binomial import binomial_lower, binomial_upper
from pacbound.guarantees.delta import DeltaShare, each_side
from pacbound.guarantees.gaffke import bound as gaffke
from pacbound.guarantees.losses import Losses, Sample
from pacbound.guarantees.metrics import ERROR_RATE, Scale
from pacbound.guarantees.rounding import SMALLEST_DOUBLE, to_decimal, to_rational
from pacbound.guarantees.units import UnitKind
from pacbound.result import UNLISTED, Record

SPARE_DIGITS = 3  # for bounds that are combined before they are rounded


@dataclass(frozen=True)
class Certificate(Record):
    """With probability at least 1 - delta over the sample, the true `loss` is at most eps, a number from 0 to 1.

    `rows` tested it, and they make up `units` independent draws of the kind `unit`.
    """

    eps: float
    delta: float
    theorem: str
    vacuous: bool
    assumptions: tuple[str, ...]
    eps_text: str
    rows: int
    errors: int | None
    loss: str
    unit: str
    unit_column: str | None
    units: int
    delta_text: str = field(metadata=UNLISTED, repr=False)
    bound: RoundedDecimal = field(metadata=UNLISTED, repr=False)  # eps, exactly
    exact_delta: fmpq = field(metadata=UNLISTED, repr=False)
    new_groups: str | None = field(metadata=UNLISTED, repr=False)  # the claim covers only their first days

    @classmethod
    def of(
        cls, bound: RoundedDecimal, delta: fmpq, theorem: str, losses: Losses, assumptions: Sequence[str] = ()
    ) -> "Certificate":
        """The independence of the units is added to the assumptions."""
        eps = bound.double(up=True)
        return cls(
            eps=1.0 if eps is None else eps,
            delta=as_double(delta, up=True) or SMALLEST_DOUBLE,
            theorem=theorem,
            vacuous=bound.decade() >= 0,
            assumptions=(independence(losses.unit), *assumptions),
            eps_text=str(bound),
            rows=losses.rows,
            errors=losses.errors,
            loss=losses.metric.risk_name or losses.metric.name,
            unit=losses.unit.value,
            unit_column=losses.unit_column,
            units=losses.units,
            delta_text=spell(delta),
            bound=bound,
            exact_delta=delta,
            new_groups=losses.new_groups,
        )


class Decision(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    UNDECIDED = "undecided"


def independence(unit: UnitKind) -> str:
    """The assumption that every bound makes."""
    return f"the {unit}s are independent draws from the distribution of later use"


def each_ratio(losses: Losses, share: DeltaShare) -> DeltaShare:
    """The share of each of the metric's ratios, whose bounds must hold together."""
    return share.divided(len(losses.samples), "a bound for each label")


def sample_upper(sample: Sample, alpha: fmpq, digits: int) -> fmpq:
    """An upper bound on one ratio. It is good to more than `digits` digits, or to about ten if that is fewer and the
    values are not all 0 or 1."""
    if isinstance(sample, Discordance):
        return sample.upper_bound(alpha, digits)
    if sample.errors is not None:
        return binomial_upper(sample.errors, sample.size, alpha, digits)
    return gaffke.upper_bound(sample, alpha) if alpha else fmpq(1)


def sample_lower(sample: Sample, alpha: fmpq, digits: int) -> fmpq:
    if isinstance(sample, Discordance):
        return sample.lower_bound(alpha, digits)
    if sample.errors is not None:
        return binomial_lower(sample.errors, sample.size, alpha, digits)
    return -gaffke.upper_bound(sample.negated(), alpha) if alpha else fmpq(0)


def ratio_bounds(losses: Losses, share: DeltaShare, delta: fmpq, digits: int = 6) -> list[RoundedDecimal]:
    """Upper bounds on the metric's ratios that hold together. A ratio with no row has the bound 1."""
    alpha, digits = each_ratio(losses, share).alpha(delta), digits + SPARE_DIGITS
    return [to_decimal(sample_upper(each, alpha, digits), digits, up=True) for each in losses.samples]


def upper_bound(losses: Losses, share: DeltaShare, delta: fmpq, digits: int = 6) -> fmpq:
    """A number that the true risk exceeds with a probability of at most the share of delta. It is not yet rounded."""
    if len(losses.samples) == 1:
        bounds = [sample_upper(losses.samples[0], share.alpha(delta), digits)]
    else:
        bounds = [each.rational() for each in ratio_bounds(losses, share, delta, digits)]
    return losses.metric.risk(bounds, up=True)


def lower_bound(losses: Losses, share: DeltaShare, delta: fmpq, digits: int = 6) -> fmpq:
    alpha = each_ratio(losses, share).alpha(delta)
    return losses.metric.risk([sample_lower(each, alpha, digits) for each in losses.samples], up=False)


def confidence_interval(losses: Losses, share: DeltaShare, delta: fmpq, digits: int = 6) -> tuple[fmpq, fmpq]:
    """A two-sided interval for the true risk. It is a claim of its own, apart from the one-sided bound."""
    side = each_side(share)
    return lower_bound(losses, side, delta, digits), upper_bound(losses, side, delta, digits)


def bound_risk(
    losses: Losses, share: DeltaShare, delta: fmpq, digits: int = 6, assumptions: Sequence[str] = ()
) -> Certificate:
    """Certify a rule on units that played no part in making it."""
    bound = to_decimal(upper_bound(losses, share, delta, digits), digits, up=True)
    return Certificate.of(bound, delta, _theorem(losses), losses, assumptions)


def _theorem(losses: Losses) -> str:
    if isinstance(losses.samples[0], Discordance):
        return "u-statistic"
    return "gaffke" if any(each.errors is None for each in losses.samples) else "binomial"


def worse_with_copies(once: Losses, every: Losses, share: DeltaShare, delta: fmpq) -> Losses:
    """Of the losses with copies counted once and with every row counted, those with the larger bound.

    Copies may be an artefact or part of the distribution, and the larger bound holds in either case.
    """
    if upper_bound(once, share, delta) >= upper_bound(every, share, delta):
        return once
    return replace(every, units=once.units, unit=once.unit)


def decide(
    losses: Losses, share: DeltaShare, delta: fmpq, target: fmpq, digits: int = 6, scale: Scale = ERROR_RATE
) -> Decision:
    """Test the true risk against a target, which is in the units of the scale.

    A pass is read off the bound of `bound_risk` as it is printed, so the two are one claim. A failure needs the lower
    bound. Only one of the two decisions can be wrong for a given rule, so the decision alone keeps to the share of
    delta. A failure and the upper bound do not hold together, however, and no report may state both as proved.
    """
    upper = upper_bound(losses, share, delta, digits)
    printed = to_rational(scale.value_of(upper), digits, up=not scale.more_is_better)
    if scale.loss_of(printed) <= scale.loss_of(target):
        return Decision.PASS
    if lower_bound(losses, share, delta, digits) > scale.loss_of(target):
        return Decision.FAIL
    return Decision.UNDECIDED


def overall(decisions: Iterable[Decision | None]) -> Decision | None:
    """One failure fails them all, and a pass needs every one to pass."""
    made = set(decisions)
    return next((each for each in (Decision.FAIL, Decision.UNDECIDED, Decision.PASS) if each in made), None)
