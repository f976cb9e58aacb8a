"""Colour maps of histograms with two axes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from numpy.typing import NDArray

from lundframe.errors import ConfigurationError
from lundframe.measurement.binning import Binning
from lundframe.measurement.density import Density, quotient
from lundframe.plots import style
from lundframe.statistics.sample import Array

# A bin is hatched where its relative error is larger than this.
_NOISE = 0.3
NOT_MEASURED, EMPTY, IMPRECISE = "Not measured", "Empty", f"Error above {_NOISE:.0%}"
_MARKS: dict[str, dict[str, Any]] = {
    NOT_MEASURED: {"facecolor": "0.8", "edgecolor": "0.8"},
    EMPTY: {"facecolor": "white", "edgecolor": "0.75", "hatch": ".."},
    IMPRECISE: {"facecolor": "none", "edgecolor": "0.6", "hatch": "///"},
}


def mark_bins(axes: Axes, x_edges: Any, y_edges: Any, marks: Mapping[str, NDArray[np.bool_]]) -> None:
    """Covers the bins [y, x] that are not measured, empty or imprecise, and explains that below the picture."""
    handles = []
    for label, marked in marks.items():
        boxes = [
            Rectangle((x_edges[x], y_edges[y]), x_edges[x + 1] - x_edges[x], y_edges[y + 1] - y_edges[y])
            for y, x in np.argwhere(marked)
        ]
        if boxes:
            axes.add_collection(PatchCollection(boxes, label=label, linewidth=0, **_MARKS[label]))
            handles.append(Patch(label=label, **_MARKS[label]))
    if handles:
        axes.figure.legend(handles=handles, loc="outside lower center", ncols=3, fontsize=13, borderpad=0)


def colour_map(
    binning: Binning,
    values: Array,
    marks: Mapping[str, NDArray[np.bool_]],
    label: str,
    title: str,
    norm: Normalize,
    colours: str = "viridis",
    ticks: Any = None,
) -> Figure:
    """Draws values in colour. The colour bar ends in a point where values lie beyond it."""
    if len(binning.axes) != 2:
        raise ConfigurationError(f"a map needs a histogram with two axes, but this one has {len(binning.axes)}")
    x, y = binning.axes
    with style.styled():
        figure = style.new_figure()
        axes = figure.subplots()
        mesh = axes.pcolormesh(x.edges, y.edges, np.ma.masked_invalid(values), norm=norm, cmap=colours, rasterized=True)
        low, high = mesh.get_clim()
        below, above = np.any(values < low), np.any(values > high)
        bar = figure.colorbar(mesh, extend=["neither", "min", "max", "both"][below + 2 * above], pad=0.02)
        bar.set_label(label, loc="top")
        if ticks is not None:
            bar.minorticks_off()
            bar.set_ticks(ticks, labels=[f"{tick:.2g}" for tick in ticks])
        mark_bins(axes, x.edges, y.edges, marks)
        axes.set(xlabel=x.title, ylabel=y.title, title=title)
    return figure


def plane(density: Density, title: str = "", pt: float | None = None, highest: float | None = None) -> Figure:
    """Draws a density. An empty bin is dotted, an imprecise one hatched, and one that was not measured grey."""
    binning = density.binning
    index = style.filled_pt_bin(binning, pt, density.values, "the density")
    values, errors = density.values[index], density.errors[:, index].max(axis=0)
    filled = np.isfinite(values) & (values != 0)
    marks = {NOT_MEASURED: np.isnan(values), EMPTY: values == 0, IMPRECISE: filled & ~(errors <= _NOISE * abs(values))}
    shown, title = np.where(filled, values, np.nan), style.heading(title, binning, pt)
    return colour_map(binning, shown, marks, binning.value_title, title, Normalize(0, highest))


def ratio(
    numerator: Density,
    denominator: Density,
    label: str = "Ratio",
    title: str = "",
    pt: float | None = None,
    highest: float | None = None,
) -> Figure:
    """Draws a ratio on a logarithmic scale from 1/`highest` to `highest`. Bins are marked as in `plane`."""
    numerator.binning.require_same_axes(denominator.binning, "the two densities")
    (above, above_error), (below, below_error) = (
        (d.values[index], d.errors[:, index].max(axis=0))
        for owner, d in {"the numerator": numerator, "the denominator": denominator}.items()
        for index in [style.filled_pt_bin(d.binning, pt, d.values, owner)]
    )
    known, filled = np.isfinite(above + below), (above > 0) & (below > 0)
    precise = np.hypot(quotient(above_error, above), quotient(below_error, below)) <= _NOISE
    marks = {NOT_MEASURED: ~known, EMPTY: known & ~filled, IMPRECISE: filled & ~precise}
    limit = highest or 2.0
    binning = numerator.binning if numerator.binning.settings else denominator.binning
    shown, title = np.where(filled, quotient(above, below), np.nan), style.heading(title, binning, pt)
    norm, ticks = LogNorm(1 / limit, limit), limit ** np.linspace(-1, 1, 5)
    return colour_map(binning, shown, marks, label, title, norm, "RdBu_r", ticks)
