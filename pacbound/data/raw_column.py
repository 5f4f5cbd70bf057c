"""A column's cells as they were written, before any kind is given to them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pacbound.data import cells, dates, numbers
from pacbound.data.counting import code_counts
from pacbound.data.dates import Moment
from pacbound.data.iso_dates import iso_seconds
from pacbound.data.names import column_letters
from pacbound.data.numbers import MarkEvidence, ParsedNumber
from pacbound.data.options import Options
from pacbound.data.schema import ColumnKind
from pacbound.data.store import Codes, Floats, Mask, Store

MISSING = -1  # the code of a missing value
MANY_TEXTS, _PROBES = 2000, 200
_MAX_MISSING_MARK = max(map(len, cells.MISSING)) + 1  # with a full stop
_MAX_BYTE_CODES = 100  # leaves room in a byte to shift the codes past MISSING, and to subtract them
Scalar = TypeVar("Scalar", bound=np.generic)
Counts = NDArray[np.intp]
Places = range | NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Origin:
    """What a table's columns share."""

    places: Places  # each row's line, or its number in whatever `place` counts
    place: str
    description: str
    separator: str
    has_header: bool
    kinds: Mapping[str, ColumnKind]  # those that the file declares, by heading
    exact: frozenset[str] = frozenset()  # the headings whose declared values differ in case or spelling alone

    @property
    def is_grid(self) -> bool:
        """Whether it is a sheet or a delimited text, where the table's header and extent had to be found."""
        return self.place == "cell" or "-separated" in self.description

    @cached_property
    def lines(self) -> NDArray[np.int32]:
        return np.asarray(self.places, np.int32)


@dataclass(frozen=True, eq=False)
class TextCounts:
    """Distinct texts, and the rows that hold each."""

    texts: list[str]
    counts: Counts
    _codes: Codes  # for each row
    _kept: NDArray[np.intp]  # the code of each of `texts`
    _size: int  # of the range of codes

    @classmethod
    def of(cls, texts: list[str], codes: Codes) -> "TextCounts":
        counts = code_counts(codes, len(texts))
        return cls(texts, counts, codes, np.arange(len(texts)), len(texts)).only(counts > 0)

    def only(self, keep: Sequence[bool] | Mask) -> "TextCounts":
        at = np.flatnonzero(keep)
        texts = self.texts if len(at) == len(self.texts) else [self.texts[i] for i in at.tolist()]
        return TextCounts(texts, self.counts[at], self._codes, self._kept[at], self._size)

    def spread(
        self, values: Sequence[float | None] | Codes | Floats, otherwise: float, dtype: type[Scalar]
    ) -> NDArray[Scalar]:
        """For each row, its text's value."""
        by_code = np.full(self._size, otherwise, dtype)
        by_code[self._kept] = values
        return by_code[self._codes]

    def first_row(self, which: Sequence[bool] | Mask) -> int:
        return int(self.spread(np.array(which, np.int8), 0, np.int8).argmax())


class Levels(NamedTuple):
    """A column's distinct values in sorted order, and each row's position among them, or MISSING."""

    codes: NDArray[np.int8 | np.int32]
    keys: list[str]
    spellings: list[str]
    counts: Counts


def in_order(key: str) -> tuple[bool, float, str, str]:
    """Numbers by size, then words."""
    value = cells.number(key)
    return value is None, value or 0, key.casefold(), key


def grouped(tally: TextCounts, keys: Sequence[str]) -> Levels:
    """One level for each key. Of the ways that a value is written, the commonest is shown."""
    counts = tally.counts.tolist()
    order = sorted(set(keys), key=in_order)
    position = {key: code for code, key in enumerate(order)}
    codes = [position[key] for key in keys]
    shown = dict(zip(codes, tally.texts, strict=True))
    if len(order) < len(keys):
        ranked = sorted(zip(counts, tally.texts, codes, strict=True), key=lambda each: (each[0], each[1].strip()))
        shown = {code: text for _, text, code in ranked}
    spellings = [cells.tidy(shown[code]) for code in range(len(order))]
    totals = np.bincount(np.array(codes, np.intp), counts, len(order)).astype(np.intp)
    narrowest = np.int8 if len(order) <= _MAX_BYTE_CODES else np.int32
    return Levels(tally.spread(codes, MISSING, narrowest), order, spellings, totals)


def alike(texts: Sequence[str], key: Callable[[str], Hashable]) -> list[list[str]]:
    """The groups of two or more spellings that share a key, in sorted order."""
    groups: dict[Hashable, set[str]] = {}
    for text in texts:
        groups.setdefault(key(text), set()).add(cells.bare(text))
    return sorted(sorted(group) for group in groups.values() if len(group) > 1)


@dataclass(frozen=True, eq=False)
class ColumnCells:
    """A column's cells, and the ways to look at them. Each is computed once, when it is first needed."""

    name: str
    position: int  # from 1
    heading: str  # as the header has it; empty if there is none
    store: Store
    origin: Origin
    peers: Sequence["ColumnCells"] = field(default=(), repr=False)  # the columns that may settle its decimal mark

    @property
    def options(self) -> Options:
        return self.store.options

    @property
    def is_named(self) -> bool:
        return bool(self.heading.strip())

    @property
    def declared_kind(self) -> ColumnKind | None:
        return self.origin.kinds.get(self.heading)

    @property
    def is_declared_exact(self) -> bool:
        return self.heading in self.origin.exact and not self.options.loose_labels

    @property
    def rows(self) -> int:
        return len(self.origin.places)

    @property
    def lines(self) -> NDArray[np.int32]:
        return self.origin.lines

    @property
    def value_type(self) -> type | None:
        """The one type of the values that a typed source handed over; None for delimited text, or a mixture."""
        types = self.store.value_types
        if types == {int, float}:
            return float
        return next(iter(types)) if len(types) == 1 else None

    def place(self, row: int) -> str:
        if self.origin.place == "cell":
            return f"cell {column_letters(self.position)}{self.origin.places[row]}"
        return f"{self.origin.place} {self.origin.places[row]}"

    def quote(self, text: str, row: int) -> str:
        return f"{cells.tidy(text)[:40]!r} {'on' if self.origin.place == 'line' else 'in'} {self.place(row)}"

    def where(self, level: int) -> str:
        return self.quote(self.levels.spellings[level], int(np.argmax(self.levels.codes == level)))

    def first_of(self, which: Sequence[bool] | Mask) -> str:
        """The first cell with one of these texts of `tally`, and its place."""
        row = self.tally.first_row(which)
        at = self.tally.spread(np.arange(len(self.tally.texts)), MISSING, np.int32)[row]
        return self.quote(self.tally.texts[at], row)

    @cached_property
    def with_missing(self) -> TextCounts:
        return TextCounts.of(*self.store.texts())

    @cached_property
    def tally(self) -> TextCounts:
        """The values, without the marks of a missing value."""
        texts = self.with_missing.texts
        # The usual marks are short and end in no digit, unlike the many texts of an identifier or a date.
        if not self.options.missing and min(map(len, map(str.strip, texts)), default=0) > _MAX_MISSING_MARK:
            return self.with_missing
        short = [text for text in texts if len(text.strip()) <= _MAX_MISSING_MARK and not text[-1:].isdigit()]
        doubtful = texts if self.options.missing else short
        missing = {text for text in doubtful if cells.is_missing(text, self.options)}
        return self.with_missing.only([text not in missing for text in texts]) if missing else self.with_missing

    def stored_numbers(self) -> NDArray[np.number] | None:
        """The values, if they were kept as numbers with a decimal point."""
        if self.store.codebook is not None:
            return None
        values = self.store.array()
        missing = [value for text in self.options.missing if (value := cells.number(cells.fold(text))) is not None]
        return np.where(np.isin(values, missing), np.nan, values) if missing else values

    def missing_rows(self) -> Mask:
        values = self.stored_numbers()
        if values is not None:
            return np.asarray(np.isnan(values))
        return self.tally.spread([False] * len(self.tally.texts), True, np.bool_)

    def texts(self) -> list[str]:
        texts, codes = self.store.texts()
        return [texts[code] for code in codes.tolist()]

    @cached_property
    def probes(self) -> list[str]:
        """Texts from all over a column that has too many to try each."""
        texts = self.tally.texts
        return texts[:: len(texts) // _PROBES] if len(texts) > MANY_TEXTS else texts

    def _parse(self, text: str) -> ParsedNumber | None:
        value = cells.number(text) if self.store.is_typed else None
        return numbers.parse_number(text) if value is None else ParsedNumber(value, value)

    @cached_property
    def parsed_numbers(self) -> list[ParsedNumber | None]:
        """Each text of `tally` as a number."""
        return [*map(self._parse, self.tally.texts)]

    @cached_property
    def has_numbers(self) -> bool:
        return any(map(self._parse, self.probes))

    @cached_property
    def evidence(self) -> MarkEvidence:
        if self.store.codebook is None:
            return self._evidence_of_numbers()
        if not self.has_numbers:
            return MarkEvidence()
        return numbers.evidence(
            self.tally.texts, self.parsed_numbers, self.tally.counts.tolist(), self.origin.separator
        )

    def _evidence_of_numbers(self) -> MarkEvidence:
        """What `numbers.evidence` would find in their texts."""
        if self.store.is_typed:
            return MarkEvidence()
        if self.store.proves_point:
            return MarkEvidence(numbers.POINT, speaks_for_table=True)
        pointed = self.store.thousands()
        if not pointed.any():
            return MarkEvidence()
        values: Floats = self.store.array().astype(np.float64)
        others = np.abs(values[~pointed])
        has_hundreds = bool(np.any((others >= 100) & (others < 1000)))
        may_be_thousands = numbers.points_may_group(self.origin.separator, int(pointed.sum()), has_hundreds)
        return MarkEvidence(ambiguous=f"{values[pointed][0]:.3f}", presumed=None if may_be_thousands else numbers.POINT)

    @cached_property
    def moments(self) -> list[Moment | None]:
        """Each text of `tally` as a date or a time."""
        return [*map(dates.moment, self.tally.texts)]

    @property
    def ambiguous_dates(self) -> list[bool]:
        return [bool(each and each.is_ambiguous) for each in self.moments]

    @cached_property
    def iso_dates(self) -> Floats | None:
        """Each row's date, if there are many and all have the commonest forms, which can be read far faster."""
        seconds = iso_seconds(self.tally.texts) if len(self.tally.texts) > MANY_TEXTS else None
        return None if seconds is None else self.tally.spread(seconds, np.nan, np.float64)

    @cached_property
    def _plain_levels(self) -> Levels:
        return grouped(self.tally, [*map(cells.loose, self.tally.texts)])

    def levels_with(self, mark: str | None) -> Levels:
        """The values whatever their case, and however a number is written with this decimal mark."""
        if mark is None or not self.has_numbers:
            return self._plain_levels
        pairs = zip(self.tally.texts, self.parsed_numbers, strict=True)
        return grouped(self.tally, [numbers.loose_with(text, found, mark) for text, found in pairs])

    @cached_property
    def levels(self) -> Levels:
        return self.levels_with(self.options.decimal or self.evidence.proved)

    def groups(self) -> Levels:
        """The values as they are spelt."""
        return grouped(self.tally, [*map(cells.bare, self.tally.texts)])
