"""How a detector moves emissions or jets between bins, and D'Agostini's iteration, which undoes that."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lundframe.measurement.density import quotient
from lundframe.statistics.sample import Array


@dataclass(frozen=True)
class Migration:
    """A response with its truth and fakes. Only the filled cells are held, since they are few among many bins."""

    measured_bins: NDArray[np.intp]
    truth_bins: NDArray[np.intp]
    #: The sum of weights in each of those cells.
    sums: Array
    truth: Array
    fakes: Array

    @classmethod
    def of(cls, response: Array, truth: Array, fakes: Array) -> Migration:
        measured_bins, truth_bins = np.nonzero(response)
        return cls(measured_bins, truth_bins, response[measured_bins, truth_bins], truth, fakes)

    @property
    def response(self) -> Array:
        """The matrix [measured bin, truth bin]."""
        matrix = np.zeros((len(self.truth),) * 2)
        matrix[self.measured_bins, self.truth_bins] = self.sums
        return matrix

    @cached_property
    def matched(self) -> Array:
        """The part of each measured bin that has a partner in any truth bin."""
        return self._added(self.measured_bins, self.sums)

    @cached_property
    def purity(self) -> Array:
        """matched / (matched + fakes) in each measured bin, or NaN where that bin is empty."""
        return quotient(self.matched, self.matched + self.fakes)

    @cached_property
    def efficiency(self) -> Array:
        """(truth - misses) / truth in each truth bin, or NaN where that bin is empty."""
        return quotient(self._added(self.truth_bins, self.sums), self.truth)

    def usable(self) -> Migration:
        """The same, without the cells of bins whose purity or efficiency is not positive.

        Only negative weights make such cells. They become fakes and misses, so that the other bins still unfold to
        their truth.
        """
        kept = (self.purity > 0)[self.measured_bins] & (self.efficiency > 0)[self.truth_bins]
        if kept.all():
            return self
        fakes = self.fakes + self._added(self.measured_bins[~kept], self.sums[~kept])
        return Migration(self.measured_bins[kept], self.truth_bins[kept], self.sums[kept], self.truth, fakes).usable()

    def unfolded(self, measured: Array, iterations: int) -> Array:
        """The estimate of the truth. It is NaN in the bins of which the simulation reconstructs nothing.

        The iteration starts from the simulation's truth, and is given measured × purity.
        """
        usable = self.usable()
        *_, last = usable._steps(measured, iterations)
        return np.where(usable.efficiency > 0, last.estimate * last.growth, np.nan)

    def derivative(self, measured: Array, iterations: int) -> Array:
        """The Jacobian d(unfolded)/d(measured), through all iterations. Its rows are NaN where `unfolded` is."""
        usable = self.usable()
        probability = quotient(usable.response, usable.truth, 0)
        inverse_efficiency, diagonal = quotient(1, usable.efficiency, 0), np.diag_indices(len(measured))
        slope = np.zeros_like(probability)
        for step in usable._steps(measured, iterations):
            of_ratio = probability @ slope
            of_ratio *= -(step.ratio * step.inverse_folded)[:, None]
            of_ratio[diagonal] += step.inverse_folded
            slope *= step.growth[:, None]
            slope += (step.estimate * inverse_efficiency)[:, None] * (probability.T @ of_ratio)
        slope[~(usable.efficiency > 0)] = np.nan
        return slope * np.nan_to_num(usable.purity)

    def _steps(self, measured: Array, iterations: int) -> Iterator[_Step]:
        matched, inverse_efficiency = measured * np.nan_to_num(self.purity), quotient(1, self.efficiency, 0)
        probability = self.sums / self.truth[self.truth_bins]
        estimate = self.truth
        for _ in range(iterations):
            folded = self._added(self.measured_bins, probability * estimate[self.truth_bins])
            # Data with negative weights can make the estimate negative, and that is kept.
            inverse_folded = quotient(np.sign(folded), np.abs(folded), 0)
            ratio = matched * inverse_folded
            growth = inverse_efficiency * self._added(self.truth_bins, probability * ratio[self.measured_bins])
            yield _Step(estimate, inverse_folded, ratio, growth)
            estimate = estimate * growth

    def _added(self, bins: NDArray[np.intp], terms: Array) -> Array:
        return np.asarray(np.bincount(bins, terms, len(self.truth)), float)


@dataclass(frozen=True)
class _Step:
    #: The estimate of the truth before this step.
    estimate: Array
    #: 1 / folded, where folded is the estimate as the detector would measure it.
    inverse_folded: Array
    #: measured × purity / folded.
    ratio: Array
    #: The factor by which this step changes the estimate.
    growth: Array


@dataclass(frozen=True)
class Migrations:
    emissions: Migration
    jets: Migration
