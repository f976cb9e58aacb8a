"""How a detector moves emissions or jets between bins, and D'Agostini's iteration, which undoes that."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lundframe.measurement.binning import Array
from lundframe.measurement.density import quotient


@dataclass(frozen=True)
class Migration:
    """It holds only the cells of the response that were filled, which with many bins are few."""

    measured_bins: NDArray[np.intp]
    truth_bins: NDArray[np.intp]
    #: The weight in each of those cells.
    sums: Array
    truth: Array
    fakes: Array

    @classmethod
    def of(cls, response: Array, truth: Array, fakes: Array) -> Migration:
        measured_bins, truth_bins = np.nonzero(response)
        return cls(measured_bins, truth_bins, response[measured_bins, truth_bins], truth, fakes)

    @property
    def response(self) -> Array:
        """Measured by truth."""
        matrix = np.zeros((len(self.truth),) * 2)
        matrix[self.measured_bins, self.truth_bins] = self.sums
        return matrix

    @property
    def purity(self) -> Array:
        """The share of each measured bin that has a partner in any truth bin."""
        matched = self._added(self.measured_bins, self.sums)
        return quotient(matched, matched + self.fakes, np.nan)

    @property
    def efficiency(self) -> Array:
        """The share of each truth bin that has a partner in any measured bin."""
        return quotient(self._added(self.truth_bins, self.sums), self.truth, np.nan)

    def unfolded(self, measured: Array, iterations: int) -> Array:
        """The iteration starts from the simulation's truth, after the share of fakes is taken out."""
        *_, last = self._steps(measured, iterations)
        return last.estimate * last.growth

    def derivative(self, measured: Array, iterations: int) -> Array:
        """That of `unfolded` by `measured`, through all iterations."""
        probability = quotient(self.response, self.truth)
        inverse_efficiency, diagonal = quotient(1, self.efficiency), np.diag_indices(len(measured))
        slope = np.zeros_like(probability)
        for step in self._steps(measured, iterations):
            of_ratio = probability @ slope
            of_ratio *= -(step.ratio * step.inverse_folded)[:, None]
            of_ratio[diagonal] += step.inverse_folded
            slope *= step.growth[:, None]
            slope += (step.estimate * inverse_efficiency)[:, None] * (probability.T @ of_ratio)
        return slope * np.nan_to_num(self.purity)

    def _steps(self, measured: Array, iterations: int) -> Iterator[_Step]:
        matched, inverse_efficiency = measured * np.nan_to_num(self.purity), quotient(1, self.efficiency)
        probability = self.sums * quotient(1, self.truth)[self.truth_bins]
        estimate = np.maximum(self.truth, 0)
        for _ in range(iterations):
            inverse_folded = quotient(1, self._added(self.measured_bins, probability * estimate[self.truth_bins]))
            ratio = matched * inverse_folded
            growth = inverse_efficiency * self._added(self.truth_bins, probability * ratio[self.measured_bins])
            yield _Step(estimate, inverse_folded, ratio, growth)
            estimate = estimate * growth

    def _added(self, bins: NDArray[np.intp], terms: Array) -> Array:
        return np.asarray(np.bincount(bins, terms, len(self.truth)), float)


@dataclass(frozen=True)
class _Step:
    #: Of the truth, before this step.
    estimate: Array
    #: One over what the detector would make of that.
    inverse_folded: Array
    #: The data without fakes, over the same.
    ratio: Array
    #: The factor by which this step changes the estimate.
    growth: Array


@dataclass(frozen=True)
class Migrations:
    emissions: Migration
    jets: Migration
