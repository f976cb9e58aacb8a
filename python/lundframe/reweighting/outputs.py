"""The outputs that together hold one sample's raw weights."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Sequence

import awkward as ak
import numpy as np

from lundframe.errors import ConfigurationError, blamed_on, suggestion
from lundframe.evaluation.alignment import aligned_jets
from lundframe.files import formats, inputs, reading, records
from lundframe.reweighting import raw
from lundframe.statistics.sample import Array

Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]

#: Uproot would count a size in compressed bytes, and the toys of jets with no prong compress to almost nothing.
_JETS_AT_ONCE = 5000
#: Normalising goes through a sample three times. One with no more weights and factors than this is read only once.
_MOST_VALUES_KEPT = 50_000_000


class Outputs:
    """Refuses outputs that are not parts of one sample, reweighted alike. `name` chooses among several reweighters."""

    def __init__(self, files: Paths, name: str = "", may_differ: Collection[str] = ()) -> None:
        listed = [files] if isinstance(files, str | os.PathLike) else list(files)
        if not listed:
            raise ConfigurationError("the list of outputs to read is empty")
        self.paths = inputs.resolve([os.fspath(file) for file in listed])
        jobs = [(path, job) for path in self.paths for job in reading.read_metadata(path).jobs]
        self.name = name or _checked_reweighter(*jobs[0], name="")
        samples: dict[str, str] = {}
        for path, job in jobs:
            _checked_reweighter(path, job, name=self.name)
            samples.setdefault(job.get("sample", {}).get("name", ""), path)
        if len(samples) > 1:
            (one, first), (other, second), *_ = samples.items()
            raise ConfigurationError(
                f'{first} has the sample "{one}" and {second} has "{other}", but each sample is normalised on its own; '
                "name the outputs of one"
            )
        # The whole chain counts, since a cut may read any branch, and every filter decides which jets are there.
        records.require_addable([records.Result(path, job) for path, job in jobs], may_differ)
        self._kept: list[raw.RawWeights] = []

    def events(self, others: Sequence[str] = ()) -> Iterator[tuple[ak.Array, ak.Array]]:
        """Yields the reweighter's table, and those of the branches `others` that exist, for a few entries at a time.

        An event that passes the filters only under a variation keeps its entry, and has no jets.
        """
        branches = [f"{self.name}_{field}" for field in (*raw.REQUIRED, *raw.TOYS.values())]
        for path in self.paths:
            with reading.opened(path) as (file, jobs), blamed_on(path):
                tree, wanted = reading.tree_in(file, jobs), {*branches, *others, formats.PASSES}
                jet_count = int(ak.count(tree[f"{self.name}_raw"].array()))
                entries = 1 + tree.num_entries * _JETS_AT_ONCE // max(jet_count, 1)
                for read in tree.iterate(filter_name=wanted.__contains__, step_size=entries):
                    own = {b.removeprefix(f"{self.name}_"): read[b] for b in branches if b in read.fields}
                    if formats.PASSES in read.fields:
                        own = {
                            field: values[ak.broadcast_arrays(read[formats.PASSES], values)[0]]
                            for field, values in own.items()
                        }
                    yield ak.zip(own, depth_limit=1), read

    def parts(self) -> Iterator[raw.RawWeights]:
        if self._kept:
            yield from self._kept
            return
        kept: list[raw.RawWeights] = []
        size = 0
        for table, _ in self.events():
            yield (part := raw.RawWeights.of(table))
            size += part.stored.size + part.factor_cells.size + sum(toys.size for toys in part.toys.values())
            kept = [*kept, part] if size <= _MOST_VALUES_KEPT else []
        self._kept = kept

    def values(self, branches: Sequence[str]) -> dict[str, Array]:
        """Each branch's value for each jet, in the order of `parts`. A branch may be the event's or other jets'."""
        found: dict[str, list[Array]] = {branch: [] for branch in branches}
        for path in self.paths:
            with reading.opened(path) as (file, jobs), blamed_on(path):
                tree = reading.tree_in(file, jobs)
                for branch in found.keys() - set(tree.keys()):
                    raise ConfigurationError(f"it has no branch {branch}{suggestion(branch, tree.keys())}")
                jets = aligned_jets(tree, jobs[0], [f"{self.name}_raw"], list(found))
            for branch, parts in found.items():
                parts.append(jets.values[branch][np.argsort(jets.row)])
        return {branch: np.concatenate(parts) for branch, parts in found.items()}


def _checked_reweighter(path: str, job: formats.Record, name: str) -> str:
    """Returns the name of the job's LundReweighter, and refuses a job that has not written what normalising needs."""
    steps = {key: step for key, step in records.steps_of(job).items() if step["type"] == "LundReweighter"}
    if not steps:
        raise ConfigurationError(f"{path} has no LundReweighter; run a job that has one, such as options/reweight.py")
    if name and name not in steps:
        raise ConfigurationError(f'{path} has no LundReweighter "{name}"{suggestion(name, steps)}')
    if not name and len(steps) > 1:
        raise ConfigurationError(f"{path} has the LundReweighters {', '.join(steps)}; choose one with --name")
    name = name or next(iter(steps))
    toys = raw.TOYS.values() if steps[name]["properties"]["toys"] else ()
    for field in (*raw.REQUIRED, *toys):
        if f"{name}_{field}" not in steps[name]["branches"]:
            raise ConfigurationError(f"the job of {path} dropped the branch {name}_{field}, which the weights need")
    return name
