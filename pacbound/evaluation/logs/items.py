"""Which entries of evaluation logs are about one item, and which items depend on each other."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import NamedTuple

from pacbound.errors import PacboundError
from pacbound.spelling import option


class Item(NamedTuple):
    task: str
    name: str
    question: str

    def __str__(self) -> str:
        return f"{self.name!r:.40} of {self.task}" if self.task else f"{self.name!r:.40}"


class Attempt(NamedTuple):
    """What is kept of an entry. The last four fields are those of `LogEntry`."""

    item: Item
    variant: str
    scores: Mapping[str, object]  # those that were asked for
    fields: Mapping[str, object]
    has_failed: bool  # whether it has no score of any kind
    wording: str
    details: str
    clusters: Collection[str]
    exempt_from: Collection[str]


class Draws(NamedTuple):
    of_item: Mapping[Item, Hashable]  # items with one key are repeats of each other
    clusters: Mapping[Hashable, Hashable]  # of those draws that the logs say depend on others
    notes: list[str]


class _Question(NamedTuple):
    wording: str
    details: str  # empty unless some task has several items of this wording


def _first_attempts(attempts: Iterable[Attempt]) -> dict[Item, Attempt]:
    """A solver may write to a sample's details. Only its first attempt describes an item, so repeats never part."""
    first: dict[Item, Attempt] = {}
    for each in attempts:
        if each.wording:
            first.setdefault(each.item, each)
    return first


def _shared_wordings(first: Mapping[Item, Attempt]) -> set[str]:
    in_task = Counter((item.task, each.wording) for item, each in first.items())
    return {wording for (_, wording), items in in_task.items() if items > 1}


def _questions(first: Mapping[Item, Attempt], shared: Collection[str]) -> dict[Item, _Question]:
    return {
        item: _Question(each.wording, each.details if each.wording in shared else "") for item, each in first.items()
    }


def _shuffled_tasks(asked: Mapping[str, Mapping[Item, _Question]]) -> set[str]:
    """The tasks with a question that has no one name in all the runs that ask it."""
    names: dict[tuple[str, _Question], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for run, questions in asked.items():
        for item, question in questions.items():
            names[item.task, question][run].add(item.name)
    return {task for (task, _), by_run in names.items() if not set.intersection(*by_run.values())}


def pair_shuffled(attempts: Mapping[str, list[Attempt]]) -> None:
    """Questions may be numbered after they are shuffled. Where runs differ so, an item is known by what it asks."""
    firsts = {run: _first_attempts(own) for run, own in attempts.items()}
    shared = set[str]().union(*map(_shared_wordings, firsts.values()))
    asked = {run: _questions(first, shared) for run, first in firsts.items()}
    tasks, paired = _shuffled_tasks(asked), dict[Hashable, Item]()
    for run, own in attempts.items() if tasks else ():
        copies, renamed = Counter[Hashable](), {}
        for item, question in asked[run].items():
            copies[item.task, question] += 1
            key = item.task, question, copies[item.task, question]
            renamed[item] = paired.setdefault(key, item._replace(question=repr(key)))
        for place, each in enumerate(own):
            if each.item.task not in tasks:
                continue
            if each.item not in renamed:
                raise PacboundError(
                    f"the runs number their questions differently, and {run!r:.60} does not say what item {each.item} "
                    "asks, so they cannot be paired; finish that run, or certify each alone"
                )
            own[place] = each._replace(item=renamed[each.item])


def complete(attempts: Mapping[str, list[Attempt]], missing_as_worst: bool) -> None:
    """Give every run every item, as an attempt with no score where it has none."""
    everyone = {(each.item, each.variant): (run, each) for run, own in attempts.items() for each in own}
    for run, own in attempts.items():
        known = {(each.item, each.variant) for each in own}
        lacking = [found for key, found in everyone.items() if key not in known]
        if lacking and not missing_as_worst:
            other, attempt = lacking[0]
            raise PacboundError(
                f"{run!r:.60} has no result for {len(lacking):,} item(s) that {other!r:.60} has, such as "
                f"{attempt.item}; models must be compared on the same questions, so give the same tasks for each, or "
                f"{option('missing_as_worst', True)} if its run failed on them"
            )
        own += [attempt._replace(scores={}, has_failed=True) for _, attempt in lacking]


def _joined(memberships: Collection[tuple[Hashable, str]]) -> dict[Hashable, Hashable]:
    """Each draw's cluster, where clusters that share a draw are one."""
    parents: dict[Hashable, Hashable] = {}

    def root(node: Hashable) -> Hashable:
        while parents.setdefault(node, node) != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    for draw, cluster in memberships:
        parents[root(draw)] = root(cluster)
    return {draw: root(draw) for draw, _ in memberships}


def find_draws(attempts: Mapping[str, list[Attempt]], is_independent: bool) -> Draws:
    """A question is drawn once, though a task repeats it, or two tasks ask it, as with and without a chain of thought.

    Its wording is enough to know it by, unless a task has several items that are worded alike.
    """
    everyone = [each for own in attempts.values() for each in own]
    first = _first_attempts(everyone)
    if is_independent:
        first = {item: each._replace(details=item.name) for item, each in first.items()}
    draws, notes = _questions(first, _shared_wordings(first)), []
    if copies := len(draws) - len({(item.task, draw) for item, draw in draws.items()}):
        notes.append(
            f"{copies:,} item(s) copy another of their task, and count as its repeats; give "
            f"{option('independent', True)} if they were drawn independently"
        )
    memberships = [(draws.get(each.item, each.item), cluster) for each in everyone for cluster in each.clusters]
    return Draws(draws, {} if is_independent else _joined(memberships), notes)
