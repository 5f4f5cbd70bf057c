"""Arithmetic that a user types, such as `3^20` or `n^10+1`. It is parsed against an allow-list, never run."""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Collection, Mapping
from typing import Any

from flint import fmpq

from pacbound.errors import PacboundError, unknown
from pacbound.exact.math import Math, R
from pacbound.exact.numbers import MOST_DIGITS, read_number

MOST_NESTING = 50

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
# What a user calls: the method of Math, and how many arguments it takes.
FUNCTIONS = {
    "binomial": ("choose", 2),
    "choose": ("choose", 2),
    "c": ("choose", 2),
    "factorial": ("factorial", 1),
    "exp": ("exp", 1),
    "ln": ("log", 1),
    "log": ("log", 1),
    "lg": ("lg", 1),
    "log2": ("lg", 1),
    "max": ("max", 2),
    "min": ("min", 2),
    "sqrt": ("sqrt", 1),
}


class Expression:
    def __init__(self, text: str, name: str, variables: Collection[str] = ()) -> None:
        self.text, self._name, self._variables = text.strip(), name, variables
        if len(text) > MOST_DIGITS:
            raise PacboundError(f"{name} is too long; the limit is {MOST_DIGITS:,} characters")
        self._source = re.sub(r"(\w+)!", r"factorial(\1)", self.text.lower().replace("^", "**"))
        self._numbers: dict[ast.AST, fmpq] = {}
        try:
            with warnings.catch_warnings(action="ignore"):
                self._tree = ast.parse(self._source, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self._unreadable() from None
        self._check(self._tree, 0)

    def _unreadable(self) -> PacboundError:
        example = "n^10+1" if self._variables else "binomial(50,3)*2^3"
        return PacboundError(
            f"{self._name} is not arithmetic: {self.text[:40]!r}; use numbers, + - * / ^ and brackets, as in {example}"
        )

    def _check(self, node: ast.expr, depth: int) -> None:
        if depth > MOST_NESTING:
            raise PacboundError(f"{self._name} is nested too deeply; the limit is {MOST_NESTING} levels")
        match node:
            case ast.Constant(value=int() | float()):
                self._numbers[node] = read_number(ast.get_source_segment(self._source, node) or "", self._name)
            case ast.Name(id=name):
                if name != "e" and name not in self._variables:
                    remedy = "its one variable is n" if self._variables else "write a number in its place"
                    raise PacboundError(f"{self._name} has the unknown name {name!r}; {remedy}")
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                self._check(operand, depth + 1)
            case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Pow()):
                self._check(node.left, depth + 1)
                self._check(node.right, depth + 1)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                if name not in FUNCTIONS:
                    raise unknown(f"function for {self._name} called", name, FUNCTIONS)
                if len(node.args) != FUNCTIONS[name][1]:
                    raise PacboundError(f"{name} in {self._name} takes {FUNCTIONS[name][1]} argument(s)")
                for argument in node.args:
                    self._check(argument, depth + 1)
            case _:
                raise self._unreadable()

    def read(self, math: Math[R], values: Mapping[str, R] | None = None) -> R:
        def value(node: ast.expr) -> Any:
            match node:
                case ast.Name(id=name):
                    return values[name] if values and name in values else math.exp(math.number(1))
                case ast.UnaryOp():
                    return -value(node.operand)
                case ast.BinOp():
                    return _OPERATORS.get(type(node.op), math.power)(value(node.left), value(node.right))
                case ast.Call(func=ast.Name(id="sqrt")):  # Math.sqrt would take a negative number for 0
                    return math.power(value(node.args[0]), math.number(1) / 2)
                case ast.Call(func=ast.Name(id=name)):
                    return getattr(math, FUNCTIONS[name][0])(*map(value, node.args))
            return math.number(self._numbers[node])

        try:
            result: R = value(self._tree)
        except ZeroDivisionError:
            raise PacboundError(f"{self._name} divides by zero: {self.text[:40]!r}") from None
        return result
