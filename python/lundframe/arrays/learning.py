"""Lund trees and the taggers' features as plain NumPy arrays, ready for a PyTorch data loader."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import awkward as ak
import numpy as np

from lundframe.arrays import computing
from lundframe.arrays.nesting import Level, Numbers
from lundframe.backend import compiled
from lundframe.chain.algorithm import Algorithm
from lundframe.chain.description import Description
from lundframe.errors import ConfigurationError

#: Angles and momenta below this are raised to it before their logarithm is taken, as in the taggers' features.
_SMALLEST = 1e-6


@dataclass(frozen=True)
class JetTable:
    """A matrix with some rows for each jet. The jets follow one another in the order of the input, however nested."""

    values: Numbers
    """The rows of all jets, as float32 of [row, column]."""
    counts: Numbers
    """The number of rows that each jet has."""
    parents: Numbers | None = None
    """In a tree, the position of each row's parent among the rows of its own jet, or -1 for the root."""

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, jets: int | slice | Sequence[int] | Numbers) -> JetTable:
        """The table of some of the jets. As a data loader's `collate_fn`, it makes a batch from the jets' numbers."""
        chosen = jets if isinstance(jets, slice) else np.atleast_1d(jets) if np.size(jets) else slice(0)
        counts = self.counts[chosen]
        rows = np.repeat(self._firsts[chosen] - Level(counts).offsets[:-1], counts) + np.arange(counts.sum())
        return JetTable(self.values[rows], counts, None if self.parents is None else self.parents[rows])

    @cached_property
    def _firsts(self) -> Numbers:
        return Level(self.counts).offsets[:-1]

    @property
    def jet(self) -> Numbers:
        """The jet of each row, which PyTorch Geometric calls `batch`."""
        return np.repeat(np.arange(len(self)), self.counts)

    @property
    def edges(self) -> Numbers:
        """The rows of each parent and its child, as int64 of [2, edge]."""
        if self.parents is None:
            raise ConfigurationError("this table has no edges, since it is not from lund_tree")
        [children] = np.nonzero(self.parents >= 0)
        return np.stack([self._firsts[self.jet[children]] + self.parents[children], children])

    def padded(self, rows: int | None = None) -> tuple[Numbers, Numbers]:
        """Returns the values as [jet, row, column], filled up with zeros, and a mask of [jet, row] for the real rows.

        A jet with more than `rows` rows loses its last ones. By default, all fit.
        """
        return self._padded(self.values, rows, 0)

    def padded_parents(self, rows: int | None = None) -> Numbers:
        """Returns the parents as [jet, row], filled up with -1. A parent always comes before its children."""
        if self.parents is None:
            raise ConfigurationError("this table has no parents, since it is not from lund_tree")
        return self._padded(self.parents, rows, -1)[0]

    def _padded(self, values: Numbers, rows: int | None, filler: int) -> tuple[Numbers, Numbers]:
        rows = int(self.counts.max(initial=0)) if rows is None else rows
        mask = np.arange(rows) < self.counts[:, None]
        result = np.full((*mask.shape, *values.shape[1:]), filler, values.dtype)
        result[mask] = values[np.arange(len(values)) - np.repeat(self._firsts, self.counts) < rows]
        return result, mask


def lund_tree(particles: Any, *, planes: str = "all", **arguments: Any) -> JetTable:
    """Returns each jet's splittings as the nodes of a tree, with LundNet's columns: ln z, ln Δ, ψ, ln m and ln kt.

    It takes the arguments of `decluster`. The primary plane comes first, and then the other planes by their depth.
    """
    emissions = _jets(computing.decluster(particles, planes=planes, **arguments))
    counts, rows = ak.to_numpy(ak.fill_none(ak.num(emissions), 0)), ak.flatten(emissions)
    values = np.empty((len(rows), 5), np.float32)
    for column, field in enumerate(("z", "delta", "psi", "mass", "kt")):
        numbers = ak.to_numpy(rows[field])
        values[:, column] = numbers if field == "psi" else np.log(np.maximum(numbers, _SMALLEST))
    table = JetTable(values, counts)
    along_plane = planes == "primary"
    parents = (
        np.arange(len(rows)) - np.repeat(table._firsts, counts) - 1 if along_plane else ak.to_numpy(rows.parentIdx)
    )
    return replace(table, parents=parents.astype(np.int64))


def feature_tables(
    particles: Any, algorithm: Algorithm, *, features: Sequence[str] | None = None, threads: int = 1
) -> list[JetTable]:
    """Returns the one or two tables that a `TaggerFeatures` makes, which are what an `OnnxTagger` gives its model.

    The particles, `features` and `threads` are as for `compute`. Each jet is read as an event of its own.
    """
    values = algorithm.located_values() if isinstance(algorithm, Algorithm) and algorithm.runs_on_arrays() else None
    outputs = (
        () if values is None else Description.from_json(compiled.module().toJson(algorithm.for_arrays(values))).outputs
    )
    if not (matrices := [each for each in outputs if each.enabled and each.row_size]):
        raise ConfigurationError(f"{algorithm} makes no tables of features; TaggerFeatures does")
    result = computing.table_of(particles, algorithm, features, threads)
    tables = []
    for output in matrices:
        counts = ak.to_numpy(ak.flatten(ak.fill_none(result[f"{output.name}Rows"], 0), axis=None))
        numbers = ak.to_numpy(ak.flatten(result[output.name], axis=None))
        tables.append(JetTable(numbers.reshape(-1, output.row_size), counts.astype(np.int64)))
    return tables


def _jets(rows: Any) -> Any:
    """Takes away the lists around the jets."""
    rows = rows[np.newaxis] if rows.ndim == 1 else rows
    while rows.ndim > 2:
        rows = ak.flatten(rows)
    return rows
