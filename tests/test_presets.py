"""Each preset's option file, against the same selection on FastJet."""

import awkward as ak
import numpy as np
import pytest
import uproot

from lundframe import JetVariation, options, presets
from lundframe.chain.order import with_inputs
from lundframe.measurement import read_measured
from support import files, oracle


def with_angles(particles):
    pt = np.hypot(particles.px, particles.py)
    return ak.zip(
        {"p": particles, "pt": pt, "eta": np.arcsinh(particles.pz / pt), "phi": np.arctan2(particles.py, particles.px)},
        depth_limit=particles.ndim,
    )


def axes(jets):
    return with_angles(ak.zip({field: ak.sum(jets[field], axis=-1) for field in ("px", "py", "pz", "e")}))


def atlas(event, muon):
    event = with_angles(event[~muon])
    jets = axes(oracle.antikt_jets(event.p[abs(event.eta) < 4.5], 0.4, 300))
    jets = jets[abs(jets.eta) < 2.1][:, :2]
    first, second = (ak.fill_none(ak.pad_none(jets.pt, 2)[:, rank], 0) for rank in (0, 1))
    jets = jets[ak.broadcast_arrays((first > 675) & (first < 1.5 * second), jets.pt)[0]]
    axis, track = ak.unzip(
        ak.cartesian(
            [jets, event[(event.p.kind == oracle.CHARGED) & (event.pt > 0.5) & (abs(event.eta) < 2.5)]], nested=True
        )
    )
    return track.p[
        np.hypot(track.eta - axis.eta, (track.phi - axis.phi + np.pi) % (2 * np.pi) - np.pi) < 0.4
    ], lambda e: -np.log(e.z)


def cms(event, radius):
    jets = oracle.antikt_jets(event, radius, 700)
    jets = jets[abs(np.arctanh(axes(jets).p.pz / axes(jets).p.e)) < 1.7]
    return jets[(jets.kind == oracle.CHARGED) & (np.hypot(jets.px, jets.py) > 1)], lambda e: np.log(e.kt)


def alice(event):
    event = with_angles(event[event.kind == oracle.CHARGED])
    jets = oracle.antikt_jets(event.p[(event.pt > 0.15) & (abs(event.eta) < 0.9)], 0.4, 20)
    return jets[(axes(jets).pt < 120) & (abs(axes(jets).eta) < 0.5)], lambda e: np.log(e.kt * np.sin(e.delta) / e.delta)


@pytest.mark.parametrize(
    ("name", "bins", "select"),
    [
        ("atlas", presets.ATLAS, atlas),
        ("cms", presets.CMS[0.4], lambda event, _: cms(event, 0.4)),
        ("cms_r08", presets.CMS[0.8], lambda event, _: cms(event, 0.8)),
        ("alice", presets.ALICE, lambda event, _: alice(event)),
    ],
)
def test_preset(name, bins, select):
    jets = files.simulated(entries=slice(250))
    jets = jets[ak.num(jets) > 0]
    files.sample("in.root", jets, whole_events=True)
    particles = ak.flatten(jets, axis=2)
    chosen, coordinate = select(files.momenta(particles), abs(particles.pdgId) == 13)
    planes = oracle.fastjet_planes(chosen)
    with uproot.open("in.root") as file:
        weights = file["Events/genWeight"].array()
    columns = [
        ak.to_numpy(ak.flatten(c, axis=None))
        for c in ak.broadcast_arrays(coordinate(planes), np.log(bins["radius"] / planes.delta), weights)
    ]

    job = options.load(options.find(name))
    job.inputs = "in.root"
    found = read_measured(job.run().output).yields
    assert found.jets.sum() == ak.sum(weights * ak.num(chosen)) > 10
    np.testing.assert_array_equal(
        found.emissions,
        np.histogram2d(*columns[:2], [bins["edges"], bins["angle_edges"]], weights=columns[2])[0].ravel(),
    )


def test_a_jet_scale_moves_jets_up_across_the_cut_of_a_preset():
    jets = files.simulated(entries=slice(100))
    jets = jets[ak.num(jets) > 0]
    files.sample("in.root", ak.with_field(jets, jets.pt / 3, "pt"), whole_events=True)
    job = options.load(options.find("cms_r08"))
    found = next(component for component in with_inputs(job.chain) if component.name == "Found")
    job.chain, job.inputs = [JetVariation("Up", found, "Input_seed", jet_scale=1.1), job.chain[0]], "in.root"
    path = job.run().output
    assert read_measured(path, "Up").yields.jets.sum() > read_measured(path).yields.jets.sum() > 0
