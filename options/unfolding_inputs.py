"""All that an unfolding needs, in one pass. On data, which have no truth level, it gives the measured parts."""

from typing import Any

from lundframe import Jets, Job, LundDeclusterer, LundDensity, LundResponse, TruthJets
from lundframe.presets import even_edges

bins: dict[str, Any] = {"angle_edges": even_edges(0, 4, 8), "edges": even_edges(-1, 6, 10), "replicas": 100}

jets = Jets("LundJet")
lund = LundDeclusterer("Lund", jets)
truth = LundDeclusterer("GenLund", TruthJets("GenLundJet", jets))

measured = LundDensity("Measured", lund, "Input_weight", "Input_seed", **bins)
response = LundResponse("Response", lund, truth, "Input_weight", "Input_seed", **bins)

job = Job(chain=[measured, response], output="unfolding_inputs.root")
