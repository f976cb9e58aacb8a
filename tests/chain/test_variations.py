"""A variation reaches everything downstream of what it varies."""

import awkward as ak
import pytest
import uproot

import lundframe
from lundframe import (
    ConfigurationError,
    Define,
    Filter,
    Jets,
    JetVariation,
    Job,
    LikelihoodTagger,
    LundDeclusterer,
    LundDensity,
    LundframeError,
    Spra,
    WeightVariation,
)
from lundframe.backend import interpreter
from support import files


@pytest.fixture
def reader():
    return Jets("LundJet")


def scaled(reader, name="Up", factor=1.05):
    return JetVariation(name, reader, "Input_seed", particle_scale=factor)


def density_of(reader):
    lund = LundDeclusterer("Lund", reader)
    return LundDensity("Density", lund, "Input_weight", "Input_seed", angle_edges=[0, 5], edges=[0, 5])


@pytest.mark.parametrize("place", ["before the filter", "after it"])
def test_a_filter_on_the_varied_jets_own_branch(reader, place):
    variations = [scaled(reader), scaled(reader, "Down", 0.95)]
    cut = [Define("hardest", "LundJet_pt.empty() ? 0.f : Max(LundJet_pt)"), Filter("Hard", "hardest > 2200")]
    chain = [reader, *(variations + cut if place == "before the filter" else cut + variations), density_of(reader)]
    Job(chain=chain, weight=[], drop="*").run()
    with uproot.open("lund.root") as file, uproot.open(files.SAMPLE) as sample:
        found = [file[f"{folder}jet_measured"].values().sum() for folder in ("", "variations/Up/", "variations/Down/")]
        pt = sample["Events/Jet_pt"].array()
    assert found[:2] == [538, 759]
    assert found[2] == ak.sum(ak.num(pt)[ak.any(0.95 * pt > 2200, axis=1)])


def test_a_variation_that_no_histogram_shows_is_written_as_branches(run, reader):
    tagger = LikelihoodTagger("WTag", LundDeclusterer("Lund", Spra("Spra", reader)))
    nominal = run(scaled(reader), WeightVariation("Twice", "Input_weight", Define("two", "2")), tagger)
    up, twice = (lundframe.read("out.root", variation=name) for name in ("Up", "Twice"))
    assert nominal.fields == up.fields
    assert ak.almost_equal(up.Lund.kt, 1.05 * nominal.Lund.kt, dtype_exact=False)
    assert up.WTag.score.tolist() != nominal.WTag.score.tolist() == twice.WTag.score.tolist()
    assert twice.Input.weight.tolist() == (2 * nominal.Input.weight).tolist()
    with uproot.open("out.root") as file:
        assert file["lund/WTag_score__Up"].array().tolist() == up.WTag.score.tolist()
        assert [name for name in file["lund"].keys() if "Twice" in name] == ["Input_weight__Twice"]  # noqa: SIM118
    with pytest.raises(ConfigurationError, match='no branches for a variation "Down"'):
        lundframe.read("out.root", variation="Down")


def test_beside_a_histogram_only_the_branches_that_are_asked_for_are_varied(run, reader):
    chain = scaled(reader), Filter("Hard", "Any(LundJet_pt > 2200)"), density_of(reader)
    plain = run(*chain)
    with uproot.open("out.root") as file:
        assert (file["lund"].num_entries, file["lund"].keys(filter_name="*__*")) == (len(plain), [])
    assert run(*chain, varied="LundJet_pt").tolist() == plain.tolist()
    up = lundframe.read("out.root", variation="Up")
    assert ak.sum(ak.num(up.LundJet.pt)) == 759
    assert up.LundJet.fields == ["pt"]
    assert "Lund" not in up.fields
    with uproot.open("out.root") as file:  # so that plain ROOT sees only the nominal jets in the nominal branches
        assert ak.sum(ak.num(file["lund/LundJet_pt"].array())) == 538


def test_variations_that_would_show_nowhere_are_refused(run, reader):
    with pytest.raises(ConfigurationError, match='"Up": it changes no histogram, and no branch that is written'):
        run(scaled(reader), drop="LundJet_*")
    with pytest.raises(ConfigurationError, match="varied is set, but the chain has no variation"):
        run(reader, varied="*")
    late = WeightVariation("Late", "Input_weight", Define("factor", "1.1"))
    with pytest.raises(ConfigurationError, match='and Define "factor" must come before LundDensity "Density"'):
        run(density_of(reader), late)
    with pytest.raises(LundframeError, match=r"an alternative event weight is -?nan"):
        run(WeightVariation("Bad", "Input_weight", Define("nan_", 'std::nan("")')))


def test_in_a_users_own_frame(reader):
    root = interpreter.root()
    frame = root.RDataFrame("Events", str(files.SAMPLE))
    up, down = (JetVariation(name, reader, "event", particle_scale=s) for name, s in {"Up": 1.05, "Down": 0.9}.items())
    jets = down.apply(up.apply(frame)).Filter("Any(LundJet_pt > 2200)").Sum("nJet")
    varied = root.RDF.Experimental.VariationsFor(jets)
    assert varied["Down:0"] < varied["nominal"] == 538
    assert varied["Up:0"] == 759
    with pytest.raises(ConfigurationError, match='apply it before the algorithms that read "LundJet"'):
        up.apply(LundDeclusterer("Lund", reader).apply(frame))
