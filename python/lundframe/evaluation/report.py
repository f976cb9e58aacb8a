"""What an evaluation gives."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure

from lundframe.statistics import Estimate


@dataclass(frozen=True)
class Report:
    figure: Figure
    #: The heads, and then the rows.
    table: Sequence[Sequence[str]]

    def __str__(self) -> str:
        """The table in Markdown, with aligned columns."""
        widths = [max(map(len, column)) for column in zip(*self.table, strict=True)]
        heads, *rows = (" | ".join(map(str.ljust, row, widths)) for row in self.table)
        return "".join(f"| {line} |\n" for line in (heads, " | ".join("-" * width for width in widths), *rows))


def written(estimate: Estimate) -> str:
    """To the second digit of the error."""
    value, error = map(float, estimate)
    if not (math.isfinite(value) and 0 < error < math.inf):
        return f"{value:.4g}"
    digits = max(1 - math.floor(math.log10(error)), 0)
    return f"{value:.{digits}f} ± {error:.{digits}f}"
