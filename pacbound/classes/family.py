"""The record of what is known about a named family of classes, such as conjunctions or boxes."""

from collections.abc import Callable
from typing import NamedTuple

from pacbound.exact.balls import Balls, Number


class Shape(NamedTuple):
    """The numbers that pick one class from a family."""

    d: int = 1
    k: int = 1
    layers: tuple[int, ...] = ()


class Compression(NamedTuple):
    """An algorithm whose rule can be rebuilt from a few of its examples."""

    algorithm: str
    size: Callable[[Shape], int]
    stable: bool = True  # dropping any other example leaves the rule as it was
    tightest_fit: bool = False  # it returns the least rule that holds every positive example


class Family(NamedTuple):
    name: str
    noun: str  # one rule, with {d}, {k} and {layers} to fill in
    parameters: tuple[str, ...]
    vc_text: str
    # The proved range of the dimension. A top of None means the logarithm of the size, or else infinity.
    vcdim: Callable[[Shape], tuple[int, int | None]]
    reason: str  # why the dimension is what it is
    learning_time: str  # completes "Finding a rule that fits ..."
    size: str | None = None  # the textbook count, as an expression in d and k; None for an infinite class
    sharp_size: Callable[[Balls, Shape], Number] | None = None  # a sharper count
    growth: Callable[[Balls, Shape, int], Number] | None = None  # a bound that can beat Sauer's
    growth_text: str = "Sauer's bound"
    # The top of the range as an expression in d and k, for closed forms.
    vc_formula: str | None = None
    # One more variable of `size`: its name, its definition and its value.
    helper: tuple[str, str, Callable[[Balls, Shape], Number]] | None = None
    compression: Compression | None = None
    polynomial_in_d: bool = True  # whether the number of examples is
    efficient: bool = True  # whether a fitting rule of the class can be found in time polynomial in d
    least_k: int = 1
    k_capped_at_d: bool = False

    @property
    def inputs(self) -> str:
        return "Boolean" if self.size else "real"
