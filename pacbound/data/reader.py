"""Reading a source's rows, block by block, into the stores of its columns."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

import numpy as np
from numpy.typing import NDArray

from pacbound.data.cells import MISSING, fold
from pacbound.data.contents import Contents, Delimited, Records
from pacbound.data.csv.decimals import numbers_of
from pacbound.data.csv.dialect import APOSTROPHE, QUOTE, Row
from pacbound.data.csv.header import Hints
from pacbound.data.csv.scanning import Scanned, Spans, digit_grid, scan, with_commas
from pacbound.data.csv.text import Text
from pacbound.data.lines import lines_of
from pacbound.data.names import name_list
from pacbound.data.options import SEPARATORS, Options
from pacbound.data.raw_column import Places
from pacbound.data.rows import records_in, spell_rows
from pacbound.data.schema import ColumnKind
from pacbound.data.store import Store
from pacbound.data.where import RowFilter

BLOCK = 1 << 18  # characters
_BLOCK_PER_COLUMN, _MAX_BLOCK = 1 << 10, 1 << 22  # a wide table still needs several rows in a block
# With this many distinct numbers a column holds no labels, so their spellings can be forgotten. In a wide table that
# would take too long, and only the columns that may be the label wait for it.
MEASUREMENTS, _MEASUREMENTS_IF_WIDE, _WIDE = 128, 4, 200
USUAL_LABELS = ("label", "target", "class", "y")

Spelt = bool | Collection[object]  # all columns or none, or some by name or position


@dataclass(frozen=True)
class Wanted:
    """What the caller needs beyond the cells' values."""

    keep_text: bool = False
    keep_spelling: Spelt = False
    row_by_row: bool = False

    @cached_property
    def _spelt_names(self) -> set[str]:
        columns = () if isinstance(self.keep_spelling, bool) else self.keep_spelling
        given = {fold(str(each)) for each in (*columns, *name_list(columns))}
        # A repeated name is given with a suffix.
        return given | {name.rpartition(".")[0] for name in given if "." in name}

    def keeps_spelling(self, heading: str, position: int) -> bool:
        if self.keep_spelling is True or not self.keep_spelling:
            return bool(self.keep_spelling)
        return not self._spelt_names.isdisjoint((fold(heading) or f"x{position}", str(position)))


class Gathered:
    """The rows that have been read so far."""

    def __init__(self, stores: list[Store]) -> None:
        self.stores = stores
        # If the text is kept: for each block, its rows, or the same as CSV with a line for each.
        self.written: list[list[list[str]] | str] = []
        self._first = self._rows = 0
        self._places = bytearray()  # stays empty while each row's place is the one after the last

    def __len__(self) -> int:
        return self._rows

    def places(self) -> Places:
        if self._places:
            return np.frombuffer(self._places, np.int32)
        return range(self._first, self._first + self._rows)

    def add_places(self, places: Sequence[int] | NDArray[np.integer]) -> None:
        """They are in increasing order."""
        if not len(places):
            return
        if not self._rows:
            self._first = int(places[0])
        if self._places or places[-1] != self._first + self._rows + len(places) - 1:
            self._places = self._places or bytearray(np.arange(self._first, self._first + self._rows, dtype=np.int32))
            self._places += np.ascontiguousarray(places, np.int32).data
        self._rows += len(places)


class Reader(ABC):
    """What is known of a source, and the rows taken from it."""

    description: str
    has_header: bool
    headings: Sequence[str]
    place = "line"
    separator = ","
    kinds: Mapping[str, ColumnKind] = {}
    exact: frozenset[str] = frozenset()
    group: str | None = None
    columns_from_rows = False

    def __init__(self, options: Options, wanted: Wanted, where: RowFilter) -> None:
        self.options, self.wanted, self.where = options, wanted, where
        self.gathered = Gathered([])
        self.notes: Sequence[str] = ()

    @abstractmethod
    def blocks(self) -> Iterator[None]:
        """Adds one more block to `gathered` at each step."""

    def parts(self, min_cells: int) -> Iterator[Gathered]:
        """Yield the rows in parts, each of which the reader then forgets."""
        for _ in self.blocks():
            part = self.gathered
            if len(part) * len(part.stores) >= min_cells:
                self.gathered = Gathered([store.successor() for store in part.stores])
                yield part
        if len(self.gathered):
            yield self.gathered

    def _options_for(self, heading: str) -> Options:
        """Where the file declares categories, it also says which cells are missing, so NA is a category."""
        if self.kinds.get(heading) != ColumnKind.CATEGORY:
            return self.options
        options = replace(self.options, not_missing=tuple(MISSING - {""}))
        return replace(options, exact_labels=True) if heading in self.exact and not options.loose_labels else options

    def _max_spelt(self, j: int) -> float:
        heading, width = self.headings[j], len(self.headings)
        if heading in self.exact or self.wanted.keeps_spelling(heading, j + 1):
            return inf
        # The last column of all may be a trailing separator's.
        may_be_label = j >= width - 2 or fold(heading) in USUAL_LABELS
        return MEASUREMENTS if may_be_label or width < _WIDE else _MEASUREMENTS_IF_WIDE

    def _add_new_columns(self) -> None:
        for j in range(len(self.gathered.stores), len(self.headings)):
            store = Store(self._options_for(self.headings[j]), self._max_spelt(j))
            if len(self.gathered):
                store.add_values([None] * len(self.gathered))
            self.gathered.stores.append(store)


class _RecordsReader(Reader):
    def __init__(self, records: Records, options: Options, wanted: Wanted, where: RowFilter) -> None:
        super().__init__(options, wanted, where)
        self.records, self.headings, self.notes = records, (), records.notes
        self.description, self.has_header = records.description, records.has_names
        self.place, self.kinds = records.place, records.kinds
        self.exact, self.group, self.columns_from_rows = records.exact, records.group, records.columns_from_rows

    def blocks(self) -> Iterator[None]:
        for block in self.records.blocks:
            self.headings = list(block.names)
            self._add_new_columns()
            if not len(block.places):
                continue
            for store, values in zip(self.gathered.stores, block.columns, strict=True):
                store.add_values(values)
            self.gathered.add_places(block.places)
            if self.wanted.keep_text:
                self.gathered.written.append(spell_rows(block))
            yield


class _TextReader(Reader):
    def __init__(self, text: Text, options: Options, wanted: Wanted, where: RowFilter) -> None:
        super().__init__(options, wanted, where)
        self.text = text
        where.locate(text.headings)
        where.check_columns()
        self.separator, self.notes = text.dialect.separator, text.notes
        self.has_header = text.layout.header is not None
        self.headings = text.headings
        self.kinds = {"": ColumnKind.IDENTIFIER} if text.layout.has_row_names else {}
        header = "with a header" if self.has_header else "no header"
        self.description = f"{SEPARATORS.get(self.separator, repr(self.separator))}-separated, {header}"
        self._add_new_columns()

    def blocks(self) -> Iterator[None]:
        if self.wanted.row_by_row:
            for line in self.text.single_lines():
                self._add_lines([line])
                yield
            return
        size = max(BLOCK, min(_BLOCK_PER_COLUMN * len(self.headings), _MAX_BLOCK))
        for number, block in enumerate(self.text.blocks(size)):
            if number:
                self._add_block(block)
            else:  # the first rows show which columns hold numbers
                self._add_lines(lines_of(block))
            yield

    def _rows(self, lines: list[str]) -> list[Row]:
        rows = self.text.rows(lines, padded=self.wanted.keep_text)
        return [row for row in rows if self.where.keeps(row.cells)] if self.where else list(rows)

    def _add_lines(self, lines: list[str]) -> None:
        rows = self._rows(lines)
        if not rows:
            return
        for store, cells in zip(self.gathered.stores, zip(*(row.cells for row in rows), strict=True), strict=True):
            store.add_texts(cells)
        self.gathered.add_places([row.end for row in rows])
        if self.wanted.keep_text:
            self.gathered.written.append([row.cells for row in rows])

    def _add_block(self, block: str) -> None:
        plain = block.replace("\r\n", "\n").replace("\r", "\n") if "\r" in block else block
        # Spreadsheets leave up to a million blank rows below a table.
        filled = len(plain.rstrip(f"{self.separator} \t\n"))
        end = plain.find("\n", filled) + 1 if filled else 0
        rows, blanks = (plain[:end], plain[end:]) if end or not filled else (plain + "\n", "")
        if not rows or self._add_quickly(rows):
            self.text.lines_read += blanks.count("\n")
        else:
            self._add_lines(lines_of(block))

    def _add_quickly(self, rows: str) -> bool:
        dialect, width, first = self.text.dialect, self.text.layout.width, self.text.lines_read + 1
        if not self.separator.isascii():
            return False
        data = rows.encode()
        grid = None if self.where else digit_grid(data, self.separator, width)
        if grid is not None and all(store.codebook is None for store in self.gathered.stores):
            for store, digits in zip(self.gathered.stores, grid, strict=True):
                store.add_digits(digits)
            lines, line_count = np.arange(grid.shape[1]), grid.shape[1]
        elif scanned := scan(data, dialect, width):
            if self.where:
                scanned = self._kept(scanned)
            self._add_scanned(scanned)
            lines, line_count = scanned.lines, scanned.line_count
        else:
            return False
        self.gathered.add_places(lines + first)
        if self.wanted.keep_text:
            self._keep_text(rows, is_every_line=len(lines) == line_count)
        self.text.lines_read = first - 1 + line_count
        return True

    def _kept(self, scanned: Scanned) -> Scanned:
        keep = np.ones(len(scanned.lines), bool)
        for condition in self.where.conditions:
            assert condition.position is not None
            texts, rows = scanned.cells.take(condition.position).distinct()
            accepted = np.array([*map(condition.accepts, texts)], bool)
            keep &= accepted if rows is None else accepted[rows]
        data, starts, lengths = scanned.cells
        return Scanned(Spans(data, starts[:, keep], lengths[:, keep]), scanned.lines[keep], scanned.line_count)

    def _add_scanned(self, scanned: Scanned) -> None:
        if not len(scanned.lines):
            return
        stores, cells = self.gathered.stores, scanned.cells
        numeric = [j for j, store in enumerate(stores) if store.codebook is None]
        numbers = numbers_of(cells, numeric, self.options)
        for j, store in enumerate(stores):
            found = numbers.get(j)
            if store.is_mostly_distinct:
                store.add_texts(cells.take(j).texts())
            elif found is None or not store.add_numbers(found):
                store.add_texts(*cells.take(j).distinct())

    def _keep_text(self, rows: str, is_every_line: bool) -> None:
        dialect = self.text.dialect
        has_quotes = QUOTE in rows or (APOSTROPHE in rows and (dialect.unwraps or dialect.quote == APOSTROPHE))
        if self.separator != " " and not has_quotes and is_every_line:
            self.gathered.written.append(with_commas(rows, self.separator))
        elif not is_every_line or dialect.unwraps or f" {dialect.quote}" in rows:
            self.gathered.written.append([row.cells for row in self._rows(lines_of(rows))])
        else:
            self.gathered.written.append(list(dialect.cells(lines_of(rows), padded=True)))


def reader_of(contents: Contents, options: Options, hints: Hints, wanted: Wanted) -> Reader:
    where = RowFilter(options)
    if isinstance(contents, Delimited):
        return _TextReader(Text(contents.lines, options, hints, wanted.row_by_row), options, wanted, where)
    return _RecordsReader(records_in(contents, options, hints, where), options, wanted, where)
