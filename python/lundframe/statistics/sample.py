"""Checks a sample of weighted values."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lundframe.errors import ConfigurationError

Array = NDArray[np.float64]


def weighted(name: str, values: ArrayLike, weights: ArrayLike | None) -> tuple[Array, Array]:
    """The values, and their weights as shares of the sample. Single weights may be negative."""
    try:
        numbers = np.asarray(values, dtype=float)
        shares = np.ones_like(numbers) if weights is None else np.asarray(weights, dtype=float)
    except (TypeError, ValueError):
        raise ConfigurationError(f"the {name} and its weights must be flat arrays of numbers; flatten them") from None
    if numbers.ndim != 1:
        raise ConfigurationError(f"the {name} has the shape {numbers.shape}, but must be flat")
    if numbers.size == 0:
        raise ConfigurationError(f"the {name} is empty")
    if shares.shape != numbers.shape:
        raise ConfigurationError(f"the {name} has {numbers.size} values, but weights of the shape {shares.shape}")
    if missing := np.isnan(numbers).sum():
        raise ConfigurationError(f"{missing} of the values of the {name} are NaN")
    if not 0 < shares.sum() < np.inf:
        raise ConfigurationError(f"the weights of the {name} sum to {shares.sum():g}, but must be finite and above 0")
    return numbers, shares / shares.sum()
