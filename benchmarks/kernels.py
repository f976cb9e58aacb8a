"""The kernels against FastJet's fastest strategy, both compiled. kernels.cpp does the timing."""

from __future__ import annotations

import subprocess
from collections.abc import Mapping
from pathlib import Path

from benchmarks.common import CHECKOUT, HERE, dijets, judged, measure, print_table

# For each comparison: its description, and the ratio to reach.
_CASES = {
    "detector": ("primary plane, 2 TeV dijets at detector level", 5),
    "small": ("primary plane, those with 18 to 29 particles", 4),
    "large": ("primary plane, particle level with 85 to 115", 4),
    "resized": ("primary plane, jets cut down or piled up", 1),
    "generator": ("primary plane, against contrib", 5),
    "chain": ("SPRA1, primary plane and score", 4),
}


def main(samples: Path) -> None:
    print_comparisons(built("kernels"), dijets(samples), _CASES)


def built(program: str) -> Path:
    build = CHECKOUT / "build" / "benchmarks"
    configure = ["--fresh", "-S", str(HERE), "-B", str(build)]
    for step in (configure, ["--build", str(build), "--parallel", "2", "--target", program]):
        subprocess.run(["cmake", *step], check=True, stdout=subprocess.DEVNULL)
    return build / program


def print_comparisons(program: Path, sample: Path, cases: Mapping[str, tuple[str, float]]) -> None:
    """Runs a program that uses timing.h."""
    rows = []
    for line in measure(program, sample).printed.splitlines():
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
    print_table(["Work", "Particles", "lundframe, µs a jet", "FastJet, µs a jet", "Its fastest way", "Ratio"], rows)
