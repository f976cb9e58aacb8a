"""The density of the primary Lund plane at small angles. Equations are those of arXiv:1807.04758.

The paper's are for quark jets. Those for gluon jets have C_A for C_F, and the gluon's splitting functions.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from lundframe.errors import ConfigurationError, suggestion
from lundframe.statistics.sample import Array
from lundframe.theory.arguments import positive
from lundframe.theory.coupling import C_A, C_F, ONE_LOOP, Coupling, mixed


def lund_density(
    delta: ArrayLike, kt: ArrayLike, jet_pt: ArrayLike, quark_fraction: float = 1, coupling: Coupling = ONE_LOOP
) -> Array:
    """Eq. 5: the leading order, with the coupling at kt. It is 0 beyond the kinematic limit, kt = pt Δ / 2."""
    kappa = positive("kt", kt) / positive("jet_pt", jet_pt)
    return coupling(kt) / (2 * np.pi) * first_order(delta, kappa, quark_fraction, coupling.flavours)


def soft_density(kt: ArrayLike, quark_fraction: float = 1, coupling: Coupling = ONE_LOOP) -> Array:
    """Eq. 6: the density 2 alpha_s(kt) C / π far from the kinematic limit, where C is C_F or C_A."""
    return 2 / np.pi * coupling(kt) * mixed(quark_fraction, C_F, C_A)


def first_order(delta: ArrayLike, kappa: ArrayLike, quark_fraction: float = 1, flavours: int = 5) -> Array:
    """Eq. 8: the coefficient of alpha_s / 2π in the density in ln κ and ln(1/Δ), for any reclustering."""
    share = _share(delta, kappa)
    z = np.minimum(share, 0.5)
    rest = 1 - z
    quark = C_F * ((1 + rest**2) / z + (1 + z**2) / rest)
    gluon = 2 * C_A * (z / rest + rest / z + z * rest) + flavours * (z**2 + rest**2)
    return np.where(share <= 0.5, 2 * z * mixed(quark_fraction, quark, gluon), 0)


def second_order(
    delta: ArrayLike, kappa: ArrayLike, algorithm: str = "cambridge", quark_fraction: float = 1, flavours: int = 5
) -> Array:
    """The largest logarithm in the coefficient of (alpha_s / 2π)², with the coupling at the jet's pt.

    That is the double logarithm of Eq. 9 for "kt" and of Eq. 10 for "antikt", and the running coupling's single one of
    Eq. 11 for "cambridge".
    """
    coefficients = {"kt": (-4 * C_F**2, -4 * C_A**2), "antikt": (8 * C_F * C_A, 8 * C_A**2)}
    if algorithm == "cambridge":
        slope = 4 * np.pi * Coupling(flavours=flavours).b0
        return -slope * first_order(delta, kappa, quark_fraction, flavours) * np.log(positive("kappa", kappa))
    if algorithm not in coefficients:
        raise ConfigurationError(
            f'there is no algorithm "{algorithm}"{suggestion(algorithm, [*coefficients, "cambridge"])}'
        )
    share = _share(delta, kappa)
    return np.where(share <= 0.5, mixed(quark_fraction, *coefficients[algorithm]) * np.log(share) ** 2, 0)


def _share(delta: ArrayLike, kappa: ArrayLike) -> Array:
    return positive("kappa", kappa) / positive("delta", delta)
