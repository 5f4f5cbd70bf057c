"""The files that `certify` is given: logs, folders of logs, or tables."""

import io
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Any

from pacbound.data.formats.files import is_file
from pacbound.data.options import Options, Source
from pacbound.data.table import Table, read_table
from pacbound.errors import PacboundError
from pacbound.evaluation.columns import expected_names
from pacbound.evaluation.logs import inspect_ai, lm_eval
from pacbound.evaluation.logs.recognise import opened_log
from pacbound.evaluation.logs.results import Collected
from pacbound.evaluation.options import CertifyOptions, Measure

_LOG_SUFFIXES = (".eval", ".json", ".jsonl")
_LOG_ITEMS = (None, "doc_id", "id", "testIdx")
_BEGINNINGS_OF_A_LOG = (b"{", b"PK", b"\xef\xbb\xbf{", b"\x1f\x8b")


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def sources_in(data: Source) -> list[Any]:
    """A list of paths is several files. Any other list is a table's rows."""
    if not isinstance(data, list | tuple) or not data or not all(map(_is_path, data)):
        return [data]
    if not any(isinstance(each, os.PathLike) or os.path.exists(each) or Path(each).suffix for each in data):
        return [data]
    first_with: dict[str, object] = {}
    for path in data:
        first_with.setdefault(os.path.realpath(path), path)  # a file that is named twice is no more evidence
    return list(first_with.values())


def _is_at_rest(source: Any) -> bool:
    """Whether every row is there already, unlike those of a pipe or a generator."""
    if _is_path(source):
        return os.path.isfile(source) or os.path.isdir(source) or not os.path.exists(source)
    if is_file(source):
        return not getattr(source, "closed", False) and hasattr(source, "seekable") and source.seekable()
    return not isinstance(source, Iterator)


def can_be_shuffled(source: Any) -> bool:
    """Whether it is a file on disk or a table in memory. Any other stream is read in the order that it has."""
    if _is_path(source) or not is_file(source):
        return _is_at_rest(source)
    try:
        return stat.S_ISREG(os.fstat(source.fileno()).st_mode)
    except (OSError, ValueError, AttributeError):
        return False


def rereadable(source: Any, stack: ExitStack) -> Any:
    """The source, or a copy of it if it is a pipe that may hold a log."""
    if not is_file(source) or _is_at_rest(source) or getattr(source, "closed", False):
        return source
    if _is_path(source):
        try:
            source = stack.enter_context(open(source, "rb"))  # noqa: SIM115
        except OSError:
            return source  # the reader says why
    if isinstance(source.read(0), str):
        return io.StringIO(source.read(), newline="")
    if hasattr(source, "peek") and not source.peek(4).lstrip().startswith(_BEGINNINGS_OF_A_LOG):
        return source
    copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
    copyfileobj(source, copy)
    copy.seek(0)
    return copy


def _may_read_logs(options: Options, request: CertifyOptions) -> bool:
    """Not if the user has said where the records, the predictions or the models are."""
    has_own_columns = request.has_labels and (request.results or request.label or request.metrics)
    if has_own_columns or request.measure is Measure.PROBABILITY or request.model is not None:
        return False
    return options.records is None and options.input_format != "csv" and request.item in _LOG_ITEMS


def _add_log(collected: Collected, source: Any, options: Options) -> bool:
    """Whether the source is a log. If it is not, it is left as it was."""
    if not is_file(source) or not _is_at_rest(source):
        return False
    start = None if _is_path(source) else source.tell()
    with opened_log(source, options) as log:
        if log is not None:
            collected.add(log, os.fsdecode(source) if start is None else "the input")
    if log is None and start is not None:
        source.seek(start)
    return log is not None


def read_logs(sources: Sequence[Any], options: Options, request: CertifyOptions) -> Collected | None:
    """None if the sources are tables. A folder stands for all the logs in it."""
    if not _may_read_logs(options, request):
        return None
    collected, logs, others = Collected(request, options), list[object](), list[object]()
    for source in sources:
        if _is_path(source) and os.path.isdir(source):
            inside = sorted(each for each in Path(source).rglob("*") if each.suffix in _LOG_SUFFIXES and each.is_file())
            found = [each for each in inside if _add_log(collected, each, options)]
            if not found:
                raise PacboundError(f"the folder {source} holds no evaluation log; name the files themselves")
            logs += found
        else:
            (logs if _add_log(collected, source, options) else others).append(source)
    for other in others:
        name = os.path.basename(str(other)) if _is_path(other) else ""
        if logs and not (lm_eval.is_summary(name) or inspect_ai.is_listing(name)):  # which a * takes in with the logs
            raise PacboundError(f"{logs[0]} is an evaluation log, and {other} is not; give only logs, or only tables")
    return collected if logs else None


def read_one_table(source: Source, options: Options, request: CertifyOptions) -> Table:
    return read_table(source, options, expected_names(request), keep_spelling=request.has_labels or request.keys)
