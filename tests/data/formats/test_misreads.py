"""Files that a format's usual library reads wrongly without a word. Each is read rightly, or refused."""

import io
import re
import sys
import zipfile
from datetime import date
from pathlib import Path
from uuid import UUID

import numpy as np
import pytest
from reading import table_of
from writers import COMPRESSORS, written

from pacbound import PacboundError, learn
from pacbound.data.narrow_floats import shortest_decimals
from pacbound.data.options import Options
from pacbound.data.table import read_table

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CASES = Path(__file__).parents[1] / "cases"
PACKERS = COMPRESSORS | {"zst": zstd.compress}


def texts(source, **options):
    source = io.BytesIO(source) if isinstance(source, bytes) else source
    return {column.name: column.texts() for column in read_table(source, Options.of(options)).columns}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("formulas.xlsx", "never computed, as in cell C2"),
        ("damaged.csv.bz2", "damaged or unfinished bzip2"),
        ("damaged.parquet", "damaged Parquet file.*checksum"),
        ("date.arff", "date format 'yyyy-MM-dd HH:MM:ss'"),
        ("stata.dta", "a Stata file, which pacbound does not read; save the table itself as CSV or Parquet$"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(name, message):
    with pytest.raises(PacboundError, match=message):
        texts(CASES / name)


def test_a_float32_is_the_decimal_that_its_writer_puts_in_csv():
    assert texts(CASES / "float32.parquet") == texts(CASES / "float32.csv")


def test_the_shortest_decimal_is_the_one_that_numpy_prints():
    rng = np.random.default_rng(0)
    any_bits = rng.integers(0, 0x7F800000, 3000, np.uint32).view(np.float32)
    usual = (rng.normal(size=9000) * 10.0 ** rng.integers(-5, 8, 9000)).astype(np.float32)
    edges = np.float32([*2.0 ** np.arange(-20, 25), *10.0 ** np.arange(-6, 8), 0, np.inf, np.nan])
    values = np.concatenate([any_bits, usual, usual.round(2), edges, np.nextafter(edges, np.float32(0))])
    np.testing.assert_array_equal(shortest_decimals(values), [float(str(value)) for value in values])


@pytest.mark.parametrize("suffix", PACKERS)
def test_every_stream_of_a_compressed_file_is_read_or_the_file_is_refused(suffix):
    first, second, empty = map(PACKERS[suffix], (b"ok\n" + b"1\n" * 50, b"0\n" * 50, b""))
    for whole in (first + second, first + bytes(8) + second + bytes(4), empty + first + empty + second):
        assert texts(whole) == {"ok": ["1"] * 50 + ["0"] * 50}
    for rest in (second[:-3], b"x" + second[1:], b"0\n"):
        with pytest.raises(PacboundError, match="damaged or unfinished"):
            texts(first + rest)


def test_padding_and_skippable_frames_hide_no_rows():
    assert len(texts(CASES / "padded.csv.xz")["ok"]) == 200
    skippable = b"\x50\x2a\x4d\x18\4\0\0\0size"
    assert texts(skippable + zstd.compress(b"ok\n1\n") + skippable + zstd.compress(b"0\n")) == {"ok": ["1", "0"]}


def test_parquet_dates_do_not_wrap_around():
    assert "9999-12-31" in texts(CASES / "int96.parquet")["x"]


def test_periods_and_uuids_are_spelt_as_in_csv(tmp_path):
    import pandas
    import pyarrow
    import pyarrow.parquet

    frame = pandas.DataFrame({each: pandas.period_range("2024-01", periods=3, freq=each) for each in "DMQ"})
    frame.to_parquet(tmp_path / "t.parquet")
    assert texts(tmp_path / "t.parquet") == texts(frame.to_csv(index=False).encode(), header=True)
    ids = [UUID(int=2**127 + n) for n in range(3)]
    table = pyarrow.table({"id": pyarrow.array([each.bytes for each in ids], pyarrow.uuid())})
    # Other writers store no Arrow schema, and Parquet's own type must serve.
    pyarrow.parquet.write_table(table, tmp_path / "t.parquet", store_schema=False)
    assert texts(tmp_path / "t.parquet") == {"id": [*map(str, ids)]}


@pytest.mark.parametrize("above", ["", "# Made by a program, from 2 tables\n#\n", "0 qid:1\n"])
def test_a_file_for_ranking_is_libsvm_grouped_by_its_queries(above):
    found = table_of(above + (CASES / "letor.txt").read_text())
    assert (found.description, found.declared_group) == ("LIBSVM", "qid")


def test_the_queries_of_a_file_for_ranking_are_the_units():
    certificate = learn(CASES / "letor.txt", class_name="stump").certificate
    assert (certificate.unit, certificate.unit_column) == ("group", "qid")


def test_arff_values_stay_apart_as_declared():
    assert learn(CASES / "case.arff", class_name="stump").errors == 0
    found = table_of("@relation r\n@attribute a {t,T,''}\n@attribute s string\n@data\nt,''\nT,?\n'',x\n")
    declared, free = (column.typed() for column in found.columns)
    assert (len(declared.levels), declared.missing, free.missing.tolist()) == (3, None, [False, True, False])


@pytest.mark.parametrize(
    ("pattern", "cell", "expected"),
    [
        ("dd/MM/yy", "01/02/24", "2024-02-01"),
        ("yyyyMMdd", "20240301", "2024-03-01"),
        ("d MMM yyyy h:mm a", "5 Mar 2024 3:04 PM", "2024-03-05T15:04:00"),
        ("yyyy-MM-dd'T'HH:mm:ss.SSSZ", "2024-01-02T03:04:05.006+0100", "2024-01-02T03:04:05.006000+01:00"),
    ],
)
def test_an_arff_date_follows_its_pattern(pattern, cell, expected):
    assert texts(f'@relation r\n@attribute a date "{pattern}"\n@data\n"{cell}"\n'.encode()) == {"a": [expected]}


@pytest.mark.parametrize("suffix", ["xls", "xlsb", "ods"])
def test_every_kind_of_workbook_gives_the_same_table(suffix):
    """They were written by xlwt, pyxlsbwriter and odfpy, each with a cover before the table's sheet."""
    content = (CASES / f"customers.{suffix}").read_bytes()
    assert texts(content) == {
        "age": [str(20 + i) for i in range(12)],
        "share": [f"{i / 10:g}" for i in range(12)],
        "joined": [str(date(2024, 1, 1 + i)) for i in range(12)],
        "paid": ["True", "False"] * 6,
        "label": ["no"] * 5 + ["yes"] * 7,
    }


def edited(path, pattern, replacement):
    """The workbook with the first match in each of its members replaced."""
    content = io.BytesIO()
    with zipfile.ZipFile(path) as original, zipfile.ZipFile(content, "w") as copy:
        for name in original.namelist():
            copy.writestr(name, re.sub(pattern, replacement, original.read(name), count=1))
    return content.getvalue()


@pytest.mark.parametrize("error", ["#DIV/0!", "#SPILL!", "#CALC!"])
def test_a_spreadsheets_error_is_missing_in_the_workbook_and_in_its_csv(tmp_path, error):
    path = written({"a": [1, 77, 3], "b": [4, 5, 6]}, tmp_path, "t.xlsx")
    workbook = edited(path, rb't="n"><v>77<', f't="e"><v>{error}<'.encode())
    for found in (read_table(io.BytesIO(workbook), Options()), table_of(f"a,b\n1,4\n{error},5\n3,6\n")):
        np.testing.assert_array_equal(found.columns[0].typed().values, [1, np.nan, 3])


def ods_with(cell):
    """The customers, with this in place of the age in cell A3."""
    return edited(CASES / "customers.ods", rb'<table:table-cell [^>]*office:value="21".*?</table:table-cell>', cell)


def test_an_opendocument_formula_needs_a_value():
    with pytest.raises(PacboundError, match="never computed, as in cell A3"):
        texts(ods_with(b'<table:table-cell table:formula="of:=1"/>'))
    computed = b'<table:table-cell table:formula="of:=7" office:value-type="float" office:value="7"/>'
    empty_text = b'<table:table-cell table:formula="of:=T(1)"><text:p/></table:table-cell>'
    assert [texts(ods_with(cell))["age"][1] for cell in (computed, empty_text)] == ["7", ""]


def test_an_opendocument_row_that_stands_for_a_million_is_refused():
    many = (
        b'</table:table-row><table:table-row table:number-rows-repeated="1000000">'
        b'<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="90"/>'
    )
    with pytest.raises(PacboundError, match="reaches row 1,000,003 and column 90"):
        texts(ods_with(many))


def test_a_float32_alone_in_a_list_is_its_shortest_decimal(tmp_path):
    import polars

    frame = polars.DataFrame({"p": [[0.1], [4.4]]}, schema={"p": polars.List(polars.Float32)})
    frame.write_parquet(tmp_path / "t.parquet")
    assert texts(frame) == texts(tmp_path / "t.parquet") == {"p": ["0.1", "4.4"]}


def test_a_date_after_the_year_9999_is_text(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    day = (date.max - date(1970, 1, 1)).days + 1
    seconds = {"naive": pa.array([day * 86400], pa.timestamp("s"))}
    seconds["east"] = pa.array([day * 86400 - 1], pa.timestamp("s", "+09:00"))
    pq.write_table(pa.table({"day": pa.array([day], pa.date32()), **seconds}), tmp_path / "t.parquet")
    found = [cells[0][:11] for cells in texts(tmp_path / "t.parquet").values()]
    assert found == ["10000-01-01", "10000-01-01", "9999-12-31 "]


def test_a_date_pattern_of_minutes_and_years_is_refused():
    with pytest.raises(PacboundError, match="date format 'mm/yyyy'"):
        table_of('@relation r\n@attribute a date "mm/yyyy"\n@data\n09/2023\n')
