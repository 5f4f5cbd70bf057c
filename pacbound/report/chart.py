"""A chart, described once for both the terminal and figure files."""

from collections.abc import Sequence
from typing import NamedTuple


class Curve(NamedTuple):
    label: str
    xs: Sequence[float]
    ys: Sequence[float]
    style: str = "-"  # as matplotlib writes it: "-", "--", "o-", "o"
    intervals: Sequence[tuple[float, float]] | None = None


class Band(NamedTuple):
    """Shaded between two curves or, with no `xs`, between two values of x."""

    label: str
    lows: Sequence[float]
    highs: Sequence[float]
    xs: Sequence[float] | None = None


class Chart(NamedTuple):
    title: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    band: Band | None = None
    log_x: bool = False
    log_y: bool = False


def spans_decades(values: Sequence[float]) -> bool:
    return min(values) > 0 and max(values) > min(30 * min(values), 1e100)
