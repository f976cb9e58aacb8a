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

    def add(
        name: str, evaluation: Evaluation, summary: str, *samples: str, optional: str = ""
    ) -> argparse.ArgumentParser:
        parser = add_command(kinds, name, partial(_evaluate, evaluation), summary)
        refuse_repeated_options(parser)
        for sample in samples:
            parser.add_argument(
                f"--{sample}",
                required=sample != optional,
                nargs="+",
                action="extend",
                metavar="FILE",
                help="outputs with scores",
            )
        if samples:
            _add_jet_choices(parser)
        add_picture_arguments(parser, name)
        parser.set_defaults(export=None)
        return parser

    both, signal = ("signal", "background"), "the signal's efficiency (default: %(default)s)"
    roc = add("roc", _roc, "ROC curves, AUC and rejection", *both)
    roc.add_argument(
        "--efficiency",
        type=float,
        nargs="+",
        action="extend",
        help="the signal's efficiencies (default: 0.3 0.4 0.5 0.7)",
    )
    roc.add_argument("--reference", default="", metavar="NAME", help="the ratios' denominator (default: the first)")

    partons = ("parton-signal", "parton-background")
    resilience = add("resilience", _resilience, "performance against resilience", *both, *partons)
    resilience.add_argument("--efficiency", type=float, default=0.4, help=signal)
    resilience.add_argument(
        "--scan", action="append", default=[], metavar="[LABEL=]PATTERN", help="taggers to join by a line"
    )

    sculpting = add(
        "sculpting", _sculpting, "how much each tagger sculpts the background's mass", *both, optional="signal"
    )
    cut = sculpting.add_mutually_exclusive_group()
    cut.add_argument("--efficiency", type=float, default=0.5, help=signal)
    cut.add_argument("--mistag", type=float, help="the background's efficiency, in place of the signal's")

    several: dict[str, Any] = {"type": float, "nargs": "+", "action": "extend"}
    points = add(
        "working-points", _working_points, "the cuts for some mistag rates, in bins of pt", *both, optional="signal"
    )
    points.add_argument("--mistag", **several, help="the background's efficiencies (default: 0.1 0.05 0.01)")
    points.add_argument(
        "--pt-edges", **several, metavar="GEV", help="the edges in pt (default: bins that have enough jets)"
    )
    points.add_argument("--export", metavar="FILE.json", help="write the cuts for correctionlib")
    points.set_defaults(export_suffix=".json")

    ddt = add("ddt", _ddt, "make the map with which Ddt decorrelates a score from the mass", "background")
    ddt.add_argument("--mistag", **several, help="the rates to make flat; a cut at 0 gives the first (default: 0.05)")
    ddt.add_argument("--export", default="ddt.txt", metavar="FILE.txt", help="the map (default: %(default)s)")
    ddt.set_defaults(export_suffix=".txt")

    maps = add("maps", _maps, "a likelihood's tables")
    maps.add_argument("model", nargs="?", default="w", help="its file (default: the shipped w)")
    maps.add_argument("--pt", type=float, metavar="GEV", help="picks the bin of jet pt (default: the last)")
    maps.add_argument("--angle", type=float, default=1.75, help="the leading emission's ln 1/Δ (default: 1.75)")

    jet = add("jet", _jet, "what each emission of one jet adds to its likelihood")
    jet.add_argument("file", metavar="FILE", help="the output of a LikelihoodTagger with contributions=true")
    add_jet_arguments(jet)
    jet.add_argument("--tagger", default="", metavar="NAME", help="the tagger to explain (default: the first)")


def _add_jet_choices(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--taggers", nargs="+", action="extend", metavar="NAME", help="with wildcards (default: all)")
    windows = {
        "pt": "only the jets in it count",
        "mass": "the jets outside it fail every cut; sculpting and ddt leave them out",
    }
    for name, effect in windows.items():
        parser.add_argument(
            f"--{name}", default=f"LundJet_{name}", metavar="BRANCH", help=f"the jets' {name} (default: %(default)s)"
        )
        parser.add_argument(f"--{name}-window", type=float, nargs=2, metavar=("LOW", "HIGH"), help=f"in GeV; {effect}")
    add_may_differ(parser)


def _evaluate(evaluate: Evaluation, arguments: argparse.Namespace) -> str:
    from lundframe import plots
    from lundframe.files import output

    written = [output.checked_path(arguments.output, suffixes=plots.style.SUFFIXES)]
    if arguments.export:
        lists = [*arguments.background, *(vars(arguments).get("signal") or ())]
        written.append(output.checked_path(arguments.export, [arguments.export_suffix], lists))
    report = evaluate(arguments)
    plots.save(report.figure, written[0])
    for path in written[1:]:
        with output.completed(path) as unfinished:
            unfinished.write_text(report.text)
    return f"{report}\nWrote {' and '.join(map(str, written))}."


def _jets(arguments: argparse.Namespace, sample: str, *, mass: bool = False, pt: bool = False) -> dict[str, Scores]:
    """Reads the jets in the window of pt. A sample that was not given has no taggers."""
    from lundframe.evaluation import in_pt_window, read_scores

    if not (files := getattr(arguments, sample)):
        return {}
    branches = {"extra": arguments.mass * mass, "pt": arguments.pt * bool(pt or arguments.pt_window)}
    jets = read_scores(files, arguments.taggers or ["*"], may_differ=arguments.may_differ, **branches)
    return in_pt_window(jets, arguments.pt_window) if arguments.pt_window else jets


def _scores(arguments: argparse.Namespace, sample: str, *, pt: bool = False) -> dict[str, Scores]:
    """The same, with the window of mass as a part of each tagger."""
    from lundframe.evaluation import with_mass_window

    jets = _jets(arguments, sample, mass=bool(arguments.mass_window), pt=pt)
    return with_mass_window(jets, arguments.mass_window) if arguments.mass_window else jets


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

    signal, background = _jets(arguments, "signal"), _jets(arguments, "background", mass=True)
    return sculpting(signal, background, arguments.efficiency, arguments.title, arguments.mistag, arguments.mass_window)


def _working_points(arguments: argparse.Namespace) -> Report:
    from lundframe.evaluation.working_points import MISTAGS, working_points

    background, signal = (_scores(arguments, sample, pt=True) for sample in ("background", "signal"))
    window = arguments.mass_window
    condition = f"its {arguments.mass} is from {window[0]:g} to {window[1]:g} GeV" if window else ""
    mistags, edges = arguments.mistag or MISTAGS, arguments.pt_edges or ()
    return working_points(background, signal, mistags, edges, arguments.title, condition)


def _ddt(arguments: argparse.Namespace) -> Report:
    from lundframe.evaluation.ddt import MISTAGS, ddt
    from lundframe.evaluation.scores import in_mass_window

    background = _jets(arguments, "background", mass=True, pt=True)
    if arguments.mass_window:
        background = in_mass_window(background, arguments.mass_window)
    return ddt(background, arguments.mistag or MISTAGS, arguments.title)


def _maps(arguments: argparse.Namespace) -> Report:
    from lundframe.evaluation import maps

    return maps(arguments.model, arguments.pt, arguments.angle, arguments.title)


def _jet(arguments: argparse.Namespace) -> Report:
    from lundframe.evaluation import contributions

    return contributions(arguments.file, arguments.entry, arguments.jet, arguments.tagger, arguments.title)
