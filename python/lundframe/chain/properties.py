"""Python's side of a property: types, and the text of `--set`. Ranges and choices are checked in C++."""

from __future__ import annotations

import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lundframe.backend import compiled, interpreter
from lundframe.errors import ConfigurationError

_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_TYPE_NAMES = {"bool": "True or False", "int": "a whole number", "float": "a number", "str": "text"}


def as_keywords(values: Mapping[str, Any]) -> str:
    """Writes the values as an option file has them."""
    return ", ".join(f"{key}={value!r}" for key, value in values.items())


def _unquoted(text: str) -> str:
    text = text.strip()
    return (
        text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" and text[0] not in text[1:-1] else text
    )


@dataclass(frozen=True)
class Property:
    name: str
    type: str
    doc: str
    default_words: Sequence[str] = ("",)
    is_list: bool = False
    #: This says in words which values are allowed. It is empty if all are.
    allowed: str = ""
    choices: Sequence[str] = ()
    #: C++ checks a value against these.
    rules: Sequence[str] = ()
    names_file: bool = False
    names_no_file: bool = False
    limits_jet_pt: bool = False
    changes_results: bool = True

    @property
    def default(self) -> Any:
        values = [self._from_word(word) for word in self.default_words]
        return values if self.is_list else values[0]

    def checked(self, value: Any) -> Any:
        """The value in its plain Python type. A list may be given as its only element, and an empty one as ""."""
        if not self.is_list:
            return self._checked_element(value)
        if isinstance(value, str):
            value = [value] if value else []
        return [self._checked_element(element) for element in (value if isinstance(value, Iterable) else [value])]

    def require_allowed(self, value: Any) -> None:
        """Raises a ConfigurationError for a value of the right type that is out of range, or none of the choices."""
        if self.choices and not self.rules and value not in self.choices:  # it is declared in Python
            raise ConfigurationError(f"{self.name} is {value!r}, but must be {self.allowed}")
        if self.rules and (module := compiled.available()):
            module.checkProperty(self.rules, self.words(value))
        elif self.rules:
            with interpreter.translated_errors():
                interpreter.cpp().checkProperty(*map(interpreter.strings, (self.rules, self.words(value))))

    def words(self, value: Any) -> list[str]:
        elements = value if self.is_list else [value]
        return [str(element).lower() if self.type == "bool" else str(element) for element in elements]

    def parse(self, text: str) -> Any:
        """The value as typed on a command line. A list has commas, and may have brackets."""
        if not self.is_list:
            return self._from_word(_unquoted(text))
        inner = _unquoted(text).removeprefix("[").removesuffix("]").strip()
        return [self._from_word(_unquoted(word)) for word in inner.split(",")] if inner else []

    def _from_word(self, word: str) -> Any:
        try:
            return (
                _BOOLEANS[word.lower()]
                if self.type == "bool"
                else {"int": int, "float": float, "str": str}[self.type](word)
            )
        except (KeyError, ValueError):
            raise self._refusal(word) from None

    def _checked_element(self, value: Any) -> Any:
        if self.type == "str" and isinstance(value, str | os.PathLike):
            return os.fspath(value)
        if getattr(value, "shape", None) == ():  # one of NumPy's numbers or flags
            value = value.item()
        if isinstance(value, bool):
            if self.type == "bool":
                return value
        elif self.type == "int" and isinstance(value, numbers.Integral):
            return int(value)
        elif self.type == "float" and isinstance(value, numbers.Real):
            return float(value)
        raise self._refusal(value)

    def _refusal(self, value: Any) -> ConfigurationError:
        verb = "holds" if self.is_list else "is"
        return ConfigurationError(f"{self.name} {verb} {value!r}, but must be {_TYPE_NAMES[self.type]}")
