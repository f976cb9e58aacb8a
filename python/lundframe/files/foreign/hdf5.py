"""HDF5 files, through h5py: plain datasets, and the data frames that pandas stores."""

from __future__ import annotations

import io
import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any, BinaryIO, NoReturn

import h5py
import numpy as np
from numpy.typing import NDArray

from lundframe.errors import ConfigurationError, InputError, suggestion
from lundframe.files.foreign.arrays import StoredArray, picked, table_of
from lundframe.files.foreign.table import Column, Table, holds_numbers, numbered_series

_TOP = "/"


@contextmanager
def read(content: BinaryIO, tree: str) -> Iterator[Table]:
    # With a path, HDF5 reads by itself. File systems such as EOS have no locks.
    path = content.name if isinstance(getattr(content, "raw", None), io.FileIO) else None
    with h5py.File(path if isinstance(path, str) else content, "r", locking=False) as file:
        datasets, frames = _contents(file)
        group = _chosen_group(datasets, frames, tree)
        if group in frames:
            yield _data_frame(group, file[group])
        else:
            prefix = "" if group == _TOP else f"{group}/"
            within = {name.removeprefix(prefix): each for name, each in datasets.items() if name.startswith(prefix)}
            yield table_of(group, {name.replace("/", "."): _stored(each) for name, each in within.items()})


def _contents(file: h5py.File) -> tuple[dict[str, h5py.Dataset], list[str]]:
    """The plain datasets by their paths, and the paths of the data frames."""
    datasets, frames = {}, list[str]()

    def note(name: str, item: Any) -> None:
        if isinstance(item, h5py.Group) and not name.startswith(tuple(f"{frame}/" for frame in frames)):
            if item.attrs.get("pandas_type") in (b"frame", b"frame_table"):
                frames.append(name)
        elif isinstance(item, h5py.Dataset) and item.shape and not name.startswith(tuple(f"{f}/" for f in frames)):
            datasets[name] = item

    file.visititems(note)
    return datasets, frames


def _chosen_group(datasets: dict[str, h5py.Dataset], frames: list[str], wanted: str) -> str:
    """Groups take the place of trees. Those whose datasets all have one length are parts of the same entries."""
    holders = sorted({name.rpartition("/")[0] or _TOP for name in datasets})
    if wanted:
        group = wanted.strip("/") or _TOP
        if group in frames or group == _TOP or any(name.startswith(f"{group}/") for name in datasets):
            return group
        raise ConfigurationError(f'it has no group "{wanted}" with datasets{suggestion(group, [*frames, *holders])}')
    if _TOP in holders or (len(holders) > 1 and len({len(each) for each in datasets.values()}) == 1):
        holders = [_TOP]
    if len(choices := frames or holders or [_TOP]) > 1:
        raise ConfigurationError(f"it has several groups of entries; choose from {', '.join(choices)} with --tree")
    return choices[0]


def _stored(dataset: h5py.Dataset) -> StoredArray:
    _require_filters(dataset)
    ragged, kind = h5py.check_vlen_dtype(dataset.dtype), dataset.id.get_type()
    is_plain = not dataset.dtype.hasobject and kind.get_size() == dataset.dtype.itemsize
    has_bits = is_plain and kind.detect_class(h5py.h5t.BITFIELD)
    return StoredArray(
        dataset.shape,
        dataset.dtype,
        partial(_unconverted, dataset) if has_bits else lambda entries: dataset[entries.start : entries.stop],
        dataset.chunks[0] if dataset.chunks else 1,
        None if ragged is None else np.dtype(ragged),
    )


def _unconverted(dataset: h5py.Dataset, entries: range) -> NDArray[Any]:
    """Reads the bytes as they are stored. pandas stores flags as bit fields, which HDF5 cannot convert to integers."""
    shape, selection = (len(entries), *dataset.shape[1:]), dataset.id.get_space()
    selection.select_hyperslab((entries.start,) + (0,) * (dataset.ndim - 1), shape)
    rows = np.empty(shape, dataset.dtype)
    dataset.id.read(h5py.h5s.create_simple(shape), selection, rows, dataset.id.get_type())
    return rows


def _require_filters(dataset: h5py.Dataset) -> None:
    """HDF5 itself has few kinds of compression. Blosc, which pandas uses, and most others come with hdf5plugin."""
    settings = dataset.id.get_create_plist()
    for code, _, _, name in map(settings.get_filter, range(settings.get_nfilters())):
        if not h5py.h5z.filter_avail(code):
            import_module("hdf5plugin")
        if not h5py.h5z.filter_avail(code):
            raise InputError(
                f"its dataset {dataset.name} is compressed with {name.decode(errors='replace') or code}, "
                "which h5py cannot read; write it again with gzip or Blosc"
            )


def _data_frame(name: str, group: h5py.Group) -> Table:
    """pandas stores the columns of each type as one two-dimensional block, and their names beside it."""
    columns: dict[str, Column] = {}
    if "table" in group:  # format="table": the blocks are the fields of one dataset
        rows = _stored(group["table"])
        for field in set(rows.dtype.names or ()) - {"index"}:
            if group["table"].attrs.get(f"{field}_meta") == b"category":  # the field has codes in place of the values
                continue
            names = _NameList(io.BytesIO(group["table"].attrs[f"{field}_kind"]), encoding="latin1").load()
            if rows.dtype[field].shape:
                columns |= _block_columns(rows, field, [str(each) for each in names])
            elif holds_numbers(rows.dtype[field]):
                columns[field] = Column(rows.dtype[field], 0, rows.blocks, partial(picked, (field,)))
        return Table(name, dict(sorted(columns.items())), lambda: rows.shape[0])

    # In format="fixed", an empty array is stored as one element, with its true shape beside it.
    index = group["axis1_label0" if "axis1_label0" in group else "axis1"]  # the former is a level of a MultiIndex
    entries = 0 if "shape" in index.attrs else len(index)
    for block in range(group.attrs["nblocks"]):
        items = _stored(group[f"block{block}_items"])
        names = [each.decode() if isinstance(each, bytes) else str(each) for each in items.read(range(items.shape[0]))]
        columns |= _block_columns(_stored(group[f"block{block}_values"]), ..., names)
    return Table(name, columns, lambda: entries)


def _block_columns(array: StoredArray, field: Any, names: Sequence[str]) -> dict[str, Column]:
    dtype = array.dtype if field is ... else array.dtype[field].base
    if not holds_numbers(dtype):
        return {}

    def column(depth: int, index: int | slice | list[int]) -> Column:
        return Column(dtype, depth, array.blocks, partial(picked, (field, (..., index))))

    positions = {name: position for position, name in enumerate(names)}
    columns = {name: column(0, position) for name, position in positions.items()}
    for name, members in numbered_series(names).items():
        found = [positions[member] for member in members]
        even = range(found[0], found[-1] + 1, found[1] - found[0])  # a slice is much faster than a list
        columns[name] = column(1, slice(even.start, even.stop, even.step) if list(even) == found else found)
    return columns


class _NameList(pickle.Unpickler):
    """PyTables pickles a list of names. This reads texts and numbers, and runs no code that a file names."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise InputError(f"the names of its columns are pickled as {module}.{name}, which is not read; make them str")
