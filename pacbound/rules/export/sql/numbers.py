"""SQL that reads a cell as a number, as `data.numbers` does: with its decimal mark, thousands, currency or percent."""

from collections.abc import Collection

import numpy as np

from pacbound.data.numbers import COMMA, INFINITY, PERCENT, POINT
from pacbound.data.schema import ColumnSchema
from pacbound.rules.export.missing import MissingValues
from pacbound.rules.export.sql.lookalikes import spellings_of
from pacbound.rules.export.sql.steps import DIGITS, ColumnSteps, any_of, compared, number

_INFINITIES = ("inf", "infinity", "\N{INFINITY}")
_SIGNED = ("#", "+#", "-#")  # frames: # stands for the digits, and U for the unit
_WITH_UNIT = ("U#", "+U#", "-U#", "U+#", "U-#", "(U#)", "U(#)", "#U", "+#U", "-#U", "(#U)", "(#)U")
_ACCOUNTANTS_ZERO = ("U-", "-U")
_AND = "\n        AND "


def _is_exponent(steps: ColumnSteps, text: str) -> str:
    """Whether the text is empty, or an exponent that is too small for any engine to raise an error."""
    power, length = steps.let("power", steps.trim(text, "e+-", "L")), steps.dialect.length
    is_small = f"{length(power)} IN (1, 2) OR ({length(power)} = 3 AND {power} < '3') OR {text} LIKE 'e-30_'"
    return f"({text} = '' OR ({steps.trim(text, DIGITS, 'R')} IN ('e', 'e+', 'e-') AND ({is_small})))"


def stored_or(steps: ColumnSteps, parsed: str) -> str:
    """The cell's own number where its text has lost digits, and otherwise the one parsed from that text."""
    stored = steps.dialect.stored_number(steps.column)
    return f"COALESCE({steps.from_table('stored', stored)}, {parsed})" if stored else parsed


def plain_number(steps: ColumnSteps, text: str) -> str:
    """The value of a number as a program writes it, and NULL for any other text."""
    unsigned = steps.let("text", f"CASE WHEN SUBSTR({text}, 1, 1) IN ('+', '-') THEN SUBSTR({text}, 2) ELSE {text} END")
    digits, exponent = steps.split("digits", unsigned, DIGITS + POINT)
    is_number = f"{steps.trim(digits, DIGITS)} IN ('', '.') AND {digits} NOT IN ('', '.')"
    parsed = f"CAST({text} AS {steps.dialect.double_type})"
    return steps.let("number", f"CASE WHEN {is_number} AND {_is_exponent(steps, exponent)} THEN {parsed} END")


def _is_grouped_well(steps: ColumnSteps, whole: str) -> str:
    """Whether the digits before the decimal mark have no separators, or have them as 1_234_567 or 12_34_567 do."""
    length = steps.dialect.length
    groups = steps.let("groups", steps.trim(whole, DIGITS, "L"))
    count = steps.let("count", f"{length(whole)} - {length(steps.replaced(whole, {' ': ''}))}")
    in_threes = f"({groups} LIKE SUBSTR('{' ___' * 6}', 1, {length(groups)}) AND {length(groups)} = 4 * {count})"
    lakhs = any_of(f"{groups} LIKE '{' __' * pairs} ___'" for pairs in (1, 2, 3))
    in_lakhs = f"({lakhs} AND {length(groups)} = 3 * {count} + 1)"
    starts_well = f"{length(whole)} - {length(groups)} BETWEEN 1 AND 3 AND {whole} NOT LIKE '0%'"
    return f"({groups} = '' OR ({starts_well} AND ({in_threes} OR {in_lakhs})))"


def _unsigned(steps: ColumnSteps, core: str, schema: ColumnSchema, is_percent: str) -> tuple[str, str]:
    """The text of a number's size as a program writes it, and whether `core` is a number in this column."""
    mark = schema.decimal
    # Where training never settled the mark, a comma could be either kind, and is not read.
    thousands = {None: "", POINT: COMMA, COMMA: POINT}[mark] + "'\N{RIGHT SINGLE QUOTATION MARK}"
    plain = dict.fromkeys(thousands, " ") | ({COMMA: POINT} if mark == COMMA else {})
    whole, rest = steps.split("whole", steps.let("text", steps.replaced(core, plain)), DIGITS + " ")
    fraction, exponent = steps.split("fraction", rest, DIGITS + POINT)
    is_number = _AND.join(
        [
            f"{steps.trim(fraction, DIGITS, 'R')} IN ('', '.')",
            f"({whole} <> '' OR {fraction} LIKE '._%')",
            _is_grouped_well(steps, whole),
            _is_exponent(steps, exponent),
        ]
    )
    if mark is None and schema.unit:  # training had only whole amounts, so the point in €1.250 is in doubt too
        is_number += f" AND ({fraction} NOT LIKE '.___' OR {whole} LIKE '0%' OR {steps.is_typed})"
    if is_percent:  # moving the decimal point in the text gives the double nearest to 0.07, where 7 / 100 need not
        is_number += f" AND NOT ({is_percent} AND {exponent} <> '')"
        exponent = f"CASE WHEN {is_percent} THEN 'e-2' ELSE {exponent} END"
    return steps.dialect.concat("'0'", steps.replaced(whole, {" ": ""}), fraction, exponent), is_number


def _value(steps: ColumnSteps, text: str, schema: ColumnSchema) -> tuple[str, str]:
    """The cell's number, or NULL; and its frame, which is its text with # for the digits."""
    unit, double = schema.unit.lower(), steps.dialect.double_type
    if schema.decimal == COMMA:
        text = steps.let("text", f"CASE WHEN {steps.is_typed} THEN REPLACE({text}, '.', ',') ELSE {text} END")
    core = steps.let("core", steps.trim(text, f"{unit}+-() "))
    frame = steps.let("frame", f"REPLACE(REPLACE({text}, {core}, '#'), ' ', '')")
    is_percent = f"{frame} LIKE '%!%%' ESCAPE '!'" if unit == PERCENT else ""
    size, is_number = _unsigned(steps, core, schema, is_percent)
    frames = [*_SIGNED, "(#)", *(each.replace("U", unit) for each in _WITH_UNIT if unit)]
    sign = steps.let("sign", f"CASE WHEN {frame} LIKE '%-%' OR {frame} LIKE '%(%' THEN -1 ELSE 1 END")
    infinities = [prefix + word for word in _INFINITIES for prefix in ("", "+", "-")]
    cases = [
        f"WHEN {steps.is_in(frame, frames)} AND {core} <> ''{_AND}{is_number}"
        f"\n        THEN {stored_or(steps, f'{sign} * CAST({size} AS {double})')}",
        f"WHEN {steps.is_in(text, infinities)} THEN {sign} * {number(INFINITY)}",
    ]
    if unit in ("$", "£", "€", "¥"):
        cases.append(f"WHEN {steps.is_in(frame, (each.replace('U', unit) for each in _ACCOUNTANTS_ZERO))} THEN 0")
    return steps.let("number", "\n      ".join(["CASE", *cases]) + " END"), frame


def _doubt_single_precision(steps: ColumnSteps, value: str, constants: Collection[float]) -> None:
    """A REAL that was rounded to the same number as a longer constant may have been on either side of that."""
    with np.errstate(over="ignore"):
        singles = {np.float32(each) for each in constants if float(str(np.float32(each))) != each}
    rounded = sorted(float(each) for each in singles if np.isfinite(each))
    if rounded and steps.dialect.has_single_precision:
        as_double = f"CAST({steps.column} AS {steps.dialect.double_type})"
        widened = steps.from_table("widened", f"CASE WHEN {steps.dialect.is_typed(steps.column)} THEN {as_double} END")
        steps.doubts.append(f"{widened} <> {value} AND {widened} IN ({', '.join(map(number, rounded))})")


def read_number(steps: ColumnSteps, schema: ColumnSchema, missing: MissingValues, constants: Collection[float]) -> str:
    """The cell's value, and NULL where it is missing. The rule compares it with these `constants`."""
    lookalikes = {form: each for each in schema.unit.lower() if not each.isalpha() for form in spellings_of(each)}
    text = steps.plain_text([schema.unit.lower(), *missing.texts], {"\N{MINUS SIGN}": "-", **lookalikes})
    value, frame = _value(steps, text, schema)
    is_missing = steps.let("missing", steps.is_in(text, missing.texts))
    is_unread = f"{value} IS NULL"
    if schema.unit == PERCENT:  # a bare 12 among percentages could be 12% or 1200%
        is_unread += f" OR (ABS({value}) >= 1 AND {frame} NOT LIKE '%!%%' ESCAPE '!' AND NOT {steps.is_typed})"
    if respelt := missing.respelt(schema):
        is_unread += f" OR ({steps.is_typed} AND {any_of(compared(value, '=', each) for each in respelt)})"
    _doubt_single_precision(steps, value, constants)
    if missing.numbers:
        # -999 as a missing value covers -999.0 and -999,0, but not an amount such as -$999.
        plain = plain_number(steps, steps.let("text", f"REPLACE({text}, ',', '.')"))
        has_few_commas = f"({text} NOT LIKE '%,%' OR {text} LIKE '%,0' OR {text} LIKE '%,00')"
        is_listed = any_of(compared(plain, "=", each) for each in missing.numbers)
        is_missing = f"({is_missing} OR ({plain} IS NOT NULL AND {is_listed} AND {has_few_commas}))"
    steps.doubts.append(f"NOT {is_missing} AND ({is_unread})")
    return f"CASE WHEN NOT {is_missing} THEN {value} END"
