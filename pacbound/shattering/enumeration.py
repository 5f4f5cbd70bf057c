"""Every distinct rule of a small Boolean class, as a truth table."""

from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from itertools import combinations, product
from operator import and_, xor

import numpy as np
from numpy.typing import NDArray

from pacbound.classes.hypotheses import Named

MOST_FEATURES = 12
MOST_CELLS = 20_000_000
MOST_STEPS = 6_000_000


class _TooMany(Exception):
    pass


def cube(d: int) -> NDArray[np.bool_]:
    """Every point: row i has the binary digits of i, lowest first."""
    return np.asarray(np.arange(1 << d)[:, None] >> np.arange(d) & 1, bool)


class _Tables:
    """A truth table is an integer whose bit i is the rule's answer at point i."""

    def __init__(self, d: int) -> None:
        self.d, self.true, self.steps = d, (1 << (1 << d)) - 1, 0
        self.features = [sum(1 << i for i in range(1 << d) if i >> j & 1) for j in range(d)]

    def terms(self, width: int) -> set[int]:
        pairs = [(each, self.true ^ each) for each in self.features]
        chosen = (each for size in range(min(width, self.d) + 1) for each in combinations(pairs, size))
        return self.grown([], (reduce(and_, signs, self.true) for each in chosen for signs in product(*each)))

    def grown(self, known: Iterable[int], more: Iterable[int]) -> set[int]:
        tables = set(known)
        for table in more:
            tables.add(table)
            self.steps += 1
            if self.steps > MOST_STEPS or len(tables) << self.d > MOST_CELLS:
                raise _TooMany
        return tables

    def closure(self, start: set[int], step: Callable[[int], Iterable[int]], rounds: int = 10**6) -> set[int]:
        tables = fresh = start
        for _ in range(rounds):
            grown = self.grown(tables, (new for table in fresh for new in step(table)))
            tables, fresh = grown, grown - tables
            if not fresh:
                break
        return tables

    def unions(self, terms: Iterable[int], join: Callable[[int, int], int] = int.__or__, start: int = 0) -> set[int]:
        tables = {start}
        for term in terms:
            tables = self.grown(tables, (join(table, term) for table in tables))
        return tables

    def trees(self, depth: int) -> set[int]:
        tables = {0, self.true}
        for _ in range(min(depth, self.d)):
            sides = [({a & x for a in tables}, {b & ~x for b in tables}) for x in self.features]
            tables = self.grown([], (a | b for yes, no in sides for a in yes for b in no))
        return tables

    def of(self, name: str, k: int) -> set[int]:
        if name in ("or-literals", "k-cnf"):
            return {self.true ^ each for each in self.of("and-literals" if name == "or-literals" else "k-dnf", k)}
        if name == "tree":
            return self.trees(k)
        if name == "parity":
            return self.unions(self.features, xor)
        if name == "monotone-and":
            return self.unions(self.features, and_, self.true)
        if name == "lookup-table":
            return self.unions(1 << i for i in range(1 << self.d))
        terms = self.terms(k if name in ("k-dnf", "decision-list") else self.d)
        if name == "k-term-dnf":
            return self.closure({0}, lambda table: (table | term for term in terms), k)
        if name == "decision-list":
            return self.closure({0, self.true}, lambda rest: (f for t in terms for f in (rest | t, rest & ~t)))
        return self.unions(terms) if name == "k-dnf" else terms


@lru_cache(maxsize=1)  # a simulation asks again for each m
def truth_tables(hypotheses: Named) -> NDArray[np.bool_] | None:
    """A row for each rule and a column for each point of `cube`; None if the class is not small."""
    d = hypotheses.shape.d
    if not hypotheses.finite or d > MOST_FEATURES or hypotheses.vc_lower + d > MOST_CELLS.bit_length():
        return None
    try:
        tables = sorted(_Tables(d).of(hypotheses.family.name, hypotheses.shape.k))
    except _TooMany:
        return None
    packed = np.frombuffer(b"".join(table.to_bytes(max(1, 1 << d >> 3), "little") for table in tables), np.uint8)
    return np.unpackbits(packed.reshape(len(tables), -1), axis=1, count=1 << d, bitorder="little").view(bool)
