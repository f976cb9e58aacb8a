"""Reads an output with uproot, so that no ROOT is needed."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import awkward as ak
import cramjam
import numpy as np
import uproot

from lundframe.errors import InputError
from lundframe.files import formats
from lundframe.files.inputs import is_url


@dataclass(frozen=True)
class Metadata:
    #: The configuration and versions of each job that went into the file.
    jobs: list[dict[str, Any]]
    #: The counts of all those jobs together, by "Step.counter".
    counts: dict[str, float]


def read_metadata(path: str | os.PathLike[str]) -> Metadata:
    with opened(path) as (file, jobs):
        counts = file[formats.COUNTS]
        return Metadata(jobs, dict(zip(counts.axis().labels(), counts.values().tolist(), strict=False)))


def read(path: str | os.PathLike[str], entry_start: int | None = None, entry_stop: int | None = None) -> ak.Array:
    """A record for each entry, with a field for each table and for each branch outside one.

    A table with a `jetIdx` gets a list for each jet: `events.Lund.kt[entry, jet, emission]`.
    """
    with opened(path) as (file, jobs):
        if formats.TREE not in file:
            raise InputError(f"{path} has no tree {formats.TREE}: its job dropped every branch")
        tree = file[formats.TREE]
        stored = tree.keys()
        branches = {
            name: tree[name].array(entry_start=entry_start, entry_stop=entry_stop, array_cache=None) for name in stored
        }
    chain = {component["name"]: component for component in jobs[0]["chain"]}
    names = {"Input": [name for name in branches if name.startswith("Input_")]}
    names |= {name: component["branches"] for name, component in chain.items()}

    tables = {}
    for table, members in names.items():
        if fields := {member.removeprefix(f"{table}_"): branches.pop(member) for member in members}:
            tables[table] = _zipped(fields)
    for table, rows in tables.items():
        if "jetIdx" in rows.fields and rows.ndim == 2:
            jets = tables.get(_jet_table(table, chain, tables))
            tables[table] = _by_jet(rows, None if jets is None else ak.num(jets))
    return ak.zip(branches | tables, depth_limit=1)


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
def opened(path: str | os.PathLike[str]) -> Iterator[tuple[Any, list[dict[str, Any]]]]:
    """A job's output, and the record of each job in it."""
    with opened_root(path) as file:
        texts = file[formats.JOB_RECORD]["text"].array().tolist() if formats.JOB_RECORD in file else []
        yield file, formats.job_records(texts, path)


def _zipped(fields: dict[str, ak.Array]) -> ak.Array:
    """Rows, if the branches have one length in every entry; a user's algorithm need not keep to that."""
    first, *others = fields.values()
    aligned = all(
        field.ndim == first.ndim and (first.ndim == 1 or ak.all(ak.num(field) == ak.num(first))) for field in others
    )
    return ak.zip(fields, depth_limit=None if aligned else 1)


def _jet_table(table: str, chain: dict[str, Any], tables: dict[str, ak.Array]) -> str:
    """The nearest written table upstream that has a row for each jet."""
    while inputs := chain[table]["inputs"]:
        table = inputs[0]
        if table not in chain:
            break
        if table in tables and tables[table].ndim == 2 and "jetIdx" not in tables[table].fields:
            return table
        if chain[table]["type"] in ("JetSelection", "JetFinder", "ConeConstituents"):
            break  # the tables before it have other rows
    return ""


def _by_jet(rows: ak.Array, jets: ak.Array | None) -> ak.Array:
    """Without the number of jets in each entry, the last one with a row ends it."""
    counts = ak.to_numpy(ak.fill_none(ak.max(rows.jetIdx, axis=1), -1) + 1 if jets is None else jets).astype(np.int64)
    jet_of_row = np.repeat(np.cumsum(counts) - counts, ak.to_numpy(ak.num(rows))) + ak.to_numpy(ak.flatten(rows.jetIdx))
    in_order = ak.flatten(rows)
    if np.any(jet_of_row[1:] < jet_of_row[:-1]):
        in_order = in_order[np.argsort(jet_of_row, kind="stable")]
    return ak.unflatten(ak.unflatten(in_order, np.bincount(jet_of_row, minlength=counts.sum())), counts)
