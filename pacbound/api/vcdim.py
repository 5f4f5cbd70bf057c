"""`vcdim`: how rich is a class, a matrix of hypotheses, or a class on the user's points?"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Unpack

import numpy as np

from pacbound.api.arguments import read_progress, read_sizes, read_switch, read_text
from pacbound.api.class_arguments import refuse_slips
from pacbound.catalogue.records import RECORDS
from pacbound.classes import Layers, described, family_named, named, standard_name
from pacbound.classes.custom import Custom
from pacbound.classes.hypotheses import Named
from pacbound.classes.inequalities import TypedRule
from pacbound.classes.linear_parameters import RECIPROCAL
from pacbound.classes.names import rule_named
from pacbound.classes.rule_reader import read_rule
from pacbound.clock import Clock, Progress, clock_for
from pacbound.data.columns import RawColumn
from pacbound.data.options import Options, ReadingOptions, Source
from pacbound.data.table import Names, Table, read_table
from pacbound.errors import PacboundError
from pacbound.exact.numbers import Given, read_digits, read_seed, read_whole
from pacbound.report.sentences.theory import described_class
from pacbound.shattering.custom import THOROUGH_STEPS, with_witness
from pacbound.shattering.dimension import Dimension as Dimension
from pacbound.shattering.dimension import DimensionOptions, Subject, of_class, of_matrix, of_open_class, of_points
from pacbound.shattering.points import read_bits, read_points, used_columns
from pacbound.shattering.programs import Programs
from pacbound.shattering.real_rules import BY_ORDER
from pacbound.spelling import option

MAX_GROWTH_ROWS = 1000
MAX_GROWTH_POINTS = 10_000  # Python prints up to 4,300 digits, and each row has 2^n


class _Class(NamedTuple):
    """The keywords that name a class."""

    class_name: str | None
    d: Given | None
    k: Given | None
    layers: Layers | None


def _named_subject(hypotheses: Named) -> Subject:
    family = hypotheses.family
    record = RECORDS[family.name]
    return Subject(
        family.name,
        hypotheses,
        family.dimension.reason,
        record.witness_oracle_at(hypotheses.shape),  # given points are refused unless it decides them all
        partial(record.shattered_set, hypotheses),
        partial(record.truth_tables, hypotheses),
        family.growth.is_exact,
        heeds_only_order=record.oracle in BY_ORDER,
    )


def _typed_subject(custom: Custom) -> Subject:
    oracle = Programs(custom.rule).oracle
    return Subject("rule", custom, custom.reason, oracle, lambda: custom.witness, lambda: None, growth_is_exact=False)


def _described_subject(vc: Given | None, size: Given | None) -> Subject:
    hypotheses = described(size, None, vc, None)
    reason = described_class(hypotheses.unlearnable, has_dimension=vc is not None)
    return Subject(None, hypotheses, reason, None, lambda: None, lambda: None, growth_is_exact=False)


def _read_growth_sizes(growth_table: Given, m: Given | Iterable[Given] | None) -> Sequence[int]:
    rows = range(1, read_whole(growth_table, option("growth_table"), most=MAX_GROWTH_ROWS) + 1)
    return rows if m is None else sorted({*rows, *read_sizes(m, "vcdim", MAX_GROWTH_POINTS)})


def _standard(chosen: _Class, rule: str | None, has_matrix: bool) -> tuple[_Class, str | None]:
    """An everyday name becomes its family's name or a typed rule, and layers alone mean a network."""
    if rule is None and chosen.d is None and (formula := rule_named(chosen.class_name)):
        return chosen._replace(class_name=None), formula
    if chosen.class_name is not None:
        return _Class(*standard_name(chosen.class_name, chosen.d, chosen.k), chosen.layers), rule
    if chosen.layers is not None and rule is None and not has_matrix:
        return chosen._replace(class_name="network"), rule
    return chosen, rule


def _check_sources(
    matrix: object, chosen: _Class, rule: object, is_described: bool, points: object, transpose: bool
) -> None:
    if is_described + sum(each is not None for each in (matrix, chosen.class_name, rule)) != 1:
        raise PacboundError(
            f"give one of a matrix file, a {option('class_name')}, a {option('rule')}, and a {option('vc')} or "
            f"{option('size')}"
        )
    for name, value in chosen._asdict().items():
        if value is not None and chosen.class_name is None:
            raise PacboundError(f"{option(name)} belongs to a {option('class_name')}; leave it out")
    if points is not None and chosen.class_name is None and rule is None:
        raise PacboundError(f"{option('points')} needs a {option('class_name')} or a {option('rule')}; give one")
    if matrix is None and transpose:
        raise PacboundError(f"{option('transpose')} applies to a matrix file; leave it out")


def _check_has_oracle(class_name: str) -> None:
    name = family_named(class_name).name
    if RECORDS[name].oracle is None:
        choices = ", ".join(name for name, record in RECORDS.items() if record.oracle)
        raise PacboundError(f"{option('points')} cannot decide {name}; choose from {choices}")


def _subject_on(columns: int, chosen: _Class, rule: TypedRule | None) -> Subject:
    """The class for points with so many coordinates."""
    if rule is not None:
        subject, d = _typed_subject(Custom(rule, [])), len(rule.coordinates)
    else:
        family = family_named(str(chosen.class_name))
        takes_columns = chosen.d is None and "d" in family.parameters
        subject = _named_subject(named(family.name, columns if takes_columns else chosen.d, chosen.k, chosen.layers))
        d = subject.hypotheses.shape.d
    if d != columns:
        raise PacboundError(
            f"the points have {columns} coordinates, and this class takes {d}; give a row for each point, and other "
            f"columns to {option('ignore')}"
        )
    return subject


def _of_table(
    table: Table, columns: list[RawColumn], transpose: bool, request: DimensionOptions, clock: Clock
) -> Dimension:
    by_column = np.array([read_bits(column) for column in columns])
    if transpose:
        return of_matrix(by_column, range(1, table.rows + 1), request, clock)
    return of_matrix(by_column.T, [column.position for column in columns], request, clock)


def _of_named(chosen: _Class, request: DimensionOptions, clock: Clock) -> Dimension:
    hypotheses = named(read_text(chosen.class_name, "class_name"), chosen.d, chosen.k, chosen.layers, complete=False)
    if not hypotheses.missing:
        return of_class(_named_subject(hypotheses), request, clock)
    if request.growth_sizes or request.explain or request.figure or request.rademacher or request.littlestone:
        missing = " and ".join(map(option, hypotheses.missing))
        raise PacboundError(f"a table, a figure or another measure of {hypotheses.family.name} needs {missing}")
    return of_open_class(hypotheses)


def vcdim(
    matrix: Source | None = None,
    *,
    class_name: str | None = None,
    d: Given | None = None,
    k: Given | None = None,
    layers: Layers | None = None,
    rule: str | None = None,
    vc: Given | None = None,
    size: Given | None = None,
    points: Source | None = None,
    transpose: bool = False,
    growth_table: Given = 0,
    m: Given | Iterable[Given] | None = None,
    explain: bool = False,
    rademacher: bool = False,
    littlestone: bool = False,
    figure: bool = False,
    ignore: Names = (),
    digits: Given = 6,
    seed: Given = 0,
    time_limit: Given = 60,
    progress: Progress | None = None,
    **reading_options: Unpack[ReadingOptions],
) -> Dimension:
    """The VC dimension of a named class or a typed rule, alone or on given points, or of a 0/1 matrix.

    With `d` or `k` left out, the answers are formulas. `vc` and `size` describe a class by those numbers alone.
    `m` lists the numbers of points at which to give the growth function.
    `figure` adds what a picture needs: a `drawing` of the labellings of a few planar points, or else some `growth`.
    """
    chosen, rule = _standard(_Class(class_name, d, k, layers), rule, has_matrix=matrix is not None)
    options = Options.of(reading_options)
    request = DimensionOptions(
        growth_sizes=_read_growth_sizes(growth_table, m),
        explain=read_switch(explain, "explain"),
        figure=read_switch(figure, "figure"),
        rademacher=read_switch(rademacher, "rademacher"),
        littlestone=read_switch(littlestone, "littlestone"),
        digits=read_digits(digits),
        seed=read_seed(seed),
    )
    by_point = read_switch(transpose, "transpose")
    is_described = vc is not None or size is not None
    _check_sources(matrix, chosen, rule, is_described, points, by_point)
    typed = None if rule is None else read_rule(read_text(rule, "rule"))
    if typed is not None:
        refuse_slips(typed.slips, options.as_given)
    clock, notes = clock_for(time_limit, read_progress(progress)), list[str]()
    source = points if matrix is None else matrix
    if is_described:
        result = of_class(_described_subject(vc, size), request, clock)
    elif source is None and typed is not None:
        result = of_class(_typed_subject(with_witness(typed, THOROUGH_STEPS, clock.share(0.8))), request, clock)
    elif source is None:
        result = _of_named(chosen, request, clock)
    else:
        if chosen.class_name is not None:
            _check_has_oracle(chosen.class_name)
        table = read_table(source, options, keep_text=points is not None)
        columns, reading_notes = used_columns(table, ignore)
        notes += reading_notes
        clock = clock_for(time_limit, progress)  # the time limit is the search's, and starts after the reading
        if matrix is None:
            subject = _subject_on(len(columns), chosen, typed)
            result = of_points(subject, read_points(table, columns, subject.hypotheses.finite), request, clock)
        else:
            result = _of_table(table, columns, by_point, request, clock)
    if typed is not None:
        names = sorted(name.removeprefix(RECIPROCAL) for name in typed.parameters)
        result = replace(result, coordinates=typed.coordinates, parameters=tuple(names))
        notes += typed.slips
    return replace(result, notes=(*notes, *result.notes))
