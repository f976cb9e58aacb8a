"""The shapes and names in which users hold particles."""

import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import awkward as ak
import numpy as np
import pytest
import vector
from hypothesis import given, settings
from hypothesis import strategies as st

import lundframe
from lundframe import ConfigurationError, Jets, LikelihoodTagger, LundDeclusterer, Spra, compute, decluster
from lundframe.arrays import evaluation
from support import files, oracle

POLAR = ["pt", "eta", "phi", "mass"]


@pytest.fixture(scope="module")
def flat(jets):
    """[jet, particle]"""
    return ak.flatten(jets)


@pytest.fixture(scope="module")
def planes(flat):
    return decluster(flat)


@pytest.fixture
def tagger():
    return LikelihoodTagger("WTag", LundDeclusterer("Lund", Spra("Spra", Jets("LundJet"))))


def padded(jets, fields, filler=0):
    return np.stack([ak.to_numpy(ak.fill_none(ak.pad_none(jets[f], 250, clip=True), filler)) for f in fields], axis=-1)


def test_the_planes_are_fastjets(jets):
    found = decluster(jets)
    assert found.fields == list(oracle.VARIABLES)
    oracle.assert_same_planes(found, oracle.fastjet_planes(files.momenta(jets)))


@pytest.mark.parametrize(
    "names",
    [
        "px py pz E",
        "x y z t",
        "rho phi eta tau",
        "pt eta phi energy",
        "px py pz M",
        "pt phi theta m",
        "x y eta e",
        "pt phi pz mass",
    ],
)
def test_every_naming_of_vector(flat, names):
    momenta = vector.zip({field: ak.values_astype(flat[field], np.float64) for field in POLAR})
    found = decluster(ak.zip({name: getattr(momenta, name) for name in names.split()}))
    oracle.assert_same_planes(found, oracle.fastjet_planes(files.momenta(flat)), ("delta", "kt", "z"), 1e-5)


def test_other_containers(flat, planes):
    table = padded(flat, POLAR)
    structured = np.ascontiguousarray(table).view([(name, table.dtype) for name in POLAR])[..., 0]
    for found in (
        decluster(table, features=POLAR),
        decluster(np.asfortranarray(table[..., ::-1]), features=POLAR[::-1]),
        decluster(ak.from_regular(ak.Array(table), axis=None), features=POLAR),
        decluster(np.ma.masked_equal(padded(flat, POLAR, -999), -999), features=POLAR),
        decluster(table.astype(">f8"), features=POLAR, threads=np.int64(2), prongs=np.False_),
        decluster(structured),
        decluster(vector.array({name: structured[name] for name in POLAR})),
        decluster({field: flat[field] for field in POLAR}),
        decluster(ak.zip({field: flat[field] for field in POLAR}, depth_limit=1)),
        decluster(ak.zip({"PT": flat.pt, "Eta": flat.eta, "Phi": flat.phi, "Mass": flat.mass, "T": flat.pt})),
        decluster(ak.zip({"a": flat.pt, "b": flat.eta, "phi": flat.phi, "c": flat.mass}), pt="a", eta="b", mass="c"),
        decluster(ak.values_astype(flat, np.float64)),
        decluster(ak.concatenate([flat[:, :5], ak.with_field(flat[:, 5:], 1, "extra")], axis=1)),
    ):
        assert found.tolist() == planes.tolist()
    assert decluster(flat[3].tolist()).tolist() == decluster(table[3], features=POLAR).tolist() == planes[3].tolist()


def test_weights_and_units(flat, planes):
    halved = ak.with_field(flat, 0.5, "puppiWeight")
    with pytest.warns(UserWarning, match="puppiWeight is not applied") as warned:
        assert decluster(halved).tolist() == decluster(halved, weight="").tolist() == planes.tolist()
    assert [each.filename for each in warned] == [__file__]
    assert ak.all(decluster(halved, weight="puppiWeight").kt == planes.kt / 2)
    separate = compute(flat, LundDeclusterer("Lund", Jets("LundJet", weight="half")), half=halved.puppiWeight)
    assert ak.all(separate.Lund.kt == planes.kt / 2)
    in_mev = ak.zip({field: flat[field] * np.float64(1000 if field in ("pt", "mass") else 1) for field in POLAR})
    assert ak.almost_equal(decluster(in_mev, unit="MeV").kt, planes.kt)
    with pytest.raises(ConfigurationError, match="if the file is in MeV, set unit"):
        decluster(in_mev)


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(["index", "slice", "mask", "nest", "pairs", "mask jets", "cut jets"]), max_size=4),
    st.randoms(),
)
def test_any_nesting_of_the_input_is_that_of_the_result(jets, changes, random):
    lund = LundDeclusterer("Lund", Jets("LundJet"))
    arrays = [jets[:20], decluster(jets[:20]), compute(jets[:20], lund).LundJet.pt]
    for change in changes:
        size, shape = len(arrays[2]), ak.local_index(arrays[2], axis=-1)
        rows = np.array([random.randrange(size) for _ in range(size)], int)
        apply = {
            "index": lambda array: array[rows],  # noqa: B023
            "slice": lambda array: array[1::2],
            "mask": lambda array: array.mask[rows % 3 > 0],  # noqa: B023
            "nest": lambda array: ak.unflatten(array, [size // 3, 0, size - size // 3]),  # noqa: B023
            "pairs": lambda array: array[:, np.newaxis],
            "mask jets": lambda array: array.mask[shape > 0],  # noqa: B023
            "cut jets": lambda array: array[ak.fill_none(shape, 0, axis=-1) == 0],  # noqa: B023
        }[change]
        arrays = list(map(apply, arrays))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evaluation, "_FIRST_ROWS", 1)
        result = compute(arrays[0], lund, threads=2)
        assert decluster(arrays[0]).tolist() == result.Lund[list(oracle.VARIABLES)].tolist() == arrays[1].tolist()
    assert result.LundJet.pt.tolist() == arrays[2].tolist()


def test_a_missing_particle_is_left_out_and_keeps_its_position(flat):
    is_hard = flat.pt > 5
    assert decluster(flat.mask[is_hard]).tolist() == decluster(flat[is_hard]).tolist()
    assert (
        decluster(ak.with_field(flat, ak.mask(flat.eta, is_hard), "eta")).tolist() == decluster(flat[is_hard]).tolist()
    )
    listed = compute(flat.mask[is_hard], lundframe.Constituents("Particles", Jets("LundJet"))).Particles
    assert listed.index.tolist() == ak.local_index(is_hard)[is_hard].tolist()


def test_arrays_with_nothing_in_them(jets, tagger):
    for empty in (jets[:0], jets[:, :0], jets[:, :, :0]):
        assert compute(empty, tagger).type.content == compute(jets, tagger).type.content
    assert decluster(ak.Array([[], []])).tolist() == [[], []]


def test_a_list_of_jets_has_one_value_for_each(jets, flat, tagger):
    nested, found = compute(jets, tagger), compute(flat, tagger)
    assert found.WTag.tolist() == ak.flatten(nested.WTag).tolist()
    assert found.Lund.kt.tolist() == ak.flatten(nested.Lund.kt).tolist()
    assert compute(flat[7], tagger).WTag.score == found.WTag.score[7]
    kept = compute(flat, lundframe.JetSelection("Hard", Jets("LundJet"), pt_min=2200))
    assert ak.num(kept.Hard).tolist() == (kept.LundJet.pt >= 2200).tolist()


def test_whole_events_and_a_second_reader(jets):
    events = ak.flatten(jets, axis=2)
    expected = oracle.antikt_jets(files.momenta(events[:10]), 0.4, 100)
    for reader in (Jets("LundJet"), Jets("LundJet", whole_event=True)):
        found = compute(events[:10], lundframe.JetFinder("Found", reader, radius=0.4, pt_min=100)).Found
        assert found.nConstituents.tolist() == ak.num(expected, axis=2).tolist()
    cone = lundframe.ConeConstituents("Cone", Jets("Tracks", whole_event=True), Jets("LundJet"), radius=2)
    found = compute(jets, cone, Tracks=events[events.charge != 0]).Cone
    assert ak.mean(found.nConstituents == ak.sum(jets.charge != 0, axis=2)) > 0.9


def test_columns_of_the_stored_jets(jets):
    stored = compute(jets, Jets("LundJet")).LundJet.pt * 1.1
    found = compute(jets, Jets("LundJet", jet_pt="stored", calibrated=True), stored=stored).LundJet
    assert ak.almost_equal(found.axisPt, stored, dtype_exact=False)


def test_calls_from_several_threads_and_after_pickling(flat, tagger):
    expected = compute(flat, tagger).WTag.tolist()
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(
            lambda chain: compute(flat, chain).WTag.tolist(), [tagger, pickle.loads(pickle.dumps(tagger))] * 4
        )
        assert all(result == expected for result in results)


def test_a_model_that_has_changed_is_read_again(flat, tagger):
    models = lundframe.installation.SAMPLE.parent
    scores = []
    for name in ("w_tree", "w_bdt"):
        shutil.copy(models / f"{name}.onnx", "mine.onnx")
        chain = [
            lundframe.OnnxTagger(key, *tagger.inputs, model=value)
            for key, value in {"Own": "mine.onnx", "Shipped": name}.items()
        ]
        result = compute(flat[:5], chain[0]).Own.score
        assert result.tolist() == compute(flat[:5], chain[1]).Shipped.score.tolist()
        scores.append(result.tolist())
    assert scores[0] != scores[1]
    tagger.model = "mine.onnx"
    with pytest.raises(ConfigurationError, match=r'LikelihoodTagger "WTag": the model .*mine.onnx cannot be read'):
        compute(flat, tagger)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda jets: decluster(jets[["pt", "eta", "mass"]]), 'no field "phi"; they have pt, eta, mass'),
        (lambda jets: decluster(ak.zip({"px": jets.pt, "pz": jets.pt})), 'no field "py"'),
        (lambda jets: decluster(ak.with_field(jets[POLAR[:3]], jets.mass, "mas")), 'no field "mass" .* one of mas,'),
        (lambda jets: decluster(jets, pt="Pt"), 'pt is "Pt", but the particles have the fields pt, eta'),
        (lambda jets: decluster(jets, weight="charg"), '"charg" is no algorithm, branch or field.* mean "charge"'),
        (lambda jets: decluster(ak.with_field(jets, "text", "eta")), "eta: it holds string, but must hold numbers"),
        (
            lambda jets: decluster({f: jets[f][..., (f == "phi") :] for f in POLAR}),
            "LundJet.phi do not have the lengths",
        ),
        (lambda jets: decluster({f: jets[f][(f == "phi") :] for f in POLAR}), "phi: it does not have the events"),
        (lambda jets: decluster(np.ones((2, 3, 4))), r"name those in order, as in features=\["),
        (lambda jets: decluster(np.ones((2, 3, 5)), features=POLAR), "must name each column of the last axis"),
        (lambda jets: decluster("jets.root"), "the particles are 'jets.root', but must be an array"),
        (lambda jets: decluster(ak.with_field(jets, jets.pt, "phi")), "are no jets"),
        (lambda jets: decluster(jets, kt_min=-1), "kt_min is -1, but must be at least 0"),
        (lambda jets: decluster(jets, ktmin=1), 'did you mean "kt_min"'),
        (lambda jets: decluster(jets, threads=0), "threads is 0"),
        (lambda jets: compute(jets, Jets("LundJet"), kt_min=1), 'the chain reads no "kt_min"'),
        (lambda jets: compute(jets, LundDeclusterer), "not an instance of an algorithm"),
        (lambda jets: compute(jets, Jets("LundJet"), variation="Up"), 'no variation "Up"'),
        (lambda jets: compute(jets, [Jets("A"), Jets("B")]), "the chain has 2 Jets"),
        (lambda jets: compute(jets[POLAR], Spra("Spra", Jets("LundJet"))), 'Spra "Spra": .*no charges or ids'),
    ],
)
def test_a_wrong_input_is_named(jets, call, message):
    with pytest.raises(ConfigurationError, match=message):
        call(jets)
