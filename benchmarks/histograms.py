"""What further histograms cost, and how often the total uncertainty of an unfolding covers the truth."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

import lundframe as lf
from benchmarks.common import BY_ENTRY, CHECKOUT, job_command, judged, measure, print_table, repeated, simulated
from lundframe.measurement import Alternative, read_background, read_density, read_response, unfold
from lundframe.measurement.density import variances_of
from lundframe.measurement.migration import Replicas
from lundframe.statistics.sample import Array

_EXPERIMENTS, _REPLICAS = 100, 20
_PER_EMISSION = "pow({}, Sum(GenLund_kt > 5) - 3)"
# The pseudo-data are the simulation's events with these weights, so that its prior is wrong.
_WEIGHTS = {
    "1": "1.0",
    "1 + m / 200 GeV": "1 + Sum(GenGroomed_mass[GenGroomed_mass > 0]) / 200",
    "1.1 per emission": _PER_EMISSION.format(1.1),
    "1.3 per emission": _PER_EMISSION.format(1.3),
}
_ALTERNATIVE = _PER_EMISSION.format(1.2)
_OPTIONS = """
from benchmarks.options.both_levels import levels
from benchmarks.options.histograms import responses
from lundframe import Job
job = Job(chain=[responses(levels, {}, {})], drop="*")
"""


def _cost(sample: Path, folder: Path) -> None:
    (folder / "one.root").symlink_to(sample)
    path, rows = repeated(folder / "one.root", 20), []
    for jets, emissions in ((0, 1), (19, 1), (15, 5), (0, 20)):
        options = folder / "options.py"
        options.write_text(_OPTIONS.format(jets, emissions))
        job = job_command(options, path, folder / "out.root", *BY_ENTRY)
        cost = min((measure("env", "-C", CHECKOUT, *job) for _ in range(2)), key=lambda each: each.cpu_seconds)
        rows.append((f"{emissions} of emissions, {jets} of jets", cost.cpu_seconds, cost.megabytes))
    print_table(
        ["Histograms with responses, on 200,000 jets", "CPU seconds", "Over one", "MB"],
        ([label, f"{s:.1f}", judged(s / rows[0][1], 1.3, at_most=True), f"{size:.0f}"] for label, s, size in rows),
    )


def _fill(sample: Path, target: Path) -> None:
    def level(jets: Any, prefix: str) -> tuple[Any, list[Any]]:
        lund = lf.LundDeclusterer(f"{prefix}Lund", jets)
        angle = lf.Axis(lund, "delta", transform="minus_ln", edges=[0, 0.75, 1.5, 2.25, 3])
        counts, groomed = lf.LundMultiplicity(f"{prefix}Counts", lund), lf.SoftDrop(f"{prefix}Groomed", lund)
        return lund, [
            lf.Histogram("plane", angle, lf.Axis(lund, "kt", transform="ln", edges=[0.5, 1.5, 2.5, 4])),
            lf.Histogram("multiplicity", lf.Axis(counts, "primary_kt5", edges=[-0.5, 0.5, 1.5, 2.5, 3.5, 4.5, 6.5])),
            lf.Histogram("mass", lf.Axis(groomed, "mass", edges=[15, 40, 80, 130, 200, 300, 450])),
        ]

    jets = lf.Jets("LundJet")
    (seen, of_seen), (real, of_real) = level(jets, "Reco"), level(lf.TruthJets("GenLundJet", jets), "Gen")
    chain: list[Any] = []
    for name, weight in (("Nominal", "Input_weight"), ("Other", lf.Define("alternative", _ALTERNATIVE))):
        measured = lf.Histograms(name, seen, *of_seen, weight=weight)
        truth = lf.Histograms(f"{name}Truth", real, *of_real, weight=weight)
        chain.append(lf.Responses(f"{name}Response", measured, truth, replicas=_EXPERIMENTS + 1))
    for number, expression in enumerate(_WEIGHTS.values()):
        weight = lf.Define(f"weight{number}", expression)
        chain.append(lf.Histograms(f"Data{number}", seen, *of_seen, weight=weight, replicas=_EXPERIMENTS))
        chain.append(lf.Histograms(f"Real{number}", real, *of_real, weight=weight))
    lf.Job(chain=chain, inputs=[sample], output=target, drop="*").run()


def _pulls(path: Path, histogram: str, number: int) -> Iterator[Array]:
    """For each experiment: (unfolded - truth) over the total error, that without the alternative, and the statistical.

    The experiment's data are one bootstrap replica of the weighted events, and its simulations are another replica.
    """
    source = read_background(f"{path}:Data{number}/{histogram}")
    simulation, other = (read_response(f"{path}:{name}/{histogram}") for name in ("Nominal", "Other"))
    truth = read_density(f"{path}:Real{number}/{histogram}").values.ravel()
    few = [
        Replicas(each.cells, *(sums[:, :_REPLICAS] for sums in (each.sums, each.truth, each.fakes)))
        for each in simulation.stored_replicas[""]
    ]
    replicas = islice(zip(simulation.replicas(), other.replicas(), strict=True), 1, None)
    for experiment, (migrations, of_other) in enumerate(replicas):
        yields = replace(source.measured.yields, **source.counts("", experiment)._asdict())
        result = unfold(
            replace(source.measured, yields=yields),
            replace(simulation, nominal=migrations, stored_replicas={"": few}),
            "auto",
            alternatives=[Alternative("Other", replace(other, nominal=of_other, stored_replicas={}))],
        )
        total, statistical = map(variances_of, (result.covariance, result.statistical_covariance))
        yield (result.values - truth) / np.sqrt([total, total - result.shifts["Other"] ** 2, statistical])


def _coverage(sample: Path, folder: Path) -> None:
    _fill(sample, path := folder / "coverage.root")
    rows = []
    for number, prior in enumerate(_WEIGHTS):
        for histogram in ("plane", "multiplicity", "mass"):
            sizes = np.abs(np.swapaxes(list(_pulls(path, histogram, number)), 0, 1))
            rows.append([prior, histogram, *(f"{np.mean(each < 1):.0%}, {np.mean(each < 2):.0%}" for each in sizes)])
    print(f"The bins within 1σ and within 2σ of the truth, in {_EXPERIMENTS} experiments:\n")
    print_table(["Weight of the data", "Histogram", "Total", "Without the alternative", "Statistical alone"], rows)


def main(samples: Path) -> None:
    sample = simulated(samples, "quark", 10_000, 3)
    with tempfile.TemporaryDirectory(dir=samples) as folder:
        _coverage(sample, Path(folder))
        _cost(sample, Path(folder))
