"""pacbound bound --batch"""

import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import starmap
from typing import TYPE_CHECKING, TypeAlias

from pacbound.api.headline import Headline, headline, whole_result
from pacbound.cli.batch_header import ADDED_COLUMNS, read_header
from pacbound.cli.flags import Flag, Values
from pacbound.cli.streams import Output, progress, source
from pacbound.data.cells import FALSE, TRUE, fold, is_missing
from pacbound.data.numbers import plain_numbers
from pacbound.data.options import Options
from pacbound.data.rows import TextRows, read_rows
from pacbound.errors import PacboundError
from pacbound.report.quantities import theorem_cell, theorem_legend, value_heading
from pacbound.report.view import Cell, Grid, View

if TYPE_CHECKING:
    from pacbound.api.bound_result import Bound

Answer: TypeAlias = "Bound | Headline | str"  # or the row's problem
Solver: TypeAlias = "Callable[[Values], Bound | Headline]"

# A row that gives one of a pair overrides a flag that gives the other.
_PAIRS = {"delta": "confidence", "guarantee": "agnostic", "errors": "train_error"}
_OTHER_SPELLING = _PAIRS | {second: first for first, second in _PAIRS.items()}
_NOT_NUMBERS = ("class_name", "guarantee", "agnostic", "theorem", "layers", "rule", "range", "textbook", "metric")
# Anything but ASCII, a comma, a space or apostrophe between digits, or a point that might set off thousands.
_HAS_MARKS = re.compile(r"[^\0-\x7f]|,|\d[ ']\d|^[+-]?[1-9]\d{0,2}\.\d{3}(?!\d)", re.MULTILINE)
_LIST_SEPARATORS = {"layers": ",", "range": ":"}
_ROWS_PER_PROGRESS = 16


def _cells(rows: Sequence[list[str]], position: int, options: Options) -> list[str]:
    """A column, unpadded, with every missing value empty."""
    column = [row[position] for row in rows]
    # No usual mark of a missing value ends in a digit, so most cells need no look.
    doubtful = (text for text in set(column) if options.missing or not text[-1:].isdigit())
    missing = {text for text in doubtful if is_missing(text, options)}
    return ["" if text in missing else text.strip() for text in column]


def _unlisted(cell: str, separator: str) -> str:
    """A list from JSON, as a flag would spell it."""
    return cell[1:-1].replace(",", separator) if cell.startswith("[") and cell.endswith("]") else cell


def _questions(table: TextRows, positions: Mapping[str, int], options: Options) -> list[dict[str, str]]:
    """What each row asks, for the rows that are as wide as the header."""
    header = table.header or []
    rows = [row for row in table.rows if len(row) == len(header)]
    columns = {keyword: _cells(rows, position, options) for keyword, position in positions.items()}
    numeric = {
        keyword: cells
        for keyword, cells in columns.items()
        if keyword not in _NOT_NUMBERS and positions[keyword] not in table.typed
    }
    if any(_HAS_MARKS.search("\n".join(set(cells))) for cells in numeric.values()):
        names = [header[positions[keyword]] for keyword in numeric]
        columns.update(zip(numeric, plain_numbers([*numeric.values()], names, options, table.separator), strict=True))
    for keyword in columns.keys() & _LIST_SEPARATORS.keys():
        columns[keyword] = [_unlisted(cell, _LIST_SEPARATORS[keyword]) for cell in columns[keyword]]
    questions: list[dict[str, str]] = [{} for _ in rows]
    for keyword, cells in columns.items():
        for question, cell in zip(questions, cells, strict=True):
            if cell:
                question[keyword] = cell
    return questions


def _answer(asked: Values, given: Values, solver: Solver) -> Answer:
    question = asked
    if given:
        question = {name: value for name, value in given.items() if _OTHER_SPELLING.get(name) not in asked} | asked
    if "agnostic" in asked:
        word = fold(asked["agnostic"])
        if word not in TRUE and word not in FALSE:
            return "agnostic must be yes or no"
        question["agnostic"] = word in TRUE
    try:
        return solver(question)
    except PacboundError as error:
        return str(error)


def _answers(table: TextRows, questions: Iterator[dict[str, str]], given: Values, solver: Solver) -> Iterator[Answer]:
    width = len(table.header or ())
    for number, row in enumerate(table.rows, 1):
        if len(row) == width:
            yield _answer(next(questions), given, solver)
        else:
            yield f"this row has {len(row)} cells for {width} columns; quote any cell that holds the separator"
        if number % _ROWS_PER_PROGRESS == 0:
            progress(f"row {number} of {len(table.rows)}")


def _view(table: TextRows, answers: Sequence[Answer], has_plans: bool, format_name: str, notes: list[str]) -> View:
    """`notes` are about the table, and so belong to each row's JSON."""
    header = table.header or []
    quantity = value_heading({answer.solved_for for answer in answers if not isinstance(answer, str)}, format_name)
    width, added = len(header), [quantity, *ADDED_COLUMNS[1 : None if has_plans else -1]]

    def written(row: list[str], answer: Answer) -> Sequence[Cell]:
        if not isinstance(answer, str):
            theorem = theorem_cell(answer.theorem, answer.title, format_name)
            return [*row, answer.value_text, theorem, None, answer.errors_allowed][: width + len(added)]
        # A long row's extra cells stay in its last column, so that the added ones line up.
        fitted = [*(row + [""] * width)[: width - 1], table.separator.join(row[width - 1 :])]
        return [*fitted, None, None, answer, None][: width + len(added)]

    def as_data(row: list[str], answer: Answer) -> dict[str, object]:
        cells = dict(zip(header, row, strict=False))
        if isinstance(answer, str):
            return {"row": cells, "value": None, "notes": notes, "problem": answer}
        assert not isinstance(answer, Headline)
        return {"row": cells, **answer.as_dict(), "notes": [*notes, *answer.notes], "problem": None}

    pairs = [*zip(table.rows, answers, strict=True)]
    bare = "\n".join("" if isinstance(answer, str) else answer.value_text for answer in answers)
    # No spreadsheet takes a number or a theorem's name for a formula, so a table of those needs no guard.
    is_safe = all(not isinstance(answer, str) and answer.value_text[0].isalnum() for answer in answers)
    grid = Grid([*header, *added], starmap(written, pairs), width + len(added) if is_safe else width)
    return View(bare, [], grid, starmap(as_data, pairs))


def run_batch(path: str, flags: Sequence[Flag], given: Values, reading: Values, output: Output) -> int:
    options = Options.of({"header": True} | reading)
    table = read_rows(source(path), options)
    positions, column_notes = read_header(table.header or (), flags, "as_given" in given)
    if not table.rows or not positions:
        advice = "--batch needs rows under a header that names each flag once, as in class,d,eps,delta"
        raise PacboundError("; ".join([advice, *column_notes, *table.notes]))
    solver: Solver = whole_result if output.format == "json" else headline
    answers = [*_answers(table, iter(_questions(table, positions, options)), given, solver)]
    answered = [answer for answer in answers if not isinstance(answer, str)]
    problems = [answer for answer in answers if isinstance(answer, str)]
    table_notes = [*table.notes, *column_notes]
    first_note = next((answer.notes[:1] for answer in answered if answer.notes), ())
    notes = [*table_notes, *first_note]
    if problems:
        notes.append(f"{len(problems)} row(s) could not be answered; the first: {problems[0]}")
    has_plans = "true_error" in positions or "true_error" in given
    if output.format == "text" and not output.quiet and sys.stdout.isatty():  # a person is reading the CSV
        notes += theorem_legend((answer.theorem, answer.title) for answer in answered)
    output.write(_view(table, answers, has_plans, output.format, table_notes), notes)
    if problems:
        return 2
    return int(any(answer.holds is False for answer in answered))
