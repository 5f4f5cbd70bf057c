"""What a table can be, and what the user may say about how to read it. Nothing here needs numpy."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import IO, Any, Protocol, TypeAlias, TypedDict

from pacbound.data import INPUT_FORMATS
from pacbound.errors import PacboundError, unknown
from pacbound.spelling import option

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}


class Frame(Protocol):
    """A pandas, polars or Arrow table, or an array."""

    @property
    def shape(self) -> tuple[int, ...]: ...


# A path, an open file, a data frame, a mapping of columns, or rows. A mapping's key type is invariant, hence Any.
Source: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes] | Frame | Mapping[Any, object] | Iterable[object]
Texts: TypeAlias = str | float | Iterable[str | float]
Where: TypeAlias = str | Iterable[str] | Mapping[Any, object]  # COLUMN=VALUE, or for each column its value or values


class ReadingOptions(TypedDict, total=False):
    """The keywords of every function that reads a table."""

    header: bool | None
    delimiter: str | None
    encoding: str
    decimal: str | None
    missing: Texts
    not_missing: Texts
    input_format: str | None
    sheet: str | int | None
    records: str | None
    where: Where | None
    skip: int | None
    header_rows: int | None
    no_quotes: bool
    exact_labels: bool
    loose_labels: bool
    as_given: bool


@dataclass(frozen=True)
class Options:
    """How to read a table, where it cannot be seen."""

    header: bool | None = None
    delimiter: str | None = None
    encoding: str = "utf-8-sig"
    decimal: str | None = None
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    input_format: str | None = None
    sheet: str | int | None = None
    records: str | None = None
    where: tuple[tuple[str, str], ...] = ()  # each a column and a value
    skip: int | None = None
    header_rows: int | None = None  # at least one; none is `header=False`
    no_quotes: bool = False
    exact_labels: bool = False
    loose_labels: bool = False
    as_given: bool = False  # no role is inferred from a name, and what merely looks wrong is not refused

    @classmethod
    def of(cls, given: Mapping[str, object]) -> "Options":
        """Check a user's keywords. None stands for a keyword that was not given."""
        for keyword in given:
            if keyword not in ReadingOptions.__annotations__:
                raise unknown("keyword", keyword, ReadingOptions.__annotations__, "see help() for the keywords")
        header_rows = _count(given.get("header_rows"), "header_rows")
        options = cls(
            header=_header(read_optional_switch(given.get("header"), "header"), header_rows),
            delimiter=_delimiter(given.get("delimiter")),
            encoding=_encoding(given.get("encoding")),
            decimal=_decimal(given.get("decimal")),
            missing=_texts(given.get("missing"), "missing"),
            not_missing=_texts(given.get("not_missing"), "not_missing"),
            input_format=_input_format(given.get("input_format")),
            sheet=_sheet(given.get("sheet")),
            records=_records(given.get("records")),
            where=_where(given.get("where")),
            skip=_count(given.get("skip"), "skip"),
            header_rows=header_rows or None,
            no_quotes=bool(read_optional_switch(given.get("no_quotes"), "no_quotes")),
            exact_labels=bool(read_optional_switch(given.get("exact_labels"), "exact_labels")),
            loose_labels=bool(read_optional_switch(given.get("loose_labels"), "loose_labels")),
            as_given=bool(read_optional_switch(given.get("as_given"), "as_given")),
        )
        if options.exact_labels and options.loose_labels:
            raise PacboundError(f"{option('exact_labels')} and {option('loose_labels')} are opposites; give one")
        if both := sorted(set(options.missing) & set(options.not_missing)):
            raise PacboundError(f"{option('missing')} and {option('not_missing')} both name {both[0]!r}; drop one")
        return options


def _refusal(parameter: str, wanted: str, given: object) -> PacboundError:
    return PacboundError(f"{option(parameter)} is {wanted}; got {given!r:.40}")


def read_optional_switch(given: object, parameter: str) -> bool | None:
    if given is None:
        return None
    if isinstance(given, str) or str(given) not in ("True", "False", "1", "0"):
        raise _refusal(parameter, "True or False", given)
    return bool(given)


def _count(given: object, parameter: str) -> int | None:
    if given is None:
        return None
    if not isinstance(given, str | Integral) or not re.fullmatch(r"[0-9]{1,9}", str(given).strip()):
        raise _refusal(parameter, "a number of rows: 0, 1, 2 and so on", given)
    return int(str(given))


def _header(header: bool | None, header_rows: int | None) -> bool | None:
    if header_rows is None:
        return header
    if header not in (None, header_rows > 0):
        raise PacboundError(f"{option('header', header)} and {option('header_rows', header_rows)} disagree; give one")
    return header_rows > 0


def _records(given: object) -> str | None:
    if given is None or isinstance(given, str):
        return given
    raise _refusal("records", "a path of keys, as results.results", given)


def _where(given: object) -> tuple[tuple[str, str], ...]:
    if isinstance(given, Mapping):
        values = {column: _texts("" if each is None else each, "where") for column, each in given.items()}
        if not all(values.values()):
            raise _refusal("where", "a value or more for each column", given)
        return tuple((str(column), value) for column, texts in values.items() for value in texts)
    pairs = []
    for text in _texts(given, "where"):
        column, sign, value = text.partition("=")
        if not sign or not column.strip():
            raise _refusal("where", "COLUMN=VALUE, as split=test", text)
        pairs.append((column.strip(), value))
    return tuple(pairs)


def _delimiter(given: object) -> str | None:
    if given is None:
        return None
    if isinstance(given, str):
        by_name = {name: each for each, name in SEPARATORS.items()} | {r"\t": "\t"}
        separator = by_name.get(given.lower(), given)
        if len(separator) == 1 and separator not in "\"'\r\n":
            return separator
    raise _refusal("delimiter", "one character, or tab or space", given)


def _encoding(given: object) -> str:
    if given is None:
        return Options.encoding
    try:
        io.TextIOWrapper(io.BytesIO(), str(given))
    except (LookupError, ValueError):
        raise PacboundError(f"{option('encoding')} {given!r:.40} is unknown; try utf-8, cp1252 or utf-16") from None
    return Options.encoding if codecs.lookup(str(given)).name == "utf-8" else str(given)


def _decimal(given: object) -> str | None:
    if given is None or (isinstance(given, str) and given in (".", ",")):
        return given
    raise _refusal("decimal", "the mark before the decimals: a point or a comma", given)


def _texts(given: object, parameter: str) -> tuple[str, ...]:
    if given is None:
        return ()
    try:
        items = list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
    except TypeError:  # an array of no dimensions
        items = [given]
    if not all(each is None or isinstance(each, str | Real) for each in items):
        raise _refusal(parameter, "a text or a number, or several", given)
    return tuple(map(str, items))


def _input_format(given: object) -> str | None:
    if given is None:
        return None
    name = str(given).strip().lower()
    if name in ("xls", "xlsb", "ods"):  # one reader tells the workbooks apart
        return "xlsx"
    if name not in INPUT_FORMATS:
        raise unknown("input format", name, INPUT_FORMATS)
    return name


def _sheet(given: object) -> str | int | None:
    if given is None or isinstance(given, str):
        return given
    if isinstance(given, Integral) and not isinstance(given, bool) and int(given) > 0:
        return int(given)
    raise _refusal("sheet", "a sheet's name, or its position from 1", given)
