"""Embedding and the treatments of backgrounds, in jobs."""

import os
import pickle

import awkward as ak
import numpy as np
import pytest
import uproot

import lundframe
from lundframe import (
    AreaDeclusterer,
    AreaSubtractor,
    BackgroundDensity,
    ConfigurationError,
    Constituents,
    ConstituentSubtractor,
    Embedding,
    JetAreas,
    JetFinder,
    Jets,
    JetSelection,
    JetVariation,
    LundDeclusterer,
    LundResponse,
    PileupTrackRemover,
    SoftDrop,
    SoftKiller,
)
from lundframe.measurement import read_response
from support import files

EVENTS, COLLISIONS, PILEUP = 40, 20, 30
COLUMNS = {"pt": "p_pt", "eta": "p_eta", "phi": "p_phi", "mass": "p_mass", "pdg_id": "p_pdgId"}


def soft(random, counts):
    size = sum(counts)
    fields = {
        "pt": random.exponential(0.6, size) + 0.05,
        "eta": random.uniform(-4.5, 4.5, size),
        "phi": random.uniform(-np.pi, np.pi, size),
        "mass": np.full(size, 0.14),
        "pdgId": random.choice([211, 22], size),
    }
    return ak.unflatten(ak.zip(fields | {"charge": 1 * (fields["pdgId"] == 211)}), counts)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Events of two back-to-back two-prong jets, of which the first is empty and the second damaged, and collisions."""
    folder, random = tmp_path_factory.mktemp("backgrounds"), np.random.default_rng(1)
    signal = soft(random, [44] * EVENTS).tolist()
    for event in signal:
        for particle, (pt, eta, phi) in zip(
            event, [(200, 0, 3), (100, 0.3, 3.1), (180, -1, -0.1), (120, -1.2, 0.1)], strict=False
        ):
            particle.update(pt=pt, eta=eta, phi=phi)
    signal[0], signal[1][9]["pt"] = [], np.nan
    signal = ak.Array(signal)
    signal["vertex"] = ak.values_astype(ak.local_index(signal) // 10, np.uint8)
    files.write_tree(folder / "signal.root", {"p": signal, "event": np.arange(EVENTS)})
    for name, rows in {"first": [*range(25), 7], "second": range(25, EVENTS)}.items():
        numbers = np.array(rows) + EVENTS * (np.arange(len(rows)) == 25)  # a filter drops the repeated event
        files.write_tree(folder / f"{name}.root", {"p": signal[list(rows)], "event": numbers})
    collisions = soft(random, random.integers(50, 150, COLLISIONS))
    files.write_tree(folder / "minbias.root", {"Particle": collisions, "w": 1.0 * (np.arange(COLLISIONS) == 7)})
    return folder, signal, collisions


def chain(folder, event):
    minbias = str(folder / "minbias.root")
    busy = Embedding("Busy", event, "event", file=minbias, events=PILEUP, poisson=True)
    rho = BackgroundDensity("Rho", busy)
    found = {"algorithm": "cambridge", "radius": 0.7, "pt_min": 150}
    raw = JetFinder("Raw", busy, **found)
    areas = JetAreas("Areas", raw, busy)
    prongs = AreaDeclusterer("Prongs", JetSelection("Kept", AreaSubtractor("Area", areas, rho), pt_min=200), rho)
    truth = LundDeclusterer("Truth", JetFinder("True", event, **found))
    one = Embedding("One", event, "event", file=minbias, event_weight="w", rotate=False, tracker_eta_max=2.5)
    return [
        BackgroundDensity("KtRho", busy, method="kt"),
        JetFinder("Killed", SoftKiller("Killer", busy, spacing=0.45), **found),
        JetFinder("Whole", ConstituentSubtractor("Iterated", busy, rho, distances=[0.15, 0.2]), **found),
        ConstituentSubtractor("InJets", areas, rho, masses="subtracted"),
        AreaSubtractor("Subjets", lundframe.ExclusiveSubjets("Halves", areas), rho),
        LundDeclusterer("Plain", raw),
        AreaDeclusterer("Measured", areas, rho, subtract=False),
        SoftDrop("Groomed", prongs, z_cut=0),
        LundResponse("Response", prongs, truth, "Input_weight", "Input_seed", pt_edges=[200, 400]),
        Constituents("Overlaid", one),
        Constituents("Primary", PileupTrackRemover("Tracks", event, "p_vertex", pileup_marks=[2, 3])),
        JetVariation("Up", areas, "event", particle_scale=1.1),
        JetVariation("Lossy", busy, "event", tracking_efficiency=0.5),
    ]


@pytest.fixture(scope="module")
def out(made):
    folder = made[0]
    job = lundframe.Job(
        chain=[lundframe.Filter("Once", f"event < {EVENTS}"), *chain(folder, Jets("Event", **COLUMNS))],
        inputs=[folder / "first.root", folder / "second.root"],
        output=folder / "out.root",
        threads=2,
        event_id=["event"],
    )
    return lundframe.read(job.run().output)


def test_the_densities_are_those_that_were_embedded(made, out):
    area = 9 * 2 * np.pi
    expected = (PILEUP * ak.sum(made[2].pt) / COLLISIONS + 40 * 0.65) / area
    assert ak.mean(out.Rho.rho[2:]) == pytest.approx(expected, rel=0.1)
    assert ak.mean(out.KtRho.rho[2:] / out.Rho.rho[2:]) == pytest.approx(1, abs=0.04)
    assert ak.std(out.Rho.rho[2:]) / expected == pytest.approx(PILEUP**-0.5, rel=0.35)
    assert ak.all((out.Rho.rhoM[2:] > 0) & (out.Killer.ptCut[2:] > 1))


@pytest.mark.parametrize("name", ["Area", "Killed", "Whole", "InJets", "Groomed"])
def test_each_method_brings_back_the_pt_of_the_jets(out, name):
    true, raw, corrected = (ak.mean(out[each].pt[2:]) for each in ("True", "Raw", name))
    assert ak.all(ak.num(out[name][2:]) == 2)
    assert raw - true > 35
    assert corrected == pytest.approx(true, abs=9)


def test_arrays_give_the_same(made, out):
    folder, signal, _ = made
    steps = [step for step in chain(folder, Jets("Event", whole_event=True)) if step.name != "Response"]
    particles = signal[["pt", "eta", "phi", "mass", "pdgId"]]
    found = lundframe.compute(particles, steps, event=np.arange(EVENTS), p_vertex=signal.vertex)
    for name in set(found.fields) - {"Input"}:
        assert found[name].tolist() == out[name].tolist(), name
    assert {"KtRho", "Killer", "Iterated", "InJets", "Area", "Prongs", "Tracks"} < set(found.fields)


def test_cuts_see_the_subtracted_pt(out):
    assert out.Kept.axisPt[2:].tolist() == out.Area.pt[2:].tolist()


@pytest.mark.parametrize("varied", ["Raw", "Area"])
def test_a_factor_on_the_axes_outlasts_every_subtraction(made, varied):
    busy = Embedding("Busy", Jets("Event", whole_event=True), "event", file=made[0] / "minbias.root", events=PILEUP)
    rho, raw = BackgroundDensity("Rho", busy), JetFinder("Raw", busy, pt_min=150)
    area = AreaSubtractor("Area", JetAreas("Areas", raw, busy), rho)
    later = [ConstituentSubtractor("InJets", area, rho), SoftDrop("Groomed", AreaDeclusterer("Prongs", area, rho))]
    steps = [JetSelection(f"After{jets.name}", jets) for jets in (area, *later)]
    up = JetVariation("Up", raw if varied == "Raw" else area, "event", jet_scale=1.05)
    particles = made[1][2:6][["pt", "eta", "phi", "mass", "pdgId"]]
    nominal, shifted = (
        lundframe.compute(particles, [up, *steps], variation=name, event=np.arange(4)) for name in ("", "Up")
    )
    np.testing.assert_allclose(ak.ravel(nominal.AfterInJets.axisPt), ak.ravel(nominal.InJets.pt), rtol=1e-6)
    np.testing.assert_allclose(ak.ravel(nominal.AfterGroomed.axisPt), ak.ravel(nominal.Area.pt), rtol=1e-6)
    for step in steps:
        assert ak.ravel(shifted[step.name].axisPt / nominal[step.name].axisPt).tolist() == pytest.approx([1.05] * 8)


def test_ghosts_leave_the_emissions_alone(out):
    for field in ("delta", "kt", "mass"):
        np.testing.assert_allclose(*(ak.ravel(out[name][field]) for name in ("Measured", "Plain")), rtol=1e-5)
    first = out.Measured[2:, :, 0]
    assert ak.all((first.softArea + first.hardArea <= out.Areas.area[2:] + 1e-5) & (first.hardArea > 0))


def test_subjets_share_the_area_of_their_jet(out):
    np.testing.assert_allclose(ak.sum(out.Subjets.area, axis=1)[2:], ak.sum(out.Areas.area, axis=1)[2:], rtol=1e-5)
    assert ak.mean(out.Halves.pt[2:, :]) - 15 > ak.mean(out.Subjets.pt[2:, :]) == pytest.approx(150, abs=5)


def test_a_response_is_filled_with_its_variations(made, out):
    response = read_response(made[0] / "out.root")
    assert response.nominal.jets.efficiency == pytest.approx(1)
    assert set(response.variations) == {"Up", "Lossy"}
    assert response.variations["Lossy"].jets.efficiency < 0.9


def test_a_damaged_event_says_so_at_every_step(out):
    assert out.Raw.status[0].tolist() == []
    for name in ("Busy", "Killer", "Iterated", "Whole", "Areas", "Area", "InJets"):
        assert out[name].status[1].tolist() == [2], name


def test_the_background_is_drawn_by_weight_and_told_from_the_signal(made, out):
    _, signal, collisions = made
    drawn = collisions[7][(collisions[7].charge == 0) | (abs(collisions[7].eta) >= 2.5)]
    [particles] = out.Overlaid[5]
    assert particles["index"].tolist() == [*range(44), *range(-1, -1 - len(drawn), -1)]
    np.testing.assert_allclose(particles.phi, ak.concatenate([signal[5].phi, drawn.phi]), rtol=1e-6)


def test_marked_tracks_are_removed(made, out):
    signal = made[1][2:]
    kept = ak.local_index(signal)[(signal.charge == 0) | (signal.vertex < 2) | (signal.vertex > 3)]
    assert out.Primary["index"][2:, 0].tolist() == kept.tolist()


def test_an_event_gets_the_same_background_wherever_it_stands(made, out, run):
    _, signal, collisions = made
    files.write_tree("reversed.root", {"p": signal[::-1], "event": np.arange(EVENTS)[::-1]})
    with uproot.recreate("other.root") as file:
        file.mkrntuple("other", {"pt": 1000 * collisions.pt, "eta": collisions.eta, "phi": collisions.phi})
    names = {"pt": "pt", "eta": "eta", "phi": "phi", "mass": "", "charge": "", "pdg_id": "", "unit": "MeV"}
    event = Jets("Event", **COLUMNS)
    busy = Embedding("Busy", event, "event", file="other.root", tree="other", events=PILEUP, poisson=True, **names)
    packed = pickle.dumps(busy)  # as for a batch job, whose node does not see the file
    os.remove("other.root")
    again = run(pickle.loads(packed), inputs="reversed.root").Busy[::-1]
    assert again.nConstituents.tolist() == out.Busy.nConstituents.tolist()
    np.testing.assert_allclose(ak.ravel(again.pt), ak.ravel(out.Busy.pt), rtol=1e-5)


def test_the_density_and_the_areas_are_those_that_cms_stored(data, run):
    candidates, puppi = Jets("Candidates", whole_event=True, weight=""), Jets("Puppi", whole_event=True)
    found = run(
        BackgroundDensity("Rho", candidates, rapidity_max=5),
        JetAreas("Areas", Jets("Stored"), puppi),
        inputs=data / "cms_pfnano.root",
        copy=["fixedGridRhoFastjetAll", "FatJet_area"],
    )
    np.testing.assert_allclose(found.Rho.rho, found.fixedGridRhoFastjetAll, rtol=0.01)
    np.testing.assert_allclose(ak.ravel(found.Areas.area), ak.ravel(found.FatJet_area), atol=0.15)


def _mistakes(busy):
    rho, found = BackgroundDensity("Rho", busy), JetFinder("Found", busy, pt_min=150)
    central = lundframe.ParticleSelection("Central", busy, eta_max=2.5)
    return {
        "jets of radius 0.8, but it needs all particles": SoftKiller("Killer", found),
        "no particle beyond 0.8 rapidity_max": BackgroundDensity("Rho", central),
        "pass them through JetAreas": ConstituentSubtractor("Subtracted", found, rho),
        "are not among those of its second input": JetAreas("Areas", found, busy, algorithm="kt"),
        'minbias.root: there is no column "no"': Embedding("Bad", busy, "Input_seed", file=busy.file, pt="no"),
    }


@pytest.mark.parametrize("case", range(5))
def test_mistakes_are_refused(made, run, case):
    busy = Embedding("Busy", Jets("Event", **COLUMNS), "Input_seed", file=str(made[0] / "minbias.root"), events=20)
    message, last = list(_mistakes(busy).items())[case]
    with pytest.raises(lundframe.LundframeError, match=message):
        run(last, inputs=made[0] / "signal.root")


def test_a_background_is_not_measured_after_puppi(data, run):
    with pytest.raises(ConfigurationError, match=r'read with weights, .* weight=""'):
        run(BackgroundDensity("Rho", Jets("Event", whole_event=True)), inputs=data / "cms_pfnano.root")


def test_weighted_particles_get_no_subtraction_of_an_unweighted_background(made):
    particles = made[1][2:6][["pt", "eta", "phi", "mass", "pdgId"]]
    halved = ak.with_field(particles, 0.5, "w")
    weighted, plain = Jets("Weighted", whole_event=True, weight="w"), Jets("Plain", whole_event=True)
    areas = JetAreas("Areas", JetFinder("Found", weighted), weighted)
    for algorithm in (AreaSubtractor, ConstituentSubtractor, AreaDeclusterer):
        with pytest.raises(ConfigurationError, match=r"jets are read with weights .* measured without them"):
            lundframe.compute(halved, algorithm("Clean", areas, BackgroundDensity("Rho", plain)), Plain=particles)
    with pytest.raises(ConfigurationError, match="or set allow_weights"):
        lundframe.compute(halved, SoftKiller("Killed", weighted))
    coarse = {"spacing": 3, "allow_weights": True}
    allowed = lundframe.compute(halved, AreaSubtractor("Clean", areas, BackgroundDensity("Rho", weighted, **coarse)))
    unweighted = lundframe.compute(particles, BackgroundDensity("Rho", plain, **coarse))
    assert ak.all(allowed.Rho.rho > 0)
    np.testing.assert_allclose(allowed.Rho.rho, unweighted.Rho.rho / 2, rtol=1e-6)


def test_stored_jets_are_no_whole_events(run):
    with pytest.raises(ConfigurationError, match="events hold nothing but jets"):
        run(SoftKiller("Killer", Jets("LundJet")))
