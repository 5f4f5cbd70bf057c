"""How exported Python reads one cell. `bundle` copies these functions into it, with all that they call.

So they, and what they use of `data`, may import nothing but the standard library.
"""

from collections.abc import Collection, Mapping
from fractions import Fraction

from pacbound.data.cells import EXACT_INTEGERS, FALSE, TRUE, bare, fold, loose, number, spell_value
from pacbound.data.dates import moment
from pacbound.data.numbers import PERCENT, ParsedNumber, parse_number


def cell_named(row: Mapping[str, object], name: str) -> object:
    """Failing the exact name, one that differs only in case, padding or a byte order mark."""
    names = row.keys()  # a row of pandas or sqlite3 would iterate over its cells
    if name in names:
        return row[name]
    similar = [each for each in names if fold(str(each).lstrip("\ufeff ").strip('"')) == fold(name)]
    if len(similar) != 1:
        raise KeyError(name)
    return row[similar[0]]


def _text_of(cell: object, missing: Collection[str]) -> str | None:
    """The cell as text, or None if it is missing. -99 as a missing value also covers -99.0 and -99,0."""
    text = spell_value(cell)
    if loose(text) in missing or (text.endswith((",0", ",00")) and loose(text.replace(",", ".")) in missing):
        return None
    return text


def read_category(
    cell: object, missing: Collection[str], exact: bool, needs_text: bool = False, doubted: Collection[str | None] = ()
) -> str | None:
    """`doubted` has what a loader may have made of the rule's categories: true of yes, or None of 'None'."""
    text = _text_of(cell, missing)
    key = None if text is None else bare(text) if exact else loose(text)
    if not isinstance(cell, str):
        is_rounded = isinstance(cell, float) and abs(cell) >= EXACT_INTEGERS
        if (text and loose(text)) in doubted or (text is not None and (needs_text or is_rounded)):
            raise ValueError(f"{cell!r} may stand for a category that was written in another way; give it as text")
    return key


def read_boolean(cell: object, missing: Collection[str]) -> bool | None:
    """A value that is neither true nor false counts as missing."""
    text = _text_of(cell, missing) or ""
    word = loose(text.replace(",", ".") if text.rstrip().endswith((",0", ",00")) else text)
    return word in TRUE if word in TRUE or word in FALSE else None


def read_number(cell: object, missing: Collection[str], mark: str | None, unit: str) -> float | None:
    """`mark` is the decimal mark in training, if that showed one, and `unit` its currency or percent sign."""
    text = _text_of(cell, missing)
    if text is None:
        return None
    typed = None if isinstance(cell, str) else number(text)
    found = parse_number(text) if typed is None else ParsedNumber(typed, typed)
    value = found.value(mark) if found and found.unit in ("", unit) else None
    if found is None or value is None:
        raise ValueError(f"{text!r} is not written as the numbers in training were")
    if mark is None and found.is_ambiguous and (unit or "," in text):
        raise ValueError(f"the mark in {text!r} could set off decimals or thousands")
    if unit == PERCENT and typed is None and not found.unit and abs(value) >= 1:
        raise ValueError(f"{text!r} could be a percentage or a fraction")
    return value


def read_date(cell: object, missing: Collection[str], day_first: bool | None, is_time_of_day: bool) -> float | None:
    """Seconds since 1970, or since midnight."""
    text = _text_of(cell, missing)
    if text is None:
        return None
    found = moment(text)
    if found and found.is_time_of_day == is_time_of_day and not (day_first is None and found.is_ambiguous):
        value = found.value(found.month_first is None if day_first is None else day_first)
        if value is not None:
            return value
    raise ValueError(f"{text!r} is not written as the dates or times in training were")


def exact_decimal(value: float | None) -> Fraction:
    """The decimal that a number prints as, and 0 if it is missing."""
    return Fraction(repr(float(value or 0)))
