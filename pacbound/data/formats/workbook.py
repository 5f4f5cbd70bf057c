"""Workbooks, through calamine: xlsx, xlsb, xls and OpenDocument."""

import io
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from itertools import groupby, islice
from typing import IO
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pacbound.data.cells import EXACT_INTEGERS, fold, spell_value
from pacbound.data.contents import Sheet, Value
from pacbound.data.formats import ods, xlsx
from pacbound.data.formats.files import Input, not_read
from pacbound.data.limits import max_unpacked, too_packed
from pacbound.errors import PacboundError, unknown
from pacbound.spelling import option

_BY_MEMBER = {xlsx.WORKBOOK: "xlsx", "xl/workbook.bin": "xlsb", ods.CONTENT: "ods"}
_SAMPLE_ROWS = 200  # that show whether a sheet holds a table
_MAX_PREFACE_ROWS = 15
_BAD_XML = (ElementTree.ParseError, ExpatError, KeyError, ValueError)
_FAILURES = (*_BAD_XML, BadZipFile, zlib.error, EOFError, OSError, RuntimeError, CalamineError)


def _value(cell: Value) -> Value:
    """A workbook holds every number as a double, and shows a whole one with no decimals."""
    if isinstance(cell, timedelta):
        cell = cell.total_seconds()
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < EXACT_INTEGERS else cell


def _rows(sheet: CalamineSheet) -> Iterator[Sequence[Value]]:
    """Yield from cell A1 on: calamine gives the empty rows above the first value, but not the columns to its left."""
    if sheet.start is not None:
        margin = [""] * sheet.start[1]
        for row in sheet.iter_rows():
            yield [*margin, *map(_value, row)]


def _has_name(sheet: CalamineSheet, expected: Sequence[str]) -> bool:
    names = {*map(fold, expected)}
    return any(fold(spell_value(cell)) in names for row in islice(_rows(sheet), _SAMPLE_ROWS) for cell in row)


def _describes(sheet: CalamineSheet, other: CalamineSheet, expected: Sequence[str]) -> bool:
    """Whether it is short beside the other sheet, and names that sheet or two of its columns below its own headings."""
    is_short = sheet.height <= _MAX_PREFACE_ROWS + other.width and 4 * sheet.height <= other.height
    if not is_short or (_has_name(sheet, expected) and not _has_name(other, expected)):
        return False
    below = {fold(cell) for row in islice(filter(any, _rows(sheet)), 1, None) for cell in row if isinstance(cell, str)}
    headings = {fold(cell) for cell in next(filter(any, _rows(other)), ()) if isinstance(cell, str)} - {""}
    return fold(other.name) in below or len(headings & below) >= 2


def _holds_table(sheet: CalamineSheet, expected: Sequence[str]) -> bool:
    """Whether it names an expected column, or has a column that repeats a value or has three numbers running.

    A cover or a page of notes has none of these.
    """
    for column in zip(*islice(_rows(sheet), _SAMPLE_ROWS), strict=True):
        cells = [cell for cell in column if cell != ""]
        runs = (len([*run]) for kind, run in groupby(cells, lambda cell: isinstance(cell, str)) if not kind)
        if len(set(cells)) < len(cells) or max(runs, default=0) >= 3:
            return True
    return _has_name(sheet, expected)


def _named(names: list[str], wanted: str | int) -> str:
    """Find a sheet by name, exactly or else in any case, or by position."""
    text = str(wanted).strip().casefold()
    found = [name for name in names if name == wanted]
    found += [name for name in names if isinstance(wanted, str) and name.strip().casefold() == text]
    found += [name for position, name in enumerate(names, 1) if str(position) == text]
    if not found:
        raise unknown(f"sheet for {option('sheet')} called", str(wanted), names)
    return found[0]


class _Workbook:
    def __init__(self, file: Input, stream: IO[bytes], stack: ExitStack) -> None:
        self._file, self.format = file, "xls"
        self._uncomputed: dict[str, str | None] = {}  # for each sheet, a cell whose formula was never computed
        self._archive = stack.enter_context(ZipFile(stream)) if file.binary_format == "zip" else None
        if self._archive:
            self._check_archive(self._archive, stream.seek(0, io.SEEK_END))
        stream.seek(0)
        self._book = stack.enter_context(CalamineWorkbook.from_filelike(stream))
        sheets = [each for each in self._book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        self._visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        self._names = self._visible + [each.name for each in sheets if each.name not in self._visible]

    def _check_archive(self, archive: ZipFile, packed: int) -> None:
        members = archive.namelist()
        self.format = next((name for member, name in _BY_MEMBER.items() if member in members), "")
        if not self.format:
            raise not_read(self._file.name, "a zip archive and no workbook")
        if sum(member.file_size for member in archive.infolist()) > max_unpacked(packed):
            raise too_packed(f"the {self.format} workbook {self._file.name}", "export the sheet as CSV")
        if self.format == "xlsb":
            xlsx.check_binary_sheets(archive)
        if self.format == "ods":  # calamine reads all its sheets on opening
            self._uncomputed = ods.inspect(archive)

    def _sheet(self, name: str) -> CalamineSheet:
        if self._archive and self.format == "xlsx":
            self._uncomputed[name] = xlsx.inspect(self._archive, name)
        return self._book.get_sheet_by_name(name, load_merged_cells=False)

    def _usual_sheet(self) -> tuple[CalamineSheet, str]:
        """Return the first sheet; or, if that holds no table, the only one that does. Also say which that was."""
        first, expected = self._sheet(self._names[0]), self._file.expected
        is_table = len(self._visible) < 2 or _holds_table(first, expected)
        if is_table and first.height > _SAMPLE_ROWS:
            return first, "the first sheet"
        tables = [first] if is_table else []
        for name in self._visible[1:]:
            try:
                tables += [sheet] if _holds_table(sheet := self._sheet(name), expected) else []
            except PacboundError:  # it is too sparse, which matters only if it may be the one
                if not is_table:
                    raise
        others = [sheet for sheet in tables if not any(_describes(sheet, other, expected) for other in tables)]
        if first in others:
            return first, "the first sheet"
        if len(others) > 1:
            raise PacboundError(
                f"the first sheet, {first.name!r}, holds no table, and several others do; name one with "
                f"{option('sheet')}: {', '.join(repr(sheet.name) for sheet in others)}"
            )
        return (others[0], "the only sheet with a table") if others else (first, "the first sheet")

    def contents(self) -> Sheet:
        options, notes = self._file.options, []
        if not self._names:
            raise PacboundError("the workbook has no sheet of cells; put the table on one")
        if options.sheet is not None:
            sheet = self._sheet(_named(self._names, options.sheet))
        else:
            sheet, which = self._usual_sheet()
            if others := ", ".join(repr(name) for name in self._names if name != sheet.name):
                notes.append(f"read {which}, {sheet.name!r}; {option('sheet')} picks another: {others}")
        description = f"{self.format}, sheet {sheet.name!r}"
        if (cell := self._uncomputed.get(sheet.name)) and not options.as_given:
            raise PacboundError(
                f"{description} has formulas that were never computed, as in cell {cell}; open the workbook in a "
                f"spreadsheet and save it again, or give {option('as_given', True)} to take the values that it stores"
            )
        if sheet.start is None:
            raise PacboundError(f"{description} is empty; name the table's sheet with {option('sheet')}")
        return Sheet(_rows(sheet), description, tuple(notes))


@contextmanager
def _as_refusal(file: Input) -> Iterator[None]:
    try:
        yield
    except PacboundError:
        raise
    except _FAILURES as error:
        raise PacboundError(
            f"{file.name} is damaged, has a password or is no workbook ({error}); copy it again, or save it as CSV"
        ) from None


def read(file: Input) -> Sheet:
    stream = file.seekable()
    with _as_refusal(file), ExitStack() as stack:
        return _Workbook(file, stream, stack).contents()
