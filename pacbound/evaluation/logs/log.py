"""What every adapter yields."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

Json: TypeAlias = Any  # a log's structure is the tool's, and is checked by use


class LogEntry(NamedTuple):
    """One model's result on one repeat of one item."""

    model: str | None  # None if the log does not name it
    task: str | None
    item: str
    question: str  # a hash of what was asked, if that is known: tasks may number their items alike, or share them
    scores: Mapping[str, object]  # by metric: a number, a Boolean, or a list of Booleans. Empty after an error
    record: Mapping[str, Json]  # the tool's own, whose fields may slice or group the results
    variant: str = ""  # how the answer was extracted, where a tool tries several ways
    other_scores: Mapping[str, object] = {}  # those that are certified only when asked for
    wording: str = ""  # stands in for `question` within one run, where two runs may word a question differently
    details: str = ""  # what tells it from other items of its task that are worded alike; they are otherwise copies
    clusters: Collection[str] = ()  # each is shared by items that the log says depend on each other
    exempt_from: Collection[str] = ()  # the metrics that are meant only for other items; it has failed on any other


class Log(NamedTuple):
    tool: str
    item_field: str  # the tool's name for an item's identifier
    entries: Iterable[LogEntry]
    unfinished: int = 0  # the entries that stand for samples that were never run
    notes: Sequence[str] = ()
    may_be_filtered: bool = False  # the user may have meant to leave those out
    version: str | None = None  # shared by the files that one call of the tool wrote
    losses: Collection[str] = ()  # the metrics for which the tool says that less is better
    not_means: Collection[str] = ()  # the metrics that it reports by another aggregate than their mean


def hash_of(question: Json) -> str:
    import hashlib  # slow to load, and most files are no logs

    return hashlib.sha256(json.dumps(question, sort_keys=True).encode()).hexdigest()
