"""Running exported code. SQLite and DuckDB are always there, and .ci/databases starts PostgreSQL and MySQL."""

import json
import os
import shlex
import sqlite3
import subprocess
from contextlib import closing
from types import SimpleNamespace

import duckdb
import pytest

from pacbound import export
from pacbound.rules.model import Model


def quoted(name, mark='"'):
    return mark + name.replace(mark, 2 * mark) + mark


def string(cell):
    return "NULL" if cell is None else quoted(str(cell), "'")


class Engine:
    """`answers` loads rows into columns of the given types, each from its text, as a bulk import does."""

    def __init__(self, name, dialect):
        self.name, self.dialect = name, dialect

    def __repr__(self):
        return f"{self.name}-{self.dialect}"

    def code(self, rule):
        return export(
            SimpleNamespace(model=rule) if isinstance(rule, Model) else rule, "sql", dialect=self.dialect
        ).code

    def answers(self, rule, columns, types=None, setup=None, selected=None):
        mark = "`" if self.name == "mysql" else '"'
        types = {name: (types or {}).get(name, "TEXT") for name in columns}
        rows = zip(*columns.values(), strict=True)
        values = ", ".join(f"({i}, {', '.join(map(self._cell, row))})" for i, row in enumerate(rows))
        declared = ", ".join(f"{quoted(name, mark)} {self._type(kind)}" for name, kind in types.items())
        script = [f"CREATE TEMPORARY TABLE t (position_ INTEGER, {declared})", f"INSERT INTO t VALUES {values}"]
        return getattr(self, f"_{self.name}")([*script, *([setup] if setup else [])], selected or self.code(rule))

    def _cell(self, cell):
        if self.name == "mysql" and cell is not None:
            return f"_utf8mb4 X'{str(cell).encode().hex()}'"
        return string(cell)

    def _type(self, kind):
        in_mysql = {"REAL": "FLOAT", "TIMESTAMP": "DATETIME(6)", "TIMESTAMPTZ": "TIMESTAMP(6)", "TIME": "TIME(6)"}
        return in_mysql.get(kind, kind) if self.name == "mysql" else kind

    def _sqlite(self, script, code):
        with closing(sqlite3.connect(":memory:")) as database:
            for statement in script:
                database.execute(statement)
            return [each for (each,) in database.execute(f"SELECT {code} FROM t ORDER BY position_")]

    def _duckdb(self, script, code):
        with duckdb.connect(config={"threads": 1}) as database:
            for statement in script:
                database.execute(statement)
            return [each for (each,) in database.execute(f"SELECT {code} FROM t ORDER BY position_").fetchall()]

    def _by_client(self, flags, statements):
        command = os.environ.get(f"PACBOUND_TEST_{self.name.upper()}")
        if not command:
            pytest.skip(f"{self.name} is not running; .ci/databases starts it")
        done = subprocess.run(
            [*shlex.split(command), *flags], input=";\n".join([*statements, ""]).encode(), capture_output=True
        )
        if done.returncode:
            raise RuntimeError(done.stderr.decode()[:500])
        return [json.loads(line)[0] for line in done.stdout.decode().split("\n")[:-1]]

    def _postgres(self, script, code):
        query = f"SELECT json_build_array({code}) FROM t ORDER BY position_"
        return self._by_client(["-qAt", "-v", "ON_ERROR_STOP=1"], ["SET client_encoding = 'UTF8'", *script, query])

    def _mysql(self, script, code):
        query = f"SELECT JSON_ARRAY({code}) FROM t ORDER BY position_"
        flags = ["--raw", "-N", "--binary-mode", "--default-character-set=utf8mb4", "tests"]
        return self._by_client(flags, ["SET time_zone = '+00:00'", *script, query])


class Python:
    name = "python"

    def __repr__(self):
        return self.name

    def answers(self, rule, columns, types=None):
        """None for a row that raises a ValueError."""
        module = {}
        code = export(SimpleNamespace(model=rule) if isinstance(rule, Model) else rule, "python").code
        exec(compile(code.encode(), "rule.py", "exec"), module)

        def answer(row):
            try:
                return module["predict"](dict(zip(columns, row, strict=True)))
            except ValueError:
                return None

        return [*map(answer, zip(*columns.values(), strict=True))]


DATABASES = [
    *(Engine(name, dialect) for name in ("sqlite", "duckdb", "postgres") for dialect in ("portable", name)),
    Engine("mysql", "mysql"),
]
ENGINES = [*DATABASES, Python()]


def on(engines):
    """Runs a test on each engine. DuckDB takes longer to plan a query than the others take to run it."""
    cases = [pytest.param(each, marks=[pytest.mark.slow] if each.name == "duckdb" else []) for each in engines]
    return pytest.mark.parametrize("engine", cases, ids=repr)
