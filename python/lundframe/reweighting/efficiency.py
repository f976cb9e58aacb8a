"""The efficiency of a cut before and after reweighting, and the uncertainties of their ratio."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from lundframe.errors import ConfigurationError
from lundframe.reweighting.cuts import Cut
from lundframe.reweighting.normalisation import FEWEST_JETS_FOR_DISTORTION, Normalisation
from lundframe.reweighting.outputs import Outputs, Paths
from lundframe.statistics import Estimate
from lundframe.tables import markdown_table

_WEIGHT = "Input_weight"
_TOYS = {"statistics": "statToys", "pt extrapolation": "ptToys"}
_PAIRS = {
    "systematics": "sys",
    "b quarks": "b",
    "prongs": "prongs",
    "unclustered": "unclustered",
    "distortion": "distortion",
}


@dataclass(frozen=True)
class ScaleFactor:
    """A cut's efficiencies and their ratio. The error of each estimate is the statistical one of the sample."""

    #: The number of selected jets, and how many of them have no prong and so the weight 1.
    jets: int
    without_prongs: int
    plain: Estimate
    reweighted: Estimate
    #: The reweighted efficiency over the plain one.
    factor: Estimate
    #: For each source, the downward and the upward shift of the reweighted efficiency.
    shifts: dict[str, tuple[float, float]]
    #: Why the total lacks a source, if it does.
    omissions: list[str]

    @property
    def uncertainty(self) -> tuple[float, float]:
        """The downward and the upward uncertainty of the reweighted efficiency: all sources in quadrature."""
        down, up = (math.hypot(*side) for side in zip(*self.shifts.values(), strict=True))
        return down, up

    def __str__(self) -> str:
        (down, up), plain = self.uncertainty, self.plain.value

        def row(source: str, shifts: tuple[float, float]) -> list[str]:
            return [source, *(f"{shift / divisor:+.4f}" for divisor in (1, plain) for shift in shifts)]

        heads = ["Source", "Efficiency down", "up", "Scale factor down", "up"]
        return "\n".join(
            [
                f"Jets: {self.jets:,}, of which {self.without_prongs:,} have no prong and keep the weight 1",
                f"Efficiency as simulated: {plain:.4f} ± {self.plain.error:.4f} (sample size)",
                f"Efficiency reweighted:   {self.reweighted.value:.4f} -{down:.4f} +{up:.4f} "
                f"± {self.reweighted.error:.4f} (sample size)",
                f"Scale factor:            {self.factor.value:.4f} -{down / plain:.4f} +{up / plain:.4f} "
                f"± {self.factor.error:.4f} (sample size)",
                "",
                markdown_table(heads, [*(row(*each) for each in self.shifts.items()), row("total", (-down, up))]),
                *(f"The total lacks {omission}." for omission in self.omissions),
            ]
        )


def scale_factor(
    files: Paths,
    cut: str,
    *,
    select: str = "",
    name: str = "",
    restore_pt: bool = False,
    may_differ: Collection[str] = (),
) -> ScaleFactor:
    """The scale factor of `cut` among the jets that pass `select`, from all the outputs of one sample.

    The weights are normalised over the whole sample, whatever the selection. Each jet also has its event's weight.
    """
    tagging, selection = Cut(cut), Cut(select) if select else None
    outputs = Outputs(files, name, may_differ)
    prongs = f"{outputs.name}_prongs"
    values = outputs.values([_WEIGHT, prongs, *tagging.branches, *(selection.branches if selection else ())])
    selected = selection.passes(values) if selection else np.ones(len(values[_WEIGHT]), bool)
    # Each jet's weight in the numerator and in the denominator.
    plain = np.stack([tagging.passes(values) & selected, selected]) * values[_WEIGHT]
    if not np.any(values[prongs][selected]):
        raise ConfigurationError(
            f"none of the {selected.sum():,} selected jets has a quark within its radius, so none is reweighted; "
            "check the selection and the job's quarks"
        )
    if not np.all(plain.sum(axis=1) > 0):
        passing, total = plain.sum(axis=1)
        raise ConfigurationError(
            f'the jets that pass "{cut}" weigh {passing:g} of {total:g}, so it has no scale factor'
        )

    normalisation = Normalisation(outputs.parts, restore_pt=restore_pt)
    nominal, sums, first = np.empty(len(selected)), np.zeros((2, 1)), 0
    for part in outputs.parts():
        weights, jets = normalisation(part), slice(first, first := first + len(part.prongs))
        nominal[jets], sums = weights[:, 0], sums + plain[:, jets] @ weights
    efficiencies = normalisation.named(sums[0] / sums[1])

    # These are each jet's contributions to the relative errors of the two efficiencies.
    of_plain, of_reweighted = (each[0] / each[0].sum() - each[1] / each[1].sum() for each in (plain, plain * nominal))
    before, after = float(plain[0].sum() / plain[1].sum()), float(efficiencies["nominal"])
    shifts, omissions = {}, []
    for source, toys in _TOYS.items():
        if toys in efficiencies:
            size = float(abs(efficiencies[toys].mean() - after) + efficiencies[toys].std())
            shifts[source] = -size, size
        else:
            omissions.append(f'the source "{source}", since the job drew no toys')
    for source, pair in _PAIRS.items():
        low, high = sorted(float(efficiencies[pair + side] - after) for side in ("Up", "Down"))
        shifts[source] = low, high
    if not normalisation.has_distortion:
        del shifts["distortion"]
        omissions.append(f'the source "distortion", which needs {FEWEST_JETS_FOR_DISTORTION:,} jets with a prong')
    return ScaleFactor(
        int(selected.sum()),
        int(np.sum(values[prongs][selected] == 0)),
        Estimate(before, before * np.linalg.norm(of_plain)),
        Estimate(after, after * np.linalg.norm(of_reweighted)),
        Estimate(after / before, after / before * np.linalg.norm(of_reweighted - of_plain)),
        shifts,
        omissions,
    )
