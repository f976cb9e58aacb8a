"""`lundframe plot`."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lundframe.commands import add_command, add_may_differ, add_picture_arguments, refuse_repeated_options, sources
from lundframe.errors import ConfigurationError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lundframe.measurement import About, Density

Drawing = Callable[[argparse.Namespace], "Figure"]

_OUTPUT = "a job's output, as FILE, FILE:HISTOGRAM or FOLDER/PROCESS:HISTOGRAM"
_STACK = (
    "the data, and then each process as [LABEL=]SOURCE[=PERCENT%%]. After a folder of samples, a SOURCE may be the "
    "name of a process, and by default all are stacked"
)
_RESULT = "an unfolded result, as FILE or FILE:HISTOGRAM"


def add_to(commands: Any) -> None:
    kinds = commands.add_parser("plot", help="draw histograms, their uncertainties and responses, and single jets")
    subparsers = kinds.add_subparsers(required=True, metavar="KIND")

    def add(name: str, draw: Drawing, summary: str, count: int | str = 1, of: str = sources.HELP) -> Any:
        parser = add_command(subparsers, name, partial(_plot, draw), summary)
        refuse_repeated_options(parser)
        parser.add_argument("sources", nargs=count, metavar="SOURCE", help=of)
        add_picture_arguments(parser, name)
        for side in "xy":
            parser.add_argument(f"--{side}label", metavar="TEXT", help=f"replaces the label of the {side} axis")
        sources.add_about(parser)
        if draw is not _jet and of != _RESULT:
            add_may_differ(parser)
        if draw not in (_jet, _response, _scan):
            parser.add_argument("--pt", type=float, metavar="GEV", help="picks the bin of jet pt (default: the first)")
        return parser

    plane = add("plane", _plane, "a histogram of two axes")
    plane.add_argument("--max", type=_above(0), help="the top of the colour scale")
    ratio = add("ratio", _ratio, "one histogram of two axes over another", 2)
    ratio.add_argument("--max", type=_above(1), help="the top of the colour scale (default: 2)")
    distribution = add("distribution", _distribution, "histograms of one axis, with ratios to the first", "+")
    slices = add("slices", _slices, "a slice through histograms of two axes, with ratios to the first", "+")
    _add_slice_arguments(slices)

    stack = add("stack", _stack, "data against the sum of simulated processes", "+", _STACK)
    stack.add_argument("--axis", default="", metavar="NAME", help="the axis to draw (default: the first)")
    response = add("response", _response, "the response along each axis", of=_OUTPUT)
    response.add_argument("--axis", default="", metavar="NAME", help="the only axis to draw, or pt")
    add("purity", partial(_share, "purity"), "the share of each measured bin that is matched", of=_OUTPUT)
    add("efficiency", partial(_share, "efficiency"), "the share of each truth bin that is matched", of=_OUTPUT)

    breakdown = add("uncertainties", _uncertainties, "the uncertainty from each group of sources", of=_RESULT)
    breakdown.add_argument("--group", default="", metavar="NAME", help="draw the sources of this group instead")
    correlation = add("correlation", _correlation, "the correlations between the bins", of=_RESULT)
    correlation.add_argument("--statistical", action="store_true", help="leave out the systematic sources")
    add("scan", _scan, "the uncertainty against the number of iterations", of=_RESULT)

    jet = add("jet", _jet, "the Lund diagram of one jet", of="a job's output")
    add_jet_arguments(jet)
    jet.add_argument("--table", default="Lund", help="the declusterer's name (default: Lund)")

    every = add_command(subparsers, "all", _all, "every figure of the unfolded results in a file")
    refuse_repeated_options(every)
    every.add_argument("result", metavar="RESULT", help=_RESULT)
    every.add_argument("--samples", metavar="FOLDER", help="the folder that was unfolded, for stacks and responses")
    every.add_argument("--output", default="figures", metavar="FOLDER", help="the folder to write (default: figures)")
    every.add_argument(
        "--format", choices=["pdf", "png", "svg"], default="pdf", help="the figures' format (default: pdf)"
    )
    every.add_argument("--title", default="", help="with LaTeX between dollar signs")
    sources.add_about(every)
    add_may_differ(every)
    for parser, scale in ((distribution, "auto"), (stack, "auto"), (slices, "linear")):
        parser.add_argument(
            "--scale", choices=["auto", "linear", "log"], default=scale, help=f"of the y axis (default: {scale})"
        )
    for parser in (distribution, slices, every):
        parser.add_argument(
            "--prediction",
            action="append",
            default=[],
            metavar="SOURCE",
            help="a further line, which for a simulation is its truth level; it can be repeated",
        )


def _add_slice_arguments(slices: argparse.ArgumentParser) -> None:
    where = slices.add_mutually_exclusive_group(required=True)
    for axis, position in (("angle", "first"), ("variable", "second")):
        where.add_argument(
            f"--{axis}",
            type=float,
            nargs="+",
            metavar="X",
            help=f"at this value of the {position} axis, or between two",
        )
    slices.add_argument(
        "--predict", type=_above(0), metavar="GEV", help="adds the leading-order density of jets with this pt"
    )
    slices.add_argument(
        "--quark-fraction", type=float, metavar="SHARE", help="the share of quark jets in the prediction (default: 1)"
    )
    slices.add_argument("--alpha-s", type=float, metavar="VALUE", help="its coupling at the Z mass (default: 0.118)")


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
    figure = draw(arguments)
    plots.style.label_axes(figure, arguments.xlabel, arguments.ylabel)
    plots.save(plots.labelled(figure, _about(arguments, _first_source(arguments))), path)
    return f"Wrote {path}."


def _first_source(arguments: argparse.Namespace) -> str:
    [source] = sources.labelled(arguments.sources[:1]).values()
    return source


def _about(arguments: argparse.Namespace, source: str) -> About:
    from lundframe.measurement.sources import read_about

    return read_about(source).amended(**sources.about(arguments))


def _densities(arguments: argparse.Namespace) -> dict[str, Density]:
    """Reads the sources. A published table is read last, since it may need the bins of another source."""
    from lundframe.measurement import read_density
    from lundframe.measurement.sources import is_published

    named = sources.labelled(arguments.sources)
    found: dict[str, Density] = {}
    for label in sorted(named, key=lambda label: is_published(named[label])):
        like = next((density.binning for density in found.values()), None)
        found[label] = read_density(named[label], like=like, may_differ=arguments.may_differ)
    return {label: found[label] for label in named}


def _with_predictions(arguments: argparse.Namespace) -> dict[str, Density]:
    """The sources, then the truth level of the simulations that the first was unfolded with, then each --prediction."""
    from lundframe.measurement import places, read_unfolded
    from lundframe.measurement.sources import is_unfolded

    densities, first = _densities(arguments), _first_source(arguments)
    stored = read_unfolded(first).predictions if is_unfolded(first) else {}
    further = _predictions(arguments, places.split(first)[1], next(iter(densities.values())))
    return densities | {
        f"{label}, truth" if label in densities else label: d for label, d in (stored | further).items()
    }


def _predictions(arguments: argparse.Namespace, histogram: str, result: Density) -> dict[str, Density]:
    from lundframe.measurement import read_prediction

    read = partial(read_prediction, like=result.binning, may_differ=arguments.may_differ)
    return {
        label: replace(read(sources.of_histogram(source, histogram)), is_data=False)
        for label, source in sources.labelled(arguments.prediction).items()
    }


def _plane(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots

    [density] = _densities(arguments).values()
    return plots.plane(density, arguments.title, arguments.pt, arguments.max)


def _ratio(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots

    densities = _densities(arguments)
    numerator, denominator = densities.values()
    return plots.ratio(numerator, denominator, " / ".join(densities), arguments.title, arguments.pt, arguments.max)


def _distribution(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots

    return plots.distribution(_with_predictions(arguments), arguments.title, arguments.pt, arguments.scale)


def _slices(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots

    fixed, span = ("angle", arguments.angle) if arguments.angle else ("variable", arguments.variable)
    if len(span) > 2:
        raise ConfigurationError(f"--{fixed} takes a value, or the two ends of a range")
    densities = _with_predictions(arguments)
    if arguments.predict:
        densities["Leading order"] = prediction = _leading_order(densities, arguments)
        if not any(prediction.profile(fixed, span[0], span[-1]).values > 0):
            raise ConfigurationError(
                "the prediction is for kt from 1 GeV to pt delta / 2, but this slice has no such bin"
            )
    elif (arguments.quark_fraction, arguments.alpha_s) != (None, None):
        raise ConfigurationError("--quark-fraction and --alpha-s need --predict")
    return plots.slices(densities, fixed, span[0], span[-1], arguments.title, arguments.pt, arguments.scale)


def _leading_order(densities: dict[str, Density], arguments: argparse.Namespace) -> Density:
    from lundframe import plots
    from lundframe.theory import Coupling

    binning = max((density.binning for density in densities.values()), key=lambda bins: "variable" in bins.settings)
    coupling = Coupling() if arguments.alpha_s is None else Coupling(arguments.alpha_s)
    quark_fraction = 1 if arguments.quark_fraction is None else arguments.quark_fraction
    return plots.predicted(binning, arguments.predict, quark_fraction, coupling)


def _jet(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots

    return plots.diagram(arguments.sources[0], arguments.entry, arguments.jet, arguments.table, arguments.title)


def _stack(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots
    from lundframe.measurement import places, read_background, read_measured

    data, *given = arguments.sources
    folder, histogram = sources.folder_of(data), places.split(data)[1]
    named = sources.with_uncertainties(given or [*(places.processes_in(folder) if folder else ())], folder)
    processes = {
        label: read_background(places.with_histogram(source, histogram), size, may_differ=arguments.may_differ)
        for label, (source, size) in named.items()
    }
    measured = read_measured(data, may_differ=arguments.may_differ)
    return plots.stack(
        measured, processes, arguments.axis, arguments.title, arguments.pt, arguments.may_differ, arguments.scale
    )


def _response(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots
    from lundframe.measurement import read_response

    simulation = read_response(arguments.sources, nominal_only=True, may_differ=arguments.may_differ)
    return plots.response(simulation, arguments.title, arguments.axis)


def _share(kind: str, arguments: argparse.Namespace) -> Figure:
    from lundframe import plots
    from lundframe.measurement import read_response

    draw = {"purity": plots.purity, "efficiency": plots.efficiency}[kind]
    simulation = read_response(arguments.sources, nominal_only=True, may_differ=arguments.may_differ)
    return draw(simulation, arguments.title, arguments.pt)


def _uncertainties(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots
    from lundframe.measurement import read_unfolded

    return plots.uncertainties(read_unfolded(arguments.sources[0]), arguments.title, arguments.pt, arguments.group)


def _correlation(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots
    from lundframe.measurement import read_unfolded

    result = read_unfolded(arguments.sources[0])
    return plots.correlation(result, arguments.title, arguments.pt, statistical=arguments.statistical)


def _scan(arguments: argparse.Namespace) -> Figure:
    from lundframe import plots
    from lundframe.measurement import read_unfolded

    return plots.scan(read_unfolded(arguments.sources[0]), arguments.title)


def _all(arguments: argparse.Namespace) -> str:
    from lundframe import plots
    from lundframe.files import output
    from lundframe.measurement import places, read_unfolded
    from lundframe.plots import overview

    names, written = sources.results_in(arguments.result), 0
    folder = Path(arguments.output).expanduser().resolve()
    if not folder.is_dir():
        output.checked_new_folder(arguments.output)
    for name in names:
        result = read_unfolded(*places.with_histogram(arguments.result, name))
        histogram = result.inputs.histogram
        figures = overview.of_result(result, _predictions(arguments, histogram, result.density()), arguments.title)
        if arguments.samples:
            figures = chain(
                overview.of_samples(result, arguments.samples, arguments.title, arguments.may_differ), figures
            )
        about = result.about.amended(**sources.about(arguments))
        for kind, figure in figures:
            folder.mkdir(exist_ok=True)
            stem = "_".join(filter(None, [name.replace("/", "_"), kind]))
            stated = replace(about, luminosity=None) if kind == "response" else about
            plots.save(plots.labelled(figure, stated), folder / f"{stem}.{arguments.format}")
            written += 1
    return f"Wrote {written} figures to {folder}."
