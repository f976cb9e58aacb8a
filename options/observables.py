"""Groomers, multiplicities, shapes and the likelihood ratios that need no training, with a row for each jet."""

from lundframe import (
    Angularities,
    Charge,
    ChargeMultiplicityTagger,
    ColourFlowTagger,
    Ecf,
    HadronMultiplicityTagger,
    HardestSplitting,
    IteratedSoftDrop,
    Jets,
    Job,
    LundDeclusterer,
    LundMultiplicity,
    LundMultiplicityTagger,
    NSubjettiness,
    SoftDrop,
    UpDownTagger,
)

jets = Jets("LundJet")
lund = LundDeclusterer("Lund", jets)

from_the_tree = [
    SoftDrop("SoftDrop", lund, beta=0, z_cut=0.1),
    IteratedSoftDrop("Iterated", lund, beta=-1, z_cut=0.007),
    LundMultiplicity("Multiplicity", lund, kt_min=[1, 5]),
    HardestSplitting("Hardest", lund),
]
from_the_particles = [
    Angularities("Angularity", jets, axis="e_scheme", beta=[1, 2]),
    Angularities("WtaAngularity", jets, axis="winner_take_all", beta=[0.5, 1, 2]),
    NSubjettiness("Subjettiness", jets, axes="wta_kt", beta=1),
    Ecf("Ecf", jets, beta=2),
    Ecf("LooseEcf", SoftDrop("Loose", lund, beta=2, z_cut=0.05), beta=2),  # section 3.3 of arXiv:1807.04758
]
taggers = [
    LundMultiplicityTagger("QuarkByEmissions", lund),
    HadronMultiplicityTagger("QuarkByHadrons", jets),
    ColourFlowTagger("HiggsByColour", lund),
]
# An input without charges gives -999 in these.
from_the_charges = [
    Charge("Charge", jets, kappa=0.5, require_charges=False),
    ChargeMultiplicityTagger("QuarkByCharge", jets, require_charges=False),
    UpDownTagger("UpByCharge", jets, require_charges=False),
]

job = Job(
    chain=[jets, lund, *from_the_tree, *from_the_particles, *taggers, *from_the_charges], output="observables.root"
)
