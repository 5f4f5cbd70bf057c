"""What may become of a category when a loader, such as pandas or DuckDB's read_csv, gives its column a type."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple, Self

from pacbound.data import cells
from pacbound.data.dates import moment
from pacbound.data.numbers import parse_number
from pacbound.data.schema import ColumnKind, ColumnSchema
from pacbound.rules.export.missing import MissingValues
from pacbound.rules.model import Model
from pacbound.rules.rules import Lookup, Rule, Value

ISO_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_WHOLE = re.compile(r"-?[1-9][0-9]*")
_BITS = {"true": "1", "false": "0"}  # as SQLite and MySQL hold a Boolean
# The words that pandas.read_csv takes for missing values by default.
_DROPPED = ("None", "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NULL", "null", "NaN", "nan")


def constants(rule: Rule) -> dict[str, set[Value]]:
    """The categories or numbers that the rule compares each column with. None if it names the missing value."""
    values: list[tuple[str, Value]] = [(each.column, each.value) for each in rule.literals() if each.value is not None]
    if isinstance(rule, Lookup):
        values += [each for pattern, _ in rule.entries for each in zip(rule.columns, pattern, strict=True)]
    else:
        values += [(each.column, None) for each in rule.literals() if each.or_missing or each.is_about_missing]
    found = defaultdict(set)
    for column, value in values:
        found[column].add(value)
    return found


def _is_respelt(category: str, schema: ColumnSchema) -> bool:
    if cells.number(category) is not None:
        return schema.exact
    if schema.exact and cells.fold(category) in _BITS:
        return True
    is_date = moment(category) is not None and not ISO_DAY.fullmatch(category)
    return is_date or parse_number(category) is not None or category.lstrip("+-").isdigit()


def _as_boolean(word: str) -> str | None:
    if word in _BITS:
        return _BITS[word]
    if word.isalnum() and word in cells.TRUE | cells.FALSE:
        return "true" if word in cells.TRUE else "false"
    return None


class NamedCategories(NamedTuple):
    """Those of one column that a rule names."""

    spellings: list[str]
    needs_text: bool  # a type other than text could merge or respell one
    has_long_ids: bool  # too long for a double, though a type for whole numbers keeps them
    as_booleans: list[str]  # what a Boolean column makes of them, where that is none of them
    as_bits: list[str]  # and what that becomes in SQLite or MySQL
    dropped: list[str]  # those that pandas turns into missing values
    # Then a NULL may have been one of those. It is still read as missing if the rule itself speaks of missing values.
    doubts_null: bool

    @classmethod
    def of(cls, values: Collection[Value], schema: ColumnSchema, missing: MissingValues) -> Self:
        spellings = sorted(str(each) for each in values if each is not None)
        keys = {*map(schema.key, spellings)}
        respelt = [each for each in spellings if _is_respelt(each, schema)]
        are_ids = not schema.exact and all(map(_WHOLE.fullmatch, respelt))
        as_booleans = {word for each in spellings if (word := _as_boolean(cells.fold(each)))}
        dropped = [each for each in spellings if each in _DROPPED and cells.loose(each) not in missing.texts]
        return cls(
            spellings,
            needs_text=bool(respelt) and not are_ids,
            has_long_ids=bool(respelt) and are_ids,
            as_booleans=sorted(as_booleans - keys),
            as_bits=sorted({_BITS[each] for each in as_booleans & _BITS.keys()} - keys),
            dropped=dropped,
            doubts_null=bool(dropped) and None not in values,
        )


def named_categories(model: Model) -> dict[str, NamedCategories]:
    values, missing = constants(model.rule), MissingValues.of(model.options)
    return {
        name: NamedCategories.of(values[name], schema, missing)
        for name, schema in model.schemas.items()
        if schema.kind not in (ColumnKind.NUMBER, ColumnKind.DATE, ColumnKind.BOOLEAN)
    }
