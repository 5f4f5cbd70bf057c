"""The best trees of depth 1 to 4 on one node's rows, by matrix products.

A cell is the set of rows that give certain answers to a few tests. Its sums, an array indexed by channel and
last test, determine the score of its best stump. They are additive, so only the cell where every test is True
is multiplied out and the others follow by inclusion and exclusion. Axes of length 2 run True, False.

With two labels there is one channel: labels and last tests are coded +-1, a score is rights minus wrongs, and
the best stump scores the largest |sum|. Otherwise there is a channel per label and a score counts the rights.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacbound.clock import Clock

Array = NDArray[Any]
Rows = NDArray[np.intp]

# The most elements in one working array, which bounds both memory and the time between looks at the clock.
BLOCK = 1 << 22
# The elements that numpy handles in the time that one turn of a Python loop over small products takes.
TURN = 12000


class OutOfTimeError(Exception):
    """The clock expired inside a kernel."""


class Plan(NamedTuple):
    """The top of a tree. Give each cell its best subtree of depth `rest`, and it makes at most `errors`."""

    errors: int
    tests: list[int]  # the root, then perhaps the tests on its True and False sides
    rest: int


class Kernel:
    """`tests` has a line per test and a column per row. Rows are sorted by label, and labels have no gaps."""

    def __init__(self, tests: NDArray[np.bool_], labels: Rows, weights: Array, clock: Clock) -> None:
        self.tests, self.labels, self.copies, self.clock = tests, labels, weights, clock
        self.width, self.rows = len(tests), np.arange(len(labels))
        self.signed = bool(labels[-1] < 2)
        self.channels = 1 if self.signed else int(labels[-1]) + 1
        # No partial sum exceeds the total weight, so both types are exact. Narrow integers are faster.
        total = int(weights.sum())
        self.real = np.float32 if total <= 1 << 24 else np.float64
        self.whole = np.min_scalar_type(-total - 1)
        self.weights = (weights * (2 * labels - 1) if self.signed else weights).astype(self.real)
        # The greatest depth whose tables fit in memory.
        square = self.channels * self.width**2
        self.reach = 4 if square * self.width <= 2 * BLOCK else 3 if square <= BLOCK else 2

    def ranking(self) -> Rows:
        """The tests, from the purest split by Gini's index to the least pure."""
        sums = np.zeros((max(self.channels, 2), self.width + 1))
        for label, block in self._runs(self.rows, by_label=True):
            weights = np.abs(self.weights[block])
            sums[label, 1:] += self.tests[:, block[0] : block[-1] + 1].astype(self.real) @ weights
            sums[label, 0] += weights.sum()
        sides = np.stack([sums[:, 1:], sums[:, :1] - sums[:, 1:]])
        purity = ((sides**2).sum(1) / sides.sum(1)).sum(0)
        return np.argsort(-purity, kind="stable")

    def plans(self, depth: int, rows: Rows) -> Iterator[Plan]:
        """Plans for ever deeper trees, the best of them optimal. Past depth 2, `rows` must be all."""
        total, whole = int(self.copies[rows].sum()), self._single_sums(rows, 0, 1)
        scores = self._splits(whole.copy())[1:, 0]
        yield self._plan(total, scores, 0, 0)
        step = max(1, BLOCK // (self.channels * self.width))
        for start in range(0, self.width if depth > 1 else 0, step):
            singles = self._single_sums(rows, start + 1, start + 1 + step)
            yield self._plan(total, self._stumps(singles.copy()) + self._stumps(whole - singles), start, 1)
        if depth > 2:
            yield from self._deep_plans(depth, total, whole, singles)

    def _deep_plans(self, depth: int, total: int, whole: Array, singles: Array) -> Iterator[Plan]:
        pairs = _Pairs(self.width)
        # The best score seen for a subtree in each cell of each pair of tests.
        table = np.zeros((2, 2, len(pairs.first)), self.whole)
        # Each unordered pair is scored once, and serves both of its members as root.
        step = self.width if self.reach == 4 else BLOCK // (self.channels * self.width**2)
        for low in range(0, self.width - 1, step):
            span = pairs.led_by(low, low + step)
            cells = self._cells(self.rows, whole, singles, pairs.first[span], pairs.second[span])
            table[..., span] = self._stumps(cells.copy() if depth > 3 else cells)
            yield self._deep_plan(total, pairs.splits(table, 0), 1)
        # Likewise each unordered triple, of test i and a later pair, serves all three of its pairs.
        for i in range(self.width - 2 if depth > 3 else 0):
            own, later = pairs.led_by(i, i + 1), pairs.led_by(i + 1, self.width)
            rows, first, second = self.tests[i].nonzero()[0], pairs.first[later], pairs.second[later]
            inside = self._cells(rows, singles[..., i : i + 1], cells[0, 0, ..., own], first, second)
            # The sibling comes by subtraction from the parent.
            outside = self._stumps(cells[..., later] - inside)
            scores = np.array([self._stumps(inside), outside])
            np.maximum(table[..., later], scores[0] + scores[1], out=table[..., later])
            np.maximum(table[..., own], pairs.splits(scores, i + 1).max(-2), out=table[..., own])
            yield self._deep_plan(total, pairs.splits(table, 0), 2)

    def _plan(self, total: int, scores: Array, start: int, rest: int) -> Plan:
        root = int(scores.argmax())
        return Plan((total - int(scores[root])) // (2 if self.signed else 1), [start + root], rest)

    def _deep_plan(self, total: int, splits: Array, rest: int) -> Plan:
        sides = splits.max(1)
        plan = self._plan(total, sides[0] + sides[1], 0, rest)
        plan.tests.extend(splits[:, :, plan.tests[0]].argmax(1).tolist())
        return plan

    def _splits(self, sums: Array) -> Array:
        """The score of each last test. May overwrite `sums`."""
        scores: Array
        if self.signed:
            scores = np.abs(sums, out=sums)[..., 0, :, :]
        else:
            scores = sums.max(-3) + (sums[..., :1, :] - sums).max(-3)
        return scores

    def _stumps(self, sums: Array) -> Array:
        scores: Array = self._splits(sums).max(-2)
        return scores

    def _watch(self) -> None:
        if self.clock.expired():
            raise OutOfTimeError

    def _runs(self, rows: Rows, by_label: bool) -> Iterator[tuple[int, Rows]]:
        """Cuts rows into blocks, each of one label if asked."""
        edges = self.labels[rows].searchsorted(np.arange(self.labels[-1] + 2)) if by_label else [0, len(rows)]
        step = max(1, BLOCK // 4 // self.width)
        for label, (low, high) in enumerate(pairwise(edges)):
            for start in range(low, high, step):
                self._watch()
                yield label, rows[start : min(start + step, high)]

    def _code(self, rows: Rows) -> tuple[Array, Array]:
        """The rows' answers, as 0 or 1 after a constant test, and their weighted codes as last tests."""
        answers = np.ones((len(rows), self.width + 1), self.real)
        answers[:, 1:] = self.tests.take(rows, 1).T
        weights = self.weights[rows, None]
        codes = answers * (2 * weights if self.signed else weights)
        if self.signed:
            codes -= weights
        return answers, codes

    @cached_property
    def _coded(self) -> tuple[Array, Array]:
        return self._code(self.rows)

    def _blocks(self, rows: Rows) -> Iterator[tuple[int, Array, Array]]:
        for channel, block in self._runs(rows, by_label=not self.signed):
            if self.tests.size > BLOCK:
                yield channel, *self._code(block)
            elif len(block) == len(self.rows):
                yield channel, *self._coded
            else:
                yield channel, self._coded[0].take(block, 0), self._coded[1].take(block, 0)

    def _single_sums(self, rows: Rows, low: int, high: int) -> Array:
        """The sums on the True side of the tests from low to high, where 0 is the constant test."""
        sums = np.zeros((self.channels, self.width + 1, min(high, self.width + 1) - low), self.real)
        for channel, answers, codes in self._blocks(rows):
            sums[channel] += codes.T @ answers[:, low:high]
        return sums.astype(self.whole)

    def _cells(self, rows: Rows, whole: Array, singles: Array, first: Rows, second: Rows) -> Array:
        """The sums of each pair's four cells, given those of the rows and of the last tests' True sides."""
        cells = np.empty((2, 2, self.channels, self.width + 1, len(first)), self.whole)
        both = cells[0, 0]
        both.fill(0)
        leaders = range(first[0], first[-1] + 1)
        for channel, answers, codes in self._blocks(rows):
            if len(answers) * len(first) <= min(BLOCK // 16, TURN * len(leaders)):
                lines = np.ascontiguousarray(answers.T[1:])
                both[channel] += (codes.T @ (lines.take(first, 0) * lines.take(second, 0)).T).astype(self.whole)
                continue
            # The True side of a test is its minority, so most rows are left out of each product.
            products = []
            for j in leaders:
                self._watch()
                chosen = (answers[:, j + 1] > 0).nonzero()[0]
                products.append(codes.take(chosen, 0).T @ answers.take(chosen, 0)[:, j + 2 :])
            both[channel] += np.concatenate(products, 1, dtype=self.whole, casting="unsafe")
        skipped = self.width - singles.shape[2]
        np.subtract(singles.take(first - skipped, 2), both, out=cells[0, 1])
        seconds = singles.take(second - skipped, 2)
        np.subtract(seconds, both, out=cells[1, 0])
        np.subtract(whole - seconds, cells[0, 1], out=cells[1, 1])
        return cells


class _Pairs:
    """The pairs first < second of tests, in lexicographic order."""

    def __init__(self, width: int) -> None:
        self.width = width
        tests = np.arange(width)
        self.first, self.second = (tests[:, None] < tests).nonzero()
        self.starts = self.first.searchsorted(np.arange(width + 1)).tolist()
        count = len(self.first)
        self.places = np.full((width, width), 2 * count)
        self.places[self.second, self.first] = np.arange(count)
        self.places[self.first, self.second] = np.arange(count, 2 * count)

    def led_by(self, low: int, high: int) -> slice:
        return slice(self.starts[low], self.starts[min(high, self.width)])

    def splits(self, scores: Array, low: int) -> Array:
        """Given cell scores for the tests from low on, [..., s, k, j] scores side s of j split by k."""
        count = len(self.first)
        start = count - scores.shape[-1]
        sums = np.zeros((*scores.shape[:-2], 2 * count + 1), scores.dtype)
        np.add(scores[..., 0, :], scores[..., 1, :], out=sums[..., start:count])
        np.add(scores[..., 0, :, :], scores[..., 1, :, :], out=sums[..., count + start : -1])
        return sums.take(self.places[low:, low:], -1)
