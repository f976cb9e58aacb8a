"""Shares the inputs out among jobs, by their order alone: no file is opened."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from lundframe.errors import ConfigurationError

MAX_JOBS = 100_000
FILES_PER_JOB = 10


@dataclass(frozen=True)
class Share:
    paths: Sequence[str]
    #: Where jobs share a file: which of how many equal stretches of it this one reads.
    stretch: tuple[int, int] = (0, 1)


def split(paths: Sequence[str], jobs: int | None = None, files_per_job: int | None = None) -> list[Share]:
    """With more jobs than files, each file is cut into stretches of entries."""
    if jobs is None:
        size = FILES_PER_JOB if files_per_job is None else files_per_job
        if size < 1:
            raise ConfigurationError(f"--files-per-job is {size}, but must be at least 1")
        jobs = math.ceil(len(paths) / size)
    if not 1 <= jobs <= MAX_JOBS:
        raise ConfigurationError(f"that makes {jobs:,} jobs, but a submission has from 1 to {MAX_JOBS:,}")
    if jobs <= len(paths):
        return [Share(paths[group.start : group.stop]) for group in _even(len(paths), jobs)]
    return [
        Share([path], (position, len(group)))
        for path, group in zip(paths, _even(jobs, len(paths)), strict=True)
        for position in range(len(group))
    ]


def _even(total: int, groups: int) -> list[range]:
    return [range(*ends) for ends in pairwise(total * group // groups for group in range(groups + 1))]
