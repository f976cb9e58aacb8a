"""Writes the emissions of each jet as padded arrays, for OmniFold."""

from __future__ import annotations

import shutil
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from lundframe.errors import ConfigurationError, blamed_on
from lundframe.files import formats, output, reading, records
from lundframe.measurement import places
from lundframe.measurement.sums import Sums

#: z comes first since it is never 0, which OmniFold takes for padding.
FEATURES = ("z", "ln(1/delta)", "ln(kt)", "psi")

_MOST_EMISSIONS = 1000
_ENTRIES_AT_ONCE = 5000


def write(sources: places.Sources, path: Path, emissions: int, may_differ: Collection[str] = ()) -> None:
    """Writes a row for each jet that is in the bins of pt at either level, with its first primary emissions."""
    if not 1 <= emissions <= _MOST_EMISSIONS:
        raise ConfigurationError(f"--emissions is {emissions}, but must be from 1 to {_MOST_EMISSIONS}")
    name, histogram = places.resolve(sources)[0]
    is_simulated = places.has_response(name, histogram)
    sums = Sums(sources, response=is_simulated, may_differ=may_differ)
    if not sums.added(["jet_response" if is_simulated else "jet_measured"])[0].any():
        raise ConfigurationError(f"{name} has no jets in the bins{' at both levels' * is_simulated}")
    results = {result.label: result for result in sums.results}
    parts = (_parts(result, sums.scales[file], emissions) for file, result in results.items())
    _save(chain([{"features": np.array(FEATURES)}], *parts), path)


def _parts(result: records.Result, scale: float, emissions: int) -> Iterator[dict[str, NDArray[Any]]]:
    """The arrays of one file, a few thousand entries at a time."""
    steps = records.steps_of(result.record)
    step = steps[result.step]
    *planes, weight, _ = step["inputs"][:3] if step["type"] == "Histograms" else step["inputs"]
    if step["type"] == "Responses":
        planes = [steps[level]["inputs"][0] for level in planes]
    of_rows = ("measuredIdx", "measuredBin", "truthIdx", "truthBin") if len(planes) == 2 else ("bin",)
    needed = [weight, *(f"{result.step}_{field}" for field in of_rows)]
    needed += [f"{table}_{field}" for table in planes for field in ("jetIdx", "z", "delta", "kt", "psi")]
    needed += [f"{table}_depth" for table in planes if steps[table]["properties"].get("planes", "primary") != "primary"]
    with reading.opened(result.label) as (file, jobs):
        with blamed_on(result.label):
            tree = reading.tree_in(file, jobs)
        branches = tree.keys()
        if missing := [branch for branch in needed if branch not in branches]:
            raise ConfigurationError(
                f"{result.label} has no branch {missing[0]}, but OmniFold needs it; run its job so that it is written"
            )
        needed += [formats.PASSES] * (formats.PASSES in branches)
        for start in range(0, tree.num_entries, _ENTRIES_AT_ONCE):
            entries = tree.arrays(needed, entry_start=start, entry_stop=start + _ENTRIES_AT_ONCE, array_cache=None)
            if formats.PASSES in needed:
                entries = entries[entries[formats.PASSES]]
            arrays = _arrays(entries, result.step, planes, weight, emissions)
            yield arrays | {"weight": scale * arrays["weight"]}


def _arrays(entries: ak.Array, rows: str, planes: Sequence[str], weight: str, length: int) -> dict[str, NDArray[Any]]:
    if len(planes) == 2:
        sides = {"reco": f"{rows}_measured", "gen": f"{rows}_truth"}
        levels = {level: (entries[f"{side}Idx"], entries[f"{side}Bin"]) for level, side in sides.items()}
    else:
        levels = {"reco": (ak.local_index(entries[f"{rows}_bin"]), entries[f"{rows}_bin"])}
    kept = np.any([_flat(bins) >= 0 for _, bins in levels.values()], axis=0)
    arrays = {"weight": np.repeat(np.asarray(entries[weight], float), np.asarray(ak.num(levels["reco"][1])))[kept]}
    for (level, (jets, bins)), table in zip(levels.items(), planes, strict=True):
        arrays[f"pass_{level}"] = passes = _flat(bins)[kept] >= 0
        arrays[level] = _padded(entries, table, np.where(passes, _numbered(jets)[kept], -1), length)
    return arrays


def _padded(entries: ak.Array, table: str, jets: NDArray[np.int64], length: int) -> NDArray[np.float32]:
    """The array [jet, emission, feature], for jets as `_numbered` gives them."""
    wanted = _flat(entries[f"{table}_kt"]) > 0
    if f"{table}_depth" in entries.fields:
        wanted &= _flat(entries[f"{table}_depth"]) == 0
    z, delta, kt, psi = (_flat(entries[f"{table}_{field}"])[wanted] for field in ("z", "delta", "kt", "psi"))
    owners = _numbered(entries[f"{table}_jetIdx"])[wanted]
    positions = np.searchsorted(owners, jets)[:, None] + np.arange(length)
    filled = positions < np.searchsorted(owners, jets, side="right")[:, None]
    padded = np.zeros((len(jets), length, len(FEATURES)), np.float32)
    padded[filled] = np.column_stack([z, -np.log(delta), np.log(kt), psi])[positions[filled]]
    return padded


def _numbered(jets: ak.Array) -> NDArray[np.int64]:
    """Turns jets' rows in their entries into numbers that rise from jet to jet and from entry to entry."""
    entries = np.repeat(np.arange(len(jets), dtype=np.int64), np.asarray(ak.num(jets)))
    return np.asarray((entries << 32) + _flat(jets))


def _flat(lists: ak.Array) -> NDArray[Any]:
    return np.asarray(ak.flatten(lists))


def _save(parts: Iterable[Mapping[str, NDArray[Any]]], path: Path) -> None:
    """Joins the parts of each array in an .npz file. They wait on disk, since an array's header has its length."""
    headers: dict[str, dict[str, Any]] = {}
    lengths: Counter[str] = Counter()
    with output.completed(path) as partial:
        for part in parts:
            for name, values in part.items():
                lengths[name] += len(values)
                headers[name] = npy.header_data_from_array_1_0(values) | {"shape": (lengths[name], *values.shape[1:])}
                with Path(f"{partial}.{name}").open("ab") as waiting:
                    waiting.write(values.tobytes())
        with zipfile.ZipFile(partial, "w") as file:  # compressing would take longer than all the rest
            for name, header in headers.items():
                with (
                    file.open(f"{name}.npy", "w", force_zip64=True) as member,
                    Path(f"{partial}.{name}").open("rb") as waiting,
                ):
                    npy.write_array_header_1_0(member, header)
                    shutil.copyfileobj(waiting, member, 1 << 20)
                Path(f"{partial}.{name}").unlink()
