"""Iterative Bayesian unfolding of a histogram's entries and of its jets, with every source of uncertainty."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from types import MappingProxyType
from typing import Literal

import numpy as np

from lundframe.errors import ConfigurationError
from lundframe.measurement import systematics
from lundframe.measurement.about import About, jet_definition
from lundframe.measurement.chi2 import ChiSquared, whitening
from lundframe.measurement.density import Density, quotient
from lundframe.measurement.migration import SparseRows
from lundframe.measurement.non_closure import NonClosure
from lundframe.measurement.problem import NOISE_REPLICAS, Alternative, Estimate, Problem, Setup
from lundframe.measurement.result import Checks, Inputs, Scan, Unfolded, object_name
from lundframe.measurement.stored import Background, Measured, Response
from lundframe.statistics.sample import Array

NON_CLOSURE = "NonClosure"
_MAX_ITERATIONS = 1000
# A scan goes on for this many iterations after its best one, up to the last.
_SCAN_PATIENCE, _SCAN_END = 8, 100


def unfold(
    data: Measured,
    simulation: Response,
    iterations: int | Literal["auto"] = 4,
    *,
    backgrounds: Mapping[str, Background] = MappingProxyType({}),
    alternatives: Sequence[Alternative] = (),
    non_closure: bool = True,
    luminosity_uncertainty: float = 0,
    groups: Mapping[str, Collection[str]] = MappingProxyType({}),
    min_significance: float = 0,
    scan: bool = False,
    label: str = "Simulation",
    may_differ: Collection[str] = (),
) -> Unfolded:
    """Subtracts the backgrounds from the data, unfolds the rest, and does so again for each source of uncertainty.

    Args:
        data: The measured histogram.
        simulation: The response and the prior.
        iterations: Their number, or "auto" for the one that the scan recommends.
        backgrounds: What to subtract, by name.
        alternatives: Other generators, each of which is a source of uncertainty.
        non_closure: Whether the bias towards the prior is a source of uncertainty.
        luminosity_uncertainty: The relative uncertainty of the luminosity.
        groups: The names of each group's sources, with wildcards.
        min_significance: A source whose shifts are all less significant than this is left out of the total.
        scan: Whether to scan the iterations even if their number is given.
        label: The name of the simulation's truth among the predictions.
        may_differ: The steps in which the chains of the data and the simulations may differ.
    """
    if iterations != "auto" and not (isinstance(iterations, int | np.integer) and 1 <= iterations <= _MAX_ITERATIONS):
        raise ConfigurationError(f"iterations is {iterations}, but must be from 1 to {_MAX_ITERATIONS}, or auto")
    if not 0 <= luminosity_uncertainty < 1:
        raise ConfigurationError(
            f"the luminosity's uncertainty is {luminosity_uncertainty:.0%}, but must be below 100%"
        )
    if not min_significance >= 0:
        raise ConfigurationError(f"the least significance is {min_significance}, but must be 0 or more")
    problem = Problem(data, simulation, backgrounds)
    problem.require_fit(alternatives, may_differ)
    sources = _sources(problem, alternatives, luminosity_uncertainty)
    bias = NonClosure(data.binning, problem.signal, simulation.nominal)
    priors = [Setup(simulation, each.simulation) for each in alternatives if each.role != "response"]
    scanned = _scanned(problem, bias, priors) if scan or iterations == "auto" else None
    count = scanned.recommended if scanned and iterations == "auto" else int(iterations)

    estimate = next(islice(problem.estimates(), count - 1, None))
    values, covariances = _statistical(problem, estimate, count)
    setups = {name: setup for source in sources.values() for name, setup in source.setups.items()}
    shifts = {name: problem.values(setup, count) - values for name, setup in setups.items()}
    nominal = list(problem.replicas(problem.nominal, count))
    replicas = {
        name: [varied - base for varied, base in zip(problem.replicas(setup, count), nominal, strict=False)]
        for name, setup in setups.items()
    }
    members = {name: list(source.setups) for name, source in sources.items()}
    own_groups = {name: source.group for name, source in sources.items()}
    # A simulation that is its own data closes but for rounding.
    if non_closure and np.any(np.abs(shift := bias.shift(count)) > 1e-9 * np.abs(values)):
        shifts[NON_CLOSURE], members[NON_CLOSURE], own_groups[NON_CLOSURE] = (
            shift + 0 * values,
            [NON_CLOSURE],
            "Unfolding",
        )
        replicas[NON_CLOSURE] = list(bias.replicas(count, islice(simulation.replicas(), NOISE_REPLICAS)))

    noisy = {name: np.array(found) for name, found in replicas.items() if len(found) > 1}
    significances = {name: systematics.significance_of(shifts[name], found) for name, found in noisy.items()}
    significances = {name: value for name, value in significances.items() if not np.isnan(value)}
    kept = {
        source: names
        for source, names in members.items()
        if any(significances.get(name, np.inf) >= min_significance for name in names)
    }
    in_groups = systematics.grouped(own_groups, groups)
    return Unfolded(
        data.binning,
        values,
        covariances,
        shifts,
        count,
        kept,
        simulation.shared_input(data),
        {group: left for group, names in in_groups.items() if (left := [name for name in names if name in kept])},
        {name: systematics.noise_of(found) + 0 * values for name, found in noisy.items()},
        significances,
        {label: simulation.prediction()} | {each.label: each.simulation.prediction() for each in alternatives},
        _checks(problem, estimate, values, covariances),
        scanned,
        About(
            luminosity=data.binning.luminosity if data.origin.is_data else None,
            jets="".join(map(jet_definition, data.origin.detector_level[:1])),
        ),
        Inputs(
            data.origin.histogram,
            simulation.origin.processes,
            {name: each.uncertainty for each in backgrounds.values() for name in each.measured.origin.processes},
        ),
    )


@dataclass(frozen=True)
class _Source:
    group: str
    #: The upward and the downward variation, or a single one.
    setups: Mapping[str, Setup]


def _sources(problem: Problem, alternatives: Iterable[Alternative], of_luminosity: float) -> dict[str, _Source]:
    """All sources of systematic uncertainty but the non-closure."""
    simulation, nominal = problem.simulation, problem.nominal
    variations = {*simulation.variations, *(name for each in problem.backgrounds.values() for name in each.variations)}
    found = [
        (source, _Source(source, {name: replace(nominal, variation=name) for name in names}))
        for source, names in systematics.sources_of(sorted(variations)).items()
    ]
    signs = {"Up": 1, "Down": -1}
    for name, background in problem.backgrounds.items():
        if size := background.uncertainty:
            setups = {name + side: replace(nominal, factors={name: 1 + sign * size}) for side, sign in signs.items()}
            found.append((name, _Source("Background", setups)))
    if size := of_luminosity:
        setups = {f"Luminosity{side}": replace(nominal, luminosity_factor=1 + s * size) for side, s in signs.items()}
        found.append(("Luminosity", _Source("Luminosity", setups)))
    for each in alternatives:
        other = each.simulation
        setup = {"both": Setup(other), "prior": Setup(simulation, other), "response": Setup(other, simulation)}
        found.append((each.source, _Source("Model", {each.source: setup[each.role]})))

    for names in ([name for name, _ in found], [name for _, source in found for name in source.setups]):
        stored = [object_name("", name) for name in (NON_CLOSURE, *names)]
        if twice := next((name for name in names if stored.count(object_name("", name)) > 1), ""):
            raise ConfigurationError(f'two sources of uncertainty are called "{twice}"; give one another label')
    return dict(found)


def _values_of(density: Density) -> Array:
    """The iteration gives 0 ± 0 where no data reach a bin, which is no measurement."""
    values = np.where((density.values == 0) & (density.errors[0] == 0), np.nan, density.values).ravel()
    if np.isnan(values).all():
        raise ConfigurationError(
            f"no bin can be measured: none has {density.binning.per}s in the data and in the simulation"
        )
    return values


def _statistical(problem: Problem, estimate: Estimate, iterations: int) -> tuple[Array, dict[str, Array]]:
    """The values, and their statistical covariance from each sample."""
    densities = {name: estimate.with_errors_of(seen).density(problem.binning) for name, seen in problem.samples.items()}
    values = _values_of(densities["data"])
    covariances = {name: density.covariance for name, density in densities.items() if density.covariance is not None}
    replicas = [problem.values(problem.nominal, iterations, each) - values for each in problem.simulation.replicas()]
    if len(replicas) > 1:
        covariances["simulation"] = systematics.scatter_of(np.array(replicas), values)
    for covariance in covariances.values():
        covariance[np.isnan(values)] = covariance[:, np.isnan(values)] = np.nan
    return values, covariances


def _scanned(problem: Problem, bias: NonClosure, priors: Sequence[Setup]) -> Scan:
    signal, statistical, total = problem.signal, list[float](), list[float]()
    for iterations, estimate in enumerate(islice(problem.estimates(), _SCAN_END), start=1):
        density = estimate.with_errors_of(signal).density(problem.binning)
        values, variances = _values_of(density), density.variances
        shifts = [bias.shift(iterations), *(problem.values(setup, iterations) - values for setup in priors)]
        if iterations == 1:  # the same bins and the same scale serve throughout, so that only the errors are compared
            scale = np.where(variances > 0, np.abs(values), np.nan)
            if not (known := scale > 0).any():
                raise ConfigurationError("no bin has a statistical error, so the iterations cannot be scanned")
        for means, squares in ((statistical, variances), (total, variances + np.nansum(np.square(shifts), axis=0))):
            means.append(float(np.exp(np.log(np.sqrt(np.maximum(squares, 1e-300))[known] / scale[known]).mean())))
        if iterations >= Scan(statistical, total).recommended + _SCAN_PATIENCE:
            break
    return Scan(statistical, total)


def _checks(problem: Problem, estimate: Estimate, values: Array, covariances: Mapping[str, Array]) -> Checks:
    """The refolding and the bottom-line test. Both take the statistical errors of the data and the backgrounds."""
    signal, simulation = problem.signal, problem.simulation
    migration = simulation.nominal.emissions.usable()
    refold = SparseRows(quotient(migration.probability, migration.purity[:, None], 0))
    whiten = whitening(signal.covariance, migration.purity > 0)
    residuals = whiten @ (signal.emissions - refold @ np.nan_to_num(estimate.counts.emissions))
    of_data = whiten - whiten @ (refold @ np.nan_to_num(estimate.by_emissions))

    seen = signal.density(problem.binning)
    assert seen.covariance is not None
    measured, truth = (
        counts.normalised(simulation.binning) for counts in (simulation.nominal.measured, simulation.nominal.truth)
    )
    return Checks(
        float(residuals @ residuals),
        float((of_data @ signal.covariance * of_data).sum()),
        ChiSquared.of(seen.values.ravel() - measured, seen.covariance),
        ChiSquared.of(values - truth, np.asarray(sum(covariances[name] for name in problem.samples))),
    )
