"""Distinct values and their counts, for arrays as long as a table."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Number = TypeVar("Number", bound=np.number)
_BLOCK = 1 << 16


def distinct(values: NDArray[Number]) -> NDArray[Number]:
    """As `np.unique`, which hashes whole numbers and is several times slower on many. Each NaN counts apart."""
    ordered = np.sort(values, kind="stable" if values.itemsize == 1 else None)
    is_new = np.ones(len(ordered), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_new]


def code_counts(codes: NDArray[np.integer], size: int) -> NDArray[np.intp]:
    """How often each code below `size` occurs. `np.bincount` would copy them all at 8 bytes each."""
    counts, step = np.zeros(size, np.intp), max(_BLOCK, size)
    for start in range(0, len(codes), step):
        counts += np.bincount(codes[start : start + step], minlength=size)
    return counts
