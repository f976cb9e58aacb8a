"""The `lundframe` command. Each subcommand imports what it needs, so that help does not wait for ROOT."""

from __future__ import annotations

import argparse
import dataclasses
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from lundframe import __version__
from lundframe.errors import ConfigurationError, LundframeError
from lundframe.simulation.sample import LEVELS, PROCESSES, Sample


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ConfigurationError(f"{message} (see `{self.prog} --help`)")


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


def _simulate(arguments: argparse.Namespace) -> str:
    from lundframe.simulation.production import produce

    sample = Sample(**{field.name: getattr(arguments, field.name) for field in dataclasses.fields(Sample)})
    return f"Wrote {produce(sample, arguments.output, arguments.threads)}."


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="lundframe", description="The Lund jet plane for ROOT's RDataFrame.")
    parser.add_argument("--version", action="version", version=f"lundframe {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    run = commands.add_parser("run", help="run the job of an option file")
    run.set_defaults(command=_run)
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

    commands.add_parser("list", help="list the algorithms").set_defaults(command=_list)

    describe = commands.add_parser("describe", help="show an algorithm's inputs, properties and branches")
    describe.set_defaults(command=_describe)
    describe.add_argument("names", nargs="+", metavar="NAME", help="an algorithm, or the header of your own")

    inspect = commands.add_parser("inspect", help="show a file's layout and jets, and a starting option file")
    inspect.set_defaults(command=_inspect)
    inspect.add_argument("file", metavar="FILE")
    inspect.add_argument("--tree", default="", help="its tree or RNTuple, where it has several")

    simulate = commands.add_parser(
        "simulate", help="make jets with Pythia 8 and Delphes", formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    simulate.set_defaults(command=_simulate)
    simulate.add_argument("process", choices=PROCESSES)
    simulate.add_argument("--jets", type=int, default=1000, help="how many, at least")
    simulate.add_argument("--output", metavar="FILE", default="simulated.root", help="the ROOT file to write")
    simulate.add_argument(
        "--level", choices=LEVELS, default=Sample.level, help="detector also stores the particle level"
    )
    simulate.add_argument("--pt-min", type=float, default=Sample.pt_min, help="of the jets, in GeV")
    simulate.add_argument(
        "--generator-fraction", type=float, default=Sample.generator_fraction, help="Pythia's lowest pt, over --pt-min"
    )
    simulate.add_argument("--algorithm", choices=["cambridge", "antikt"], default=Sample.algorithm, help="of the jets")
    simulate.add_argument("--radius", type=float, default=Sample.radius, help="of the jets")
    simulate.add_argument("--whole-events", action="store_true", help="also store the particles outside the jets")
    simulate.add_argument("--pythia", action="append", default=[], metavar="SETTING", help="a further Pythia setting")
    simulate.add_argument("--seed", type=int, default=Sample.seed, help="samples with different seeds are independent")
    simulate.add_argument("--threads", type=int, default=1, metavar="N", help="cores to use; the result is the same")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    # A batch system's request to stop then cleans up as any other exit does.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        parsed = _parser().parse_args(arguments)
        print(parsed.command(parsed))
    except LundframeError as error:
        print(f"lundframe: error: {error}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0
