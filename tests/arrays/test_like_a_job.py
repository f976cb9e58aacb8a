"""Arrays and a job give the same numbers."""

from pathlib import Path

import awkward as ak
import numpy as np
import pytest

import lundframe
from lundframe import ConfigurationError, Jets, JetSelection, JetVariation, LikelihoodTagger, LundDeclusterer, Spra
from lundframe.chain import headers
from support import files

SHIPPED = sorted(path.stem for path in lundframe.installation.SAMPLE.parent.glob("*.onnx"))

#: The hardest particle of each jet stands in for its quark.
QUARKS = {"quark_eta": "eta", "quark_phi": "phi", "quark_id": "pdgId"}


def assert_same(found, expected, where=""):
    assert found.fields == expected.fields, where
    for field in found.fields:
        assert_same(found[field], expected[field], f"{where}.{field}")
    if not found.fields:
        assert str(found.type) == str(expected.type), where
        assert ak.array_equal(found, expected, equal_nan=True, same_content_types=False), where


def write(path, jets, **branches):
    """A job reads this file with `reader()`."""
    files.write_tree(path, {"P": ak.flatten(jets, axis=2), "counts": ak.num(jets, axis=2), **branches})
    return path


def reader(**properties):
    columns = {key: f"P_{key}" for key in ("pt", "eta", "phi", "mass", "charge")}
    return Jets("LundJet", **columns, pdg_id="P_pdgId", counts="counts", **properties)


@pytest.fixture(scope="module")
def named_files(tmp_path_factory, ratio):
    """The file for each property that needs one."""
    random = np.random.default_rng(2)
    ranges = {"pt": (0.1, 3), "eta": (-4, 4), "phi": (-3.2, 3.2), "mass": (0, 0.2)}
    soft = {field: random.uniform(*limits, (5, 400)) for field, limits in ranges.items()}
    particles = ak.from_regular(ak.zip(soft | {"charge": np.ones((5, 400), int), "pdgId": np.full((5, 400), 211)}))
    background = files.write_tree(tmp_path_factory.mktemp("background") / "soft.root", {"Particle": particles})
    return {"ratio": ratio, "map": Path(files.__file__).with_name("ddt_map.txt"), "file": background}


def every_algorithm(jets, named_files):
    """One of each built-in algorithm that maps jets to values, with its default properties, and some with others."""
    lund = LundDeclusterer("Lund", Spra("Rescaled", jets))
    inputs = {"lundframe::Jets": jets, "lundframe::Declustering": lund, "double": "number"}
    chain = [
        LundDeclusterer("Tree", jets, planes="all", prongs=True, kt_min=1, algorithm="kt"),
        *(lundframe.OnnxTagger(name, lund, model=name, extrapolate=True) for name in SHIPPED),
        lundframe.TaggerFeatures("Nodes", lund, features="tree"),
    ]
    inputs["lundframe::modelFile::Scores"] = chain[1]
    columns = {"score": chain[1], "mass": "LundJet_mass", "pt": "LundJet_pt"} | {name: name for name in QUARKS}
    # An algorithm that reads a whole event or its background gets the jets that were found in that event.
    event = lundframe.Embedding("Busy", jets, "number", file=named_files["file"])
    areas = lundframe.JetAreas("Areas", lundframe.JetFinder("Found", event, pt_min=200), event)
    of_events = {"particles": event, "background": lundframe.BackgroundDensity("Rho", event)}
    for name in sorted(headers.builtin_headers()):
        algorithm = getattr(lundframe, name)
        described = algorithm.description
        if algorithm.runs_on_arrays() and not (
            described.is_reader or described.is_filter or described.is_variation or described.fills_sums
        ):
            needed = {
                each.name: named_files[each.name]
                for each in described.properties.values()
                if each.names_file and not each.default
            }
            reads_event = any(each.name in of_events for each in described.inputs)
            by_name = columns | (of_events | {"jets": areas} if reads_event else {})
            given = [by_name.get(each.name, inputs.get(each.type, "tags")) for each in described.inputs]
            chain.append(algorithm(f"A{name}", *given, **needed))
    return chain


def test_every_algorithm(run, jets, named_files):
    jets = jets[::3]
    odd = [[jets[0, 0, :1].tolist(), [], [particle | {"pt": 0.0} for particle in jets[0, 0, :2].tolist()]]]
    odd.append(
        [[particle | {"eta": np.nan if i == 3 else particle["eta"]} for i, particle in enumerate(jets[0, 0].tolist())]]
    )
    jets = ak.to_packed(ak.concatenate([jets, ak.enforce_type(ak.Array(odd), jets.type.content)]))
    hardest = ak.flatten(ak.drop_none(jets[ak.argmax(jets.pt, axis=2, keepdims=True)]), axis=2)
    columns = {name: hardest[field] for name, field in QUARKS.items()} | {
        "tags": ak.values_astype(ak.flatten(jets.pdgId, axis=2) == 211, np.int32),
        "number": np.arange(len(jets)) + 1.0,
    }
    expected = run(*every_algorithm(reader(), named_files), inputs=write("in.root", jets, **columns))
    chain = every_algorithm(Jets("LundJet"), named_files)
    read = {name for each in chain for name in each.input_names}
    found = lundframe.compute(jets, chain, **{name: values for name, values in columns.items() if name in read})
    assert expected.LundJet.status[-2:].tolist() == [[0, 1, 1], [2]]
    assert len(found.fields) > 30
    assert_same(found, expected[[field for field in expected.fields if field != "Input"]])


def test_algorithms_that_treat_jets_alone_do_so(jets, named_files):
    """In a list of jets they are given many at once, and in a list of events one event."""
    flat = ak.flatten(jets)
    checked = [each for each in every_algorithm(Jets("LundJet"), named_files) if each.description.treats_jets_alone]
    for algorithm in checked:
        found, expected = (lundframe.compute(each, algorithm)[algorithm.name] for each in (flat, flat[:, np.newaxis]))
        assert found.tolist() == expected[:, 0].tolist(), algorithm
    assert len(checked) > 20


def selection(jets):
    varied = JetVariation("Lossy", jets, "seed", tracking_efficiency=0.8, jet_scale=1.05)
    tagger = LikelihoodTagger("WTag", LundDeclusterer("Lund", Spra("Spra", JetSelection("Hard", jets, pt_min=2100))))
    return [varied, lundframe.ScoreFilter("Tagged", tagger, score_min=0)]


def test_a_filter_and_a_variation(jets):
    seeds = np.arange(len(jets)) + 0.5
    lundframe.Job(chain=selection(reader()), inputs=write("in.root", jets, seed=seeds), output="out.root").run()
    lengths = []
    for variation in ("", "Lossy"):
        expected = lundframe.read("out.root", variation=variation)
        found = lundframe.compute(jets, selection(Jets("LundJet")), variation=variation, seed=seeds, threads=2)
        assert found.Input.entry.tolist() == expected.Input.entry.tolist()
        assert_same(found[["LundJet", "Hard", "Lund", "WTag"]], expected[["LundJet", "Hard", "Lund", "WTag"]])
        lengths.append(len(found))
    assert 0 < lengths[0] != lengths[1] < len(jets)


def test_only_those_that_need_another_library_are_missing():
    for name, header in headers.builtin_headers().items():
        assert getattr(lundframe, name).runs_on_arrays() or "__has_include" in header.read_text(), name


def test_what_needs_a_job_is_refused(jets, lund):
    with pytest.raises(ConfigurationError, match=r'LundDensity "Plane": it adds up histograms'):
        lundframe.compute(jets, lundframe.LundDensity("Plane", lund, "Input_weight", "Input_seed"))
    with pytest.raises(ConfigurationError, match=r'Define "n" needs ROOT\'s interpreter'):
        lundframe.compute(jets, [lund, lundframe.Define("n", "1")])
    with pytest.raises(ConfigurationError, match="trained with different preprocessing"):
        lundframe.compute(jets, LikelihoodTagger("WTag", lund))
