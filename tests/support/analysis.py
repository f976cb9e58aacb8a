"""A user's analysis with all that has to travel, and the comparison of two outputs."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import awkward as ak
import numpy as np
import uproot

import lundframe
from lundframe.installation import SAMPLE
from support import files

#: As a name or a value, this runs a command in whatever shell or submit file takes it for code.
ODD = "a b'$(touch pwned)`touch pwned`;%j é"

SOURCES = {
    "job.py": """
from pathlib import Path
import ROOT
import lundframe as lf
from shared_bins import BINS

ROOT.gInterpreter.Declare('#include "helpers/twice.h"')
Scaled = lf.load_algorithm(Path(__file__).with_name("Scaled.h"))

jets = lf.Jets("LundJet")
lund = lf.LundDeclusterer("Lund", lf.Spra("Spra", jets))
truth = lf.LundDeclusterer("GenLund", lf.TruthJets("GenLundJet", jets))
chain = [
    lf.JetVariation("Tracking", jets, "Input_seed", tracking_efficiency=0.9),
    lf.Filter("Some", "event % 7 != 0"),
    lf.Define("doubled", "twice(event)"),
    lf.LikelihoodTagger("WTag", lund, model="models/my w.root"),
    lf.LikelihoodTagger("Shipped", lund),
    Scaled("Scaled", lund, table=Path(__file__).resolve().parents[1] / "factor.txt"),
    lf.LundDensity("Measured", lund, "Input_weight", "Input_seed", **BINS),
    lf.LundResponse("Response", lund, truth, "Input_weight", "Input_seed", **BINS),
    lf.LikelihoodTrainer("Train", lund, "Input_weight", sample="signal", pt_edges=[1000, 7000]),
]
job = lf.Job(chain=chain, output="out.root")
""",
    "shared_bins.py": 'BINS = {"angle_edges": [0, 1, 2, 4], "edges": [-1, 1, 3, 6], "replicas": 5}',
    "helpers/twice.h": '#pragma once\n#include "two.h"\ninline double twice(double x) { return two * x; }',
    "helpers/two.h": "#pragma once\ninline constexpr double two = 2;",
    "Scaled.h": """
#include "helpers/twice.h"
#include <fstream>
struct Scaled {
  struct Config { std::string table, label; };
  struct Result { double emissions; int letters; };
  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets.");
    s.property("table", &Config::table, "A file with a factor.");
    s.property("label", &Config::label, "Any text.");
    s.output("emissions", &Result::emissions, "Their number, times twice the factor.");
    s.output("letters", &Result::letters, "Those of the label.");
  }
  explicit Scaled(const Config& config) : letters(config.label.size()) { std::ifstream(config.table) >> factor; }
  Result operator()(const lundframe::Declustering& d) const { return {twice(factor * d.emissions.size()), letters}; }
  double factor = 0;
  int letters;
};
""",
    "../factor.txt": "1.5",
    "w": "not the shipped model of this name",
}


def sample_branches(entries):
    """Some entries of the shipped sample, as the tables and single branches that `files.write_tree` takes."""
    with uproot.open(SAMPLE) as file:
        events = file["Events"].arrays(entry_start=entries.start, entry_stop=entries.stop)
    tables = {name.partition("_")[0] for name in events.fields if "_" in name}
    branches = {name: events[name] for name in events.fields if "_" not in name and name[1:] not in tables}
    for table in sorted(tables):
        members = [name for name in events.fields if name.startswith(f"{table}_")]
        branches[table] = ak.zip({name.removeprefix(f"{table}_"): events[name] for name in members})
    return branches


@dataclass(frozen=True)
class Analysis:
    #: Commands run here.
    folder: Path
    inputs: list[Path]
    expected: Path

    @property
    def arguments(self):
        return ["job.py", "--set", f"Scaled.label={ODD}", "--input", *self.inputs]

    @classmethod
    def made(cls, root, command):
        branches = sample_branches(slice(380, 530))
        inputs = [root / f"{ODD}.root", root / "empty.root", root / "second.root"]
        files.write_tree(inputs[0], {name: values[:90] for name, values in branches.items()})
        files.write_tree(inputs[1], {"nothing": np.zeros(0)})
        files.write_tree(inputs[2], {name: values[90:] for name, values in branches.items()})

        analysis = cls(root / "sources" / "analysis", inputs, root / "expected.root")
        for name, text in SOURCES.items():
            (analysis.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (analysis.folder / name).write_text(text)
        (analysis.folder / "models").mkdir()
        shutil.copy(SAMPLE.with_name("likelihood_w.root"), analysis.folder / "models" / "my w.root")
        command("run", *analysis.arguments, "--output", analysis.expected, folder=analysis.folder)

        found = lundframe.read(analysis.expected)
        assert found.Scaled.emissions.tolist() == (3 * ak.sum(ak.num(found.Lund, axis=2), axis=1)).tolist()
        assert set(found.Scaled.letters.tolist()) == {len(ODD.encode())}
        return analysis

    def hidden(self):
        """A block within which the sources are gone, as on a node."""
        return _moved(self.folder.parent)


@contextmanager
def _moved(folder):
    away = folder.rename(folder.with_name("away"))
    try:
        yield
    finally:
        away.rename(folder)


def assert_same_output(found, expected, tolerance=0.0):
    """The tree in order, and each sum but for the rounding of adding in another order."""
    with uproot.open(Path(found)) as one, uproot.open(Path(expected)) as other:
        assert set(one.keys(cycle=False)) == set(other.keys(cycle=False))
        assert one["lund"].keys() == other["lund"].keys()
        for branch in other["lund"].keys():  # noqa: SIM118
            values = one["lund"][branch].array(), other["lund"][branch].array()
            assert ak.almost_equal(*values, rtol=tolerance, atol=tolerance, check_parameters=False), branch
        for name, kind in other.classnames(cycle=False).items():
            if kind.startswith("TH") or (kind == "TTree" and "row" in other[name]):
                np.testing.assert_allclose(_sums(one[name]), _sums(other[name]), rtol=1e-12, atol=1e-10, err_msg=name)
    records = [lundframe.read_metadata(path).jobs for path in (found, expected)]
    assert all((job["chain"], job["files"]) == (records[1][0]["chain"], records[1][0]["files"]) for job in records[0])


def _sums(table):
    if table.classname != "TTree":
        return np.stack([table.values(), table.variances()]) if len(table.member("fSumw2")) else table.values()
    rows, sums = table["row"].array(library="np"), table["sums"].array(library="np")
    dense = np.zeros((rows.max(initial=0) + 1, *sums.shape[1:]))
    np.add.at(dense, rows, sums)
    return dense
