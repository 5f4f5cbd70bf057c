"""Random rules of each class that are simple enough to print, and seldom nearly constant on the unit cube."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from pacbound.classes.family import Shape
from pacbound.errors import PacboundError
from pacbound.rules.conditions import Literal
from pacbound.rules.rules import DecisionList, Formula, Halfspace, Lookup, Parity, Rule, Term, Tree
from pacbound.shattering.enumeration import cube
from pacbound.spelling import option

if TYPE_CHECKING:  # `learn` needs the catalogue, and often no random numbers, which are slow to load
    from numpy.random import Generator

MAX_TABLE_FEATURES = 16
MAX_PIECES = 1000
MAX_DEPTH = 10

RandomTarget = Callable[[Shape, "Generator"], Rule]


def _features(rng: Generator, d: int, size: int) -> Term:
    return tuple(Literal(f"x{j + 1}", "true") for j in np.sort(rng.choice(d, min(d, size), replace=False)))


def _literals(rng: Generator, d: int, size: int) -> Term:
    return tuple(Literal(each.column, "false") if rng.random() < 0.5 else each for each in _features(rng, d, size))


def _groups(rng: Generator, d: int, size: int, count: int) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(_literals(rng, d, size) for _ in range(count)))


def conjunction(shape: Shape, rng: Generator) -> Rule:
    return Formula(tuple((each,) for each in _literals(rng, shape.d, 3)), is_dnf=False)


def monotone_conjunction(shape: Shape, rng: Generator) -> Rule:
    return Formula(tuple((each,) for each in _features(rng, shape.d, 3)), is_dnf=False)


def disjunction(shape: Shape, rng: Generator) -> Rule:
    return Formula(tuple((each,) for each in _literals(rng, shape.d, 3)), is_dnf=True)


def cnf(shape: Shape, rng: Generator) -> Rule:
    width = min(shape.k, 4)
    return Formula(_groups(rng, shape.d, width, width + 1), is_dnf=False)


def dnf(shape: Shape, rng: Generator) -> Rule:
    width = min(shape.k, 4)
    return Formula(_groups(rng, shape.d, width, width + 1), is_dnf=True)


def term_dnf(shape: Shape, rng: Generator) -> Rule:
    terms = min(shape.k, MAX_PIECES)
    return Formula(_groups(rng, shape.d, terms.bit_length() + 1, terms), is_dnf=True)


def decision_list(shape: Shape, rng: Generator) -> Rule:
    """Its labels alternate."""
    length = min(shape.d, 5)
    steps = tuple((_literals(rng, shape.d, min(shape.k, 3)), 1 - i % 2) for i in range(length))
    return DecisionList(steps, 1 - length % 2)


def parity(shape: Shape, rng: Generator) -> Rule:
    return Parity(_features(rng, shape.d, (shape.d + 1) // 2))


def tree(shape: Shape, rng: Generator) -> Rule:
    def subtree(untested: list[int], depth: int, label: int) -> Tree:
        if depth == 0 or not untested:
            return Tree(label)
        root, first_label = untested[rng.integers(len(untested))], int(rng.integers(2))
        rest = [each for each in untested if each != root]
        branches = subtree(rest, depth - 1, first_label), subtree(rest, depth - 1, 1 - first_label)
        return Tree(0, Literal(f"x{root + 1}", "true"), branches)

    return subtree(list(range(shape.d)), min(shape.k, MAX_DEPTH), 1)


def lookup_table(shape: Shape, rng: Generator) -> Rule:
    if shape.d > MAX_TABLE_FEATURES:
        raise PacboundError(
            f"a random lookup table is limited to {option('d', MAX_TABLE_FEATURES)}; give a {option('target')}"
        )
    positives = rng.permutation(cube(shape.d).astype(int))[: 2 ** (shape.d - 1)].tolist()
    return Lookup(tuple(f"x{j + 1}" for j in range(shape.d)), tuple((tuple(each), 1) for each in sorted(positives)), 0)


def _span(feature: int, low: float, high: float) -> Term:
    return Literal(f"x{feature}", ">=", round(float(low), 6)), Literal(f"x{feature}", "<=", round(float(high), 6))


def threshold(shape: Shape, rng: Generator) -> Rule:
    return Formula(((Literal(f"x{rng.integers(shape.d) + 1}", ">=", round(rng.uniform(0.3, 0.7), 3)),),))


def intervals(shape: Shape, rng: Generator) -> Rule:
    count = 2 * min(shape.k, MAX_PIECES)
    ends = (np.arange(count) + rng.uniform(0.3, 0.7, count)) / count
    return Formula(tuple(_span(1, *pair) for pair in ends.reshape(-1, 2)), is_dnf=True)


def box(shape: Shape, rng: Generator) -> Rule:
    """Its volume is 1/2."""
    side = 0.5 ** (1 / shape.d)
    lows = rng.uniform(0.2, 0.8, shape.d) * (1 - side)
    return Formula((tuple(each for j, low in enumerate(lows, 1) for each in _span(j, low, low + side)),), is_dnf=True)


def halfspace(shape: Shape, rng: Generator) -> Rule:
    """Through the middle of the cube."""
    weights = tuple(Fraction(int(each)) for each in rng.integers(1, 10, shape.d) * rng.choice((-1, 1), shape.d))
    coordinates = tuple(Literal(f"x{j + 1}", "present") for j in range(shape.d))
    return Halfspace(coordinates, weights, sum(weights, Fraction()) / 2)
