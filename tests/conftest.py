import contextlib
import io
import json
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from pacbound.cli.app import run

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the reference data, ../shared, is not beside this checkout")
    return SHARED


@pytest.fixture
def cli(monkeypatch, tmp_path):
    """Runs a command line in this process, from an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COLUMNS", raising=False)
    monkeypatch.setenv("PACBOUND_TRACEBACK", "1")

    def call(line, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
            status = run(shlex.split(line))
        return Outcome(status, out.getvalue(), err.getvalue())

    return call
