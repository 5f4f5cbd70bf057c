"""ARFF, Weka's format: a header that declares each column, then dense or sparse rows."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from itertools import islice
from typing import NamedTuple

from pacbound.data.cells import loose
from pacbound.data.contents import Block, Records, Value
from pacbound.data.dates import EPOCH
from pacbound.data.formats.files import Input
from pacbound.data.formats.spool import after_the_last
from pacbound.data.limits import check_sparse
from pacbound.data.schema import ColumnKind
from pacbound.errors import PacboundError

NAME = "ARFF"
CELLS_AT_A_TIME, MIN_ROWS = 50_000, 100
Lines = Iterator[tuple[int, str]]
Row = dict[int, Value]  # by attribute, from 0

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%]|(?<=[^\s,'\"}}])%)*+")
_CELL = re.compile(rf"\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*?)\s*(?:,|$)")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
# Java's date patterns, as strptime's.
_DATE_FIELDS = {
    "yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d",
    "EEEE": "%A", "EEE": "%a", "E": "%a", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "a": "%p",
    "mm": "%M", "m": "%M", "ss": "%S", "s": "%S", "SSS": "%f", "Z": "%z", "X": "%z", "XX": "%z", "XXX": "%z",
}  # fmt: skip
_SAME_FIELD = {"y": "Y", "B": "m", "b": "m", "I": "H", "A": "a"}
_BY_SIZE = "YmdHMS"
EMPTY = "''"  # an empty string is a value, as only ? is missing


class _Attribute(NamedTuple):
    name: str
    wanted: str  # what its cells must be, for a message
    parse: Callable[[str], Value]  # raises ValueError or KeyError
    absent: Value  # what a sparse row leaves out
    is_category: bool = False
    is_exact: bool = False  # two declared values differ in case or spelling alone


def _unquoted(text: str) -> str:
    if len(text) < 2 or text[0] not in "'\"" or text[-1] != text[0]:
        return text
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text[1:-1])


def _split(text: str) -> list[str]:
    """At the commas outside quotes; the cells keep their quotes."""
    if "'" not in text and '"' not in text:
        return [cell.strip() for cell in text.split(",")]
    return _CELL.findall(text)[: None if text.endswith(",") else -1]


def _number(text: str) -> Value:
    """A whole number keeps all its digits."""
    return int(text) if text.lstrip("+-").isdigit() else float(text)


def _date_field(found: re.Match[str]) -> str:
    if found[1] is None:
        return _DATE_FIELDS[found[0]]
    return found[1] or "'"


def _date_parser(pattern: str) -> Callable[[str], Value] | None:
    """Return None if the pattern has an unknown field or one twice, or skips one, as when mm is written for MM."""
    if not pattern:
        return datetime.fromisoformat
    try:
        fields = re.sub(r"'([^']*)'|([A-Za-z])\2*", _date_field, pattern.replace("%", "%%"))
    except KeyError:
        return None
    used = [_SAME_FIELD.get(field, field) for field in re.findall("%(.)", fields) if field != "%"]
    if len(set(used)) < len(used) or "".join(field for field in _BY_SIZE if field in used) not in _BY_SIZE:
        return None
    return partial(_date, fields)


def _date(fields: str, text: str) -> Value:
    moment = datetime.strptime(text, fields)
    return moment if "%y" in fields.lower() or "%d" in fields or "%m" in fields else moment.time()


def _attribute(text: str, number: int) -> _Attribute:
    if not (found := _ATTRIBUTE.fullmatch(text)):
        raise PacboundError(f"{NAME}, line {number} is not `@attribute NAME TYPE` or `@data`; fix that line")
    name, declared = _unquoted(found[1]), found[2]
    kind, *rest = declared.split(maxsplit=1)
    if declared.startswith("{") and declared.endswith("}"):
        levels = {level: level or EMPTY for level in map(_unquoted, _split(declared[1:-1]))}
        is_exact = len({*map(loose, levels)}) < len(levels)
        return _Attribute(name, "a declared value", levels.__getitem__, next(iter(levels.values())), True, is_exact)
    if kind.lower() in ("numeric", "real", "integer"):
        return _Attribute(name, "a number", _number, 0)
    if kind.lower() == "string":
        return _Attribute(name, "text", lambda text: text or EMPTY, None, True)
    if kind.lower() == "date":
        pattern = _unquoted("".join(rest))
        if parser := _date_parser(pattern):
            return _Attribute(name, f"a date in the format {pattern or 'of ISO 8601'}", parser, EPOCH)
        raise PacboundError(
            f"{NAME}, line {number} has the date format {pattern!r:.40}, which pacbound does not read; write it as "
            "yyyy-MM-dd HH:mm:ss, where MM is the month and mm the minutes"
        )
    raise PacboundError(
        f"{NAME}, line {number} declares {name!r} as {declared!r:.40}, which pacbound does not read; "
        "use numeric, string, date or a list of values in braces"
    )


def _lines(file: Input) -> Lines:
    """Without comments and blank lines."""
    for first, lines in file.blocks_of_lines():
        for number, line in enumerate(lines, first):
            found = _BEFORE_COMMENT.match(line) if "%" in line else None
            if text := (found[0] if found else line).strip():
                yield number, text


def _header(lines: Lines) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, text in lines:
        if text.lower() == "@data" and attributes:
            return attributes
        if not text.lower().startswith("@relation"):
            attributes.append(_attribute(text, number))
    raise PacboundError(f"the {NAME} file has no @data line; put one between the attributes and the rows")


def _value(attribute: _Attribute, cell: str, number: int) -> Value:
    if cell in ("?", ""):
        return None
    try:
        return attribute.parse(_unquoted(cell))
    except (ValueError, KeyError):
        if not _unquoted(cell):
            return None
        raise PacboundError(
            f"{NAME}, line {number} has {cell!r:.40} for {attribute.name!r}, which must be {attribute.wanted}; "
            "fix it, or write ? for a missing value"
        ) from None


def _dense_row(text: str, number: int, attributes: list[_Attribute]) -> Row:
    cells = _split(text)
    if len(cells) < len(attributes):  # spaces and tabs separate values too
        cells = _WORD.findall(text)
    if len(cells) == len(attributes) + 1 and not cells[-1]:
        cells.pop()
    if len(cells) != len(attributes):
        raise PacboundError(
            f"{NAME}, line {number} has {len(cells)} value(s) for {len(attributes)} attributes; fix that line, "
            "quote values that hold a comma, and remove any weight in braces"
        )
    return {index: _value(attributes[index], cell, number) for index, cell in enumerate(cells)}


def _sparse_row(text: str, number: int, attributes: list[_Attribute]) -> Row:
    row: Row = {}
    for pair in filter(None, _split(text[1:].removesuffix("}").strip())):
        found = re.fullmatch(r"(\d{1,9})\s+(.+)", pair)
        if not found or not text.endswith("}") or int(found[1]) >= len(attributes) or int(found[1]) in row:
            raise PacboundError(
                f"{NAME}, line {number} has {pair!r:.40}; a sparse row is like {{0 5, 3 yes}}, with each index once "
                f"and below {len(attributes)}, and no weight"
            )
        row[int(found[1])] = _value(attributes[int(found[1])], found[2], number)
    return row


def _parts(lines: Lines, attributes: list[_Attribute], step: int) -> Iterator[dict[int, Row]]:
    """Some rows at a time, by their lines."""
    rows = values = 0
    while taken := [*islice(lines, step)]:
        part = {
            number: (_sparse_row if text.startswith("{") else _dense_row)(text, number, attributes)
            for number, text in taken
        }
        rows, values = rows + len(part), values + sum(map(len, part.values()))
        check_sparse(f"{NAME}, line {taken[-1][0]}", rows, len(attributes), values)
        yield part


def _block(part: dict[int, Row], attributes: list[_Attribute]) -> Block:
    columns = [[attribute.absent] * len(part) for attribute in attributes]
    for position, row in enumerate(part.values()):
        for index, value in row.items():
            columns[index][position] = value
    return Block([attribute.name for attribute in attributes], columns, [*part])


def read(file: Input) -> Records:
    lines = _lines(file)
    attributes = _header(lines)
    if file.row_by_row:
        parts = _parts(lines, attributes, 1)
    else:  # a sparse file that is too large is refused before its first block is made
        parts = after_the_last(_parts(lines, attributes, max(MIN_ROWS, CELLS_AT_A_TIME // len(attributes))))
    kinds = {attribute.name: ColumnKind.CATEGORY for attribute in attributes if attribute.is_category}
    exact = frozenset(attribute.name for attribute in attributes if attribute.is_exact)
    return Records((_block(part, attributes) for part in parts), NAME, "line", kinds=kinds, exact=exact)
