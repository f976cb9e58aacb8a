"""The names and the version of what an output file holds."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import Any

from lundframe.errors import InputError

FORMAT_VERSION = 1

TREE = "lund"
#: A tree with one JSON text for each job that went into the file.
JOB_RECORD = "lundframe_jobs"
#: A histogram whose bins are labelled "Step.counter".
COUNTS = "lundframe_counts"


def to_json(values: object) -> str:
    """JSON has no infinity, so that is written as text."""
    return json.dumps(json.loads(json.dumps(values), parse_constant=lambda word: str(float(word))))


def job_records(texts: Iterable[str], path: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """From the texts of a file's JOB_RECORD, of which there are none if it has no such tree."""
    jobs = [json.loads(text) for text in texts]
    if not jobs:
        raise InputError(f"{path} is not the output of a job: it has no {JOB_RECORD}")
    for job in jobs:
        require_readable_version(job["format_version"], path)
    return jobs


def require_readable_version(
    version: int, path: str | os.PathLike[str], *, oldest: int = 1, newest: int = FORMAT_VERSION
) -> None:
    found = f"{path} has format version {version}"
    if version > newest:
        raise InputError(f"{found}, but this lundframe reads up to {newest}: upgrade lundframe")
    if version < oldest:
        raise InputError(f"{found}, but this lundframe reads none before {oldest}: make the file again")
