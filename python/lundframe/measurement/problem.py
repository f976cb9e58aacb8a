"""The inputs of an unfolding, and the result of unfolding them in the nominal way or in any other."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Literal

from lundframe.errors import ConfigurationError
from lundframe.measurement.density import Counts, Yields
from lundframe.measurement.migration import Migrations
from lundframe.measurement.stored import Background, Measured, Response
from lundframe.statistics.sample import Array

#: The noise of a shift comes from no more replicas than a job fills under a variation.
NOISE_REPLICAS = 32


@dataclass(frozen=True)
class Alternative:
    """Another generator. It takes the simulation's place as the "prior", as the "response", or as "both"."""

    label: str
    simulation: Response
    role: Literal["prior", "response", "both"] = "both"

    def __post_init__(self) -> None:
        if self.role not in ("prior", "response", "both"):
            raise ConfigurationError(f'{self.label}: role is {self.role!r}, but must be "prior", "response" or "both"')

    @property
    def source(self) -> str:
        return self.label if self.role == "both" else f"{self.label}_{self.role}"


@dataclass(frozen=True)
class Setup:
    """One way to unfold the data: the nominal one, or that of a variation."""

    response: Response
    #: The simulation whose truth is the prior, if it is another.
    prior: Response | None = None
    #: The variation of the response and of the backgrounds, as far as they have it.
    variation: str = ""
    #: The factors on some backgrounds.
    factors: Mapping[str, float] = field(default_factory=dict)
    luminosity_factor: float = 1


@dataclass(frozen=True)
class Estimate:
    """The truth after some iterations, with the Jacobians of its entries and its jets."""

    counts: Counts
    by_emissions: Array
    by_jets: Array

    def with_errors_of(self, seen: Yields) -> Yields:
        return Yields(
            *self.counts,
            self.by_emissions @ seen.covariance @ self.by_emissions.T,
            self.by_emissions @ seen.cross_covariance @ self.by_jets.T,
            self.by_jets @ seen.jet_covariance @ self.by_jets.T,
        )


class Problem:
    """The data, the simulation and the backgrounds, and the result of any way to unfold them."""

    def __init__(self, data: Measured, simulation: Response, backgrounds: Mapping[str, Background]) -> None:
        self.data, self.simulation, self.backgrounds = data, simulation, backgrounds
        self.binning, self.nominal = data.binning, Setup(simulation)

    def require_fit(self, alternatives: Iterable[Alternative], may_differ: Collection[str]) -> None:
        self.simulation.require_fit_for(self.data, may_differ)
        for each in alternatives:
            each.simulation.require_fit_for(self.data, may_differ, f'the alternative "{each.label}"')
        others = {"the simulation": self.simulation.origin}
        for name, background in self.backgrounds.items():
            subject, own = f'the background "{name}"', background.measured
            background.require_fit_for(self.data, subject, may_differ)
            if own.yields.covariance.ndim == 1:
                raise ConfigurationError(f"{subject} was counted with covariance=False, but unfolding needs that")
            for other, origin in others.items():
                if "inputs" not in may_differ and (shared := origin.shared_input(own.origin, (other, subject))):
                    raise ConfigurationError(f"{shared}, so its events would count twice")
            others[subject] = own.origin
        if (left := self._subtracted(self.nominal, None).jets.sum()) <= 0:
            seen = self.data.yields.jets.sum()
            raise ConfigurationError(
                f"the backgrounds have {seen - left:.4g} jets, but the data only {seen:.4g}; check their normalisation"
            )

    @property
    def samples(self) -> dict[str, Yields]:
        """The parts of the signal that fluctuate independently."""
        parts = [background.measured.yields for background in self.backgrounds.values()]
        return {"data": self.data.yields} | ({"background": _added(parts)} if parts else {})

    @property
    def signal(self) -> Yields:
        """The data less the backgrounds."""
        return Yields(*self._subtracted(self.nominal, None), *_added(list(self.samples.values())).covariances)

    def estimates(self) -> Iterator[Estimate]:
        signal, migrations = self.signal, self.simulation.nominal
        steps = zip(migrations.emissions.iterated(signal.emissions), migrations.jets.iterated(signal.jets), strict=True)
        return (Estimate(Counts(emissions, jets), slope, of_jets) for (emissions, slope), (jets, of_jets) in steps)

    def values(self, setup: Setup, iterations: int, migrations: Migrations | None = None) -> Array:
        migrations = migrations or setup.response.variations.get(setup.variation, setup.response.nominal)
        return self._values(setup, iterations, migrations, setup.prior.nominal if setup.prior else None, None)

    def replicas(self, setup: Setup, iterations: int) -> Iterator[Array]:
        """The values for the first replicas of all simulations together, in which an event is always alike."""
        responses = setup.response.replicas(setup.variation * (setup.variation in setup.response.variations))
        priors = setup.prior.replicas() if setup.prior else repeat(None)
        for replica, migrations, prior in zip(range(NOISE_REPLICAS), responses, priors, strict=False):
            yield self._values(setup, iterations, migrations, prior, replica)

    def _values(
        self, setup: Setup, iterations: int, migrations: Migrations, prior: Migrations | None, replica: int | None
    ) -> Array:
        counts = migrations.unfolded(self._subtracted(setup, replica), iterations, prior.truth if prior else None)
        is_absolute = self.binning.normalisation == "cross_section"
        return counts.normalised(self.binning) / (setup.luminosity_factor if is_absolute else 1)

    def _subtracted(self, setup: Setup, replica: int | None) -> Counts:
        emissions, jets = self.data.yields.counts
        for name, background in self.backgrounds.items():
            factor = setup.factors.get(name, 1) * setup.luminosity_factor
            counts = background.counts(setup.variation, replica)
            emissions, jets = emissions - factor * counts.emissions, jets - factor * counts.jets
        return Counts(emissions, jets)


def _added(parts: Sequence[Yields]) -> Yields:
    if len(parts) == 1:
        return parts[0]
    return Yields(*(sum(terms) for terms in zip(*((*p.counts, *p.covariances) for p in parts), strict=True)))
