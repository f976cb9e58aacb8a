"""Every shipped W tagger, on one clustering of each jet. `lundframe evaluate` compares their scores.

The likelihood is for jets from 200 GeV, and the other three are for jets from about 2 TeV.
"""

from lundframe import Jets, Job, LikelihoodTagger, LundDeclusterer, OnnxTagger, Spra

lund = LundDeclusterer("Lund", Spra("Spra", Jets("LundJet"), variant="spra1"))
taggers = [
    LikelihoodTagger("Likelihood", lund, model="w"),
    OnnxTagger("D2Bdt", lund, model="w_bdt"),
    OnnxTagger("Lstm", lund, model="w_lstm"),
    OnnxTagger("Tree", lund, model="w_tree"),
]

job = Job(chain=taggers, output="compared.root")
