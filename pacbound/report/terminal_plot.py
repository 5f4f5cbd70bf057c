"""A chart in characters, which needs neither colour nor Unicode."""

import textwrap
from math import log10
from typing import TextIO

from uniplot import plot_to_string

from pacbound.report.chart import Chart, Curve
from pacbound.report.text import has_colour, width_of
from pacbound.result import printable

MARKS = "*+xo#=%@&~^ABCDEFGHJKLMNPQRSTUV"


def write_plot(chart: Chart, stream: TextIO) -> None:
    curves, band = list(chart.curves), chart.band
    if band and band.xs is None:
        ys = [y for curve in curves for y in curve.ys]
        edges = {"necessary": band.lows[0], "sufficient": band.highs[0]}
        curves += [Curve(f"{name} {x}", [x, x], [min(ys), max(ys)]) for name, x in edges.items()]

    def scaled(values: list[float], is_log: bool) -> list[float]:
        return [log10(value) if is_log else float(value) for value in values]

    width, drawn = width_of(stream), curves[::-1]  # the first curve matters most, so it goes on top
    picture = plot_to_string(
        [scaled(list(curve.ys), chart.log_y) for curve in drawn],
        [scaled(list(curve.xs), chart.log_x) for curve in drawn],
        lines=[curve.style != "o" for curve in drawn],
        color=has_colour(stream),
        character_set="ascii",
        force_ascii_characters=list(MARKS[: len(curves)])[::-1],
        width=width - 16,
        height=16,
        x_gridlines=[],
        y_gridlines=[],
    )
    frame = str.maketrans("\u250c\u2510\u2514\u2518\u2500\u2502", "++++-|")
    x_label, y_label = (
        f"log10 of {name}" if is_log else name
        for name, is_log in ((chart.x_label, chart.log_x), (chart.y_label, chart.log_y))
    )
    legend = (f"  {mark} {curve.label}" for mark, curve in zip(MARKS, curves, strict=False))
    heading = textwrap.fill(printable(f"{chart.title}: {y_label} against {x_label}"), width)
    stream.write("\n".join(["", heading, picture.translate(frame).rstrip(), *legend, ""]))
