"""Models that release 0.1 stored. The last number in a file's name is its format version.

`scores.npz` has that release's scores for the jets of the shipped sample, with -999 outside a model's range.
"""

from pathlib import Path

import awkward as ak
import numpy as np
import pytest

from lundframe import (
    ConfigurationError,
    Filter,
    Jets,
    Job,
    LikelihoodTagger,
    LikelihoodTrainer,
    LundDeclusterer,
    OnnxTagger,
    ParticleSelection,
    Spra,
)
from support import files

RELEASED = Path(__file__).parents[1] / "released" / "models"
STEPS = {"mass_step": 0.25, "z_step": 1, "plane_step": 2, "angle_step": 2}
RESCALED = {"pt_edges": [1000, 2000, 2200, 7000], **STEPS}
TRACKS = {"pt_edges": [500, 1300, 1900], **STEPS}


def chains(**reader):
    jets = Jets("LundJet", **reader)
    tracks = ParticleSelection("Tracks", jets, charged_only=True)
    return LundDeclusterer("Lund", Spra("Spra", jets)), LundDeclusterer("TrackLund", tracks)


def trained(lund, *filters, **settings):
    chain = [*filters, LikelihoodTrainer("Train", lund, "Input_weight", **settings)]
    return Job(chain=chain, output="new.root", drop="*").run().output


def test_they_and_the_shipped_models_give_the_released_scores(run):
    rescaled, tracks = chains()
    taggers = [
        LikelihoodTagger("w", rescaled),
        *(OnnxTagger(n, rescaled, model=n) for n in ("w_bdt", "w_lstm", "w_tree")),
    ]
    for kind, pattern in ((LikelihoodTagger, "*.root"), (OnnxTagger, "*.onnx")):
        taggers += [kind(p.stem, tracks if "tracks" in p.stem else rescaled, model=p) for p in RELEASED.glob(pattern)]
    events, expected = run(*taggers), np.load(RELEASED / "scores.npz")
    assert {tagger.name for tagger in taggers} == set(expected)
    for name, scores in expected.items():
        np.testing.assert_allclose(ak.flatten(events[name].score), scores, atol=1e-4, err_msg=name)
    assert 0 < np.mean(expected["likelihood_2_tracks"] == -999) < 0.5


def test_a_jet_that_rescaling_moves_over_an_edge_stays_in_the_released_bin(run, jets):
    """Scaled to either side of 2000 GeV, a jet's score follows its pt after SPRA."""
    tagger = LikelihoodTagger("Tag", chains()[0])
    events = run(tagger, inputs=files.write_jets("all.root", single := ak.flatten(jets)[:, np.newaxis]))
    axis, rescaled = (ak.to_numpy(ak.flatten(events[name].pt)) for name in ("LundJet", "Spra"))
    row = np.argmin(rescaled / axis)
    loss = 1 - rescaled[row] / axis[row]
    assert loss > 3e-4
    copies = single[[row] * 3]
    factors = 2000 / axis[row] * (1 + loss * np.array([-0.5, 0.5, 1.5]))
    scaled = ak.with_field(copies, files.single(copies.pt * factors), "pt")
    below, between, above = ak.flatten(run(tagger, inputs=files.write_jets("in.root", scaled)).Tag.score)
    assert abs(between - below) < 0.01 < abs(between - above)


def test_a_model_that_states_no_radius_is_held_to_none(run):
    lund, _ = chains(radius=0.4)
    events = run(
        LikelihoodTagger("Tables", lund, model=RELEASED / "likelihood_2.root"),
        OnnxTagger("Network", lund, model=RELEASED / "linear_1.onnx"),
    )
    assert ak.all(events.Tables.status < 2)
    assert ak.all(events.Network.status == 0)


def test_old_and_new_trainings_add_up(run, hadd):
    """The sum holds each jet three times, as does one of new jobs alone."""
    lund, _ = chains()
    parts = [
        trained(lund, Filter("Class", f"run == {number}"), sample=sample, **RESCALED).rename(f"{sample}.root")
        for sample, number in (("signal", 22), ("background", 21))
    ]
    hadd("mixed.root", RELEASED / "likelihood_1.root", *parts, RELEASED / "likelihood_2.root")
    hadd("fresh.root", *parts * 3)
    events = run(*(LikelihoodTagger(name, lund, model=f"{name}.root") for name in ("mixed", "fresh")))
    np.testing.assert_allclose(ak.flatten(events.mixed.score), ak.flatten(events.fresh.score), atol=1e-4)


def test_trainings_that_differ_do_not_add_up(run, hadd):
    _, tracks = chains()
    other = LundDeclusterer("Lund", Spra("Spra", Jets("LundJet"), hadronic_radius=0.2))
    for lund, old, settings, complaint in [
        (other, "likelihood_2.root", RESCALED, "preprocessing differs"),
        (tracks, "likelihood_2_tracks.root", TRACKS, "binned in the pt that the preprocessing left"),
    ]:
        hadd("sum.root", RELEASED / old, trained(lund, **settings))
        with pytest.raises(ConfigurationError, match=complaint):
            run(LikelihoodTagger("Tag", lund, model="sum.root", allow_other_chain=True))
