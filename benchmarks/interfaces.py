"""The job of options/lund.py through each interface, on inputs of each shape, beside hand-written jobs."""

from __future__ import annotations

import sys
from pathlib import Path

import numpy as np

from benchmarks import inputs
from benchmarks.common import HERE, built, judged, print_table, run_job, seconds_inside

_PARTICLES = 4_000_000


def _row(name: str, file: inputs.Input, made: inputs.Inputs, program: Path) -> list[str]:
    paths = [made.tiny.path, file.path]
    handwritten: list[str | Path] = [sys.executable, HERE / "handwritten.py", "simulated", "Events"]
    seconds = [
        [run_job("lund", path, made.output).loop_seconds for path in paths],
        seconds_inside([sys.executable, "-m", "benchmarks.applied", made.other_output], paths),
        seconds_inside([program, "lundframe", made.other_output], paths),
        seconds_inside([*handwritten, made.other_output], paths),
        seconds_inside([program, "handwritten", made.other_output], paths),
        seconds_inside([program, "copy", made.other_output], paths),
    ]
    costs = 1e6 * np.diff(seconds).ravel() / (file.jets - made.tiny.jets)
    # Where reading and writing dominate, coming within 1.5 times of them is enough.
    ours, theirs, floor = max(costs[:3]), min(costs[3:5]), costs[5]
    ratio = judged(theirs / ours, 0 if ours <= 1.5 * floor else 3)
    return [name, *(f"{cost:,.1f}" for cost in costs), ratio, f"{ours / floor:.2f}"]


def main(samples: Path) -> None:
    program = built("job")
    with inputs.made_in(samples) as made:
        shapes = {"dijets": made.whole.times(6), "one entry in 20 with a jet": made.sparse(20).times(2)}
        shapes |= {f"{size} particles, one jet an entry": made.of_size(size, _PARTICLES) for size in inputs.SIZES}
        print_table(
            [
                "µs a jet",
                "Command",
                "`apply`",
                "C++",
                "By hand, PyROOT",
                "By hand, C++",
                "Only reading and writing",
                "Their best over our worst",
                "Our worst over that floor",
            ],
            (_row(name, file, made, program) for name, file in shapes.items()),
        )
