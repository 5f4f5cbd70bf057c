"""Parquet, through pyarrow, whose objects are `Any`. Its own `to_numpy` is avoided, because that loads pandas."""

import io
import json
import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import numpy as np

from pacbound.data.contents import Block, DictionaryColumn, Records, Values
from pacbound.data.formats.files import Input
from pacbound.data.formats.nested import list_cell
from pacbound.data.limits import max_unpacked, too_packed
from pacbound.errors import PacboundError
from pacbound.spelling import option

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError:
    raise PacboundError(
        "Parquet needs pyarrow: install pacbound with its [parquet] extra, or run pip install pyarrow"
    ) from None

NAME = "Parquet"
CELLS_AT_A_TIME, MIN_ROWS = 200_000, 1000
_MIN_CELL_BYTES = 2  # as CSV, a digit and a comma
_PERIOD = "pandas.period"
_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")


def _spread(array: Any, missing: object) -> Any:
    """An array of numbers as numpy's, with `missing` for each null."""
    present = np.from_dlpack(array.drop_null())
    if not array.null_count:
        return present
    values = np.full(len(array), missing, present.dtype)
    values[np.from_dlpack(array.is_valid().cast(pa.uint8())).view(bool)] = present
    return values


def _cells(array: Any, encoding: str) -> list[object]:
    if pa.types.is_timestamp(array.type):
        array = array.cast(pa.timestamp("us", array.type.tz), safe=False)
    if pa.types.is_duration(array.type):
        spans = array.cast(pa.duration("us"), safe=False).to_pylist()
        return [None if span is None else span.total_seconds() for span in spans]
    try:
        cells: list[object] = array.to_pylist()
    except OverflowError:  # a date outside the years 1 to 9999 is text, as in CSV
        in_utc = array.cast(pa.timestamp("us", "UTC")) if getattr(array.type, "tz", None) else array
        cells = in_utc.cast(pa.string()).to_pylist()
    if pa.types.is_nested(inner := array.type):
        while hasattr(inner, "value_type"):
            inner = inner.value_type
        return [None if cell is None else list_cell(cell, inner == pa.float32()) for cell in cells]
    return [cell.decode(encoding) if isinstance(cell, bytes) else cell for cell in cells]


def _values(array: Any, encoding: str) -> Values:
    values: Values
    if pa.types.is_floating(array.type):
        values = _spread(array, np.nan)
    elif pa.types.is_integer(array.type) and not array.null_count:
        values = np.from_dlpack(array)
    elif pa.types.is_timestamp(array.type) and array.type.tz is None:
        values = _spread(array.cast(pa.int64()), np.iinfo(np.int64).min).view(f"datetime64[{array.type.unit}]")
    elif pa.types.is_dictionary(array.type):
        # Every block carries its row group's whole dictionary, of which it may use little.
        used = array.indices.dictionary_encode()
        values = DictionaryColumn(_spread(used.indices, -1), _cells(array.dictionary.take(used.dictionary), encoding))
    elif pa.types.is_integer(array.type) or pa.types.is_boolean(array.type):
        values = _values(array.dictionary_encode(), encoding)
    else:
        values = _cells(array, encoding)
    return values


def _period_frequency(field: Any) -> str | None:
    """pyarrow knows pandas's type of periods only if pandas has been loaded. Otherwise the field describes it."""
    if getattr(field.type, "extension_name", None) == _PERIOD:
        return str(field.type.freq)
    described = field.metadata or {}
    if described.get(b"ARROW:extension:name") == _PERIOD.encode():
        return str(json.loads(described[b"ARROW:extension:metadata"])["freq"])
    return None


def _periods(name: str, counts: Any, frequency: str) -> Values:
    """The file counts periods from 1970. They are spelt as pandas spells them in CSV, as 2024-03 or 2024Q1."""
    try:
        pandas = import_module("pandas")
    except ImportError:
        raise PacboundError(f"column {name!r} holds pandas periods; install pandas, or save them as dates") from None
    used = counts.dictionary_encode()
    periods = [str(pandas.Period(ordinal=count, freq=frequency)) for count in used.dictionary.to_pylist()]
    return DictionaryColumn(_spread(used.indices, -1), periods)


def _flattened(field: Any, array: Any, file: Input, parent: str = "") -> Iterator[tuple[str, Values]]:
    name = parent + field.name
    if getattr(array.type, "extension_name", "").startswith("pandas."):
        array = array.storage
    if frequency := _period_frequency(field):
        yield name, _periods(name, array, frequency)
    elif pa.types.is_struct(array.type):
        for member, child in zip(array.type, array.flatten(), strict=True):
            yield from _flattened(member, child, file, f"{name}.")
    else:
        try:
            yield name, _values(array, file.options.encoding)
        except UnicodeError:
            raise PacboundError(
                f"column {name!r} holds bytes that are no text; name their encoding, or give "
                f"{option('encoding', 'latin-1')}, which takes any bytes"
            ) from None


def _order(schema: Any) -> list[int]:
    """pandas writes its index last, where it would pass for the label. A named one goes first, and others are left."""
    described = json.loads((schema.metadata or {}).get(b"pandas", "{}"))
    index = described.get("index_columns", ())
    kept = [(position, name) for position, name in enumerate(schema.names) if not _UNNAMED_INDEX.fullmatch(name)]
    return [position for position, name in sorted(kept, key=lambda each: each[1] not in index)]


def _check_size(metadata: Any, packed: int, name: str) -> None:
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    chunks = [group.column(number) for group in groups for number in range(group.num_columns)]
    unpacked = sum(max(chunk.total_uncompressed_size, _MIN_CELL_BYTES * chunk.num_values) for chunk in chunks)
    if unpacked > max_unpacked(packed):
        raise too_packed(f"the {NAME} file {name}", "keep fewer rows or columns, or export it as CSV")


def _blocks(file: Input) -> Iterator[Block]:
    stream, first = file.seekable(), 1
    try:
        metadata = pq.read_metadata(stream)
        _check_size(metadata, stream.seek(0, io.SEEK_END), file.name)
        texts = [column.path for column in metadata.schema if column.physical_type == "BYTE_ARRAY"]
        table = pq.ParquetFile(
            stream,
            metadata=metadata,
            read_dictionary=texts,
            pre_buffer=False,
            page_checksum_verification=True,
            coerce_int96_timestamp_unit="us",  # nanoseconds wrap around outside the years 1677 to 2262
        )
        order = _order(table.schema_arrow)
        rows = max(MIN_ROWS, CELLS_AT_A_TIME // max(metadata.num_columns, 1))
        for batch in table.iter_batches(rows, use_threads=False):
            named = [each for j in order for each in _flattened(batch.schema.field(j), batch.column(j), file)]
            places = range(first, first + batch.num_rows)
            if named and places:
                yield Block([name for name, _ in named], [values for _, values in named], places)
            first = places.stop
    except PacboundError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0]
        raise PacboundError(
            f"{file.name} is a damaged {NAME} file, at or after row {first} ({cause}); copy or write it again"
        ) from None


def read(file: Input) -> Records:
    return Records(_blocks(file), NAME)
