"""A submission, its job reports and its outputs, as release 0.1 wrote them, all of format version 1."""

import shutil

import awkward as ak
import pytest

import lundframe
from lundframe import Define, Filter, Jets, JetSelection, LikelihoodTagger, LundDeclusterer, Spra
from lundframe.files import records
from support import files
from support.analysis import sample_branches


@pytest.fixture
def merged(checkout, command):
    shutil.copytree(checkout / "tests" / "released" / "jobs", "jobs")
    assert command("status", "jobs").stdout.startswith("done          2  0-1\n")
    command("merge", "jobs/output/*.root", "--output", "merged.root", "--expect", "2")
    return "merged.root"


def test_they_have_the_numbers_and_the_record_of_the_same_job_today(merged, run):
    inputs = [
        files.write_tree(f"{start}.root", sample_branches(slice(start, start + n))) for start, n in [(440, 8), (470, 6)]
    ]
    lund = LundDeclusterer("Lund", Spra("Spra", JetSelection("Hard", Jets("LundJet"), pt_min=2100)))
    chain = Filter("Some", "nJet > 0"), LikelihoodTagger("WTag", lund), Define("emissions", "Lund_kt.size()")
    old, new = lundframe.read(merged), run(*chain, inputs=inputs)
    assert ak.num(old.Lund).tolist() == ak.num(old.Hard).tolist() != ak.num(old.LundJet).tolist()
    for name in set(old.fields) - {"Input"}:
        assert ak.almost_equal(old[name], new[name][old[name].fields] if old[name].fields else new[name]), name

    before, now = lundframe.read_metadata(merged), lundframe.read_metadata("out.root")
    assert before.counts.items() <= now.counts.items()
    assert [job["format_version"] for job in before.jobs] == [1, 1]
    results = [records.Result("", job, "WTag") for job in (*before.jobs, *now.jobs)]
    records.require_addable(results)
