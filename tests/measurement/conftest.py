import numpy as np
import pytest
import uproot

import lundframe as lf
from support import files

BINS = {"angle_edges": [0, 1, 2, 4], "edges": [-1, 1, 3, 5], "replicas": 5}


class Samples:
    """Three disjoint parts of the shipped sample with weights of both signs, and small jobs on them."""

    def __init__(self, folder):
        self.folder = folder
        with uproot.open(files.SAMPLE) as file:
            events = file["Events"].arrays(filter_name=lambda key: not key.startswith("n"), entry_stop=300)
        events["genWeight"] = np.resize(np.float32([1, 2.5, 30, -0.5]), len(events))
        for index, name in enumerate("abc"):
            files.write_tree(folder / f"input_{name}.root", {key: events[key][index::3] for key in events.fields})

    def run(self, output, inputs, *first, scales=(), collection="", weight="Input_weight", **options):
        jets = lf.Jets("LundJet", collection=collection)
        lund, truth = lf.LundDeclusterer("Lund", jets), lf.LundDeclusterer("GenLund", lf.TruthJets("Gen", jets))
        chain = [
            *(lf.JetVariation(name, jets, "Input_seed", particle_scale=scale) for name, scale in scales),
            *first,
            lf.LundDensity("Measured", lund, weight, "Input_seed", **BINS),
            lf.LundResponse("Response", lund, truth, weight, "Input_seed", **BINS),
        ]
        paths = [self.folder / f"input_{name}.root" for name in inputs]
        return str(lf.Job(chain=chain, inputs=paths, output=self.folder / output, **options).run().output)


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    made = Samples(tmp_path_factory.mktemp("samples"))
    scales = [("JESUp", 1.02), ("JESDown", 0.98)]
    made.a, made.b = (made.run(f"simulation_{name}.root", name, scales=scales) for name in "ab")
    made.data = made.run("data.root", "c")
    return made
