"""SPRA1, the primary Lund plane and a W score for large-radius jets from 200 GeV. Every event is kept."""

from lundframe import Jets, Job, LikelihoodTagger, LundDeclusterer, Spra

jets = Jets("LundJet")
rescaled = Spra("Spra", jets, variant="spra1")
lund = LundDeclusterer("Lund", rescaled)
tagger = LikelihoodTagger("WTag", lund, model="w")

job = Job(chain=[jets, rescaled, lund, tagger], output="tagged.root")
