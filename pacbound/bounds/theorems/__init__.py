"""The catalogue of theorems. Among equals, the one listed first is reported."""

from pacbound.bounds.question import ERROR, EXCESS, GAP, Question
from pacbound.bounds.theorem import Theorem
from pacbound.bounds.theorems import algorithms, consistent, finite, lower, pac_bayes, uniform
from pacbound.errors import unknown

THEOREMS: dict[str, Theorem] = {
    each.name: each
    for module in (finite, consistent, uniform, algorithms, pac_bayes, lower)
    for each in module.THEOREMS
}


def theorem_named(name: str) -> Theorem:
    found = THEOREMS.get(name.strip().lower())
    if found is None:
        raise unknown("theorem", name, [*THEOREMS, "best"], "`pacbound list theorems` names them all")
    return found


def default_theorem(question: Question) -> Theorem:
    """The commonest textbook theorem. Scripts rely on its number, so this choice never changes."""
    is_finite, has_vcdim = question.hypotheses.finite, question.hypotheses.has_vcdim
    if question.kl is not None:
        return pac_bayes.pac_bayes_kl
    if question.errors is not None or question.train_error is not None:
        return finite.binomial if is_finite else consistent.hypergeometric
    if question.guarantee == ERROR:
        return finite.blumer if is_finite else consistent.behw if has_vcdim else consistent.behw_growth
    if question.guarantee == EXCESS:
        return finite.erm if is_finite else uniform.vc_erm if has_vcdim else uniform.erm_growth
    return finite.hoeffding if is_finite else uniform.vapnik if question.guarantee == GAP else uniform.vc


def applicable(question: Question, lower: bool = False) -> list[Theorem]:
    """The upper bounds, or the lower, that apply to the question and to every learner."""
    return [
        each for each in THEOREMS.values() if each.lower == lower and not each.covers and not each.declines(question)
    ]
