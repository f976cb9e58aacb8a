"""Slices through several densities, with their ratios to the first."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lundframe.errors import ConfigurationError
from lundframe.measurement.density import Density, Profile, quotient
from lundframe.plots import style
from lundframe.statistics.sample import Array


def slices(
    densities: Mapping[str, Density], fixed: str, low: float, high: float, title: str = "", pt: float | None = None
) -> Figure:
    """`fixed` is "angle" or "variable". Published densities are drawn as points, and those with no errors dashed."""
    stated = [density.binning for density in densities.values() if density.binning.variable]
    binning = stated[0] if stated else next(iter(densities.values())).binning
    profiles = {}
    for label, density in densities.items():
        binning.require_same_plane(density.binning, f"{label} and the others")
        index = style.filled_pt_bin(
            density.binning, pt if density.binning.shape[0] > 1 else None, density.values, label
        )
        profiles[label] = density.profile(fixed, low, high, index)
    reference_label, reference = next(iter(profiles.items()))
    if not np.any(reference.values > 0):
        raise ConfigurationError(f"{reference_label} has no measured emissions in this slice")
    across, along = (binning.angle_label, binning.label)[:: 1 if fixed == "angle" else -1]

    with style.styled():
        figure = style.new_figure((7.2, 6.8))
        top, bottom = figure.subplots(2, sharex=True, height_ratios=[3, 1])
        colours = cycle(style.COLOURS)
        for label, profile in profiles.items():
            published = not densities[label].binning.variable
            colour = "black" if published else next(colours)
            _draw(top, profile, np.ones_like(profile.values), colour, published, label)
            _draw(bottom, profile, quotient(np.ones_like(profile.values), reference.values), colour, published)
        filled = np.flatnonzero(np.any([profile.values > 0 for profile in profiles.values()], axis=0))
        highest = max(np.nanmax(profile.values + profile.errors[1], initial=0) for profile in profiles.values())
        top.set(
            ylabel=r"Emission density $\rho$",
            ylim=(0, highest * (1.25 + 0.1 * ((len(profiles) + 1) // 2))),
            title=style.heading(title, binning, pt),
        )
        top.legend(
            title=f"{reference.span[0]:.3g} < {across} < {reference.span[1]:.3g}",
            ncols=2,
            loc="upper center",
        )
        bottom.axhline(1, color="0.5", linewidth=0.7)
        bottom.set(
            xlabel=along, xlim=reference.edges[[filled[0], filled[-1] + 1]], ylim=_ratio_range(profiles, reference)
        )
        bottom.set_ylabel(
            f"Ratio to\n{reference_label}" if len(reference_label) < 12 else "Ratio", loc="center", fontsize=14
        )
    return figure


def _draw(axes: Axes, profile: Profile, scale: Array, colour: str, as_points: bool, label: str | None = None) -> None:
    """A value whose error is not known is left out, like one that was not measured."""
    values, errors = np.where(np.isnan(profile.errors[1]), np.nan, profile.values * scale), profile.errors * scale
    if as_points:
        centres = (profile.edges[1:] + profile.edges[:-1]) / 2
        axes.errorbar(
            centres,
            values,
            errors,
            np.diff(profile.edges) / 2,
            "o",
            color=colour,
            markersize=5,
            linewidth=1.2,
            label=label,
            zorder=3,
        )
    else:
        line = "-" if np.any(profile.errors > 0) else "--"
        axes.stairs(values, profile.edges, baseline=None, color=colour, linewidth=1.8, linestyle=line, label=label)
        axes.stairs(
            values + errors[1],
            profile.edges,
            baseline=values - errors[0],
            fill=True,
            color=colour,
            alpha=0.25,
            linewidth=0,
        )


def _ratio_range(profiles: Mapping[str, Profile], reference: Profile) -> tuple[float, float]:
    """The range is wide enough for the bins where the reference is well known."""
    known = reference.errors[1] < 0.3 * reference.values
    spread = [
        (np.abs(p.values - reference.values) + p.errors[1])[known] / reference.values[known] for p in profiles.values()
    ]
    reach = float(np.clip(1.15 * np.nanmax(np.concatenate([[0], *spread])), 0.1, 1.5))
    return max(1 - reach, 0), 1 + reach
