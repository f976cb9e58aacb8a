"""`lundframe run`, and the commands that help to write a job."""

from __future__ import annotations

import argparse
import dataclasses
from typing import TYPE_CHECKING, Any

from lundframe.commands import add_command

if TYPE_CHECKING:
    from lundframe.job import Job

_INPUTS = "paths, globs, root:// URLs or list files"
_OUTPUT = "the ROOT file to write, or the folder for a job with samples"


def add_to(commands: Any) -> None:
    run = add_command(commands, "run", _run, "run the job of an option file")
    add_job_arguments(run)
    run.add_argument("--executor", choices=["local", "dask"], help="where to run (default: local)")
    run.add_argument("--scheduler", metavar="ADDRESS", help="the address or scheduler file of a running Dask cluster")
    run.add_argument("--workers", type=int, metavar="N", help="the workers of a new Dask cluster (default: all cores)")
    run.add_argument("--dry-run", action="store_true", help="check everything and show the job, but write nothing")

    add_command(commands, "list", _list, "list the algorithms")

    describe = add_command(commands, "describe", _describe, "show an algorithm's inputs, properties and branches")
    describe.add_argument("names", nargs="+", metavar="NAME", help="an algorithm, or the header of your own")

    inspect = add_command(commands, "inspect", _inspect, "show a file's layout and jets, and a starting option file")
    inspect.add_argument("file", metavar="FILE")
    inspect.add_argument("--tree", default="", help="its tree or RNTuple, where it has several")
    _add_friends(inspect)


def _add_friends(parser: argparse.ArgumentParser) -> None:
    meaning = "further trees with the same events; FILE may hold the input's {folder}, {name} or {stem}"
    parser.add_argument("--friend", dest="friends", nargs="+", action="extend", metavar="[FILE:]TREE", help=meaning)


def add_run_arguments(parser: argparse.ArgumentParser, *, inputs: str = _INPUTS, output: str | None = _OUTPUT) -> None:
    """Adds the arguments that an archive takes too. The keywords are help texts."""
    parser.add_argument("--input", dest="inputs", metavar="FILE", help=inputs, nargs="+", action="extend")
    if output:
        parser.add_argument("--output", metavar="FILE", help=output)
    parser.add_argument("--set", action="append", default=[], metavar="Name.property=value", help="change a property")
    parser.add_argument("--threads", type=int, metavar="N", help="cores to use (default: 1)")


def add_job_arguments(parser: argparse.ArgumentParser, *, inputs: str = _INPUTS, output: str | None = _OUTPUT) -> None:
    parser.add_argument(
        "options", metavar="OPTIONS.py", help="an option file, or a shipped one such as options/tag_w.py"
    )
    add_run_arguments(parser, inputs=inputs, output=output)
    parser.add_argument(
        "--sample",
        dest="selected",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="the samples to run (default: all)",
    )
    parser.add_argument("--tree", help="the inputs' tree or RNTuple, where they have several; wildcards join trees")
    _add_friends(parser)
    for flag, meaning in {
        "--copy": "input branches to write too, with wildcards",
        "--drop": "branches not to write, with wildcards",
        "--varied": "branches to write for each variation too, with wildcards",
        "--scale-factors": "further factors of the event weight, which do not enter a sample's sum of weights",
        "--event-id": "the columns that tell events apart (default: the layout's event numbers)",
    }.items():
        parser.add_argument(flag, nargs="+", action="extend", metavar="BRANCH", help=meaning)
    parser.add_argument(
        "--weight", nargs="*", action="extend", metavar="BRANCH", help="the factors of the event weight, if any"
    )
    parser.add_argument("--format", choices=["ttree", "rntuple"], help="the output's format (default: ttree)")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="how long to wait for a server (default: 60)")


def job_of(arguments: argparse.Namespace) -> Job:
    """The job of the option file, as the command line changes it."""
    from lundframe import options

    job = options.load(options.find(arguments.options))
    options.apply_settings(job, arguments.set)
    for field in dataclasses.fields(job):
        if (value := getattr(arguments, field.name, None)) is not None:
            setattr(job, field.name, value)
    if getattr(arguments, "executor", None) == "local" and arguments.scheduler is None:
        job.scheduler, job.workers = None, arguments.workers
    return job


def _run(arguments: argparse.Namespace) -> str:
    job = job_of(arguments)
    return job.describe() if arguments.dry_run else str(job.run())


def _list(_: argparse.Namespace) -> str:
    from lundframe.chain import reference

    return reference.listing()


def _describe(arguments: argparse.Namespace) -> str:
    from lundframe.chain import reference

    return "\n\n".join(reference.describe(name) for name in arguments.names)


def _inspect(arguments: argparse.Namespace) -> str:
    from lundframe.inspection.report import inspect

    return inspect(arguments.file, arguments.tree, arguments.friends or ())
