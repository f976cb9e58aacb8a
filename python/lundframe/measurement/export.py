"""Unfolding inputs in the forms that other libraries expect."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np

from lundframe import interpreter, output, reading
from lundframe.errors import ConfigurationError, OutputError
from lundframe.measurement import stored
from lundframe.measurement.binning import Array

FEATURES = ("z", "ln(1/delta)", "ln(kt)", "psi")


def for_roounfold(simulation: stored.Response, data: stored.Measured, path: Path) -> None:
    """RooUnfoldResponse(measured, truth, response) unfolds `data`, whose covariance is a TMatrixD."""
    objects: dict[str, Any] = {}
    for prefix, migration, seen, covariance in _parts(simulation, data):
        matrix = interpreter.root().TMatrixD(len(seen), len(seen), np.ascontiguousarray(covariance).ravel())
        objects |= {
            f"{prefix}measured": _histogram(migration.response.sum(axis=1) + migration.fakes),
            f"{prefix}truth": _histogram(migration.truth),
            f"{prefix}response": _histogram(migration.response),
            f"{prefix}data": _histogram(seen, covariance.diagonal()),
            f"{prefix}covariance": matrix,
        }
    _write(objects, path)


def for_tunfold(simulation: stored.Response, data: stored.Measured, path: Path) -> None:
    """Truth is on the y axis (kHistMapOutputVert), with the misses in x's underflow. Fakes are scaled to the data."""
    objects: dict[str, Any] = {}
    for prefix, migration, seen, covariance in _parts(simulation, data):
        response = _histogram(migration.response)
        for row, missed in enumerate(migration.truth - migration.response.sum(axis=0)):
            response.SetBinContent(0, row + 1, missed)
        objects |= {
            f"{prefix}response": response,
            f"{prefix}fakes": _histogram(seen * (1 - np.nan_to_num(migration.purity))),
            f"{prefix}data": _histogram(seen, covariance.diagonal()),
            f"{prefix}covariance": _histogram(covariance),
        }
    _write(objects, path)


def _parts(simulation: stored.Response, data: stored.Measured) -> list[tuple[str, stored.Migration, Array, Array]]:
    simulation.require_fit_for(data)
    seen, nominal = data.yields, simulation.nominal
    return [
        ("", nominal.emissions, seen.emissions, seen.covariance),
        ("jet_", nominal.jets, seen.jets, seen.jet_covariance),
    ]


def _histogram(values: Array, variances: Array | None = None) -> Any:
    root = interpreter.root()
    axes = [number for size in values.shape for number in (size, -0.5, size - 0.5)]
    histogram = (root.TH1D if values.ndim == 1 else root.TH2D)("", "", *axes)
    histogram.SetDirectory(root.nullptr)
    histogram.SetContent(np.pad(values, 1).T.flatten())
    if variances is not None:
        histogram.SetError(np.pad(np.sqrt(variances), 1))
    histogram.ResetStats()
    return histogram


def _write(objects: dict[str, Any], path: Path) -> None:
    root = interpreter.root()
    with (
        output.completed(path) as partial,
        interpreter.translated_errors(otherwise=OutputError),
        output.working_in(partial.parent),
    ):
        with root.TFile(partial.name, "RECREATE") as file:
            written = [file.WriteTObject(value, name) for name, value in objects.items()]
        if not all(written) or file.TestBit(root.TFile.kWriteError):
            raise OutputError("ROOT cannot write it")


def for_omnifold(source: stored.Source, path: Path, emissions: int) -> None:
    """A row for each jet that is in the bins of pt at either level, with its first `emissions` primary emissions."""
    if emissions < 1:
        raise ConfigurationError(f"--emissions is {emissions}, but must be at least 1")
    file, _ = stored.split(source)
    jobs = reading.read_metadata(file).jobs
    simulated = any(component["type"] == "LundResponse" for component in jobs[0]["chain"])
    component, _ = stored.find(jobs, "LundResponse" if simulated else "LundDensity", source)
    events = reading.read(file)

    def table(name: str) -> Any:
        if name not in events.fields:
            raise ConfigurationError(f"{file} lacks the table {name}, which its job dropped")
        return events[name]

    rows = table(component["name"])
    if simulated:
        levels = {"reco": (rows.measuredIdx, rows.measuredBin >= 0), "gen": (rows.truthIdx, rows.truthBin >= 0)}
    else:
        levels = {"reco": (ak.local_index(rows.bin), rows.bin >= 0)}
    kept = ak.to_numpy(np.any([ak.flatten(passes) for _, passes in levels.values()], axis=0))
    entry = np.repeat(np.arange(len(events)), ak.to_numpy(ak.num(levels["reco"][0])))[kept]
    arrays = {"features": np.array(FEATURES), "weight": ak.to_numpy(table("Input").weight)[entry]}
    for (level, (index, passes)), name in zip(levels.items(), component["inputs"], strict=False):
        jet, passes = (ak.to_numpy(ak.flatten(values))[kept] for values in (index, passes))
        arrays[f"pass_{level}"] = passes
        arrays[level] = _padded(table(name), entry[passes], jet[passes], passes, emissions)
    with output.completed(path) as partial, open(partial, "wb") as target:
        np.savez_compressed(target, allow_pickle=False, **arrays)


def _padded(planes: Any, entry: Any, jet: Any, passes: Any, length: int) -> Any:
    """z comes first since it is never 0, which OmniFold takes for padding."""
    jets = ak.to_numpy(ak.num(planes, axis=1))
    planes = ak.flatten(planes)[(np.cumsum(jets) - jets)[entry] + jet]
    planes = planes[(planes.kt > 0) & (planes.depth == 0 if "depth" in planes.fields else True)]
    padded = np.zeros((len(passes), length, len(FEATURES)), np.float32)
    for position, feature in enumerate((planes.z, -np.log(planes.delta), np.log(planes.kt), planes.psi)):
        padded[passes, :, position] = ak.to_numpy(ak.fill_none(ak.pad_none(feature, length, clip=True), 0))
    return padded
