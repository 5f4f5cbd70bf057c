"""A file goes through a real loader, which picks its columns' types, and then through exported code."""

import csv
import sqlite3
from contextlib import closing

import duckdb
import pandas as pd
import pytest
from engines import ENGINES, Engine, Python, on

from pacbound import export, learn, predict


def by_pandas(rule, path, **keywords):
    frame = pd.read_csv(path, **keywords)
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("t", database, index=False)
        yield [each for (each,) in database.execute(f"SELECT {export(rule, 'sql').code} FROM t ORDER BY rowid")]
    yield Python().answers(rule, frame.to_dict("list"))


def by_duckdb(rule, path):
    with duckdb.connect(config={"threads": 1}) as database:
        database.execute("CREATE TABLE t AS FROM read_csv(?, header = true)", [str(path)])
        code = Engine("duckdb", "duckdb").code(rule)
        yield [each for (each,) in database.execute(f"SELECT {code} FROM t ORDER BY rowid").fetchall()]
        yield Python().answers(rule, {"x": [each for (each,) in database.execute("SELECT x FROM t").fetchall()]})


def learned(path, cells, **keywords):
    """A rule that tells the first of the cells from the others."""
    labels = ["first", *["other"] * (len(cells) - 1)] * 3
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("x", "y"), *zip(cells * 3, labels, strict=True)])
    return learn(path, class_name="stump", categorical="x", independent=True, **keywords)


@pytest.mark.slow
@pytest.mark.parametrize(
    "cells",
    [
        "yes|no",
        "True|False",
        "TRUE|true|false",
        "3.10|3.1|3.9",
        "01|1|2",
        "01/02/2024|03/04/2024|05/06/2024",
        "09:00|12:00|15:30",
        "12345678901234567|12345678901234568|0.5",
        "None|Basic|Gold",
    ],
)
def test_a_category_that_its_loader_changed_gets_no_other_label(tmp_path, cells):
    path = tmp_path / "table.csv"
    rule = learned(path, cells.split("|"))
    labels = predict(rule, path).predictions
    for answers in (*by_pandas(rule, path), *by_duckdb(rule, path)):
        assert all(answer in (None, label) for answer, label in zip(answers, labels, strict=True))
    assert [*by_pandas(rule, path, dtype=str, keep_default_na=False)] == [[*labels]] * 2


@on(ENGINES)
@pytest.mark.parametrize(("word", "keywords"), [("None", {}), ("NA", {"not_missing": "NA"})])
def test_a_null_may_have_been_a_category_that_pandas_drops(engine, tmp_path, word, keywords):
    rule = learned(tmp_path / "table.csv", [word, "a", "b"], **keywords)
    assert engine.answers(rule, {"x": [word, "a", "", None]}) == ["first", "other", "other", None]


def test_export_names_a_category_that_pandas_drops(cli):
    cli("learn --class stump --save rule.json", "plan,y\nNone,a\nGold,b\nBasic,b\n")
    for flags in ("sql", "python", "sql --format json"):
        assert "'None' is a value of column 'plan'" in cli(f"export rule.json --to {flags}").err


@pytest.mark.parametrize(
    ("train", "new", "advice"),
    [
        ("x,y\n3.5,low\n900.5,low\n1100.5,high\n", "x;z\n1.200;0\n7,5;0\n", "export with --decimal ,"),
        ("x,y\n3,low\n900,low\n1100,high\n", "x;z\n1.200;0\n7,5;0\n", "export with --decimal ,"),
        ("x;y\n3,5;low\n900,5;low\n1100,5;high\n", "x;z\n1.200;0\n7.5;0\n", "export with --decimal ."),
        ("x,y\n01/13/2024,low\n02/15/2024,high\n", "x;z\n01/02/2024;0\n13/01/2024;0\n", "as 2024-01-31"),
    ],
)
def test_predict_says_when_exported_code_would_read_a_table_in_another_way(cli, train, new, advice):
    cli("learn --class stump --save rule.json", train)
    found = cli("predict rule.json -q", new)
    assert "on line 2" in found.err
    assert advice in found.err
    header, doubtful, proof = new.splitlines()
    assert Python().answers("rule.json", {"x": [doubtful[:-2]]}) != found.out.split()[:1]
    assert not cli("predict rule.json -q", f"{header}\n{proof}\n").err
    assert not cli("predict rule.json -q", train).err
    if "--decimal" in advice:
        sql = cli(f"export rule.json --to sql --decimal {advice[-1]}").out
        module = {}
        exec(cli(f"export rule.json --to python --decimal {advice[-1]}").out, module)
        with closing(sqlite3.connect(":memory:")) as database:
            for line, label in zip((doubtful, proof), found.out.split(), strict=True):
                assert module["predict"]({"x": line[:-2]}) == label
                assert database.execute(f"SELECT {sql} FROM (SELECT ? AS x)", [line[:-2]]).fetchone() == (label,)
