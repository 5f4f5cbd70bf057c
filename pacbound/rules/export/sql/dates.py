"""SQL that reads a cell as seconds since 1970 in UTC, or since midnight, as `data.dates` does.

No two engines share a function for dates, so the text is taken apart and the days are counted by hand.
"""

from string import ascii_lowercase
from typing import NamedTuple

from pacbound.data.dates import FIRST_SHORT_YEAR, MONTH_NUMBERS
from pacbound.data.schema import TIME_OF_DAY, ColumnSchema
from pacbound.rules.export.missing import MissingValues
from pacbound.rules.export.sql.steps import ALWAYS, DIGITS, ColumnSteps, all_of, any_of, compared, flag

_DAY = 86_400  # seconds
_DAYS_TO_1970 = 719_469  # what `_days` would count for 1970-01-01
_MONDAY_TO_1970 = 719_162  # days from 0001-01-01, which was a Monday


class _Clock(NamedTuple):
    seconds: str  # whole seconds after midnight in UTC, which may be negative or beyond a day; NULL if it is no time
    microseconds: str


def _integer(steps: ColumnSteps, digits: str) -> str:
    """For a text of few digits, or none."""
    return f"""CAST({steps.dialect.concat("'0'", digits)} AS {steps.dialect.integer_type})"""


def _small_number(steps: ColumnSteps, hint: str, text: str, lengths: str) -> str:
    """The value of a text of digits, if it has one of these lengths, and otherwise NULL."""
    fits = f"{steps.has_only(text, DIGITS)} AND {steps.dialect.length(text)} IN ({lengths})"
    return steps.let(hint, f"CASE WHEN {fits} THEN {_integer(steps, text)} END")


def _quotient(dividend: str, divisor: int) -> str:
    """Rounded down, whether or not the engine divides integers so."""
    return f"({dividend} - {dividend} % {divisor}) / {divisor}"


def _month_named(word: str) -> str:
    cases = (f"WHEN '{name}' THEN {month}" for name, month in MONTH_NUMBERS.items())
    return f"CASE {word} {' '.join(cases)} END"


def _fields(steps: ColumnSteps, text: str, day_first: bool | None) -> tuple[str, str, str, str]:
    """The year, month and day at the start of the text, each NULL if it is not there; and the rest of the text."""
    first, rest = steps.split("first", text, DIGITS + ascii_lowercase)
    first_mark, rest = steps.split("mark", rest, "-/., ")
    second, rest = steps.split("second", rest, DIGITS + ascii_lowercase)
    second_mark, rest = steps.split("mark", rest, "-/., ")
    third, rest = steps.split("third", rest, DIGITS)
    a, b, c = (_small_number(steps, "field", each, "1, 2") for each in (first, second, third))
    first_year, last_year = (_small_number(steps, "year", each, "4") for each in (first, third))
    named = steps.let("name", f"CASE WHEN {a} IS NULL THEN {first} ELSE {second} END")
    month_name = steps.let("month", _month_named(named))

    length = steps.dialect.length
    has_one_mark = f"{first_mark} = {second_mark} AND {first_mark} IN ('-', '/', '.')"
    is_month_alone = f"{first_mark} = '-' AND {length(second)} = 2 AND {second_mark} = '' AND {third} = ''"
    is_version = f"{length(third)} = 2 AND {first_mark} <> '/' AND {length(first)} + {length(second)} < 4"  # 1.2.10
    is_like_5_mar = f"{first_mark} IN ('-', ' ') AND {second_mark} IN ('-', ' ', '.-', '. ')"
    is_like_mar_5 = f"{first_mark} IN (' ', '. ') AND {second_mark} IN (' ', ', ')"
    # Where training never settled the order, only a date that has one meaning is read.
    orders = {
        True: [(ALWAYS, b, a)],
        False: [(ALWAYS, a, b)],
        None: [(f"{a} > 12 OR {a} = {b}", b, a), (f"{b} > 12", a, b)],
    }
    century = FIRST_SHORT_YEAR - FIRST_SHORT_YEAR % 100
    short_year = f"{c} + CASE WHEN {c} < {FIRST_SHORT_YEAR % 100} THEN {century + 100} ELSE {century} END"
    year = steps.let("year", f"CASE WHEN {length(third)} = 2 THEN {short_year} ELSE {last_year} END")
    forms = [  # a condition, and the year, month and day where it holds
        (f"{first_year} IS NOT NULL AND {has_one_mark}", first_year, b, c),
        (f"{first_year} IS NOT NULL AND {is_month_alone}", first_year, b, "1"),
        (f"{month_name} IS NOT NULL AND {a} IS NOT NULL AND {is_like_5_mar}", year, month_name, a),
        (f"{month_name} IS NOT NULL AND {is_like_mar_5}", last_year, month_name, b),
        *((f"{has_one_mark} AND NOT ({is_version}) AND ({fits})", year, m, d) for fits, m, d in orders[day_first]),
    ]
    form = steps.let("form", f"CASE {' '.join(f'WHEN {each[0]} THEN {i}' for i, each in enumerate(forms))} END")
    year, month, day = (
        steps.let(hint, f"CASE {form} {' '.join(f'WHEN {i} THEN {each[part]}' for i, each in enumerate(forms))} END")
        for part, hint in enumerate(("year", "month", "day"), 1)
    )
    return year, month, day, rest


def _days(steps: ColumnSteps, year: str, month: str, day: str) -> str:
    """Days since 1970, or NULL for a date that does not exist. Years are counted from March, so leap days end them."""
    is_leap = f"{year} % 4 = 0 AND ({year} % 100 <> 0 OR {year} % 400 = 0)"
    last = f"CASE WHEN {month} = 2 THEN 28 + {flag(is_leap)} WHEN {month} IN (4, 6, 9, 11) THEN 30 ELSE 31 END"
    exists = f"{year} > 0 AND {month} BETWEEN 1 AND 12 AND {day} BETWEEN 1 AND {last}"
    years = steps.let("years", f"{year} - {flag(f'{month} < 3')}")
    leap_days = f"{_quotient(years, 4)} - {_quotient(years, 100)} + {_quotient(years, 400)}"
    before_month = _quotient(f"(153 * (({month} + 9) % 12) + 2)", 5)  # five months from March have 153 days
    days = f"365 * {years} + {leap_days} + {before_month} + {day} - {_DAYS_TO_1970}"
    return steps.let("days", f"CASE WHEN {exists} THEN {days} END")


def _days_by_week(steps: ColumnSteps, text: str) -> str:
    """Days since 1970 of an ISO week such as 2024-w05 or 2024-w05-3, and NULL for any other text."""
    is_week = any_of(f"{text} LIKE '{each}'" for each in ("____-w__", "____-w__-_", "____w__", "____w___"))
    packed = f"CASE WHEN {text} LIKE '____-%' THEN REPLACE({text}, '-', '') ELSE {text} END"
    packed = steps.let("week", f"CASE WHEN {is_week} THEN {packed} END")
    year = _small_number(steps, "year", f"SUBSTR({packed}, 1, 4)", "4")
    week = _small_number(steps, "week", f"SUBSTR({packed}, 6, 2)", "2")
    with_monday = f"CASE WHEN {text} LIKE '%w__' THEN '1' ELSE SUBSTR({packed}, 8) END"
    day = _small_number(steps, "day", steps.let("day", with_monday), "1")
    fourth, last = _days(steps, year, "1", "4"), _days(steps, year, "12", "31")  # week 1 holds 4 January
    monday = steps.let("monday", f"{fourth} - ({fourth} + {_MONDAY_TO_1970}) % 7 + 7 * ({week} - 1)")
    exists = f"{week} > 0 AND {monday} + 3 <= {last} AND {day} BETWEEN 1 AND 7"  # its Thursday is in the year
    return steps.let("days", f"CASE WHEN {exists} THEN {monday} + {day} - 1 END")


def _punctuated(steps: ColumnSteps, text: str) -> str:
    """20240131t093000z as 2024-01-31t09:30:00z, and 2024-01-31t09 with its minutes; any other text as it is."""

    def part(start: int, length: int) -> str:
        return f"SUBSTR({text}, {start}, {length})"

    concat = steps.dialect.concat
    minute = concat(part(1, 4), "'-'", part(5, 2), "'-'", part(7, 5), "':'", part(12, 2))
    seconds, rest = steps.split("seconds", f"SUBSTR({text}, 14)", DIGITS)
    is_packed = all_of(
        [
            f"{text} LIKE '________t____%'",
            steps.has_only(concat(part(1, 8), part(10, 4)), DIGITS),
            f"{steps.has_only(rest, DIGITS + '.,+-:z')} AND {rest} NOT LIKE ':%'",
        ]
    )
    colon = f"CASE WHEN {seconds} = '' THEN '' ELSE ':' END"
    on_the_hour = concat(text, "':00'")
    return steps.let(
        "text",
        f"CASE WHEN {is_packed} THEN {concat(minute, colon, seconds, rest)}"
        f" WHEN {text} LIKE '____-__-__t__' THEN {on_the_hour} ELSE {text} END",
    )


def _offset(steps: ColumnSteps, zone: str) -> str:
    """Seconds ahead of UTC, or NULL if the text is no time zone."""
    digits = steps.let("zone", f"REPLACE(SUBSTR({zone}, 2), ':', '')")
    size = f"3600 * {_integer(steps, f'SUBSTR({digits}, 1, 2)')} + 60 * {_integer(steps, f'SUBSTR({digits}, 3)')}"
    is_offset = f"{steps.has_only(digits, DIGITS)} AND {steps.dialect.length(digits)} IN (2, 4)"
    sign = f"CASE SUBSTR({zone}, 1, 1) WHEN '+' THEN 1 WHEN '-' THEN -1 END"
    return f"CASE WHEN {zone} IN ('', 'z', 'utc', 'gmt') THEN 0 WHEN {is_offset} THEN {sign} * ({size}) END"


def _clock(steps: ColumnSteps, text: str) -> _Clock:
    hours, rest = steps.split("hours", text, DIGITS)
    minutes_and_seconds, rest = steps.split("clock", rest, DIGITS + ":")
    fraction, rest = steps.split("fraction", rest, DIGITS + ".,")
    half, zone = steps.split("half", steps.let("rest", f"REPLACE({rest}, ' ', '')"), "apm")
    hour = _small_number(steps, "hour", hours, "1, 2")
    minute = _small_number(steps, "minute", f"SUBSTR({minutes_and_seconds}, 2, 2)", "2")
    second = _small_number(steps, "second", f"SUBSTR({minutes_and_seconds}, 5)", "0, 2")
    has_fraction = f"{fraction} LIKE '__%' AND {steps.trim(fraction, DIGITS, 'R')} IN ('.', ',')"
    is_time = all_of(
        [
            f"(({minutes_and_seconds} LIKE ':__' AND {fraction} = '')"
            f" OR ({minutes_and_seconds} LIKE ':__:__' AND ({fraction} = '' OR ({has_fraction}))))",
            f"{minute} < 60 AND {second} < 60",
        ]
    )
    of_day = f"CASE WHEN {half} = '' AND {hour} < 24 THEN {hour} WHEN {hour} <= 12 THEN {hour} % 12"
    of_day += f" + CASE {half} WHEN 'am' THEN 0 WHEN 'pm' THEN 12 END END"
    local = f"3600 * {of_day} + 60 * {minute} + {second}"
    six_digits = _integer(steps, f"""SUBSTR({steps.dialect.concat(fraction, "'000000'")}, 2, 6)""")
    return _Clock(
        steps.let("seconds", f"CASE WHEN {is_time} THEN {local} - {_offset(steps, zone)} END"),
        steps.let("micro", f"CASE WHEN {has_fraction} THEN {six_digits} ELSE 0 END"),
    )


def read_date(steps: ColumnSteps, schema: ColumnSchema, missing: MissingValues) -> str:
    """The cell's value, and NULL where it is missing."""
    text, double = steps.plain_text(missing.texts, {"  ": " "}), steps.dialect.double_type
    if schema.unit == TIME_OF_DAY:
        clock = _clock(steps, text)
        seconds = f"CAST(({clock.seconds} + {5 * _DAY}) % {_DAY} AS {double})"  # an offset is under five days
    else:
        year, month, day, rest = _fields(steps, _punctuated(steps, text), schema.day_first)
        clock = _clock(steps, steps.let("time", steps.trim(rest, "t, ", "L")))
        midnight = f"CAST({_days(steps, year, month, day)} AS {double}) * {_DAY}"
        seconds = f"{midnight} + CASE WHEN {rest} = '' THEN 0 ELSE {clock.seconds} END"
        seconds = f"COALESCE({seconds}, CAST({_days_by_week(steps, text)} AS {double}) * {_DAY})"
        steps.doubt_from_table(steps.dialect.has_date_in_doubt(steps.column))
    value = steps.let("date", f"(({seconds}) * 1000000 + {clock.microseconds}) / 1000000")
    is_missing = steps.let("missing", steps.is_in(text, missing.texts))
    is_unread = any_of([f"{value} IS NULL", *(compared(value, "=", each) for each in missing.respelt(schema))])
    steps.doubts.append(f"NOT {is_missing} AND {is_unread}")
    return f"CASE WHEN NOT {is_missing} THEN {value} END"
