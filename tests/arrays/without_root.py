"""test_installation.py runs this with a Python that has the wheel, coffea and dask-awkward, but no ROOT.

Its arguments are a PFNano file and the output of a job on its small-radius jets.
"""

import sys
from importlib.util import find_spec

import awkward as ak
import dask
import dask_awkward
from coffea.nanoevents import NanoEventsFactory, PFNanoAODSchema

import lundframe
from lundframe import Jets, LikelihoodTagger, LundDeclusterer, OnnxTagger, Spra

assert not find_spec("ROOT")
PFNanoAODSchema.warn_missing_crossrefs = False
expected = lundframe.read(sys.argv[2])
lund = LundDeclusterer("Lund", Spra("Spra", Jets("LundJet", radius=0.4, weight="")))
models = [path.stem for path in lundframe.installation.SAMPLE.parent.glob("*.onnx")]
chain = [
    LikelihoodTagger("WTag", lund, extrapolate=True),
    *(OnnxTagger(name, lund, model=name, extrapolate=True, allow_other_chain=True) for name in models),
]

for mode in ("virtual", "dask"):
    log = []
    events = NanoEventsFactory.from_root(
        {sys.argv[1]: "Events"}, schemaclass=PFNanoAODSchema, mode=mode, access_log=log
    ).events()
    particles = events.Jet.constituents.pf
    found, planes = lundframe.compute(particles, chain), lundframe.decluster(particles, kt_min=1, weight="")
    if mode == "dask":
        [read] = dask_awkward.report_necessary_columns(planes.kt).values()
        traced = found.type.content
        found, planes = found.compute(), planes.compute()
        assert found.type.content == traced
    else:
        read = {entry.branch for entry in log}
    assert read & {"PFCands_eta", "PFCands_d0"} == {"PFCands_eta"}, read
    assert ak.num(planes).tolist() == ak.num(expected.LundJet).tolist()
    assert ak.min(planes.kt) >= 1
    assert found.Lund.tolist() == expected.Lund.tolist()
    assert found.WTag.tolist() == expected.WTag.tolist()
    assert all(ak.all(found[name].score > -999) for name in models)

eager = ak.to_packed(
    NanoEventsFactory.from_root({sys.argv[1]: "Events"}, schemaclass=PFNanoAODSchema)
    .events()
    .Jet.constituents.pf[["pt", "eta", "phi", "mass", "charge", "pdgId"]]
)
tagged = lundframe.ScoreFilter("Tagged", chain[0], score_min=-5)
lazy = lundframe.compute(dask_awkward.from_awkward(eager, 3), tagged).WTag
with dask.config.set({"scheduler": "processes", "num_workers": 1, "multiprocessing.context": "fork"}):
    assert lazy.compute().tolist() == lundframe.compute(eager, tagged).WTag.tolist()
print(len(expected), "events agree")
