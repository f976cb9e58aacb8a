"""What QCD predicts for the Lund plane (arXiv:1807.04758) and for quark and gluon jets (arXiv:2407.04897)."""

from lundframe.theory.coupling import C_A, C_F, Coupling
from lundframe.theory.curves import Curve, casimir_roc, higgs_roc, kno_roc, poisson_roc
from lundframe.theory.density import first_order, lund_density, second_order, soft_density
from lundframe.theory.distributions import Kno, Sudakov, mean_lund_multiplicity, poisson

__all__ = [
    "C_A",
    "C_F",
    "Coupling",
    "Curve",
    "Kno",
    "Sudakov",
    "casimir_roc",
    "first_order",
    "higgs_roc",
    "kno_roc",
    "lund_density",
    "mean_lund_multiplicity",
    "poisson",
    "poisson_roc",
    "second_order",
    "soft_density",
]
