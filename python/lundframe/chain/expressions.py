"""The user's own C++ expressions, anywhere in a chain."""

from __future__ import annotations

from typing import Any, ClassVar

from lundframe.backend import interpreter
from lundframe.chain.component import Component, Context
from lundframe.chain.properties import Property


class _Expression(Component):
    properties: ClassVar[dict[str, Property]] = {
        "expression": Property("expression", "str", "C++, in terms of the input's and earlier algorithms' columns.")
    }

    def __init__(self, name: str, expression: str) -> None:
        super().__init__(name, expression=expression)


class Define(_Expression):
    """A column from a C++ expression. A job writes it if it is a number or an array of numbers."""

    def build(self, context: Context) -> list[Any]:
        return [interpreter.cpp().Step(self.name, self.expression, False)]


class Filter(_Expression):
    """Keeps the entries for which a C++ expression is true."""

    def build(self, context: Context) -> list[Any]:
        return [interpreter.cpp().Step(self.name, self.expression, True)]
