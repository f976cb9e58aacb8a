"""The cost of a job in a fork of this process, where the start-up and its scatter are small."""

from __future__ import annotations

import ctypes
import resource
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

import lundframe
from lundframe.backend import subprocesses
from lundframe.chain.algorithm import preload
from lundframe.files import opening
from lundframe.run import runner
from lundframe.run.slices import Slice

T = TypeVar("T")

#: Each time is the best of this many.
TURNS = 2


def warm_up() -> None:
    """Every fork then has the framework and the algorithms compiled."""
    opening.warm_up()
    preload(["LundDeclusterer", "JetFinder"])


def cpu_seconds(action: Callable[[], object]) -> float:
    """Those of this process and of the processes that the action starts."""

    def seconds() -> float:
        used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(each.ru_utime + each.ru_stime for each in used)

    start = seconds()
    action()
    return seconds() - start


def return_free_memory() -> None:
    """What this process has freed would otherwise be used again, and hide a job's growth."""
    ctypes.CDLL(None).malloc_trim(0)


def forked(action: Callable[..., T], *arguments: object) -> T:
    return subprocesses.in_subprocess(subprocesses.Task(partial(action, *arguments), lundframe.LundframeError))


def growth(paths: Sequence[Path], output: Path, reader: dict[str, Any], **settings: Any) -> tuple[float, float]:
    """The CPU seconds and the peak memory in MB that the Lund planes of the second input take beyond the first's."""

    def run(path: Path) -> None:
        lund = lundframe.LundDeclusterer("Lund", lundframe.Jets("LundJet", **reader))
        job, inputs = lundframe.Job(chain=[lund], inputs=path, output=output, **settings).checked()
        with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
            runner.run(job, [Slice(each) for each in inputs], scratch)

    def cost(path: Path) -> tuple[float, float]:
        return cpu_seconds(partial(run, path)), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024

    return_free_memory()
    small, large = np.min([[forked(cost, path) for path in paths] for _ in range(TURNS)], axis=0)
    return large[0] - small[0], large[1] - small[1]
