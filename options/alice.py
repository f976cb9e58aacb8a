"""The ALICE measurement, on whole events."""

from lundframe import Jets, Job, LundDensity, LundResponse, TruthJets, presets

event = Jets("Event", whole_event=True)
lund = presets.alice(event)
truth = presets.alice(TruthJets("GenEvent", event), prefix="Gen")

measured = LundDensity("Measured", lund, "Input_weight", "Input_seed", **presets.ALICE)
response = LundResponse("Response", lund, truth, "Input_weight", "Input_seed", **presets.ALICE)

job = Job(chain=[measured, response], drop="*", output="alice.root")
