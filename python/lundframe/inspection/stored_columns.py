"""A file's columns of numbers without ROOT, under the names that a job knows them by."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import awkward as ak
import numpy as np
import uproot

from lundframe.arrays import nesting
from lundframe.arrays.nesting import Flat, Level
from lundframe.errors import ConfigurationError, InputError, blamed_on
from lundframe.files import foreign, layouts, reading, trees
from lundframe.files.foreign.table import MAX_DEPTH, Column, widened
from lundframe.files.opening import InputFile
from lundframe.inspection.preview import NeedsRootError

_TREE_CLASSES = ("TTree", "TNtuple", "ROOT::RNTuple")
# The other bits of a TRefArray's ids number the process that wrote them.
_UNIQUE_ID_MASK = 0xFFFFFF


@dataclass(frozen=True)
class StoredColumn:
    #: This is C++'s `numberType`, such as "float32[]".
    type: str
    #: This gives the first entries.
    read: Callable[[], Flat]


Opened = tuple[InputFile, dict[str, StoredColumn]]


@contextmanager
def of_foreign_file(path: str, tree: str, friends: Sequence[str], entries: int) -> Iterator[Opened]:
    """Opens a file that is not ROOT's. Its columns give at most the first `entries`."""
    file = InputFile.of_foreign(path, tree, friends)
    with foreign.table_in(path, tree) as table:
        blocks = cache(lambda source: foreign.first_blocks(path, source, min(entries, file.entries)))

        def read(column: Column) -> Flat:
            parts = [column.pick(block) for block in blocks(column.blocks)]
            size, levels = min(entries, file.entries), []
            for depth in range(column.depth):
                levels.append(Level(np.concatenate([[], *(part.lengths[depth] for part in parts)])[:size].astype(int)))
                size = int(levels[-1].counts.sum())
            numbers = np.concatenate([np.zeros(0, column.dtype), *(part.numbers.ravel() for part in parts)])
            return Flat(levels, numbers[:size].astype(widened(column.dtype)))

        types = {name: widened(column.dtype).name + "[]" * column.depth for name, column in table.columns.items()}
        yield file, {name: StoredColumn(types[name], partial(read, each)) for name, each in table.columns.items()}


def trees_in(path: str) -> list[str]:
    with reading.opened_root(path) as file:
        return _trees_in(file)


def _trees_in(file: Any) -> list[str]:
    return [name for name, kind in file.classnames(cycle=False).items() if kind in _TREE_CLASSES]


@contextmanager
def of_root_file(path: str, tree: str, friends: Sequence[str], entries: int) -> Iterator[Opened]:
    """Opens a ROOT file, whose columns give at most the first `entries`. An earlier column hides a friend's."""
    with ExitStack() as stack:
        opened = cache(lambda name: stack.enter_context(reading.opened_root(name)))
        parts = trees.with_friends(path, tree, friends, lambda name: _trees_in(opened(name)))
        joined = [[opened(part.path)[name] for name in part.names] for part in parts]
        total, *others = (sum(each.num_entries for each in own) for own in joined)
        for part, count in zip(parts[1:], others, strict=True):
            if count != total:
                raise ConfigurationError(f"the friend {part.label} has {count:,} entries, but {path} has {total:,}")
        with blamed_on(f"the input {path}"):
            columns = {name: each for own in reversed(joined) for name, each in _columns_of(own, entries).items()}
        file = opened(path)
        names = layouts.with_ids(frozenset(columns), _trees_in(file), partial(_first_entry, file))
        yield InputFile(path, parts[0].label, total, str(file.file.uuid), names, parts=parts), columns


def _columns_of(joined: Sequence[Any], entries: int) -> dict[str, StoredColumn]:
    """The columns of trees whose entries follow one another."""

    @cache
    def stored(branch: str) -> ak.Array:
        arrays, left = list[ak.Array](), entries
        for tree in joined:
            if not arrays or (left and tree.num_entries):
                arrays.append(_array(tree, branch, left))
                left -= len(arrays[-1])
        return ak.concatenate(arrays) if len(arrays) > 1 else arrays[0]

    def read(branch: str, fields: tuple[str, ...]) -> Flat:
        values = stored(branch)[fields] if fields else stored(branch)
        return nesting.flattened(ak.to_layout(values & _UNIQUE_ID_MASK if fields[-1:] == ("refs",) else values))

    columns: dict[str, StoredColumn] = {}
    for names, branch, form in _branches(joined[0]):
        for fields, kind in _members(form):
            if kind.count("[") <= MAX_DEPTH:
                column = StoredColumn(kind, partial(read, branch, fields))
                member = "".join(f".{field}" for field in fields).removesuffix(".refs")
                columns |= {name + member: column for name in names if name + member not in columns}
    return columns


def _branches(tree: Any) -> Iterator[tuple[list[str], str, Any]]:
    """For each branch or field that uproot understands: RDataFrame's names for it, uproot's, and its form."""
    if not isinstance(tree, uproot.TTree):
        record, _ = tree.to_akform()
        yield from (([name], name, record.content(name)) for name in record.fields)
        return
    for key, branch in tree.iteritems(recursive=True, full_paths=True):
        if not branch.branches:
            # The members of a split object need not have the name of its branch in their own.
            name, top = re.sub(r"\[.*", "", branch.name), key.partition("/")[0].removesuffix(".")
            names = [name, f"{top}.{name}"] if "/" in key and not name.startswith(f"{top}.") else [name]
            with suppress(Exception):  # uproot's errors for the classes that it cannot interpret have no common base
                yield names, key, branch.interpretation.awkward_form(branch.file)


def _members(form: Any, fields: tuple[str, ...] = (), depth: int = 0) -> Iterator[tuple[tuple[str, ...], str]]:
    """The fields that lead to each of its arrays of numbers, and their `numberType`."""
    if form.is_numpy:
        yield fields, form.primitive + "[]" * (depth + len(form.inner_shape))
    elif form.is_record:
        # A job follows a TRefArray, and cannot read a single TRef.
        for field in {"TRefArray": ["refs"], "TRef": []}.get(form.parameter("__record__"), form.fields):
            if not field.startswith("@"):
                yield from _members(form.content(field), (*fields, field), depth)
    elif not (form.is_union or form.is_unknown or form.parameter("__array__") in ("string", "bytestring")):
        yield from _members(form.content, fields, depth + form.is_list)


def _array(tree: Any, branch: str, entries: int) -> ak.Array:
    try:
        return tree[branch].array(entry_stop=entries, array_cache=None)
    except (NotImplementedError, ValueError, uproot.DeserializationError):
        raise NeedsRootError(f"uproot cannot read the branch {branch.rpartition('/')[2]}") from None
    except Exception as error:
        raise InputError(f"the branch {branch} cannot be read: {' '.join(str(error).split())[:300]}") from None


def _first_entry(file: Any, tree: str, expression: str) -> list[str]:
    """The values of an expression of `layouts.ID_TABLES`, as texts. There are none if they cannot be read."""
    name = expression.removesuffix(".c_str()")
    with suppress(NeedsRootError):
        for names, branch, form in _branches(file[tree]):
            if name in names:
                return [*map(str, ak.flatten(_array(file[tree], branch, 1), axis=None).tolist())]
            if (parts := name.rpartition("."))[0] in names and parts[2] in form.fields:
                return [*map(str, ak.flatten(_array(file[tree], branch, 1)[parts[2]], axis=None).tolist())]
    return []
