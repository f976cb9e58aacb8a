"""The density of the primary Lund plane, for `lundframe plot plane density.root`."""

from lundframe import Jets, Job, LundDeclusterer, LundDensity

lund = LundDeclusterer("Lund", Jets("LundJet"))
density = LundDensity("Density", lund, "Input_weight", "Input_seed")

job = Job(chain=[density], drop="*", output="density.root")
