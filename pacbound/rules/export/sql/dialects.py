"""What differs between database engines. Arguments and results are SQL expressions, unless they are called `text`."""

import re

from pacbound.errors import PacboundError

_NOT_IN_SQL = re.compile("[\0\ud800-\udfff]")


def _checked(text: str) -> str:
    if _NOT_IN_SQL.search(text):
        raise PacboundError(f"SQL cannot hold the name or value {text!r}; remove the odd character and learn again")
    return text


class SqlDialect:
    """One text for SQLite, DuckDB and PostgreSQL. Each engine's own dialect overrides what it can do more simply."""

    engines = "SQLite, DuckDB and PostgreSQL"
    text_type, double_type, integer_type = "TEXT", "DOUBLE PRECISION", "INTEGER"
    # Ends each step, so that the engine computes it once and does not copy it into every later use.
    step_end = " LIMIT 1 OFFSET 0"
    padding = " \t\N{NO-BREAK SPACE}"  # no function that all three share can spell a line break
    has_single_precision = True
    names_have_case = False
    tells_any_type = False  # see `is_typed`
    _IS_SQLITE = "CAST(1 = 1 AS TEXT) = '1'"

    def name(self, text: str) -> str:
        return '"' + _checked(text).replace('"', '""') + '"'

    def string(self, text: str) -> str:
        return "'" + _checked(text).replace("'", "''") + "'"

    def characters(self, text: str) -> str:
        """A set of characters, for `trim`. Two sets can be joined with `concat`."""
        return self.string(text)

    def concat(self, *parts: str) -> str:
        return " || ".join(parts)

    def trim(self, value: str, characters: str, side: str = "") -> str:
        """`side` is L or R, for that end alone."""
        return f"{side}TRIM({value}, {characters})"

    def length(self, value: str) -> str:
        return f"LENGTH({value})"

    def as_text(self, column: str) -> str:
        """The cell as a text that compares character by character."""
        return f"CAST({column} AS {self.text_type})"

    def is_typed(self, column: str) -> str:
        """Whether the cell is held as a number. PostgreSQL and DuckDB raise an error for a date or a Boolean."""
        # Those two give a literal the column's type.
        coerces = f"CAST(COALESCE(NULLIF({column}, {column}), '00') AS TEXT) <> '00'"
        return f"({coerces} OR {self._sorts_before_its_text(column)})"

    def _sorts_before_its_text(self, column: str) -> str:
        """SQLite sorts every number before every text."""
        return f"COALESCE({column}, ' 0') < ' 0' AND CAST({column} AS TEXT) > ' 0'"

    def stored_number(self, column: str) -> str | None:
        """The cell's number where its text would lose digits, and otherwise NULL. None if no text ever does."""
        is_number = f"{self._IS_SQLITE} AND {self._sorts_before_its_text(column)}"
        return f"CASE WHEN {is_number} THEN CAST({column} AS DOUBLE PRECISION) END"

    def is_absent(self, text: str) -> str | None:
        """Whether the table may lack the column of this name. None if that is an error anyway."""
        # SQLite takes an unknown name in double quotes for a string.
        return f"{self._IS_SQLITE} AND {self.as_text(self.name(text))} = {self.string(text)}"

    def has_date_in_doubt(self, column: str) -> str | None:
        """Whether the session's settings may have changed the meaning of the cell's text, if that is a date."""
        # PostgreSQL's DateStyle can put the day or the month first.
        is_iso = "CAST(CAST('2001-02-03' AS DATE) AS TEXT) LIKE '2001%'"
        return f"NOT {is_iso} AND {self.as_text(column)} NOT LIKE '____-%'"


class _OneEngine(SqlDialect):
    padding = SqlDialect.padding + "\n\r"
    character_function = "CHR"
    tells_any_type = True

    def string(self, text: str) -> str:
        """Control characters are spelled by their codes, so that the SQL survives a terminal or an editor."""
        pieces = re.split(r"([\x01-\x1f\x7f-\xa0])", text)
        parts = [
            f"{self.character_function}({ord(piece)})" if position % 2 else SqlDialect.string(self, piece)
            for position, piece in enumerate(pieces)
            if piece
        ]
        if len(parts) > 1:
            return f"({self.concat(*parts)})"
        return parts[0] if parts else "''"

    def stored_number(self, column: str) -> str | None:
        return None

    def is_absent(self, text: str) -> str | None:
        return None

    def has_date_in_doubt(self, column: str) -> str | None:
        return None


class SQLite(_OneEngine):
    engines = "SQLite"
    character_function = "CHAR"
    has_single_precision = False

    def name(self, text: str) -> str:
        return "`" + _checked(text).replace("`", "``") + "`"

    def is_typed(self, column: str) -> str:
        return f"TYPEOF({column}) IN ('integer', 'real')"

    def stored_number(self, column: str) -> str:
        return f"CASE WHEN {self.is_typed(column)} THEN CAST({column} AS REAL) END"  # its text has 15 digits


class DuckDB(_OneEngine):
    engines = "DuckDB"
    step_end = ""

    def is_typed(self, column: str) -> str:
        return f"(TYPEOF({column}) <> 'VARCHAR' AND TYPEOF({column}) NOT LIKE 'ENUM%')"


class PostgreSQL(_OneEngine):
    engines = "PostgreSQL"
    names_have_case = True

    def as_text(self, column: str) -> str:
        return f'CAST({column} AS TEXT) COLLATE "C"'

    def is_typed(self, column: str) -> str:
        return f"(SELECT typcategory NOT IN ('S', 'E') FROM pg_catalog.pg_type WHERE oid = pg_typeof({column}))"

    def has_date_in_doubt(self, column: str) -> str:
        return f"{self.as_text(column)} NOT LIKE '____-%' AND {self.is_typed(column)}"


class MySQL(_OneEngine):
    engines = "MySQL"
    double_type, integer_type = "DOUBLE", "SIGNED"
    name = SQLite.name

    def string(self, text: str) -> str:
        if "\\" in text or not text.isprintable():  # a backslash means what the session's mode says
            return f"_utf8mb4 X'{_checked(text).encode().hex()}'"
        return ("" if text.isascii() else "_utf8mb4") + SqlDialect.string(self, text)

    def characters(self, text: str) -> str:
        """The inside of a regular expression's brackets."""
        escaped = re.sub(r"[\\\[\]^&:{}]", r"\\\g<0>", text.replace("-", ""))
        return self.string("-" + escaped if "-" in text else escaped)

    def concat(self, *parts: str) -> str:
        return f"CONCAT({', '.join(parts)})"

    def trim(self, value: str, characters: str, side: str = "") -> str:
        if side != "R":
            value = f"""REGEXP_REPLACE({value}, {self.concat("'^['", characters, "']+'")}, '')"""
        if side != "L":
            value = f"""REGEXP_REPLACE({value}, {self.concat("'['", characters, "']+(?!(?s).)'")}, '')"""
        return value

    def length(self, value: str) -> str:
        return f"CHAR_LENGTH({value})"

    def as_text(self, column: str) -> str:
        return f"CAST({column} AS CHAR CHARACTER SET utf8mb4) COLLATE utf8mb4_0900_bin"

    def is_typed(self, column: str) -> str:
        return f"CHARSET({column}) = 'binary'"

    def stored_number(self, column: str) -> str:
        """A FLOAT's text has six digits, and its shortest decimal up to nine."""
        roundings = (f"ROUND({column} + 0e0, {digits - 1} - FLOOR(LOG10(ABS({column}))))" for digits in range(6, 10))
        shortest = " ".join(f"WHEN CAST({each} AS FLOAT) = {column} THEN {each}" for each in roundings)
        is_whole_in_text = f"CAST(CAST({column} AS CHAR) AS DOUBLE) = {column}"
        return f"CASE WHEN NOT {self.is_typed(column)} THEN NULL WHEN {is_whole_in_text} THEN NULL {shortest} END"

    def has_date_in_doubt(self, column: str) -> str:
        """A TIMESTAMP is shown in the session's time zone, with no sign of it, and so looks like a DATETIME."""
        has_time = f"{self.is_typed(column)} AND {self.as_text(column)} LIKE '%-%:%'"
        is_utc = f"CONVERT_TZ({column}, @@session.time_zone, '+00:00') = {column}"
        return f"CASE WHEN {has_time} THEN NOT COALESCE({is_utc}, FALSE) END"


PORTABLE = "portable"
DIALECTS = {PORTABLE: SqlDialect(), "sqlite": SQLite(), "duckdb": DuckDB(), "postgres": PostgreSQL(), "mysql": MySQL()}
