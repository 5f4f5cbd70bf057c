"""Exact searches for trees, lists and parities, each within a fixed amount of work."""

from collections.abc import Iterator

import numpy as np

from pacbound.clock import Clock
from pacbound.data.dataset import Dataset
from pacbound.data.schema import ColumnKind
from pacbound.learners.boolean.parity import fit_parity
from pacbound.learners.features.binary import BinaryFeatures, pack
from pacbound.learners.features.binning import Binned, check_time
from pacbound.learners.lists.annealing import Annealer, Objective, SizeLimits
from pacbound.learners.trees.dense import best_tree
from pacbound.learners.trees.exact import from_shape
from pacbound.learners.trees.greedy import simplified
from pacbound.rules.conditions import Mask
from pacbound.rules.rules import DecisionList, Parity, Tree

EXACT_ROWS = 2000
EXACT_WORK = 2e9  # conditions^depth * rows * labels
MAX_ANNEALED_CONDITIONS, MAX_ANNEALED_ROWS = 250, 6000
MAX_SEARCHED_COLUMNS = 16  # up to which every parity is scored; past it, only one that fits every row is found
MAX_PARITY_COLUMNS = 500


def exact_trees(binned: Binned, matrix: Mask, clock: Clock) -> Iterator[tuple[int, Tree]]:
    """For each depth that is affordable, the tree with the fewest errors on some of the rows."""
    examples = binned.examples
    rows = np.sort(examples.shuffle[:EXACT_ROWS])
    for depth in (2, 3, 4):
        if not 0 < len(matrix) ** depth * len(rows) * len(examples.labels) <= EXACT_WORK:
            return
        check_time(clock)
        shape = best_tree(matrix[:, rows].T, examples.y[rows], depth, Clock()).shape
        assert shape is not None
        yield depth, simplified(examples, from_shape(shape, binned.literals))


def as_binary_features(binned: Binned, matrix: Mask) -> BinaryFeatures:
    return BinaryFeatures(binned.literals, pack(matrix), is_complete=False)


def is_small(binned: Binned) -> bool:
    """Whether a little annealing can get anywhere."""
    return len(binned.conditions) <= MAX_ANNEALED_CONDITIONS and binned.examples.m <= MAX_ANNEALED_ROWS


def annealed(
    binned: Binned, matrix: Mask, start: DecisionList, objective: Objective, most: int, effort: float, clock: Clock
) -> DecisionList:
    """A list of at most `most` conditions, from one that is made of the binned conditions."""
    if not binned.conditions:
        return start
    features = as_binary_features(binned, matrix).with_opposites(binned.examples)
    position = {literal: at for at, literal in enumerate(features.literals)}
    steps = [(tuple(position[literal] for literal in term), label) for term, label in start.steps]
    return Annealer(binned.examples, features, objective, SizeLimits(conditions=most)).run(steps, effort, clock)


def best_parity(examples: Dataset) -> Parity | None:
    """A parity of Boolean columns, or its opposite, which has its first condition negated."""
    booleans = sum(column.kind == ColumnKind.BOOLEAN for column in examples.columns.values())
    if len(examples.labels) != 2 or not 1 < booleans <= MAX_PARITY_COLUMNS:
        return None
    examples = examples.at_most(EXACT_ROWS)
    plain, flipped = (
        tuple(fit_parity(side, Clock(), search=booleans <= MAX_SEARCHED_COLUMNS).rule.literals())
        for side in (examples, examples.flipped())
    )
    if flipped:
        flipped = (flipped[0].opposite_in(examples), *flipped[1:])
    parities = [Parity(terms) for terms in (plain, flipped) if len(terms) > 1]
    return min(parities, key=lambda parity: parity.errors(examples), default=None)
