"""Which spellings are one label.

Merging two labels would hide a model's errors and make its certificate false, so spellings stay apart unless one of
a few rules joins them.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pacbound.data import cells
from pacbound.data import numbers as marks
from pacbound.data.dataset import Labels
from pacbound.data.options import Options
from pacbound.data.raw_column import ColumnCells, TextCounts, alike, grouped, in_order
from pacbound.spelling import option

NO_LABEL, OTHER = -1, -2  # a missing value, and a value that is none of the labels
_GROUPS_SHOWN = 3


class Matched(NamedTuple):
    labels: tuple[str, ...]  # in sorted order; false comes before true
    truth: Labels
    answers: list[Labels]
    notes: list[str]


class LabelCodes(NamedTuple):
    codes: Labels
    notes: list[str]


def _bit(word: str) -> str:
    return "1" if word in cells.TRUE else "0"


class _Matcher:
    """The identity of any text, given the texts that are labels."""

    def __init__(self, labels: Collection[str], others: Iterable[str], options: Options, mark: str | None) -> None:
        self.options, self.mark = options, mark
        # Where a label such as AaBb shows that case carries meaning, it does so in every label.
        self.keeps_case = any(map(cells.is_camel_case, [*labels, *others]))
        self.is_boolean = self.are_boolean(labels)
        self.identities = {self.key(text): self._identity(text, self.is_boolean) for text in labels}

    def loose(self, text: str) -> str:
        has_marks = self.mark is not None and not text.isalnum()
        return marks.loose_with(text, marks.parse_number(text), self.mark) if has_marks else cells.loose(text)

    def key(self, text: str) -> str:
        if self.options.loose_labels:
            return self.loose(text)
        spelt = cells.bare(text)
        if self.options.exact_labels:
            return spelt
        if not self.keeps_case and sum(map(str.isalpha, spelt)) >= 3:
            return spelt.lower()
        return cells.whole(spelt, self.mark or marks.POINT)

    def are_boolean(self, texts: Iterable[str]) -> bool:
        return not self.options.exact_labels and cells.is_boolean({self.key(text).casefold() for text in texts})

    def _identity(self, text: str, as_bit: bool) -> str:
        return _bit(self.key(text).casefold()) if as_bit else self.key(text)

    def identify(self, texts: Sequence[str]) -> list[str | None]:
        """The label that each text of one column is, if any."""
        if self.is_boolean and self.are_boolean(texts):
            return [self._identity(text, as_bit=True) for text in texts]
        return [self.identities.get(self.key(text)) for text in texts]


def _is_code_like(text: str, others: Collection[str]) -> bool:
    """NA among EU and AS is North America, and Na among Fe and Cl is sodium."""
    if text.casefold() != "na" or cells.is_boolean({*map(cells.loose, others)}):
        return False
    shape = "".join("[A-Z]" if letter.isupper() else "[a-z]" for letter in text)
    are_short = all(len(other) <= 5 for other in others)
    return are_short and 2 * sum(bool(re.fullmatch(shape, other)) for other in others) > len(others)


def _values(column: ColumnCells, known: Iterable[str] = ()) -> TextCounts:
    """The column's texts that are not missing values, where `known` are labels from elsewhere."""
    present, labels = set(column.tally.texts), {*map(cells.bare, known)}
    declared = {*map(cells.fold, column.options.missing)}
    doubtful = [text for text in column.with_missing.texts if text not in present and cells.fold(text) not in declared]
    others = {*map(cells.bare, present), *labels} if doubtful else set()
    present.update(text for text in doubtful if cells.bare(text) in labels or _is_code_like(cells.bare(text), others))
    return column.with_missing.only([text in present for text in column.with_missing.texts])


def _listed(groups: list[list[str]]) -> str:
    shown = ", ".join(" and ".join(repr(each[:30]) for each in group[:3]) for group in groups[:_GROUPS_SHOWN])
    return f"{shown}, and {len(groups) - _GROUPS_SHOWN} more" if len(groups) > _GROUPS_SHOWN else shown


def _nearly(matcher: _Matcher, are_bits: bool) -> Callable[[str], str]:
    def key(text: str) -> str:
        loose = matcher.loose(text)
        return _bit(loose) if are_bits and loose in cells.TRUE | cells.FALSE else loose

    return key


def _notes(matcher: _Matcher, found: Iterable[tuple[str, str | None]]) -> list[str]:
    """From each text and the label that it is: what was merged, and what was nearly equal and kept apart."""
    pairs = {(cells.bare(text), identity) for text, identity in found}
    identities = {text: identity for text, identity in pairs if identity is not None}
    notes = []
    if merged := alike(list(identities), identities.__getitem__):
        notes.append(f"read as one label: {_listed(merged)}; {option('exact_labels')} keeps them apart")
    are_bits = cells.is_boolean({*map(matcher.loose, identities)})
    near = alike([text for text, _ in pairs], _nearly(matcher, are_bits))
    if apart := [group for group in near if len({identities.get(text) for text in group}) > 1]:
        notes.append(
            f"kept apart as different labels: {_listed(apart)}; {option('loose_labels')} ignores case and "
            "the way a number is written"
        )
    return notes


def _missing_notes(column: ColumnCells, values: TextCounts) -> list[str]:
    if kept := sorted({*map(cells.bare, set(values.texts).difference(column.tally.texts))}):
        return [
            f"{kept[0]!r} in {column.name!r} is read as a label; {option('missing', kept[0])} makes it a missing value"
        ]
    declared = {"", *map(cells.fold, column.options.missing)}
    words = sorted(
        each for each in set(column.with_missing.texts) - set(values.texts) if cells.fold(each) not in declared
    )
    if words and any(map(str.isalpha, words[0])):
        word = cells.tidy(words[0])
        return [f"{word!r} in {column.name!r} is read as missing; {option('not_missing', word)} makes it a label"]
    return []


def _mark(column: ColumnCells) -> str | None:
    """The decimal mark of labels such as 1,0. Where commas part the cells, 1,0 is rather a list."""
    if column.options.decimal or column.options.loose_labels:
        return column.options.decimal or column.evidence.proved
    return marks.COMMA if column.origin.separator == ";" else None


def _near(texts: Iterable[str], labels: Iterable[str]) -> list[str]:
    """The texts that differ from a label in no more than case."""
    folded = {*map(cells.fold, labels)}
    return [text for text in texts if cells.fold(text) in folded]


def _coded(values: TextCounts, identities: Sequence[str | None], order: Sequence[str | None]) -> Labels:
    position = {identity: code for code, identity in enumerate(order)}
    return values.spread([position.get(each, OTHER) for each in identities], NO_LABEL, np.intp)


def match_labels(label: ColumnCells, predictions: Sequence[ColumnCells] = ()) -> Matched:
    """Each row's position among the label column's values, and the same for each column of predictions."""
    own = _values(label)
    given = [_values(column, own.texts) for column in predictions]
    others = _near((text for each in given for text in each.texts), own.texts) if given else []
    matcher = _Matcher(own.texts, others, label.options, _mark(label))
    identities = matcher.identify(own.texts)
    levels = grouped(own, [str(each) for each in identities])
    order = sorted(range(len(levels.keys)), key=lambda code: in_order(matcher.loose(levels.keys[code])))
    if cells.is_boolean([*map(matcher.loose, levels.keys)]):
        order.sort(key=lambda code: matcher.loose(levels.keys[code]) in cells.TRUE)
    keys = [levels.keys[code] for code in order]
    found, answers = list(zip(own.texts, identities, strict=True)), []
    for values in given:
        answered = matcher.identify(values.texts)
        answers.append(_coded(values, answered, keys))
        found += zip(values.texts, answered, strict=True)
    labels = tuple(levels.spellings[code] for code in order)
    return Matched(labels, _coded(own, identities, keys), answers, _notes(matcher, found) + _missing_notes(label, own))


def _matcher_for(labels: Sequence[str], others: Iterable[str], options: Options, mark: str | None) -> _Matcher:
    """One that keeps a rule's labels apart, however they were matched when it was learned."""
    matcher = _Matcher(labels, others, options, mark)
    if len(set(matcher.identify(labels))) < len(labels):
        return _Matcher(labels, (), Options(exact_labels=True), mark)
    return matcher


def code_against(column: ColumnCells, labels: Sequence[str]) -> LabelCodes:
    """Each row's position among a rule's labels; NO_LABEL for a missing value, and OTHER for any other value."""
    values = _values(column, labels)
    matcher = _matcher_for(labels, values.texts, column.options, _mark(column))
    known, identities = matcher.identify(labels), matcher.identify(values.texts)
    found = [*zip(labels, known, strict=True), *zip(values.texts, identities, strict=True)]
    return LabelCodes(_coded(values, identities, known), _notes(matcher, found) + _missing_notes(column, values))


def find_label(labels: Sequence[str], text: str) -> int | None:
    """The label that a user means: the one spelt so, or else the only one that is nearly so."""
    are_bits = cells.is_boolean([*map(cells.loose, labels)])
    for key in (cells.bare, _nearly(_Matcher(labels, (), Options(), None), are_bits)):
        found = [code for code, label in enumerate(labels) if key(label) == key(text)]
        if len(found) == 1:
            return found[0]
    return None


def unlabelled_notes(count: int) -> list[str]:
    return [f"left out {count} row(s) with no label"] if count else []
