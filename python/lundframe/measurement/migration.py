"""How a detector moves emissions or jets between bins, and D'Agostini's iteration, which undoes that."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from lundframe.measurement.density import Counts, quotient
from lundframe.statistics.sample import Array


class SparseRows:
    """A matrix in blocks of rows, each without its empty columns. A response has few others, so it multiplies fast."""

    _ROWS = 40

    def __init__(self, matrix: Array) -> None:
        blocks = np.split(matrix, range(self._ROWS, len(matrix), self._ROWS))
        self._blocks = [(block[:, (filled := block.any(axis=0))], filled) for block in blocks]

    def __matmul__(self, other: Array) -> Array:
        return np.concatenate([block @ other[filled] for block, filled in self._blocks])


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

    @property
    def probability(self) -> Array:
        """The matrix P(measured bin | truth bin), whose columns add up to the efficiency."""
        return quotient(self.response, self.truth, 0)

    def folded(self, truth: Array) -> Array:
        """The matched part of each measured bin, as another truth would give it."""
        growth = quotient(np.nan_to_num(truth), self.truth, 0)
        return self._added(self.measured_bins, self.sums * growth[self.truth_bins])

    def unfolded(self, measured: Array, iterations: int, prior: Array | None = None) -> Array:
        """The estimate of the truth. It is NaN in the bins of which the simulation reconstructs nothing.

        The iteration is given measured × purity. It starts from `prior`, or else from the simulation's truth.
        """
        usable = self.usable()
        return usable._estimate(next(islice(usable._steps(measured, prior), iterations - 1, None)))

    def iterated(self, measured: Array) -> Iterator[tuple[Array, Array]]:
        """After each iteration, without end: the estimate, and its Jacobian d(unfolded)/d(measured).

        The Jacobian goes through all iterations so far. Its rows are NaN where the estimate is.
        """
        usable = self.usable()
        probability, purity = usable.probability, np.nan_to_num(usable.purity)
        fold, spread = SparseRows(probability), SparseRows(probability.T)
        inverse_efficiency, diagonal = quotient(1, usable.efficiency, 0), np.diag_indices(len(measured))
        slope = np.zeros_like(probability)
        for step in usable._steps(measured, None):
            of_ratio = fold @ slope
            of_ratio *= -(step.ratio * step.inverse_folded)[:, None]
            of_ratio[diagonal] += step.inverse_folded
            slope *= step.growth[:, None]
            slope += (step.estimate * inverse_efficiency)[:, None] * (spread @ of_ratio)
            jacobian = np.multiply(slope, purity, out=of_ratio)
            jacobian[~(usable.efficiency > 0)] = np.nan
            yield usable._estimate(step), jacobian

    def _estimate(self, step: _Step) -> Array:
        return np.where(self.efficiency > 0, step.estimate * step.growth, np.nan)

    def _steps(self, measured: Array, prior: Array | None) -> Iterator[_Step]:
        matched, inverse_efficiency = measured * np.nan_to_num(self.purity), quotient(1, self.efficiency, 0)
        probability = self.sums / self.truth[self.truth_bins]
        estimate = self.truth
        if prior is not None and prior.sum() > 0:  # a bin that starts at 0 would stay there, so it keeps the truth
            estimate = np.where(prior > 0, prior * self.truth.sum() / prior.sum(), self.truth)
        while True:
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

    @property
    def truth(self) -> Counts:
        return Counts(self.emissions.truth, self.jets.truth)

    @property
    def measured(self) -> Counts:
        return Counts(*(each.matched + each.fakes for each in (self.emissions, self.jets)))

    def unfolded(self, measured: Counts, iterations: int, prior: Counts | None = None) -> Counts:
        return Counts(
            self.emissions.unfolded(measured.emissions, iterations, prior.emissions if prior else None),
            self.jets.unfolded(measured.jets, iterations, prior.jets if prior else None),
        )


@dataclass(frozen=True)
class Replicas:
    """The bootstrap replicas of one Migration. The last axis of each sum is the replica."""

    #: Each cell is numbered as measured bin + bins × truth bin.
    cells: NDArray[np.intp]
    sums: Array
    truth: Array
    fakes: Array

    def __iter__(self) -> Iterator[Migration]:
        truth_bins, measured_bins = np.divmod(self.cells, len(self.truth))
        for sums, truth, fakes in zip(self.sums.T, self.truth.T, self.fakes.T, strict=True):
            yield Migration(measured_bins, truth_bins, sums.copy(), truth, fakes)
