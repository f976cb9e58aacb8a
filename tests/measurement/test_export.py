"""The exports of weighted samples, each against the arithmetic of its library."""

import numpy as np
import pytest
import uproot
from pyunfold import iterative_unfold

from lundframe import Define, Filter
from lundframe.backend import interpreter
from lundframe.commands.cli import main
from lundframe.measurement import read_measured, read_response


def exported(library, *arguments):
    assert main(["export", library, *arguments]) == 0
    return np.load("omnifold.npz") if library == "omnifold" else uproot.open(f"{library}.root")


def bayes(data, response, truth, iterations=4):
    probability = response / truth
    return iterative_unfold(
        data=data,
        data_err=np.sqrt(data),
        response=probability,
        response_err=0.01 * abs(probability),
        efficiencies=probability.sum(axis=0),
        efficiencies_err=np.full(len(truth), 0.01),
        prior=truth / truth.sum(),
        ts_stopping=0,
        max_iter=iterations,
    )["unfolded"]


@pytest.mark.parametrize("prefix", ["", "jet_"])
def test_roounfold_has_the_stored_errors_and_no_fakes(samples, prefix):
    """RooUnfoldResponse takes as fakes what `measured` has beyond the response, so HandleFakes has nothing to do."""
    file, source = exported("roounfold", samples.a, "--data", samples.data), uproot.open(samples.a)
    for name in (f"{prefix}truth", f"{prefix}response"):
        np.testing.assert_array_equal(file[name].values(), source[name].values())
        np.testing.assert_allclose(file[name].variances(), source[name].variances())
        assert source[name].variances().sum() > 5 * source[name].values().sum()
    np.testing.assert_allclose(file[f"{prefix}measured"].values(), file[f"{prefix}response"].values().sum(axis=1))


def test_roounfold_gives_the_result_of_unfold(samples):
    positive = Define("positive", "std::abs(genWeight)")  # pyunfold takes no negative weights
    simulation, data = (samples.run(f"positive_{inputs}.root", inputs, weight=positive) for inputs in ("ab", "c"))
    file = exported("roounfold", simulation, "--data", data)
    seen, migration = read_measured(data).yields, read_response(simulation).nominal.emissions
    assert migration.fakes.sum() > 0.1 * migration.matched.sum()
    assert file["measurable"].values().all()
    counts, response, truth = (file[name].values() for name in ("data", "response", "truth"))
    np.testing.assert_allclose(bayes(counts, response, truth), migration.unfolded(seen.emissions, 4), rtol=1e-9)

    with interpreter.root().TFile("roounfold.root") as opened:
        matrix = opened["covariance"]
        assert matrix.ClassName() == "TMatrixT<double>"
        covariance = np.array([[matrix(i, j) for j in range(9)] for i in range(9)])
    np.testing.assert_allclose(covariance, seen.covariance * np.outer(migration.purity, migration.purity))
    np.testing.assert_allclose(file["data"].variances(), covariance.diagonal())

    # OmniFold's weights are those with which the sums were filled, too.
    arrays = exported("omnifold", data)
    assert arrays["weight"][arrays["pass_reco"]].sum() == pytest.approx(seen.jets.sum())


def test_tunfold_has_the_stored_errors_and_closes(samples):
    """Without regularisation TUnfold solves A x = data - fakes, where the misses are in the normalisation of A."""
    file, source = exported("tunfold", samples.a), uproot.open(samples.a)
    for part in ("values", "variances"):
        response = getattr(file["response"], part)(flow=True)[:-1, 1:-1]
        np.testing.assert_allclose(response[1:], getattr(source["response"], part)())
        np.testing.assert_allclose(response[0], getattr(source["misses"], part)())
        np.testing.assert_allclose(getattr(file["fakes"], part)(), getattr(source["fakes"], part)())
        np.testing.assert_allclose(getattr(file["data"], part)(), getattr(source["measured"], part)())
    np.testing.assert_array_equal(file["covariance"].values(), source["covariance"].values())
    response = file["response"].values(flow=True)[:-1, 1:-1]
    solved = np.linalg.solve(response[1:] / response.sum(axis=0), file["data"].values() - file["fakes"].values())
    np.testing.assert_allclose(solved, source["truth"].values())


def test_repeated_data_are_added_up(samples):
    file = exported("tunfold", samples.data, "--data", samples.a, "--data", samples.b)
    parts = [read_measured(path).yields for path in (samples.a, samples.b)]
    np.testing.assert_allclose(file["data"].values(), sum(part.emissions for part in parts))
    arrays, jets = exported("omnifold", samples.a, samples.b), read_response([samples.a, samples.b]).nominal.jets
    assert arrays["weight"][arrays["pass_gen"]].sum() == pytest.approx(jets.truth.sum())


def test_omnifold_skips_events_that_pass_only_under_a_variation(samples):
    path = samples.run("varied.root", "a", Filter("Hard", "Any(LundJet_pt > 2200)"), scales=[("Up", 1.05)], varied="*")
    assert not uproot.open(path)["lund/Output_passes"].array(library="np").all()
    arrays = exported("omnifold", path)
    assert arrays["weight"][arrays["pass_reco"]].sum() == pytest.approx(read_measured(path).yields.jets.sum())


def test_a_simulation_without_jets_is_refused(samples, fails):
    empty = samples.run("empty.root", "a", Filter("TruthOnly", "nJet == 0", may_differ=True))
    assert "the simulation has no jets" in fails("export", "roounfold", empty, "--data", samples.data)
    assert "has no jets in the bins" in fails("export", "omnifold", empty)
