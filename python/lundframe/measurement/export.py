"""Unfolding inputs as the histograms that RooUnfold and TUnfold expect."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from lundframe.backend import interpreter
from lundframe.errors import OutputError
from lundframe.files import output, reading
from lundframe.measurement import stored
from lundframe.measurement.binning import Array
from lundframe.measurement.migration import Migration

KIND = output.Kind("an export", "jet_data", reading.objects_in)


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


def _parts(simulation: stored.Response, data: stored.Measured) -> list[tuple[str, Migration, Array, Array]]:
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
        interpreter.working_in(partial.parent),
    ):
        with root.TFile(partial.name, "RECREATE") as file:
            written = [file.WriteTObject(value, name) for name, value in objects.items()]
        if not all(written) or file.TestBit(root.TFile.kWriteError):
            raise OutputError("ROOT cannot write it")
