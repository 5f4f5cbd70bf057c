"""For each family, a set of points that it shatters, as large as its proved lower bound."""

import random
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, product
from math import cos, sin, tau

from pacbound.classes.boolean import term_blocks
from pacbound.classes.family import Shape
from pacbound.classes.hypotheses import Named

Point = tuple[float, ...]
MOST_COORDINATES = 1_000_000


def _with_true(d: int, counts: Iterable[int], flip: bool = False) -> list[Point]:
    """The points of the cube with so many features true, or false when flipped."""
    chosen = (set(each) for count in counts for each in combinations(range(d), count))
    return [tuple(int((j in each) != flip) for j in range(d)) for each in chosen]


def _line(count: int) -> list[Point]:
    return [(x,) for x in range(1, count + 1)]


def _in_subcubes(addresses: int, bits: int, points: list[Point]) -> list[Point]:
    return [(*(address >> j & 1 for j in range(bits)), *point) for address in range(addresses) for point in points]


def _terms(shape: Shape) -> list[Point]:
    terms, bits = term_blocks(shape)
    return _in_subcubes(terms, bits, _with_true(shape.d - bits, [1], flip=True))


def _tree(shape: Shape) -> list[Point]:
    if not shape.k:
        return [(0,) * shape.d]
    bits = min(shape.k, shape.d) - 1
    free = shape.d - bits
    # Feature j is true on the points that the binary digits of j name, so each subset or its complement has one.
    points = range((free + 1).bit_length() - 1)
    stump: list[Point] = [tuple(j >> i & 1 for j in range(1, free + 1)) for i in points]
    return _in_subcubes(1 << bits, bits, [*stump, (0,) * free])


def _chain(members: frozenset[int], v: int) -> list[int]:
    """An order whose prefixes, over all half-size sets, give every smaller set (Greene and Kleitman's brackets)."""
    matched: list[int] = []
    unmatched: list[int] = []
    open_brackets = 0
    for i in range(v):
        if i in members:
            (matched if open_brackets else unmatched).append(i)
        open_brackets = max(0, open_brackets + (-1 if i in members else 1))
    return matched + unmatched


def _stump(d: int, v: int) -> list[Point]:
    """Each feature puts one half-size set at the bottom and a disjoint one at the top."""
    everything, rng = frozenset(range(v)), random.Random(0)
    single = [frozenset(each) for each in combinations(range(v), v // 2)]
    partner: dict[frozenset[int], frozenset[int]] = {}
    while len(single) > 1:  # a random walk that pairs the sets, taking a partner from another if it must
        low = single.pop()
        high = frozenset(rng.sample(sorted(everything - low), v // 2))
        if high in partner:
            single.append(partner[high])
            del partner[partner[high]]
        else:
            single.remove(high)
        partner[low], partner[high] = high, low
    pairs = [(a, b) for a, b in partner.items() if sorted(a) < sorted(b)] + [(a, frozenset[int]()) for a in single]
    orders = [[*_chain(low, v), *(everything - low - high), *reversed(_chain(high, v))] for low, high in pairs]
    return [tuple(orders[j].index(i) if j < len(orders) else 0 for j in range(d)) for i in range(v)]


def _polygon(shape: Shape) -> list[Point]:
    n, places = 2 * shape.k + 1, 2 * len(str(shape.k)) + 1
    return [(round(sin(tau * i / n), places) + 0, round(cos(tau * i / n), places) + 0) for i in range(n)]


def _polynomial(shape: Shape) -> list[Point]:
    """The exponents of the monomials, on which polynomials interpolate."""
    monomials = combinations_with_replacement(range(shape.d + 1), shape.k)
    return [tuple(each.count(j) for j in range(1, shape.d + 1)) for each in monomials]


WITNESSES: dict[str, Callable[[Shape, int], list[Point]]] = {
    **dict.fromkeys(("and-literals", "monotone-and"), lambda shape, v: _with_true(shape.d, [1], flip=True)),
    **dict.fromkeys(("or-literals", "parity"), lambda shape, v: _with_true(shape.d, [1])),
    **dict.fromkeys(("threshold", "interval", "intervals"), lambda shape, v: _line(v)),
    **dict.fromkeys(("halfspace", "ball", "network"), lambda shape, v: _with_true(shape.d, [0, 1])),
    "k-cnf": lambda shape, v: _with_true(shape.d, [shape.k], flip=True),
    "k-dnf": lambda shape, v: _with_true(shape.d, [shape.k]),
    "k-term-dnf": lambda shape, v: _terms(shape),
    "decision-list": lambda shape, v: _with_true(shape.d, range(shape.k + 1)),
    "lookup-table": lambda shape, v: list(product((0, 1), repeat=shape.d)),
    "tree": lambda shape, v: _tree(shape),
    "box": lambda shape, v: [tuple(sign * x for x in unit) for unit in _with_true(shape.d, [1]) for sign in (1, -1)],
    "polygon": lambda shape, v: _polygon(shape),
    "polynomial": lambda shape, v: _polynomial(shape),
    "stump": lambda shape, v: _stump(shape.d, v),
    "sine": lambda shape, v: [(2**i,) for i in range(5)],  # and so on, for as long as one likes
}


@lru_cache(maxsize=1)  # a simulation asks again for each m
def witness(hypotheses: Named) -> list[Point] | None:
    """None when the set would be too large to write out."""
    shape, v = hypotheses.shape, hypotheses.vc_lower
    width = shape.d + shape.k * (hypotheses.family.name == "polynomial")
    too_large = v * width > MOST_COORDINATES or (hypotheses.family.name == "stump" and v > 15)
    return None if too_large else WITNESSES[hypotheses.family.name](shape, v)
