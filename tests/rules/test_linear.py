"""Scorecards and linear rules predict as their printed decimals do, in exact arithmetic."""

from fractions import Fraction
from itertools import product

import numpy as np

from pacbound.data.columns import Column
from pacbound.data.schema import ColumnKind
from pacbound.rules import linear as scores
from pacbound.rules.conditions import Literal
from pacbound.rules.linear import Linear, LinearScore, Scorecard

TERMS = (Literal("dose", "present"), Literal("ward", "=", "east"))
ROWS = list(product((*(Fraction(i, 10) for i in range(-10, 50)), None), (0, 1, -1)))
COLUMNS = {
    "dose": Column("dose", ColumnKind.NUMBER, np.array([np.nan if dose is None else float(dose) for dose, _ in ROWS])),
    "ward": Column("ward", ColumnKind.CATEGORY, np.array([ward for _, ward in ROWS]), ("east", "west")),
}
TWO = Linear(TERMS, (1.1, 0), (LinearScore(1, 0, (0.1, -0.2)), LinearScore(0, 0.07, (0, 0))))
THREE = Linear(
    TERMS, (-0.3, 0), (LinearScore(0, 0.1, (0.1, 0)), LinearScore(2, 0, (0.3, -0.1)), LinearScore(3, 0.12, (0, 0.03)))
)


def exactly(rule, dose, ward):
    values = (0 if dose is None else dose - Fraction(str(rule.centres[0])), int(ward == 0))

    def total(score):
        return Fraction(str(score.start)) + sum(
            Fraction(str(w)) * v for w, v in zip(score.weights, values, strict=True)
        )

    return max(rule.scores, key=total).label  # the first of equals


def test_ties_and_gaps_fall_as_in_decimal_arithmetic(monkeypatch):
    monkeypatch.setattr(scores, "BLOCK_ROWS", 50)
    for rule in (TWO, THREE):
        assert rule.predict(COLUMNS, len(ROWS)).tolist() == [exactly(rule, *row) for row in ROWS]
    monkeypatch.setattr(scores, "TIE", 0)
    assert any(
        rule.predict(COLUMNS, len(ROWS)).tolist() != [exactly(rule, *row) for row in ROWS] for rule in (TWO, THREE)
    )


def test_linear_rules_print_every_number():
    assert TWO.text("ny") == "if 0.1*(dose - 1.1) - 0.2*[ward = east] >= 0.07 then y else n"
    assert THREE.text("abcd") == (
        "highest of a: 0.1 + 0.1*(dose + 0.3); c: 0.3*(dose + 0.3) - 0.1*[ward = east]; d: 0.12 + 0.03*[ward = east]"
    )
    assert THREE.lines("abcd") == [
        "   a     c      d",
        "+0.1     0  +0.12  to start with",
        "+0.1  +0.3      0  times (dose + 0.3)",
        "   0  -0.1  +0.03  if ward = east",
        "a missing number adds nothing",
        "the highest total wins, and of equal ones the first",
    ]


def test_a_scorecard_prints_as_a_table():
    card = Scorecard(
        (Literal("dose", ">", 2.5), TERMS[1]), (0, 0), (LinearScore(1, 0, (3, -1)), LinearScore(0, 2, (0, 0)))
    )
    assert card.lines(("no", "yes")) == [
        "points",
        "    +3  if dose > 2.5",
        "    -1  if ward = east",
        "total 2 or more: yes; else: no",
    ]
