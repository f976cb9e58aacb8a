"""Plots of densities, responses and single jets. Each function that draws returns a matplotlib figure."""

from lundframe.plots.diagram import diagram
from lundframe.plots.maps import efficiency, plane, purity, ratio, response
from lundframe.plots.prediction import predicted
from lundframe.plots.slices import slices
from lundframe.plots.style import save

__all__ = ["diagram", "efficiency", "plane", "predicted", "purity", "ratio", "response", "save", "slices"]
