"""Normalised weights and scale factors, from the outputs of options/reweight.py."""

import shutil

import awkward as ak
import numpy as np
import pytest
import uproot

import lundframe
from lundframe import ConfigurationError, Filter, JetSelection, JetVariation, LundReweighter, options
from lundframe.files import formats, records
from lundframe.reweighting import normalised, outputs, scale_factor
from lundframe.reweighting.cuts import Cut
from lundframe.reweighting.raw import STORED
from support import files, reweighting

CUT = "0 <= Tau_tau21 < 0.4 && Groomed_mass > 10"


def flat(values):
    return np.asarray(ak.ravel(values))


def generator_record(quarks):
    """Two incoming partons, one with a mother, a W, a radiated quark, a copy, a neutrino, and then the W's quarks."""
    hard = 1 << 7
    rows = [
        (2, 4, 21, hard),
        (21, -1, 21, hard),
        (24, 0, 22, hard),
        (1, 0, 23, hard),
        (1, 2, 71, 0),
        (12, 2, 23, hard),
    ]
    fields = ("pdgId", "genPartIdxMother", "status", "statusFlags")
    fixed = [dict(zip(fields, row, strict=True), eta=0.0, phi=0.0) for row in rows]
    decay = {"genPartIdxMother": 2, "status": 23, "statusFlags": hard | 1}
    layout = "pdgId: int32, genPartIdxMother: int16, status: int32, statusFlags: uint16, eta: float32, phi: float32"
    return ak.enforce_type(
        ak.Array([fixed + [q | decay for q in own] for own in quarks.tolist()]), f"var * {{{layout}}}"
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory, doubled, ratio, command, hadd):
    """It has the outputs for two parts of a sample with weights. The second has two inputs, read on two threads."""
    folder, (jets, quarks) = tmp_path_factory.mktemp("reweighting"), doubled
    weights = np.random.default_rng(2).choice(np.float32([-1, 1, 1, 2, 3]), len(jets))
    for name, part in {"a": slice(400), "b1": slice(400, 900), "b2": slice(900, None)}.items():
        extra = {"GenPart": generator_record(quarks[part]), "genWeight": weights[part]}
        files.cms(folder / f"in_{name}.root", jets[part], "PFCand", "FatJetPFCand", "pfCandIdx", extra=extra)
    for threads, name in enumerate("ab", 1):
        words = ["--set", f"Reweight.ratio={ratio}", "--set", "Reweight.toys=20", "--threads", threads]
        command("run", "reweight", "--input", folder / f"in_{name}*.root", "--output", folder / f"{name}.root", *words)
    hadd(folder / "both.root", folder / "a.root", folder / "b.root")
    return folder


@pytest.fixture(scope="module")
def events(folder):
    return lundframe.read(folder / "both.root")


def test_the_quarks_are_those_of_the_decays(events, doubled, reweight):
    assert events.Product_eta.tolist() == doubled[1].eta.tolist()
    assert flat(events.Reweight.raw) == pytest.approx(flat(reweight(*doubled).raw), rel=1e-5)


def test_the_quarks_of_real_top_pairs(command, data, ratio):
    """The cut is on the input's own branches, which the job has copied."""
    words = ["--set", f"Reweight.ratio={ratio}", "--copy", "FatJet_tau*"]
    command("run", "reweight", "--input", data / "cms_nano_v15.root", *words)
    events = lundframe.read("reweighted.root")
    assert ak.all(ak.num(events.Product_pdgId) == 6)
    assert {1, 2, 3} <= {*flat(events.Reweight.prongs)}
    stored = uproot.open("reweighted.root")["lund"].arrays(filter_name="FatJet_tau*")
    passes = stored.FatJet_tau2 < 0.5 * stored.FatJet_tau1
    weights = normalised(events.Reweight).nominal * events.Input.weight
    found = scale_factor("reweighted.root", "FatJet_tau2 / FatJet_tau1 < 0.5")
    assert found.reweighted.value == pytest.approx(np.average(flat(passes), weights=flat(weights)))


@pytest.mark.parametrize("restore_pt", [False, True])
def test_the_normalisation(events, restore_pt):
    table, found = events.Reweight, normalised(events.Reweight, restore_pt=restore_pt)
    prongs, pt = flat(table.prongs), flat(table.axisPt).astype(float) if restore_pt else None
    assert np.bincount(prongs).max() > 500 > np.bincount(prongs)[3] > 0
    for name, branch in STORED.items():
        assert flat(found[name]) == pytest.approx(reweighting.normalised(flat(table[branch]), prongs, pt)), name
    assert flat(found.ptToys[:, :, 7]) == pytest.approx(
        reweighting.normalised(flat(table.rawPtToys)[7::20], prongs, pt)
    )
    assert ak.num(found).tolist() == ak.num(table.raw).tolist()
    with pytest.raises(ConfigurationError, match="some jets are None"):
        normalised(ak.with_field(table, ak.mask(table.raw, table.prongs > 0), "raw"))


def test_the_weights_do_not_depend_on_the_split(folder, events, command, monkeypatch):
    expected = normalised(events.Reweight, restore_pt=True)
    monkeypatch.setattr(outputs, "_JETS_AT_ONCE", 1100)
    for given, most_kept in (([folder / "a.root", folder / "b.root"], 10**6), ([folder / "both.root"], 10**5)):
        monkeypatch.setattr(outputs, "_MOST_VALUES_KEPT", most_kept)
        assert "Wrote the weights of 2,002 jets" in command("reweight", "weights", *given, "--restore-pt").stdout
        found = uproot.open("weights.root")["weights"].arrays()
        assert found.Input_entry.tolist() == events.Input.entry.tolist()
        assert ak.num(found.Reweight_nominal).tolist() == ak.num(expected).tolist()
        for name in expected.fields:
            assert np.allclose(flat(found[f"Reweight_{name}"]), flat(expected[name]), rtol=1e-6, atol=0), name
    assert np.any(flat(expected.distortionUp) != flat(expected.nominal))


def test_a_scale_factor(folder, events, command):
    weights = ak.flatten(normalised(events.Reweight))
    selected = flat(events.LundJet.axisPt > 400)
    passes = flat((events.Tau.tau21 >= 0) & (events.Tau.tau21 < 0.4) & (events.Groomed.mass > 10))[selected]
    plain = flat(ak.broadcast_arrays(events.Input.weight, events.LundJet.pt)[0])[selected]

    def efficiency(name):
        values = np.asarray(weights[name])[selected].T * plain
        return values @ passes / values.sum(axis=-1)

    found = scale_factor([folder / "b.root", folder / "a.root"], CUT, select="LundJet_axisPt > 400")
    nominal, toys = efficiency("nominal"), efficiency("statToys")
    assert found.jets == selected.sum()
    assert found.plain.value == pytest.approx(np.average(passes, weights=plain))
    assert found.factor.value == pytest.approx(nominal / found.plain.value)
    assert found.shifts["statistics"][1] == pytest.approx(abs(toys.mean() - nominal) + toys.std())
    assert found.shifts["b quarks"] == pytest.approx(
        sorted([efficiency("bUp") - nominal, efficiency("bDown") - nominal])
    )
    assert len(found.shifts) == 7
    assert found.uncertainty == pytest.approx(np.linalg.norm([*found.shifts.values()], axis=0))

    resampled = np.random.default_rng(4).poisson(1, (400, len(plain))) * plain
    reweighted = resampled * np.asarray(weights.nominal)[selected]
    factors = (reweighted @ passes / reweighted.sum(axis=1)) / (resampled @ passes / resampled.sum(axis=1))
    assert found.factor.error == pytest.approx(factors.std(), rel=0.15)

    cuts = ["--cut", "0<=Tau_tau21<0.4", "--cut", "Groomed_mass>10", "--select", "LundJet_axisPt>400"]
    assert command("reweight", "efficiency", folder / "both.root", *cuts).stdout == f"{found}\n"


def test_selections_filters_and_variations(folder, events, ratio, command):
    """The quarks are doubles here, and the cut is on the jets before the selection."""
    job = options.load(options.find("reweight"))
    steps = {each.name: each for each in job.components()}
    hard = JetSelection("Hard", steps["LundJet"], pt_min=520)
    angles = [lundframe.Define(name, f"ROOT::RVecD(Product_{name})") for name in ("eta", "phi")]
    job.chain = [
        *(each for name, each in steps.items() if name.startswith(("Product", "Tau"))),
        JetVariation("Higher", steps["LundJet"], "Input_seed", jet_scale=1.05),
        hard,
        Filter("HasJet", "!Hard_pt.empty()"),
        LundReweighter("Weights", hard, *angles, "Product_pdgId", ratio=ratio, toys=0),
    ]
    job.inputs, job.drop = folder / "in_a.root", ()
    job.run()
    kept = events[:400].LundJet.axisPt >= 520
    raw, prongs = (flat(events[:400].Reweight[field][kept]) for field in ("raw", "prongs"))
    plain = flat(ak.broadcast_arrays(events[:400].Input.weight, kept)[0][kept])
    weights = reweighting.normalised(raw, prongs)
    found = scale_factor("reweighted.root", "Tau_tau21 < 0.4")
    passes = flat(events[:400].Tau.tau21[kept]) < 0.4
    assert found.reweighted.value == pytest.approx(np.average(passes, weights=plain * weights))
    assert str(found).count("The total lacks") == 3

    assert "The distortion needs 1,000 jets" in command("reweight", "weights", "reweighted.root").stdout
    written = uproot.open("weights.root")["weights"]["Weights_nominal"].array()
    assert flat(written) == pytest.approx(weights)
    assert len(written) == uproot.open("reweighted.root")["lund"].num_entries > ak.sum(ak.any(kept, axis=1))


def test_refusals(folder, fails):
    def refusal(*words):
        return fails("reweight", "efficiency", folder / "a.root", *words)

    assert "would count twice" in refusal(folder / "both.root", "--cut", CUT)
    assert 'no branch Tau_tau12; did you mean "Tau_tau' in refusal("--cut", "Tau_tau12 < 1")
    assert "has no scale factor" in refusal("--cut", "Groomed_mass > 1e4")
    assert "has a quark within its radius" in refusal("--cut", CUT, "--select", "Reweight_prongs == 0")
    assert 'has no LundReweighter "Other"' in refusal("--cut", CUT, "--name", "Other")
    shutil.copy(folder / "b.root", "b.root")
    with uproot.update("b.root") as file:
        [record] = lundframe.read_metadata(folder / "b.root").jobs
        records.steps_of(record)["Tau"]["properties"]["beta"] = 2.0
        del file[formats.JOB_RECORD]
        file.mktree(formats.JOB_RECORD, {"text": "string"}).extend({"text": [formats.to_json(record)]})
    assert "Tau.beta is 1.0 in" in refusal("b.root", "--cut", CUT)
    assert "would be overwritten" in fails("reweight", "weights", folder / "a.root", "--output", "b.root")


@pytest.mark.parametrize(
    "text",
    [
        "1<=x<3&&pass",
        " pass and\n3 > x > 1e-1 ",
        "x != 1 & pass < x && x <= 2.",
        "(x > 0) & ~(x > 2) & (pass)",
        "!(x < 2 || x == +3)",
        "abs(x - 3) / x == .5",
        "x % 2 == 0 && -x * 2 < 0",
        "x / x + pass > 1.5 && x < 3",
    ],
)
def test_a_cut(text):
    values = {"x": np.array([0, 1, 2, 3], np.uint8), "pass": np.array([True, False, True, True])}
    assert Cut(text).passes(values).tolist() == [False, False, True, False]
    assert {"x"} <= {*Cut(text).branches} <= values.keys()


@pytest.mark.parametrize(
    "text", ["", "x <", "x = 1", "1 < 2", "x < 0,4", "x &&", "x & 2", "x ^ 2 < 1", "sqrt(x) < 1", "x[0] < 1", "x < 'a'"]
)
def test_a_faulty_cut(text):
    with pytest.raises(ConfigurationError, match="the cut"):
        Cut(text)
