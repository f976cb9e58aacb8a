"""Quark and gluon distributions from two samples that mix them differently (arXiv:2407.04897, section 6.3.1)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lundframe.errors import ConfigurationError
from lundframe.statistics.roc import Estimate, Roc
from lundframe.statistics.sample import Array, weighted


@dataclass(frozen=True)
class Topics:
    """The probability of each bin for quark and gluon jets. The errors take the fractions as known."""

    quark: Estimate
    gluon: Estimate
    #: The share of quarks in the first sample and in the second.
    quark_fractions: tuple[float, float]


def unmix(
    first: ArrayLike,
    second: ArrayLike,
    edges: ArrayLike,
    quark_fractions: tuple[float, float],
    first_weights: ArrayLike | None = None,
    second_weights: ArrayLike | None = None,
) -> Topics:
    """The distributions of any observable, given each sample's share of quarks (Eq. 6.89)."""
    a, b = quark_fractions
    if not (0 <= a <= 1 and 0 <= b <= 1 and a != b):
        raise ConfigurationError(f"the quark fractions are {a:g} and {b:g}, but must differ and be from 0 to 1")
    bins = np.asarray(edges, dtype=float)
    if bins.ndim != 1 or bins.size < 2 or not np.all(np.diff(bins) > 0):
        raise ConfigurationError("edges must be two numbers or more, and rise")
    one, two = (
        _histogram("first sample", first, first_weights, bins),
        _histogram("second sample", second, second_weights, bins),
    )

    def combined(u: float, v: float) -> Estimate:
        return Estimate((u * one.value + v * two.value) / (a - b), np.hypot(u * one.error, v * two.error) / abs(a - b))

    return Topics(combined(1 - b, a - 1), combined(-b, a), (a, b))


def topics(
    first: ArrayLike,
    second: ArrayLike,
    edges: ArrayLike,
    first_weights: ArrayLike | None = None,
    second_weights: ArrayLike | None = None,
    tail: float = 0.05,
) -> Topics:
    """Unmixes with no fractions given, for an observable that is larger for gluons, such as a multiplicity.

    It takes the lowest `tail` of the sample with more quarks to be pure quarks, and the highest of the other to be
    pure gluons. The fractions that follow can go to `unmix` for any other observable.
    """
    roc = Roc(second, first, second_weights, first_weights)
    if abs(roc.auc - 0.5) <= 3 * roc.auc_error:
        raise ConfigurationError(
            "the two samples do not differ significantly, but must mix quarks and gluons differently"
        )
    swapped = roc.auc < 0.5
    if swapped:
        roc = Roc(first, second, first_weights, second_weights)
    gluon_ratio, quark_ratio = (factor.value for factor in roc.reducibility(tail))
    if not (0 <= gluon_ratio < 1 and 0 <= quark_ratio < 1):
        raise ConfigurationError("each sample must be the likelier one at one end of the observable's range")
    richer = (1 - gluon_ratio) / (1 - gluon_ratio * quark_ratio)
    fractions = (richer * quark_ratio, richer) if swapped else (richer, richer * quark_ratio)
    return unmix(first, second, edges, fractions, first_weights, second_weights)


def _histogram(name: str, values: ArrayLike, weights: ArrayLike | None, edges: Array) -> Estimate:
    numbers, shares = weighted(name, values, weights)
    inside, squares = (np.histogram(numbers, edges, weights=terms)[0] for terms in (shares, shares**2))
    return Estimate(inside, np.sqrt(np.maximum((1 - 2 * inside) * squares + inside**2 * (shares @ shares), 0)))
