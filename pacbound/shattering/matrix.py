"""The VC dimension of a finite class, given as a 0/1 matrix with a row per hypothesis and a column per point.

Chosen columns cut the distinct rows into cells. If j columns extend to a shattered set of size t, each of
their 2^j cells holds at least 2^(t-j) rows. The search is depth first, many nodes to a step.
"""

from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacbound.clock import Clock

Array = NDArray[Any]
# Yields the work of each short step; returns a shattered set, or None when there is none of the size sought.
Steps = Generator[int, None, list[int] | None]

# The elements that one step handles, about.
BATCH = 1 << 18
# Candidates are screened on this many of a node's smallest cells, which do nearly all the rejecting.
SCREENS = 16
# The work that goes to lowering the upper bound for each unit that goes to raising the lower.
PROOF_SHARE = 4


class Shattered(NamedTuple):
    witness: tuple[int, ...]  # columns, ascending, of the largest shattered set found
    upper: int  # proved upper bound; equals len(witness) when the search finished


def largest_shattered(matrix: NDArray[np.bool_], clock: Clock) -> Shattered:
    """A largest shattered set of columns or, if time runs out, the largest found and a bound on the rest."""
    rows = _firsts(np.packbits(matrix, axis=1))
    # A column and its complement shatter the same sets, and a constant column shatters none.
    points = np.ascontiguousarray((matrix[rows] ^ matrix[0]).T)
    columns = [column for column in _firsts(np.packbits(points, axis=1)) if points[column].any()]
    search = _Search(points[columns])
    witness = [0] if columns else []
    upper = min(len(columns), len(rows).bit_length() - 1)
    # Two searches take turns: one for a larger witness, one to refute the upper bound.
    hunt, proof = search.steps(len(witness) + 1, hopeful=True), search.steps(upper, hopeful=False)
    credit = 0
    while len(witness) < upper and not clock.expired():
        hunting = credit >= 0
        try:
            credit += -PROOF_SHARE * next(hunt) if hunting else next(proof)
        except StopIteration as end:
            if end.value:
                witness, credit = end.value, 0
                hunt = search.steps(len(witness) + 1, hopeful=True)
            else:
                upper = len(witness) if hunting else upper - 1
                proof = search.steps(upper, hopeful=False)
            clock.report(f"VC dimension between {len(witness)} and {upper}")
    return Shattered(tuple(sorted(columns[index] for index in witness)), upper)


def _firsts(lines: NDArray[np.uint8]) -> list[int]:
    """The index of the first of each set of equal lines."""
    seen: dict[bytes, int] = {}
    for index, line in enumerate(lines):
        seen.setdefault(line.tobytes(), index)
    return list(seen.values())


def _words(bits: NDArray[np.bool_]) -> NDArray[np.uint64]:
    packed = np.zeros((len(bits), (bits.shape[1] + 63) // 64 * 8), np.uint8)
    packed[:, : (bits.shape[1] + 7) // 8] = np.packbits(bits, axis=1)
    return packed.view(np.uint64)


class _Search:
    def __init__(self, points: NDArray[np.bool_]) -> None:
        self.points = points
        self.words = _words(points)

    def steps(self, size: int, hopeful: bool) -> Steps:
        """A complete search for a shattered set of that size."""
        width, height = self.points.shape
        cells = np.zeros((1, height), np.min_scalar_type((1 << size) - 1))
        chosen = np.zeros((1, 0), np.intp)
        return self._extend(size, hopeful, chosen, cells, np.zeros(width, np.intp), np.arange(width))

    def _extend(
        self, size: int, hopeful: bool, chosen: Array, cells: Array, node: Array, column: Array
    ) -> Steps:
        """Searches under a batch of nodes: the columns each has chosen, and the cell of each row in each.

        Node `node[i]` may go on with `column[i]`; `node` is sorted.
        """
        count, depth = chosen.shape
        missing = size - depth
        keys = cells + (np.arange(count) << depth)[:, None]
        sizes = np.bincount(keys.ravel(), minlength=count << depth).reshape(count, -1)
        del keys
        alive = sizes.min(1) >= 1 << missing
        if missing == 0 and alive.any():
            witness: list[int] = chosen[alive.argmax()].tolist()
            return witness
        yield cells.size
        keep = alive[node]
        node, column = node[keep], column[keep]
        room = np.full(len(node), cells.shape[1])
        for cell in sizes.argsort(1, kind="stable").T[:SCREENS]:
            if not len(node):
                return None
            members = _words(cells == cell.astype(cells.dtype)[:, None])
            ones = np.bitwise_count(members[node] & self.words[column]).sum(1, dtype=np.intp)
            room = np.minimum(room, np.minimum(ones, sizes[node, cell[node]] - ones))
            keep = room >= 1 << (missing - 1)
            keep &= (np.bincount(node[keep], minlength=count) >= missing)[node]
            yield len(node) * members.shape[1]
            node, column, room = node[keep], column[keep], room[keep]
        # A child inherits the candidates after it, so the first has the largest subtree. A proof is shortest
        # when that one has the least room; a witness comes soonest when it has the most.
        column = column[np.lexsort((-room if hopeful else room, node))]
        later = np.searchsorted(node, node, side="right") - np.arange(len(node)) - 1
        children = np.flatnonzero(later >= missing - 1)
        heirs = later[children] * (missing > 1)
        work = np.cumsum(cells.shape[1] + heirs * self.words.shape[1])
        start = 0
        while start < len(children):
            # A hunt tries the best child alone before it takes batches.
            stop = 1 if hopeful and start == 0 else int(np.searchsorted(work, work[start] + BATCH))
            batch, counts = children[start:stop], heirs[start:stop]
            parent, added = node[batch], column[batch]
            inherited = np.arange(counts.sum()) + np.repeat(batch + 1 - (counts.cumsum() - counts), counts)
            found = yield from self._extend(
                size,
                hopeful,
                np.column_stack([chosen[parent], added]),
                cells[parent] * 2 + self.points[added],
                np.repeat(np.arange(len(batch)), counts),
                column[inherited],
            )
            if found:
                return found
            start = stop
        return None
