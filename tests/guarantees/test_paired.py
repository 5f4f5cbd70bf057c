"""Differences between models, beside the sign test."""

import itertools
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from flint import fmpq
from scipy import stats

from pacbound.guarantees.gaffke import bound as gaffke
from pacbound.guarantees.paired import Difference, Disagreements, Pairs

SIDE = fmpq(1, 40)


@pytest.mark.parametrize(("first", "second"), [(12, 30), (0, 5), (0, 6), (7, 7), (7, 8), (0, 0), (17, 7), (18, 7)])
def test_at_zero_the_bound_is_the_sign_test(first, second):
    tail = sum(Fraction(comb(first + second, k), 2 ** (first + second)) for k in range(min(first, second) + 1))
    counted = Disagreements(first, second, 100)
    for difference in (counted, Difference(counted.sample)):
        assert 0 <= Fraction(str(difference.p_value(6))) - min(2 * tail, 1) <= tail / 40_000
        low, high = difference.lower_bound(SIDE), difference.upper_bound(SIDE)
        assert (high < 0) == (tail <= Fraction(1, 40) and first < second) == difference.is_negative(SIDE)
        assert (low > 0) == (tail <= Fraction(1, 40) and first > second)


def test_rows_where_the_models_agree_count_too():
    difference = Disagreements(12, 30, 500)
    assert float(difference.lower_bound(SIDE)) == pytest.approx(-0.0640528, abs=1e-7)
    assert float(difference.upper_bound(SIDE)) == pytest.approx(-0.00895924, abs=1e-8)


def test_scores_beside_errors_are_not_counted_as_errors():
    pairs = Pairs([np.array([0, 1, 0.5]), np.array([True, True, False])], 0, SIDE)
    assert pairs.difference(0, 1).sample.values.tolist() == [-1, 0, 0.5]
    assert pairs.difference(1, 0).sample.values.tolist() == [-0.5, 0, 1]
    assert (pairs.difference(0, 1).sample.bottom, pairs.difference(0, 1).sample.slack >= 2.0**-53) == (-1, True)


@pytest.mark.parametrize("more", range(20, 30))
def test_a_p_value_of_more_digits_than_a_double_is_rounded_up(more):
    counted = Disagreements(3, more, 40)
    assert Fraction(repr(counted.p_value(30))) >= Fraction(
        2 * sum(comb(3 + more, k) for k in range(4)), 2 ** (3 + more)
    )
    mantissa, exponent = map(int, gaffke.chance_above(counted.sample, 0).man_exp())
    assert Fraction(repr(Difference(counted.sample).p_value(30))) >= 2 * mantissa * Fraction(2) ** exponent


def test_a_tie_with_alpha_is_settled_exactly():
    assert Disagreements(0, 5, 9).upper_bound(fmpq(1, 32)) == 0
    assert Disagreements(0, 5, 9).upper_bound(fmpq(1, 32) - fmpq(1, 10**30)) > 0


@pytest.mark.parametrize(("second", "is_better"), [(5197, False), (5199, True), (6000, True)])
def test_a_long_sign_test(second, is_better):
    difference, exact = Disagreements(5000, second, 10**5), stats.binomtest(5000, 5000 + second).pvalue
    assert difference.is_negative(SIDE) == is_better == (exact <= 0.05)
    assert exact <= difference.p_value(6) <= exact * (1 + 1e-5)


def test_a_p_value_beyond_a_double_is_a_bound():
    assert Disagreements(0, 2000, 2000).p_value(6) == Disagreements(3000, 30_000, 10**5).p_value(6) == 1e-307


def test_the_p_value_takes_the_smaller_side_of_a_skewed_difference():
    losses = np.array([0.9] + [0.0] * 9), np.array([0.0] + [0.101] * 9)
    weights = np.random.default_rng(0).standard_exponential((100_000, 11))
    sums = weights[:, 1:] @ (losses[0] - losses[1])
    smaller = min(np.mean(weights[:, 0] + sums > 0), np.mean(weights[:, 0] - sums > 0))
    assert Pairs(losses, 0, SIDE).difference(0, 1).p_value(6) == pytest.approx(min(2 * smaller, 1), abs=0.01)


def test_ranks_count_only_what_is_proved():
    wrong = [np.arange(200) < errors for errors in (30, 10, 13, 60, 16)]
    pairs = Pairs(wrong, 0, SIDE)
    assert [pairs.rank(model) for model in range(5)] == [(4, 4), (1, 2), (1, 3), (5, 5), (2, 3)]
    assert (pairs.difference(0, 3).only_first, pairs.difference(0, 3).only_second) == (0, 30)


def test_both_models_slack_widens_a_difference():
    losses = np.linspace(0, 0.5, 50), np.linspace(0.9, 0.1, 50)
    exact, rough = (Pairs(losses, slack, SIDE).difference(0, 1).lower_bound(SIDE) for slack in (0, 0.01))
    assert float(exact - rough) == pytest.approx(0.02)


@pytest.mark.slow
@pytest.mark.parametrize("rows", [12, 80])
def test_ranks_of_real_scores_are_those_of_each_pairs_p_value(rows):
    random = np.random.default_rng(0)
    losses = [np.clip(random.normal(mean, 0.1, rows), 0, 1) for mean in np.linspace(0.1, 0.9, 9) ** 2]
    pairs, models = Pairs(losses, 0.0, fmpq(1, 100)), range(len(losses))
    beats = np.zeros((len(losses), len(losses)), bool)
    for a, b in itertools.combinations(models, 2):
        difference = pairs.difference(a, b)
        beats[(a, b) if difference.sample.mean < 0 else (b, a)] = difference.p_value(6) <= 2 / 100
    assert 0 < beats.sum() < 36
    assert [pairs.rank(each) for each in models] == [(1 + beats[:, j].sum(), 9 - beats[j].sum()) for j in models]
