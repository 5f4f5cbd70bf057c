"""How a text is split into cells: its separator and its quotes. Nothing here needs numpy."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pacbound.data.options import SEPARATORS

QUOTE, APOSTROPHE = '"', "'"
_MAX_CELL = 2**31 - 1  # the most that `csv` takes on every platform
_MAX_ROWS = 1000  # that are looked at; a wrong dialect may find a row in every line of a long cell
_DECORATION = re.compile(r"```\w*|[-:=]{3,}")


class Row(NamedTuple):
    start: int  # how many lines come before it
    end: int
    cells: list[str]


class Dialect(NamedTuple):
    separator: str
    quote: str | None = QUOTE  # None if quotation marks are text
    unwraps: bool = False  # apostrophes at both ends of a cell are quotes too

    def cells(self, lines: Iterable[str], *, strict: bool = False, padded: bool = False) -> Iterator[list[str]]:
        """Yield each row, and take no line beyond it. `padded` keeps the spaces before a cell."""
        if csv.field_size_limit() < _MAX_CELL:
            csv.field_size_limit(_MAX_CELL)
        if self.separator == " ":
            lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
        skips = self.separator == " " or not padded
        if self.quote is None:
            return csv.reader(lines, delimiter=self.separator, quoting=csv.QUOTE_NONE, skipinitialspace=skips)
        return csv.reader(lines, delimiter=self.separator, quotechar=self.quote, skipinitialspace=skips, strict=strict)

    def is_well_quoted(self, lines: Iterable[str]) -> bool:
        """Whether every quote closes, at the end of a cell."""
        padding = re.compile(rf"(?<={self.quote}) +(?={re.escape(self.separator)}|\r|$)")
        try:
            deque(self.cells((padding.sub("", line) for line in lines), strict=True), maxlen=0)
        except csv.Error:
            return False
        return True

    def unwrapped(self, line: str, cells: list[str], width: int | None = None) -> list[str]:
        """A line's cells without their apostrophes, which also guard a separator if the row is otherwise too wide."""
        single = Dialect(self.separator, APOSTROPHE)
        if width not in (None, len(cells)) and single.is_well_quoted([line]):
            return next(single.cells([line]))
        return [cell.strip()[1:-1].replace("''", "'") if _is_wrapped(cell) else cell for cell in cells]


def _is_wrapped(cell: str) -> bool:
    text = cell.strip()
    return len(text) > 1 and text[0] == text[-1] == APOSTROPHE


def is_blank(cells: Sequence[str]) -> bool:
    """Whether a row has no text. This includes the fences and rules around a table copied from Markdown."""
    if cells and cells[0][:1].isalnum():
        return False
    return all(map(_DECORATION.fullmatch, filter(None, map(str.strip, cells))))


def filled_rows(lines: Sequence[str], dialect: Dialect) -> list[Row]:
    taken = 0

    def counted() -> Iterator[str]:
        nonlocal taken
        for line in lines:
            taken += 1
            yield line

    rows, start = [], 0
    for cells in dialect.cells(counted()):
        if dialect.unwraps:
            cells = dialect.unwrapped(lines[start], cells)
        if start == 0 and dialect.separator == " " and cells[:1] == ["#"]:  # as numpy writes a header
            cells = cells[1:]
        if not is_blank(cells) and not (start == 0 and cells[0].lower().startswith("sep=")):
            rows.append(Row(start, taken, cells))
        if len(rows) == _MAX_ROWS:
            break
        start = taken
    return rows


def common_width(rows: Iterable[Row]) -> tuple[int, int]:
    """The commonest width, the wider among equals, and how many rows have it."""
    widths = Counter(len(row.cells) for row in rows)
    return max(widths.items(), key=lambda item: (item[1], item[0]), default=(0, 0))


def _misfits(rows: Sequence[Row]) -> int:
    return len(rows) - common_width(rows)[1]


def _with_quotes(lines: Sequence[str], separator: str) -> Dialect:
    """Apostrophes are text, as RFC 4180 has it, unless they are plainly used as quotes."""
    standard, single, text = Dialect(separator), Dialect(separator, APOSTROPHE), "".join(lines)
    edge, padding = re.escape(separator), "" if separator == " " else " *"

    def quoted_cells(quote: str) -> int:
        return len(re.findall(rf"(?m)(?:^|{edge}){padding}{quote}[^{quote}\n]*{quote}{padding}(?={edge}|\r|$)", text))

    if APOSTROPHE not in text or quoted_cells(APOSTROPHE) <= quoted_cells(QUOTE):
        return standard
    rows, single_rows = filled_rows(lines, standard), filled_rows(lines, single)
    if single.is_well_quoted(lines):
        # Where either fits, apostrophes count only if they guard a separator in every row.
        joins_cells = len(single_rows) == len(rows) and common_width(single_rows) < common_width(rows)
        if _misfits(single_rows) < _misfits(rows) or (joins_cells and not _misfits(single_rows)):
            return single
    opened = [cell for row in rows for cell in row.cells if cell.startswith(APOSTROPHE)]
    values = {(j, cell.strip()) for row in rows[1:] for j, cell in enumerate(row.cells) if cell.strip()}
    would_merge = any((j, f"'{cell}'") in values for j, cell in values)
    return Dialect(separator, unwraps=10 * sum(map(_is_wrapped, opened)) > 9 * len(opened) and not would_merge)


class _Fit(NamedTuple):
    """How well a dialect fits. The fields are compared in this order."""

    splits_most: bool
    is_likely: bool
    agreement: float
    keeps_quotes_whole: bool


def _fit(lines: Sequence[str], dialect: Dialect) -> _Fit:
    rows = filled_rows(lines, dialect)
    split = [row for row in rows if len(row.cells) > 1]
    agreeing = common_width(split)[1]
    ends_split = len(split) > 1 and rows[-agreeing:] == split[-agreeing:]
    splits_most = 2 * len(split) > len(rows) or ends_split
    is_likely = splits_most
    if dialect.separator == " ":
        # Spaces also occur inside cells, so they come last, unless every comma is a decimal one.
        with_commas = [cell for row in rows for cell in row.cells if "," in cell]
        are_decimals = bool(with_commas) and all(re.fullmatch(r"-?\d+,\d+", cell) for cell in with_commas)
        is_likely = splits_most and agreeing == len(rows) and are_decimals
    cuts_quotes = any(re.search(r'[,;|\t]"', cell) for row in rows[:5] for cell in row.cells if QUOTE in cell)
    return _Fit(splits_most, is_likely, agreeing / max(len(rows), 1), not cuts_quotes)


def find_dialect(lines: Sequence[str], separator: str | None, has_quotes: bool = True) -> Dialect:
    def dialect(separator: str) -> Dialect:
        return _with_quotes(lines, separator) if has_quotes else Dialect(separator, None)

    if separator is not None:
        return dialect(separator)
    text = "".join(lines)
    dialects = [dialect(each) for each in SEPARATORS if each in text or each == " "]
    fit, found = max(((_fit(lines, each), each) for each in dialects), key=lambda pair: pair[0])
    return found if fit.splits_most else dialect(",")
