"""SQL that reads a cell as a category or a Boolean, as `data.cells` matches them."""

import unicodedata
from collections.abc import Collection, Mapping
from string import ascii_lowercase

from pacbound.data import cells
from pacbound.data.schema import ColumnSchema
from pacbound.rules.export.loaders import ISO_DAY, NamedCategories
from pacbound.rules.export.missing import MissingValues
from pacbound.rules.export.sql.lookalikes import JAMO, could_spell
from pacbound.rules.export.sql.numbers import plain_number, stored_or
from pacbound.rules.export.sql.steps import DIGITS, ColumnSteps, any_of, compared

LOOKALIKES = "lookalikes"  # a one-row table, of the characters that make a cell doubtful
_NO_KEY = " "  # no category's key is padded
_DOTTED_I = "\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}"  # some engines lower it to a plain i


def _numbers_among(keys: Collection[str]) -> dict[str, float]:
    return {key: value for key in keys if (value := cells.number(key)) is not None}


class CategoryReader:
    """Reads a column of which a rule has `named` some categories.

    The usual ways to respell them are undone: padding, letter case, accents as separate characters, and the way that a
    number is written. A cell that holds only their characters and lookalikes of those is not read.
    """

    def __init__(
        self, steps: ColumnSteps, schema: ColumnSchema, named: NamedCategories, missing: MissingValues
    ) -> None:
        self._steps, self._schema, self._named, self._missing = steps, schema, named, missing
        self._keys = sorted({*map(schema.key, named.spellings)})
        self._numbers = {} if schema.exact else _numbers_among(self._keys)
        self._targets = [*self._keys, *missing.texts]
        if self._numbers or missing.numbers:
            self._targets.append(f"{DIGITS}+-e")
        self._possible = could_spell(self._targets)
        in_targets = set("".join(self._targets))
        self._plain = {each for each in self._possible if each in in_targets or self._is_plain(each)}
        self.lookalikes = self._possible - self._plain

    def _normal(self, text: str) -> str:
        """As `ColumnSchema.key` changes a text inside a longer one."""
        return (cells.bare if self._schema.exact else cells.fold)(f"|{text}|")[1:-1]

    def _is_plain(self, character: str) -> bool:
        is_letter = character.isalpha() and not JAMO[0] <= character <= JAMO[1]
        return character.isascii() or (is_letter and self._normal(character) == character)

    def _respellings(self) -> dict[str, str]:
        """What to replace before LOWER: capitals that SQL may not know, and the rule's odd characters."""
        capitals = (each for each in self.lookalikes if each.isalpha() and unicodedata.is_normalized("NFKC", each))
        odd = {*capitals, *"".join(self._named.spellings), *self._steps.dialect.padding, _DOTTED_I}
        changed = sorted(each for each in odd if not (each.isascii() and each.isprintable()))
        return {each: self._normal(each) for each in changed if self._normal(each) != each}

    def _compositions(self) -> dict[str, str]:
        letters = sorted(set("".join(self._targets)), key=lambda each: (-len(unicodedata.normalize("NFD", each)), each))
        return {apart: each for each in letters if (apart := unicodedata.normalize("NFD", each)) != each}

    def _single_spaced(self, text: str) -> str:
        if not any(" " in each for each in self._targets):
            return text
        text = self._steps.let("text", f"REPLACE(REPLACE(REPLACE({text}, '    ', ' '), '  ', ' '), '  ', ' ')")
        self._steps.doubts.append(f"{text} LIKE '%  %'")
        return text

    def _key_text(self) -> str:
        """The cell as `cells.bare` or `cells.fold` gives it, unless it holds lookalikes."""
        steps = self._steps
        text = steps.trim(steps.replaced(steps.cell, self._respellings()), steps.dialect.padding)
        text = steps.let("text", text if self._schema.exact else f"LOWER({text})")
        if compositions := self._compositions():
            text = steps.let("text", steps.replaced(text, compositions))
        if not self._schema.exact:
            text = self._single_spaced(text)
        return steps.without_ends(text)

    def _may_be_lookalike(self, lowered: str) -> str:
        """Whether the text has only plain characters and lookalikes, up to its end or a control character."""
        steps, dialect = self._steps, self._steps.dialect
        plain = dialect.characters("".join(sorted(self._plain)))
        rest = steps.let("odd", dialect.trim(lowered, plain, "L"))
        beyond = dialect.trim(rest, dialect.concat(plain, f"(SELECT letters FROM {LOOKALIKES})"), "L")
        # The long list is not searched where the text is plain, or goes on with an ordinary letter or digit.
        is_ordinary = steps.has_only(f"SUBSTR({rest}, 1, 1)", ascii_lowercase + DIGITS)
        foreign = steps.let("odd", f"CASE WHEN {is_ordinary} THEN 'a' ELSE SUBSTR({beyond}, 1, 1) END")
        is_dot = f"{foreign} = {dialect.string(cells.fold(_DOTTED_I)[1:])}"  # a collation may sort it before a space
        return f"(({foreign} < ' ' AND NOT {is_dot}) OR ({foreign} > '~' AND {foreign} < {dialect.string('¡')}))"

    def _with_numbers(self, lowered: str) -> tuple[list[str], list[str]]:
        """Conditions under which the cell is a missing value, and cases in which it is a category, as a number."""
        if not self._numbers and not self._missing.numbers:
            return [], []
        steps = self._steps
        value = plain_number(steps, lowered)
        # A whole number too long for a double is matched as text.
        is_long = f"{steps.has_only(lowered, DIGITS + '+-')} AND ABS({value}) >= {int(cells.EXACT_INTEGERS)}"
        is_short = f"{value} IS NOT NULL AND NOT ({is_long})"
        value = steps.let("number", f"CASE WHEN {is_short} THEN {stored_or(steps, value)} END")
        missing = [compared(value, "=", each) for each in self._missing.numbers]
        cases = [
            f"WHEN {compared(value, '=', each)} THEN {steps.dialect.string(key)}" for key, each in self._numbers.items()
        ]
        if cases:  # the text of another number may have been rounded to a category's
            cases.append(f"WHEN {value} IS NOT NULL THEN {steps.dialect.string(_NO_KEY)}")
        return missing, cases

    def read(self) -> str:
        """The key of the cell's category, and NULL where it is missing."""
        steps, text = self._steps, self._key_text()
        lowered = self._single_spaced(steps.let("text", f"LOWER({text})")) if self._schema.exact else text
        is_missing = steps.is_in(lowered, _with_decimal_commas(self._missing))
        named = self._named
        patterns = [*named.as_booleans, *(f"{each} 00:00:00%" for each in self._keys if ISO_DAY.fullmatch(each))]
        may_be_respelt = any_of([self._may_be_lookalike(lowered), *(f"{lowered} LIKE '{each}'" for each in patterns)])
        steps.doubts.append(f"{may_be_respelt} AND NOT {steps.is_in(text, self._keys)}")
        if named.needs_text:
            steps.doubts.append(f"{steps.is_typed} AND NOT {is_missing}")
        elif named.has_long_ids:  # a type for whole numbers shows them with no exponent
            steps.doubts.append(f"{steps.is_typed} AND NOT {is_missing} AND NOT {steps.has_only(text, DIGITS + '-')}")
        if named.as_bits and steps.dialect.tells_any_type:
            steps.doubts.append(f"{steps.is_typed} AND {steps.is_in(text, named.as_bits)}")
        if named.doubts_null:
            steps.doubt_from_table(f"{steps.column} IS NULL")
        missing, cases = self._with_numbers(lowered)
        return " ".join([f"CASE WHEN {any_of([is_missing, *missing])} THEN NULL", *cases, f"ELSE {text} END"])


def _with_decimal_commas(missing: MissingValues) -> list[str]:
    wholes = [cells.spell_number(each) for each in missing.numbers if each.is_integer()]
    return [*missing.texts, *(f"{each},{zeros}" for each in wholes for zeros in ("0", "00"))]


def _spells(steps: ColumnSteps, text: str, words: Collection[str]) -> str:
    """Whether the text is one of the words, where 1 is also +1, 01, 1.0 and 1,0."""
    numbers: Mapping[str, tuple[str, ...]] = {"1": ("1", "+1", "01"), "0": ("0", "-0", "00"), "-1": ("-1",)}
    wholes = [form for word in sorted(words) for form in numbers.get(word, ())]
    with_comma = (f"{each},{zeros}" for each in numbers for zeros in ("0", "00") if each in words)
    is_word = steps.is_in(text, dict.fromkeys([*sorted(words), *wholes, *with_comma]))
    with_mark = [f"{each}." for each in wholes]
    return f"{is_word} OR ({text} LIKE '%0' AND {steps.is_in(steps.trim(text, '0', 'R'), with_mark)})"


def read_boolean(steps: ColumnSteps, missing: MissingValues) -> str:
    """1 or 0, and NULL for a missing value or a word that is neither true nor false."""
    text = steps.plain_text(missing.texts)
    true, false = (_spells(steps, text, words - set(missing.texts)) for words in (cells.TRUE, cells.FALSE))
    value = steps.let("truth", f"CASE WHEN {true} THEN 1 WHEN {false} THEN 0 END")
    is_missing = f"({steps.is_in(text, missing.texts)} OR {steps.has_only(text, ascii_lowercase + ' ')})"
    if missing.numbers:
        plain = plain_number(steps, text)
        is_listed = any_of(compared(plain, "=", each) for each in missing.numbers)
        is_missing = f"({is_missing} OR ({plain} IS NOT NULL AND {is_listed}))"
    steps.doubts.append(f"{value} IS NULL AND NOT {is_missing}")
    return value
