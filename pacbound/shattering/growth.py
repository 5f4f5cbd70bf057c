"""The growth function, beside Sauer's bound and 2^n."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from flint import arb, ctx
from numpy.typing import NDArray

from pacbound.classes.boolean import exactly
from pacbound.classes.hypotheses import Named
from pacbound.clock import Clock
from pacbound.exact.balls import Rationals
from pacbound.exact.figures import floor
from pacbound.exact.tails import phi
from pacbound.result import Record

# The families whose growth bound is reached.
EXACT_GROWTH = ("threshold", "interval", "intervals", "halfspace", "ball", "sine", "lookup-table", "parity")


@dataclass(frozen=True)
class GrowthRow(Record):
    n: int
    growth: int
    exact: bool  # or else an upper bound
    sauer: int
    all_labellings: int


def _sauer(v: int | None, n: int) -> int:
    return 2**n if v is None else exactly(phi(Rationals(), v, n))


def class_growth(hypotheses: Named, lower: int, upper: int | None, most: int) -> tuple[GrowthRow, ...]:
    def row(n: int) -> GrowthRow:
        sauer = _sauer(upper, n)
        with ctx.workprec(n + 128):
            growth = min(sauer, floor(arb(hypotheses.growth(Rationals(), n)).upper()))
        return GrowthRow(n, growth, n <= lower or hypotheses.family.name in EXACT_GROWTH, sauer, 2**n)

    return tuple(map(row, range(1, most + 1)))


def matrix_growth(matrix: NDArray[np.bool_], lower: int, upper: int, most: int, clock: Clock) -> tuple[GrowthRow, ...]:
    """Tries every set of columns for as long as time lasts, and then gives upper bounds."""
    rows = {int.from_bytes(np.packbits(row, bitorder="little").tobytes(), "little") for row in matrix}
    table: list[GrowthRow] = []
    for n in range(1, min(most, matrix.shape[1]) + 1):
        ceiling = min(_sauer(upper, n), len(rows), 2 * table[-1].growth if table else 2)
        best, exact = 2**n if n <= lower else 0, True
        for columns in combinations(range(matrix.shape[1]), n):
            if best == ceiling or clock.expired():
                best, exact = ceiling, best == ceiling
                break
            mask = sum(1 << j for j in columns)
            best = max(best, len({row & mask for row in rows}))
        table.append(GrowthRow(n, best, exact, _sauer(upper, n), 2**n))
    return tuple(table)
