"""The same branches, and all unfolding inputs with 1,000 bins and 100 replicas."""

from typing import Any

from benchmarks.options.both_levels import levels
from lundframe import Job, LundDensity, LundResponse
from lundframe.presets import even_edges

bins: dict[str, Any] = {
    "angle_edges": even_edges(0, 5, 20),
    "edges": even_edges(-2, 6, 25),
    "pt_edges": [2000, 2300, 7000],
    "replicas": 100,
}
event = "Input_weight", "Input_seed"
sums = [
    LundDensity("Measured", levels[0], *event, **bins),
    LundResponse("Response", levels[0], levels[1], *event, **bins),
]
job = Job(chain=sums)
