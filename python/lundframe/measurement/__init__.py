"""Makes densities, unfolded results and other tools' inputs from jobs' sums. It needs no ROOT."""

from lundframe.measurement.about import About
from lundframe.measurement.binning import Binning, NamedAxis
from lundframe.measurement.chi2 import ChiSquared, chi_squared
from lundframe.measurement.density import Density
from lundframe.measurement.problem import Alternative
from lundframe.measurement.result import Unfolded
from lundframe.measurement.sources import read_density, read_prediction, read_unfolded
from lundframe.measurement.stored import read_background, read_measured, read_response
from lundframe.measurement.unfolding import unfold

__all__ = [
    "About",
    "Alternative",
    "Binning",
    "ChiSquared",
    "Density",
    "NamedAxis",
    "Unfolded",
    "chi_squared",
    "read_background",
    "read_density",
    "read_measured",
    "read_prediction",
    "read_response",
    "read_unfolded",
    "unfold",
]
