"""`lundframe unfold`, `lundframe compare` and `lundframe export`."""

from __future__ import annotations

import argparse
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from lundframe.commands import add_command, add_may_differ, refuse_repeated_options, sources
from lundframe.errors import ConfigurationError, blamed_on

if TYPE_CHECKING:
    from lundframe.measurement import Unfolded

_FILES = "as FILE, FILE:HISTOGRAM, a glob, a folder of samples or FOLDER/PROCESS; several are added up"
_ROLES = {"alternative": "both", "alternative_prior": "prior", "alternative_response": "response"}


def add_to(commands: Any) -> None:
    unfold = add_command(commands, "unfold", _unfold, "unfold measured histograms, with all their uncertainties")
    refuse_repeated_options(unfold)
    unfold.add_argument("data", nargs="*", metavar="DATA", help=f"the output of a job on the data, {_FILES}")
    samples = unfold.add_argument_group(
        "samples", "where DATA is a folder of samples, a SOURCE may be a process's name"
    )
    _add_files(samples, "--simulation", "the outputs with the response (default: DATA, as a closure test)")
    _add_list(samples, "--background", "[LABEL=]SOURCE[=PERCENT%]", "subtract it, with that uncertainty of its size")
    _add_list(samples, "--alternative", "[LABEL=]SOURCE", "another generator, as both the prior and the response")
    _add_list(samples, "--alternative-prior", "[LABEL=]SOURCE", "another generator, as the prior alone")
    _add_list(samples, "--alternative-response", "[LABEL=]SOURCE", "another generator, as the response alone")
    _add_list(samples, "--ignore", "PROCESS", "a process of the folder that has no part in the unfolding")
    add_may_differ(unfold)
    method = unfold.add_argument_group("method")
    method.add_argument(
        "--iterations", type=_iterations, default=4, metavar="N", help="or auto for what a scan recommends (default: 4)"
    )
    method.add_argument("--scan", action="store_true", help="scan the iterations even if their number is given")
    method.add_argument("--no-non-closure", action="store_true", help="leave out the bias towards the prior")
    method.add_argument("--luminosity-uncertainty", type=sources.share, default=0, metavar="PERCENT%", help="as 1.7%%")
    _add_list(method, "--group", "NAME=SOURCE,...", "a group of systematic sources, with wildcards")
    method.add_argument(
        "--min-significance", type=float, default=0, metavar="Z", help="leave out less significant sources (default: 0)"
    )
    published = unfold.add_argument_group("outputs")
    published.add_argument(
        "--output", default="unfolded.root", metavar="FILE", help="the file to write (default: unfolded.root)"
    )
    published.add_argument("--hepdata", metavar="FOLDER", help="also write a HEPData submission to this new folder")
    published.add_argument("--yoda", metavar="FILE", help="also write reference data for Rivet, as ANALYSIS.yoda")
    sources.add_about(published)
    published.add_argument("--reaction", metavar="TEXT", help="for HEPData, as 'P P --> JET JET X'")
    published.add_argument("--jets", metavar="TEXT", help="the jets' definition (default: that of the job's JetFinder)")

    compare = add_command(commands, "compare", _compare, "give the χ² of a result against predictions")
    compare.add_argument("result", metavar="RESULT", help="an unfolded result, or a YODA or HEPData file")
    compare.add_argument(
        "predictions", nargs="+", metavar="PREDICTION", help=f"{sources.HELP}; of a simulation, the truth level counts"
    )
    add_may_differ(compare)

    export = add_command(commands, "export", _export, "write unfolding inputs for another library")
    refuse_repeated_options(export)
    export.add_argument("library", choices=["roounfold", "tunfold", "omnifold"])
    export.add_argument(
        "files", nargs="*", metavar="FILE", help=f"the simulation's output, or for omnifold the data's, {_FILES}"
    )
    _add_files(export, "--data", "the data's outputs, for roounfold and tunfold (default: FILE, as a closure test)")
    export.add_argument("--emissions", type=int, default=40, metavar="N", help="per jet, for omnifold (default: 40)")
    export.add_argument("--output", metavar="FILE", help="the file to write (default: LIBRARY.root, or omnifold.npz)")
    add_may_differ(export)


def _add_files(parser: Any, option: str, description: str) -> None:
    parser.add_argument(option, action="append", nargs="+", default=[], metavar="FILE", help=description)


def _add_list(parser: Any, option: str, metavar: str, description: str) -> None:
    parser.add_argument(option, action="append", default=[], metavar=metavar, help=f"{description}; it can be repeated")


def _iterations(text: str) -> int | str:
    if text != "auto" and not text.lstrip("-").isdecimal():
        raise argparse.ArgumentTypeError(f"it is {text}, but must be a whole number or auto")
    return text if text == "auto" else int(text)


def _both_samples(positional: list[str], optional: list[list[str]], name: str) -> tuple[list[str], list[str]]:
    """The files of the positional argument, and those of the option. In `--option A B`, B is the positional one."""
    if not positional and optional and len(optional[-1]) == 2:
        positional = [optional[-1].pop()]
    if not positional:
        raise ConfigurationError(f"{name} is missing; give it before the options")
    return positional, list(chain(*optional))


class _Samples:
    """The sources that the command line gives to each role in an unfolding."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.data, simulation = _both_samples(arguments.data, arguments.simulation, "DATA")
        folder = sources.folder_of(self.data[0])
        self.simulation = [sources.in_folder(source, folder) for source in simulation]
        self.backgrounds = sources.with_uncertainties(arguments.background, folder)
        self.alternatives = [
            (label, source, role)
            for option, role in _ROLES.items()
            for label, source in sources.labelled(getattr(arguments, option), folder).items()
        ]
        others = [*(source for source, _ in self.backgrounds.values()), *(each[1] for each in self.alternatives)]
        if folder:
            others_used = [*others, *(sources.in_folder(name, folder) for name in arguments.ignore)]
            self.simulation = sources.simulation_of(folder, self.simulation, others_used)
        elif arguments.ignore:
            raise ConfigurationError("--ignore names a process, but DATA is no folder of samples")
        self.simulated = [*self.simulation, *others]

    def histograms(self) -> dict[str, str]:
        """The histogram to unfold for each result, by the result's name, which is "" if the sources name it."""
        from lundframe.measurement import places

        path, named = places.resolve(self.simulation or self.data, simulated=True)[0]
        named = named or places.split(self.data[0])[1]
        return {"": named} if named else {name: name for name in places.responses_in(path) or [""]}


def _unfold(arguments: argparse.Namespace) -> str:
    from lundframe.files import output
    from lundframe.measurement import About, hepdata, places, result, summary, yoda

    samples = _Samples(arguments)
    files = [file for source in samples.simulated for file, _ in places.resolve(source, simulated=True)]
    files += [file for file, _ in places.resolve(samples.data)]
    path = output.checked_root_path(arguments.output, result.KIND, files)
    folder = output.checked_new_folder(arguments.hepdata) if arguments.hepdata else None
    reference = output.checked_path(arguments.yoda, [".yoda"]) if arguments.yoda else None
    stated = sources.about(arguments) | {"reaction": arguments.reaction, "jets": arguments.jets}
    About().amended(**stated)

    results = {}
    for name, histogram in samples.histograms().items():
        with blamed_on(name) if name else nullcontext():
            found = _unfolded(arguments, samples, histogram)
        results[name] = replace(found, about=found.about.amended(**stated))
    result.write(results, path)
    if folder:
        hepdata.write(results, folder)
    if reference:
        yoda.write(results, reference)

    first = next(iter(results.values()))
    closure = first.shared_input if samples.simulation else "there is no --simulation, so DATA unfolds itself"
    lines = _closure_test(closure)
    for name, each in results.items():
        lines += [f"{name}:", *(f"  {line}" for line in summary.lines(each)), ""] if name else summary.lines(each)
    if folder and (unstated := [f"--{key}" for key in ("energy", "reaction", "jets") if not getattr(first.about, key)]):
        lines.append(f"The HEPData record is complete only with {', '.join(unstated)}.")
    return "\n".join([*lines, *(f"Wrote {each}." for each in (path, folder, reference) if each)])


def _unfolded(arguments: argparse.Namespace, samples: _Samples, histogram: str) -> Unfolded:
    from lundframe.measurement import Alternative, read_background, read_measured, read_response, unfold
    from lundframe.measurement.places import with_histogram

    may_differ = arguments.may_differ
    data = read_measured(with_histogram(samples.data, histogram), may_differ=may_differ)
    simulation = read_response(with_histogram(samples.simulation or samples.data, histogram), may_differ=may_differ)
    others = {
        source: read_response(with_histogram(source, histogram), may_differ=may_differ)
        for _, source, _ in samples.alternatives
    }
    return unfold(
        data,
        simulation,
        arguments.iterations,
        backgrounds={
            label: read_background(with_histogram(source, histogram), uncertainty, may_differ=may_differ)
            for label, (source, uncertainty) in samples.backgrounds.items()
        },
        alternatives=[Alternative(label, others[source], role) for label, source, role in samples.alternatives],  # type: ignore[arg-type]
        non_closure=not arguments.no_non_closure,
        luminosity_uncertainty=arguments.luminosity_uncertainty,
        groups=_groups(arguments.group),
        min_significance=arguments.min_significance,
        scan=arguments.scan,
        label=" + ".join(simulation.origin.processes) or "Simulation",
        may_differ=may_differ,
    )


def _groups(texts: list[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for text in texts:
        name, _, members = (part.strip() for part in text.partition("="))
        if not (name and (patterns := [word.strip() for word in members.split(",") if word.strip()])):
            raise ConfigurationError(f"--group {text}: write it as NAME=SOURCE,SOURCE")
        groups.setdefault(name, []).extend(patterns)
    return groups


def _closure_test(reason: str) -> list[str]:
    return [f"This is a closure test, not a measurement: {reason}."] if reason else []


def _compare(arguments: argparse.Namespace) -> str:
    from lundframe.measurement import chi_squared, places, read_density, read_prediction

    lines = []
    for name in sources.results_in(arguments.result):
        [source] = places.with_histogram(arguments.result, name)
        found = read_density(source, may_differ=arguments.may_differ)
        for label, given in sources.labelled(arguments.predictions).items():
            with blamed_on(subject := f"{name} against {label}" if name else label):
                prediction = read_prediction(
                    sources.of_histogram(given, name), like=found.binning, may_differ=arguments.may_differ
                )
                lines.append(f"{subject}: {chi_squared(found, prediction)}")
    return "\n".join(lines)


def _export(arguments: argparse.Namespace) -> str:
    from lundframe.files import output
    from lundframe.measurement import export, omnifold, places

    simulation, data = _both_samples(arguments.files, arguments.data, "FILE")
    files = [file for file, _ in places.resolve(simulation + data)]
    if arguments.library == "omnifold":
        if data:
            raise ConfigurationError("omnifold takes one sample at a time: export the data with a command of their own")
        path = output.checked_path(arguments.output or "omnifold.npz", [".npz"], files)
        omnifold.write(simulation, path, arguments.emissions, arguments.may_differ)
        return f"Wrote {path}."
    path = output.checked_root_path(arguments.output or f"{arguments.library}.root", export.KIND, files)
    measured = places.with_histogram(data or simulation, places.split(simulation[0])[1])
    shared = export.write(arguments.library, simulation, measured, path, arguments.may_differ)
    closure = _closure_test(shared if data else "there is no --data, so the simulation is its own data")
    return "\n".join([*closure, f"Wrote {path}."])
