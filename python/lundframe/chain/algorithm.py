"""Python classes that are derived from the `describe` of C++ algorithms, built-in or the user's."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, ClassVar

from lundframe import backend, installation
from lundframe.backend import compiled, fresh_process, interpreter
from lundframe.chain import compilation, headers, user_files
from lundframe.chain.compilation import Source
from lundframe.chain.component import Component, Context
from lundframe.chain.description import Description, Step
from lundframe.errors import ConfigurationError, suggestion

#: These are the headers that `load_algorithm` has loaded, in order.
loaded_headers: list[user_files.Code] = []


class Algorithm(Component):
    """A component that runs a C++ algorithm."""

    _source: ClassVar[Source]
    #: This is set for an unpickled algorithm, whose machine may not have the user's own header.
    _from_copies: ClassVar[bool] = False
    _copies: user_files.Copies | None = None

    @classmethod
    def step(cls, name: str, values: Mapping[str, Any], inputs: Sequence[Step | str] = ()) -> Step:
        """Constructs the algorithm. Each input is an earlier step or the name of a column."""
        builder = interpreter.cpp().StepBuilder()
        for given in inputs:
            builder.readColumn(given) if isinstance(given, str) else builder.readStep(given.cpp)
        built = builder.build(name, cls._configured(values))
        return Step(name, built, Description.of(built.described()))

    @classmethod
    def _configured(cls, values: Mapping[str, Any]) -> Any:
        defaults = compilation.cpp_description(cls._source, from_copies=cls._from_copies)
        description = interpreter.cpp().Description(defaults)
        for key, value in values.items():
            declared = cls.properties[key]
            description.set(key, interpreter.strings(declared.words(declared.checked(value))))
            if cls._source.code and cls._may_name_file(key) and any(map(os.path.isfile, declared.words(value))):
                description.property(key).names_file = True
        return description

    @classmethod
    def _may_name_file(cls, key: str) -> bool:
        """In a user's algorithm, any text property may name a file, unless `describe` says whether it does."""
        declared = cls.properties[key]
        is_open = declared.type == "str" and not (declared.choices or declared.names_no_file)
        return declared.names_file or (is_open and cls._source.code is not None)

    def build(self, context: Context) -> list[Step]:
        inputs: list[Step | str] = [context.steps.get(name, name) for name in self.input_names]
        if not self._copies:
            return [self.step(self.name, self._values, inputs)]
        names = self._copies.names

        def local(value: Any) -> Any:
            return [local(element) for element in value] if isinstance(value, list) else names.get(value, value)

        values = {key: local(value) if self._may_name_file(key) else value for key, value in self._values.items()}
        with interpreter.working_in(self._copies.folder):
            return [self.step(self.name, values, inputs)]

    def columns_read(self) -> list[str]:
        """A reader names its columns in its properties, each alone or after an equals sign."""
        naming = [p for p in self.properties.values() if p.type == "str" and not (p.names_file or p.names_no_file)]
        words = [word for each in naming for word in each.words(self.property_value(each.name)) if word]
        return self.input_names + [word.rpartition("=")[2].strip() for word in words if self.description.is_reader]

    def files(self) -> dict[str, dict[str, Path]]:
        found = {}
        for key in filter(self._may_name_file, self.properties):
            paths = {value: self._path_of(key, value) for value in self.properties[key].words(self.property_value(key))}
            if existing := {value: path for value, path in paths.items() if os.path.isfile(path)}:
                found[key] = existing
        return found

    def _path_of(self, key: str, value: str) -> Path:
        if self._copies and value in self._copies.names:
            return self._copies.folder / self._copies.names[value]
        if not self._source.code:  # the value may be the name of a shipped model
            with suppress(ConfigurationError):
                if self.runs_on_arrays():
                    return Path(self.for_arrays({key: value}).property(key).paths()[0])
                with interpreter.translated_errors():
                    description = self._configured({key: value})  # which must outlive its property
                    return Path(interpreter.texts(description.property(key).paths())[0])
        return Path(value)

    @classmethod
    def runs_on_arrays(cls) -> bool:
        return not cls._source.code and cls._source.name in compiled.descriptions()

    @classmethod
    def for_arrays(cls, values: Mapping[str, Any]) -> Any:
        """The compiled module's lundframe::Description, with these values of the properties."""
        description = compiled.module().Description(compiled.descriptions()[cls._source.name])
        for key, value in values.items():
            description.set(key, cls.properties[key].words(cls.properties[key].checked(value)))
        return compiled.module().Description(description)  # a copy is described anew, with these values

    def located_values(self) -> dict[str, Any]:
        """The values that are set, with each file's own path in place of the name that the user gave it."""
        values = dict(self._values)
        for key, paths in self.files().items():
            declared = self.properties[key]
            words = [
                os.path.abspath(paths[word]) if word in paths and not installation.is_shipped(paths[word]) else word
                for word in declared.words(self.property_value(key))
            ]
            values[key] = words if declared.is_list else words[0]
        return values

    def user_code(self) -> user_files.Code | None:
        return self._source.code

    def __reduce__(self) -> tuple[Any, ...]:
        """Compiled code cannot be pickled, so this pickles the header and the files that the algorithm is made from."""
        state = {key: value for key, value in vars(self).items() if key != "_copies"}
        return _restored, (self._source, self.description, user_files.Data.of(self.own_files())), state


def _restored(source: Source, description: Description, data: user_files.Data) -> Algorithm:
    restored = object.__new__(_class_of(source, description, from_copies=True) if source.code else builtin(source.name))
    vars(restored).update(_copies=data.unpacked())
    return restored


def load_algorithm(header: str | os.PathLike[str], name: str | None = None) -> type[Algorithm]:
    """Compiles a header as it is now, and returns the Python class of the algorithm in it.

    `name` is the name of the C++ class. By default it is the name of the file.
    """
    path = Path(header).expanduser().resolve()
    if not path.is_file():
        raise ConfigurationError(f"the header {header} does not exist")
    name = name or path.stem
    if not re.fullmatch(r"(?:[A-Za-z_]\w*::)*[A-Za-z_]\w*", name, re.ASCII):
        raise ConfigurationError(f'"{name}" is not the name of a class: give the algorithm in {path} as name=')
    loaded_headers.append(code := user_files.Code.of_header(path))
    try:
        return _users_class(Source(name, code))
    except ConfigurationError:
        loaded_headers.pop()
        raise


@cache
def _users_class(source: Source) -> type[Algorithm]:
    """In a script or a notebook, another process compiles the header, so that an edited one can be loaded later."""
    describe = partial(_describe, source)
    description = describe() if backend.is_command else fresh_process.call(describe, partial(preload, ()))
    return _class_of(source, description)


@cache
def builtin(name: str) -> type[Algorithm]:
    known = headers.builtin_headers()
    if name not in known:
        raise ConfigurationError(f'there is no algorithm "{name}"{suggestion(name, known)}')
    # The compiled module describes it at once. A program that uses ROOT also gets its types, for C++ of its own.
    if described := compiled.descriptions().get(name):
        if sys.modules.get("ROOT"):
            preload([name])
        return _class_of(Source(name), Description.from_json(compiled.module().toJson(described)))
    return _class_of(Source(name), _describe(Source(name)))


def builtin_names(chain: Iterable[Component]) -> list[str]:
    return [each._source.name for each in chain if isinstance(each, Algorithm) and not each._source.code]


def preload(names: Iterable[str]) -> None:
    """Compiles the framework and some built-in algorithms, for the processes that are forked from this one."""
    interpreter.cpp()
    for name in ("JetReader", *names):
        compilation.cpp_description(Source(name), from_copies=False)


def _describe(source: Source) -> Description:
    return Description.of(compilation.cpp_description(source, from_copies=False))


def _class_of(source: Source, description: Description, *, from_copies: bool = False) -> type[Algorithm]:
    name, properties = source.name.rpartition("::")[2], description.properties
    if taken := properties.keys() & {*dir(Algorithm), *Algorithm.__annotations__, *Component.__annotations__}:
        raise ConfigurationError(f'{name}: "{min(taken)}" cannot be a property, since Python\'s class uses that name')
    text = source.code.text if source.code else headers.source(headers.builtin_headers()[name])
    listed = (f"{each.name}={each.default!r}: {each.doc}" for each in properties.values())
    members = {
        "__doc__": "\n".join([headers.summary(name, text), "", "Properties:", *listed]),
        "__module__": "lundframe",
        "_source": source,
        "_from_copies": from_copies,
        "description": description,
        "properties": properties,
    }
    return type(name, (Algorithm,), members)
