"""pacbound export"""

import pacbound
from pacbound.cli import flags
from pacbound.cli.flags import Command, Flag, Values
from pacbound.cli.streams import Output, data_output, require, say_notes
from pacbound.report.view import Lines, View, one_row
from pacbound.rules.export.sql.dialects import DIALECTS


def run(given: Values) -> int:
    output = Output(given)
    rule, language = require(given, "rule", "a saved RULE"), require(given, "to", "--to sql, python or dot")
    result = pacbound.export(rule, language, **given)
    if output.quiet or output.format == "text":
        say_notes(result.notes)
        data_output().write(result.code)
    else:
        lines = Lines(result.code.rstrip("\n").split("\n"))
        output.write(View(result.code, [lines], one_row(result.summary()), result), result.notes)
    return 0


COMMAND = Command(
    "export",
    "Write a saved rule as SQL, Python or a picture.",
    "Prints one SQL expression, a function predict(row) with no dependency, or a graph for Graphviz.",
    (
        Flag("rule", "", "RULE", "A file from `pacbound learn --save`."),
        Flag("to", "--to", "LANGUAGE", "sql, python or dot.", ("sql", "python", "dot")),
        Flag(
            "dialect",
            "--dialect",
            "NAME",
            "sqlite, duckdb, postgres or mysql. Default: one text for the first three.",
            tuple(DIALECTS),
        ),
        Flag("decimal", "--decimal", "MARK", "Read text with this decimal mark. Default: as in training.", (".", ",")),
        *flags.OUTPUT,
    ),
    ("pacbound export rule.json --to sql --dialect postgres", "pacbound export rule.json --to dot > rule.dot"),
    run,
)
