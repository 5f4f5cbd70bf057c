"""From tables or logs to each model's results: the whole input side of `certify`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from pacbound.data.independence.counts import refuse_unnamed_counts
from pacbound.data.labels import unlabelled_notes
from pacbound.data.options import Options, Source
from pacbound.data.table import Table, read_table
from pacbound.evaluation import files
from pacbound.evaluation.columns import check_direction, check_held_out, find_roles, for_cells
from pacbound.evaluation.joining import join_tables
from pacbound.evaluation.logs.results import CLUSTER, MODEL, SCORE, TASK, Collected, Kind, long_tables
from pacbound.evaluation.options import CertifyOptions, Measure
from pacbound.evaluation.outcomes import read_outcomes, worst_notes
from pacbound.evaluation.predictions import arrange
from pacbound.evaluation.results import Results
from pacbound.evaluation.runs import find_run
from pacbound.evaluation.slices import find_slicings
from pacbound.guarantees.metrics import Scale


def _from_table(table: Table, request: CertifyOptions) -> Results:
    roles = find_roles(table, request)
    if roles.units.counts is None and not roles.results[0].options.as_given:
        answers = [*roles.results, *filter(None, [roles.label])]
        refuse_unnamed_counts(table.columns, answers, {column.name for column in (*answers, *roles.by)})
    check_held_out(roles)
    outcomes = read_outcomes(roles, request)
    slicings = find_slicings(table, request.by, roles, outcomes)
    models, columns, units, notes = arrange(roles, outcomes, slicings, request)
    unlabelled = int(np.count_nonzero(~outcomes.labelled))
    return Results(
        models,
        columns,
        label=None if roles.label is None else roles.label.name,
        labels=outcomes.labels,
        is_regression=outcomes.is_regression,
        rows_without_label=unlabelled,
        unit_reason=units.reason,
        assumptions=(f"later rows have the same values of {units.fixed_groups}",) if units.fixed_groups else (),
        notes=(*roles.notes, *outcomes.notes, *slicings.notes, *unlabelled_notes(unlabelled), *notes),
    )


def _name_of(kind: Kind, kinds: Sequence[Kind]) -> str:
    has_rivals = Counter(each.metric for each in kinds)[kind.metric] > 1
    return f"{kind.metric}/{kind.variant}" if has_rivals else kind.metric


def _as_scores(request: CertifyOptions) -> CertifyOptions:
    """A log holds scores, unless the user has named its losses."""
    if request.has_scores:
        return request
    scale = Scale(request.scale.high, request.scale.low)
    return replace(request, measure=Measure.SCORE, scale=scale, is_regression=False)


def _from_logs(collected: Collected, options: Options) -> tuple[Results, CertifyOptions]:
    """Each kind of result is read as a table of its own. A model is one run's results of one kind."""
    request = _as_scores(collected.request)
    for name in collected.asked:
        check_direction(name, request.measure, options.as_given)
    tables, runs, notes = long_tables(collected, request.scale)
    kinds, models, found = [each.kind for each in tables], [], []
    by = request.by or ((TASK,) if any(each.has_tasks for each in tables) and not request.is_sequential else ())
    of_table = replace(request, results=(SCORE,), model=MODEL, item=collected.item_field, by=by, missing_as_worst=True)
    for kind, columns, run_names, _, is_clustered in tables:
        table = read_table(columns, replace(for_cells(options), as_given=True), keep_spelling=True)
        units = replace(request.units, group=CLUSTER) if is_clustered else request.units
        read, said = _from_table(table, replace(of_table, units=units)), worst_notes(SCORE, columns[SCORE].count(None))
        found.append(read._replace(notes=tuple(note for note in read.notes if note not in said)))
        measure = _name_of(kind, kinds)
        for model, run in zip(found[-1].models, run_names, strict=True):
            name = "/".join(filter(None, [run, measure if len(kinds) > 1 or not run else ""]))
            models.append(replace(model, name=name, run=run, measure=measure if len(kinds) > 1 else None))
    has_runs = any(runs.values())
    columns_taken = replace(
        found[0].columns, results=tuple(dict.fromkeys(kind.metric for kind in kinds)), model=MODEL if has_runs else None
    )
    all_notes = dict.fromkeys([*notes, *(note for each in found for note in each.notes)])
    results = found[0]._replace(models=models, columns=columns_taken, notes=tuple(all_notes))
    only = []
    for name in request.only:
        only += [each.name for each in models if name == each.measure or find_run(name, runs) == each.run] or [name]
    return results, replace(request, baseline=request.baseline and find_run(request.baseline, runs), only=tuple(only))


def read_results(data: Source, options: Options, request: CertifyOptions) -> tuple[Results, CertifyOptions]:
    """The results, and the request as the files complete it."""
    with ExitStack() as stack:
        sources = [files.rereadable(each, stack) for each in files.sources_in(data)]
        if logs := files.read_logs(sources, options, request):
            return _from_logs(logs, options)
        if len(sources) > 1:
            table, request = join_tables(sources, options, request)
        else:
            table = files.read_one_table(sources[0], options, request)
    return _from_table(table, request), request
