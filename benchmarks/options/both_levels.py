"""What the cost of unfolding inputs is measured against."""

from lundframe import Jets, Job, LundDeclusterer, TruthJets

jets = Jets("LundJet")
levels = [LundDeclusterer("Lund", jets), LundDeclusterer("GenLund", TruthJets("GenLundJet", jets))]
job = Job(chain=levels)
