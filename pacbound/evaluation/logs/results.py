"""From the entries of evaluation logs to a long table of scores for each metric and filter."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pacbound.data import cells
from pacbound.data.names import name_list
from pacbound.data.options import Options
from pacbound.errors import PacboundError, unknown
from pacbound.evaluation.columns import is_named_like_a_loss
from pacbound.evaluation.logs.items import Attempt, Draws, Item, complete, find_draws, pair_shuffled
from pacbound.evaluation.logs.log import Json, Log, LogEntry
from pacbound.evaluation.options import CertifyOptions, Measure
from pacbound.evaluation.runs import RunFile, name_runs
from pacbound.exact.numbers import spell
from pacbound.guarantees.metrics import Scale
from pacbound.spelling import option

MODEL, TASK, SCORE = "model", "task", "score"  # the columns of a long table, beside the item's
CLUSTER = "cluster"  # a further one, where the logs say which items depend on each other
_ACCURACY = re.compile(r"(?!.*bal).*acc(uracy)?")  # which needs no pairs, so two Booleans are two results


class Kind(NamedTuple):
    """A kind of result. Models are compared only on results of one kind."""

    metric: str
    variant: str


class _Row(NamedTuple):
    run: str
    attempt: Attempt
    value: object  # None if there is no result


def _field(entry: LogEntry, name: str) -> Json:
    """A field of the tool's record, with dots between nested keys."""
    value: Json = entry.record
    for key in name.split("."):
        value = value.get(key) if isinstance(value, Mapping) else None
    if value is None:
        return {MODEL: entry.model, TASK: entry.task}.get(name)
    return value


def _may_have(entry: LogEntry, name: str, values: Collection[str]) -> bool:
    """Whether a field has one of these values. A sample with no result may lack it for that very reason."""
    value = _field(entry, name)
    if value is None and all(score is None for score in entry.scores.values()):
        return True
    return cells.loose(cells.spell_value(value)) in values


def _scores(entry: LogEntry, asked: Sequence[str]) -> Mapping[str, object]:
    if not asked:
        return entry.scores
    known = {**entry.other_scores, **entry.scores}
    found = {name: known[name] if name in known else _field(entry, name) for name in asked}
    return {name: value for name, value in found.items() if value is not None or name in known}


@dataclass
class Collected:
    """The entries of several logs, each cut down to what was asked for."""

    request: CertifyOptions
    options: Options
    item_field: str = ""
    parts: dict[RunFile, list[Attempt]] = field(default_factory=dict)
    metrics: dict[str, None] = field(default_factory=dict)  # all that the logs have, in order
    losses: set[str] = field(default_factory=set)
    not_means: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    @property
    def asked(self) -> list[str]:
        return [*map(str, name_list(self.request.results))]

    @property
    def fields(self) -> list[str]:
        named = (*self.request.by, *self.request.units.named)
        return [name for name in dict.fromkeys(map(str, named)) if name not in (MODEL, TASK, self.item_field)]

    def add(self, log: Log, path: str) -> None:
        if log.unfinished and not self.request.missing_as_worst:
            filtered = f". If a filter left them out before any result was seen, give {option('as_given', True)}"
            raise PacboundError(
                f"{path} lacks {log.unfinished:,} of its samples, and leaving them out could flatter the model; finish "
                f"the run, leave the log out if it was retried, or give {option('missing_as_worst', True)}"
                f"{filtered if log.may_be_filtered else ''}"
            )
        self.item_field = self.item_field or log.item_field
        asked, fields, by_model = self.asked, self.fields, defaultdict(list)
        wanted: dict[str, set[str]] = defaultdict(set)
        for name, value in self.options.where:
            wanted[name].add(cells.loose(value))
        for entry in log.entries:
            self.metrics |= dict.fromkeys((*entry.scores, *entry.other_scores))
            if all(_may_have(entry, name, values) for name, values in wanted.items()):
                item = Item(entry.task or "", entry.item, entry.question)
                kept = {name: _field(entry, name) for name in fields}
                scores, wording = _scores(entry, asked), entry.question or entry.wording
                has_failed = all(value is None for value in (*scores.values(), *entry.scores.values()))
                described = wording, entry.details, entry.clusters, entry.exempt_from
                by_model[entry.model].append(Attempt(item, entry.variant, scores, kept, has_failed, *described))
        if not by_model and not wanted:
            raise PacboundError(f"{path} is a log of {log.tool} with no samples; run it again, and have them logged")
        for model, attempts in by_model.items():
            self.parts[RunFile(path, model, {each.item for each in attempts}, log.version)] = attempts
        self.losses.update(log.losses)
        self.not_means.update(log.not_means)
        self.notes += [f"{path}: {note}" for note in log.notes]


class LongTable(NamedTuple):
    kind: Kind
    columns: dict[str, list[object]]
    runs: list[str]  # in order of appearance
    has_tasks: bool
    is_clustered: bool


class Tables(NamedTuple):
    tables: list[LongTable]
    runs: dict[RunFile, str]
    notes: list[str]


def _by_run(collected: Collected, runs: Mapping[RunFile, str]) -> dict[str, list[Attempt]]:
    """Where a run has several files that do not name their tasks, each file is a task."""
    files, attempts = Counter(runs.values()), defaultdict(list)
    for part, of_part in collected.parts.items():
        for each in of_part:
            if not each.item.task and files[runs[part]] > 1:
                each = each._replace(item=each.item._replace(task=part.stem))
            attempts[runs[part]].append(each)
    return attempts


def _values(score: object) -> Sequence[object]:
    """A list of Booleans is a group of results, such as those of a prompt's instructions."""
    if isinstance(score, list) and all(isinstance(each, bool) for each in score):
        return score or [None]
    return [None if score != score else score]


def _without_stray_texts(kind: Kind, rows: list[_Row], missing_as_worst: bool) -> list[_Row]:
    """A text among scores is a grader's failure, and no reason to leave the whole metric out of a gate."""
    strays = [row for row in rows if isinstance(row.value, str)]
    if not strays or not any(isinstance(row.value, int | float) for row in rows):
        return rows
    if not missing_as_worst:
        raise PacboundError(
            f"{kind.metric} has {strays[0].value!r:.40} among its scores, for item {strays[0].attempt.item}; give "
            f"{option('missing_as_worst', True)} if the scorer failed there, or name other metrics with "
            f"{option('score')}"
        )
    return [row._replace(value=None) if isinstance(row.value, str) else row for row in rows]


def _unusable(values: Sequence[object], scale: Scale) -> str | None:
    """Why these cannot be scores, if they cannot."""
    low, high = float(scale.low), float(scale.high)
    for value in values:
        if value is not None and not isinstance(value, int | float):
            return f"it has {value!r:.40}, which is no score of one item"
        if value is not None and not low <= value <= high:
            return (
                f"it has {value!r}, outside {spell(scale.low)} to {spell(scale.high)}; if its limits are known, give "
                f"them as {option('range', 'LOW:HIGH')}"
            )
    return None


def _is_nearly_usable(rows: Sequence[_Row], scale: Scale) -> bool:
    """Whether so few values are unusable that the user surely expects this metric to be in a gate."""
    values = [row.value for row in rows if row.value is not None]
    return 10 * sum(_unusable([each], scale) is not None for each in values) <= len(values)


def _why_no_score(kind: Kind, rows: Sequence[_Row], collected: Collected) -> str | None:
    """Why a metric is no score, whatever the range."""
    values = [row.attempt.scores[kind.metric] for row in rows if row.value is not None]
    are_pairs = bool(values) and all(isinstance(each, list) and len(each) == 2 for each in values)
    if are_pairs and not _ACCURACY.fullmatch(kind.metric):
        return "its values are pairs, such as a label and a prediction, which have no mean"
    is_meant = collected.request.measure is Measure.LOSS or collected.options.as_given
    if kind.metric in collected.losses and not is_meant:
        return f"its tool says that less is better; give {option('loss', kind.metric)}"
    return None


def _reason_to_leave_out(kind: Kind, rows: Sequence[_Row], collected: Collected, scale: Scale) -> str | None:
    """A metric that the user has asked for, or expects, is refused instead."""
    request, no_score = collected.request, _why_no_score(kind, rows, collected)
    if no_score and not collected.asked:
        return no_score
    problem = no_score or _unusable([row.value for row in rows], scale)
    if problem and collected.asked:
        raise PacboundError(f"{kind.metric} cannot be certified: {problem}")
    if not collected.asked and is_named_like_a_loss(kind.metric) and not collected.options.as_given:
        return f"it is named like a loss; give {option('loss', kind.metric)} if less is better"
    if problem and (request.target or request.baseline) and _is_nearly_usable(rows, scale):
        raise PacboundError(
            f"{kind.metric} cannot be certified: {problem}. To leave it out, name the others with {option('score')}"
        )
    return problem


def _rows(kind: Kind, attempts: Mapping[str, list[Attempt]], is_gate: bool) -> Iterator[_Row]:
    """Every attempt at the tasks that have this kind of result, whether or not it got one.

    A task whose attempts all failed does not show which kinds it has, so it counts towards every kind.
    """
    relevant = {
        run: [each for each in own if each.variant == kind.variant and kind.metric not in each.exempt_from]
        for run, own in attempts.items()
    }
    tasks = {each.item.task for own in relevant.values() for each in own if kind.metric in each.scores}
    scored = {each.item.task for own in relevant.values() for each in own if not each.has_failed}
    for run, own in relevant.items():
        own = [each for each in own if each.item.task in tasks or each.item.task not in scored]
        was_scored = any(not each.has_failed if is_gate else each.scores for each in own)
        was_scored_otherwise = was_scored and not any(kind.metric in each.scores for each in own)
        if was_scored_otherwise and is_gate:
            raise PacboundError(
                f"{run!r:.60} has no {kind.metric}, which another model has, so they cannot be compared on it; name "
                f"the metrics that all have with {option('score')}"
            )
        for each in () if was_scored_otherwise else own:
            yield from (_Row(run, each, value) for value in _values(each.scores.get(kind.metric)))


def _table(kind: Kind, rows: Sequence[_Row], collected: Collected, draws: Draws) -> LongTable:
    drawn = [draws.of_item.get(each.item, each.item) for _, each, _ in rows]
    items: dict[Hashable, int] = {}
    runs: dict[str, int] = {}
    columns: dict[str, list[object]] = {
        MODEL: [runs.setdefault(run, len(runs)) for run, _, _ in rows],
        TASK: [each.item.task for _, each, _ in rows],
        collected.item_field: [items.setdefault(each, len(items)) for each in drawn],
        SCORE: [float(value) if isinstance(value, int | float) else None for _, _, value in rows],
    }
    is_clustered = not collected.request.units.named and any(each in draws.clusters for each in drawn)
    if is_clustered:
        groups: dict[Hashable, int] = {}
        columns[CLUSTER] = [groups.setdefault(draws.clusters.get(each, each), len(groups)) for each in drawn]
    for name in collected.fields:
        # A sample that was never run has no fields, so an item's are taken from any attempt that has them.
        of_item = {each.item: each.fields[name] for _, each, _ in rows if each.fields[name] is not None}
        if not of_item:
            raise PacboundError(
                f"no sample of the log has a field {name!r}; write nested keys with dots, as doc.subject"
            )
        columns[name] = [
            of_item.get(each.item) if each.fields[name] is None else each.fields[name] for _, each, _ in rows
        ]
    return LongTable(kind, columns, list(runs), len(set(columns[TASK])) > 1, is_clustered)


def long_tables(collected: Collected, scale: Scale) -> Tables:
    """A table for each kind of result that is a bounded score. A sample with no result has no score there."""
    if not collected.parts:
        raise PacboundError(f"no sample of the log is left by {option('where')}; check its field and value")
    request, runs = collected.request, name_runs(list(collected.parts))
    attempts, tables, notes = _by_run(collected, runs), [], list(collected.notes)
    kinds = dict.fromkeys(Kind(name, each.variant) for own in attempts.values() for each in own for name in each.scores)
    for name in collected.asked:
        if all(kind.metric != name for kind in kinds):
            raise unknown("metric in the log called", name, collected.metrics)
    pair_shuffled(attempts)
    complete(attempts, request.missing_as_worst)
    draws = find_draws(attempts, request.units.independent)
    notes += draws.notes
    for kind in kinds:
        rows = list(_rows(kind, attempts, is_gate=request.baseline is not None))
        rows = _without_stray_texts(kind, rows, request.missing_as_worst)
        problem = _reason_to_leave_out(kind, rows, collected, scale)
        if problem or not rows:
            notes.append(f"left out {kind.metric}: {problem or 'it has no results'}")
            continue
        for run, count in Counter(run for run, _, value in rows if value is None).items():
            notes.append(f"{count:,} sample(s) of {run or 'the log'} have no {kind.metric}, and count as the worst")
        if kind.metric in collected.not_means:
            notes.append(f"{kind.metric} is a mean over items here, where its tool reports another aggregate")
        tables.append(_table(kind, rows, collected, draws))
    if not tables:
        raise PacboundError("; ".join(["the log has no score that can be certified", *dict.fromkeys(notes)]))
    return Tables(tables, runs, list(dict.fromkeys(notes)))
