"""Gaffke's bound, beside exact fractions, Clopper and Pearson, and its own definition."""

from fractions import Fraction
from math import exp, prod

import mpmath
import numpy as np
import pytest
from flint import acb, arb, ctx, fmpq
from scipy import integrate, stats

from pacbound.guarantees.binomial import binomial_interval
from pacbound.guarantees.certificate import sample_lower, sample_upper
from pacbound.guarantees.gaffke import bound as gaffke
from pacbound.guarantees.gaffke import contour
from pacbound.guarantees.gaffke.contour import Contour, Saddle
from pacbound.guarantees.gaffke.exponentials import MAX_ROUGH_ERROR, bound_chance, is_chance_at_most, race
from pacbound.guarantees.gaffke.histogram import Histogram
from pacbound.guarantees.gaffke.screen import screen

ALPHA = fmpq(1, 20)


def by_residues(weights):
    """For distinct weights, the sum of the residues at the positive poles."""
    with mpmath.workdps(30 + len(weights)):
        terms = [*map(mpmath.mpf, weights)]
        return sum(prod(a / (a - b) for b in terms if b != a) for a in terms if a > 0)


def by_race(weights, counts):
    terms = [mpmath.mpf(each) for each in np.repeat(weights, counts).tolist()]
    return race([each for each in terms if each > 0], [-each for each in terms if each < 0], mpmath.mpf(1))


def as_mpf(ball):
    return mpmath.ldexp(*map(int, ball.man_exp()))


@pytest.fixture(autouse=True)
def precise():
    with mpmath.workdps(40):
        yield


def test_the_race_is_the_sum_of_residues_exactly():
    positive, negative = [Fraction(1), Fraction(1, 3), Fraction(2, 7)], [Fraction(1, 2), Fraction(4, 5)]
    terms = positive + [-each for each in negative]
    assert race(positive, negative, Fraction(1)) == sum(prod(a / (a - b) for b in terms if b != a) for a in positive)


@pytest.mark.slow
@pytest.mark.parametrize("size", [3, 39, 45, 150])
@pytest.mark.parametrize("shift", [0.45, 0.56, 0.8])
def test_the_bound_is_just_above_the_chance(size, shift):
    weights, counts = np.append(np.random.default_rng(size).random(size), 1) - shift, np.ones(size + 1, np.intp)
    exact = by_residues(weights.tolist())
    assert exact <= as_mpf(bound_chance(weights, counts)) <= exact * (1 + 1e-9)
    for factor, is_proved in ((1 - 1e-12, False), (1 + 1e-8, True), (1000, True)):
        assert is_chance_at_most(weights, counts, fmpq(*float(exact * factor).as_integer_ratio())) == is_proved


def cases():
    rng = np.random.default_rng(1)
    yield np.array([-0.02, 0.98]), np.array([300, 2])
    yield np.array([-1.01, -0.01, 0.99]), np.array([3, 100, 4])
    yield np.append(rng.random(40) - 0.6, 0.4), rng.integers(1, 6, 41)
    yield np.append(rng.random(400) / 1000 - 0.005, 0.9), np.ones(401, np.intp)


@pytest.mark.parametrize(("weights", "counts"), list(cases()))
def test_the_contour_agrees_with_the_race(weights, counts):
    exact, integral = by_race(weights, counts), Contour(weights, counts)
    assert exact <= as_mpf(integral.bound()) <= exact * (1 + 1e-9)
    assert exp(integral.estimate_log()) == pytest.approx(float(exact), rel=1e-9)
    assert exact < as_mpf(integral.chernoff_bound())


@pytest.mark.parametrize(("weights", "counts"), list(cases()))
def test_a_poor_contour_is_still_a_bound(weights, counts, monkeypatch):
    exact = by_race(weights, counts)
    for nodes in (1, 2, 3, 5, 8, 13, 21, 34, 55):
        monkeypatch.setattr(contour, "MAX_NODES", nodes)
        assert exact <= as_mpf(Contour(weights, counts).bound())


@pytest.mark.parametrize("case", [0, 1])
@pytest.mark.parametrize("nodes", [1, 4])
def test_the_bound_is_the_nodes_and_the_remainder(case, nodes, monkeypatch):
    monkeypatch.setattr(contour, "MAX_NODES", nodes)
    weights, counts = [(np.array([-0.05, 1]), np.array([200, 1])), (np.array([-1, 0.5]), np.array([50, 9]))][case]
    integral, c = Contour(weights, counts), mpmath.mpf(contour._saddle(weights, counts))
    terms = [*zip(weights.tolist(), counts.tolist(), strict=True)]

    def mgf(t):
        return prod((1 - w * c * (1 + 1j * t)) ** -count for w, count in terms)

    h, top = integral.step, integral.step * nodes
    s = sum(count * (w * c * top) ** 2 / ((1 - w * c) ** 2 + (w * c * top) ** 2) for w, count in terms)
    total = sum(mgf(h * j) / (1 + 1j * h * j) for j in range(-nodes, nodes + 1)).real * h / (2 * mpmath.pi)
    remainder = abs(mgf(top)) / (mpmath.pi * s)
    assert 1.001 * remainder <= as_mpf(integral.bound()) - total <= 1.02 * remainder
    assert 0 <= as_mpf(integral.chernoff_bound()) / mgf(0).real - 1 < 1e-9


def test_every_rounding_of_a_double_is_allowed_for(monkeypatch):
    half_ulp, rng = Fraction(1, 2**53), np.random.default_rng(5)
    values = np.sort(rng.random(2000))
    weights, counts = gaffke._terms(Histogram.of(values), 0.9)
    for weight, value in zip(weights.tolist(), values.tolist(), strict=False):
        assert Fraction(weight) >= Fraction(value) - Fraction(0.9) + 4 * half_ulp
    integral, c = Contour(weights, counts), Fraction(contour._saddle(weights, counts))
    for factor, weight in zip(integral.factors.tolist(), weights.tolist(), strict=True):
        scaled = Fraction(weight) * c
        assert Fraction(factor) <= 1 - scaled - half_ulp * (1 + abs(scaled))
    with ctx.workprec(128):
        product = contour._product(integral.factors)
        assert product.rad() >= product.mid() * 2000 * float(half_ulp)
    small = np.abs(integral.tilts[integral.is_small]).sum() * integral.height
    assert integral._small_logarithm()[1].real.rad() >= 740 * float(half_ulp) * small > 0
    tight = integral.bound()
    logarithm, _ = integral._small_logarithm()
    for shift in (-0.01, 0.01):
        monkeypatch.setattr(integral, "_small_logarithm", lambda by=shift: (logarithm + by, acb(arb(0, 0.01))))
        assert integral.bound() >= tight * (1 - 1e-9)


def test_the_series_keeps_to_small_tilts_however_high_the_last_node(monkeypatch):
    integral = Contour(np.append(np.random.default_rng(6).random(300) - 0.53, 0.47), np.ones(301, np.intp))
    xs = np.abs(integral.tilts[integral.is_small]) * integral.height
    assert 0.49 < xs.max() <= 0.5 < 2 < integral.height
    assert integral._small_logarithm()[1].real.rad() >= 370 * 2.0**-52 * xs.sum()
    monkeypatch.setattr(integral, "_inverse_peak", lambda: arb(4, 1))
    assert 3 * integral.chernoff_bound() >= 1


def test_a_sum_with_no_negative_weight_is_surely_positive():
    weights, counts = np.array([0.0, 0.5]), np.array([90, 1])
    assert bound_chance(weights, counts) == 1
    assert not is_chance_at_most(weights, counts, fmpq(99, 100))
    assert sample_lower(Histogram.of_errors(5, 10), fmpq(1, 10**5000), 6) == 0


def test_only_losses_of_0_and_1_are_errors():
    samples = [
        Histogram.of(np.array(values)) for values in ([0.0, 1, 1], [1.0], [0.0], [0, 0.5], [0.5, 1], [0, 0.5, 1])
    ]
    assert [each.errors for each in samples] == [2, 1, 0, None, None, None]
    difference = Histogram.of_counts({0: 3, 1: 1}, bottom=-1)
    assert difference.errors is None
    assert (samples[0].negated().bottom, samples[0].negated().top, difference.negated().top) == (-1, 0, 1)


def test_the_power_series_encloses_the_logarithm():
    weights = np.append(np.random.default_rng(2).random(3000), 1) - 0.51
    integral = Contour(weights, np.ones(3001, np.intp))
    logarithm, error = integral._small_logarithm()
    tilts = [(1 - each) / each for each in map(mpmath.mpf, integral.factors[integral.is_small].tolist())]
    exact = -sum(mpmath.log(1 - 1j * mpmath.mpf(integral.height) * tilt) for tilt in tilts)
    assert len(tilts) > 2000
    with ctx.workprec(128):
        assert (logarithm(1j) + error).contains(acb(str(exact.real), str(exact.imag)))
        assert contour._product(integral.factors).contains(arb(str(mpmath.fprod(integral.factors.tolist()))))


@pytest.mark.parametrize(("errors", "size"), [(88, 500), (0, 20), (3, 10), (0, 300), (59, 60), (30_000, 100_000)])
@pytest.mark.parametrize("alpha", [ALPHA, fmpq(1, 10**12), fmpq(9, 10)])
def test_on_errors_it_is_clopper_and_pearson(errors, size, alpha):
    exact = stats.beta.isf(float(alpha), errors + 1, size - errors)
    sample = Histogram.of_errors(errors, size)
    assert -1e-14 <= float(gaffke.upper_bound(sample, alpha)) - exact < 1e-9
    assert -1e-14 <= float(sample_upper(sample, alpha, 6)) - exact < 1e-9
    below = stats.beta.ppf(float(alpha), errors, size - errors + 1) if errors else 0
    assert -1e-14 <= below - float(sample_lower(sample, alpha, 6)) < 1e-9


def test_equal_losses_have_a_closed_form():
    for size in (1, 20, 400):
        exact = 0.25 + 0.75 * (1 - mpmath.mpf("0.05") ** (mpmath.mpf(1) / size))
        assert 0 <= float(sample_upper(Histogram.of(np.full(size, 0.25)), ALPHA, 6)) - exact < 1e-9
    assert sample_upper(Histogram.of(np.ones(9)), ALPHA, 6) == gaffke.upper_bound(Histogram.of(np.ones(90)), ALPHA) == 1
    assert sample_upper(Histogram.of(np.full(50, 0.5)), fmpq(1, 10**5000), 6) == 1


def test_it_is_a_quantile_of_a_dirichlet_mean():
    rng = np.random.default_rng(3)
    losses = rng.beta(1, 5, 60)
    means = rng.dirichlet(np.ones(61), 40_000) @ np.append(losses, 1)
    assert np.mean(means > float(sample_upper(Histogram.of(losses), ALPHA, 6))) == pytest.approx(0.05, abs=0.004)


def test_slack_moves_both_bounds_outward():
    losses = np.arange(1, 101) / 200
    exact, rough = Histogram.of(losses), Histogram.of(losses, slack=0.01)
    assert float(sample_upper(rough, ALPHA, 6) - sample_upper(exact, ALPHA, 6)) == pytest.approx(0.01)
    assert float(sample_lower(rough, ALPHA, 6) - sample_lower(exact, ALPHA, 6)) == pytest.approx(-0.01)


def test_a_wrong_guess_is_never_reported(monkeypatch):
    sample = Histogram.of(np.arange(1, 11) / 20)
    right = gaffke.upper_bound(sample, ALPHA)
    monkeypatch.setattr(gaffke, "_estimate_bound", lambda *_: float(right) - 1e-4)
    gaffke.upper_bound.cache_clear()
    assert gaffke.upper_bound(sample, ALPHA) >= right - fmpq(1, 10**9)


def test_many_scores_cost_little_over_the_normal_approximation():
    losses = np.random.default_rng(4).beta(2, 5, 20_000)
    sample, side = Histogram.of(losses), fmpq(1, 40)
    width = float(sample_upper(sample, side, 6) - sample_lower(sample, side, 6))
    assert 1 < width / (2 * 1.959964 * losses.std() / 20_000**0.5) < 1.02


@pytest.mark.parametrize("seed", range(20))
def test_the_rough_values_enclose_the_chance_that_a_race_gives(seed):
    random = np.random.default_rng(seed)
    spread = random.choice([0.001, 0.1, 0.5])
    weights = np.append(np.clip(spread * random.standard_t(3, 60) - random.uniform(0, spread), -1, 1), 1)
    exact = race(weights[weights > 0].tolist(), (-weights[weights < 0]).tolist(), 1.0)
    saddle = Saddle(weights, np.ones(61, np.intp))
    assert np.exp(saddle.rough_log()) / MAX_ROUGH_ERROR < exact <= saddle.chernoff_bound() * saddle.absolute_integral()


@pytest.mark.parametrize(("weights", "counts"), list(cases()))
def test_the_absolute_integral_is_a_little_above_its_quadrature(weights, counts):
    saddle = Saddle(weights, counts)
    exact, _ = integrate.quad(lambda t: np.prod(np.hypot(1, t * saddle.tilts) ** -counts) / np.hypot(1, t), 0, np.inf)
    assert 1 < saddle.absolute_integral() * np.pi / exact < 1.2
    assert by_race(weights, counts) <= as_mpf(Contour(weights, counts, nats=6).bound())


@pytest.mark.parametrize("slack", [0, 0.005])
def test_the_screen_proves_only_what_a_race_does(slack):
    rng = np.random.default_rng(7)
    for sample in (np.full(60, -0.01), rng.uniform(-1, 0.3, 60), np.append(np.full(59, -1.0), 1)):
        weights = np.append(sample, 1) + slack
        exact = race(weights[weights > 0].tolist(), (-weights[weights < 0]).tolist(), 1.0)
        for factor, is_proved in ((0.999, False), (100, True)):
            assert screen(sample[None], slack, fmpq(*(exact * factor).as_integer_ratio()))[0] == is_proved
    assert screen(np.full((1, 5000), -0.005), slack, ALPHA)[0] == (slack == 0)


def test_the_factors_are_lowered_past_rounding_for_weights_of_any_size():
    weights = np.concatenate([-np.geomspace(1e-15, 1, 300), [1e-6]])
    counts = np.ones(301, np.intp)
    c = Fraction(contour._saddle(weights, counts))
    for factor, weight in zip(Saddle(weights, counts).factors.tolist(), weights.tolist(), strict=True):
        assert Fraction(factor) <= 1 - Fraction(weight) * c


def test_a_ratio_with_no_errors_is_no_count_of_errors():
    """Its weights are 0.25 u against 1 - u, where 20 whole rows would have u."""
    odds = 0.05 ** (-1 / 20) - 1
    sample = Histogram.of_ratio(np.zeros(20), np.full(20, 0.25), 0)
    assert float(sample_upper(sample, ALPHA, 6)) == pytest.approx(odds / (odds + 0.25))


def test_a_binomial_interval_spends_half_of_delta_on_each_end():
    low, high = binomial_interval(7, 50, ALPHA)
    exact = stats.binomtest(7, 50).proportion_ci(0.95)
    assert 0 <= exact.low - low < 1e-6
    assert 0 <= high - exact.high < 1e-6


def test_a_binomial_bound_that_rounds_to_one_is_one():
    assert sample_upper(Histogram.of_errors(1, 2), fmpq(1, 10**40), 6) == 1
