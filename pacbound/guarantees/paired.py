"""Models tested on the same items, compared through the differences of their losses.

A difference lies between -1 and 1, so Gaffke's bound applies to it. At a difference of 0, on losses of 0 and 1, that
bound is the sign test, which is then computed as a binomial tail so that a tie is settled exactly.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from pacbound.exact.balls import Balls, Number
from pacbound.exact.search import is_proved, rounded
from pacbound.exact.tails import binomial_tail
from pacbound.guarantees.binomial import suits_contour
from pacbound.guarantees.gaffke import bound as gaffke
from pacbound.guarantees.gaffke.histogram import Histogram
from pacbound.guarantees.gaffke.screen import MAX_SIZE, screen
from pacbound.guarantees.rounding import SMALLEST_DOUBLE, ULP
from pacbound.guarantees.units import Values

HALF = fmpq(1, 2)


class Difference:
    """One model's losses minus another's."""

    def __init__(self, sample: Histogram) -> None:
        self.sample = sample

    def reversed(self) -> "Difference":
        return Difference(self.sample.negated())

    @property
    def first_leads(self) -> bool:
        """Whether the first model did better on this sample."""
        return self.sample.mean < 0

    def is_negative(self, alpha: fmpq) -> bool:
        """Whether the first model is proved better."""
        return self.first_leads and gaffke.is_mean_below(self.sample, 0, alpha)

    def upper_bound(self, alpha: fmpq) -> fmpq:
        """It is at most 0 just when `is_negative`."""
        bound = self._bound(alpha)
        if self.is_negative(alpha):
            return min(bound, fmpq(0))
        return max(bound, fmpq(*ULP.as_integer_ratio()))

    def lower_bound(self, alpha: fmpq) -> fmpq:
        return -self.reversed().upper_bound(alpha)

    def _bound(self, alpha: fmpq) -> fmpq:
        return gaffke.upper_bound(self.sample, alpha)

    def p_value(self, digits: int) -> float:
        """Two-sided and rounded up. The smallest double stands for anything below it."""
        likelier, other = sorted((self.sample, self.sample.negated()), key=lambda side: side.mean)
        chance = gaffke.chance_above(likelier, 0)
        if chance > 0.25:
            chance = min(chance, gaffke.chance_above(other, 0), arb(HALF))
        return rounded(lambda math: 2 * chance, digits).double(up=True) or SMALLEST_DOUBLE


class Disagreements(Difference):
    """The difference of losses that are all 0 or 1."""

    def __init__(self, only_first: int, only_second: int, size: int) -> None:
        self.only_first, self.only_second, self.size = only_first, only_second, size

    @cached_property
    def sample(self) -> Histogram:  # type: ignore[override]  # a ranking needs only the counts
        return _sample_of(self.only_first, self.only_second, self.size)

    def reversed(self) -> "Disagreements":
        return Disagreements(self.only_second, self.only_first, self.size)

    @property
    def first_leads(self) -> bool:
        return self.only_first < self.only_second

    def is_negative(self, alpha: fmpq) -> bool:
        return self.first_leads and _sign_test_rejects(self.only_first, self.only_second, alpha)

    def _bound(self, alpha: fmpq) -> fmpq:
        return _bound_of(self.only_first, self.only_second, self.size, alpha)

    def p_value(self, digits: int) -> float:
        fewer, more = sorted((self.only_first, self.only_second))
        return _sign_test_p_value(fewer, more, digits)


def _sample_of(only_first: int, only_second: int, size: int) -> Histogram:
    return Histogram.of_counts({1: only_first, 0: size - only_first - only_second, -1: only_second}, bottom=-1)


# Among the many pairs of a leaderboard, the same counts recur.
@lru_cache(maxsize=8192)
def _bound_of(only_first: int, only_second: int, size: int, alpha: fmpq) -> fmpq:
    return gaffke.upper_bound(_sample_of(only_first, only_second, size), alpha)


@lru_cache(maxsize=8192)
def _sign_test_rejects(fewer: int, more: int, alpha: fmpq) -> bool:
    if suits_contour(fewer, fewer + more, digits=1):
        return gaffke.is_mean_below(_sample_of(fewer, more, fewer + more), 0, alpha)
    return is_proved(lambda math: (binomial_tail(math, fewer, fewer + more, HALF), math.number(alpha)))


@lru_cache(maxsize=8192)
def _sign_test_p_value(fewer: int, more: int, digits: int) -> float:
    if more - fewer <= 1:
        return 1.0
    if suits_contour(fewer, fewer + more, digits):
        return Difference(_sample_of(fewer, more, fewer + more)).p_value(digits)

    def both_tails(math: Balls) -> Number:
        return 2 * binomial_tail(math, fewer, fewer + more, HALF)

    return rounded(both_tails, digits).double(up=True) or SMALLEST_DOUBLE


def _as_bits(losses: Values) -> NDArray[np.uint64] | None:
    """Losses of 0 and 1, at 64 to a word."""
    wrong = losses == 1
    if not np.all(wrong | (losses == 0)):
        return None
    packed = np.packbits(wrong)
    return np.pad(packed, (0, -len(packed) % 8)).view(np.uint64)


def _slack_of_difference(slack: float) -> float:
    return 2 * slack + ULP


def difference_of(first: Values, second: Values, slack: float) -> Difference:
    """`slack` is that of each loss."""
    differences = np.subtract(first, second, dtype=np.float64)
    return Difference(Histogram.of(differences, _slack_of_difference(slack), bottom=-1))


class Pairs:
    """Every pair of some models. Nothing is worked out until it is asked for, since pairs far outnumber models."""

    def __init__(self, losses: Sequence[Values], slack: float, alpha: fmpq) -> None:
        """`alpha` is that of one side of one pair."""
        self.losses, self._slack, self.alpha = losses, slack, alpha
        self._winners: dict[tuple[int, int], int | None] = {}

    @cached_property
    def _bits(self) -> list[NDArray[np.uint64] | None]:
        return [_as_bits(each) for each in self.losses]

    def difference(self, first: int, second: int) -> Difference:
        a, b = self._bits[first], self._bits[second]
        if a is None or b is None:
            return difference_of(self.losses[first], self.losses[second], self._slack)
        only_first, only_second = (int(np.bitwise_count(each).sum()) for each in (a & ~b, b & ~a))
        return Disagreements(only_first, only_second, len(self.losses[first]))

    def winner(self, first: int, second: int) -> int | None:
        """The one of the two that is proved better, if either is."""
        pair = min(first, second), max(first, second)
        if pair not in self._winners:
            difference = self.difference(*pair)
            ahead, side = (pair[0], difference) if difference.first_leads else (pair[1], difference.reversed())
            self._winners[pair] = ahead if side.is_negative(self.alpha) else None
        return self._winners[pair]

    def _settle_clear_pairs(self, model: int) -> None:
        """Record at once most of the winners of one model's pairs. Losses of 0 and 1 are quick as it is."""
        if self._bits[model] is not None or len(self.losses[model]) > MAX_SIZE:
            return
        pairs = [(min(model, other), max(model, other)) for other in range(len(self.losses)) if other != model]
        if not (pairs := [pair for pair in pairs if pair not in self._winners]):
            return
        differences = np.array([np.subtract(self.losses[a], self.losses[b], dtype=np.float64) for a, b in pairs])
        first_leads = differences.sum(axis=1) < 0
        differences[~first_leads] *= -1
        is_below, is_clearly_not = screen(differences, _slack_of_difference(self._slack), self.alpha)
        for place in np.flatnonzero(is_below | is_clearly_not).tolist():
            leader = pairs[place][0 if first_leads[place] else 1]
            self._winners[pairs[place]] = leader if is_below[place] else None

    def rank(self, model: int) -> tuple[int, int]:
        """The best and the worst place that the model may truly have."""
        self._settle_clear_pairs(model)
        winners = [self.winner(model, other) for other in range(len(self.losses)) if other != model]
        beaten = winners.count(model)
        beating = len(winners) - beaten - winners.count(None)
        return 1 + beating, len(self.losses) - beaten
