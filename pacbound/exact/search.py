"""Safe rounding: every value returned here has itself been proved to satisfy its inequality."""

from collections.abc import Callable
from math import isqrt
from typing import NamedTuple

from flint import arb, ctx, fmpq

from pacbound.exact.balls import Balls, Number, Rationals, magnitude
from pacbound.exact.figures import ONE, ZERO, Figure, Grid, floor
from pacbound.exact.numbers import MOST_DIGITS

LARGEST = 10**MOST_DIGITS
_LIMIT = arb(LARGEST)
BITS = 96
# A comparison that two precisions leave open is most likely a tie, so rationals come third.
READINGS = (Balls(0), Balls(1), Rationals(1), Balls(2), Balls(4), Balls(6))
MOST_PROBES = 400

Sides = tuple[Number, Number]


class Verdict(NamedTuple):
    holds: bool | None  # None when no reading could tell, which every caller takes as "not proved"
    left: Number
    right: Number


def compare(
    sides: Callable[[Balls], Sides], bits: int = 0, strict: bool = False, readings: int = len(READINGS)
) -> Verdict:
    """Is left <= right, or < when strict? `bits` is added to each reading's precision."""
    saved = ctx.prec
    try:
        for math in READINGS[:readings]:
            ctx.prec = bits + (BITS << math.effort)
            left, right = sides(math)
            if left < right or left > right or left == right:
                return Verdict(left < right if strict else left <= right, left, right)
    finally:
        ctx.prec = saved
    return Verdict(None, left, right)


def first_true(probe: Callable[[int, int], Verdict], start: int, lowest: int, highest: int) -> int | None:
    """The least position at which a monotone test is proved, or None. `probe` also gets a count of readings.

    It gallops from `start` to a bracket, then closes it by the Illinois variant of false position. The
    margins only choose where to look next.
    """
    start = position = min(max(start, lowest), highest)
    ends: dict[bool, tuple[int, Verdict, int]] = {}  # by outcome: position, verdict, times its margin is halved
    step, readings, last, width = 1, len(READINGS), None, 0
    for turn in range(MOST_PROBES):
        verdict = probe(position, readings)
        holds = bool(verdict.holds)
        if verdict.holds is None:
            readings = 1  # its neighbours would be as costly to leave undecided
        if position == (lowest if holds else highest):
            return position if holds else None
        ends[holds] = position, verdict, 0
        if len(ends) == 1:
            position = max(position - step, lowest) if holds else min(position + step, highest)
            step *= 4 * isqrt(step)
            continue
        low, high = ends[False][0], ends[True][0]
        if high - low == 1:
            break
        if holds == last:
            other = ends[not holds]
            ends[not holds] = other[0], other[1], other[2] + 1
        near, far = sorted((abs(low - start), abs(high - start)))
        if far > 4 * near + 8:
            position = start + isqrt((near + 1) * far) * (1 if high > start else -1)
        elif turn % 3 == 0 and 4 * (high - low) > width:
            position, last = (low + high) // 2, None
        else:
            position, last = min(max(_crossing(ends[False], ends[True]), low + 1), high - 1), holds
        if turn % 3 == 0:
            width = high - low
    return ends[True][0] if True in ends else None


def _crossing(low: tuple[int, Verdict, int], high: tuple[int, Verdict, int]) -> int:
    with ctx.workprec(max(abs(low[0]), abs(high[0])).bit_length() + 64):
        over, under = (
            (arb(verdict.left).mid() / arb(verdict.right).mid()).log() / 2**halved for _, verdict, halved in (low, high)
        )
        share = over / (over - under)
        if not 0 <= share.mid() <= 1 or not share.is_finite():
            return (low[0] + high[0]) // 2
        return low[0] + floor((share * (high[0] - low[0])).mid()) + 1


def extreme_whole(
    sides: Callable[[Balls, int], Sides],
    up: bool = True,
    *,
    start: int = 1,
    lowest: int = 1,
    highest: int = LARGEST,
    strict: bool = False,
) -> int | None:
    """The least integer (the greatest, when not `up`) at which left <= right is proved."""
    sign = 1 if up else -1

    def probe(position: int, readings: int) -> Verdict:
        return compare(lambda math: sides(math, sign * position), position.bit_length(), strict, readings)

    found = first_true(probe, sign * start, *sorted((sign * lowest, sign * highest)))
    return None if found is None else sign * found


def extreme_figure(
    sides: Callable[[Balls, Figure], Sides],
    digits: int,
    up: bool = True,
    *,
    log_guess: arb | None = None,
    decades: tuple[int, int] = (-10 * LARGEST, 10 * LARGEST),
    bits: int = 0,
) -> Figure | None:
    """The least figure (the greatest, when not `up`) between two powers of ten where left <= right is proved."""
    grid, sign = Grid(digits), 1 if up else -1

    def holds_at(figure: Figure, readings: int) -> Verdict:
        spare = bits + 4 * digits + figure.exponent.bit_length()
        return compare(lambda math: sides(math, figure), spare, readings=readings)

    start = -grid.per_decade
    if log_guess is not None and log_guess.is_finite():
        with ctx.workprec(BITS + 4 * digits + max(magnitude(log_guess), 0)):
            start = grid.near(log_guess)
    ends = sorted(sign * decade * grid.per_decade for decade in decades)
    found = first_true(lambda at, readings: holds_at(grid.figure(sign * at), readings), sign * start, *ends)
    if found is None:
        return None
    figure = grid.figure(sign * found)
    if figure.digits % 10:
        return figure
    # Zeros are dropped from a figure with no slack at all. This changes its spelling, never its value.
    beyond = Figure(figure.digits * 10**15 - sign, figure.exponent - 15)
    return figure if holds_at(beyond, 1).holds else figure.trimmed()


def rounded(compute: Callable[[Balls], Number], digits: int = 6, up: bool = True, bits: int = 0) -> Figure:
    """A value that is not negative, rounded in the given direction."""
    positive = compare(lambda math: (0, compute(math)), bits, strict=True)
    if positive.holds is False or (positive.holds is None and not up):
        return ZERO
    with ctx.workprec(bits + BITS + 4 * digits):
        log_guess = arb(positive.right).abs_upper().log()

    def sides(math: Balls, figure: Figure) -> Sides:
        return (compute(math), math.number(figure)) if up else (math.number(figure), compute(math))

    return extreme_figure(sides, digits, up, log_guess=log_guess, bits=bits) or (ONE if up else ZERO)


def ceiling(compute: Callable[[Balls], Number]) -> int | None:
    """The least integer proved to be at least the value, or None past the limit on digits."""
    saved = ctx.prec
    try:
        for math in READINGS:
            ctx.prec = BITS << math.effort
            value = compute(math)
            if value < _LIMIT:
                found = value.ceil() if isinstance(value, fmpq) else value.ceil().unique_fmpz()
                if found is not None:
                    return int(found)
        return -floor(-value.upper()) if value < _LIMIT else None
    finally:
        ctx.prec = saved
