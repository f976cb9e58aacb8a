"""Layouts that are known by their structure, and every way of storing a list of lists."""

import awkward as ak
import numpy as np
import pytest

import lundframe
from lundframe import ConfigurationError, Constituents, Define, Jets, LundDeclusterer
from lundframe.files import layouts
from support import files, oracle, structures


@pytest.fixture(scope="module")
def few(jets):
    return jets[:40]


def planes_of(readers):
    return [LundDeclusterer(f"Lund_{name}", Jets(f"Jets_{name}", **values)) for name, values in readers.items()]


@pytest.mark.parametrize("name", structures.RECOGNIZED)
def test_recognised_structure(run, lund, few, layouts_folder, name, capfd):
    stored = structures.RECOGNIZED[name].write(path := layouts_folder / f"{name}.root", few)
    events = run(lund, inputs=path)
    oracle.assert_same_planes(events.Lund, oracle.fastjet_planes(stored))
    assert capfd.readouterr().err == ""
    if name.startswith("edm"):
        assert events.Input.weight.tolist() == [1] * len(few)


@pytest.fixture(scope="module")
def lists(few, layouts_folder):
    structures.lists(path := layouts_folder / "lists.root", few, " ".join([*structures.LISTS, "truncated"]))
    return path


def test_every_list_of_lists(run, few, lists):
    """The readers come after a variation, and the file has a weight of the type Double32_t and an object `event`."""
    readers = {way: values | {"jet_pt": "jet_pt"} for way, values in structures.LISTS.items()}
    varied = lundframe.WeightVariation("Twice", "Input_weight", "genWeight")
    events = run(varied, *planes_of(readers), inputs=lists, threads=2)
    expected = oracle.fastjet_planes(files.momenta(few))
    for way in readers:
        oracle.assert_same_planes(events[f"Lund_{way}"], expected)
    assert events.Input.weight.tolist() == events.genWeight.tolist() == [(i + 1) / 2 for i in range(len(few))]


def test_an_expression_on_nested_rvecs_without_a_dictionary_is_refused(run, lists):
    with pytest.raises(ConfigurationError, match=r'crashes on the column "rvec_pt".*GenerateDictionary'):
        run(Define("jets", "rvec_pt.size()"), inputs=lists)


def test_other_forms_of_momenta_and_of_ranges(run, few):
    particles, counts = ak.values_astype(ak.flatten(few, axis=2), float), ak.num(few, axis=2)
    size, sign = particles.pt * np.cosh(particles.eta), np.where(particles.charge < 0, -1, 1)
    columns = {"pt": particles.pt, "eta": particles.eta, "phi": particles.phi, "m": particles.mass, "p": size}
    columns |= {"qp": sign / size, "theta": 2 * np.arctan(np.exp(-particles.eta))}
    first = ak.Array([np.cumsum([0, *row])[:-1].tolist() for row in counts.tolist()])
    files.write_tree("in.root", {"x": ak.zip(columns), "jet": ak.zip({"n": counts, "first": first})})
    common = {"phi": "x_phi", "mass": "x_m", "counts": "jet_n", "begin": "jet_first"}
    forms = {"a": {"p": "x_p", "eta": "x_eta"}, "b": {"pt": "x_pt", "theta": "x_theta"}}
    tracks = Jets("Tracks", q_over_p="x_qp", theta="x_theta", **common)
    chain = planes_of({name: form | common for name, form in forms.items()})
    events = run(*chain, LundDeclusterer("Lund_c", tracks), Constituents("Part", tracks), inputs="in.root")
    for name in "abc":
        oracle.assert_same_planes(events[f"Lund_{name}"], oracle.fastjet_planes(files.momenta(few)))
    assert ak.flatten(events.Part.charge, axis=2).tolist() == sign.tolist()


def test_delphes_with_particles_alone(run, lund, few):
    final = structures.delphes_particles("in.root", few)
    events = run(lund, inputs="in.root")
    oracle.assert_same_planes(events.Lund, oracle.fastjet_planes(oracle.antikt_jets(final, 0.8, 20)))


def table(name, *fields):
    return {f"{name}_{field}" for field in fields}


def sources(columns):
    """For each collection of jets, the particles of its likeliest reading."""
    jets = [each for each in layouts.recognize(frozenset(columns)).collections if not each.whole_event]
    return {each.name: each.readings[0]["pt"].rpartition("_")[0] for each in jets}


CANDIDATE = ("pt", "eta", "phi", "mass", "pdgId")
V15 = table("PFCand", *CANDIDATE) | table("FatJetPFCand", "jetIdx", "pfCandIdx") | table("GenPartCand", *CANDIDATE)
BTV = table("PFCands", *CANDIDATE) | table("GenCands", *CANDIDATE) | table("GenJetCands", "jetIdx", "genCandsIdx")
BTV |= table("FatJetPFCands", "pt", "jetIdx", "pFCandsIdx") | table("JetPFCands", "pt", "jetIdx", "pFCandsIdx")


def test_cms_generations_that_coexist():
    columns = V15 | BTV | table("GenJetAK8GenPartCand", "genJetIdx", "genPartCandIdx")
    columns |= table("FatJetAK15", "pt") | table("FatJetAK15PFCands", "jetIdx", "pFCandsIdx")
    columns |= table("ScoutingPFCandidate", *CANDIDATE)
    assert sources(columns) == {
        "FatJet": "PFCand",
        "GenJetAK8": "GenPartCand",
        "FatJetPFCands": "PFCands",
        "Jet": "PFCands",
        "GenJet": "GenCands",
        "FatJetAK15": "PFCands",
        "ScoutingAK8": "ScoutingPFCandidate",
    }
    layout = layouts.recognize(frozenset(columns))
    [default], [event] = layout.defaults(), layout.defaults(whole_event=True)
    assert [each.name for each in (default, *layout.truth_of(default), event)] == ["FatJet", "GenJetAK8", "PFCands"]
    assert layout.truth_of(next(each for each in layout.collections if each.name == "FatJetAK15")) == []


def test_cms_truth_links_of_small_jets_and_scouting_without_links():
    assert sources(V15 | table("GenJetGenPartCand", "genJetIdx", "genPartCandIdx"))["GenJet"] == "GenPartCand"
    [default] = layouts.recognize(frozenset(table("ScoutingPFCandidate", *CANDIDATE))).defaults()
    assert (default.name, default.finder["radius"]) == ("ScoutingAK8", 0.8)


def test_a_shallow_copy_in_an_xaod_has_the_rest_of_its_parent():
    jets = {
        f"AntiKt4LCTopoJetsAux.{name}" for name in ("pt", "constituentLinks.m_persIndex", "constituentLinks.m_persKey")
    }
    clusters = {f"CaloCalTopoClustersAux.cal{name}" for name in ("E", "Eta", "Phi")}
    columns = jets | clusters | {"LCOriginTopoClustersAuxDyn.calEta", "LCOriginTopoClustersAuxDyn.calPhi"}
    [jets] = layouts.recognize(layouts.ColumnsWithIds.of(columns, {"LCOriginTopoClusters": 7})).collections
    [reading] = (reading for reading in jets.readings if reading.get("collection_ids") == [7])
    assert (reading["p"], reading["eta"]) == (["CaloCalTopoClustersAux.calE"], ["LCOriginTopoClustersAuxDyn.calEta"])


def test_alices_preset_on_a_tree_of_jets(command, few):
    soft = files.within(ak.with_field(few, few.pt / 50, "pt"), 0.2)
    files.alice("in.root", ak.with_field(soft, soft.eta - soft.eta[:, :, 0], "eta"))
    command("run", "options/alice.py", "--input", "in.root")
    assert lundframe.read_metadata("alice.root").counts["Found.jets"] == ak.sum(ak.num(few))


def test_a_new_calibration_is_checked_against_the_files_raw_pt(run, few):
    files.WRITERS["cms_pfnano"]("in.root", few)
    jets = Jets("LundJet", jet_pt="corrected", calibrated=True)
    events = run(Define("corrected", "FatJet_pt * 1.2f"), jets, inputs="in.root")
    assert ak.almost_equal(events.LundJet.axisPt, events.corrected, rtol=1e-6)
    with pytest.raises(ConfigurationError, match="have a corrected that is no calibration of FatJet_pt"):
        run(Define("corrected", "FatJet_pt / 4"), jets, inputs="in.root")
