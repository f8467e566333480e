"""The language of conditions and weights.

It has Python's syntax, so Python's parser reads it. The tree is then copied, node by allowed node,
into terms that the parameter kernel computes. Nothing is ever run as Python.
"""

import ast
import re
import unicodedata
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from swordplay.anim.compile import tables
from swordplay.anim.graph.schema import LARGEST
from swordplay.core import names
from swordplay.core.errors import SwordplayError

MAX_LENGTH = 500  # characters
MAX_OPERATIONS = 150
ENDED = "ended"


class Operation(NamedTuple):
    code: int
    left: "Term"
    right: "Term"


Term: TypeAlias = float | str | Operation  # a string is the key of a parameter or a formula

CONSTANTS = {"true": 1.0, "false": 0.0}
_ARGUMENTS = {"abs": 1, "min": 2, "max": 2, "hypot": 2, "clamp": 3, "ease": 2}
_FUNCTIONS = {"min": tables.MIN, "max": tables.MAX, "hypot": tables.HYPOT, "ease": tables.EASE}
_OPERATORS: dict[type, int] = {
    ast.Add: tables.PLUS, ast.Sub: tables.MINUS, ast.Mult: tables.TIMES, ast.Div: tables.OVER,
    ast.And: tables.AND, ast.Or: tables.OR, ast.Eq: tables.EQUAL, ast.NotEq: tables.UNEQUAL,
    ast.Lt: tables.LESS, ast.Gt: tables.LESS, ast.LtE: tables.AT_MOST, ast.GtE: tables.AT_MOST,
}  # fmt: skip
_HINTS = {
    r"&|\|": "write `and` and `or` as words",
    r"!(?!=)": "write `not` as a word",
    r"(?<![<>=!])=(?!=)": "compare with ==",
    r"[^\w\s.,()<>=!*/+-]": "it may hold numbers, names, brackets and + - * / < <= > >= == !=",
    r"(?<![\w.])\d[\d.]*(?![\d.]|e[+-]?\d)\w": "put an operator between a number and a name",
}


def key_of(name: str) -> str:
    """A parameter's name without its letter case, as it stands in a term."""
    return unicodedata.normalize("NFKC", name).lower()


def parse(expression: float | str) -> Term:
    if not isinstance(expression, str):
        return float(expression)
    if len(expression) > MAX_LENGTH:
        raise SwordplayError(f"an expression may have {MAX_LENGTH} characters; move parts into formulas")
    text = " ".join(key_of(expression).split())
    for pattern, hint in _HINTS.items():
        if re.search(pattern, text):
            raise SwordplayError(f"cannot read {expression!r}: {hint}")
    try:
        tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise SwordplayError(f"cannot read {expression!r}: check its brackets and operators") from None
    if sum(isinstance(node, ast.expr) for node in ast.walk(tree)) > MAX_OPERATIONS:
        raise SwordplayError(f"an expression may have {MAX_OPERATIONS} parts; move some into formulas")
    term = _term(tree)
    if any(count > 4 * MAX_OPERATIONS for count, _ in enumerate(_leaves(term))):
        raise SwordplayError("this expression chains too many comparisons; move some into formulas")
    return term


def names_in(term: Term) -> list[str]:
    return list(dict.fromkeys(leaf for leaf in _leaves(term) if isinstance(leaf, str)))


def _leaves(term: Term) -> Iterator[float | str]:
    waiting = [term]
    while waiting:
        if isinstance(term := waiting.pop(), Operation):
            waiting += [term.right, term.left]
        else:
            yield term


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Constant(value=int() | float() as number) if abs(number) <= LARGEST:
            return float(number)
        case ast.Name(id=name):
            return CONSTANTS.get(name, name)
        case ast.UnaryOp(op=ast.Not() | ast.USub() | ast.UAdd() as sign, operand=operand):
            code = {ast.Not: tables.EQUAL, ast.USub: tables.MINUS, ast.UAdd: tables.PLUS}[type(sign)]
            return Operation(code, 0.0, _term(operand))
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
            return Operation(_OPERATORS[type(operator)], _term(left), _term(right))
        case ast.BoolOp(op=connective, values=values):
            return _chain(_OPERATORS[type(connective)], [_term(value) for value in values])
        case ast.Compare(ops=tests) if all(type(test) in _OPERATORS for test in tests):
            pairs = pairwise(_term(side) for side in (node.left, *node.comparators))
            return _chain(tables.AND, [_test(test, *pair) for test, pair in zip(tests, pairs, strict=True)])
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            return _call(name, [_term(argument) for argument in arguments])
    raise SwordplayError(f"an expression cannot hold {ast.unparse(node)!r:.60}")


def _chain(code: int, terms: list[Term]) -> Term:
    return reduce(lambda left, right: Operation(code, left, right), terms)


def _test(test: ast.cmpop, left: Term, right: Term) -> Term:
    if isinstance(test, ast.Gt | ast.GtE):
        left, right = right, left
    return Operation(_OPERATORS[type(test)], left, right)


def _call(name: str, arguments: list[Term]) -> Term:
    if name not in _ARGUMENTS:
        raise SwordplayError(names.unknown("function", name, _ARGUMENTS))
    if len(arguments) != _ARGUMENTS[name]:
        raise SwordplayError(f"{name} takes {_ARGUMENTS[name]} arguments, not {len(arguments)}")
    if name == "abs":
        return Operation(tables.HYPOT, arguments[0], 0.0)
    if name == "clamp":
        return Operation(tables.MIN, Operation(tables.MAX, *arguments[:2]), arguments[2])
    return Operation(_FUNCTIONS[name], *arguments)
