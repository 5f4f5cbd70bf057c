"""Notes below a table, such as "(40 rows affected)" or its source. Nothing here needs numpy."""

from collections.abc import Sequence
from itertools import pairwise

from pacbound.data.cells import key
from pacbound.data.csv.dialect import Row
from pacbound.data.csv.header import filled, is_quantity

MAX_FOOTER_ROWS = 50
LAST_ROWS = MAX_FOOTER_ROWS + 10  # enough to show a footer, and the rows above it
_MAX_EXAMPLES = 5  # the rows above a footer that it is compared with


def _is_phrase(cell: str) -> bool:
    return " " in cell.strip() or cell.rstrip().endswith(":")


def _is_prose(cells: Sequence[str], width: int) -> bool:
    """Whether it is a sentence that its own commas cut, or a numbered note, and does not fit the table."""
    pieces = [cells[j] for j in filled(cells)]
    is_ragged = len(cells) < width or any(map(str.strip, cells[width:]))
    return is_ragged and any(map(_is_phrase, pieces)) and not any(map(is_quantity, pieces[1:]))


def may_be_remark(cells: Sequence[str], width: int) -> bool:
    """Whether a row starts with words, and has too little else to be an ordinary example."""
    if _is_prose(cells, width):
        return True
    used = filled(cells)
    has_few_cells = len(used) == 1 or len(cells) < width or (len(used) == 2 and width > 2)
    return bool(used) and has_few_cells and bool(key(cells[used[0]])) and not is_quantity(cells[used[0]])


def _is_remark(cells: Sequence[str], width: int, examples: Sequence[list[str]]) -> bool:
    """Whether its words are a phrase, or stand where no example could have them: alone on a line, or below numbers."""
    if not may_be_remark(cells, width):
        return False
    if _is_prose(cells, width):
        return True
    first, *others = filled(cells)
    above = [row[first] for row in examples if first < len(row) and key(row[first])]
    if (width > 1 and above and all(map(is_quantity, above))) or (len(cells) < width and not others):
        return True
    return _is_phrase(cells[first]) and (not others or len(cells) < width or width > 3)


def footer_start(rows: Sequence[Row], width: int) -> int | None:
    """Return the position of the footer's first row among the last rows of a table, which are not blank.

    A footer is the remarks at the end, from a blank line on. There is none if blank lines part the other rows too,
    or if one of those could itself pass for a remark.
    """
    start = len(rows)
    full = [
        row.cells for row in rows[-LAST_ROWS:] if len(filled(row.cells)) > 1 and not may_be_remark(row.cells, width)
    ]
    examples = full[1:][-_MAX_EXAMPLES:]  # the first may be the header
    while start and len(rows) - start < MAX_FOOTER_ROWS and _is_remark(rows[start - 1].cells, width, examples):
        start -= 1
    if not 2 <= start < len(rows) or rows[start].start == rows[start - 1].end:
        return None
    if is_quantity(rows[start].cells[0]):  # a row that was cut short, since numbered notes have a heading
        return None
    above = rows[max(1, start - _MAX_EXAMPLES) : start]
    if any(_is_remark(row.cells, width, examples) for row in above):
        return None
    if len(above) > 1 and all(upper.end < lower.start for upper, lower in pairwise(above)):
        return None
    return start


def footer_note(footer: Sequence[Row], place: str) -> str:
    words = footer[0].cells[filled(footer[0].cells)[0]].strip()
    return f"skipped {len(footer)} {place}(s) below the table as a footer: {words[:40]!r}"
