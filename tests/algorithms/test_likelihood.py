import awkward as ak
import numpy as np
import pytest
import uproot

from lundframe import (
    ConfigurationError,
    Filter,
    Jets,
    Job,
    LikelihoodTagger,
    LikelihoodTrainer,
    LundDeclusterer,
    ParticleSelection,
    ScoreFilter,
    Spra,
)
from lundframe.backend import interpreter
from support import files, oracle

# The cells of one bin of pt with the paper's steps, as docs/likelihood.md lays them out.
Z, MASS, LEADING_ANGLE, ANGLE, KT = 15, 320, 14, 43, 70
ANGLE_TABLE = 1 + Z * MASS
PLANE_TABLES = ANGLE_TABLE + LEADING_ANGLE
CELLS = PLANE_TABLES + LEADING_ANGLE * ANGLE * KT
ONE_BIN = {"pt_edges": [1000, 7000]}


def shipped_chain(**options):
    return LundDeclusterer("Lund", Spra("Spra", Jets("LundJet")), **options)


def train(lund, output, *filters, inputs=None, **settings):
    trainer = LikelihoodTrainer("Train", lund, "Input_weight", **settings)
    return Job(chain=[*filters, trainer], inputs=inputs, output=output, drop="*").run().output


def sums(path):
    with uproot.open(path) as file:
        return file["likelihood_sums"].values()


def cells(plane, kt_min=0):
    """The leading emission's two cells and the others', or None."""

    def bin_of(value, low, step, size):
        return int(np.clip((value - low) // step, 0, size - 1))

    plane = [e for e in plane if e["kt"] >= kt_min]
    leading = next((e for e in plane if e["z"] > 0.025), None)
    if leading is None:
        return None
    angle = bin_of(-np.log(leading["delta"]), -0.5, 0.5, LEADING_ANGLE)
    first = (
        1 + bin_of(np.log(leading["z"]), np.log(0.025), 0.2, Z) * MASS + bin_of(np.log(leading["mass"]), 0, 0.025, MASS)
    )
    others = [
        PLANE_TABLES
        + (angle * ANGLE + bin_of(-np.log(e["delta"]), -0.6, 0.2, ANGLE)) * KT
        + bin_of(np.log(e["kt"]), -6, 0.2, KT)
        for e in plane
        if e is not leading
    ]
    return first, ANGLE_TABLE + angle, others


@pytest.fixture
def model(lund, hadd):
    signal = train(lund, "signal.root", Filter("W", "run == 22"), **ONE_BIN)
    return hadd(
        "model.root", signal, train(lund, "background.root", Filter("Qcd", "run == 21"), sample="background", **ONE_BIN)
    )


@pytest.mark.parametrize("kt_min", [0, 3])
def test_training_sums_the_weights(lund, jets, kt_min):
    planes = oracle.fastjet_planes(files.sample("in.root", jets))
    expected = np.zeros(2 * CELLS)
    for entry, entry_planes in enumerate(planes.tolist()):
        for found in (cells(plane, kt_min) for plane in entry_planes):
            np.add.at(expected, CELLS + np.array([0] if found is None else [*found[:2], *found[2]]), entry % 5 - 1)
    assert expected.min() < 0 < expected.max()
    np.testing.assert_array_equal(
        sums(train(lund, "out.root", inputs="in.root", sample="background", kt_min=kt_min, **ONE_BIN)), expected
    )


def test_tables_add_with_hadd(lund, hadd):
    halves = [train(lund, f"half{part}.root", Filter("Half", f"event % 2 == {part}")) for part in (0, 1)]
    whole = sums(train(lund, "whole.root"))
    assert 0 < sums(halves[0]).sum() < whole.sum()
    np.testing.assert_allclose(sums(hadd("added.root", *halves)), whole, rtol=1e-12)


def test_terms_are_the_papers_where_tables_are_full(run, lund, model):
    """With so many counts that smoothing has nothing to do, Eqs. 13 to 17 can be evaluated by hand."""
    random = np.random.default_rng(3)
    tables = random.uniform(1e9, 4e9, (2, CELLS))
    tables[:, ANGLE_TABLE:PLANE_TABLES] *= 300
    with uproot.open(model) as old, uproot.recreate("full.root") as new:
        new["likelihood_sums"] = tables.ravel(), np.arange(2 * CELLS + 1) - 0.5
        description = old["likelihood_description/text"].array()[0]
    interpreter.cpp().writeRecord("full.root", "likelihood_description", description)
    events = run(LikelihoodTagger("Tag", lund, model="full.root", terms=True))

    signal, background = tables
    totals = tables[:, :ANGLE_TABLE].sum(axis=1)
    planes = ak.flatten(oracle.fastjet_planes(files.momenta(files.simulated()))).tolist()
    for plane, tag in zip(planes, ak.flatten(events.Tag).tolist(), strict=True):
        first, angle, others = cells(plane) or (0, None, [])
        expected = [np.log(signal[first] / background[first] * totals[1] / totals[0]), 0, 0]
        if angle:
            start = PLANE_TABLES + (angle - ANGLE_TABLE) * ANGLE * KT
            densities = tables / tables[:, [angle]]
            expected[1] = np.log(densities[0, others] / densities[1, others]).sum()
            expected[2] = -(densities[0] - densities[1])[start : start + ANGLE * KT].sum()
        np.testing.assert_allclose(
            [tag["leading"], tag["others"], tag["normalization"], tag["score"]], [*expected, sum(expected)], atol=1e-4
        )
        assert tag["status"] == (0 if angle else 1)


def test_sparse_tables_give_finite_scores(run, lund, model):
    events = run(LikelihoodTagger("Tag", LundDeclusterer("Lund", Jets("LundJet", collection="GenJet")), model=model))
    assert ak.all(np.isfinite(events.Tag.score))
    assert ak.all(abs(events.Tag.score) < 50)


def test_the_shipped_model_tells_w_from_qcd(run):
    events = run(LikelihoodTagger("Tag", shipped_chain()))
    w, qcd = (ak.to_numpy(ak.flatten(events.Tag.score[events.run == seed])) for seed in (22, 21))
    assert np.mean(w[:, np.newaxis] > qcd) > 0.88
    assert np.mean(qcd > np.median(w)) < 0.02


def test_a_bin_of_pt_without_training_jets_is_outside_the_range(run, lund, hadd):
    edges = {"pt_edges": [1000, 2200, 7000]}
    signal = train(lund, "s.root", lund, Filter("Low", "All(LundJet_pt < 2200)"), **edges)
    events = run(
        LikelihoodTagger("Tag", lund, model=hadd("m.root", signal, train(lund, "b.root", sample="background", **edges)))
    )
    assert ak.all((events.Tag.status == 2) == (events.LundJet.pt >= 2200))


@pytest.mark.parametrize(
    ("chain", "named"),
    [
        (
            lambda: LundDeclusterer("Lund", Jets("LundJet")),
            "go through LundDeclusterer here, but went through Spra > LundDeclusterer",
        ),
        (lambda: shipped_chain(kt_min=1), "kt_min=1"),
        (lambda: LundDeclusterer("Lund", Spra("Spra", Jets("LundJet"), variant="spra2")), "variant=spra2"),
        (
            lambda: LundDeclusterer("Lund", Spra("Spra", ParticleSelection("Hard", Jets("LundJet"), pt_min=1))),
            "go through ParticleSelection > Spra > LundDeclusterer here",
        ),
    ],
)
def test_different_preprocessing_is_an_error_unless_asked_for(run, chain, named):
    with pytest.raises(ConfigurationError, match=f"trained with different preprocessing: .*{named}"):
        run(LikelihoodTagger("Tag", chain()))
    assert ak.all(run(LikelihoodTagger("Tag", chain(), allow_other_chain=True)).Tag.status < 2)


def test_further_planes_and_prongs_change_no_score(run):
    plain = run(LikelihoodTagger("Tag", shipped_chain())).Tag.score
    assert run(LikelihoodTagger("Tag", shipped_chain(planes="all", prongs=True))).Tag.score.tolist() == plain.tolist()


def test_wrong_models_are_named(run, lund, model, hadd):
    other = train(lund, "other.root", sample="background", kt_min=1, **ONE_BIN)
    interpreter.cpp().writeRecord("newer.root", "likelihood_description", "4\n\n")
    complaints = {
        "missing.root": "cannot be opened",
        str(files.SAMPLE): "not the output of a LikelihoodTrainer",
        "signal.root": "no bin of pt has both",
        hadd("mixed.root", "signal.root", other): "settings differ",
        "newer.root": "format version 4.*upgrade",
    }
    for path, complaint in complaints.items():
        with pytest.raises(ConfigurationError, match=f'the model "{path}": .*{complaint}'):
            run(LikelihoodTagger("Tag", lund, model=path))


@pytest.mark.parametrize("jets_min", [1, 2])
def test_score_filter(run, jets_min):
    tagger = LikelihoodTagger("Tag", shipped_chain())
    scores = run(tagger).Tag.score
    kept = run(ScoreFilter("Tagged", tagger, score_min=2.0, jets_min=jets_min))
    expected = np.flatnonzero(ak.sum(scores >= 2, axis=1) >= jets_min)
    assert 0 < len(expected) < len(scores)
    assert kept.Input.entry.tolist() == expected.tolist()
