"""Sentences about bounds, comparisons and slices."""

from math import comb

from pacbound.data.cells import spell_number
from pacbound.evaluation.assumptions import EVERY_SLICE_IS_SEEN
from pacbound.evaluation.records import Certified, Comparison, TestedModel
from pacbound.exact.numbers import percent, spell
from pacbound.guarantees.certificate import Certificate
from pacbound.guarantees.rounding import SMALLEST_DOUBLE
from pacbound.report.certify import phrases, tables
from pacbound.report.sentences.guarantee import confidence, plural, unit_scope, vacuous, with_probability
from pacbound.report.view import Block
from pacbound.spelling import option


def _chosen_threshold(result: Certified, model: TestedModel) -> str:
    assert model.cut is not None
    assert result.request.false_positive_rate is not None
    return (
        f"Predict {result.positive} when {model.name} is above {spell_number(model.cut)}. "
        f"{with_probability(result.request.delta)}, the true false-positive rate{phrases.scope(result)} is at most "
        f"{percent(result.request.false_positive_rate)}. As a separate claim, the true miss rate is "
        f"{phrases.relation(result, model, 'miss-rate')}."
    )


def _about(result: Certified, proof: Certificate) -> str:
    """The unit, the rows and the population that a claim is about."""
    about = unit_scope(proof)
    if result.request.prevalence is not None:
        about += f" at a prevalence of {percent(result.request.prevalence)}"
    return f"{about}{phrases.scope(result)}".replace(",,", ",")


def _width_claim(result: Certified, model: TestedModel, proof: Certificate) -> str:
    coverage, needed = percent(result.request.coverage), result.units_for_width
    if model.interval_width is not None:
        rows = "new rows" if proof.unit in ("row", "distinct row") else f"the rows of a new {proof.unit}, on average"
        return (
            f"{with_probability(result.request.delta)}, at least {coverage} of {rows}{phrases.scope(result)} lie "
            f"within {phrases.width(model)} of the prediction{_owner(result, model)}."
        )
    opening = f"The certificate is vacuous: no interval is proved to hold {coverage} of new rows"
    if needed is None or proof.units < needed:
        enough = "far more" if needed is None else f"at least {needed:,}"
        return f"{opening}. That takes {enough} {proof.unit}s, and there are {proof.units:,}."
    return f"{opening}, since too many predictions are missing."


def _owner(result: Certified, model: TestedModel) -> str:
    """A model that is named only for its kind of column needs no mention."""
    is_plain = model.name == result.request.measure and result.ranked == 1
    is_anonymous = is_plain and (result.request.has_scores or result.task == "regress")
    return "" if is_anonymous else f" of {model.name}"


def headline(result: Certified) -> str:
    best = phrases.best(result)
    proof = best.certificate
    assert proof is not None
    if best.false_positives is not None:
        return _chosen_threshold(result, best)
    if phrases.is_about_width(result):
        return _width_claim(result, best, proof)
    first, *others = result.metrics
    claims = [
        f"the true {result.metrics[first].name}{_owner(result, best)}{_about(result, proof)} is "
        f"{phrases.relation(result, best, first)}",
        *(f"its {result.metrics[key].name} is {phrases.relation(result, best, key)}" for key in others),
    ]
    listed = f"{', '.join(claims[:-1])}, and {claims[-1]}" if others else claims[0]
    return f"{with_probability(result.request.delta)}, {listed}."


def _rows(result: Certified) -> str:
    rows, columns, proof = plural(result.rows, "row"), result.columns, result.models[0].certificate
    if len({each.certificate.rows for each in result.models if each.certificate}) > 1 and len(set(result.measures)) > 1:
        return f"at least {rows} for each result"
    if columns.model is not None and result.ranked > 1:
        of_column = f" of the column {columns.results[0]}" if len(columns.results) == 1 else ""
        rows = f"each model's {rows}{of_column}"
    if result.groups is not None and proof is not None:
        by = f" by {proof.unit_column}" if proof.unit_column else ""
        rows = f"{rows}, averaged within {plural(result.groups, proof.unit)}{by} that each count once,"
    if result.label is not None and result.request.has_labels:
        return f"{rows} against the column {result.label}"
    return rows.removesuffix(",")


def _kinds_of_claim(result: Certified) -> list[str]:
    sentences = []
    if len(result.metrics) > 1:
        sentences.append("The metrics' one-sided bounds hold together, and so do their intervals, as a separate claim.")
    elif result.metrics:
        sentences.append("The one-sided bounds and the two-sided intervals are separate claims.")
    if result.task == "regress" and result.metrics:
        sentences.append(
            f"The width that holds {percent(result.request.coverage)} of new rows is another. For the mean errors, "
            "predictions are clipped to the range."
        )
    return sentences


def _predictions(result: Certified) -> list[str]:
    """How the predictions were read, and what a trivial model would do."""
    first, sentences = result.models[0], []
    if alarms := first.false_positives:
        return [
            f"The {plural(alarms.rows, 'negative row')} chose the threshold, and {alarms.errors} lie above it; the "
            f"table is of the {plural(result.rows - alarms.rows, 'positive row')}. The overall error is not certified."
        ]
    if first.cut is not None:
        sentences.append(f"A probability above {spell_number(first.cut)} predicts {result.positive}.")
    elif result.positive is not None:
        sentences.append(f"The positive label is {result.positive}.")
    if costs := result.request.costs:
        listed = ", ".join(f"{spell(cost)} on a row of {label}" for label, cost in costs.items())
        sentences.append(f"A mistake costs {listed}, and 1 on any other.")
    is_plain_error = phrases.first_metric(result).name in ("error", "accuracy") and result.prevalence is None
    if result.baseline_errors is not None and is_plain_error:
        errors = plural(result.baseline_errors, "error")
        sentences.append(f"Always answering {result.commonest_label}, the commonest label, makes {errors}.")
    return sentences


def what_was_tested(result: Certified) -> str:
    sentences = [f"Tested on {_rows(result)}, allowing for {plural(result.tried, 'model')} tried."]
    proof = phrases.best(result).certificate
    if proof is not None and proof.vacuous and proof.unit != "row" and not phrases.is_about_width(result):
        sentences.append(vacuous(proof))
    return " ".join([*sentences, *_kinds_of_claim(result), *_predictions(result)])


def _p_value(pair: Comparison) -> str:
    return f"p < {SMALLEST_DOUBLE}" if pair.p_value <= SMALLEST_DOUBLE else f"p = {spell_number(pair.p_value)}"


def _comparison(pair: Comparison, quantity: str) -> str:
    verdict = f"{pair.first} and {pair.second} cannot be told apart"
    if pair.better is not None:
        verdict = f"{pair.better} beats {pair.first if pair.better == pair.second else pair.second}"
    test = f"The paired test gives {_p_value(pair)}."
    if pair.only_first_wrong is not None:
        test = (
            f"Only {pair.first} is wrong on {pair.only_first_wrong}, and only {pair.second} on "
            f"{pair.only_second_wrong}; the sign test gives {_p_value(pair)}."
        )
    return (
        f"{verdict}. The {quantity} of {pair.first} minus that of {pair.second} is "
        f"{spell_number(pair.difference.mean)} here, and truly {phrases.span(pair.difference.interval)}. {test}"
    )


def comparisons(result: Certified) -> list[Block]:
    if result.ranked == 1:
        return []
    if not result.is_paired:
        if len(set(result.measures)) > 1:
            return []
        return ["The models are not compared with each other: there is a paired test only for a single mean loss."]
    blocks = []
    if len(result.models) <= phrases.MAX_IN_FULL:
        blocks += [_comparison(pair, phrases.first_metric(result).name) for pair in result.comparisons]
    if result.ranked == 2:
        return [f"{each} This is a separate claim, also at {confidence(result.request.delta)}." for each in blocks]
    together = (
        f"The ranks are among {result.ranked} models. They and the comparisons hold together, as a separate claim "
        f"at {confidence(result.request.delta)}, allowing for {plural(comb(result.tried, 2), 'pair')}."
    )
    if len(result.models) > phrases.MAX_IN_FULL:
        together += f" {option('only', 'A,B')} compares two in full; JSON has every pair."
    return [*blocks, together]


def slices(result: Certified) -> list[Block]:
    by = result.columns.by
    if by is None:
        return []
    sentences = [f"The bounds by {by} hold together, as a separate claim."]
    if result.request.prevalence is not None:
        sentences.append(f"Each slice's bound is at a prevalence of {percent(result.request.prevalence)} within it.")
    elif list(result.metrics) == ["error"] and by in ("label", "prediction"):
        sentences.append(f"{'Recall' if by == 'label' else 'Precision'} is 1 minus the error.")
    if any(EVERY_SLICE_IS_SEEN in part.certificate.assumptions for each in result.models for part in each.slices):
        sentences.append(
            f"Some {phrases.unit(result)}s fall in several slices, so these bounds also assume that the table shows "
            f"every value that {by} can take."
        )
    return [tables.slices(result), " ".join(sentences)]
