"""Exported code reads a cell as `predict` does, or gives no answer. It never gives another answer."""

# ruff: noqa: RUF001

import csv
import io
import random
import sqlite3
import unicodedata
from contextlib import closing
from datetime import datetime, timedelta
from functools import cache
from math import inf, nextafter

import duckdb
import numpy as np
import pytest
from engines import DATABASES, ENGINES, Engine, on
from example_rules import model_of

from pacbound import PacboundError
from pacbound.data.options import Options
from pacbound.data.schema import TIME_OF_DAY, ColumnKind, ColumnSchema
from pacbound.rules.conditions import Literal
from pacbound.rules.export.sql.steps import compared
from pacbound.rules.rules import DecisionList

NUMBER, DATE, CATEGORY, BOOLEAN = ColumnKind.NUMBER, ColumnKind.DATE, ColumnKind.CATEGORY, ColumnKind.BOOLEAN
MISSING = ["", " ", "NA", "#N/A", "n/a", "NaN", "?", "null", "#DIV/0!", "\t", "NA."]
NOISE = [*" \t\n\xa0\u2003.,'+-()$%e0159:/tzxİßⅠａ１\u0301", "  ", "_", "00", "pm"]

# A column's schema, its reading options, and cells as a training file may have them.
NUMBERS = {
    "unsettled": (
        ColumnSchema(NUMBER),
        {},
        "0|7|-12|+3|007|1.250|1e3|1E-7|2.5e+20|.5|5.|\t8|9\xa0|1 200|−4|(300)|inf|-Infinity|∞|"
        "1\u2009300|'-5|1e-300|2.2250738585072014e-308",
    ),
    "point": (ColumnSchema(NUMBER, "."), {}, "1,250|1,234,567.5|12,34,567|1'200|0.1|0.30000000000000004|1.250"),
    "comma": (ColumnSchema(NUMBER, ","), {}, "1,250|1.250|1.234.567,5|-0,07|1\u202f200,5|1\xa0200|12|2,5e3"),
    "dollars": (ColumnSchema(NUMBER, ".", unit="$"), {}, "$1,650.88|-$5|$-6|($7.50)|$ 8|9$|10|$ -|$(11)|＄12"),
    "euros": (ColumnSchema(NUMBER, ",", unit="EUR"), {}, "1.200,50 EUR|eur 5|-3,5\xa0Eur|17"),
    "crowns": (ColumnSchema(NUMBER, ",", unit="KČ"), {"missing": "н/д"}, "12,50 Kč|1 200 KČ|5 kč|Н/Д"),
    "percent": (ColumnSchema(NUMBER, ".", unit="%"), {}, "7%|12.3 %|-0.07%|1,200%|0.5|0|(4%)|57.1%"),
    "declared": (
        ColumnSchema(NUMBER, "."),
        {"missing": ["-999", "none"], "not_missing": "?"},
        "-999|-999.0|None|-998|999",
    ),
}
DATES = {
    "unsettled": (
        ColumnSchema(DATE),
        {},
        "2024-02-29|1969-12-31|1900-03-01|2000-02-29T23:59:59|2024-03-01 00:30|2024-03-01T00:30:00+02:00|2024/3/9|"
        "2024-03-01 10:00:00.123456789Z|2024-02-29 23:00:00-0330|2024-03-01 01:00:00 UTC|2024-03|9999-12-31|0001-01-01|"
        "5 Mar 2024|05-SEP-68|5 Sept. 69|March 5, 2024|Dec. 31 2023 11:59 PM|13/01/2024|01/14/2024|02/02/2024",
    ),
    "other ISO": (
        ColumnSchema(DATE),
        {},
        "2024-W05|2024-W05-3|2020-W53-7|2021W01|1969W012|2026-W01-1|20240131T0930|20240131T093015Z|"
        "20240131T093015.25+0200|20240131T0930-03:30|2024-01-31T09",
    ),
    "day first": (ColumnSchema(DATE, day_first=True), {}, "01/02/2024|1.2.2024|31-12-99|2/1/24 12:05 am|2024-01-03"),
    "month first": (ColumnSchema(DATE, day_first=False), {}, "01/02/2024|12/31/2023 12:00:01 PM|2/1/24, 9:05"),
    "times": (ColumnSchema(DATE, unit=TIME_OF_DAY), {}, "0:00|09:30|9:30:01.5|12:00 am|11:59 PM|01:00+02:00|23:00-05"),
}
# The categories that the rule names, and other cells that a training file may have.
CATEGORIES = {
    "words": (
        False,
        {},
        "red|New York|it's|a\\b|50%|a_b|-",
        "RED| red\t|red.|new  york|New\xa0York|'-|axb|Léa|北京|Große|m²|reed|İzmir",
    ),
    "accents": (
        False,
        {},
        "Élan|Straße|İzmir|izmir|Москва|ΟΔΟΣ|서울|m²|北京（东）",
        "ÉLAN|élan|elan|STRASSE|МОСКВА|Омск|οδος|서|m³|Élan",
    ),
    "numbers": (
        False,
        {},
        "3.1|1|0|1000|12345678901234567|w",
        "3.10|01|1.0|+1|-0|1e3|3.11|1,000|12345678901234568|12E456",
    ),
    "exact": (True, {}, "a|A|3.1|3.10|01|É|a b", " a\xa0|A.|3.100|1|é|a  b|b|A B"),
    "declared": (False, {"missing": ["-9", "None"], "not_missing": "NA"}, "NA|EU", "-9|-9.0|-9,0|NONE|na|9"),
}


def alone(model, cell):
    """The part that `predict` makes of a file with this one cell, or None if it refuses the file."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([["x", "other"], [cell, "word"]])
    try:
        [part] = model.predict(io.StringIO(text.getvalue()), Options(header=True, delimiter=","))
    except PacboundError:
        return None
    return part


def label_alone(model, cell):
    part = alone(model, cell)
    return part and model.labels[part.answers[0]]


def garbled(cells, count=120):
    rng = random.Random(0)
    found = [unicodedata.normalize("NFD", cell) for cell in cells]
    for cell in rng.choices(cells, k=count):
        at = rng.randint(0, len(cell))
        found.append(cell[:at] + rng.choice([*NOISE, ""]) + cell[at + rng.randint(0, 1) :])
    full_width = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}
    return found + [cell.translate(full_width) for cell in cells]


def list_of(literals, schema, **options):
    """A rule whose label tells which literal is the first to hold."""
    steps = tuple(((literal,), position) for position, literal in enumerate([Literal("x", "missing"), *literals]))
    labels = ["missing", *map(str, range(len(literals) + 1))]
    return model_of(DecisionList(steps, len(steps)), {"x": schema}, labels, **options)


def around(values, schema, **options):
    """A rule with a label for each of the values exactly, and for each stretch between them."""
    literals = [Literal("x", comparison, value) for value in sorted(set(values)) for comparison in ("<", "<=")]
    return list_of(literals, schema, **options)


@cache
def case(kind, name):
    """A rule, the cells that it must read, cells that it need not, and predict's label for each."""
    if kind == CATEGORY:
        exact, options, named, others = CATEGORIES[name]
        literals = [Literal("x", "=", each) for each in named.split("|")]
        model, cells = list_of(literals, ColumnSchema(kind, exact=exact), **options), f"{named}|{others}".split("|")
    elif kind == BOOLEAN:
        model = list_of([Literal("x", "true")], ColumnSchema(kind))
        cells = [
            "1",
            "0",
            "1.0",
            "0.00",
            "-1",
            "+1",
            "TRUE",
            "False",
            "t",
            "N",
            "yes.",
            "\tno",
            "on",
            "OFF",
            "+",
            "-",
            "maybe",
        ]
    else:
        schema, options, written = (NUMBERS if kind == NUMBER else DATES)[name]
        cells = written.split("|")
        values = (alone(around([], schema, **options), cell).features["x"].values[0] for cell in cells)
        model = around([float(value) for value in values if value == value], schema, **options)
    cells += [cell for cell in MISSING if label_alone(model, cell)]
    odd = [*garbled(cells), "abc", "12abc", "1,2,3", "1_000", "0x10", "€5", "12", "2024-02-30", "2024-13-01", "24:00"]
    odd += ["2021-W53", "2024-W00", "2024-W05-8", "20240131T0930 pm"]
    return model, cells, odd, {cell: label_alone(model, cell) for cell in cells + odd}


CASES = [
    *((NUMBER, name) for name in NUMBERS),
    *((DATE, name) for name in DATES),
    *((CATEGORY, name) for name in CATEGORIES),
    (BOOLEAN, ""),
]


@pytest.mark.slow
@on(ENGINES)
@pytest.mark.parametrize(("kind", "name"), CASES)
def test_a_text_gets_predicts_label_or_none(engine, kind, name):
    model, cells, odd, expected = case(kind, name)
    *answers, for_null = engine.answers(model, {"x": [*cells, *odd, None]})
    found = dict(zip(cells + odd, answers, strict=True))
    assert for_null == "missing"
    assert None not in map(expected.get, cells)
    assert {cell: found[cell] for cell in cells} == {cell: expected[cell] for cell in cells}
    assert {cell: (found[cell], expected[cell]) for cell in odd if found[cell] not in (None, expected[cell])} == {}


def expect(engine, model, cells, kind, same_as=None, **keywords):
    expected = [label_alone(model, "" if cell is None else cell) for cell in same_as or cells]
    assert None not in expected
    assert engine.answers(model, {"x": cells}, {"x": kind}, **keywords) == expected


@pytest.mark.slow
@on(DATABASES)
@pytest.mark.parametrize("mark", [None, ","])
def test_every_type_of_number_is_read_as_its_shortest_decimal(engine, mark):
    rng = random.Random(1)
    singles = [str(np.float32(rng.lognormvariate(0, 4))) for _ in range(12)] + ["0.7", "0.1", "-1.125", "16777216"]
    doubles = [repr(rng.uniform(-9, 9)) for _ in range(12)] + ["1e-20", "0.1", "1.125", "1e+22"]
    for kind, cells in {
        "REAL": singles,
        "DOUBLE PRECISION": doubles,
        "DECIMAL(12, 3)": ["0.7", "1.25", "-1.125", "1650.88"],
        "BIGINT": ["0", "-7", "9007199254740991"],
    }.items():
        model = around(map(float, cells), ColumnSchema(NUMBER, mark))
        as_written = [cell.replace(".", mark or ".") for cell in cells]
        expect(engine, model, [*cells, None], kind, [*as_written, None])


@on([each for each in DATABASES if each.name != "mysql"])
def test_a_nan_is_missing_and_an_infinity_is_beyond_every_number(engine):
    model = around([0.0, 1e300], ColumnSchema(NUMBER))
    for kind in ("TEXT", "DOUBLE PRECISION"):
        assert engine.answers(model, {"x": ["NaN", "-Infinity", "inf"]}, {"x": kind}) == ["missing", "0", "4"]


@pytest.mark.parametrize("dialect", ["portable", "sqlite"])
def test_sqlite_compares_the_very_double_that_it_holds(dialect):
    """Its text for a double has 15 digits, and some versions read 0.0000491 and the like as a neighbouring double."""
    database = sqlite3.connect(":memory:")
    candidates = [f"{n}e-7" for n in range(1, 20_000)]
    misread = [float(each) for each in candidates if database.execute(f"SELECT {each}").fetchone()[0] != float(each)]
    thresholds = sorted([0.1 + 0.2, *misread[:5]])
    code = Engine("sqlite", dialect).code(around(thresholds, ColumnSchema(NUMBER)))
    query = f"SELECT {code} FROM (SELECT ? AS x)"
    for position, value in enumerate(thresholds):
        for cell in (value, repr(value)):
            assert database.execute(query, [cell]).fetchone() == (str(2 * position + 1),)
    assert database.execute(query, [nextafter(0.1 + 0.2, inf)]).fetchone() == (str(2 * len(thresholds)),)
    database.close()


@on(DATABASES)
def test_every_type_of_date_is_read_in_utc(engine):
    rng = random.Random(2)
    moments = [datetime(1971, 1, 1) + timedelta(seconds=rng.randrange(2 * 10**9)) for _ in range(10)]
    model = around([(each - datetime(1970, 1, 1)).total_seconds() for each in moments], ColumnSchema(DATE))
    expect(engine, model, [*map(str, moments), None], "TIMESTAMP")
    expect(engine, model, [str(each.date()) for each in moments], "DATE")
    times = around([3600.0, 34200.5], ColumnSchema(DATE, unit=TIME_OF_DAY))
    expect(engine, times, ["01:00:00", "09:30:00.5", "23:00:00"], "TIME")
    zoned = [f"{each + timedelta(hours=2)}+02:00" for each in moments]
    expect(engine, model, zoned, "TIMESTAMPTZ")
    if engine.name == "mysql":  # it shows a TIMESTAMP in the session's zone, and does not say so
        assert set(engine.answers(model, {"x": zoned}, {"x": "TIMESTAMPTZ"}, "SET time_zone = '+05:30'")) == {None}
    elif engine.name != "sqlite":
        expect(engine, model, zoned, "TIMESTAMPTZ", setup="SET TimeZone = 'Asia/Kolkata'")


@on([each for each in DATABASES if each.name == "postgres"])
def test_a_date_that_the_session_respells_is_not_read(engine):
    model = around([1.7e9], ColumnSchema(DATE, day_first=False))
    assert engine.answers(model, {"x": ["2023-12-01"]}, {"x": "DATE"}, "SET DateStyle = 'SQL, DMY'") == [None]


@on(DATABASES)
def test_typed_categories_and_booleans(engine):
    codes = list_of([Literal("x", "=", each) for each in ("01", "3.10")], ColumnSchema(CATEGORY))
    for kind in ("DOUBLE PRECISION", "REAL", "DECIMAL(6, 3)"):
        expect(engine, codes, ["01", "3.10", "2", None], kind)
    # The type has merged two categories that the rule keeps apart.
    versions = list_of([Literal("x", "=", "3.10")], ColumnSchema(CATEGORY, exact=True))
    assert engine.answers(versions, {"x": ["3.1", "3.10"]}, {"x": "DOUBLE PRECISION"}) == [None, None]
    if engine.name in ("duckdb", "postgres"):  # a column of shapes that happens to hold only f, for flat
        shapes = list_of([Literal("x", "=", "f")], ColumnSchema(CATEGORY))
        assert engine.answers(shapes, {"x": ["f"]}, {"x": "BOOLEAN"}) == [None]
    days = list_of([Literal("x", "=", "2024-01-31")], ColumnSchema(CATEGORY))
    expect(engine, days, ["2024-01-31", "2024-02-01"], "DATE")
    assert engine.answers(days, {"x": ["2024-01-31"]}, {"x": "TIMESTAMP"}) in ([None], ["0"])
    for kind in ("BOOLEAN", "INTEGER", "DOUBLE PRECISION"):
        expect(engine, list_of([Literal("x", "true")], ColumnSchema(BOOLEAN)), ["1", "0", None], kind)


@on(DATABASES)
def test_long_ids_and_decimals_as_categories_keep_their_digits(engine):
    def naming(*categories):
        return list_of([Literal("x", "=", each) for each in categories], ColumnSchema(CATEGORY))

    ids = ["12345678901234567", "12345678901234568", "5"]
    expect(engine, naming(ids[0], "5"), ids, "BIGINT")
    assert engine.answers(naming(ids[0]), {"x": ids[:1]}, {"x": "DOUBLE PRECISION"}) == [None]
    expect(engine, naming("1234567890123456", "0.3"), ["1234567890123456", "0.30000000000000004"], "DOUBLE PRECISION")
    if engine.dialect in ("duckdb", "postgres"):
        assert engine.answers(naming("1"), {"x": ["1"]}, {"x": "BOOLEAN"}) == [None]


@on(DATABASES)
def test_a_missing_value_that_its_type_respells_is_not_taken_for_a_value(engine):
    amounts = around([5.0], ColumnSchema(NUMBER, ".", unit="$"), missing="$0.00")
    assert engine.answers(amounts, {"x": ["$0.00", "$0", "$5"]}) == ["missing", "0", "1"]
    assert engine.answers(amounts, {"x": ["0.00", "5"]}, {"x": "DECIMAL(8, 2)"}) == [None, "1"]
    days = around([0.0], ColumnSchema(DATE, day_first=False), missing="12/31/9999")
    assert engine.answers(days, {"x": ["12/31/9999"]}) == ["missing"]
    assert engine.answers(days, {"x": ["9999-12-31", "1970-01-01"]}, {"x": "DATE"}) == [None, "1"]


@on(DATABASES)
def test_a_real_that_was_rounded_across_a_threshold_gets_no_label(engine):
    cells = ["447.333333333333", "447.33334", "447.3"]  # a REAL holds the first as the second
    model = around([float(cells[0])], ColumnSchema(NUMBER))
    expect(engine, model, cells, "DOUBLE PRECISION")
    expected = ["1", "2", "0"] if engine.name == "sqlite" else [None, None, "0"]
    assert engine.answers(model, {"x": cells}, {"x": "REAL"}) == expected


@pytest.mark.slow
def test_sqlite_finds_a_threshold_with_a_large_exponent():
    rng = random.Random(4)
    with closing(sqlite3.connect(":memory:")) as database:
        for digits in (5, 16) * 2500:
            value = float(f"{rng.uniform(1, 9):.{digits}f}e{rng.randint(-307, 299)}")
            assert database.execute(f"SELECT {compared('x', '=', value)} FROM (SELECT ? AS x)", [value]).fetchone()[0]


@on(DATABASES)
@pytest.mark.parametrize("kind", [NUMBER, DATE, CATEGORY, BOOLEAN])
def test_a_table_without_the_column_gets_no_label(engine, kind):
    model = list_of([], ColumnSchema(kind))
    if repr(engine) == "sqlite-portable":
        assert engine.answers(model, {"z": ["1"]}) == [None]
    else:
        with pytest.raises((sqlite3.OperationalError, duckdb.BinderException, RuntimeError), match=r"(?i)column"):
            engine.answers(model, {"z": ["1"]})


@on(ENGINES)
def test_a_point_among_whole_amounts_is_in_doubt(engine):
    """Beside €950, predict takes €1.250 for 1250."""
    model = around([1000.0], ColumnSchema(NUMBER, unit="€"))
    assert engine.answers(model, {"x": ["€950", "€1.250", "1.250", "€1.25"]}) == ["0", None, None, "0"]
    if engine in DATABASES:
        assert engine.answers(model, {"x": ["1.250"]}, {"x": "DECIMAL(8, 3)"}) == ["0"]


@on(ENGINES)
def test_a_thousand_is_not_true(engine):
    model = list_of([Literal("x", "true")], ColumnSchema(BOOLEAN))
    one, thousand = engine.answers(model, {"x": ["1,0", "1,000"]})
    assert one == "0"
    assert thousand in (None, "missing")


@on([each for each in ENGINES if "portable" not in repr(each)])
def test_a_category_that_became_a_bit_gets_no_label(engine):
    model = list_of([Literal("x", "=", "yes")], ColumnSchema(CATEGORY))
    assert engine.answers(model, {"x": [1]}, {"x": "INTEGER"}) == [None]
    assert engine.answers(model, {"x": ["1", "yes"]}) == ["1", "0"]
