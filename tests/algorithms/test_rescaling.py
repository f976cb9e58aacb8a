import awkward as ak
import numpy as np
import pytest

from lundframe import Constituents, Jets, LundDeclusterer, Spra
from support import files, oracle


@pytest.mark.parametrize("variant", ["spra1", "spra2", "charged"])
@pytest.mark.parametrize("level", ["", "Gen"])
def test_equals_plain_fastjet(run, variant, level):
    rescaled = Spra("Spra", Jets("LundJet", collection=f"{level}Jet"), variant=variant)
    events = run(LundDeclusterer("Lund", rescaled, planes="all"))
    expected = oracle.fastjet_planes(files.momenta(files.simulated(level=level)), planes="all", rescaling=variant)
    oracle.assert_same_planes(events.Lund, expected)
    assert ak.sum(events.Spra.nConstituents) < ak.sum(events.LundJet.nConstituents)


@pytest.mark.parametrize(
    ("variant", "indices", "pt"),
    [
        ("spra1", [0, 1, 3, 4], [60, 40, 7, 5]),
        ("spra2", [0, 3, 4], [100, 7, 5]),
        ("charged", [0], [112]),
    ],
)
def test_by_hand(run, variant, indices, pt):
    """A track, a photon and a neutral hadron together; a lone neutral hadron; a lone photon."""
    particles = {
        "pt": [30, 20, 50, 7, 5.0],
        "eta": [0, 0.01, 0.05, 0.5, -0.5],
        "phi": [0.0] * 5,
        "id": [211, 22, 130, 130, 22],
    }
    files.write_tree("in.root", {"p": ak.zip({key: [values] for key, values in particles.items()})})
    jets = Jets("LundJet", pt="p_pt", eta="p_eta", phi="p_phi", pdg_id="p_id")
    [[kept]] = run(Constituents("Kept", Spra("Spra", jets, variant=variant)), inputs="in.root").Kept
    assert kept["index"].tolist() == indices
    np.testing.assert_allclose(kept.pt, pt)


def test_a_jet_without_tracks_keeps_its_particles(run):
    files.write_tree(
        "in.root", {"p": ak.zip({"pt": [[30.0, 20]], "eta": [[0, 0.3]], "phi": [[0.0, 0]], "id": [[22, 130]]})}
    )
    jets = Jets("LundJet", pt="p_pt", eta="p_eta", phi="p_phi", pdg_id="p_id")
    assert run(Constituents("Kept", Spra("Spra", jets, variant="charged")), inputs="in.root").Kept.pt.tolist() == [
        [[30, 20]]
    ]
