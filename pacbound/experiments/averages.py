"""A learner's error averaged over every target, in three ways: enumerated, in closed form, or sampled."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations_with_replacement, product
from math import comb, factorial, isqrt, log, prod, sqrt
from typing import NamedTuple

import numpy as np
from flint import fmpq

from pacbound.bounds.theorems.lower import wrong_on
from pacbound.clock import Clock
from pacbound.errors import PacboundError
from pacbound.exact.balls import Balls, Number
from pacbound.exact.search import rounded
from pacbound.exact.tails import binomial_interval, binomial_tail
from pacbound.experiments.players import Labels, Player
from pacbound.shattering.enumeration import cube

Quantity = Callable[[Balls], Number]
Interval = tuple[float, float]
MOST_SUMMED = 4096
MOST_LISTED = 1024
RISK = fmpq(1, 20)  # of each interval from sampling


class Worst(NamedTuple):
    labels: Labels
    expected_error: fmpq
    failure_probability: fmpq


class Averages(NamedTuple):
    expected_error: Quantity
    failure_probability: Quantity  # a lower bound, if it has an interval and is not sampled
    off_training_error: fmpq = fmpq(1, 2)
    worst: Worst | None = None
    intervals: dict[str, Interval] | None = None
    trials: int | None = None


def constant(value: fmpq) -> Quantity:
    return lambda math: math.number(value)


def enumeration_seconds(player: Player, n: int, m: int) -> float:
    if n > 22 or m > 12 * n or m * log(n) > 40:
        return float("inf")
    samples = n**m if player.sees_order else comb(n + m - 1, m)
    return float(samples * (2 ** min(m, n) * player.cost * 1e-6 + 2**n * 2e-8 + 4e-5))


def _samples(player: Player, n: int, m: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each sample with the number of orders that it stands for."""
    if player.sees_order:
        return ((sample, 1) for sample in product(range(n), repeat=m))
    multisets = combinations_with_replacement(range(n), m)
    return ((each, factorial(m) // prod(map(factorial, Counter(each).values()))) for each in multisets)


def enumerated(player: Player, n: int, m: int, clock: Clock) -> Averages | None:
    """Runs the learner on every labelled sample, and scores it on every target. None if time runs out."""
    targets, place = np.arange(1 << n), 1 << np.arange(n)
    wrong, failures = (np.zeros(1 << n, object if n ** (m + 1) > 2**62 else np.int64), np.zeros(1 << n, np.int64))
    off_training, incomplete = fmpq(0), 0
    for sample, orders in _samples(player, n, m):
        seen, points = sorted(set(sample)), np.array(sample)
        answers, labels = np.zeros(1 << n, np.int64), np.zeros(n, bool)
        for labelling in cube(len(seen)):
            labels[seen] = labelling
            answers[labels @ place] = player.play(points, labels[points], n) @ place
            if clock.expired():
                return None
        mask = int(place[seen].sum())
        mistakes = answers[targets & mask] ^ targets
        counts = np.bitwise_count(mistakes).astype(np.int64)
        wrong += orders * counts.astype(wrong.dtype)
        failures += orders * (8 * counts >= n)
        if len(seen) < n:
            off_training += fmpq(orders * int(np.bitwise_count(mistakes & ~mask).sum()), (n - len(seen)) << n)
            incomplete += orders
    worst, draws = int(wrong.argmax()), n**m
    return Averages(
        constant(fmpq(sum(wrong.tolist()), n * draws << n)),
        constant(fmpq(sum(failures.tolist()), draws << n)),
        off_training / incomplete,
        Worst(worst & place > 0, fmpq(int(wrong[worst]), n * draws), fmpq(int(failures[worst]), draws)),
    )


def memoriser_error(math: Balls, n: int, m: int) -> Number:
    return math.power(1 - fmpq(1, n), m) / 2


def closed_form(n: int, m: int, digits: int) -> Averages:
    """For a learner that reproduces its training labels, and so errs on each unseen point with chance 1/2."""
    error, eighth = partial(memoriser_error, n=n, m=m), -(-n // 8)
    if n <= MOST_SUMMED:
        return Averages(error, lambda math: wrong_on(math, eighth, n, m, fmpq(eighth, n)))
    # The unseen points are negatively associated and each example moves their count by at most one, so it is
    # within t of its mean but for a chance of 2 exp(-2 t^2 / min(m, n)).
    mean = rounded(lambda math: n * 2 * error(math) + 1, len(str(n)) + 2, bits=n.bit_length()).rational()
    spread = isqrt(min(m, n) * 2 * (digits + 4)) + 1
    fewest, most = max(n - m, int(mean.floor()) - spread - 2, 0), min(n - 1, int(mean.ceil()) + spread)

    def fails_with(math: Balls, unseen: int, side: int) -> Number:
        slack = side * math.exp(math.number(fmpq(-2 * spread**2, min(m, n))))
        return math.max(math.number(0), binomial_tail(math, unseen - eighth, unseen, fmpq(1, 2)) + slack)

    low, high = partial(fails_with, unseen=fewest, side=-1), partial(fails_with, unseen=most, side=1)
    ends = rounded(low, digits, False, n.bit_length()), rounded(high, digits, True, n.bit_length())
    interval = ends[0].double(up=False) or 0.0, min(ends[1].double(up=True) or 0.0, 1.0)
    return Averages(error, low, intervals={"failure_probability": interval})


def _errors_on(
    player: Player, target: Labels, m: int, trials: int, rng: np.random.Generator, clock: Clock
) -> list[int]:
    errors: list[int] = []
    while len(errors) < trials and not clock.expired():
        points = rng.integers(len(target), size=m)
        errors.append(int(np.count_nonzero(player.play(points, target[points], len(target)) != target)))
    return errors


def _worst_tried(player: Player, n: int, m: int, trials: int, rng: np.random.Generator, clock: Clock) -> Worst | None:
    """The worst of a few targets, measured again on fresh samples so that picking it does not inflate its error."""
    odd = np.bitwise_count(np.arange(n)) % 2 == 1
    targets = [np.ones(n, bool), np.zeros(n, bool), odd, ~odd, *(rng.random((12, n)) < 0.5)]
    target = max(targets, key=lambda each: sum(_errors_on(player, each, m, trials // 16 + 1, rng, clock)))
    errors = _errors_on(player, target, m, trials, rng, clock)
    if clock.expired():
        return None
    return Worst(target, fmpq(sum(errors), n * trials), fmpq(sum(8 * each >= n for each in errors), trials))


def sampled(player: Player, n: int, m: int, trials: int, seed: int, clock: Clock) -> Averages:
    rng, first_part = np.random.default_rng(seed), clock.share(0.5 if n <= MOST_LISTED else 1)
    half_errors = failures = done = 0
    while done < trials and not (done and first_part.expired()):
        clock.report(f"trial {done + 1} of {trials}")
        target, points = rng.integers(2, size=n, dtype=bool), rng.integers(n, size=m)
        wrong, seen = player.play(points, target[points], n) != target, np.bincount(points, minlength=n) > 0
        if clock.expired():  # a learner that was cut short is not the one under study
            break
        # The learner cannot know the unseen labels, so their share of the error is taken exactly: one half each.
        half_errors += int(2 * np.count_nonzero(wrong & seen) + np.count_nonzero(~seen))
        failures, done = failures + int(8 * np.count_nonzero(wrong) >= n), done + 1
    if not done:
        raise PacboundError("the learner did not finish one trial within --time-limit; raise it")
    error, margin = fmpq(half_errors, 2 * n * done), sqrt(log(2 / float(RISK)) / (2 * done))  # Hoeffding
    intervals = {
        "expected_error": (
            max(0.0, round(float(error) - margin - 1e-6, 6)),
            min(1.0, round(float(error) + margin + 1e-6, 6)),
        ),
        "failure_probability": binomial_interval(failures, done, RISK),
    }
    worst = _worst_tried(player, n, m, trials, rng, clock) if n <= MOST_LISTED else None
    if player.memorises:
        del intervals["expected_error"]
    expected = partial(memoriser_error, n=n, m=m) if player.memorises else constant(error)
    return Averages(expected, constant(fmpq(failures, done)), worst=worst, intervals=intervals, trials=done)
