"""Performance against resilience to hadronisation and the underlying event (arXiv:1807.04758, section 3.6)."""

from __future__ import annotations

import fnmatch
import math
from collections.abc import Mapping
from itertools import cycle

import numpy as np

from lundframe.errors import ConfigurationError, suggestion
from lundframe.evaluation.report import Report, written
from lundframe.evaluation.scores import Sample, curves, require_same_taggers
from lundframe.plots import style
from lundframe.statistics import Estimate


def zeta(*pairs: tuple[Estimate, Estimate]) -> Estimate:
    """Eq. 18, from each class's efficiency with and without those effects. It is infinite if nothing changes."""
    shifts, errors = [], []
    for (one, one_error), (other, other_error) in pairs:
        if mean := (one + other) / 2:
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
    require_same_taggers(signal=signal, parton_signal=parton_signal, parton_background=parton_background)
    points = {}
    for name, curve in curves(signal, background).items():
        cut = curve.threshold(efficiency)
        classes = ((signal, parton_signal), (background, parton_background))
        resilient = zeta(*((full[name].efficiency(cut), partons[name].efficiency(cut)) for full, partons in classes))
        points[name] = (resilient, curve.significance_improvement(efficiency))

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
        axes.legend(title=rf"$\epsilon_S = {efficiency:g}$", title_fontsize=14)
    rows = [[name, *map(written, point)] for name, point in points.items()]
    return Report(figure, [["Tagger", "Resilience", "Performance"], *rows])
