"""Builds a chain of algorithms in the compiled module, and runs it on flat columns."""

from __future__ import annotations

import ctypes
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from lundframe.arrays.nesting import Flat, Numbers
from lundframe.backend import compiled
from lundframe.chain.algorithm import Algorithm, builtin
from lundframe.chain.component import Component
from lundframe.chain.description import Description, Output
from lundframe.errors import ConfigurationError
from lundframe.files import records
from lundframe.files.layouts import Reading


@dataclass(frozen=True)
class Step:
    name: str
    #: This is the lundframe::ConfiguredStep.
    cpp: Any
    description: Description
    #: This names the step whose jets the rows belong to.
    jets: str | None

    @property
    def branches(self) -> dict[str, Output]:
        return self.description.branches(self.name)


@dataclass(frozen=True)
class Filled:
    """The branches and the counts that a chain fills for a range of events. Filtered events have no values."""

    values: Mapping[str, Numbers]
    #: For each branch, this has the number of its values in each event.
    counts: Mapping[str, Numbers]
    #: These are the positions of the events that pass the filters.
    passing: Numbers
    #: For each step, this has the sums of its counters.
    sums: Sequence[Numbers]


@dataclass(frozen=True)
class Chain:
    #: This is the lundframe::ArrayChain.
    cpp: Any
    steps: Sequence[Step]

    def run(self, events: int, columns: Mapping[str, Flat], branches: Mapping[str, Output]) -> Filled:
        """Runs on columns that have only their levels of lists within an event. It releases the GIL."""
        given = [columns[name] for name in self.cpp.columns()]
        levels = [[level.offsets for level in column.levels] for column in given]
        written, passing, sums = self.cpp.run(events, [column.values for column in given], levels, list(branches))
        named = dict(zip(branches, written, strict=True))
        return Filled(
            {name: np.frombuffer(values, dtype_of(branches[name])) for name, (values, _) in named.items()},
            {name: np.frombuffer(counts, np.intc) for name, (_, counts) in named.items()},
            np.frombuffer(passing, np.intc),
            [np.array(each) for each in sums],
        )

    def review(self, sums: Sequence[Numbers]) -> None:
        """Raises a ConfigurationError where a job would refuse a file of these events."""
        for step, counts in zip(self.steps, sums, strict=True):
            step.cpp.reviewFile(counts.tolist())


def is_list(output: Output) -> bool:
    return output.type.startswith("std::vector")


@lru_cache
def _dtype(cpp_type: str) -> np.dtype[Any]:
    element = re.sub(r"std::vector<([^,>]*).*", r"\1", cpp_type)
    name = element.replace("unsigned ", "u").replace(" ", "").replace("signed", "").replace("char", "byte")
    dtype: np.dtype[Any] = np.dtype(getattr(ctypes, f"c_{name}"))
    return dtype


def dtype_of(output: Output) -> np.dtype[Any]:
    return _dtype(output.type)


def built(components: Iterable[Component], readings: Mapping[str, Reading]) -> Chain:
    """Builds the chain, or reuses it if neither it nor a file has changed. `readings` has each reader's properties."""
    steps: list[tuple[str, str, list[str], Mapping[str, Any]]] = []
    files: list[tuple[int, ...]] = []
    for each in components:
        if each.name in readings:
            steps.append(("JetReader", each.name, [], readings[each.name]))
        elif isinstance(each, Algorithm) and each.runs_on_arrays():
            steps.append((type(each).__name__, each.name, each.input_names, each.located_values()))
            states = (os.stat(path) for named in each.files().values() for path in named.values())
            files += [(state.st_ino, state.st_size, state.st_mtime_ns) for state in states]
        else:
            compiled.module()  # which says so if the whole module is missing
            raise ConfigurationError(f"{each} needs ROOT's interpreter, and so runs only in a job or with apply")
    return _built(json.dumps(steps), tuple(files))


@lru_cache(maxsize=16)
def _built(text: str, files: object) -> Chain:
    module = compiled.module()
    chain, steps = module.ArrayChain(), dict[str, Step]()
    for algorithm, name, inputs, values in json.loads(text):
        step = chain.add(name, builtin(algorithm).for_arrays(values), inputs)
        described = Description.from_json(module.toJson(step.described()))
        jets = records.jets_of(inputs, described.jets_input, {each.name: each.jets for each in steps.values()})
        steps[name] = Step(name, step, described, name if described.renumbers_jets else jets)
    return Chain(chain, list(steps.values()))
