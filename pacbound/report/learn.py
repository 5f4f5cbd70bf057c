"""The view of `learn`, and its learning curve."""

from itertools import groupby
from math import ceil
from statistics import fmean

from pacbound.api.learned import Interval, Learned, MeanError, MedianBaseline
from pacbound.data.cells import spell_number
from pacbound.data.labelling import ColumnSummary
from pacbound.data.schema import ColumnKind
from pacbound.errors import PacboundError
from pacbound.exact.numbers import percent, read_number
from pacbound.guarantees.metrics import ERROR, balanced_error
from pacbound.guarantees.units import UnitKind
from pacbound.report.chart import Chart, Curve
from pacbound.report.sentences.guarantee import assumed, plural
from pacbound.report.view import Block, Grid, Lead, Lines, View, one_row
from pacbound.spelling import option

KINDS: dict[str, str] = {
    ColumnKind.BOOLEAN: "Boolean",
    ColumnKind.NUMBER: "numbers",
    ColumnKind.DATE: "dates",
    ColumnKind.CATEGORY: "categories",
    ColumnKind.IDENTIFIER: "identifiers, unused",
}
EARLIER = "errors on earlier days"
BALANCED = balanced_error(2).name
MAX_PLAIN_COLUMNS, MAX_COLUMNS = 12, 100  # that are listed by name
CSV_FIELDS = ("class", "label", "rows", "features", "rule", "errors", "baseline_errors", "optimal", "eps", "delta")
NUMERIC_CSV_FIELDS = ("class", "label", "rows", "features", "rule", "width", "coverage", "delta")


def _share(count: int, rows: int) -> str:
    """What was observed, which bounds nothing, and so is rounded to the nearest."""
    return f"{count} ({100 * count / rows:.3g}%)" if rows else "0"


def _column(column: ColumnSummary) -> str:
    facts = []
    if column.categories:
        facts.append(plural(column.categories, "value"))
    if column.missing:
        facts.append(f"{column.missing} missing")
    return f"{column.name} ({', '.join(facts)})" if facts else column.name


def _listed(columns: list[ColumnSummary], features: int) -> str:
    is_plain = not any(each.missing or each.categories for each in columns)
    if is_plain and len(columns) == features > MAX_PLAIN_COLUMNS:
        return f"all {features} other columns"
    listed = ", ".join(map(_column, columns[:MAX_COLUMNS]))
    if len(columns) > MAX_COLUMNS:
        return f"{listed} and {len(columns) - MAX_COLUMNS:,} more"
    return listed


def _table(result: Learned) -> Grid:
    rows = [
        ("table", f"{result.table}; {plural(result.rows, 'row')} learned from"),
        ("label", f"{result.label}: {', '.join(result.labels) or 'a number'}"),
    ]
    time = result.certificate.unit_column if result.certificate.unit == UnitKind.DAY else None
    others = [each for each in result.columns if each.name != time]
    if time is not None:
        rows.append(("time, unused", time))
    for kind, columns in groupby(sorted(others, key=lambda each: each.kind), lambda each: each.kind):
        rows.append((KINDS[kind], _listed(list(columns), result.features)))
    return Grid(None, rows)


def _rule(result: Learned) -> Lines:
    rule = result.model.rule
    if rule.names_labels:
        return Lines(rule.lines(result.labels))
    return Lines([f"{result.label} is {result.positive} when", f"  {result.rule}"])


def _balanced_error(result: Learned) -> str:
    """A balanced rule often makes more errors than the baseline, so this is the number to compare."""
    rates = [each.errors / each.rows for each in result.by_label if each.rows]
    return f"{100 * fmean(rates):.3g}% on {result.rows} rows; the baseline's is {100 - 100 / len(rates):.3g}%"


def _tested(result: Learned) -> str:
    certificate = result.certificate
    text = f"{_share(result.held_out_errors or 0, certificate.rows)} of {certificate.rows} rows"
    if certificate.unit == UnitKind.ROW:
        return text
    return f"{text}, which are {plural(certificate.units, certificate.unit)}"


def _cheapest_constant(result: Learned, costs: dict[str, float]) -> tuple[str, float]:
    """The answer, and its mean cost on the training rows."""
    by_label = {each.label: each.rows * costs[each.label] for each in result.by_label}
    constant = max(by_label, key=by_label.__getitem__)
    return constant, (sum(by_label.values()) - by_label[constant]) / result.rows


def _mean_cost(result: Learned) -> list[tuple[str, str]]:
    if not result.costs or not result.mean_cost:
        return []
    constant, baseline = _cheapest_constant(result, result.costs)
    observed = f"{result.mean_cost['value']:.3g} on the rows that tested it; " if result.certificate.rows else ""
    return [
        ("cost of a mistake", ", ".join(f"{cost:g} on {label}" for label, cost in result.costs.items())),
        ("mean cost", f"{observed}always answering {constant} costs {baseline:.3g}"),
    ]


def _facts(result: Learned) -> Grid:
    certificate, errors = result.certificate, _share(result.errors, result.rows)
    facts = [("class", result.class_name)]
    if result.rows_fitted == result.rows:
        facts.append(("training errors", f"{errors}, {'proved' if result.optimal else 'not proved'} optimal"))
    elif result.test:
        facts.append(("training errors", errors))
    else:
        facts.append(("fitted to", f"{result.rows_fitted} of the {result.rows} rows"))
        facts.append((EARLIER if result.is_from_earlier_days else "errors on unseen rows", _tested(result)))
        facts.append(("errors on all", errors))
    baseline = _share(result.baseline_errors, result.rows)
    facts.append(("baseline errors", f"{baseline}, always answering the commonest label"))
    if result.test:
        facts.append((EARLIER if result.is_from_earlier_days else "held-out errors", _tested(result)))
    if certificate.loss == BALANCED:
        facts.append(("balanced error", _balanced_error(result)))
    facts += _mean_cost(result)
    if result.explanation:
        terms = f"eps = {certificate.eps_text}, delta = {certificate.delta_text}, by {certificate.theorem}"
        facts.append(("certificate", terms))
    return Grid(None, facts)


def _mean_error(name: str, found: MeanError | None, baseline: MeanError | None) -> list[tuple[str, str]]:
    if found is None or found.value is None or baseline is None:
        return []
    return [(name, f"{found.value:g} on those rows; the median's is {baseline.value:g}")]


def _numeric_facts(result: Learned, interval: Interval, baseline: MedianBaseline) -> Grid:
    certificate = result.certificate
    facts = [("class", result.class_name), ("fitted to", f"{result.rows_fitted} of the {result.rows} rows")]
    if result.observed_width is not None:
        units = "" if certificate.unit == UnitKind.ROW else f", which are {plural(certificate.units, certificate.unit)}"
        coverage = percent(read_number(interval.coverage, "the coverage"))
        rows = plural(certificate.rows, "earlier row" if result.is_from_earlier_days else "unseen row")
        facts.append(("tested on", f"{rows}{units}"))
        facts.append(("observed", f"{coverage} of them within {spell_number(result.observed_width)}"))
    facts += _mean_error("mean absolute error", result.mae, baseline.mae)
    facts += _mean_error("root mean squared error", result.rmse, baseline.rmse)
    gives = "gets no width either" if baseline.width is None else f"is good to within {spell_number(baseline.width)}"
    facts.append(("baseline", f"always answering the median, {spell_number(baseline.median)}, {gives}"))
    if result.explanation:
        facts.append(("certificate", f"delta = {certificate.delta_text}, by {certificate.theorem}"))
    return Grid(None, facts)


def _numeric_remarks(result: Learned, interval: Interval, baseline: MedianBaseline) -> str:
    remarks = list(result.remarks)
    if interval.width is not None and baseline.width is not None and interval.width >= baseline.width:
        remarks.append("The guarantee is no better than what a constant answer gives on these rows.")
    if result.meets_eps is not None:
        remarks.append(f"The target of {option('eps')} for the width is {'met' if result.meets_eps else 'missed'}.")
    return " ".join(remarks)


def _by_label(result: Learned) -> Grid | str:
    if not result.errors:
        return ""
    rows = [(each.label, each.rows, _share(each.errors, each.rows)) for each in result.by_label]
    return Grid((result.label, "rows", "errors"), rows)


def _remarks(result: Learned) -> str:
    certificate, remarks = result.certificate, list(result.remarks)
    bound, baseline = certificate.eps, result.baseline_errors / result.rows
    if certificate.loss == BALANCED:
        remarks.append("Balanced error is the mean of the error rates of the labels in this table.")
        baseline = 1 - 1 / len(result.labels)
    if result.costs and result.mean_cost:
        bound, baseline = result.mean_cost["at_most"], _cheapest_constant(result, result.costs)[1]
    if not certificate.vacuous and bound >= baseline:
        remarks.append("The guarantee is no better than what a constant answer gives on these rows.")
    if result.excess is not None and result.excess < 1:
        theorem = f" ({result.excess_theorem})" if result.explanation else ""
        remarks.append(
            "As a separate claim at the same confidence, its true error is within "
            f"{percent(read_number(result.excess, 'the excess'))} of the best in its class{theorem}."
        )
    return " ".join(remarks)


def _target(result: Learned) -> str:
    """Only what is known: the test that this very rule would need. A better rule is a matter for `forecast`."""
    if result.meets_eps is None:
        return ""
    if result.meets_eps:
        return f"The target of {option('eps')} is met."
    units = f"{result.certificate.unit}s"
    if result.rows_needed and result.rows_likely_enough:
        test = (
            f"If this rule does as well on new {units}, a test on about {result.rows_likely_enough:,} of them would "
            f"have an estimated 80% chance of certifying it, and one on {result.rows_needed:,} about 50%."
        )
    elif result.rows_needed:
        test = (
            f"If this rule does as well on new {units}, a test on about {result.rows_needed:,} of them would have an "
            "estimated 50% chance of certifying it."
        )
    elif not result.certificate.units:
        test = f"No {result.certificate.unit} was left to test this rule."
    else:
        test = "What this rule has shown so far does not reach it, so a larger test is unlikely to help."
    return (
        f"The target of {option('eps')} is missed. {test} More training rows may give a better rule: "
        "`pacbound forecast` estimates how many."
    )


def _bits(bits: float) -> str:
    """Rounded up."""
    return f"{ceil(100 * bits) / 100:.2f}"


def _ledger(result: Learned) -> list[Block]:
    if not result.explanation:
        return []
    rows = [(each.what, _bits(each.bits)) for each in result.ledger]
    rows.append(("in all", _bits(sum(each.bits for each in result.ledger))))
    return [Grid(("what was chosen after seeing the data", "bits"), rows), Lines(result.explanation)]


def _findings(result: Learned) -> list[Block]:
    interval, baseline = result.interval, result.baseline
    if interval and baseline:
        return [_numeric_facts(result, interval, baseline), _numeric_remarks(result, interval, baseline)]
    return [_facts(result), _by_label(result), _remarks(result), _target(result)]


def _csv_record(result: Learned) -> dict[str, str | int | float | bool | None]:
    summary, certificate = result.summary(), result.certificate
    record = {name: summary[name] for name in (NUMERIC_CSV_FIELDS if result.interval else CSV_FIELDS)}
    record["theorem"] = certificate.theorem
    if result.mae and result.rmse:
        record |= {"mae_at_most": result.mae.at_most, "rmse_at_most": result.rmse.at_most}
    if result.mean_cost:
        record["mean_cost_at_most"] = result.mean_cost["at_most"]
    if certificate.loss != ERROR.name and not result.interval:
        record["loss"] = certificate.loss
    if certificate.unit != UnitKind.ROW:
        record |= {name: getattr(certificate, name) for name in ("unit", "unit_column", "units")}
    return record


def learned(result: Learned) -> View:
    blocks: list[Block] = [
        Lead(result.statement),
        result.unit_reason or "",
        _rule(result),
        *_findings(result),
        *_ledger(result),
        _table(result),
        assumed(result.certificate.assumptions),
    ]
    return View(result.rule, blocks, one_row(_csv_record(result)), result)


def curve_chart(result: Learned) -> Chart:
    if not result.curve:
        raise PacboundError("there are too few rows, or there was too little time, for a learning curve")
    rows, loss = [float(point.rows) for point in result.curve], result.certificate.loss
    if result.interval:
        loss = f"width that holds {percent(read_number(result.interval.coverage, 'the coverage'))}"
    certified = {float(point.rows): point.eps for point in result.curve if point.eps is not None}
    curves = [Curve("certificate", [*certified], [*certified.values()], "o-")] if certified else []
    curves.append(Curve(f"{loss} on unseen rows", rows, [point.error for point in result.curve], "o-"))
    return Chart(f"Would more rows help to predict {result.label}?", "rows fitted", loss, curves)
