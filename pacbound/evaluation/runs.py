"""Which files hold one model's results, and what that model is called."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePath


@dataclass(frozen=True, eq=False)
class RunFile:
    """One model's results in one file."""

    path: str
    model: str | None  # None if the file does not name it
    items: Set[Hashable]
    version: str | None = None  # shared by the files that one call of a tool wrote

    @property
    def folder(self) -> tuple[str, ...]:
        return PurePath(os.path.abspath(self.path)).parent.parts

    @property
    def stem(self) -> str:
        name = PurePath(self.path).name
        for suffix in (".gz", ".bz2", ".xz", ".zst"):
            name = name.removesuffix(suffix)
        return PurePath(name).stem

    @property
    def aliases(self) -> set[str]:
        """The names by which a user may well refer to it."""
        given = PurePath(self.path)
        return {*self.folder, self.stem, given.name, str(given), *map(str, given.parents), self.model or ""}


def _share_items(parts: Sequence[RunFile]) -> bool:
    return len(set().union(*(part.items for part in parts))) < sum(len(part.items) for part in parts)


def _grouped(parts: Sequence[RunFile], key: Callable[[RunFile], Hashable]) -> list[list[RunFile]]:
    groups = defaultdict(list)
    for part in parts:
        groups[key(part)].append(part)
    return list(groups.values())


def _shared(paths: Sequence[Sequence[str]]) -> int:
    """The number of parts with which all these paths begin."""
    return sum(1 for _ in takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False)))


def _folder_names(folders: Sequence[tuple[str, ...]]) -> list[str]:
    """Each folder's path, without the beginning and the end that all of them share."""
    start = _shared(folders)
    tails = [each[start:] or each[-1:] for each in folders]
    end = _shared([each[::-1] for each in tails])
    return ["/".join(tail[: len(tail) - end] or tail) for tail in tails]


def _marks(parts: Sequence[RunFile]) -> dict[RunFile, str]:
    """One call's files are one run, unless they share items. It is named by its version, or its first file."""
    marks: dict[RunFile, str] = {}
    for of_call in _grouped(parts, lambda part: part.version or part):
        version, first = of_call[0].version, min(part.stem for part in of_call)
        mark = version if version and version in first else first
        is_one_run = not _share_items(of_call)
        marks |= {part: mark if is_one_run else part.stem for part in of_call}
    return marks


def _runs(parts: Sequence[RunFile]) -> Iterator[tuple[RunFile, list[str]]]:
    """Each part of one model, with what tells its run from that model's other runs.

    Files with no item in common are one run, such as its tasks or shards. Others are told apart by their folders,
    and then by their names. Where the files name no model, folders of different names hold different ones.
    """
    is_named = parts[0].model is not None or len({part.folder[-1:] for part in parts}) == 1
    if is_named and not _share_items(parts):
        yield from ((part, []) for part in parts)
        return
    folders = _grouped(parts, lambda part: part.folder)
    names = _folder_names([each[0].folder for each in folders])
    for name, in_folder in zip(names, folders, strict=True):
        marks = _marks(in_folder) if _share_items(in_folder) else {}
        for part in in_folder:
            yield part, [*([name] if len(folders) > 1 else []), *([marks[part]] if marks else [])]


def name_runs(parts: Sequence[RunFile]) -> dict[RunFile, str]:
    """The parts of one run get one name. It is empty if there is a single run, and no file names its model."""
    models, names = _grouped(parts, lambda part: part.model), {}
    for of_model in models:
        for part, marks in _runs(of_model):
            if part.model is not None and (len(models) > 1 or not marks):
                marks = [*marks, part.model]
            names[part] = "/".join(marks) or (part.stem if len(models) > 1 else "")
    return names


def find_run(name: str, runs: dict[RunFile, str]) -> str:
    """The run that a folder's, file's or model's name stands for; or the name itself, if that is not just one."""
    if name in runs.values():
        return name
    found = {run for part, run in runs.items() if name.rstrip("/") in part.aliases}
    return found.pop() if len(found) == 1 else name
