import json
import subprocess
import sys
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
import uproot

import lundframe
from lundframe import Define, Filter, InputError
from lundframe.backend import interpreter
from support import files


@pytest.fixture
def inputs(jets):
    for name, part in (("a.root", jets[:100]), ("b.root", jets[100:])):
        files.sample(name, part)
    return ["a.root", "b.root"]


@pytest.mark.parametrize("threads", [2, 3, 7])
@pytest.mark.parametrize("output_format", ["ttree", "rntuple"])
def test_threads_and_formats_change_nothing(run, lund, inputs, threads, output_format):
    chain = lund, Filter("Odd", "event % 2 == 1")
    expected, counts = run(*chain, inputs=inputs), lundframe.read_metadata("out.root").counts
    assert run(*chain, inputs=inputs, threads=threads, format=output_format).tolist() == expected.tolist()
    assert lundframe.read_metadata("out.root").counts == counts
    assert interpreter.root().RDataFrame("lund", "out.root").Sum("Lund_kt").GetValue() == pytest.approx(
        ak.sum(expected.Lund.kt), rel=1e-5
    )


def test_the_output_is_a_friend_of_its_input_in_plain_root(run, lund):
    run(lund, threads=2)
    code = f"""
import ROOT
file = ROOT.TFile({str(files.SAMPLE)!r})
tree = file["Events"]
tree.AddFriend("lund", "out.root")
print(tree.Draw("Jet_pt", "abs(Jet_pt / LundJet_pt - 1) < 1e-5 && event == lund.event", "goff"))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert int(done.stdout) == ak.count(files.simulated().pt[:, :, 0])


def test_filtered_entries_can_be_joined_back(run, lund, inputs):
    events = run(Filter("Some", "event % 3 == 0"), lund, inputs=inputs, threads=2)
    paths = {file["id"]: file["path"] for file in lundframe.read_metadata("out.root").jobs[0]["inputs"]}
    assert set(events.Input.file.tolist()) == set(paths)
    for file_id, path in paths.items():
        rows = events[events.Input.file == file_id]
        with uproot.open(path) as file:
            source = file["Events"].arrays()[rows.Input.entry]
        assert rows.event.tolist() == source.event.tolist()
        assert rows.Input.weight.tolist() == rows.genWeight.tolist() == source.genWeight.tolist()
        np.testing.assert_allclose(ak.flatten(rows.LundJet.pt), ak.flatten(source.Jet_pt), rtol=1e-6)


@pytest.mark.parametrize("output_format", ["ttree", "rntuple"])
def test_counts_come_before_the_filters_and_add_under_hadd(lund, inputs, hadd, output_format):
    chain = [Filter("Positive", "genWeight > 0"), lund]
    parts = [
        lundframe.Job(chain=chain, inputs=name, output=f"out_{name}", format=output_format).run().output
        for name in inputs
    ]
    whole = lundframe.Job(chain=chain, inputs=inputs, output="whole.root").run().output
    added = lundframe.read_metadata(hadd("added.root", *parts))
    assert added.counts == lundframe.read_metadata(whole).counts
    assert len(added.jobs) == 2
    assert lundframe.read("added.root").tolist() == lundframe.read(whole).tolist()
    # The weights cycle through -1, 0, 1, 2, 3 in 120 entries.
    stored = [
        added.counts[name]
        for name in ("Input.entries", "Input.weights", "Input.squared_weights", "Output.entries", "Positive.weights")
    ]
    assert stored == [120, 120, 360, 72, 144]
    with pytest.warns(UserWarning, match=r"the input .*a\.root is twice in the file"):
        lundframe.read(hadd("twice.root", parts[0], parts[0]))


def test_what_hadd_should_not_have_joined(lund, inputs, hadd):
    first = lundframe.Job(chain=[lund], inputs=inputs[0], output="first.root", copy="Jet_pt").run().output
    lund.kt_min = 1
    second = lundframe.Job(chain=[lund], inputs=inputs[1], output="second.root").run().output
    with pytest.warns(UserWarning, match=r"Lund.kt_min is 1.0 in one job of the file, but 0.0 in another"):
        assert len(lundframe.read(hadd("mixed.root", second, first))) == 120
    with pytest.raises(InputError, match="only some of its jobs have written the branch Jet_pt"):
        lundframe.read(hadd("damaged.root", first, second))


def test_a_filter_that_keeps_nothing(run, lund):
    assert len(run(lund, Filter("None", "false"), threads=2)) == 0


def test_the_weight_can_be_a_product(run, lund, inputs):
    events = run(lund, inputs=inputs, weight=["genWeight", "event"])
    assert events.Input.weight.tolist() == (events.genWeight * events.event).tolist()


def test_defines_are_written_and_branches_can_be_dropped(run, lund):
    chain = (
        lund,
        Define("hardest", "Lund_kt.empty() ? 0.f : Max(Lund_kt)"),
        Define("text", 'std::string("not a number")'),
    )
    events = run(*chain, drop=["Lund_p*", "LundJet_*"], copy="Jet_p*")
    assert events.hardest.tolist() == ak.fill_none(ak.max(ak.flatten(events.Lund.kt, axis=2), axis=1), 0).tolist()
    assert {"Jet_pt", "Jet_phi", "Jet_partonId"} <= set(events.fields)
    assert not {"text", "LundJet"} & set(events.fields)
    assert "psi" not in events.Lund.fields


def test_the_record_holds_the_whole_configuration(run, lund):
    lund.kt_min = 0.5
    run(lund)
    with uproot.open("out.root") as file:
        [text] = file["lundframe_jobs/text"].array().tolist()
    job = json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))
    assert job["format_version"] == 2
    assert job["versions"]["lundframe"] == lundframe.__version__
    assert job["versions"]["root"] == interpreter.root().gROOT.GetVersion()
    reader, declusterer = job["chain"]
    assert reader["properties"]["counts"] == "Jet_nConstituents"
    assert declusterer["inputs"] == ["LundJet"]
    assert declusterer["properties"] == {
        "algorithm": "cambridge",
        "kinematics": "pp",
        "planes": "primary",
        "kt_min": 0.5,
        "delta_min": 0,
        "delta_max": "inf",
        "prongs": False,
    }


def test_reading_needs_no_root(run, lund):
    run(lund)
    code = (
        "import sys; sys.modules['ROOT'] = None; import lundframe; print(lundframe.read('out.root', 2, 5).Lund.kt.type)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "3 * var * var * float32"


def test_reading_refuses_other_files(run, lund):
    with pytest.raises(InputError, match="not the output of a job"):
        lundframe.read(files.SAMPLE)
    run(lund)
    whole = Path("out.root").read_bytes()
    for size in (0, 50, len(whole) // 2):
        Path("cut.root").write_bytes(whole[:size])
        with pytest.raises(InputError, match=r"cut\.root cannot be read: it is empty or truncated"):
            lundframe.read("cut.root")
    with uproot.open("out.root") as file:
        key = file["lund/Lund_kt"].basket_key(0)
    start = key.fSeekKey + key.fKeylen + 9  # behind the header of the compressed block
    Path("bad.root").write_bytes(whole[:start] + bytes(50) + whole[start + 50 :])
    with pytest.raises(InputError, match=r"bad\.root is corrupt"):
        lundframe.read("bad.root")
    for version, remedy in {3: "upgrade lundframe", 0: "make the file again"}.items():
        texts = ak.Array([json.dumps({"format_version": number}) for number in (1, version)])
        with uproot.update("out.root") as file:
            file.mktree("lundframe_jobs", {"text": "string"}).extend({"text": texts})
        with pytest.raises(InputError, match=f"format version {version}.*{remedy}"):
            lundframe.read("out.root")
