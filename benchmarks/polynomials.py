"""EnergyFlowPolynomials on arrays against PyPI's energyflow, in CPU time on one thread."""

from __future__ import annotations

import time
from pathlib import Path

import awkward as ak
import energyflow
import numpy as np

import lundframe
from benchmarks.common import judged, print_table
from lundframe import EnergyFlowPolynomials, Jets

#: The degree, the particles of each jet, and the number of jets that lundframe and energyflow get.
_CASES = [
    (4, 50, 5000, 100),
    (5, 50, 3000, 50),
    (6, 50, 500, 10),
    (7, 50, 300, 4),
    (4, 20, 5000, 100),
    (4, 150, 1000, 30),
    (5, 150, 300, 10),
    (4, 500, 50, 2),
    (4, 1000, 6, 1),
]


def main(samples: Path) -> None:
    random, rows = np.random.default_rng(1), []
    for degree, size, many, few in _CASES:
        pt, y, phi = random.exponential(10, (many, size)), *random.normal(0, 0.2, (2, many, size))
        jets = ak.from_regular(ak.zip({"pt": pt, "eta": y, "phi": phi, "mass": 0 * pt}))[:, None]
        step = EnergyFlowPolynomials("Efp", Jets("LundJet"), degree=degree)
        peer = energyflow.EFPSet(f"d<={degree}", measure="hadr", beta=1)
        lundframe.compute(jets[:1], step)

        start = time.process_time()
        table = lundframe.compute(jets, step).Efp
        middle = time.process_time()
        expected = np.array([peer.compute(jet) for jet in np.stack([pt, y, phi], axis=-1)[:few]])
        ours, theirs = (middle - start) / many * 1e6, (time.process_time() - middle) / few * 1e6

        found = np.stack([np.asarray(ak.ravel(table[name][:few])) for name in table.fields], axis=1)
        difference = np.max(abs(np.sort(found) / np.sort(expected) - 1))
        times = [f"{ours:,.0f}", f"{theirs:,.0f}", judged(theirs / ours, 20), f"{difference:.0e}"]
        rows.append([str(degree), str(len(table.fields)), str(size), *times])
    print_table(
        ["Degree", "Polynomials", "Particles", "µs per jet", "energyflow", "Ratio", "Largest relative difference"], rows
    )
