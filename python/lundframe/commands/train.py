"""`lundframe train`."""

from __future__ import annotations

import argparse
import dataclasses
from typing import Any

from lundframe.commands import add_command, refuse_repeated_options
from lundframe.training.recipes import RECIPES, Training


def add_to(commands: Any) -> None:
    train = add_command(commands, "train", _train, "train a tagger on your own signal and background")
    refuse_repeated_options(train)
    kinds = "; ".join(f"{name}: {recipe.summary}" for name, recipe in RECIPES.items())
    train.add_argument("tagger", choices=RECIPES, metavar="TAGGER", help=kinds)
    for sample in ("signal", "background"):
        train.add_argument(
            f"--{sample}",
            required=sample == "background",
            default=[],
            nargs="+",
            action="extend",
            metavar="FILE",
            help="as for `run --input`, or samples and processes of the option file",
        )
    train.add_argument(
        "--class",
        dest="classes",
        nargs="+",
        action="append",
        default=[],
        metavar=("NAME", "FILE"),
        help="a signal with a name; a network may have several, and then gives a score for each",
    )
    train.add_argument(
        "--decorrelate",
        nargs="*",
        metavar="NAME",
        help="make these signals' scores, or all, independent of the background's soft-drop mass and pt",
    )
    train.add_argument("--match-pt", action="store_true", help="keep the scores from using the classes' spectra of pt")
    train.add_argument("--start-from", metavar="MODEL", help="a tree model, such as boosted_tree, to train further")
    train.add_argument("--output", required=True, metavar="FILE", help="a .onnx file, or for a likelihood a .root file")
    train.add_argument(
        "--options",
        default=Training.options,
        metavar="OPTIONS.py",
        help="an option file with one LundDeclusterer, for the tagger to follow (default: %(default)s)",
    )
    train.add_argument(
        "--set",
        dest="settings",
        action="append",
        default=[],
        metavar="Name.property=value",
        help="change a property of that chain, or of its last step: Features, or for a likelihood Train",
    )
    train.add_argument("--tree", help="the inputs' tree or RNTuple, where they have several")
    train.add_argument("--entries", type=int, metavar="N", help="use only the first N entries of each file")
    train.add_argument("--epochs", type=int, metavar="N", help="the most epochs, or trees")
    train.add_argument(
        "--seed", type=int, default=Training.seed, help="seeds the split, the initial weights and the order"
    )
    train.add_argument("--bfloat16", action="store_true", help="multiply in 16 bits, for hardware that has them")
    train.add_argument("--threads", type=int, default=1, metavar="N", help="cores to use (default: 1)")


def _train(arguments: argparse.Namespace) -> str:
    from lundframe.training.models import train

    training = Training(**{field.name: getattr(arguments, field.name) for field in dataclasses.fields(Training)})
    return train(training, arguments.output, arguments.threads)
