"""Dates and times, as seconds since 1970. Nothing here needs numpy."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from pacbound.data.cells import fold

EPOCH = datetime(1970, 1, 1)
FIRST_SHORT_YEAR = 1969  # as in POSIX, a year of two digits lies in the century from this one
_LONGEST = 50

_MONTHS = "january february march april may june july august september october november december"
MONTH_NUMBERS = {name[:length]: n for n, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)}
_TIME = re.compile(
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r" ?(?P<half>am|pm)? ?(?:z|utc|gmt|(?P<offset>[+-]\d\d(?::?\d\d)?))?$"
)
_YEAR_FIRST = re.compile(
    r"(?P<year>\d{4})(?:(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)|-(?P<only_month>\d\d))"
)
_YEAR_LAST = re.compile(r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)")
_NAMED_MONTH = (
    re.compile(r"(?P<day>\d\d?)[- ](?P<month>[a-z]{3,9})\.?[- ](?P<year>\d{4}|\d\d)"),
    re.compile(r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?),? (?P<year>\d{4})"),
)
_SHAPE = re.compile(r"\d(?:[-/:TWtw ,]|\.\d+\.)")  # every form has this, and no plain number does
_OTHER_ISO = re.compile(r"\d{8}t\d{4}.*|\d{4}-?w\d\d.*|\d{4}-\d\d-\d\dt\d\d")


class Moment(NamedTuple):
    """A cell that is a date with one order of day and month or both, or a time of day."""

    day_first: float | None
    month_first: float | None
    is_time_of_day: bool = False
    has_short_year: bool = False

    def value(self, day_first: bool | None) -> float | None:
        return self.day_first if day_first else self.month_first

    @property
    def is_ambiguous(self) -> bool:
        return self.day_first is not None and self.month_first is not None and self.day_first != self.month_first


def _time_of_day(match: re.Match[str]) -> timedelta | None:
    """In UTC, if the text gives an offset."""
    hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
    if hour > (12 if match["half"] else 23) or minute > 59 or second > 59:
        return None
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] == "pm" else 0)
    microseconds = int((match["fraction"] or "").ljust(6, "0")[:6])
    local = timedelta(hours=hour, minutes=minute, seconds=second, microseconds=microseconds)
    offset = (match["offset"] or "+00").replace(":", "")
    return local - timedelta(hours=int(offset[:3]), minutes=int(offset[0] + (offset[3:] or "0")))


def _seconds(year: str, month: str | int, day: str, time: timedelta) -> float | None:
    full_year = int(year)
    if len(year) == 2:
        full_year = FIRST_SHORT_YEAR + (full_year - FIRST_SHORT_YEAR) % 100
    try:
        return (datetime(full_year, int(month), int(day)) + time - EPOCH).total_seconds()
    except (ValueError, OverflowError):
        return None


def _on_date(text: str, time: timedelta) -> Moment | None:
    if match := _YEAR_FIRST.fullmatch(text):
        seconds = _seconds(match["year"], match["month"] or match["only_month"], match["day"] or "1", time)
        return Moment(seconds, seconds)
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = match["first"], match["second"], match["year"]
        if len(year) == 2 and match["mark"] != "/" and len(first + second) < 4:
            return None  # 1.2.10 is a version
        day_first, month_first = _seconds(year, second, first, time), _seconds(year, first, second, time)
        return Moment(day_first, month_first, has_short_year=len(year) == 2)
    for pattern in _NAMED_MONTH:
        if match := pattern.fullmatch(text):
            seconds = _seconds(match["year"], MONTH_NUMBERS.get(match["month"], 0), match["day"], time)
            return Moment(seconds, seconds, has_short_year=len(match["year"]) == 2)
    return None


def _other_iso(text: str) -> Moment | None:
    """Weeks, and the forms of ISO 8601 with no punctuation."""
    try:
        read = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    seconds = read.replace(tzinfo=read.tzinfo or UTC).timestamp()
    return Moment(seconds, seconds)


def moment(text: str) -> Moment | None:
    return _moment(fold(text)) if len(text) <= _LONGEST and _SHAPE.search(text) else None


@lru_cache(maxsize=1 << 13)  # the same days recur in every block of a table
def _moment(folded: str) -> Moment | None:
    if _OTHER_ISO.fullmatch(folded):
        return _other_iso(folded)
    date, time = folded, timedelta()
    if match := _TIME.search(folded):
        date, given = folded[: match.start()], _time_of_day(match)
        if given is None or date[-1:] not in ("", " ", "t"):
            return None
        if not date:
            seconds = (given % timedelta(days=1)).total_seconds()
            return Moment(seconds, seconds, is_time_of_day=True)
        date, time = date.rstrip("t, "), given
    found = _on_date(date, time)
    return found if found and (found.day_first is not None or found.month_first is not None) else None


def proved_order(moments: Sequence[Moment | None]) -> bool | None:
    """Whether the day comes first, if one order reads more of the cells."""
    not_day_first = sum(each.day_first is None for each in moments if each)
    not_month_first = sum(each.month_first is None for each in moments if each)
    return None if not_day_first == not_month_first else not_day_first < not_month_first
