import json

import awkward as ak
import numpy as np
import pytest
import zstandard

import lundframe
from lundframe import JetFinder, Jets, LundDeclusterer
from support import files, oracle

EVERYTHING = (*oracle.VARIABLES, *oracle.PRONGS, "depth", "plane")


def random_jets(count, size, spread=0.4, seed=1):
    random = np.random.default_rng(seed)
    shape = (count, size)
    eta, phi = (random.normal(random.uniform(-3, 3, (count, 1)), spread, shape) for _ in range(2))
    return oracle.polar(*(ak.from_regular(v) for v in (np.exp(random.uniform(-1, 5, shape)), eta, phi)), 0.14)


@pytest.mark.parametrize("algorithm", ["cambridge", "kt", "antikt"])
@pytest.mark.parametrize("level", ["", "Gen"])
def test_full_tree_equals_fastjet_in_double(algorithm, level):
    jets = files.momenta(files.simulated(level=level, entries=slice(None, None, 1 if algorithm == "cambridge" else 5)))
    found, expected = (
        planes(jets, algorithm=algorithm, planes="all") for planes in (oracle.kernel_planes, oracle.fastjet_planes)
    )
    assert ak.count(expected.kt) > 5000
    oracle.assert_same_planes(found, expected, EVERYTHING, tolerance=1e-8)


@pytest.mark.parametrize("size", [2, 3, 15, 16, 17, 64, 65, 128, 129, 255, 256, 257, 1000, 5000])
@pytest.mark.parametrize("algorithm", ["cambridge", "kt", "antikt"])
def test_every_size(size, algorithm):
    jets = random_jets(max(1, 2000 // size), size)
    oracle.assert_same_planes(
        oracle.kernel_planes(jets, algorithm=algorithm), oracle.fastjet_planes(jets, algorithm=algorithm), EVERYTHING
    )


@pytest.mark.parametrize("spread", [1e-5, 1e-3, 1.5])
@pytest.mark.parametrize("size", [20, 400])
def test_narrow_jets_and_those_all_round_the_beam(spread, size):
    jets = random_jets(4000 // size, size, spread)
    oracle.assert_same_planes(
        oracle.kernel_planes(jets, planes="secondary"), oracle.fastjet_planes(jets, planes="secondary"), tolerance=1e-5
    )


def test_distances_that_float_cannot_tell_apart():
    """Points of a grid, as calorimeter cells are, moved by far less than float resolves."""
    random = np.random.default_rng(2)
    cells = np.array([random.permutation(144)[:60] for _ in range(200)])
    eta, phi = (0.087 * axis + random.normal(0, 1e-9, cells.shape) for axis in divmod(cells, 12))
    jets = oracle.polar(*(ak.from_regular(v) for v in (random.uniform(1, 50, cells.shape), eta, phi)), 0.0)
    oracle.assert_same_planes(oracle.kernel_planes(jets, planes="all"), oracle.fastjet_planes(jets, planes="all"))


def test_energies_below_the_momentum_follow_fastjet():
    jets = random_jets(200, 30, spread=0.05)
    jets = ak.with_field(jets, jets.e * ak.where(ak.local_index(jets) % 2 == 0, 0.99, 1), "e")
    expected = oracle.fastjet_planes(jets, planes="all")
    assert ak.any(expected.mass < 0)
    oracle.assert_same_planes(oracle.kernel_planes(jets, planes="all"), expected, EVERYTHING)


def test_branches_of_the_full_tree(run):
    events = run(LundDeclusterer("Lund", Jets("LundJet"), planes="all", prongs=True))
    expected = oracle.fastjet_planes(files.momenta(files.simulated()), planes="all")
    oracle.assert_same_planes(events.Lund, expected, (*oracle.VARIABLES, *oracle.PRONGS, "depth"))
    assert ak.all(ak.num(events.Lund, axis=2) == events.LundJet.nConstituents - 1)

    # An emission splits its parent's softer prong if it opens a plane, and the harder one otherwise.
    rows = ak.flatten(events.Lund, axis=2)
    children = rows[rows.parentIdx >= 0]
    parents = rows[children.parentIdx]
    opens = children.depth > parents.depth
    assert ak.all(
        children.hardMultiplicity + children.softMultiplicity
        == ak.where(opens, parents.softMultiplicity, parents.hardMultiplicity)
    )
    assert ak.all(children.planeIdx == ak.where(opens, children.parentIdx, parents.planeIdx))
    assert ak.sum(rows.parentIdx < 0) == ak.count(events.LundJet.pt)


def test_prong_directions_give_the_mass(run):
    rows = ak.flatten(ak.flatten(run(LundDeclusterer("Lund", Jets("LundJet"), prongs=True)).Lund))
    rows = rows[rows.delta > 0.1]
    hard, soft = (
        oracle.polar(*(rows[side + name] for name in ("Pt", "Eta", "Phi", "Mass"))) for side in ("hard", "soft")
    )
    e, px, py, pz = (hard[field] + soft[field] for field in ("e", "px", "py", "pz"))
    np.testing.assert_allclose(np.sqrt(e**2 - px**2 - py**2 - pz**2), rows.mass, rtol=1e-4)


def test_cuts_keep_exactly_the_emissions_within_them(run):
    jets = Jets("LundJet")
    events = run(LundDeclusterer("All", jets), LundDeclusterer("Cut", jets, kt_min=2, delta_min=0.01, delta_max=0.5))
    expected = events.All[(events.All.kt >= 2) & (events.All.delta >= 0.01) & (events.All.delta <= 0.5)]
    assert 0 < ak.count(expected.kt) < ak.count(events.All.kt)
    assert events.Cut.tolist() == expected.tolist()


def test_public_declusterings(run, data):
    rows = np.loadtxt(data / "pp13tev_particles.txt")
    particles = ak.zip({name: rows[:, 1 + i].copy() for i, name in enumerate(("px", "py", "pz", "e"))})
    files.write_tree("events.root", {"p": ak.unflatten(particles, np.bincount(rows[:, 0].astype(int)))})
    with zstandard.open(data / "fastjet-lundplane.json.zst") as file:
        expected = ak.Array(json.load(file))

    event = Jets("Event", px="p_px", py="p_py", pz="p_pz", energy="p_e")
    lund = LundDeclusterer("Lund", JetFinder("LundJet", event, radius=1.0, pt_min=10), prongs=True)
    found = ak.flatten(ak.flatten(run(lund, inputs="events.root").Lund))
    assert len(found) == len(expected) == 4959
    names = {"delta": "Delta", "kt": "kt", "z": "z", "psi": "psi", "mass": "p_m", "hardPt": "h_pt", "softPt": "s_pt"}
    for ours, theirs in names.items():
        np.testing.assert_allclose(found[ours], expected[theirs], rtol=6e-6, err_msg=ours)


@pytest.mark.parametrize("bits", ["256", "128"])
def test_every_vector_width_agrees(command, bits):
    """tests/run/test_bundle.py has the interpreter compile the kernels."""
    settings = ["run", "options/tag_w.py", "--set", "Lund.planes=all", "--output"]
    command(*settings, "usual.root")
    assert command(*settings, "other.root", LUNDFRAME_VECTOR_BITS=bits).stderr == ""
    usual, other = lundframe.read("usual.root"), lundframe.read("other.root")
    expected = oracle.fastjet_planes(files.momenta(files.simulated()), planes="all", rescaling="spra1")
    for events in (usual, other):
        oracle.assert_same_planes(events.Lund, expected)
    np.testing.assert_allclose(ak.flatten(other.WTag.score), ak.flatten(usual.WTag.score), atol=1e-5)
