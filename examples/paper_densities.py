"""The densities behind the figures of arXiv:1807.04758, each in a folder of the output. See scripts/paper-figures."""

from lundframe import Jets, Job, LundDeclusterer, LundDensity, Spra, TruthJets
from lundframe.presets import even_edges

bins = {"angle_edges": even_edges(0, 5, 25), "edges": even_edges(-2, 7, 36), "pt_edges": [2000, float("inf")]}

jets = Jets("LundJet")
truth = TruthJets("GenLundJet", jets)
planes = {
    "stored": LundDeclusterer("Stored", jets),
    "truth": LundDeclusterer("Truth", truth),
    **{name: LundDeclusterer(name, truth, algorithm=name) for name in ("kt", "antikt")},
    **{name: LundDeclusterer(name, Spra(f"{name}Jet", jets, variant=name)) for name in ("spra1", "spra2", "charged")},
}
chain = [
    LundDensity(f"{name}Density", lund, "Input_weight", "Input_seed", folder=name, **bins)
    for name, lund in planes.items()
]

job = Job(chain=chain, drop="*", output="densities.root")
