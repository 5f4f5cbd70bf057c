"""What a source hands over: cells, in one of three shapes. Nothing here needs numpy.

A source only finds the cells. What they mean is decided in one place, so a table gives one answer in every format.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from pacbound.data.lines import LineReader
from pacbound.data.schema import ColumnKind

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# Text is read as a CSV cell is. None and NaN are missing. A Boolean, number, date or time is taken for what it is,
# whatever the decimal mark. Anything else is its `str`.
Value: TypeAlias = object


class DictionaryColumn(NamedTuple):
    """A column with few distinct values, as data frames hold it."""

    codes: "NDArray[np.integer]"  # positions in `values`; a negative one is missing
    values: Sequence[Value]


# An array of Booleans, integers, floats or datetime64 is read without a loop; NaN and NaT are missing.
Values: TypeAlias = "Sequence[Value] | NDArray[np.generic] | DictionaryColumn"


def listed_times(times: "NDArray[np.generic]") -> list[Value]:
    """numpy lists a time as an integer if its unit is finer, or its year is outside 1 to 9999. Such a year is text."""
    listed = times.astype("datetime64[us]").tolist()
    return [str(times[row]) if isinstance(each, int) else each for row, each in enumerate(listed)]


class Block(NamedTuple):
    """Some rows, column by column. A later block may add columns at the end, which are missing in earlier rows."""

    names: Sequence[str]
    columns: Sequence[Values]
    places: "Sequence[int] | NDArray[np.integer]"  # each row's line, row or record number, from 1


class Delimited(NamedTuple):
    """Text whose separator, title and header are still to be found."""

    lines: LineReader


class Sheet(NamedTuple):
    """Rows of cells from a sheet's first row on, whose title and header are still to be found."""

    rows: Iterable[Sequence[Value]]
    description: str
    notes: tuple[str, ...] = ()


class Records(NamedTuple):
    """Columns that the format itself sets apart and names."""

    blocks: Iterable[Block]
    description: str
    place: str = "row"  # what `Block.places` count, for messages
    has_names: bool = True  # false of a bare matrix, whose columns are matched by position
    kinds: Mapping[str, ColumnKind] = {}  # those that the file declares, by column name
    notes: Sequence[str] = ()  # complete once the last block has been taken
    columns_from_rows: bool = False  # a column exists only if some row mentions it
    exact: frozenset[str] = frozenset()  # the columns whose declared values differ in case or spelling alone
    group: str | None = None  # the column that the format defines as each row's group


Contents: TypeAlias = Delimited | Sheet | Records
