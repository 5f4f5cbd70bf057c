"""A rule as a function `predict(row)` that needs only Python's standard library."""

from collections.abc import Sequence

from pacbound.data.schema import TIME_OF_DAY, ColumnKind, ColumnSchema
from pacbound.rules.conditions import Literal
from pacbound.rules.export import python_cells
from pacbound.rules.export.bundle import bundled
from pacbound.rules.export.comments import comment, common_remarks
from pacbound.rules.export.loaders import NamedCategories, named_categories
from pacbound.rules.export.missing import MissingValues
from pacbound.rules.linear import SUM_DIGITS, TIE, Linear, is_number
from pacbound.rules.model import Model
from pacbound.rules.regression import RegressionFormula, RegressionTree, Summand
from pacbound.rules.rules import DecisionList, Formula, Halfspace, Lookup, Parity, Term, Tree, Value, spell_fraction


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _listed(opening: str, items: list[str], closing: str) -> list[str]:
    return [opening, *_indented([f"{item}," for item in items]), closing]


class _Writer:
    """The function's body, over a dictionary `x` of the values that were read."""

    def __init__(self, model: Model) -> None:
        self._model = model
        rule = model.rule
        self._answers: Sequence[object] = (
            rule.leaf_values.tolist() if isinstance(rule, RegressionTree) else model.labels
        )

    def _answer(self, label: int) -> str:
        return f"return {self._answers[label]!r}"

    def _value(self, column: str, value: Value) -> str:
        if isinstance(value, str):
            return repr(self._model.schemas[column].key(value))
        return repr(None if value is None else float(value))

    def _holds(self, literal: Literal) -> str:
        value = f"x[{literal.column!r}]"
        if literal.comparison == "missing":
            return f"{value} is None"
        if literal.comparison == "present":
            return "True" if literal.or_missing else f"{value} is not None"
        if literal.comparison in ("true", "false"):
            condition = f"{value} is {literal.comparison == 'true'}"
        elif literal.comparison == "=":
            condition = f"{value} == {self._value(literal.column, literal.value)}"
        else:
            condition = f"{value} {literal.comparison} {self._value(literal.column, literal.value)}"
            if not literal.or_missing:
                return f"{value} is not None and {condition}"
        return f"({value} is None or {condition})" if literal.or_missing else condition

    def _term(self, term: Term) -> str:
        return " and ".join(map(self._holds, term)) or "True"

    def _when(self, condition: str, label: int) -> list[str]:
        return [f"if {condition}:", f"    {self._answer(label)}"]

    def _tree(self, tree: Tree) -> list[str]:
        if not tree.condition:
            return [self._answer(tree.label)]
        yes, no = map(self._tree, tree.branches)
        return [f"if {self._holds(tree.condition)}:", *_indented(yes), *no]

    def _list(self, steps: tuple[tuple[Term, int], ...], default: int) -> list[str]:
        return [*(line for term, label in steps for line in self._when(self._term(term), label)), self._answer(default)]

    def _formula(self, rule: Formula) -> list[str]:
        if rule.is_dnf:
            return self._list(tuple((term, 1) for term in rule.groups), 0)
        clauses = (" or ".join(map(self._holds, clause)) or "False" for clause in rule.groups)
        return [*(line for clause in clauses for line in self._when(f"not ({clause})", 0)), self._answer(1)]

    def _parity(self, rule: Parity) -> list[str]:
        conditions = _listed("conditions = [", [*map(self._holds, rule.terms)], "]")
        return [*conditions, *self._when("sum(conditions) % 2 == 1", 1), self._answer(0)]

    def _table(self, rule: Lookup) -> list[str]:
        entries = []
        for pattern, label in rule.entries:
            values = "".join(f"{each}, " for each in map(self._value, rule.columns, pattern))
            entries.append(f"({values}): {self._model.labels[label]!r}")
        key = f"tuple(x[name] for name in {rule.columns!r})"
        return [*_listed("table = {", entries, "}"), f"return table.get({key}, {self._model.labels[rule.default]!r})"]

    def _halfspace(self, rule: Halfspace) -> list[str]:
        values = (f"x[{term.column!r}]" if is_number(term) else self._holds(term) for term in rule.terms)
        parts = [
            f"Fraction({spell_fraction(weight)!r}) * exact_decimal({value})"
            for weight, value in zip(rule.weights, values, strict=True)
        ]
        is_above = f"sum(parts) > Fraction({spell_fraction(rule.threshold)!r})"
        return [*_listed("parts = [", parts, "]"), *self._when(is_above, 1), self._answer(0)]

    def _coordinate(self, term: Literal, centre: float) -> str:
        if not is_number(term):
            return self._holds(term)
        return f"0 if x[{term.column!r}] is None else x[{term.column!r}] - ({float(centre)!r})"

    def _linear(self, rule: Linear) -> list[str]:
        scores = [
            repr((self._model.labels[each.label], float(each.start), [*map(float, each.weights)]))
            for each in rule.scores
        ]
        return [
            *_listed("values = [", [*map(self._coordinate, rule.terms, rule.centres)], "]"),
            *_listed("scores = [  # a label, its start, and its weight for each value", scores, "]"),
            "totals = []",
            "for _, total, weights in scores:",
            "    for weight, value in zip(weights, values):",
            "        if weight:",
            "            total += weight * value",
            "    totals.append(total)",
            "for i, (label, _, _) in enumerate(scores):",
            f"    if all(totals[i] >= later - {TIE} for later in totals[i + 1 :]):",
            "        return label",
        ]

    def _summand(self, summand: Summand) -> str:
        literal = summand.literal
        if not summand.is_hinge:
            return self._coordinate(literal, summand.centre)
        return f"abs(x[{literal.column!r}] - ({literal.threshold!r})) if {self._holds(literal)} else 0"

    def _regression_formula(self, rule: RegressionFormula) -> list[str]:
        lines = [f"total = {float(rule.intercept)!r}"]
        lines += [f"total += {float(each.weight)!r} * ({self._summand(each)})" for each in rule.summands]
        lines += ['if not abs(total) < float("inf"):', '    raise ValueError("a value is too large to add up")']
        lines += [f'total = float(f"{{total:.{SUM_DIGITS}g}}")']
        if rule.limits:
            return [*lines, f"return min(max(total, {float(rule.limits[0])!r}), {float(rule.limits[1])!r})"]
        return [*lines, "return total"]

    def body(self) -> list[str]:
        match rule := self._model.rule:
            case Tree() | RegressionTree():
                return self._tree(rule if isinstance(rule, Tree) else rule.tree)
            case RegressionFormula():
                return self._regression_formula(rule)
            case DecisionList():
                return self._list(rule.steps, rule.default)
            case Formula():
                return self._formula(rule)
            case Parity():
                return self._parity(rule)
            case Lookup():
                return self._table(rule)
            case Linear():
                return self._linear(rule)
        assert isinstance(rule, Halfspace)
        return self._halfspace(rule)


def _reader(schema: ColumnSchema, named: NamedCategories | None) -> tuple[str, dict[str, object]]:
    """The function of `python_cells` that reads such a column, and its keywords."""
    if named:
        doubted = [*named.as_booleans, *named.as_bits, *([None] if named.doubts_null else [])]
        return "read_category", {"exact": schema.exact, "needs_text": named.needs_text, "doubted": doubted}
    if schema.kind == ColumnKind.DATE:
        return "read_date", {"day_first": schema.day_first, "is_time_of_day": schema.unit == TIME_OF_DAY}
    if schema.kind == ColumnKind.BOOLEAN:
        return "read_boolean", {}
    return "read_number", {"mark": schema.decimal, "unit": schema.unit}


def _read(name: str, function: str, keywords: dict[str, object]) -> str:
    arguments = [
        f"cell_named(row, {name!r})",
        "MISSING_VALUES",
        *(f"{key}={value!r}" for key, value in keywords.items()),
    ]
    return f"{name!r}: {function}({', '.join(arguments)})"


def _repeated_names(model: Model) -> list[str]:
    """Of two columns called x, pacbound and pandas call the second x.1, where csv.DictReader puts it in x's place."""
    lines = []
    for name in model.schemas:
        if (second := f"{name}.1") in model.layout:
            message = f"the row has no {second!r}, so {name!r} may hold that column's cell"
            lines += [f"if {second!r} not in row.keys():", f"    raise ValueError({message!r})"]
    return lines


def as_python(model: Model) -> str:
    remarks = [
        f"predict(row) gives {model.label!r}, from a mapping of column names to cells: text, as csv.DictReader gives "
        "it, or numbers, Booleans and dates, with None or NaN for a missing one. It raises a ValueError for a cell "
        "that it cannot read as pacbound does. The rule is at the end, after the code that reads cells.",
        *common_remarks(model),
    ]
    # No name may stand on the first two lines, where Python would take "coding:" for the encoding of the file.
    top = "\n".join(["# Made by pacbound, for Python 3.11 or later.", "#", *comment("#", remarks)])
    categories = named_categories(model)
    readers = {name: _reader(schema, categories.get(name)) for name, schema in model.schemas.items()}
    helpers = {function for function, _ in readers.values()}
    if model.schemas:
        helpers.add("cell_named")
    if isinstance(model.rule, Halfspace):
        helpers.add("exact_decimal")
    missing = f"MISSING_VALUES = {MissingValues.of(model.options).texts!r}"
    reads = _listed("x = {", [_read(name, *reader) for name, reader in readers.items()], "}")
    function = "\n".join(["def predict(row):", *_indented([*_repeated_names(model), *reads, *_Writer(model).body()])])
    return top + "\n\n" + "\n\n\n".join([*bundled(python_cells, helpers), missing, function]) + "\n"
