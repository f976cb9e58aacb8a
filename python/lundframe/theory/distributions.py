"""The distributions of shapes and multiplicities. Equations are those of arXiv:2407.04897."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lundframe.statistics.sample import Array
from lundframe.theory.arguments import positive, within
from lundframe.theory.coupling import C_F, ONE_LOOP, Coupling

_log_gamma = np.vectorize(math.lgamma, otypes=[float])


def poisson(count: ArrayLike, mean: ArrayLike) -> Array:
    """Eq. 6.12: the probability mean^count exp(-mean) / count!."""
    k, expected = within("the count", count, 0), within("the mean", mean, 0)
    logarithm = k * np.log(np.where(expected > 0, expected, 1)) - expected - _log_gamma(k + 1)
    return np.asarray(np.where(expected > 0, np.exp(logarithm), k == 0))


def mean_lund_multiplicity(
    jet_pt: ArrayLike, kt_min: ArrayLike = 1, casimir: float = C_F, radius: float = 1, coupling: Coupling = ONE_LOOP
) -> Array:
    """The mean number of primary emissions with kt > kt_min: Eq. 6.33, or Eq. 6.13 if the coupling does not run."""
    soft = within("kt_min", kt_min, coupling.pole, above=True)
    hard = np.maximum(positive("jet_pt", jet_pt) * positive("radius", radius), soft)
    colour, length = positive("casimir", casimir) / np.pi, np.log(hard / soft)
    if not coupling.running:
        return np.asarray(colour * coupling.alpha_s * length**2)
    top, bottom = np.log(hard / coupling.pole), np.log(soft / coupling.pole)
    return np.asarray(colour / coupling.b0 * (top * np.log(top / bottom) - length))


@dataclass(frozen=True)
class Sudakov:
    """N-subjettiness, which for n = 1 is an angularity, in double logarithms with a fixed coupling.

    It is below τ if fewer than n emissions have z θ^β above τ: Eqs. 4.20, 4.21 and 4.40.
    """

    casimir: float = C_F
    alpha_s: float = 0.118
    beta: float = 1
    n: int = 1

    def __post_init__(self) -> None:
        for name in ("casimir", "alpha_s", "beta"):
            positive(name, getattr(self, name))
        within("n", self.n, 1, 100)

    def cumulative(self, tau: ArrayLike) -> Array:
        return np.asarray(
            poisson(np.arange(self.n), self._strength * self._logarithm(tau)[..., None] ** 2).sum(axis=-1)
        )

    def density(self, tau: ArrayLike) -> Array:
        length = self._logarithm(tau)
        return np.asarray(
            poisson(self.n - 1, self._strength * length**2) * 2 * self._strength * length * np.exp(length)
        )

    @property
    def _strength(self) -> float:
        return self.alpha_s * self.casimir / (np.pi * self.beta)

    @staticmethod
    def _logarithm(tau: ArrayLike) -> Array:
        return np.asarray(-np.log(within("tau", tau, 0, 1, above=True)))


@dataclass(frozen=True)
class Kno:
    """A hadron multiplicity whose shape scales with its mean: Eqs. 6.50 and 6.79. Its variance is mean² / k."""

    mean: float
    k: float = 10

    def __post_init__(self) -> None:
        positive("mean", self.mean)
        within("k", self.k, 1, 1000)

    def density(self, multiplicity: ArrayLike) -> Array:
        return self.k / self.mean * poisson(self.k - 1, self._scaled(multiplicity))

    def cumulative(self, multiplicity: ArrayLike) -> Array:
        """This sums the series of the incomplete gamma function, whose terms are Poisson probabilities."""
        scaled = np.minimum(self._scaled(multiplicity), certain := poisson_reach(self.k))
        terms = poisson(np.arange(self.k, poisson_reach(certain)), scaled[..., None])
        return np.asarray(np.minimum(terms.sum(axis=-1), 1))

    def _scaled(self, multiplicity: ArrayLike) -> Array:
        return self.k / self.mean * within("the multiplicity", multiplicity, 0)


def poisson_reach(mean: float) -> float:
    """A count above which the Poisson probabilities are negligible in double precision."""
    return mean + 10 * math.sqrt(mean) + 30
