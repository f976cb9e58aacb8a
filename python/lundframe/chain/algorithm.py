"""Python classes derived from the `describe` of C++ algorithms, built-in or the user's."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from lundframe.backend import interpreter
from lundframe.chain import headers, user_files
from lundframe.chain.component import Component, Context
from lundframe.chain.properties import Property
from lundframe.errors import ConfigurationError, suggestion
from lundframe.files import output

#: The users' headers that this process has compiled, by the name of their copies.
own_headers: dict[str, Path] = {}


class Algorithm(Component):
    """A component that runs a C++ algorithm."""

    #: The C++ Description with the default values.
    description: ClassVar[Any]
    #: The header and the name of the C++ class.
    _origin: ClassVar[tuple[Path, str]]
    _copies: user_files.Copies = user_files.Copies(Path(), {})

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
        inputs = [context.steps.get(name, name) for name in self.input_names]
        names = self._copies.names
        if not names.keys() & self._texts():
            return [self.step(self.name, self._values, inputs)]

        def local(value: Any) -> Any:
            return [local(element) for element in value] if isinstance(value, list) else names.get(value, value)

        with output.working_in(self._copies.folder):
            step = self.step(self.name, {key: local(value) for key, value in self._values.items()}, inputs)
        return [step]

    def files(self) -> dict[str, Path]:
        """Any text among the properties may name a file that the algorithm reads, such as a model."""
        copies = {value: self._copies.folder / name for value, name in self._copies.names.items()}
        return {text: path for text in self._texts() if os.path.isfile(path := copies.get(text, Path(text)))}

    def digests(self) -> dict[str, str]:
        """What the result depends on beside the properties: the files that they name, and a user's header."""
        header = self._origin[0]
        found = {value: user_files.digest(path.read_bytes()) for value, path in self.files().items()}
        return found if _is_builtin(header) else found | {header.name: user_files.code_digest(header)}

    def _texts(self) -> list[str]:
        values = [getattr(self, key) for key, declared in self.properties.items() if declared.type == "str"]
        return [text for value in values for text in (value if isinstance(value, list) else [value])]

    def __reduce__(self) -> tuple[Any, ...]:
        """What the interpreter has compiled cannot be pickled, so this takes along what it was made from."""
        header, name = self._origin
        code = None if _is_builtin(header) else user_files.Code.of_header(header)
        return (
            _restored,
            (code, name, user_files.Data.of(self.files())),
            {key: value for key, value in vars(self).items() if key != "_copies"},
        )


def _restored(code: user_files.Code | None, name: str, data: user_files.Data) -> Algorithm:
    restored = object.__new__(_load(compiled(code), name) if code else builtin(name))
    if data.files:
        vars(restored).update(_copies=data.unpacked())
    return restored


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


def compiled(code: user_files.Code) -> Path:
    """The path of a user's header: its own in the process that it came from, and else that of a copy."""
    _compile(header := own_headers.get(code.files[0].name) or code.unpacked())
    return header


def _is_builtin(header: Path) -> bool:
    return header in headers.builtin_headers().values()


@cache
def _compile(header: Path) -> None:
    interpreter.cpp()
    if re.search(r'#\s*include\s*[<"]fastjet/', headers.source(header)):
        interpreter.load_fastjet()
    if re.search(r'#\s*include\s*[<"](onnxruntime_|lundframe/\w+/Onnx)', headers.source(header)):
        interpreter.load_onnxruntime()
    if _is_builtin(header):
        interpreter.include(header)
    else:
        interpreter.include(headers.PRELUDE, header)
        own_headers[user_files.Code.of_header(header).files[0].name] = header


@cache
def _load(header: Path, name: str) -> type[Algorithm]:
    if not re.fullmatch(r"(?:[A-Za-z_]\w*::)*[A-Za-z_]\w*", name, re.ASCII):
        raise ConfigurationError(f'"{name}" is no name for a class: pass that of the algorithm in {header} as name')
    short_name = name.rpartition("::")[2]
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
        "_origin": (header, name),
        "description": description,
        "properties": properties,
    }
    return type(short_name, (Algorithm,), members)


def _property(declared: Any) -> Property:
    defaults = tuple(interpreter.texts(declared.default_value))
    allowed = str(declared.allowed.text())
    return Property(str(declared.name), str(declared.type), str(declared.doc), defaults, declared.is_list, allowed)
