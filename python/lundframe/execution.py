"""Runs a prepared job on this machine: in pieces, which are joined in the order of the inputs."""

from __future__ import annotations

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from lundframe import formats, output, provenance, workers
from lundframe.errors import blamed_on
from lundframe.plan import Counts, Piece
from lundframe.preparation import Prepared
from lundframe.progress import Progress
from lundframe.summary import Summary
from lundframe.survey import Input

# With this many jets, a file's counts are reviewed on their own, so that good files cannot hide a bad one.
_JETS_TO_JUDGE_A_FILE = 20


def execute(job: Prepared, folder: str, processes: int) -> Summary:
    pieces = _split(job.files, processes)
    names = [f"piece{position}" for position in range(len(pieces))]
    tasks = [job.plan.task(piece, folder, name) for piece, name in zip(pieces, names, strict=True)]
    counts: dict[int, Counts] = {}
    positions = defaultdict(list)
    for position, piece in enumerate(pieces):
        positions[piece.input.path].append(position)

    if len(pieces) > processes:
        # RDataFrame compiles expressions as a loop starts. After an empty one here, the workers inherit most of that.
        job.plan.task(Piece(pieces[0].input, 0, 0), folder, "rehearsal").run()

    start = time.perf_counter()
    with Progress(sum(piece.end - piece.begin for piece in pieces), "entries") as progress:
        for position, outcome in workers.in_parallel(
            tasks, processes, lambda: progress.update(sum(piece.done.value for piece in pieces))
        ):
            counts[position], file = outcome.counts, pieces[position].input
            with blamed_on(file):
                job.require_same_branches(outcome.branches)
                if all(part in counts for part in positions[file.path]):
                    _review_file(job, _added(counts[part] for part in positions[file.path]))
    seconds = time.perf_counter() - start

    total = _added(counts[position] for position in range(len(pieces)))
    job.plan.review(total)
    output.publish(folder, names, job.plan.records() | {formats.JOB_RECORD: provenance.record(job)}, job.output)
    filters = [str(step.name) for step in job.plan.steps if step.is_filter]
    return Summary(job.output, total, job.plan.meanings(), filters, job.plan.context.skipped, seconds)


def _review_file(job: Prepared, counts: Counts) -> None:
    if all(count >= _JETS_TO_JUDGE_A_FILE for name, count in counts.items() if name.endswith(".jets")):
        job.plan.review(counts)


def _added(parts: Iterable[Counts]) -> Counts:
    total: Counts = defaultdict(float)
    for part in parts:
        for name, count in part.items():
            total[name] += count
    return dict(total)


def _split(files: Sequence[Input], processes: int) -> list[Piece]:
    """A piece for each file with entries, and several for one that is more than a process's share."""
    share = max(math.ceil(sum(file.entries for file in files) / processes), 1)
    pieces = []
    for file in files:
        parts = math.ceil(file.entries / share)
        edges = [file.entries * part // parts for part in range(parts + 1)] if parts else []
        pieces += [Piece(file, begin, end) for begin, end in pairwise(edges)]
    return pieces or [Piece(files[0], 0, 0)]
