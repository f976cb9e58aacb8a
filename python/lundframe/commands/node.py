"""The command line of an archive, on a batch, grid or Dask node."""

from __future__ import annotations

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from lundframe.backend import cores
from lundframe.commands.jobs import add_run_arguments
from lundframe.errors import ConfigurationError

if TYPE_CHECKING:
    from lundframe.job import Job
    from lundframe.run.preparation import Part


def configured(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.description = "Runs the job that is packed in this archive."
    add_run_arguments(parser, output="the ROOT file to write (default: lund.root)")
    parser.add_argument("--report", metavar="FILE", help="the job report to write (default: report.json)")
    parser.add_argument("--part", type=int, metavar="N", help="in a submission's archive: the job to run")
    parser.add_argument("--dry-run", action="store_true", help="check everything and show the job, but write nothing")
    for flag, action in {"--serve": _serve, "--review": _review}.items():
        parser.add_argument(flag, dest="command", action="store_const", const=action, help=argparse.SUPPRESS)
    parser.set_defaults(command=_run, cores=cores.given())
    cores.keep_libraries_to_one()
    return parser


def _run(arguments: argparse.Namespace) -> str:
    from lundframe.files import output
    from lundframe.run.batch import files, report

    place, reported = files.OUTPUT, files.REPORT
    if arguments.part is not None:
        Path(files.OUTPUTS).mkdir(exist_ok=True)
        place, reported = files.output_of(arguments.part), files.report_of(arguments.part)
    arguments.output = arguments.output or place
    if arguments.dry_run:
        job, _ = _job(arguments)
        return job.describe() if job.inputs else "\n".join(map(repr, job.checked_chain()))

    with report.written(output.checked_path(arguments.report or reported, suffixes=[".json"])) as stated:
        job, part = _job(arguments)
        if part:
            if arguments.output == place:  # that of an earlier try may be too damaged to be recognised as a job's
                Path(place).unlink(missing_ok=True)
            stated.update(submission=part.submission, part=part.number)
        stated.update(inputs=job.inputs, threads=job.threads)
        summary = job.run(part)
        stated.update(report.of_success(summary))
    return str(summary)


def _job(arguments: argparse.Namespace) -> tuple[Job, Part | None]:
    from lundframe import options
    from lundframe.files import inputs
    from lundframe.run import archive

    number = arguments.part
    if number is not None and (arguments.inputs or arguments.set):
        raise ConfigurationError("the inputs and settings of a submission's jobs cannot be changed")
    if number is None and not (arguments.inputs or arguments.dry_run):
        raise ConfigurationError("name the files to read with --input")
    paths = inputs.resolve(arguments.inputs or [])

    bundle = archive.payload()
    job, part = bundle.job, None if number is None else bundle.part(number)
    options.apply_settings(job, arguments.set)
    job.inputs, job.output = bundle.shares[number].paths if part else paths, arguments.output
    job.threads = min(job.threads if arguments.threads is None else arguments.threads, arguments.cores)
    return job, part


def _review(arguments: argparse.Namespace) -> str:
    """Judges a submission's total counts as one job would, and sums them up."""
    from lundframe.run import archive

    bundle = archive.payload()

    from lundframe.run import execution, preparation

    request = replace(bundle.job, output=arguments.output).request(paths=[])
    job = preparation.resumed(request, [], bundle.decisions)
    counts, seconds = json.load(sys.stdin)
    job.plan.review(counts)
    return str(execution.summarize(job, counts, seconds))


def _serve(_: argparse.Namespace) -> str:
    from lundframe.run import archive

    archive.choose_libraries()

    from lundframe.run.cluster import server

    server.serve()
    sys.exit()
