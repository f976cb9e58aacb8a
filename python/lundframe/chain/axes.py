"""The axes and the histograms that a user declares for a `Histograms` to fill."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Literal

from lundframe.chain.algorithm import builtin
from lundframe.chain.component import Component
from lundframe.errors import ConfigurationError, blamed_on

_Filler = builtin("HistogramFiller")
_NORMALISATIONS = ("jets", "area", "cross_section")


@dataclass(frozen=True, eq=False)
class Axis:
    """The bins in x = transform(value / divisor), where the value is a branch of each jet or of each emission."""

    source: Component | str
    """The algorithm that has the branch, a Define, or the name of a column."""
    branch: str = ""
    """The algorithm's branch, such as "mass"."""
    _: KW_ONLY
    edges: Iterable[float]
    """The edges in x. A bin holds its lower edge."""
    transform: Literal["none", "ln", "minus_ln", "log10", "abs"] = "none"
    """The function that gives x. With "minus_ln" and the divisor R, the branch delta gives ln(R/Δ)."""
    divisor: float = 1.0
    """What the value is divided by."""
    per: Literal["jet", "emission"] | None = None
    """By default "emission" for a branch of the declusterer or a Define that reads one, and otherwise "jet"."""
    name: str = ""
    """The axis's name in `hist` objects and commands. By default it is that of the branch or column."""
    label: str = ""
    """What figures and tables call x, with LaTeX between dollar signs."""
    unit: str = ""
    """The unit of x, such as "GeV"."""

    def __post_init__(self) -> None:
        if not isinstance(self.source, Component | str) or not isinstance(self.branch, str):
            raise ConfigurationError("Axis: write it as Axis(algorithm, branch, edges=...) or Axis(column, edges=...)")
        with blamed_on(f'Axis "{self.column}"'):
            edges = tuple(_Filler.properties["edges"].checked(self.edges))
            if len(edges) < 2 or not all(-math.inf < low < high < math.inf for low, high in pairwise(edges)):
                raise ConfigurationError(f"edges must be two or more rising, finite numbers, but is {list(edges)}")
            for key, allowed in (("transform", "transforms"), ("per", "per")):
                if (value := getattr(self, key)) not in (*(choices := _Filler.properties[allowed].choices), None):
                    raise ConfigurationError(f"{key} is {value!r}, but must be one of {', '.join(choices)}")
            if not (isinstance(self.divisor, numbers.Real) and 0 < self.divisor < math.inf):
                raise ConfigurationError(f"divisor is {self.divisor!r}, but must be a number above 0")
            if not all(isinstance(text, str) for text in (self.name, self.label, self.unit)):
                raise ConfigurationError("name, label and unit must be text")
        vars(self).update(edges=edges, divisor=float(self.divisor), name=self.name or self.branch or self.column)

    @property
    def column(self) -> str:
        owner = self.source if isinstance(self.source, str) else self.source.name
        return f"{owner}_{self.branch}" if self.branch else owner


class Histogram:
    """One histogram of a `Histograms`. It counts emissions if any of its axes is per emission, and otherwise jets.

    Args:
        name: Commands and readers select it as FILE:NAME.
        axes: The first is x, and the second y. The jet's pt is added as the last.
        normalisation: What the counts are divided by, beside the bin's size: the number of "jets" in the bin of pt,
            their own sum in that bin for a unit "area", or the luminosity for a "cross_section" in pb. By default it
            is "jets" for emissions and "area" for jets.
    """

    def __init__(
        self, name: str, *axes: Axis, normalisation: Literal["jets", "area", "cross_section"] | None = None
    ) -> None:
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
            raise ConfigurationError(
                f"Histogram: its name is {name!r}, but must be a letter followed by letters, digits or _"
            )
        with blamed_on(f'Histogram "{name}"'):
            if not axes or not all(isinstance(axis, Axis) for axis in axes):
                raise ConfigurationError("its name must be followed by one Axis or more")
            if twice := first_repeated(["pt", *(axis.name for axis in axes)]):
                raise ConfigurationError(f'two axes are called "{twice}", counting that of jet pt; give one a name')
            if normalisation not in (*_NORMALISATIONS, None):
                raise ConfigurationError(
                    f"normalisation is {normalisation!r}, but must be one of {', '.join(_NORMALISATIONS)}"
                )
        self.name, self.axes, self.normalisation = name, axes, normalisation


def first_repeated(names: Sequence[str]) -> str:
    """The first name that occurs twice, or "" if none does."""
    return next((name for index, name in enumerate(names) if name in names[:index]), "")
