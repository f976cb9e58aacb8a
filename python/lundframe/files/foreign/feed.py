"""Hands a table's blocks to the C++ event loop, which asks for them through lundframe::ForeignTable."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from typing import Any

import numpy as np

from lundframe.backend import interpreter
from lundframe.errors import InputError
from lundframe.files.foreign.failures import cause_of
from lundframe.files.foreign.table import MAX_DEPTH, Blocks, Table, widened


class _Block(ctypes.Structure):
    _fields_ = (
        ("begin", ctypes.c_longlong),
        ("end", ctypes.c_longlong),
        ("numbers", ctypes.c_void_p),
        ("offsets", ctypes.c_void_p * MAX_DEPTH),
    )


_Fetch = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_int, ctypes.c_longlong, ctypes.POINTER(_Block))


class _Cursor:
    """The block that a pass over the entries has come to."""

    def __init__(self, blocks: Iterator[tuple[range, Any]]) -> None:
        self._blocks, self.entries, self.block = blocks, range(0), None

    def advance_to(self, entry: int) -> None:
        while entry >= self.entries.stop:
            if (following := next(self._blocks, None)) is None:
                raise InputError("it is damaged: it has fewer entries than it states")
            self.entries, self.block = following


class Feed:
    """Serves one pass over `entries`. It must live as long as the RDataFrame that is made from its `cpp`."""

    def __init__(self, table: Table, entries: range) -> None:
        self._entries, self._columns = entries, list(table.columns.values())
        self._cursors: dict[Blocks, _Cursor] = {}
        self._kept_alive: dict[int, object] = {}  # what the C++ points to, for each column
        self._callback = _Fetch(self._fetch)
        self.cpp = interpreter.cpp().ForeignTable(ctypes.cast(self._callback, ctypes.c_void_p).value)
        for name, column in table.columns.items():
            self.cpp.add(name, widened(column.dtype).name, column.depth)

    def _fetch(self, position: int, entry: int, block: Any) -> int | None:
        """No exception can pass through the C++, so this returns the address of its message."""
        try:
            self._fill(position, entry, block.contents)
        except Exception as error:
            self._kept_alive[position] = message = ctypes.create_string_buffer(cause_of(error).encode(errors="replace"))
            return ctypes.addressof(message)
        return None

    def _fill(self, position: int, entry: int, block: _Block) -> None:
        column = self._columns[position]
        if column.blocks not in self._cursors:
            self._cursors[column.blocks] = _Cursor(column.blocks(self._entries))
        (cursor := self._cursors[column.blocks]).advance_to(entry)
        values = column.pick(cursor.block)
        numbers = np.require(values.numbers, widened(column.dtype), ["C_CONTIGUOUS", "ALIGNED"])
        offsets = [np.cumsum(np.append(0, lengths), dtype=np.int64) for lengths in values.lengths]
        # The C++ trusts these sizes.
        stated = [len(cursor.entries), *(level[-1] for level in offsets)]
        if len(offsets) != column.depth or stated != [*(len(level) - 1 for level in offsets), numbers.size]:
            raise InputError("it is damaged: the lengths of its arrays do not add up")
        self._kept_alive[position] = numbers, offsets
        block.begin, block.end, block.numbers = cursor.entries.start, cursor.entries.stop, numbers.ctypes.data
        for level, array in enumerate(offsets):
            block.offsets[level] = array.ctypes.data
