"""Which column is which, and the signs that the user, or a usual name, has picked the wrong one."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pacbound.data import cells
from pacbound.data.columns import RawColumn
from pacbound.data.independence.find import UnitColumns
from pacbound.data.independence.identifiers import is_named_like_an_identifier, words_of
from pacbound.data.names import name_list
from pacbound.data.options import Options
from pacbound.data.table import Table
from pacbound.errors import PacboundError
from pacbound.evaluation.options import CertifyOptions, Measure, Name
from pacbound.exact.numbers import delta_notes
from pacbound.spelling import option

# In order of preference. `answer` is the truth, unless another column is.
LABEL_NAMES = (
    *("y_true", "true_label", "gold", "gold_label", "gold_answer", "ground_truth", "truth", "actual", "expected"),
    *("reference", "correct_answer", "labels", "y_test", "true", "answer"),
)
PREDICTION_NAMES = (
    *("prediction", "y_pred", "predicted", "pred", "predictions", "preds", "predicted_label", "pred_label"),
    *("y_hat", "yhat", "predicted_answer", "model_answer", "output", "response", "answer"),
)
_SCORE_NAME = re.compile(r"(.*_)?(acc|acc_norm|accuracy|correct|score|exact_match|em|f1|pass(ed|_?at_?\d+|\d+)?)")
_LOSS_NAME = re.compile(
    r"(.*_)?(loss|err|errors?|error_rate|wrong|incorrect|mistakes?|failed|failures?|wer|cer|mse|mae)"
)
_NEGATION = re.compile(r"(^|_)(no|not|non|neg|negative|minus|without)_")
_MODEL_NAME = re.compile(
    r"(.*_)?(model|pred|preds|predicted|predictions?|baseline|candidate|old|new|run|system|v\d+)\d*(_.*)?"
    r"|(gpt|claude|llama|gemini|mistral|qwen|bert|resnet|xgb).*"
)
_KIND_NAME = re.compile(
    r"(.* )?(label|class|target|true|gold|answer|category|pred|predicted|prediction|benchmark|dataset|language|topic)"
    r" (id|idx|index)"
)
_TRAINING_PARTS = {"train", "training"}
_TEST_PARTS = {"test", "testing", "val", "valid", "validation", "dev", "eval", "holdout", "held-out", "calibration"}
_FOLD_NAME = re.compile(r"((cv|k) ?)?fold( (id|idx|index|no|num|number))?")
_MAX_FOLDS = 20
_FEW_LABELS = 20
_MIN_UNMATCHED = 20


class Roles(NamedTuple):
    results: list[RawColumn]
    label: RawColumn | None
    model: RawColumn | None  # as the user named it, like the item
    item: RawColumn | None
    units: UnitColumns
    by: list[RawColumn]  # the columns that slice the rows, other than a label or a prediction
    others: list[RawColumn]  # all but the results
    notes: list[str]  # all that there is to say before a result is read


def plain_name(column: RawColumn) -> str:
    return re.sub(r"[\s.@-]+", "_", cells.fold(column.name))


def names_items(column: RawColumn) -> bool:
    """Whether its name is an identifier's, so that it holds neither labels nor results."""
    is_position = re.fullmatch(r"(.*_)?(idx|index)", plain_name(column))
    return bool(is_position or is_named_like_an_identifier(column.name)) and not names_a_kind(column)


def names_a_kind(column: RawColumn) -> bool:
    """Whether it numbers labels or topics, as `class_id` does, and not the things that were tested."""
    return bool(_KIND_NAME.fullmatch(words_of(column.name)))


def _is_named_like(pattern: re.Pattern[str], name: str) -> bool:
    plain = re.sub(r"[\s.@-]+", "_", cells.fold(name))
    return bool(pattern.fullmatch(plain)) and not _NEGATION.search(plain)


def is_named_like_a_loss(name: str) -> bool:
    return _is_named_like(_LOSS_NAME, name)


def doubted(column: RawColumn, problem: str) -> None:
    """Refuse what is probably a mistake, unless the user has said to take the columns as given."""
    if not column.options.as_given:
        raise PacboundError(f"{problem}. If you do mean it, give {option('as_given', True)}")


def _first_called(names: Sequence[str], columns: Iterable[RawColumn]) -> RawColumn | None:
    by_name = {plain_name(column): column for column in reversed(list(columns))}
    return next((by_name[name] for name in names if name in by_name), None)


def expected_names(request: CertifyOptions) -> list[str]:
    """Names that mark the first row as a header."""
    named = [request.label, request.model, request.item, *request.units.named, *request.results]
    return [name for name in name_list(named) if isinstance(name, str)]


def for_cells(options: Options) -> Options:
    """The options that say what cells mean, without those that say where in a file they are."""
    kept = ("decimal", "missing", "not_missing", "exact_labels", "loose_labels", "as_given")
    return Options(**{name: getattr(options, name) for name in kept})


def _find(table: Table, name: Name | None, parameter: str) -> RawColumn | None:
    return None if name is None else table.find(name, option(parameter))


def _usual_prediction(table: Table, free: list[RawColumn]) -> RawColumn:
    if found := _first_called(PREDICTION_NAMES, free):
        return found
    for column in free:
        if _SCORE_NAME.fullmatch(plain_name(column)):
            raise PacboundError(
                f"no column has a usual name for predictions; if {column.name!r} holds each row's result, give "
                f"{option('score', column.name)}, or else name the predictions with {option('prediction')}"
            )
    names = ", ".join(column.name for column in table.columns[:12])
    raise PacboundError(
        f"no column has a usual name for predictions; name them with {option('prediction')}, or each row's result "
        f"with {option('score')}. The columns are {names}"
    )


def _usual_label(table: Table, free: list[RawColumn]) -> RawColumn:
    usual = free[0] if len(free) == 1 and not names_items(free[0]) else table.usual_label()
    found = usual if usual in free else _first_called(LABEL_NAMES, free)
    if found is None:
        raise PacboundError(
            f"certify needs a column of true labels, apart from the predictions; name it with {option('label')}, or "
            f"give {option('score')} if the column already says how good each answer was"
        )
    return found


def _check_distinct(roles: dict[str, list[RawColumn]]) -> None:
    seen: dict[RawColumn, str] = {}
    for parameter, columns in roles.items():
        for column in columns:
            if column in seen and {parameter, seen[column]} != {"item", "group"}:
                raise PacboundError(
                    f"column {column.name!r} cannot serve as both {option(seen[column])} and {option(parameter)}; "
                    "name another for one of them"
                )
            seen[column] = parameter


def check_direction(name: str, measure: Measure, as_given: bool) -> None:
    """A column that is read upside down makes the worst model look the best."""
    if measure is Measure.SCORE and is_named_like_a_loss(name):
        rival, better = Measure.LOSS, "less"
    elif measure is Measure.LOSS and _is_named_like(_SCORE_NAME, name):
        rival, better = Measure.SCORE, "more"
    else:
        return
    if not as_given:
        raise PacboundError(
            f"column {name!r} is named like a {rival}; if {better} is better, give {option(rival, name)} in place of "
            f"{option(measure)}, and otherwise {option('as_given', True)}"
        )


def _slicing_columns(table: Table, request: CertifyOptions, label: RawColumn | None) -> list[RawColumn]:
    """The words label and prediction stand for those roles, whatever their columns are called."""
    roles = {"label"} if label is not None else set()
    if request.has_labels:
        roles.add("prediction")
    return [table.find(name, option("by")) for name in request.by if cells.fold(str(name)) not in roles]


def _notes(table: Table, request: CertifyOptions, guesses: Sequence[tuple[RawColumn, str]]) -> list[str]:
    notes = [*table.notes, *delta_notes(request.delta)]
    if table.header_was_assumed_absent:
        notes.append(
            f"took the first row for data, not for a header; if it names the columns, give {option('header', True)}"
        )
    for column, role in guesses:
        if plain_name(column) != role:
            notes.append(f"took the column {column.name!r} as the {role}; {option(role)} names another")
    if request.has_scores and request.label is not None and not request.by:
        notes.append(
            f"{option('label')} plays no part here, since {option(request.measure)} already gives each row's result"
        )
    return notes


def find_roles(table: Table, request: CertifyOptions) -> Roles:
    units = UnitColumns.of(table, request.units)
    named = {"label": request.label, "model": request.model, "item": request.item}
    found = {parameter: _find(table, name, parameter) for parameter, name in named.items()} | units.by_parameter
    results = list(dict.fromkeys(table.find_all(request.results, option(request.measure))))
    free = [column for column in table.columns if column not in results and column not in found.values()]
    guesses = []
    if not results:
        results = [_usual_prediction(table, free)]
        free.remove(results[0])
        guesses.append((results[0], "prediction"))
    if request.has_labels and found["label"] is None:
        found["label"] = label = _usual_label(table, free)
        guesses.append((label, "label"))
    _check_distinct({request.measure: results} | {role: [each] for role, each in found.items() if each is not None})
    if request.model is not None and len(results) > 1:
        raise PacboundError(f"with {option('model')}, a row holds one result; give {option(request.measure)} once")
    for column in results:
        check_direction(column.name, request.measure, column.options.as_given)
    others = [column for column in table.columns if column not in results]
    by, notes = _slicing_columns(table, request, found["label"]), _notes(table, request, guesses)
    return Roles(results, found["label"], found["model"], found["item"], units, by, others, notes)


def _stem(column: RawColumn) -> str:
    """A name without the mark that tells one of a series from the next: net_a and net_b, or run1 and run2."""
    return re.sub(r"(_[a-z]|[_v]*\d[\d_]*)$", "", plain_name(column))


def check_label(label: RawColumn, results: Sequence[RawColumn]) -> None:
    """Refuse another model's answers as the label."""
    name = plain_name(label)
    is_usual = name in LABEL_NAMES or re.search("^(?!.*pred).*(label|target|class|true|truth|gold)|^y$", name)
    is_like_a_model = _MODEL_NAME.fullmatch(name) or any(_stem(label) == _stem(each) for each in results)
    if label.is_named and is_like_a_model and not is_usual:
        doubted(
            label,
            f"the label {label.name!r} looks like another model, and agreeing with a model is not being right; name "
            f"the true labels with {option('label')}, or give each model's results to {option('score')}",
        )


def check_ticks(label: RawColumn) -> None:
    """Refuse a column of one label and blanks, which are probably the other label and would be left out."""
    if label.store.codebook is None and not label.missing_rows().any():
        return
    blanks = sum(
        count
        for text, count in zip(label.with_missing.texts, label.with_missing.counts, strict=True)
        if not text.strip()
    )
    if blanks > 2 and len(label.tally.texts) == 1 and label.tally.texts[0].strip():
        doubted(
            label,
            f"the column {label.name!r} has only one label, {label.tally.texts[0]!r:.40}, and its {blanks:,} blank "
            f"cells would be left out; if they are the other label, give {option('not_missing', '')}",
        )


def check_held_out(roles: Roles) -> None:
    """Refuse a table that shows some of its rows to have trained the model."""
    for column in roles.others:
        if column is roles.label or column is roles.model:
            continue
        if _FOLD_NAME.fullmatch(words_of(column.name)) and 1 < len(column.levels.keys) <= _MAX_FOLDS:
            doubted(
                column,
                f"column {column.name!r} seems to number the folds of a cross-validation. Each fold trained the "
                "others' models, so the rows are not independent; use rows that no model was trained on, or one fold, "
                f"as in {option('where', f'{column.name}={column.levels.spellings[0]}')}",
            )
        if column.stored_numbers() is not None or len(column.tally.texts) > len(_TEST_PARTS):
            continue
        parts = dict(zip(column.levels.keys, column.levels.spellings, strict=True))
        held_out = [parts[each] for each in sorted(parts.keys() & _TEST_PARTS, key=lambda each: each != "test")]
        if held_out and parts.keys() & _TRAINING_PARTS:
            doubted(
                column,
                f"column {column.name!r} marks some rows as training rows, on which a model looks better than it is; "
                f"keep only those that played no part in making it, as in "
                f"{option('where', f'{column.name}={held_out[0]}')}",
            )


def _fractions(column: RawColumn) -> list[tuple[float, int]]:
    """The numbers that are not whole, with their counts."""
    _, keys, _, counts = column.levels
    numbers = zip(map(cells.number, keys), counts.tolist(), strict=True)
    return [(number, count) for number, count in numbers if number is not None and not number.is_integer()]


def _holds_scores(label: RawColumn, prediction: RawColumn) -> bool:
    """Fractions beside labels that have none. Wrong answers to many different questions may be fractions too."""
    if _fractions(label):
        return False
    fractions, labels, rows = _fractions(prediction), len(label.levels.keys), prediction.levels.counts.sum()
    are_most = 2 * sum(count for _, count in fractions) > rows
    if all(0 < number < 1 for number, _ in fractions):
        return are_most or (labels <= 2 and len(fractions) > 1)
    return are_most and labels <= max(2, min(_FEW_LABELS, rows // 5))


def check_some_match(label: RawColumn, prediction: RawColumn, strays: int, answered: int) -> None:
    """Refuse answers of which none is one of a few labels: they are probably the labels under other names."""
    has_few_labels = 1 < len(label.levels.keys) <= min(_FEW_LABELS, answered // 5)
    if has_few_labels and strays == answered >= _MIN_UNMATCHED and len(prediction.levels.keys) > 1:
        doubted(
            prediction,
            f"no prediction in {prediction.name!r}, such as {prediction.levels.spellings[0]!r:.40}, is a value of "
            f"{label.name!r}, such as {label.levels.spellings[0]!r:.40}; write both in the same way",
        )


def check_predictions(label: RawColumn, prediction: RawColumn, strays: int) -> None:
    """Refuse probabilities and scores. `strays` counts the answers that are no value of the label."""
    labels, name = label.levels.keys, prediction.name
    if strays and _holds_scores(label, prediction):
        raise PacboundError(
            f"column {name!r} holds probabilities or scores, where {option('prediction')} takes predicted labels "
            f"and not scores; give {option('probability', name)} to apply a threshold, or {option('score', name)} "
            "if they say how good each answer was"
        )
    answers = prediction.levels.keys
    is_pass_or_fail = bool(answers) and cells.is_boolean(answers) and not cells.is_boolean(labels)
    may_skip_a_label = not strays and (len(labels) <= 3 or len(answers) == 1)  # as a real model may
    if (is_pass_or_fail and not may_skip_a_label) or _SCORE_NAME.fullmatch(plain_name(prediction)):
        doubted(
            prediction,
            f"column {name!r} looks like a score, not a predicted label; if it says which rows were right, give "
            f"{option('score', name)} in place of {option(Measure.PREDICTION)}",
        )
