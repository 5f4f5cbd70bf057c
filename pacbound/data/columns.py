"""A column as a rule sees it, and the step from its cells to that."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacbound.data import cells, dates, infer_schema, quantities
from pacbound.data.counting import distinct
from pacbound.data.numbers import INFINITY
from pacbound.data.quantities import Quantities
from pacbound.data.raw_column import MANY_TEXTS, ColumnCells
from pacbound.data.raw_column import MISSING as MISSING
from pacbound.data.schema import ColumnKind, ColumnSchema
from pacbound.data.store import Mask

Rows = NDArray[np.integer] | Mask | slice


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers or dates, with NaN for missing; or 0 and 1, or positions in `levels`, with MISSING for missing."""

    name: str
    kind: ColumnKind
    values: NDArray[Any]  # its type follows the kind, which numpy's annotations cannot say
    levels: tuple[str, ...] = ()
    read_as: ColumnSchema | None = None  # None if the values were never cells
    may_name_rows: bool = False  # by its name or position, distinct numbers would make it an identifier

    @property
    def schema(self) -> ColumnSchema:
        return (self.read_as or ColumnSchema(self.kind))._replace(kind=self.kind)

    @property
    def is_numeric(self) -> bool:
        """A number or a date."""
        return self.kind.is_numeric

    @cached_property
    def missing(self) -> Mask | None:
        """Which rows are missing, if any is."""
        missing: Mask = np.isnan(self.values) if self.is_numeric else self.values == MISSING
        return missing if missing.any() else None

    @cached_property
    def _codes(self) -> dict[str, int]:
        key = self.schema.key
        return {key(level): code for code, level in enumerate(self.levels)}

    def code_of(self, category: str) -> int | None:
        """A category's position in `levels`, however it is spelt; None if no row has it."""
        return self._codes.get(self.schema.key(category))

    def looks_like_identifier(self) -> bool:
        """Whether these rows alone would make it one."""
        present = self.values if self.missing is None else self.values[~self.missing]
        if self.may_name_rows:
            return len(distinct(present)) == len(self.values)
        if self.kind not in (ColumnKind.CATEGORY, ColumnKind.IDENTIFIER):
            return False
        is_filled = len(present) >= infer_schema.MIN_IDENTIFIED and 2 * len(present) > len(self.values)
        return is_filled and len(distinct(present)) == len(present)

    def take(self, rows: Rows) -> "Column":
        return Column(self.name, self.kind, self.values[rows], self.levels, self.read_as, self.may_name_rows)

    def numbers(self) -> NDArray[np.float64]:
        """A Boolean or numeric column as floats."""
        values = self.values.astype(np.float64)
        if self.missing is not None:
            values[self.missing] = np.nan
        return values


class TypedColumn(NamedTuple):
    column: Column
    note: str | None = None


def _as_bits(values: NDArray[np.number]) -> NDArray[np.int8] | None:
    """The values as Booleans, if they are all 0 or 1, or all -1 or 1."""
    if values.dtype == np.int8 and values.min() >= 0:
        return values.view(np.int8) if values.max() <= 1 else None
    if np.fmax.reduce(values) > 1 or np.fmin.reduce(values) < -1:
        return None
    is_missing, is_true = np.isnan(values), values == 1
    if not any(np.all(is_missing | is_true | (values == false)) for false in (0, -1)):
        return None
    return np.where(is_missing, np.int8(MISSING), is_true.view(np.int8))


class RawColumn(ColumnCells):
    """A column as it was read. Nothing in it is an error until it is used."""

    def _of(self, found: Quantities) -> Column:
        return Column(self.name, found.schema.kind, found.values, read_as=found.schema)

    def as_number(self) -> Column:
        """Read it as finite numbers, as a score or a coordinate must be."""
        column = self.read_as(ColumnSchema(ColumnKind.NUMBER))
        if self.store.codebook is not None and np.any(np.abs(column.values) == INFINITY):
            is_infinite = [bool(each and abs(each.with_point or 0) == INFINITY) for each in self.parsed_numbers]
            raise quantities.stray(self, "finite numbers", is_infinite)
        return column

    def _stored_bits(self) -> Column | None:
        """Return the column if it is nothing but 0 and 1, as most are in a very wide table."""
        stored = self.stored_numbers()
        if stored is None or stored.dtype != np.int8 or stored.view(np.uint8).max() > 1:
            return None
        return Column(self.name, ColumnKind.BOOLEAN, stored)

    def as_boolean(self) -> Column:
        """A value that is neither true nor false counts as missing."""
        if (bits := self._stored_bits()) is not None:
            return bits
        truth = dict.fromkeys(cells.TRUE, 1) | dict.fromkeys(cells.FALSE, 0)
        by_level = np.array([*(truth.get(key, MISSING) for key in self.levels.keys), MISSING], np.int8)
        return Column(self.name, ColumnKind.BOOLEAN, by_level[self.levels.codes])

    def read_as(self, schema: ColumnSchema) -> Column:
        """Read it as a rule's training table was read. What this column's own cells prove comes first."""
        if schema.kind == ColumnKind.BOOLEAN:
            return self.as_boolean()
        if schema.kind == ColumnKind.NUMBER:
            return self._of(quantities.checked_numbers(self, schema))
        if schema.kind == ColumnKind.DATE:
            return self._of(quantities.checked_dates(self, schema))
        assert not (schema.exact and self.store.is_respelt), "read the table with keep_spelling"
        # The schema alone decides, so that any part of a table is read as the whole is.
        levels = self.groups() if schema.exact else self.levels_with(None)
        return Column(self.name, ColumnKind.CATEGORY, levels.codes, tuple(levels.spellings), schema)

    def proved(self, schema: ColumnSchema) -> ColumnSchema | None:
        """The schema with the decimal mark, or order of day and month, that these rows prove; None if they don't."""
        if schema.kind == ColumnKind.NUMBER and not self.options.decimal and self.evidence.proved:
            return schema._replace(decimal=self.evidence.proved)
        if schema.kind != ColumnKind.DATE or self.iso_dates is not None:
            return None
        day_first = dates.proved_order(self.moments)
        return None if day_first is None else schema._replace(day_first=day_first)

    def is_in_doubt(self, schema: ColumnSchema) -> bool:
        """Whether some cell would change with the decimal mark, or the order of day and month."""
        if schema.kind == ColumnKind.NUMBER:
            return not self.options.decimal and self.evidence.ambiguous is not None
        return schema.kind == ColumnKind.DATE and self.iso_dates is None and any(self.ambiguous_dates)

    def as_category(self) -> TypedColumn:
        schema, note = infer_schema.matching(self)
        return TypedColumn(self.read_as(schema), note)

    def _as_identifier(self) -> Column:
        texts = self.tally.texts
        codes = self.tally.spread(np.arange(len(texts)), MISSING, np.int32)
        return Column(self.name, ColumnKind.IDENTIFIER, codes, tuple(texts))

    def _inferred_numbers(self, found: Quantities) -> Column:
        column = self._of(found)
        if column.kind == ColumnKind.DATE:
            return column
        is_stored = self.store.codebook is None  # else `infer` has already looked for Booleans
        if is_stored and (bits := _as_bits(found.values)) is not None:
            return Column(self.name, ColumnKind.BOOLEAN, bits)
        column = replace(column, may_name_rows=infer_schema.may_name_rows(self) and not found.schema.unit)
        if column.looks_like_identifier():
            return Column(self.name, ColumnKind.IDENTIFIER, np.arange(self.rows, dtype=np.int32))
        return column

    def infer(self) -> TypedColumn:
        """Return the column in the kind that its values show."""
        if self.declared_kind == ColumnKind.IDENTIFIER:
            return TypedColumn(self._as_identifier())
        if self.is_declared_exact:
            return self.as_category()
        if self.declared_kind is None and (bits := self._stored_bits()) is not None:
            return TypedColumn(bits)
        is_few_texts = self.store.codebook is not None and len(self.tally.texts) <= MANY_TEXTS
        if is_few_texts and cells.is_boolean(self.levels.keys):
            return TypedColumn(self.as_boolean())
        found, note = infer_schema.quantities_of(self)
        if found is not None:
            return TypedColumn(self._inferred_numbers(found), note)
        if is_few_texts and self.declared_kind is None:
            infer_schema.check_booleans(self)
        if infer_schema.names_rows(self):
            return TypedColumn(self._as_identifier(), note)
        column, spelling_note = self.as_category()
        return TypedColumn(column, spelling_note or note)

    def typed(self) -> Column:
        return self.infer().column
