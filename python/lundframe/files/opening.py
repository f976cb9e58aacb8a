"""Opens every input once, so that a missing or truncated one fails a job before its event loop."""

from __future__ import annotations

import fnmatch
import hashlib
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from ctypes import c_longlong
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, TypeVar

from lundframe import installation
from lundframe.backend import interpreter, stalls, subprocesses
from lundframe.errors import InputError
from lundframe.files import cross_sections, foreign, layouts, trees
from lundframe.files.inputs import is_url
from lundframe.files.trees import Trees

T = TypeVar("T")

#: By default, a job waits this many seconds for a server.
TIMEOUT = 60


@dataclass(frozen=True)
class InputFile:
    path: str
    tree: str
    entries: int
    uuid: str
    columns: frozenset[str]
    #: That of the file's events, in pb, if the file knows it.
    cross_section: float | None = None
    #: Whether it is in another format than ROOT's, which `files/foreign/` reads.
    is_foreign: bool = False
    #: For a ROOT file, this has the trees that hold its entries, and then those of each friend.
    parts: Sequence[Trees] = ()
    #: This has C++'s `numberType` of the columns that were asked about, and of the event numbers and the weight.
    types: Mapping[str, str] = field(default_factory=dict)
    #: For those of them that are plain arrays, this has the branch that holds their length.
    counters: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of_foreign(cls, path: str, tree: str, friends: Sequence[str]) -> InputFile:
        trees.require_no_friends(path, friends)
        found = foreign.contents_of(path, tree)
        return cls(path, found.tree, found.entries, found.digest, found.columns, found.cross_section, is_foreign=True)

    def __str__(self) -> str:
        return f"the input {self.path}"

    @property
    def id(self) -> int:
        """The value of `Input_file`, which is the same wherever the file is copied to."""
        return int.from_bytes(hashlib.sha256(self.uuid.encode()).digest()[:8], "big") >> 1


@dataclass(frozen=True)
class _Request:
    """What to open in each input."""

    tree: str = ""
    friends: Sequence[str] = ()
    typed: Sequence[str] = ()


@contextmanager
def plain_path(path: str) -> Iterator[str]:
    """A name for the file in which ROOT finds no options, variables or wildcards."""
    if is_url(path) or not re.search(r"[?#$*\[\]~\\:]", path):
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="lundframe-") as folder:
        os.symlink(path, link := os.path.join(folder, "file.root"))
        yield link


def open_inputs(
    paths: Sequence[str],
    tree: str = "",
    processes: int = 1,
    report: Callable[[int], None] = lambda _: None,
    timeout: float = TIMEOUT,
    *,
    friends: Sequence[str] = (),
    typed: Sequence[str] = (),
) -> list[InputFile]:
    """Opens them in subprocesses, since a corrupt file can crash ROOT. `report` is given the number opened so far.

    `typed` has the columns whose types are needed, with wildcards.
    """
    warm_up()
    request, groups = _Request(tree, friends, typed), min(processes, len(paths))
    done = subprocesses.shared_counters(groups)
    tasks = [_opening(paths[group::groups], request, done[group], timeout) for group in range(groups)]
    found = dict(subprocesses.in_parallel(tasks, groups, lambda: report(sum(count.value for count in done))))
    return [found[position % groups][position // groups] for position in range(len(paths))]


@cache
def warm_up() -> InputFile | None:
    """Opening a file that is known to be good compiles the code here, once for every later subprocess."""
    return (
        _open(str(installation.SAMPLE), _Request(), {}) if installation.SAMPLE.exists() else None
    )  # an archive has none


def _opening(
    paths: Sequence[str], request: _Request, done: c_longlong, timeout: float
) -> subprocesses.Task[list[InputFile]]:
    def open_all() -> list[InputFile]:
        inputs, shared = [], dict[object, Any]()
        for path in paths:
            inputs.append(_open(path, request, shared))
            done.value += 1
        return inputs

    def crashed(cause: str) -> InputError:
        return InputError(f"the input {paths[done.value]} is corrupt: opening it crashed ({cause})")

    return subprocesses.Task(open_all, crashed, patience_with(paths, timeout, done))


def patience_with(paths: Sequence[str], timeout: float, done: c_longlong | None = None) -> stalls.Patience | None:
    """How long a task waits for remote inputs, of which it has finished `done`."""

    def exhausted() -> InputError:
        path = paths[min(done.value, len(paths) - 1) if done is not None else 0]
        return InputError(
            f"the input {path} cannot be read: its server has not answered for {timeout:g} s; "
            "try another copy, or raise the job's timeout"
        )

    return stalls.Patience(timeout, exhausted) if any(map(is_url, paths)) else None


def uuid_of(path: os.PathLike[str]) -> str:
    return _asked(path, lambda file: str(file.uuid()))


def trees_in(path: str | os.PathLike[str]) -> list[str]:
    return _asked(path, lambda file: interpreter.texts(file.datasets()))


def _asked(path: str | os.PathLike[str], question: Callable[[Any], T]) -> T:
    """Opens the file in a subprocess, and asks its lundframe::InputFile."""

    def ask() -> T:
        with plain_path(os.fspath(path)) as plain, interpreter.translated_errors(otherwise=InputError):
            return question(interpreter.cpp().InputFile(plain))

    def crashed(cause: str) -> InputError:
        return InputError(f"ROOT crashed on opening {path} ({cause})")

    warm_up()
    return subprocesses.in_subprocess(subprocesses.Task(ask, crashed, patience_with([os.fspath(path)], TIMEOUT)))


@contextmanager
def dataset_of(file: InputFile) -> Iterator[Any]:
    """Opens a ROOT input again, as a lundframe::Dataset."""
    with ExitStack() as stack:
        yield _joined(file.path, [(part, _opened(stack, file.path, part.path)) for part in file.parts])


def _owner(input_path: str, path: str, is_friend: bool = False) -> str:
    return f"the friend {path} of the input {input_path}" if is_friend or path != input_path else f"the input {path}"


def _opened(stack: ExitStack, input_path: str, path: str) -> Any:
    with interpreter.translated_errors(_owner(input_path, path), otherwise=InputError):
        return interpreter.cpp().InputFile(stack.enter_context(plain_path(path)))


def _joined(input_path: str, parts: Sequence[tuple[Trees, Any]]) -> Any:
    """Each part comes with its open file. The first is the input's own, and the others are its friends."""
    datasets: list[Any] = []
    for part, file in parts:
        owner = _owner(input_path, f"{part.path}:{part.label}", True) if datasets else f"the input {input_path}"
        with interpreter.translated_errors(owner, otherwise=InputError):
            datasets.append(interpreter.cpp().Dataset(file, interpreter.strings(part.names)))
            if len(datasets) > 1:
                datasets[0].addFriend(datasets[-1])
    return datasets[0]


def _open(path: str, request: _Request, shared: dict[object, Any]) -> InputFile:
    """Thousands of inputs have few different sets of columns, so each is kept once, in `shared`."""
    if foreign.is_foreign(path):
        found = InputFile.of_foreign(path, request.tree, request.friends)
        return replace(found, columns=shared.setdefault(found.columns, found.columns))
    with ExitStack() as stack:
        opened = cache(partial(_opened, stack, path))

        @cache
        def stored_in(name: str) -> list[str]:
            with interpreter.translated_errors(_owner(path, name), otherwise=InputError):
                return interpreter.texts(opened(name).datasets())

        def first_entry(tree: str, expression: str) -> list[str]:
            return interpreter.texts(file.firstEntry(tree, expression))

        file, parts = opened(path), trees.with_friends(path, request.tree, request.friends, stored_in)
        dataset = _joined(path, [(part, opened(part.path)) for part in parts])
        with interpreter.translated_errors(f"the input {path}", otherwise=InputError):
            columns = layouts.with_ids(frozenset(interpreter.texts(dataset.columns())), stored_in(path), first_entry)
            columns = shared.setdefault(columns, columns)
            types, counters = (
                shared.setdefault(tuple(each.items()), each) for each in _types(dataset, columns, request)
            )
            entries, known = dataset.entries(), file.tree(cross_sections.TREE)
            cross_section = cross_sections.stored_in(known, entries) if known else None
            described = {"parts": parts, "types": types, "counters": counters}
            return InputFile(path, parts[0].label, entries, str(file.uuid()), columns, cross_section, **described)


def _types(dataset: Any, columns: frozenset[str], request: _Request) -> tuple[dict[str, str], dict[str, str]]:
    """Returns the `types` and the `counters` of an InputFile."""
    layout = layouts.of_any_file(columns)
    names = [*layout.identifiers, *layout.weights]
    for pattern in request.typed:
        names += [pattern] if pattern in columns else sorted(fnmatch.filter(columns, pattern))
    counters = {name: counter for name in names if (counter := str(dataset.counterOf(name))) in columns}
    names += counters.values()
    return dict(zip(names, interpreter.texts(dataset.typesOf(interpreter.strings(names))), strict=True)), counters
