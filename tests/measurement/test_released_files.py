"""Version 0.1.0 wrote the files in tests/released/measurement, and read from them what numbers.json has."""

import json
from pathlib import Path

import numpy as np
import pytest
import uproot

from lundframe import options
from lundframe.measurement import read_density, read_measured, read_response, unfold

FOLDER = Path(__file__).parents[1] / "released" / "measurement"
NUMBERS = json.loads((FOLDER / "numbers.json").read_text())


@pytest.mark.parametrize("name", ["sums", "unfolded"])
def test_densities_have_the_same_numbers(name):
    density = read_density(FOLDER / f"{name}.root")
    np.testing.assert_allclose(density.values.ravel(), NUMBERS[name]["values"], rtol=1e-12)
    np.testing.assert_allclose(density.errors.reshape(2, -1), [NUMBERS[name]["errors"]] * 2, rtol=1e-12)


def test_sums_unfold_as_they_did():
    result = unfold(read_measured(FOLDER / "sums.root"), read_response(FOLDER / "sums.root"))
    found = {"density": result.values} | {f"shift_{name}": shift for name, shift in result.shifts.items()}
    found |= {f"covariance_{name}": covariance for name, covariance in result.covariances.items()}
    assert len(found) == 5
    with uproot.open(FOLDER / "unfolded.root") as file:
        for name, values in found.items():
            np.testing.assert_allclose(values, file[name].values(), rtol=1e-9, atol=1e-15, err_msg=name)
        np.testing.assert_allclose(read_density(FOLDER / "unfolded.root").covariance, file["covariance"].values())


def test_a_simulated_sample_gives_the_same_jets():
    job = options.load(options.find("density"))
    job.inputs = FOLDER / "simulated.root"
    found = read_measured(job.run().output).yields
    assert {"jets": found.jets.sum(), "emissions": found.emissions.sum()} == NUMBERS["simulated"]
