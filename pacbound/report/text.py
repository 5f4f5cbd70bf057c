"""The text report. Users' words go in as `Text`, so rich never reads them as markup."""

import os
import shutil
import textwrap
from collections.abc import Sequence
from typing import TextIO

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pacbound.report.view import Block, Grid, Headline, Lines, cell_text
from pacbound.result import printable

MOST_LINES = 200


def width_of(stream: TextIO) -> int:
    return max(20, min(80, shutil.get_terminal_size().columns if stream.isatty() or "COLUMNS" in os.environ else 80))


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _table(grid: Grid) -> RenderableType:
    rows = [[printable(cell_text(cell)) for cell in row] for row in grid.rows]
    table = Table(box=None, show_header=grid.header is not None, pad_edge=False, header_style="dim")
    for j, name in enumerate(grid.header or [""] * len(rows[0])):
        is_numeric = all(row[j][:1] in "0123456789" and " " not in row[j] for row in rows)
        table.add_column(Text(printable(name)), justify="right" if is_numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    return Padding.indent(table, 2)


def _lines(lines: Sequence[str], width: int) -> Text:
    more = [f"... and {len(lines) - MOST_LINES:,} more; --format json has them all"] * (len(lines) > MOST_LINES)
    wrapped = (
        textwrap.fill(printable(line), width, initial_indent="  ", subsequent_indent=" " * 6, break_on_hyphens=False)
        for line in (*lines[:MOST_LINES], *more)
    )
    return Text("\n".join(wrapped), "cyan")


def write_text(blocks: Sequence[Block], stream: TextIO) -> None:
    width, colour = width_of(stream), has_colour(stream)
    console = Console(file=stream, width=width, force_terminal=colour, color_system="standard" if colour else None)
    parts = []
    for block in filter(None, blocks):
        with console.capture() as captured:
            if isinstance(block, Headline):
                console.print(Text(printable(block.text), "bold"))
            elif isinstance(block, Lines):
                console.print(_lines(block.lines, width))
            else:
                console.print(_table(block) if isinstance(block, Grid) else Text(printable(block)))
        parts.append("".join(line.rstrip() + "\n" for line in captured.get().splitlines()))
    stream.write("\n".join(parts))
