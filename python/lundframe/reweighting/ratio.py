"""A ratio of data to simulation in the Lund plane of subjets, with its fits in 1/pt."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from lundframe.statistics.sample import Array

#: A fit gets a slope if that lowers its χ² by more than this, as it does by chance in 5% of the bins.
_SIGNIFICANT_CHI2 = 3.84


@dataclass(frozen=True)
class Table:
    """Values as [subjet pt, ln(0.8/Δ), ln kt]. A bin that was not measured has 0 ± 0."""

    values: Array
    errors: Array


@dataclass(frozen=True)
class Fit:
    """A polynomial in 1/pt, of degree 0 or 1."""

    parameters: Array
    covariance: Array


@dataclass(frozen=True)
class Ratio:
    """The contents of a ratio file. The histograms and the fits are under the names that they have in it."""

    edges: tuple[Array, Array, Array]
    histograms: dict[str, Table]
    #: Each has the fit of every bin of the plane, by its position on the two axes.
    fits: dict[str, dict[tuple[int, int], Fit]]
    #: The sources of its systematic uncertainty.
    sources: list[str]

    @classmethod
    def of(
        cls, edges: tuple[Array, Array, Array], nominal: Table, shifts: Array, sources: list[str], **others: Table
    ) -> Ratio:
        """`shifts` has the downward and the upward systematic error. `others` must have mc_nom and h_bl_ratio."""
        down, up = (replace(nominal, values=np.maximum(nominal.values + each, 0)) for each in (-shifts[0], shifts[1]))
        pt = (edges[0][:-1] + edges[0][1:]) / 2
        pt[-1] = min(pt[-1], 4 / 3 * edges[0][-2]) or pt[-1]  # the last bin is open, and its spectrum falls steeply
        fits: dict[str, dict[tuple[int, int], Fit]] = {"func_": {}, "func_sys_tot_up_": {}, "func_sys_tot_down_": {}}
        for j, k in np.ndindex(nominal.values.shape[1:]):
            found = _fits(pt, [table.values[:, j, k] for table in (nominal, up, down)], nominal.errors[:, j, k])
            for of_table, fit in zip(fits.values(), found, strict=True):
                of_table[j, k] = fit
        histograms = {"ratio_nom": nominal, "ratio_sys_tot_up": up, "ratio_sys_tot_down": down, **others}
        return cls(edges, histograms, fits, sources)


def _fits(pt: Array, tables: list[Array], errors: Array) -> list[Fit]:
    """Fits each table's measured bins by least squares. The first table decides the degree of all."""
    measured = errors > 0
    if not measured.any():
        return [Fit(np.ones(1), np.ones((1, 1)))] * len(tables)
    pulls = np.stack(tables, axis=1)[measured] / errors[measured, None]

    def fitted(degree: int) -> tuple[float, list[Fit]]:
        design = np.vander(1 / pt[measured], degree + 1, increasing=True) / errors[measured, None]
        covariance = np.asarray(np.linalg.inv(design.T @ design), float)
        parameters = covariance @ design.T @ pulls
        return np.sum((design @ parameters - pulls)[:, 0] ** 2), [Fit(each, covariance) for each in parameters.T]

    flat_chi2, flat = fitted(0)
    sloped_chi2, sloped = fitted(1) if measured.sum() > 2 else (flat_chi2, flat)
    return sloped if flat_chi2 - sloped_chi2 > _SIGNIFICANT_CHI2 else flat
