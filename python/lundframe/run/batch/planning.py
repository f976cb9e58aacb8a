"""Makes a submission's folder from a job."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from lundframe.errors import ConfigurationError
from lundframe.files import output
from lundframe.run import preparation
from lundframe.run.archive import Contents
from lundframe.run.batch import bundle, scripts
from lundframe.run.batch.submission import Submission
from lundframe.run.process import in_fresh_process
from lundframe.run.slices import Slice, split

if TYPE_CHECKING:
    from lundframe.job import Job

_MAX_JOBS = 100_000
_FILES_PER_JOB = 10


def plan(
    job: Job,
    options: Path,
    folder: str,
    *,
    system: str,
    jobs: int | None,
    files_per_job: int | None,
    setup: str | None,
    directives: Sequence[str],
) -> Submission:
    """Writes the folder, after checking the job on its first input with jets."""
    path, (job, paths) = output.checked_new_folder(folder), job.checked()
    groups = split([Slice(each) for each in paths], _number_of_jobs(len(paths), jobs, files_per_job))
    start = scripts.with_this_environment() if setup is None else scripts.with_setup(setup)
    label = Submission.new_label()
    submission = Submission(path, system, len(groups), job.threads, str(job.output), directives, label)
    submission.batch_system.check()
    reference = in_fresh_process(preparation.find_reference, replace(job, scheduler=None), paths)
    contents = Contents(job, groups, reference, label)
    with bundle.new_folder(path, contents, options, start, [reference.file.path]) as partial:
        replace(submission, folder=partial).save()
    return replace(submission, folder=Path(folder).expanduser())


def _number_of_jobs(inputs: int, jobs: int | None, files_per_job: int | None) -> int:
    if jobs is None:
        size = _FILES_PER_JOB if files_per_job is None else files_per_job
        if size < 1:
            raise ConfigurationError(f"--files-per-job is {size}, but must be at least 1")
        jobs = math.ceil(inputs / size)
    if not 1 <= jobs <= _MAX_JOBS:
        raise ConfigurationError(f"that makes {jobs:,} jobs, but a submission has from 1 to {_MAX_JOBS:,}")
    return jobs
