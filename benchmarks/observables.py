"""The observables against FastJet contrib, both compiled. observables.cpp does the timing."""

from __future__ import annotations

from pathlib import Path

from benchmarks.kernels import print_comparisons

_CASES = {
    "mmdt": ("soft drop, β = 0", 5),
    "soft_drop": ("soft drop, β = 0.5", 5),
    "wta_kt": ("N-subjettiness, winner-take-all kt axes", 3),
    "kt": ("N-subjettiness, kt axes", 3),
    "one_pass": ("N-subjettiness, one-pass kt axes", 3),
    "d2_any": ("D2, β = 0.7", 10),
    "d2_one": ("D2, β = 1", 10),
    "d2_two": ("D2, β = 2", 50),
}


def main(samples: Path) -> None:
    print_comparisons("observables", samples, _CASES)
