"""`lundframe plot`."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from functools import partial
from typing import Any

from lundframe.commands import add_command, add_picture_arguments
from lundframe.errors import ConfigurationError

_SOURCE = "[LABEL=]FILE[:FOLDER]: a job's output, an unfolded result, or a YODA or HEPData file"


def add_to(commands: Any) -> None:
    kinds = commands.add_parser("plot", help="draw densities, responses and single jets").add_subparsers(
        required=True, metavar="KIND"
    )

    def add(
        name: str,
        draw: Callable[[Any, argparse.Namespace], Any],
        summary: str,
        sources: int | str = 1,
        *,
        by_pt: bool = True,
    ) -> argparse.ArgumentParser:
        parser = add_command(kinds, name, partial(_plot, draw), summary)
        of_densities = name in ("plane", "ratio", "slices")
        parser.add_argument(
            "sources", nargs=sources, metavar="SOURCE", help=_SOURCE if of_densities else "a job's output"
        )
        add_picture_arguments(parser, name)
        if by_pt:
            parser.add_argument("--pt", type=float, metavar="GEV", help="picks the bin of jet pt (default: the first)")
        return parser

    add("plane", _plane, "a density").add_argument("--max", type=_above(0), help="the top of the colour scale")
    add("ratio", _ratio, "one density over another", 2).add_argument(
        "--max", type=_above(1), help="the top of the colour scale (default: 2)"
    )
    slices = add("slices", _slices, "a slice through densities, with ratios to the first", "+")
    where = slices.add_mutually_exclusive_group(required=True)
    for axis in ("angle", "variable"):
        where.add_argument(
            f"--{axis}", type=float, nargs="+", metavar="X", help=f"at this value of the {axis}'s axis, or between two"
        )
    slices.add_argument(
        "--predict", type=_above(0), metavar="GEV", help="adds the leading-order density of jets with this pt"
    )
    slices.add_argument("--quark-fraction", type=float, metavar="SHARE", help="of those jets (default: 1)")
    slices.add_argument("--alpha-s", type=float, metavar="VALUE", help="their coupling at the Z mass (default: 0.118)")
    jet = add("jet", _jet, "the Lund diagram of one jet", by_pt=False)
    jet.add_argument("--entry", type=int, default=0, help="of the output (default: 0)")
    jet.add_argument("--jet", type=int, default=0, help="its row (default: 0)")
    jet.add_argument("--table", default="Lund", help="the declusterer's name (default: Lund)")
    add("response", lambda plots, a: plots.response(_response(a), a.title), "the response matrix", by_pt=False)
    add(
        "purity",
        lambda plots, a: plots.purity(_response(a), a.title, a.pt),
        "the share of measured emissions that are matched",
    )
    add(
        "efficiency",
        lambda plots, a: plots.efficiency(_response(a), a.title, a.pt),
        "the share of true emissions that are matched",
    )


def _above(low: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low < float(text) < float("inf"):
            raise argparse.ArgumentTypeError(f"it is {text}, but must be above {low}")
        return float(text)

    return number


def _plot(draw: Callable[[Any, argparse.Namespace], Any], arguments: argparse.Namespace) -> str:
    from lundframe import output, plots

    path = output.checked_path(arguments.output, suffixes=plots.style.SUFFIXES)
    figure = draw(plots, arguments)
    plots.save(figure, path)
    return f"Wrote {path}."


def _densities(arguments: argparse.Namespace) -> dict[str, Any]:
    from lundframe.measurement import read_density, stored

    densities = {}
    for given in arguments.sources:
        label, equals, source = given.rpartition("=")
        if not equals or os.path.exists(stored.split(given)[0]):
            path, folder = stored.split(source := given)
            label = folder or os.path.basename(path).partition(".")[0]
        if label in densities:
            raise ConfigurationError(f'two sources are called "{label}"; name them, as in LABEL={source}')
        densities[label] = read_density(source)
    return densities


def _response(arguments: argparse.Namespace) -> Any:
    from lundframe.measurement import read_response

    return read_response(arguments.sources[0])


def _plane(plots: Any, arguments: argparse.Namespace) -> Any:
    return plots.plane(*_densities(arguments).values(), arguments.title, arguments.pt, arguments.max)


def _ratio(plots: Any, arguments: argparse.Namespace) -> Any:
    densities = _densities(arguments)
    return plots.ratio(*densities.values(), " / ".join(densities), arguments.title, arguments.pt, arguments.max)


def _slices(plots: Any, arguments: argparse.Namespace) -> Any:
    fixed, span = ("angle", arguments.angle) if arguments.angle else ("variable", arguments.variable)
    if len(span) > 2:
        raise ConfigurationError(f"--{fixed} takes a value, or the two ends of a range")
    densities = _densities(arguments)
    if arguments.predict:
        densities["Leading order"] = prediction = _prediction(plots, densities, arguments)
        if not any(prediction.profile(fixed, span[0], span[-1]).values > 0):
            raise ConfigurationError(
                "the prediction is for kt from 1 GeV to pt delta / 2, but this slice has no such bin"
            )
    elif (arguments.quark_fraction, arguments.alpha_s) != (None, None):
        raise ConfigurationError("--quark-fraction and --alpha-s need --predict")
    return plots.slices(densities, fixed, span[0], span[-1], arguments.title, arguments.pt)


def _prediction(plots: Any, densities: dict[str, Any], arguments: argparse.Namespace) -> Any:
    from lundframe.theory import Coupling

    binning = max((density.binning for density in densities.values()), key=lambda bins: bool(bins.variable))
    coupling = Coupling() if arguments.alpha_s is None else Coupling(arguments.alpha_s)
    quark_fraction = 1 if arguments.quark_fraction is None else arguments.quark_fraction
    return plots.predicted(binning, arguments.predict, quark_fraction, coupling)


def _jet(plots: Any, arguments: argparse.Namespace) -> Any:
    return plots.diagram(arguments.sources[0], arguments.entry, arguments.jet, arguments.table, arguments.title)
