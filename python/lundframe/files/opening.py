"""A first look at every input, so that a missing or truncated one fails a job before its event loop."""

from __future__ import annotations

import hashlib
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import c_longlong
from dataclasses import dataclass
from functools import cache

from lundframe import installation
from lundframe.backend import interpreter, subprocesses
from lundframe.errors import ConfigurationError, InputError, suggestion
from lundframe.files import formats, layouts
from lundframe.files.inputs import is_url


@dataclass(frozen=True)
class Input:
    path: str
    tree: str
    entries: int
    uuid: str
    columns: frozenset[str]

    def __str__(self) -> str:
        return f"the input {self.path}"

    @property
    def id(self) -> int:
        """The value of `Input_file`: the same wherever the file is copied to."""
        return int.from_bytes(hashlib.sha256(self.uuid.encode()).digest()[:8], "big") >> 1


@contextmanager
def plain_path(path: str) -> Iterator[str]:
    """A name for the file in which ROOT finds no options, variables or wildcards."""
    if is_url(path) or not re.search(r"[?#$*\[\]~\\:]", path):
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="lundframe-") as folder:
        os.symlink(path, link := os.path.join(folder, "file.root"))
        yield link


def survey(
    paths: Sequence[str], tree: str = "", processes: int = 1, report: Callable[[int], None] = lambda _: None
) -> list[Input]:
    """`report` is given the number of files opened so far."""
    _compile()
    shares = min(processes, len(paths))
    done = subprocesses.shared_counters(shares)
    tasks = [_looking_at(paths[share::shares], tree, done[share]) for share in range(shares)]
    found = dict(subprocesses.in_parallel(tasks, shares, lambda: report(sum(count.value for count in done))))
    return [found[position % shares][position // shares] for position in range(len(paths))]


@cache
def _compile() -> None:
    """Looking at a file known to be good compiles the code here, once for every later worker."""
    if installation.SAMPLE.exists():  # an archive has none
        _look(str(installation.SAMPLE), "", {})


def _looking_at(paths: Sequence[str], tree: str, done: c_longlong) -> subprocesses.Task[list[Input]]:
    def look() -> list[Input]:
        inputs, shared = [], dict[frozenset[str], frozenset[str]]()
        for path in paths:
            inputs.append(_look(path, tree, shared))
            done.value += 1
        return inputs

    def crashed(cause: str) -> InputError:
        return InputError(f"the input {paths[done.value]} is corrupt: ROOT crashed on opening it ({cause})")

    return subprocesses.Task(look, crashed)


def uuid_of(path: str) -> str:
    with plain_path(path) as plain, interpreter.translated_errors(otherwise=InputError):
        return str(interpreter.cpp().InputFile(plain).uuid())


def trees_in(path: os.PathLike[str]) -> list[str]:
    def look() -> list[str]:
        with plain_path(os.fspath(path)) as plain, interpreter.translated_errors(otherwise=InputError):
            return interpreter.texts(interpreter.cpp().InputFile(plain).datasets())

    _compile()
    return subprocesses.isolated(
        subprocesses.Task(look, lambda cause: InputError(f"ROOT crashed on opening {path} ({cause})"))
    )


def _look(path: str, tree: str, shared: dict[frozenset[str], frozenset[str]]) -> Input:
    with plain_path(path) as plain, interpreter.translated_errors(f"the input {path}", otherwise=InputError):
        file = interpreter.cpp().InputFile(plain)
        tree = _choose_tree(path, interpreter.texts(file.datasets()), tree)
        columns = frozenset(interpreter.texts(file.columns(tree)))
        return Input(path, tree, file.entries(tree), str(file.uuid()), shared.setdefault(columns, columns))


def _choose_tree(path: str, trees: list[str], wanted: str) -> str:
    if not trees:
        raise InputError(f"the input {path} holds no TTree or RNTuple")
    if wanted:
        if wanted not in trees:
            raise ConfigurationError(f'the input {path} has no tree "{wanted}"{suggestion(wanted, trees)}')
        return wanted
    if formats.JOB_RECORD in trees:
        raise ConfigurationError(
            f"the input {path} is the output of a job, for `lundframe.read`; a job reads it only with --tree"
        )
    usual = [tree for tree in trees if tree.rpartition("/")[2] in layouts.TREE_NAMES] or trees
    if len(usual) > 1:
        raise ConfigurationError(f"the input {path} has several trees; choose from {', '.join(usual)} with --tree")
    return usual[0]
