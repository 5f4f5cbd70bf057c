"""pacbound bound --batch"""

import re
from collections.abc import Sequence
from typing import Any

from pacbound.bounds.answer import Bound
from pacbound.bounds.calculator import bound
from pacbound.cli.flags import Flag
from pacbound.cli.streams import Output, progress, source
from pacbound.data.cells import FALSE, TRUE, fold
from pacbound.data.layout import Options
from pacbound.data.table import read_table
from pacbound.errors import PacboundError
from pacbound.report.view import Grid, View

# A row that gives one of a pair overrides a flag that gives the other.
_PAIRS = {"delta": "confidence", "guarantee": "agnostic", "errors": "train_error"}
_OTHER_SPELLING = _PAIRS | {second: first for first, second in _PAIRS.items()}
_DECIMAL_COMMA = re.compile(r"(0,\d+|\d+,\d{1,2})%?")
_GROUPED = re.compile(r"([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d+)?%?")
_RAGGED = "this row has too few or too many cells; give one for each column, and quote any that holds a comma"


def _answer(cells: dict[str, Any], given: dict[str, Any]) -> Bound | str:
    """The answer to one row, or its problem."""
    question = {name: value for name, value in given.items() if _OTHER_SPELLING.get(name) not in cells} | cells
    if "agnostic" in cells:
        if fold(cells["agnostic"]) not in TRUE | FALSE:
            return "agnostic must be yes or no"
        question["agnostic"] = fold(cells["agnostic"]) in TRUE
    try:
        return bound(**question, headline_only=True)
    except PacboundError as error:
        return str(error)


def run_batch(
    path: str, question: Sequence[Flag], given: dict[str, Any], reading: dict[str, Any], output: Output
) -> int:
    reading.setdefault("header", True)
    table = read_table(source(path), Options(**reading, keep_ragged=True), keep_text=True)
    header, *rows = table.text
    keywords = {name.lstrip("-"): flag.name for flag in question for name in flag.names}
    columns = [keywords.get(fold(name).lstrip("-").replace("_", "-").replace(" ", "-")) for name in header]
    used = [name for name in columns if name]
    if not used or len(set(used)) < len(used):
        raise PacboundError("--batch needs a header that names each flag once, as in class,d,eps,delta")
    blank, mark = {"", *reading.get("missing", ())}, reading.get("decimal")
    answers = []
    for row, line in zip(rows, table.columns[0].lines.tolist(), strict=True):
        cells = {
            name: cell.strip() for name, cell in zip(columns, row, strict=True) if name and cell.strip() not in blank
        }
        for name in cells.keys() - {"layers"} if "," in "".join(cells.values()) or mark == "," else ():
            if (_GROUPED if mark == "," else _DECIMAL_COMMA).fullmatch(cells[name]):
                cells[name] = cells[name].replace(".", "").replace(",", ".")
        answers.append(_RAGGED if line in table.ragged_lines else _answer(cells, given))
        progress(f"row {len(answers)} of {len(rows)}")
    added = [(None, None, each) if isinstance(each, str) else (each.value_text, each.theorem, None) for each in answers]
    plans = ["errors_allowed"] * ("true_error" in (*used, *given))
    body = (
        [*row, *more, *(getattr(each, name, None) for name in plans)]
        for row, more, each in zip(rows, added, answers, strict=True)
    )
    grid = Grid([*header, "value", "theorem", "problem", *plans], body, len(header))
    data = (
        {"row": dict(zip(header, row, strict=True))}
        | ({"value": None, "problem": each} if isinstance(each, str) else each.as_dict() | {"problem": None})
        for row, each in zip(rows, answers, strict=True)
    )
    problems = sum(isinstance(each, str) for each in answers)
    unread = [name for name, keyword in zip(header, columns, strict=True) if not keyword]
    notes = [*table.notes, *[f"no flag is called {', '.join(unread)}; passed through unread"] * bool(unread)]
    notes += [f"{problems} row(s) could not be answered; see the problem column"] * bool(problems)
    notes += [note for each in answers if isinstance(each, Bound) for note in each.notes][:1]
    output.write(View("\n".join(more[0] or "" for more in added), [], grid, data), notes)
    return 2 if problems else int(any(isinstance(each, Bound) and each.holds is False for each in answers))
