"""Makes densities, unfolded results and other tools' inputs from jobs' sums. Only `export` needs ROOT."""

from lundframe.measurement.binning import Binning
from lundframe.measurement.density import Density
from lundframe.measurement.sources import read_density
from lundframe.measurement.stored import read_measured, read_response
from lundframe.measurement.unfolding import Unfolded, unfold

__all__ = ["Binning", "Density", "Unfolded", "read_density", "read_measured", "read_response", "unfold"]
