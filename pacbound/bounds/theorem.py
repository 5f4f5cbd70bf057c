"""What a theorem declares, and how it is put to a question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, partial
from typing import Literal, NamedTuple, Required, TypedDict, Unpack

from flint import arb, fmpq

from pacbound.bounds.question import ERROR, EXCESS, GAP, TWO_SIDED, Guarantee, Question, Setting
from pacbound.classes.algorithms import TheoremLearner
from pacbound.classes.family import Outputs
from pacbound.classes.structure import Compression, Fact
from pacbound.exact.balls import Balls, Number
from pacbound.exact.search import Sides
from pacbound.spelling import option

HOLDS: Sides = (0, 1)
FAILS: Sides = (1, 0)
# A two-sided bound also bounds the gap, and a gap bound bounds the error by the training error plus the gap.
IMPLIES = {ERROR: (ERROR,), EXCESS: (EXCESS,), GAP: (GAP, ERROR), TWO_SIDED: (TWO_SIDED, GAP, ERROR)}

Gives = Literal["m", "eps", "delta", "ratio"]  # a ratio must be at most 1


class SideCondition(NamedTuple):
    """Something that a theorem needs, and that can be checked from the question."""

    text: str
    met: Callable[[Question], bool]
    numeric: bool = False  # it reads m, eps or delta, so each value that a search tries must meet it


class Assumption(Enum):
    """Something that a theorem needs, and that only the user can vouch for. A report must say it."""

    PERFECT_RULE = auto()  # some rule of the class has true error 0
    ERRORS_FIXED = auto()  # the number of training mistakes does not depend on the sample
    REAL_FEATURES = auto()  # the features have unlimited precision


def having(kind: type[Fact], text: str) -> SideCondition:
    return SideCondition(text, lambda q: q.hypotheses.has(kind))


def below(name: str, top: fmpq) -> SideCondition:
    return SideCondition(f"{name} < {top}", lambda q: getattr(q, name) is None or getattr(q, name) < top, numeric=True)


def at_most(name: str, top: fmpq) -> SideCondition:
    return SideCondition(
        f"{name} <= {top}", lambda q: getattr(q, name) is None or getattr(q, name) <= top, numeric=True
    )


FINITE = SideCondition("a finite class", lambda q: q.hypotheses.finite)
VC_DIMENSION = SideCondition("a finite VC dimension", lambda q: q.hypotheses.has_vcdim)
GROWTH = SideCondition("a bound on the growth function", lambda q: not q.hypotheses.unlearnable)
RIVALS = SideCondition("more than one rule", lambda q: not q.hypotheses.is_single_rule)
TWO_RULES = SideCondition(
    "2 or more distinct rules", lambda q: bool(q.hypotheses.missing) or q.hypotheses.has_two_rules
)
AGREEING_RULES = SideCondition(
    "more distinct rules than labels", lambda q: bool(q.hypotheses.missing) or q.hypotheses.has_agreeing_rules
)
NO_TRAINING_ERRORS = SideCondition("no training errors", lambda q: not q.allows_errors, numeric=True)


def compression_size(question: Question) -> int:
    if not question.hypotheses.has(Compression):
        return 0
    return question.hypotheses.fact(Compression).size


def proved_part(chance: arb) -> arb:
    """The lower end of a lower bound's ball. It is safe, and spares summing a long tail to many digits."""
    return chance.lower() if chance > 0 else arb(0)


Term = Callable[[Balls, Question, "Theorem"], object]


def _number(attribute: str) -> Term:
    return lambda math, q, _: math.number(getattr(q, attribute))


def _vcdim(math: Balls, question: Question, theorem: "Theorem") -> Number:
    """The end of the proved range that is safe for the theorem."""
    hypotheses = question.hypotheses
    return math.number(hypotheses.vc_lower if theorem.lower else hypotheses.vc_upper)


# What a theorem's parameters stand for, by name.
TERMS: dict[str, Term] = {
    "m": _number("m"),
    "n": lambda math, q, _: q.m,  # m as an integer, for the growth function
    "eps": _number("eps"),
    "delta": _number("delta"),
    "train_error": _number("mistake_rate"),
    "sides": lambda math, q, _: 2 if q.guarantee == TWO_SIDED else 1,
    "size": lambda math, q, theorem: q.hypotheses.size(math, theorem.textbook),
    "log_size": lambda math, q, theorem: q.hypotheses.log_size(math, theorem.textbook),
    "vcdim": _vcdim,
    "growth": lambda math, q, _: partial(q.hypotheses.growth, math),
    "kept": lambda math, q, _: math.number(compression_size(q)),
    "kl": _number("kl"),
    "complexity": _number("complexity"),
    "is_empirical": lambda math, q, _: q.setting is Setting.EMPIRICAL_RADEMACHER,
    "most_mistakes": _number("most_mistakes"),
    "margin": _number("margin"),
    "radius": _number("radius"),
    "noise": _number("noise"),
    "width": _number("width"),
    "best_error": lambda math, q, _: None if q.best_error is None else math.number(q.best_error),
    "q": lambda math, q, _: q,  # the exact values, for floors and sums
}


@dataclass(frozen=True, eq=False, repr=False)
class Theorem:
    """A bound, with the conditions under which it holds."""

    function: Callable[..., Number]  # of a Math and then of TERMS
    title: str  # what it is, in words that a student knows
    gives: Gives
    guarantee: Guarantee
    source: str
    also_for: Sequence[Guarantee] = ()  # for which it has another form
    requires: Sequence[SideCondition] = ()
    assumes: Sequence[Assumption] = ()
    settings: Sequence[Setting] = (Setting.PLAIN,)
    outputs: Outputs = Outputs.BINARY  # the most general kind of rule that it is proved for
    statement: str | None = None  # for a theorem with sums, floors or free parameters, which only balls can read
    defines: Callable[[Question], list[str]] | None = None  # what the letters of its own stand for
    covers: str | None = None  # the algorithms that it is about, if not every learner
    runs: Callable[[Question], TheoremLearner] | None = None  # which of those it is, for the question's class
    lower: bool = False
    textbook: bool = False  # it takes the textbook's count of the class, and not the sharpest
    below_one: bool = False  # it is defined only for eps < 1
    is_sawtoothed: bool = False  # it contains floor(4 eps m)

    @cached_property
    def name(self) -> str:
        return self.function.__name__.replace("_", "-")

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        code = self.function.__code__
        return code.co_varnames[1 : code.co_argcount]

    @cached_property
    def _terms(self) -> list[Term]:
        return [TERMS[name] for name in self.parameters]

    @cached_property
    def _numeric_conditions(self) -> list[SideCondition]:
        return [condition for condition in self.requires if condition.numeric]

    @property
    def argument(self) -> list[str]:
        """The paragraphs of the docstring: the idea, or the whole proof where no source has it."""
        return [" ".join(part.split()) for part in (self.function.__doc__ or "").split("\n\n")]

    def learner(self, question: Question) -> str | None:
        """The one learner that the theorem is about, in words; None if it covers them all."""
        return self.runs(question).noun if self.runs else self.covers

    def letters(self, question: Question) -> list[str]:
        if self.defines is None or question.hypotheses.missing:
            return []
        return self.defines(question)

    def assumptions(self, question: Question) -> tuple[Assumption, ...]:
        """Those that bear on this question. With no mistake allowed, none can have been chosen afterwards."""
        return tuple(each for each in self.assumes if each is not Assumption.ERRORS_FIXED or question.allows_errors)

    def _declines_setting(self, question: Question) -> str | None:
        if question.hypotheses.outputs > self.outputs:
            return "does not cover regression" if question.is_regression else "needs two labels"
        if question.is_regression:
            if question.loss_range is None or question.loss_range[0] < 0:
                return f"needs a {option('range')} that starts at 0 or above, to clip the loss to"
            if self.lower and question.guarantee != EXCESS:
                return "covers regression only for the excess guarantee"
            return None
        setting = question.setting
        if setting in self.settings:
            return None
        if setting is Setting.PLAIN:
            return f"needs {option(self.settings[0].value)}"
        return f"does not cover {option(setting.value)}"

    def _gives_guarantee(self, question: Question) -> bool:
        if question.guarantee in IMPLIES[self.guarantee] or question.guarantee in self.also_for:
            return True
        if self.guarantee != ERROR or question.guarantee != EXCESS or question.best_error is None:
            return False
        # Where the best rule has error 0, the excess is the error. Every promise allows that case, so a lower bound
        # carries over. An upper bound does if the promise allows no other.
        return self.lower or question.best_error == 0

    def declines(self, question: Question) -> str | None:
        """Why the theorem does not apply, if it does not."""
        if reason := self._declines_setting(question):
            return reason
        if not self._gives_guarantee(question):
            remedy = option("guarantee", self.guarantee.value)
            return f"gives the {self.guarantee} guarantee, not {question.guarantee}; use {remedy}"
        unmet = [condition.text for condition in self.requires if not condition.met(question)]
        return f"needs {' and '.join(unmet)}" if unmet else None

    def bounds_gap(self, question: Question) -> bool:
        """Whether the theorem's eps is what the question's eps leaves above the training error."""
        return question.guarantee == ERROR and self.guarantee != ERROR

    def read(self, math: Balls, question: Question) -> Number:
        return self.function(math, *[term(math, question, self) for term in self._terms])

    def sides(self, math: Balls, question: Question) -> Sides:
        """Two numbers: the theorem's conclusion follows when the first is at most the second."""
        if question.is_regression:
            if self.bounds_gap(question):
                question = question._replace(guarantee=GAP, eps=question.eps - question.mistake_rate, train_error=None)
                if not question.eps > 0:
                    return FAILS
            question = question.with_unit_loss()
        if self.below_one and question.eps >= 1:
            return FAILS if self.lower else HOLDS  # no error is above 1
        if not all(condition.met(question) for condition in self._numeric_conditions):
            return FAILS
        if self.bounds_gap(question):
            question = question.at("eps", question.eps - question.mistake_rate)
            if not question.eps > 0:
                return FAILS
        value = self.read(math, question)
        target = 1 if self.gives == "ratio" else math.number(getattr(question, self.gives))
        return (target, value) if self.lower else (value, target)


class Declaration(TypedDict, total=False):
    """The fields of `Theorem` that follow its function."""

    title: Required[str]
    gives: Required[Gives]
    guarantee: Required[Guarantee]
    source: Required[str]
    also_for: Sequence[Guarantee]
    requires: Sequence[SideCondition]
    assumes: Sequence[Assumption]
    settings: Sequence[Setting]
    outputs: Outputs
    statement: str
    defines: Callable[[Question], list[str]]
    covers: str
    runs: Callable[[Question], TheoremLearner]
    lower: bool
    textbook: bool
    below_one: bool
    is_sawtoothed: bool


def theorem(**declaration: Unpack[Declaration]) -> Callable[[Callable[..., Number]], Theorem]:
    return lambda function: Theorem(function, **declaration)
