"""What a theorem declares, and how it is put to a question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

from pacbound.bounds.question import ERROR, EXCESS, GAP, TWO_SIDED, Question
from pacbound.classes.family import Compression
from pacbound.exact.balls import Balls, Number
from pacbound.exact.search import Sides

FAILS: Sides = (1, 0)
# A two-sided bound also bounds the gap, and a gap bound bounds the error by the training error plus the gap.
IMPLIES = {ERROR: (ERROR,), EXCESS: (EXCESS,), GAP: (GAP, ERROR), TWO_SIDED: (TWO_SIDED, GAP, ERROR)}


class Condition(NamedTuple):
    text: str
    met: Callable[[Question], object]
    numeric: bool = False  # it reads m, eps or delta, so each value that a search tries must meet it


def compression_of(question: Question) -> Compression | None:
    return question.hypotheses.family.compression if question.hypotheses.family else None


def compression_size(question: Question) -> int:
    compression = compression_of(question)
    return compression.size(question.hypotheses.shape) if compression else 0


FINITE = Condition("a finite class", lambda q: q.hypotheses.finite)
VC_DIMENSION = Condition("a finite VC dimension", lambda q: q.hypotheses.has_vcdim)
GROWTH = Condition("a bound on the growth function", lambda q: not q.hypotheses.unlearnable)
NO_TRAINING_ERRORS = Condition("no training errors", lambda q: not q.allows_errors, numeric=True)

# What a theorem's parameters stand for, by name.
TERMS: dict[str, Callable[[Balls, Question, "Theorem"], Any]] = {
    "m": lambda math, q, _: math.number(q.m),
    "eps": lambda math, q, _: math.number(q.eps),
    "delta": lambda math, q, _: math.number(q.delta),
    "size": lambda math, q, theorem: q.hypotheses.size(math, theorem.textbook),
    "log_size": lambda math, q, theorem: q.hypotheses.log_size(math, theorem.textbook),
    "vcdim": lambda math, q, theorem: math.number(q.hypotheses.vc_lower if theorem.lower else q.hypotheses.vc_upper),
    "growth": lambda math, q, _: partial(q.hypotheses.growth, math),
    "n": lambda math, q, _: q.m,  # m as an integer, for the growth function
    "sides": lambda math, q, _: 1 + (q.guarantee == TWO_SIDED),
    "train_error": lambda math, q, _: math.number(q.mistake_rate),
    "kl": lambda math, q, _: math.number(q.kl),
    "kept": lambda math, q, _: math.number(compression_size(q)),
    "q": lambda math, q, _: q,  # the exact values, for floors and sums
}


@dataclass(frozen=True)
class Theorem:
    function: Callable[..., Any]
    gives: str  # m, eps or delta; or "ratio", for a number that must be at most 1
    guarantee: str
    source: str
    requires: Sequence[Condition] = ()
    statement: str | None = None  # for a theorem with sums or floors, which only balls can read
    covers: str | None = None  # the one algorithm that it is about, if not every learner
    lower: bool = False
    textbook: bool = False  # it takes the textbook's count of the class, and not the sharpest
    below_one: bool = False  # it is defined only for eps < 1
    toothed: bool = False  # it contains floor(4 eps m)

    @cached_property
    def name(self) -> str:
        return self.function.__name__.replace("_", "-")

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return self.function.__code__.co_varnames[1 : self.function.__code__.co_argcount]

    @cached_property
    def _numeric_conditions(self) -> list[Condition]:
        return [condition for condition in self.requires if condition.numeric]

    @property
    def argument(self) -> list[str]:
        """The paragraphs of the docstring: the idea, or the whole proof where no source has it."""
        return [" ".join(part.split()) for part in (self.function.__doc__ or "").split("\n\n")]

    def learner(self, question: Question) -> str | None:
        compression = compression_of(question)
        return compression.algorithm if compression and "kept" in self.parameters else self.covers

    def declines(self, question: Question) -> str | None:
        """Why the theorem does not apply, if it does not."""
        if ("kl" in self.parameters) != (question.kl is not None):
            return "needs --kl" if question.kl is None else "is not a PAC-Bayes bound; leave out --kl"
        if question.guarantee not in IMPLIES[self.guarantee]:
            return f"gives the {self.guarantee} guarantee, not {question.guarantee}; use --guarantee {self.guarantee}"
        unmet = [condition.text for condition in self.requires if not condition.met(question)]
        return f"needs {' and '.join(unmet)}" if unmet else None

    def bounds_gap(self, question: Question) -> bool:
        """Whether the theorem's eps is what the question's eps leaves above the training error."""
        return question.guarantee == ERROR and self.guarantee != ERROR

    def read(self, math: Balls, question: Question) -> Number:
        return self.function(math, *[TERMS[name](math, question, self) for name in self.parameters])

    def sides(self, math: Balls, question: Question) -> Sides:
        """Two numbers: the theorem's conclusion follows when the first is at most the second."""
        if self.below_one and question.eps >= 1:
            return FAILS if self.lower else (0, 1)
        if not all(condition.met(question) for condition in self._numeric_conditions):
            return FAILS
        if self.bounds_gap(question):
            question = question._replace(eps=question.eps - question.mistake_rate)
            if not question.eps > 0:
                return FAILS
        value = self.read(math, question)
        target = 1 if self.gives == "ratio" else math.number(getattr(question, self.gives))
        return (target, value) if self.lower else (value, target)


def theorem(**declaration: Any) -> Callable[[Callable[..., Any]], Theorem]:
    return partial(Theorem, **declaration)
