"""The numbers that stand beside a headline: tighter proofs, lower bounds and other courses' conventions."""

from pacbound.bounds.answer import Reading
from pacbound.bounds.question import ERROR, EXCESS, GAP, TWO_SIDED, Question
from pacbound.bounds.solver import Value, best, holds, order, solve
from pacbound.bounds.theorem import Theorem
from pacbound.bounds.theorems import THEOREMS, applicable, default_theorem
from pacbound.classes import described


def tightest(question: Question, unknown: str, digits: int) -> tuple[Theorem, Value] | None:
    return best(applicable(question), question, unknown, digits)


def necessary(question: Question, unknown: str, digits: int) -> Reading | None:
    # The strongest bound is listed last, and trying it first spares solving the others.
    found = best(reversed(applicable(question, lower=True)), question, unknown, digits)
    return found and Reading.of(*found, "even without noise" if question.errors or question.train_error else None)


def one_algorithm(question: Question, unknown: str, digits: int, to_beat: Value) -> Reading | None:
    theorems = [each for each in THEOREMS.values() if each.covers and not each.declines(question)]
    found = best(theorems, question, unknown, digits)
    return Reading.of(*found, found[0].learner(question)) if found and order(found[1]) < order(to_beat) else None


def alternatives(question: Question, unknown: str, digits: int) -> tuple[Reading, ...]:
    """What other courses would answer, each with the flags that give it."""
    hypotheses, others = question.hypotheses, []
    if question.errors or question.train_error or question.kl is not None:
        return ()
    gap, two_sided = question._replace(guarantee=GAP), question._replace(guarantee=TWO_SIDED, errors=None)
    if question.guarantee == EXCESS:
        others.append((default_theorem(gap), gap, "--guarantee gap"))
    if question.guarantee == EXCESS or (question.guarantee == ERROR and hypotheses.is_single_rule):
        others.append((default_theorem(two_sided), two_sided, "--guarantee two-sided"))
    if hypotheses.has_vcdim and not hypotheses.finite and question.guarantee != EXCESS:
        if question.guarantee == ERROR:
            others.append((THEOREMS["mitchell"], question, "--theorem mitchell"))
        if hypotheses.vc_upper < 10**100:
            growth = f"n^{hypotheses.vc_upper}+1"
            polynomial = two_sided._replace(hypotheses=described(None, None, None, growth))
            others.append((THEOREMS["vc"], polynomial, f"--growth {growth} --guarantee two-sided"))
    values = ((theorem, solve(theorem, asked, unknown, digits), flags) for theorem, asked, flags in others)
    return tuple(Reading.of(theorem, value, flags) for theorem, value, flags in values if value is not None)


def every_theorem(question: Question, unknown: str | None, digits: int) -> tuple[Reading, ...]:
    """Each theorem's answer, or its reason for giving none. With no unknown, its verdict on all three values."""

    def reading(theorem: Theorem) -> Reading:
        if reason := theorem.declines(question):
            return Reading(theorem.name, None, None, "does not apply", reason)
        if unknown is None:
            verdicts = ("not ruled out", "ruled out") if theorem.lower else ("not proved", "proved")
            kind = Reading.of(theorem, 0).kind
            return Reading(theorem.name, None, verdicts[holds(theorem, question)], kind, theorem.learner(question))
        value = solve(theorem, question, unknown, digits)
        if value is None:
            reason = "rules nothing out here" if theorem.lower else "needs more than 10^1000 examples"
            return Reading(theorem.name, None, None, "does not apply", reason)
        return Reading.of(theorem, value, theorem.learner(question))

    return tuple(map(reading, THEOREMS.values()))
