"""Inspect: a JSON document with its `samples`, or a .eval file, which is a zip archive of such documents.

The fields are those of `inspect_ai.log.EvalLog`, and the values those of `value_to_float`, as of 0.3.299.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from pacbound.data import cells
from pacbound.evaluation.logs.log import Json, Log, LogEntry, hash_of

TOOL = "Inspect"
_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}  # correct, partial, incorrect and no answer
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_HEADER, _START, _SUMMARIES = "header.json", "_journal/start.json", "summaries.json"
_CUT = "(content truncated)"
_MAX_SAMPLES = 1_000_000  # that a log may count without listing them


def is_document(document: Json) -> bool:
    return isinstance(document.get("eval"), dict) and {"task", "model"} <= document["eval"].keys()


def is_listing(name: str) -> bool:
    """Whether a file is one of those in which Inspect lists a folder's logs."""
    return name in ("logs.json", "listing.json", "eval-set.json")


def is_archive(members: Collection[str]) -> bool:
    return _HEADER in members or _START in members


def _cluster_keys_in(metrics: Json) -> Iterator[str]:
    if isinstance(metrics, dict):
        if isinstance(metrics.get("cluster"), str):
            yield metrics["cluster"]
        metrics = list(metrics.values())
    for each in metrics if isinstance(metrics, list) else ():
        yield from _cluster_keys_in(each)


def _cluster_keys(document: Json) -> set[str]:
    """The keys of the metadata that metrics were given, as in `stderr(cluster=...)`."""
    spec, results = document["eval"], document.get("results") or {}
    with_metrics = [spec, *(spec.get("scorers") or ()), *(results.get("scores") or ())]
    return set(_cluster_keys_in([each.get("metrics") for each in with_metrics]))


def unpacked(members: Collection[str], load: Callable[[str], Json]) -> Json:
    """An archive as the document that it stands for. A run that never finished has no header and no summaries.

    Summaries do not say which samples are invalid, and early ones have no metadata.
    """
    header = load(_HEADER if _HEADER in members else _START)
    if _SUMMARIES in members and not header.get("invalidated"):
        summaries = load(_SUMMARIES)
        if not _cluster_keys(header) or all("metadata" in each for each in summaries):
            return header | {"samples": summaries}
    return header | {"samples": [load(name) for name in members if name.startswith("samples/") and name[-1] != "/"]}


def _number(value: Json) -> object:
    """A text that is no grade stays as it is, and is refused, where Inspect would warn and count 0."""
    if not isinstance(value, str):
        return value
    number = _GRADES.get(value, _WORDS.get(value.lower(), cells.number(value)))
    return value if number is None else number


def _scorers_with_keys(samples: Iterable[Json]) -> set[str]:
    scores = (each for sample in samples for each in (sample.get("scores") or {}).items())
    return {scorer for scorer, score in scores if isinstance(score["value"], Mapping)}


def _scores(sample: Json, have_keys: Collection[str]) -> Iterator[tuple[str, object]]:
    """An unscored sample has one NaN, even from a scorer that gives others several values."""
    for scorer, score in (sample.get("scores") or {}).items():
        value = score["value"]
        if isinstance(value, Mapping):
            yield from ((f"{scorer}.{key}", _number(each)) for key, each in value.items())
        elif scorer not in have_keys:
            yield scorer, _number(value)


def _texts(sample: Json) -> Json:
    given = sample.get("input")
    return [message.get("content") for message in given] if isinstance(given, list) else given  # a message has an id


def _wording(sample: Json) -> str:
    return hash_of([_texts(sample), sample.get("target")]) if sample.get("input") else ""


def _is_asked_in_full(sample: Json) -> bool:
    """A log may lack a question's images and files, the end of a long text, and in early summaries the metadata."""
    texts = _texts(sample) if isinstance(sample.get("input"), list) else [sample.get("input")]
    is_plain = all(isinstance(each, str) and not each.endswith(_CUT) for each in texts)
    return is_plain and "metadata" in sample and not sample.get("sandbox") and not sample.get("files")


def _details(sample: Json, may_ask_elsewhere: bool) -> str:
    """Where the log may not show all of a question, its id is trusted to tell it from others."""
    if may_ask_elsewhere or not _is_asked_in_full(sample):
        return str(sample["id"])
    return hash_of([sample.get("choices"), sample["metadata"] or {}])


def _clusters(sample: Json, keys: Collection[str]) -> list[str]:
    return [hash_of([key, (sample["metadata"] or {}).get(key)]) for key in keys] if "metadata" in sample else []


def _never_run(document: Json, samples: Mapping[tuple[str, int], Json]) -> list[Json]:
    spec, planned = document["eval"], (document.get("results") or {}).get("total_samples", 0)
    if document.get("status") == "success" and (planned <= len(samples) or not samples):  # none were logged
        return []
    dataset, config = spec.get("dataset") or {}, spec.get("config") or {}
    epochs, items = range(1, (config.get("epochs") or 1) + 1), dataset.get("sample_ids")
    if not items:  # early versions only count them
        items, limit = [*dict.fromkeys(item for item, _ in samples)], config.get("limit")
        chosen = slice(*limit) if isinstance(limit, list) else slice(limit)
        count = planned // len(epochs) or len(range(dataset.get("samples") or 0)[chosen])
        items += [f"not run {number}" for number in range(len(items), min(count, _MAX_SAMPLES))]
    return [{"id": item, "epoch": epoch} for item in items for epoch in epochs if (str(item), epoch) not in samples]


def _notes(document: Json) -> Iterator[str]:
    reducers = (document["eval"].get("config") or {}).get("epochs_reducer") or ["mean"]
    if reducers != ["mean"]:
        yield f"an item's epochs are averaged here, where the log reduced them by {', '.join(map(str, reducers))}"
    if document.get("status") != "success":
        yield f"the log's status is {document.get('status', 'started')!r}, so its run did not finish"
    if document.get("invalidated"):
        yield "some samples were marked as invalid, and their scores are not used"


def read(document: Json) -> Log:
    model, task = str(document["eval"]["model"]), str(document["eval"]["task"])
    # A sample that was run again is logged again, and the later record holds.
    samples = {(str(each["id"]), each.get("epoch", 1)): each for each in document.get("samples") or ()}
    never_run, have_keys = _never_run(document, samples), _scorers_with_keys(samples.values())
    # The questions may lie in a sandbox, and surely lie elsewhere if all are worded alike.
    may_ask_elsewhere = bool(document["eval"].get("sandbox")) or len(set(map(_wording, samples.values()))) == 1
    keys, entries = _cluster_keys(document), []
    for each in (*samples.values(), *never_run):
        scores = {} if each.get("invalidation") or each.get("error") else dict(_scores(each, have_keys))
        # An id is unique in its task. The input holds the prompt, which two runs may vary.
        entry = LogEntry(model, task, str(each["id"]), "", scores, each, wording=_wording(each))
        entries.append(entry._replace(details=_details(each, may_ask_elsewhere), clusters=_clusters(each, keys)))
    return Log(TOOL, "id", entries, len(never_run), list(_notes(document)), version=document["eval"].get("run_id"))
