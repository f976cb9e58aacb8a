"""Backgrounds, other generators, the non-closure and the checks, on a detector that is known exactly."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy import stats

from lundframe import ConfigurationError, InputError
from lundframe.measurement import (
    Alternative,
    Binning,
    ChiSquared,
    Density,
    NamedAxis,
    chi_squared,
    read_density,
    read_unfolded,
    systematics,
    unfold,
    yoda,
)
from lundframe.measurement.density import Counts, Yields
from lundframe.measurement.migration import Migration, Migrations, Replicas
from lundframe.measurement.stored import Background, Measured, Response

BINS, JETS = 8, 1e4
BINNING = Binning((NamedAxis("x", tuple(np.arange(BINS + 1.0))),))
SPECTRUM = 4000 * np.exp(-np.arange(BINS) / 4)
TILTED = SPECTRUM * np.exp(0.5 * np.sin(np.arange(BINS) / 1.6))


def detector(spread=0.2):
    return (0.9 - 2 * spread) * np.eye(BINS) + spread * (np.eye(BINS, k=1) + np.eye(BINS, k=-1))


def migrations(truth=SPECTRUM, spread=0.2):
    jets = Migration.of(np.array([[JETS]]), np.array([JETS]), np.zeros(1))
    return Migrations(Migration.of(detector(spread) * truth, truth, np.zeros(BINS)), jets)


def measured(counts, jets=JETS):
    return Measured(BINNING, Yields(counts, np.array([jets]), np.diag(counts), np.zeros((BINS, 1)), np.zeros((1, 1))))


SIMULATION, DATA = Response(BINNING, migrations()), measured(detector() @ TILTED)


def test_a_background_is_subtracted_with_its_uncertainties():
    counts = np.linspace(100, 900, BINS)
    varied = {"Shape": Counts(counts[::-1], np.array([500.0]))}
    total = measured(DATA.yields.emissions + counts, JETS + 500)
    result = unfold(total, SIMULATION, backgrounds={"Top": Background(measured(counts, 500), 0.1, varied)})
    np.testing.assert_allclose(result.values, unfold(DATA, SIMULATION).values)
    for name, left in {
        "TopUp": measured(DATA.yields.emissions - 0.1 * counts, JETS - 50),
        "TopDown": measured(DATA.yields.emissions + 0.1 * counts, JETS + 50),
        "Shape": measured(total.yields.emissions - counts[::-1]),
    }.items():
        np.testing.assert_allclose(result.values + result.shifts[name], unfold(left, SIMULATION).values)
    slope = next(islice(SIMULATION.nominal.emissions.iterated(DATA.yields.emissions), 3, None))[1] / JETS
    for sample, variances in {"data": total.yields.emissions, "background": counts}.items():
        np.testing.assert_allclose(result.covariances[sample], slope * variances @ slope.T, atol=1e-15)
    assert result.groups == {"Shape": ["Shape"], "Background": ["Top"], "Unfolding": ["NonClosure"]}
    with pytest.raises(ConfigurationError, match="check their normalisation"):
        unfold(DATA, SIMULATION, backgrounds={"Top": Background(measured(counts, 2 * JETS))})


def test_another_generator_as_prior_as_response_and_as_both():
    other = Response(BINNING, migrations(TILTED, 0.25))
    alternatives = [Alternative("Other", other, role) for role in ("prior", "response", "both")]
    result = unfold(DATA, SIMULATION, alternatives=alternatives, groups={"Shower": ["Other_*"]})
    expected = {"Other_prior": migrations(TILTED), "Other_response": migrations(SPECTRUM, 0.25), "Other": other.nominal}
    for name, simulation in expected.items():
        np.testing.assert_allclose(
            result.values + result.shifts[name], unfold(DATA, Response(BINNING, simulation)).values
        )
    assert (result.groups["Shower"], result.groups["Model"]) == (["Other_prior", "Other_response"], ["Other"])
    with pytest.raises(ConfigurationError, match='holds "Othr", which is no source; did you mean "Other"'):
        unfold(DATA, SIMULATION, alternatives=alternatives, groups={"Shower": ["Othr"]})


def test_the_non_closure_finds_the_bias():
    result = unfold(DATA, SIMULATION, 1)
    bias = TILTED / JETS - result.values
    assert np.abs(result.shifts["NonClosure"] - bias).max() < 0.2 * np.abs(bias).max()


def test_the_total_covers_the_truth_when_the_prior_is_wrong():
    random, pulls, refolded = np.random.default_rng(1), [], []
    for _ in range(60):
        data = measured(random.poisson(DATA.yields.emissions).astype(float))
        result, early = unfold(data, SIMULATION, "auto"), unfold(data, SIMULATION, 1, non_closure=False)
        pulls.append([(each.values - TILTED / JETS) / each.density().errors[0].ravel() for each in (result, early)])
        checks = unfold(measured(random.poisson(detector() @ SPECTRUM).astype(float)), SIMULATION).checks
        refolded.append([checks.refolding, checks.expected_refolding])
        assert checks.passes_bottom_line
    total, without = np.mean(np.abs(pulls) < 1, axis=(0, 2))
    assert 0.6 < total < 0.85
    assert without < 0.4
    assert early.checks.refolding > 10 * early.checks.expected_refolding
    assert result.iterations == np.argmin(result.scan.total) + 1 > 1
    assert np.divide(*np.mean(refolded, axis=0)) == pytest.approx(1, abs=0.3)


def test_noise_is_not_taken_for_an_effect():
    """The bins are strongly correlated, which a plain χ² would take for a signal."""
    random = np.random.default_rng(2)

    def significances(effect):
        for _ in range(300):
            shift, *replicas = random.normal(size=(33, 12)) + 2 * random.normal(size=(33, 1))
            yield systematics.significance_of(shift + effect, shift + effect + np.array(replicas))

    assert np.mean(np.array([*significances(0)]) > 2) < 0.07
    assert np.median([*significances(12)]) > 3


def test_an_insignificant_source_can_be_left_out():
    random = np.random.default_rng(3)

    def replicas(nominal):
        cells = np.flatnonzero(nominal.emissions.response.T)
        sums = nominal.emissions.sums[np.argsort(nominal.emissions.measured_bins + BINS * nominal.emissions.truth_bins)]
        truth, ones = np.tile(nominal.emissions.truth[:, None], 20), np.ones((1, 20))
        entries = Replicas(cells, random.poisson(sums[:, None], (len(sums), 20)).astype(float), truth, 0 * truth)
        return entries, Replicas(np.zeros(1, int), JETS * ones, JETS * ones, 0 * ones)

    varied = {"Small": migrations(spread=0.2001), "Large": migrations(spread=0.3)}
    stored = {name: replicas(each) for name, each in (varied | {"": SIMULATION.nominal}).items()}
    simulation = replace(SIMULATION, variations=varied, stored_replicas=stored)
    unfold(DATA, simulation, min_significance=2, non_closure=False, scan=True).write(Path("unfolded.root").absolute())
    result = read_unfolded("unfolded.root")
    assert result.significances["Small"] < 2 < result.significances["Large"]
    assert (list(result.sources), list(result.shifts)) == (["Large"], ["Large", "Small"])
    assert result.scan.recommended > 1


@pytest.mark.parametrize("ndf", [1, 2, 7, 300])
def test_chi_squared(ndf):
    random = np.random.default_rng(ndf)
    mixing = random.normal(size=(ndf + 1, 3 * ndf))
    residuals, covariance = mixing @ random.normal(size=3 * ndf), mixing @ mixing.T
    binning = Binning((NamedAxis("x", tuple(range(ndf + 2))),))
    result = Density.of(binning, np.append(residuals[:-1], np.nan), 0.7 * covariance)
    found = chi_squared(result, Density.of(binning, np.zeros(ndf + 1), 0.3 * covariance))
    assert found.value == pytest.approx(residuals[:-1] @ np.linalg.solve(covariance[:-1, :-1], residuals[:-1]))
    assert (found.ndf, found.probability) == (ndf, pytest.approx(stats.chi2.sf(found.value, ndf)))
    assert ChiSquared.of(np.array([1.0, -1]), np.array([[1.0, -1], [-1, 1]])) == ChiSquared(pytest.approx(1), 1)
    nearly_constrained = np.array([[1, 1e-9 - 1], [1e-9 - 1, 1]])
    assert ChiSquared.of(np.array([1.1, -0.9]), nearly_constrained) == ChiSquared(pytest.approx(1), 1)


def test_yoda_is_read_back():
    result = unfold(DATA, SIMULATION)
    yoda.write({"first": unfold(measured(SPECTRUM), SIMULATION), "second": result}, Path("A.yoda").absolute())
    with pytest.raises(
        ConfigurationError, match=r"2 objects with these bins; choose one, as in \S*A\.yoda:d01-x01-y01"
    ):
        read_density("A.yoda", like=BINNING)
    found = read_density("A.yoda:d02-x01-y01")
    assert found.binning.axes[0].edges == BINNING.axes[0].edges
    np.testing.assert_allclose(
        [found.values, *found.errors], [result.density().values, *result.density().errors], rtol=1e-5
    )


@pytest.mark.parametrize(
    "row", [lambda n: {"value": n + 1}, lambda n: {"low": n + 0.5, "high": n + 1.5}, lambda n: {"value": n}]
)
def test_a_published_table_in_bin_numbers(row):
    plane = Binning((NamedAxis("x", (0, 1, 2, 3)), NamedAxis("y", (0, 1, 2))))
    cells = [{"value": 10 + n, "errors": [{"symerror": "10%"}]} for n in range(5)]
    numbers = {"header": {"name": "Bin index"}, "values": [row(n) for n in range(5)]}
    Path("flat.yaml").write_text(
        yaml.dump({"independent_variables": [numbers], "dependent_variables": [{"values": cells}]})
    )
    found = read_density("flat.yaml", like=plane)
    np.testing.assert_array_equal(found.values, [[[10, 11, 12], [13, 14, np.nan]]])
    np.testing.assert_allclose(found.errors[1], found.values / 10)
    with pytest.raises(ConfigurationError, match="only numbers its bins"):
        read_density("flat.yaml")
    with pytest.raises(ConfigurationError, match="no more than the 3 of the result"):
        read_density("flat.yaml", like=replace(plane, axes=plane.axes[:1]))


def test_a_published_table_without_edges_and_with_several_columns():
    columns = [{"values": [{"value": first + n} for n in range(3)]} for first in (10, 20)]
    points = {"header": {"name": "N"}, "values": [{"value": n} for n in (1, 2, 3)]}
    Path("TABLE.YAML").write_text(yaml.dump({"independent_variables": [points], "dependent_variables": columns}))
    found = read_density("TABLE.YAML:2", like=Binning((NamedAxis("N", (0.5, 1.5, 2.5, 3.5)),)))
    assert (found.binning.axes[0].edges, found.values.tolist()) == ((0.5, 1.5, 2.5, 3.5), [[20, 21, 22]])
    with pytest.raises(InputError, match="not one in each bin of the result"):
        read_density("TABLE.YAML", like=Binning((NamedAxis("N", (0, 1, 2, 3)),)))
    with pytest.raises(InputError, match='are 1 to 2, and none is "3"'):
        read_density("TABLE.YAML:3")
