"""The subcommands. Each imports what it needs only when it runs, so that help does not wait for ROOT or NumPy."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import Any


def add_command(
    commands: Any, name: str, action: Callable[[argparse.Namespace], str], summary: str
) -> argparse.ArgumentParser:
    """`action` returns what to print."""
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
