"""Unfolding inputs after SPRA2, in bins of jet pt, with systematic variations in the same pass."""

from typing import Any

from lundframe import (
    Define,
    Jets,
    JetVariation,
    Job,
    LundDeclusterer,
    LundDensity,
    LundResponse,
    Spra,
    TruthJets,
    WeightVariation,
)
from lundframe.presets import even_edges

bins: dict[str, Any] = {
    "angle_edges": even_edges(0, 4, 8),
    "edges": even_edges(-1, 6, 10),
    # The shipped sample has no jets below 2000 GeV, and the variations have to move jets up across the first edge.
    "pt_edges": [2100, 2300, 7000],
    "replicas": 100,
}

jets = Jets("LundJet")
shifts = {
    "Tracking": {"tracking_efficiency": 0.97},
    "ChargedScale": {"charged_scale": 1.01},
    "PhotonScale": {"photon_scale": 1.03},
    "NeutralScale": {"neutral_hadron_scale": 1.05},
    "JetScale": {"jet_scale": 1.01},
    "Angles": {"angular_smearing": 0.002},
}
variations = [JetVariation(name, jets, "Input_seed", **shift) for name, shift in shifts.items()]
busier = Define("busier", "1 + 0.002 * Sum(LundJet_nConstituents)")

lund = LundDeclusterer("Lund", Spra("Spra", jets, variant="spra2"))
truth = LundDeclusterer("GenLund", TruthJets("GenLundJet", jets))
measured = LundDensity("Measured", lund, "Input_weight", "Input_seed", **bins)
response = LundResponse("Response", lund, truth, "Input_weight", "Input_seed", **bins)

chain = [jets, WeightVariation("Multiplicity", "Input_weight", busier), *variations, measured, response]
job = Job(chain=chain, drop="*", output="systematics.root")
