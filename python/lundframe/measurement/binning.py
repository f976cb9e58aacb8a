"""The bins of a Lund plane."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lundframe.errors import ConfigurationError
from lundframe.statistics.sample import Array

_LABELS = {
    "kt": r"$\ln(k_t/\mathrm{GeV})$",
    "kt_sin": r"$\ln(k_t/\mathrm{GeV})$",
    "kappa": r"$\ln\kappa$",
    "z": r"$\ln(1/z)$",
    "": "second variable",
}


@dataclass(frozen=True)
class Binning:
    """The fields are LundDensity's properties. Those that a published table does not state are 0 or empty."""

    angle_edges: tuple[float, ...]
    edges: tuple[float, ...]
    pt_edges: tuple[float, ...] = (0, np.inf)
    radius: float = 0
    variable: str = ""
    plane: str = ""
    z_cut: float = 0

    @classmethod
    def names(cls) -> list[str]:
        return [field.name for field in fields(cls)]

    @classmethod
    def of(cls, properties: Mapping[str, Any]) -> Binning:
        values = {name: properties[name] for name in cls.names()}
        values.update({key: tuple(map(float, value)) for key, value in values.items() if key.endswith("edges")})
        return cls(**values)

    @property
    def shape(self) -> tuple[int, int, int]:
        """The numbers of bins in jet pt, the variable and the angle. Stored bins are flattened in this order."""
        return len(self.pt_edges) - 1, len(self.edges) - 1, len(self.angle_edges) - 1

    @property
    def areas(self) -> Array:
        """The area of each flattened bin in the plane."""
        return np.tile(np.outer(np.diff(self.edges), np.diff(self.angle_edges)).ravel(), self.shape[0])

    @property
    def pt_bins(self) -> NDArray[np.int_]:
        """The bin of jet pt that each flattened bin is in."""
        return np.repeat(np.arange(self.shape[0]), self.shape[1] * self.shape[2])

    @property
    def angle_label(self) -> str:
        return r"$\ln(R/\Delta)$" if self.radius == 0 else rf"$\ln({self.radius:g}/\Delta)$"

    @property
    def label(self) -> str:
        return _LABELS[self.variable]

    def require_same_plane(self, other: Binning, subject: str) -> None:
        """The edges may differ by as much as published ones are rounded. The bins in pt may differ."""
        for key in ("angle_edges", "edges"):
            ours, theirs = getattr(self, key), getattr(other, key)
            if len(ours) != len(theirs) or not np.allclose(ours, theirs, rtol=0, atol=1e-3):
                raise ConfigurationError(f"{subject} have different {key}")
        for key in ("radius", "variable"):
            if (ours := getattr(self, key)) and (theirs := getattr(other, key)) and ours != theirs:
                raise ConfigurationError(f"{subject} differ in {key}: {ours} and {theirs}")


def bins_within(edges: tuple[float, ...], low: float, high: float, axis: str) -> slice:
    """The bins that overlap a range, or the one that holds a value if both ends are equal."""
    rounding = 1e-9
    first = int(np.searchsorted(edges, low + rounding, side="right")) - 1
    end = max(int(np.searchsorted(edges, high - rounding)), first + 1)
    if high < low:
        raise ConfigurationError(f"{axis} is {low:g} to {high:g}, but must rise")
    if first < 0 or end >= len(edges):
        wanted = f"{low:g} to {high:g}" if low < high else f"{low:g}"
        raise ConfigurationError(f"{axis} is {wanted}, but the bins go from {edges[0]:g} to {edges[-1]:g}")
    return slice(first, end)
