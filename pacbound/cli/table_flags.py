"""The flags of every command that reads a table."""

from pacbound.cli.flags import Flag, under
from pacbound.data import INPUT_FORMATS

FILE = Flag("file", "", "FILE", "A table; - or nothing reads stdin.")
LABEL = Flag("label", "--label", "COLUMN", "By name or position. Default: label, target, class or y, else the last.")
IGNORE = Flag("ignore", "--ignore", "COLUMN", "Leave these columns out. May repeat, or list with commas.", repeats=True)
LABELLING = (
    LABEL,
    Flag("positive", "--positive", "VALUE", "The positive label; all others are negative. Default 1, yes or true."),
    IGNORE,
    Flag("categorical", "--categorical", "COLUMN", "Read these columns as categories. May repeat.", repeats=True),
)
AS_GIVEN = Flag(
    "as_given", "--as-given", None, "Infer no column's role from its name, and accept what only looks wrong."
)
UNITS = under(
    "Which rows are independent",
    Flag("group", "--group", "COLUMN", "Rows of one group may depend on each other. Default: a repeated identifier."),
    Flag("time", "--time", "COLUMN", "Each day is one draw, and later days test what earlier ones trained."),
    Flag("independent", "--independent", None, "The rows are independent draws, whatever they look like."),
    Flag("count", "--count", "COLUMN", "Each row stands for this many independent ones."),
    AS_GIVEN,
)
READING = under(
    "Reading a table",
    Flag(
        "input_format",
        "--input-format",
        "NAME",
        "csv, jsonl, json, xlsx (any workbook), parquet, arff or libsvm. Default: work it out.",
        INPUT_FORMATS,
    ),
    Flag("sheet", "--sheet", "NAME", "A workbook's sheet, by name or position. Default: the first with a table."),
    Flag("records", "--records", "PATH", "Where the records are in a JSON document, as results.results."),
    Flag("where", "--where", "COLUMN=VALUE", "Keep only the rows with this value. May repeat.", repeats=True),
    Flag("skip", "--skip", "N", "The number of lines above the table. Default: work it out."),
    Flag("header", "--header/--no-header", None, "Whether the first row names the columns. Default: work it out."),
    Flag("header_rows", "--header-rows", "N", "The number of rows in the header. Default: work it out."),
    Flag("no_quotes", "--no-quotes", None, "A quotation mark is text, and never wraps a cell."),
    Flag("delimiter", "--delimiter", "CHAR", "The separator, or tab or space. Default: work it out."),
    Flag("decimal", "--decimal", "MARK", "The mark before decimals, a point or a comma.", (".", ",")),
    Flag(
        "missing", "--missing", "TEXT", "One more way that the table writes a missing value. May repeat.", repeats=True
    ),
    Flag("not_missing", "--not-missing", "TEXT", "A value, though it usually means missing. May repeat.", repeats=True),
    Flag("encoding", "--encoding", "NAME", "The file's encoding. Default UTF-8."),
    Flag("exact_labels", "--exact-labels", None, "Labels match only as they are spelt."),
    Flag("loose_labels", "--loose-labels", None, "Labels match whatever their case and way of writing a number."),
)
