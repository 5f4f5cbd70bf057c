"""Which tool, if any, wrote a file."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from pacbound.data.formats.files import Input, opened
from pacbound.data.formats.json_document import whole_text
from pacbound.data.limits import MAX_ROW_CHARACTERS, max_unpacked, too_packed
from pacbound.data.options import Options
from pacbound.errors import PacboundError
from pacbound.evaluation.logs import inspect_ai, lm_eval, promptfoo
from pacbound.evaluation.logs.log import Json, Log

_HEAD = 1 << 16  # characters, within which a log shows one of the keys below
_KEY_OF_A_LOG = re.compile(r'"(doc_id|promptIdx|provider|eval|evalId)"\s*:')
_ARRAY_OF_DOCUMENTS = re.compile(r'\s*\[\s*\{\s*"doc_id"')  # as the harness wrote its samples in 0.4.2


def _from_archive(file: Input) -> Log | None:
    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile
    from zlib import error as ZlibError

    try:
        archive = file.stack.enter_context(zipfile.ZipFile(file.seekable()))
    except zipfile.BadZipFile:
        return None
    members = {each.filename: each for each in archive.infolist()}
    if not inspect_ai.is_archive(members):
        return None
    room = max_unpacked(sum(each.compress_size for each in members.values()))

    def load(name: str) -> Json:
        nonlocal room
        room -= members[name].file_size
        if room < 0:
            raise too_packed(file.name, "convert the log to JSON")
        try:
            return json.loads(archive.read(name))
        except (zipfile.BadZipFile, ZstdError, ZlibError, EOFError, NotImplementedError) as error:
            raise PacboundError(f"{file.name} is damaged: {error}; copy it again") from None

    return inspect_ai.read(inspect_ai.unpacked(members, load))


def _records(file: Input) -> Iterator[Json]:
    for number, line in enumerate(iter(file.lines.readline, ""), file.first_number):
        if line.strip():
            try:
                yield json.loads(line)
            except ValueError:
                raise PacboundError(f"{file.name} is cut short or damaged near line {number}; copy it again") from None


def _from_text(file: Input) -> Log | None:
    head = file.lines.characters(_HEAD)
    file.lines.unread(head.lstrip())
    if _ARRAY_OF_DOCUMENTS.match(head) and '"filtered_resps"' in head:
        records = json.loads(whole_text(file))
        return lm_eval.read(records, file.name) if lm_eval.is_line(records[0]) else None
    if not head.lstrip().startswith("{") or not _KEY_OF_A_LOG.search(head):
        return None
    line = file.lines.start_of_line(MAX_ROW_CHARACTERS)
    file.lines.unread(line)
    try:
        first = json.loads(line if len(line) < MAX_ROW_CHARACTERS else "")  # a longer line is not all here
    except ValueError:
        try:
            first = json.loads(whole_text(file))
        except ValueError:
            return None  # the reader of tables says what is wrong with it
    else:
        if lm_eval.is_line(first):
            return lm_eval.read(_records(file), file.name)
        if promptfoo.is_line(first):
            return promptfoo.read(_records(file))
    if inspect_ai.is_document(first):
        return inspect_ai.read(first)
    results = promptfoo.results_in(first)
    if not results:
        return None
    return promptfoo.read(results, 0 if file.options.as_given else promptfoo.listed_tests(first))


@contextmanager
def opened_log(source: object, options: Options) -> Iterator[Log | None]:
    """The file as a log, whose entries can be read until the context ends; None if it is no log."""
    with opened(source, options) as file:
        try:
            if file.binary_format is None:
                yield _from_text(file)
            else:
                yield _from_archive(file) if file.binary_format == "zip" else None
        except PacboundError:
            raise
        except (LookupError, TypeError, AttributeError, json.JSONDecodeError, RecursionError) as error:
            cause = f"a record has no {error}" if isinstance(error, KeyError) else "a record has an unexpected form"
            raise PacboundError(
                f"{file.name} begins as an evaluation log, but {cause}; give the log as its tool wrote it"
            ) from None
