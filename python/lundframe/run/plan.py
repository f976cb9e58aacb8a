"""A chain made ready for a set of inputs: its steps, and the branches that it writes."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from ctypes import addressof, c_longlong
from dataclasses import dataclass
from typing import Any

from lundframe.backend import interpreter, subprocesses
from lundframe.chain.component import Component, Context, build_steps
from lundframe.chain.expressions import Define
from lundframe.errors import ConfigurationError, InputError, LundframeError, OutputError, suggestion
from lundframe.files import output
from lundframe.files.opening import Input, plain_path

Counts = dict[str, float]

INPUT_BRANCHES = ("Input_file", "Input_entry", "Input_weight")


@dataclass(frozen=True)
class Piece:
    """The entries of one input from `begin` to before `end`."""

    input: Input
    begin: int
    end: int


@dataclass(frozen=True)
class Outcome:
    counts: Counts
    #: The type of each branch written.
    branches: dict[str, str]


@dataclass(frozen=True)
class Content:
    """What is written beside the algorithms' branches, and how."""

    weights: Sequence[str] = ()
    #: Those of the weights that may be arrays, of which the first element counts.
    array_weights: Sequence[str] = ()
    identity: Sequence[str] = ()
    copy: Sequence[str] = ()
    drop: Sequence[str] = ()
    rntuple: bool = False


class Plan:
    def __init__(
        self, chain: Sequence[Component], columns: frozenset[str], readings: Mapping[str, int], content: Content
    ) -> None:
        self.context = Context(columns, readings=readings)
        self.built = build_steps(chain, self.context)
        self.content = content
        self.copied = {re.sub(r"\W", "_", column): column for column in matching(content.copy, columns, "copy")}

    @property
    def steps(self) -> list[Any]:
        return [step for _, steps in self.built for step in steps]

    def meanings(self) -> dict[str, str]:
        """The words for each count in a summary. A reader that feeds a jet finder has events, not jets, to count."""
        meanings = {f"{step.name}.{name}": doc for step in self.steps for name, doc in _counters(step).items()}
        for _, steps in self.built:
            for step in steps[:-1]:
                del meanings[f"{step.name}.jets"]
        return meanings

    def records(self) -> dict[str, str]:
        """The algorithms' texts for the output, by name."""
        return {
            str(record.name): str(step.record(i))
            for step in self.steps
            for i, record in enumerate(_declared(step, "records"))
        }

    def check(self, file: Input) -> dict[str, str]:
        """Books everything without reading an entry, which also compiles it. Returns the branches' types."""
        with self._booked(Piece(file, 0, file.entries)) as (_, branches):
            return branches

    def task(self, piece: Piece, folder: str, name: str, done: c_longlong | None = None) -> subprocesses.Task[Outcome]:
        """Runs a piece and writes its output to a file in `folder`. `done` is a shared counter for its entries."""
        done = subprocesses.shared_counter() if done is None else done

        def explained(error: LundframeError) -> LundframeError:
            place = f"{piece.input}, at entry {piece.begin + max(done.value - 1, 0)}"
            return output.write_failure(folder, name) or (
                error if isinstance(error, OutputError) else type(error)(f"{place}: {error}")
            )

        def run() -> Outcome:
            with self._booked(piece) as (loop, branches), output.working_in(folder):
                try:
                    with interpreter.translated_errors(otherwise=LundframeError):
                        loop.run.__release_gil__ = True
                        loop.run(name, interpreter.strings(branches), self.content.rntuple, addressof(done))
                except LundframeError as error:
                    raise explained(error) from None
                return Outcome({name: loop.count(name) for name in interpreter.texts(loop.countNames())}, branches)

        def crashed(cause: str) -> LundframeError:
            return explained(
                InputError(f"{cause}. The file is corrupt, unless an expression or algorithm of yours crashed")
            )

        return subprocesses.Task(run, crashed)

    def review(self, counts: Counts) -> None:
        """Raises a ConfigurationError if the counts show that the results are not to be trusted."""
        for step in self.steps:
            values = [counts[f"{step.name}.{name}"] for name in _counters(step)]
            with interpreter.translated_errors():
                step.review(values)

    @contextmanager
    def _booked(self, piece: Piece) -> Iterator[tuple[Any, dict[str, str]]]:
        cpp = interpreter.cpp()
        with plain_path(piece.input.path) as path:
            with interpreter.translated_errors(str(piece.input), otherwise=InputError):
                loop = cpp.EventLoop(path, piece.input.tree, piece.begin, piece.end)
            with interpreter.translated_errors():
                loop.start(piece.input.id, *map(interpreter.strings, (self.content.weights, self.content.identity)))
            for column in self.content.weights:
                if column not in self.content.array_weights and not cpp.holdsNumbers(loop.typeOf(column), 0):
                    raise ConfigurationError(
                        f'Job: weight has "{column}", which is an array, but must have one number for each entry; '
                        f'for its first element, write "{column}[0]"'
                    )
            written = list(INPUT_BRANCHES)
            for branch, column in self.copied.items():
                with interpreter.translated_errors(f'the copy of "{column}"'):
                    loop.copy(branch, column)
                written.append(branch)
            for component, steps in self.built:
                with interpreter.translated_errors(str(component)):
                    for step in steps:
                        loop.add(step)
                written += interpreter.texts(steps[-1].branches)
                if isinstance(component, Define) and cpp.holdsNumbers(loop.typeOf(component.name), 1):
                    written.append(component.name)
            dropped = matching(self.content.drop, written, "drop")
            with interpreter.translated_errors():
                branches = {branch: str(loop.writableTypeOf(branch)) for branch in written if branch not in dropped}
            yield loop, branches


def _counters(step: Any) -> dict[str, str]:
    """What a step counts, with the words for each in a summary."""
    return {str(counter.name): str(counter.doc) for counter in _declared(step, "counters")}


def _declared(step: Any, kind: str) -> list[Any]:
    return interpreter.elements(getattr(step.described(), kind)) if step.described() else []


def matching(patterns: Sequence[str], names: Sequence[str] | frozenset[str], setting: str) -> list[str]:
    found: list[str] = []
    for pattern in patterns:
        matches = [pattern] if pattern in names else sorted(fnmatch.filter(names, pattern))
        if not matches:
            raise ConfigurationError(
                f'Job: {setting} holds "{pattern}", which matches no branch{suggestion(pattern, names)}'
            )
        found += matches
    return found
