"""The style and the helpers that all plots share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Literal

import matplotlib.style
import mplhep
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec

from lundframe.errors import ConfigurationError
from lundframe.files import output
from lundframe.measurement.about import About
from lundframe.measurement.binning import Binning
from lundframe.statistics.sample import Array

SUFFIXES = (".pdf", ".png", ".svg")
SIZE = (7.2, 5.8)

#: With "auto", an axis is logarithmic if its values are positive and span more than this factor.
Scale = Literal["auto", "linear", "log"]
_WIDEST_LINEAR = 30

# People with any colour vision can tell these apart.
COLOURS = ("#3f90da", "#bd1f01", "#ffa90e", "#832db6", "#94a4a2", "#a96b59", "#e76300", "#b9ac70")

_SETTINGS = {
    "font.size": 16,
    "axes.labelsize": 18,
    "axes.titlesize": 15,
    "axes.titlelocation": "left",
    "axes.linewidth": 1.2,
    "legend.fontsize": 14,
    "legend.title_fontsize": 14,
    "xtick.labelsize": 15,
    "ytick.labelsize": 15,
    "xtick.major.size": 8,
    "ytick.major.size": 8,
    "xtick.minor.size": 4,
    "ytick.minor.size": 4,
}


def styled() -> AbstractContextManager[None]:
    return matplotlib.style.context([mplhep.style.ROOT, _SETTINGS])


def new_figure(size: tuple[float, float] = SIZE) -> Figure:
    """Makes a figure with a canvas, since mplhep measures its labels on one."""
    return FigureCanvasAgg(Figure(figsize=size, layout="constrained")).figure


def pt_bin(binning: Binning, pt: float | None) -> int:
    """The bin of jet pt that holds `pt`. By default it is the first."""
    return 0 if pt is None else int(binning.pt.bins_within(pt, pt, "the jet pt").start)


def filled_pt_bin(binning: Binning, pt: float | None, values: Array, owner: str) -> int:
    """The bin that `pt_bin` gives. It is refused if the flattened `values` have nothing to draw there."""
    index = pt_bin(binning, pt)
    filled = np.any(np.nan_to_num(values).reshape(binning.shape[0], -1), axis=1)
    entries = " with emissions" * (binning.per == "emission")
    if not filled.any():
        raise ConfigurationError(f"{owner} has no jets{entries} in its bins")
    if not filled[index]:
        low, high = binning.pt_edges[index:][:2]
        raise ConfigurationError(
            f"{owner} has no jets of {low:g} to {high:g} GeV{entries} in its bins; "
            f"choose another bin, as with --pt {binning.pt_edges[filled.argmax()]:g}"
        )
    return index


def heading(title: str, binning: Binning, pt: float | None) -> str:
    """The title, and the range of jet pt if the bins have one."""
    low, high = binning.pt_edges[pt_bin(binning, pt) :][:2]
    symbol = rf"{binning.pt_symbol}^{{\mathrm{{jet}}}}"
    jets = f"${low:g} < {symbol} < {high:g}$ GeV" if np.isfinite(high) else f"${symbol} > {low:g}$ GeV"
    return ", ".join(filter(None, [title, jets if low > 0 or np.isfinite(high) else ""]))


def bins_as_axis(axes: Axes, binning: Binning, sides: str = "x") -> Array:
    """Labels the sides of a picture that has all the bins of one range of jet pt in a row. Returns their edges.

    Where the histogram has several axes, each block of bins runs over the first, and the ticks give the last.
    """
    first, last = binning.axes[0], binning.axes[-1]
    size = binning.size // binning.shape[0]
    for side in sides:
        axis = axes.xaxis if side == "x" else axes.yaxis
        if len(binning.axes) == 1:
            axis.set_label_text(first.title)
            continue
        starts, step = np.linspace(0, size, last.size + 1), last.size // 11 + 1
        axis.set_ticks(starts[::step], [f"{edge:.3g}" for edge in last.edges[::step]])
        axis.set_ticks(np.arange(size) if size <= 60 else [], minor=True)
        span = f"from {first.edges[0]:.3g} to {first.edges[-1]:.3g}"
        axis.set_label_text(f"{last.title}, each with {first.title} {span}", fontsize=14)
        for start in starts[1:-1]:
            (axes.axvline if side == "x" else axes.axhline)(start, color="0.5", linewidth=0.6)
    return np.array(first.edges) if len(binning.axes) == 1 else np.arange(size + 1.0)


def legend_above(
    axes: Axes, entries: Mapping[str, Any], headings: Sequence[str], values: Array, highest: float, scale: Scale
) -> None:
    """Sets the y axis so that all that is drawn, up to `highest`, stays below a legend with these lines of heading."""
    lines = list(filter(None, headings))
    axes.legend(entries.values(), entries, title="\n".join(lines), ncols=2, loc="upper center", columnspacing=1.2)
    share = max(0.91 - 0.075 * ((len(entries) + 1) // 2 + len(lines)), 0.3)
    lowest, least = np.nanmin(values, initial=0), np.min(values, where=values > 0, initial=highest)
    if scale == "log" or (scale == "auto" and lowest == 0 and highest > _WIDEST_LINEAR * least):
        bottom = least / 3
        axes.set(yscale="log", ylim=(bottom, bottom * (highest / bottom) ** (1 / share)))
    else:
        axes.set_ylim(1.1 * lowest, 1.1 * lowest + (highest - 1.1 * lowest) / share)


def mark_outliers(axes: Axes, edges: Array, values: Array, colour: str) -> None:
    """Puts a triangle at the panel's edge for each value that lies beyond it."""
    (low, high), centres = axes.get_ylim(), (edges[1:] + edges[:-1]) / 2
    for beyond, height, marker in ((values > high, 0.93, "^"), (values < low, 0.07, "v")):
        if beyond.any():
            heights, transform = np.full(beyond.sum(), height), axes.get_xaxis_transform()
            axes.plot(centres[beyond], heights, marker, color=colour, markersize=8, transform=transform, zorder=5)


def labelled(figure: Figure, about: About) -> Figure:
    """Puts the experiment above a figure on the left, and the luminosity and the energy on the right."""
    conditions = [_with_prefix(about.luminosity, ("pb$^{-1}$", "fb$^{-1}$", "ab$^{-1}$"))] if about.luminosity else []
    if about.energy:
        energy = _with_prefix(about.energy, ("GeV", "TeV"))
        conditions.append(f"({energy})" if conditions else energy)
    if not (about.experiment or conditions):
        return figure
    name, _, status = about.experiment.partition(" ")
    with _drawing():
        top_row = [axes for axes, place in _panels(figure) if place.is_first_row()]
        if title := top_row[0].get_title("left"):
            top_row[0].set_title(title, pad=30)
        mplhep.add_text(" ".join(conditions), loc="over right", xpad=0, ypad=0, ax=top_row[-1], fontsize=15)
        experiment, *_ = mplhep.label.exp_text(name, loc=0, ax=top_row[0], fontsize=(20, 16, 15, 15))
        # The status is tied to the name, since the layout still changes the size of the axes.
        top_row[0].annotate(status, (1, 0), (5, 1), experiment, "offset points", va="bottom", style="italic")
    return figure


def _with_prefix(value: float, units: tuple[str, ...]) -> str:
    """Writes a value in the most fitting of the units, of which each is 1000 times the one before."""
    power = int(np.clip(np.log10(value) // 3, 0, len(units) - 1))
    return f"{value / 1000**power:.3g} {units[power]}"


def label_axes(figure: Figure, x: str | None, y: str | None) -> None:
    """Replaces the labels that are given."""
    panels = [axes for axes, _ in _panels(figure)]
    for axis, label in ((panels[-1].xaxis, x), (panels[0].yaxis, y)):
        if label is not None:
            axis.label.set_text(label)


def _panels(figure: Figure) -> list[tuple[Axes, SubplotSpec]]:
    """The axes that are not colour bars, each with its place."""
    return [(axes, place) for axes in figure.axes if (place := axes.get_subplotspec())]


@contextmanager
def _drawing() -> Iterator[None]:
    """Reports mistakes in LaTeX, which show only when a figure is drawn."""
    try:
        with styled():
            yield
    except ValueError as error:
        raise ConfigurationError(f"a title or label cannot be drawn: {' '.join(str(error).split())}") from None


def save(figure: Figure, path: Path) -> None:
    with output.completed(path) as partial, _drawing():
        figure.savefig(partial, format=path.suffix[1:], dpi=120)
