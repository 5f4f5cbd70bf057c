"""Views of `learn`, `predict` and `certify`."""

from itertools import groupby

from pacbound.bounds.wording import plural
from pacbound.exact.numbers import percent, read_number
from pacbound.learners.certificate import Certificate
from pacbound.learners.certification import Certified
from pacbound.learners.labelling import ColumnReading
from pacbound.learners.learning import Learned
from pacbound.learners.prediction import Predictions
from pacbound.report.view import Block, Grid, Headline, Lines, View, one_row

KINDS = {"Boolean": "Boolean", "number": "numbers", "category": "categories", "identifier": "identifiers, unused"}


def _share(count: int, rows: int) -> str:
    return f"{count} ({100 * count / rows:.3g}%)"


def _percent(value: float) -> str:
    return percent(read_number(value, "a rate"))


def _assumed(certificate: Certificate) -> str:
    return f"This assumes that {'; that '.join(certificate.assumptions)}."


def _target(meets: bool | None, needed: int | None, rows: str) -> str:
    if meets is None or meets:
        return "The target of --eps is met." if meets else ""
    if needed is None:
        return "The target of --eps is missed, and at this rate of errors no number of rows would reach it."
    return f"The target of --eps is missed. At this rate of errors, about {needed:,} {rows} would reach it."


def _columns(result: Learned) -> Grid:
    def kind(column: ColumnReading) -> str:
        return column.kind

    def shown(column: ColumnReading) -> str:
        facts = [plural(column.categories, "value")] * bool(column.categories) + [f"{column.missing} missing"] * bool(
            column.missing
        )
        return column.name + (f" ({', '.join(facts)})" if facts else "")

    rows: list[tuple[str, str]] = [("table", f"{result.table}; {plural(result.rows, 'row')} learned from")]
    rows.append(("label", f"{result.label}: {', '.join(result.labels)}"))
    for name, group in groupby(sorted(result.columns, key=kind), kind):
        columns = list(group)
        is_all = len(columns) == result.features > 12 and not any(each.missing or each.categories for each in columns)
        rows.append((KINDS[name], f"all {result.features} other columns" if is_all else ", ".join(map(shown, columns))))
    return Grid(None, rows)


def learned(result: Learned) -> View:
    proof, model = result.certificate, result.model
    lines = model.rule.lines(model.labels)
    if not model.rule.names_labels:
        lines = [f"{result.label} is {result.positive} when", f"  {result.rule}"]
    facts = [
        ("class", result.class_name),
        (
            "training errors",
            _share(result.errors, result.rows) + (", proved optimal" if result.optimal else ", not proved optimal"),
        ),
        ("baseline errors", f"{_share(result.baseline_errors, result.rows)}, always answering the commonest label"),
    ]
    if result.test:
        facts.append(
            ("held-out errors", f"{_share(result.test['errors'], result.test['rows'])} of {result.test['rows']} rows")
        )
    facts.append(("certificate", f"eps = {proof.eps_text}, delta = {proof.delta_text}, by {proof.theorem}"))
    claim = f"With probability at least {result.confidence}, this rule's true error is at most {percent(proof.figure)}."
    remarks = list(result.remarks)
    if not proof.vacuous and proof.eps * result.rows >= result.baseline_errors:
        remarks.append("The guarantee is no better than the baseline's training error.")
    if result.excess is not None and result.excess < 1:
        remarks.append(
            f"As a separate claim at the same confidence, its true error is within {_percent(result.excess)} of the "
            f"best in its class ({result.excess_theorem})."
        )
    blocks: list[Block] = [
        Headline("The certificate is vacuous: these rows prove nothing about new ones." if proof.vacuous else claim),
        Lines(lines),
        Grid(None, facts),
        " ".join(remarks),
        _target(result.meets_eps, result.rows_needed, "held-out rows" if result.test else "rows"),
        _columns(result),
        _assumed(proof),
    ]
    names = ("class", "label", "rows", "features", "rule", "errors", "baseline_errors", "optimal", "eps", "delta")
    summary = result.summary()
    return View(
        result.rule, blocks, one_row({name: summary[name] for name in names} | {"theorem": proof.theorem}), result
    )


def predicted(result: Predictions) -> View:
    header, *rows = result.text
    body = ([*row, label] for row, label in zip(rows, result.predictions, strict=True))
    return View("\n".join(result.predictions), [], Grid([*header, result.column], body, len(header)), result)


def certified(result: Certified) -> View:
    models = result.models
    rows = [(each.name, each.errors, each.certificate.eps_text, *each.interval) for each in models]
    grid = Grid(("model", "errors", "eps", "interval_low", "interval_high"), rows)
    best = min(models, key=lambda each: each.errors)
    blocks: list[Block] = [
        Headline(
            f"With probability at least {result.confidence}, the true error of {best.name} is at most "
            f"{percent(best.certificate.figure)}."
        ),
        Grid(
            ("model", "errors", "at most", "two-sided interval"), [(*row[:3], f"{row[3]} to {row[4]}") for row in rows]
        ),
        f"Tested on {plural(result.rows, 'row')} against the column {result.label}, paying for "
        f"{plural(result.tried, 'model')} tried. The one-sided limits and the intervals are separate claims.",
    ]
    for pair in result.comparisons:
        other = pair.first if pair.better == pair.second else pair.second
        verdict = (
            f"{pair.better} beats {other}" if pair.better else f"{pair.first} and {pair.second} cannot be told apart"
        )
        blocks.append(
            f"{verdict}. Only {pair.first} is wrong on {plural(pair.only_first_wrong, 'row')}, and only {pair.second} "
            f"on {pair.only_second_wrong}; the sign test gives p = {pair.p_value}."
        )
    blocks += [
        f"{each.name}: {_target(each.meets_eps, each.rows_needed, 'rows')}"
        for each in models
        if each.meets_eps is not None
    ]
    blocks.append(_assumed(best.certificate))
    return View("\n".join(each.certificate.eps_text for each in models), blocks, grid, result)
