"""The one solver: any theorem, for m, eps or delta, rounded to the safe side."""

from collections.abc import Iterable

from flint import arb, ctx, fmpq

from pacbound.bounds.question import Question
from pacbound.bounds.theorem import Theorem
from pacbound.exact.balls import Balls, Rationals
from pacbound.exact.figures import ONE, Figure
from pacbound.exact.search import BITS, LARGEST, Sides, ceiling, compare, extreme_figure, extreme_whole

Value = int | Figure
EPS_DECADES = (-12_000, 2_000)
_BEYOND_EVERY_DELTA = arb((1, 2**4200))
_EXACT = Rationals()


def filled(question: Question, unknown: str, value: Value) -> Question:
    return question.at(unknown, value if isinstance(value, int) else _EXACT.number(value))


def holds(theorem: Theorem, question: Question) -> bool:
    """Whether the theorem proves all three values; a lower bound proves that they cannot be reached."""
    return bool(compare(lambda math: theorem.sides(math, question), question.m.bit_length(), theorem.lower).holds)


def solve(theorem: Theorem, question: Question, unknown: str, digits: int = 6) -> Value | None:
    """The least value that an upper bound proves, or the least that a lower bound leaves possible.

    None when there is no such m within the limit on digits, or when a lower bound rules nothing out.
    """
    if unknown == "m":
        return _necessary_m(theorem, question) if theorem.lower else _sufficient_m(theorem, question)

    def sides(math: Balls, figure: Figure) -> Sides:
        return theorem.sides(math, filled(question, unknown, figure))

    decades = (-100 * LARGEST, 100 * LARGEST**2) if unknown == "delta" else EPS_DECADES
    if theorem.lower or (theorem.below_one and unknown == "eps"):
        # An eps far below 1/m is ruled out only by a tie, which no precision could settle.
        decades = -len(str(question.m)) - 20 if theorem.lower and unknown == "eps" else decades[0], 0
    elif unknown == "delta" != theorem.gives and not holds(theorem, question.at("delta", _BEYOND_EVERY_DELTA)):
        return ONE
    found = extreme_figure(
        sides,
        digits,
        not theorem.lower,
        log_guess=_log_guess(theorem, question, unknown),
        decades=decades,
        bits=question.m.bit_length(),
    )
    return found if found or theorem.lower else ONE


def _log_guess(theorem: Theorem, question: Question, unknown: str) -> arb | None:
    """A start for the search. Most formulas are nearly a power of eps and linear in ln(delta), so secants do well."""
    if theorem.gives == "ratio" or (theorem.gives == "delta" != unknown):
        return None
    math = Balls()

    def miss(log: arb) -> arb:
        left, right = theorem.sides(math, question.at(unknown, log.exp()))
        ratio = arb(left) / right
        return arb(ratio.log() if unknown == "eps" else ratio ** (1 + (theorem.gives == "eps")) - 1).mid()

    with ctx.workprec(BITS + question.m.bit_length()):
        if theorem.gives == unknown:
            shift = question.mistake_rate if theorem.bounds_gap(question) and unknown == "eps" else 0
            left, right = theorem.sides(math, question.at(unknown, fmpq(1)))
            return arb((right if theorem.lower else left) + shift).log()
        old, new = (arb(-1), arb(-2)) if unknown == "eps" else (arb(-(2**24)), arb(-(2**25)))
        old_miss = miss(old)
        for _ in range(3 if unknown == "eps" else 1):
            new_miss = miss(new)
            if not abs(new_miss) > 1e-9:
                break
            old, old_miss, new = new, new_miss, (new - new_miss * (new - old) / (new_miss - old_miss)).mid()
        return new


def _necessary_m(theorem: Theorem, question: Question) -> int | None:
    # A learner may ignore examples, so what rules out one m rules out every smaller one.
    start = _natural_scale(question) * (1 + question.hypotheses.vc_lower // 5)
    ruled_out = extreme_whole(
        lambda math, m: theorem.sides(math, question.at("m", m)), False, start=start, lowest=0, strict=True
    )
    return None if ruled_out is None else ruled_out + 1


def _natural_scale(question: Question) -> int:
    return int(((1 + (question.errors or 0)) / question.eps).ceil())


def _sufficient_m(theorem: Theorem, question: Question) -> int | None:
    if theorem.gives == "m" and not question.allows_errors:
        least = ceiling(lambda math: theorem.read(math, question))
        return None if least is None else max(least, 1)

    def search(start: int, highest: int) -> int | None:
        return extreme_whole(
            lambda math, m: theorem.sides(math, question.at("m", m)), start=start, lowest=lowest, highest=highest
        )

    lowest = 1 + (question.errors or 0)
    found = search(_natural_scale(question), LARGEST)
    # A floor makes the bound a saw: m may hold, m - 1 fail, and an earlier tooth hold again.
    rates = [4 * question.eps] * theorem.toothed + [question.train_error] * (question.kl is None)
    for _ in range(30 if found and found < 10**6 else 1):
        if found is None:
            break
        edges = {edge for rate in rates if rate for edge in _tooth_edges(rate, found) if lowest <= edge < found}
        earlier = next((m for m in sorted(edges) if holds(theorem, question.at("m", m))), None)
        if earlier is None:
            break
        found = search(earlier, earlier)
    return found


def _tooth_edges(rate: fmpq, m: int) -> Iterable[int]:
    tooth = int((rate * m).floor())
    for back in (*range(12), 16, tooth) if m < 10**6 else (0, 1, 2):
        first = int(((tooth - back) / rate).ceil())
        yield from (first, first - 1)


def order(value: Value) -> tuple[object, ...]:
    return (value,) if isinstance(value, int) else value.key()


def _may_beat(theorem: Theorem, answered: Question, unknown: str) -> bool:
    """One evaluation at the best value so far rules out most theorems. A saw gets a few teeth of slack."""
    if (answered.train_error and unknown == "m") or (unknown == "delta" and answered.delta >= 1):
        return True
    if theorem.toothed and unknown == "m":
        answered = answered.at("m", answered.m + int((4 / answered.eps).ceil()))
    elif theorem.toothed and unknown == "eps":
        answered = answered.at("eps", answered.eps + fmpq(4, answered.m))
    return holds(theorem, answered)


def best(
    theorems: Iterable[Theorem], question: Question, unknown: str, digits: int = 6
) -> tuple[Theorem, Value] | None:
    """The least of some upper bounds, or the greatest of some lower ones."""
    found: tuple[Theorem, Value] | None = None
    for theorem in theorems:
        if found and not _may_beat(theorem, filled(question, unknown, found[1]), unknown):
            continue
        value = solve(theorem, question, unknown, digits)
        if value is not None and (
            not found or (order(value) > order(found[1]) if theorem.lower else order(value) < order(found[1]))
        ):
            found = theorem, value
    return found
