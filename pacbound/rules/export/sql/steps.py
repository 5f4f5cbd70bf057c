"""Naming intermediate values inside one SQL expression, by a chain of one-row common table expressions."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import zip_longest
from math import ulp

from pacbound.data.cells import GUARDED, spell_number
from pacbound.rules.export.sql.dialects import SqlDialect

DIGITS = "0123456789"
MAX_NESTED = 10  # calls in one step; SQLite's parser has a stack of 100 entries
MAX_CHAINED = 200  # operands in a row, since databases limit an expression's depth
_SPACES = "\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}\N{IDEOGRAPHIC SPACE}"  # besides a dialect's padding
ALWAYS, NEVER = "1 = 1", "1 = 0"

Step = dict[str, str]  # expressions, by the names that later steps know them by


def _joined(operator: str, parts: Sequence[str]) -> str:
    if len(parts) <= MAX_CHAINED:
        return operator.join(parts)
    groups = (parts[start : start + MAX_CHAINED] for start in range(0, len(parts), MAX_CHAINED))
    return _joined(operator, [f"({_joined(operator, group)})" for group in groups])


def any_of(conditions: Iterable[str]) -> str:
    parts = list(conditions)
    return f"({_joined(' OR ', parts)})" if len(parts) > 1 else "".join(parts) or NEVER


def all_of(conditions: Iterable[str]) -> str:
    return _joined(" AND ", list(conditions)) or ALWAYS


def sum_of(parts: Sequence[str]) -> str:
    return _joined("\n      + ", parts) or "0"


def flag(condition: str) -> str:
    """1 where the condition holds, and 0 where it fails or is unknown."""
    return f"CASE WHEN {condition} THEN 1 ELSE 0 END"


def number(value: float) -> str:
    """A long decimal gets an exponent, without which DuckDB would round it twice."""
    text = spell_number(value)
    return f"{text}e0" if len(text) > 15 and "." in text and "e" not in text else text


def compared(value: str, comparison: str, constant: float) -> str:
    """The comparison with a double, where `comparison` is = or an inequality.

    SQLite may read a decimal that lies almost midway between two doubles as the wrong one, in a cell as in this text.
    Its error grows with the exponent. Such a constant is also written with more digits, and a value that equals either
    spelling is taken to equal it.
    """
    spellings = [number(constant)]
    ulps_off = abs(Fraction(repr(float(constant))) - Fraction(constant)) / Fraction(ulp(constant))
    if 0 < abs(constant) < 1e-280:  # it rounds twice where digits reach below 1e-307, but divides exactly by 2^200
        spellings.append(f"{constant * 2**200:.17e} / {2.0**200:.17e}")
    elif ulps_off > (Fraction(127, 256) if 1e-30 < abs(constant) < 1e30 else Fraction(1, 4)):
        spellings.append(f"{constant:.17e}")
    conditions = [f"{value} {comparison} {each}" for each in spellings]
    return any_of(conditions) if "=" in comparison else all_of(conditions)


class ColumnSteps:
    """The steps that read one column. Each may use the values of all earlier ones."""

    def __init__(self, dialect: SqlDialect, name: str, prefix: str) -> None:
        self.dialect, self.column, self._prefix = dialect, dialect.name(name), prefix
        self.steps: list[Step] = [{}]
        self.doubts: list[str] = []  # conditions under which the cell was not read
        self._count = 0
        self.cell = self.from_table("cell", f"COALESCE({dialect.as_text(self.column)}, '')")
        self.doubt_from_table(dialect.is_absent(name))

    def _name(self, hint: str) -> str:
        self._count += 1
        return f"{self._prefix}_{hint}{self._count}"

    def from_table(self, hint: str, expression: str) -> str:
        """Name an expression of the table's own column, which only the first step can see."""
        name = self._name(hint)
        self.steps[0][name] = expression
        return name

    def doubt_from_table(self, condition: str | None) -> None:
        if condition:
            self.doubts.append(self.from_table("doubt", condition))

    @cached_property
    def is_typed(self) -> str:
        return self.from_table("typed", self.dialect.is_typed(self.column))

    def let(self, hint: str, expression: str) -> str:
        """Name an expression, in the first step that has every value that it uses."""
        words = set(re.findall(r"\w+", expression))
        position = 1 + max((i for i, step in enumerate(self.steps) if not words.isdisjoint(step)), default=0)
        if position == len(self.steps):
            self.steps.append({})
        name = self._name(hint)
        self.steps[position][name] = expression
        return name

    def is_in(self, value: str, texts: Iterable[str]) -> str:
        listed = ", ".join(map(self.dialect.string, texts))
        return f"{value} IN ({listed})" if listed else NEVER

    def trim(self, value: str, characters: str, side: str = "") -> str:
        return self.dialect.trim(value, self.dialect.characters(characters), side)

    def has_only(self, value: str, characters: str) -> str:
        return f"{self.trim(value, characters, 'L')} = ''"

    def split(self, hint: str, value: str, characters: str) -> tuple[str, str]:
        """The longest start of a text that has only these characters, and the rest."""
        rest, length = self.let("rest", self.trim(value, characters, "L")), self.dialect.length
        return self.let(hint, f"SUBSTR({value}, 1, {length(value)} - {length(rest)})"), rest

    def replaced(self, value: str, replacements: Mapping[str, str]) -> str:
        for count, (old, new) in enumerate(replacements.items()):
            if count and count % MAX_NESTED == 0:
                value = self.let("text", value)
            value = f"REPLACE({value}, {self.dialect.string(old)}, {self.dialect.string(new)})"
        return value

    def plain_text(self, words: Iterable[str], replacements: Mapping[str, str] | None = None) -> str:
        """The cell as `cells.fold` gives it, if it is in ASCII or is one of these `words`."""
        spaces = dict.fromkeys(self.dialect.padding.strip(" ") + _SPACES, " ")
        letters = sorted(each for each in set("".join(words)) if not each.isascii())  # SQLite lowers only ASCII
        capitals = {each.upper(): each for each in letters if each.upper() != each == each.upper().lower()}
        replaced = self.replaced(self.cell, spaces | capitals | dict(replacements or {}))
        return self.without_ends(self.let("text", f"LOWER(TRIM({replaced}))"))

    def without_ends(self, text: str) -> str:
        """Without a formula guard before it, or a full stop after."""
        is_guarded = self.is_in(f"SUBSTR({text}, 1, 2)", GUARDED)
        text = self.let("text", f"CASE WHEN {is_guarded} THEN SUBSTR({text}, 2) ELSE {text} END")
        shorter = f"SUBSTR({text}, 1, {self.dialect.length(text)} - 1)"
        return self.let("text", f"CASE WHEN {text} LIKE '%_.' THEN {shorter} ELSE {text} END")


def merged(columns: Iterable[ColumnSteps]) -> list[Step]:
    """The first steps of all the columns as one step, and so on."""
    rows = zip_longest(*(column.steps for column in columns), fillvalue={})
    return [{name: expression for step in row for name, expression in step.items()} for row in rows]


def with_clause(steps: Sequence[Step], result: str, step_end: str) -> list[str]:
    """The definitions of step1, step2 and so on. Each passes on only the values that a later one, or `result`, uses."""
    definitions: list[str] = []
    needed = set(re.findall(r"\w+", result))
    for position in reversed(range(len(steps))):
        passed = "".join(f" {name}," for step in steps[:position] for name in step if name in needed)
        items = ",".join(f"\n    {expression} AS {name}" for name, expression in steps[position].items())
        needed.update(word for expression in steps[position].values() for word in re.findall(r"\w+", expression))
        source = f" FROM step{position}" if position else ""
        definitions.append(f"  step{position + 1} AS (SELECT{passed}{items}{source}{step_end})")
    return definitions[::-1]
