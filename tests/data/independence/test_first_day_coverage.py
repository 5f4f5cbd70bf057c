"""Claims on groups that come and go, against known true risks, by seeded simulation, each with a control."""

from math import log

import numpy as np
import pytest
from scipy import stats

from pacbound import learn
from pacbound.data.independence.time_order import are_dependent

pytestmark = pytest.mark.slow
DELTA, TRIALS = 0.05, 60
ALLOWED = stats.binom.isf(0.01, TRIALS, DELTA)


def learned(rng, days, groups, labels, **options):
    """The feature is noise, so no rule errs less often than the rarer label occurs."""
    table = {"session_id": groups, "date": np.datetime64("2024-01-01") + days, "x": rng.integers(2, size=len(days))}
    return learn(table, labels.astype(int), class_name="stump", delta=DELTA, **options)


def failures(rows, rates, can_be_positive, **options):
    """Six days have their own rates of positive rows, and sixty sessions each."""
    rng, sessions = np.random.default_rng(0), np.repeat(np.arange(360), rows)
    days, is_possible, count = sessions // 60, np.resize(can_be_positive, len(sessions)), 0
    for seed in range(TRIALS):
        labels = is_possible & (rng.random(len(days)) < rng.uniform(*rates, 6)[days])
        found = learned(rng, days, sessions, labels, seed=seed, **options)
        count += found.certificate.eps < np.mean(rates) * is_possible.mean()
    return count


@pytest.mark.parametrize(
    "sessions",
    [(30, (0.15, 0.35), [True]), (4, (0, 0.6), [False, True, True, True])],
    ids=["one row is too noisy to show its day", "a first row is never positive"],
)
def test_days_that_differ_are_found_behind_their_groups(sessions):
    assert failures(*sessions) <= ALLOWED < failures(*sessions, group="session_id")


def test_the_claim_holds_on_first_days_and_says_that_it_covers_no_others():
    rng, above_first, above_all = np.random.default_rng(1), 0, 0
    for seed in range(TRIALS):
        groups = np.append(np.arange(1200), np.flatnonzero(rng.random(1200) < 0.7))
        is_return = np.arange(len(groups)) >= 1200
        days = groups // 10 + is_return
        rates = np.where(is_return, 0.5, rng.choice([0, 0.4], 121, p=[0.8, 0.2])[days])
        found = learned(rng, days, groups, rng.random(len(days)) < rates, seed=seed)
        assert found.unit_reason.startswith("The claim covers only rows on the first day of their 'session_id'")
        assert "among rows whose session_id is new that day" in found.statement
        above_first += found.certificate.eps < 0.08
        above_all += found.certificate.eps < (0.08 + 0.7 * 0.5) / 1.7
    assert above_first <= ALLOWED < above_all


def test_independent_groups_of_dependent_rows_are_seldom_called_dependent():
    rng, by_group, by_row = np.random.default_rng(2), 0, 0
    for seed in range(150):
        groups = np.repeat(np.arange(80), rng.geometric(0.2, 80))
        labels = (rng.random(len(groups)) < rng.beta(0.5, 0.5, 80)[groups]).astype(int)
        by_group += are_dependent(groups / 7, labels, log(0.1), seed, groups)
        by_row += are_dependent(groups / 7, labels, log(0.1), seed)
    assert by_group <= stats.binom.isf(0.01, 150, 0.1) < by_row
