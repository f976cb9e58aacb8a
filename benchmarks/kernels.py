"""The kernels against FastJet's fastest strategy, both compiled. kernels.cpp does the timing."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

import awkward as ak

from benchmarks import inputs
from benchmarks.common import built, dijets, judged, measure, print_table

_SIZES = (2, 5, 10, 50, 250, 500, 2000, 5000, 20000)
_ONLY_AVX2 = os.environ.get("LUNDFRAME_VECTOR_BITS") == "256"

# For each comparison: its description, and the ratio to reach.
_CASES = {
    "detector": ("primary plane, 2 TeV dijets at detector level", 6 if _ONLY_AVX2 else 8),
    "small": ("primary plane, those with 18 to 29 particles", 4),
    "large": ("primary plane, particle level with 85 to 115", 4),
    "resized": ("primary plane, resized jets", 1),
    "generator": ("primary plane, against contrib", 5),
    "kt": ("primary plane of a kt tree", 1),
    "antikt": ("primary plane of an anti-kt tree", 1),
    "chain": ("SPRA1, primary plane and score", 4),
    "resized_chain": ("SPRA1, primary plane and score, on resized jets", 1),
}


def main(samples: Path) -> None:
    print_comparisons("kernels", samples, _CASES)


def print_comparisons(program: str, samples: Path, cases: Mapping[str, tuple[str, float]]) -> None:
    """Runs a program that uses timing.h, on the dijets and on jets of each size."""
    with inputs.made_in(samples) as made:
        resized = ak.concatenate([made.resized(size, min(100_000 // size, 10_000)) for size in _SIZES])
        printed = measure(built(program), dijets(samples), made.write("resized", resized).path).printed
    rows = []
    for line in printed.splitlines():
        case, particles, ours, theirs, peer = line.split(";")
        description, target = cases[case]
        rows.append(
            [
                description,
                particles,
                f"{float(ours):,.2f}",
                f"{float(theirs):,.2f}",
                peer,
                judged(float(theirs) / float(ours), target),
            ]
        )
    print_table(["Work", "Particles", "lundframe, µs per jet", "FastJet, µs per jet", "Its fastest way", "Ratio"], rows)
