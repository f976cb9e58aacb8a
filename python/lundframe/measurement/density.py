"""Normalised histograms with their errors, such as the density ρ = emissions / (jets × bin area) of a Lund plane."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lundframe.errors import ConfigurationError
from lundframe.measurement.binning import Binning, NamedAxis
from lundframe.measurement.systematics import downward_and_upward
from lundframe.statistics.sample import Array

if TYPE_CHECKING:
    from collections.abc import Sequence

    import hist


def quotient(numerator: Array | float, denominator: Array, otherwise: float = np.nan) -> Array:
    """The quotient is `otherwise` where the denominator is 0, or negative through negative weights."""
    shape = np.broadcast_shapes(np.shape(numerator), np.shape(denominator))
    result = np.full(shape, float(otherwise))
    np.divide(numerator, denominator, out=result, where=denominator > 0)
    return result


def variances_of(covariance: Array) -> Array:
    """The diagonal of a covariance, which may be all that is known of it."""
    return np.maximum(covariance.diagonal() if covariance.ndim == 2 else covariance, 0)


def as_hist(axes: Sequence[NamedAxis], values: Array, variances: Array, label: str) -> hist.Hist:
    """A histogram without flow bins, from flattened bins in which the first axis runs fastest."""
    import hist

    made = hist.Hist(
        *(hist.axis.Variable(axis.edges, name=axis.name, label=axis.title, flow=False) for axis in axes),
        storage=hist.storage.Weight(),
        label=label,
    )
    made[...] = np.stack([each.ravel().reshape(made.shape, order="F") for each in (values, variances)], axis=-1)
    return made


@dataclass(frozen=True)
class Profile:
    """A density along one axis. If it has another, this is the mean over `span` of that."""

    axis: NamedAxis
    values: Array
    #: The downward and the upward errors.
    errors: Array
    #: The statistical part of the errors, where the density has others too.
    statistical: Array | None
    span: tuple[float, float] | None


@dataclass(frozen=True)
class Density:
    """A histogram, divided by the size of its bins and normalised as its `binning` says."""

    binning: Binning
    #: The values as [jet pt, ..., second axis, first axis]. A bin that was not measured is NaN, here and in the errors.
    values: Array
    #: The downward and the upward errors, each in that shape.
    errors: Array
    #: The covariance between the flattened bins, where it is known.
    covariance: Array | None = None
    #: The two shifts [bin, source, 2] of each systematic source that is in the covariance.
    source_shifts: Array | None = None
    #: Whether it is a measurement, which figures draw as points: unfolded, published, or a sample of data.
    is_data: bool = False

    @classmethod
    def of(cls, binning: Binning, values: Array, covariance: Array) -> Density:
        """Takes flattened values, and their covariance or only their variances."""
        errors = np.sqrt(variances_of(covariance)).reshape(binning.shape)
        full = covariance if covariance.ndim == 2 else None
        return cls(binning, values.reshape(binning.shape), np.stack([errors, errors]), full)

    @property
    def variances(self) -> Array:
        """The variance of each flattened bin."""
        return (self.errors**2).mean(axis=0).ravel() if self.covariance is None else variances_of(self.covariance)

    def emissions_per_jet(self) -> Array:
        """Σ value × area over the measured bins, for each bin of jet pt. It is NaN if none of them was measured."""
        terms = (self.values.ravel() * self.binning.areas).reshape(len(self.values), -1)
        return np.where(np.isnan(terms).all(axis=1), np.nan, np.nansum(terms, axis=1))

    def to_hist(self) -> hist.Hist:
        """The values and their total variances, on the named axes and then on "pt"."""
        return as_hist([*self.binning.axes, self.binning.pt], self.values, self.variances, self.binning.value_title)

    def profile(self, fixed: str = "", low: float = 0, high: float = 0, pt_bin: int = 0) -> Profile:
        """A histogram of one axis as it is, or one of two as its mean over a range of the axis `fixed`.

        It is NaN where a bin of that range was not measured. Without a covariance, the bins count as independent.
        """
        axes, cells = self.binning.axes, np.arange(self.values.size).reshape(self.values.shape)[pt_bin]
        if len(axes) != (2 if fixed else 1) or fixed == "pt":
            raise ConfigurationError(
                f"the histogram has the axes {', '.join(axis.name for axis in axes)}, "
                "but a distribution has one, and a slice fixes one of two"
            )
        along, cells, shares, span = axes[0], cells[..., None], np.ones(1), None
        if fixed:
            position = self.binning.position(fixed)
            across, along = axes[position], axes[1 - position]
            chosen = across.bins_within(low, high, f"the {across.name} of the slice")
            cells = (cells[..., 0].T if position else cells[..., 0])[:, chosen]
            shares = np.diff(across.edges)[chosen] / np.diff(across.edges)[chosen].sum()
            span = across.edges[chosen.start], across.edges[chosen.stop]
        if self.covariance is None:
            variances = self.errors.reshape(2, -1)[:, cells] ** 2 @ shares**2
        else:
            variances = np.tile(self.covariance[cells[:, :, None], cells[:, None, :]] @ shares @ shares, (2, 1))
        statistical = None
        if self.source_shifts is not None:  # the covariance has the mean of each source's two squared shifts
            shifts = np.tensordot(self.source_shifts[cells], shares, (1, 0))
            variances -= (shifts**2).sum(axis=(1, 2)) / 2
            statistical = np.sqrt(np.maximum(variances[0], 0))
            variances += downward_and_upward(shifts) ** 2
        return Profile(along, self.values.ravel()[cells] @ shares, np.sqrt(np.maximum(variances, 0)), statistical, span)


class Counts(NamedTuple):
    """The weighted entries in the flattened bins, and the weighted jets in the bins of pt."""

    #: In a histogram of jets, each jet is one entry.
    emissions: Array
    jets: Array

    def denominators(self, binning: Binning) -> Array:
        """What each bin of jet pt is divided by."""
        if binning.normalisation == "area":
            return np.asarray(np.nansum(self.emissions.reshape(len(self.jets), -1), axis=1))
        if binning.normalisation == "jets":
            return self.jets
        if binning.luminosity is None:
            raise ConfigurationError("a cross section needs the luminosity: run a job that has samples and states it")
        return np.full(len(self.jets), binning.luminosity)

    def normalised(self, binning: Binning) -> Array:
        return quotient(self.emissions, self.denominators(binning)[binning.pt_bins] * binning.areas)


@dataclass(frozen=True)
class Yields:
    """Counts with their covariances."""

    #: The weighted entries in the flattened bins. In a histogram of jets, each jet is one entry.
    emissions: Array
    #: The weighted jets in the bins of pt.
    jets: Array
    #: The covariance of the entries, or only its diagonal.
    covariance: Array
    #: The covariance [bin of entries, bin of jets].
    cross_covariance: Array
    jet_covariance: Array

    @property
    def counts(self) -> Counts:
        return Counts(self.emissions, self.jets)

    @property
    def covariances(self) -> tuple[Array, Array, Array]:
        return self.covariance, self.cross_covariance, self.jet_covariance

    def density(self, binning: Binning) -> Density:
        """The denominator fluctuates with the entries, which makes the ratio's errors smaller."""
        pt_bin, totals = binning.pt_bins, self.counts.denominators(binning)
        cross, of_totals = self._covariances_of_totals(binning)
        scale = quotient(1 / binning.areas, totals[pt_bin])
        share = quotient(self.emissions, totals[pt_bin])
        # What the totals add to the covariance is a matrix and its transpose; these are its distinct columns.
        columns = share[:, None] * of_totals[pt_bin] / 2 - cross
        if self.covariance.ndim == 1:
            spread = (self.covariance + 2 * share * columns[np.arange(len(pt_bin)), pt_bin]) * scale**2
        else:
            half = columns[:, pt_bin] * share
            spread = self.covariance + half + half.T
            spread *= scale
            spread *= scale[:, None]
        return Density.of(binning, self.emissions * scale, spread)

    def _covariances_of_totals(self, binning: Binning) -> tuple[Array, Array]:
        """The covariance of the denominators with the entries, and with each other."""
        if binning.normalisation != "area":
            fluctuates = binning.normalisation == "jets"
            return self.cross_covariance * fluctuates, self.jet_covariance * fluctuates
        members, known = np.eye(len(self.jets))[binning.pt_bins], np.nan_to_num(self.covariance)
        cross = known @ members if known.ndim == 2 else known[:, None] * members
        return cross, members.T @ cross
