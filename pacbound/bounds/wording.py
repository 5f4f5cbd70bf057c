"""A guarantee in plain words."""

from flint import fmpq

from pacbound.bounds.question import ERROR, EXCESS, GAP, Question
from pacbound.bounds.theorem import Theorem
from pacbound.classes.hypotheses import Hypotheses
from pacbound.exact.figures import Figure
from pacbound.exact.numbers import percent

Quantity = fmpq | Figure | int | None
NOT_LEARNABLE = "not PAC learnable"


def not_learnable(hypotheses: Hypotheses) -> str:
    cause = "A class that reaches 2^n labellings has" if hypotheses.growth_formula else "The class has"
    return f"{cause} infinite VC dimension: whatever the number of examples, every learner fails on some distribution."


def plural(count: object, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _rate(value: Quantity, name: str) -> str:
    return name if value is None else percent(fmpq(value) if isinstance(value, int) else value)


def confidence(delta: Quantity) -> str:
    if delta is None:
        return "1 - delta"
    if isinstance(delta, Figure) and delta.decade() >= -4:
        delta = delta.rational() if delta.decade() < 0 else fmpq(1)
    if isinstance(delta, fmpq) and delta >= fmpq(1, 10**6):
        return percent(1 - delta)
    return f"1 - {delta if isinstance(delta, Figure) else _rate(delta, '').replace('%', '/100')}"


def guarantee_in_words(theorem: Theorem, question: Question, unknown: str = "", value: Quantity = None) -> str:
    values: dict[str, Quantity] = {"m": question.m, "eps": question.eps, "delta": question.delta, unknown: value}
    m, noun = values["m"], question.hypotheses.noun
    examples, eps = plural("m" if m is None else m, "independent example"), _rate(values["eps"], "eps")
    chance = f"probability at least {confidence(values['delta'])}"
    if theorem.lower:
        error = "true error" if question.guarantee == ERROR else "excess error"
        fewer = "fewer than " if unknown == "m" else ""
        promise = (
            f"{'below' if unknown == 'eps' else 'at most'} {eps} with probability "
            f"{'above' if unknown == 'delta' else 'at least'} {confidence(values['delta'])}"
        )
        return f"From {fewer}{examples}, no learner can promise {error} {promise} for every {noun}."
    if question.kl is not None:
        trained = _rate(question.train_error, "") if question.errors is None else f"{question.errors}/{m or 'm'}"
        return (
            f"With {chance}, a randomised predictor with training error {trained} on {examples} has true error "
            f"at most {eps}, if its prior was fixed before the sample was seen."
        )
    if learner := theorem.learner(question):
        return (
            f"With {chance}, {learner} has true error at most {eps} after {examples}, if some {noun} has true "
            "error 0. This says nothing of other learners."
        )
    rules = "one rule, fixed beforehand," if question.hypotheses.is_single_rule else f"every {noun}"
    if question.guarantee == ERROR:
        fits = "fits"
        if question.errors or (question.train_error and m):
            fits = f"makes at most {plural(question.at('m', m).mistakes, 'mistake')} on"
        elif question.train_error:
            fits = f"errs on at most {percent(question.train_error)} of"
        return f"With {chance}, {rules} that {fits} {examples} has true error at most {eps}."
    if question.guarantee == EXCESS:
        return (
            f"With {chance}, any {noun} with the fewest mistakes on {examples} has true error within {eps} of the "
            "best in the class."
        )
    distance = f"at most {eps} above" if question.guarantee == GAP else f"within {eps} of"
    return f"With {chance}, {rules} has true error {distance} its training error on {examples}."


def efficiency(hypotheses: Hypotheses) -> str | None:
    """Whether a named class is efficiently PAC learnable, when some rule of it fits the labels."""
    family = hypotheses.family
    if not family or hypotheses.unlearnable:
        return None
    in_d = "" if family.parameters in ((), ("k",)) else ", and in d" if family.polynomial_in_d else ", but not in d"
    fixed_k = " for a fixed k" if family.parameters == ("d", "k") else ""
    verdict = "Efficiently PAC learnable" if family.efficient else "PAC learnable, but not efficiently"
    return (
        f"{verdict}: m is polynomial in 1/eps and 1/delta{in_d}{fixed_k}. Finding a rule that fits "
        f"{family.learning_time}."
    )
