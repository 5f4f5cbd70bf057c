import random
from fractions import Fraction

import pytest
from flint import fmpq

from pacbound.guarantees.rounding import nearest, outward, to_decimal, to_rational


@pytest.mark.parametrize("digits", [1, 6, 17, 40])
def test_either_sign_is_rounded_outward(digits):
    rng = random.Random(digits)
    for _ in range(100):
        exact = Fraction(rng.randrange(-(10**9), 10**9), rng.randrange(1, 10 ** rng.randrange(1, 18)))
        value = fmpq(exact.numerator, exact.denominator)
        low, high = (Fraction(repr(end)) for end in outward(value, value, digits))
        assert low <= exact <= high <= low + abs(exact) * 10 ** (1 - min(digits, 15))
        assert to_rational(value, digits, up=False) <= value <= to_rational(value, digits, up=True)


def test_a_value_beyond_a_double_stays_enclosed():
    tiny = fmpq(1, 10**400)
    assert outward(tiny, tiny, 6) == (0, 1e-307)
    assert outward(-tiny, -tiny, 6) == (-1e-307, 0)


def test_only_a_rounded_number_keeps_its_zeros():
    assert [str(to_decimal(fmpq(n, 10**9), 6, True)) for n in (5 * 10**8, 5 * 10**8 - 1, 0)] == ["0.5", "0.500000", "0"]
    assert str(to_decimal(fmpq(1), 6, True)) == "1"


def test_an_observed_value_is_rounded_to_the_nearest():
    assert [str(nearest(*each)) for each in ((0.126, 2), (-0.0, 6), (0.1 + 0.2, 30))] == ["0.13", "0.0", "0.3"]
