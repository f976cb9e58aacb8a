"""How far a cut on each score changes the shape of the background's mass."""

from __future__ import annotations

from itertools import cycle

import numpy as np

from lundframe.errors import ConfigurationError
from lundframe.evaluation.report import Report
from lundframe.evaluation.scores import Sample, Scores, curves
from lundframe.measurement.binning import Array
from lundframe.plots import style

_BINS = 30


def divergence(one: Array, other: Array) -> float:
    """Jensen and Shannon's, in bits: 0 for equal distributions, and 1 for two with no bin in common."""

    def entropy(shares: Array) -> float:
        return float(-shares[shares > 0] @ np.log2(shares[shares > 0]))

    return max(entropy((one + other) / 2) - (entropy(one) + entropy(other)) / 2, 0)


def _shape(jets: Scores, weight: Array, edges: Array) -> Array:
    """The first and last bin also take what lies beyond them."""
    sums = np.maximum(np.histogram(np.clip(jets.extra, edges[0], edges[-1]), edges, weights=weight)[0], 0)
    return np.asarray(sums / (sums.sum() or np.nan))


def sculpting(signal: Sample, background: Sample, efficiency: float = 0.5, title: str = "") -> Report:
    """The background must have been read with the mass as its extra branch."""
    cuts = {name: curve.threshold(efficiency) for name, curve in curves(signal, background).items()}
    first = next(iter(background.values()))
    if not (top := np.quantile(first.extra, 0.95)) > 0:
        raise ConfigurationError("the background's masses are not above 0")
    edges = np.linspace(0, top, _BINS + 1)

    table = [["Tagger", "Lowest score", "Background jets that pass", "Jensen-Shannon divergence, bits"]]
    with style.styled():
        figure = style.new_figure()
        axes = figure.subplots()
        axes.stairs(_shape(first, first.weight, edges), edges, fill=True, color="0.85", label="No cut")
        for (name, cut), colour in zip(cuts.items(), cycle(style.COLOURS)):
            jets = background[name]
            passes = jets.score >= cut
            before, after = (_shape(jets, weight, edges) for weight in (jets.weight, jets.weight * passes))
            axes.stairs(after, edges, color=colour, linewidth=1.8, label=name)
            change = f"{divergence(before, after):.3f}" if np.isfinite(after).all() else "none left"
            table.append([name, f"{cut:.3g}", f"{passes.sum():,}", change])
        axes.set(xlabel="Mass [GeV]", ylabel="Share of the background", xlim=(0, top), title=title)
        axes.legend(title=rf"$\epsilon_S = {efficiency:g}$", title_fontsize=14)
    return Report(figure, table)
