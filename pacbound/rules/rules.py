"""The frozen rules that learners return. These predict positions in a list of labels, of which 1 is positive."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import isnan
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from pacbound.data.cells import spell_number
from pacbound.data.columns import MISSING, Column
from pacbound.data.dataset import Dataset, Labels
from pacbound.data.schema import ColumnKind, ColumnSchema
from pacbound.rules.conditions import EVERY_ROW, Columns, Literal, Mask, Rows, category_code, in_units, quoted

Term = tuple[Literal, ...]
Change = Callable[[Literal], Literal]
Value = str | float | None
Entry = tuple[tuple[Value, ...], int]  # a pattern, and its label
BLOCK_ROWS = 32_768  # are predicted at a time, so that the work stays in the cache


def all_of(term: Term, columns: Columns, rows: int) -> Mask:
    result = np.ones(rows, bool)
    for literal in term:
        result &= literal.holds(columns)
    return result


def _with_units(schemas: Mapping[str, ColumnSchema]) -> dict[str, ColumnSchema]:
    return {name: schema for name, schema in schemas.items() if schema.kind == ColumnKind.DATE or schema.unit}


class Rule:
    names_labels: ClassVar[bool] = False  # or else its text is the condition for the positive label

    def literals(self) -> Iterator[Literal]:
        raise NotImplementedError

    def predict(self, columns: Columns, rows: int) -> NDArray[Any]:
        """For each row, the position of its label, or for a numeric target a float."""
        raise NotImplementedError

    def changed(self, change: Change) -> "Rule":
        """The same rule with each of its literals put through `change`."""
        raise NotImplementedError

    def printed_as(self, schemas: Mapping[str, ColumnSchema]) -> "Rule":
        """The same rule, with dates, amounts and percentages shown as such."""
        units = _with_units(schemas)
        return self.changed(lambda literal: literal._replace(units=units.get(literal.column))) if units else self

    @property
    def size(self) -> int:
        """The number of conditions or terms."""
        return sum(1 for _ in self.literals())

    def errors(self, examples: Dataset) -> int:
        return int(np.count_nonzero(self.predict(examples.columns, examples.m) != examples.y))

    def text(self, labels: Sequence[str]) -> str:
        """On one line."""
        return "; ".join(self.lines(labels))

    def lines(self, labels: Sequence[str]) -> list[str]:
        return [self.text(labels)]


@dataclass(frozen=True)
class Formula(Rule):
    """An AND of clauses, or with `is_dnf` an OR of terms."""

    groups: tuple[Term, ...]
    is_dnf: bool = False

    def literals(self) -> Iterator[Literal]:
        return (literal for group in self.groups for literal in group)

    def changed(self, change: Change) -> Self:
        return replace(self, groups=tuple(tuple(map(change, group)) for group in self.groups))

    def predict(self, columns: Columns, rows: int) -> Labels:
        # One true term decides a DNF, and one false clause a CNF.
        decided = np.zeros(rows, bool)
        for group in self.groups:
            decides = np.ones(rows, bool)
            for literal in group:
                decides &= literal.holds(columns) == self.is_dnf
            decided |= decides
        return np.asarray(decided == self.is_dnf, np.intp)

    def text(self, labels: Sequence[str]) -> str:
        if not all(self.groups):  # an empty group decides every row
            return "true" if self.is_dnf else "false"
        if not self.groups:
            return "false" if self.is_dnf else "true"
        inner, outer = (" & ", " | ") if self.is_dnf else (" | ", " & ")

        def shown(group: Term) -> str:
            joined = inner.join(map(str, group))
            return f"({joined})" if len(group) > 1 and len(self.groups) > 1 else joined

        return outer.join(map(shown, self.groups))


@dataclass(frozen=True)
class Parity(Rule):
    terms: Term

    def literals(self) -> Iterator[Literal]:
        return iter(self.terms)

    def changed(self, change: Change) -> Self:
        return replace(self, terms=tuple(map(change, self.terms)))

    def predict(self, columns: Columns, rows: int) -> Labels:
        odd = np.zeros(rows, bool)
        for literal in self.terms:
            odd ^= literal.holds(columns)
        return odd.astype(np.intp)

    def text(self, labels: Sequence[str]) -> str:
        return " ^ ".join(map(str, self.terms)) or "false"


@dataclass(frozen=True)
class DecisionList(Rule):
    names_labels = True
    steps: tuple[tuple[Term, int], ...]
    default: int

    def literals(self) -> Iterator[Literal]:
        return (literal for term, _ in self.steps for literal in term)

    def changed(self, change: Change) -> Self:
        return replace(self, steps=tuple((tuple(map(change, term)), label) for term, label in self.steps))

    def predict(self, columns: Columns, rows: int) -> Labels:
        answers = np.full(rows, self.default, np.intp)
        for term, label in reversed(self.steps):
            answers[all_of(term, columns, rows)] = label
        return answers

    def lines(self, labels: Sequence[str]) -> list[str]:
        if not self.steps:
            return [f"always {labels[self.default]}"]
        first, *later = (f"if {' & '.join(map(str, term))} then {labels[label]}" for term, label in self.steps)
        return [first, *(f"else {step}" for step in later), f"else {labels[self.default]}"]


@dataclass(frozen=True)
class Tree(Rule):
    """A leaf with a label, or a condition with a subtree for each answer."""

    names_labels = True
    label: int = 0
    condition: Literal | None = None
    branches: tuple["Tree", ...] = ()  # where the condition holds, and where it does not

    def literals(self) -> Iterator[Literal]:
        if self.condition:
            yield self.condition
            for branch in self.branches:
                yield from branch.literals()

    def changed(self, change: Change) -> "Tree":
        if not self.condition:
            return self
        return Tree(self.label, change(self.condition), tuple(each.changed(change) for each in self.branches))

    def _answer(self, columns: Columns, rows: NDArray[np.intp], answers: Labels) -> None:
        if not self.condition:
            answers[rows] = self.label
            return
        holds = self.condition.holds(columns, rows)
        for branch, side in zip(self.branches, (holds, ~holds), strict=True):
            branch._answer(columns, rows.compress(side), answers)

    def predict(self, columns: Columns, rows: int) -> Labels:
        answers = np.empty(rows, np.intp)
        for start in range(0, rows, BLOCK_ROWS):
            self._answer(columns, np.arange(start, min(start + BLOCK_ROWS, rows)), answers)
        return answers

    def text(self, labels: Sequence[str]) -> str:
        if not self.condition:
            return f"always {labels[self.label]}"
        yes, no = (f"({each.text(labels)})" if each.condition else labels[each.label] for each in self.branches)
        return f"if {self.condition} then {yes} else {no}"

    def lines(self, labels: Sequence[str]) -> list[str]:
        if not self.condition:
            return [self.text(labels)]
        yes, no = self.branches
        if yes.condition or not no.condition:
            return [*yes._under(f"if {self.condition}:", labels), *no._under("else:", labels)]
        first, *later = no.lines(labels)  # a chain of exits needs no indenting
        return [*yes._under(f"if {self.condition}:", labels), f"else {first}", *later]

    def _under(self, head: str, labels: Sequence[str]) -> list[str]:
        if not self.condition:
            return [f"{head} {labels[self.label]}"]
        return [head, *(f"  {line}" for line in self.lines(labels))]


def pattern_values(column: Column, rows: Rows = EVERY_ROW) -> list[Value]:
    """What a lookup table matches on: a number, 0 or 1, or a category's spelling; None where missing."""
    values = column.values[rows].tolist()
    if column.kind == ColumnKind.CATEGORY:
        return [None if code < 0 else column.levels[code] for code in values]
    if column.kind == ColumnKind.BOOLEAN:
        return [None if value < 0 else value for value in values]
    return [None if isnan(value) else value for value in values]


def _as_held(column: Column, values: Sequence[Value]) -> NDArray[np.float64]:
    """The inverse of `pattern_values`."""
    if column.kind == ColumnKind.CATEGORY:
        codes = {value: category_code(column, str(value)) for value in set(values)} | {None: MISSING}
        return np.array([codes[value] for value in values], np.float64)
    held = np.array(values, np.float64)
    return np.nan_to_num(held, nan=MISSING) if column.kind == ColumnKind.BOOLEAN else held


def _shown(value: Value, units: ColumnSchema | None) -> str:
    if value is None:
        return "?"
    if isinstance(value, str):
        return quoted(value)
    return in_units(value, units)


@dataclass(frozen=True)
class Lookup(Rule):
    """Only the patterns whose label is not the default are listed."""

    names_labels = True
    columns: tuple[str, ...]
    entries: tuple[Entry, ...]
    default: int
    units: tuple[ColumnSchema | None, ...] = ()  # for each column, as in a literal

    def literals(self) -> Iterator[Literal]:
        return (Literal(name, "present") for name in self.columns)

    def changed(self, change: Change) -> Self:
        return self

    def printed_as(self, schemas: Mapping[str, ColumnSchema]) -> Self:
        return replace(self, units=tuple(map(_with_units(schemas).get, self.columns)))

    @property
    def size(self) -> int:
        return len(self.entries)

    def predict(self, columns: Columns, rows: int) -> Labels:
        """Entries and rows are sorted into groups that agree on the columns so far; a row with no entry drops out."""
        answers = np.full(rows, self.default, np.intp)
        if not self.entries:
            return answers
        count, left = len(self.entries), np.arange(rows)
        groups = np.zeros(count + rows, np.intp)  # the entries', and then those of the rows that are left
        patterns, labels = zip(*self.entries, strict=True)
        for name, wanted in zip(self.columns, zip(*patterns, strict=True), strict=True):
            values = np.concatenate([_as_held(columns[name], wanted), columns[name].values[left]])
            distinct, codes = np.unique(values, return_inverse=True)
            groups = np.unique(groups * len(distinct) + codes, return_inverse=True)[1]
            is_kept = np.isin(groups, groups[:count], kind="table")
            groups, left = groups[is_kept], left[is_kept[count:]]
        label_of_group = np.zeros(groups.max() + 1, np.intp)
        label_of_group[groups[:count]] = labels
        answers[left] = label_of_group[groups[count:]]
        return answers

    def lines(self, labels: Sequence[str]) -> list[str]:
        if not self.entries:
            return [f"always {labels[self.default]}"]
        units = self.units or [None] * len(self.columns)
        entries = (f"({', '.join(map(_shown, pattern, units))}) -> {labels[label]}" for pattern, label in self.entries)
        return [f"look up ({', '.join(map(quoted, self.columns))})", *entries, f"otherwise {labels[self.default]}"]


def decimal(value: float) -> Fraction:
    """The decimal that a float was read from, so that 0.1 + 0.2 is 0.3."""
    return Fraction(repr(float(value)))


def spell_fraction(number: Fraction) -> str:
    """Exactly the number: as a short decimal if it is one."""
    if abs(number) < 1e300 and decimal(float(number)) == number:
        return spell_number(float(number))
    return str(number)


def coordinate(term: Literal, columns: Columns) -> NDArray[np.float64]:
    """A column's value, with 0 where it is missing; or for any other literal, 0 or 1."""
    if term.comparison != "present":
        return term.holds(columns).astype(np.float64)
    return np.nan_to_num(columns[term.column].numbers())


@dataclass(frozen=True)
class Halfspace(Rule):
    """Positive where the weighted sum is above the threshold, in exact decimal arithmetic."""

    terms: Term
    weights: tuple[Fraction, ...]
    threshold: Fraction

    def literals(self) -> Iterator[Literal]:
        return iter(self.terms)

    def changed(self, change: Change) -> Self:
        return replace(self, terms=tuple(map(change, self.terms)))

    def totals(self, columns: Columns, rows: int) -> NDArray[np.float64]:
        """The weighted sum on each row, in floating point."""
        parts = (
            float(weight) * coordinate(term, columns) for weight, term in zip(self.weights, self.terms, strict=True)
        )
        return sum(parts, np.zeros(rows))

    def predict(self, columns: Columns, rows: int) -> Labels:
        scale = max(map(abs, (*self.weights, self.threshold))) or 1
        coordinates = [coordinate(term, columns) for term in self.terms]
        margin = np.full(rows, -float(self.threshold / scale))
        size = np.abs(margin)
        with np.errstate(all="ignore"):
            for weight, values in zip(self.weights, coordinates, strict=True):
                part = float(weight / scale) * values
                margin, size = margin + part, size + np.abs(part) + 1e-290 * (1 + np.abs(values))
        above = margin > 0
        if not self.terms:
            return above.astype(np.intp)
        # Floats decide every row but those that rounding could have moved across the boundary.
        for row in np.flatnonzero(~(np.abs(margin) > 1e-10 * size)):
            parts = (weight * decimal(values[row]) for weight, values in zip(self.weights, coordinates, strict=True))
            above[row] = sum(parts) > self.threshold
        return above.astype(np.intp)

    def text(self, labels: Sequence[str]) -> str:
        if not self.terms:
            return "true" if self.threshold < 0 else "false"
        parts: list[str] = []
        for term, weight in zip(self.terms, self.weights, strict=True):
            name = quoted(term.column) if term.comparison == "present" else f"[{term}]"
            if not parts:
                parts.append(f"{spell_fraction(weight)}*{name}")
            else:
                parts.append(f"{'-' if weight < 0 else '+'} {spell_fraction(abs(weight))}*{name}")
        return f"{' '.join(parts)} > {spell_fraction(self.threshold)}"
