"""What every format is reduced to: columns of numbers, which are read a block of entries at a time."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: A block is about this large. It bounds the memory, and makes the cost of Python small beside that of the entries.
BLOCK_BYTES = 1 << 21
#: The numbers of a column are within at most this many levels of arrays.
MAX_DEPTH = 2

#: Yields consecutive blocks that cover the entries asked for, each with its own entries. The first may start earlier.
Blocks = Callable[[range], Iterator[tuple[range, Any]]]


@dataclass(frozen=True)
class Values:
    """One column of a block."""

    numbers: NDArray[Any]
    #: For each level of arrays, the outermost first, this has the length of each array.
    lengths: Sequence[NDArray[Any]] = ()

    @staticmethod
    def of_regular(array: NDArray[Any]) -> Values:
        """The first axis counts the entries."""
        return Values(array, [np.full(np.prod(array.shape[:i]), array.shape[i]) for i in range(1, array.ndim)])

    @staticmethod
    def of_ragged(arrays: Sequence[NDArray[Any]]) -> Values:
        """There is one array for each entry."""
        return Values(np.concatenate(arrays), [np.array([len(array) for array in arrays])])


@dataclass(frozen=True)
class Column:
    dtype: np.dtype[Any]
    #: The numbers of one entry are within this many levels of arrays.
    depth: int
    #: Columns that have the same `blocks` share what it reads.
    blocks: Blocks
    #: This takes the column's values out of a block.
    pick: Callable[[Any], Values]


@dataclass(frozen=True)
class Table:
    #: This takes the place of a tree's name.
    name: str
    columns: Mapping[str, Column]
    #: This counts the entries, which may take a pass over the file.
    count: Callable[[], int]
    #: This gives the cross section of the file's events, in pb, if the file has it.
    cross_section: Callable[[], float | None] = lambda: None


def holds_numbers(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "biuf"


def widened(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The type in which the C++ gets the numbers. It has the machine's byte order, and a size of 4 or 8 bytes."""
    if dtype.kind == "b":
        return dtype
    kind = "i" if dtype.kind == "u" and dtype.itemsize < 4 else dtype.kind
    return np.dtype(f"{kind}{4 if dtype.itemsize <= 4 else 8}")


def numbered_series(names: Iterable[str]) -> dict[str, list[str]]:
    """A flat table stores an array PX as the columns PX_0, PX_1 and so on. Returns the columns of each such array."""
    known, numbers = set(names), defaultdict(set)
    for name in known:
        if match := re.fullmatch(r"(.+)_(0|[1-9][0-9]*)", name):
            numbers[match[1]].add(int(match[2]))
    return {
        stem: [f"{stem}_{number}" for number in sorted(found)]
        for stem, found in sorted(numbers.items())
        if stem not in known and 1 < len(found) == max(found) + 1
    }
