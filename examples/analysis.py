"""An analysis with lundframe in the middle of it: scripts/python examples/analysis.py nanoaod_v15.root"""

import sys

import ROOT

from lundframe import Jets, LikelihoodTagger, LundDeclusterer, Spra

jets = Jets("LundJet")
lund = LundDeclusterer("Lund", Spra("Spra", jets))
tagger = LikelihoodTagger("WTag", lund, model="w")

frame = ROOT.RDataFrame("Events", sys.argv[1]).Filter("nFatJet > 0")
frame = tagger.apply(frame)  # books the reader, SPRA and the declusterer too
frame = frame.Define("x", "-log(Lund_delta)").Define("y", "log(Lund_kt)")

plane = frame.Histo2D(("plane", ";ln 1/#Delta;ln k_{t}", 25, 0, 5, 25, -3, 7), "x", "y")
tagged = frame.Filter("Any(WTag_score > 2)").Count()
print(int(plane.GetEntries()), "emissions,", tagged.GetValue(), "events with a tagged jet")
