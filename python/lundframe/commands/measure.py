"""`lundframe unfold` and `lundframe export`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

from lundframe.commands import add_command, add_may_differ, refuse_repeated_options
from lundframe.errors import ConfigurationError

if TYPE_CHECKING:
    from lundframe.measurement import Unfolded

_FILES = "as FILE, FILE:FOLDER or a glob; several are added up"


def add_to(commands: Any) -> None:
    unfold = add_command(commands, "unfold", _unfold, "unfold the measured plane to a density with its covariance")
    refuse_repeated_options(unfold)
    unfold.add_argument("data", nargs="*", metavar="DATA", help=f"the output of a job on the data, {_FILES}")
    _add_files(unfold, "--simulation", "the outputs with the response (default: DATA, as a closure test)")
    unfold.add_argument("--iterations", type=int, default=4, metavar="N", help="(default: 4)")
    unfold.add_argument("--output", default="unfolded.root", metavar="FILE", help="(default: unfolded.root)")
    unfold.add_argument("--hepdata", metavar="FOLDER", help="also write a HEPData submission to this new folder")
    add_may_differ(unfold)

    export = add_command(commands, "export", _export, "write unfolding inputs for another library")
    refuse_repeated_options(export)
    export.add_argument("library", choices=["roounfold", "tunfold", "omnifold"])
    export.add_argument(
        "files", nargs="*", metavar="FILE", help=f"the simulation's output, or for omnifold the data's, {_FILES}"
    )
    _add_files(export, "--data", "the data's outputs, for roounfold and tunfold (default: FILE, as a closure test)")
    export.add_argument("--emissions", type=int, default=40, metavar="N", help="per jet, for omnifold (default: 40)")
    export.add_argument("--output", metavar="FILE", help="(default: LIBRARY.root, or omnifold.npz)")
    add_may_differ(export)


def _add_files(parser: argparse.ArgumentParser, option: str, description: str) -> None:
    parser.add_argument(option, action="append", nargs="+", default=[], metavar="FILE", help=description)


def _both_samples(positional: list[str], optional: list[list[str]], name: str) -> tuple[list[str], list[str]]:
    """The files of the positional argument, and those of the option. In `--option A B`, B is the positional one."""
    if not positional and optional and len(optional[-1]) == 2:
        positional = [optional[-1].pop()]
    if not positional:
        raise ConfigurationError(f"{name} is missing; give it before the options")
    return positional, list(chain(*optional))


def _unfold(arguments: argparse.Namespace) -> str:
    from lundframe.files import output
    from lundframe.measurement import hepdata, stored, unfolding

    data, simulation = _both_samples(arguments.data, arguments.simulation, "DATA")
    files = [file for file, _ in stored.resolve(data + simulation)]
    path = output.checked_root_path(arguments.output, unfolding.KIND, files)
    folder = output.checked_new_folder(arguments.hepdata) if arguments.hepdata else None
    result = unfolding.unfold(
        stored.read_measured(data, may_differ=arguments.may_differ),
        stored.read_response(simulation or data, may_differ=arguments.may_differ),
        arguments.iterations,
        may_differ=arguments.may_differ,
    )
    result.write(path)
    if folder:
        hepdata.write(result, folder)
    closure = _closure_test(result.shared_input if simulation else "there is no --simulation, so DATA unfolds itself")
    return "\n".join([*closure, *_summary(result), f"Wrote {path}" + (f" and {folder}." if folder else ".")])


def _closure_test(reason: str) -> list[str]:
    return [f"This is a closure test, not a measurement: {reason}."] if reason else []


def _summary(result: Unfolded) -> Iterator[str]:
    import numpy as np

    density = result.density()
    for (low, high), total, values, errors in zip(
        pairwise(result.binning.pt_edges), density.emissions_per_jet(), density.values, density.errors[0], strict=True
    ):
        measured, line = np.isfinite(values), f"Jets of {low:g} to {high:g} GeV: "
        if not measured.any():
            yield f"{line}not measured"
            continue
        line += f"{total:.3f} emissions per jet in {measured.sum()} bins"
        if not measured.all():
            line += f"; the other {(~measured).sum()} are not measured"
        if unknown := np.isnan(errors[measured]).sum():
            line += f"; the error of {unknown} is not known, since a variation or the replicas leave them empty"
        yield line
    yield f"Statistical errors: of the {' and the '.join(result.covariances)}"
    sources = [name if names == [name] else f"{name} ({', '.join(names)})" for name, names in result.sources.items()]
    yield f"Systematic sources: {', '.join(sources) or 'none'}"


def _export(arguments: argparse.Namespace) -> str:
    from lundframe.files import output
    from lundframe.measurement import export, omnifold, stored

    simulation, data = _both_samples(arguments.files, arguments.data, "FILE")
    files = [file for file, _ in stored.resolve(simulation + data)]
    if arguments.library == "omnifold":
        if data:
            raise ConfigurationError("omnifold takes one sample at a time: export the data with a command of their own")
        path = output.checked_path(arguments.output or "omnifold.npz", [".npz"], files)
        omnifold.write(simulation, path, arguments.emissions, arguments.may_differ)
        return f"Wrote {path}."
    path = output.checked_root_path(arguments.output or f"{arguments.library}.root", export.KIND, files)
    shared = export.write(arguments.library, simulation, data or simulation, path, arguments.may_differ)
    closure = _closure_test(shared if data else "there is no --data, so the simulation is its own data")
    return "\n".join([*closure, f"Wrote {path}."])
