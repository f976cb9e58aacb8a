"""The CMS measurement, arXiv:2312.16343, with jets of radius 0.4, on whole events."""

from lundframe import Jets, Job, LundDensity, LundResponse, TruthJets, presets

event = Jets("Event", whole_event=True)
lund = presets.cms(event, radius=0.4)
truth = presets.cms(TruthJets("GenEvent", event), radius=0.4, prefix="Gen")

measured = LundDensity("Measured", lund, "Input_weight", "Input_seed", **presets.CMS[0.4])
response = LundResponse("Response", lund, truth, "Input_weight", "Input_seed", **presets.CMS[0.4])

job = Job(chain=[measured, response], drop="*", output="cms.root")
