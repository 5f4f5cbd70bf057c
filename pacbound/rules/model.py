"""A learned rule with all that it takes to apply it to another table."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacbound.data.columns import MISSING, Column, RawColumn
from pacbound.data.dataset import Dataset
from pacbound.data.formats.spool import held_back
from pacbound.data.labels import OTHER, code_against
from pacbound.data.options import Options, Source
from pacbound.data.schema import ColumnKind, ColumnSchema
from pacbound.data.table import Table, read_blocks, read_table
from pacbound.errors import PacboundError, unknown
from pacbound.rules.align_columns import VOID, ColumnAligner, Names, TrainingColumns, without_void
from pacbound.rules.conventions import Conventions, other_convention
from pacbound.rules.label_types import LabelType, the_rest, type_of
from pacbound.rules.leaves import LeafCounts, leaf_counts
from pacbound.rules.regression import PredictionInterval, RegressionRule
from pacbound.rules.rules import Rule
from pacbound.spelling import option

# These describe a file and not its values. Another file may differ, so they are only recalled when it cannot be read.
FILE_OPTIONS = (
    "input_format",
    "sheet",
    "delimiter",
    "encoding",
    "records",
    "skip",
    "header_rows",
    "no_quotes",
    "as_given",
)


class AlignedPart(NamedTuple):
    """Some rows of a table."""

    table: Table
    header: Sequence[str]  # as it was written; for a table with none, the names that the rule knows
    columns: dict[str, RawColumn]  # by the training table's names


class PredictedPart(NamedTuple):
    part: AlignedPart
    features: dict[str, Column]  # those that the rule uses
    answers: NDArray[Any]  # as `Rule.predict` gives them
    notes: list[str]  # none that an earlier part had


@dataclass(frozen=True)
class Model:
    class_name: str
    rule: Rule
    label: str
    labels: tuple[str, ...]  # none for a numeric target
    label_type: LabelType
    schemas: Mapping[str, ColumnSchema] = field(hash=False)  # of each column that the rule uses
    layout: Names  # the training table's column at each position
    numbers: tuple[str, ...]  # the columns that had a say in its decimal mark
    had_header: bool
    options: Options  # what the user said about it
    interval: PredictionInterval | None = None  # for a numeric target
    leaf_counts: LeafCounts = ()  # for a tree or a decision list

    @classmethod
    def of(
        cls, class_name: str, rule: Rule, examples: Dataset, table: Table, label: RawColumn, options: Options
    ) -> "Model":
        """For a rule learned from these examples, which came from that table."""
        features = {column.name: column.schema for column in examples.features}
        numbers = {name: schema for name, schema in features.items() if schema.kind == ColumnKind.NUMBER}
        marks = {schema.decimal for schema in numbers.values()} - {None}
        if len(marks) == 1:  # it also serves the columns that had only whole numbers
            mark = marks.pop()
            features |= {name: schema._replace(decimal=mark) for name, schema in numbers.items()}
        schemas, kept = {literal.column: features[literal.column] for literal in rule.literals()}, set(table.columns)
        is_regression = isinstance(rule, RegressionRule)
        return cls(
            class_name=class_name,
            rule=rule.printed_as(schemas),
            label=label.name,
            labels=() if is_regression else examples.labels,
            label_type=LabelType.NUMBER if is_regression else type_of(label, examples.labels),
            schemas=schemas,
            layout=tuple(column.name if column in kept else VOID for column in table.all_columns),
            numbers=tuple(numbers),
            had_header=table.has_header,
            options=options,
            leaf_counts=leaf_counts(rule, examples),
        )

    def text(self) -> str:
        return self.rule.text(self.labels)

    @property
    def is_regression(self) -> bool:
        return isinstance(self.rule, RegressionRule)

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(name for name in without_void(self.layout) if name != self.label)

    @property
    def missing(self) -> tuple[str, ...]:
        return self.options.missing

    @property
    def not_missing(self) -> tuple[str, ...]:
        return self.options.not_missing

    def predict(self, source: Source, options: Options, keep_text: bool = False) -> Iterator[PredictedPart]:
        """The table part by part, in memory that does not grow. The answers do not depend on where parts end."""
        tables = read_blocks(
            source,
            self._carried_over(options),
            self._expected(),
            presume_data=not self.had_header,
            known_header=self._known_header(),
            keep_text=keep_text,
            keep_spelling=self._spelt(),
        )
        try:
            yield from self._predicted(self._parts(tables, self.schemas))
        except PacboundError as error:
            raise self._recalling(error, options) from None

    def test(
        self, source: Source, options: Options, rest: int | None = None
    ) -> tuple[NDArray[Any], NDArray[Any], Mapping[str, RawColumn], list[str]]:
        """Each row's true label, the rule's answer, the columns by their names in training, and notes.

        A true label is negative where the row has none. A value that is none of the labels is `rest` if that is
        given, and otherwise `len(labels)`. A numeric target is NaN where it is missing.
        """
        table = read_table(
            source,
            self._carried_over(options),
            self._expected(),
            presume_data=not self.had_header,
            known_header=self._known_header(),
            keep_spelling=self._spelt(self.label),
        )
        [(part, _, answers, notes)] = self._predicted(self._parts([table], [*self.schemas, self.label]))
        if self.is_regression:
            return part.columns[self.label].as_number().numbers(), answers, part.columns, notes
        truth, label_notes = code_against(part.columns[self.label], self.labels)
        truth = np.where(truth == OTHER, len(self.labels) if rest is None else rest, truth)
        return truth, answers, part.columns, notes + label_notes

    def _carried_over(self, given: Options) -> Options:
        """What is said now outranks what was said in training."""
        says_matching = given.exact_labels or given.loose_labels
        return replace(
            given,
            missing=(*given.missing, *(text for text in self.missing if text not in given.not_missing)),
            not_missing=(*given.not_missing, *(text for text in self.not_missing if text not in given.missing)),
            exact_labels=given.exact_labels if says_matching else self.options.exact_labels,
            loose_labels=given.loose_labels if says_matching else self.options.loose_labels,
        )

    def _recalling(self, error: PacboundError, given: Options) -> PacboundError:
        omitted = [name for name in FILE_OPTIONS if getattr(given, name) == getattr(Options, name)]
        said = [
            option(name, value) for name in omitted if (value := getattr(self.options, name)) != getattr(given, name)
        ]
        return PacboundError(f"{error}. The rule's own table was read with {' '.join(said)}") if said else error

    def _expected(self) -> Sequence[str]:
        return list(self.schemas) or without_void(self.layout)[:1]

    def _known_header(self) -> Sequence[str] | None:
        if self.had_header:
            return without_void(self.layout)
        return () if self.options.header is False else None

    def _training(self) -> TrainingColumns:
        return TrainingColumns(self.layout, self.label, () if the_rest(self.labels) else self.labels)

    def _spelt(self, *others: str) -> set[str | int]:
        """The columns whose spellings matter, by name and by every position that they could have."""
        names = {name for name, schema in self.schemas.items() if schema.exact}.union(others)
        arrangements = self._training().arrangements()
        arrangements += [*map(without_void, arrangements)]
        return {*names, *(j for each in arrangements for j, name in enumerate(each, 1) if name in names)}

    def _parts(self, tables: Iterable[Table], needed: Collection[str]) -> Iterator[AlignedPart]:
        aligner = ColumnAligner(self._training(), needed)
        for table in held_back(tables, aligner.settles):
            if table.has_header:
                columns = {column.name: column for column in table.columns}
                yield AlignedPart(table, table.headings, columns | {name: _named(table, name) for name in needed})
            else:
                names = aligner.names(table)
                yield AlignedPart(table, names, dict(zip(names, table.all_columns, strict=True)))

    def _predicted(self, parts: Iterable[AlignedPart]) -> Iterator[PredictedPart]:
        conventions, noted = Conventions(self.schemas, self.numbers), set()
        for part in held_back(parts, lambda part: conventions.settles(part.columns)):
            columns = {name: conventions.read(name, part.columns[name]) for name in self.schemas}
            notes = list(part.table.notes)
            for name, check in product(columns, (_surprise, other_convention)):
                if (name, check) in noted:
                    continue
                if note := check(part.columns[name], columns[name], self.schemas[name]):
                    noted.add((name, check))
                    notes.append(note)
            yield PredictedPart(part, columns, self.rule.predict(columns, part.table.rows), notes)


def _named(table: Table, name: str) -> RawColumn:
    found = table.named(name)
    if found is None:
        remedy = "; ".join(["the rule needs it", *table.notes])  # as that another sheet might have it
        raise unknown("column", name, [each.name for each in table.columns], remedy)
    return found


def _surprise(raw: RawColumn, column: Column, trained: ColumnSchema) -> str | None:
    """A note on values of a kind that training never saw."""
    if column.schema.unit != trained.unit:
        return f"column {raw.name!r} had plain numbers in training, and is now in {column.schema.unit}; check its scale"
    if trained.kind != ColumnKind.BOOLEAN or column.missing is None:
        return None
    is_odd = column.missing & (raw.levels.codes != MISSING)
    if not is_odd.any():
        return None
    where = raw.where(int(raw.levels.codes[is_odd.argmax()]))
    return f"column {raw.name!r} was Boolean in training, so values such as {where} count as missing"
