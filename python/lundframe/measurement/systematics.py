"""Sources of systematic uncertainty. Two variations whose names differ by Up and Down are one source."""

from __future__ import annotations

import re
from collections.abc import Collection

import numpy as np

from lundframe.statistics.sample import Array


def sources_of(variations: Collection[str]) -> dict[str, list[str]]:
    """The variations of each source: the upward and the downward one, or a single one.

    Case and underscores do not count, and Dn is Down, so JESUp and jes_dn are the source JES.
    """

    def plain(name: str) -> str:
        return name.replace("_", "").lower()

    single, pairs = dict.fromkeys(variations), {}
    for name in variations:
        for found in reversed(list(re.finditer("up", name, re.IGNORECASE))):
            before, after = name[: found.start()], name[found.end() :]
            wanted = {plain(before + word + after) for word in ("down", "dn")}
            if name in single and (down := next((other for other in single if plain(other) in wanted), None)):
                source = re.sub("_+", "_", before + after).strip("_")
                is_free = source and source not in variations and source not in pairs
                pairs[source if is_free else f"{name}/{down}"] = [name, down]
                del single[name], single[down]
    return dict(sorted((pairs | {name: [name] for name in single}).items()))


def downward_and_upward(shifts: Array) -> Array:
    """The errors [2, ...] from the two signed shifts of each source, which are given as [..., source, 2].

    On each side, a source counts with its larger shift to that side, and the sources add in quadrature.
    """
    down, up = np.minimum(shifts.min(axis=-1), 0), np.maximum(shifts.max(axis=-1), 0)
    return np.stack([np.sqrt((side**2).sum(axis=-1)) for side in (down, up)])
