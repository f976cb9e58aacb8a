"""Reads a file's first entries into arrays, and gives them to the readers of the compiled module."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from lundframe.arrays import chains
from lundframe.chain.algorithm import builtin
from lundframe.chain.component import Component
from lundframe.chain.readers import Jets
from lundframe.errors import ConfigurationError
from lundframe.files import foreign
from lundframe.files.opening import InputFile
from lundframe.inspection import stored_columns
from lundframe.inspection.link_columns import Profile
from lundframe.inspection.preview import JET_BRANCHES, PROFILED_ENTRIES, NeedsRootError, Trial
from lundframe.inspection.stored_columns import StoredColumn
from lundframe.run.layout_detection import ENTRIES


@dataclass(frozen=True)
class ArrayPreview:
    file: InputFile
    columns: Mapping[str, StoredColumn]

    @staticmethod
    def trees_in(path: str) -> list[str]:
        return stored_columns.trees_in(path)

    @classmethod
    @contextmanager
    def of(cls, path: str, tree: str, friends: Sequence[str]) -> Iterator[ArrayPreview]:
        opened = stored_columns.of_foreign_file if foreign.is_foreign(path) else stored_columns.of_root_file
        with opened(path, tree, friends, ENTRIES) as (file, columns):
            yield cls(file, columns)

    def number_types(self) -> dict[str, str]:
        return {name: column.type for name, column in self.columns.items()}

    def profiles(self, types: Mapping[str, str]) -> dict[str, Profile]:
        entries = min(self.file.entries, PROFILED_ENTRIES)
        return {name: Profile.of(kind.count("["), self._by_entry(name, entries)) for name, kind in types.items()}

    def first_arrays(self, columns: Sequence[str]) -> list[Sequence[float]]:
        return [first for name in columns for first in self._by_entry(name, min(self.file.entries, 1))]

    def try_reading(self, reader: Jets, reading: int = 0) -> Trial:
        collection = reader.source(self.file.columns)
        components: list[Component] = [reader]
        if collection.finder:
            event = Jets(f"{reader.name}Event")
            components = [event, builtin("JetFinder")(reader.name, event, **collection.finder)]
        chain = chains.built(components, {components[0].name: collection.readings[reading]})
        last, columns = chain.steps[-1], {name: self.columns[name].read() for name in chain.cpp.columns()}
        branches = {name: branch for name in JET_BRANCHES if (branch := f"{last.name}_{name}") in last.branches}
        filled = chain.run(min(self.file.entries, ENTRIES), columns, {b: last.branches[b] for b in branches.values()})
        try:
            chain.review(filled.sums)
            refusal = ""
        except ConfigurationError as error:
            refusal = str(error)
        counters = {step.name: step.description.counters for step in chain.steps}
        names = [f"{step}.{counter}" for step in counters for counter in counters[step]]
        counts = dict(zip(names, np.concatenate(filled.sums).tolist(), strict=True))
        jets = {name: filled.values[branch].tolist() for name, branch in branches.items()}
        return Trial(counters, counts, jets, last.cpp.identification(), refusal)

    def _by_entry(self, name: str, entries: int) -> list[Sequence[float]]:
        """The numbers of a column in each of the first entries."""
        try:
            column = self.columns[name].read()
        except NeedsRootError:
            return [[]] * entries
        bounds = np.arange(entries + 1)
        for level in column.levels:
            bounds = level.offsets[bounds]
        return [row.tolist() for row in np.split(column.values, bounds)[1:-1]]
