import re
import shutil
from itertools import islice
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
import uproot
import yaml
from hepdata_validator.full_submission_validator import FullSubmissionValidator
from pyunfold import iterative_unfold

import lundframe
from lundframe import options, presets
from lundframe.commands.cli import main
from lundframe.measurement import (
    Binning,
    NamedAxis,
    hepdata,
    omnifold,
    read_density,
    read_measured,
    read_response,
    unfold,
)
from lundframe.measurement.density import Yields
from lundframe.measurement.migration import Migration, Migrations
from lundframe.measurement.stored import Measured, Response
from support import files


def made_by(name, folder, **fields):
    job = options.load(options.find(name))
    options.apply_settings(job, fields.pop("settings", []))
    for field, value in {"output": folder / f"{name}.root", **fields}.items():
        setattr(job, field, value)
    return job.run().output


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return made_by("unfolding_inputs", tmp_path_factory.mktemp("inputs"))


@pytest.fixture(scope="module")
def systematics(tmp_path_factory):
    return made_by("systematics", tmp_path_factory.mktemp("systematics"))


@pytest.mark.parametrize("iterations", [1, 4, 9])
def test_against_pyunfold(iterations):
    random = np.random.default_rng(5)
    offsets = np.subtract.outer(np.arange(12), np.arange(12))
    response = random.poisson(2000 * np.exp(-(offsets**2) / 3) * np.linspace(2, 1, 12)) + 1.0
    migration = Migration.of(
        response, response.sum(axis=0) / random.uniform(0.5, 0.9, 12), random.poisson(900, 12).astype(float)
    )
    measured = random.poisson(5000, 12).astype(float)
    found = migration.unfolded(measured, iterations)
    *_, (_, slope) = islice(migration.iterated(measured), iterations)

    probability = response / migration.truth
    expected = iterative_unfold(
        data=measured * migration.purity,
        data_err=np.sqrt(measured) * migration.purity,
        response=probability,
        response_err=0.01 * probability,
        efficiencies=probability.sum(axis=0),
        efficiencies_err=np.full(12, 0.01),
        prior=migration.truth / migration.truth.sum(),
        ts_stopping=0,
        max_iter=iterations,
    )
    np.testing.assert_allclose(found, expected["unfolded"], rtol=1e-10)
    steps = [
        migration.unfolded(measured + step, iterations) - migration.unfolded(measured - step, iterations)
        for step in np.eye(12)
    ]
    np.testing.assert_allclose(slope, np.transpose(steps) / 2, atol=1e-6)
    # After the first iteration, pyunfold's errors are a few per cent off those of the finite differences above.
    np.testing.assert_allclose(
        np.sqrt(slope**2 @ measured), expected["stat_err"], rtol=1e-8 if iterations == 1 else 0.05
    )


def test_the_jacobian_of_many_bins_with_few_migrations():
    random = np.random.default_rng(7)
    response = np.diag(random.uniform(50, 90, 130)) + 20 * (random.random((130, 130)) < 0.01)
    response[40:80] = 0
    migration = Migration.of(response, response.sum(axis=0) + 30, np.full(130, 5.0))
    measured, step = random.uniform(80, 120, 130), random.normal(0, 1e-3, 130)
    *_, (_, slope) = islice(migration.iterated(measured), 3)
    change = migration.unfolded(measured + step, 3) - migration.unfolded(measured - step, 3)
    np.testing.assert_allclose(slope @ step, change / 2, atol=1e-9)


def test_pulls_of_correlated_pseudo_experiments():
    """Jets whose emissions share a fluctuating rate, measured with migrations, losses and fakes."""
    random = np.random.default_rng(6)
    rates, fakes = np.array([2.0, 1.5, 1.0, 0.6]), np.full(4, 0.1)
    probability = 0.55 * np.eye(4) + 0.12 * (np.eye(4, k=1) + np.eye(4, k=-1))
    binning = Binning((NamedAxis("x", (0, 1, 2)), NamedAxis("y", (0, 1, 2))))
    exact = Migrations(
        Migration.of(probability * rates, rates, fakes), Migration.of(np.ones((1, 1)), np.ones(1), np.zeros(1))
    )
    simulation = Response(binning, exact)

    chi2, diagonal, pulls = [], [], []
    for _ in range(600):
        activity = random.gamma(0.5, 2, (random.poisson(2000), 1))
        counts = random.poisson(activity * (probability @ rates) + fakes).astype(float)
        jets = np.array([len(counts)], float)
        seen = Yields(counts.sum(axis=0), jets, counts.T @ counts, counts.sum(axis=0)[:, None], jets[:, None])
        result = unfold(Measured(binning, seen), simulation, non_closure=False)
        residual = result.values - rates
        chi2.append(residual @ np.linalg.solve(result.covariance, residual))
        pulls.append(residual / np.sqrt(result.covariance.diagonal()))
        diagonal.append(residual.sum() / np.sqrt(result.covariance.diagonal().sum()))
    np.testing.assert_allclose(np.std(pulls, axis=0), 1, atol=0.1)
    assert np.mean(chi2) == pytest.approx(4, abs=0.35)
    assert np.std(diagonal) > 1.15  # which shows that the correlations matter here


def test_a_simulation_unfolds_to_its_own_truth(systematics, capsys):
    assert main(["unfold", str(systematics), "--hepdata", "submission"]) == 0
    shown = capsys.readouterr().out
    assert "closure test, not a measurement: there is no --simulation" in shown
    assert re.search(r"emissions per jet in \d+ bins; the other \d+ are not measured", shown)
    assert "errors: of the data and the simulation" in shown
    simulation, found = read_response(systematics), read_density("unfolded.root")
    binning, truth = simulation.binning, simulation.nominal
    expected = truth.emissions.truth / truth.jets.truth[binning.pt_bins] / binning.areas
    known = np.isfinite(found.values.ravel())
    np.testing.assert_array_equal(known, truth.emissions.efficiency > 0)
    np.testing.assert_allclose(found.values.ravel()[known], expected[known], rtol=1e-9)
    with uproot.open("unfolded.root") as file:
        assert {f"shift_{name}" for name in ("Tracking", "JetScale", "Multiplicity")} <= set(file.keys(cycle=False))
        assert np.nanmax(abs(file["shift_Tracking"].values())) > 0
    # The shipped sample has jets below the first edge, for the upward scale to move in.
    assert read_measured(systematics, "JetScale").yields.jets.sum() > read_measured(systematics).yields.jets.sum()

    validator = FullSubmissionValidator(autoload_remote_schemas=False)
    assert validator.validate(directory="submission"), validator.get_messages()
    table = read_density("submission/density_1.yaml")
    listed = np.isfinite(table.values[0])
    assert listed.sum() > 40
    np.testing.assert_allclose(table.values[0][listed], found.values[1][listed], rtol=1e-5)
    np.testing.assert_allclose(table.errors[1, 0][listed], found.errors[1, 1][listed], rtol=1e-4)


def test_a_large_covariance_goes_on_in_further_tables(inputs, monkeypatch):
    monkeypatch.setattr(hepdata, "_MOST_ROWS", 1000)
    result = unfold(read_measured(inputs), read_response(inputs))
    hepdata.write({"": result}, Path("submission").absolute())
    validator = FullSubmissionValidator(autoload_remote_schemas=False)
    assert validator.validate(directory="submission"), validator.get_messages()

    tables = [yaml.safe_load(path.read_text()) for path in Path("submission").glob("covariance*")]
    assert len(tables) > 1
    found = np.zeros_like(result.covariance)
    for table in tables:
        first, second, values = (
            [row["value"] for row in variable["values"]]
            for variable in (*table["independent_variables"], *table["dependent_variables"])
        )
        found[first, second] += values
    np.testing.assert_allclose(found, np.triu(np.nan_to_num(result.covariance)), rtol=1e-5, atol=1e-20)


def test_data_and_simulation_must_be_made_alike(fails, inputs, systematics, tmp_path):
    assert "pt_edges is" in fails("unfold", inputs, "--simulation", systematics)
    cut = made_by("unfolding_inputs", tmp_path, settings=["Lund.kt_min=1"])
    assert "Lund.kt_min is 1.0 in" in fails("unfold", cut, "--simulation", inputs)
    assert "no output of a LundResponse" in fails("unfold", made_by("density", tmp_path))
    assert "is also an input" in fails("unfold", inputs, "--output", inputs)
    assert "exists already" in fails("unfold", inputs, "--hepdata", ".")
    assert not Path("unfolded.root").exists()


@pytest.mark.parametrize("words", ["unfold", "export roounfold", "export tunfold"])
def test_a_command_replaces_its_own_output_and_not_a_jobs(inputs, fails, words):
    arguments = [*words.split(), str(inputs), "--output"]
    assert main([*arguments, "own.root"]) == main([*arguments, "own.root"]) == 0
    assert "would be overwritten" in fails(*arguments, shutil.copy(inputs, "job.root"))
    assert "would be overwritten" in fails("run", "options/lund.py", "--output", "own.root")


def test_export_for_omnifold(inputs, tmp_path, monkeypatch, fails):
    monkeypatch.setattr(omnifold, "_ENTRIES_AT_ONCE", 400)
    assert main(["export", "omnifold", str(inputs), "--emissions", "60"]) == 0
    arrays, events, jets = np.load("omnifold.npz"), lundframe.read(inputs), read_response(inputs).nominal.jets
    assert arrays["reco"].shape == arrays["gen"].shape == (len(arrays["weight"]), 60, 4)
    assert arrays["weight"][arrays["pass_reco"] & arrays["pass_gen"]].sum() == jets.response.sum()
    assert arrays["weight"][~arrays["pass_gen"]].sum() == jets.fakes.sum()
    for level, table, index in (("reco", "Lund", "measuredIdx"), ("gen", "GenLund", "truthIdx")):
        rows = events.Response[index]
        planes = ak.flatten(events[table][rows[rows >= 0]])
        z = arrays[level][..., 0]
        assert not z[~arrays[f"pass_{level}"]].any()
        assert z[z != 0].tolist() == ak.flatten(planes.z[planes.kt > 0]).tolist()

    files.WRITERS["cms_v15"]("data.root", files.simulated(entries=slice(50)))
    data = made_by("unfolding_inputs", tmp_path, inputs="data.root")
    assert main(["export", "omnifold", str(data)]) == 0
    assert np.load("omnifold.npz")["weight"].sum() == read_measured(data).yields.jets.sum()
    assert "has no branch Lund_psi" in fails("export", "omnifold", made_by("unfolding_inputs", tmp_path, drop="*_psi"))


def test_the_published_atlas_plane(data):
    found = read_density(shutil.copy(data / "ATLAS_2020_I1790256.yoda.gz", "."))
    table = np.loadtxt(data / "atlas_lund_density.csv", delimiter=",", skiprows=1)
    assert found.values.size == 247
    assert found.emissions_per_jet() == pytest.approx(7.305, abs=0.001)
    np.testing.assert_allclose(found.values[0].T.ravel(), table[:, 4], rtol=1e-5)
    np.testing.assert_allclose(found.errors[0, 0].T.ravel(), table[:, 5], rtol=1e-4)
    preset = Binning(tuple(NamedAxis(key, presets.ATLAS[key]) for key in ("angle_edges", "edges")))
    found.binning.require_same_axes(preset, "")


def test_yoda_2():
    cells = ["nan --- --- --- ---"] * 12
    cells[5:7] = ["1.0 -0.3 0.1 -0.4 0.0", "2.0 --- --- 0.2 -0.5"]
    head = [
        "BEGIN YODA_ESTIMATE2D_V3 /a",
        "Path: /a",
        "---",
        "Edges(A1): [0, 1, 3]",
        "Edges(A2): [5, 6]",
        'ErrorLabels: ["a", "b"]',
        "# value",
    ]
    Path("table.yoda").write_bytes("\r\n".join([*head, *cells, "END YODA_ESTIMATE2D_V3"]).encode())
    found = read_density("table.yoda")
    assert (found.binning.axes[0].edges, found.values.tolist()) == ((0, 1, 3), [[[1, 2]]])
    np.testing.assert_allclose(found.errors[:, 0, 0], [[0.5, 0.5], [0.1, 0.2]])
