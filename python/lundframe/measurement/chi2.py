"""χ² between densities, with their full covariances."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lundframe.errors import ConfigurationError
from lundframe.measurement.density import Density
from lundframe.statistics.sample import Array

# A direction in which the correlation matrix is smaller than this is a constraint, as that of a unit area is.
_SMALLEST_EIGENVALUE = 1e-6


@dataclass(frozen=True)
class ChiSquared:
    value: float
    #: The number of degrees of freedom, which is the rank of the covariance.
    ndf: int

    @classmethod
    def of(cls, residuals: Array, covariance: Array) -> ChiSquared:
        """Leaves out the bins that are NaN or have no error."""
        transform = whitening(covariance, np.isfinite(residuals))
        return cls(float(((transform @ np.nan_to_num(residuals)) ** 2).sum()), len(transform))

    @property
    def probability(self) -> float:
        """The probability of a larger χ²."""
        half = self.value / 2
        if half == 0:
            return 1.0
        orders = np.arange(self.ndf % 2 / 2, self.ndf / 2)
        terms = (math.exp(order * math.log(half) - half - math.lgamma(order + 1)) for order in orders)
        return min(sum(terms) + self.ndf % 2 * math.erfc(math.sqrt(half)), 1.0)

    def __str__(self) -> str:
        if not self.ndf:
            return "no bin has a value in both, and an error"
        return f"χ²/ndf = {self.value:.1f}/{self.ndf}, p = {self.probability:.2g}"


def whitening(covariance: Array, wanted: NDArray[np.bool_]) -> Array:
    """The matrix W with W C Wᵀ = 1, which has a row for each independent direction of C within the wanted bins."""
    known = wanted & (covariance.diagonal() > 0)
    errors = np.sqrt(covariance.diagonal()[known])
    rows = _whitening_of_correlations(covariance[np.ix_(known, known)] / errors / errors[:, None])
    transform = np.zeros((len(rows), len(known)))
    transform[:, known] = rows / errors
    return transform


def _whitening_of_correlations(correlations: Array) -> Array:
    """Most matrices have no constraint, and so need no eigenvectors, which take far longer than Cholesky's factor."""
    with suppress(np.linalg.LinAlgError):
        rows = _inverse_of_lower(np.asarray(np.linalg.cholesky(correlations)))
        if np.vdot(rows, rows) < 1 / _SMALLEST_EIGENVALUE:  # it is the sum of 1 / eigenvalue
            return rows
    sizes, directions = np.linalg.eigh(correlations)
    kept = sizes > _SMALLEST_EIGENVALUE
    return np.asarray((directions[:, kept] / np.sqrt(sizes[kept])).T)


def _inverse_of_lower(triangle: Array) -> Array:
    """The inverse of a lower triangular matrix, by halves. NumPy's own would also work through all the zeros."""
    if (half := len(triangle) // 2) < 50:
        return np.asarray(np.linalg.inv(triangle))
    first, second = _inverse_of_lower(triangle[:half, :half]), _inverse_of_lower(triangle[half:, half:])
    return np.block([[first, np.zeros((half, len(second)))], [-second @ triangle[half:, :half] @ first, second]])


def chi_squared(result: Density, prediction: Density) -> ChiSquared:
    """χ² = rᵀ (C_result + C_prediction)⁻¹ r over the bins that both have, where r is their difference.

    The bins of a density without a covariance, such as a published one, count as independent.
    """
    result.binning.require_same_axes(prediction.binning, "the result and the prediction")
    edges = [list(each.binning.pt_edges) for each in (result, prediction)]
    are_stated = result.binning.settings and prediction.binning.settings
    if edges[0] != edges[1] and (are_stated or len(result.values) != len(prediction.values)):
        raise ConfigurationError(f"pt_edges is {edges[0]} for the result, but {edges[1]} for the prediction")
    first, second = (np.diag(d.variances) if d.covariance is None else d.covariance for d in (result, prediction))
    return ChiSquared.of((result.values - prediction.values).ravel(), first + second)
