"""Iterative Bayesian unfolding of emissions and of jets, and their ratio as a density."""

from __future__ import annotations

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import uproot

from lundframe.errors import ConfigurationError
from lundframe.files import formats, output, reading
from lundframe.measurement import systematics
from lundframe.measurement.binning import Binning
from lundframe.measurement.density import Density, Yields, quotient
from lundframe.measurement.migration import Migrations
from lundframe.measurement.stored import Measured, Response
from lundframe.statistics.sample import Array

RECORD = "lundframe_unfolded"
FORMAT_VERSION = 2
KIND = output.Kind("an unfolded result", RECORD, reading.objects_in)
_MAX_ITERATIONS = 1000


@dataclass(frozen=True)
class Unfolded:
    """An unfolded density in flattened bins. A bin that was not measured is NaN in every array."""

    binning: Binning
    values: Array
    #: The statistical covariance from the "data", and that from the "simulation" if it has replicas.
    covariances: dict[str, Array]
    #: The change of the values under each variation. It is NaN where the varied simulation cannot measure the bin.
    shifts: dict[str, Array]
    iterations: int
    #: The variations of each source of systematic uncertainty: the upward and the downward one, or a single one.
    sources: dict[str, list[str]]
    #: If the data have events in common with the simulation, this says which. The result is then a closure test.
    shared_input: str = ""

    @cached_property
    def source_shifts(self) -> Array:
        """The upward and the downward shift as [bin, source, 2]. A single variation counts in both directions."""
        shifts = np.empty((len(self.values), len(self.sources), 2))
        for index, (up, *down) in enumerate(self.sources.values()):
            shifts[:, index, 0] = self.shifts[up]
            shifts[:, index, 1] = self.shifts[down[0]] if down else -self.shifts[up]
        return shifts

    @property
    def covariance(self) -> Array:
        """The statistical covariances, plus (u uᵀ + d dᵀ) / 2 for each source with the shifts u and d."""
        shifts = self.source_shifts.reshape(len(self.values), -1)
        return np.asarray(sum(self.covariances.values(), shifts @ shifts.T / 2))

    def density(self) -> Density:
        statistical = np.maximum(sum(covariance.diagonal() for covariance in self.covariances.values()), 0)
        errors = np.sqrt(statistical + systematics.downward_and_upward(self.source_shifts) ** 2)
        shape = self.binning.shape
        return Density(
            self.binning, self.values.reshape(shape), errors.reshape(2, *shape), self.covariance, self.source_shifts
        )

    def write(self, path: Path) -> None:
        edges = np.arange(len(self.values) + 1) - 0.5
        record = {
            "format_version": FORMAT_VERSION,
            "binning": asdict(self.binning),
            "iterations": self.iterations,
            "covariances": list(self.covariances),
            "shifts": list(self.shifts),
            "sources": self.sources,
            "closure_test": bool(self.shared_input),
            "shared_input": self.shared_input,
        }
        # Compressing a covariance gains little, and takes longer than the unfolding.
        with output.completed(path) as partial, uproot.recreate(partial, compression=None) as file:
            file[RECORD] = formats.to_json(record)
            file["density"] = self.values, edges
            file["covariance"] = self.covariance, edges, edges
            for sample, covariance in self.covariances.items():
                file[f"covariance_{sample}"] = covariance, edges, edges
            for name, shift in self.shifts.items():
                file[f"shift_{name}"] = shift, edges

    @classmethod
    def read(cls, file: Any) -> Unfolded:
        record = json.loads(file[RECORD])
        formats.require_readable_version(record["format_version"], file.file_path, newest=FORMAT_VERSION)
        if record["format_version"] == 1:  # its stored covariance has each variation as a source of its own
            record |= {"sources": {name: [name] for name in record["shifts"]}, "shared_input": ""}
        return cls(
            Binning.of(record["binning"]),
            file["density"].values(),
            {sample: file[f"covariance_{sample}"].values() for sample in record["covariances"]},
            {name: file[f"shift_{name}"].values() for name in record["shifts"]},
            record["iterations"],
            record["sources"],
            record["shared_input"],
        )


def unfold(data: Measured, simulation: Response, iterations: int = 4, *, may_differ: Collection[str] = ()) -> Unfolded:
    """Unfolds the data. Their chain may differ from the simulation's only in the steps that `may_differ` names."""
    if not 1 <= iterations <= _MAX_ITERATIONS:
        raise ConfigurationError(f"iterations is {iterations}, but must be from 1 to {_MAX_ITERATIONS}")
    simulation.require_fit_for(data, may_differ)
    binning, seen = data.binning, data.yields
    density = _unfolded(seen, simulation.nominal, iterations).density(binning)
    # The iteration gives 0 ± 0 where no data reach a bin, which is no measurement.
    values = np.where((density.values == 0) & (density.errors[0] == 0), np.nan, density.values).ravel()
    if np.isnan(values).all():
        raise ConfigurationError("no bin can be measured: none has emissions in the data and in the simulation")

    def shift(migrations: Migrations) -> Array:
        emissions = migrations.emissions.unfolded(seen.emissions, iterations)
        jets = migrations.jets.unfolded(seen.jets, iterations)
        return quotient(emissions, jets[binning.pt_bins] * binning.areas) - values

    assert density.covariance is not None
    covariances = {"data": density.covariance}
    if len(replicas := [shift(replica) for replica in simulation.replicas()]) > 1:
        covariances["simulation"] = _scatter(np.array(replicas), values)
    for covariance in covariances.values():
        covariance[np.isnan(values)] = covariance[:, np.isnan(values)] = np.nan
    shifts = {name: shift(varied) for name, varied in simulation.variations.items()}
    sources = systematics.sources_of(shifts)
    return Unfolded(binning, values, covariances, shifts, iterations, sources, simulation.shared_input(data))


def _unfolded(seen: Yields, migrations: Migrations, iterations: int) -> Yields:
    by_emissions = migrations.emissions.derivative(seen.emissions, iterations)
    by_jets = migrations.jets.derivative(seen.jets, iterations)
    return Yields(
        migrations.emissions.unfolded(seen.emissions, iterations),
        migrations.jets.unfolded(seen.jets, iterations),
        by_emissions @ seen.covariance @ by_emissions.T,
        by_emissions @ seen.cross_covariance @ by_jets.T,
        by_jets @ seen.jet_covariance @ by_jets.T,
    )


def _scatter(shifts: Array, values: Array) -> Array:
    """The covariance of shifts [replica, bin], each bin over the replicas that can measure it.

    A bin that a share f of the replicas cannot measure rests on very few simulated events, and the other replicas
    understate its error: with one event they all agree. So its variance grows by f × value².
    """
    known = np.isfinite(shifts)
    replicas = known.sum(axis=0).astype(float)
    deviations = np.where(known, shifts - quotient(np.nansum(shifts, axis=0), replicas), 0)
    deviations *= np.sqrt(quotient(1, replicas - 1))
    return np.asarray(deviations.T @ deviations + np.diag((1 - replicas / len(shifts)) * values**2))
