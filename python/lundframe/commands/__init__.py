"""The subcommands. Each imports what it needs only when it runs, so that help does not wait for ROOT or NumPy."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import Any


def add_command(
    commands: Any, name: str, action: Callable[[argparse.Namespace], str], summary: str
) -> argparse.ArgumentParser:
    """Adds a subcommand, whose `action` returns what to print."""
    parser: argparse.ArgumentParser = commands.add_parser(
        name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
    )
    parser.set_defaults(command=action)
    return parser


def add_picture_arguments(parser: argparse.ArgumentParser, name: str) -> None:
    parser.add_argument(
        "--output", default=f"{name}.pdf", metavar="FILE", help="PDF, PNG or SVG (default: %(default)s)"
    )
    parser.add_argument("--title", default="", help="with LaTeX between dollar signs")


def add_may_differ(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--may-differ",
        action="append",
        default=[],
        metavar="NAME",
        help="a step, or Name.property, in which the outputs are meant to differ, such as a luminosity mask",
    )


def refuse_repeated_options(parser: argparse.ArgumentParser) -> None:
    """Makes it an error to repeat an option that is added after this, where the last value would silently win."""
    parser.register("action", None, _StoreOnce)


class _StoreOnce(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, values: Any, option: str | None = None
    ) -> None:
        given = vars(namespace).setdefault("_given", {})
        if self.dest in given and given[self.dest] != values:
            raise argparse.ArgumentError(self, f"it is given as {given[self.dest]} and as {values}, but takes one")
        given[self.dest] = values
        setattr(namespace, self.dest, values)
