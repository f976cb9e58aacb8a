"""The columns of NumPy-like arrays whose first axis counts the entries, as HDF5 and NPZ files hold them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lundframe.errors import InputError
from lundframe.files.foreign.table import BLOCK_BYTES, MAX_DEPTH, Blocks, Column, Table, Values, holds_numbers

# An array [entry, particle, feature] also has a column for each feature, if they are no more than this.
_MOST_FEATURES = 64
# This is a guess at the size of an element whose length varies.
_RAGGED_BYTES = 512


@dataclass(frozen=True, eq=False)
class StoredArray:
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    #: This reads consecutive entries. Each call asks for later ones than the call before.
    read: Callable[[range], NDArray[Any]]
    #: The file compresses this many entries together.
    chunk: int = 1
    #: If each element is an array of its own length, this is the type of its numbers.
    ragged: np.dtype[Any] | None = None

    @property
    def entry_bytes(self) -> int:
        return math.prod(self.shape[1:]) * (self.dtype.itemsize if self.ragged is None else _RAGGED_BYTES)

    def blocks(self, entries: range) -> Iterator[tuple[range, NDArray[Any]]]:
        """Yields blocks that end where chunks do, so that each chunk is decompressed once."""
        step = max(BLOCK_BYTES // max(self.entry_bytes, 1) // self.chunk, 1) * self.chunk
        for start in range(entries.start // step * step, entries.stop, step):
            block = range(max(start, entries.start), min(start + step, entries.stop))
            yield block, self.read(block)


def table_of(name: str, arrays: Mapping[str, StoredArray]) -> Table:
    """The largest array gives the number of entries. Those of another length, such as lists of names, are left out."""
    found = {key: dict(_columns_of(key, array)) for key, array in arrays.items() if array.shape}
    usable = [arrays[key] for key in found if found[key]]
    if not usable:
        raise InputError("it holds no arrays of numbers")
    entries = max(usable, key=lambda array: array.entry_bytes * array.shape[0]).shape[0]
    derived = {key: column for own in found if arrays[own].shape[0] == entries for key, column in found[own].items()}
    stored = {key: found[key][key] for key in derived if key in found.get(key, ())}  # their names take precedence
    return Table(name, derived | stored, lambda: entries)


def _columns_of(name: str, array: StoredArray) -> Iterator[tuple[str, Column]]:
    if array.ragged is None:
        yield from _regular_columns(name, array.dtype, array.shape[1:], array.blocks, ())
    elif len(array.shape) == 1 and holds_numbers(array.ragged):
        yield name, Column(array.ragged, 1, array.blocks, Values.of_ragged)


def _regular_columns(
    name: str, dtype: np.dtype[Any], shape: tuple[int, ...], blocks: Blocks, indices: tuple[Any, ...]
) -> Iterator[tuple[str, Column]]:
    """`shape` is that of one entry, and `indices` lead from a block to the values."""
    dtype, shape = dtype.base, shape + dtype.shape
    for field in dtype.names or ():
        yield from _regular_columns(f"{name}.{field}", dtype[field], shape, blocks, (*indices, field))
    if not holds_numbers(dtype):
        return
    if len(shape) <= MAX_DEPTH:
        yield name, Column(dtype, len(shape), blocks, partial(picked, indices))
    if 2 <= len(shape) <= MAX_DEPTH + 1 and shape[-1] <= _MOST_FEATURES:
        for i in range(shape[-1]):
            yield f"{name}_{i}", Column(dtype, len(shape) - 1, blocks, partial(picked, (*indices, (..., i))))


def picked(indices: tuple[Any, ...], block: NDArray[Any]) -> Values:
    for index in indices:
        block = block[index]
    return Values.of_regular(block)
