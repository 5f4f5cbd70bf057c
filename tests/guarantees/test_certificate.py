"""Each metric's bound against SciPy, exact fractions and Monte Carlo."""

from fractions import Fraction
from math import comb, sqrt

import numpy as np
import pytest
from flint import arb, fmpq
from scipy import optimize, stats

from pacbound.exact.decimals import ONE, RoundedDecimal
from pacbound.guarantees import metrics
from pacbound.guarantees.auc import Discordance
from pacbound.guarantees.certificate import (
    Certificate,
    bound_risk,
    confidence_interval,
    decide,
    lower_bound,
    overall,
    upper_bound,
    worse_with_copies,
)
from pacbound.guarantees.delta import DeltaShare, combined, each_side, ranked, split
from pacbound.guarantees.losses import Losses
from pacbound.guarantees.metrics import ACCURACY, ERROR
from pacbound.guarantees.units import Grouping, UnitKind

ALL, DELTA = DeltaShare(), fmpq(1, 20)


def above(errors, rows, alpha):
    return stats.beta.isf(alpha, errors + 1, rows - errors)


def below(errors, rows, alpha):
    return stats.beta.ppf(alpha, errors, rows - errors + 1)


def confusion(true_positives, false_positives, false_negatives, true_negatives):
    counts = [true_positives, false_positives, false_negatives, true_negatives]
    return np.repeat([1, 0, 1, 0], counts), np.repeat([1, 1, 0, 0], counts)


def test_shares_multiply_and_those_of_a_split_add_up():
    share = ALL.divided(2, "a side").divided(1, "nothing") * ALL.divided_by_all([3, 3], "a label").divided(5, "a side")
    assert (share.alpha(DELTA), share.ledger()) == (fmpq(1, 1800), [("a side", 10), ("a label", 9)])
    assert share.ledger()[0].bits == pytest.approx(np.log2(10))
    assert combined([share, ranked(3, "a rank")]).alpha(DELTA) == each_side(share).alpha(DELTA) / 6
    assert [each.alpha(DELTA) for each in split({"a": 1, "b": 4}, "{}").values()] == [fmpq(1, 100), fmpq(4, 100)]


@pytest.mark.parametrize("power", range(2000, 2008))
def test_a_long_divisor_gives_an_alpha_that_is_no_higher(power):
    exact = DELTA / 3**power / 7
    assert exact * (1 - fmpq(1, 10**30)) < ALL.divided(3**power, "a").divided(7, "b").alpha(DELTA) <= exact


def test_an_alpha_too_small_to_write_is_vacuous():
    share = ALL.divided(arb(2) ** 10**30, "a rule")
    ranking = Losses.of_ranking(np.array([True, False]), np.array([1.0, 0.0]))
    for losses in (Losses.of_counts([1], [99]), Losses.of_values(ERROR, np.full(99, 0.1)), ranking):
        assert confidence_interval(losses, share, DELTA) == (0, 1)
        assert bound_risk(losses, share, DELTA).vacuous


@pytest.mark.parametrize("digits", [10**19 + 1, 3 * 10**19 + 7, 7 * 10**19 + 3])
def test_a_certificates_floats_are_never_too_low(digits):
    losses, delta = Losses.of_counts([0], [1]), fmpq(digits, 10**20)
    proof = Certificate.of(RoundedDecimal(digits, -20), delta, "", losses)
    assert min(Fraction(repr(proof.eps)), Fraction(repr(proof.delta))) >= Fraction(digits, 10**20)
    assert Certificate.of(RoundedDecimal(1, -400), DELTA, "", losses).eps == 1
    assert Certificate.of(ONE, fmpq(1, 10**400), "", losses).delta == 1e-307


@pytest.mark.parametrize("digits", [1, 2, 4])
def test_the_error_and_the_balanced_error(digits):
    share, counts = ALL.divided(10, "a share"), ((3, 1, 0), (90, 10, 0))
    balanced = (above(3, 90, 0.005 / 3) + above(1, 10, 0.005 / 3) + 1) / 3
    for metric, expected in ((ERROR, above(4, 100, 0.005)), (metrics.balanced_error(3), balanced)):
        proof = bound_risk(Losses.of_counts(*counts, metric), share, DELTA, digits)
        assert 0 <= proof.eps - expected < 10**-digits
        assert (proof.rows, proof.errors, proof.units, proof.theorem) == (100, 4, 100, "binomial")


def f1_risk(risk):
    return risk / (2 - risk)


def at_five_percent(combine):
    return lambda bound, alpha: combine(0.05, bound(20, 100, alpha / 2), bound(15, 300, alpha / 2))


RISKS = [
    (metrics.recall(1), lambda bound, alpha: bound(20, 100, alpha)),
    (metrics.specificity(1), lambda bound, alpha: bound(15, 300, alpha)),
    (metrics.precision(1), lambda bound, alpha: bound(15, 95, alpha)),
    (metrics.negative_predictive_value(1), lambda bound, alpha: bound(20, 305, alpha)),
    (metrics.f1(1), lambda bound, alpha: f1_risk(bound(35, 115, alpha))),
    (metrics.macro_f1(2), lambda bound, alpha: np.mean([f1_risk(bound(35, rows, alpha / 2)) for rows in (115, 320)])),
    (metrics.mean_at_prevalence(ERROR, 1, DELTA), at_five_percent(lambda p, miss, alarm: p * miss + (1 - p) * alarm)),
    (
        metrics.precision_at_prevalence(1, DELTA),
        at_five_percent(lambda p, miss, alarm: 1 - p * (1 - miss) / (p * (1 - miss) + (1 - p) * alarm)),
    ),
    (
        metrics.negative_predictive_value_at_prevalence(1, DELTA),
        at_five_percent(lambda p, miss, alarm: 1 - (1 - p) * (1 - alarm) / ((1 - p) * (1 - alarm) + p * miss)),
    ),
    (
        metrics.f1_at_prevalence(1, DELTA),
        at_five_percent(lambda p, miss, alarm: 1 - 2 * p * (1 - miss) / (p + p * (1 - miss) + (1 - p) * alarm)),
    ),
]


@pytest.mark.parametrize(("metric", "risk"), RISKS)
def test_on_rows_each_ratio_is_clopper_pearson(metric, risk):
    losses = Losses.of(metric, *confusion(80, 15, 20, 285))
    assert losses.risk == pytest.approx(risk(lambda errors, rows, _: errors / rows, 0))
    assert 0 <= float(upper_bound(losses, ALL, DELTA)) - risk(above, 0.05) < 1e-8
    assert 0 <= risk(below, 0.05) - float(lower_bound(losses, ALL, DELTA)) < 1e-8
    ends = [*map(float, confidence_interval(losses, ALL, DELTA))]
    assert ends == pytest.approx([risk(below, 0.025), risk(above, 0.025)])


def test_no_answer_is_wrong_for_either_label_and_is_no_prediction():
    truth, predicted = np.array([1, 1, 0, 0, 2]), np.array([1, -1, -1, 0, 0])
    named = (metrics.recall, metrics.specificity, metrics.precision, metrics.negative_predictive_value)
    assert [Losses.of(each(1), truth, predicted).value for each in named] == pytest.approx([1 / 2, 2 / 3, 1, 1])


def test_a_model_that_never_says_yes_has_no_precision():
    for metric in (metrics.precision(1), metrics.precision_at_prevalence(1, DELTA)):
        losses = Losses.of(metric, *confusion(0, 0, 20, 20))
        assert (losses.value, upper_bound(losses, ALL, DELTA) > fmpq(99, 100)) == (0, True)


def test_a_ratio_over_groups_is_the_quantile_of_a_randomly_weighted_ratio():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(60), rng.integers(1, 12, 60))
    truth = (rng.random(len(groups)) < rng.random(60)[groups]).astype(int)
    predicted = (rng.random(len(groups)) < 0.7).astype(int)
    losses = Losses.of(metrics.recall(1), truth, predicted, Grouping(UnitKind.GROUP, "g", groups))
    missed, counted = (np.bincount(groups, each) / np.bincount(groups) for each in (truth > predicted, truth))
    weights, unseen = rng.exponential(size=(40_000, 60)), rng.exponential(size=40_000)
    high, low = ((weights @ missed + end * unseen) / (weights @ counted + unseen) for end in (1, 0))
    assert losses.risk == pytest.approx(missed.sum() / counted.sum())
    assert float(upper_bound(losses, ALL, DELTA)) == pytest.approx(np.quantile(high, 0.95), abs=0.002)
    assert float(lower_bound(losses, ALL, DELTA)) == pytest.approx(np.quantile(low, 0.05), abs=0.002)
    proof = bound_risk(losses, ALL, DELTA)
    assert (proof.unit, proof.unit_column, proof.theorem) == ("group", "g", "gaffke")
    assert (proof.rows, proof.errors, proof.units) == (truth.sum(), (truth > predicted).sum(), (counted > 0).sum())
    assert proof.assumptions[0].startswith("the groups are independent")


def test_a_ratio_allows_for_the_rounding_of_both_its_means():
    grouping, counts = Grouping(UnitKind.GROUP, "g", np.zeros(1000, int)), np.arange(1000) < 300
    (sample,) = Losses.of_values(ERROR._replace(slack=1e-13), counts, grouping, [counts]).samples
    assert sample.slack >= 1e-13 + 2000 * 2.0**-52


@pytest.mark.parametrize("error", [0.002, 0.05, 0.2, 0.5])
@pytest.mark.parametrize("metric", [ERROR, metrics.balanced_error(2)])
def test_grouping_independent_rows_costs_under_a_point(metric, error):
    rng = np.random.default_rng(1)
    truth = rng.integers(2, size=5000)
    predicted = truth ^ (rng.random(5000) < error)
    groupings = Grouping(), Grouping(UnitKind.GROUP, "g", np.arange(5000) // 5)
    plain, grouped = (bound_risk(Losses.of(metric, truth, predicted, each), ALL, DELTA).eps for each in groupings)
    assert abs(grouped - plain) < 0.01


def test_costs_and_numeric_errors_are_scaled_by_their_range():
    costs = Losses.of(metrics.mean_cost([fmpq(1), fmpq(20)]), *confusion(80, 15, 20, 285))
    assert costs.value == pytest.approx((15 + 20 * 20) / 400)
    truth, predicted = np.array([10.0, 12, 20, 15]), np.array([-5, 13, 17, np.nan])  # clipped, and the worst
    ends = fmpq(10), fmpq(20)
    assert Losses.of(metrics.mean_absolute_error(*ends), truth, predicted).value == pytest.approx(14 / 4)
    assert Losses.of(metrics.root_mean_squared_error(*ends), truth, predicted).value == pytest.approx(sqrt(110 / 4))


@pytest.mark.parametrize("square", [fmpq(1, 3), fmpq(2, 10**40), fmpq(1, 4)])
def test_a_root_is_rounded_outward(square):
    low, high = (metrics.root_mean_squared_error(fmpq(0), fmpq(1)).risk([square], up) for up in (False, True))
    assert square * (1 - fmpq(1, 10**30)) < low**2 <= square <= high**2 < square * (1 + fmpq(1, 10**30))


def auc_bound(auc, k, alpha):
    """The definition, with every knot tried."""
    values = np.arange(k + 1) / k
    knots = values[values < auc - 1e-12]

    def excess(true):
        masses = stats.binom.pmf(np.arange(k + 1), k, true)
        return np.min(np.maximum(values - knots[:, None], 0) @ masses / (auc - knots)) - alpha

    return optimize.brentq(excess, 1e-9, auc, xtol=1e-12)


@pytest.mark.parametrize(("percent", "k", "known"), [(85, 200, 0.79272), (75, 50, 0.61172), (100, 30, 0.90496)])
def test_the_bound_on_the_auc(percent, k, known):
    sample = Discordance(fmpq(100 - percent, 100), k)
    lower = float(1 - sample.upper_bound(DELTA, 6))
    assert 0 <= lower - known < 1e-5
    assert -1e-11 <= auc_bound(percent / 100, k, 0.05) - lower < 1e-9
    upper = 1 if percent == 100 else 1 - auc_bound(1 - percent / 100, k, 0.05)
    assert float(1 - sample.lower_bound(DELTA, 6)) == pytest.approx(upper)


def test_the_auc_counts_ties_as_a_half_and_is_limited_by_the_rarer_label():
    rng = np.random.default_rng(0)
    positives, negatives = rng.integers(2, 9, 30).astype(float), rng.integers(0, 7, 90).astype(float)
    sample = Discordance.of(positives, negatives)
    assert (1 - sample.share) * 2 * 30 * 90 == int(2 * stats.mannwhitneyu(positives, negatives).statistic)
    assert sample.size == Discordance.of(negatives, positives).size == 30
    empty = Discordance.of(positives, negatives[:0])
    assert (empty.lower_bound(DELTA, 6), empty.upper_bound(DELTA, 6)) == (0, 1)


@pytest.mark.parametrize("target", [fmpq(1, 10), fmpq(1, 3)])
def test_a_decision_at_the_target_is_wrong_at_most_delta_of_the_time(target):
    chances = dict.fromkeys(("pass", "fail", "undecided"), 0)
    for errors in range(41):
        decision = decide(Losses.of_counts([errors], [40]), ALL.divided(2, "which model"), DELTA, target)
        chances[decision] += comb(40, errors) * target**errors * (1 - target) ** (40 - errors)
    assert DELTA / 8 < chances["pass"] <= DELTA / 2
    assert DELTA / 8 < chances["fail"] <= DELTA / 2


def test_a_pass_is_read_off_the_printed_bound():
    losses = Losses.of_counts([0], [59])  # the bound is 0.049508
    assert [decide(losses, ALL, DELTA, fmpq(496, 10**4), digits) for digits in (2, 3)] == ["undecided", "pass"]
    floors = [decide(losses, ALL, DELTA, fmpq(9504, 10**4), digits, ACCURACY) for digits in (3, 4)]
    assert floors == ["undecided", "pass"]
    assert [overall(each) for each in (["pass", "undecided"], ["undecided", "fail"], [None])] == [
        "undecided",
        "fail",
        None,
    ]


@pytest.mark.parametrize("copied", [False, True])
def test_with_copies_the_larger_bound_is_taken(copied):
    codes = np.append(np.arange(50), np.full(200, 0))
    wrong = (codes == 0) == copied if copied else codes == 1
    once = Losses.of_values(ERROR, wrong, Grouping(UnitKind.DISTINCT_ROW, None, codes))
    proof = bound_risk(worse_with_copies(once, Losses.of_values(ERROR, wrong), ALL, DELTA), ALL, DELTA)
    assert proof.eps == pytest.approx(above(201, 250, 0.05) if copied else above(1, 50, 0.05), rel=1e-5)
    assert (proof.unit, proof.units) == ("distinct row", 50)


def test_a_bound_on_a_root_is_rounded_outward():
    squares = Losses.of_counts([3], [50])
    roots = Losses.of_counts([3], [50], metrics.root_mean_squared_error(fmpq(0), fmpq(1)))
    assert upper_bound(roots, ALL, DELTA) ** 2 >= upper_bound(squares, ALL, DELTA)
    assert lower_bound(roots, ALL, DELTA) ** 2 <= lower_bound(squares, ALL, DELTA)


def test_a_certificate_names_the_risk_that_it_bounds():
    names = [bound_risk(Losses.of_counts([1], [9], each), ALL, DELTA).loss for each in (ERROR, metrics.recall(1))]
    assert names == ["error", "miss rate"]


def test_a_perfect_rule_never_fails_a_target_of_zero():
    assert decide(Losses.of_counts([0], [50]), ALL, DELTA, fmpq(0)) == "undecided"


def test_an_auc_that_nothing_proves_is_vacuous():
    no_positives = Discordance.of(np.array([]), np.array([0.5]))
    assert no_positives.upper_bound(DELTA, 6) == Discordance(fmpq(1, 2), 1).upper_bound(fmpq(1, 10**40), 6) == 1


def test_errors_are_counted_only_among_losses_of_0_and_1():
    assert [Losses.of_values(ERROR, np.array(each)).errors for each in ([0.0, 1, 1], [0, 0.5, 1])] == [2, None]


def test_the_brier_score_is_the_squared_distance_of_a_probability_from_the_truth():
    losses = metrics.brier_score(1).loss(np.array([1, 0, 0, 1]), np.array([0.25, 0.25, 1.5, -1]))
    assert losses.tolist() == [9 / 16, 1 / 16, 1, 1]


def test_precision_at_a_prevalence_is_zero_or_one_where_one_kind_of_answer_is_absent():
    precision = metrics.precision_at_prevalence(1, fmpq(1, 10))
    assert [precision.risk([fmpq(miss), fmpq(alarm)], True) for miss, alarm in ((0, 0), (1, 1), (1, 0))] == [0, 1, 1]


def test_a_root_or_a_reweighted_ratio_is_not_one_ratio():
    others = metrics.root_mean_squared_error(fmpq(0), fmpq(1)), ERROR._replace(combine=max)
    assert [each.is_one_ratio for each in (ERROR, *others)] == [True, False, False]


@pytest.mark.parametrize(("low", "high"), [("1000.1", "1000.4"), ("-0.001", "-0.0009997"), ("-9000.1", "0.1")])
def test_the_slack_of_a_numeric_error_covers_its_rounding(low, high):
    low, high, rng = Fraction(low), Fraction(high), np.random.default_rng(0)
    truth, predicted = ([low + (high - low) * k / 997 for k in rng.integers(998, size=200).tolist()] for _ in range(2))
    ends = fmpq(*low.as_integer_ratio()), fmpq(*high.as_integer_ratio())
    assert metrics.Scale(*ends).width == ends[1] - ends[0]
    for power, metric in ((1, metrics.mean_absolute_error(*ends)), (2, metrics.root_mean_squared_error(*ends))):
        losses = metric.loss(np.array(truth, float), np.array(predicted, float)).tolist()
        exact = [(abs(a - b) / (high - low)) ** power for a, b in zip(truth, predicted, strict=True)]
        assert max(abs(Fraction(a) - b) for a, b in zip(losses, exact, strict=True)) <= metric.slack < 1e-10
    assert metric.loss(np.array([float(high + (high - low) / 4)]), np.array([float(low)])).tolist() == [1]
