"""lm-evaluation-harness: the files samples_TASK_DATE.jsonl of `log_samples`, with a line for each document and filter.

The fields are those that `lm_eval.evaluator.evaluate` logs, as of 0.4.13. A file does not name its model, nor say
what its metrics mean. The run's summary does, which lies beside it as results_DATE.json.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from pacbound.data import cells
from pacbound.errors import PacboundError
from pacbound.evaluation.logs.log import Json, Log, LogEntry, hash_of

TOOL = "lm-evaluation-harness"
_DATE = r"\d{4}-\d\d-\d\dT[-\d.]+"
_FILE_NAME = re.compile(rf"samples_(?P<task>.+)_(?P<date>{_DATE})\.jsonl(\.\w+)?")
_MEANS = ("mean", "nanmean")
_BOOLEANS = {"True": True, "False": False}
_NO_METRICS = frozenset(
    (
        *("doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter", "model"),
        *("doc_hash", "prompt_hash", "target_hash"),
    )
)


def is_line(record: Json) -> bool:
    if "doc_id" not in record:
        return False
    return isinstance(record.get("metrics"), list) or {"resps", "filtered_resps"} < record.keys()


def is_summary(name: str) -> bool:
    """It begins with another word than "results" if `output_path` named a file."""
    return bool(re.fullmatch(rf".+_{_DATE}\.json", name))


@lru_cache(maxsize=1)  # hundreds of tasks may share a summary
def _parsed(summary: bytes) -> Json:
    return json.loads(summary)


def _summary(folder: Path, date: str) -> Json:
    for path in sorted(folder.glob(f"*_{date}.json")):
        try:
            return _parsed(path.read_bytes())
        except (OSError, ValueError):
            raise PacboundError(f"{path} cannot be read, and says what the metrics mean; copy it again") from None
    return {}


def _number(value: Json) -> object:
    """Older versions write numpy's Booleans and short floats as text."""
    number = _BOOLEANS.get(value, cells.number(value)) if isinstance(value, str) else None
    return value if number is None else number


def _entries(records: Iterable[Json], task: str | None, averaged: Collection[str]) -> Iterator[LogEntry]:
    seen: Counter[tuple[object, str, str]] = Counter()
    filters: dict[str, None] = {}
    for record in records:
        item, model = str(record["doc_id"]), record.get("model")
        question = hash_of(known) if any(known := [record.get("doc_hash"), record.get("doc")]) else ""
        # Early versions list no metrics, and log a document once for each filter without naming it.
        metrics = record.get("metrics", [key for key in record if key not in _NO_METRICS])
        seen[model, item, question] += 1
        own = [str(record["filter"])] if record.get("filter") else []
        filters |= dict.fromkeys(own)
        scores = {name: _number(record.get(name)) if name in averaged else record.get(name) for name in metrics}
        if "bypass" in scores:  # which stands for no metric, as under --predict_only
            scores["bypass"] = "not scored"
        # A line that names no filter where others do, as that of an error, counts under each of them.
        for variant in own or [*filters] or [f"filter {seen[model, item, question]}"]:
            yield LogEntry(None if model is None else str(model), task, item, question, scores, record, variant)


def read(records: Iterable[Json], path: str) -> Log:
    named = _FILE_NAME.fullmatch(Path(path).name)
    if named is None:
        return Log(TOOL, "doc_id", _entries(records, None, ()))
    task, summary = named["task"], _summary(Path(path).parent, named["date"])
    listed = summary.get("configs", {}).get(task, {}).get("metric_list") or ()
    is_mean = {each["metric"]: each["aggregation"] in _MEANS for each in listed if "aggregation" in each}
    not_means = [name for name in is_mean if not is_mean[name]]
    losses = [name for name, is_more in summary.get("higher_is_better", {}).get(task, {}).items() if is_more is False]
    entries = _entries(records, task, is_mean.keys() - not_means)
    return Log(TOOL, "doc_id", entries, version=named["date"], losses=losses, not_means=not_means)
