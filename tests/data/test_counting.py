from collections import Counter

import numpy as np
import pytest

from pacbound.data import counting


@pytest.mark.parametrize("kind", [np.int8, np.int32, np.uint64, np.float64])
@pytest.mark.parametrize("size", [0, 1, 500])
def test_distinct_values_are_those_of_a_set(kind, size):
    values = np.random.default_rng(size).integers(100, size=size).astype(kind)
    assert counting.distinct(values).tolist() == sorted(set(values.tolist()))


def test_codes_are_counted_across_blocks(monkeypatch):
    monkeypatch.setattr(counting, "_BLOCK", 7)
    codes = np.random.default_rng(0).integers(5, size=100).astype(np.int8)
    counts = Counter(codes.tolist())
    assert counting.code_counts(codes, 6).tolist() == [counts[code] for code in range(6)]
