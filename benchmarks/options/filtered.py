"""options/lund.py behind an expression, which RDataFrame compiles."""

from lundframe import Filter, Jets, Job, LundDeclusterer

jets = Jets("LundJet")

job = Job(chain=[Filter("HasJet", "!Jet_nConstituents.empty()"), jets, LundDeclusterer("Lund", jets)])
