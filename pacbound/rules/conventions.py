"""A new table's decimal marks and orders of day and month, which may differ from the training table's.

1.250 and 01/02/2024 are read as any other row of their column proves, however far below. Failing that, a mark comes
from the table's other columns of numbers, and then from training.
"""

from collections.abc import Mapping
from dataclasses import replace

from pacbound.data.columns import Column, RawColumn
from pacbound.data.numbers import COMMA, POINT
from pacbound.data.quantities import where_ambiguous
from pacbound.data.schema import ColumnKind, ColumnSchema
from pacbound.errors import PacboundError
from pacbound.spelling import option


class Conventions:
    """Collects the conventions that a table's parts prove, and reads its columns by them."""

    def __init__(self, schemas: Mapping[str, ColumnSchema], numbers: tuple[str, ...]) -> None:
        self._schemas, self._numbers = dict(schemas), numbers
        self._proofs: dict[str, tuple[ColumnSchema, str]] = {}  # by column, with where its part began
        self._in_doubt: set[str] = set()
        self._marks: dict[str, str] = {}  # that columns of numbers have proved, whether or not the rule uses them

    def _take_proof(self, name: str, column: RawColumn) -> None:
        proved = column.proved(self._schemas[name])
        if proved is None:
            return
        first, place = self._proofs.setdefault(name, (proved, column.place(0)))
        if (first.decimal, first.day_first) != (proved.decimal, proved.day_first):
            what = "its decimal mark" if proved.kind == ColumnKind.NUMBER else "the order of day and month"
            raise PacboundError(
                f"column {column.name!r} changes {what} between {place} and {column.place(-1)}; write it in one way"
            )

    def settles(self, columns: Mapping[str, RawColumn]) -> bool:
        """Take in one more part, and return whether no later one can change how the parts so far are read."""
        for name, schema in self._schemas.items():
            self._take_proof(name, columns[name])
            if name not in self._proofs and columns[name].is_in_doubt(schema):
                self._in_doubt.add(name)
        if any(each.kind == ColumnKind.NUMBER and name not in self._proofs for name, each in self._schemas.items()):
            unproved = (name for name in self._numbers if name in columns and name not in self._marks)
            for name in unproved:
                evidence = columns[name].evidence
                if evidence.proved and evidence.speaks_for_table:
                    self._marks[name] = evidence.proved
        return self._in_doubt <= self._proofs.keys()

    def read(self, name: str, column: RawColumn) -> Column:
        schema, marks = self._schemas[name], set(self._marks.values())
        if name in self._proofs:
            schema = self._proofs[name][0]._replace(unit=schema.unit)
        elif name in self._in_doubt and schema.kind == ColumnKind.NUMBER:
            column = replace(column, peers=())  # those of one part are not the table's
            if len(marks) == 1:
                schema = schema._replace(decimal=marks.pop())
        found = column.read_as(schema)
        # The first unit that a column of plain numbers is given holds for its later parts.
        self._schemas[name] = self._schemas[name]._replace(unit=found.schema.unit)
        return found


def other_convention(raw: RawColumn, column: Column, trained: ColumnSchema) -> str | None:
    """A note on a cell that exported code, which sees one row and follows training, would take for another value."""
    mark, day_first = column.schema.decimal, column.schema.day_first
    if (mark or POINT) != (trained.decimal or POINT) and raw.is_in_doubt(trained):
        return (
            f"column {raw.name!r} has {where_ambiguous(raw)}, read with a decimal "
            f"{'comma' if mark == COMMA else 'point'}, unlike in training; to run exported code on such a table, "
            f"export with {option('decimal', mark)}"
        )
    if trained.day_first not in (None, day_first) and raw.is_in_doubt(trained):
        return (
            f"column {raw.name!r} has {raw.first_of(raw.ambiguous_dates)}, read with the "
            f"{'day' if day_first else 'month'} first, unlike in training; to run exported code on such a table, "
            "write its dates as 2024-01-31"
        )
    return None
