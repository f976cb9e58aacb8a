"""`lundframe evaluate`."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

from lundframe.commands import add_command, add_picture_arguments

Evaluation = Callable[[Any, argparse.Namespace], Any]


def add_to(commands: Any) -> None:
    kinds = commands.add_parser("evaluate", help="compare taggers, in a table and a picture").add_subparsers(
        required=True, metavar="KIND"
    )

    def add(name: str, evaluation: Evaluation, summary: str, *samples: str) -> argparse.ArgumentParser:
        parser = add_command(kinds, name, partial(_evaluate, evaluation), summary)
        for sample in samples:
            parser.add_argument(
                f"--{sample}", required=True, nargs="+", action="extend", metavar="FILE", help="outputs with scores"
            )
        if samples:
            parser.add_argument(
                "--taggers", nargs="+", default=["*"], metavar="NAME", help="with wildcards (default: all)"
            )
        add_picture_arguments(parser, name)
        return parser

    both, signal = ("signal", "background"), "of the signal (default: %(default)s)"
    roc = add("roc", _roc, "ROC curves, AUC and rejection", *both)
    roc.add_argument("--efficiency", type=float, nargs="+", default=[0.3, 0.4, 0.5, 0.7], help=signal)
    roc.add_argument("--reference", default="", metavar="NAME", help="the ratios' denominator (default: the first)")

    partons = ("parton-signal", "parton-background")
    resilience = add("resilience", _resilience, "performance against resilience", *both, *partons)
    resilience.add_argument("--efficiency", type=float, default=0.4, help=signal)
    resilience.add_argument(
        "--scan", action="append", default=[], metavar="[LABEL=]PATTERN", help="taggers to join by a line"
    )

    sculpting = add("sculpting", _sculpting, "how much each tagger sculpts the background's mass", *both)
    sculpting.add_argument("--efficiency", type=float, default=0.5, help=signal)
    sculpting.add_argument("--mass", default="LundJet_mass", metavar="BRANCH", help="(default: %(default)s)")

    maps = add("maps", lambda e, a: e.maps(a.model, a.pt, a.angle, a.title), "a likelihood's tables")
    maps.add_argument("model", nargs="?", default="w", help="its file (default: the shipped w)")
    maps.add_argument("--pt", type=float, metavar="GEV", help="picks the bin of jet pt (default: the last)")
    maps.add_argument("--angle", type=float, default=1.75, help="the leading emission's ln 1/Δ (default: 1.75)")

    jet = add("jet", _jet, "what each emission of one jet adds to its likelihood")
    jet.add_argument("file", metavar="FILE", help="the output of a LikelihoodTagger with contributions=true")
    jet.add_argument("--entry", type=int, default=0, help="of the output (default: 0)")
    jet.add_argument("--jet", type=int, default=0, help="its row (default: 0)")
    jet.add_argument("--tagger", default="", metavar="NAME", help="(default: the first)")


def _evaluate(evaluate: Evaluation, arguments: argparse.Namespace) -> str:
    from lundframe import evaluation, output, plots

    path = output.checked_path(arguments.output, suffixes=plots.style.SUFFIXES)
    report = evaluate(evaluation, arguments)
    plots.save(report.figure, path)
    return f"{report}\nWrote {path}."


def _roc(evaluation: Any, arguments: argparse.Namespace) -> Any:
    samples = (evaluation.read_scores(files, arguments.taggers) for files in (arguments.signal, arguments.background))
    return evaluation.roc(*samples, arguments.efficiency, arguments.reference, arguments.title)


def _resilience(evaluation: Any, arguments: argparse.Namespace) -> Any:
    names = ("signal", "background", "parton_signal", "parton_background")
    samples = (evaluation.read_scores(getattr(arguments, name), arguments.taggers) for name in names)
    scans = {label or pattern: pattern for label, _, pattern in (scan.rpartition("=") for scan in arguments.scan)}
    return evaluation.resilience(*samples, arguments.efficiency, scans, arguments.title)


def _sculpting(evaluation: Any, arguments: argparse.Namespace) -> Any:
    signal = evaluation.read_scores(arguments.signal, arguments.taggers)
    background = evaluation.read_scores(arguments.background, arguments.taggers, arguments.mass)
    return evaluation.sculpting(signal, background, arguments.efficiency, arguments.title)


def _jet(evaluation: Any, arguments: argparse.Namespace) -> Any:
    return evaluation.contributions(arguments.file, arguments.entry, arguments.jet, arguments.tagger, arguments.title)
