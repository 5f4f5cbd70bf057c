"""The decision tree of bounded depth with the fewest training errors, on Boolean features.

Branch and bound chooses the upper tests, and matrix kernels solve the last levels, up to four, at once.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacbound.clock import Clock
from pacbound.learners.trees.kernels import Kernel, OutOfTimeError, Plan, Rows

# A leaf's label, or (feature, subtree where it is True, subtree where it is False).
Shape = int | tuple[int, "Shape", "Shape"]

CACHE_BYTES = 1 << 26
# Deeper trees would overflow Python's stack.
DEEPEST = 200
# A kernel whose rows times tests^depth stays under this is too quick to need a rough search before it.
CHEAP = 10**11
# For turning the best plan of an interrupted kernel into a tree.
GRACE_SECONDS = 0.15


class Found(NamedTuple):
    shape: Shape | None  # None when no tree with fewer than `below` errors was found
    errors: int  # of shape; `below` when shape is None
    proved: bool  # no tree of this depth makes fewer than `errors` errors


class _Tree(NamedTuple):
    errors: int
    shape: Shape


def best_tree(
    features: NDArray[np.bool_], labels: NDArray[np.intp], depth: int, clock: Clock, below: int | None = None
) -> Found:
    """The best tree within that depth with fewer than `below` errors; if time runs out, the best so far."""
    search = _Search(features, labels, clock)
    rows, columns = np.arange(len(search.labels)), np.arange(features.shape[1])
    depth = min(depth, len(columns))
    best, floor = search.known(rows, 0)[0], int(search.doomed.sum())
    limit = len(labels) + 1 if below is None else below
    proved = depth == 0 or min(best.errors, limit) <= floor
    for levels, search.breadth, search.reach in _passes(min(depth, DEEPEST), len(rows), len(columns)):
        if proved or clock.expired():
            break
        gaps = search.gaps
        tree = search.solve(rows, columns, levels, min(best.errors, limit), top=True)
        best = tree if tree.errors < best.errors else best
        proved = best.errors == floor or (levels == depth and search.gaps == gaps)
    return Found(best.shape, best.errors, proved) if best.errors < limit else Found(None, limit, proved)


def _passes(depth: int, height: int, width: int) -> Iterator[tuple[int, int, int]]:
    """Searches from cheap to complete: the depth, the tests tried per node, the levels left to a kernel."""
    # A dive cut short leaves a lopsided tree, so on many rows shallower dives come first.
    yield from ((levels, 1, 1) for levels in (3, 6, 12) if levels < depth and height * width > 10**6)
    for reach in range(1, min(depth, 5)):
        if reach == 4 or height * width ** (reach + 1) > CHEAP:
            if height * width**reach <= 10 * CHEAP:
                yield reach, width, reach
            yield depth, 1, reach
    if 1 < depth <= 4 and height * width**depth > 10 * CHEAP:
        yield depth, 4, depth - 1
    breadth = 2
    while depth > 4 and breadth < width / 2:
        yield depth, breadth, 4
        breadth *= 2
    yield depth, width, 4


def _merge(features: NDArray[np.bool_], labels: Rows) -> tuple[NDArray[np.bool_], Rows, Rows, Rows]:
    """Makes one row of identical examples and sorts by label: a line per feature, labels, weights, floors."""
    height, width = features.shape
    packed = np.empty((height, width // 64 * 8 + 8), np.uint8)
    for start in range(0, height, 1024):
        block = features[start : start + 1024]
        padded = np.zeros((len(block), 8 * packed.shape[1]), bool)
        padded[:, :width] = block
        packed[start : start + 1024] = np.packbits(padded).reshape(len(block), -1)
    words = packed.view(np.uint64)
    # A collision of hashes can only keep equal rows apart, which weakens the floor and leaves it true.
    mixed = words ^ (words >> np.uint64(29))
    order = (mixed @ np.full(words.shape[1], 0x9E3779B97F4A7C15, np.uint64).cumprod()).argsort()
    words = words.take(order, 0)
    fresh = np.ones(height, bool)
    fresh[1:] = (words[1:] != words[:-1]).any(1)
    keys, weights = np.unique(labels[order] * height + fresh.cumsum() - 1, return_counts=True)
    labels, groups = np.divmod(keys, height)
    # Rows with equal features share a leaf, where all but their heaviest label must be wrong.
    ranks, heaviest = weights * height + np.arange(len(keys)), np.zeros(height, np.intp)
    np.maximum.at(heaviest, groups, ranks)
    # Transposing bytes moves an eighth as much as transposing bits.
    lines = np.ascontiguousarray(words.take(fresh.nonzero()[0][groups], 0).view(np.uint8).T)
    tests = lines[: (width + 7) // 8, None] & (128 >> np.arange(8, dtype=np.uint8))[:, None]
    return tests.reshape(-1, len(keys))[:width] != 0, labels, weights, weights * (ranks != heaviest[groups])


def _distinct(tests: NDArray[np.bool_]) -> tuple[Rows, NDArray[np.bool_]]:
    """Drops constant, repeated and complementary tests, makes True the rarer answer, and sorts by rarity."""
    packed = np.packbits(tests ^ tests[:, :1], axis=1)
    firsts = {line.tobytes(): index for index, line in reversed(list(enumerate(packed)))}
    firsts.pop(bytes(packed.shape[1]), None)
    kept = np.array(sorted(firsts.values()), np.intp)
    unlike = np.bitwise_count(packed[kept]).sum(1, dtype=np.intp)
    order = np.minimum(unlike, tests.shape[1] - unlike).argsort(kind="stable")
    kept, flip = kept[order], 2 * unlike[order] > tests.shape[1]
    return kept, tests[kept] ^ (tests[kept, 0] ^ flip)[:, None]


class _Search:
    def __init__(self, features: NDArray[np.bool_], labels: Rows, clock: Clock) -> None:
        self.tests, self.labels, self.weights, self.doomed = _merge(features, labels)
        self.clock = clock
        self.breadth = self.reach = 0
        # Counts the times that part of the search was skipped: a call that adds none has a proof.
        self.gaps = 0
        self.cache: dict[tuple[bytes, int], tuple[_Tree, int]] = {}
        self.cached_bytes = 0

    def known(self, rows: Rows, depth: int) -> tuple[_Tree, int]:
        """The best tree seen for these rows, and a lower bound on the errors of any."""
        if depth > 2 and (entry := self.cache.get((rows.tobytes(), depth))):
            return entry
        leaf = self._leaf(rows)
        return leaf, int(self.doomed[rows].sum()) if depth else leaf.errors

    def _leaf(self, rows: Rows) -> _Tree:
        counts = np.bincount(self.labels[rows], self.weights[rows]).tolist()
        most = max(counts)
        return _Tree(int(sum(counts) - most), counts.index(most))

    def solve(self, rows: Rows, columns: Rows, depth: int, below: int, top: bool = False) -> _Tree:
        """A tree for these rows. Unless a gap is counted, it is optimal or no tree gets under `below`."""
        best, lower = self.known(rows, depth)
        if min(best.errors, below) <= lower:
            return best
        gaps = self.gaps
        try:
            for tree in self._improve(rows, columns, depth, lower, min(best.errors, below), top):
                best = tree if tree.errors < best.errors else best
                if best.errors == lower:
                    break
        except OutOfTimeError:
            self.gaps += 1
        if best.errors == lower:
            self.gaps = gaps
        if depth > 2:
            self.cached_bytes += rows.nbytes + 1000
            if self.cached_bytes > CACHE_BYTES:
                self.cache, self.cached_bytes = {}, 0
            self.cache[rows.tobytes(), depth] = best, min(best.errors, below) if self.gaps == gaps else lower
        return best

    def _improve(self, rows: Rows, columns: Rows, depth: int, lower: int, below: int, top: bool) -> Iterator[_Tree]:
        """Trees for these rows, among them an optimal one if that makes fewer than `below` errors."""
        if self.clock.expired():
            raise OutOfTimeError
        kept, tests = _distinct(self.tests.take(rows, 1)[columns])
        columns, depth = columns[kept], min(depth, len(kept))
        if depth == 0:
            return
        labels = self.labels[rows]
        labels = (np.bincount(labels) > 0).cumsum()[labels] - 1
        kernel = Kernel(tests, labels, self.weights[rows], self.clock)
        if depth <= min(self.reach, kernel.reach):
            plan = self._best_plan(kernel, depth, lower, below, top)
            if plan.tests:
                kernel.clock = Clock(max(self.clock.left(), GRACE_SECONDS))
                yield self._grow(kernel, rows, columns, kernel.rows, plan.tests, plan.rest)
            return
        roots = columns[kernel.ranking()].tolist()
        del kernel, tests, labels
        for done, root in enumerate(roots):
            if done == self.breadth or self.clock.expired():
                self.gaps += 1
                return
            if top:
                self.clock.report(f"depth {depth}: {done} of {len(roots)} first tests, best {below} errors")
            sides = self._sides(rows, root)
            # The larger side is the likelier to use up the allowance alone.
            large = int(len(sides[1]) > len(sides[0]))
            other, least = self.known(sides[1 - large], depth - 1)
            tree = self.solve(sides[large], columns, depth - 1, below - least)
            if tree.errors + least < below:
                other = self.solve(sides[1 - large], columns, depth - 1, below - tree.errors)
            tree = _join(root, other, tree) if large else _join(root, tree, other)
            below = min(below, tree.errors)
            yield tree

    def _best_plan(self, kernel: Kernel, depth: int, lower: int, below: int, top: bool) -> Plan:
        best = Plan(below, [], 0)
        try:
            for plan in kernel.plans(depth, kernel.rows):
                best = plan if plan.errors < best.errors else best
                if best.errors == lower:
                    break
                if top:
                    self.clock.report(f"depth {depth}: best {best.errors} errors")
        except OutOfTimeError:
            self.gaps += 1
        return best

    def _sides(self, rows: Rows, test: int) -> tuple[Rows, Rows]:
        answers = self.tests[test].take(rows)
        return rows[answers], rows[~answers]

    def _grow(self, kernel: Kernel, rows: Rows, columns: Rows, cell: Rows, tests: list[int], rest: int) -> _Tree:
        """Completes a plan on a cell of the kernel's rows."""
        if not tests:
            leaf = self._leaf(rows[cell])
            if rest == 0 or leaf.errors == 0:
                return leaf
            plan = min(kernel.plans(rest, cell), key=lambda plan: plan.errors)
            if plan.errors == leaf.errors:
                return leaf
            _, tests, rest = plan
        answers = kernel.tests[tests[0]].take(cell)
        trees = [
            self._grow(kernel, rows, columns, side, below, rest)
            for side, below in ((cell[answers], tests[1:2]), (cell[~answers], tests[2:]))
            if len(side)
        ]
        if len(trees) == 1:
            return trees[0]
        test = int(columns[tests[0]])
        # The kernel may have been given the feature's complement.
        return _join(test, *(trees if answers[0] == self.tests[test, rows[cell[0]]] else trees[::-1]))


def _join(test: int, yes: _Tree, no: _Tree) -> _Tree:
    return _Tree(yes.errors + no.errors, yes.shape if yes.shape == no.shape else (test, yes.shape, no.shape))
