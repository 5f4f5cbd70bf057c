"""A table, from any source. Every command reads through `read_table` or `read_blocks`."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral

from pacbound.data.cells import fold, tidy
from pacbound.data.checks import Sums, add_to_sums, check_repeated_header, check_totals
from pacbound.data.columns import RawColumn
from pacbound.data.formats import contents_of
from pacbound.data.formats.files import is_file
from pacbound.data.names import Names as Names
from pacbound.data.names import distinct_names, name_list
from pacbound.data.options import Options, Source
from pacbound.data.raw_column import Origin
from pacbound.data.reader import USUAL_LABELS, Gathered, Reader, Spelt, Wanted, reader_of
from pacbound.data.rows import hints_for
from pacbound.data.store import Store
from pacbound.errors import PacboundError, unknown
from pacbound.spelling import option

BLOCK_CELLS = 100_000  # a block has at least this many, unless it is the last


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[RawColumn, ...]
    all_columns: tuple[RawColumn, ...]  # also the columns that have no name and no values
    notes: tuple[str, ...]
    is_python_data: bool
    _written: Sequence[list[list[str]] | str]  # as `Gathered` has it
    declared_group: str | None = None  # the column that the file's format makes a group, as LIBSVM does qid
    # Other rows could have given other columns: these are the keys that occurred, or empty ones were dropped.
    columns_from_rows: bool = False
    header_was_assumed_absent: bool = False  # the first row was taken for data, and the user did not say so

    @property
    def rows(self) -> int:
        return self.columns[0].rows

    @property
    def has_header(self) -> bool:
        return self.columns[0].origin.has_header

    @property
    def description(self) -> str:
        return self.columns[0].origin.description

    @property
    def headings(self) -> list[str]:
        """The header of `all_columns` as it was written."""
        return [column.heading for column in self.all_columns]

    @cached_property
    def text(self) -> list[Sequence[str]]:
        """The header and the rows of `columns` as they were written, if they were kept."""
        if not self._written:
            return []
        width = len(self.all_columns)
        rows: list[list[str]] = []
        for block in self._written:
            rows += csv.reader(block.split("\n")[:-1]) if isinstance(block, str) else block
        rows = [row if len(row) == width else row + [""] * (width - len(row)) for row in rows]
        if len(self.columns) < width:
            rows = [[row[column.position - 1] for column in self.columns] for row in rows]
        return [[column.heading if self.has_header else column.name for column in self.columns], *rows]

    @property
    def csv_lines(self) -> list[str] | None:
        """The rows of `text` as lines of CSV with no ending, if they were kept so."""
        blocks = [block for block in self._written if isinstance(block, str)]
        if not blocks or len(blocks) < len(self._written) or len(self.columns) < len(self.all_columns):
            return None
        return "".join(blocks).split("\n")[:-1]

    @cached_property
    def _by_folded_name(self) -> dict[str, list[RawColumn]]:
        found = defaultdict(list)
        for column in self.columns:
            found[fold(column.name)].append(column)
        return dict(found)

    def named(self, name: str) -> RawColumn | None:
        """The column of exactly that name, or else the one that has it in another case."""
        similar = self._by_folded_name.get(fold(name), [])
        found = [column for column in similar if column.name == tidy(name)] or similar
        if len(found) > 1:
            positions = " and ".join(str(column.position) for column in found)
            raise PacboundError(f"columns {positions} are both called {name!r}; rename one, or give its position")
        return found[0] if found else None

    def find(self, column: object, parameter: str) -> RawColumn:
        """A column by name or by position from 1. `parameter` is spelt for messages."""
        if isinstance(column, bool) or not isinstance(column, str | Integral):
            raise PacboundError(f"{parameter} takes a column's name or position; got {type(column).__name__}")
        text = str(column)
        # A data frame's columns may be named by integers.
        by_name = self.named(text) if isinstance(column, str) or self.is_python_data else None
        found = by_name or next((each for each in self.columns if str(each.position) == text.strip()), None)
        if found is None:
            error = unknown(f"column for {parameter} called", text, [each.name for each in self.columns])
            # A skipped title, or another sheet, may be why.
            raise PacboundError("; ".join([str(error), *self.notes]))
        return found

    def find_all(self, columns: Names | None, parameter: str) -> list[RawColumn]:
        """Each item is a column, or else several with commas between."""
        return [self.find(each, parameter) for each in name_list(columns, self.named)]

    def label(self, column: str | int | None) -> RawColumn:
        if column is not None:
            return self.find(column, option("label"))
        return self.usual_label() or self.columns[-1]

    def usual_label(self) -> RawColumn | None:
        names = (name for name in USUAL_LABELS if name != "y" or not self.named("x"))  # beside x, y is a coordinate
        return next(filter(None, map(self.named, names)), None)


def _table(reader: Reader, gathered: Gathered, source: Source, *, is_whole: bool) -> Table:
    description = f"{reader.description}, where {reader.where}" if reader.where else reader.description
    origin = Origin(
        gathered.places(), reader.place, description, reader.separator, reader.has_header, reader.kinds, reader.exact
    )
    names, notes = distinct_names(reader.headings)
    columns: list[RawColumn] = []
    for position, (name, heading, store) in enumerate(zip(names, reader.headings, gathered.stores, strict=True), 1):
        columns.append(RawColumn(name, position, heading, store, origin, peers=columns if is_whole else ()))
    if reader.has_header:
        check_repeated_header(columns)
    return Table(
        columns=tuple(columns),
        all_columns=tuple(columns),
        notes=(*reader.notes, *notes),
        is_python_data=not is_file(source),
        _written=gathered.written,
        declared_group=reader.group if reader.group in names else None,
        columns_from_rows=reader.columns_from_rows,
        header_was_assumed_absent=is_file(source) and not reader.has_header and reader.options.header is None,
    )


def _no_rows(reader: Reader) -> PacboundError:
    if reader.where and reader.headings:
        return reader.where.refusal()
    if reader.place in ("line", "cell") and reader.has_header and reader.headings:
        return PacboundError(
            f"the table has a header but no rows; add some, or give {option('header', False)} if that line is one"
        )
    return PacboundError("the table is empty; give it one row for each example")


def _names_in(expected: Iterable[object]) -> list[str]:
    return [name for name in expected if isinstance(name, str)]


def read_table(
    source: Source,
    options: Options,
    expected: Iterable[object] = (),
    *,
    presume_data: bool = False,
    known_header: Sequence[str] | None = None,
    keep_text: bool = False,
    keep_spelling: Spelt = False,
) -> Table:
    """`expected`, `presume_data` and `known_header` help to judge the first row, as `Hints` explains.

    `keep_text` fills `Table.text`. `keep_spelling` lets columns serve as labels, however many numbers they hold.
    """
    hints = hints_for(options, _names_in(expected), presume_data, known_header)
    with contents_of(source, options, hints.expected) as contents:
        reader = reader_of(contents, options, hints, Wanted(keep_text, keep_text or keep_spelling))
        for _ in reader.blocks():
            pass
    if not len(reader.gathered):
        raise _no_rows(reader)
    table = _table(reader, reader.gathered, source, is_whole=True)
    used = [column for column in table.columns if _is_used(column, reader)]
    check_totals(used)
    if len(used) in (0, len(table.columns)):
        return table
    # With no header, nothing tells a trailing separator from a column whose values are rare.
    return replace(table, columns=tuple(used), columns_from_rows=table.columns_from_rows or not table.has_header)


def _is_used(column: RawColumn, reader: Reader) -> bool:
    """Whether it has a name, a value, or a missing value that is written out, as ? is."""
    # A key's column may be due only to the records that were not kept.
    if column.is_named and not (reader.where and reader.columns_from_rows):
        return True
    return not column.missing_rows().all() or any(map(str.strip, column.with_missing.texts))


def read_blocks(
    source: Source,
    options: Options,
    expected: Iterable[object] = (),
    *,
    presume_data: bool = False,
    known_header: Sequence[str] | None = None,
    keep_text: bool = False,
    keep_spelling: Spelt = False,
    row_by_row: bool = False,
) -> Iterator[Table]:
    """Yield the table in parts, in memory that does not grow. A part drops no column, and repeats no note.

    `row_by_row` takes the layout from the first two rows, and then gives each row as soon as it arrives.
    """
    hints = hints_for(options, _names_in(expected), presume_data, known_header)
    with contents_of(source, options, hints.expected, row_by_row=row_by_row) as contents:
        reader = reader_of(contents, options, hints, Wanted(keep_text, keep_spelling, row_by_row))
        parts = _parts(reader, source, 1 if row_by_row else BLOCK_CELLS)
        yield from parts if row_by_row else _checked_for_totals(parts)


def _parts(reader: Reader, source: Source, min_cells: int) -> Iterator[Table]:
    noted: set[str] = set()
    is_empty = True
    for gathered in reader.parts(min_cells):
        table, is_empty = _table(reader, gathered, source, is_whole=False), False
        yield replace(table, notes=tuple(note for note in table.notes if note not in noted))
        noted.update(table.notes)
    if is_empty:
        raise _no_rows(reader)


def _checked_for_totals(parts: Iterator[Table]) -> Iterator[Table]:
    """A part that seems to end in totals waits, and is refused if it turns out to be the last."""
    sums: Sums = {}
    part = next(parts, None)
    while part is not None:
        following = None
        try:
            check_totals(part.columns, sums)
        except PacboundError:
            if (following := next(parts, None)) is None:
                raise
        yield part
        add_to_sums(sums, part.columns)
        part = following or next(parts, None)


def with_column(table: Table, name: str, values: object, parameter: str = "y") -> Table:
    """The table with one more column, given as a sequence. `parameter` is for messages."""
    from pacbound.data.formats.python import column_of

    if isinstance(values, str | bytes) or not (isinstance(values, Iterable) or hasattr(values, "__array__")):
        raise PacboundError(f"{parameter} takes a value for each row; got {type(values).__name__}")
    last = table.all_columns[-1]
    store = Store(last.options)
    store.add_values(column_of(values))
    if len(store) != table.rows:
        raise PacboundError(f"{parameter} has {len(store)} values for {table.rows} rows; give one for each")
    while table.named(name):
        name += "_"
    added = RawColumn(name, last.position + 1, name, store, last.origin)
    return replace(table, columns=(*table.columns, added), all_columns=(*table.all_columns, added))
