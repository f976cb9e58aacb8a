"""Which outputs may be added up, and which data a simulation may unfold."""

import json
import shutil

import numpy as np
import pytest
import uproot

from lundframe import ConfigurationError, Filter
from lundframe.commands.cli import main
from lundframe.measurement import read_density, read_measured, read_response


def unfolded(*arguments):
    assert main(["unfold", *map(str, arguments)]) == 0
    with uproot.open("unfolded.root") as file:
        histograms = {name: file[name].values() for name in file.keys(filter_classname="TH*", cycle=False)}
        return histograms, json.loads(file["lundframe_unfolded"])


def test_several_simulations_are_added_up(samples, hadd, capsys):
    expected, record = unfolded(samples.data, "--simulation", hadd("both.root", samples.a, samples.b))
    assert {"shift_JESUp", "shift_JESDown", "covariance_simulation"} <= expected.keys()
    assert not record["closure_test"]
    shown = capsys.readouterr().out
    assert "Systematic sources: JES (JESUp, JESDown)" in shown
    assert "closure" not in shown
    for arguments in (
        [samples.data, "--simulation", samples.a, "--simulation", samples.b],
        [samples.data, "--simulation", samples.a, samples.b],
        ["--simulation", samples.folder / "simulation_?.root", samples.data],
    ):
        found, _ = unfolded(*arguments)
        for name, values in expected.items():
            np.testing.assert_allclose(found[name], values, rtol=1e-9, atol=1e-14, err_msg=name)
    np.testing.assert_allclose(read_density([samples.a, samples.b]).errors, read_density("both.root").errors)


def test_a_closure_test_says_so(samples, capsys):
    assert unfolded(samples.a)[1]["closure_test"]
    assert "closure test, not a measurement: there is no --simulation" in capsys.readouterr().out
    _, record = unfolded(samples.b, "--simulation", samples.a, samples.b)
    assert record["shared_input"].endswith("input_b.root is in the data and in the simulation")
    assert f"closure test, not a measurement: {record['shared_input']}" in capsys.readouterr().out


def test_a_variation_must_be_in_every_part(samples, hadd, fails):
    mixed = hadd("mixed.root", samples.a, samples.data)
    for words in ("unfold", "export roounfold", "export omnifold", "plot plane", "plot response"):
        assert 'has the variation "JES' in fails(*words.split(), mixed)
    assert 'has the variation "JES' in fails("unfold", samples.b, "--simulation", samples.a, samples.data)
    # A variation that only some of the events have is left out, since its shift would be wrong.
    assert read_response(mixed, may_differ=["JESUp", "JESDown"]).variations == {}


def test_no_event_counts_twice(samples, hadd, fails):
    assert "would count twice" in fails(
        "unfold", hadd("twice.root", samples.data, samples.data), "--simulation", samples.a
    )
    assert "would count twice" in fails("unfold", samples.data, "--simulation", samples.a, "--simulation", samples.a)
    shutil.copy(samples.folder / "input_c.root", samples.folder / "input_d.root")
    with pytest.raises(ConfigurationError, match=r"also as .*input_d\.root, so its events would count twice"):
        read_measured([samples.data, samples.run("copy.root", "d")])


def test_data_must_be_of_the_same_jets(samples, fails):
    truth = samples.run("truth.root", "c", collection="GenJet")
    assert "collection is 'GenJet'" in fails("unfold", truth, "--simulation", samples.a)
    assert "collection is 'GenJet'" in fails("export", "tunfold", samples.a, "--data", truth)


def test_a_filter_on_the_data_alone_must_be_declared(samples, fails):
    masked = samples.run("masked.root", "c", Filter("Mask", "event % 5 != 0"))
    assert 'has the filter "Mask"' in fails("unfold", masked, "--simulation", samples.a)
    expected, _ = unfolded(masked, "--simulation", samples.a, "--may-differ", "Mask")
    declared = samples.run("declared.root", "c", Filter("Mask", "event % 5 != 0", may_differ=True))
    np.testing.assert_array_equal(unfolded(declared, "--simulation", samples.a)[0]["density"], expected["density"])


def test_an_option_is_not_overwritten_by_its_repetition(samples, fails):
    assert "--iterations: it is given as 2 and as 3" in fails("unfold", samples.a, "--iterations", 2, "--iterations", 3)
    assert "--seed: it is given as 1 and as 2" in fails("simulate", "ww", "--seed", 1, "--seed", 2)
