"""Takes nested arrays apart into flat numbers and levels of lists, and puts them together again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import awkward as ak
import numpy as np
from numpy.typing import NDArray

from lundframe.errors import ConfigurationError

Numbers = NDArray[Any]
#: This is one of the classes of ak.contents.
Layout = Any


@dataclass(frozen=True)
class Level:
    """One level of lists. A list that is None counts as an empty one."""

    counts: Numbers
    #: This says which lists are not None. It is None itself if the array's type allows none to be.
    valid: Numbers | None = None

    @property
    def offsets(self) -> Numbers:
        offsets = np.zeros(len(self.counts) + 1, np.int64)
        np.cumsum(self.counts, out=offsets[1:])
        return offsets

    def around(self, content: Layout) -> Layout:
        return masked(ak.contents.ListOffsetArray(ak.index.Index64(self.offsets), content), self.valid)


@dataclass(frozen=True)
class Flat:
    """An array of numbers with its lists taken off, from the outermost. A number that is None is 0."""

    levels: Sequence[Level]
    values: Numbers
    valid: Numbers | None = None


def flattened(layout: Layout) -> Flat:
    """Takes the lists off an array. It copies only the numbers that are not contiguous already."""
    levels = []
    for _ in range(layout.purelist_depth - 1):
        layout, valid = _present(layout)
        lists = (layout.to_RegularArray() if layout.is_numpy else layout).to_ListOffsetArray64(True)
        offsets = lists.offsets.data
        levels.append(Level(_spread(np.diff(offsets), valid), valid))
        layout = lists.content[: offsets[-1]]
    layout, valid = _present(layout)
    if layout.is_unknown:
        return Flat(levels, _spread(np.zeros(0), valid), valid)
    if not layout.is_numpy or layout.dtype.kind not in "fiub":
        raise ConfigurationError(f"it holds {layout.form.type}, but must hold numbers")
    is_odd_float = layout.dtype.kind == "f" and layout.dtype.itemsize not in (4, 8)
    return Flat(levels, _spread(np.ascontiguousarray(layout.data, float if is_odd_float else None), valid), valid)


def masked(layout: Layout, valid: Numbers | None) -> Layout:
    if valid is None:
        return layout
    return ak.contents.ByteMaskedArray(ak.index.Index8(valid.view(np.int8)), layout, valid_when=True)


def _present(layout: Layout) -> tuple[Layout, Numbers | None]:
    """The elements that are not None, and which those are."""
    valid = np.asarray(layout.mask_as_bool(valid_when=True)) if layout.is_option else None
    while layout.is_option or layout.is_indexed:
        layout = layout.project()
    if layout.is_union:
        raise ConfigurationError(f"it holds {layout.form.type}, but must hold numbers, all at one depth")
    return layout, valid


def _spread(present: Numbers, valid: Numbers | None) -> Numbers:
    """Puts the values at the valid positions, and 0 at the others."""
    if valid is None or len(present) == len(valid):
        return present
    values = np.zeros(len(valid), present.dtype)
    values[valid] = present
    return values
