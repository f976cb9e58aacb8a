"""The peers of a job on a file that is not ROOT's: its library alone, and that library with FastJet in compiled C++.

    python -m benchmarks.handwritten_formats INPUT OUTPUT

Prints the seconds of CPU time that each took, and the number of emissions. The second writes the branches of
options/lund.py, as handwritten.py does.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import h5py
import hdf5plugin  # noqa: F401
import numpy as np
import pyarrow.parquet as pq
import pyhepmc

from benchmarks.handwritten import BRANCHES, load

_BATCH = 2000

_CPP = """
enum Form { cartesian, polarInMev, massless, wholeEvent };

PseudoJet particle(int form, const double* p) {
  if (form == polarInMev) return withEnergy(p[0] * 1e-3, p[1], p[2], p[3] * 1e-3);
  return form == massless ? withMass(p[0], p[1], p[2], 0) : PseudoJet(p[0], p[1], p[2], p[3]);
}

struct Output {
  TFile file;
  TTree tree{"lund", ""};
  Branches all;
  long long id = 1, entry = 0;
  double weight = 1;

  Output(const char* path) : file(path, "RECREATE", "", 501) {
    tree.Branch("Input_file", &id), tree.Branch("Input_entry", &entry), tree.Branch("Input_weight", &weight);
    BOOK_BRANCHES
  }
};

long emissions(Output& output, int form, const double* rows, const long* counts, long entries) {
  static const fastjet::JetDefinition antikt(fastjet::antikt_algorithm, 0.8);
  long found = 0;
  for (long entry = 0; entry < entries; ++entry) {
    Jets jets(1);
    for (long i = 0; i < counts[entry]; ++i, rows += 4)
      if (rows[0] != 0) jets[0].push_back(particle(form, rows));
    if (form == wholeEvent) {
      const fastjet::ClusterSequence sequence(jets[0], antikt);
      jets.clear();
      for (const PseudoJet& jet : sorted_by_pt(sequence.inclusive_jets(20))) jets.push_back(jet.constituents());
    }
    output.all = decluster(jets);
    output.tree.Fill(), ++output.entry;
    found += output.all.Lund_kt.size();
  }
  return found;
}
"""
_CARTESIAN, _POLAR_IN_MEV, _MASSLESS, _WHOLE_EVENT = range(4)

#: The four components of a batch's particles, and the number of particles in each entry unless they are padded.
Batches = Iterator[tuple[list[Any], Any]]


def _top_reference(path: str) -> Batches:
    with h5py.File(path) as file:
        for start in range(0, len(table := file["table/table"]), _BATCH):
            block = table[start : start + _BATCH]["values_block_0"]
            yield [block[:, first:800:4] for first in (1, 2, 3, 0)], None


def _atlas_top(path: str) -> Batches:
    with h5py.File(path) as file:
        datasets = [file[f"fjet_clus_{name}"] for name in ("pt", "eta", "phi", "E")]
        for start in range(0, len(datasets[0]), step := datasets[0].chunks[0]):
            yield [dataset[start : start + step] for dataset in datasets], None


def _jetclass(path: str) -> Batches:
    names = [f"part_{name}" for name in ("px", "py", "pz", "energy")]
    for batch in pq.ParquetFile(path).iter_batches(_BATCH, columns=names, use_threads=False):
        yield [column.flatten().to_numpy() for column in batch.columns], batch.column(0).value_lengths().to_numpy()


def _energyflow(path: str) -> Batches:
    with np.load(path) as file:
        yield list(np.moveaxis(file["X"], -1, 0)), None


def _hepmc(path: str) -> Batches:
    with pyhepmc.open(path) as file:
        for event in file:
            particles = event.numpy.particles
            final = particles.status == 1
            yield [getattr(particles, name)[final] for name in ("px", "py", "pz", "e")], [final.sum()]


_READERS: dict[str, tuple[Callable[[str], Batches], int]] = {
    "top_reference": (_top_reference, _CARTESIAN),
    "atlas_top": (_atlas_top, _POLAR_IN_MEV),
    "jetclass": (_jetclass, _CARTESIAN),
    "energyflow": (_energyflow, _MASSLESS),
    "events": (_hepmc, _WHOLE_EVENT),
}


def main(path: str, output_path: str) -> None:
    os.environ.update(CPPYY_API_PATH="none")
    import ROOT

    load(ROOT)
    code = _CPP.replace("BOOK_BRANCHES", "".join(f'tree.Branch("{name}", &all.{name});' for name in BRANCHES))
    ROOT.gInterpreter.Declare(f"#pragma cling optimize(2)\nnamespace handwritten {{{code}}}")
    output = ROOT.handwritten.Output(output_path)
    read, form = _READERS[Path(path).name.partition(".")[0]]

    def emissions(components: list[Any], counts: Any) -> int:
        counts = np.full(*components[0].shape) if counts is None else np.array(counts, np.int64)
        rows = np.stack(components, axis=-1, dtype=np.float64).ravel()
        return int(ROOT.handwritten.emissions(output, form, rows, counts, len(counts)))

    emissions(*next(read(path)))  # which compiles the C++, and has the library load all that it needs
    start = time.process_time()
    for _ in read(path):
        pass
    middle = time.process_time()
    found = sum(emissions(*batch) for batch in read(path))
    output.file.Write()
    print(middle - start, time.process_time() - middle, found)


if __name__ == "__main__":
    main(*sys.argv[1:])
