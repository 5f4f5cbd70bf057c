"""Exported code is run, and must answer as `predict` does."""

import ast
import csv
import io
import random
import shutil
import subprocess
import sys
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from engines import DATABASES, ENGINES, Python, on
from example_rules import FORMULA, TREE, model_of, save_regression

from pacbound import PacboundError, export, learn, predict
from pacbound.data.schema import ColumnKind, ColumnSchema
from pacbound.rules.conditions import Literal
from pacbound.rules.linear import Linear, LinearScore
from pacbound.rules.regression import RegressionFormula
from pacbound.rules.rules import DecisionList, Formula, Halfspace, Parity, Tree

FOLDER = Path(__file__).parents[2] / "compatibility"

NUMBER, COLOUR, FLAG, OTHER = 'n"); DROP TABLE t; --', "coding: co'l\\our\nÉ", "x", "%s {b} &amp; <i>"
LABELS = ("it's \\N", '"no" &lt;', "Größe")
CLASSES = [
    ("tree", 3, 3),
    ("stump", None, 2),
    ("decision-list", 2, 3),
    ("k-cnf", 2, 2),
    ("k-dnf", 2, 2),
    ("and-literals", None, 2),
    ("intervals", 2, 2),
    ("box", None, 2),
    ("parity", None, 2),
    ("halfspace", None, 2),
    ("lookup-table", None, 3),
    ("scorecard", 6, 2),
    ("scorecard", 6, 3),
    ("auto", None, 3),
]


def rows_of(seed, count, colours=("red", "it's", "Élan", "7", None), flags=("yes", "no", None)):
    rng = random.Random(seed)
    return [
        {
            NUMBER: rng.choice([None, *(n / 2 for n in range(-4, 6))]),
            COLOUR: rng.choice(colours),
            FLAG: rng.choice(flags),
            OTHER: rng.choice([0, 1]),
        }
        for _ in range(count)
    ]


def columns_of(rows):
    return {name: [row[name] for row in rows] for name in rows[0]}


NEW_ROWS = rows_of(
    1, 150, ("red", " RED ", "it's", "Élan", "7", "7.0", "unseen", "", "NA", None), ("yes", "No", "?", "1", None)
)


@cache
def fitted(name, k, labels):
    rows = rows_of(0, 300)

    def label(row):
        points = (row[NUMBER] is None or row[NUMBER] > 0) + (row[COLOUR] in ("it's", "7", None)) + (row[FLAG] != "no")
        if name == "parity":
            return LABELS[(row[FLAG] == "yes") ^ row[OTHER]]
        return LABELS[max(points - 1, 0) if labels == 3 else points > 1 + (name in ("box", "and-literals"))]

    return learn(columns_of(rows), [*map(label, rows)], class_name=name, k=k)


def assert_as_predict(engine, rule, columns, types=None):
    expected = predict(rule, columns).predictions
    assert tuple(engine.answers(rule, columns, types)) == expected
    return expected


@pytest.mark.slow
@on(ENGINES)
@pytest.mark.parametrize("case", CLASSES, ids=str)
def test_every_class_answers_as_predict_does(engine, case):
    expected = assert_as_predict(engine, fitted(*case), columns_of(NEW_ROWS), {NUMBER: "REAL", OTHER: "INTEGER"})
    assert len(set(expected)) == case[2]


@cache
def linear(labels):
    rng = random.Random(2)
    rows = [{name: round(rng.gauss(50, 10), 1) for name in "abcd"} for _ in range(1500)]
    return learn(
        columns_of(rows), [min(max(int((sum(row.values()) - 180) // 20), 0), labels - 1) for row in rows]
    ), rows


@pytest.mark.slow
@on(ENGINES)
@pytest.mark.parametrize("labels", [2, 3])
def test_a_linear_rule(engine, labels):
    rule, rows = linear(labels)
    assert type(rule.model.rule) is Linear
    assert_as_predict(engine, rule, columns_of([*rows[:200], rows[0] | {"a": None}]))


@on(ENGINES)
def test_a_halfspace_is_exact_on_its_boundary_or_gives_no_answer(engine):
    terms, schema = (Literal("a", "present"), Literal("b", "present")), ColumnSchema(ColumnKind.NUMBER)
    rule = Halfspace(terms, (Fraction(1), Fraction(1)), Fraction(3, 10))
    columns = {"a": ["0.1", "0.1", "0.1", "0.1"], "b": ["0.2", "0.2001", "0.1999", "0.20000000000000004"]}
    *sure, close = engine.answers(model_of(rule, {"a": schema, "b": schema}, ["no", "yes"]), columns)
    assert sure == ["no", "yes", "no"]
    assert close in (None, "yes")


@on(ENGINES)
@pytest.mark.parametrize("rule", [TREE, FORMULA], ids=["tree", "formula"])
def test_a_rule_for_a_numeric_target(engine, rule, tmp_path):
    save_regression(tmp_path / "rule.json", rule)
    columns = {"x": ["0", "3", "12.5", "NA", "400", "-90"], "colour": ["red", "blue", "RED", "", "blue", "red"]}
    expected = predict(tmp_path / "rule.json", columns).predictions
    assert engine.answers(tmp_path / "rule.json", columns) == pytest.approx(expected, rel=1e-11)


@on(ENGINES)
def test_one_infinity_decides_a_sum_and_two_stop_no_query(engine):
    terms, schema = (Literal("a", "present"), Literal("b", "present")), ColumnSchema(ColumnKind.NUMBER)
    scores = (LinearScore(1, 0, (3.5, -0.002)), LinearScore(0, 1, (0, 0)))
    columns = {"a": ["inf", "-inf", "1e99", "-1e99", "0", "inf"], "b": ["1e99", "-1e99", "inf", "-inf", "0", "inf"]}
    for rule in (Linear(terms, (7, 0), scores), Halfspace(terms, (Fraction(7, 2), Fraction(-1, 500)), Fraction(1))):
        *sure, both = engine.answers(model_of(rule, {"a": schema, "b": schema}, ["no", "yes"]), columns)
        assert sure == ["yes", "no", "no", "yes", "no"]
        assert both in (None, "yes")


@on(ENGINES)
def test_an_infinity_with_a_tiny_weight_is_an_ordinary_term(engine):
    """A halfspace that is learned on infinities has such weights. Here each of them adds about 1797.7."""
    schemas = dict.fromkeys("abc", ColumnSchema(ColumnKind.NUMBER))
    weights = (Fraction(1, 10**305), Fraction(1, 10**305), Fraction(-1))
    rule = Halfspace(tuple(Literal(name, "present") for name in schemas), weights, Fraction(0))
    columns = {"a": ["inf"] * 4, "b": ["1", "1", "inf", "inf"], "c": ["1797", "1798", "3595", "3596"]}
    assert engine.answers(model_of(rule, schemas, ["no", "yes"]), columns) == ["yes", "no", "yes", "no"]


@pytest.mark.slow
@on(DATABASES)
def test_the_expression_serves_in_an_update_and_in_its_where(engine):
    rule, columns = fitted("tree", 3, 3), columns_of(NEW_ROWS[:40])
    code, expected = engine.code(rule), predict(rule, columns).predictions
    update = f"UPDATE t SET answer = {code} WHERE {code} <> 'Größe'"
    found = engine.answers(rule, columns | {"answer": ["kept"] * 40}, setup=update, selected="answer")
    assert found == ["kept" if each == "Größe" else each for each in expected]
    assert len(set(found)) == 3


def python_on(table, rule):
    rows = list(csv.DictReader(io.StringIO(table)))
    return Python().answers(rule, columns_of(rows))


@pytest.mark.parametrize("header", ["\ufeffage,b", '\ufeff"age",b', " age ,b"])
def test_python_finds_a_column_as_the_training_file_names_it(header):
    table = f"{header},label\n1,1,no\n2,1,no\n8,1,yes\n"
    assert python_on(table, learn(io.BytesIO(table.encode()), class_name="stump")) == ["no", "no", "yes"]


def test_a_column_is_not_taken_for_its_namesake():
    rows = "label\n1,5,no\n2,1,no\n8,1,yes\n9,5,yes\n"
    assert python_on(f"a,a,{rows}", learn(io.StringIO(f"a,a,{rows}"), class_name="stump")) == [None] * 4
    rule = learn(io.StringIO(f"a,A,{rows}"), class_name="stump")
    assert python_on(f"a,A,{rows}", rule) == ["no", "no", "yes", "yes"]
    assert '"a"' in export(rule, "sql", dialect="postgres").code
    with pytest.raises(PacboundError, match="only in case"):
        export(rule, "sql")


@on(ENGINES)
def test_a_constant(engine):
    for rule in (Tree(1), Formula(()), Formula(((),), is_dnf=True), Halfspace((), (), Fraction(-1))):
        assert engine.answers(model_of(rule, {}, ["no", "yes"]), {"a": ["1"]}) == ["yes"]
    assert engine.answers(model_of(Parity(()), {}, ["no", "yes"]), {"a": ["1"]}) == ["no"]
    assert engine.answers(model_of(RegressionFormula(2.5, ()), {}), {"a": ["1"]}) == [2.5]


@pytest.mark.slow
@on(ENGINES)
@pytest.mark.parametrize(
    "name", ["1-halfspace", "1-table", "1-list", "2-linear", "2-tree", "2-scorecard-of-three", "3-formula"]
)
def test_released_rules_on_the_text_of_their_tables(engine, name):
    path, table = FOLDER / f"format-{name}.json", FOLDER / ("table.csv" if name[0] == "1" else f"table-{name[0]}.csv")
    header, *rows = predict(path, table).text
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    answers = [each if isinstance(each, str) else float(f"{each:.12g}") for each in engine.answers(path, columns)]
    assert tuple(answers) == predict(path, table).predictions


@pytest.mark.slow
@on(ENGINES)
def test_amounts_and_dates_imported_as_text(engine):
    rng = random.Random(3)
    days = [date(2023, 1, 1) + timedelta(rng.randrange(60)) for _ in range(100)]
    balances = [rng.randrange(400_000) / 100 for _ in days]
    columns = {"balance": [f"${each:,.2f}" for each in balances], "opened": [f"{day:%m/%d/%Y}" for day in days]}
    labels = ["yes" if balance > 1500 and day.month > 1 else "no" for balance, day in zip(balances, days, strict=True)]
    assert engine.answers(learn(columns, labels, class_name="tree", k=2), columns) == labels


def test_python_takes_typed_cells():
    values = {
        ColumnKind.NUMBER: (0.7, [np.float32(0.7), Decimal("0.70"), 0.7, np.nan, pd.NA, 1]),
        ColumnKind.DATE: (
            86400.0,
            [
                date(1970, 1, 2),
                pd.Timestamp("1970-01-02 01:00+01:00"),
                np.datetime64("1970-01-02"),
                pd.NaT,
                None,
                datetime(1970, 1, 2, 1),
            ],
        ),
    }
    for kind, (value, cells) in values.items():
        steps = [(Literal("x", "missing"),), (Literal("x", "<", value),), (Literal("x", "<=", value),)]
        rule = DecisionList(tuple(zip(steps, range(3), strict=True)), 3)
        model = model_of(rule, {"x": ColumnSchema(kind, ",")}, ["missing", "below", "at", "above"])
        assert Python().answers(model, {"x": cells}) == ["at"] * 3 + ["missing"] * 2 + ["above"]


def test_exported_python_imports_only_the_standard_library_and_defines_each_name_once():
    tree = ast.parse(export(FOLDER / "format-2-linear.json", "python").code)
    modules = [node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    modules += [node.names[0].name for node in ast.walk(tree) if isinstance(node, ast.Import)]
    assert {name.split(".")[0] for name in modules} <= sys.stdlib_module_names
    names = [node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    names += [ast.unparse(node.targets[0]) for node in tree.body if isinstance(node, ast.Assign)]
    assert len(names) == len(set(names))


def test_a_dialect_is_checked(cli):
    path = FOLDER / "format-2-tree.json"
    assert "for MySQL" in cli(f"export {path} --to sql --dialect mysql").out
    assert "did you mean 'postgres'" in cli(f"export {path} --to sql --dialect postgresql").err
    assert "--dialect is for --to sql" in cli(f"export {path} --to python --dialect mysql").err


def test_a_picture_of_a_numeric_rule_has_its_values_and_its_width(cli):
    save_regression("tree.json", TREE)
    save_regression("formula.json", FORMULA)
    assert all(each in cli("export tree.json --to dot").out for each in ("1000.25", "-1.5", "8.3"))
    assert "times max(0, x - 10)" in cli("export formula.json --to dot").out


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
@pytest.mark.parametrize("case", CLASSES, ids=str)
def test_graphviz_draws_the_users_own_words(case):
    rule = fitted(*case)
    drawn = subprocess.run(["dot", "-Tsvg"], input=export(rule, "dot").code.encode(), capture_output=True, check=True)
    assert not drawn.stderr
    words = " ".join(ElementTree.fromstring(drawn.stdout).itertext())
    assert all(label in words for label in rule.labels)


def test_a_trees_picture_leads_to_its_answers(cli):
    cli("learn --class stump --save rule.json", "n,label\n1,low\n2,low\n5,high\n")
    code = cli("export rule.json --to dot").out
    names = {line.split('"')[1].removesuffix(r"\n"): line.split()[0] for line in code.splitlines() if "\\n" in line}
    assert f'{names["n <= 2"]} -> {names["low"]} [label="yes"]' in code
    assert f'{names["n <= 2"]} -> {names["high"]} [label="no"]' in code
    assert cli("export rule.json --to dot --format json").json["code"] == code
    assert "--to" in cli("export rule.json").err
    with pytest.raises(PacboundError, match="did you mean 'python'"):
        export("rule.json", "pyton")
