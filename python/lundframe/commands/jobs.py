"""`lundframe run`, and the commands that help to write a job."""

from __future__ import annotations

import argparse
from typing import Any

from lundframe.commands import add_command


def add_to(commands: Any) -> None:
    run = add_command(commands, "run", _run, "run the job of an option file")
    run.add_argument("options", metavar="OPTIONS.py", help="an option file, or a shipped one such as options/tag_w.py")
    run.add_argument(
        "--input",
        dest="inputs",
        metavar="FILE",
        help="paths, globs, root:// URLs or list files",
        nargs="+",
        action="extend",
    )
    run.add_argument("--output", metavar="FILE", help="the ROOT file to write")
    run.add_argument("--set", action="append", default=[], metavar="Name.property=value", help="change a property")
    run.add_argument("--tree", help="the inputs' tree or RNTuple, where they have several")
    run.add_argument(
        "--copy", nargs="+", action="extend", metavar="BRANCH", help="input branches to write too, with wildcards"
    )
    run.add_argument(
        "--drop", nargs="+", action="extend", metavar="BRANCH", help="branches not to write, with wildcards"
    )
    run.add_argument("--format", choices=["ttree", "rntuple"], help="of the output (default: ttree)")
    run.add_argument("--threads", type=int, metavar="N", help="cores to use (default: 1)")
    run.add_argument("--executor", choices=["local"], default="local", help="where to run")
    run.add_argument("--dry-run", action="store_true", help="check everything and show the job, but write nothing")

    add_command(commands, "list", _list, "list the algorithms")

    describe = add_command(commands, "describe", _describe, "show an algorithm's inputs, properties and branches")
    describe.add_argument("names", nargs="+", metavar="NAME", help="an algorithm, or the header of your own")

    inspect = add_command(commands, "inspect", _inspect, "show a file's layout and jets, and a starting option file")
    inspect.add_argument("file", metavar="FILE")
    inspect.add_argument("--tree", default="", help="its tree or RNTuple, where it has several")


def _run(arguments: argparse.Namespace) -> str:
    from lundframe import options

    job = options.load(options.find(arguments.options))
    options.apply_settings(job, arguments.set)
    for field in ("inputs", "output", "tree", "copy", "drop", "format", "threads"):
        if (value := getattr(arguments, field)) is not None:
            setattr(job, field, value)
    return job.describe() if arguments.dry_run else str(job.run())


def _list(_: argparse.Namespace) -> str:
    from lundframe import reference

    return reference.listing()


def _describe(arguments: argparse.Namespace) -> str:
    from lundframe import reference

    return "\n\n".join(reference.describe(name) for name in arguments.names)


def _inspect(arguments: argparse.Namespace) -> str:
    from lundframe import inspection

    return inspection.inspect(arguments.file, arguments.tree)
