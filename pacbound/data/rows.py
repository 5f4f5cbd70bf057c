"""Rows of text, from any source. Nothing here needs numpy."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from pacbound.data.cells import spell_value, tidy
from pacbound.data.contents import (
    Block,
    Contents,
    Delimited,
    DictionaryColumn,
    Records,
    Sheet,
    Value,
    Values,
    listed_times,
)
from pacbound.data.csv.header import Hints
from pacbound.data.csv.text import Text
from pacbound.data.formats import contents_of
from pacbound.data.formats.files import BLOCK
from pacbound.data.lines import lines_of
from pacbound.data.options import Options, Source
from pacbound.data.sheets import sheet_records
from pacbound.data.where import RowFilter


def hints_for(
    options: Options,
    expected: Sequence[str] = (),
    presume_data: bool = False,
    known_header: Sequence[str] | None = None,
) -> Hints:
    return Hints(options.header, expected, presume_data, known_header, options.header_rows, options.skip is None)


def _listed(values: Values) -> Sequence[Value]:
    if isinstance(values, DictionaryColumn):
        return [values.values[code] if code >= 0 else None for code in values.codes.tolist()]
    if isinstance(values, Sequence):
        return values
    if values.dtype.kind == "f" and values.dtype.itemsize < 8:
        return [float(str(value)) for value in values]  # the shortest decimal
    listed: list[Value] = listed_times(values) if values.dtype.kind == "M" else values.tolist()
    return listed


def spell_rows(block: Block) -> list[list[str]]:
    return [*map(list, zip(*(map(spell_value, _listed(values)) for values in block.columns), strict=True))]


def _compressed(values: Values, keep: list[bool]) -> Values:
    if isinstance(values, DictionaryColumn):
        return values._replace(codes=values.codes[keep])
    return [*compress(values, keep)] if isinstance(values, Sequence) else values[keep]


def _filtered(records: Records, where: RowFilter) -> Iterator[Block]:
    for names, columns, places in records.blocks:
        where.locate(names)
        keep = [True] * len(places)
        for condition in where.conditions:
            # A key of JSON may not have occurred yet.
            cells = [None] * len(places) if condition.position is None else _listed(columns[condition.position])
            keep = [condition.accepts(spell_value(cell)) and kept for cell, kept in zip(cells, keep, strict=True)]
        yield Block(names, [_compressed(values, keep) for values in columns], [*compress(places, keep)])
    if where.has_seen_columns:
        where.check_columns()


def records_in(contents: Sheet | Records, options: Options, hints: Hints, where: RowFilter) -> Records:
    """Return the rows that `where` keeps, of any source but a delimited text."""
    records = sheet_records(contents, hints, options.skip or 0) if isinstance(contents, Sheet) else contents
    return records._replace(blocks=_filtered(records, where)) if where else records


class TextRows(NamedTuple):
    header: list[str] | None
    rows: list[list[str]]  # a ragged one is kept as it is
    separator: str
    notes: tuple[str, ...]
    typed: frozenset[int] = frozenset()  # the columns, from 0, whose fractions came as numbers and have no mark


def _delimited_rows(text: Text, where: RowFilter) -> TextRows:
    where.locate(text.headings)
    where.check_columns()
    rows = [row.cells for block in text.blocks(BLOCK) for row in text.rows(lines_of(block), keep_ragged=True)]
    if where:
        rows = [cells for cells in rows if len(cells) != text.layout.width or where.keeps(cells)]
    return TextRows(text.layout.header, rows, text.dialect.separator, tuple(text.notes))


def _text_rows(contents: Contents, options: Options, where: RowFilter) -> TextRows:
    # Cells that are neither numbers nor categories are usual here, so they are no sign of a longer header.
    hints = hints_for(options)._replace(header_rows=options.header_rows or 1)
    if isinstance(contents, Delimited):
        return _delimited_rows(Text(contents.lines, options, hints), where)
    records = records_in(contents, options, hints, where)
    names: list[str] = []
    rows, typed = [], set()
    for block in records.blocks:
        typed |= {j for j, values in enumerate(block.columns) if any(isinstance(v, float) for v in _listed(values))}
        names = list(block.names)
        rows += spell_rows(block)
    rows = [row + [""] * (len(names) - len(row)) for row in rows]
    return TextRows(names if records.has_names else None, rows, ",", tuple(records.notes), frozenset(typed))


def read_rows(source: Source, options: Options) -> TextRows:
    """Return a small table as text, with no meaning given to its cells."""
    where = RowFilter(options)
    with contents_of(source, options) as contents:
        found = _text_rows(contents, options, where)
    if where and not found.rows:
        raise where.refusal()
    return found._replace(header=None if found.header is None else [*map(tidy, found.header)])
