"""The strong coupling at one loop, and the colour factors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lundframe.statistics.sample import Array
from lundframe.theory.arguments import positive, within

C_F = 4 / 3
C_A = 3.0
_Z_MASS = 91.1876


@dataclass(frozen=True)
class Coupling:
    """Eq. 6.32 of arXiv:2407.04897, with no flavour thresholds."""

    #: The value at the Z mass, or at every scale if the coupling does not run.
    alpha_s: float = 0.118
    running: bool = True
    flavours: int = 5

    def __post_init__(self) -> None:
        within("alpha_s", self.alpha_s, 0.01 if self.running else 0, 1, above=not self.running)
        within("flavours", self.flavours, 0, 6)

    @property
    def b0(self) -> float:
        return (11 * C_A - 2 * self.flavours) / (12 * np.pi)

    @property
    def pole(self) -> float:
        """The Landau pole in GeV: the scale at which the coupling diverges."""
        return float(_Z_MASS * np.exp(-1 / (2 * self.b0 * self.alpha_s))) if self.running else 0

    def __call__(self, scale: ArrayLike) -> Array:
        """alpha_s = 1 / (2 b0 ln(scale / pole)) at a scale in GeV. It is NaN at the pole and below."""
        scales = positive("the scale", scale)
        if not self.running:
            return np.full_like(scales, self.alpha_s)
        logarithm = np.log(scales / self.pole)
        return 1 / (2 * self.b0 * np.where(logarithm > 0, logarithm, np.nan))


ONE_LOOP = Coupling()


def mixed(quark_fraction: float, quark: ArrayLike, gluon: ArrayLike) -> Array:
    share = within("quark_fraction", quark_fraction, 0, 1)
    return np.asarray(share * np.asarray(quark) + (1 - share) * np.asarray(gluon))
