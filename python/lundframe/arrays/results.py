"""Collects what a chain gives for each range of events, and nests it as the particles were nested."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import awkward as ak
import numpy as np

from lundframe.arrays import chains
from lundframe.arrays.chains import Filled, Step
from lundframe.arrays.nesting import Layout, Level, Numbers, masked
from lundframe.chain.description import Output
from lundframe.files.jet_rows import rows_by_jet


class _Growing:
    """An array that grows in place. Joining the pieces at the end would need its memory twice."""

    def __init__(self) -> None:
        self._bytes = bytearray()
        self._dtype: np.dtype[Any] | None = None

    def add(self, piece: Numbers | None) -> None:
        if piece is not None:
            self._dtype = piece.dtype
            self._bytes += np.ascontiguousarray(piece).data

    def whole(self) -> Any:
        """Returns the array, or None if every piece was None."""
        return None if self._dtype is None else np.frombuffer(self._bytes, self._dtype)


class _GrowingLevel:
    def __init__(self) -> None:
        self._counts, self._valid = _Growing(), _Growing()

    def add(self, level: Level) -> None:
        self._counts.add(level.counts)
        self._valid.add(level.valid)

    def whole(self) -> Level:
        return Level(self._counts.whole(), self._valid.whole())


class _Rows:
    """Outputs of one step that have the same length, and so make records."""

    def __init__(self, step: Step, outputs: Sequence[Output], jet_branch: str | None, *, one_jet: bool) -> None:
        """With `one_jet`, each event is one of the step's jets, so that there is no list of jets."""
        self.branches = {f"{step.name}_{output.name}": output for output in outputs}
        self._jet_branch = jet_branch
        self._jet_index = next((name for name, each in self.branches.items() if each.name == "jetIdx"), None)
        self._is_per_jet = chains.is_list(outputs[0]) and not outputs[0].row_size
        self._has_lists = chains.is_list(outputs[0]) and not (one_jet and self._is_per_jet)
        self._values = {name: _Growing() for name in self.branches}
        self._per_event, self._per_jet, self._valid = _Growing(), _Growing(), _Growing()

    def add(self, filled: Filled, valid_jets: Numbers | None) -> None:
        counts, order = filled.counts[next(iter(self.branches))], None
        for name in self.branches:
            if not np.array_equal(filled.counts[name], counts):
                raise RuntimeError(f"{name} does not have the length of the other branches of its algorithm")
        if self._jet_index:
            jets = filled.counts[self._jet_branch] if self._jet_branch else None
            counts, rows, order = rows_by_jet(filled.values[self._jet_index], counts, jets)
            self._per_jet.add(rows.astype(np.intc))
        self._per_event.add(counts if self._has_lists else None)
        self._valid.add(valid_jets if self._is_per_jet else None)
        for name, values in self._values.items():
            given = filled.values[name] if order is None else filled.values[name][order]
            values.add(np.zeros_like(given) if name == self._jet_index and not self._has_lists else given)

    def layout(self, *, as_records: bool) -> Layout:
        """Returns an element for each event."""
        contents = [ak.contents.NumpyArray(values.whole()) for values in self._values.values()]
        fields = [output.name for output in self.branches.values()]
        content = ak.contents.RecordArray(contents, fields) if as_records else contents[0]
        if self._jet_index:
            content = Level(self._per_jet.whole()).around(content)
        content = masked(content, self._valid.whole())
        return Level(self._per_event.whole()).around(content) if self._has_lists else content


class _Table:
    """The outputs of one step. They make rows unless their lengths differ, as in `lundframe.read`."""

    def __init__(self, step: Step, jet_branch: str | None, *, one_jet: bool) -> None:
        self.step, outputs = step, list(step.branches.values())
        self._has_rows = len(set(map(chains.is_list, outputs))) == 1 and not any(each.row_size for each in outputs)
        groups = [outputs] if self._has_rows else [[output] for output in outputs]
        self.parts = [_Rows(step, group, jet_branch, one_jet=one_jet) for group in groups]

    def layout(self) -> Layout:
        layouts = [part.layout(as_records=self._has_rows) for part in self.parts]
        fields = [output.name for output in self.step.branches.values()]
        return layouts[0] if self._has_rows else ak.contents.RecordArray(layouts, fields)


class Results:
    """The tables of some of a chain's steps. The first range of events may be empty, but there must be one."""

    def __init__(self, steps: Sequence[Step], wanted: Iterable[str], reader: str, *, one_jet: bool) -> None:
        """`reader` reads the particles that give the nesting. With `one_jet`, each event is one of its jets."""
        every = [(step, name, output) for step in steps for name, output in step.branches.items()]
        counters = {step.jets: (name, output) for step, name, output in every if output.per_jet}
        written = [step for step in steps if step.name in wanted and step.branches]
        counted = {step.name: counters.get(step.jets) for step in written}
        #: These are the branches that the chain has to fill.
        self.branches = {name: output for step in written for name, output in step.branches.items()}
        self.branches |= dict(filter(None, counted.values()))
        self._tables = [
            _Table(step, (counted[step.name] or [None])[0], one_jet=one_jet and step.jets == reader) for step in written
        ]
        self._reader = reader
        self._entries = _Growing() if any(step.description.is_filter for step in steps) else None
        self._outer: list[_GrowingLevel] = []
        self._valid, self._read, self._kept = _Growing(), 0, 0

    def add(self, filled: Filled, outer: Sequence[Level], inner: Sequence[Level]) -> None:
        """`outer` and `inner` are the particles' levels of lists around and within an event."""
        passes = np.full(len(inner[0].counts), self._entries is None)
        valid_jets = inner[1].valid if len(inner) > 1 else None
        if self._entries:
            passes[filled.passing] = True
            self._entries.add(filled.passing + np.int64(self._read))
            valid_jets = None if valid_jets is None else valid_jets[np.repeat(passes, inner[0].counts)]
            if outer:
                kept = np.diff(np.searchsorted(filled.passing, outer[-1].offsets))
                outer = [*outer[:-1], Level(kept, outer[-1].valid)]
        self._read, self._kept = self._read + len(passes), self._kept + int(passes.sum())
        self._valid.add(None if inner[0].valid is None else inner[0].valid[passes])
        self._outer = self._outer or [_GrowingLevel() for _ in outer]
        for growing, level in zip(self._outer, outer, strict=True):
            growing.add(level)
        for table in self._tables:
            for part in table.parts:
                part.add(filled, valid_jets if table.step.jets == self._reader else None)

    def layout(self) -> Layout:
        """Returns a record for each event, within the lists that were around the events."""
        tables = {table.step.name: table.layout() for table in self._tables}
        if self._entries:
            tables["Input"] = ak.contents.RecordArray([ak.contents.NumpyArray(self._entries.whole())], ["entry"])
        content = masked(ak.contents.RecordArray(list(tables.values()), list(tables), self._kept), self._valid.whole())
        for level in reversed(self._outer):
            content = level.whole().around(content)
        return content
