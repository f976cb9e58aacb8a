"""Parquet files, through pyarrow."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from lundframe.errors import InputError
from lundframe.files.foreign.table import BLOCK_BYTES, MAX_DEPTH, Column, Table, Values, numbered_series

_LISTS = (pa.ListType, pa.LargeListType, pa.FixedSizeListType)
# pyarrow has a buffer of this size for each column in use, and so never holds a whole row group.
_BUFFER_BYTES = 1 << 16
# While a number is decoded, it takes about this much, with its place in the lists.
_NUMBER_BYTES = 16


@contextmanager
def read(content: BinaryIO, tree: str) -> Iterator[Table]:
    content.seek(-4, os.SEEK_END)
    if content.read() != b"PAR1":
        raise InputError("it is a truncated Parquet file: the list of its columns, which comes last, is missing")
    with pq.ParquetFile(content, buffer_size=_BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True) as file:
        # The file stores the leaves of its schema, in this order.
        leaves = [leaf for field in file.schema_arrow for leaf in _leaves(field.name, field.type, 0)]
        if len(leaves) != file.metadata.num_columns:
            raise InputError("it has a column of a type that is not understood; write it again without that column")
        columns, positions = {}, {}
        for position, (name, kind, depth) in enumerate(leaves):
            if (dtype := _dtype(kind)) is not None and depth <= MAX_DEPTH:
                columns[name] = Column(dtype, depth, partial(_blocks, file, [position]), _only_column)
                positions[name] = position
        for name, members in numbered_series(name for name in columns if columns[name].depth == 0).items():
            dtype = np.result_type(*{columns[member].dtype for member in members})
            blocks = partial(_blocks, file, [positions[member] for member in members])
            columns.setdefault(name, Column(dtype, 1, blocks, _side_by_side))
        yield Table("table", columns, lambda: file.metadata.num_rows)


def _leaves(name: str, kind: pa.DataType, depth: int) -> Iterator[tuple[str, pa.DataType, int]]:
    """Yields the name, type and depth of each. The field `pt` of the records `Jet` is named Jet.pt."""
    if isinstance(kind, pa.BaseExtensionType):
        yield from _leaves(name, kind.storage_type, depth)
    elif isinstance(kind, pa.StructType):
        for field in kind:
            yield from _leaves(".".join(filter(None, [name, field.name])), field.type, depth)
    elif type(kind) in _LISTS:
        yield from _leaves(name, kind.value_type, depth + 1)
    elif kind.num_fields:  # a map or the like is not read, but its leaves have their places among the others
        for position in range(kind.num_fields):
            yield from _leaves(name, kind.field(position).type, MAX_DEPTH + 1)
    else:
        yield name, kind, depth


def _dtype(kind: pa.DataType) -> np.dtype[Any] | None:
    if pa.types.is_floating(kind):
        return np.dtype(f"float{kind.bit_width}")
    return np.dtype(str(kind)) if pa.types.is_integer(kind) or pa.types.is_boolean(kind) else None


def _blocks(file: pq.ParquetFile, leaves: Sequence[int], entries: range) -> Iterator[tuple[range, pa.RecordBatch]]:
    paths, start = [file.schema.column(leaf).path for leaf in leaves], 0
    for number in range(file.num_row_groups):
        group = file.metadata.row_group(number)
        if start + group.num_rows <= max(entries.start, start):
            start += group.num_rows
            continue
        numbers = sum(group.column(leaf).num_values for leaf in leaves)
        size = max(BLOCK_BYTES * group.num_rows // max(numbers * _NUMBER_BYTES, 1), 1)
        for batch in file.iter_batches(size, [number], paths, use_threads=False):
            yield range(start, start := start + batch.num_rows), batch


def _only_column(batch: pa.RecordBatch) -> Values:
    return _values(batch.column(0), batch.schema.names[0])


def _side_by_side(batch: pa.RecordBatch) -> Values:
    columns = map(_values, batch.columns, batch.schema.names)
    return Values.of_regular(np.stack([column.numbers for column in columns]).T)


def _values(array: pa.Array, name: str) -> Values:
    """A null list is empty, and a null floating-point number is NaN."""
    lengths = []
    while array.type.num_fields or isinstance(array, pa.ExtensionArray):
        if isinstance(array, pa.ExtensionArray):
            array = array.storage
        elif isinstance(array, pa.StructArray):
            [array] = array.flatten()  # only one leaf was read
        else:
            lengths.append(_numbers(array.value_lengths(), 0))
            array = array.flatten()
    if array.null_count and not pa.types.is_floating(array.type):
        raise InputError(f"its column {name} has a null in place of an integer or a flag; fill those in")
    return Values(_numbers(array, math.nan), lengths)


def _numbers(array: pa.Array, null: float) -> NDArray[Any]:
    """pyarrow's own `to_numpy` imports pandas, which would cost each slice a third of a second."""
    array = array.fill_null(null) if array.null_count else array
    return np.from_dlpack(array.cast(pa.uint8()) if pa.types.is_boolean(array.type) else array)
