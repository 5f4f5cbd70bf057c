"""The labels of the training rows in each leaf of a tree or a decision list, by which new rows can be ranked."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from pacbound.data.dataset import Dataset
from pacbound.rules.conditions import Columns
from pacbound.rules.rules import DecisionList, Rule, Tree

LeafCounts = tuple[tuple[int, ...], ...]  # for each leaf, in the order that the rule prints them, and each label


def _numbered_tree(tree: Tree, numbers: Iterator[int]) -> Tree:
    if not tree.condition:
        return Tree(next(numbers))
    return Tree(0, tree.condition, tuple(_numbered_tree(branch, numbers) for branch in tree.branches))


def _numbered(rule: Tree | DecisionList) -> Rule:
    """The same rule, with each leaf's position in place of its label."""
    if isinstance(rule, Tree):
        return _numbered_tree(rule, count())
    return DecisionList(tuple((term, position) for position, (term, _) in enumerate(rule.steps)), len(rule.steps))


def number_of_leaves(rule: Rule) -> int:
    """0 for a rule that is neither a tree nor a list."""
    if isinstance(rule, DecisionList):
        return len(rule.steps) + 1
    return rule.size + 1 if isinstance(rule, Tree) else 0


def leaf_counts(rule: Rule, examples: Dataset) -> LeafCounts:
    if not isinstance(rule, Tree | DecisionList):
        return ()
    cells, labels = _numbered(rule).predict(examples.columns, examples.m), len(examples.labels)
    cells *= labels
    cells += examples.y
    counts = np.bincount(cells, minlength=number_of_leaves(rule) * labels)
    return tuple(map(tuple, counts.reshape(-1, labels).tolist()))


def label_shares(rule: Tree | DecisionList, counts: LeafCounts, columns: Columns, rows: int) -> NDArray[np.float64]:
    """For each row and label, Laplace's estimate of the label's share in the row's leaf.

    One row of each label is added to every leaf, so that a leaf of 2 in 2 ranks below one of 200 in 200.
    """
    smoothed = np.array(counts, np.float64) + 1
    shares: NDArray[np.float64] = smoothed / smoothed.sum(axis=1, keepdims=True)
    return shares.take(_numbered(rule).predict(columns, rows), axis=0)
