"""Inputs that are not ROOT files. Each is read by the library that owns its format, which is imported only then."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from lundframe.files.foreign import streams
from lundframe.files.foreign.detection import format_of, is_foreign
from lundframe.files.foreign.failures import explained

if TYPE_CHECKING:
    from lundframe.files.foreign.table import Blocks, Table

__all__ = ["Contents", "contents_of", "cpp_table", "first_blocks", "is_foreign", "table_in"]


@contextmanager
def table_in(path: str, tree: str) -> Iterator[Table]:
    """Opens a file of any of the formats, compressed or not. `tree` chooses among the groups of an HDF5 file."""
    with ExitStack() as stack:
        with explained(path, "file"):
            stored = stack.enter_context(streams.opened(path))
            content = stack.enter_context(streams.decompressed(stored))
            found = format_of(content)
            if content is not stored and not found.sequential:
                content = stack.enter_context(streams.copied_to_disk(content))
        with explained(path, f"{found.name} file", found.module):
            table: Table = stack.enter_context(import_module(f"{__name__}.{found.module}").read(content, tree))
        yield table


@dataclass(frozen=True)
class Contents:
    """What a job must know of a file before it runs."""

    tree: str
    entries: int
    columns: frozenset[str]
    #: This is the same for every copy of the file, as the UUID of a ROOT file is.
    digest: str
    cross_section: float | None


def contents_of(path: str, tree: str) -> Contents:
    with table_in(path, tree) as table, explained(path, "file"), streams.opened(path) as stored:
        return Contents(
            table.name, table.count(), frozenset(table.columns), streams.digest(stored), table.cross_section()
        )


def first_blocks(path: str, blocks: Blocks, entries: int) -> list[Any]:
    """The blocks of an open table that cover its first entries."""
    found = []
    with explained(path, "file"):
        for covered, block in blocks(range(entries)):
            found.append(block)
            if covered.stop >= entries:
                break
    return found


@contextmanager
def cpp_table(path: str, tree: str, entries: range) -> Iterator[Any]:
    """Gives the lundframe::ForeignTable for one event loop over these entries."""
    from lundframe.files.foreign.feed import Feed  # a job on ROOT files needs no NumPy

    with table_in(path, tree) as table:
        feed = Feed(table, entries)
        yield feed.cpp
