"""A model gives no score outside the pt range, the jet radii and the preprocessing that it was made for."""

from pathlib import Path

import awkward as ak
import numpy as np
import pytest

import lundframe
from lundframe import (
    ConeConstituents,
    ConfigurationError,
    Filter,
    JetFinder,
    Jets,
    JetSelection,
    Job,
    LikelihoodTagger,
    LikelihoodTrainer,
    LundDeclusterer,
    LundMultiplicityTagger,
    OnnxTagger,
    ParticleSelection,
    ScoreFilter,
    SoftDrop,
    Spra,
)
from lundframe.backend import interpreter
from support import files

TAGGERS = [(LikelihoodTagger, "w"), (OnnxTagger, "w_bdt")]
COARSE = {"pt_edges": [500, 7000], "mass_step": 0.25, "z_step": 1, "plane_step": 2, "angle_step": 2}
HEADER = """
struct Dropping {
  struct Config { double cut = DEFAULT; };
  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets.");
    s.property("cut", &Config::cut, "A number.");
  }
  explicit Dropping(const Config&) {}
  lundframe::Jets operator()(const lundframe::Jets& jets) const { BODY }
};
"""


def rescaled(jets=None):
    return LundDeclusterer("Lund", Spra("Spra", jets or Jets("LundJet")))


def scaled(jets, factor):
    return ak.with_field(jets, files.single(jets.pt * factor), "pt")


def model_of(hadd, lund, signal=None, background=None, **settings):
    """Each class is the jets of its input, by default those of the shipped sample."""
    for sample, inputs in (("signal", signal), ("background", background)):
        trainer = LikelihoodTrainer("Train", lund, "Input_weight", sample=sample, **COARSE | settings)
        Job(chain=[trainer], inputs=inputs, output=f"{sample}.root", drop="*").run()
    return hadd("model.root", "signal.root", "background.root")


@pytest.fixture(scope="module")
def narrow(tmp_path_factory, jets):
    """Jets of radius 0.4, in a layout that does not state it."""
    return files.write_jets(tmp_path_factory.mktemp("narrow") / "narrow.root", files.within(jets, 0.4))


@pytest.mark.parametrize(("tagger", "model"), TAGGERS)
def test_jets_outside_the_pt_range_get_a_score_only_on_request(run, jets, tagger, model):
    files.sample("in.root", scaled(jets, ak.where(np.arange(len(jets)) % 2 == 0, 0.05, 1)))
    lund = rescaled()
    plain = tagger("Plain", lund, model=model)
    events = run(plain, tagger("Bold", lund, model=model, extrapolate=True), inputs="in.root")
    outside = events.LundJet.pt < 200
    assert lundframe.read_metadata("out.root").counts["Plain.outside_range"] == ak.sum(outside) > 0
    assert ak.all((events.Plain.score == -999) == outside)
    assert ak.all((events.Plain.status == 2) == outside)
    assert events.Bold.status.tolist() == events.Plain.status.tolist()
    assert ak.all(abs(events.Bold.score) < 50)
    assert events.Bold.score[~outside].tolist() == events.Plain.score[~outside].tolist()

    kept = run(ScoreFilter("Any", plain, score_min=-1e6), inputs="in.root")
    assert kept.Input.entry.tolist() == np.flatnonzero(ak.any(~outside, axis=1)).tolist()


def test_a_job_in_which_hardly_any_jet_gets_a_score_fails(run, jets):
    files.cms(
        "in.root", scaled(jets, ak.where(np.arange(len(jets)) < 2, 1, 0.25)), "PFCand", "FatJetPFCand", "pfCandIdx"
    )
    with pytest.raises(ConfigurationError, match=r'only [1-4] of \d+ jets got a score.*"w_lstm".* 1897 to 5497 GeV'):
        run(OnnxTagger("Tag", rescaled(), model="w_lstm"), inputs="in.root")
    assert not Path("out.root").exists()
    assert ak.all(run(LikelihoodTagger("Tag", rescaled()), inputs="in.root").Tag.status < 2)


@pytest.mark.parametrize(("tagger", "model"), TAGGERS)
def test_a_known_wrong_radius_is_refused_at_booking(run, tagger, model):
    found = JetFinder("Found", Jets("Event", whole_event=True), radius=0.4, pt_min=1900)
    frame = interpreter.root().RDataFrame("Events", str(files.SAMPLE))
    with pytest.raises(ConfigurationError, match=r"is for jets of radius 0.75 to 1.5, but these have radius 0.4"):
        tagger("Tag", rescaled(found), model=model).apply(frame)
    events = run(tagger("Tag", rescaled(Jets("LundJet", radius=0.4)), model=model, extrapolate=True))
    assert ak.all((events.Tag.status == 2) & (events.Tag.score > -999))


@pytest.mark.parametrize(("tagger", "model"), TAGGERS)
def test_the_constituents_show_a_radius_that_is_too_small(run, narrow, tagger, model):
    with pytest.raises(ConfigurationError, match=r"radius 0.75 to 1.5, but (\d+) of \1 jets end within 0.6 of their"):
        run(tagger("Tag", rescaled(), model=model), inputs=narrow)


def test_a_file_of_narrow_jets_is_refused_among_others_and_in_a_users_own_frame(run, narrow, jets):
    tagger = LikelihoodTagger("Tag", rescaled())
    with pytest.raises(ConfigurationError, match=f"the input {narrow}: .* jets end within"):
        run(tagger, inputs=[files.write_jets("wide.root", jets), narrow])
    total = tagger.apply(interpreter.root().RDataFrame("Events", str(narrow))).Sum("Tag_score")
    with pytest.raises(Exception, match="jets end within"):
        total.GetValue()


def test_grooming_and_cuts_on_particles_do_not_hide_the_radius(run, narrow):
    tracks = ParticleSelection("Tracks", Jets("LundJet"), charged_only=True, pt_min=5)
    groomed = LundDeclusterer("Lund", SoftDrop("Groomed", LundDeclusterer("First", tracks), z_cut=0.2))
    tagger = LikelihoodTagger("Tag", groomed, allow_other_chain=True)
    assert ak.mean(run(Filter("W", "run == 22"), tagger).Tag.status < 2) > 0.95
    with pytest.raises(ConfigurationError, match="jets end within"):
        run(tagger, inputs=narrow)


def test_a_training_finds_the_radius_of_its_jets(run, hadd, narrow):
    lund = rescaled()
    tagger = LikelihoodTagger("Tag", lund, model=model_of(hadd, lund, narrow, narrow))
    assert ak.all(run(tagger, inputs=narrow).Tag.status < 2)
    with pytest.raises(ConfigurationError, match=r"is for jets of radius 0.3 to 0.6, but .* do not end within"):
        run(tagger)


def test_a_training_keeps_a_stated_radius_and_mixes_none(run, hadd, narrow):
    model_of(hadd, rescaled(Jets("LundJet", radius=0.8)))
    with pytest.raises(ConfigurationError, match=r"radius 0.6 to 1.2, but these have radius 1.5"):
        run(LikelihoodTagger("Tag", rescaled(Jets("LundJet", radius=1.5)), model="model.root"))
    for radius, complaint in [(0.4, "and 0.4"), (0, "with jets whose constituents show another")]:
        trainer = LikelihoodTrainer("Train", rescaled(Jets("LundJet", radius=radius)), "Input_weight", **COARSE)
        small = Job(chain=[trainer], inputs=narrow, output="small.root", drop="*").run().output
        with pytest.raises(ConfigurationError, match=rf"mixes jets of radius 0\.8 {complaint}"):
            run(LikelihoodTagger("Tag", rescaled(), model=hadd("mixed.root", "model.root", small)))


def test_cuts_bins_and_models_use_the_pt_of_the_axis(run, hadd, jets):
    """The file's calibration doubles each jet's pt, and so takes the jets from about 110 to about 220 GeV."""
    files.cms("in.root", scaled(jets, 0.048), "PFCand", "FatJetPFCand", "pfCandIdx")
    lund = rescaled(JetSelection("Sel", Jets("LundJet", calibrated=True), pt_min=200))
    events = run(LikelihoodTagger("Tag", lund), inputs="in.root")
    assert ak.max(events.Sel.pt) < 200
    assert ak.sum(events.Tag.status < 2) == ak.count(events.Sel.pt) > 50
    model_of(hadd, lund, "in.root", "in.root", pt_edges=[200, 400])
    assert lundframe.read_metadata("signal.root").counts["Train.used"] == ak.count(events.Sel.pt)


def test_the_preprocessing_of_a_further_input_counts(run, hadd):
    def cones(prepare):
        jets = Jets("LundJet")
        return LundDeclusterer("Lund", ConeConstituents("Cone", jets, prepare(jets)))

    model = model_of(hadd, cones(lambda jets: Spra("Spra", jets)))
    assert ak.all(run(LikelihoodTagger("Tag", cones(lambda jets: Spra("Other", jets)), model=model)).Tag.status < 2)
    with pytest.raises(ConfigurationError, match=r"different preprocessing: ConeConstituents has jets=\[\] here.*Spra"):
        run(LikelihoodTagger("Tag", cones(lambda jets: jets), model=model))


def test_a_model_notices_that_a_users_header_has_changed(run, hadd):
    def preprocessing(default, body):
        Path("Dropping.h").write_text(HEADER.replace("DEFAULT", default).replace("BODY", body))
        return LundDeclusterer("Lund", lundframe.load_algorithm("Dropping.h")("Own", Jets("LundJet")))

    model = model_of(hadd, preprocessing("1", "return jets;"))
    assert ak.all(run(LikelihoodTagger("Tag", preprocessing("1", "return jets;"), model=model)).Tag.status < 2)
    for default, body, complaint in [
        ("2", "return jets;", "has cut=2 here, but had cut=1"),
        ("1", "return jets.size() > 1 ? jets : lundframe::Jets{};", "has header.content="),
    ]:
        with pytest.raises(ConfigurationError, match=f"different preprocessing: .*Dropping {complaint}"):
            run(LikelihoodTagger("Tag", preprocessing(default, body), model=model))


def test_the_second_pass_needs_the_preprocessing_of_the_first(hadd):
    model = model_of(hadd, rescaled(), secondary=True)
    for lund, changes, complaint in [
        (LundDeclusterer("Lund", Jets("LundJet")), {}, "different preprocessing: the jets go through LundDeclusterer"),
        (rescaled(), {"z_cut": 0.1}, "other settings"),
    ]:
        trainer = LikelihoodTrainer("Train", lund, "Input_weight", secondary=True, first_pass=model, **COARSE | changes)
        with pytest.raises(ConfigurationError, match=f"first_pass was trained with {complaint}"):
            Job(chain=[trainer], output="map.root").run()


def test_the_expected_lund_multiplicity_is_for_the_known_radius(run, narrow):
    def tagger(name, reader, **properties):
        return LundMultiplicityTagger(name, LundDeclusterer(f"{name}Lund", Jets(f"{name}Jet", **reader)), **properties)

    events = run(tagger("Known", {"radius": 0.4}), tagger("Told", {}, radius=0.4), tagger("Blind", {}), inputs=narrow)
    same = events.Known.multiplicity == events.Told.multiplicity
    assert ak.mean(same) > 0.9
    assert events.Known.score[same].tolist() == events.Told.score[same].tolist()
    assert ak.all(events.Blind.score > events.Known.score + 1)


def test_public_jets_of_large_radius_are_scored_and_others_are_not(run, data):
    for name, collection in [("jetclass2", ""), *(("delphes_pfcand_puppi", f"JetPUPPIAK{r}") for r in (8, 15))]:
        events = run(
            LikelihoodTagger("Tag", rescaled(Jets("LundJet", collection=collection))), inputs=data / f"{name}.root"
        )
        assert ak.all((events.Tag.status < 2) == (events.LundJet.pt >= 200))
    for reader, complaint in [({}, "these have radius 0.4"), ({"radius": 0}, "jets end within")]:
        with pytest.raises(ConfigurationError, match=complaint):
            run(
                LikelihoodTagger("Tag", rescaled(Jets("LundJet", collection="Jet", **reader))),
                inputs=data / "cms_pfnano.root",
            )
