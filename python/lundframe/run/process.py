"""Takes a job to the fresh process in which it is prepared and run."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from lundframe.backend import fresh_process
from lundframe.chain import algorithm
from lundframe.files import opening

if TYPE_CHECKING:
    from lundframe.job import Job

T = TypeVar("T")


def in_fresh_process(function: Callable[..., T], job: Job, *arguments: Any) -> T:
    """Returns `function(job, *arguments)`."""
    preload = partial(_preload, algorithm.builtin_names(job.components()))
    declare = partial(job.declarations.compile, from_copies=False)
    return fresh_process.call(partial(function, job, *arguments), preload, declare)


def _preload(names: list[str]) -> None:
    algorithm.preload(names)
    opening.warm_up()
