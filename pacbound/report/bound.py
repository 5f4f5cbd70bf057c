"""Views and charts of `bound`'s answers: one, or a sweep of them."""

from collections.abc import Sequence

from pacbound.bounds.answer import Bound, Reading
from pacbound.errors import PacboundError
from pacbound.report.chart import Band, Chart, Curve, spans_decades
from pacbound.report.view import Block, Cell, Grid, Headline, Lines, View

Asked = dict[str, Cell]  # a question's flags, under the names that a batch file uses
MOST_CURVES = 5
MOST_ALIGNED_ROWS = 2000


def _beside(answer: Bound) -> Grid | None:
    is_m = answer.solved_for in ("m", "check")
    readings: list[tuple[str, Reading | None]] = [
        ("enough, tightest proof" if is_m else "tightest proof", answer.tightest),
        ("enough for one learner" if is_m else "for one learner", answer.one_algorithm),
        ("needed in the worst case" if is_m else "no learner gets below", answer.necessary),
        *(("as other courses have it", each) for each in answer.alternatives),
    ]
    rows = [
        (label, each.value_text, each.theorem + (f" ({each.note})" if each.note else ""))
        for label, each in readings
        if each
    ]
    return Grid(None, rows) if rows else None


def _every_theorem(answer: Bound) -> Grid:
    def row(each: Reading) -> tuple[Cell, ...]:
        prefix = {"one algorithm": "only for ", "does not apply": ""}.get(each.kind)
        return each.theorem, each.value_text, each.kind if prefix is None else f"{prefix}{each.note}"

    kinds = ("sufficient", "one algorithm", "necessary", "does not apply")
    ranked = sorted(answer.theorems, key=lambda each: (kinds.index(each.kind), each.value is None, each.value or 0))
    return Grid(("theorem", answer.solved_for, "note"), [*map(row, ranked)])


def view(asked: Asked, answer: Bound) -> View:
    blocks: list[Block] = [Headline(answer.headline), answer.statement]
    if answer.working:
        blocks.append(Lines([*[f"{answer.theorem} ({answer.source}):"] * bool(answer.theorem), *answer.working]))
    blocks += [f"{number}. {step}" for number, step in enumerate(answer.explanation, 1)]
    if table := _every_theorem(answer) if answer.theorems else _beside(answer):
        blocks.append(table)
    blocks += [*answer.remarks, answer.efficiency or ""]
    grid = _every_theorem(answer) if answer.theorems else sweep_view([(asked, answer)], []).grid
    return View(answer.value_text, blocks, grid, answer, None if answer.theorems else answer.latex)


def sweep_view(answers: Sequence[tuple[Asked, Bound]], swept: Sequence[str]) -> View:
    first = answers[0][1]
    extras = [
        name for name in ("errors_allowed", "max_vcdim") if any(getattr(each, name) is not None for _, each in answers)
    ]

    def grid(names: Sequence[str], value: str) -> Grid:
        rows = [
            [*(asked[name] for name in names), each.value_text, each.theorem, *(getattr(each, name) for name in extras)]
            for asked, each in answers
        ]
        return Grid([*names, value, "theorem", *extras], rows)

    blocks = [grid(swept, {"class": "bits"}.get(first.solved_for, first.solved_for))] * (
        len(answers) <= MOST_ALIGNED_ROWS
    )
    data = (
        each.as_dict() | {name: _number(asked[name]) for name in swept if name not in ("m", "eps", "delta", "errors")}
        for asked, each in answers
    )
    bare = "\n".join(each.value_text for _, each in answers)
    return View(bare, blocks, grid([name for name in answers[0][0] if name != "theorem"], "value"), data)


def _number(text: Cell) -> Cell:
    return int(text) if isinstance(text, str) and text.isdecimal() else text


def _coincide(first: Curve, second: Curve) -> bool:
    return first.xs == second.xs and all(
        abs(a - b) < 0.02 * a + 0.02 * b for a, b in zip(first.ys, second.ys, strict=True)
    )


def chart(title: str, x_label: str, xs: Sequence[float], series: dict[str, list[Bound]], every_curve: bool) -> Chart:
    """A curve for each theorem or, when other flags are swept too, for each of their combinations."""
    answers = next(iter(series.values()))
    solved = answers[0].solved_for

    def curve(label: str, ys: Sequence[float | None], style: str = "-") -> Curve:
        shown = sorted((x, y) for x, y in zip(xs, ys, strict=True) if y and (solved in ("m", "class") or y < 1))
        return Curve(label, [x for x, _ in shown], [float(y) for _, y in shown], style)

    curves = [curve(label or f"{each[0].theorem}", [answer.value for answer in each]) for label, each in series.items()]
    band = None
    if len(series) == 1 and all(each.theorems for each in answers):
        columns = list(zip(*(each.theorems for each in answers), strict=True))
        upper, lower = (
            {
                column[0].theorem: [each.value for each in column]
                for column in columns
                if any(each.kind == kind for each in column)
            }
            for kind in ("sufficient", "necessary")
        )
        others = [curve(name, ys) for name, ys in upper.items() if name != answers[0].theorem]
        others = sorted((each for each in others if each.xs), key=lambda each: (-len(each.xs), each.ys[-1]))
        for each in others:  # a curve that another would hide is left out
            if every_curve or (len(curves) < MOST_CURVES and not any(_coincide(each, other) for other in curves)):
                curves.append(each)
        if lower:
            floor = curve("necessary", [max(y or 0 for y in ys) for ys in zip(*lower.values(), strict=True)], "--")
            tightest = [min((y for y in ys if y), default=None) for ys in zip(*upper.values(), strict=True)]
            top = dict(zip(*curve("", tightest)[1:3], strict=True))
            shared = [(y, top[x], x) for x, y in zip(floor.xs, floor.ys, strict=True) if x in top]
            band = Band("the worst case lies here", *zip(*shared, strict=True)) if shared else None
            curves.append(floor)
    curves = [each for each in curves if each.xs]
    if not curves:
        raise PacboundError(
            "there is nothing to plot: every answer is symbolic, vacuous or too large; change the sweep"
        )
    y_label = {"m": "examples, m", "class": "lg of the class size"}.get(solved, solved)
    return Chart(
        title, x_label, y_label, curves, band, spans_decades(xs), spans_decades([y for each in curves for y in each.ys])
    )
