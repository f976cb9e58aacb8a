"""What calibrations do to a jet's axis, and what selections, cones and weights make of it."""

import awkward as ak
import numpy as np
import pytest

import lundframe
from lundframe import ConfigurationError, Jets, JetSelection, compute
from lundframe.files.layouts import Collection

WRONG_PT = 5


def single_particles(*events):
    """Each jet is one particle of the given pt. The first jet of an event is at η = φ = 0."""
    return ak.Array(
        [[[{"pt": float(pt), "eta": 0.0, "phi": float(i), "mass": 0.0}] for i, pt in enumerate(pts)] for pts in events]
    )


def recalibrated(**values):
    """The properties that a layout with a tight closure gets when a user replaces its jet_pt."""
    layout = Collection("Jet", [{"jet_pt": "own", "closure_tolerance": 0.02}])
    [reading] = layout.amended({"jet_pt": "new", **values}).readings
    return Jets("LundJet", **reading)


@pytest.fixture(scope="module")
def own(jets):
    return compute(jets, Jets("LundJet")).LundJet


@pytest.mark.parametrize(("factor", "values"), [(0.7, {}), (1.4, {}), (2.5, {"calibration_limit": 3})])
def test_a_new_calibration_is_accepted(jets, own, factor, values):
    found = compute(jets, recalibrated(calibrated=True, **values), own=own.pt, new=own.pt * factor).LundJet
    np.testing.assert_allclose(ak.ravel(found.axisPt), ak.ravel(own.pt) * factor, rtol=1e-6)


WRONG_COLUMNS = {
    "the mass": lambda jets: jets.mass + 300,
    "a pt that is far too high": lambda jets: jets.pt * 2,
    "a column that was never filled": lambda jets: jets.pt * 0,
    "the pt of another collection": lambda jets: ak.concatenate([jets.pt, jets.pt / 10], axis=1),
}


@pytest.mark.parametrize("calibrated", [False, True])
@pytest.mark.parametrize("column", WRONG_COLUMNS)
def test_a_column_that_is_no_calibration_is_refused(jets, own, column, calibrated):
    with pytest.raises(ConfigurationError, match="jets have a new that is no calibration of own"):
        compute(jets, recalibrated(calibrated=calibrated), own=own.pt, new=WRONG_COLUMNS[column](own))


def test_one_event_with_the_pt_of_other_jets_is_marked():
    pts = [[300.0], [400.0], [500.0]]
    new = ak.Array([[330.0], [440.0, 50.0], [1000.0]])
    found = compute(single_particles(*pts), recalibrated(calibrated=True), own=ak.Array(pts), new=new).LundJet
    assert found.status.tolist() == [[0], [WRONG_PT], [0]]


def test_a_jet_whose_calibrated_pt_is_negative_has_no_axis(ratio):
    """It passes no cut on its raw pt, and takes neither the particles nor the quarks around η = φ = 0."""
    particles, jets = single_particles([100, 200]), Jets("LundJet", jet_pt="stored", calibrated=True)
    chain = [
        JetSelection("Hard", jets, pt_min=50),
        lundframe.ConeConstituents("Cone", Jets("Event", whole_event=True), jets),
        lundframe.LundReweighter("Weight", jets, "eta", "phi", "id", ratio=ratio),
    ]
    columns = {"stored": [[-3.0, 210.0]], "eta": [[0.0, 0.0]], "phi": [[0.0, 1.0]], "id": [[1, 1]]}
    [found] = compute(
        particles, chain, Event=ak.flatten(particles, axis=2), **{k: ak.Array(v) for k, v in columns.items()}
    )
    assert found.LundJet.axisPt.tolist() == [0, 210]
    assert found.Hard["index"].tolist() == [1]
    assert found.Cone.nConstituents.tolist() == found.Weight.prongs.tolist() == [0, 1]


def test_a_jet_that_cuts_have_emptied_still_has_its_cone():
    particles = single_particles([100, 200])
    hard = lundframe.ParticleSelection("Hard", Jets("LundJet"), pt_min=150)
    cone = lundframe.ConeConstituents("Cone", Jets("Event", whole_event=True), hard)
    [found] = compute(particles, cone, Event=ak.flatten(particles, axis=2))
    assert found.Hard.status.tolist() == [1, 0]
    assert (found.Cone.status.tolist(), found.Cone.pt.tolist()) == ([0, 0], [100, 200])


def test_the_leading_jet_and_the_balance_do_not_depend_on_the_order_of_the_jets():
    events = [[700, 600], [600, 700], [400, 700], [700, 400], [650, 600], [700], [100, 700, 600]]
    dijets = JetSelection("Dijet", Jets("LundJet"), leading_pt_min=675, balance_max=1.5)
    assert ak.num(compute(single_particles(*events), dijets).Dijet).tolist() == [2, 2, 0, 0, 0, 0, 3]
