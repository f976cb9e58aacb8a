"""The kernels against FastJet's fastest strategy, both compiled. kernels.cpp does the timing."""

from __future__ import annotations

import subprocess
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
    build = CHECKOUT / "build" / "benchmarks"
    for step in (["--fresh", "-S", str(HERE), "-B", str(build)], ["--build", str(build), "--parallel", "2"]):
        subprocess.run(["cmake", *step], check=True, stdout=subprocess.DEVNULL)
    rows = []
    for line in measure(build / "kernels", dijets(samples)).printed.splitlines():
        case, particles, ours, theirs, peer = line.split(";")
        description, target = _CASES[case]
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
