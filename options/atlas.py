"""The ATLAS measurement, arXiv:2004.03540, on whole events."""

from lundframe import Jets, Job, LundDensity, LundResponse, TruthJets, presets

event = Jets("Event", whole_event=True)
lund = presets.atlas(event)
truth = presets.atlas(TruthJets("GenEvent", event), prefix="Gen")

measured = LundDensity("Measured", lund, "Input_weight", "Input_seed", **presets.ATLAS)
response = LundResponse("Response", lund, truth, "Input_weight", "Input_seed", **presets.ATLAS)

job = Job(chain=[measured, response], drop="*", output="atlas.root")
