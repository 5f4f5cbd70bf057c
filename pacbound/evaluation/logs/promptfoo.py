"""promptfoo: a JSON document with `results.results`, or those records as JSON Lines.

The fields are those of its `EvaluateResult`, as of 0.121.20.
"""

import re
from collections.abc import Iterable, Iterator

from pacbound.evaluation.logs.log import Json, Log, LogEntry, hash_of

TOOL = "promptfoo"
_MAX_PROMPT_LABEL = 30
_MAX_GAPS = 1_000_000
_HISTORY = re.compile(r"\b_conversation\b")
_ERROR = 2  # the `failureReason` of a call that errored; 1 is a failed assertion


def is_line(record: Json) -> bool:
    return isinstance(record, dict) and {"provider", "success"} <= record.keys() and "promptIdx" in record


def results_in(document: Json) -> list[Json] | None:
    results = document.get("results")
    if isinstance(results, dict):
        results = results.get("results")
    return results if isinstance(results, list) and results and is_line(results[0]) else None


def _provider(record: Json) -> str:
    provider = record["provider"]
    return str(provider.get("label") or provider["id"]) if isinstance(provider, dict) else str(provider)


def _models(records: list[Json]) -> dict[tuple[str, int], str]:
    """A name for each pair of a provider and a prompt: the provider's, with the prompt's where that is needed.

    One provider that is listed twice, with other settings and no label, has each prompt twice.
    """
    prompts: dict[str, dict[int, str]] = {}
    for record in sorted(records, key=lambda each: each["promptIdx"]):
        label = str((record.get("prompt") or {}).get("label") or "")
        prompts.setdefault(_provider(record), {}).setdefault(record["promptIdx"], label)
    names = {}
    for provider, labels in prompts.items():
        are_distinct = len(set(labels.values())) == len(labels)
        can_name = are_distinct and all(0 < len(each) <= _MAX_PROMPT_LABEL for each in labels.values())
        for number, (index, label) in enumerate(labels.items(), 1):
            prompt = label if can_name else f"prompt {number}" if are_distinct else f"#{number}"
            names[provider, index] = provider if len(labels) == 1 else f"{provider} {prompt}"
    return names


def _conversations(record: Json, test: Json) -> list[str]:
    """A prompt that uses `_conversation` sees the earlier tests of its `conversationId`, or all that have none.

    Each scenario is given one that begins with __, whether or not its tests are a conversation.
    """
    name = str((test.get("metadata") or {}).get("conversationId", "__"))
    sees_history = _HISTORY.search(str((record.get("prompt") or {}).get("label")))
    return [name] if sees_history or not name.startswith("__") else []


def _declared(test: Json) -> Iterator[str]:
    """The metrics that a test's assertions name. A set of assertions has the form of a test."""
    for assertion in test.get("assert") or ():
        if isinstance(assertion, dict):
            yield from filter(None, [assertion.get("metric")])
            yield from _declared(assertion)


def _item(record: Json, test: Json) -> str:
    """Each repeat of a test has a new `testIdx`, so an item is known by its variables, or else by what it checks."""
    given = test.get("vars") or record.get("vars") or {}
    # Some versions save variables of their own, such as __repeatIndex and __evalId.
    variables = {name: value for name, value in given.items() if not name.startswith("__")}
    if not variables and not test:
        return str(record["testIdx"])
    return hash_of(variables or [test.get(key) for key in ("description", "assert", "providerOutput")])[:16]


def _exempt_from(record: Json, test: Json, declared: frozenset[str]) -> frozenset[str]:
    """Only the assertions can tell, since an absent score may have failed. A templated name may be any metric's."""
    own = {*_declared(test), *(record.get("namedScores") or ())}
    return frozenset() if not test or any("{" in name for name in own) else declared - own - {"success", "score"}


def listed_tests(document: Json) -> int:
    """How many tests the configuration spells out. A filter does not shorten the list."""
    tests = (document.get("config") or {}).get("tests")
    return len(tests) if isinstance(tests, list) else 0


def _never_finished(records: list[Json], listed: int) -> list[int]:
    """Tests are numbered without gaps, and run several at a time, so an interruption leaves out the slowest."""
    finished = {record["testIdx"] for record in records}
    first = min(finished)
    numbers = range(first, max(max(finished), first + listed))[: _MAX_GAPS + len(finished)]
    return [number for number in numbers if number not in finished]


def read(results: Iterable[Json], listed: int = 0) -> Log:
    records = sorted(results, key=lambda each: (each["testIdx"], each["promptIdx"]))
    tests = [record.get("testCase") or {} for record in records]
    models, declared, entries = _models(records), frozenset(name for test in tests for name in _declared(test)), []
    for record, test in zip(records, tests, strict=True):
        others = {**(record.get("namedScores") or {}), "score": record.get("score")}
        scores = {"success": record["success"]}
        if record.get("failureReason") == _ERROR:
            scores, others = dict.fromkeys(scores), dict.fromkeys(others)
        model = models[_provider(record), record["promptIdx"]]
        entry = LogEntry(model, "", _item(record, test), "", scores, record, other_scores=others)
        clusters, exempt_from = _conversations(record, test), _exempt_from(record, test, declared)
        entries.append(entry._replace(clusters=clusters, exempt_from=exempt_from))
    unfinished = _never_finished(records, listed)
    lacking = [LogEntry(model, "", str(number), "", {}, {}) for number in unfinished for model in models.values()]
    may_be_filtered = bool(unfinished) and unfinished[0] > records[-1]["testIdx"]
    return Log(TOOL, "testIdx", entries + lacking, len(lacking), may_be_filtered=may_be_filtered)
