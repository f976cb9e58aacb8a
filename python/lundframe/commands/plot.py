"""`lundframe plot`."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from lundframe.commands import add_command, add_may_differ, add_picture_arguments, refuse_repeated_options
from lundframe.errors import ConfigurationError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lundframe.measurement import Density
    from lundframe.measurement.stored import Response

Drawing = Callable[[argparse.Namespace], "Figure"]

_SOURCE = "[LABEL=]FILE[:FOLDER]: a job's output or a glob of them, an unfolded result, or a YODA or HEPData file"


def add_to(commands: Any) -> None:
    kinds = commands.add_parser("plot", help="draw densities, responses and single jets").add_subparsers(
        required=True, metavar="KIND"
    )

    def add(name: str, draw: Drawing, summary: str, *, densities: int | str = 0) -> argparse.ArgumentParser:
        parser = add_command(kinds, name, partial(_plot, draw), summary)
        refuse_repeated_options(parser)
        if densities:
            parser.add_argument("sources", nargs=densities, metavar="SOURCE", help=_SOURCE)
        else:
            parser.add_argument("file", metavar="FILE", help="a job's output")
        add_picture_arguments(parser, name)
        if draw is not _jet:
            add_may_differ(parser)
        return parser

    plane = add("plane", _plane, "a density", densities=1)
    plane.add_argument("--max", type=_above(0), help="the top of the colour scale")
    ratio = add("ratio", _ratio, "one density over another", densities=2)
    ratio.add_argument("--max", type=_above(1), help="the top of the colour scale (default: 2)")

    slices = add("slices", _slices, "a slice through densities, with ratios to the first", densities="+")
    where = slices.add_mutually_exclusive_group(required=True)
    for axis in ("angle", "variable"):
        where.add_argument(
            f"--{axis}", type=float, nargs="+", metavar="X", help=f"at this value of the {axis}'s axis, or between two"
        )
    slices.add_argument(
        "--predict", type=_above(0), metavar="GEV", help="adds the leading-order density of jets with this pt"
    )
    slices.add_argument(
        "--quark-fraction", type=float, metavar="SHARE", help="the share of quark jets in the prediction (default: 1)"
    )
    slices.add_argument("--alpha-s", type=float, metavar="VALUE", help="its coupling at the Z mass (default: 0.118)")

    jet = add("jet", _jet, "the Lund diagram of one jet")
    add_jet_arguments(jet)
    jet.add_argument("--table", default="Lund", help="the declusterer's name (default: Lund)")

    add("response", _response, "the response matrix")
    purity = add("purity", partial(_share, "purity"), "the share of measured emissions that are matched")
    efficiency = add("efficiency", partial(_share, "efficiency"), "the share of true emissions that are matched")
    for parser in (plane, ratio, slices, purity, efficiency):
        parser.add_argument("--pt", type=float, metavar="GEV", help="picks the bin of jet pt (default: the first)")


def add_jet_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--entry", type=int, default=0, help="the entry of the output's tree (default: 0)")
    parser.add_argument("--jet", type=int, default=0, help="the jet's row in that entry (default: 0)")


def _above(low: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low < float(text) < float("inf"):
            raise argparse.ArgumentTypeError(f"it is {text}, but must be above {low}")
        return float(text)

    return number


def _plot(draw: Drawing, arguments: argparse.Namespace) -> str:
    from lundframe import plots
    from lundframe.files import output

    path = output.checked_path(arguments.output, suffixes=plots.style.SUFFIXES)
    plots.save(draw(arguments), path)
    return f"Wrote {path}."


def _densities(arguments: argparse.Namespace) -> dict[str, Density]:
    from lundframe.measurement import read_density, stored

    densities = {}
    for given in arguments.sources:
        label, equals, source = given.rpartition("=")
        if not equals or os.path.exists(stored.split(given)[0]):
            path, folder = stored.split(source := given)
            label = folder or os.path.basename(path).partition(".")[0]
        if label in densities:
            raise ConfigurationError(f'two sources are called "{label}"; name them, as in LABEL={source}')
        densities[label] = read_density(source, may_differ=arguments.may_differ)
    return densities


def _plane(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots

    [density] = _densities(arguments).values()
    return plots.plane(density, arguments.title, arguments.pt, arguments.max)


def _ratio(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots

    densities = _densities(arguments)
    numerator, denominator = densities.values()
    return plots.ratio(numerator, denominator, " / ".join(densities), arguments.title, arguments.pt, arguments.max)


def _slices(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots

    fixed, span = ("angle", arguments.angle) if arguments.angle else ("variable", arguments.variable)
    if len(span) > 2:
        raise ConfigurationError(f"--{fixed} takes a value, or the two ends of a range")
    densities = _densities(arguments)
    if arguments.predict:
        densities["Leading order"] = prediction = _prediction(densities, arguments)
        if not any(prediction.profile(fixed, span[0], span[-1]).values > 0):
            raise ConfigurationError(
                "the prediction is for kt from 1 GeV to pt delta / 2, but this slice has no such bin"
            )
    elif (arguments.quark_fraction, arguments.alpha_s) != (None, None):
        raise ConfigurationError("--quark-fraction and --alpha-s need --predict")
    return plots.slices(densities, fixed, span[0], span[-1], arguments.title, arguments.pt)


def _prediction(densities: dict[str, Density], arguments: argparse.Namespace) -> Density:
    from lundframe import plots
    from lundframe.theory import Coupling

    binning = max((density.binning for density in densities.values()), key=lambda bins: bool(bins.variable))
    coupling = Coupling() if arguments.alpha_s is None else Coupling(arguments.alpha_s)
    quark_fraction = 1 if arguments.quark_fraction is None else arguments.quark_fraction
    return plots.predicted(binning, arguments.predict, quark_fraction, coupling)


def _jet(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots

    return plots.diagram(arguments.file, arguments.entry, arguments.jet, arguments.table, arguments.title)


def _simulation(arguments: argparse.Namespace) -> Response:
    from lundframe.measurement import read_response

    return read_response(arguments.file, nominal_only=True, may_differ=arguments.may_differ)


def _response(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots

    return plots.response(_simulation(arguments), arguments.title)


def _share(kind: str, arguments: argparse.Namespace) -> Figure:
    from lundframe import plots

    draw = {"purity": plots.purity, "efficiency": plots.efficiency}[kind]
    return draw(_simulation(arguments), arguments.title, arguments.pt)
