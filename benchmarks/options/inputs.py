"""The same branches, and all unfolding inputs with 1,000 bins and 100 replicas."""

from benchmarks.options.both_levels import levels
from lundframe import Job, LundDensity, LundResponse
from lundframe.presets import even_edges

bins = {
    "angle_edges": even_edges(0, 5, 20),
    "edges": even_edges(-2, 6, 25),
    "pt_edges": [2000, 2300, 7000],
    "replicas": 100,
}
event = "Input_weight", "Input_seed"
sums = [LundDensity("Measured", levels[0], *event, **bins), LundResponse("Response", *levels, *event, **bins)]
job = Job(chain=sums)
