"""`lundframe evaluate`."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from lundframe.commands import add_command, add_may_differ, add_picture_arguments, refuse_repeated_options
from lundframe.commands.plot import add_jet_arguments
from lundframe.errors import ConfigurationError

if TYPE_CHECKING:
    from lundframe.evaluation import Report, Scores

Evaluation = Callable[[argparse.Namespace], "Report"]


def add_to(commands: Any) -> None:
    kinds = commands.add_parser("evaluate", help="compare taggers, in a table and a picture").add_subparsers(
        required=True, metavar="KIND"
    )

    def add(name: str, evaluation: Evaluation, summary: str, *samples: str) -> argparse.ArgumentParser:
        parser = add_command(kinds, name, partial(_evaluate, evaluation), summary)
        refuse_repeated_options(parser)
        for sample in samples:
            parser.add_argument(
                f"--{sample}", required=True, nargs="+", action="extend", metavar="FILE", help="outputs with scores"
            )
        if samples:
            parser.add_argument(
                "--taggers", nargs="+", action="extend", metavar="NAME", help="with wildcards (default: all)"
            )
            add_may_differ(parser)
        add_picture_arguments(parser, name)
        return parser

    both, signal = ("signal", "background"), "of the signal (default: %(default)s)"
    roc = add("roc", _roc, "ROC curves, AUC and rejection", *both)
    roc.add_argument(
        "--efficiency", type=float, nargs="+", action="extend", help="of the signal (default: 0.3 0.4 0.5 0.7)"
    )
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

    maps = add("maps", _maps, "a likelihood's tables")
    maps.add_argument("model", nargs="?", default="w", help="its file (default: the shipped w)")
    maps.add_argument("--pt", type=float, metavar="GEV", help="picks the bin of jet pt (default: the last)")
    maps.add_argument("--angle", type=float, default=1.75, help="the leading emission's ln 1/Δ (default: 1.75)")

    jet = add("jet", _jet, "what each emission of one jet adds to its likelihood")
    jet.add_argument("file", metavar="FILE", help="the output of a LikelihoodTagger with contributions=true")
    add_jet_arguments(jet)
    jet.add_argument("--tagger", default="", metavar="NAME", help="(default: the first)")


def _evaluate(evaluate: Evaluation, arguments: argparse.Namespace) -> str:
    from lundframe import plots
    from lundframe.files import output

    path = output.checked_path(arguments.output, suffixes=plots.style.SUFFIXES)
    report = evaluate(arguments)
    plots.save(report.figure, path)
    return f"{report}\nWrote {path}."


def _scores(arguments: argparse.Namespace, sample: str, extra: str = "") -> dict[str, Scores]:
    from lundframe.evaluation import read_scores

    return read_scores(getattr(arguments, sample), arguments.taggers or ["*"], extra, arguments.may_differ)


def _roc(arguments: argparse.Namespace) -> Report:
    from lundframe.evaluation.roc import EFFICIENCIES, roc

    signal, background = _scores(arguments, "signal"), _scores(arguments, "background")
    return roc(signal, background, arguments.efficiency or EFFICIENCIES, arguments.reference, arguments.title)


def _resilience(arguments: argparse.Namespace) -> Report:
    from lundframe.evaluation import resilience

    scans: dict[str, str] = {}
    for label, _, pattern in (scan.rpartition("=") for scan in arguments.scan):
        if scans.setdefault(label or pattern, pattern) != pattern:
            raise ConfigurationError(f'--scan has the label "{label}" twice, but each scan needs its own')
    samples = {
        name: _scores(arguments, name) for name in ("signal", "background", "parton_signal", "parton_background")
    }
    return resilience(**samples, efficiency=arguments.efficiency, scans=scans, title=arguments.title)


def _sculpting(arguments: argparse.Namespace) -> Report:
    from lundframe.evaluation import sculpting

    signal, background = _scores(arguments, "signal"), _scores(arguments, "background", arguments.mass)
    return sculpting(signal, background, arguments.efficiency, arguments.title)


def _maps(arguments: argparse.Namespace) -> Report:
    from lundframe.evaluation import maps

    return maps(arguments.model, arguments.pt, arguments.angle, arguments.title)


def _jet(arguments: argparse.Namespace) -> Report:
    from lundframe.evaluation import contributions

    return contributions(arguments.file, arguments.entry, arguments.jet, arguments.tagger, arguments.title)
