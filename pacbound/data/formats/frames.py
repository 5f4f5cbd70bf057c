"""pandas, polars and Arrow tables, through narwhals. `Any` stands for those libraries' objects."""

from collections.abc import Iterator
from typing import Any

import narwhals as nw
import numpy as np

from pacbound.data.contents import DictionaryColumn, Values
from pacbound.data.formats.nested import list_cell


def _is_naive_time(series: nw.Series[Any]) -> bool:
    return isinstance(series.dtype, nw.Datetime) and series.dtype.time_zone is None


def _values(series: nw.Series[Any]) -> Values:
    dtype = series.dtype
    is_whole = dtype.is_integer() or dtype == nw.Boolean
    if dtype.is_float() or _is_naive_time(series) or (is_whole and not series.null_count()):
        return series.to_numpy()
    # Each library has its own mark for a missing value, and would turn whole numbers beside one into floats.
    is_missing, present = series.is_null().to_numpy(), series.drop_nulls()
    codes = np.full(len(series), -1)
    if is_whole:
        distinct, codes[~is_missing] = np.unique(present.to_numpy(), return_inverse=True)
        return DictionaryColumn(codes, distinct.tolist())
    cells = present.to_list()
    if dtype == nw.Duration:
        cells = [each.total_seconds() for each in cells]
    if dtype.is_nested():
        while hasattr(dtype, "inner"):
            dtype = dtype.inner
        cells = [list_cell(each, dtype == nw.Float32) for each in cells]
    if not is_missing.any():
        return cells
    filled = np.full(len(series), None)
    filled[~is_missing] = np.fromiter(cells, object, len(cells))
    values: list[object] = filled.tolist()
    return values


def _flattened(name: str, series: nw.Series[Any]) -> Iterator[tuple[str, Values]]:
    if isinstance(series.dtype, nw.Struct):
        for field in series.dtype.fields:
            yield from _flattened(f"{name}.{field.name}", series.struct.field(field.name))
    else:
        yield name, _values(series)


def native_column(native: Any) -> "Values | None":
    """None if it is no series, as with pandas's and Arrow's bare arrays."""
    if hasattr(native, "to_pylist") and hasattr(native, "type"):  # an Arrow array
        if str(native.type) in ("float", "halffloat"):
            narrow: Values = np.asarray(native)
            return narrow
        cells: list[object] = native.to_pylist()
        return cells
    series = nw.from_native(native, allow_series=True, pass_through=True)
    return _values(series) if isinstance(series, nw.Series) else None


def native_columns(native: Any) -> list[tuple[str, Values]] | None:
    """None if it is no table."""
    # pandas and Arrow allow a name twice, and narwhals does not, so their columns are taken one by one.
    if nw.dependencies.is_pandas_like_dataframe(native):
        named = [(name, nw.from_native(column, series_only=True)) for name, column in native.items()]
    elif hasattr(native, "column_names"):
        import pyarrow as pa

        table = pa.table(native)
        columns = [nw.from_native(column, series_only=True) for column in table.columns]
        named = [*zip(table.column_names, columns, strict=True)]
    else:
        frame = nw.from_native(native, pass_through=True)
        if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
            return None
        named = [(column.name, column) for column in frame.lazy().collect().iter_columns()]
    return [each for name, series in named for each in _flattened(str(name), series)]
