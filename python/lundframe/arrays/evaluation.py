"""The event loop over arrays. It takes a range of them at a time, so that it needs little memory of its own."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import awkward as ak
import numpy as np

from lundframe.arrays import chains, nesting
from lundframe.arrays.chains import Chain, Filled
from lundframe.arrays.nesting import Flat, Layout, Level
from lundframe.arrays.particles import Particles
from lundframe.arrays.results import Results
from lundframe.chain.component import Component
from lundframe.chain.readers import Jets
from lundframe.errors import ConfigurationError, blamed_on, suggestion

_FIRST_ROWS, _MOST_ROWS, _PARTICLES_AT_ONCE = 256, 1 << 14, 1 << 17
_GROUPED_PARTICLES = 256
_LINKS = ("jet_index", "counts", "begin", "cone_radius", "padded")


@dataclass(frozen=True)
class Range:
    """Consecutive events. `outer` and `inner` are the main particles' levels of lists around and within an event."""

    outer: Sequence[Level]
    inner: Sequence[Level]
    columns: Mapping[str, Flat]
    #: This is the number of events that the chain sees, which is smaller if jets are grouped.
    calls: int


@dataclass(frozen=True)
class Evaluation:
    """A chain that is ready to be called with arrays. It can be pickled, and so sent to Dask's workers."""

    components: Sequence[Component]
    #: These name the readers and the columns for which it takes arrays, in order. The first is the main reader.
    names: Sequence[str]
    features: Sequence[str] | None = None
    threads: int = 1
    #: If this is set, the result is that step's table alone, and each jet is an event of its own.
    table: str | None = None

    def __call__(self, *arrays: Any) -> Any:
        given = dict(zip(self.names, arrays, strict=True))
        readers = {each.name: each for each in self.components if isinstance(each, Jets)}
        particles = {}
        for name, reader in readers.items():
            with blamed_on(reader):
                particles[name] = Particles.of(name, given.pop(name), self.features, reader.own_reading())
        chain = chains.built(self.components, {name: each.reading for name, each in particles.items()})
        main = particles.pop(self.names[0])
        layouts = {name: layout for each in (main, *particles.values()) for name, layout in each.layouts.items()}
        for name in chain.cpp.columns():
            if not any(name in each.column_names for each in (main, *particles.values())):
                layouts[name] = _column(name, given, main.fields)

        # Dask finds the type of the result, and the fields that are needed, with arrays that have no data.
        is_traced = any(ak.backend(layout) == "typetracer" for layout in layouts.values())
        layouts = {
            name: _traced(each) if is_traced else ak.materialize(each, highlevel=False)
            for name, each in layouts.items()
        }
        is_one_list = next(iter(layouts.values())).purelist_depth == 1
        if is_one_list:
            layouts = {
                name: ak.contents.RegularArray(each, len(each), zeros_length=1) for name, each in layouts.items()
            }
        layout = self._run(chain, readers[main.name], [main, *particles.values()], layouts)
        result = ak.Array(layout[self.table] if self.table else layout)
        if is_traced:
            return ak.Array(result.layout.to_typetracer(forget_length=True))
        return result[0] if is_one_list and len(result) else result

    def _run(self, chain: Chain, reader: Jets, particles: Sequence[Particles], layouts: Mapping[str, Layout]) -> Layout:
        depth = next(iter(layouts.values())).purelist_depth
        is_whole = reader.property_value("whole_event") or any(map(reader.property_value, _LINKS))
        one_jet = self.table is not None or (depth == 2 and not is_whole)
        finds_jets = any(step.description.finds_jets and not step.description.is_reader for step in chain.steps)
        wanted = [self.table] if self.table else [step.name for step in chain.steps]
        results = Results(chain.steps, wanted, reader.name, one_jet=one_jet)
        sums, has_particles = [np.zeros(len(step.description.counters)) for step in chain.steps], False

        ranges = _ranges(layouts, particles, outer=depth - (2 if is_whole or one_jet else 3))
        if one_jet and not (is_whole or finds_jets):
            grouped = all(step.description.treats_jets_alone for step in chain.steps)
            grouped &= set(chain.cpp.columns()) <= set(particles[0].column_names)
            ranges = (_as_jets(each, particles[0], grouped=grouped) for each in ranges)
        for events, filled in self._filled(chain, ranges, results):
            results.add(filled, events.outer, events.inner)
            sums = [total + part for total, part in zip(sums, filled.sums, strict=True)]
            has_particles |= bool(events.inner[-1].counts.any())
        if has_particles:
            chain.review(sums)
        return results.layout()

    def _filled(self, chain: Chain, ranges: Iterator[Range], results: Results) -> Iterator[tuple[Range, Filled]]:
        def run(events: Range) -> tuple[Range, Filled]:
            return events, chain.run(events.calls, events.columns, results.branches)

        if self.threads == 1:
            yield from map(run, ranges)
            return
        running = deque[Future[tuple[Range, Filled]]]()
        for events in ranges:
            running.append(_pool(self.threads, os.getpid()).submit(run, events))
            if len(running) > 2 * self.threads:
                yield running.popleft().result()
        yield from (each.result() for each in running)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Threads are kept, since each holds memory for the kernels. A forked process has none of its parent's."""
    return ThreadPoolExecutor(threads, "lundframe")


def _column(name: str, given: Mapping[str, Any], fields: Sequence[str]) -> Layout:
    if given.get(name) is None:
        raise ConfigurationError(
            f'"{name}" is no algorithm, branch or field, and `compute` was not given its values as {name}=ARRAY'
            + suggestion(name, {*given, *fields} - {name})
        )
    return ak.to_layout(np.atleast_1d(given[name]) if np.isscalar(given[name]) else given[name])


def _traced(layout: Layout) -> Layout:
    ak.typetracer.touch_data(layout)
    return layout.form.length_zero_array()


def _ranges(layouts: Mapping[str, Layout], particles: Sequence[Particles], outer: int) -> Iterator[Range]:
    """Cuts the arrays into ranges. The main particles come first, and `outer` levels of lists surround the events."""
    first_name, first = next(iter(layouts.items()))
    start, rows = 0, _FIRST_ROWS
    while start == 0 or start < len(first):
        flat = {}
        for name, layout in layouts.items():
            with blamed_on(f"the {'field' if '.' in name else 'array'} {name}"):
                flat[name] = nesting.flattened(layout[start : start + rows])
                if len(layout) != len(first) or not _has_events_of(flat[name], flat[first_name], outer):
                    raise ConfigurationError(f"it does not have the events of {first_name}, with the same nesting")
        for each in particles:
            flat |= each.columns(flat)
        levels = flat[first_name].levels
        columns = {name: replace(each, levels=each.levels[outer:]) for name, each in flat.items()}
        yield Range(levels[:outer], levels[outer:], columns, len(levels[outer].counts))
        most = max(len(each.values) for each in flat.values())
        start, rows = start + rows, max(1, min(4 * rows, _MOST_ROWS, rows * _PARTICLES_AT_ONCE // max(most, 1)))


def _has_events_of(column: Flat, main: Flat, outer: int) -> bool:
    return outer <= len(column.levels) <= outer + 2 and all(
        np.array_equal(own.counts, other.counts) for own, other in zip(column.levels[:outer], main.levels, strict=False)
    )


def _as_jets(events: Range, particles: Particles, *, grouped: bool) -> Range:
    """Makes each event's particles one jet. With `grouped`, the chain gets several jets at once, which is faster."""
    jets = events.inner[0].counts
    size = max(1, _GROUPED_PARTICLES // max(int(jets.mean()), 4)) if grouped and len(jets) else 1
    level = Level(np.diff(np.arange(0, len(jets), size), append=len(jets)))
    own = {name: events.columns[name] for name in (*particles.column_names, *particles.separate_columns)}
    nested = {name: replace(column, levels=[level, *column.levels]) for name, column in own.items()}
    return replace(events, columns={**events.columns, **nested}, calls=len(level.counts))
