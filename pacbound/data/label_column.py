"""Which column is the label, when the user has not said."""

import re

from pacbound.data import cells
from pacbound.data.columns import RawColumn
from pacbound.data.independence.counts import refuse_unnamed_counts
from pacbound.data.independence.find import UnitColumns
from pacbound.data.independence.identifiers import Names, names_by_suffix, words_of
from pacbound.data.table import Table
from pacbound.data.unit_options import UnitOptions
from pacbound.errors import PacboundError
from pacbound.spelling import option

_PREDICTION = re.compile(r"prediction(_\d+)?")
_ANOTHER_MODEL = re.compile(r"y ?(pred|hat)|pred(s|icted|ictions?)?|(pred|predicted) (label|class)")
_BESIDE_A_PREDICTION = re.compile(r"(low|high)(_\d+)?|score(_.+)?")


def written_by_predict(table: Table) -> list[RawColumn]:
    """Each column of predictions, with the interval or scores that directly follow it."""
    written: list[RawColumn] = []
    for column in table.columns:
        follows = bool(written) and written[-1].position + 1 == column.position
        if _PREDICTION.fullmatch(column.name) or (follows and _BESIDE_A_PREDICTION.fullmatch(column.name)):
            written.append(column)
    return written


def _could_be_predicted(column: RawColumn, predictions: RawColumn) -> bool:
    """Whether it has the labels that were predicted, other than the "not x" of one label against the rest."""
    answers = {key for key in predictions.levels.keys if not key.startswith("not ")}
    if answers <= {*column.levels.keys}:
        return True
    are_numbers = all(cells.number(key) is not None for key in (*answers, *column.levels.keys))
    return are_numbers and not cells.is_boolean(answers)


def label_column(table: Table, label: object, unit_options: UnitOptions) -> tuple[RawColumn, list[str]]:
    """The column that is named, or has a usual name, or else is the last that could be it; and a note if it is that."""
    if label is not None:
        return table.find(label, option("label")), []
    named, as_given = UnitColumns.of(table, unit_options), table.columns[0].options.as_given
    if named.counts is None and not as_given:
        refuse_unnamed_counts(table.columns, [], ())
    usual = table.usual_label()
    if usual is not None and usual not in named:
        return usual, []
    predicted = written_by_predict(table)
    if not as_given:
        predicted += [column for column in table.columns if _ANOTHER_MODEL.fullmatch(words_of(column.name))]
    possible = [column for column in table.columns if column not in named and column not in predicted]
    if not as_given:
        possible = [each for each in possible if names_by_suffix(each.name) in (None, Names.OTHER)] or possible
    if not possible or (predicted and not _could_be_predicted(possible[-1], predicted[0])):
        cause = f"{predicted[0].name!r} holds a model's answers" if predicted else "every column has another role"
        raise PacboundError(f"the table has no column of true labels, since {cause}; name one with {option('label')}")
    found = possible[-1]
    place = "the last column" if found is table.columns[-1] else f"column {found.position}"
    return found, [f"took {place}, {found.name!r}, as the label; {option('label')} names another"]
