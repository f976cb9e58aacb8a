"""Histograms with responses and 100 replicas, of branches that need no further algorithm at either level."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice
from typing import Any

from lundframe import Axis, Histogram, Histograms, Responses
from lundframe.presets import even_edges

_OF_JETS = {"mass": (0, 600), "pt": (2000, 4000), "eta": (-2.5, 2.5), "phi": (-3.2, 3.2), "nConstituents": (0, 200)}
_OF_EMISSIONS = {"z": (-8, 0), "kt": (-1, 6), "kappa": (-10, 0), "mass": (0, 7)}


def _axes(table: Any, spans: Mapping[str, tuple[float, float]], count: int, **settings: Any) -> Iterator[Axis]:
    for number, (branch, span) in enumerate(islice(cycle(spans.items()), count)):
        yield Axis(table, branch, edges=even_edges(*span, 10 + number // len(spans)), name="x", **settings)


def responses(levels: Sequence[Any], of_jets: int, of_emissions: int) -> Responses:
    """`levels` are two declusterers. One histogram of emissions is a plane of 80 bins, and all others have about 10."""

    def level(name: str, lund: Any) -> Histograms:
        angle = Axis(lund, "delta", transform="minus_ln", edges=even_edges(0, 4, 8))
        plane = Histogram("plane", angle, Axis(lund, "kt", transform="ln", edges=even_edges(-1, 6, 10)))
        axes = *_axes(lund.inputs[0], _OF_JETS, of_jets), *_axes(lund, _OF_EMISSIONS, of_emissions - 1, transform="ln")
        return Histograms(name, lund, plane, *(Histogram(f"h{number}", axis) for number, axis in enumerate(axes)))

    return Responses("Response", level("Measured", levels[0]), level("Truth", levels[1]), replicas=100)
