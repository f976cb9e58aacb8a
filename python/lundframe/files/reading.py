"""Reads an output with uproot, so that no ROOT is needed."""

from __future__ import annotations

import fnmatch
import os
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import awkward as ak
import cramjam
import uproot

from lundframe.errors import ConfigurationError, InputError, blamed_on, suggestion
from lundframe.files import formats, records
from lundframe.files.inputs import is_url
from lundframe.files.jet_rows import rows_by_jet


@dataclass(frozen=True)
class Metadata:
    #: The configuration and versions of each job that went into the file.
    jobs: list[formats.Record]
    #: The counts of all those jobs together, by "Step.counter".
    counts: dict[str, float]


def read_metadata(path: str | os.PathLike[str]) -> Metadata:
    with opened(path) as (file, jobs):
        counts = file[formats.COUNTS]
        return Metadata(jobs, dict(zip(counts.axis().labels(), counts.values().tolist(), strict=False)))


def read(
    path: str | os.PathLike[str], entry_start: int | None = None, entry_stop: int | None = None, *, variation: str = ""
) -> ak.Array:
    """A record for each event, with a field for each table and for each branch outside one.

    A table with a `jetIdx` gets a list for each jet: `events.Lund.kt[event, jet, emission]`. With `variation`, the
    events and their values are those under that variation, and a branch that it changes is there only if the job wrote
    its varied values.

    It warns if `hadd` has joined jobs whose algorithms differ, or that have read the same events.
    """
    with opened(path) as (file, jobs):
        with blamed_on(path):
            tree = tree_in(file, jobs)
        if mismatch := records.mismatch_within(jobs):
            warnings.warn(f"{path} joins jobs that do not belong together: {mismatch}", stacklevel=2)
        branches = {
            name: tree[stored].array(entry_start=entry_start, entry_stop=entry_stop, array_cache=None)
            for name, stored in stored_names(tree.keys(), jobs[0], variation).items()
        }
    if (passes := branches.pop(formats.PASSES, None)) is not None:
        branches = {name: ak.to_packed(values[passes]) for name, values in branches.items()}

    steps = jobs[0]["chain"]
    jet_counts = {
        step["jets"]: ak.num(branches[step["jet_branch"]]) for step in steps if step["jet_branch"] in branches
    }
    members = {"Input": [name for name in branches if name.startswith("Input_")]}
    members |= {step["name"]: [name for name in step["branches"] if name in branches] for step in steps}
    tables = {
        table: _zipped({name.removeprefix(f"{table}_"): branches.pop(name) for name in names})
        for table, names in members.items()
        if names
    }
    for step in steps:
        rows = tables.get(step["name"])
        if rows is not None and "jetIdx" in rows.fields and rows.ndim == 2:
            tables[step["name"]] = _by_jet(rows, jet_counts.get(step["jets"]))
    return ak.zip(branches | tables, depth_limit=1)


def tree_in(file: Any, jobs: Sequence[formats.Record]) -> Any:
    """The tree of an open output. It is refused if `hadd` has joined jobs of which some lack a branch of the first."""
    if formats.TREE not in file:
        raise InputError(f"it has no tree {formats.TREE}: its job dropped every branch")
    tree = file[formats.TREE]
    expected = _branches_of(jobs[0]).intersection(tree.keys()) if len(jobs) > 1 else set()
    for job in jobs[1:]:
        if missing := expected - _branches_of(job):
            raise InputError(
                f"only some of its jobs have written the branch {min(missing)}, so hadd has lost the events of the "
                "others, or made up their values; read those outputs separately"
            )
    return tree


def _branches_of(job: formats.Record) -> set[str]:
    """The branches that a job may have written. A Define has a branch of its own name."""
    names = {*job["copy"], *(name for step in job["chain"] for name in (step["name"], *step["branches"]))}
    names |= {formats.varied_name(name, key) for key, varied in job["varied_branches"].items() for name in varied}
    return names.difference(*(fnmatch.filter(names, pattern) for pattern in job["drop"]))


def stored_names(branches: Sequence[str], record: formats.Record, variation: str = "") -> dict[str, str]:
    """For each of a tree's nominal branches, the branch that has its values under a variation, or nominally."""
    varied = record["varied_branches"]
    copies = {formats.varied_name(branch, name) for name, changed in varied.items() for branch in changed}
    if variation and variation not in varied:
        raise ConfigurationError(
            f'the job wrote no branches for a variation "{variation}"{suggestion(variation, varied)}'
        )
    changed = varied.get(variation, [])
    names = {name: name for name in branches if name not in copies}
    names |= {name: formats.varied_name(name, variation) for name in changed}
    return {name: stored for name, stored in names.items() if stored in branches}


@contextmanager
def opened_root(path: str | os.PathLike[str]) -> Iterator[Any]:
    try:
        with uproot.open(os.fspath(path) if is_url(os.fspath(path)) else Path(path), object_cache=None) as file:
            yield file
    except (zlib.error, cramjam.DecompressionError) as error:
        raise InputError(f"{path} is corrupt: {error}") from None
    except (OSError, ValueError, uproot.DeserializationError) as error:
        reason = " ".join(str(error).split())
        if "expected Chunk of length" in reason:  # uproot has no class for reading past the end
            reason = "it is empty or truncated"
        raise InputError(f"{path} cannot be read: {reason}") from None


def objects_in(path: str | os.PathLike[str]) -> list[str]:
    with opened_root(path) as file:
        return list(file.keys(recursive=False, cycle=False))


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[tuple[Any, list[formats.Record]]]:
    """Opens a job's output, and gives the record of each job in it too."""
    with opened_root(path) as file:
        yield file, formats.job_records(texts_in(file, formats.JOB_RECORD), path)


def texts_in(file: Any, record: str) -> list[str]:
    """The text that each job in an open file has recorded under this name."""
    return list(file[record]["text"].array().tolist()) if record in file else []


def _zipped(fields: dict[str, ak.Array]) -> ak.Array:
    """The result has rows if the branches have one length in every event; a user's algorithm need not keep to that."""
    first, *others = fields.values()
    aligned = all(
        field.ndim == first.ndim and (first.ndim == 1 or ak.all(ak.num(field) == ak.num(first))) for field in others
    )
    return ak.zip(fields, depth_limit=None if aligned else 1)


def _by_jet(rows: ak.Array, jets: ak.Array | None) -> ak.Array:
    flat, known = ak.flatten(rows), None if jets is None else ak.to_numpy(jets)
    per_event, per_jet, order = rows_by_jet(ak.to_numpy(flat.jetIdx), ak.to_numpy(ak.num(rows)), known)
    return ak.unflatten(ak.unflatten(flat if order is None else flat[order], per_jet), per_event)
