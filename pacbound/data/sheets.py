"""The table on a workbook's sheet, between its title and its footer. Nothing here needs numpy."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from pacbound.data.cells import spell_value
from pacbound.data.contents import Block, Records, Sheet, Value
from pacbound.data.csv.dialect import Row, is_blank
from pacbound.data.csv.footer import LAST_ROWS, footer_note, footer_start
from pacbound.data.csv.header import Hints, filled
from pacbound.data.csv.layout import HEAD_ROWS, find_layout

_ROWS_AT_A_TIME = 10_000
NumberedRow = tuple[int, Sequence[Value]]


def _is_filled(cells: Sequence[Value]) -> bool:
    return cells.count("") + cells.count(None) < len(cells) and any(not is_blank([spell_value(each)]) for each in cells)


def _as_text(rows: Sequence[NumberedRow]) -> list[Row]:
    width = max((len(cells) for _, cells in rows), default=0)
    return [Row(n - 1, n, [*map(spell_value, cells), *[""] * (width - len(cells))]) for n, cells in rows]


def _without_footer(rows: Iterable[NumberedRow], notes: list[str]) -> Iterator[NumberedRow]:
    last: deque[NumberedRow] = deque()
    for row in rows:
        last.append(row)
        if len(last) > LAST_ROWS:
            yield last.popleft()
    texts = _as_text(last)
    start = footer_start(texts, max((len(filled(row.cells)) for row in texts), default=0))
    if start is not None:
        notes.append(footer_note(texts[start:], "row"))
    yield from islice(last, start)


def _blocks(rows: Iterator[NumberedRow], names: Sequence[str]) -> Iterator[Block]:
    while taken := list(islice(rows, _ROWS_AT_A_TIME)):
        width = max(len(names), *(len(cells) for _, cells in taken))
        names = [*names, *[""] * (width - len(names))]
        padded = ([*cells, *[None] * (width - len(cells))] for _, cells in taken)
        yield Block(names, list(zip(*padded, strict=True)), [number for number, _ in taken])


def sheet_records(sheet: Sheet, hints: Hints, skip: int) -> Records:
    notes = list(sheet.notes)  # a footer's is added when the last block is taken
    numbered = islice(enumerate(sheet.rows, 1), skip, None)
    rows = _without_footer(((number, cells) for number, cells in numbered if _is_filled(cells)), notes)
    head = list(islice(rows, HEAD_ROWS + (hints.header_rows or 0)))
    layout = find_layout(_as_text(head), hints, "row")
    notes += layout.notes
    below = chain(((number, cells) for number, cells in head if number > layout.first_line), rows)
    return Records(
        _blocks(below, layout.header or ()), sheet.description, "cell", layout.header is not None, notes=notes
    )
