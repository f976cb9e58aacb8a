"""The primary Lund plane after rescaling. Try --set Spra.variant=spra2, or charged."""

from lundframe import Jets, Job, LundDeclusterer, Spra

jets = Jets("LundJet")
rescaled = Spra("Spra", jets, variant="spra1")
lund = LundDeclusterer("Lund", rescaled)

job = Job(chain=[jets, rescaled, lund], output="spra.root")
