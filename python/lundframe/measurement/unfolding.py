"""Iterative Bayesian unfolding of emissions and of jets, and their ratio as a density."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import uproot

from lundframe import formats, output
from lundframe.errors import ConfigurationError
from lundframe.measurement.binning import Array, Binning
from lundframe.measurement.density import Density, Yields, quotient
from lundframe.measurement.stored import Measured, Migration, Migrations, Response
from lundframe.reading import require_readable_version

RECORD = "lundframe_unfolded"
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
        return np.asarray(
            sum(self.covariances.values()) + sum(np.outer(shift, shift) for shift in self.shifts.values())
        )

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
        with output.completed(path) as partial, uproot.recreate(partial) as file:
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
        require_readable_version(record["format_version"], file.file_path)
        covariances = {source: file[f"covariance_{source}"].values() for source in record["covariances"]}
        shifts = {name: file[f"shift_{name}"].values() for name in record["shifts"]}
        return cls(Binning.of(record["binning"]), file["density"].values(), covariances, shifts, record["iterations"])


def iterate(measured: Array, migration: Migration, iterations: int, *, derivative: bool = False) -> tuple[Array, Array]:
    """D'Agostini's iteration from the simulation's truth, after the share of fakes is taken out.

    Also returns, on request, the derivative of the result by `measured`, through all iterations.
    """
    purity = np.nan_to_num(migration.purity)
    matched = measured * purity
    probability = quotient(migration.response, migration.truth)
    inverse_efficiency = quotient(np.ones(len(measured)), probability.sum(axis=0))
    estimate = np.maximum(migration.truth, 0)
    slope = np.zeros((len(measured),) * 2 if derivative else 0)
    for _ in range(iterations):
        inverse_folded = quotient(np.ones(len(measured)), probability @ estimate)
        growth = inverse_efficiency * (probability.T @ (matched * inverse_folded))
        if derivative:
            shares = (estimate * inverse_efficiency)[:, None] * probability.T * inverse_folded
            slope = shares + growth[:, None] * slope - (shares * (matched * inverse_folded)) @ (probability @ slope)
        estimate = estimate * growth
    return estimate, slope * purity if derivative else slope


def unfold(data: Measured, simulation: Response, iterations: int = 4) -> Unfolded:
    _check(data, simulation, iterations)
    binning, seen, nominal = data.binning, data.yields, simulation.nominal
    emissions, by_emissions = iterate(seen.emissions, nominal.emissions, iterations, derivative=True)
    jets, by_jets = iterate(seen.jets, nominal.jets, iterations, derivative=True)
    density = Yields(
        emissions,
        jets,
        by_emissions @ seen.covariance @ by_emissions.T,
        by_emissions @ seen.cross_covariance @ by_jets.T,
        by_jets @ seen.jet_covariance @ by_jets.T,
    ).density(binning)
    values = np.where((nominal.emissions.efficiency <= 0), np.nan, density.values.ravel())

    def shift(migrations: Migrations) -> Array:
        unfolded_jets = iterate(seen.jets, migrations.jets, iterations)[0][binning.pt_bins]
        return (
            quotient(iterate(seen.emissions, migrations.emissions, iterations)[0], unfolded_jets * binning.areas)
            - values
        )

    assert density.covariance is not None
    covariances = {"data": density.covariance}
    if len(replicas := [shift(replica) for replica in simulation.replicas()]) > 1:
        covariances["simulation"] = np.atleast_2d(np.cov(replicas, rowvar=False))
    return Unfolded(
        binning,
        values,
        covariances,
        {name: shift(varied) for name, varied in simulation.variations.items()},
        iterations,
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
