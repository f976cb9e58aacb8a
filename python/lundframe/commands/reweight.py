"""`lundframe reweight`."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import Any

from lundframe.commands import add_command, add_may_differ, refuse_repeated_options, sources
from lundframe.errors import ConfigurationError


def add_to(commands: Any) -> None:
    kinds = commands.add_parser("reweight", help="scale factors by Lund-plane reweighting").add_subparsers(
        required=True, metavar="KIND"
    )

    def add(name: str, action: Callable[[argparse.Namespace], str], summary: str) -> argparse.ArgumentParser:
        parser = add_command(kinds, name, action, summary)
        refuse_repeated_options(parser)
        add_may_differ(parser)
        return parser

    efficiency = add("efficiency", _efficiency, "a cut's efficiency, its scale factor and their uncertainties")
    weights = add("weights", _weights, "write the normalised weights and all their variations")
    for parser in (efficiency, weights):
        parser.add_argument("files", nargs="+", metavar="FILE", help="all outputs of one sample with a LundReweighter")
        parser.add_argument("--name", default="", help="the LundReweighter's name, where the job has several")
        parser.add_argument("--restore-pt", action="store_true", help="also keep the jets' pt spectrum as it was")
    efficiency.add_argument(
        "--cut", required=True, action="append", help="on branches, as in 'Tau_tau21 < 0.4 && 65 < Groomed_mass < 105'"
    )
    efficiency.add_argument(
        "--select", action="append", default=[], metavar="CUT", help="the jets of the denominator (default: all)"
    )
    weights.add_argument(
        "--output", default="weights.root", metavar="FILE", help="the file to write (default: %(default)s)"
    )

    ratio = add("ratio", _ratio, "derive a ratio from the outputs of options/reweight_planes.py")
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    ratio.add_argument("data", nargs="+", metavar="DATA", help="the outputs for the data, or a folder of samples")
    ratio.add_argument("--simulation", metavar="SOURCE", help="the simulated W jets", **several)
    ratio.add_argument(
        "--background",
        metavar="[LABEL=]SOURCE[=PERCENT%]",
        help="subtract it, with that uncertainty of its size",
        **several,
    )
    ratio.add_argument(
        "--b-jets", metavar="SOURCE", help="simulated jets of two b quarks, for their uncertainty", **several
    )
    ratio.add_argument("--ignore", metavar="PROCESS", help="a process of the folder that has no part in it", **several)
    ratio.add_argument(
        "--output", default="ratio.root", metavar="FILE", help="the file to write (default: %(default)s)"
    )


def _efficiency(arguments: argparse.Namespace) -> str:
    from lundframe.reweighting import scale_factor

    options = {key: getattr(arguments, key) for key in ("name", "restore_pt", "may_differ")}
    return str(scale_factor(arguments.files, _all_of(arguments.cut), select=_all_of(arguments.select), **options))


def _all_of(cuts: list[str]) -> str:
    return cuts[0] if len(cuts) == 1 else " && ".join(f"({cut})" for cut in cuts)


def _weights(arguments: argparse.Namespace) -> str:
    from lundframe.files import output
    from lundframe.reweighting import friend
    from lundframe.reweighting.normalisation import FEWEST_JETS_FOR_DISTORTION, Normalisation
    from lundframe.reweighting.outputs import Outputs

    outputs = Outputs(arguments.files, arguments.name, arguments.may_differ)
    path = output.checked_root_path(arguments.output, friend.KIND, outputs.paths)
    normalisation = Normalisation(outputs.parts, restore_pt=arguments.restore_pt)
    if not normalisation.jets_with_prongs:
        raise ConfigurationError("no jet has a quark within its radius, so none is reweighted; check the job's quarks")
    jets = friend.write(outputs, normalisation, path)
    lacking = (
        f"The distortion needs {FEWEST_JETS_FOR_DISTORTION:,} jets with a prong, so its weights are the nominal.\n"
    )
    wrote = f"Wrote the weights of {jets:,} jets, of which {normalisation.jets_with_prongs:,} have a prong, to {path}."
    return wrote if normalisation.has_distortion else lacking + wrote


def _ratio(arguments: argparse.Namespace) -> str:
    from lundframe.files import output
    from lundframe.measurement import places, read_background, read_measured
    from lundframe.reweighting import ratio_file
    from lundframe.reweighting.derivation import derive

    folder, may_differ = sources.folder_of(arguments.data[0]), arguments.may_differ
    backgrounds = sources.with_uncertainties(arguments.background, folder)
    simulation, b_jets, ignored = (
        [sources.in_folder(source, folder) for source in given]
        for given in (arguments.simulation, arguments.b_jets, arguments.ignore)
    )
    others = [*b_jets, *(source for source, _ in backgrounds.values())]
    if folder:
        simulation = sources.simulation_of(folder, simulation, [*others, *ignored])
    if not simulation:
        raise ConfigurationError("a ratio needs the simulated W jets; name their outputs with --simulation")
    read = [*places.resolve(arguments.data), *places.resolve([*simulation, *others], simulated=True)]
    path = output.checked_root_path(arguments.output, ratio_file.KIND, [file for file, _ in read])

    ratio = derive(
        read_measured(arguments.data, may_differ=may_differ),
        read_background(simulation, may_differ=may_differ),
        {label: read_background(*given, may_differ=may_differ) for label, given in backgrounds.items()},
        read_measured(b_jets, may_differ=may_differ) if b_jets else None,
        may_differ,
    )
    ratio_file.save(ratio_file.objects_of(ratio), path)
    measured = ratio.histograms["ratio_nom"].errors > 0
    sloped = sum(len(fit.parameters) > 1 for fit in ratio.fits["func_"].values())
    return "\n".join(
        [
            f"The ratio is measured in {measured.sum():,} of {measured.size:,} bins. Of its "
            f"{measured.any(axis=0).sum():,} fits in 1/pt, {sloped:,} have a slope.",
            f"Its systematic uncertainty has the sources: {', '.join(ratio.sources)}."
            if ratio.sources
            else "It has no systematic uncertainty, since no sample has a variation or an uncertainty of its size.",
            *([] if b_jets else ["It has no uncertainty for b quarks, which needs --b-jets."]),
            f"Wrote {path}.",
        ]
    )
