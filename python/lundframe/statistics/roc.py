"""The ROC curve of a score, and the figures read from it (arXiv:2407.04897, section 2.2)."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lundframe.errors import ConfigurationError
from lundframe.statistics.sample import Array, weighted


class Estimate(NamedTuple):
    """A value with its error. Both are arrays where an array was asked for."""

    value: Any
    #: One statistical standard deviation.
    error: Any


class _Tail:
    """One sample's weights and squared weights at each distinct score, and from the highest score down to each."""

    def __init__(self, ranks: Any, shares: Array, scores: int) -> None:
        self.shares, self.squares = (np.bincount(ranks, terms, scores) for terms in (shares, shares**2))
        self.passed, self.passed_squares = (np.append(0, np.cumsum(terms)) for terms in (self.shares, self.squares))
        self.passed /= self.passed[-1]  # or rounding would leave some weight beyond the last value

    def at(self, position: Array) -> Estimate:
        """The efficiency and its binomial error. Position 2.5 passes the two highest scores and half of the third."""
        below, above = np.floor(position).astype(int), np.ceil(position).astype(int)
        share, squares = (
            sums[below] + (position - below) * (sums[above] - sums[below])
            for sums in (self.passed, self.passed_squares)
        )
        variance = (1 - share) ** 2 * squares + share**2 * (self.passed_squares[-1] - squares)
        return Estimate(share, np.sqrt(variance))

    @cached_property
    def _most_passed(self) -> Array:
        return np.maximum.accumulate(self.passed)

    def position_of(self, efficiency: ArrayLike) -> Array:
        """Where the efficiency is first reached, since negative weights can make it fall again."""
        wanted = np.asarray(efficiency, dtype=float)
        if not np.all(allowed := (wanted > 0) & (wanted <= 1)):
            raise ConfigurationError(f"an efficiency is {wanted[~allowed][0]:g}, but must be above 0 and at most 1")
        end = np.searchsorted(self._most_passed, wanted * (1 - 1e-12))
        step = (wanted - self.passed[end - 1]) / (self.passed[end] - self.passed[end - 1])
        return np.asarray(end - 1 + np.where(step > 1 - 1e-6, 1, step))

    def where(self, other: _Tail, efficiency: ArrayLike) -> Estimate:
        """This sample's efficiency at a given one of the other's, whose fluctuation moves the cut."""
        position = other.position_of(efficiency)
        (value, counting), (kept, spread) = self.at(position), other.at(position)
        low, high = (self.at(other.position_of(np.clip(kept + shift, 1e-300, 1))).value for shift in (-spread, spread))
        return Estimate(value, np.hypot(counting, (high - low) / 2))

    def midpoints(self) -> Array:
        """The share above each score, with half of that at the score itself."""
        return np.asarray(self.passed[1:] + self.passed[:-1]) / 2


class Roc:
    """Larger scores are more like signal, and a cut keeps those at or above it.

    The curve is straight across tied scores, as it is if ties are broken at random. An AUC of 1 is perfect.
    """

    def __init__(
        self,
        signal: ArrayLike,
        background: ArrayLike,
        signal_weights: ArrayLike | None = None,
        background_weights: ArrayLike | None = None,
    ) -> None:
        signal, signal_shares = weighted("signal", signal, signal_weights)
        background, background_shares = weighted("background", background, background_weights)
        negated, ranks = np.unique(-np.concatenate([signal, background]), return_inverse=True)
        #: The distinct scores, falling.
        self.thresholds: Array = -negated
        self._signal = _Tail(ranks[: len(signal)], signal_shares, len(negated))
        self._background = _Tail(ranks[len(signal) :], background_shares, len(negated))

    @property
    def curve(self) -> tuple[Array, Array]:
        """The efficiencies for signal and for background: 0, and then those of each of the thresholds."""
        return self._signal.passed, self._background.passed

    @cached_property
    def auc(self) -> float:
        """The chance that signal scores above background, with a tie counting half."""
        return float(self._background.shares @ self._signal.midpoints())

    @property
    def auc_error(self) -> float:
        """The error of the AUC by DeLong's method, from the spread of each value's rank in the other sample."""
        of_signal = self._signal.squares @ (1 - self._background.midpoints() - self.auc) ** 2
        of_background = self._background.squares @ (self._signal.midpoints() - self.auc) ** 2
        return float(np.sqrt(of_signal + of_background))

    def threshold(self, efficiency: ArrayLike) -> Any:
        """The highest cut that keeps at least this share of the signal."""
        return self.thresholds[np.ceil(self._signal.position_of(efficiency)).astype(int) - 1]

    def background_efficiency(self, efficiency: ArrayLike) -> Estimate:
        """The background's efficiency at a signal efficiency. The error includes that of the position of the cut."""
        return self._background.where(self._signal, efficiency)

    def rejection(self, efficiency: ArrayLike) -> Estimate:
        """The rejection 1 / background efficiency. It and its error are infinite where no background is left."""
        return self._power(efficiency, -1)

    def significance_improvement(self, efficiency: ArrayLike) -> Estimate:
        """The factor by which the cut changes S / √B (Eq. 4.33)."""
        value, error = self._power(efficiency, -0.5)
        return Estimate(np.multiply(efficiency, value), np.multiply(efficiency, error))

    def reducibility(self, tail: float = 0.01) -> tuple[Estimate, Estimate]:
        """The signal's factor 1 / L_max and the background's L_min (section 2.2.3); 0 means that a cut can be pure.

        They are the slopes at the ends of the curve: over the highest `tail` of the signal, and over the lowest of the
        background. A sample can only bound them from above, the more closely the smaller `tail` is.
        """
        if not 0 < tail < 1:
            raise ConfigurationError(f"tail is {tail:g}, but must be between 0 and 1")
        top, bottom = self._background.where(self._signal, tail), self._signal.where(self._background, 1 - tail)
        ends = (top.value, top.error), (1 - bottom.value, bottom.error)
        signal, background = (Estimate(max(float(share), 0) / tail, float(error) / tail) for share, error in ends)
        return signal, background

    def _power(self, efficiency: ArrayLike, exponent: float) -> Estimate:
        kept, error = self.background_efficiency(efficiency)
        base = np.where(kept > 0, kept, 1)
        power = np.where(kept > 0, base**exponent, np.inf)
        return Estimate(power[()], np.where(kept > 0, -exponent * base ** (exponent - 1) * error, np.inf)[()])


def auc_bound(signal_reducibility: float, background_reducibility: float) -> float:
    """The largest AUC that a likelihood ratio with these reducibility factors can have (Eq. 2.30)."""
    for factor in (signal_reducibility, background_reducibility):
        if not 0 <= factor <= 1:
            raise ConfigurationError(f"a reducibility factor is {factor:g}, but must be from 0 to 1")
    product = signal_reducibility * background_reducibility
    if product == 1:
        return 0.5
    return 1 - (signal_reducibility + background_reducibility - 2 * product) / (2 * (1 - product))
