"""A column while it is being read, in little memory."""

from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from math import inf, nan
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from pacbound.data.cells import EXACT_INTEGERS, is_missing, number, spell_number, spell_value
from pacbound.data.codebook import MAX_LOOKED_UP, Codebook
from pacbound.data.contents import DictionaryColumn, Values, listed_times
from pacbound.data.narrow_floats import shortest_decimals
from pacbound.data.numbers import POINTED_THOUSANDS, parse_number
from pacbound.data.options import Options

Codes = NDArray[np.integer]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_VALUE_TYPES: dict[type, tuple[type, ...]] = {
    bool: (bool, np.bool_),
    int: (int, np.integer),
    float: (float, np.floating, Decimal),
    datetime: (datetime,),
    date: (date,),
    time: (time,),
    str: (str,),
}


class Numbers(NamedTuple):
    """Cells that all are numbers as a program writes them, or missing."""

    values: NDArray[np.float64 | np.int8]  # NaN for a missing value
    is_canonical: bool = True  # the values give back the spellings
    proves_point: bool = False  # some cell is no number with a decimal comma
    thousands: Mask | None = None  # the cells, such as 1.250, that would be another number with one

    def take(self, rows: Codes) -> "Numbers":
        thousands = None if self.thousands is None else self.thousands[rows]
        return self._replace(values=self.values[rows], thousands=thousands)


def _as_numbers(texts: Sequence[str], options: Options) -> Numbers | None:
    values, is_canonical, proves_point = [], True, False
    thousands = np.zeros(len(texts), bool)
    for i, text in enumerate(texts):
        value = number(text)
        if value is None and not is_missing(text, options):
            return None
        values.append(nan if value is None else value)
        if value is None or ("." not in text and text == spell_number(value)):
            continue
        is_canonical = False
        if not proves_point and (found := parse_number(text)):
            proves_point = found.with_comma is None
            thousands[i] = bool(POINTED_THOUSANDS.fullmatch(text.strip()))
    return Numbers(np.array(values), is_canonical, proves_point, thousands if thousands.any() else None)


def _exact_floats(values: Sequence[object]) -> Floats | None:
    try:
        array = np.array(values, np.float64)
    except OverflowError:
        return None
    return None if np.any(np.abs(array) >= EXACT_INTEGERS) else array


class Store:
    """Codes into a `codebook` of the texts as written; or, with no codebook, numbers in the narrowest type.

    Labels differ by their spelling, as 3.1 and 3.10 do. So a column turns into numbers only if nothing is lost by
    it, or once it has `max_spelt` distinct values, which the caller sets above any number of labels it may hold.
    """

    def __init__(self, options: Options, max_spelt: float = inf) -> None:
        self.options, self.max_spelt = options, max_spelt
        self.codebook: Codebook | None = None
        self.is_respelt = False  # some spelling has been forgotten
        self.value_types: set[type] = set()  # of the values that a typed source handed over
        self.proves_point = False
        self._data = bytearray()
        self._type: np.dtype[np.number] = np.dtype(np.int8)
        self._thousands = bytearray()  # as in `Numbers`, up to the last such cell, until the point is proved
        self._merged_rows = 0  # the codes of later rows may yet be merged
        self._next_look: float = 1  # the size of codebook at which to try numbers again

    def __len__(self) -> int:
        return len(self._data) // self._type.itemsize

    @property
    def is_typed(self) -> bool:
        """Whether fractions came as numbers, so that no decimal mark applies to them."""
        return float in self.value_types

    @property
    def is_mostly_distinct(self) -> bool:
        """Whether so few texts repeat that it does not pay to look for repeats in a block."""
        return self.codebook is not None and 2 * len(self.codebook) > len(self) > MAX_LOOKED_UP

    def successor(self) -> "Store":
        """An empty store for the same column's next rows."""
        store = Store(self.options, self.max_spelt)
        store.is_respelt = self.is_respelt
        if self.codebook is not None:
            store._use_codes()
            store._next_look = self._next_look
        return store

    def array(self) -> NDArray[np.number]:
        if self.codebook is not None and self.codebook.may_repeat:
            self._merge_codes(self.codebook)
        return np.frombuffer(self._data, self._type)

    def _merge_codes(self, codebook: Codebook) -> None:
        if (new := codebook.merge()) is not None:
            codes = np.frombuffer(self._data, self._type)[self._merged_rows :]
            codes[:] = new[codes]
        self._merged_rows = len(self)

    def thousands(self) -> Mask:
        return np.frombuffer(self._thousands.ljust(len(self), b"\0"), bool)

    def texts(self) -> tuple[list[str], Codes]:
        """The distinct texts, and each row's position among them."""
        if self.codebook is not None:
            rows = cast("Codes", self.array())
            return self.codebook.texts, rows
        values = self.array()
        if self._type == np.int8 and len(values):  # every value in the range is quicker than sorting
            low, high = int(values.min()), int(values.max())
            return [*map(str, range(low, high + 1))], (values - np.int8(low)).view(np.uint8)
        distinct, codes = np.unique(values, return_inverse=True)
        texts = [*map(spell_value, distinct.tolist())]
        if self._thousands:
            pointed = self.thousands()
            distinct, own = np.unique(values[pointed], return_inverse=True)
            merged = {text: code for code, text in enumerate(texts)}
            added = [merged.setdefault(f"{value:.3f}", len(merged)) for value in distinct.tolist()]
            codes[pointed] = np.array(added)[own]
            texts = list(merged)
        return texts, codes

    def _append(self, values: NDArray[np.number], needed: type[np.number]) -> None:
        if np.dtype(needed).itemsize > self._type.itemsize:
            self._data, self._type = bytearray(np.frombuffer(self._data, self._type).astype(needed)), np.dtype(needed)
        self._data += np.ascontiguousarray(values, self._type).data

    def _append_numbers(self, numbers: Numbers) -> None:
        values = numbers.values
        self.is_respelt |= not numbers.is_canonical
        self.proves_point |= numbers.proves_point
        if self.proves_point:
            self._thousands.clear()
        elif numbers.thousands is not None:
            self._thousands += bytes(len(self) - len(self._thousands)) + numbers.thousands.tobytes()
        is_small = values.dtype == np.int8 or (
            self._type == np.int8 and np.all(np.abs(values) < 128) and np.array_equal(values, np.rint(values))
        )
        self._append(values, np.int8 if is_small else np.float64)

    def _append_codes(self, texts: Sequence[str], rows: Codes | None) -> None:
        assert self.codebook is not None
        codes = self.codebook.codes(texts)
        self._append(codes if rows is None else codes[rows], np.uint8 if len(self.codebook) <= 256 else np.int32)
        if self.codebook.is_merge_due:
            self._merge_codes(self.codebook)

    def _use_codes(self) -> None:
        if not len(self):
            self.codebook, self._type = Codebook(), np.dtype(np.uint8)
            return
        texts, codes = self.texts()
        used = np.flatnonzero(np.bincount(codes, minlength=len(texts)))
        self.codebook, self._data, self._type = Codebook(), bytearray(), np.dtype(np.uint8)
        self._thousands, self._merged_rows = bytearray(), 0
        self._append_codes([texts[i] for i in used.tolist()], np.searchsorted(used, codes))

    def _try_numbers(self) -> None:
        texts, codes = self.texts()
        numbers = _as_numbers(texts, self.options)
        if numbers is None:
            self._next_look = inf
        elif np.isnan(numbers.values).all():
            self._next_look = len(texts) + 1  # NA may yet turn out to be a label
        elif not numbers.is_canonical and len(texts) < self.max_spelt:
            self._next_look = self.max_spelt
        else:
            self.codebook, self._data, self._type = None, bytearray(), np.dtype(np.int8)
            self._append_numbers(numbers.take(codes))

    def add_numbers(self, numbers: Numbers) -> bool:
        """False, with nothing added, if the column needs the cells' texts."""
        if self.codebook is not None or not (numbers.is_canonical or self.is_respelt):
            return False
        self._append_numbers(numbers)
        return True

    def add_digits(self, digits: NDArray[np.int8]) -> None:
        """Contiguous cells of one digit each, for a column that has no codebook."""
        self._data += digits.astype(self._type, copy=False).data

    def add_texts(self, texts: Sequence[str], rows: Codes | None = None) -> None:
        """Each row's text; or some texts, and each row's position among them."""
        if self.codebook is None and len(self):
            if rows is None:
                distinct = Codebook()
                rows = distinct.codes(texts)
                texts = distinct.texts
            numbers = _as_numbers(texts, self.options)
            if numbers is not None and self.add_numbers(numbers.take(rows)):
                return
        if self.codebook is None:
            self._use_codes()
        self._append_codes(texts, rows)
        if len(self.codebook or ()) >= self._next_look:
            self._try_numbers()

    def _note_types(self, values: Sequence[object], types: set[type]) -> None:
        for given in types:
            usual = next((each for each, kin in _VALUE_TYPES.items() if issubclass(given, kin)), None)
            # NaN marks a missing value in a column of any type.
            if usual and any(type(value) is given and spell_value(value) for value in values):
                self.value_types.add(usual)

    def _add_array(self, array: NDArray[np.generic]) -> None:
        values: NDArray[np.float64 | np.int8]
        if array.dtype.kind == "f" and array.dtype.itemsize < 8:
            array = shortest_decimals(cast("NDArray[np.floating]", array))
        is_small = array.dtype.char in "?b"  # Booleans, or int8
        values = array.astype(np.int8, copy=False) if is_small else array.astype(np.float64, copy=False)
        is_exact = is_small or not np.any(np.abs(values) >= EXACT_INTEGERS)
        self.value_types.add({"b": bool, "f": float}.get(array.dtype.kind, int))
        if not (is_exact and self.add_numbers(Numbers(values))):
            distinct, rows = np.unique(values if is_exact else array, return_inverse=True)
            self.add_texts([*map(spell_value, distinct.tolist())], rows)

    def _add_objects(self, values: Sequence[object]) -> None:
        types = set(map(type, values))
        self._note_types(values, types)
        if types <= {str}:
            self.add_texts(cast("Sequence[str]", values))
            return
        numbers = _exact_floats(values) if types <= {float, int, type(None)} else None
        if numbers is None or not self.add_numbers(Numbers(numbers)):
            self.add_texts([*map(spell_value, values)])

    def add_values(self, values: Values) -> None:
        """Cells as a source hands them over."""
        if isinstance(values, DictionaryColumn):
            used, rows = np.unique(np.maximum(values.codes, -1), return_inverse=True)
            present = [values.values[code] if code >= 0 else None for code in used.tolist()]
            self._note_types(present, set(map(type, present)))
            self.add_texts([*map(spell_value, present)], rows)
        elif not isinstance(values, np.ndarray):
            self._add_objects(values)
        elif values.dtype.kind in "biuf":
            self._add_array(values)
        elif values.dtype.kind == "M":
            self.value_types.add(date if values.dtype == "datetime64[D]" else datetime)
            moments, rows = np.unique(values, return_inverse=True)
            self.add_texts([*map(spell_value, listed_times(moments))], rows)
        else:
            self._add_objects(values.tolist())
