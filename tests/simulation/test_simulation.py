import os
import shutil
import subprocess
import time
from functools import partial
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
import uproot

import lundframe
from lundframe.files.samples import sample_of
from lundframe.measurement import read_measured, read_response
from lundframe.simulation.sample import Sample
from support import files

pytestmark = pytest.mark.skipif(
    not (os.environ.get("LUNDFRAME_MANAGED") or shutil.which("DelphesHepMC3")), reason="this environment has no Delphes"
)


IN_SMALL_PIECES = """
import sys
from lundframe.commands import cli
from lundframe.simulation import sample
sample.JETS_PER_PIECE = 500
sample.PILEUP_SETTINGS = ["Beams:eCM = 14000", "SoftQCD:nonDiffractive = on"]  # diffraction takes 20 s to set up
sys.exit(cli.command())
"""


def words(checkout, arguments, small_pieces):
    python = ["python3", checkout / "scripts" / "environment.py", "--with", "simulation", "-c", IN_SMALL_PIECES]
    return [*(python if small_pieces else [checkout / "scripts" / "lundframe"]), "simulate", *map(str, arguments)]


@pytest.fixture
def simulate(checkout):
    def simulate(*arguments, status=0, small_pieces=False):
        done = subprocess.run(
            words(checkout, arguments, small_pieces),
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return events("simulated.root") if status == 0 else done.stderr

    return simulate


def events(path):
    with uproot.open(path) as file:
        return file["Events"].arrays()


def test_it_remakes_the_shipped_sample(simulate):
    made = simulate("ww", "--jets", 20, "--seed", 22)
    made = made[made.nJet + made.nGenJet > 0]  # the shipped sample has no jets in the margin
    shipped = events(files.SAMPLE)
    shipped = shipped[shipped.run == 22][: len(made)]
    assert made.GenParticle_pdgId.tolist() == shipped.GenParticle_pdgId.tolist()
    np.testing.assert_allclose(ak.flatten(made.Particle_pt), ak.flatten(shipped.Particle_pt), rtol=1e-5)


@pytest.mark.parametrize(
    ("process", "level", "ids"),
    [("top", "particle", {6}), ("quark", "parton", {1, 2, 3, 4, 5}), ("gluon", "particle", {21})],
)
def test_processes_and_levels(simulate, process, level, ids):
    made = simulate(process, "--jets", 20, "--level", level, "--pt-min", 500)
    assert ak.all(made.Jet_pt >= 500)
    assert ak.count(made.Jet_pt) >= 20
    assert {0} | ids >= set(abs(ak.flatten(made.Jet_partonId)).tolist()) != {0}
    assert ak.any(made.Particle_pdgId == 21) == (level == "parton")
    assert "GenJet_pt" not in made.fields
    assert ak.all(made.nQuark == {"top": 6, "quark": 2, "gluon": 0}[process])


def test_resonances_of_flat_mass_have_their_quarks_in_the_jets(simulate):
    made = simulate("flat_mass", "--jets", 300, "--level", "parton", "--pt-min", 700, "--bias", 4)
    pt, eta, phi, ids = (np.asarray(made[f"Quark_{name}"]).reshape(-1, 2) for name in ("pt", "eta", "phi", "pdgId"))
    masses = np.sqrt(2 * pt.prod(1) * (np.cosh(eta[:, 0] - eta[:, 1]) - np.cos(phi[:, 0] - phi[:, 1])))
    charges = (np.sign(ids) * np.where(ids % 2, -1, 2)).sum(1) // 3
    assert not charges.reshape(-1, 2).sum(1).any()
    assert np.bincount(charges + 1) / len(charges) == pytest.approx([0.25, 0.5, 0.25], abs=0.1)
    assert 12 < masses.min() < masses.max() < 251
    assert np.histogram(masses, 4, (15, 250))[0] / len(masses) == pytest.approx(0.25, abs=0.08)
    quark, jet = ak.unzip(ak.cartesian([made.Quark_eta, made.Jet_eta], nested=True))
    assert np.median(ak.flatten(ak.min(abs(quark - jet), axis=-1), axis=None)) < 0.1
    hardest = np.asarray(ak.max(made.LooseJet_pt, axis=1))
    assert np.polyfit(np.log(hardest), np.log(np.asarray(made.genWeight)), 1)[0] == pytest.approx(-4, abs=0.6)


def test_variations_move_jets_across_the_cut_both_ways(simulate, run):
    made = simulate("dijet", "--jets", 40, "--pt-min", 500.5)
    jets, event = lundframe.Jets("LundJet"), ("Input_weight", "Input_seed")
    levels = [lundframe.LundDeclusterer(f"Of{j.name}", j) for j in (jets, lundframe.TruthJets("Gen", jets))]
    scales = {"Up": 1.1, "Down": 0.9}
    variations = [lundframe.JetVariation(name, jets, "Input_seed", jet_scale=scale) for name, scale in scales.items()]
    bins = {"pt_edges": [500.5, 7000], "edges": [0, 6], "angle_edges": [0, 4]}
    counting = (
        lundframe.LundDensity("Seen", levels[0], *event, **bins),
        lundframe.LundResponse("Both", *levels, *event, **bins),
    )
    run(*variations, *counting, inputs="simulated.root")

    found = {name: read_measured("out.root", name).yields.jets.sum() for name in ("Down", "", "Up")}
    for name, scale in scales.items():
        assert found[name] == pytest.approx(ak.sum(made.genWeight * (made.LooseJet_pt * scale >= 500.5)))
    assert found["Down"] < found[""] == pytest.approx(ak.sum(made.genWeight * made.nJet))
    assert found[""] < found["Up"]
    response = read_response("out.root")
    assert response.variations["Up"].jets.efficiency > response.nominal.jets.efficiency

    # A chain that makes no cut of its own gets the jets above --pt-min alone.
    assert ak.num(run(jets, inputs="simulated.root").LundJet).tolist() == made.nJet.tolist()
    unbinned = lundframe.LundDensity("All", levels[0], *event, folder="all")
    with pytest.raises(lundframe.ConfigurationError, match=r'"All" would count the jets below 500\.5 GeV'):
        run(*variations, *counting, unbinned, inputs="simulated.root")
    jets.charge = jets.pdg_id = ""
    tracks = lundframe.ParticleSelection("Tracks", jets, charged_only=True)
    with pytest.raises(lundframe.ConfigurationError, match="charge"):
        run(*variations, *counting, tracks, inputs="simulated.root")
    jets.jet_pt = "GenJet_pt"
    with pytest.raises(lundframe.ConfigurationError, match="jet_pt is set, but the variations need the jets below"):
        run(*variations, *counting, inputs="simulated.root")


def test_jet_finding_on_whole_events_gives_the_stored_jets(simulate, run):
    made = simulate("dijet", "--jets", 20, "--whole-events", "--algorithm", "antikt", "--radius", 0.6)
    found = run(
        lundframe.JetFinder("Found", lundframe.Jets("Event", collection="Particle"), radius=0.6, pt_min=2000),
        inputs="simulated.root",
    )
    assert not ak.any(made.nMarginParticle)
    np.testing.assert_allclose(ak.flatten(found.Found.pt), ak.flatten(made.Jet_pt), rtol=1e-6)


def test_pileup_is_marked_and_weighted(simulate, run):
    made = simulate("ww", "--jets", 6, "--pt-min", 500, "--pileup", 30, "--whole-events", small_pieces=True)
    weight, marked, neutral = made.Particle_puppiWeight, made.Particle_fromPileup, made.Particle_charge == 0
    assert ak.sum(marked) > 2 * ak.sum(~marked & ~neutral)
    assert ak.all(abs(weight - ~marked)[~neutral] < 1e-5)
    assert 0.05 < ak.mean(weight[neutral & (abs(made.Particle_eta) < 1.5)]) < 0.6
    read = run(lundframe.Jets("Puppi"), lundframe.Jets("Event", whole_event=True), inputs="simulated.root")
    np.testing.assert_allclose(ak.flatten(read.Puppi.pt), ak.flatten(made.Jet_pt), rtol=1e-5)
    assert read.Event.nConstituents[:, 0].tolist() == made.nParticle.tolist()


def test_heavy_ion_events_are_central_and_unweighted(simulate):
    quick = ("--pythia", "PartonLevel:MPI = off", "--pythia", "Diffraction:mMinPert = 100000")
    made = simulate("heavy_ion", "--events", 1, "--level", "particle", "--impact-max", 2, *quick)
    assert made.genWeight.tolist() == [1]
    assert ak.all((made.nParticle > 5000) & (made.nJet == 0))
    assert 4.9 < ak.max(abs(made.Particle_eta)) < 5


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"process": "minbias", "jets": 5}, "the size of a minbias sample is --events"),
        ({"process": "ww", "events": 5}, "the size of a ww sample is --jets"),
        ({"process": "ww", "pileup": 60, "level": "particle"}, "--pileup needs a hard process at --level detector"),
        ({"process": "ww", "pileup": -1}, "--pileup is -1, but must be from 0 to 1000"),
        ({"process": "minbias", "impact_max": 3}, "--impact-max is for heavy_ion"),
    ],
)
def test_options_that_do_not_fit_the_process_are_refused(settings, message):
    with pytest.raises(lundframe.ConfigurationError, match=message):
        Sample(**settings)


def test_pieces_are_resumed_and_do_not_depend_on_the_threads(simulate, checkout):
    simulate = partial(simulate, small_pieces=True)
    arguments = [
        "dijet",
        "--jets",
        950,
        "--level",
        "parton",
        "--pythia",
        "PartonLevel:ISR = off",
        "--pythia",
        "PartonLevel:FSR = off",
    ]
    whole = simulate(*arguments, "--threads", 2)
    assert set(whole.luminosityBlock.tolist()) == {0, 1}
    assert (
        whole.Jet_pt[whole.luminosityBlock == 0][:20].tolist() != whole.Jet_pt[whole.luminosityBlock == 1][:20].tolist()
    )

    job = lundframe.Job(chain=[lundframe.Jets("LundJet")], samples=[lundframe.Sample("dijet", "simulated.root")])
    # Pythia gives 0.13 pb for hard processes above 2 TeV, and half as much again above the 1.9 TeV that are generated.
    assert sample_of(job.run().output / "dijet.root").cross_section == pytest.approx(0.13, rel=0.2)

    os.remove("simulated.root")
    pieces = Path("simulated.root.pieces")
    with subprocess.Popen(words(checkout, arguments, small_pieces=True)) as process:
        while not (pieces / "piece0").exists():
            assert process.poll() is None
            time.sleep(0.002)
        process.kill()
    assert not Path("simulated.root").exists()
    assert "another sample" in simulate(*arguments, "--seed", 2, status=2)

    # A piece that was made again would replace this marked one.
    with uproot.update(pieces / "piece0") as file:
        file["mark"] = np.histogram([1])
    assert simulate(*arguments).tolist() == whole.tolist()
    with uproot.open("simulated.root") as file:
        assert "mark" in file
    assert not pieces.exists()


def test_a_wrong_setting_is_named_and_blocks_no_later_run(simulate):
    assert "No:such = on" in simulate("dijet", "--pythia", "No:such = on", status=2)
    assert ak.count_nonzero(simulate("dijet", "--jets", 1, "--level", "parton").nJet) == 1
