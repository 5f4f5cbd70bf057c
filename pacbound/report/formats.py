"""JSON, CSV and LaTeX."""

import csv
import json
import re
from collections.abc import Iterable
from itertools import chain
from typing import Protocol, TextIO

from pacbound.report.view import Grid, View, cell_text
from pacbound.result import latex_text, plain, printable

_RUNS_AS_FORMULA = re.compile(r"[=@\t\r]|[+-](?!$|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?$)")


def write_json(view: View, stream: TextIO) -> None:
    stream.write(json.dumps(plain(view.data), indent=2, allow_nan=False) + "\n")


def guarded(text: str) -> str:
    """A cell that we add, kept from running as a spreadsheet's formula."""
    return f"'{text}" if _RUNS_AS_FORMULA.match(text) else text


class RowWriter(Protocol):
    def writerow(self, row: Iterable[object], /) -> object: ...


class _PlainLineEnds:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, line: str) -> int:
        return self._stream.write(line.removesuffix("\r\n") + "\n")


def csv_writer(stream: TextIO) -> RowWriter:
    """`csv` quotes only the characters of its own line ending, so it is given both, and ours are put back."""
    return csv.writer(_PlainLineEnds(stream), lineterminator="\r\n")


def _with_notes(view: View) -> Grid:
    """A report's notes are a last column. Rows that are data for another program, with no report, stay as they are."""
    grid = view.grid
    if not view.notes or not view.blocks or grid.header is None or "notes" in grid.header:
        return grid
    notes = " | ".join(view.notes)
    return grid._replace(header=[*grid.header, "notes"], rows=([*row, notes] for row in grid.rows))


def write_csv(view: View, stream: TextIO) -> None:
    grid = _with_notes(view)
    writer, own = csv_writer(stream), grid.passed_through
    for row in chain([grid.header] if grid.header else [], grid.rows):
        writer.writerow(row if len(row) <= own else [*row[:own], *(guarded(cell_text(cell)) for cell in row[own:])])


def _latex_row(row: list[str]) -> str:
    line = " & ".join(row) + r" \\"
    # The braces keep a cell that starts with * from joining the \\ before it.
    return "{}" + line if line.startswith("*") else line


def _tabular(grid: Grid) -> str:
    rows = [[latex_text(cell_text(cell)) for cell in row] for row in chain([grid.header or []], grid.rows)]
    if len(rows) == 2 and len(rows[0]) > 5:  # one wide record reads better down the page, each row under its name
        columns, lines = 2, [_latex_row(list(pair)) for pair in zip(*rows, strict=True)]
    else:
        columns, lines = len(rows[0]), [_latex_row(rows[0]), r"\hline", *map(_latex_row, rows[1:])]
    return "\n".join([rf"\begin{{tabular}}{{{'l' * columns}}}", *lines, r"\end{tabular}"])


def write_latex(view: View, stream: TextIO) -> None:
    stream.write((view.latex or _tabular(view.grid)) + "\n")
    stream.writelines(f"% {printable(note)}\n" for note in view.note_paragraphs)
