from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from scipy import stats

from pacbound.guarantees.certificate import upper_bound
from pacbound.guarantees.delta import DeltaShare
from pacbound.guarantees.losses import Losses
from pacbound.guarantees.metrics import ERROR
from pacbound.guarantees.tolerance import absolute_errors, bound_width, least_width, min_units, wilks_rank
from pacbound.guarantees.units import ROWS, Grouping, UnitKind

COVERAGE, DELTA, WHOLE = fmpq(9, 10), fmpq(1, 20), DeltaShare()


def groups(codes):
    return Grouping(UnitKind.GROUP, "patient", np.asarray(codes))


def bound(errors, grouping=ROWS, share=WHOLE, digits=6):
    return bound_width(np.array(errors, float), grouping, coverage=COVERAGE, share=share, delta=DELTA, digits=digits)


@pytest.mark.parametrize(("rows", "rank"), [(0, None), (28, None), (29, 29), (100, 96), (1000, 916)])
def test_wilks_ranks(rows, rank):
    assert wilks_rank(rows, COVERAGE, DELTA) == rank


@pytest.mark.parametrize("rows", [59, 300, 4567, 1_000_000])
@pytest.mark.parametrize(("coverage", "alpha"), [(0.5, 0.3), (0.8, 0.001), (0.95, 0.05)])
def test_the_rank_is_the_least_that_scipy_allows(rows, coverage, alpha):
    rank = wilks_rank(rows, fmpq(round(100 * coverage), 100), fmpq(round(1000 * alpha), 1000))
    assert stats.binom.sf(rank - 1, rows, coverage) <= alpha < stats.binom.sf(rank - 2, rows, coverage)


def test_too_few_units_give_no_width_and_the_number_needed_is_exact():
    share = WHOLE.divided(8, "choices")
    assert (min_units(COVERAGE, WHOLE, DELTA), min_units(COVERAGE, share, DELTA)) == (29, 49)
    assert bound(range(48), share=share).width is None
    assert str(bound(range(49), share=share).width) == "48"
    too_few, enough = (bound(range(10 * n), groups(np.arange(10 * n) // 10)) for n in (28, 29))
    assert (too_few.width, too_few.certificate.vacuous, too_few.certificate.units) == (None, True, 28)
    assert (enough.certificate.vacuous, enough.certificate.eps) == (False, 0.1)


def test_the_width_is_rounded_up():
    assert str(bound([1.2341] * 29, digits=3).width) == "1.24"
    assert str(bound([0.1] * 29).width) == "0.1"


def test_errors_are_never_rounded_down():
    rng = np.random.default_rng(0)
    truth, predicted = rng.normal(size=(2, 500)) * 10.0 ** rng.integers(-20, 20, size=(2, 500))
    for a, b, error in zip(truth, predicted, absolute_errors(truth, predicted), strict=True):
        assert Fraction(np.nextafter(error, 0)) < abs(Fraction(a) - Fraction(b)) <= Fraction(error)
    assert absolute_errors(np.array([1, 1e308]), np.array([np.nan, -1e308])).tolist() == [np.inf] * 2


def test_groups_of_equal_rows_give_wilks_width_for_the_groups():
    errors = np.random.default_rng(1).exponential(size=100)
    assert least_width(errors.repeat(3), groups(np.arange(300) // 3), COVERAGE, DELTA) == np.sort(errors)[95]


def test_bisection_stops_where_the_fixed_sequence_does():
    rng = np.random.default_rng(2)
    errors, grouping = rng.exponential(size=240), groups(rng.integers(60, size=240))
    passed = None
    for width in np.sort(errors)[::-1]:
        if upper_bound(Losses.of_values(ERROR, errors > width, grouping), WHOLE, DELTA) > 1 - COVERAGE:
            break
        passed = width
    assert least_width(errors, grouping, COVERAGE, DELTA) == passed < errors.max()


def test_copies_are_counted_both_ways():
    errors, codes = np.array([*range(100), *[99] * 50], float), np.array([*range(100), *[99] * 50])
    assert least_width(errors, groups(codes), COVERAGE, DELTA) == 95
    assert least_width(errors, Grouping(UnitKind.DISTINCT_ROW, None, codes), COVERAGE, DELTA) == 99


def is_too_often(failures, trials):
    return stats.binom.sf(failures - 1, trials, 0.05) < 0.001


@pytest.mark.parametrize("errors", [stats.halfcauchy(), stats.pareto(0.5), stats.poisson(6)], ids=lambda d: d.dist.name)
def test_coverage_on_heavy_tails_and_ties(errors):
    samples = errors.rvs((1000, 80), random_state=np.random.default_rng(3)).astype(float)
    widths = [least_width(sample, ROWS, COVERAGE, DELTA) for sample in samples]
    assert not is_too_often(np.sum(errors.cdf(widths) < 0.9), 1000)
    # The control: the plain sample quantile.
    assert is_too_often(np.sum(errors.cdf(np.quantile(samples, 0.9, axis=1)) < 0.9), 1000)


@pytest.mark.slow
def test_coverage_on_dependent_groups_of_unequal_size():
    rng, failures, control = np.random.default_rng(4), 0, 0
    for _ in range(150):
        codes = np.repeat(np.arange(60), rng.choice([1, 3, 30], size=60))
        errors = np.abs(0.96 * rng.normal(size=60)[codes] + 0.28 * rng.normal(size=len(codes)))  # half-normal
        failures += stats.halfnorm.cdf(least_width(errors, groups(codes), COVERAGE, DELTA)) < 0.9
        control += stats.halfnorm.cdf(least_width(errors, ROWS, COVERAGE, DELTA)) < 0.9
    assert not is_too_often(failures, 150)
    assert is_too_often(control, 150)


def test_the_width_of_many_rows_is_their_order_statistic():
    rng = np.random.default_rng(0)
    for rows in range(300, 3000, 50):
        rank = stats.binom.isf(0.05, rows, 0.9) + 1
        assert least_width(rng.permutation(rows) + 1.0, ROWS, COVERAGE, DELTA) == rank


def test_the_share_outside_is_rounded_up():
    certificate = bound_width(np.arange(100.0), coverage=fmpq(2, 3), share=WHOLE, delta=DELTA).certificate
    assert 0 < Fraction(certificate.eps_text) - Fraction(1, 3) < 1e-14
