"""Predicted ROC curves. Equations are those of arXiv:2407.04897, but an AUC of 1 is perfect."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lundframe.statistics.sample import Array
from lundframe.theory.arguments import within
from lundframe.theory.coupling import C_A, C_F
from lundframe.theory.distributions import Kno, Sudakov, poisson, poisson_reach

_POINTS = 4001


@dataclass(frozen=True)
class Curve:
    """The efficiencies of a series of cuts, rising from 0 to 1. It is straight between them."""

    signal: Array
    background: Array

    @property
    def auc(self) -> float:
        return float(np.diff(self.background) @ (self.signal[1:] + self.signal[:-1]) / 2)

    def background_efficiency(self, efficiency: ArrayLike) -> Array:
        return np.asarray(
            np.interp(within("an efficiency", efficiency, 0, 1, above=True), self.signal, self.background)
        )

    def rejection(self, efficiency: ArrayLike) -> Array:
        return 1 / self.background_efficiency(efficiency)


def _through(signal: Array, background: Array) -> Curve:
    return Curve(*(np.concatenate([[0], np.minimum(shares, 1), [1]]) for shares in (signal, background)))


def casimir_roc(n: int = 1) -> Curve:
    """The curve of quark against gluon jets by an angularity (Eq. 4.25), or by N-subjettiness (Eq. 4.41 for n = 2)."""
    quark, gluon = (Sudakov(casimir, np.pi / C_F, 1, n) for casimir in (C_F, C_A))
    tau = np.exp(-np.linspace(np.sqrt(poisson_reach(n)), 0, _POINTS))
    return _through(quark.cumulative(tau), gluon.cumulative(tau))


def poisson_roc(quark_mean: float = 2 * C_F, ratio: float = C_A / C_F) -> Curve:
    """The curve of quark against gluon jets by the Lund multiplicity (Eq. 6.12).

    `ratio` is the mean of gluon jets over that of quark jets.
    """
    means = within("quark_mean", quark_mean, 0, 1000, above=True) * np.array([1, within("ratio", ratio, 1, 100)])
    return _through(*np.cumsum(poisson(np.arange(poisson_reach(means[1])), means[:, None]), axis=1))


def kno_roc(ratio: float = C_A / C_F, k: float = 10, gluon_k: float | None = None) -> Curve:
    """The curve of quark against gluon jets by a cut on the hadron multiplicity (Eq. 6.82).

    Gluon jets may have a k of their own.
    """
    quark, gluon = Kno(1, k), Kno(float(within("ratio", ratio, 1, 100)), k if gluon_k is None else gluon_k)
    cuts = poisson_reach(k) / k * np.linspace(0, 1, _POINTS) ** 2
    return _through(quark.cumulative(cuts), gluon.cumulative(cuts))


def higgs_roc() -> Curve:
    """The curve of H → bb against g → bb at leading order (Eq. 5.21)."""
    signal = np.linspace(0, 1, _POINTS)
    return Curve(signal, (3 * signal + signal**3) / 4)
