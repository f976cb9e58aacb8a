"""Rejection against efficiency."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from lundframe.errors import ConfigurationError, suggestion
from lundframe.evaluation.report import Report, written
from lundframe.evaluation.scores import Sample, curves
from lundframe.plots import style
from lundframe.statistics import Estimate

# A curve ends where its relative error exceeds this.
_NOISE = 0.45


def roc(
    signal: Sample,
    background: Sample,
    efficiencies: Sequence[float] = (0.3, 0.4, 0.5, 0.7),
    reference: str = "",
    title: str = "",
) -> Report:
    """The curves with their statistical errors, and below them their ratios to `reference` or else the first."""
    taggers = curves(signal, background)
    reference = reference or next(iter(taggers))
    if reference not in taggers:
        raise ConfigurationError(f'the reference "{reference}" is no tagger here{suggestion(reference, taggers)}')
    table = [["Tagger", "Signal jets", "Background jets", "AUC", *(f"Rejection at {each:g}" for each in efficiencies)]]
    for name, curve in taggers.items():
        sizes = [f"{len(sample[name].score):,}" for sample in (signal, background)]
        figures = [Estimate(curve.auc, curve.auc_error), *map(curve.rejection, efficiencies)]
        table.append([name, *sizes, *map(written, figures)])

    grid = np.linspace(0.1, 1, 91)
    bands = {}
    for name, curve in taggers.items():
        value, error = curve.rejection(grid)
        bands[name] = np.where(error < _NOISE * value, [value, error], np.nan)
    with style.styled():
        figure = style.new_figure((7.2, 7.6))
        top, bottom = figure.subplots(2, sharex=True, height_ratios=[5, 2])
        for position, (name, band) in enumerate(bands.items()):
            colour = style.COLOURS[position % len(style.COLOURS)]
            for axes, (value, error) in ((top, band), (bottom, band / bands[reference][0])):
                axes.plot(grid, value, "-" if position < len(style.COLOURS) else "--", color=colour, label=name)
                axes.fill_between(grid, value - error, value + error, color=colour, alpha=0.2, linewidth=0)
        top.set(ylabel="Background rejection", yscale="log", ylim=(1, None), title=title)
        top.legend(loc="upper right")
        bottom.set(xlabel="Signal efficiency", xlim=grid[[0, -1]], yscale="log")
        bottom.set_ylabel(f"Ratio to\n{reference}", loc="center", fontsize=14)
        bottom.yaxis.set(
            major_locator=LogLocator(subs=(1, 2, 5)),
            major_formatter=FormatStrFormatter("%g"),
            minor_formatter=NullFormatter(),
        )
        for axes in (top, bottom):
            axes.grid(color="0.9", linestyle="-")
    return Report(figure, table)
