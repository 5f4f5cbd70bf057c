"""A question, kept apart from the theorems that answer it."""

from enum import StrEnum
from typing import NamedTuple

from flint import fmpq

from pacbound.classes.family import Efficiency, Outputs
from pacbound.classes.hypotheses import Hypotheses
from pacbound.classes.structure import ConstantRules
from pacbound.exact.balls import Number


class Guarantee(StrEnum):
    ERROR = "error"
    EXCESS = "excess"
    GAP = "gap"
    TWO_SIDED = "two-sided"


ERROR, EXCESS, GAP, TWO_SIDED = Guarantee.ERROR, Guarantee.EXCESS, Guarantee.GAP, Guarantee.TWO_SIDED
GUARANTEES = tuple(Guarantee)
UNKNOWNS = ("m", "eps", "delta")


class Setting(StrEnum):
    """What a question is about. A theorem answers only in the settings that it declares.

    Each value but the first is the parameter that brings the setting about.
    """

    PLAIN = "plain"  # a class of rules, under 0-1 loss
    PAC_BAYES = "kl"
    RADEMACHER = "rademacher"
    EMPIRICAL_RADEMACHER = "empirical_rademacher"
    MISTAKE_BOUND = "mistakes"
    MARGIN = "margin"
    NOISE = "noise"
    BOUNDED_LOSS = "range"


class Question(NamedTuple):
    """`m`, `eps` and `delta` are None while unknown. The fields from `kl` on belong to one setting each."""

    hypotheses: Hypotheses
    guarantee: Guarantee = ERROR
    m: Number = None
    eps: Number = None
    delta: Number = None
    errors: int | None = None
    train_error: fmpq | None = None
    best_error: fmpq | None = None  # the user's promise that the best rule errs no more, for the excess guarantee
    kl: fmpq | None = None
    rademacher: fmpq | None = None
    empirical_rademacher: fmpq | None = None
    mistake_bound: int | None = None
    margin: fmpq | None = None
    radius: fmpq | None = None
    noise: fmpq | None = None
    loss_range: tuple[fmpq, fmpq] | None = None

    def at(self, name: str, value: Number) -> "Question":
        """The same question with one field changed. A search does this at every step, and `_replace` is slow."""
        values = list(self)
        values[_POSITIONS[name]] = value
        return tuple.__new__(Question, values)

    @property
    def setting(self) -> Setting:
        if self[_FIRST_SETTING:] == _NO_SETTING:
            return Setting.PLAIN
        return next(setting for name, setting in _SETTINGS.items() if getattr(self, name) is not None)

    @property
    def unknowns(self) -> list[str]:
        return [name for name in UNKNOWNS if getattr(self, name) is None]

    @property
    def is_averaged(self) -> bool:
        """Whether `train_error` is taken as it stands. Otherwise it allows floor(T m) whole mistakes."""
        return self.kl is not None or self.margin is not None or self.loss_range is not None

    @property
    def allows_errors(self) -> bool:
        if self.train_error is None:
            return bool(self.errors)
        if self.m and not self.is_averaged:
            return self.mistakes > 0
        return bool(self.train_error)

    @property
    def mistakes(self) -> int:
        if self.train_error is None:
            return self.errors or 0
        return int((self.train_error * self.m).floor())

    @property
    def mistake_rate(self) -> fmpq:
        """The training error T."""
        if self.train_error is not None and self.is_averaged:
            return self.train_error
        return fmpq(self.mistakes, self.m or 1)

    @property
    def is_regression(self) -> bool:
        return self.hypotheses.outputs is Outputs.REAL

    @property
    def best_error_bound(self) -> fmpq:
        """What the best rule's error is known not to exceed. A constant rule is right on the commonest label."""
        known = 1 - fmpq(1, self.hypotheses.labels) if self.hypotheses.has(ConstantRules) else fmpq(1)
        return known if self.best_error is None else min(known, self.best_error)

    @property
    def has_noise(self) -> bool:
        """Whether the question allows that no rule of the class fits the sample."""
        if self.guarantee == ERROR:
            return self.allows_errors or bool(self.noise) or self.loss_range is not None
        return self.best_error != 0 or self.loss_range is not None

    @property
    def efficiency(self) -> Efficiency | None:
        return self.hypotheses.noisy_efficiency if self.has_noise else self.hypotheses.efficiency

    def with_unit_loss(self) -> "Question":
        """The same question about a gap or an excess, with the loss rescaled to lie from 0 to 1."""
        assert self.loss_range
        best_error = None if self.best_error is None else (self.best_error - self.loss_range[0]) / self.width
        return self._replace(eps=self.eps / self.width, best_error=best_error, loss_range=(fmpq(0), fmpq(1)))

    @property
    def complexity(self) -> fmpq | None:
        """The Rademacher complexity, expected or empirical."""
        return self.empirical_rademacher if self.rademacher is None else self.rademacher

    @property
    def most_mistakes(self) -> int | None:
        """An online learner's mistake bound: the user's, or the perceptron's (Novikoff 1962)."""
        if self.margin is None or self.radius is None:
            return self.mistake_bound
        return int(((self.radius / self.margin) ** 2).floor())

    @property
    def width(self) -> fmpq:
        """The length of the interval that the loss lies in."""
        low, high = self.loss_range or (fmpq(0), fmpq(1))
        return high - low

    @property
    def trivial_eps(self) -> fmpq:
        """The eps from which the guarantee holds whatever happens."""
        if self.loss_range and self.guarantee == ERROR:
            return self.loss_range[1]
        return self.width


_POSITIONS = {name: position for position, name in enumerate(Question._fields)}
_FIRST_SETTING = _POSITIONS["kl"]
_NO_SETTING = (None,) * len(Question._fields[_FIRST_SETTING:])
_SETTINGS = {
    "kl": Setting.PAC_BAYES,
    "rademacher": Setting.RADEMACHER,
    "empirical_rademacher": Setting.EMPIRICAL_RADEMACHER,
    "mistake_bound": Setting.MISTAKE_BOUND,
    "margin": Setting.MARGIN,
    "noise": Setting.NOISE,
    "loss_range": Setting.BOUNDED_LOSS,
}
