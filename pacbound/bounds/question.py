"""A question, kept apart from the theorems that answer it."""

from typing import NamedTuple

from flint import fmpq

from pacbound.classes.hypotheses import Hypotheses
from pacbound.exact.balls import Number

ERROR, EXCESS, GAP, TWO_SIDED = GUARANTEES = ("error", "excess", "gap", "two-sided")
MEANINGS = {
    ERROR: "every rule that makes no training mistake, or at most the number allowed, has true error at most eps",
    EXCESS: "a rule with the fewest training mistakes has true error within eps of the best in the class",
    GAP: "every rule's true error is at most eps above its training error",
    TWO_SIDED: "every rule's true and training errors are within eps of each other",
}


class Question(NamedTuple):
    """`m`, `eps` and `delta` are None while unknown."""

    hypotheses: Hypotheses
    guarantee: str = ERROR
    m: Number = None
    eps: Number = None
    delta: Number = None
    errors: int | None = None
    train_error: fmpq | None = None
    kl: fmpq | None = None

    def at(self, name: str, value: Number) -> "Question":
        return self._replace(**{name: value})

    @property
    def allows_errors(self) -> bool:
        return bool(self.mistakes if self.m else self.errors or self.train_error)

    @property
    def mistakes(self) -> int:
        if self.train_error is None:
            return self.errors or 0
        return int((self.train_error * self.m).floor())

    @property
    def mistake_rate(self) -> fmpq:
        """A randomised predictor's training error is an average, and so need not be a multiple of 1/m."""
        if self.kl is not None and self.train_error is not None:
            return self.train_error
        return fmpq(self.mistakes, self.m or 1)
