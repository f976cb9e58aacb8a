"""Keeps only the events with a jet that looks like a W. Input_file and Input_entry join them back to the input."""

from lundframe import Jets, JetSelection, Job, LikelihoodTagger, LundDeclusterer, ScoreFilter, Spra

jets = Jets("LundJet")
central = JetSelection("Central", jets, pt_min=200, eta_max=2.4)
lund = LundDeclusterer("Lund", Spra("Spra", central))
tagger = LikelihoodTagger("WTag", lund, model="w", terms=True)

job = Job(chain=[tagger, ScoreFilter("Tagged", tagger, score_min=2.0)], output="selected.root")
