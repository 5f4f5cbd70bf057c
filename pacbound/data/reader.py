"""Reading a table's rows block by block into compact columns, from a file or a pipe alike."""

from collections.abc import Sequence
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from pacbound.data.cells import EXACT_INTEGERS, key, number, spell_number
from pacbound.data.layout import Layout
from pacbound.data.rows import text_rows

BLOCK = 1 << 19


class Codebook(dict[str, int]):
    def __missing__(self, text: str) -> int:
        self[text] = code = len(self)
        return code


class Store:
    """A growing column: numbers in the narrowest type, with NaN for missing, or else codes into a `Codebook`."""

    def __init__(self, sample: Sequence[str] = (), as_text: bool = False) -> None:
        self._data = bytearray()
        self._type: Any = np.int32 if as_text else np.int8
        self.codebook = Codebook() if as_text else None
        # How the file writes its numbers, for showing a label as +1 or 1.0.
        self.spellings = {value: text for text in reversed(sample) if (value := number(text)) is not None}

    def array(self) -> NDArray[Any]:
        return np.frombuffer(self._data, self._type)

    def add(self, values: NDArray[Any]) -> None:
        if self._type is np.int8 and values.dtype != np.int8:
            small = np.all(np.abs(values) < 128) and np.array_equal(values, np.rint(values))
            if not small:
                self._data, self._type = bytearray(self.array().astype(np.float64)), np.float64
        self._data += np.ascontiguousarray(values, self._type).data

    def spelling(self, value: float) -> str:
        return "" if value != value else self.spellings.get(value) or spell_number(value)

    def add_text(self, cells: Sequence[str]) -> None:
        if self.codebook is None:
            values = {text: number(text) for text in set(cells)}
            if not any(value is None and key(text) for text, value in values.items()):
                return self.add(np.array([values[text] for text in cells], np.float64))
            distinct, codes = np.unique(self.array(), return_inverse=True)
            self.codebook = Codebook({self.spelling(value): code for code, value in enumerate(distinct.tolist())})
            self._data, self._type = bytearray(codes.astype(np.int32)), np.int32
        return self.add(np.fromiter(map(self.codebook.__getitem__, cells), np.int32, len(cells)))


def _digit_grid(lines: list[str], layout: Layout) -> NDArray[np.int8] | None:
    """Fast path: when every cell is one digit, the block is a matrix of bytes with separators between."""
    cells, length = 2 * layout.width - 1, len(lines[0])
    if length - cells not in (1, 2):
        return None
    text = np.frombuffer("".join(lines).encode(errors="replace"), np.uint8)
    if len(text) != length * len(lines):
        return None
    grid = text.reshape(len(lines), length)
    digits = grid[:, :cells:2] - np.uint8(ord("0"))
    ends = np.frombuffer(b"\r\n"[cells - length :], np.uint8)
    separated = np.all(grid[:, 1:cells:2] == ord(layout.dialect.separator)) and np.all(grid[:, cells:] == ends)
    return digits.view(np.int8) if separated and digits.max() < 10 else None


def _numeric_block(lines: list[str], layout: Layout, stores: list[Store]) -> NDArray[Any] | None:
    """Fast path: numpy parses a block that has no quotes, gaps or surprises. Anything else is left to `csv`."""
    coded: Any = {j: store.codebook.__getitem__ for j, store in enumerate(stores) if store.codebook is not None}
    if not coded and (grid := _digit_grid(lines, layout)) is not None:
        return grid
    text, separator = "".join(lines), layout.dialect.separator
    if len(coded) == len(stores) or layout.dialect.quote in text or "\0" in text or not text.strip():
        return None
    narrow = not coded and all(store.array().dtype == np.int8 for store in stores) and "." not in text
    try:
        block = np.loadtxt(
            lines,
            np.int8 if narrow else np.float64,
            comments=None,
            delimiter=None if separator == " " else separator,
            converters=coded,
            ndmin=2,
        )
    except ValueError:
        return None
    return block if block.shape == (len(lines), layout.width) and not np.any(np.abs(block) >= EXACT_INTEGERS) else None


def read_rows(
    head: list[str], stream: TextIO, layout: Layout, kept: list[list[str]] | None, as_text: bool
) -> tuple[list[Store], NDArray[np.int32]]:
    """The columns, and each row's line number. `kept` collects the rows; `as_text` keeps numbers as written."""
    samples = [[row[j] for row in layout.sample if j < len(row)] for j in range(layout.width)]
    stores = [
        Store(sample, as_text or any(number(text) is None and key(text) for text in set(sample))) for sample in samples
    ]
    numbers, done = bytearray(), layout.first_line
    lines = head or stream.readlines(BLOCK)
    while lines:
        block = _numeric_block(lines, layout, stores) if kept is None else None
        if block is not None:
            for store, values in zip(stores, np.ascontiguousarray(block.T), strict=True):
                store.add(values)
            numbers += np.arange(done + 1, done + 1 + len(lines), dtype=np.int32).data
            done += len(lines)
        else:
            found = list(text_rows(lines, stream, layout, done))
            rows, done = [cells for _, cells in found if cells], found[-1][0]
            for store, cells in zip(stores, zip(*rows, strict=True), strict=False):
                store.add_text(cells)
            numbers += np.array([line for line, cells in found if cells], np.int32).data
            if kept is not None:
                kept += rows
        lines = stream.readlines(BLOCK)
    return stores, np.frombuffer(numbers, np.int32)
