"""The bounds on a learned rule, against SciPy's beta quantiles."""

import numpy as np
import pytest
from flint import fmpq
from scipy import stats

from pacbound.classes.hypotheses import Hypotheses
from pacbound.guarantees.delta import DeltaShare
from pacbound.guarantees.metrics import ERROR, balanced_error, mean_cost
from pacbound.guarantees.training import VC, Holdout, LabelCounts, Occam, bound_learned_risk, concatenated, losses_of
from pacbound.guarantees.units import Grouping, UnitKind

DELTA = fmpq(1, 20)
COUNTS = LabelCounts(rows=(90, 10, 0), errors=(3, 1, 0))


def certify(evidence, metric, digits=6):
    return bound_learned_risk(evidence, losses_of(evidence, COUNTS, metric, DELTA), DELTA, digits)


@pytest.mark.parametrize("digits", [1, 2, 4])
@pytest.mark.parametrize("size", [0, 2])
def test_the_compression_set_is_taken_from_the_rows_of_every_label(digits, size):
    occam = Occam(compression_size=size).divided(10, "a share")
    plain = stats.beta.isf(0.005, 5, 96 - size)
    balanced = (stats.beta.isf(0.005 / 3, 4, 87 - size) + stats.beta.isf(0.005 / 3, 2, 9 - size) + 1) / 3
    assert 0 <= certify(occam, ERROR, digits).eps - plain < 10**-digits
    assert 0 <= certify(occam, balanced_error(3), digits).eps - balanced < 10**-digits


@pytest.mark.parametrize("size", [96, 99, 500])
def test_a_rule_that_is_described_by_nearly_every_row_is_not_certified(size):
    certificate = certify(Occam(compression_size=size), ERROR)
    assert (certificate.vacuous, certificate.errors, certificate.rows) == (True, 4, max(100 - size, 0))


def test_a_description_does_not_certify_a_cost():
    with pytest.raises(AssertionError):
        certify(Occam(), mean_cost([fmpq(1), fmpq(2), fmpq(1)]))


def test_a_description_has_the_factors_rows_and_assumptions_of_its_parts():
    parts = Occam(compression_size=1).divided(3, "a"), Occam(assumes_complete=True, compression_size=2).divided(5, "b")
    whole = concatenated(parts)
    assert (whole.share.divisor, whole.compression_size, whole.assumes_complete) == (15, 3, True)


@pytest.mark.parametrize(("copied", "errors", "rows"), [(0, 41, 140), (1, 1, 100)])
def test_copies_are_bounded_both_ways_and_the_larger_is_reported(copied, errors, rows):
    codes = np.array([*range(100), *[copied] * 40])  # only the distinct row 0 is wrong
    holdout = Holdout(
        DeltaShare(), np.zeros(140, int), (codes == 0).astype(int), Grouping(UnitKind.DISTINCT_ROW, None, codes)
    )
    certificate = certify(holdout, ERROR)
    assert 0 <= certificate.eps - stats.beta.isf(0.05, errors + 1, rows - errors) < 1e-6
    assert (certificate.unit, certificate.units) == ("distinct row", 100)


def test_one_of_several_claims_keeps_both_shares():
    certificate = certify(Occam().divided(10, "its length").within(DeltaShare().divided(3, "which claim")), ERROR)
    assert 0 <= certificate.eps - stats.beta.isf(0.05 / 30, 5, 96) < 1e-6


def test_a_class_does_not_certify_a_rule_that_is_always_wrong():
    evidence = VC(hypotheses=Hypotheses(vc=3))
    assert bound_learned_risk(evidence, losses_of(evidence, LabelCounts((50,), (50,)), ERROR, DELTA), DELTA).eps == 1
