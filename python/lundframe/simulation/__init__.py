"""`lundframe simulate`: jets from Pythia 8 and Delphes."""
