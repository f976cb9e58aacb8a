"""The non-closure: how well the unfolding recovers a simulation that has been reweighted to look like the data."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np
from numpy.polynomial import legendre

from lundframe.measurement.binning import Binning
from lundframe.measurement.density import Counts, Yields, quotient
from lundframe.measurement.migration import Migration, Migrations, SparseRows
from lundframe.statistics.sample import Array

_DEGREE = 4
# The fit holds each coefficient of ln w near 0 with this width, so that it stays tame where the data say little.
_COEFFICIENT_WIDTH = 0.5
_STEPS = 20


class NonClosure:
    """Reweights the truth of the entries and that of the jets, each by a smooth function that is fitted to the data."""

    def __init__(self, binning: Binning, signal: Yields, migrations: Migrations) -> None:
        self._binning, self._migrations = binning, migrations
        self._fits = (
            _Fit(migrations.emissions, signal.emissions, signal.covariance, binning.shape),
            _Fit(migrations.jets, signal.jets, signal.jet_covariance, binning.shape[:1]),
        )

    def shift(self, iterations: int) -> Array:
        """The reweighted truth less the result of unfolding its own detector level with the nominal simulation."""
        return self._shift([fit.coefficients for fit in self._fits], iterations)

    def replicas(self, iterations: int, simulations: Iterable[Migrations]) -> Iterator[Array]:
        """The shift for each replica of the simulation, together with a fluctuation of the data."""
        random = np.random.default_rng(0)
        for replica in simulations:
            pairs = zip(self._fits, (replica.emissions, replica.jets), strict=True)
            yield self._shift([fit.fluctuated(migration, random) for fit, migration in pairs], iterations)

    def _shift(self, coefficients: Sequence[Array], iterations: int) -> Array:
        truth = Counts(*(fit.truth(values) for fit, values in zip(self._fits, coefficients, strict=True)))
        measured = Counts(*(fit.measured(values) for fit, values in zip(self._fits, truth, strict=True)))
        found = self._migrations.unfolded(measured, iterations)
        truth = Counts(np.where(np.isnan(found.emissions), np.nan, truth.emissions), truth.jets)
        return truth.normalised(self._binning) - found.normalised(self._binning)


class _Fit:
    """The weight of a truth bin is w = exp(polynomial of its position), fitted by Poisson likelihood after folding."""

    def __init__(self, migration: Migration, measured: Array, covariance: Array, shape: Sequence[int]) -> None:
        self._migration, self._measured, self._basis = migration.usable(), measured, _polynomials(shape)
        purity, probability = np.nan_to_num(self._migration.purity), SparseRows(self._migration.probability)
        matched = measured * purity
        simulated = self._migration.matched.sum()
        self._scale = matched.sum() / simulated if min(matched.sum(), simulated) > 0 else 1
        variance_per_entry = quotient(covariance.diagonal() @ purity**2, np.abs(matched).sum(), 1)
        stiffness = np.diag([1e-6, *[_COEFFICIENT_WIDTH**-2] * (self._basis.shape[1] - 1)])

        self.coefficients = np.zeros(self._basis.shape[1])
        for _ in range(_STEPS):
            slopes = probability @ (self.truth(self.coefficients)[:, None] * self._basis)
            weighted = slopes.T * quotient(1, slopes[:, 0] * variance_per_entry, 0)
            inverse = np.linalg.inv(weighted @ slopes + stiffness)
            step = inverse @ (weighted @ (matched - slopes[:, 0]) - stiffness @ self.coefficients)
            self.coefficients += step / max(1, np.abs(self._basis @ step).max())
        #: This turns a change of the matched data into one of the coefficients.
        self._gain = inverse @ weighted
        self._covariance = (self._gain * purity) @ covariance @ (self._gain * purity).T

    def truth(self, coefficients: Array) -> Array:
        return np.asarray(self._scale * self._migration.truth * np.exp(self._basis @ coefficients))

    def measured(self, truth: Array) -> Array:
        """The detector level of a truth, with the simulation's share of fakes."""
        return quotient(self._migration.folded(truth), self._migration.purity, 0)

    def fluctuated(self, replica: Migration, random: np.random.Generator) -> Array:
        """The coefficients, to first order, for a replica of the simulation and other data of the same size."""
        weights = self._scale * np.exp(self._basis @ self.coefficients)
        varied, nominal = (
            self._measured * np.nan_to_num(each.purity) - each.folded(each.truth * weights)
            for each in (replica, self._migration)
        )
        centre = self.coefficients + self._gain @ (varied - nominal)
        return random.multivariate_normal(centre, self._covariance, check_valid="ignore")


def _polynomials(shape: Sequence[int]) -> Array:
    """The products of Legendre polynomials of the bins' numbers, as [flattened bin, term]. The first term is 1."""
    tables = [legendre.legvander(np.linspace(-1, 1, size), min(_DEGREE, size - 1)) for size in shape]
    bins = np.indices(shape).reshape(len(shape), -1)
    orders = (each for each in product(*(range(table.shape[1]) for table in tables)) if sum(each) <= _DEGREE)
    return np.column_stack(
        [
            np.prod([table[rows, n] for table, rows, n in zip(tables, bins, each, strict=True)], axis=0)
            for each in orders
        ]
    )
