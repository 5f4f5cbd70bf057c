"""What stands above and below a table, and the rows that `where` keeps."""

import io
from pathlib import Path

import pytest
from reading import table_of, text_of
from writers import written

from pacbound import PacboundError
from pacbound.data import reader, table
from pacbound.data.csv import text
from pacbound.data.names import name_list
from pacbound.data.options import Options
from pacbound.data.rows import read_rows
from pacbound.data.table import read_blocks, read_table

CASES = Path(__file__).with_name("cases")
NAMES = "age,spend,region,label\n"


def body(rows=40):
    return "".join(f"{20 + i},{i % 7}.5,{['north', 'south'][i % 2]},{['no', 'yes'][i > 9]}\n" for i in range(rows))


def as_workbook(content, tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for line in content.splitlines():
        book.active.append([float(cell) if cell[:1].isdigit() else cell or None for cell in line.split(",")])
    book.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


AROUND = {
    "units": (NAMES + "years,EUR,,\n", ""),
    "no unit": (NAMES + "years,EUR,n/a,n/a\n", ""),
    "one unit": (NAMES + ",EUR,,\n", ""),
    "questions": (NAMES + "How old?,How much?,Where?,Again?\nq:a,q:b,q:c,q:d\n", ""),
    "a name twice": (NAMES + "age,How much?,Where?,Again?\n", ""),
    "wide title": ("Shop survey,,,Page one\n" + NAMES, ""),
    "full title": ("Shop survey,by the,sales,team\n\n" + NAMES, ""),
    "title and units": ("Shop survey\n\n" + NAMES + "years,EUR,,\n", ""),
    "count": (NAMES, "\n(40 rows affected)\n"),
    "one word": (NAMES, "\nConfidential\n"),
    "words below numbers": (NAMES, ",,,\nNotes,,,\nAll are estimates,,,\nPrinted,today,,\n"),
    "notes": (NAMES, ",,,\nSource: the shop,,,\n,,,\nNotes:,none,,\n,,,\n"),
}


@pytest.mark.parametrize("name", AROUND)
def test_what_surrounds_a_table_is_left_out_with_a_note(tmp_path, name):
    above, below = AROUND[name]
    content = above + body() + below
    for source in (io.StringIO(content), as_workbook(content, tmp_path)):
        found = read_table(source, Options())
        assert (found.headings, found.rows) == (NAMES.strip().split(","), 40)
        assert found.notes


@pytest.mark.slow
@pytest.mark.parametrize("rows", [3, 199, 200, 201, *range(280, 300, 3)])
@pytest.mark.parametrize("row_by_row", [False, True])
def test_a_footer_is_found_wherever_the_blocks_end(monkeypatch, rows, row_by_row):
    monkeypatch.setattr(reader, "BLOCK", 200)
    monkeypatch.setattr(reader, "_BLOCK_PER_COLUMN", 0)
    monkeypatch.setattr(text, "FOOTER_CHARACTERS", 800)
    content = NAMES + body(rows) + "\nSource: the shop,,,\nAll rights reserved\n"
    assert sum(part.rows for part in read_blocks(io.StringIO(content), Options(), row_by_row=row_by_row)) == rows


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("task,a,b\nq0,ERROR,timeout\n" + "".join(f"q{i},1,0.5\n" for i in range(1, 20)), 20),
        ("a,b\nERROR,ERROR\n" + "1,0.5\n" * 19, 20),
        ("a,b,c\n<5,unknown,rare\n" + "7,0.5,x\n" * 19, 20),
        ("label,prediction\nfox,wolf\n" + "cat,cat\n" * 19, 20),
        ("task,score\n" + "q1,1\n" * 9 + "\nq2,\n", 10),
        ("question,score\n" + "Why not?,1\n\n" * 9 + "And now?,\n", 10),
        ('n,text\n1,a\n2,b\n3,"one\n\nlast line"\n', 3),
        ("score\n" + "1\n" * 9 + "\nERROR\n", 10),
        ("a,b,c\n" + "1,2,3\n" * 9 + "\nNA,2,\n", 10),
        ('n,text\n1,a\n2,b\n3,"c\n"\nfour,"one\ntwo"\n', 4),
        ("city\nRome\nNew York\nOslo\n\nLos Angeles\n", 4),
    ],
)
def test_an_unusual_row_of_data_is_never_taken_for_a_header_or_a_footer(content, rows):
    assert table_of(content, header=True).rows == rows


def test_a_survey_may_name_each_box_by_its_tick():
    rows = "".join(
        f"{20 + i},{['Tea', ''][i % 2]},{['Milk', ''][i % 3 > 0]},{['no', 'yes'][i > 9]}\n" for i in range(25)
    )
    found = table_of("Age,Drinks,,Again\nOpen-Ended Response,Tea,Milk,Response\n" + rows)
    assert (found.headings[1:3], found.rows) == (["Drinks Tea", "Milk"], 25)


def test_the_user_can_say_where_the_table_is(tmp_path):
    content = "1,2,3,4\n\n5,6,7,8\n" + "size,,place,\n" + NAMES + body()
    for source in (lambda: io.StringIO(content), lambda: as_workbook(content, tmp_path)):
        found = read_table(source(), Options.of({"skip": 3, "header_rows": "2"}))
        assert (found.headings, found.rows) == (["size age", "spend", "place region", "label"], 40)
        assert (found.columns[0].lines[0], found.notes) == (6, ())
    assert table_of(NAMES + "years,EUR,,\n" + body(), header_rows=1).rows == 41
    assert table_of(body(), header_rows=0).rows == 40
    assert table_of('Starting up\n{"a": 1}\n{"a": 2}\n', skip=1).columns[0].lines.tolist() == [2, 3]


def test_a_layout_in_doubt_names_the_flags():
    with pytest.raises(PacboundError, match="header_rows= or skip="):
        table_of("a,b\nkg,kg\n" + "".join(f"{i},{i}\n" for i in range(30))).columns[0].infer()
    with pytest.raises(PacboundError, match="check skip="):
        table_of(NAMES + body(), skip=99)


def test_a_table_says_what_was_assumed():
    assert table_of(body()).header_was_assumed_absent
    assert not table_of(body(), header=False).header_was_assumed_absent
    assert not table_of(NAMES + body()).header_was_assumed_absent
    assert not read_table([[1, 2]], Options()).header_was_assumed_absent
    for content in ('{"a": 1}\n{"b": 2}\n', '[{"a": 1}]', "1 1:2 3:4\n", "1,,2\n3,,4\n"):
        assert table_of(content).columns_from_rows
    assert read_table([{"a": 1}], Options()).columns_from_rows
    assert not any(table_of(content).columns_from_rows for content in (body(), NAMES + body(), "a,b\n1,\n2,\n"))


RUNS = {
    "model": ["Small", "large", "a", "A"] * 150,
    "version": ["3.1", "3.10", "3.1"] * 200,
    "ok": [True, False] * 300,
    "note": [None, None, "x"] * 200,
    "n": list(range(600)),
}


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", None])
@pytest.mark.parametrize(
    ("where", "keeps"),
    [
        ("MODEL=small", lambda n: n % 4 == 0),
        ("1=a", lambda n: n % 4 == 2),
        ("version=3.10", lambda n: n % 3 == 1),
        (["model=a", "model=large", "ok=true"], lambda n: n % 4 == 2),
        ({"n": [7.0, 599], "ok": False}, lambda n: n in (7, 599)),
        ("note=", lambda n: n % 3 < 2),
    ],
)
def test_where_keeps_the_same_rows_in_every_format(tmp_path, suffix, where, keeps):
    source, options = written(RUNS, tmp_path, f"t.{suffix}") if suffix else RUNS, Options.of({"where": where})
    expected = [str(n) for n in range(600) if keeps(n)]
    assert read_table(source, options).named("n").texts() == expected
    assert [row[-1] for part in read_blocks(source, options, keep_text=True) for row in part.text[1:]] == expected
    assert [row[-1] for row in read_rows(source, options).rows] == expected


def test_rows_that_are_not_kept_have_no_say():
    found = table_of(text_of({"kind": ["run"] * 30 + ["mean"], "x": [*range(30), "high"]}), where="kind=run")
    assert found.columns[1].infer().column.kind == "number"
    events = read_table(CASES / "openai-evals.jsonl", Options.of({"where": "type=match"}))
    assert events.named("data.correct").texts() == ["True", "True", "True", "False"]
    assert events.named("final_report.accuracy") is None


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("modle=a", "did you mean 'model'"),
        ("model=smal", "no row whose model is 'smal'; did you mean 'Small'"),
        (["model=a", "ok=false"], "no row where model is 'a' and ok is 'false'"),
    ],
)
def test_a_filter_that_keeps_nothing_is_refused(tmp_path, suffix, where, message):
    with pytest.raises(PacboundError, match=message):
        read_table(written(RUNS, tmp_path, f"t.{suffix}"), Options.of({"where": where}))


def test_a_list_of_names_may_have_commas_or_be_several():
    assert name_list(["a, b", 3, "c,d"], "c,d".__eq__) == ["a", "b", 3, "c,d"]
    assert (name_list(None), name_list(2), name_list("ab")) == ([], [2], ["ab"])


@pytest.mark.parametrize("rows", [30, 900])
@pytest.mark.parametrize("spell", [str, "${}.25".format])
def test_a_row_of_totals_is_refused_in_a_table_that_is_read_in_parts(monkeypatch, rows, spell):
    monkeypatch.setattr(reader, "BLOCK", 200)
    monkeypatch.setattr(reader, "_BLOCK_PER_COLUMN", 0)
    monkeypatch.setattr(table, "BLOCK_CELLS", 500)
    above = "shop,sales\n" + "".join(f"s{i % 9},{spell(i + 1)}\n" for i in range(rows))
    total = rows * (rows + 1) // 2 + (0 if spell is str else rows // 4)
    with pytest.raises(PacboundError, match=f"line {rows + 2} is a row of totals"):
        list(read_blocks(io.StringIO(f"{above}Total,{spell(total)}\n"), Options()))
    for last, options in (
        (f"Total,{spell(total)}", Options(as_given=True)),
        (f"Total,{total}\n" + "s1,1\n" * 300, Options()),
    ):
        assert sum(part.rows for part in read_blocks(io.StringIO(above + last), options)) > rows


def test_a_header_that_recurs_after_a_byte_order_mark_is_refused():
    content = '\ufeff"colour","label"\nred,no\nblue,yes\n'
    with pytest.raises(PacboundError, match="line 4 repeats the header"):
        read_table(io.BytesIO(2 * content.encode()), Options(header=True))


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("1/s,10^3/uL,,\n", ""),
        ("1. How old?,2. How much?,3a) Where?,4. Again?\n", ""),
        ("", "\n" + "One more note\n" * 40),
        ("", "\nNotes\n1,Provisional figures\n2,Revised in May\n"),
        ("", "\nFigures are rounded, weighted, adjusted, and provisional, so take care\n"),
    ],
)
def test_digits_and_commas_do_not_make_data_of_a_header_or_a_footer(above, below):
    assert table_of(NAMES + above + body() + below).rows == 40


def test_a_row_that_was_cut_short_is_no_footer():
    with pytest.raises(PacboundError, match="has 2 cells"):
        table_of(NAMES + body() + "\n60,timed out\n")


@pytest.mark.parametrize(("rows", "asked", "expected"), [(40, "label", 40), (8, "label", 4), (40, "type", 4)])
def test_a_short_sheet_that_describes_a_long_one_is_not_the_table(tmp_path, rows, asked, expected):
    from openpyxl import load_workbook

    book = load_workbook(path := as_workbook(NAMES + body(rows), tmp_path))
    preface = book.create_sheet("Columns", 0)
    for row in [("name", "type"), ("age", "number"), ("spend", "number"), ("region", "text"), ("label", "text")]:
        preface.append(row)
    book.save(path)
    assert read_table(path, Options(), [asked]).rows == expected


@pytest.mark.parametrize("headings", [("age", "spend"), ("age", "label", "dose"), ("height", "weight")])
def test_a_short_first_sheet_that_says_nothing_of_a_long_one_is_the_table(tmp_path, headings):
    from openpyxl import load_workbook

    book = load_workbook(path := as_workbook(NAMES + body(), tmp_path))
    new = book.create_sheet("New", 0)
    for row in [headings, (30, 1), (31, 2), (32, 3)]:
        new.append(row)
    book.save(path)
    assert read_table(path, Options()).rows == 3


@pytest.mark.parametrize("title", ["Gesamt", "Total (4 shops)"])
def test_a_row_of_totals_may_have_any_title(title):
    rows = "shop,sold,spend\na,1,10\nb,2,20\nc,3,30\nd,5,40\n"
    with pytest.raises(PacboundError, match="line 6 is a row of totals"):
        table_of(f"{rows}{title},11,100\n")
    assert table_of(f"{rows}{title},11,50\n").rows == 5
    assert table_of(f"shop,sign\na,1\nb,-1\nc,1\n{title},1\n").rows == 4
    assert table_of(f"shop,sold\na,10\nb,20\nc,30\n{title},60\n").rows == 4
