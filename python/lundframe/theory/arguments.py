"""Checks the numbers that predictions take."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from lundframe.errors import ConfigurationError
from lundframe.statistics.sample import Array


def within(name: str, values: ArrayLike, low: float, high: float = np.inf, *, above: bool = False) -> Array:
    """Returns the values if all are finite and from `low` to `high`. With `above`, `low` itself is not allowed."""
    numbers = np.asarray(values, dtype=float)
    allowed = np.isfinite(numbers) & (numbers > low if above else numbers >= low) & (numbers <= high)
    if not np.all(allowed):
        limits = f"{'above' if above else 'at least'} {low:g} and " + (
            f"at most {high:g}" if high < np.inf else "finite"
        )
        raise ConfigurationError(f"{name} is {numbers[~allowed][0]:g}, but must be {limits}")
    return numbers


def positive(name: str, values: ArrayLike) -> Array:
    return within(name, values, 0, above=True)
