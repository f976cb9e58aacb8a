"""`lundframe unfold` and `lundframe export`."""

from __future__ import annotations

import argparse
from typing import Any

from lundframe.commands import add_command
from lundframe.errors import ConfigurationError


def add_to(commands: Any) -> None:
    unfold = add_command(commands, "unfold", _unfold, "unfold the measured plane to a density with its covariance")
    unfold.add_argument("data", metavar="DATA", help="a job's output, as FILE or FILE:FOLDER")
    unfold.add_argument("--simulation", metavar="FILE", help="the output with the response (default: DATA, as a check)")
    unfold.add_argument("--iterations", type=int, default=4, metavar="N", help="(default: 4)")
    unfold.add_argument("--output", default="unfolded.root", metavar="FILE", help="(default: unfolded.root)")
    unfold.add_argument("--hepdata", metavar="FOLDER", help="also write a HEPData submission to this new folder")

    export = add_command(commands, "export", _export, "write unfolding inputs for another library")
    export.add_argument("library", choices=["roounfold", "tunfold", "omnifold"])
    export.add_argument("file", metavar="FILE", help="the simulation's output; for omnifold, the data's too")
    export.add_argument("--data", metavar="FILE", help="for roounfold and tunfold (default: FILE, as a check)")
    export.add_argument("--emissions", type=int, default=40, metavar="N", help="of a jet, for omnifold (default: 40)")
    export.add_argument("--output", metavar="FILE", help="(default: LIBRARY.root, or omnifold.npz)")


def _unfold(arguments: argparse.Namespace) -> str:
    from lundframe.files import output
    from lundframe.measurement import hepdata, stored, unfolding

    data, simulation = arguments.data, arguments.simulation or arguments.data
    files = [stored.split(source)[0] for source in (data, simulation)]
    path = output.checked_root_path(arguments.output, unfolding.KIND, files)
    folder = output.checked_new_folder(arguments.hepdata) if arguments.hepdata else None
    result = unfolding.unfold(stored.read_measured(data), stored.read_response(simulation), arguments.iterations)
    result.write(path)
    if folder:
        hepdata.write(result, folder)
    edges, totals = result.binning.pt_edges, result.density().emissions_per_jet()
    lines = [
        f"Jets of {edges[i]:g} to {edges[i + 1]:g} GeV: {total:.3f} emissions a jet in the bins"
        for i, total in enumerate(totals)
    ]
    lines.append(f"Statistical errors: of the {' and the '.join(result.covariances)}")
    lines.append(f"Variations: {', '.join(result.shifts) or 'none'}")
    return "\n".join([*lines, f"Wrote {path}" + (f" and {folder}." if folder else ".")])


def _export(arguments: argparse.Namespace) -> str:
    from lundframe.files import output
    from lundframe.measurement import export, omnifold, stored

    simulation, data = arguments.file, arguments.data or arguments.file
    files = [stored.split(source)[0] for source in (simulation, data)]
    if arguments.library != "omnifold":
        path = output.checked_root_path(arguments.output or f"{arguments.library}.root", export.KIND, files)
        write = export.for_roounfold if arguments.library == "roounfold" else export.for_tunfold
        write(stored.read_response(simulation, nominal_only=True), stored.read_measured(data), path)
    elif arguments.data:
        raise ConfigurationError("omnifold takes one file at a time: export the data with a command of their own")
    else:
        path = output.checked_path(arguments.output or "omnifold.npz", [".npz"], files)
        omnifold.write(arguments.file, path, arguments.emissions)
    return f"Wrote {path}."
