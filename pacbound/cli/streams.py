"""Where input comes from and where output goes: answers to stdout, and everything else to stderr."""

import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from time import monotonic
from typing import Any

from pacbound.cli.flags import FORMAT
from pacbound.errors import PacboundError, unknown
from pacbound.report import formats
from pacbound.report.chart import Chart
from pacbound.report.view import View
from pacbound.result import printable

WRITERS = {"json": formats.write_json, "csv": formats.write_csv, "latex": formats.write_latex}


def source(path: str | None) -> Any:
    if path not in (None, "-"):
        return path
    if sys.stdin is None or (path is None and sys.stdin.isatty()):
        raise PacboundError("no input: name a FILE, or pipe a table in")
    return sys.stdin.buffer


def require(given: dict[str, Any], name: str, what: str) -> Any:
    if name not in given:
        raise PacboundError(f"{what} is required; --help has examples")
    return given.pop(name)


class ProgressLine:
    """One line on a terminal, shown once the work has taken half a second."""

    def __init__(self) -> None:
        self._due, self._shown = 0.0, False

    def __call__(self, state: str) -> None:
        now = monotonic()
        self._due = self._due or now + 0.5
        if now >= self._due and sys.stderr.isatty():
            self._due, self._shown = now + 0.1, True
            print(f"\r{state[: shutil.get_terminal_size().columns - 1]}\x1b[K", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown:
            self._shown = False
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


progress = ProgressLine()


def say(kind: str, message: str) -> None:
    """Wrapped on a terminal; elsewhere on one line, for logs and grep."""
    progress.clear()
    line = printable(f"{kind}: {message}")
    if sys.stderr.isatty():
        line = textwrap.fill(
            line, min(80, shutil.get_terminal_size().columns), subsequent_indent="  ", break_on_hyphens=False
        )
    print(line, file=sys.stderr)


class Output:
    """Takes the output flags out of those given, and checks them before any work is done."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.format: str = given.pop("format", "text").lower()
        self.quiet: bool = given.pop("quiet", False)
        self.plot: bool = given.pop("plot", False)
        self.plot_file: str | None = given.pop("plot_file", None)
        if self.format not in FORMAT.choices:
            raise unknown("format", self.format, FORMAT.choices)
        if self.plot_file is not None and Path(self.plot_file).suffix.lower() not in (".svg", ".png", ".pdf"):
            raise PacboundError("--plot-file must end in .svg, .png or .pdf")
        if self.plot_file and not find_spec("matplotlib"):
            raise PacboundError(
                "--plot-file needs matplotlib: install pacbound with its [plot] extra, or run pip install matplotlib"
            )

    @property
    def draws(self) -> bool:
        return self.plot or self.plot_file is not None

    def write(self, view: View, notes: Iterable[str] = (), chart: Callable[[], Chart] | None = None) -> None:
        progress.clear()
        drawn = chart() if chart and self.draws else None
        if drawn and any(max(curve.xs) > 1e100 and not drawn.log_x for curve in drawn.curves):
            raise PacboundError("a plot cannot show numbers this large; leave it out")
        if drawn and self.plot_file:
            from pacbound.report.figures import save_chart

            save_chart(drawn, self.plot_file)
        for note in dict.fromkeys(notes):
            say("note", note)
        is_report = self.format == "text" and not self.quiet and bool(view.blocks)
        if self.quiet:
            print(view.bare if not sys.stdout.isatty() else "\n".join(map(printable, view.bare.split("\n"))))
        elif is_report:
            from pacbound.report.text import write_text

            write_text(view.blocks, sys.stdout)
        else:
            getattr(sys.stdout, "reconfigure", dict)(encoding="utf-8")  # data keep their characters in any locale
            WRITERS.get(self.format, formats.write_csv)(view, sys.stdout)
        if drawn and self.plot:
            from pacbound.report.terminal_plot import write_plot

            write_plot(drawn, sys.stdout if is_report else sys.stderr)
