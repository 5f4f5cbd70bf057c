"""What each command's result is turned into, so that a writer need not know the command."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

Cell = str | int | float | bool | None


class Headline(NamedTuple):
    text: str


class Lines(NamedTuple):
    """Formulas or rules: indented, and each on a line of its own."""

    lines: Sequence[str]


class Grid(NamedTuple):
    header: Sequence[str] | None
    rows: Iterable[Sequence[Cell]]
    passed_through: int = 0  # how many leading columns are the user's own cells, to be left as they are


Block = Headline | Lines | Grid | str


class View(NamedTuple):
    bare: str  # for -q
    blocks: Sequence[Block]  # for text; with none, text is the CSV
    grid: Grid  # for CSV, and for LaTeX unless there is a formula
    data: Any  # for JSON: a result, or a list of them
    latex: str | None = None


def cell_text(cell: Cell) -> str:
    return "" if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell)


def one_row(fields: dict[str, Any]) -> Grid:
    return Grid(list(fields), [list(fields.values())])
