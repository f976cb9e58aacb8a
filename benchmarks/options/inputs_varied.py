"""The same with ten variations: six of the jets and four of the weight."""

from benchmarks.options.both_levels import jets
from benchmarks.options.inputs import sums
from lundframe import JetVariation, Job, WeightVariation

shifts = {
    "tracking_efficiency": 0.97,
    "charged_scale": 1.01,
    "photon_scale": 1.03,
    "neutral_hadron_scale": 1.05,
    "jet_scale": 1.01,
    "angular_smearing": 0.002,
}
variations = [JetVariation(key, jets, "Input_seed", **{key: value}) for key, value in shifts.items()]
weights = [
    WeightVariation(f"by_{column}", "Input_weight", column) for column in ("nJet", "nGenJet", "nParticle", "run")
]
job = Job(chain=[*variations, *weights, *sums])
