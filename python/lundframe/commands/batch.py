"""`lundframe submit`, `status`, `resubmit`, `merge` and `bundle`."""

from __future__ import annotations

import argparse
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lundframe.commands import add_command, add_may_differ
from lundframe.commands.jobs import add_job_arguments, job_of
from lundframe.errors import ConfigurationError, LundframeError

if TYPE_CHECKING:
    from lundframe.run.batch.submission import Request

_FOLDER = "jobs"
_SETUP = "a script that sets up ROOT on a node, such as an LCG view's setup.sh"


def add_to(commands: Any) -> None:
    submit = add_command(commands, "submit", _submit, "split a job, and submit it to HTCondor or Slurm")
    add_job_arguments(submit, output="the file that merge will write, or the folder for a job with samples")
    submit.add_argument("--batch", required=True, choices=["htcondor", "slurm"], help="the batch system")
    submit.add_argument(
        "--folder", default=_FOLDER, help="a new folder for the jobs and outputs (default: %(default)s)"
    )
    size = submit.add_mutually_exclusive_group()
    size.add_argument("--files-per-job", type=int, metavar="N", help="the most files that a job reads (default: 10)")
    size.add_argument("--jobs", type=int, metavar="N", help="the number of jobs, which may exceed that of the files")
    submit.add_argument("--setup", metavar="SCRIPT", help=f"{_SETUP} (default: use this ROOT)")

    status = add_command(commands, "status", _status, "show which batch jobs are done, failed or missing")
    resubmit = add_command(commands, "resubmit", _resubmit, "submit the failed and missing jobs again")
    for parser in (status, resubmit):
        parser.add_argument(
            "folder", nargs="?", default=_FOLDER, metavar="FOLDER", help="the submission (default: %(default)s)"
        )
    for parser in (submit, resubmit):
        parser.add_argument("--time", help="a job's longest run time, such as 90m, 8h or 1:30:00 (default: the site's)")
        parser.add_argument("--memory", help="a job's memory, such as 3000MB or 4GB (default: 2000MB for each core)")
        parser.add_argument(
            "--chunk", type=int, metavar="N", help="jobs in one call (default: 500 for HTCondor, 1000 for Slurm)"
        )
        parser.add_argument(
            "--directive",
            action="append",
            metavar="TEXT",
            help="a line for HTCondor's submit file, or an option of sbatch, as in --directive=--partition=short",
        )
        parser.add_argument("--no-submit", action="store_true", help="write the files, and show how to submit them")

    merge = add_command(commands, "merge", _merge, "check that jobs' outputs are complete and alike, and join them")
    merge.add_argument(
        "sources", nargs="*", metavar="FOLDER|FILE", help=f"a submission (default: {_FOLDER}), or outputs"
    )
    merge.add_argument(
        "--output", metavar="FILE", help="the ROOT file, or the samples' folder, to write (default: the submission's)"
    )
    merge.add_argument("--expect", type=int, metavar="N", help="the number of files in the data set of grid jobs")
    add_may_differ(merge)

    bundle = add_command(commands, "bundle", _bundle, "pack a job for the grid, with the files for PanDA and CRAB")
    add_job_arguments(bundle, inputs="a file like those that it will read, to check the job on", output=None)
    bundle.add_argument("--folder", default="bundle", help="a new folder for the sandbox (default: bundle)")
    bundle.add_argument("--setup", metavar="SCRIPT", help=f"{_SETUP} (default: use the node's python3)")
    bundle.add_argument("--container", metavar="IMAGE", help="an image with ROOT, in which PanDA is to run the job")
    bundle.add_argument(
        "--grid", choices=["panda", "crab"], help="the system to write for (default: each that can run the job)"
    )


def _submit(arguments: argparse.Namespace) -> str:
    from lundframe import options
    from lundframe.run.batch import planning

    submission = planning.plan(
        job_of(arguments),
        options.find(arguments.options),
        arguments.folder,
        system=arguments.batch,
        jobs=arguments.jobs,
        files_per_job=arguments.files_per_job,
        setup=arguments.setup,
        request=_request(arguments),
    )
    if not arguments.no_submit:
        with suppress(LundframeError):  # the command that submits the jobs then says what is wrong
            submission = replace(submission, array_size=submission.batch_system.allowed_array_size())
    return submission.submit(range(submission.jobs), really=not arguments.no_submit)


def _request(arguments: argparse.Namespace) -> Request:
    from lundframe.run.batch.submission import Request

    return Request(arguments.directive, arguments.time, arguments.memory, arguments.chunk)


def _status(arguments: argparse.Namespace) -> str:
    from lundframe.run.batch.submission import Submission

    return Submission.load(Path(arguments.folder)).status()


def _resubmit(arguments: argparse.Namespace) -> str:
    from lundframe.run.batch.submission import Submission

    return Submission.load(Path(arguments.folder)).resubmit(_request(arguments), really=not arguments.no_submit)


def _merge(arguments: argparse.Namespace) -> str:
    from lundframe.files import inputs
    from lundframe.run.batch import merging
    from lundframe.run.batch.submission import Submission

    folder, *others = map(Path, arguments.sources or [_FOLDER])
    if not arguments.sources or (folder.is_dir() and not others):
        return merging.merge_submission(Submission.load(folder), arguments.output, arguments.expect)
    paths = inputs.resolve(arguments.sources)
    if arguments.output is None:
        raise ConfigurationError("name the merged file with --output")
    return merging.merge_files(paths, arguments.output, arguments.expect, arguments.may_differ)


def _bundle(arguments: argparse.Namespace) -> str:
    from lundframe import options
    from lundframe.run.batch import grid

    job = job_of(arguments)
    job.threads = arguments.threads or 1  # the option file's number is meant for another machine
    destination = grid.Destination(arguments.grid, arguments.setup, arguments.container)
    return grid.write(job, options.find(arguments.options), arguments.folder, destination, arguments.inputs)
