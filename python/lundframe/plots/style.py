"""The style and the helpers that all plots share."""

from __future__ import annotations

from contextlib import AbstractContextManager
from pathlib import Path

import matplotlib.style
import mplhep
import numpy as np
from matplotlib.figure import Figure

from lundframe.errors import ConfigurationError
from lundframe.files import output
from lundframe.measurement.binning import Binning, bins_within
from lundframe.statistics.sample import Array

SUFFIXES = (".pdf", ".png", ".svg")
SIZE = (7.2, 5.8)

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
    return Figure(figsize=size, layout="constrained")


def pt_bin(binning: Binning, pt: float | None) -> int:
    """The bin of jet pt that holds `pt`. By default it is the first."""
    return 0 if pt is None else int(bins_within(binning.pt_edges, pt, pt, "the jet pt").start)


def filled_pt_bin(binning: Binning, pt: float | None, values: Array, owner: str) -> int:
    """The bin that `pt_bin` gives. It is refused if the flattened `values` have nothing to draw there."""
    index = pt_bin(binning, pt)
    filled = np.any(np.nan_to_num(values).reshape(binning.shape), axis=(1, 2))
    if not filled.any():
        raise ConfigurationError(f"{owner} has no jets with emissions in its bins")
    if not filled[index]:
        low, high = binning.pt_edges[index:][:2]
        raise ConfigurationError(
            f"{owner} has no jets of {low:g} to {high:g} GeV with emissions in its bins; "
            f"choose another bin, as with --pt {binning.pt_edges[filled.argmax()]:g}"
        )
    return index


def heading(title: str, binning: Binning, pt: float | None) -> str:
    """The title, and the range of jet pt if the bins have one."""
    low, high = binning.pt_edges[pt_bin(binning, pt) :][:2]
    jets = (
        rf"${low:g} < p_t^{{\mathrm{{jet}}}} < {high:g}$ GeV"
        if np.isfinite(high)
        else rf"$p_t^{{\mathrm{{jet}}}} > {low:g}$ GeV"
    )
    return ", ".join(filter(None, [title, jets if low > 0 or np.isfinite(high) else ""]))


def save(figure: Figure, path: Path) -> None:
    with styled(), output.completed(path) as partial:
        try:
            figure.savefig(partial, format=path.suffix[1:], dpi=120)
        except ValueError as error:
            raise ConfigurationError(f"a title or label cannot be drawn: {' '.join(str(error).split())}") from None
