"""The C++ that an option file gives to the interpreter, which other processes have to be given too."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from lundframe.backend import interpreter
from lundframe.chain import algorithm, compilation, user_files
from lundframe.chain.user_files import Code
from lundframe.errors import ConfigurationError
from lundframe.files import records

#: What these declare for themselves is no part of the user's code, and may hold addresses within this process.
_ROOTS_PACKAGES = ("ROOT", "cppyy", "DistRDF")
#: An option file may load another, so each of those that are being executed is told of what is declared.
_listeners: list[Callable[[Code], None]] = []


@dataclass
class Declarations:
    """The texts and the headers that an option file has declared, in order."""

    codes: list[Code] = field(default_factory=list)
    #: These are the global variables that the option file has changed since it declared them.
    changed: list[str] = field(default_factory=list)

    @contextmanager
    def recorded(self) -> Iterator[None]:
        """Notes the block's calls of `load_algorithm` and `ROOT.gInterpreter.Declare`.

        ROOT offers no way to ask the interpreter what it was given, so this stands in for that method meanwhile.
        """
        cling = type(interpreter.root().gInterpreter)  # each mention of gInterpreter may make a new Python object
        original, earlier = cling.Declare, len(algorithm.loaded_headers)
        declared_values: dict[str, str] = {}

        def note_headers() -> None:
            self.codes += [code for code in algorithm.loaded_headers[earlier:] if code not in self.codes]

        def note_text(code: Code) -> None:
            note_headers()
            self.codes.append(code)
            declared_values.update(_values_of_globals(records.names_in(code.text)) | declared_values)

        def declare(instance: object, text: str) -> bool:
            caller = sys._getframe(1).f_globals.get("__name__", "")
            if caller in (interpreter.__name__, __name__) or caller.partition(".")[0] in _ROOTS_PACKAGES:
                return bool(original(instance, text))
            note_headers()
            self.compile(from_copies=False)  # the text may use what the headers declare
            code = Code.of_text(str(text).encode(), Path.cwd() / f"declared_{user_files.digest(str(text).encode())}.h")
            if compilation.is_new(code):
                interpreter.declare(str(text), "the code that is given to Declare")
                compilation.note_compiled(code)
            for listener in _listeners:
                listener(code)
            return True

        cling.Declare = declare
        _listeners.append(note_text)
        try:
            yield
        finally:
            cling.Declare = original
            _listeners.pop()
        note_headers()
        self.changed = [
            name for name, now in _values_of_globals(declared_values).items() if now != declared_values[name]
        ]

    def require_portable(self) -> None:
        if self.changed:
            raise ConfigurationError(
                f'the option file changes "{self.changed[0]}" after declaring it, but other machines get only the '
                "declaration; put its value into the declared text"
            )

    def compile(self, *, from_copies: bool) -> None:
        for code in filter(compilation.is_new, self.codes):
            compilation.compile_header(code, from_copies=from_copies)

    def digest_for(self, names: Collection[str]) -> str:
        """The digest of the code that an expression may call: all up to the last declaration with one of its names."""
        codes = list(self.codes)
        while codes and not any(name in names for name in records.names_in(codes[-1].text)):
            codes.pop()
        return user_files.digest(*(code.text.encode() for code in codes)) if codes else ""


def _values_of_globals(names: Iterable[str]) -> dict[str, str]:
    """The names that are the user's global C++ variables, with their values as text."""
    root = interpreter.root()
    found = (name for name in names if not re.match("g[A-Z]", name) and root.gROOT.GetGlobal(name))  # not gRandom
    return {name: str(getattr(root, name)) for name in found}
