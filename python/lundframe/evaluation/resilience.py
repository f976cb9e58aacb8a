"""Performance against resilience to hadronisation and the underlying event (arXiv:1807.04758, section 3.6)."""

from __future__ import annotations

import fnmatch
import math
from collections.abc import Mapping
from itertools import cycle

import numpy as np

from lundframe.errors import ConfigurationError, blamed_on, suggestion
from lundframe.evaluation.report import Report, written
from lundframe.evaluation.scores import Sample, cut_at, require_same_taggers, roc_of
from lundframe.plots import style
from lundframe.statistics import Estimate


def zeta(*pairs: tuple[Estimate, Estimate]) -> Estimate:
    """Eq. 18: ζ = (Σ (Δε / mean ε)²)^(−1/2), from each class's efficiency with and without those effects.

    It is infinite if nothing changes, and NaN if no jet of a class passes either way.
    """
    shifts, errors = [], []
    for (one, one_error), (other, other_error) in pairs:
        if not (mean := (one + other) / 2) > 0:
            return Estimate(math.nan, math.nan)
        shifts.append((one - other) / mean)
        errors.append(math.hypot(other * one_error, one * other_error) / mean**2)
    if (size := math.hypot(*shifts)) == 0:
        return Estimate(math.inf, math.inf)
    return Estimate(1 / size, math.hypot(*np.multiply(shifts, errors)) / size**3)


def resilience(
    signal: Sample,
    background: Sample,
    parton_signal: Sample,
    parton_background: Sample,
    efficiency: float = 0.4,
    scans: Mapping[str, str] | None = None,
    title: str = "",
) -> Report:
    """Each scan joins the taggers that fit its pattern by a line; the others stand alone."""
    require_same_taggers(
        signal=signal, background=background, parton_signal=parton_signal, parton_background=parton_background
    )

    def point(name: str) -> tuple[Estimate, Estimate]:
        curve = roc_of(name, signal, background)
        cut = cut_at(name, curve, efficiency)
        classes = {"signal": (signal, parton_signal), "background": (background, parton_background)}
        with blamed_on(name):
            pairs = [
                (full[name].efficiency(cut, label), partons[name].efficiency(cut, f"parton {label}"))
                for label, (full, partons) in classes.items()
            ]
        return zeta(*pairs), curve.significance_improvement(efficiency)

    points = {name: point(name) for name in signal}
    lines = {}
    for label, pattern in (scans or {}).items():
        lines[label] = fnmatch.filter(points, pattern)
        if not lines[label]:
            raise ConfigurationError(f'the scan "{pattern}" matches no tagger{suggestion(pattern, points)}')
    lines |= {name: [name] for name in points if not any(name in members for members in lines.values())}

    with style.styled():
        figure = style.new_figure()
        axes = figure.subplots()
        for (label, members), colour in zip(lines.items(), cycle(style.COLOURS)):
            drawn = np.array([points[name] for name in members])
            (x, x_error), (y, y_error) = np.where(np.isfinite(drawn), drawn, np.nan).transpose(1, 2, 0)
            axes.errorbar(x, y, y_error, x_error, "o-", color=colour, linewidth=1.2, label=label)
        axes.set(xlabel=r"Resilience $\zeta$", ylabel=r"Performance $\epsilon_S/\epsilon_B^{1/2}$", title=title)
        shown = [each.value for each, _ in points.values() if np.isfinite(each.value)] or [1]
        axes.set(xscale="log", xlim=(min(shown) / 1.5, max(shown) * 1.5), ylim=(0, None))
        axes.legend(title=rf"$\epsilon_S = {efficiency:g}$")
    rows = [[name, *map(written, estimates)] for name, estimates in points.items()]
    return Report(figure, [["Tagger", "Resilience", "Performance"], *rows])
