"""Days are the unit where labels depend on time, and the test that says so is exact."""

from datetime import date, timedelta
from itertools import combinations, pairwise
from math import exp, log

import numpy as np
import pytest
from unit_tables import features_of, found_in, unit_of

from pacbound import PacboundError
from pacbound.data.independence.time_order import _Arrangements, are_dependent

rng = np.random.default_rng(0)
DAYS = np.arange(600) // 10
DATES = [date(2024, 1, 1) + timedelta(days=int(day)) for day in DAYS]
SIZES = {"size": rng.random(600)}
BY_DAY, BY_ROW = {"label": rng.integers(2, size=60)[DAYS]}, {"label": rng.integers(2, size=600)}


def test_the_chance_of_few_runs_is_that_of_an_enumeration():
    orders = [np.isin(np.arange(11), true) for true in combinations(range(11), 4)]
    changes = [sum(a != b for a, b in pairwise(each)) for each in orders]
    chances = _Arrangements(11, rng)
    for values, count in zip(orders[::7], changes[::7], strict=True):
        assert exp(chances.log_p_of_runs(values)) == pytest.approx(np.mean(np.array(changes) <= count))


@pytest.mark.slow
@pytest.mark.parametrize(("rate", "stretches"), [(0.5, 1), (0.05, 4), (0.3, 8)])
def test_the_p_value_of_stretches_is_uniform(rate, stretches):
    random = np.random.default_rng(1)
    chances = _Arrangements(170, random)
    p_values = np.exp([chances.log_p_of_stretches(random.random(170) < rate, stretches) for _ in range(500)])
    assert np.abs(np.sort(p_values) - np.arange(500) / 500).max() < 0.073  # Kolmogorov's test, at 1%


@pytest.mark.slow
def test_independent_rows_are_seldom_called_dependent():
    random = np.random.default_rng(2)
    targets = [random.integers(3, size=100) if trial % 2 else random.random(100) for trial in range(300)]
    assert sum(are_dependent(np.arange(100.0), each, log(0.1), seed) for seed, each in enumerate(targets)) <= 40


@pytest.mark.parametrize(
    "target",
    [
        (rng.random(3000) < np.linspace(0.35, 0.65, 3000)).astype(int),
        (rng.random(3000) < np.repeat(rng.uniform(0.3, 0.7, 60), 50)).astype(int),
        np.repeat(rng.integers(2, size=1500), 2),
        np.linspace(0, 1, 3000) + rng.normal(size=3000),
    ],
    ids=["drift", "days that differ", "neighbours", "numbers"],
)
def test_kinds_of_dependence(target):
    assert are_dependent(np.arange(3000.0), target, log(0.0005), 0)


def test_an_order_within_one_time_is_no_dependence():
    assert not are_dependent(np.zeros(600), np.arange(600) // 300, log(0.0005), 0)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("issued", DATES),
        ("issued", [f"{each:%d/%m/%Y} 10:{row % 10:02}" for row, each in enumerate(DATES)]),
        ("timestamp", 1_700_006_400 + 86_400 * DAYS + np.arange(600)),
        ("Date", [f"{each:%Y%m%d}" for each in DATES]),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_days_are_the_unit_and_the_last_of_them_test(name, cells, step):
    columns = {key: values[::step] for key, values in ({name: cells} | SIZES | BY_DAY).items()}
    examples = found_in(columns).examples
    assert (examples.units.kind, examples.units.time_was_tested, list(examples.columns)) == ("day", True, ["size"])
    assert set(DAYS[::step][examples.order.rest(5)]) == set(range(40, 60))


def test_unordered_dates_count_only_under_a_name_for_time():
    order = rng.permutation(600)
    columns = {key: np.array(values)[order] for key, values in ({"born": DATES} | SIZES | BY_DAY).items()}
    assert (unit_of(columns)[0], features_of(columns)) == ("row", ["born", "size"])
    cells = columns.pop("born")
    for name in ("date", "created_at", "OrderDate"):
        assert unit_of({name: cells} | columns) == ("day", name, 60)


def test_a_survey_keeps_its_rows_but_spends_delta_on_the_test():
    examples = found_in({"Timestamp": DATES} | SIZES | BY_ROW).examples
    assert (examples.units.kind, examples.units.time_was_tested, list(examples.columns)) == ("row", True, ["size"])


def test_a_date_is_a_feature_alone_or_in_few_rows_or_if_the_user_says_so():
    columns = {"date": DATES} | SIZES | BY_DAY
    assert features_of({"date": DATES} | BY_DAY) == ["date"]
    assert features_of({name: values[:49] for name, values in columns.items()}) == ["date", "size"]
    assert features_of(columns, independent=True) == ["date", "size"]


def test_named_numbers_are_periods():
    assert unit_of({"year": 1990 + DAYS // 6} | SIZES | BY_ROW, time="year") == ("day", "year", 10)


def test_rows_with_no_date_are_left_out():
    found = found_in({"date": ["", *DATES[1:]]} | SIZES | BY_DAY)
    assert (found.examples.m, found.notes) == (599, ["left out 1 row(s) with no value in 'date'"])


def test_groups_come_before_days_unless_the_same_few_occur_every_day():
    columns = {"date": DATES} | SIZES | BY_DAY
    assert unit_of({"user_id": np.arange(600) % 100} | columns) == ("group", "user_id", 100)
    units = found_in({"user_id": np.arange(600) % 10} | columns).examples.units
    assert (units.kind, units.fixed_groups) == ("day", "user_id")


def test_groups_that_come_and_go_do_not_hide_the_days():
    users = np.arange(600) // 3
    found = found_in({"user_id": users, "date": DATES} | SIZES | BY_DAY)
    units, kept = found.examples.units, DAYS[3 * users] == DAYS
    assert (units.kind, units.new_groups, units.fixed_groups) == ("day", "user_id", None)
    assert found.rows.tolist() == np.flatnonzero(kept).tolist()
    assert f"left out {np.count_nonzero(~kept)} row(s) whose 'user_id' also occurs on an earlier day" in found.notes[0]


def test_runs_within_a_group_are_no_dependence_on_time():
    users = np.arange(600) // 6
    columns = {"user_id": users, "date": DATES} | SIZES | {"label": BY_ROW["label"][users]}
    units = found_in(columns).examples.units
    assert (units.kind, units.time_was_tested) == ("group", True)


def test_named_groups_come_before_days():
    assert unit_of({"user_id": np.arange(600) // 3, "date": DATES} | SIZES | BY_DAY, group="user_id")[0] == "group"


@pytest.mark.parametrize(
    "order",
    [
        np.roll(np.arange(600), 7),
        np.argsort(np.arange(600) % 5, kind="stable"),
        np.argsort(BY_DAY["label"], kind="stable"),
        np.lexsort([SIZES["size"], DAYS]),
    ],
    ids=["late rows", "by shop", "by label", "by day alone"],
)
def test_the_rows_need_only_be_nearly_ordered(order):
    stamps = [f"{each} 10:{row % 10:02}" for row, each in enumerate(DATES)]
    columns = {key: np.array(values)[order] for key, values in ({"issued": stamps} | SIZES | BY_DAY).items()}
    assert unit_of(columns) == ("day", "issued", 60)


@pytest.mark.parametrize(
    "form", ["%b-%Y", "%B %Y", "%m/%Y", "%Y%m", "%Y%m%d", "%d%b%Y", "%a, %d %b %Y 10:00:00 GMT", "%a %b %d 10:00:00 %Y"]
)
def test_dates_that_no_rule_could_compare_still_give_the_order(form):
    months = [f"{date(2010 + day // 12, day % 12 + 1, 1):{form}}" for day in DAYS]
    units = found_in({"issue_date": months} | SIZES | BY_DAY).examples.units
    assert (units.kind, units.codes.tolist()) == ("day", DAYS.tolist())


@pytest.mark.parametrize("stray", ["pending", "0000-00-00"])
def test_a_cell_that_is_no_date_does_not_hide_the_days(stray):
    found = found_in({"date": [*DATES[:-1], stray]} | SIZES | BY_DAY)
    assert (found.examples.units.kind, found.examples.m) == ("day", 599)


def test_each_column_of_dates_is_tested():
    harmless = np.array(DATES)[rng.permutation(600)]
    assert unit_of({"date": harmless, "posted": DATES} | SIZES | BY_DAY) == ("day", "posted", 60)


def test_dates_that_are_categories_still_give_the_days():
    assert unit_of({"date": DATES} | SIZES | BY_DAY, categorical="date") == ("day", "date", 60)


def test_a_spreadsheets_numbers_are_dates():
    assert unit_of({"date": 45_000 + DAYS + SIZES["size"]} | SIZES | BY_DAY) == ("day", "date", 60)


def test_dates_in_three_columns_are_refused_if_the_labels_depend_on_them():
    parts = {part.title(): [getattr(each, part) for each in DATES] for part in ("year", "month", "day")}
    assert unit_of(parts | SIZES | BY_ROW)[0] == unit_of(parts | SIZES | BY_DAY, independent=True)[0] == "row"
    with pytest.raises(PacboundError, match="join those into one column"):
        found_in(parts | SIZES | BY_DAY)
