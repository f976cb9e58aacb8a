"""Compiles algorithms in this process's interpreter, and notes which versions of the user's code it has compiled."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from lundframe.backend import interpreter
from lundframe.chain import headers
from lundframe.chain.user_files import Code
from lundframe.errors import ConfigurationError

#: For each of the user's files that this process has compiled, the name of its copy, which changes with its content.
_versions: dict[Path, str] = {}
#: For all code that this process has compiled, this says whether it came from the copies.
_compiled: dict[Code, bool] = {}


@dataclass(frozen=True)
class Source:
    """Where an algorithm comes from."""

    #: This is the name of the C++ class.
    name: str
    #: A built-in algorithm has none.
    code: Code | None = None


@cache
def cpp_description(source: Source, *, from_copies: bool) -> Any:
    """Compiles the algorithm, and returns its lundframe::Description with the default values."""
    if source.code:
        header = compile_header(source.code, from_copies=from_copies)
    else:
        _include(header := headers.builtin_headers()[source.name])
    name = source.name
    qualified = interpreter.find_class([name] if "::" in name else headers.qualified_names(name, header))
    if qualified is None:
        raise ConfigurationError(f"{header} declares no class {name}: give the algorithm's class as name=")
    with interpreter.translated_errors(name):
        description = interpreter.cpp().Description(_type_maker(qualified)())
    if source.code:
        description.code = source.code.digest
    return description


def compile_header(code: Code, *, from_copies: bool) -> Path:
    """Returns the header's path. The originals are compiled where they can be, so that errors name them."""
    # A header that two files include must come from one place, since `#pragma once` does not know a copy.
    from_copies = next((_compiled[other] for other in _compiled if set(other.origins) & set(code.origins)), from_copies)
    from_copies = from_copies or not code.is_unchanged()
    header = code.unpacked() if from_copies else code.origins[0]
    if is_new(code):
        _include(headers.PRELUDE, header)
        note_compiled(code, from_copies=from_copies)
    return header


def is_new(code: Code) -> bool:
    """Whether this process has yet to compile the code. It refuses if it has compiled another version of a file."""
    for origin, file in zip(code.origins, code.files, strict=True):
        if _versions.get(origin, file.name) != file.name:
            raise ConfigurationError(
                f"{origin} has changed since this process compiled it, and ROOT cannot compile it again: restart Python"
            )
    return code not in _compiled


def note_compiled(code: Code, *, from_copies: bool = False) -> None:
    _compiled[code] = from_copies
    _versions.update(zip(code.origins, (file.name for file in code.files), strict=True))


def _include(*paths: Path) -> None:
    interpreter.cpp()
    text = headers.source(paths[-1])
    if re.search(r'#\s*include\s*[<"](lundframe/common/C|c)orrection\.h', text):
        interpreter.load_correctionlib()
    interpreter.include(*paths)


@cache
def _type_maker(qualified: str) -> Any:
    """Errors in `describe` and the call operator show only here, where the framework's templates are instantiated."""
    maker = "typeOf_" + qualified.replace("::", "_")
    interpreter.declare(
        f"namespace lundframe {{ const AlgorithmType& {maker}() {{ return algorithmType<::{qualified}>(); }} }}",
        f"the algorithm {qualified.rpartition('::')[2]}",
    )
    return getattr(interpreter.cpp(), maker)
