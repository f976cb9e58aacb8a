"""Odd values in good files, through every algorithm."""

from pathlib import Path

import awkward as ak
import numpy as np
import pytest
import uproot

import lundframe
from lundframe import ConfigurationError, InputError, Jets, LundDeclusterer
from support import files, oracle

NAN, INF = float("nan"), float("inf")
GOOD = [(300, 0.0, 0.0, 0.14), (100, 0.1, 0.2, 0.14), (20, -0.3, 0.1, 0.0)]
GOOD_ENTRIES = 3


def write(odd_jet, links=None, weights=None):
    """Writes an event with the odd jet between two good ones, after some good events and before one with no jets."""
    entries = [[GOOD]] * GOOD_ENTRIES + [[GOOD, odd_jet, GOOD], []]
    rows = [[particle for jet in jets for particle in jet] for jets in entries]
    particles = {
        name: [[float(p[i]) for p in row] for row in rows] for i, name in enumerate(("pt", "eta", "phi", "mass"))
    }
    particles["id"] = [[(211, 22, 130)[i % 3] for i in range(len(row))] for row in rows]
    particles["weight"] = [[1.0] * len(row) for row in rows]
    index = [list(range(len(row))) for row in rows]
    for changes, column in ((links, index), (weights, particles["weight"])):
        for position, value in (changes or {}).items():
            column[GOOD_ENTRIES][len(GOOD) + position] = value
    owner = [[j for j, jet in enumerate(jets) for _ in jet] for jets in entries]
    stored = [[0.0] * len(jets) for jets in entries]
    files.write_tree(
        "in.root", {"p": ak.zip(particles), "link": ak.zip({"jet": owner, "index": index}), "jet_pt": stored}
    )


def reader(**changes):
    columns = {"pt": "p_pt", "eta": "p_eta", "phi": "p_phi", "mass": "p_mass", "pdg_id": "p_id", "weight": "p_weight"}
    return Jets(
        "LundJet", **columns | {"jet_index": "link_jet", "particle_index": "link_index", "jet_pt": "jet_pt"} | changes
    )


@pytest.fixture
def everything(run):
    """Runs every algorithm, checks that nothing is NaN or infinite, and returns the event with the odd jet."""

    def everything(**changes):
        jets = reader(**changes)
        lund = LundDeclusterer("Lund", jets, planes="all", prongs=True)
        rescaled = [lundframe.Spra(v.title(), jets, variant=v) for v in ("spra1", "spra2", "charged")]
        chain = [
            lund,
            *(LundDeclusterer(f"Lund{spra.name}", spra) for spra in rescaled[1:]),
            *(LundDeclusterer(f"Lund{name}", jets, algorithm=name) for name in ("kt", "antikt")),
            lundframe.LikelihoodTagger("Tag", LundDeclusterer("LundSpra", rescaled[0]), terms=True),
            lundframe.LikelihoodTrainer("Train", lund, "Input_weight"),
            lundframe.Constituents(
                "Part", lundframe.ParticleSelection("Hard", lundframe.JetSelection("Any", jets), pt_min=1)
            ),
            lundframe.JetFinder("Found", jets),
        ]
        events = run(*chain, inputs="in.root")
        with uproot.open("out.root") as file:
            for name, branch in file["lund"].items():
                assert ak.all(np.isfinite(branch.array())), name
            assert np.all(np.isfinite(file["likelihood_sums"].values()))
        odd = events[GOOD_ENTRIES]
        assert odd.Lund.kt[0].tolist() == odd.Lund.kt[2].tolist() == events.Lund.kt[0, 0].tolist()
        assert len(events[-1].LundJet) == len(events[-1].Lund) == len(events[-1].Tag) == 0
        return odd

    return everything


def count(name):
    return lundframe.read_metadata("out.root").counts[f"LundJet.{name}"]


@pytest.mark.parametrize(
    ("extra", "weights"),
    [((0, 0.2, 0.2, 0.14), None), ((0, 999.9, 0, 0), None), ((-5, 0.2, 0.2, 0), None), ((50, 0.2, 0.2, 0), {3: 0.0})],
)
def test_particles_that_carry_nothing_are_dropped_and_counted(everything, extra, weights):
    write([*GOOD, extra], weights=weights)
    odd = everything()
    assert odd.Lund.kt[1].tolist() == odd.Lund.kt[0].tolist()
    assert count("dropped_particles") == 1


@pytest.mark.parametrize("energy", [0, -3])
def test_particles_without_energy_are_dropped(run, energy):
    files.write_tree("in.root", {"p": ak.zip({"x": [[10.0, 5, 7]], "e": [[30.0, energy, 20]]})})
    assert run(
        Jets("LundJet", px="p_x", py="p_x", pz="p_x", energy="p_e"), inputs="in.root"
    ).LundJet.nConstituents.tolist() == [[2]]
    assert count("dropped_particles") == 1


def test_a_negative_mass_counts_as_zero(everything):
    write([*GOOD[:2], (20, -0.3, 0.1, -5)])
    odd = everything()
    assert odd.Lund.mass[1].tolist() == odd.Lund.mass[0].tolist()


def test_an_azimuth_too_large_to_wrap_marks_its_jet(run):
    write([*GOOD, (50, 0.2, 1e29, 0.14)])
    assert run(reader(), inputs="in.root")[GOOD_ENTRIES].LundJet.status.tolist() == [0, 2, 0]


@pytest.mark.parametrize("value", [NAN, INF, -INF])
@pytest.mark.parametrize("field", range(5), ids=["pt", "eta", "phi", "mass", "weight"])
def test_a_momentum_that_is_not_finite_marks_its_jet(run, field, value):
    particle = [50, 0.2, 0.2, 0.14, 1]
    particle[field] = value
    write([*GOOD, particle[:4]], weights={3: float(particle[4])})
    odd = run(reader(), inputs="in.root")[GOOD_ENTRIES].LundJet
    assert (odd.status.tolist(), odd.nConstituents.tolist()) == ([0, 2, 0], [3, 0, 3])
    assert count("not_finite") == 1


def test_every_algorithm_passes_on_a_jet_that_is_not_finite(everything):
    write([*GOOD, (50, NAN, 0.2, 0.14)])
    odd = everything()
    assert odd.LundJet.status.tolist() == odd.Spra2.status.tolist() == [0, 2, 0]
    assert (len(odd.Lund[1]), odd.Tag.status[1], odd.Tag.score[1]) == (0, 3, -999)
    assert odd.Found.status.tolist() == [2]


@pytest.mark.parametrize("index", [-1, 9, 2**31 - 1, 2**40])
def test_a_link_out_of_range_marks_its_event(run, index):
    write(GOOD, links={1: index})
    odd = run(LundDeclusterer("Lund", reader()), inputs="in.root")[GOOD_ENTRIES]
    assert odd.LundJet.status.tolist() == [4, 3, 4]
    assert ak.count(odd.Lund.kt) == 0
    assert (count("broken_link"), count("suspect_links")) == (1, 2)


@pytest.mark.parametrize("size", [0, 1])
def test_jets_too_small_to_decluster_keep_their_rows(everything, size):
    write(GOOD[:size])
    odd = everything()
    assert odd.LundJet.status.tolist() == [0, 1 - size, 0]
    assert (len(odd.Lund[1]), odd.Tag.status[1]) == (0, 1 if size else 3)
    assert count("empty") == 1 - size


@pytest.mark.parametrize("copies", [2, 3, 40, 400])
def test_particles_at_one_point(everything, copies):
    write([(300, 0.5, 0.5, 0)] * copies)
    odd = everything(pt_limit=1e6)
    assert len(odd.Lund[1]) == copies - 1
    assert ak.all(odd.Lund.delta[1] < 1e-12)


def test_particles_whose_pt_cancels(everything):
    write([(300, 0.0, 0.0, 0), (300, 0.0, np.pi, 0)])
    assert everything(width_limit=INF).Lund.delta[1].tolist() == pytest.approx([np.pi])


@pytest.mark.parametrize("turn", [np.pi - 0.1, np.pi + 1e-7, 2 * np.pi - 0.15, -np.pi - 0.1])
def test_any_range_of_phi(everything, turn):
    write([(pt, eta, (phi + turn) % (2 * np.pi) if turn > 4 else phi + turn, mass) for pt, eta, phi, mass in GOOD])
    odd = everything()
    for field in oracle.VARIABLES:
        np.testing.assert_allclose(odd.Lund[field][1], odd.Lund[field][0], rtol=1e-6)
    assert abs(odd.LundJet.phi[1]) <= np.float32(np.pi)


def test_links_to_jets_that_are_not_stored_are_counted(run):
    files.write_tree("in.root", {"p": ak.zip({"x": [[1.0, 2, 3]], "jet": [[0, 5, -1]]}), "jet_pt": [[0.0]]})
    jets = Jets("LundJet", pt="p_x", eta="p_x", phi="p_x", jet_index="p_jet", jet_pt="jet_pt")
    assert run(jets, inputs="in.root").LundJet.status.tolist() == [[4]]
    assert count("stray_links") == 1


def test_columns_of_different_lengths_mark_the_jet(run):
    files.write_tree("in.root", {"pt": [[1.0, 2], [1, 2], [1, 2]], "eta": [[0.0, 1], [0], [0, 1]]})
    assert run(Jets("LundJet", pt="pt", eta="eta", phi="pt"), inputs="in.root").LundJet.status.tolist() == [
        [0],
        [3],
        [0],
    ]


def test_a_file_whose_jets_are_all_empty_fails(run):
    write(GOOD)
    with pytest.raises(ConfigurationError, match="6 of 6 jets have no constituents: check the links and the weights"):
        run(lundframe.Define("zero", "0 * p_pt"), reader(weight="zero"), inputs="in.root")
    assert not Path("out.root").exists()


def test_the_limit_of_constituents(run):
    random = np.random.default_rng(4)
    particles = ak.zip({name: random.uniform(0.01, 1, 100_001) for name in ("pt", "eta", "phi")})
    jets = Jets("LundJet", pt="p_pt", eta="p_eta", phi="p_phi", pt_limit=1e6)
    files.write_tree("in.root", {"p": ak.unflatten(particles[:50_000], [50_000])})
    assert len(run(LundDeclusterer("Lund", jets, planes="all"), inputs="in.root").Lund[0, 0]) == 49_999
    files.write_tree("in.root", {"p": ak.unflatten(particles, [50_000, 50_001])})
    with pytest.raises(InputError, match=r"in\.root, at entry 1: a jet has 50001 constituents, but the limit is 50000"):
        run(LundDeclusterer("Lund", jets), inputs="in.root")
