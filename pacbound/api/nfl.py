"""`nfl`: why no learner does well on every target."""

from dataclasses import dataclass, field

from flint import ctx, fmpq

from pacbound.api.arguments import read_choice, read_progress, wrong_type
from pacbound.clock import Progress, clock_for
from pacbound.errors import PacboundError
from pacbound.exact.balls import Rationals
from pacbound.exact.decimals import RoundedDecimal
from pacbound.exact.numbers import Given, read_digits, read_seed, read_whole
from pacbound.exact.search import compare, rounded
from pacbound.experiments.averages import (
    Interval,
    Method,
    NflProblem,
    Quantity,
    TargetAverages,
    Worst,
    by_first_feasible,
    by_method,
    constant,
)
from pacbound.experiments.learners import Function, read_nfl_learner
from pacbound.report.sentences.theory import no_free_lunch
from pacbound.result import UNLISTED, Record, Result
from pacbound.spelling import option

MAX_FRACTION_BITS = 330


@dataclass(frozen=True)
class WorstTarget(Record):
    labels: tuple[int, ...]
    expected_error: float
    failure_probability: float


@dataclass(frozen=True)
class NoFreeLunch(Result):
    domain: int
    m: int
    learner: str
    applies: bool
    statement: str
    expected_error: float
    failure_probability: float | None  # None when only a wide interval is known
    off_training_error: float
    worst_target: WorstTarget | None
    method: str
    exact: dict[str, str]
    intervals: dict[str, Interval]
    trials: int | None
    checks: dict[str, bool]  # the theorem's constants against the values, where it applies
    expected_error_text: str = field(metadata=UNLISTED)


def _fraction(quantity: Quantity) -> str | None:
    with ctx.workprec(64):
        value = quantity(Rationals())
    return str(value) if isinstance(value, fmpq) and value.height_bits() < MAX_FRACTION_BITS else None


def _bits(problem: NflProblem) -> int:
    return problem.n.bit_length() + problem.m.bit_length()


def _rounded_down(quantity: Quantity, problem: NflProblem) -> RoundedDecimal:
    """An average is a lower bound on the worst target's value, so it is rounded down."""
    return rounded(quantity, problem.digits, up=False, bits=_bits(problem))


def _number(quantity: Quantity, problem: NflProblem) -> float:
    return _rounded_down(quantity, problem).double(up=False) or 0.0


def _worst_target(worst: Worst, problem: NflProblem) -> WorstTarget:
    return WorstTarget(
        tuple(worst.labels.astype(int).tolist()),
        _number(constant(worst.expected_error), problem),
        _number(constant(worst.failure_probability), problem),
    )


def _checks(found: TargetAverages, problem: NflProblem) -> dict[str, bool]:
    def reaches(quantity: Quantity, least: fmpq) -> bool:
        return bool(compare(lambda math: (math.number(least), quantity(math)), _bits(problem)).holds)

    return {
        "expected error >= 1/4": reaches(found.expected_error, fmpq(1, 4)),
        "P(error >= 1/8) >= 1/7": reaches(found.failure_probability, fmpq(1, 7)),
    }


def _result(found: TargetAverages, problem: NflProblem) -> NoFreeLunch:
    exact, intervals, notes = {}, {}, []
    for name, quantity, interval in (
        ("expected_error", found.expected_error, found.error_interval),
        ("failure_probability", found.failure_probability, found.failure_interval),
        ("off_training_error", constant(found.off_training_error), None),
    ):
        if interval:
            intervals[name] = interval
        elif fraction := _fraction(quantity):
            exact[name] = fraction
    if found.trials is not None and found.trials < problem.trials:
        notes.append(f"sampling stopped at {option('time_limit')}")
    applies = 2 * problem.m <= problem.n
    return NoFreeLunch(
        domain=problem.n,
        m=problem.m,
        learner=problem.learner.name,
        applies=applies,
        statement=no_free_lunch(problem.n, problem.m, applies),
        expected_error=_number(found.expected_error, problem),
        failure_probability=None if found.is_only_bracketed else _number(found.failure_probability, problem),
        off_training_error=float(found.off_training_error),
        worst_target=None if found.worst is None else _worst_target(found.worst, problem),
        method=found.method.value,
        exact=exact,
        intervals=intervals,
        trials=found.trials,
        checks=_checks(found, problem) if applies else {},
        expected_error_text=str(_rounded_down(found.expected_error, problem)),
        notes=tuple(notes),
    )


def _read_sizes(domain: Given | None, d: Given | None, m: Given | None) -> tuple[int, int]:
    if m is not None and domain is not None and d is None:
        points = read_whole(domain, option("domain"), 2, 10**300)
    elif m is not None and d is not None and domain is None:
        points = 1 << read_whole(d, option("d"), 1, 1000)
    else:
        raise PacboundError(
            f"nfl needs {option('m')} and one of {option('domain')} and {option('d')}, as in "
            f"{option('domain', 4)} {option('m', 2)}"
        )
    return points, read_whole(m, option("m"), 1, 10**300)


def nfl(
    domain: Given | None = None,
    m: Given | None = None,
    *,
    d: Given | None = None,
    learner: str | Function = "lookup-table",
    k: Given | None = None,
    method: str | None = None,
    trials: Given = 1000,
    digits: Given = 6,
    seed: Given = 0,
    time_limit: Given = 60,
    progress: Progress | None = None,
) -> NoFreeLunch:
    """A learner's error on `domain` points, or 2^d, from m uniform examples, averaged over every target.

    `learner` is a built-in name, "module:function", or a function(x, y, domain) that labels each row of domain.
    """
    points, examples = _read_sizes(domain, d, m)
    chosen = None if method is None else Method(read_choice(method, "method", (each.value for each in Method)))
    if not isinstance(learner, str) and not callable(learner):
        raise wrong_type("learner", learner, "a name or a function")
    count, clock = read_whole(trials, option("trials"), 1, 10**8), clock_for(time_limit, read_progress(progress))
    problem = NflProblem(
        read_nfl_learner(learner, k, clock), points, examples, count, read_seed(seed), read_digits(digits)
    )
    return _result(by_first_feasible(problem, clock) if chosen is None else by_method(problem, chosen, clock), problem)
