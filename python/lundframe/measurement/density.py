"""The density ρ = emissions / (jets × bin area) of arXiv:1807.04758, Eqs. 3 and 4, with its errors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from lundframe.measurement.binning import Binning, bins_within
from lundframe.measurement.systematics import downward_and_upward
from lundframe.statistics.sample import Array


def quotient(numerator: Array | float, denominator: Array, otherwise: float = np.nan) -> Array:
    """The quotient is `otherwise` where the denominator is 0, or negative through negative weights."""
    shape = np.broadcast_shapes(np.shape(numerator), np.shape(denominator))
    result = np.full(shape, float(otherwise))
    np.divide(numerator, denominator, out=result, where=denominator > 0)
    return result


@dataclass(frozen=True)
class Profile:
    """A density along one axis, averaged over `span` of the other."""

    edges: Array
    values: Array
    #: The downward and the upward errors.
    errors: Array
    span: tuple[float, float]


@dataclass(frozen=True)
class Density:
    binning: Binning
    #: The values as [jet pt, variable, angle]. A bin that was not measured is NaN, here and in the errors.
    values: Array
    #: The downward and the upward errors, each in that shape.
    errors: Array
    #: The covariance between the flattened bins, where it is known.
    covariance: Array | None = None
    #: The two shifts [bin, source, 2] of each systematic source that is in the covariance.
    source_shifts: Array | None = None

    @classmethod
    def of(cls, binning: Binning, values: Array, covariance: Array) -> Density:
        """Takes flattened values, and their covariance or only their variances."""
        full = covariance.ndim == 2
        errors = np.sqrt(np.maximum(covariance.diagonal() if full else covariance, 0)).reshape(binning.shape)
        return cls(binning, values.reshape(binning.shape), np.stack([errors, errors]), covariance if full else None)

    def emissions_per_jet(self) -> Array:
        """Σ ρ × area over the measured bins, for each bin of jet pt. It is NaN if none of them was measured."""
        terms = self.values * self.binning.areas.reshape(self.binning.shape)
        return np.where(np.isnan(terms).all(axis=(1, 2)), np.nan, np.nansum(terms, axis=(1, 2)))

    def profile(self, fixed: str, low: float, high: float, pt_bin: int = 0) -> Profile:
        """The mean over a range of the axis `fixed`, which is "angle" or "variable".

        It is NaN where a bin of that range was not measured. Without a covariance, the bins count as independent.
        """
        edges = {"angle": self.binning.angle_edges, "variable": self.binning.edges}
        across = edges.pop(fixed)
        [along] = edges.values()
        chosen = bins_within(across, low, high, f"the {fixed} of the slice")
        cells = np.arange(self.values.size).reshape(self.values.shape)[pt_bin]
        cells = (cells if fixed == "angle" else cells.T)[:, chosen]
        shares = np.diff(across)[chosen] / np.diff(across)[chosen].sum()
        if self.covariance is None:
            variances = self.errors.reshape(2, -1)[:, cells] ** 2 @ shares**2
        else:
            variances = np.tile(self.covariance[cells[:, :, None], cells[:, None, :]] @ shares @ shares, (2, 1))
        if self.source_shifts is not None:  # the covariance has the mean of each source's two squared shifts
            shifts = np.tensordot(self.source_shifts[cells], shares, (1, 0))
            variances += downward_and_upward(shifts) ** 2 - (shifts**2).sum(axis=(1, 2)) / 2
        span = across[chosen.start], across[chosen.stop]
        return Profile(np.array(along), self.values.ravel()[cells] @ shares, np.sqrt(np.maximum(variances, 0)), span)


@dataclass(frozen=True)
class Yields:
    """Weighted numbers of emissions in the flattened bins and of jets in the bins of pt, with their covariances."""

    emissions: Array
    jets: Array
    #: The covariance of the emissions, or only its diagonal.
    covariance: Array
    #: The covariance [bin of emissions, bin of jets].
    cross_covariance: Array
    jet_covariance: Array

    def density(self, binning: Binning) -> Density:
        """The number of jets fluctuates with that of emissions, which makes the ratio's errors smaller."""
        pt_bin = binning.pt_bins
        scale = quotient(1 / binning.areas, self.jets[pt_bin])
        per_jet = quotient(self.emissions, self.jets[pt_bin])
        # What the jets add to the covariance is a matrix and its transpose; these are its distinct columns.
        columns = per_jet[:, None] * self.jet_covariance[pt_bin] / 2 - self.cross_covariance
        if self.covariance.ndim == 1:
            spread = (self.covariance + 2 * per_jet * columns[np.arange(len(pt_bin)), pt_bin]) * scale**2
        else:
            half = columns[:, pt_bin] * per_jet
            spread = self.covariance + half + half.T
            spread *= scale
            spread *= scale[:, None]
        return Density.of(binning, self.emissions * scale, spread)
