"""Whole commands: start-up, each further jet, memory and threads."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path

from benchmarks import inputs
from benchmarks.common import HERE, LUNDFRAME, Cost, best_of_three, judged, print_table, run_job

# For each option file: the most that its start-up may take, in hand-written jobs; the least speed-up for a further jet.
_TARGETS = {"lund": (0.75, 3), "tag_w": (0.75, 1), "observables": (1.5, 1)}


def main(samples: Path) -> None:
    with inputs.made_in(samples) as made:
        files = made.tiny, made.whole.times(10), made.whole.times(100)
        by_hand = partial(
            best_of_three, sys.executable, HERE / "handwritten.py", "simulated", "Events", made.other_output
        )
        peer = [by_hand(file.path) for file in files]
        ours = {options: [run_job(options, file.path, made.output) for file in files] for options in _TARGETS}
        threaded = {options: run_job(options, files[2].path, made.output, "--threads=2") for options in ours}
        many = best_of_three(
            *LUNDFRAME, "run", HERE / "options/many.py", "--input", files[0].path, "--output", made.output
        )

    def further(costs: list[Cost]) -> float:
        return 1e6 * (costs[2].seconds - costs[0].seconds) / files[2].jets

    def cells(costs: list[Cost]) -> list[str]:
        return [
            *(f"{c.seconds:.2f}" for c in costs),
            *(f"{c.megabytes:.0f}" for c in costs[1:]),
            f"{further(costs):.1f}",
        ]

    def ratios(options: str) -> list[str]:
        (slowest, least), one, two = _TARGETS[options], ours[options], threaded[options]
        return [
            judged(further(peer) / further(one), least),
            judged(one[0].seconds / peer[0].seconds, slowest, at_most=True),
            judged(one[2].loop_seconds / two.loop_seconds, 1.7),
        ]

    heads = [*(f"{file.jets:,} jets, s" for file in files), *(f"{file.jets:,} jets, MB" for file in files[1:])]
    rows = [[f"options/{options}.py", *cells(costs), *ratios(options)] for options, costs in ours.items()]
    print_table(
        ["Job", *heads, "Each further jet, µs", "Its speed-up", "Start-up over the peer's", "Two threads, in the loop"],
        [["hand-written, with LundGenerator", *cells(peer), "", "", ""], *rows],
    )
    ratio = judged(many.seconds / peer[0].seconds, 1.5, at_most=True)
    print(f"The observables and all taggers in one chain start in {many.seconds:.2f} s: {ratio} times the peer.\n")
