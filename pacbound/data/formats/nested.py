"""Records with nested keys, as columns named with dots. JSON, JSON Lines and Python's mappings share this."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

from pacbound.data.contents import Block, Records
from pacbound.data.limits import MAX_NESTING, MAX_ROW_CELLS, check_sparse, row_too_long
from pacbound.errors import PacboundError

Path = tuple[object, ...]  # the keys that lead to a value
Record = dict[Any, Any]
RECORDS_AT_A_TIME = 2000
_NO_RECORD: Record = {}
_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


class Flat(NamedTuple):
    columns: dict[Path, list[object]]
    places: Sequence[int]


def too_deep(where: str) -> PacboundError:
    return PacboundError(f"{where} is nested more than {MAX_NESTING} levels deep, which is the limit; flatten it")


def _nests_deeper(value: object, levels: int) -> bool:
    """Also refuse a value with more items than a row may have cells."""
    layer, items = [value], 0
    for _ in range(levels + 1):
        containers = [each for each in layer if isinstance(each, list | dict)]
        if not containers:
            return False
        items += sum(map(len, containers))
        if items > MAX_ROW_CELLS:
            raise row_too_long()
        layer = [*chain.from_iterable(each.values() if isinstance(each, dict) else each for each in containers)]
    return True


def list_cell(values: object, is_float32: bool = False) -> object:
    """Return a list as one cell: its value if it has just one, as a model's answers do, and otherwise its JSON."""
    inner = values
    while isinstance(inner, list) and len(inner) == 1:
        inner = inner[0]
    if is_float32 and isinstance(inner, float):
        import numpy as np

        return float(str(np.float32(inner)))  # its shortest decimal
    return _encode(values) if isinstance(inner, list | tuple | dict) else inner


def _merge(order: list[object], known: set[object], keys: Sequence[object]) -> None:
    """Puts each new key of a record before the next known one, as writers that leave out nulls need."""
    new: list[object] = []
    for key in keys:
        if key not in known:
            new.append(key)
        elif new:
            at = order.index(key)
            order[at:at] = new
            new = []
    order += new
    known.update(keys)


class Flattener:
    """Turns blocks of records into columns, and remembers every column that it has seen."""

    def __init__(self, place: str) -> None:
        self._place = place  # as "JSON Lines, line"
        self._keys: dict[Path, list[object]] = {}  # those under each record, in order
        self._paths: dict[Path, None] = {}  # the columns, as they first appeared
        self._filled: set[Path] = set()  # those that hold a value somewhere
        self._rows = self._values = 0

    def flatten(self, records: Sequence[Record], places: Sequence[int]) -> Flat:
        flat = Flat({}, places)
        self._rows += len(records)
        self._add(records, (), flat)
        return flat

    def _keys_of(self, records: Sequence[Record], parent: Path, flat: Flat) -> Iterable[object]:
        """The keys that these records use, which are checked against the limits and remembered."""
        if len(parent) >= MAX_NESTING:
            row = next(row for row, record in enumerate(records) if record is not _NO_RECORD)
            raise too_deep(f"{self._place} {flat.places[row]}")
        shapes, order = dict.fromkeys(map(tuple, records)), self._keys.setdefault(parent, [])
        keys, known = dict.fromkeys(chain.from_iterable(shapes)), set(order)
        self._values += sum(map(len, records))
        width = len(self._paths) + len(keys.keys() - known)
        check_sparse(f"{self._place} {flat.places[-1]}", self._rows, width, self._values, "use fewer different keys")
        for shape in shapes:
            if not known.issuperset(shape):
                _merge(order, known, shape)
        return keys

    def _add(self, records: Sequence[Record], parent: Path, flat: Flat) -> None:
        for key in self._keys_of(records, parent, flat):
            path, values = (*parent, key), [*map(dict.get, records, repeat(key))]
            types = set(map(type, values)) - {type(None)}
            if types != {dict}:
                self._paths[path] = None
                flat.columns[path] = self._cells(values, path, flat) if types & {dict, list} else values
            if types - {dict}:
                self._filled.add(path)
            if dict in types:
                self._add([each if type(each) is dict else _NO_RECORD for each in values], path, flat)

    def _cells(self, values: list[Any], path: Path, flat: Flat) -> list[object]:
        """A list becomes one cell. A record is in columns of its own, and leaves this one empty."""
        cells = [None if type(value) is dict else value for value in values]
        levels = MAX_NESTING - len(path)
        for row, value in enumerate(cells):
            if type(value) is list:
                if _nests_deeper(value, levels):
                    raise too_deep(f"{self._place} {flat.places[row]}")
                cells[row] = list_cell(value)
        return cells

    def _ordered(self, parent: Path) -> Iterator[Path]:
        """A key that is only ever a record or null has no column of its own."""
        for key in self._keys.get(parent, ()):
            path = (*parent, key)
            if path in self._filled or not self._keys.get(path):
                yield path
            yield from self._ordered(path)

    def settled(self, flats: Iterable[Flat]) -> Iterator[Block]:
        """Blocks that all have the final columns; every record must have been flattened when the first is taken."""
        paths: list[Path] = []
        for flat in flats:
            paths = paths or [*self._ordered(())]
            yield self._block(flat, paths)

    def growing(self, flats: Iterable[Flat]) -> Iterator[Block]:
        """Blocks with the columns that are known so far."""
        return (self._block(flat, [*self._paths]) for flat in flats)

    def _block(self, flat: Flat, paths: list[Path]) -> Block:
        if not paths:
            raise PacboundError(f"{self._place} {flat.places[0]} has no keys; give each record its values")
        absent = [None] * len(flat.places)
        names = [".".join(map(str, path)) for path in paths]
        return Block(names, [flat.columns.get(path, absent) for path in paths], flat.places)


def records_of(records: Sequence[Any], description: str) -> Records:
    """Return a table with a row for each of these dicts."""
    flattener = Flattener(f"{description}, record")

    def blocks() -> Iterator[Block]:
        numbers = range(1, len(records) + 1)
        parts = [slice(start, start + RECORDS_AT_A_TIME) for start in range(0, len(records), RECORDS_AT_A_TIME)]
        yield from flattener.settled([flattener.flatten(records[part], numbers[part]) for part in parts])

    return Records(blocks(), description, "record", columns_from_rows=True)
