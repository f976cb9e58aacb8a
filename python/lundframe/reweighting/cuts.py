"""Cuts on the branches of an output, as users type them."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lundframe.errors import ConfigurationError
from lundframe.statistics.sample import Array

#: These are the logical operators of C++ and of NumPy, in Python's words.
_SPELLINGS = {r"&&?": " and ", r"\|\|?": " or ", r"~|!(?!=)": " not "}
_BRANCH = r"(?<![\w.])(?!(?:and|or|not)\b|abs\s*\()(?=[A-Za-z_])"
_OPERATORS: dict[type[ast.AST], np.ufunc] = {
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Not: np.logical_not,
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.fmod,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
}


class Cut:
    """A condition on each jet, as in `Tau_tau21 < 0.4 && 65 < Groomed_mass < 105`. A branch alone must not be 0."""

    def __init__(self, text: str) -> None:
        python = re.sub(_BRANCH, "_", text)  # so that a branch may be called `pass` or `lambda`
        for spelling, word in _SPELLINGS.items():
            python = re.sub(spelling, word, python)
        read: dict[str, Array] = defaultdict(lambda: np.zeros(1))
        try:
            self._tree = ast.parse(" ".join(python.split()), mode="eval").body
            self.passes(read)
        except (SyntaxError, ValueError, KeyError, OverflowError, RecursionError, MemoryError):
            raise ConfigurationError(
                f'the cut "{text}" must compare branches and numbers, as in "Tau_tau21 < 0.4 && 65 < Groomed_mass < '
                '105", and may have ( ) || ! + - * / % and abs; for any other expression, add a Define to the job'
            ) from None
        self.branches = list(read)

    def passes(self, values: Mapping[str, Array]) -> NDArray[np.bool_]:
        with np.errstate(all="ignore"):
            return np.asarray(_condition(self._tree, values), bool)


def _condition(node: ast.expr, values: Mapping[str, Array]) -> Any:
    """Each condition needs a branch, so that the test of a bit, as in `jetId & 2`, is not taken for a logical one."""
    if np.ndim(result := _value(node, values)) == 0:
        raise ValueError
    return result


def _value(node: ast.expr, values: Mapping[str, Array]) -> Any:
    """Evaluates a part of a cut in double precision, whatever the branches' types."""
    match node:
        case ast.Name(name) if name.startswith("_"):
            result: Any = values[name[1:]]
        case ast.Constant(int() | float() as number):
            result = number
        case ast.Call(ast.Name("abs"), [argument], []):
            result = abs(_value(argument, values))
        case ast.UnaryOp(sign, operand):
            result = _OPERATORS[type(sign)](_value(operand, values))
        case ast.BinOp(left, sign, right):
            result = _OPERATORS[type(sign)](_value(left, values), _value(right, values))
        case ast.BoolOp(sign, conditions):
            result = reduce(_OPERATORS[type(sign)], (_condition(each, values) for each in conditions))
        case ast.Compare(first, signs, others):
            sides = pairwise(_value(each, values) for each in (first, *others))
            result = reduce(np.logical_and, (_OPERATORS[type(s)](*pair) for s, pair in zip(signs, sides, strict=True)))
        case _:
            raise ValueError
    return np.asarray(result, float)
