"""Jobs on HepMC, HDF5, Parquet and NPZ files, against their libraries alone and with FastJet, in CPU time."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import awkward as ak
import numpy as np

import lundframe
from benchmarks.common import judged, measure, print_table
from benchmarks.forked_jobs import forked, growth, warm_up
from benchmarks.inputs import shipped_entries
from support import foreign

_GROWTH = 10
_JETS, _EVENTS = 5000, 500


def _data_set(name: str) -> Callable[[Path, int], None]:
    def write(path: Path, times: int) -> None:
        foreign.WRITERS[name](path, shipped_entries(_JETS * times)[:, :1])

    return write


def _events(path: Path, times: int) -> None:
    """HepMC files can be strung together, also when they are compressed."""
    foreign.hepmc(path, shipped_entries(_EVENTS), weight_names=["Up", "Weight", "Down"])
    path.write_bytes(path.read_bytes() * times)


_FILES = {name: _data_set(name) for name in ("top_reference.h5", "atlas_top.h5", "jetclass.parquet", "energyflow.npz")}
_FILES |= dict.fromkeys(("events.hepmc3", "events.hepmc3.gz", "events.hepmc3.zst"), _events)


def _rows(folder: Path) -> Iterator[list[str]]:
    for name, write in _FILES.items():
        paths, output = [folder / size / name for size in ("small", "large")], folder / "out.root"
        for path, times in zip(paths, (1, _GROWTH), strict=True):
            path.parent.mkdir(exist_ok=True)
            forked(write, path, times)
        seconds, megabytes = growth(paths, output, {})
        command = [sys.executable, "-m", "benchmarks.handwritten_formats", str(paths[0]), str(folder / "peer.root")]
        reading, peer, emissions = np.array(measure(*command).printed.split(), float)
        ours, events = seconds / (_GROWTH - 1), lundframe.read(output, 0, _EVENTS if "hepmc" in name else _JETS)
        assert emissions == ak.count(events.Lund.kt), name
        yield [
            name,
            *(f"{1e6 * seconds / len(events):.1f}" for seconds in (ours, peer, reading)),
            # Where reading dominates, coming within 1.5 times of it is enough.
            judged(peer / ours, 0 if ours <= 1.5 * reading else 3),
            f"{ours / reading:.2f}",
            f"{megabytes:.0f}",
        ]
        paths[1].unlink()


def main(samples: Path) -> None:
    warm_up()
    heads = ["File", "lundframe, µs per entry", "Hand-written", "Only reading", "Hand-written over lundframe"]
    with tempfile.TemporaryDirectory(dir=samples) as folder:
        print_table([*heads, "lundframe over reading", "Growth, MB"], _rows(Path(folder)))
