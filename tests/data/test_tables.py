"""Tables as people really save them."""

import io
import random
import unicodedata

import numpy as np
import pytest
from reading import table_of

from pacbound import PacboundError, learn
from pacbound.data.options import Options
from pacbound.data.table import read_table

rng = random.Random(0)
ROWS = [["height", "drink", "tall hat", "label"]] + [
    [
        str(height := rng.randrange(100, 300) / 100),
        drink := rng.choice(["café", "green tea", "None"]),
        rng.choice(["yes", "no", "?"]),
        "good" if height > 2 and drink != "café" else "bad",
    ]
    for _ in range(60)
]


def written(separator=",", cell=str, end="\n", rows=ROWS):
    return "".join(separator.join(map(cell, row)) + end for row in rows)


def outcome(text, **options):
    found = learn(io.BytesIO(text.encode()), class_name="tree", k=2, **options)
    return found.rule.lower(), found.rows, found.errors, found.certificate.eps


SAME = {
    "semicolons": written(";"),
    "tabs": written("\t"),
    "bars": written("|"),
    "spaces": written("   ", lambda cell: f'"{cell}"' if " " in cell else cell),
    "double quotes": written(cell='"{}"'.format),
    "single quotes": written(cell="'{}'".format),
    "padding": written(" , ", " {} ".format),
    "BOM and CRLF": "\ufeff" + written(end="\r\n"),
    "CR": written(end="\r"),
    "no last newline": written().rstrip(),
    "blank rows": "\n" + written(end="\n\n,,,\n  \n"),
    "trailing separator": written(end=",\n"),
    "upper case": written().upper(),
    "mixed case": written(cell=lambda cell: rng.choice((str.upper, str.title, str))(cell)),
    "decomposed accents": unicodedata.normalize("NFD", written()),
    "title": "Survey of 2024, second part\n\n" + written(),
    "padded title": "Survey,,,\nExported:,today,,\n" + written(),
    "sep line": "sep=;\n" + written(";"),
    "decimal commas": written(";").replace(".", ","),
    "fence": "```csv\n" + written() + "```\n",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SAME)
def test_the_same_table_gives_the_same_result(name):
    assert outcome(SAME[name]) == outcome(written())
    assert outcome(written())[1:3] == (60, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (written() + "1.5,café\n", "line 62 has 2 cells"),
        (written() + "about 2,café,no,bad\n", "'about 2' on line 62"),
        (written() + "1.5,café,maybe,bad\n", "'maybe' on line 62"),
        (written() + "Total,,,\n", "line 62 is a row of totals"),
        (written() + written(), "line 62 repeats the header"),
        (written().replace(",bad", ',"bad', 1), "opens a quote"),
        ("a,2020,label\n1,2,1\n3,4,0\n", "header=True or header=False"),
        ("0,1,2\n0,1,1\n1,0,0\n1,1,1\n", "header=True or header=False"),
        ('n,label\n"1,200",1\n950,0\n', "decimal="),
        ("a,label\n", "no rows"),
        ("\n\n", "empty"),
    ],
)
def test_what_is_ambiguous_is_named(text, message):
    with pytest.raises(PacboundError, match=message):
        outcome(text)


def test_flags_settle_what_is_ambiguous():
    assert outcome('n,label\n"1,200",1\n950,0\n', decimal=".")[0] == "if n <= 950 then 0 else 1"
    assert outcome("n;label\n1.200;1\n950;0\n", decimal=",")[0] == "if n <= 950 then 0 else 1"
    assert outcome("n,label\n-99,1\n5,0\n7,0\n", missing=["-99"])[0] == "if n is missing then 1 else 0"
    assert outcome("0,1,2\n0,1,1\n1,0,0\n1,1,1\n", header=True, label=3)[1] == 3


def test_another_encoding_is_named_and_then_read():
    with pytest.raises(PacboundError, match="encoding="):
        learn(io.BytesIO(written().encode("cp1252")))
    assert "café" in learn(io.BytesIO(written().encode("utf-16")), class_name="tree", k=2, encoding="utf-16").rule


def test_column_kinds_and_the_default_label():
    rows = "".join(
        f"{i},{'ab'[i % 2]}x{i},{'TF'[i % 2]},{'tn'[i % 2]},{i % 3},{['', 1, '', 0][i % 4]},,{i % 2}\n"
        for i in range(12)
    )
    found = learn(io.StringIO("id,name,flag,letter,size,target,,last\n" + rows), class_name="stump")
    assert (found.label, found.rows, found.rows_without_label) == ("target", 6, 6)
    assert [each.kind for each in found.columns] == [
        "identifier",
        "identifier",
        "Boolean",
        "category",
        "number",
        "Boolean",
    ]
    assert learn(io.StringIO("x,y,c\n1,2,a\n2,3,b\n"), class_name="stump").label == "c"


def test_python_data_is_read_as_a_file_is():
    from_file = learn(io.StringIO(written()), class_name="tree", k=2)
    columns = {name: list(values) for name, *values in zip(*ROWS, strict=True)}
    columns["height"] = np.array(columns["height"], float)
    assert learn(columns, class_name="tree", k=2).certificate == from_file.certificate


def test_marks_are_applied_to_the_text_as_written():
    assert outcome("a;label\n" + "5;0\n7;0\n" * 110 + "2.000;1\n3.000;1\n", decimal=",")[0] == "if a <= 7 then 0 else 1"
    assert outcome("a;label\n2;0\n2.000;1\n3,5;0\n", decimal=",")[2] == 0
    assert outcome("a b label\n1,5 2,5 no\n3,5 2,5 yes\n")[0] == "if a <= 1.5 then no else yes"


def test_long_whole_numbers_are_not_merged():
    assert outcome("t,label\n" + "1700000000000000001,0\n1700000000000000002,1\n" * 3)[2] == 0


def test_numbers_with_units_draw_a_note():
    text = "share,label\n" + "".join(f"{i % 20} kg,{i % 2}\n" for i in range(60))
    assert "read as text" in learn(io.StringIO(text), class_name="stump").notes[0]


def test_repeated_names_get_a_suffix_as_in_pandas():
    text = "a,a,a.1,a,,x5\n1,2,3,4,5,6\n"
    assert [each.name for each in table_of(text).columns] == ["a", "a.2", "a.1", "a.3", "x5.1", "x5"]


@pytest.mark.parametrize("names", [("1", "2", "3"), ("Mazda", "Fiat", "Volvo")])
def test_the_names_of_rows_as_r_writes_them_are_no_feature(names):
    text = "size,label\n" + "".join(f"{name},{i}.5,{i % 2}\n" for i, name in enumerate(names))
    found = learn(io.StringIO(text), class_name="stump")
    assert [(each.name, each.kind) for each in found.columns] == [("x1", "identifier"), ("size", "number")]


def test_a_title_or_a_trailing_separator_is_not_taken_for_a_short_header():
    assert table_of("Survey,2024 edition\na,b,c\n1,2,3\n4,5,6\n").headings == ["a", "b", "c"]
    assert table_of("a,b\n1,2,\n4,5,\n").headings == ["a", "b"]


def test_a_first_row_of_dates_or_amounts_is_data():
    assert table_of("2024-01-01,$5,1\n2024-01-02,$6,0\n").rows == 2
    assert table_of("name,2024-01-01,2024-01-02\nx,1,2\ny,3,4\n").rows == 2


@pytest.mark.parametrize(
    ("last", "is_data"),
    [("total,27,0.5,1", True), ("total,27,0.5,2", True), ("Total,123,0.8,2", False), ("Sum:,123,0.27,", False)],
)
def test_a_last_row_that_says_total_is_data_unless_it_adds_up(last, is_data):
    text = f"loss,age,share,label\npart,31,0.1,0\npart,40,0.2,1\npart,52,0.5,1\n{last}\n"
    if is_data:
        assert table_of(text).rows == 4
    else:
        with pytest.raises(PacboundError, match="line 5 is a row of totals"):
            table_of(text)


@pytest.mark.parametrize("names", ["abc", "123"])
@pytest.mark.parametrize(("last", "is_data"), [(",12,", False), (",13,", True), (",12,yes", True)])
def test_a_last_row_with_no_name_is_data_unless_it_holds_only_sums(names, last, is_data):
    text = "name,x,label\n{},3,no\n{},4,yes\n{},5,no\n".format(*names) + f"{last}\n"
    if is_data:
        assert table_of(text).rows == 4
    else:
        with pytest.raises(PacboundError, match="line 5 is a row of totals"):
            table_of(text)


def test_an_integer_names_a_data_frames_column_before_it_gives_a_position():
    columns = {0: [1, 2, 3, 4], 1: ["a", "a", "b", "b"], 2: [5, 5, 6, 7]}
    assert learn(columns, label=1, class_name="stump").labels == ("a", "b")
    assert learn(columns, label=np.int64(3), class_name="stump").labels == ("5", "6", "7")
    assert learn(io.StringIO("0,1\n7,a\n8,b\n"), header=True, label=1, class_name="stump").labels == ("7", "8")


def test_a_typed_number_has_no_decimal_mark():
    columns = {"a": [1.125, 2.25, "3,5"], "b": [1.125, 2.25, 3.5], "c": ["0,5", "1", "2"]}
    for options in Options(), Options(decimal=","):
        assert [each.as_number().values[0] for each in read_table(columns, options).columns] == [1.125, 1.125, 0.5]


@pytest.mark.parametrize(
    "given",
    [
        {"heder": True},
        {"header": "no"},
        {"delimiter": ";;"},
        {"delimiter": 5},
        {"encoding": "rot13"},
        {"decimal": [","]},
        {"missing": [["x"]]},
        {"missing": "x", "not_missing": "x"},
        {"input_format": "sav"},
        {"skip": -1},
        {"skip": True},
        {"header_rows": 1.5},
        {"header_rows": 2, "header": False},
        {"where": "split"},
        {"where": {"split": []}},
        {"records": 3},
        {"sheet": 0},
    ],
)
def test_a_bad_reading_keyword_is_refused(given):
    with pytest.raises(PacboundError):
        Options.of(given)
