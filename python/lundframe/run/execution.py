"""Runs a prepared job in pieces, which are joined in the order of the inputs."""

from __future__ import annotations

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from lundframe.backend import subprocesses
from lundframe.errors import blamed_on
from lundframe.files import formats, output
from lundframe.files.opening import Input
from lundframe.progress import Progress
from lundframe.run import provenance
from lundframe.run.plan import Counts, Outcome, Piece
from lundframe.run.preparation import Prepared
from lundframe.run.summary import Summary

# With this many jets, a file's counts are reviewed on their own, so that good files cannot hide a bad one.
_JETS_TO_JUDGE_A_FILE = 20

#: Runs the pieces in any order, and yields each one's position and outcome. It reports the entries done as it goes.
Engine = Callable[[Callable[[int], None]], Iterable[tuple[int, Outcome]]]


def file_name(position: int) -> str:
    """Where in the job's folder an engine leaves a piece."""
    return f"piece{position}"


def execute(job: Prepared, folder: str, processes: int) -> Summary:
    """On this machine."""
    pieces = split(job, processes)
    done = subprocesses.shared_counters(len(pieces))
    tasks = [job.plan.task(piece, folder, file_name(position), done[position]) for position, piece in enumerate(pieces)]
    if len(pieces) > processes:
        rehearse(job, pieces[0].input, folder)
    return conduct(
        job,
        pieces,
        folder,
        lambda report: subprocesses.in_parallel(tasks, processes, lambda: report(sum(count.value for count in done))),
    )


def rehearse(job: Prepared, file: Input, folder: str) -> None:
    """RDataFrame compiles expressions as a loop starts. After an empty one here, the workers inherit most of that."""
    job.plan.task(Piece(file, 0, 0), folder, "rehearsal").run()


def split(job: Prepared, processes: int, largest: float = math.inf) -> list[Piece]:
    """A piece for each file with entries, and several for one that is more than a process's share, or `largest`."""
    ranges = [job.entries_of(file) for file in job.files]
    share = min(max(math.ceil(sum(map(len, ranges)) / processes), 1), largest)
    pieces = []
    for file, entries in zip(job.files, ranges, strict=True):
        parts = math.ceil(len(entries) / share)
        edges = [entries.start + len(entries) * part // parts for part in range(parts + 1)] if parts else []
        pieces += [Piece(file, begin, end) for begin, end in pairwise(edges)]
    # An empty piece gives the output its branches. A batch job may have no file that could.
    return pieces or [Piece(file, 0, 0) for file in job.files if file.columns == job.decisions.reference.columns][:1]


def conduct(job: Prepared, pieces: Sequence[Piece], folder: str, engine: Engine) -> Summary:
    """Checks each piece as it ends, and publishes the output when all have."""
    counts: dict[int, Counts] = {}
    expected = Counter(piece.input.path for piece in pieces)
    by_file = defaultdict(list)

    start = time.perf_counter()
    with Progress(sum(piece.end - piece.begin for piece in pieces), "entries") as progress:
        for position, outcome in engine(progress.update):
            counts[position], file = outcome.counts, pieces[position].input
            by_file[file.path].append(outcome.counts)
            with blamed_on(file):
                job.require_same_branches(outcome.branches)
                if len(by_file[file.path]) == expected[file.path]:
                    _review_if_telling(job, added(by_file.pop(file.path)))
    seconds = time.perf_counter() - start

    total = added(counts[position] for position in range(len(pieces)))
    if not job.part:  # a submission's total is reviewed as it is merged
        job.plan.review(total)
    names = [file_name(position) for position in range(len(pieces))]
    records = job.plan.records() | {formats.JOB_RECORD: provenance.record(job)}
    output.publish(folder, names, records, job.output, keep=False)
    return summarize(job, total, seconds)


def summarize(job: Prepared, counts: Counts, seconds: float) -> Summary:
    filters = [str(step.name) for step in job.plan.steps if step.is_filter]
    return Summary(
        job.output, bool(job.branches), counts, job.plan.meanings(), filters, job.plan.context.skipped, seconds
    )


def added(parts: Iterable[Counts]) -> Counts:
    total: Counts = defaultdict(float)
    for part in parts:
        for name, count in part.items():
            total[name] += count
    return dict(total)


def _review_if_telling(job: Prepared, counts: Counts) -> None:
    if all(count >= _JETS_TO_JUDGE_A_FILE for name, count in counts.items() if name.endswith(".jets")):
        job.plan.review(counts)
