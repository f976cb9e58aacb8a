"""Each public file, against FastJet on constituents that uproot extracts."""

import awkward as ak
import numpy as np
import pytest
import uproot

import lundframe
from lundframe import ConfigurationError, Jets, LundDeclusterer, Spra
from lundframe.files.layouts import recognize
from support import oracle


def cms_table(tree, name, weighted=False):
    def column(field):
        return tree[f"{name}_{field}"].array()

    ids = column("pdgId")
    charge = column("charge") if f"{name}_charge" in tree else (abs(ids) == 211) | (abs(ids) == 11) | (abs(ids) == 13)
    fields = {field: column(field) for field in ("pt", "eta", "phi", "mass")}
    return ak.zip(
        fields
        | {
            "weight": column("puppiWeight") if weighted else 1.0,
            "kind": oracle.kinds(charge, ak.where(ids == 2, 22, ids)),
        }
    )


def momenta(table):
    return oracle.polar(**{field: table[field] for field in table.fields})


def cms(path, jets, table, links, index, weighted=False):
    with uproot.open(path) as file:
        tree = file["Events"]
        linked = cms_table(tree, table, weighted)[tree[f"{links}_{index}"].array()]
        rows = ak.local_index(tree[f"{jets}_pt"].array())
        jet, (owner, particle) = (
            (
                pair := ak.cartesian(
                    [rows, ak.zip([tree[f"{links}_jetIdx"].array(), linked], depth_limit=2)], nested=True
                )
            )["0"],
            ak.unzip(pair["1"]),
        )
    return momenta(particle[owner == jet])


def whole_event(path):
    with uproot.open(path) as file:
        return oracle.antikt_jets(momenta(cms_table(file["Events"], "PFCands", weighted=True)), 0.8, 170)


def delphes(path, jets, *collections):
    entries = []
    with uproot.open(path) as file:
        tree = file["Delphes"]
        by_id = [{} for _ in range(tree.num_entries)]
        for name in collections:
            names = {
                "id": "fUniqueID",
                "pt": "ET" if f"{name}/{name}.ET" in tree else "PT",
                "eta": "Eta",
                "phi": "Phi",
                "mass": "Mass",
                "charge": "Charge",
                "pid": "PID",
            }
            table = ak.zip(
                {
                    key: tree[f"{name}/{name}.{leaf}"].array()
                    for key, leaf in names.items()
                    if f"{name}/{name}.{leaf}" in tree
                }
            )
            for known, rows in zip(by_id, table.tolist(), strict=True):
                defaults = {"mass": 0.0, "charge": 0, "pid": 22 if "Photon" in name else 0}
                known |= {row["id"] & 0xFFFFFF: defaults | row for row in rows}
        for known, references in zip(by_id, tree[f"{jets}/{jets}.Constituents"].array().refs.tolist(), strict=True):
            entries.append([[known[uid & 0xFFFFFF] for uid in jet] for jet in references])
    p = ak.Array(entries)
    return oracle.polar(p.pt, p.eta, p.phi, p.mass, kind=oracle.kinds(p.charge, p.pid))


def edm4hep(path, jets="Jet", table="ReconstructedParticles", relation="particles"):
    with uproot.open(path) as file:
        tree = file["events"]
        px, py, pz, e, charge, ids = (
            tree[f"{table}/{table}.{n}"].array()
            for n in ("momentum.x", "momentum.y", "momentum.z", "energy", "charge", "PDG")
        )
        rows = tree[f"_{jets}_{relation}/_{jets}_{relation}.index"].array()
        linked = oracle.cartesian(px, py, pz, e, oracle.kinds(charge, ids))[rows].tolist()
        ranges = zip(*(tree[f"{jets}/{jets}.{relation}_{n}"].array().tolist() for n in ("begin", "end")), strict=True)
    return ak.Array(
        [[rows[b:e] for b, e in zip(*ends, strict=True)] for rows, ends in zip(linked, ranges, strict=True)]
    )


def arrays(path, tree, *names):
    with uproot.open(path) as file:
        branches = {branch.name: branch for branch in file[tree].itervalues(recursive=True)}
        return [branches[name].array() for name in names]


def xaod(path, jets, container, *variables):
    """Those variables of each jet's constituents, in double."""
    names = [f"{container}Aux.{name}" for name in variables]
    links, *values = arrays(path, "CollectionTree", f"{jets}Aux.constituentLinks", *names)
    rows = links.m_persIndex
    counts = ak.flatten(ak.num(rows, axis=2))
    return [ak.unflatten(ak.values_astype(each, float)[ak.flatten(rows, axis=2)], counts, axis=1) for each in values]


def xaod_clusters(path, jets, scale):
    e, eta, phi = xaod(path, jets, "CaloCalTopoClusters", f"{scale}E", f"{scale}Eta", f"{scale}Phi")
    return oracle.polar(e / np.cosh(eta) / 1000, eta, phi, 0)


def xaod_tracks(path, jets):
    curvature, theta, phi = xaod(path, jets, "InDetTrackParticles", "qOverP", "theta", "phi")
    return oracle.polar(np.sin(theta) / abs(curvature) / 1000, -np.log(np.tan(theta / 2)), phi, 0.13957)


def xaod_truth(path, jets):
    return oracle.cartesian(*(each / 1000 for each in xaod(path, jets, "TruthParticles", "px", "py", "pz", "e")))


def delphes_final_state(path):
    *momenta, status, ids = arrays(
        path, "Delphes", *(f"Particle.{n}" for n in ("PT", "Eta", "Phi", "Mass", "Status", "PID"))
    )
    visible = (status == 1) & (abs(ids) != 12) & (abs(ids) != 14) & (abs(ids) != 16)
    return oracle.antikt_jets(oracle.polar(*(each[visible] for each in momenta)), 0.8, 20)


def jetclass(path, prefix):
    with uproot.open(path) as file:
        a = file["tree"].arrays()
    if prefix == "part":
        kind = oracle.kinds(a.part_charge, 22 * a.part_isPhoton)
    else:
        charged = ak.any([abs(a.genpart_pid) == i for i in (11, 13, 211, 321, 2212, 3112, 3222, 3312, 3334)], axis=0)
        kind = oracle.kinds(charged, a.genpart_pid)
    return oracle.cartesian(*(a[f"{prefix}_{name}"] for name in ("px", "py", "pz", "energy")), kind)[:, np.newaxis]


def alice(path):
    with uproot.open(path) as file:
        branches = {branch.name: branch for branch in file["reproducer"].values(recursive=True)}
        return oracle.polar(
            *(branches[f"data.fJetConstituents.f{name}"].array() for name in ("Pt", "Eta", "Phi")), 0.13957
        )[:, np.newaxis]


def pfnano(path, *arguments, **options):
    return cms(path.with_name("cms_pfnano.root"), *arguments, "pFCandsIdx", **options)


GOOD = {
    ("cms_nano_v15", ""): (64, lambda p: cms(p, "FatJet", "PFCand", "FatJetPFCand", "pfCandIdx")),
    ("cms_pfnano", ""): (24, lambda p: pfnano(p, "FatJet", "PFCands", "FatJetPFCands", weighted=True)),
    ("cms_pfnano", "Jet"): (64, lambda p: pfnano(p, "Jet", "PFCands", "JetPFCands")),
    ("cms_pfnano", "GenJetAK8"): (24, lambda p: pfnano(p, "GenJetAK8", "GenCands", "GenFatJetCands")),
    ("cms_pfnano_rntuple", ""): (24, lambda p: pfnano(p, "FatJet", "PFCands", "FatJetPFCands", weighted=True)),
    ("cms_pfcands_nolinks", ""): (6, whole_event),
    ("delphes_eflow", ""): (60, lambda p: delphes(p, "Jet", "EFlowTrack", "EFlowPhoton", "EFlowNeutralHadron")),
    ("delphes_pfcand_puppi", "JetPUPPIAK15"): (21, lambda p: delphes(p, "JetPUPPIAK15", "ParticleFlowCandidate")),
    ("delphes_pfcand_puppi", "JetPUPPIAK8"): (22, lambda p: delphes(p, "JetPUPPIAK8", "ParticleFlowCandidate")),
    ("delphes_pfcand_puppi", "GenJetAK8"): (23, lambda p: delphes(p, "GenJetAK8", "Particle")),
    ("edm4hep_ww", ""): (26, edm4hep),
    ("jetclass2", ""): (100, lambda p: jetclass(p, "part")),
    ("jetclass2", "genjet"): (100, lambda p: jetclass(p, "genpart")),
    ("alice_splittings", ""): (2, alice),
    ("edm4hep_cld", ""): (2, lambda p: edm4hep(p, "RefinedVertexJets", "PandoraPFOs")),
    ("edm4eic", "GeneratedJets"): (5, lambda p: edm4hep(p, "GeneratedJets", "GeneratedParticles", "constituents")),
    ("delphes_particles_only", ""): (110, delphes_final_state),
}
# No charges or kinds are extracted from these.
WITHOUT_KINDS = ("alice_splittings", "delphes_particles_only")


@pytest.mark.parametrize(("name", "collection"), GOOD)
def test_good_file(run, data, name, collection, capfd):
    count, extract = GOOD[name, collection]
    path = data / f"{name}.root"
    stored = extract(path)
    reader = Jets("LundJet", collection=collection)
    events = run(LundDeclusterer("Lund", reader), inputs=path)
    assert ak.count(events.LundJet.pt) == count
    assert ak.all(events.LundJet.status <= 1)
    # CMS's forward calorimeter puts particles on an exact grid, where rounding alone says which pair is closest.
    compared = abs(events.LundJet.eta) < (3 if name == "cms_pfnano" else 10)
    oracle.assert_same_planes(events.Lund[compared], oracle.fastjet_planes(stored)[compared])
    if name not in WITHOUT_KINDS:
        events = run(LundDeclusterer("Lund", Spra("Spra", reader)), inputs=path)
        oracle.assert_same_planes(events.Lund[compared], oracle.fastjet_planes(stored, rescaling="spra1")[compared])
    assert capfd.readouterr().err == ""


def test_the_jets_of_an_xaod(run, data):
    path, reader = data / "atlas_xaod.root", Jets("Default")
    stored = {
        reader: xaod_clusters(path, "AntiKt10LCTopoJets", "cal"),
        lundframe.TruthJets("Truth", reader): xaod_truth(path, "AntiKt10TruthJets"),
        Jets("Raw", collection="AntiKt4EMTopoJets"): xaod_clusters(path, "AntiKt4EMTopoJets", "raw"),
        Jets("Tracks", collection="AntiKt4PV0TrackJets"): xaod_tracks(path, "AntiKt4PV0TrackJets"),
    }
    events = run(*(LundDeclusterer(f"Lund{each.name}", each) for each in stored), inputs=path)
    for each, constituents in stored.items():
        oracle.assert_same_planes(events[f"Lund{each.name}"], oracle.fastjet_planes(constituents))
    assert events.Input.weight.tolist() == [1, -1, 1, 1, 1]


def test_a_preset_on_delphes_has_a_truth_level(command, data):
    command("run", "options/alice.py", "--input", data / "delphes_eflow.root")
    assert lundframe.read_metadata("alice.root").counts["Response.matched"] > 0


def test_inspect_finds_tracks_among_the_objects_of_a_private_ntuple(command, data):
    shown = command("inspect", data / "cms_treemaker.root").stdout.partition("# A starting option file")[2]
    assert all(text in shown for text in ("px='Tracks.fCoordinates.fX'", "cone_radius=0.8", "jet_pt='JetsAK8.fC"))


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("atlas_physlite_noconstituents", [], "PHYSLITE does not store them"),
        ("edm4hep_fcc_spring2021", [], "516 of 516 jets fail the closure"),
        (
            "delphes_pfcand_puppi",
            [],
            "choose from JetAK15, JetAK8, JetPUPPIAK15, JetPUPPIAK8 with --set LundJet.collection=NAME",
        ),
        ("delphes_pfcand_puppi", ["--set", "LundJet.collection=JetAK8"], "another collection, or it was not saved"),
    ],
)
def test_bad_file(fails, data, tmp_path, name, settings, cause):
    assert cause in fails("run", "options/lund.py", "--input", data / f"{name}.root", *settings)
    assert not list(tmp_path.iterdir())


def test_ids_that_were_never_filled_give_no_kinds(run, data):
    with pytest.raises(ConfigurationError, match="the input has only charges"):
        run(Spra("Spra", Jets("LundJet", closure_tolerance=0.1)), inputs=data / "edm4hep_fcc_spring2021.root")


@pytest.mark.parametrize("collection", ["PFCands", "GenCands"])
def test_a_pfnano_with_all_candidates_gives_whole_events(run, data, collection):
    events = run(Jets("Event", collection=collection), inputs=data / "cms_pfnano.root")
    assert events.Event.status.tolist() == [[0]] * 10


def test_jets_found_in_an_event_without_links_are_the_stored_ones(run, data):
    path = data / "cms_pfcands_nolinks.root"
    with uproot.open(path) as file:
        raw = file["Events/FatJet_pt"].array() * (1 - file["Events/FatJet_rawFactor"].array())
    np.testing.assert_allclose(
        ak.flatten(run(Jets("LundJet"), inputs=path).LundJet.pt), ak.flatten(ak.sort(raw, ascending=False)), rtol=0.01
    )


@pytest.mark.parametrize(
    ("name", "branches"),
    [
        (
            "cms_nano_v15",
            {
                "event": "event",
                "genWeight": "genWeight",
                "FatJet_pt": "FatJet_pt",
                "FatJet_nConstituents": "FatJet_nConstituents",
            },
        ),
        (
            "delphes_eflow",
            {"Event_Number": "Event/Event.Number", "Event_Weight": "Event/Event.Weight", "Jet_PT": "Jet/Jet.PT"},
        ),
        (
            "edm4hep_ww",
            {"EventHeader_eventNumber": "EventHeader/EventHeader.eventNumber", "Jet_momentum_x": "Jet/Jet.momentum.x"},
        ),
        ("jetclass2", {"jet_label": "jet_label", "part_isMuon": "part_isMuon"}),
    ],
)
@pytest.mark.parametrize("output_format", ["ttree", "rntuple"])
def test_identifiers_and_chosen_branches_are_copied(run, data, lund, name, branches, output_format):
    path = data / f"{name}.root"
    chosen = [
        source.rpartition("/")[2] for source in branches.values() if not source.lower().startswith(("event", "gen"))
    ]
    events = run(lund, inputs=path, copy=chosen, format=output_format, threads=2)
    with uproot.open(path) as file:
        tree = file[lundframe.read_metadata("out.root").jobs[0]["inputs"][0]["tree"]]
        for branch, source in branches.items():
            assert events[branch].tolist() == tree[source].array().tolist()


def test_the_main_job(command, data):
    done = command("run", "options/tag_w.py", "--input", data / "cms_nano_v15.root", "--output", "tagged.root")
    events = lundframe.read("tagged.root")
    assert len(events) == 200
    assert ak.sum(events.LundJet.status == 1) == 2
    assert "2 jets with no constituents" in done.stdout
    assert "photons" not in done.stdout
    assert lundframe.read_metadata("tagged.root").counts["LundJet.photons"] == 619
    assert ak.all((events.WTag.status < 2) == (events.LundJet.pt >= 200))


def test_the_counters_that_uproot_writes_are_no_collection(data):
    with uproot.open(data / "cms_nano_v15.root") as file:
        columns = frozenset(file["Events"].keys())
    assert "nFatJet_pt" in columns
    assert [collection.name for collection in recognize(columns).collections] == ["FatJet"]


def test_inspect(command, data):
    shown = command("inspect", data / "cms_pfnano.root").stdout
    for text in (
        "CMS PFNano",
        "Collection FatJet (large radius, default)",
        "median 1.000, from 0.997 to 1.001",
        "SPRA1",
    ):
        assert text in shown
    assert "PHYSLITE does not" in command("inspect", data / "atlas_physlite_noconstituents.root", status=2).stderr
