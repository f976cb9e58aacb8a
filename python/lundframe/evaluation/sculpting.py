"""How far a cut on each score changes the shape of the background's mass."""

from __future__ import annotations

from itertools import cycle

import numpy as np

from lundframe.errors import ConfigurationError
from lundframe.evaluation.report import Report
from lundframe.evaluation.scores import Sample, Scores, cut_at, require_same_taggers, roc_of
from lundframe.plots import style
from lundframe.statistics.sample import Array

_BINS = 30


def divergence(one: Array, other: Array) -> float:
    """The Jensen-Shannon divergence H((P + Q)/2) − (H(P) + H(Q))/2 in bits, from 0 (equal) to 1 (disjoint)."""

    def entropy(shares: Array) -> float:
        return float(-shares[shares > 0] @ np.log2(shares[shares > 0]))

    return max(entropy((one + other) / 2) - (entropy(one) + entropy(other)) / 2, 0)


def _masses(jets: Scores) -> Array:
    if jets.extra is None:
        raise ConfigurationError('the background has no masses: read it with extra="LundJet_mass"')
    return jets.extra


def _shape(jets: Scores, weight: Array, top: float) -> Array:
    """The first and last bin also take what lies beyond them."""
    sums = np.maximum(np.histogram(np.clip(_masses(jets), 0, top), _BINS, (0, top), weights=weight)[0], 0)
    return np.asarray(sums / (sums.sum() or np.nan))


def sculpting(signal: Sample, background: Sample, efficiency: float = 0.5, title: str = "") -> Report:
    """The background must have been read with the mass as its extra branch."""
    require_same_taggers(signal=signal, background=background)
    cuts = {name: cut_at(name, roc_of(name, signal, background), efficiency) for name in signal}
    first = next(iter(background.values()))
    if not 0 < (top := float(np.quantile(_masses(first), 0.95))) < np.inf:
        raise ConfigurationError(f"the background's masses reach {top:g}, but must be finite and reach above 0")
    edges = np.linspace(0, top, _BINS + 1)

    table = [["Tagger", "Lowest score", "Background jets that pass", "Jensen-Shannon divergence, bits"]]
    with style.styled():
        figure = style.new_figure()
        axes = figure.subplots()
        axes.stairs(_shape(first, first.weight, top), edges, fill=True, color="0.85", label="No cut")
        for (name, cut), colour in zip(cuts.items(), cycle(style.COLOURS)):
            jets = background[name]
            passes = jets.score >= cut
            before, after = (_shape(jets, weight, top) for weight in (jets.weight, jets.weight * passes))
            axes.stairs(after, edges, color=colour, linewidth=1.8, label=name)
            change = f"{divergence(before, after):.3f}" if np.isfinite(after).all() else "none left"
            table.append([name, f"{cut:.3g}", f"{passes.sum():,}", change])
        axes.set(xlabel="Mass [GeV]", ylabel="Share of the background", xlim=(0, top), title=title)
        axes.legend(title=rf"$\epsilon_S = {efficiency:g}$")
    return Report(figure, table)
