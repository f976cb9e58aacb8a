"""The reader judges every jet and every file, in a job and in a user's own event loop."""

import subprocess
import sys

import awkward as ak
import numpy as np
import pytest
import uproot

import lundframe
from lundframe import ConfigurationError, Jets, JetSelection, LundDeclusterer
from lundframe.backend import interpreter
from support import files

pytestmark = pytest.mark.filterwarnings("ignore:invalid value")  # the writers compute with NaN

GOOD, EMPTY, NOT_FINITE, BROKEN_LINK, SUSPECT_LINKS, WRONG_PT, WRONG_AXIS, TOO_WIDE, ABOVE_LIMIT, BELOW_FLOOR = range(
    10
)
ODD = 2  # the event that the tests spoil


@pytest.fixture(scope="module")
def dijets(jets):
    return jets[ak.num(jets) == 2][:12]


def edit(path, change, tree="Events"):
    """Rewrites a file after `change` has altered its branches, which it gets as lists."""
    with uproot.open(path) as file:
        branches = {key: branch.array().tolist() for key, branch in file[tree].items() if not key.startswith("n")}
    change(branches)
    return files.write_tree(path, branches, tree)


def scaled(jets, factor):
    return ak.with_field(ak.with_field(jets, jets.pt * factor, "pt"), jets.mass * factor, "mass")


def counts():
    return lundframe.read_metadata("out.root").counts


def assert_only_odd_event_is_marked(events, statuses):
    assert events.LundJet.status[ODD].tolist() == statuses
    assert ak.count_nonzero(events.LundJet.status) == np.count_nonzero(statuses)
    good = events.LundJet.status == GOOD
    for values in (ak.num(events.Lund, axis=2), events.LundJet.nConstituents, events.LundJet.axisPt):
        assert ak.all((values > 0) == good)


@pytest.mark.parametrize(
    ("branch", "change", "status", "counter"),
    [
        ("FatJet_pt", lambda pt: pt * 1.1, WRONG_PT, "wrong_pt"),
        ("FatJet_pt", lambda pt: pt / 1.1, WRONG_PT, "wrong_pt"),
        ("FatJet_pt", lambda pt: pt * 1.03, GOOD, "closure_low"),
        ("FatJet_pt", lambda pt: np.nan, NOT_FINITE, "not_finite"),
        ("FatJet_eta", lambda eta: eta + 0.2, WRONG_AXIS, "wrong_axis"),
        ("FatJet_phi", lambda phi: phi + 6, WRONG_AXIS, "wrong_axis"),
    ],
)
def test_a_jet_that_contradicts_the_stored_one(run, dijets, branch, change, status, counter):
    def spoil(branches):
        branches[branch][ODD][0] = change(branches[branch][ODD][0])
        branches["FatJet_phi"][0][0] += 2 * np.pi

    files.WRITERS["cms_pfnano"]("in.root", dijets)
    lund = LundDeclusterer("Lund", Jets("LundJet", write_closure=True))
    before = run(lund, inputs="in.root")
    events = run(lund, inputs=edit("in.root", spoil))
    assert_only_odd_event_is_marked(events, [status, GOOD])
    assert events.Lund.kt[ODD, 1].tolist() == before.Lund.kt[ODD, 1].tolist()
    assert counts()[f"LundJet.{counter}"] == 1
    closure = np.nan_to_num(1 / change(1.0)) if branch == "FatJet_pt" else 1
    assert events.LundJet.closure[ODD, 0] == pytest.approx(closure, rel=1e-5)


def test_a_jet_above_the_limit_among_good_ones(run, lund, dijets):
    factors = np.where(np.arange(len(dijets)) == ODD, 1000, 1)
    files.sample("in.root", scaled(dijets, factors))
    assert_only_odd_event_is_marked(run(lund, inputs="in.root"), [ABOVE_LIMIT] * 2)


def test_new_corrections_reject_no_jet_and_give_the_pt_that_cuts_see(run, dijets):
    files.WRITERS["cms_pfnano"]("in.root", dijets)
    corrected = lundframe.Define("corrected", "FatJet_pt * (event == 1002 ? 1.2 : 1.01)")
    jets = Jets("LundJet", jet_pt="corrected", calibrated=True)
    events = run(corrected, JetSelection("Hard", lundframe.Spra("Spra", jets), pt_min=4300), inputs="in.root")
    assert ak.all(events.LundJet.status == GOOD)
    assert ak.almost_equal(events.LundJet.axisPt, events.corrected, rtol=1e-6, dtype_exact=False)
    assert events.Hard.axisPt.tolist() == events.LundJet.axisPt[events.LundJet.axisPt >= 4300].tolist()
    assert 0 < ak.count(events.Hard.pt) < ak.count(events.LundJet.pt)


def test_tracks_with_the_pt_of_the_full_jet_lose_no_jet(run, jets):
    tracks = jets[jets.charge != 0]
    stored = np.hypot(ak.sum(files.momenta(jets).px, axis=-1), ak.sum(files.momenta(jets).py, axis=-1))
    files.write_tree("in.root", {"p": ak.flatten(tracks, axis=2), "size": ak.num(tracks, axis=2), "pt": stored})
    columns = {"pt": "p_pt", "eta": "p_eta", "phi": "p_phi", "counts": "size", "jet_pt": "pt"}
    events = run(Jets("LundJet", **columns, closure_tolerance=0.6, write_closure=True), inputs="in.root")
    assert ak.min(events.LundJet.closure) < 0.15
    assert events.LundJet.nConstituents.tolist() == ak.num(tracks, axis=2).tolist()


LINKS = {
    "jet_index": {"jet_index": "owner"},
    "table": {"jet_index": "owner", "particle_index": "index"},
    "counts": {"counts": "size"},
    "counted_list": {"counts": "size", "particle_index": "index"},
    "ranges": {"begin": "begin", "end": "end"},
}


def write_twins(removed, events=(ODD,)):
    """Writes events of three jets that are alike, so that only their links can show a mistake."""
    event = {
        "p_pt": [100.0] * 6,
        "p_angle": [0.0, 0.1] * 3,
        "owner": [0, 0, 1, 1, 2, 2],
        "index": list(range(6)),
        "size": [2] * 3,
        "begin": [0, 2, 4],
        "end": [2, 4, 6],
        "jet_pt": [200.0] * 3,
    }
    branches = {key: [value[int(key in removed and i in events) :] for i in range(5)] for key, value in event.items()}
    return files.write_tree("in.root", branches)


def twins(link):
    return LundDeclusterer(
        "Lund", Jets("LundJet", pt="p_pt", eta="p_angle", phi="p_angle", jet_pt="jet_pt", **LINKS[link])
    )


@pytest.mark.parametrize("link", LINKS)
def test_a_jet_removed_with_its_links_left_marks_the_event(run, link):
    events = run(twins(link), inputs=write_twins(["jet_pt"]))
    assert_only_odd_event_is_marked(events, [SUSPECT_LINKS] * (2 if "jet_index" in LINKS[link] else 3))
    assert counts()["LundJet.bad_link_events"] == 1


@pytest.mark.parametrize("link", LINKS)
def test_a_particle_removed_with_its_links_left_marks_the_event(run, link):
    events = run(twins(link), inputs=write_twins(["p_pt", "p_angle"]))
    assert_only_odd_event_is_marked(events, [SUSPECT_LINKS, SUSPECT_LINKS, BROKEN_LINK])


@pytest.mark.parametrize(("link", "removed"), [("table", ["owner"]), ("counted_list", ["size", "jet_pt"])])
def test_links_that_are_left_over_mark_the_event(run, link, removed):
    events = run(twins(link), inputs=write_twins(removed))
    assert set(events.LundJet.status[ODD].tolist()) == {SUSPECT_LINKS}


def test_a_file_with_stray_links_in_most_events_is_refused(run):
    with pytest.raises(ConfigurationError, match="8 of 11 jets are in events with a link"):
        run(twins("table"), inputs=write_twins(["jet_pt"], events=range(4)))


def test_particles_that_are_no_jet(run, dijets):
    def write(events):
        spoilt = np.isin(np.arange(len(dijets)), events)
        around = ak.zip({"pt": ak.ones_like(dijets.pt) * 20, "phi": ak.where(spoilt, dijets.pt * 1000, dijets.phi)})
        files.write_tree("in.root", {"p": ak.flatten(around, axis=2), "size": ak.num(dijets, axis=2)})

    columns = {"pt": "p_pt", "eta": "eta", "phi": "p_phi"}
    chain = [lundframe.Define("eta", "0 * p_pt"), LundDeclusterer("Lund", Jets("LundJet", **columns, counts="size"))]
    write([ODD])
    assert_only_odd_event_is_marked(run(*chain, inputs="in.root"), [TOO_WIDE] * 2)
    write(range(12))
    with pytest.raises(ConfigurationError, match="jets are no jets"):
        run(*chain, inputs="in.root")
    assert ak.all(run(chain[0], Jets("Event", **columns), inputs="in.root").Event.status == GOOD)


@pytest.mark.parametrize(("pt", "eta", "stored"), [(10.0, 1.0, {}), (500.0, 0.0, {"jet_pt": "jet_pt"})])
def test_wide_jets_that_are_real(run, pt, eta, stored):
    """One is a hemisphere of an e+e- collision, and the other has a stored pt that confirms it."""
    particles = ak.zip({"pt": [[pt, pt]], "eta": [[eta, eta]], "phi": [[-1.2, 1.2]], "jet": [[0, 0]]})
    files.write_tree("in.root", {"p": particles, "jet_pt": [[2 * pt * np.cos(1.2)]]})
    jets = Jets("LundJet", pt="p_pt", eta="p_eta", phi="p_phi", jet_index="p_jet", **stored)
    assert run(jets, inputs="in.root").LundJet.status.tolist() == [[GOOD]]


def test_cones_say_why_their_event_could_not_be_read(run):
    particles = ak.zip({"pt": [[5.0, 6.0]], "angle": [[0.0, 0.1]], "odd": [[0.0, np.nan]]})
    files.write_tree("in.root", {"p": particles})
    event, jets = (
        Jets(name, pt="p_pt", eta=eta, phi="p_angle") for name, eta in (("All", "p_odd"), ("Jet", "p_angle"))
    )
    assert run(lundframe.ConeConstituents("Cone", event, jets), inputs="in.root").Cone.status.tolist() == [[NOT_FINITE]]


SPOILT = {
    "mev": (lambda jets: scaled(jets, 1000), "if the file is in MeV"),
    "nan": (lambda jets: ak.with_field(jets, jets.eta * np.nan, "eta"), "not finite"),
}


@pytest.mark.parametrize("fault", SPOILT)
def test_a_tiny_file_in_the_wrong_unit_or_full_of_nan_is_refused(run, dijets, fault):
    spoil, message = SPOILT[fault]
    files.sample("in.root", spoil(dijets[:1, :1]))
    with pytest.raises(ConfigurationError, match=f"1 of 1 jets .*{message}"):
        run(Jets("LundJet"), inputs="in.root")


@pytest.mark.parametrize(
    ("branch", "values", "status"),
    [("Jet_nConstituents", [0, 0], EMPTY), ("Jet_pt", [10.0, 10.0], WRONG_PT), ("Jet_eta", [9.0, 9.0], WRONG_AXIS)],
)
def test_a_tiny_file_of_outliers_runs(run, dijets, branch, values, status):
    files.sample("in.root", dijets[:1])
    edit("in.root", lambda branches: branches.update({branch: [values]}))
    assert run(Jets("LundJet"), inputs="in.root").LundJet.status.tolist() == [[status] * 2]


@pytest.mark.parametrize("scale", [1, 0.01])
def test_gev_after_mev_is_refused(run, jets, scale):
    files.lhcb("mev.root", scaled(jets, scale))
    files.lhcb("gev.root", scaled(jets[:30], scale / 1000))
    assert ak.all(run(Jets("LundJet"), inputs="mev.root").LundJet.status == GOOD)
    with pytest.raises(ConfigurationError, match=r"gev\.root.*too soft to be in MeV"):
        run(Jets("LundJet"), inputs=["mev.root", "gev.root"])


def test_ids_that_only_the_first_file_has_filled_are_refused(run, jets):
    def unfill(branches):
        branches["ReconstructedParticles.type"] = [[0] * len(ids) for ids in branches["ReconstructedParticles.type"]]

    for path in ("filled.root", "unfilled.root"):
        files.WRITERS["edm4hep_old"](path, jets[:30])
    with pytest.raises(ConfigurationError, match=r"unfilled\.root.*was never filled"):
        run(Jets("LundJet"), inputs=["filled.root", edit("unfilled.root", unfill, "events")])


def test_whole_events_of_a_sample_that_has_only_jets_are_refused(run, dijets):
    with pytest.raises(ConfigurationError, match="events have no particle outside the stored jets"):
        run(Jets("Event", whole_event=True))
    files.sample("in.root", dijets, whole_events=True)
    assert ak.all(run(Jets("Event", whole_event=True), inputs="in.root").Event.status == GOOD)


@pytest.mark.parametrize("kind", ["detector", "truth", "no links"])
def test_whole_events_of_a_pfnano_that_has_only_linked_candidates_are_refused(run, dijets, kind):
    def convert(branches):
        for key in list(branches):
            if kind == "truth":
                renamed = key.replace("FatJetPFCands", "GenFatJetCands").replace("PFCands_", "GenCands_")
                branches[renamed.replace("FatJet_", "GenJetAK8_")] = branches.pop(key)
            elif kind == "no links" and key.startswith("FatJetPFCands"):
                del branches[key]
        branches["FatJet_nConstituents"] = ak.num(dijets, axis=2)

    def drop_unlinked(branches):
        for key, events in branches.items():
            if key.startswith(("PFCands_", "GenCands_")):
                branches[key] = [values[1:] for values in events]
            elif key.endswith("_pFCandsIdx"):
                branches[key] = ak.Array(events) - 1

    files.WRITERS["cms_pfnano"]("in.root", dijets)
    reader = Jets("Event", whole_event=kind != "no links")
    assert ak.all(run(reader, inputs=edit("in.root", convert)).Event.status == GOOD)
    with pytest.raises(ConfigurationError, match="12 of 12 events have no particle outside the stored jets"):
        run(reader, inputs=edit("in.root", drop_unlinked))


def applied(paths, condition=None):
    frame = interpreter.root().RDataFrame("Events", interpreter.strings(paths))
    return Jets("LundJet").apply(frame.Filter(condition) if condition else frame)


@pytest.mark.parametrize(
    ("paths", "condition"),
    [
        (["good.root", "tiny.root"], None),
        (["tiny.root", "good.root"], "event != 1001"),
        (["good.root", "large.root"], "event != 1001"),
    ],
)
@pytest.mark.parametrize("fault", SPOILT)
def test_apply_judges_every_file(jets, dijets, paths, condition, fault):
    spoil, message = SPOILT[fault]
    files.sample("good.root", ak.concatenate([jets] * 3))
    files.sample("tiny.root", spoil(dijets[:2]))
    files.sample("large.root", spoil(dijets))
    with pytest.raises(Exception, match=rf"(tiny|large)\.root.*{message}"):
        applied(paths, condition).Sum("LundJet_pt").GetValue()


def test_apply_warns_of_a_last_file_whose_few_jets_fail_behind_a_filter(dijets, capfd):
    files.sample("good.root", dijets)
    files.sample("tiny.root", scaled(dijets[:2], 1000))
    assert applied(["good.root", "tiny.root"], "event != 1001").Sum("LundJet_status").GetValue() == 2 * ABOVE_LIMIT
    [warning] = capfd.readouterr().err.splitlines()
    assert "tiny.root" in warning
    assert "2 of 2 jets are above" in warning


def test_apply_is_not_misled_by_outliers_that_come_first_or_by_a_second_loop(dijets):
    def spoil(events):
        return lambda branches: branches.update(Jet_pt=[[10.0, 10.0]] * events + branches["Jet_pt"][events:])

    files.sample("large.root", dijets)
    files.sample("tiny.root", dijets[:1])
    node = applied([edit("large.root", spoil(4)), edit("tiny.root", spoil(1))])
    for _ in range(2):
        assert node.Sum("LundJet_status").GetValue() == 10 * WRONG_PT


def test_apply_judges_every_file_on_several_threads_and_of_an_rntuple(jets, dijets):
    files.sample("good.root", ak.concatenate([jets] * 10))
    files.sample("tiny.root", scaled(dijets[:2], 1000))
    code = """
from lundframe import Jets
import ROOT
options = ROOT.RDF.RSnapshotOptions()
options.fOutputFormat = ROOT.RDF.ESnapshotOutputFormat.kRNTuple
for name in ("good", "tiny"):
    ROOT.RDataFrame("Events", f"{name}.root").Snapshot("Events", f"{name}_rntuple.root", "", options)
for threads, suffix in ((False, "_rntuple"), (True, "_rntuple"), (True, "")):
    if threads:
        ROOT.EnableImplicitMT(2)
    frame = ROOT.RDataFrame("Events", [f"good{suffix}.root", f"tiny{suffix}.root"])
    try:
        print(Jets("LundJet").apply(frame).Sum["ROOT::RVecF"]("LundJet_pt").GetValue())
    except Exception as error:
        print("tiny" in str(error) and "4 of 4 jets are above" in str(error))
"""
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "True\n" * 3
    )
