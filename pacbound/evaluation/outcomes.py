"""From a table's columns to a loss between 0 and 1 on each row."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from pacbound.data import cells
from pacbound.data.columns import RawColumn
from pacbound.data.labels import NO_LABEL, OTHER, Matched, find_label, match_labels
from pacbound.data.numbers import PERCENT
from pacbound.errors import PacboundError, unknown
from pacbound.evaluation import numeric
from pacbound.evaluation.columns import (
    Roles,
    check_label,
    check_predictions,
    check_some_match,
    check_ticks,
    doubted,
    names_items,
)
from pacbound.evaluation.options import DEFAULT_THRESHOLD, CertifyOptions, Measure
from pacbound.evaluation.results import ModelResults
from pacbound.exact.numbers import spell
from pacbound.guarantees.gaffke.histogram import Floats
from pacbound.guarantees.metrics import ACCURACY, ERROR_RATE, Scale
from pacbound.guarantees.units import Values
from pacbound.spelling import option

_TRUTH_WORDS = dict.fromkeys(("true", "t", "yes", "y"), 1.0) | dict.fromkeys(("false", "f", "no", "n"), 0.0)
_GOOD_WORDS, _BAD_WORDS = ("pass", "passed", "correct"), ("fail", "failed", "incorrect")


class Outcomes(NamedTuple):
    """Each array has an entry for every row of the table, labelled or not."""

    models: list[ModelResults]  # one for each column of results
    labelled: NDArray[np.bool_]
    notes: list[str]
    labels: tuple[str, ...] = ()
    is_regression: bool = False
    blank_rows: int = 0  # beside the table's own, each of which counts as the worst result


def _words(scale: Scale | None) -> dict[str, float]:
    if scale is None or scale not in (ERROR_RATE, ACCURACY):
        return {}
    return _TRUTH_WORDS | dict.fromkeys(_GOOD_WORDS, float(scale.best)) | dict.fromkeys(_BAD_WORDS, float(scale.worst))


def _with_words(column: RawColumn, words: dict[str, float]) -> Floats:
    numbers = [words.get(key, cells.number(key)) for key in column.levels.keys]
    if None in numbers:
        allowed = "numbers, true and false, or pass and fail" if words else "numbers"
        raise PacboundError(
            f"column {column.name!r} must hold {allowed}, but has {column.where(numbers.index(None))}; fix that cell"
        )
    return np.array([*numbers, np.nan], np.float64)[column.levels.codes]


def read_numbers(column: RawColumn, scale: Scale | None = None) -> Floats:
    """NaN where there is none."""
    if column.stored_numbers() is not None or all(column.parsed_numbers):
        return column.as_number().values.astype(np.float64)
    return _with_words(column, _words(scale))


def refuse_missing(column: RawColumn, missing: NDArray[np.bool_]) -> None:
    if missing.any():
        raise PacboundError(
            f"column {column.name!r} has no value on {column.place(int(missing.argmax()))}; leaving a result out could "
            f"flatter the model, so fill it in, or give {option('missing_as_worst', True)} if the run failed"
        )


def _refuse_percentages(column: RawColumn, scale: Scale) -> None:
    """12% is read as 0.12, which a range of 0:100 would take for a hundredth of what was meant."""
    if scale.high < 100 or column.stored_numbers() is not None:
        return
    if any(each is not None and each.unit == PERCENT for each in column.parsed_numbers):
        raise PacboundError(
            f"column {column.name!r} holds percentages, and 100% is read as 1; give the range and any target as "
            f"shares too, as in {option('range', '0:1')}"
        )


def read_scores(column: RawColumn, scale: Scale, missing_as_worst: bool) -> Floats:
    scores = read_numbers(column, scale)
    _refuse_percentages(column, scale)
    if missing_as_worst:
        scores = np.where(np.isnan(scores), float(scale.worst), scores)
    refuse_missing(column, np.isnan(scores))
    outside = (scores < float(scale.low)) | (scores > float(scale.high))
    if outside.any():
        row = int(outside.argmax())
        raise PacboundError(
            f"column {column.name!r} has {cells.spell_number(scores[row])} on {column.place(row)}, outside the range "
            f"{spell(scale.low)}:{spell(scale.high)}; give the least and greatest values that are possible, not those "
            f"that were seen, as {option('range', 'LOW:HIGH')}"
        )
    return scores


def _may_hold_results(column: RawColumn) -> bool:
    if names_items(column):
        return False
    return (
        column.stored_numbers() is not None
        or all(column.parsed_numbers)
        or set(column.levels.keys) <= {*_words(ACCURACY)}
    )


def count_blank_rows(roles: Roles, lines: NDArray[np.integer], missing_as_worst: bool) -> int:
    """In a table of nothing but results, a blank row may be a run that left none. Even spacing is no sign of that."""
    column = roles.results[0]
    if not column.origin.is_grid or column.options.where:  # a record is never blank, and a filter skips lines
        return 0
    if roles.item is not None or any(roles.units) or len(lines) < 2:
        return 0
    steps = np.diff(lines)
    spacing = steps.min() if len(steps) > 2 else 1
    if steps.max() == spacing or not all(map(_may_hold_results, roles.others)):
        return 0
    if missing_as_worst:
        return int(np.sum((steps - 1) // spacing))
    place = column.origin.place.replace("cell", "row")
    doubted(
        column,
        f"{place} {lines[np.argmax(steps > spacing)] + 1} is blank. If a result is missing there, leaving it out could "
        f"flatter the model: fill it in, give {option('missing_as_worst', True)}, or else remove the row",
    )
    return 0


def worst_notes(name: str, count: int) -> list[str]:
    return [f"{count:,} missing result(s) of {name!r:.60} count as the worst"] if count else []


def _scored(roles: Roles, request: CertifyOptions) -> Outcomes:
    scale, first = request.scale, roles.results[0]
    best, worst = float(scale.best), float(scale.worst)
    blank_rows, models, notes = count_blank_rows(roles, first.lines, request.missing_as_worst), [], []
    for column in roles.results:
        scores = read_scores(column, scale, request.missing_as_worst)
        is_worst = scores == worst
        losses: Values = is_worst if np.all(is_worst | (scores == best)) else (scores - best) / (worst - best)
        missing = column.missing_rows() if request.missing_as_worst else None
        models.append(ModelResults(column.name, losses, missing=missing))
        if missing is not None:
            notes += worst_notes(column.name, blank_rows + int(np.count_nonzero(missing)))
    return Outcomes(models, np.ones(first.rows, bool), notes, blank_rows=blank_rows)


def match(label: RawColumn, predictions: list[RawColumn]) -> Matched:
    matched = match_labels(label, predictions)
    if not matched.labels:
        raise PacboundError(f"the label column {label.name!r} is empty; name another with {option('label')}")
    return matched


def prediction_notes(label: RawColumn, predictions: list[RawColumn], matched: Matched) -> list[str]:
    check_label(label, predictions)
    notes, labelled = list(matched.notes), matched.truth != NO_LABEL
    for column, answers in zip(predictions, matched.answers, strict=True):
        missing, strays = (int(np.count_nonzero((answers == code) & labelled)) for code in (NO_LABEL, OTHER))
        check_predictions(label, column, strays)
        check_some_match(label, column, strays, int(np.count_nonzero(labelled)) - missing)
        for count, what in ((missing, "missing"), (strays, "not a value of the label")):
            if count:
                notes.append(f"{count} prediction(s) in {column.name!r} are {what}, and count as errors")
    return notes


def _predicted(label: RawColumn, predictions: list[RawColumn]) -> Outcomes:
    matched = match(label, predictions)
    models = [
        ModelResults(column.name, answers != matched.truth, matched.truth, answers, missing=answers == NO_LABEL)
        for column, answers in zip(predictions, matched.answers, strict=True)
    ]
    return Outcomes(models, matched.truth != NO_LABEL, prediction_notes(label, predictions, matched), matched.labels)


def _numeric(label: RawColumn, predictions: list[RawColumn], request: CertifyOptions) -> Outcomes:
    check_label(label, predictions)
    targets, models, notes = numeric.read_targets(label, request), [], []
    labelled = ~np.isnan(targets)
    for column in predictions:
        predicted = numeric.read_predictions(column)
        models.append(ModelResults(column.name, predicted != targets, targets, predicted, missing=np.isnan(predicted)))
        if missing := np.count_nonzero(np.isnan(predicted) & labelled):
            notes.append(f"{missing} prediction(s) in {column.name!r} are missing, and count as the largest error")
    return Outcomes(models, labelled, notes, is_regression=True)


def _find_positive(label: RawColumn, labels: tuple[str, ...], positive: str | None) -> int | None:
    """Its position among the labels, if any row has it."""
    if positive is not None:
        return find_label(labels, positive)
    keys = [cells.key(each) for each in labels]
    if not cells.is_boolean(keys):
        raise PacboundError(
            f"say which value of {label.name!r} the probabilities are for, as in {option('positive', labels[-1])}"
        )
    return next((code for code, key in enumerate(keys) if key in cells.TRUE), None)


def two_sided(label: RawColumn, positive: str | None, is_complete: bool = True) -> Matched:
    """The labels as 0 for negative and 1 for positive. Until the column is complete, either may be yet to come."""
    matched = match(label, []) if is_complete else match_labels(label)
    code = _find_positive(label, matched.labels, positive)
    notes, name = list(matched.notes), str(positive or 1)
    if code is not None:
        name = matched.labels[code]
    elif is_complete and len(matched.labels) > 1:
        raise unknown(f"value in {label.name!r} for {option('positive')} called", name, matched.labels)
    else:
        if is_complete and positive is not None:
            doubted(label, f"no row has the label {name!r}; check {option('positive')}")
        notes.append(f"no row has the positive label, {name!r}")
    others = [each for position, each in enumerate(matched.labels) if position != code]
    truth = np.where(matched.truth == NO_LABEL, NO_LABEL, matched.truth == code)
    return Matched((others[0] if len(others) == 1 else f"not {name}", name), truth, [], notes)


def is_above(probabilities: Floats, cut: fmpq | None) -> NDArray[np.bool_]:
    return probabilities > float(DEFAULT_THRESHOLD if cut is None else cut)


def check_default_threshold(column: RawColumn, probabilities: Floats, request: CertifyOptions) -> None:
    if (
        request.cut is None
        and request.fixed_threshold is not None
        and np.any((probabilities < 0) | (probabilities > 1))
    ):
        doubted(
            column,
            f"column {column.name!r} goes outside 0 to 1, so a threshold of 0.5 may not suit it; give "
            f"{option('cut')}, fixed before any result was seen",
        )


def as_worst(model: ModelResults, rows: NDArray[np.bool_], is_two_sided: bool) -> ModelResults:
    """The model with the worst result on these rows. Of two labels it answers the wrong one, and else none."""
    predicted, probabilities = model.predicted, model.probabilities
    if predicted is not None and model.truth is not None:
        no_answer = np.nan if predicted.dtype.kind == "f" else NO_LABEL
        predicted = np.where(rows, 1 - model.truth if is_two_sided else no_answer, predicted)
    if probabilities is not None:  # just past every other score, since the AUC gives a tie half a pair
        low, high = np.fmin.reduce(probabilities, initial=0), np.fmax.reduce(probabilities, initial=1)
        worst = np.where(model.truth == 1, np.nextafter(low, -np.inf), np.nextafter(high, np.inf))
        probabilities = np.where(rows, worst, probabilities)
    losses, missing = np.where(rows, True, model.losses), rows if model.missing is None else rows | model.missing
    return replace(model, losses=losses, predicted=predicted, probabilities=probabilities, missing=missing)


def _thresholded(label: RawColumn, columns: list[RawColumn], request: CertifyOptions) -> Outcomes:
    check_label(label, columns)
    matched = two_sided(label, request.positive)
    notes, labelled, models = list(matched.notes), matched.truth != NO_LABEL, []
    for column in columns:
        probabilities = read_numbers(column)
        answers = is_above(probabilities, request.cut).astype(np.intp)
        model = ModelResults(column.name, answers != matched.truth, matched.truth, answers, probabilities)
        missing = np.isnan(probabilities) & labelled
        if request.missing_as_worst:
            model = as_worst(model, missing, is_two_sided=True)
            notes += worst_notes(column.name, int(np.count_nonzero(missing)))
        else:
            refuse_missing(column, missing)
        outside = ((probabilities < 0) | (probabilities > 1)) & labelled
        if outside.any() and "brier" in request.metrics:
            raise PacboundError(
                f"column {column.name!r} is outside 0 to 1 on {column.place(int(outside.argmax()))}, and the Brier "
                f"score needs probabilities; {option('metric', 'auc')} takes any scores"
            )
        check_default_threshold(column, probabilities[labelled], request)
        models.append(model)
    return Outcomes(models, labelled, notes, matched.labels)


def read_outcomes(roles: Roles, request: CertifyOptions) -> Outcomes:
    if roles.label is None or request.has_scores:
        return _scored(roles, request)
    check_ticks(roles.label)
    if request.measure is Measure.PROBABILITY:
        return _thresholded(roles.label, roles.results, request)
    if numeric.is_regression(roles.label, roles.results, request):
        return _numeric(roles.label, roles.results, request)
    return _predicted(roles.label, roles.results)
