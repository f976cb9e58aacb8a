"""The primary Lund plane of the jets as they are stored: no rescaling and no cuts."""

from lundframe import Jets, Job, LundDeclusterer

jets = Jets("LundJet")
lund = LundDeclusterer("Lund", jets)

job = Job(chain=[jets, lund], output="lund.root")
