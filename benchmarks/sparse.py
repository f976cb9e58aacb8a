"""Whole jobs on events that hold little, where reading and writing take most of the time. The times are CPU time."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import inputs
from benchmarks.common import by_hand, job_command, judged, least_cpu_seconds, print_table
from lundframe.files.opening import open_inputs

_TARGET = 2


def _row(name: str, layout: str, small: inputs.Input, large: inputs.Input, made: inputs.Inputs) -> list[str]:
    paths = [small.path, large.path]
    commands = [job_command("lund", path, made.output) for path in paths]
    commands += [by_hand(layout, path, output) for output in (made.other_output, "none") for path in paths]
    seconds = np.array(least_cpu_seconds(commands))
    few, events = (file.entries for file in open_inputs(list(map(str, paths))))
    costs = 1e6 * (seconds[1::2] - seconds[::2]) / (events - few)
    return [name, f"{events:,}", *(f"{cost:.1f}" for cost in costs), judged(costs[1] / costs[0], _TARGET)]


def _rows(made: inputs.Inputs, real: Path | None) -> Iterator[list[str]]:
    if real:
        nano = made.real_nano(real)
        yield _row("real NanoAOD v15, with a jet in one event of three", "cms_v15", nano, nano.times(1000), made)
    for name, large in {
        "a 2 TeV jet in one event of 20": made.sparse(20).times(5),
        "one jet of 5 particles in each event": made.of_size(5, 4_000_000).times(4),
    }.items():
        yield _row(name, "simulated", made.tiny, large, made)


def main(samples: Path) -> None:
    heads = [
        "Input",
        "Events",
        "lundframe, µs per event",
        "Hand-written",
        "Only reading",
        "Hand-written over lundframe",
    ]
    with inputs.made_in(samples) as made:
        print_table(heads, _rows(made, inputs.public_file(inputs.NANO)))
