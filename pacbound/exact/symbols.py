"""The symbolic reading of `Math`, and how its formulas are solved and printed. Importing it loads sympy."""

import re
from typing import Any, TypeAlias

import sympy
from flint import fmpq
from sympy.printing.str import StrPrinter

from pacbound.exact.numbers import spell

Formula: TypeAlias = Any  # a sympy expression

_LATEX_NAMES = {"eps": r"\varepsilon", "delta": r"\delta", "KL": r"\mathrm{KL}"}
_lg = sympy.Function("lg", positive=True)


def symbol(name: str) -> Formula:
    return sympy.Symbol(name, positive=True)


class Symbols:
    def number(self, x: Formula) -> Formula:
        # A user's number stands as a symbol named by its digits, so sympy never expands 0.95^(10^12).
        if not isinstance(x, int | fmpq):
            return x
        text = spell(fmpq(x))
        return sympy.Integer(text) if text in ("0", "1") else symbol(f"({text})" if "/" in text else text)

    def log(self, x: Formula) -> Formula:
        return sympy.log(x, evaluate=x == 1 or isinstance(x, sympy.exp))

    def split_log(self, x: Formula) -> Formula:
        """ln x with products and powers taken apart, as the logarithm of a class size is written."""
        if x.is_Mul:
            return sympy.Add(*map(self.split_log, x.args))
        return x.exp * self.split_log(x.base) if x.is_Pow else self.log(x)

    def lg(self, x: Formula) -> Formula:
        return _lg(x)

    def exp(self, x: Formula) -> Formula:
        return sympy.exp(x, evaluate=False)

    def sqrt(self, x: Formula) -> Formula:
        return sympy.Pow(x, sympy.S.Half, evaluate=False)

    def power(self, base: Formula, exponent: Formula) -> Formula:
        # A sum of ones is the one way to a bare integer, and a tower of those must not be worked out either.
        return sympy.Pow(base, self.number(int(exponent)) if isinstance(exponent, sympy.Integer) else exponent)

    def choose(self, n: Formula, k: Formula) -> Formula:
        return sympy.binomial(n, k, evaluate=False)

    def factorial(self, n: Formula) -> Formula:
        return sympy.factorial(n, evaluate=False)

    def max(self, a: Formula, b: Formula) -> Formula:
        return sympy.Function("max")(a, b)

    def min(self, a: Formula, b: Formula) -> Formula:
        return sympy.Function("min")(a, b)


def isolate(side: Formula, other: Formula, unknown: Formula) -> Formula | None:
    """Solves side = other for an unknown that occurs once, by undoing one operation at a time.

    Each step is one-to-one on positive numbers, so unlike `sympy.solve` it finds no false root.
    """
    while side != unknown:
        inner = [part for part in side.args if part.has(unknown)]
        if len(inner) != 1:
            return None
        rest = [part for part in side.args if part is not inner[0]]
        if side.is_Add:
            other -= sympy.Add(*rest)
        elif side.is_Mul:
            other /= sympy.Mul(*rest)
        elif side.is_Pow and inner[0] is side.base:
            # A root is never negative, and squaring must not hide that what is left for it may be.
            other = Symbols().max(0, other) if side.exp == sympy.S.Half and not other.is_positive else other
            other = Symbols().sqrt(other ** (2 / side.exp)) if side.exp in (2, -2) else other ** (1 / side.exp)
        elif side.is_Pow:
            other = sympy.log(other) / sympy.log(side.base)
        elif side.func in (sympy.log, sympy.exp, _lg):
            other = {sympy.log: sympy.exp, sympy.exp: sympy.log, _lg: lambda x: 2**x}[side.func](other)
        else:
            return None
        side = inner[0]
    return other


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_log(self, call: Formula) -> str:
        return f"ln({self._print(call.args[0])})"

    def _print_Exp1(self, _: Formula) -> str:
        return "e"


def as_text(formula: Formula) -> str:
    """A line that a program can read back: (d*ln(3) + ln(1/delta))/eps."""
    return str(_Printer().doprint(formula)).replace("**", "^")


def as_prose(text: str) -> str:
    """That line as it is written by hand: (d ln 3 + ln(1/delta))/eps."""
    bare = re.sub(r"\b(ln|lg)\(([\w.]+)\)(?![/^*])", r"\1 \2", text)
    return re.sub(r"\*(?=[A-Za-z(])", " ", bare)


def as_latex(formula: Formula) -> str:
    names = {}
    for each in formula.free_symbols:
        number = re.sub(r"e([+-])0*(\d+)$", r" \\cdot 10^{\1\2}", each.name).replace("{+", "{")
        names[each] = _LATEX_NAMES.get(each.name, f"({number})" if "cdot" in number else number)
    return str(sympy.latex(formula, symbol_names=names, ln_notation=True, mul_symbol=r" \cdot "))
