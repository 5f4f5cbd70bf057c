"""Upper bounds for one algorithm. They never stand in for a bound on every consistent learner."""

from pacbound.bounds.question import ERROR, Question
from pacbound.bounds.theorem import (
    NO_TRAINING_ERRORS,
    VC_DIMENSION,
    Condition,
    compression_of,
    compression_size,
    theorem,
)
from pacbound.exact.balls import Balls, Number
from pacbound.exact.math import Math, R
from pacbound.exact.tails import binomial_tail

COMPRESSES = Condition("a class whose learner keeps s examples", compression_of)
STABLE = Condition("a class with a stable learner", lambda q: (each := compression_of(q)) and each.stable)
TIGHTEST = Condition("a threshold, interval or box", lambda q: (each := compression_of(q)) and each.tightest_fit)
BOX = Condition("a box", lambda q: q.hypotheses.family and q.hypotheses.family.name == "box")


@theorem(
    gives="m",
    guarantee=ERROR,
    requires=[BOX, NO_TRAINING_ERRORS],
    covers="the tightest box",
    source="Kearns and Vazirani 1994, for the plane",
)
def box_strips(math: Math[R], kept: R, eps: R, delta: R) -> R:
    """Proof, with s = 2d. The tightest box lies inside the target, so it errs only on the target's points, and
    there is nothing to prove if these have mass at most eps. Otherwise take, along each of the s faces, the
    thinnest closed strip of the target with mass at least eps/s. If every strip holds an example, the box misses
    only points in the strips' open parts, of mass at most eps in all. Some strip is empty with probability at
    most s (1 - eps/s)^m <= s exp(-eps m / s)."""
    return kept * math.log(kept / delta) / eps


@theorem(
    gives="delta",
    guarantee=ERROR,
    requires=[TIGHTEST, NO_TRAINING_ERRORS],
    covers="the tightest box, interval or threshold",
    below_one=True,
    statement="delta >= Bin(s-1; m, eps)",
    source="Campi and Garatti 2008; Wilks 1941",
)
def scenario(math: Balls, kept: Number, q: Question) -> Number:
    """The tightest rule solves a convex program in s variables with a constraint for each example."""
    return binomial_tail(math, compression_size(q) - 1, q.m, q.eps)


@theorem(
    gives="delta",
    guarantee=ERROR,
    requires=[COMPRESSES, NO_TRAINING_ERRORS],
    covers="a consistent rule rebuilt from at most s examples",
    below_one=True,
    statement="delta >= the sum of C(m,i) (1-eps)^(m-i) for i from 0 to s",
    source="Littlestone and Warmuth 1986",
)
def compression(math: Balls, kept: Number, q: Question) -> Number:
    """Each choice of i examples fixes a rule, which the other m - i then test."""
    # Dividing the terms by (2-eps)^m makes them binomial probabilities.
    return math.power(2 - q.eps, q.m) * binomial_tail(math, compression_size(q), q.m, 1 / (2 - q.eps))


@theorem(
    gives="eps",
    guarantee=ERROR,
    requires=[
        STABLE,
        NO_TRAINING_ERRORS,
        Condition("m > 2s", lambda q: q.m is None or q.m > 2 * compression_size(q), numeric=True),
    ],
    covers="the tightest box or interval, elimination and the hard-margin SVM",
    source="Bousquet, Hanneke, Moran and Zhivotovskiy 2020",
)
def stable_compression(math: Math[R], kept: R, m: R, delta: R) -> R:
    """Cut the sample into 2s blocks. Some s of them hold the examples that matter, so fewer than 4^s rules can
    arise, and the other blocks test each."""
    return 2 * (kept * math.log(math.number(4)) + math.log(1 / delta)) / (m - 2 * kept)


@theorem(
    gives="m",
    guarantee=ERROR,
    requires=[VC_DIMENSION, NO_TRAINING_ERRORS],
    covers="Hanneke's majority vote",
    source="Hanneke 2016",
)
def hanneke(math: Math[R], vcdim: R, eps: R, delta: R) -> R:
    """A majority of consistent rules, fitted to overlapping subsamples, needs no factor of ln(1/eps). The
    source takes the floor of the first term, which is what rounding up after subtracting 1 gives."""
    return 1800 * (vcdim + math.log(18 / delta)) / eps - 1


THEOREMS = (box_strips, scenario, compression, stable_compression, hanneke)
