"""The kinds of reply that `bound` gives, one function for each."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from flint import fmpq

from pacbound.bounds import comparisons, planning, wording
from pacbound.bounds.answer import Bound, Reading, as_number
from pacbound.bounds.question import ERROR, Question
from pacbound.bounds.solver import Value, holds, solve
from pacbound.bounds.theorem import Theorem
from pacbound.bounds.theorems import THEOREMS, applicable, default_theorem, theorem_named
from pacbound.classes.hypotheses import Hypotheses
from pacbound.errors import PacboundError
from pacbound.exact.figures import Figure
from pacbound.exact.numbers import percent

TOO_LONG = "the answer is past the limit of 1,000 digits; choose a smaller class or a larger --eps"


class Wishes(NamedTuple):
    theorem: str | None
    digits: int
    explain: bool
    all_theorems: bool
    headline_only: bool
    notes: tuple[str, ...]


def _reply(question: Question, wishes: Wishes, theorem: Theorem | None, **fields: Any) -> Bound:
    asked = {
        "m": question.m,
        "eps": None if question.eps is None else float(question.eps) or None,
        "delta": None if question.delta is None else float(question.delta) or None,
        "errors": question.mistakes if question.m and question.train_error and question.kl is None else question.errors,
        "value": None,
    }
    name, source = (theorem.name, theorem.source) if theorem else (None, None)
    return Bound(theorem=name, source=source, guarantee=question.guarantee, notes=wishes.notes, **asked | fields)


def _chosen(question: Question, wishes: Wishes) -> Theorem:
    named = wishes.theorem and wishes.theorem != "best"
    theorem = theorem_named(wishes.theorem or "") if named else default_theorem(question)
    if reason := theorem.declines(question):
        raise PacboundError(f"{theorem.name} does not apply: it {reason}. --all lists the theorems that do")
    return theorem


def _shown(theorem: Theorem, question: Question, unknown: str, value: Value | None, wishes: Wishes) -> dict[str, Any]:
    """The fields that show the formula. Only these load sympy."""
    from pacbound.bounds import closed_form, working

    if isinstance(value, int) and question.train_error and question.kl is None:
        question = question._replace(errors=question.at("m", value).mistakes, train_error=None)
    hypotheses = question.hypotheses
    remarks = []
    if hypotheses.is_single_rule and question.guarantee == ERROR and not question.allows_errors:
        remarks.append(
            "This sizes a test that the model passes without a mistake. To measure any error to within eps, use "
            "--guarantee two-sided; to allow mistakes, --errors or --true-error."
        )
    elif hypotheses.finite and not hypotheses.family:
        remarks.append("The size counts candidate rules, not examples.")
    formula, latex = closed_form.solution(theorem, question, unknown, numbers=value is None)
    return {
        "formula": formula,
        "latex": latex,
        "working": working.working(theorem, question, unknown, value),
        "explanation": working.explanation(theorem, question, unknown, value) if wishes.explain else (),
        "efficiency": wording.efficiency(hypotheses),
        "remarks": tuple(remarks),
    }


def _headline(theorem: Theorem, question: Question, unknown: str, value: Value) -> str:
    if unknown == "m":
        verb = "is" if value == 1 else "are"
        return f"{wording.plural(value, 'example')} {verb} {'needed in the worst case' if theorem.lower else 'enough'}."
    what = {"error": "true error", "excess": "excess error"}.get(question.guarantee, "gap")
    what = "chance of failure" if unknown == "delta" else what
    return (
        f"No learner can promise to keep the {what} below {value}."
        if theorem.lower
        else f"The {what} is at most {value}."
    )


def number(question: Question, unknown: str, wishes: Wishes) -> Bound:
    theorem, digits = _chosen(question, wishes), wishes.digits
    wants_best = wishes.theorem == "best"
    tightest = comparisons.tightest(question, unknown, digits) if wants_best or not wishes.headline_only else None
    theorem, value = tightest if wants_best and tightest else (theorem, solve(theorem, question, unknown, digits))
    if value is None:
        raise PacboundError(f"{theorem.name} rules nothing out here; lower --delta" if theorem.lower else TOO_LONG)
    vacuous = isinstance(value, Figure) and value.decade() >= 0
    as_json = as_number(value, not theorem.lower)
    headline = _headline(theorem, question, unknown, value)
    statement = headline if wishes.headline_only else wording.guarantee_in_words(theorem, question, unknown, value)
    fields: dict[str, Any] = {
        "value": as_json,
        unknown: value if unknown == "m" else as_json,
        "headline": headline,
        "statement": statement,
    }
    if vacuous:
        fields["headline"] = f"The bound is vacuous: {unknown} = {value}."
        fields["statement"] = f"A bound of 1 or more on {unknown} says nothing."
    if not wishes.headline_only:
        if vacuous:
            below_one = question.at(unknown, 1 - fmpq(1, 10**digits))._replace(m=None)
            fields["m_not_vacuous"] = useful = solve(theorem, below_one, "m")
            fields["statement"] += f" It falls below 1 at m = {useful}." if useful else ""
        fields |= _shown(theorem, question, unknown, value, wishes) | {
            "tightest": tightest and Reading.of(*tightest),
            "necessary": comparisons.necessary(question, unknown, digits),
            "one_algorithm": tightest and comparisons.one_algorithm(question, unknown, digits, tightest[1]),
            "alternatives": comparisons.alternatives(question, unknown, digits) if not wishes.theorem else (),
        }
    if wishes.all_theorems:
        fields["theorems"] = comparisons.every_theorem(question, unknown, digits)
    answered = question.at("m", value) if unknown == "m" and question.train_error else question
    return _reply(answered, wishes, theorem, solved_for=unknown, value_text=str(value), vacuous=vacuous, **fields)


def symbolic(question: Question, unknown: str, wishes: Wishes) -> Bound:
    from pacbound.bounds.closed_form import solution
    from pacbound.exact.symbols import as_prose

    if wishes.theorem == "best":
        raise PacboundError(
            "--theorem best compares numbers; give the class's -d and -k, and two of -m, --eps, --delta"
        )

    def reading(theorem: Theorem) -> Reading:
        if reason := theorem.declines(question):
            return Reading(theorem.name, None, None, "does not apply", reason)
        text = solution(theorem, question, unknown, numbers=True)[0]
        return replace(Reading.of(theorem, 0, theorem.learner(question)), value=None, value_text=text)

    theorem = _chosen(question, wishes)
    fields = _shown(theorem, question, unknown, None, wishes)
    text = fields["formula"]
    return _reply(
        question,
        wishes,
        theorem,
        solved_for=unknown,
        value_text=text,
        headline=as_prose(text if ">=" in text else f"{unknown} >= {text}"),
        statement=wording.guarantee_in_words(theorem, question, unknown),
        theorems=tuple(map(reading, THEOREMS.values())) if wishes.all_theorems else (),
        **fields,
    )


def unlearnable(question: Question, unknown: str | None, wishes: Wishes) -> Bound:
    return _reply(
        question,
        wishes,
        None,
        solved_for=unknown or "check",
        holds=None if unknown else False,
        value_text=wording.NOT_LEARNABLE,
        vacuous=True,
        headline=f"This class is {wording.NOT_LEARNABLE}.",
        statement=wording.not_learnable(question.hypotheses),
    )


def check(question: Question, wishes: Wishes) -> Bound:
    first = _chosen(question, wishes)
    if first.lower:
        raise PacboundError(f"{first.name} is a lower bound and proves no guarantee; leave out -m to see its number")
    others = applicable(question) if wishes.theorem in (None, "best") else []
    proof = next((each for each in (first, *others) if holds(each, question)), None)
    fields: dict[str, Any] = {}
    if not wishes.headline_only:
        counted = (
            question
            if question.kl is not None or not question.train_error
            else question._replace(errors=question.mistakes, train_error=None)
        )
        with suppress(PacboundError):  # the m that would be enough is an aside, and there may be none
            needed = number(counted._replace(m=None), "m", wishes._replace(theorem=(proof or first).name))
            kept = ("formula", "latex", "working", "explanation", "tightest", "necessary")
            fields = {name: getattr(needed, name) for name in kept}
    if proof:
        statement = wording.guarantee_in_words(proof, question)
    elif any(holds(each, question) for each in applicable(question, lower=True)):
        statement = f"{question.m} examples are too few for any learner, in the worst case."
    else:
        statement = f"{'No theorem here proves' if others else f'{first.name} does not prove'} it for m = {question.m}."
    return _reply(
        question,
        wishes,
        proof,
        solved_for="check",
        holds=proof is not None,
        value_text="proved" if proof else "not proved",
        headline=f"Proved, by {proof.name}." if proof else "Not proved.",
        statement=statement,
        theorems=comparisons.every_theorem(question, None, wishes.digits) if wishes.all_theorems else (),
        **fields,
    )


def affordable(question: Question, wishes: Wishes) -> Bound:
    def covering(hypotheses: Hypotheses) -> list[Theorem]:
        asked = question._replace(hypotheses=hypotheses)
        if wishes.theorem == "best":
            return [each for each in applicable(asked) if hypotheses.finite != ("growth" in each.parameters)]
        theorem = theorem_named(wishes.theorem) if wishes.theorem else default_theorem(asked)
        return [] if theorem.declines(asked) or theorem.lower or theorem.covers else [theorem]

    by_size, by_dimension = covering(planning.of_bits(Figure(1, 0))), covering(Hypotheses(vc=1))
    if not by_size + by_dimension:
        raise PacboundError(f"{wishes.theorem} cannot size a class for this guarantee; leave out --theorem")
    sizes = [(bits, each) for each in by_size if (bits := planning.most_bits(each, question, wishes.digits))]
    dimensions = [planning.largest_dimension(each, question) for each in by_dimension]
    bits, theorem = max(sizes, key=lambda pair: pair[0].key(), default=(None, (by_size + by_dimension)[0]))
    vcdim = max((each for each in dimensions if each is not None), default=None)
    found = [f"up to 2^{bits} rules"] * (bits is not None) + [f"a VC dimension of {vcdim}"] * (vcdim is not None)
    most_bits = None if bits is None else bits.double(up=False)
    return _reply(
        question,
        wishes,
        theorem,
        solved_for="class",
        value=most_bits,
        value_text="none" if bits is None else str(bits),
        vacuous=not found,
        max_log2_size=most_bits,
        max_vcdim=vcdim,
        headline=f"{question.m} examples afford {', or '.join(found) or 'no class, not even one rule'}.",
        statement=wording.guarantee_in_words(theorem, question) if found else "Raise -m, --eps or --delta.",
    )


def test_plan(question: Question, true_error: fmpq, power: fmpq, wishes: Wishes) -> Bound:
    m, allowed = planning.plan_test(question, true_error, power)
    planned, theorem = question._replace(m=m, errors=allowed), theorem_named("binomial")
    return _reply(
        planned,
        wishes,
        theorem,
        solved_for="m",
        value=as_number(m),
        value_text=str(m),
        errors_allowed=allowed,
        headline=f"Test on {wording.plural(m, 'example')}, and allow {wording.plural(allowed, 'mistake')}.",
        statement=f"{wording.guarantee_in_words(theorem, planned)} A model with true error {percent(true_error)} "
        f"passes this test with probability at least {percent(power)}.",
        **{} if wishes.headline_only else _shown(theorem, planned._replace(m=None), "m", m, wishes) | {"remarks": ()},
    )
