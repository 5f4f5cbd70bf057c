"""`learn`: a table in, a readable rule and its certificate out."""

import os
from collections.abc import Mapping, Sequence
from time import perf_counter
from typing import Any, NamedTuple, Unpack

from flint import fmpq

from pacbound.api.arguments import read_costs, read_name, read_progress, read_switch
from pacbound.api.labelled_table import ColumnRoles, read_labelled
from pacbound.api.learn_data import TestRows, check_files, on_test_file, split_off
from pacbound.api.learn_regression import TaskOptions, read_regression, summarise_regression
from pacbound.api.learn_summary import LearnOptions, Training, summarise
from pacbound.api.learned import Learned
from pacbound.catalogue.learners import WEIGHING, learner_named, learner_within, read_k
from pacbound.classes import standard_name
from pacbound.clock import Clock, Progress, clock_for
from pacbound.data.dataset import Dataset
from pacbound.data.labelling import Labelled
from pacbound.data.labels import find_label
from pacbound.data.options import Options, ReadingOptions, Source
from pacbound.data.table import Names
from pacbound.data.unit_options import UnitOptions
from pacbound.errors import PacboundError, unknown
from pacbound.exact.numbers import (
    Given,
    read_delta_or_default,
    read_digits,
    read_number,
    read_rate,
    read_seed,
    read_whole,
    spell,
)
from pacbound.learners.fit import Fit, held_out
from pacbound.learners.named import NamedClass
from pacbound.learners.objective import Classification
from pacbound.learners.select import MAX_TESTS, fit_auto
from pacbound.rules.model import Model
from pacbound.spelling import option

AUTO = "auto"
# Their rules can use any set of columns for a bit or two each, which is too little for a column that marks one row.
CODED_BY_COLUMN = (AUTO, "parity", "monotone-and", "and-literals", "or-literals")


class ClassChoice(NamedTuple):
    """What to fit."""

    name: str
    k: int
    max_tests: int | None
    curve: bool


def learn(
    data: Source,
    y: Source | None = None,
    *,
    class_name: str = "auto",
    k: Given | None = None,
    label: str | int | None = None,
    task: str | None = None,
    positive: object = None,
    coverage: Given | None = None,
    range: str | tuple[Given, Given] | None = None,
    delta: Given | None = None,
    confidence: Given | None = None,
    eps: Given | None = None,
    holdout: Given | None = None,
    test: Source | None = None,
    save: str | os.PathLike[str] | None = None,
    ignore: Names = (),
    categorical: Names = (),
    max_tests: Given | None = None,
    balanced: bool = False,
    cost: str | Sequence[str] | Mapping[Any, Given] | None = None,
    group: str | int | None = None,
    groups: Source | None = None,
    time: str | int | None = None,
    independent: bool = False,
    count: str | int | None = None,
    explain: bool = False,
    curve: bool = False,
    digits: Given = 6,
    seed: Given = 0,
    time_limit: Given = 60,
    progress: Progress | None = None,
    **reading_options: Unpack[ReadingOptions],
) -> Learned:
    """What rule fits this table, and how wrong can it be on new data?

    `data` is a path, an open file, a data frame, a mapping of columns or a matrix. `y` gives the labels, and `groups`
    each row's group, if they are not in it. `curve` asks a named class for the learning curve, which `auto` always
    gives.
    """
    options, unit_options = Options.of(reading_options), UnitOptions.of(group, time, independent, count)
    costs, balanced = read_costs(cost), read_switch(balanced, "balanced")
    choice = _read_choice(class_name, k, max_tests, read_switch(curve, "curve"))
    check_weighting(choice.name, balanced, costs)
    tasks = TaskOptions.of(
        task,
        {
            "positive": positive is not None,
            "class_name": choice.name != AUTO,
            "balanced": balanced,
            "cost": bool(costs),
        },
        {"coverage": coverage is not None, "range": range is not None},
    )
    request = LearnOptions(
        delta=read_delta_or_default(delta, confidence),
        eps=None if eps is None else read_number(eps, option("eps")),
        digits=read_digits(digits),
        explain=read_switch(explain, "explain"),
        balanced=balanced,
        regression=read_regression(coverage, range),
    )
    clock_for(time_limit, read_progress(progress))  # refused now, and started after the reading
    check_files(data, test, save, holdout)

    start = perf_counter()
    roles = ColumnRoles(label, positive, ignore, categorical, groups, unit_options)
    limits = request.regression.limits
    table, target, found = read_labelled(data, y, roles, options, tasks, limits, read_seed(seed), request.delta)
    is_regression = found.examples.is_regression
    _check_target(request.eps, is_regression, bool(costs))
    request = request._replace(costs=costs_by_position(costs, found.examples.labels))
    if choice.name in CODED_BY_COLUMN:
        found = found._replace(examples=found.examples.with_dummies_as_sparse())
    examples, unseen = split_off(found.examples, holdout)

    read = perf_counter()
    clock = clock_for(time_limit, progress)
    is_tested_apart = holdout is not None or test is not None
    fit, is_flipped = _fit(choice, request, examples, found.is_settled, is_tested_apart, clock)
    if is_flipped:
        examples, unseen = examples.flipped(), unseen and unseen.flipped()
    seconds = {"read": round(read - start, 6), "fit": round(perf_counter() - read, 6)}

    model = Model.of(fit.class_name or choice.name, fit.rule, examples, table, target, options)
    tested = _test_rows(model, found, unseen, test, options, request)
    training = Training(table, found, examples, fit, clock.expired(), seconds)
    result = (summarise_regression if is_regression else summarise)(request, training, model, tested)
    if save is not None:
        result.save(save)
    return result


def _read_choice(class_name: str, k: Given | None, max_tests: Given | None, curve: bool) -> ClassChoice:
    name, _, k = standard_name(read_name(class_name, "class_name"), k=k)
    most = None if max_tests is None else read_whole(max_tests, option("max_tests"), 1, 10**9)
    if name != AUTO:
        learner_named(name, (AUTO,))
    if name == "scorecard" and k is None:
        k = most  # for a scorecard the two say the same
    return ClassChoice(name, read_k(name, k), most, curve)


def check_weighting(name: str, balanced: bool, costs: Mapping[str, fmpq]) -> None:
    if balanced and costs:
        raise PacboundError(
            f"{option('balanced', True)} sets each label's cost from its rarity; give either that or {option('cost')}"
        )
    if (balanced or costs) and name not in (AUTO, *WEIGHING):
        flag = option("balanced", True) if balanced else option("cost")
        raise PacboundError(
            f"the learner of {name} counts every error alike; for {flag}, leave out {option('class_name')} or use "
            f"{option('class_name', 'scorecard')}"
        )


def _check_target(eps: fmpq | None, is_regression: bool, has_costs: bool) -> None:
    """It is an error rate, a mean cost, or a width."""
    if eps is None:
        return
    if not (is_regression or has_costs):
        read_rate(spell(eps), option("eps"), "an error rate")
    elif eps <= 0:
        meaning = "the interval's width" if is_regression else "a mean cost"
        raise PacboundError(f"here {option('eps')} is {meaning}, and must be above 0")


def costs_by_position(costs: Mapping[str, fmpq], labels: tuple[str, ...]) -> dict[int, fmpq]:
    by_position: dict[int, fmpq] = {}
    for name, cost in costs.items():
        position = find_label(labels, name)
        if position is None:
            raise unknown(f"label for {option('cost')} called", name, labels)
        if position in by_position:
            raise PacboundError(f"{option('cost')} names the label {labels[position]!r} twice; give it one cost")
        by_position[position] = cost
    return by_position


def _test_rows(
    model: Model, found: Labelled, unseen: Dataset | None, test: Source | None, options: Options, request: LearnOptions
) -> TestRows | None:
    if unseen is not None:
        return TestRows(held_out(model.rule, unseen), unseen.units)
    if test is None:
        return None
    # With one label against the rest, any other value is the rest, whichever of the two the rule calls positive.
    rest = model.labels.index(found.examples.labels[0]) if found.is_one_vs_rest else None
    return on_test_file(model, test, options, found.independence, found.examples.units, rest, request.regression.limits)


def _fit(
    choice: ClassChoice, request: LearnOptions, examples: Dataset, is_settled: bool, is_tested_apart: bool, clock: Clock
) -> tuple[Fit, bool]:
    """Return the fit, and whether its rule takes the two labels in the other order."""
    if examples.is_regression:
        return fit_auto(examples, request.regression, request.delta, clock, choice.max_tests or MAX_TESTS), False
    objective = Classification.of(len(examples.labels), request.balanced, request.costs)
    if choice.name == AUTO:
        return fit_auto(examples, objective, request.delta, clock, choice.max_tests or MAX_TESTS), False
    learner = learner_within(choice.name, choice.max_tests, objective.weights)
    named = NamedClass(choice.name, learner, choice.k, objective, is_settled)
    fit_class = named.fit_all if is_tested_apart else named.fit_and_test
    fit, is_flipped = fit_class(examples, clock.share(0.6) if choice.curve else clock)
    if choice.max_tests is not None and fit.rule.size > choice.max_tests:
        raise PacboundError(
            f"the {choice.name} that fits best has {fit.rule.size} conditions, which is past {option('max_tests')}; "
            f"choose a smaller class, or leave out {option('class_name')} for the best rule within that size"
        )
    if choice.curve:
        fit = fit._replace(curve=named.learning_curve(examples, request.delta, clock))
    return fit, is_flipped
