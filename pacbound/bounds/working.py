"""The working behind an answer, with the user's numbers in it."""

from collections.abc import Callable

from pacbound.bounds import closed_form
from pacbound.bounds.question import Question
from pacbound.bounds.solver import Value, filled, holds
from pacbound.bounds.theorem import FAILS, Theorem, compression_size
from pacbound.exact.balls import Balls, Number
from pacbound.exact.numbers import spell
from pacbound.exact.search import compare, rounded
from pacbound.exact.symbols import as_prose, as_text, symbol


def _figure(compute: Callable[[Balls], Number], question: Question, up: bool = True) -> str:
    return str(rounded(compute, up=up, bits=(question.m or 0).bit_length()))


def _size(theorem: Theorem, question: Question) -> str:
    hypotheses, family = question.hypotheses, question.hypotheses.family
    if not closed_form.uses_textbook_count(theorem, hypotheses):
        return f"H <= {_figure(hypotheses.size, question)}, the sharpest proved count"
    helper = f", where {family.helper[0]} is {family.helper[1]}" if family and family.helper else ""
    capped = ", for k <= d" if family and family.k_capped_at_d and hypotheses.missing else ""
    return f"H = {hypotheses.size_text}{helper}{capped}"


def _dimension(theorem: Theorem, question: Question) -> str:
    hypotheses = question.hypotheses
    if hypotheses.family and hypotheses.missing:
        return f"VC dimension v: {hypotheses.family.vc_text}"
    relation = "=" if hypotheses.vc_lower == hypotheses.vc_upper else ">=" if theorem.lower else "<="
    return f"v {relation} {hypotheses.vc_lower if theorem.lower else hypotheses.vc_upper}"


def symbols(theorem: Theorem, question: Question) -> list[str]:
    """What the letters in the theorem stand for in this question."""
    hypotheses, used = question.hypotheses, set(theorem.parameters)
    found = [_size(theorem, question)] if used & {"size", "log_size"} else []
    if "growth" in used and hypotheses.growth_formula:
        found.append(f"G(n) = {hypotheses.growth_formula.text}")
    elif "growth" in used:
        own = hypotheses.family.growth_text if hypotheses.family else "Sauer's bound"
        found.append(f"G(n): {own}{', or the size if less' * hypotheses.finite}")
    if hypotheses.has_vcdim and (used & {"vcdim", "growth"} or theorem.name == "hard-instance"):
        found.append(_dimension(theorem, question))
    if "kept" in used:
        found.append("s: the examples kept" if hypotheses.missing else f"s = {compression_size(question)}")
    if question.kl is not None:
        found.append(f"KL = {spell(question.kl)}")
    if question.m and (question.errors is not None or question.train_error is not None):
        count = f"k = {question.mistakes}, " * (question.kl is None)
        found.append(f"{count}T = {spell(question.mistake_rate)}")
    return found


def working(theorem: Theorem, question: Question, unknown: str, value: Value | None) -> tuple[str, ...]:
    answered = question if value is None else filled(question, unknown, value)
    lines = [closed_form.statement(theorem, question), *(f"  {each}" for each in symbols(theorem, answered))]
    if value is None and theorem.lower:
        lines += [f"  for {each.text}" for each in theorem.requires]
    if value is None or theorem.statement:
        return tuple(lines)
    if not theorem.lower and not holds(theorem, answered):
        return (*lines, f"No {unknown} satisfies this.")
    if theorem.lower and unknown != "m" and any(each.numeric for each in theorem.requires):
        return (*lines, *(f"  for {each.text}" for each in theorem.requires if each.numeric))
    form = closed_form.applied(theorem, question, unknown, numbers=True)
    if form.left != symbol(unknown) or form.right.has(form.left):
        return (*lines, f"{form.prose()} from {unknown} = {value}")
    result = f" = {value}" if unknown != "m" else f", so m = {value}"
    if theorem.gives == unknown == "m" and not question.allows_errors:
        result = f" = {_figure(lambda math: theorem.read(math, question), question, not theorem.lower)}"
    return (*lines, f"{unknown} >= {as_prose(as_text(form.right))}{result}")


def _blumer_steps(theorem: Theorem, q: Question) -> list[str]:
    eps, size = spell(q.eps), q.hypotheses.size_text

    def log_size(math: Balls) -> Number:
        return q.hypotheses.log_size(math, theorem.textbook)

    def survival(math: Balls) -> Number:
        return math.exp(math.number(-q.eps * q.m))

    return [
        f"One bad rule, with true error above {eps}, fits all {q.m} examples with probability at most "
        f"(1-eps)^m <= exp(-eps m) = exp(-{eps} * {q.m}) = {_figure(survival, q)}.",
        f"By the union bound, one of the {size} rules does so with probability at most H exp(-eps m) = "
        f"{_figure(lambda math: math.exp(log_size(math)) * survival(math), q)}.",
        "Solve H exp(-eps m) <= delta: m >= (ln H + ln(1/delta))/eps = "
        f"({_figure(log_size, q)} + {_figure(lambda math: -math.log(math.number(q.delta)), q)})/{eps}.",
        "The same in base 2: m >= (ln 2)(lg H + lg(1/delta))/eps, with lg H = "
        f"{_figure(lambda math: math.lg(q.hypotheses.size(math, theorem.textbook)), q)} bits and lg(1/delta) = "
        f"{_figure(lambda math: -math.lg(math.number(q.delta)), q)}. Writing 0.69 for ln 2 gives too few.",
    ]


def _check(theorem: Theorem, question: Question) -> str:
    def sides(math: Balls) -> tuple[Number, Number]:
        return theorem.sides(math, question)

    verdict = compare(sides, question.m.bit_length(), readings=1)
    if (verdict.left, verdict.right) == FAILS or theorem.gives == "ratio" or (theorem.below_one and question.eps >= 1):
        return f"At m = {question.m} it {'holds' if compare(sides, question.m.bit_length()).holds else 'fails'}."
    figure = _figure(lambda math: sides(math)[theorem.lower], question, not theorem.lower)
    name = "eps - T" if theorem.gives == "eps" and theorem.bounds_gap(question) else theorem.gives
    return f"At m = {question.m} the theorem asks for {name} >= {figure}."


def explanation(theorem: Theorem, question: Question, unknown: str, value: Value | None) -> tuple[str, ...]:
    conditions = ["independent examples", "a class fixed before they are seen"]
    steps = [f"It needs {'; '.join(conditions + [each.text for each in theorem.requires])}."]
    if value is None:
        return (*steps, *theorem.argument)
    answered = filled(question, unknown, value)
    if theorem.name == "blumer" and answered.delta < 1:
        return (*steps, *_blumer_steps(theorem, answered))
    steps += [*theorem.argument, _check(theorem, answered)]
    if isinstance(value, int) and value > 1 + (question.errors or 0):
        steps.append(_check(theorem, question.at("m", value - 1)))
    return tuple(steps)
