"""Makes a submission's folder from a job."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lundframe.files import output
from lundframe.job import Job
from lundframe.run import preparation
from lundframe.run.batch import bundle, files, scripts, splitting
from lundframe.run.batch.submission import Submission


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
    """The folder appears once the first job has passed a dry run from its archive."""
    path, request = output.checked_new_folder(folder), job.request()
    shares = splitting.split(request.paths, jobs, files_per_job)
    start = scripts.with_this_environment() if setup is None else scripts.with_setup(setup)
    label = Submission.new_label()
    submission = Submission(path, system, len(shares), job.threads, str(request.output), directives, label)
    submission.batch_system.check()
    decisions = preparation.apart(lambda: preparation.decide(request))
    with output.completed(path) as partial:
        partial.mkdir()
        replace(submission, folder=partial).save()
        scripts.write(partial / files.SCRIPT, *start)
        bundle.Bundle(job, label, shares, decisions).write(partial, options)
        bundle.run_here(partial, "--dry-run", f"--input={decisions.reference.path}")
    return replace(submission, folder=Path(folder).expanduser())
