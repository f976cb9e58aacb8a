"""Iterative Bayesian unfolding of emissions and of jets, and their ratio as a density."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import uproot

from lundframe.errors import ConfigurationError
from lundframe.files import formats, output, reading
from lundframe.measurement.binning import Array, Binning
from lundframe.measurement.density import Density, Yields, quotient
from lundframe.measurement.migration import Migrations
from lundframe.measurement.stored import Measured, Response

RECORD = "lundframe_unfolded"
KIND = output.Kind("an unfolded result", RECORD, reading.objects_in)
_MAX_ITERATIONS = 1000

# More of the data than this, in bins where the simulation has nothing, means that it describes other jets.
_MAX_UNSIMULATED_SHARE = 0.05


@dataclass(frozen=True)
class Unfolded:
    binning: Binning
    #: Flattened. NaN where the simulation has emissions but reconstructs none, and in bins of pt without jets.
    values: Array
    #: Statistical ones, by source: "data", and "simulation" if it has replicas.
    covariances: dict[str, Array]
    #: By how much each of the simulation's variations changes the values.
    shifts: dict[str, Array]
    iterations: int

    @property
    def covariance(self) -> Array:
        """The total, with each variation as an independent, fully correlated shift."""
        shifts = np.reshape(list(self.shifts.values()), (-1, len(self.values)))
        return np.asarray(sum(self.covariances.values(), shifts.T @ shifts))

    def density(self) -> Density:
        return Density.of(self.binning, self.values, self.covariance)

    def write(self, path: Path) -> None:
        edges = np.arange(len(self.values) + 1) - 0.5
        record = {
            "format_version": formats.FORMAT_VERSION,
            "binning": asdict(self.binning),
            "iterations": self.iterations,
            "covariances": list(self.covariances),
            "shifts": list(self.shifts),
        }
        # Compressing a covariance gains little, and takes longer than the unfolding.
        with output.completed(path) as partial, uproot.recreate(partial, compression=None) as file:
            file[RECORD] = formats.to_json(record)
            file["density"] = self.values, edges
            file["covariance"] = self.covariance, edges, edges
            for source, covariance in self.covariances.items():
                file[f"covariance_{source}"] = covariance, edges, edges
            for name, shift in self.shifts.items():
                file[f"shift_{name}"] = shift, edges

    @classmethod
    def read(cls, file: Any) -> Unfolded:
        record = json.loads(file[RECORD])
        formats.require_readable_version(record["format_version"], file.file_path)
        covariances = {source: file[f"covariance_{source}"].values() for source in record["covariances"]}
        shifts = {name: file[f"shift_{name}"].values() for name in record["shifts"]}
        return cls(Binning.of(record["binning"]), file["density"].values(), covariances, shifts, record["iterations"])


def unfold(data: Measured, simulation: Response, iterations: int = 4) -> Unfolded:
    _check(data, simulation, iterations)
    binning, seen = data.binning, data.yields
    density = _unfolded(seen, simulation.nominal, iterations).density(binning)
    values = np.where(simulation.nominal.emissions.efficiency <= 0, np.nan, density.values.ravel())

    def shift(migrations: Migrations) -> Array:
        emissions = migrations.emissions.unfolded(seen.emissions, iterations)
        jets = migrations.jets.unfolded(seen.jets, iterations)
        return quotient(emissions, jets[binning.pt_bins] * binning.areas) - values

    assert density.covariance is not None
    covariances = {"data": density.covariance}
    if len(replicas := [shift(replica) for replica in simulation.replicas()]) > 1:
        covariances["simulation"] = np.atleast_2d(np.cov(replicas, rowvar=False))
    shifts = {name: shift(varied) for name, varied in simulation.variations.items()}
    return Unfolded(binning, values, covariances, shifts, iterations)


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


def _check(data: Measured, simulation: Response, iterations: int) -> None:
    if not 1 <= iterations <= _MAX_ITERATIONS:
        raise ConfigurationError(f"iterations is {iterations}, but must be from 1 to {_MAX_ITERATIONS}")
    simulation.require_fit_for(data)
    migration, size = simulation.nominal.emissions, np.abs(data.yields.emissions)
    if data.yields.jets.sum() <= 0:
        raise ConfigurationError("the data have no jets in the bins")
    if (share := size[np.isnan(migration.purity)].sum() / max(size.sum(), 1e-300)) > _MAX_UNSIMULATED_SHARE:
        raise ConfigurationError(
            f"{share:.0%} of the data's emissions are in bins where the simulation has none: "
            "it is too small, or of other jets"
        )
