"""The C++ that an option file gives to the interpreter, which other processes have to be given too."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lundframe.backend import interpreter
from lundframe.chain import algorithm, user_files


class Declarations:
    """Texts and headers in order. Unpickling compiles them."""

    def __init__(self) -> None:
        self.sources: list[str | Path] = []

    @contextmanager
    def recorded(self) -> Iterator[None]:
        """Notes the block's calls of `ROOT.gInterpreter.Declare` and `load_algorithm`."""
        cling = interpreter.root().gInterpreter
        original, known = cling.Declare, set(algorithm.own_headers.values())

        def note_headers() -> None:
            self.sources += [path for path in algorithm.own_headers.values() if path not in {*known, *self.sources}]

        def declare(code: str) -> Any:
            if (compiled := original(code)) and sys._getframe(1).f_globals is not vars(interpreter):
                note_headers()
                self.sources.append(str(code))
            return compiled

        cling.Declare = declare
        try:
            yield
        finally:
            cling.Declare = original
        note_headers()

    def __reduce__(self) -> tuple[Any, ...]:
        codes = [
            user_files.Code.of_header(source)
            if isinstance(source, Path)
            else user_files.Code.of_text(source.encode(), Path.cwd() / "declared.h")
            for source in self.sources
        ]
        return _compiled, (codes,)


def _compiled(codes: list[user_files.Code]) -> Declarations:
    declarations = Declarations()
    declarations.sources += map(algorithm.compiled, codes)
    return declarations
