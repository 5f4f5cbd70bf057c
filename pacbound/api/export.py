"""`export`: a learned rule as SQL, Python or a Graphviz picture."""

from dataclasses import dataclass, replace

from pacbound.api.arguments import read_name
from pacbound.api.predict import RuleSource, model_of
from pacbound.data.options import Options
from pacbound.data.schema import ColumnKind
from pacbound.errors import PacboundError, unknown
from pacbound.result import Result
from pacbound.rules.export.comments import loader_remarks
from pacbound.rules.export.dot import as_dot
from pacbound.rules.export.python import as_python
from pacbound.rules.export.sql.dialects import DIALECTS, PORTABLE
from pacbound.rules.export.sql.rule import as_sql
from pacbound.rules.model import Model
from pacbound.spelling import option

_LANGUAGES = ("sql", "python", "dot")


@dataclass(frozen=True)
class Exported(Result):
    to: str
    code: str

    def __str__(self) -> str:
        return self.code


def _with_mark(model: Model, mark: str | None) -> Model:
    schemas = {
        name: schema._replace(decimal=mark) if mark and schema.kind == ColumnKind.NUMBER else schema
        for name, schema in model.schemas.items()
    }
    return replace(model, schemas=schemas)


def export(rule: RuleSource, to: str, *, dialect: str | None = None, decimal: str | None = None) -> Exported:
    """The rule in the language `to`: sql, python or dot. `rule` is a result of `learn`, or the path of a saved one.

    `dialect` is sqlite, duckdb, postgres or mysql. The default SQL runs on the first three. `decimal` is the decimal
    mark of the text that the code will read, by default that of training.
    """
    language = read_name(to, "to")
    if language not in _LANGUAGES:
        raise unknown(f"language for {option('to')} called", language, _LANGUAGES)
    if dialect is not None and language != "sql":
        raise PacboundError(f"{option('dialect')} is for {option('to', 'sql')}; leave it out")
    name = PORTABLE if dialect is None else read_name(dialect, "dialect")
    if name not in DIALECTS:
        raise unknown("dialect", name, DIALECTS)
    model = _with_mark(model_of(rule), Options.of({"decimal": decimal}).decimal)
    if language == "dot":
        return Exported(language, as_dot(model))
    code = as_sql(model, DIALECTS[name]) if language == "sql" else as_python(model)
    return Exported(language, code, notes=tuple(loader_remarks(model)))
