"""What stands beside an answer from `bound`: the bracket, the assumptions, and whether learning is efficient."""

from typing import TYPE_CHECKING

from pacbound.bounds.question import ERROR, Question, Setting
from pacbound.bounds.solver import Value
from pacbound.bounds.theorem import Assumption, Theorem
from pacbound.bounds.theorems import THEOREMS
from pacbound.classes.names import ASK_FORECAST
from pacbound.report.sentences.bound import guarantee_in_words
from pacbound.spelling import option

if TYPE_CHECKING:
    from pacbound.bounds.bracket import Bracket
    from pacbound.bounds.textbooks import Textbook

MIN_IMPRACTICAL_EXAMPLES = 10**6
MIN_LARGE_NETWORK = 100  # in VC dimension
ONE_LEARNER_ASSUMES = "The number for one learner assumes that some rule of the class has true error 0."
_ASSUMED = {
    Assumption.PERFECT_RULE: "The bound for that learner assumes that some rule of the class has true error 0.",
    Assumption.ERRORS_FIXED: "The number of training mistakes must be fixed before the sample is seen.",
    Assumption.REAL_FEATURES: "The worst case needs real features of unlimited precision.",
}


def bracket(question: Question, found: "Bracket") -> tuple[str, ...]:
    """The bracket in a sentence, and then what its two ends assume."""
    lower, upper = THEOREMS[found.needed_by], THEOREMS[found.enough_by]
    who = found.learner or "every learner that this guarantee covers"
    if found.needed == found.enough:
        said = [f"In the worst case the best learner needs exactly {found.needed}, and that is enough for {who}."]
    else:
        said = [
            f"In the worst case the best learner needs between {found.needed} and {found.enough} examples, a factor "
            f"of {found.rounded_ratio}; {found.enough} are enough for {who}."
        ]
    said += [_ASSUMED[each] for each in upper.assumptions(question)]
    if upper.runs and not upper.runs(question).is_proper:
        said.append("That learner's rule may lie outside the class.")
    said += [_ASSUMED[each] for each in lower.assumptions(question)]
    if question.allows_errors:
        said.append("The lower end is for data without noise, so allowing mistakes widens the bracket.")
    if question.hypotheses.is_known_by_dimension:
        said.append(
            "Classes of one VC dimension differ too much for a narrow bracket; a named class can have a closer one."
        )
    return tuple(dict.fromkeys(said))


def tighter_proof(theorem: Theorem, question: Question, unknown: str, value: Value, in_full: bool) -> tuple[str, ...]:
    """`in_full` adds its guarantee, for an answer that states none of its own."""
    said = [f"The tightest proof gives {unknown} = {value}, by {theorem.title}."]
    if in_full:
        said.append(guarantee_in_words(theorem, question, unknown, value))
    return (*said, *assumptions(theorem, question))


def for_one_learner(learner: str | None, unknown: str, value: str | None) -> str:
    return f"For {learner}, {unknown} = {value}."


def lower_bound(unknown: str, value: str | None, caveat: str | None) -> str:
    ending = f", {caveat}." if caveat else "."
    if unknown == "m":
        return f"In the worst case every learner needs {value} examples{ending}"
    return f"No learner can promise {unknown} below {value}{ending}"


def _likely_misreading(question: Question) -> str | None:
    """What a reader of this kind of question is likely to get wrong."""
    hypotheses = question.hypotheses
    if question.noise is not None:
        return (
            "Here eps is the error against the true labels. Against the noisy ones, as simulate counts it, an error "
            "of eps becomes eta + eps (1 - 2 eta)."
        )
    if question.complexity is not None:
        return "The complexity is that of the rules as +-1 valued functions, and belongs to this m alone."
    if question.is_regression:
        return (
            "The loss is the absolute or squared error, clipped to the range. The rule that minimises it is not the "
            "one that least squares finds."
        )
    is_test = hypotheses.is_single_rule and question.setting is Setting.PLAIN
    if is_test and question.guarantee == ERROR and not question.allows_errors:
        return (
            "This sizes a test that the model passes without a mistake. To measure any error to within eps, use "
            f"{option('guarantee', 'two-sided')}; to allow mistakes, {option('errors')} or {option('true_error')}."
        )
    if hypotheses.finite and not hypotheses.family and not hypotheses.is_single_rule:
        return "The size counts candidate rules, not examples."
    return None


def _is_impractical(question: Question, value: Value | None) -> bool:
    hypotheses = question.hypotheses
    if hypotheses.family and hypotheses.family.name == "network" and hypotheses.vc_upper >= MIN_LARGE_NETWORK:
        return True
    return isinstance(value, int) and value >= MIN_IMPRACTICAL_EXAMPLES and not hypotheses.is_single_rule


def assumptions(theorem: Theorem, question: Question) -> tuple[str, ...]:
    """Those that the guarantee in words has not stated already."""
    said = [_ASSUMED[each] for each in theorem.assumptions(question) if each is not Assumption.PERFECT_RULE]
    if question.best_error is not None:
        said.append("The bound on the best rule's error is assumed, and may not be read off the training data.")
    return tuple(said)


def remarks(theorem: Theorem, question: Question, value: Value | None, book: "Textbook | None") -> tuple[str, ...]:
    said = [*assumptions(theorem, question), _likely_misreading(question)]
    if book:
        said.append(f"The book writes {book.notation}.")
    elif _is_impractical(question, value):
        said.append(f"This is the worst case over all problems, and real ones usually need far less. {ASK_FORECAST}.")
    return tuple(filter(None, said))


def efficiency(question: Question) -> str | None:
    """Whether a named class is efficiently PAC learnable, with the labels that the question allows."""
    family, found = question.hypotheses.family, question.efficiency
    if family is None or found is None or question.hypotheses.unlearnable:
        return None
    polynomial = "m is polynomial in 1/eps and 1/delta"
    if family.parameters not in ((), ("k",)):
        polynomial += ", and in d" if found.polynomial_in_d else ", but not in d"
    if family.parameters == ("d", "k"):
        polynomial += " for a fixed k"
    if question.is_regression:
        task = "Finding a rule with the least loss"
    elif question.has_noise:
        task = "With noisy labels, finding a rule with the fewest mistakes"
    else:
        task = "Finding a rule that fits"
    return f"{found.verdict}: {polynomial}. {task} {found.time}."
