"""Closure and pulls on independent jets above 2 TeV, and what the unfolding inputs cost."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import uproot

from benchmarks.common import BY_ENTRY, HERE, dijets, job_command, judged, measure, print_table, repeated, simulated
from lundframe import Define, Jets, Job, LundDeclusterer, LundDensity, LundResponse, Spra, TruthJets
from lundframe.measurement import Density, read_density, read_measured, read_response, unfold
from lundframe.measurement.stored import Response
from lundframe.presets import even_edges
from lundframe.statistics.sample import Array
from support import files

_BINS: dict[str, Any] = {
    "angle_edges": even_edges(0, 3, 6),
    "edges": even_edges(0, 4, 5),
    "pt_edges": [2000, 2300, 7000],
}
_EXPERIMENTS = 100

# Each event's weight grows with its hard emissions at truth level.
_REWEIGHTED = "genWeight * std::pow(1.1, Sum(GenLund_kt > 5) - 3)"


def _fill(source: Path, target: Path, *, replicas: int = 0, weight: str = "genWeight") -> Path:
    jets = Jets("LundJet")
    lund, truth = (
        LundDeclusterer("Lund", Spra("Spra", jets, variant="spra2")),
        LundDeclusterer("GenLund", TruthJets("Gen", jets)),
    )
    event = "genWeight" if weight == "genWeight" else Define("w", weight), "Input_seed"
    chain = [
        truth,
        LundDensity("Measured", lund, *event, **_BINS),
        LundDensity("Truth", truth, *event, **_BINS, folder="true"),
        LundResponse("Response", lund, truth, *event, **_BINS, replicas=replicas),
    ]
    Job(chain=chain, inputs=[source], output=target, drop="*", threads=2).run()
    return target


def _deviation(found: Density, truth: Density) -> str:
    relative = abs(found.values / truth.values - 1)
    return f"{np.median(relative):.1%}, {relative.max():.1%}"


def _closure(samples: Path, folder: Path) -> None:
    filled = _fill(simulated(samples, "dijet", 310_000, 1), folder / "simulation.root", replicas=100)
    simulation, prior = read_response(filled), read_density(f"{filled}:true")
    independent = simulated(samples, "dijet", 200_000, 11)
    rows = []
    for name, weight in (("independent", "genWeight"), ("reweighted", _REWEIGHTED)):
        path = _fill(independent, folder / f"{name}.root", weight=weight)
        data, truth = read_measured(path), read_density(f"{path}:true")
        unfolded = [unfold(data, simulation, iterations).density() for iterations in (4, 16)]
        compared = [data.density(), prior, *unfolded]
        rows.append(
            [
                name,
                *(_deviation(density, truth) for density in compared),
                f"{np.median(unfolded[0].errors[0] / truth.values):.1%}",
            ]
        )
    print("Median and largest deviation from the sample's own truth:\n")
    print_table(["Sample", "Measured", "The prior", "4 iterations", "16 iterations", "Median error at 4"], rows)
    _pulls(independent, simulation, prior, folder)


def _pulls(source: Path, simulation: Response, truth: Density, folder: Path) -> None:
    """Disjoint parts of the independent sample are the experiments, and the simulation's truth is their expectation."""
    residuals, covariances = [], []
    with uproot.open(source) as file:
        tree = file["Events"]
        size = tree.num_entries // _EXPERIMENTS
        for start in range(0, size * _EXPERIMENTS, size):
            part = tree.arrays(
                filter_name=lambda key: not key.startswith("n"), entry_start=start, entry_stop=start + size
            )
            files.write_tree(folder / "part.root", {key: part[key] for key in part.fields})
            result = unfold(read_measured(_fill(folder / "part.root", folder / "experiment.root")), simulation)
            residuals.append(result.values - truth.values.ravel())
            covariances.append(result.covariance)
    experiments, bins = list(zip(residuals, covariances, strict=True)), len(residuals[0])

    def chi2(pairs: Iterable[tuple[Array, Array]]) -> str:
        values = [residual @ np.linalg.solve(covariance, residual) / bins for residual, covariance in pairs]
        return f"{np.mean(values):.2f} ± {np.std(values) / len(values) ** 0.5:.2f}"

    pulls = [residual / np.sqrt(covariance.diagonal()) for residual, covariance in experiments]
    full, diagonal = np.std([r.sum() / np.sqrt([c.sum(), c.trace()]) for r, c in experiments], axis=0)
    figures = {
        "Pulls: mean": f"{np.mean(pulls):.2f}",
        "Width": f"{np.std(pulls):.2f}",
        "χ² per bin, own covariance": chi2(experiments),
        "With the mean covariance": chi2(zip(residuals, repeat(np.mean(covariances, axis=0)))),
        "Width for the sum of all bins": f"{full:.2f}",
        "The same without correlations": f"{diagonal:.2f}",
    }
    print(f"{_EXPERIMENTS} experiments of {size:,} events, in {bins} bins:\n")
    print_table(list(figures), [list(figures.values())])


def _cost(samples: Path, folder: Path) -> None:
    (folder / "one.root").symlink_to(dijets(samples))
    path = repeated(folder / "one.root", 20)
    costs = {
        job: measure(*job_command(HERE / "options" / f"{job}.py", path, folder / "out.root", *BY_ENTRY))
        for job in ("both_levels", "inputs", "inputs_varied")
    }
    labels = (
        "the Lund branches of both levels",
        "the same, and all inputs: 1,000 bins, 100 replicas",
        "the same, with 10 variations",
    )
    print_table(
        ["Job, on 200,000 jets", "CPU seconds", "MB"],
        (
            [label, f"{c.cpu_seconds:.1f}", f"{c.megabytes:.0f}"]
            for label, c in zip(labels, costs.values(), strict=True)
        ),
    )
    print(f"Branches over inputs: {judged(costs['both_levels'].cpu_seconds / costs['inputs'].cpu_seconds, 0.5)}\n")


def main(samples: Path) -> None:
    with tempfile.TemporaryDirectory(dir=samples) as folder:
        _cost(samples, Path(folder))
        _closure(samples, Path(folder))
