"""Python classes derived from the `describe` of C++ algorithms, built-in or the user's."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from lundframe import headers, interpreter
from lundframe.component import Component, Context
from lundframe.errors import ConfigurationError, suggestion
from lundframe.properties import Property


class Algorithm(Component):
    """A component that runs a C++ algorithm."""

    #: The C++ Description with the default values.
    description: ClassVar[Any]

    def _validate(self, key: str, value: Any) -> None:
        self.check(key, value)

    @classmethod
    def check(cls, key: str, value: Any) -> None:
        with interpreter.translated_errors():
            cls._configured({key: value})

    @classmethod
    def _configured(cls, values: Mapping[str, Any]) -> Any:
        description = interpreter.cpp().Description(cls.description)
        for key, value in values.items():
            declared = cls.properties[key]
            description.set(key, interpreter.strings(declared.words(declared.checked(value))))
        return description

    @classmethod
    def step(cls, name: str, values: Mapping[str, Any], inputs: Sequence[Any] = ()) -> Any:
        """A C++ step. Each input is an earlier step or the name of a column."""
        builder = interpreter.cpp().StepBuilder()
        for given in inputs:
            (builder.readColumn if isinstance(given, str) else builder.readStep)(given)
        return builder.build(name, cls._configured(values))

    def build(self, context: Context) -> list[Any]:
        return [self.step(self.name, self._values, [context.steps.get(name, name) for name in self.input_names])]


def load_algorithm(header: str | os.PathLike[str], name: str | None = None) -> type[Algorithm]:
    """Compiles a header, and returns the Python class of the algorithm in it.

    `name` is that of the C++ class, where it is not that of the file.
    """
    path = Path(header).expanduser().resolve()
    if not path.is_file():
        raise ConfigurationError(f"the header {header} does not exist")
    return _load(path, name or path.stem)


def builtin(name: str) -> type[Algorithm]:
    known = headers.builtin_headers()
    if name not in known:
        raise ConfigurationError(f'there is no algorithm "{name}"{suggestion(name, known)}')
    return _load(known[name], name)


@cache
def _compile(header: Path) -> None:
    interpreter.cpp()
    interpreter.include(*([] if header in headers.builtin_headers().values() else [headers.PRELUDE]), header)


@cache
def _load(header: Path, name: str) -> type[Algorithm]:
    if not re.fullmatch(r"(?:[A-Za-z_]\w*::)*[A-Za-z_]\w*", name, re.ASCII):
        raise ConfigurationError(f'"{name}" is no name for a class: pass that of the algorithm in {header} as name')
    short_name = name.rpartition("::")[2]
    if re.search(r'#\s*include\s*[<"]fastjet/', headers.source(header)):
        interpreter.load_fastjet()
    _compile(header)
    qualified = interpreter.find_class([name] if "::" in name else headers.qualified_names(name, header))
    if qualified is None:
        raise ConfigurationError(f"{header} declares no class {name}: pass that of the algorithm as name")

    # Errors in `describe` and the call operator show only when the framework's templates are instantiated.
    maker = "typeOf_" + qualified.replace("::", "_")
    interpreter.declare(
        f"namespace lundframe {{ const AlgorithmType& {maker}() {{ return algorithmType<::{qualified}>(); }} }}",
        f"the algorithm {name}",
    )
    with interpreter.translated_errors(name):
        description = interpreter.cpp().Description(getattr(interpreter.cpp(), maker)())
    properties = {p.name: p for p in map(_property, interpreter.elements(description.properties))}
    if taken := properties.keys() & {*dir(Algorithm), *Algorithm.__annotations__, *Component.__annotations__}:
        raise ConfigurationError(f'{name}: "{min(taken)}" cannot be a property, since Python\'s class uses that name')
    members = {
        "__doc__": "\n".join(
            [
                headers.summary(short_name, header),
                "",
                "Properties:",
                *(f"{p.name}={p.default!r}: {p.doc}" for p in properties.values()),
            ]
        ),
        "__module__": "lundframe",
        "description": description,
        "properties": properties,
    }
    return type(short_name, (Algorithm,), members)


def _property(declared: Any) -> Property:
    defaults = tuple(interpreter.texts(declared.default_value))
    allowed = str(declared.allowed.text())
    return Property(str(declared.name), str(declared.type), str(declared.doc), defaults, declared.is_list, allowed)
