"""Fills the likelihood's tables for one class of jets, with the preprocessing of tag_w.py.

Run it on signal, again on background with --set Train.sample=background, and join the outputs with hadd.
"""

from lundframe import Jets, Job, LikelihoodTrainer, LundDeclusterer, Spra

lund = LundDeclusterer("Lund", Spra("Spra", Jets("LundJet"), variant="spra1"))
trainer = LikelihoodTrainer("Train", lund, "Input_weight", sample="signal")

job = Job(chain=[trainer], drop="*", output="tables.root")
