"""Writes unfolding inputs as the histograms that RooUnfold and TUnfold expect."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lundframe.backend import interpreter
from lundframe.errors import OutputError
from lundframe.files import formats, output, reading
from lundframe.measurement import stored
from lundframe.measurement.density import quotient
from lundframe.measurement.migration import Migration
from lundframe.statistics.sample import Array

RECORD = "lundframe_export"
KIND = output.Kind("an export", "jet_data", reading.objects_in)


@dataclass(frozen=True)
class _Inputs:
    """The unfolding inputs for emissions, or those for jets."""

    migration: Migration
    #: The variances of the simulation's "response", "truth", "fakes" and "misses".
    variances: dict[str, Array]
    data: Array
    covariance: Array


def write(
    library: str, simulation: stored.Sources, data: stored.Sources, path: Path, may_differ: Collection[str] = ()
) -> str:
    """Returns a clause on an input that is both in the data and in the simulation, or else ""."""
    sums, measured = (
        stored.Sums(simulation, "LundResponse", may_differ),
        stored.read_measured(data, may_differ=may_differ),
    )
    response, seen = stored.Response(sums.binning, sums.migrations(), sums.results), measured.yields
    response.require_fit_for(measured, may_differ)
    shared = response.shared_input(measured)
    record = {"library": library, "closure_test": bool(shared), "shared_input": shared}
    objects = {RECORD: interpreter.root().TObjString(formats.to_json(record))}
    for prefix, migration, counts, covariance in zip(
        stored.PREFIXES,
        (response.nominal.emissions, response.nominal.jets),
        (seen.emissions, seen.jets),
        (seen.covariance, seen.jet_covariance),
        strict=True,
    ):
        inputs = _Inputs(usable := migration.usable(), _variances(sums, prefix, migration, usable), counts, covariance)
        own = {"roounfold": _for_roounfold, "tunfold": _for_tunfold}[library](inputs)
        own["measurable"] = _histogram((usable.efficiency > 0).astype(float))
        objects |= {prefix + name: value for name, value in own.items()}
    _save(objects, path)
    return shared


def _variances(sums: stored.Sums, prefix: str, whole: Migration, usable: Migration) -> dict[str, Array]:
    """The stored variances. Those of the cells that are not usable go with them to the fakes and the misses."""
    names = ("response", "truth", "fakes", "misses")
    response, truth, fakes, misses = sums.added([prefix + name for name in names], variances=True)
    moved = np.where(usable.response == whole.response, 0, response)
    return dict(
        zip(names, (response - moved, truth, fakes + moved.sum(axis=1), misses + moved.sum(axis=0)), strict=True)
    )


def _for_roounfold(inputs: _Inputs) -> dict[str, Any]:
    """The fakes are taken out of `measured`, `data` and `covariance`, so HandleFakes makes no difference."""
    migration, variances = inputs.migration, inputs.variances
    purity = np.nan_to_num(migration.purity)
    covariance = inputs.covariance * np.outer(purity, purity)
    return {
        "measured": _histogram(migration.matched, variances["response"].sum(axis=1)),
        "truth": _histogram(migration.truth, variances["truth"]),
        "response": _histogram(migration.response, variances["response"]),
        "purity": _histogram(migration.purity),
        "data": _histogram(inputs.data * purity, covariance.diagonal()),
        "covariance": interpreter.root().TMatrixD(len(purity), len(purity), covariance.ravel()),
    }


def _for_tunfold(inputs: _Inputs) -> dict[str, Any]:
    """Truth is on the y axis (kHistMapOutputVert), with the misses in x's underflow. Fakes are scaled to the data."""
    migration, variances = inputs.migration, inputs.variances
    response = _histogram(migration.response, variances["response"])
    misses = migration.truth - migration.response.sum(axis=0)
    for row, (missed, variance) in enumerate(zip(misses, variances["misses"], strict=True), start=1):
        response.SetBinContent(0, row, missed)
        response.SetBinError(0, row, np.sqrt(variance))
    scale = quotient(inputs.data, migration.matched + migration.fakes, 0)
    return {
        "response": response,
        "fakes": _histogram(inputs.data * (1 - np.nan_to_num(migration.purity)), scale**2 * variances["fakes"]),
        "data": _histogram(inputs.data, inputs.covariance.diagonal()),
        "covariance": _histogram(inputs.covariance),
    }


def _histogram(values: Array, variances: Array | None = None) -> Any:
    """Without variances the errors are 0, since ROOT would otherwise take √content."""
    root = interpreter.root()
    axes = [number for size in values.shape for number in (size, -0.5, size - 0.5)]
    histogram = (root.TH1D if values.ndim == 1 else root.TH2D)("", "", *axes)
    histogram.SetDirectory(root.nullptr)
    histogram.Sumw2()
    histogram.SetContent(np.pad(values, 1).T.flatten())
    if variances is not None:
        histogram.SetError(np.pad(np.sqrt(variances), 1).T.flatten())
    histogram.ResetStats()
    return histogram


def _save(objects: dict[str, Any], path: Path) -> None:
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
