"""Questions asked the other way round: what class can these examples afford, and how long must a test be?"""

from flint import fmpq

from pacbound.bounds.question import Question
from pacbound.bounds.solver import holds, solve
from pacbound.bounds.theorem import Theorem
from pacbound.bounds.theorems.finite import binomial
from pacbound.classes.hypotheses import Hypotheses, OfSize
from pacbound.errors import PacboundError
from pacbound.exact.balls import Balls
from pacbound.exact.figures import ZERO, Figure
from pacbound.exact.search import Sides, compare, extreme_figure, extreme_whole
from pacbound.exact.tails import binomial_tail

MOST_ERRORS_ALLOWED = 10**6


def of_bits(bits: Figure) -> Hypotheses:
    return OfSize(lambda math: math.power(2, math.number(bits)))


def most_bits(theorem: Theorem, question: Question, digits: int) -> Figure | None:
    """The largest lg|H| for which the theorem proves the question."""
    if not holds(theorem, question._replace(hypotheses=of_bits(ZERO))):
        return None

    def sides(math: Balls, bits: Figure) -> Sides:
        return theorem.sides(math, question._replace(hypotheses=of_bits(bits)))

    # No theorem affords more bits than it has examples, unless eps is nearly 1.
    decades = (-30, len(str(question.m)) + 5)
    return extreme_figure(sides, digits, False, decades=decades, bits=question.m.bit_length()) or ZERO


def largest_dimension(theorem: Theorem, question: Question) -> int | None:
    return extreme_whole(
        lambda math, v: theorem.sides(math, question._replace(hypotheses=Hypotheses(vc=v))),
        False,
        lowest=0,
        highest=5 * question.m,
    )


def plan_test(question: Question, true_error: fmpq, power: fmpq) -> tuple[int, int]:
    """The least m, and the mistakes to allow, at which a model of that true error passes with that power."""
    if true_error >= question.eps:
        raise PacboundError("--true-error must be below --eps, or the model deserves to fail; lower it")

    if question.eps > fmpq(9, 10):
        raise PacboundError("planning a test is limited to --eps 0.9; it is the error to rule out, such as 0.05")

    def size_for(allowed: int) -> int:
        m = solve(binomial, question._replace(errors=allowed), "m")
        if not isinstance(m, int):
            raise PacboundError("the answer is past the limit of 1,000 digits; raise --eps")
        return m

    def passes(math: Balls, allowed: int, m: int) -> Sides:
        return math.number(power), binomial_tail(math, allowed, m, true_error)

    # With fractional m the power would rise steadily with the mistakes allowed. One example fewer bounds that
    # power from above, so this search skips only counts that cannot work; the scan after it deals with rounding.
    allowed = extreme_whole(
        lambda math, count: passes(math, count, size_for(count) - 1), start=0, lowest=0, highest=MOST_ERRORS_ALLOWED
    )
    if allowed is None:
        raise PacboundError(
            f"the test would allow more than the limit of {MOST_ERRORS_ALLOWED:,} mistakes; "
            "move --true-error further from --eps"
        )

    def is_powerful(count: int, m: int) -> bool:
        return bool(compare(lambda math: passes(math, count, m), m.bit_length()).holds)

    while not is_powerful(allowed, m := size_for(allowed)):
        allowed += 1
    return m, allowed
