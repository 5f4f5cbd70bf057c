"""The decision tree of bounded depth with the fewest training errors, on Boolean features.

Branch and bound chooses the upper tests, and matrix kernels solve the last levels, up to four, at once.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacbound.clock import Clock
from pacbound.learners.trees.kernels import Array, Kernel, OutOfTimeError, Rows

# A leaf's label, or (feature, subtree where it is True, subtree where it is False).
Shape = int | tuple[int, "Shape", "Shape"]

CACHE_BYTES = 1 << 26
# Deeper trees would overflow Python's stack.
DEEPEST = 200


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
    for reach in range(1, min(depth, 5)):
        if reach == 4 or height * width ** (reach + 1) > 1e10:
            yield reach, width, reach
            yield depth, 1, reach
    breadth = 2
    while depth > 4 and breadth < width / 2:
        yield depth, breadth, 4
        breadth *= 2
    yield depth, width, 4


def _merge(features: NDArray[np.bool_], labels: Rows) -> tuple[Rows, Rows, Rows, Rows]:
    """A row per set of identical examples, sorted by label: its index, label, weight and forced errors."""
    height, width = features.shape
    packed = np.zeros((height, width // 64 * 8 + 8), np.uint8)
    packed[:, : (width + 7) // 8] = np.packbits(features, axis=1)
    words = packed.view(np.uint64)
    # A collision of hashes can only keep equal rows apart, which weakens the floor and leaves it true.
    mixed = words ^ (words >> np.uint64(29))
    order = (mixed @ np.cumprod(np.full(words.shape[1], 0x9E3779B97F4A7C15, np.uint64))).argsort()
    words = words.take(order, 0)
    fresh = np.ones(height, bool)
    fresh[1:] = (words[1:] != words[:-1]).any(1)
    keys, weights = np.unique(labels[order] * height + fresh.cumsum() - 1, return_counts=True)
    labels, groups = np.divmod(keys, height)
    # Rows with equal features share a leaf, where all but their heaviest label must be wrong.
    ranks, heaviest = weights * height + np.arange(len(keys)), np.zeros(height, np.intp)
    np.maximum.at(heaviest, groups, ranks)
    return order[fresh][groups], labels, weights, weights * (ranks != heaviest[groups])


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
        rows, self.labels, self.weights, self.doomed = _merge(features, labels)
        self.tests = np.empty((features.shape[1], len(rows)), bool)
        for start in range(0, len(rows), 4096):
            self.tests[:, start : start + 4096] = features[rows[start : start + 4096]].T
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
        counts = np.bincount(self.labels[rows], self.weights[rows])
        label = int(counts.argmax())
        leaf = _Tree(int(counts.sum() - counts[label]), label)
        return leaf, int(self.doomed[rows].sum()) if depth else leaf.errors

    def solve(self, rows: Rows, columns: Rows, depth: int, below: int, top: bool = False) -> _Tree:
        """A tree for these rows. Unless a gap is counted, it is optimal or no tree gets under `below`."""
        best, lower = self.known(rows, depth)
        if min(best.errors, below) <= lower:
            return best
        gaps = self.gaps
        try:
            for tree in self._improve(rows, columns, depth, min(best.errors, below), top):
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

    def _improve(self, rows: Rows, columns: Rows, depth: int, below: int, top: bool) -> Iterator[_Tree]:
        """Trees for these rows, among them an optimal one if that makes fewer than `below` errors."""
        if self.clock.expired():
            raise OutOfTimeError
        kept, tests = _distinct(self.tests.take(rows, 1)[columns])
        columns, depth = columns[kept], min(depth, len(kept))
        if depth == 0:
            return
        labels: Array = self.labels[rows]
        labels = (np.diff(labels, prepend=labels[0]) > 0).cumsum()
        kernel = Kernel(tests, labels, self.weights[rows], self.clock)
        if depth <= min(self.reach, kernel.reach):
            for plan in kernel.plans(depth):
                if plan.errors < below:
                    root, *seconds = columns[list(plan.tests)].tolist()
                    if tests[plan.tests[0], 0] != self.tests[root, rows[0]]:
                        seconds.reverse()  # The kernel saw the root's complement.
                    tree = self._grow(rows, columns, [root, *seconds], plan.rest)
                    below = min(below, tree.errors)
                    yield tree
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
            other, lower = self.known(sides[1 - large], depth - 1)
            tree = self.solve(sides[large], columns, depth - 1, below - lower)
            if tree.errors + lower < below:
                other = self.solve(sides[1 - large], columns, depth - 1, below - tree.errors)
            tree = _join(root, other, tree) if large else _join(root, tree, other)
            below = min(below, tree.errors)
            yield tree

    def _sides(self, rows: Rows, test: int) -> tuple[Rows, Rows]:
        answers = self.tests[test].take(rows)
        return rows[answers], rows[~answers]

    def _grow(self, rows: Rows, columns: Rows, tests: list[int], rest: int) -> _Tree:
        """Completes a kernel's plan."""
        if not tests:
            return self.solve(rows, columns, rest, int(self.weights[rows].sum()))
        yes, no = self._sides(rows, tests[0])
        if not (len(yes) and len(no)):
            return self._grow(rows, columns, tests[1:2] if len(yes) else tests[2:], rest)
        return _join(
            tests[0], self._grow(yes, columns, tests[1:2], rest), self._grow(no, columns, tests[2:], rest)
        )


def _join(test: int, yes: _Tree, no: _Tree) -> _Tree:
    return _Tree(yes.errors + no.errors, yes.shape if yes.shape == no.shape else (test, yes.shape, no.shape))
