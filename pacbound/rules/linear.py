"""Rules that add up: scorecards and linear rules.

Each keeps a total for every label that it can give, and predicts the first label whose total no later one beats.
Between two labels, the second total is a constant: the pass mark.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pacbound.data.cells import spell_number
from pacbound.data.dataset import Labels
from pacbound.data.numbers import PERCENT
from pacbound.data.schema import ColumnKind
from pacbound.rules.conditions import Columns, Literal, Rows, in_units, quoted
from pacbound.rules.rules import BLOCK_ROWS, Change, Rule, Term

# Totals this close are equal. So 0.1*3 ties with 0.3 in binary arithmetic as it does in decimal.
TIE = 1e-9
SMALLEST_PLAIN = 1e-9  # a smaller weight is printed with an exponent
SUM_DIGITS = 12  # significant digits of a sum that is shown; later ones are the noise of binary arithmetic
MAX_EXACT_POWER = 22  # of ten, in a double


class LinearScore(NamedTuple):
    """One label's total: `start`, plus each term's value times its weight, added in order."""

    label: int
    start: float
    weights: tuple[float, ...]


def is_number(term: Literal) -> bool:
    """Whether the term stands for a column's value. Any other is a condition, worth 1 where it holds and else 0."""
    return term.comparison == "present"


@dataclass(frozen=True)
class Linear(Rule):
    """A number enters as its distance from the term's centre, and adds nothing where it is missing."""

    names_labels = True
    terms: Term
    centres: tuple[float, ...]  # 0 for a condition
    scores: tuple[LinearScore, ...]

    @property
    def has_pass_mark(self) -> bool:
        """Whether it compares one sum with a constant."""
        return len(self.scores) == 2 and self.scores[0].start == 0 and not any(self.scores[1].weights)

    def literals(self) -> Iterator[Literal]:
        return iter(self.terms)

    def changed(self, change: Change) -> Self:
        return replace(self, terms=tuple(map(change, self.terms)))

    def predict(self, columns: Columns, rows: int) -> Labels:
        answers = np.full(rows, self.scores[-1].label, np.intp)
        with np.errstate(all="ignore"):  # a total that overflows to NaN wins no comparison
            for first in range(0, rows, BLOCK_ROWS):
                block = slice(first, min(first + BLOCK_ROWS, rows))
                totals = self.totals(columns, block)
                best_later = totals[-1]
                for score, total in zip(self.scores[-2::-1], totals[-2::-1], strict=True):
                    answers[block][total >= best_later - TIE] = score.label
                    best_later = np.maximum(best_later, total)
        return answers

    def totals(self, columns: Columns, block: slice) -> list[NDArray[np.float64]]:
        """For each of `scores`, its total on each row of the block."""
        totals = [np.full(block.stop - block.start, float(score.start)) for score in self.scores]
        for j, (term, centre) in enumerate(zip(self.terms, self.centres, strict=True)):
            values = term_values(term, centre, columns, block)
            for score, total in zip(self.scores, totals, strict=True):
                if score.weights[j]:
                    total += score.weights[j] * values
        return totals

    def text(self, labels: Sequence[str]) -> str:
        if self.has_pass_mark:
            passing, mark = self.scores
            condition = f"{self._sum(passing)} >= {spell_weight(mark.start)}"
            return f"if {condition} then {labels[passing.label]} else {labels[mark.label]}"
        return "highest of " + "; ".join(f"{labels[score.label]}: {self._sum(score)}" for score in self.scores)

    def lines(self, labels: Sequence[str]) -> list[str]:
        names = [*map(self._row_name, self.terms, self.centres)]
        if self.has_pass_mark:
            passing, mark = self.scores
            rows = [[self._unit(), ""], *([signed(w), name] for w, name in zip(passing.weights, names, strict=True))]
            verdict = f"total {spell_weight(mark.start)} or more: {labels[passing.label]}; else: {labels[mark.label]}"
        else:
            rows = [[*(labels[score.label] for score in self.scores), ""]]
            rows.append([*(signed(score.start) for score in self.scores), "to start with"])
            rows += [[*(signed(score.weights[j]) for score in self.scores), name] for j, name in enumerate(names)]
            verdict = "the highest total wins, and of equal ones the first"
        return [*aligned(rows), *reading_notes([*filter(is_number, self.terms)]), verdict]

    def _unit(self) -> str:
        return "add"

    def _row_name(self, term: Literal, centre: float) -> str:
        return f"times {centred_name(term, centre)}" if is_number(term) else f"if {term}"

    def _sum(self, score: LinearScore) -> str:
        return weighted_sum(score.start, zip(score.weights, map(centred_name, self.terms, self.centres), strict=True))


@dataclass(frozen=True)
class Scorecard(Linear):
    """A linear rule whose terms are all conditions, and whose weights are small whole numbers of points."""

    def _unit(self) -> str:
        return "points"


def term_values(term: Literal, centre: float, columns: Columns, rows: Rows) -> NDArray[np.float64]:
    if not is_number(term):
        return term.holds(columns, rows).astype(np.float64)
    column = columns[term.column]
    values: NDArray[np.float64] = column.values[rows].astype(np.float64) - centre
    if column.missing is not None:
        values[column.missing[rows]] = 0
    return values


def without_noise(totals: NDArray[np.float64]) -> NDArray[np.float64]:
    """Round to SUM_DIGITS, so that 0.1 + 0.2 is 0.3. A total that overflowed becomes finite."""
    totals = np.nan_to_num(totals)
    with np.errstate(all="ignore"):
        decimals = SUM_DIGITS - 1 - np.floor(np.log10(np.abs(totals)))
    scale = 10.0 ** np.clip(decimals, 0, MAX_EXACT_POWER)
    return np.where(decimals > MAX_EXACT_POWER, totals, np.rint(totals * scale) / scale)


def centred_name(term: Literal, centre: float) -> str:
    if not is_number(term):
        return f"[{term}]"
    if not centre:
        return quoted(term.column)
    if centre < 0 and not _is_date(term):
        return f"({quoted(term.column)} + {in_units(-centre, term.units)})"
    return f"({quoted(term.column)} - {in_units(centre, term.units)})"


def _is_date(term: Literal) -> bool:
    return term.units is not None and term.units.kind == ColumnKind.DATE


def weighted_sum(start: float, terms: Iterable[tuple[float, str]]) -> str:
    """The sum of a constant and of named terms, each with its weight. Those of weight 0 are left out."""
    text = spell_weight(start) if start else ""
    for weight, name in terms:
        if weight and text:
            text += f" {'-' if weight < 0 else '+'} {spell_weight(abs(weight))}*{name}"
        elif weight:
            text = f"{spell_weight(weight)}*{name}"
    return text or "0"


def reading_notes(numbers: Sequence[Literal]) -> Iterator[str]:
    """What a reader must know to work out by hand a sum that weighs these columns."""
    if numbers:
        yield "a missing number adds nothing"
    if any(term.units and term.units.unit == PERCENT for term in numbers):
        yield "a percentage counts as a fraction: 10% is 0.1"
    if any(map(_is_date, numbers)):
        yield "time counts in seconds"


def spell_weight(number: float) -> str:
    """Exactly, and as 0.00004 rather than 4e-05."""
    if SMALLEST_PLAIN <= abs(number) < 1:
        return np.format_float_positional(number)
    return spell_number(float(number))


def signed(number: float) -> str:
    return f"+{spell_weight(number)}" if number > 0 else spell_weight(number)


def aligned(rows: list[list[str]]) -> list[str]:
    """Numbers flush right, and then each row's name, which may be long."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([*map(str.rjust, row[:-1], widths), row[-1]]).rstrip() for row in rows]
