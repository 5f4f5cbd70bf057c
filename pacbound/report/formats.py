"""JSON, CSV and LaTeX."""

import csv
import json
import re
from itertools import chain
from typing import TextIO

from pacbound.report.view import Grid, View, cell_text
from pacbound.result import latex_text, plain

_RUNS_AS_FORMULA = re.compile(r"[=@\t\r]|[+-](?!$|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?$)")


def write_json(view: View, stream: TextIO) -> None:
    stream.write(json.dumps(plain(view.data), indent=2, allow_nan=False) + "\n")


def write_csv(view: View, stream: TextIO) -> None:
    grid = view.grid
    writer, own = csv.writer(stream, lineterminator="\n"), grid.passed_through
    for row in chain([grid.header] if grid.header else [], grid.rows):
        added = [f"'{text}" if _RUNS_AS_FORMULA.match(text) else text for text in map(cell_text, row[own:])]
        writer.writerow([*row[:own], *added])


def _tabular(grid: Grid) -> str:
    rows = [[latex_text(cell_text(cell)) for cell in row] for row in chain([grid.header or []], grid.rows)]
    if len(rows) == 2 and len(rows[0]) > 5:  # one wide record reads better down the page
        rows = [["field", "value"], *map(list, zip(*rows, strict=True))]
    # The braces keep a cell that starts with * from joining the \\ before it.
    header, *body = ("{}" * row[0].startswith("*") + " & ".join(row) + r" \\" for row in rows)
    return "\n".join([rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}", header, r"\hline", *body, r"\end{tabular}"])


def write_latex(view: View, stream: TextIO) -> None:
    stream.write((view.latex or _tabular(view.grid)) + "\n")
