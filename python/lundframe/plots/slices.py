"""Distributions, and slices through planes, with their ratios to the first."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lundframe.errors import ConfigurationError
from lundframe.measurement.density import Density, Profile, quotient
from lundframe.plots import style
from lundframe.statistics.sample import Array

_MARKERS = ("o", "s", "D", "P")
_DASHES = ("-", "--", "-.", ":")
_TOTAL: dict[str, Any] = {"fill": True, "color": "0.82", "linewidth": 0, "zorder": 0}


def distribution(
    densities: Mapping[str, Density], title: str = "", pt: float | None = None, scale: style.Scale = "auto"
) -> Figure:
    """Draws histograms of one axis, as `slices` draws slices."""
    return slices(densities, "", 0, 0, title, pt, scale)


def slices(
    densities: Mapping[str, Density],
    fixed: str,
    low: float,
    high: float,
    title: str = "",
    pt: float | None = None,
    scale: style.Scale = "linear",
) -> Figure:
    """Draws the slices in which the axis `fixed` is from `low` to `high`, and their ratios to the first.

    `fixed` is the name of an axis, or "angle" for the first and "variable" for the second.
    Data are points, with bars for their statistical errors and a grey band for the total ones. The others are lines.
    """
    stated = [density.binning for density in densities.values() if density.binning.settings]
    binning = stated[0] if stated else next(iter(densities.values())).binning
    profiles = {}
    for label, density in densities.items():
        binning.require_same_axes(density.binning, f"{label} and the others")
        own_pt = pt if density.binning.shape[0] > 1 else None
        index = style.filled_pt_bin(density.binning, own_pt, density.values, label)
        renamed = replace(density, binning=replace(density.binning, axes=binning.axes))
        profiles[label] = renamed.profile(fixed, low, high, index)
    reference_label, reference = next(iter(profiles.items()))
    if not np.any(reference.values > 0):
        raise ConfigurationError(f"{reference_label} has no measured {binning.per}s in this slice")
    edges, inverse = np.array(reference.axis.edges), quotient(1, reference.values)

    with style.styled():
        figure = style.new_figure((7.2, 6.8))
        top, bottom = figure.subplots(2, sharex=True, height_ratios=[3, 1])
        bottom.set_ylim(ratio_range(profiles.values(), reference))
        colours, markers, dashes = cycle(style.COLOURS), cycle(_MARKERS), cycle(_DASHES)
        entries: dict[str, Any] = {}
        for label, profile in profiles.items():
            if densities[label].is_data:
                marker = next(markers)
                colour = "black" if marker == _MARKERS[0] else next(colours)
                entries |= _draw_points(top, profile, np.ones_like(inverse), colour, marker, label)
                _draw_points(bottom, profile, inverse, colour, marker, label)
            else:
                colour, dash = next(colours), next(dashes)
                entries[label] = _draw_line(top, profile, np.ones_like(inverse), colour, dash)
                _draw_line(bottom, profile, inverse, colour, dash)
            style.mark_outliers(bottom, edges, profile.values * inverse, colour)

        filled = np.flatnonzero(np.any([profile.values > 0 for profile in profiles.values()], axis=0))
        highest = max(np.nanmax(np.fmax(p.values + p.errors[1], p.values), initial=0) for p in profiles.values())
        top.set_ylabel(binning.value_title, fontsize=16)
        headings = [style.heading(title, binning, pt)]
        if span := reference.span:
            headings.append(f"{span[0]:.3g} < {binning.axes[binning.position(fixed)].title} < {span[1]:.3g}")
        values = np.concatenate([profile.values for profile in profiles.values()])
        style.legend_above(top, entries, headings, values, highest, scale)
        bottom.axhline(1, color="0.5", linewidth=0.7)
        bottom.set(xlabel=reference.axis.title, xlim=edges[[filled[0], filled[-1] + 1]])
        bottom.set_ylabel(
            f"Ratio to\n{reference_label}" if len(reference_label) < 12 else "Ratio", loc="center", fontsize=14
        )
    return figure


def _draw_points(axes: Axes, profile: Profile, scale: Array, colour: str, marker: str, label: str) -> dict[str, Any]:
    """Returns the entries of the legend. A value whose total error is not known is hollow."""
    edges, values, errors = np.array(profile.axis.edges), profile.values * scale, profile.errors * scale
    centres, bars = (edges[1:] + edges[:-1]) / 2, errors if profile.statistical is None else profile.statistical * scale
    look: dict[str, Any] = {"color": colour, "markersize": 5, "zorder": 3}
    entries: dict[str, Any] = {label: axes.errorbar(centres, values, bars, np.diff(edges) / 2, marker, lw=1.2, **look)}
    if (unknown := np.isnan(errors[1]) & np.isfinite(values)).any():
        [entries["Error not known"]] = axes.plot(centres[unknown], values[unknown], marker, mfc="white", **look)
    if profile.statistical is not None and np.any(errors[1] > 1.0001 * bars):
        band = _TOTAL if colour == "black" else _TOTAL | {"color": colour, "alpha": 0.2}
        name = "Total uncertainty" if colour == "black" else f"{label}, total"
        entries[name] = axes.stairs(values + errors[1], edges, baseline=values - errors[0], **band)
    return entries


def _draw_line(axes: Axes, profile: Profile, scale: Array, colour: str, dash: str) -> Any:
    edges, values, errors = profile.axis.edges, profile.values * scale, profile.errors * scale
    axes.stairs(values + errors[1], edges, baseline=values - errors[0], fill=True, color=colour, alpha=0.2, linewidth=0)
    return axes.stairs(values, edges, baseline=None, color=colour, linewidth=1.8, linestyle=dash)


def ratio_range(profiles: Iterable[Profile], reference: Profile) -> tuple[float, float]:
    """The range of a panel of ratios, which is wide enough for the bins where the reference is well known."""
    known = reference.errors[1] < 0.3 * reference.values
    spread = [(np.abs(p.values - reference.values) + p.errors[1])[known] / reference.values[known] for p in profiles]
    reach = float(np.clip(1.15 * np.nanmax(np.concatenate([[0 if known.any() else 1], *spread])), 0.1, 1))
    return 1 - reach, 1 + reach
