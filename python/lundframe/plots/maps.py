"""Colour maps over the plane, and the response matrix."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap, LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from lundframe.errors import ConfigurationError
from lundframe.measurement.binning import Binning
from lundframe.measurement.density import Density, quotient
from lundframe.measurement.stored import Response
from lundframe.plots import style
from lundframe.statistics.sample import Array

# A ratio is left blank where its relative error is larger than this.
_NOISE = 0.3
_UNKNOWN = "0.8"


def _map(
    binning: Binning,
    values: Array,
    label: str,
    title: str,
    norm: Normalize,
    colours: str,
    extend: str = "neither",
    ticks: Any = None,
) -> Figure:
    with style.styled():
        figure = style.new_figure()
        axes = figure.subplots()
        mesh = axes.pcolormesh(
            binning.angle_edges, binning.edges, np.ma.masked_invalid(values), norm=norm, cmap=colours, rasterized=True
        )
        bar = figure.colorbar(mesh, extend=extend, pad=0.02)
        bar.set_label(label, loc="top")
        if ticks is not None:
            bar.minorticks_off()
            bar.set_ticks(ticks, labels=[f"{tick:.2g}" for tick in ticks])
        axes.set(xlabel=binning.angle_label, ylabel=binning.label, title=title)
    return figure


def plane(density: Density, title: str = "", pt: float | None = None, highest: float | None = None) -> Figure:
    """Draws a density. An empty bin is white, and one that was not measured is grey."""
    values = density.values[style.filled_pt_bin(density.binning, pt, density.values, "the density")]
    shown = np.where(values == 0, np.nan, values)
    extend = "max" if highest and np.any(values > highest) else "neither"
    title = style.heading(title, density.binning, pt)
    figure = _map(density.binning, shown, r"Emission density $\rho$", title, Normalize(0, highest), "viridis", extend)
    if np.isnan(values).any():
        missing = np.ma.masked_where(np.isfinite(values), np.zeros_like(values))
        edges = density.binning.angle_edges, density.binning.edges
        figure.axes[0].pcolormesh(*edges, missing, cmap=ListedColormap([_UNKNOWN]), rasterized=True)
        with style.styled():
            figure.axes[0].legend(
                handles=[Patch(color=_UNKNOWN, label="Not measured")], loc="upper right", frameon=True
            )
    return figure


def ratio(
    numerator: Density,
    denominator: Density,
    label: str = "Ratio",
    title: str = "",
    pt: float | None = None,
    highest: float | None = None,
) -> Figure:
    """The scale is logarithmic from 1/`highest` to `highest`. A bin is grey where either density is poorly known."""
    numerator.binning.require_same_plane(denominator.binning, "the two densities")
    (above, above_error), (below, below_error) = (
        (d.values[index], d.errors[:, index].max(axis=0))
        for owner, d in {"the numerator": numerator, "the denominator": denominator}.items()
        for index in [style.filled_pt_bin(d.binning, pt, d.values, owner)]
    )
    values = quotient(above, below)
    precise = quotient(np.hypot(above_error, values * below_error), np.maximum(above, below)) <= _NOISE
    limit = highest or 2.0
    binning = numerator.binning if numerator.binning.variable else denominator.binning
    shown = np.where(precise & (below_error <= _NOISE * below), np.maximum(values, 1e-9), np.nan)
    title = style.heading(title, binning, pt)
    figure = _map(
        binning, shown, label, title, LogNorm(1 / limit, limit), "RdBu_r", "both", limit ** np.linspace(-1, 1, 5)
    )
    figure.axes[0].set_facecolor(_UNKNOWN)
    return figure


def _share(simulation: Response, values: Array, label: str, title: str, pt: float | None) -> Figure:
    binning = simulation.binning
    shown = values.reshape(binning.shape)[style.filled_pt_bin(binning, pt, np.isfinite(values), "the simulation")]
    return _map(binning, shown, label, style.heading(title, binning, pt), Normalize(0, 1), "viridis")


def purity(simulation: Response, title: str = "", pt: float | None = None) -> Figure:
    return _share(simulation, simulation.nominal.emissions.purity, "Purity", title, pt)


def efficiency(simulation: Response, title: str = "", pt: float | None = None) -> Figure:
    return _share(simulation, simulation.nominal.emissions.efficiency, "Efficiency", title, pt)


def response(simulation: Response, title: str = "") -> Figure:
    """Draws P(measured bin | truth bin), with lines between the bins of jet pt."""
    migration = simulation.nominal.emissions
    probability = np.ma.masked_less_equal(quotient(migration.response, migration.truth, 0), 0)
    if not probability.count():
        raise ConfigurationError("the simulation has no matched emissions in its bins")
    size = len(migration.truth)
    with style.styled():
        figure = style.new_figure()
        axes = figure.subplots()
        image = axes.imshow(probability.T, origin="lower", norm=LogNorm(1e-3, 1), interpolation="none", aspect="auto")
        figure.colorbar(image, extend="min", pad=0.02).set_label("P(measured bin | truth bin)", loc="top")
        for edge in np.linspace(0, size, simulation.binning.shape[0] + 1)[1:-1]:
            axes.axvline(edge - 0.5, color="0.5", linewidth=0.7)
            axes.axhline(edge - 0.5, color="0.5", linewidth=0.7)
        axes.set(xlabel="Measured bin", ylabel="Truth bin", title=title)
    return figure
