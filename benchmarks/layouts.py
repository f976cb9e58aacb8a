"""Each layout of tests/support, against a hand-written job on the same file: CPU time and memory per further jet."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import awkward as ak
import numpy as np
import uproot

import lundframe
from benchmarks import handwritten
from benchmarks.common import judged, print_table
from benchmarks.forked_jobs import TURNS, cpu_seconds, forked, growth, warm_up
from benchmarks.inputs import shipped_entries
from lundframe.backend import interpreter
from support import files, structures

_ENTRIES = (2_000, 20_000)

_LAYOUTS = {
    **{name: structures.Structure(write) for name, write in files.WRITERS.items()},
    **structures.RECOGNIZED,
    "delphes_particles": structures.Structure(structures.delphes_particles),
    **{
        f"list_{way}": structures.Structure(partial(structures.lists, ways=way), values | {"jet_pt": "jet_pt"})
        for way, values in structures.LISTS.items()
    },
    **structures.SEVERAL_TREES,
}


def _peer_seconds(name: str, paths: Sequence[Path], output: Path) -> list[list[float]]:
    """For each turn, the CPU seconds on each path. It needs the dictionaries that lundframe does without."""
    files.load_objects(interpreter.root(), output.parent)
    _run_peer(name, paths[0], output)  # which compiles its expressions
    return [[cpu_seconds(partial(_run_peer, name, path, output)) for path in paths] for _ in range(TURNS)]


def _row(name: str, sizes: Sequence[ak.Array], folder: Path) -> list[str]:
    structure, paths = _LAYOUTS[name], [folder / "small.root", folder / "large.root"]
    for path, content in zip(paths, sizes, strict=True):
        structure.write(path, content)
    our_time, megabytes = growth(paths, folder / "ours.root", structure.reader, **structure.job)
    small, large = np.min(forked(_peer_seconds, name, paths, folder / "peer.root"), axis=0)
    with uproot.open(folder / "peer.root") as file:
        expected = file["lund/Lund_kt"].array()
        jets = ak.count(file["lund/LundJet_pt"].array())
    found = ak.flatten(lundframe.read(folder / "ours.root").Lund.kt, axis=None)
    np.testing.assert_allclose(found, ak.flatten(expected), rtol=1e-3, atol=1e-6)

    further = jets * (1 - _ENTRIES[0] / _ENTRIES[1])
    times = (f"{1e6 * seconds / further:.1f}" for seconds in (our_time, large - small))
    return [name, *times, judged((large - small) / our_time, 3), f"{megabytes:.0f}"]


def _run_peer(name: str, path: Path, output: Path) -> None:
    root = interpreter.root()
    with handwritten.opened(root, name, str(path)) as frame:
        handwritten.run(root, frame, name, str(output))


def _rows(folder: Path) -> Iterator[list[str]]:
    sizes = [shipped_entries(count) for count in _ENTRIES]
    warm_up()
    handwritten.load(interpreter.root())
    for name in _LAYOUTS:
        yield _row(name, sizes, folder)


def main(samples: Path) -> None:
    heads = ["Layout", "lundframe, CPU µs per jet", "Hand-written", "Hand-written over lundframe", "Growth, MB"]
    with tempfile.TemporaryDirectory(dir=samples) as folder:
        print_table(heads, _rows(Path(folder)))
