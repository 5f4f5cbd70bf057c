"""The comment at the top of exported code."""

import textwrap
from collections.abc import Iterable, Iterator

from pacbound.data.cells import spell_number
from pacbound.data.numbers import COMMA, POINT
from pacbound.data.schema import ColumnKind
from pacbound.result import printable
from pacbound.rules.export.loaders import named_categories
from pacbound.rules.model import Model

_MARKS = {POINT: "1,250 as 1250", COMMA: "1.250 as 1250"}
_ORDERS = {True: "01/02/2024 as 1 February", False: "01/02/2024 as 2 January"}


def interval_remark(model: Model) -> Iterator[str]:
    if model.interval and model.interval.width is not None:
        yield (
            f"The rule's interval is the prediction plus or minus {spell_number(model.interval.width)}, for a coverage "
            f"of {spell_number(model.interval.coverage)}. Its certificate says when that holds."
        )


def loader_remarks(model: Model) -> Iterator[str]:
    for name, named in named_categories(model).items():
        if named.dropped:
            effect = "gets no answer (an empty text does)" if named.doubts_null else "counts as missing"
            yield (
                f"{named.dropped[0]!r} is a value of column {name!r}, which pandas loads as NULL unless it is given "
                f"keep_default_na=False; a NULL there {effect}"
            )


def common_remarks(model: Model) -> Iterator[str]:
    """What code that sees one row at a time must assume, where `predict` can look at the whole table."""
    yield from interval_remark(model)
    conventions: dict[str, list[str]] = {}
    for name, schema in model.schemas.items():
        if schema.kind == ColumnKind.NUMBER and schema.decimal:
            conventions.setdefault(_MARKS[schema.decimal], []).append(repr(name))
        elif schema.day_first is not None:
            conventions.setdefault(_ORDERS[schema.day_first], []).append(repr(name))
    for convention, names in conventions.items():
        yield f"It reads a text such as {convention} in {', '.join(names)}. So must a loader that gives it a type."
    yield from (f"{each}." for each in loader_remarks(model))
    if any(schema.kind == ColumnKind.DATE for schema in model.schemas.values()):
        yield "A date counts as its seconds since 1970, and a time with no zone is in UTC."
    if not model.had_header and model.schemas:
        yield "The training table had no header, so its columns are called x1, x2 and so on."


def comment(mark: str, sentences: Iterable[str]) -> list[str]:
    """Control characters are spelled out, so that a name cannot end the comment."""
    prefix = f"{mark} "
    wrapper = textwrap.TextWrapper(100, initial_indent=prefix, subsequent_indent=prefix)
    return [line for sentence in sentences for line in wrapper.wrap(printable(sentence))]
