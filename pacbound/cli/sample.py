"""pacbound sample"""

import sys
from typing import Any

import pacbound
from pacbound.cli import flags
from pacbound.cli.flags import Command
from pacbound.cli.streams import Output, require, say


def run(given: dict[str, Any]) -> int:
    from pacbound.report.experiments import sample_csv, sample_view

    output = Output(given)
    result = pacbound.sample(require(given, "class_name", "--class"), m=require(given, "m", "-m"), **given)
    if not output.quiet:
        say("target", result.target if len(result.target) < 2000 else result.target[:2000] + " ...")
    if output.quiet or output.format in ("text", "csv"):
        sys.stdout.writelines(sample_csv(result))
    else:
        output.write(sample_view(result))
    return 0


COMMAND = Command(
    "sample",
    "Write labelled examples of a known rule.",
    "Writes x1,...,xd,label as CSV, and names the target on stderr unless -q is given.",
    (
        *flags.WORLD,
        flags.M,
        flags.EPS._replace(help="The eps that the hard instance is built for. Default 0.1."),
        *flags.OUTPUT,
    ),
    ("pacbound sample --class and-literals -d 9 -m 99 --target 'x1 & x7 & !x9'",),
    run,
)
