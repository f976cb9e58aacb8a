"""Rejection against efficiency."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from lundframe.errors import ConfigurationError, suggestion
from lundframe.evaluation.report import Report, written
from lundframe.evaluation.scores import UNSCORED, Sample, require_same_taggers, roc_of
from lundframe.plots import style
from lundframe.statistics import Estimate, Roc
from lundframe.statistics.sample import Array

EFFICIENCIES = (0.3, 0.4, 0.5, 0.7)

# A curve ends where its relative error exceeds this.
_NOISE = 0.45
_GRID = np.linspace(0.1, 1, 91)


def roc(
    signal: Sample,
    background: Sample,
    efficiencies: Sequence[float] = EFFICIENCIES,
    reference: str = "",
    title: str = "",
) -> Report:
    """Draws the curves with their statistical errors, and below them their ratios to `reference` or else the first."""
    require_same_taggers(signal=signal, background=background)
    reference = reference or next(iter(signal))
    if reference not in signal:
        raise ConfigurationError(f'the reference "{reference}" is no tagger here{suggestion(reference, signal)}')
    table = [["Tagger", "Signal jets", "Background jets", "AUC", *(f"Rejection at {each:g}" for each in efficiencies)]]
    bands = {}
    for name in signal:
        figures, bands[name] = _read_off(roc_of(name, signal, background), efficiencies)
        sizes = [f"{len(sample[name].score):,}" for sample in (signal, background)]
        table.append([name, *sizes, *map(written, figures)])
    return Report(_drawn(bands, reference, title), table)


def _read_off(curve: Roc, efficiencies: Sequence[float]) -> tuple[list[Estimate], Array]:
    """Returns the table's figures, and the rejection and its error on the grid.

    A jet without a score is always rejected, so a tagger may not reach every efficiency.
    """
    missing = Estimate(np.nan, np.nan)
    value, error = curve.rejection(_GRID)
    band = np.where((error < _NOISE * value) & (curve.threshold(_GRID) != UNSCORED), [value, error], np.nan)
    auc = Estimate(curve.auc, curve.auc_error) if np.any(curve.thresholds != UNSCORED) else missing
    return [auc, *(missing if curve.threshold(e) == UNSCORED else curve.rejection(e) for e in efficiencies)], band


def _drawn(bands: Mapping[str, Array], reference: str, title: str) -> Figure:
    with style.styled():
        figure = style.new_figure((7.2, 7.6))
        top, bottom = figure.subplots(2, sharex=True, height_ratios=[5, 2])
        for position, (name, band) in enumerate(bands.items()):
            colour = style.COLOURS[position % len(style.COLOURS)]
            for axes, (value, error) in ((top, band), (bottom, band / bands[reference][0])):
                axes.plot(_GRID, value, "-" if position < len(style.COLOURS) else "--", color=colour, label=name)
                axes.fill_between(_GRID, value - error, value + error, color=colour, alpha=0.2, linewidth=0)
        top.set(ylabel="Background rejection", yscale="log", ylim=(1, None), title=title)
        top.legend(loc="upper right")
        bottom.set(xlabel="Signal efficiency", xlim=_GRID[[0, -1]], yscale="log")
        bottom.set_ylabel(f"Ratio to\n{reference}", loc="center", fontsize=14)
        bottom.yaxis.set(
            major_locator=LogLocator(subs=(1, 2, 5)),
            major_formatter=FormatStrFormatter("%g"),
            minor_formatter=NullFormatter(),
        )
        for axes in (top, bottom):
            axes.grid(color="0.9", linestyle="-")
    return figure
