"""A job reads baskets itself. Whatever way a tree stores its numbers, that must give what RDataFrame gives."""

from itertools import product

import awkward as ak
import numpy as np
import pytest
import uproot

import lundframe
from lundframe import Constituents, InputError, Jets, interpreter
from support import files

WRITER = """
void writeAs(const char* path, const std::string& way, bool flushed) {
  TFile file(path, "RECREATE", "", 0);
  TTree tree("Events", "");
  if (way == "no offsets") {
    ROOT::TIOFeatures features;
    features.Set(ROOT::Experimental::EIOFeatures::kGenerateOffsetMap);
    tree.SetIOFeatures(features);
  }
  int n;
  float pt[8], angle[8];
  std::vector<float> vector, angles;
  const std::string shape = way == "fixed" ? "[8]/F" : way == "truncated" ? "[n]/f[0,0,14]" : "[n]/F";
  tree.Branch("n", &n);
  if (way == "vector") tree.Branch("pt", &vector, 1000), tree.Branch("angle", &angles, 700);
  else tree.Branch("pt", pt, ("pt" + shape).c_str(), 1000), tree.Branch("angle", angle, ("angle" + shape).c_str(), 700);
  for (int entry = 0; entry < 300; ++entry) {
    n = entry % 5;
    for (int i = 0; i < 8; ++i) pt[i] = 1 + (entry + i) % 100, angle[i] = 0.01f * (entry + i);
    vector.assign(pt, pt + n), angles.assign(angle, angle + n);
    tree.Fill();
  }
  if (flushed) tree.Write();
  else file.WriteTObject(&tree); // the last baskets stay inside the tree's own record
}
"""


@pytest.fixture(scope="module")
def write():
    interpreter.declare(WRITER, "the writer")
    return interpreter.root().writeAs


def test_each_type(run):
    types = ["f4", "f8", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "?"]
    values = [1 if name == "?" else min(np.iinfo(name).max, 2**20 + 8) if name[0] in "iu" else 2.5 for name in types]
    columns = {f"pt{i}": ak.values_astype([[value]], np.dtype(types[i])) for i, value in enumerate(values)}
    files.write_tree("in.root", columns | {"angle": ak.values_astype([[-2]], np.int16)})
    angles = ["angle"] * len(types)
    jets = Jets("Jet", pt=list(columns), eta=angles, phi=angles, pt_limit=1e9)
    [[found]] = run(Constituents("Part", jets), inputs="in.root").Part
    assert found.pt.tolist() == values
    assert found.phi.tolist() == [-2] * len(types)


@pytest.mark.parametrize(
    ("way", "flushed"),
    [*product(["counted", "fixed", "vector"], [True, False]), ("truncated", True)],
)
def test_each_way_of_storing(write, run, way, flushed):
    write("in.root", way, flushed)
    jets = Jets("Jet", pt="pt", eta="angle", phi="angle")
    found = run(Constituents("Part", jets), inputs="in.root", threads=2).Part
    entries = np.arange(300)
    counts = np.full(300, 8) if way == "fixed" else entries % 5
    steps = ak.local_index(ak.unflatten(np.zeros(counts.sum()), counts)) + entries
    assert ak.flatten(found.pt, axis=2).tolist() == (1 + steps % 100).tolist()
    np.testing.assert_allclose(
        ak.flatten(found.eta, axis=None), 0.01 * ak.flatten(steps), rtol=1e-4 if way == "truncated" else 0, atol=1e-6
    )


def test_arrays_without_offsets_are_refused(write, run):
    write("in.root", "no offsets", True)
    with pytest.raises(InputError, match="kGenerateOffsetMap"):
        run(Jets("Jet", pt="pt", eta="angle", phi="angle"), inputs="in.root")


def test_a_count_that_disagrees_with_its_array(write, run):
    write("in.root", "counted", True)
    with uproot.open("in.root") as file:
        key = file["Events/n"].basket_key(0)
    with open("in.root", "r+b") as file:
        file.seek(key.fSeekKey + key.fKeylen + 4 * 7 + 3)
        file.write(b"\1")
    with pytest.raises(InputError, match=r"in\.root.*the branch pt is damaged"):
        run(Jets("Jet", pt="pt", eta="angle", phi="angle"), inputs="in.root")


@pytest.mark.parametrize(
    ("name", "tree"), [("cms_pfnano", "Events"), ("delphes_eflow", "Delphes"), ("edm4hep_ww", "events")]
)
def test_a_job_equals_apply(data, name, tree):
    path = str(data / f"{name}.root")
    table = Constituents("Part", Jets("LundJet"))
    job = lundframe.Job(chain=[table], inputs=path).run()
    branches = [f"Part_{name}" for name in ("jetIdx", "pt", "eta", "phi", "mass", "charge", "kind")]
    applied = table.apply(interpreter.root().RDataFrame(tree, path)).AsNumpy(branches)
    with uproot.open(job.output) as file:
        for branch in branches:
            assert file["lund"][branch].array().tolist() == [list(values) for values in applied[branch]]
