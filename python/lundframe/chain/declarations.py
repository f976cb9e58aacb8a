"""The C++ that an option file gives to the interpreter, which other processes have to be given too."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from lundframe.backend import interpreter
from lundframe.chain import algorithm, compilation, user_files
from lundframe.chain.user_files import Code
from lundframe.files import records


@dataclass
class Declarations:
    """The texts and headers, in order."""

    codes: list[Code] = field(default_factory=list)

    @contextmanager
    def recorded(self) -> Iterator[None]:
        """Notes the block's calls of `load_algorithm` and `ROOT.gInterpreter.Declare`.

        ROOT offers no way to ask the interpreter what it was given, so this stands in for that method meanwhile.
        """
        cling = interpreter.root().gInterpreter
        original, earlier = cling.Declare, len(algorithm.loaded_headers)

        def note_headers() -> None:
            self.codes += [code for code in algorithm.loaded_headers[earlier:] if code not in self.codes]

        def declare(text: str) -> bool:
            if sys._getframe(1).f_globals is vars(interpreter):
                return bool(original(text))
            note_headers()
            self.compile(from_copies=False)  # the text may use what the headers declare
            code = Code.of_text(str(text).encode(), Path.cwd() / f"declared_{user_files.digest(str(text).encode())}.h")
            if compilation.is_new(code):
                interpreter.declare(str(text), "the code that is given to Declare")
                compilation.note_compiled(code)
            self.codes.append(code)
            return True

        cling.Declare = declare
        try:
            yield
        finally:
            cling.Declare = original
        note_headers()

    def compile(self, *, from_copies: bool) -> None:
        for code in filter(compilation.is_new, self.codes):
            compilation.compile_header(code, from_copies=from_copies)

    def digest_for(self, names: Collection[str]) -> str:
        """The digest of the code that an expression with those names may call: all up to the last that has one."""
        codes = list(self.codes)
        while codes and not any(name in names for name in records.names_in(codes[-1].text)):
            codes.pop()
        return user_files.digest(*(code.text.encode() for code in codes)) if codes else ""
