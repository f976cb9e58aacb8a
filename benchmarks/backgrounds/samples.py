"""The simulated events, which are made when they are first needed."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from benchmarks.common import simulated

_ANTIKT = ("--whole-events", "--algorithm=antikt")


@dataclass(frozen=True)
class Samples:
    folder: Path

    def detector_ww(self, pileup: int) -> Path:
        seed = {0: 42, 60: 43, 200: 44}[pileup]
        return simulated(self.folder, "ww", 600, seed, 500, *_ANTIKT, "--radius=0.8", f"--pileup={pileup}")

    def particle_ww(self) -> Path:
        return simulated(self.folder, "ww", 600, 46, 1000, *_ANTIKT, "--radius=0.4", "--level=particle")

    def dijets(self) -> Path:
        return simulated(self.folder, "dijet", 1000, 47, 2000, "--whole-events", "--level=particle")

    def heavy_ion(self) -> Path:
        return simulated(self.folder, "heavy_ion", 12, 45, 2000, "--level=particle")

    def minbias(self) -> Path:
        return simulated(self.folder, "minbias", 600, 48, 2000, "--level=particle")
