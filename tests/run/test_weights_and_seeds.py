"""Event weights and random numbers are right, or the job is refused."""

import os
import subprocess
import sys

import awkward as ak
import numpy as np
import pytest

import lundframe
from lundframe import ConfigurationError, Define, Jets, Job, LundDensity
from support import files
from support.analysis import sample_branches

EVENTS = 40


def write(path, entries=slice(EVENTS), **changes):
    branches = sample_branches(entries) | changes
    return files.write_tree(path, {name: values for name, values in branches.items() if values is not None})


def test_the_weight_can_be_the_first_of_an_array(run):
    write("in.root", w=ak.Array([[number + 1.0, 7] for number in range(EVENTS)]))
    assert run(Jets("LundJet"), inputs="in.root", weight="w[0]").Input.weight.tolist() == list(range(1, EVENTS + 1))


@pytest.mark.parametrize(("column", "weight"), [("w", "w[0]"), ("genWeight", None)])
def test_an_event_without_a_weight_is_refused(run, column, weight):
    write("in.root", **{column: ak.Array([[1e-9]] * (EVENTS - 1) + [[]])})
    with pytest.raises(ConfigurationError, match=f"weight {column} is an empty array in 1 of {EVENTS} events"):
        run(Jets("LundJet"), inputs="in.root", weight=weight)


def test_a_layouts_weight_that_is_never_filled_means_no_weights(run):
    write("in.root", genWeight=ak.Array([[1.0]] * EVENTS)[:, :0])
    assert run(Jets("LundJet"), inputs="in.root").Input.weight.tolist() == [1] * EVENTS


def test_a_file_whose_weights_are_all_zero_is_refused(run, fails):
    write("good.root", slice(EVENTS, 2 * EVENTS))
    write("zero.root", genWeight=np.zeros(EVENTS, np.float32))
    assert "zero.root: the event weight genWeight is 0 in every event" in fails(
        "run", "lund", "--input", "good.root", "zero.root"
    )
    assert run(Jets("LundJet"), inputs="zero.root", weight=[]).Input.weight.tolist() == [1] * EVENTS


def test_the_weight_in_a_stored_friend(run):
    write("in.root", genWeight=None)
    files.write_tree("weights.root", {"genWeight": np.arange(1, EVENTS + 1, dtype=np.float32)}, "weights")
    code = (
        "import ROOT; file = ROOT.TFile('in.root', 'update'); tree = file.Get('Events');"
        f"tree.AddFriend('weights', {os.path.abspath('weights.root')!r}); tree.Write(); file.Close()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    assert run(Jets("LundJet"), inputs="in.root").Input.weight.tolist() == list(range(1, EVENTS + 1))


@pytest.mark.parametrize("numbers", [np.zeros(EVENTS), np.arange(EVENTS)], ids=["all equal", "again in each file"])
def test_event_numbers_that_repeat_are_refused_where_they_seed_replicas(lund, numbers):
    ones = np.ones(EVENTS, np.uint32)
    same = {"event": numbers.astype(np.uint64), "run": ones, "luminosityBlock": ones}
    inputs = [write("a.root", **same), write("b.root", slice(EVENTS, 2 * EVENTS), **same)]
    density = LundDensity("Density", lund, "Input_weight", "Input_seed", angle_edges=[0, 5], edges=[0, 5])
    job = Job(chain=[density], inputs=inputs, drop="*")
    job.run()
    density.replicas = 10
    with pytest.raises(ConfigurationError, match="the event numbers repeat"):
        job.run()
    job.event_id = ["Input_file", "Input_entry"]
    job.run()


def test_the_jets_of_one_event_may_have_an_entry_each(lund):
    write("in.root", event=np.arange(EVENTS, dtype=np.uint64) // 2)
    density = LundDensity("Density", lund, "Input_weight", "Input_seed", angle_edges=[0, 5], edges=[0, 5], replicas=2)
    Job(chain=[density], inputs="in.root", drop="*", threads=3).run()
    assert set(lundframe.read_metadata("lund.root").jobs[0]["seeds"].values()) == {1}


def test_random_numbers_differ_between_events_and_do_not_depend_on_the_threads(run):
    inputs = [files.write_tree(f"{number}.root", {"x": np.arange(10)}) for number in range(5)]
    chain = (
        Define("uniform", "gRandom->Rndm()"),
        Define("normal", "gRandom->Gaus()"),
        Define("own", "gRandom->SetSeed(x + 1); return gRandom->Rndm() == TRandom3(x + 1).Rndm();"),
    )
    alone, shared = (run(*chain, inputs=inputs, threads=threads) for threads in (1, 3))
    assert len(set(alone.uniform.tolist())) == len(set(alone.normal.tolist())) == 50
    assert alone.tolist() == shared.tolist()
    assert ak.all(alone.own)
