"""The best trees of depth 1 to 4 on one node's rows, by matrix products.

A cell is the set of rows that give certain answers to a few tests. Its sums, an array indexed by channel and
last test, determine the score of its best stump. They are additive, so only the cell where every test is True
is multiplied out and the others follow by inclusion and exclusion. Axes of length 2 run True, False.

With two labels there is one channel: labels and last tests are coded +-1, a score is rights minus wrongs, and
the best stump scores the largest |sum|. Otherwise there is a channel per label and a score counts the rights.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacbound.clock import Clock

Array = NDArray[Any]
Rows = NDArray[np.intp]

# The most elements in one working array, which bounds both memory and the time between looks at the clock.
BLOCK = 1 << 22


class OutOfTimeError(Exception):
    """The clock expired inside a kernel."""


class Plan(NamedTuple):
    """The top of a tree, which makes `errors` errors once each cell gets its best subtree of depth `rest`."""

    errors: int
    tests: tuple[int, ...]  # the root, then perhaps the tests on its True and False sides
    rest: int


class Kernel:
    """`tests` has a line per test and a column per row. Rows are sorted by label, and labels have no gaps."""

    def __init__(self, tests: NDArray[np.bool_], labels: Rows, weights: Array, clock: Clock) -> None:
        self.tests, self.labels, self.clock = tests, labels, clock
        self.width = len(tests)
        self.total = int(weights.sum())
        self.signed = bool(labels[-1] < 2)
        self.channels = 1 if self.signed else int(labels[-1]) + 1
        # No partial sum exceeds the total weight, so both types are exact. Narrow integers are faster.
        self.real = np.float32 if self.total <= 1 << 24 else np.float64
        self.whole = np.min_scalar_type(-self.total - 1)
        self.weights = (weights * (2 * labels - 1) if self.signed else weights).astype(self.real)
        self.rows = np.arange(len(labels))
        # The greatest depth whose tables fit in memory.
        square = self.channels * self.width**2
        self.reach = 4 if square * self.width <= 2 * BLOCK else 3 if square <= BLOCK else 2

    def ranking(self) -> Rows:
        """The tests, from the purest split by Gini's index to the least pure."""
        sums = np.zeros((max(self.channels, 2), self.width + 1))
        for label, start, stop in self._runs(self.labels, by_label=True):
            weights = np.abs(self.weights[start:stop])
            sums[label, 1:] += self.tests[:, start:stop].astype(self.real) @ weights
            sums[label, 0] += weights.sum()
        sides = np.stack([sums[:, 1:], sums[:, :1] - sums[:, 1:]])
        purity = ((sides**2).sum(1) / np.maximum(sides.sum(1), 1)).sum(0)
        return np.argsort(-purity, kind="stable")

    def plans(self, depth: int) -> Iterator[Plan]:
        """Plans for ever deeper trees. The best of them is optimal for `depth`, at most `reach`."""
        if depth == 1:
            sums = self._single_sums(0, 1)
            scores = self._splits(sums)[1:, 0]
            yield Plan(self._errors(scores.max()), (int(scores.argmax()),), 0)
            return
        step = max(1, BLOCK // (self.channels * self.width))
        for start in range(0, self.width, step):
            sums = self._single_sums(start + 1, start + 1 + step)
            if start == 0:
                whole = self._single_sums(0, 1)
            scores = self._stumps(sums) + self._stumps(whole - sums)
            yield Plan(self._errors(scores.max()), (start + int(scores.argmax()),), 1)
        if depth > 2:
            yield from self._deep_plans(depth, whole, sums)

    def _deep_plans(self, depth: int, whole: Array, singles: Array) -> Iterator[Plan]:
        """Each unordered pair of tests is scored once and serves both of its members as root."""
        width = self.width
        first, second = np.triu_indices(width, 1)
        starts = np.searchsorted(first, np.arange(width + 1))
        table = np.zeros((2, 2, width, width), self.whole)
        step = width if self.reach == 4 else max(1, BLOCK // (self.channels * width**2))
        for low in range(0, width - 1, step):
            high = low + step if low + step < width - 1 else width
            j, k = first[starts[low] : starts[high]], second[starts[low] : starts[high]]
            cells = self._cells(self.rows, whole, singles, j, k)
            table[:, :, j, k] = scores = self._stumps(cells.copy() if depth > 3 else cells)
            table[:, :, k, j] = scores.swapaxes(0, 1)
            yield self._plan(table, low, high, 1)
        if depth == 3:
            return
        # Likewise each unordered triple i < j < k. The table grows into the scores of depth-2 subtrees, and
        # is final for root i once every triple that starts at i or before has been seen.
        for i in range(width - 2):
            own, later = slice(starts[i], starts[i + 1]), slice(starts[i + 1], None)
            j, k = first[later], second[later]
            inner = np.zeros_like(singles)
            inner[..., i + 1 :] = cells[0, 0, ..., own]
            inside = self._cells(self.tests[i].nonzero()[0], singles[..., i : i + 1], inner, j, k)
            # The sibling comes by subtraction from the parent.
            outside = self._stumps(cells[..., later] - inside)
            triples = np.zeros((2, 2, 2, width, width), self.whole)
            triples[..., j, k] = scores = np.stack([self._stumps(inside), outside])
            triples[..., k, j] = scores.swapaxes(1, 2)
            np.maximum(table, triples[0] + triples[1], out=table)
            np.maximum(table[:, :, i], (triples[:, 0] + triples[:, 1]).max(2), out=table[:, :, i])
            table[:, :, :, i] = table[:, :, i].swapaxes(0, 1)
            yield self._plan(table, i, i + 1, 2)
        yield self._plan(table, width - 2, width, 2)

    def _plan(self, table: Array, low: int, high: int, rest: int) -> Plan:
        """The best root from low to high, given the scores of the cells under each two tests."""
        seconds = table[:, 0, low:high] + table[:, 1, low:high]
        best = seconds.max(2)
        scores = best[0] + best[1]
        root = int(scores.argmax())
        return Plan(self._errors(scores[root]), (low + root, *seconds[:, root].argmax(1).tolist()), rest)

    def _errors(self, score: int) -> int:
        return (self.total - int(score)) // (2 if self.signed else 1)

    def _splits(self, sums: Array) -> Array:
        """The score of each last test. Overwrites `sums`."""
        scores: Array
        if self.signed:
            scores = np.abs(sums, out=sums)[..., 0, :, :]
        else:
            scores = sums.max(-3) + (sums[..., :1, :] - sums).max(-3)
        return scores

    def _stumps(self, sums: Array) -> Array:
        scores: Array = self._splits(sums if sums.ndim > 3 else sums.copy()).max(-2)
        return scores

    def _runs(self, labels: Rows, by_label: bool) -> Iterator[tuple[int, int, int]]:
        """Cuts rows into blocks, each of one label if asked, and watches the clock."""
        edges = np.searchsorted(labels, np.arange(labels[-1] + 2)).tolist() if by_label else [0, len(labels)]
        step = max(1, BLOCK // 4 // self.width)
        for label, (low, high) in enumerate(pairwise(edges)):
            for start in range(low, high, step):
                if self.clock.expired():
                    raise OutOfTimeError
                yield label, start, min(start + step, high)

    def _blocks(self, rows: Rows) -> Iterator[tuple[int, Array, Array]]:
        """A channel, its rows' answers as 0 or 1 after a constant test, and their weighted codes."""
        for channel, start, stop in self._runs(self.labels[rows], by_label=not self.signed):
            block = rows[start:stop]
            answers = np.ones((len(block), self.width + 1), self.real)
            answers[:, 1:] = self.tests.take(block, 1).T
            codes = 2 * answers - 1 if self.signed else answers
            yield channel, answers, codes * self.weights[block, None]

    def _single_sums(self, low: int, high: int) -> Array:
        sums = np.zeros((self.channels, self.width + 1, min(high, self.width + 1) - low), self.real)
        for channel, answers, codes in self._blocks(self.rows):
            sums[channel] += codes.T @ answers[:, low:high]
        return sums.astype(self.whole)

    def _cells(self, rows: Rows, whole: Array, singles: Array, first: Rows, second: Rows) -> Array:
        """The sums of each pair's four cells, given those of all the rows and of each test's True side."""
        cells = np.zeros((2, 2, self.channels, self.width + 1, len(first)), self.whole)
        low, high = int(first[0]), int(first[-1]) + 1
        for channel, answers, codes in self._blocks(rows):
            both = cells[0, 0, channel]
            if len(answers) * len(first) <= min(BLOCK, 4000 * (high - low)):
                lines = np.ascontiguousarray(answers.T[1:])
                both += (codes.T @ (lines[first] * lines[second]).T).astype(self.whole)
                continue
            # The True side of a test is its minority, so most rows are left out of each product.
            start = 0
            for j in range(low, high):
                if self.clock.expired():
                    raise OutOfTimeError
                chosen = answers[:, j + 1].nonzero()[0]
                product = codes.take(chosen, 0).T @ answers.take(chosen, 0)[:, j + 2 :]
                both[:, start : start + product.shape[1]] += product.astype(self.whole)
                start += product.shape[1]
        np.subtract(singles.take(first, 2), cells[0, 0], out=cells[0, 1])
        np.subtract(singles.take(second, 2), cells[0, 0], out=cells[1, 0])
        np.subtract(whole, cells[0, 0], out=cells[1, 1])
        cells[1, 1] -= cells[0, 1]
        cells[1, 1] -= cells[1, 0]
        return cells
