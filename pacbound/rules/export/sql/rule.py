"""The rule itself, as a CASE over the values that were read.

A missing value is NULL. No condition is negated as a whole, so a comparison with NULL acts as false throughout.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import count
from math import lcm

from pacbound.data.numbers import INFINITY
from pacbound.data.schema import ColumnKind
from pacbound.errors import PacboundError
from pacbound.rules.conditions import Literal, in_units
from pacbound.rules.export.comments import comment, common_remarks
from pacbound.rules.export.loaders import NamedCategories, constants
from pacbound.rules.export.missing import MissingValues
from pacbound.rules.export.sql.categories import LOOKALIKES, CategoryReader, read_boolean
from pacbound.rules.export.sql.dates import read_date
from pacbound.rules.export.sql.dialects import SqlDialect
from pacbound.rules.export.sql.numbers import read_number
from pacbound.rules.export.sql.steps import (
    ALWAYS,
    ColumnSteps,
    Step,
    all_of,
    any_of,
    compared,
    flag,
    merged,
    number,
    sum_of,
    with_clause,
)
from pacbound.rules.linear import TIE, Linear, is_number
from pacbound.rules.model import Model
from pacbound.rules.regression import RegressionFormula, RegressionTree, Summand
from pacbound.rules.rules import DecisionList, Formula, Halfspace, Lookup, Parity, Term, Tree, Value

MAX_TERM = 1e150  # a larger term could overflow a sum, which engines treat in different ways
DECISIVE_TERM = 1e200  # outweighs any number of those, and stands for a still larger one
ROUNDING = 1e-12  # bounds the error of a sum in floating point, relative to the sum of its terms' sizes
SHORT_DECIMALS = 10**4  # a value that is a whole number of these parts adds up exactly enough to show a tie
MAX_QUOTED = 600  # characters of a rule that the opening comment repeats

Case = tuple[str, str]  # a condition, and the answer where it is the first that holds


class _RuleWriter:
    """`values` names each column's value. `totals` gathers the sums that the cases use, and `weighed` their terms."""

    def __init__(self, model: Model, dialect: SqlDialect, values: Mapping[str, str]) -> None:
        self._model, self._dialect, self._values = model, dialect, values
        self._labels = [*map(dialect.string, model.labels)]
        self.weighed: Step = {}
        self.totals: Step = {}

    def _where_present(self, literal: Literal) -> str:
        value = self._values[literal.column]
        if literal.comparison == "present":
            return f"{value} IS NOT NULL"
        if literal.comparison in ("true", "false"):
            return f"{value} = {int(literal.comparison == 'true')}"
        if literal.is_threshold:
            as_written = f" /* {in_units(literal.threshold, literal.units)} */" if literal.units else ""
            return compared(value, literal.comparison, literal.threshold) + as_written
        key = self._model.schemas[literal.column].key(str(literal.value))
        return f"{value} {'=' if literal.comparison == '=' else '<>'} {self._dialect.string(key)}"

    def _holds(self, literal: Literal) -> str:
        is_missing = f"{self._values[literal.column]} IS NULL"
        if literal.comparison == "missing":
            return is_missing
        condition = self._where_present(literal)
        return any_of([condition, is_missing]) if literal.or_missing else condition

    def _term(self, term: Term) -> str:
        return all_of(map(self._holds, term))

    def _leaves(self, tree: Tree, answers: Sequence[str], path: Term = ()) -> Iterator[Case]:
        """A row that fails a condition was claimed by no earlier case, so a path needs only those that hold."""
        if not tree.condition:
            yield self._term(path), answers[tree.label]
            return
        yield from self._leaves(tree.branches[0], answers, (*path, tree.condition))
        yield from self._leaves(tree.branches[1], answers, path)

    def _matches(self, column: str, value: Value) -> str:
        if value is None:
            return self._holds(Literal(column, "missing"))
        if isinstance(value, str):
            return self._holds(Literal(column, "=", value))
        return compared(self._values[column], "=", value)

    def _coordinate(self, term: Literal, centre: float = 0) -> str:
        if not is_number(term):
            return flag(self._holds(term))
        value = self._weighed(term.column)
        return f"COALESCE({value} - ({number(centre)}), 0)" if centre else f"COALESCE({value}, 0)"

    def _weighed(self, column: str) -> str:
        """Names the column's value, kept small enough that no sum overflows."""
        value = self._values[column]
        return f"{value}_weighed" if f"{value}_weighed" in self.weighed else value

    def _overflow(self, weights: Iterable[tuple[Literal, float]], is_one_comparison: bool = False) -> Iterator[Case]:
        """One decisive term settles a comparison of a sum with a constant. No other beyond MAX_TERM is added.

        An infinity is the largest double, so with a tiny weight it makes an ordinary term.
        """
        sizes: dict[str, float] = defaultdict(float)
        for term, weight in weights:
            sizes[self._values[term.column]] += abs(weight)
        counts = []
        for value, size in sizes.items():
            if size * INFINITY > MAX_TERM:
                large, most = (number(min(float(f"{each / size:.0e}"), INFINITY)) for each in (MAX_TERM, DECISIVE_TERM))
                clipped = f"CASE WHEN {value} > {most} THEN {most} WHEN {value} < -{most} THEN -{most} ELSE {value} END"
                self.weighed[f"{value}_weighed"] = clipped
                counts.append(f"CASE WHEN ABS({value}) > {most} THEN 1 WHEN ABS({value}) > {large} THEN 2 ELSE 0 END")
        if counts:
            yield f"{sum_of(counts)} > {int(is_one_comparison)}", "NULL"

    def _total(self, start: float, parts: Sequence[tuple[float, str]]) -> str:
        """Names a weighted sum of doubles, which are added in the order that `predict` adds them."""
        products = [f"{number(weight)} * {value}" for weight, value in parts if weight]
        name = f"total{len(self.totals) + 1}"
        self.totals[name] = sum_of([f"CAST({number(start)} AS {self._dialect.double_type})", *products])
        return name

    def _linear(self, rule: Linear) -> Iterator[Case]:
        weights = (each for score in rule.scores for each in zip(rule.terms, score.weights, strict=True))
        yield from self._overflow((each for each in weights if is_number(each[0])), rule.has_pass_mark)
        values = [*map(self._coordinate, rule.terms, rule.centres)]
        totals = [self._total(score.start, [*zip(score.weights, values, strict=True)]) for score in rule.scores]
        for i, score in enumerate(rule.scores):
            yield all_of(f"{totals[i]} >= {later} - {TIE}" for later in totals[i + 1 :]), self._labels[score.label]

    def _halfspace(self, rule: Halfspace) -> Iterator[Case]:
        """`predict` adds exact decimals. Floating point decides unless the sum is within rounding of the threshold."""
        numbers = [*filter(is_number, rule.terms)]
        largest = max(map(abs, (*rule.weights, rule.threshold))) or Fraction(1)
        scale = Fraction(1) if 1e-100 < largest < 1e100 else 1 / largest
        *weights, threshold = (float(each * scale) for each in (*rule.weights, rule.threshold))
        weighed = (each for each in zip(rule.terms, weights, strict=True) if is_number(each[0]))
        yield from self._overflow(weighed, is_one_comparison=True)
        values = [*map(self._coordinate, rule.terms)]
        margin = self._total(-threshold, [*zip(weights, values, strict=True)])
        size = self._total(
            abs(threshold), [(abs(w), f"ABS({value})") for w, value in zip(weights, values, strict=True)]
        )
        yield f"{margin} > {ROUNDING} * {size}", self._labels[1]
        yield f"{margin} <= -{ROUNDING} * {size}", self._labels[0]
        # With short decimals, the exact margin is a multiple of `step`, so one that is smaller is 0.
        step = scale / (lcm(*(each.denominator for each in (*rule.weights, rule.threshold))) * SHORT_DECIMALS)
        are_short = [
            f"ROUND({each} * {SHORT_DECIMALS}) / {SHORT_DECIMALS} = {each}" for each in map(self._coordinate, numbers)
        ]
        yield all_of([f"{2 * ROUNDING} * {size} < {number(float(step))}", *are_short]), self._labels[0]
        yield ALWAYS, "NULL"

    def _summand(self, summand: Summand) -> str:
        literal = summand.literal
        if not summand.is_hinge:
            return self._coordinate(literal, summand.centre)
        distance = f"ABS({self._weighed(literal.column)} - ({number(literal.threshold)}))"
        return f"CASE WHEN {self._holds(literal)} THEN {distance} ELSE 0 END"

    def _formula(self, rule: RegressionFormula) -> Iterator[Case]:
        yield from self._overflow((each.literal, each.weight) for each in rule.summands if not each.is_indicator)
        total = self._total(rule.intercept, [(each.weight, self._summand(each)) for each in rule.summands])
        for comparison, limit in zip("<>", map(number, rule.limits or ()), strict=False):
            yield f"{total} {comparison} {limit}", limit
        yield ALWAYS, total

    def _positive(self, rule: Formula | Parity) -> list[str]:
        """Conditions, of which any one makes the label positive."""
        if isinstance(rule, Parity):
            return [f"({sum_of([flag(self._holds(each)) for each in rule.terms])}) % 2 = 1"]
        if rule.is_dnf:
            return [*map(self._term, rule.groups)]
        return [all_of(any_of(map(self._holds, clause)) for clause in rule.groups)]

    def cases(self) -> Iterator[Case]:
        """The first that holds gives the answer, and the last always holds."""
        labels = self._labels
        match rule := self._model.rule:
            case Tree():
                yield from self._leaves(rule, labels)
            case RegressionTree():
                doubles = [f"CAST({number(each)} AS {self._dialect.double_type})" for each in rule.leaf_values.tolist()]
                yield from self._leaves(rule.tree, doubles)
            case RegressionFormula():
                yield from self._formula(rule)
            case Linear():
                yield from self._linear(rule)
            case Halfspace():
                yield from self._halfspace(rule)
            case DecisionList():
                yield from ((self._term(term), labels[label]) for term, label in rule.steps)
                yield ALWAYS, labels[rule.default]
            case Lookup():
                for pattern, label in rule.entries:
                    yield all_of(map(self._matches, rule.columns, pattern)), labels[label]
                yield ALWAYS, labels[rule.default]
            case _:
                assert isinstance(rule, Formula | Parity)
                yield from ((condition, labels[1]) for condition in self._positive(rule))
                yield ALWAYS, labels[0]


def _check_names(model: Model, dialect: SqlDialect) -> None:
    """A database would take the one column for the other."""
    counts = Counter(name.lower() for name in model.layout)
    for name in model.schemas:
        if counts[name.lower()] > 1 and not dialect.names_have_case:
            raise PacboundError(
                f"the name of column {name!r} differs from another's only in case, which SQL for {dialect.engines} "
                "cannot tell apart; rename one and learn again"
            )


class _Columns:
    """The steps that read every column of a rule. The last gives each a value, and `unread` for any cell in doubt."""

    def __init__(self, model: Model, dialect: SqlDialect) -> None:
        self.values: dict[str, str] = {}
        self.lookalikes: set[str] = set()
        missing, named = MissingValues.of(model.options), constants(model.rule)
        # DuckDB would take one of these names for a column of the table that has it.
        names = [name.lower() for name in model.schemas]
        prefix = next("c" * n for n in count(1) if not any(re.match(rf"c{{{n}}}\d+_", name) for name in names))
        columns, last = [], {}
        for position, (name, schema) in enumerate(model.schemas.items(), 1):
            steps = ColumnSteps(dialect, name, f"{prefix}{position}")
            if schema.kind == ColumnKind.NUMBER:
                value = read_number(steps, schema, missing, [float(each) for each in named[name] if each is not None])
            elif schema.kind == ColumnKind.DATE:
                value = read_date(steps, schema, missing)
            elif schema.kind == ColumnKind.BOOLEAN:
                value = read_boolean(steps, missing)
            else:
                reader = CategoryReader(steps, schema, NamedCategories.of(named[name], schema, missing), missing)
                value = reader.read()
                self.lookalikes |= reader.lookalikes
            words = "_".join(re.findall("[a-z][a-z0-9]*", name.lower()))[:40]
            self.values[name] = f"{words or 'column'}_{position}"
            last[self.values[name]] = value
            columns.append(steps)
        doubts = "".join(f"\n      WHEN {doubt} THEN 1" for steps in columns for doubt in steps.doubts)
        self.steps = [*merged(columns), last | {"unread": f"CASE{doubts} ELSE 0 END"}]


def as_sql(model: Model, dialect: SqlDialect) -> str:
    remarks = [
        f"Predicts {model.label!r}. Made by pacbound, for {dialect.engines}.",
        *([f"The rule: {text}"] if len(text := model.text()) <= MAX_QUOTED else []),
        "The steps read each column, from text or from its own type, and the rule is the CASE at the end. It gives "
        "NULL for a row with a cell that it cannot read as pacbound does. Select it beside a key, since a database "
        "may reorder the rows.",
        *common_remarks(model),
    ]
    _check_names(model, dialect)
    columns = _Columns(model, dialect)
    writer = _RuleWriter(model, dialect, columns.values)
    *cases, (_, default) = writer.cases()
    whens = [f"  WHEN {condition} THEN {answer}" for condition, answer in cases]
    if not model.schemas and not writer.totals:
        body = ["CASE", *whens, f"  ELSE {default}", "END"] if cases else [default]
        return "\n".join([*comment("--", [remarks[0], *common_remarks(model)]), *body]) + "\n"
    steps = columns.steps if model.schemas else [{"unread": "0"}]
    steps += [step for step in (writer.weighed, writer.totals) if step]
    result = "\n".join(["SELECT CASE", "  WHEN unread = 1 THEN NULL", *whens, f"  ELSE {default}", "END"])
    definitions = with_clause(steps, result, dialect.step_end)
    if columns.lookalikes:
        letters = dialect.characters("".join(sorted(columns.lookalikes)))
        definitions.insert(0, f"  {LOOKALIKES} AS (SELECT {letters} AS letters)")
    body = ["(WITH", ",\n".join(definitions), f"{result} FROM step{len(steps)})"]
    return "\n".join([*comment("--", remarks), *body]) + "\n"
