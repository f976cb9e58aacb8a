"""The conventions of published measurements. Each function takes a whole event's particles and declusters its jets.

`prefix` starts the names of the algorithms, so that a job can hold a preset at two levels. The dictionaries are the
bins, as properties of LundDensity and LundResponse. docs/measurements.md says which values no source confirms.
"""

from __future__ import annotations

import math
from typing import Any, Final

import lundframe
from lundframe.chain.component import Component

# Jets are found down to this share of their cut in pt, so that an upward jet scale can move them across it.
_FOUND_SHARE = 0.5


def even_edges(low: float, high: float, bins: int) -> list[float]:
    return [low + (high - low) * i / bins for i in range(bins + 1)]


ATLAS: dict[str, Any] = {
    "radius": 0.4,
    "angle_edges": even_edges(0, 13 / 3, 13),
    "variable": "z",
    "edges": even_edges(math.log(2), 8.6 * math.log(2), 19),
}
CMS: dict[float, dict[str, Any]] = {
    0.4: {
        "radius": 0.4,
        "angle_edges": even_edges(0, 13 / 3, 13),
        "edges": [*even_edges(-0.91629, 4.58371, 11), 6.08371],
    },
    0.8: {"radius": 0.8, "angle_edges": even_edges(0, 5, 15), "edges": [*even_edges(0.08371, 5.08371, 10), 6.58371]},
}
ALICE: dict[str, Any] = {
    "radius": 0.4,
    "angle_edges": even_edges(0, 1.4, 7),
    "variable": "kt_sin",
    "edges": [-1, -0.75, -0.5, -0.3, -0.1, 0, 0.1, 0.3, 0.5, 0.75, 1, 1.5],
    "pt_edges": [20, 120],
}


def atlas(event: Component, prefix: str = "") -> Any:
    """Declusters the tracks in a cone about each of two balanced jets, as in arXiv:2004.03540."""
    charged: Final = ("charged_hadron", "electron")
    visible = lundframe.ParticleSelection(
        f"{prefix}Visible", event, eta_max=4.5, kinds=(*charged, "photon", "neutral_hadron")
    )
    found = lundframe.JetFinder(f"{prefix}Found", visible, algorithm="antikt", radius=0.4, pt_min=_FOUND_SHARE * 300)
    dijet = lundframe.JetSelection(
        f"{prefix}Dijet", found, pt_min=300, eta_max=2.1, jets_max=2, leading_pt_min=675, balance_max=1.5
    )
    tracks = lundframe.ParticleSelection(f"{prefix}Tracks", event, pt_min=0.5, eta_max=2.5, kinds=charged)
    return lundframe.LundDeclusterer(
        f"{prefix}Lund", lundframe.ConeConstituents(f"{prefix}Cone", tracks, dijet, radius=0.4)
    )


def cms(event: Component, radius: float, prefix: str = "") -> Any:
    """Declusters the charged constituents of jets above 700 GeV, as in arXiv:2312.16343."""
    found = lundframe.JetFinder(f"{prefix}Found", event, algorithm="antikt", radius=radius, pt_min=_FOUND_SHARE * 700)
    central = lundframe.JetSelection(f"{prefix}Central", found, pt_min=700, rapidity_max=1.7)
    return lundframe.LundDeclusterer(
        f"{prefix}Lund", lundframe.ParticleSelection(f"{prefix}Tracks", central, charged_only=True, pt_min=1)
    )


def alice(event: Component, prefix: str = "") -> Any:
    """Declusters jets with |η| < 0.5, made of tracks with |η| < 0.9. The bins take those from 20 to 120 GeV."""
    tracks = lundframe.ParticleSelection(f"{prefix}Tracks", event, charged_only=True, pt_min=0.15, eta_max=0.9)
    found = lundframe.JetFinder(f"{prefix}Found", tracks, algorithm="antikt", radius=0.4, pt_min=10)
    return lundframe.LundDeclusterer(f"{prefix}Lund", lundframe.JetSelection(f"{prefix}Central", found, eta_max=0.5))
