"""The stopping rule, beside its statement in exact fractions."""

import random
from fractions import Fraction

import pytest
from flint import fmpq

from pacbound.guarantees import sequential as stopping
from pacbound.guarantees.sequential import StoppingRule


def by_fractions(losses, target, alpha):
    bets = [Fraction(7, 8), Fraction(3, 4)] + [Fraction(1, 2**i) for i in range(1, 13)]
    wealths = {"pass": [1] * 14, "fail": [1] * 14}
    for row, x in enumerate(losses, 1):
        for side, payoff in (("pass", (1 - x) / (1 - target)), ("fail", x / target)):
            wealths[side] = [wealth * (1 - b + b * payoff) for wealth, b in zip(wealths[side], bets, strict=True)]
            if sum(wealths[side]) / 14 >= 1 / alpha:
                return side, row
    return "undecided", len(losses)


def run(losses, target, alpha):
    rule = StoppingRule(fmpq(*target.as_integer_ratio()), fmpq(*alpha.as_integer_ratio()))
    for loss in losses:
        rule.add(fmpq(*loss.as_integer_ratio()))
    return rule.decision, rule.losses.total()


def test_no_errors_and_all_errors():
    assert run([0] * 200, Fraction(1, 20), Fraction(1, 20)) == ("pass", 114)
    assert by_fractions([0] * 200, Fraction(1, 20), Fraction(1, 40)) == ("pass", 131)
    assert run([1] * 200, Fraction(1, 20), Fraction(1, 20)) == ("fail", 2)


@pytest.mark.parametrize("seed", range(9))
@pytest.mark.parametrize("drift", [1e-6, 2])
def test_it_stops_where_exact_fractions_do(seed, drift, monkeypatch):
    monkeypatch.setattr(stopping, "_ROUNDING", drift)  # floats that are far too hopeful must change nothing
    rng = random.Random(seed)
    losses, target = [Fraction(rng.randrange(5), 4) for _ in range(80)], Fraction(3 + seed % 3 * 2, 10)
    assert run(losses, target, Fraction(1, 30)) == by_fractions(losses, target, Fraction(1, 30))


def test_a_wealth_that_just_reaches_the_goal_wins():
    wealth = 1 + 3 * (Fraction(13, 8) + 1 - Fraction(1, 4096)) / 14
    assert run([1], Fraction(1, 4), 1 / wealth) == ("fail", 1)
    assert run([1], Fraction(1, 4), 1 / wealth - Fraction(1, 10**40)) == ("undecided", 1)


@pytest.mark.parametrize(("loss", "harder"), [(0, Fraction(2, 5)), (1, Fraction(3, 5))])
def test_slack_makes_the_target_harder_for_either_decision(loss, harder):
    rule = StoppingRule(fmpq(1, 2), fmpq(1, 1000), slack=fmpq(1, 10))
    for _ in range(50):
        rule.add(fmpq(loss))
    assert (rule.decision, rule.losses.total()) == by_fractions([loss] * 50, harder, Fraction(1, 1000))
