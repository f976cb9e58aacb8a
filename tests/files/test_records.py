"""One comparison decides whether results may be added up or compared."""

import copy
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import lundframe
from lundframe import ConfigurationError, options
from lundframe.files import formats, records
from support import files
from support.analysis import sample_branches

OPTION_FILE = """
import ROOT
from lundframe import ConeConstituents, Define, Filter, Jets, JetSelection, JetVariation, Job, LikelihoodTagger
from lundframe import LundDeclusterer, LundDensity, Spra

ROOT.gInterpreter.Declare('inline bool recordsTestPasses(double x) { return x > 1; }')
jets = Jets("LundJet")
central = JetSelection("Central", jets, eta_max=2)
cone = ConeConstituents("Cone", jets, Spra("Spra", jets))
lund = LundDeclusterer("Lund", cone)
job = Job(
    chain=[
        JetVariation("Up", jets, "Input_seed", jet_scale=1.01),
        central,
        Define("count", "Central_pt.size()"),
        Filter("Two", "recordsTestPasses(count)"),
        Filter("Mask", "run > 0", may_differ=True),
        LundDensity("Density", lund, "Input_weight", "Input_seed", angle_edges=[0, 5], edges=[0, 5]),
        LikelihoodTagger("Unrelated", LundDeclusterer("Plain", Spra("Rescaled", jets))),
        Filter("Later", "count < 5"),
    ],
    inputs="in.root",
)
"""


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    (folder / "job.py").write_text(OPTION_FILE)
    job = options.load(folder / "job.py")
    job.inputs, job.output = files.write_tree(folder / "in.root", sample_branches(slice(30))), folder / "out.root"
    [record] = lundframe.read_metadata(job.run().output).jobs
    return record


def changed(record, step="", key="", value=None, without=""):
    """The record of the same job on another input, with one thing changed."""
    other = copy.deepcopy(record)
    other["inputs"][0]["id"] += 1
    other["chain"] = [each for each in other["chain"] if each["name"] != without]
    if step:
        found = records.steps_of(other)[step]
        (found if key in found else found["properties"])[key] = value
    return other


def results(first, second, step="Density"):
    return records.Result("a.root", first, step), records.Result("b.root", second, step)


def emissions(*densities):
    """What those have counted, in the same events."""
    return [replace(each, step="Lund", filtered_for=each.step) for each in densities]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("LundJet", "collection", "GenJet"), "LundJet.collection is 'Jet' in a.root, but 'GenJet' in b.root"),
        (("Spra", "hadronic_radius", 0.1), "Spra.hadronic_radius is 0.12"),
        (("Central", "eta_max", 1), "Central.eta_max is 2.0"),
        (("count", "expression", "2"), "count.expression is"),
        (("Two", "code", "other"), 'the digest of the C\\+\\+ behind "Two"'),
        (("", "", None, "Two"), 'a.root has the filter "Two", but b.root does not'),
    ],
)
def test_all_that_a_result_depends_on_counts(record, change, message):
    first, second = results(record, changed(record, *change))
    with pytest.raises(ConfigurationError, match=message):
        records.require_addable([first, second])
    with pytest.raises(ConfigurationError, match=message):
        records.require_comparable(*emissions(first, second))
    records.require_addable([first, second], may_differ=[change[0] or "Two"])


@pytest.mark.parametrize(
    "change",
    [
        ("Lund", "prongs", True),
        ("Rescaled", "variant", "spra2"),
        ("Mask", "expression", "run > 5"),
        ("Two", "expression", "recordsTestPasses( count )"),
        ("Two", "name", "Renamed"),
        ("", "", None, "Mask"),
        ("", "", None, "Later"),
    ],
)
def test_nothing_else_counts(record, change):
    every_aspect = ~records.Aspect.LAYOUT_OF_OUTPUT
    assert records.difference(*results(record, changed(record, *change)), every_aspect) == ""


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (lambda record: changed(record, without="Up"), 'has the variation "Up"'),
        (lambda record: changed(record, "Up", "jet_scale", 1.02), "Up.jet_scale is 1.01"),
        (lambda record: changed(record) | {"weight": []}, "weight is"),
        (copy.deepcopy, "in.root is in a.root and in b.root, so its events would count twice"),
    ],
)
def test_what_may_differ_between_data_and_simulation_but_not_within_a_sum(record, other, message):
    first, second = results(record, other(record))
    records.require_comparable(*emissions(first, second))
    with pytest.raises(ConfigurationError, match=message):
        records.require_addable([first, second])


@pytest.mark.parametrize("lists_defaults", [True, False])
def test_a_property_that_an_older_output_lacks_counts_as_its_default(record, lists_defaults):
    """Release 0.3 did not yet list which properties have their defaults."""

    def as_read(written):
        for step in [] if lists_defaults else written["chain"]:
            del step["defaults"]
        return formats.job_records([json.dumps(written)], "")[0]

    older, ee = changed(record), changed(record, "Lund", "kinematics", "ee")
    records.steps_of(ee)["Lund"]["defaults"].remove("kinematics")
    for name, key in (("Lund", "kinematics"), ("LundJet", "status")):
        del records.steps_of(older)[name]["properties"][key]
        records.steps_of(older)[name]["defaults"].remove(key)
    older, ee, pp = as_read(older), as_read(ee), as_read(copy.deepcopy(record))

    records.require_addable(results(older, pp))
    records.require_addable(results(pp, older))
    nothing_else = records.Aspect.NONE
    assert records.difference(*results(older, ee), nothing_else).endswith("is not set in a.root, but 'ee' in b.root")
    assert records.difference(*results(ee, older), nothing_else).endswith("is 'ee' in a.root, but not set in b.root")


def test_an_expression_has_the_digest_of_the_declared_code_that_it_calls(record):
    assert [name for name, step in records.steps_of(record).items() if step["code"]] == ["Two"]


def test_a_shipped_models_content_counts_and_only_declared_properties_are_files(record, run, lund):
    assert record["files"] == {}
    other = changed(record, "Unrelated", "contents", {"model": "retrained"})
    assert "the file of Unrelated.model" in records.difference(*results(record, other, ""), records.Aspect.NONE)

    Path("plane").write_text("This has nothing to do with the folder of that name.")
    shutil.copy(files.SAMPLE.with_name("likelihood_w.root"), "mine.root")
    density = lundframe.LundDensity("Density", lund, "Input_weight", "Input_seed", folder="plane")
    run(density, lundframe.LikelihoodTagger("Tag", lund, model="mine.root", allow_other_chain=True))
    assert list(lundframe.read_metadata("out.root").jobs[0]["files"]) == ["mine.root"]
