"""Luminosity masks, and correctionlib's corrections against its own Python evaluator."""

import gzip
import json
from pathlib import Path

import awkward as ak
import correctionlib
import numpy as np
import pytest

import lundframe
from lundframe import ConfigurationError, JetCorrection, Jets, JetSelection, Job, LuminosityMask, Sample, ScaleFactor
from lundframe.backend import interpreter
from lundframe.files import masks, records
from lundframe.files.samples import sample_of
from support import files
from support.analysis import sample_branches

EVENTS = 30
GOLDEN = '{"7": [[8, 9], [1, 4], [3, 5]], "8": [[2, 2]], "7": [[12, 12]]}'
GOOD_RUNS = """<?xml version="1.0"?>
<!DOCTYPE LumiRangeCollection SYSTEM "LumiRangeCollection.dtd">
<LumiRangeCollection><NamedLumiRange><Name>All_Good</Name><Metadata Name="RunList">7,8</Metadata>
  <LumiBlockCollection><Run PrescaleRD0="8">8</Run><LBRange Start="2" End="2"/></LumiBlockCollection>
  <LumiBlockCollection><Run>7</Run>
    <LBRange Start="1" End="4"/><LBRange Start="3" End="5"/><LBRange Start="8" End="9"/><LBRange Start="12" End="12"/>
  </LumiBlockCollection>
</NamedLumiRange></LumiRangeCollection>"""


def variables(*names, kind="real"):
    return [{"name": name, "type": kind} for name in names]


def correction(name, inputs, data):
    return {"name": name, "version": 1, "inputs": inputs, "output": variables("factor")[0], "data": data}


def formula(expression, *names):
    return {"nodetype": "formula", "expression": expression, "parser": "TFormula", "variables": names}


def category(name, content):
    return {"nodetype": "category", "input": name, "content": [{"key": k, "value": v} for k, v in content.items()]}


def binned(name, edges, content):
    return {"nodetype": "binning", "input": name, "edges": [*map(float, edges)], "content": content, "flow": "error"}


PILEUP = {"nominal": binned("n", [0, 5, 20], [0.5, 0.9]), "up": 1.5, "down": 0.25}
CORRECTIONS = {
    "schema_version": 2,
    "corrections": [
        correction("MC_L1", variables("JetA", "JetPt", "Rho"), formula("1 - x * z / y", "JetA", "JetPt", "Rho")),
        correction("MC_L2", variables("JetEta", "JetPt"), formula("1.1 + x / 20 + 100 / y", "JetEta", "JetPt")),
        correction("DATA_L1L2", variables("JetA", "Rho"), 1.25),
        correction("Total", variables("JetEta", "JetPt"), binned("JetEta", [-9, 0, 9], [0.02, 0.1])),
        correction(
            "Pileup", variables("n", kind="int") + variables("weights", kind="string"), category("weights", PILEUP)
        ),
        correction("Tag", variables("pt"), formula("2000 / x", "pt")),
    ],
    "compound_corrections": [
        {
            "name": "MC_L1L2",
            "inputs": variables("JetA", "JetEta", "JetPt", "Rho"),
            "output": variables("factor")[0],
            "inputs_update": ["JetPt"],
            "input_op": "*",
            "output_op": "*",
            "stack": ["MC_L1", "MC_L2"],
        }
    ],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrections")
    branches = sample_branches(slice(EVENTS))
    branches["Jet"] = ak.with_field(branches["Jet"], 2.0 + ak.local_index(branches["Jet"]), "area")
    numbers = {"run": 7 + np.arange(EVENTS) // 15, "luminosityBlock": np.arange(EVENTS) % 15}
    files.write_tree(
        folder / "in.root",
        branches | numbers | {"Pileup_n": np.arange(EVENTS) % 15, "rho": np.arange(EVENTS, dtype=np.float32)},
    )
    (folder / "golden.txt").write_text(GOLDEN)
    (folder / "set.json.gz").write_bytes(gzip.compress(json.dumps(CORRECTIONS).encode()))
    return folder


def corrected(folder, jets, **changes):
    values = {"file": folder / "set.json.gz", "correction": "MC_L1L2", "arguments": ["JetA=Jet_area", "Rho = rho"]}
    return JetCorrection("Corrected", jets, **values | changes)


@pytest.fixture(scope="module")
def results(folder):
    """The first selection drops some events' first jet, so the columns have to be read at each jet's own index."""
    file = folder / "set.json.gz"
    jets = corrected(folder, JetSelection("Central", Jets("LundJet"), eta_max=0.6))
    hard = JetSelection("Hard", jets, pt_min=2500)
    # The simulated sample replaces the correction and an argument, and the factor's variations have to follow.
    pileup = ScaleFactor("Pileup", file=file, correction="Tag", arguments=["m=Pileup_n", "weights=nominal"])
    own = {"Pileup.correction": "Pileup", "Pileup.arguments": ["n=Pileup_n", "weights=nominal"]}
    chain = [
        LuminosityMask("Golden", folder / "golden.txt"),
        hard,
        *lundframe.jet_uncertainty("Jes", jets, file=file, correction="Total"),
        *lundframe.scale_factor_uncertainty(pileup),
    ]
    samples = [
        Sample("simulated", folder / "in.root", cross_section=1, settings=own),
        Sample("data", folder / "in.root", data=True, settings={"Corrected.correction": "DATA_L1L2"}),
    ]
    factors = [pileup, ScaleFactor("Tag", file=file, correction="Tag", arguments="pt=Hard_axisPt")]
    job = Job(chain=chain, samples=samples, luminosity=1, scale_factors=factors, copy=["rho", "Jet_area"], threads=2)
    job.output = folder / "results"
    return job.run().output


def expected_pt(folder, events):
    compound = correctionlib.CorrectionSet.from_file(str(folder / "set.json.gz")).compound["MC_L1L2"]
    jets = events.Central
    inputs = ak.broadcast_arrays(events.Jet_area[jets.index], jets.eta, jets.pt, events.rho)
    return jets.pt * ak.unflatten(compound.evaluate(*(np.float64(ak.flatten(each)) for each in inputs)), ak.num(jets))


def assert_close(found, expected):
    np.testing.assert_allclose(ak.ravel(found), ak.ravel(expected), rtol=1e-5)


def test_the_correction_and_its_uncertainty(folder, results):
    events = lundframe.read(results / "simulated.root")
    pt = expected_pt(folder, events)
    assert ak.any(events.Central.index[:, :1] == 1)
    assert_close(events.Corrected.axisPt, pt)
    for variation, sign in {"": 0, "JesUp": 1, "JesDown": -1}.items():
        shifted = pt * (1 + sign * ak.where(events.Central.eta < 0, 0.02, 0.1))
        assert 0 < ak.sum(shifted >= 2500) < ak.count(shifted)
        assert_close(
            lundframe.read(results / "simulated.root", variation=variation).Hard.axisPt, shifted[shifted >= 2500]
        )


def test_scale_factors_change_the_weights_and_not_the_normalisation(results):
    path = results / "simulated.root"
    events = lundframe.read(path)
    assert sample_of(path).sum_of_weights == pytest.approx(ak.sum(events.genWeight))
    assert set(ak.num(events.Hard).tolist()) == {0, 1, 2}
    nominal = np.where(events.luminosityBlock < 5, 0.5, 0.9)
    for variation, pileup in {"": nominal, "PileupUp": 1.5, "PileupDown": 0.25, "JesUp": nominal}.items():
        varied = lundframe.read(path, variation=variation)
        assert_close(varied.Input.weight, events.genWeight * pileup * ak.prod(2000 / varied.Hard.axisPt, axis=1))
    steps = records.steps_of(lundframe.read_metadata(path).jobs[0])
    assert "correction" in steps["PileupUpFactor"]["neutral"]


def test_data_have_the_mask_and_their_own_correction(results):
    data = lundframe.read(results / "data.root")
    certified = [(7, block) for block in (1, 2, 3, 4, 5, 8, 9, 12)] + [(8, 2)]
    assert list(zip(data.run, data.luminosityBlock, strict=True)) == certified
    assert_close(data.Corrected.axisPt, 1.25 * data.Central.pt)
    assert data.Input.weight.tolist() == data.genWeight.tolist()
    jobs = [lundframe.read_metadata(results / name).jobs[0] for name in ("data.root", "simulated.root")]
    assert list(records.steps_of(jobs[0])) == ["Golden", "LundJet", "Central", "Corrected", "Hard"]
    records.require_comparable(*(records.Result("", job, "Hard") for job in jobs))


def test_on_a_users_data_frame(folder, results):
    root, file = interpreter.root(), folder / "set.json.gz"
    (grl := Path("grl.xml")).write_text(GOOD_RUNS)
    jets = corrected(folder, JetSelection("Central", Jets("LundJet"), eta_max=0.6))
    frame = jets.apply(LuminosityMask("Good", grl).apply(root.RDataFrame("Events", str(folder / "in.root"))))
    frame = lundframe.JetUncertainty("Up", jets, file=file, correction="Total").apply(frame)
    frame = ScaleFactor("Tag", file=file, correction="Tag", arguments="pt=Corrected_axisPt").apply(frame)
    sums = root.RDF.Experimental.VariationsFor(frame.Sum["double"]("Tag"))

    events = lundframe.read(results / "data.root")
    pt = expected_pt(folder, events)
    assert_close([sums["nominal"]], [ak.sum(ak.prod(2000 / pt, axis=1))])
    assert_close([sums["Up:0"]], [ak.sum(ak.prod(2000 / pt / ak.where(events.Central.eta < 0, 1.02, 1.1), axis=1))])


def test_cones_keep_the_calibration_of_their_jets_and_new_jets_have_none(folder):
    frame = interpreter.root().RDataFrame("Events", str(folder / "in.root"))
    jets = Jets("LundJet", calibrated=True)
    with pytest.raises(ConfigurationError, match="calibrated already"):
        corrected(folder, lundframe.ConeConstituents("Cone", Jets("Particles"), jets)).apply(frame)
    for new in (lundframe.ExclusiveSubjets("New", jets), lundframe.JetFinder("New", jets)):
        with pytest.raises(ConfigurationError, match="these jets have their raw pt"):
            corrected(folder, new, raw_factor="rho").apply(frame)


@pytest.mark.parametrize(
    ("reader", "changes", "message"),
    [
        ({}, {"correction": "L9"}, 'has no correction "L9"; it has DATA_L1L2, '),
        ({}, {"file": "none.json"}, 'file is "none.json", but must be the path'),
        ({}, {"file": __file__}, "correctionlib cannot read"),
        (
            {},
            {"arguments": "Rho=1"},
            r'MC_L1L2\(JetA, JetEta, JetPt, Rho\) needs a value for its input JetA; add "JetA',
        ),
        ({}, {"arguments": ["Rho=1", "JetA=1", "Jeta=1"]}, 'arguments has "Jeta", but'),
        ({}, {"arguments": "Rho"}, "must be written as input=value"),
        ({"calibrated": True}, {}, "calibrated already, and would be twice; set raw_factor"),
        ({}, {"raw_factor": "rho"}, "these jets have their raw pt"),
        ({}, {"correction": "Total", "arguments": "JetEta=rho"}, r"entry \d+: .* has no value at \(\d+, [\d.]+\)"),
    ],
)
def test_mistakes_in_a_correction(folder, reader, changes, message):
    with pytest.raises(ConfigurationError, match=message):
        Job(chain=[corrected(folder, Jets("LundJet", **reader), **changes)], inputs=folder / "in.root").run()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Expecting value"),
        ("{}", "it has no luminosity blocks"),
        ("[[1, 2]]", "it must map runs to their blocks"),
        ('{"7": [1, 2]}', "run '7' has 1, but must have a list of pairs"),
        ('{"7": [[1, 2, 3]]}', "must have a list of pairs"),
        ('{"7": [[5, 2]]}', "run 7 has the blocks 5 to 2"),
        ('{"7": [[1.5, 2]]}', "has 1.5, but runs and blocks are whole numbers"),
        ('{"run7": [[1, 2]]}', "has 'run7', but runs and blocks are whole numbers"),
        (GOOD_RUNS[:-30], "neither CMS's JSON nor ATLAS's good-runs list"),
        (GOOD_RUNS.replace("<Run>7</Run>", ""), "has 0 Run elements"),
        (GOOD_RUNS.replace('End="9"', 'end="9"'), "has end, but takes Start and End"),
        ("<html></html>", "its outer element is html"),
    ],
)
def test_a_malformed_mask_is_refused(text, message):
    Path("mask").write_text(text)
    with pytest.raises(ConfigurationError, match=f'LuminosityMask "Golden": the mask mask .*{message}'):
        LuminosityMask("Golden", "mask")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_both_kinds_of_mask_give_the_same_ranges(encoding):
    for name, text in {"json": GOLDEN, "xml": GOOD_RUNS}.items():
        Path(name).write_text(text, encoding=encoding)
        assert masks.read(name) == [(7, 1, 4), (7, 3, 5), (7, 8, 9), (7, 12, 12), (8, 2, 2)]
