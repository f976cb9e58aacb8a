"""Writes an unfolded density for HEPData: a table for each bin of jet pt, and the statistical covariance."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from lundframe import __version__
from lundframe.files import output
from lundframe.measurement.unfolding import Unfolded

_Dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)

# HEPData refuses a table of more than 10 MB, and a row of the covariance has up to 62 bytes.
_MOST_ROWS = 150_000

#: A table is its name, its description and its YAML.
_Table = tuple[str, str, str]


def write(result: Unfolded, folder: Path) -> None:
    """`folder` must not exist, since a submission is edited by hand."""
    comment = f"Unfolded with lundframe {__version__} in {result.iterations} iterations."
    if result.shared_input:
        comment += " This is a closure test: the data have events in common with the simulation."
    documents: list[dict[str, Any]] = [{"comment": comment}]
    listed = _listed(result)
    with output.completed(folder) as partial:
        partial.mkdir()
        for name, description, table in chain(_densities(result, listed), _covariances(result, listed)):
            keywords = [{"name": "phrases", "values": ["Lund jet plane"]}]
            documents.append(
                {"name": name, "description": description, "keywords": keywords, "data_file": f"{name}.yaml"}
            )
            (partial / f"{name}.yaml").write_text(table)
        (partial / "submission.yaml").write_text(yaml.safe_dump_all(documents))


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")


def _variable(name: str, values: list[Any], **more: Any) -> dict[str, Any]:
    return {"header": {"name": name}, "values": values, **more}


def _densities(result: Unfolded, listed: NDArray[np.bool_]) -> Iterator[_Table]:
    binning = result.binning
    angles, others = (
        [{"low": _rounded(a), "high": _rounded(b)} for a, b in pairwise(e)]
        for e in (binning.angle_edges, binning.edges)
    )
    for pt_bin, (low, high) in enumerate(pairwise(binning.pt_edges)):
        cells = np.flatnonzero(binning.pt_bins == pt_bin)
        jets = f"above {low:g}" if np.isinf(high) else f"{low:g} to {high:g}"
        qualifiers = [{"name": "Jet $p_T$", "units": "GeV", "value": jets}]
        values = [_cell(result, int(cell)) if listed[cell] else {"value": "-"} for cell in cells]
        table = {
            "independent_variables": [
                _variable(binning.angle_label, [dict(angle) for _ in others for angle in angles]),
                _variable(binning.label, [dict(other) for other in others for _ in angles]),
            ],
            "dependent_variables": [_variable(r"$\rho$", values, qualifiers=qualifiers)],
        }
        description = f"The Lund plane density for jet pt {jets} GeV. The rows are bins {cells[0]} to {cells[-1]}."
        yield f"density_{pt_bin}", description, yaml.dump(table, Dumper=_Dumper, default_flow_style=None)


def _listed(result: Unfolded) -> NDArray[np.bool_]:
    """Which bins get a value. HEPData wants a dash for one that was not measured, or that has no error."""
    return np.asarray(result.density().errors.sum(axis=0).ravel() > 0)


def _cell(result: Unfolded, cell: int) -> dict[str, Any]:
    errors: list[dict[str, Any]] = [
        {"label": f"stat, {sample}", "symerror": _rounded(np.sqrt(max(covariance[cell, cell], 0)))}
        for sample, covariance in result.covariances.items()
    ]
    for (source, variations), (up, down) in zip(result.sources.items(), result.source_shifts[cell], strict=True):
        if len(variations) == 2:
            errors.append({"label": f"sys, {source}", "asymerror": {"plus": _rounded(up), "minus": _rounded(down)}})
        else:
            errors.append({"label": f"sys, {source}", "symerror": _rounded(up)})
    return {"value": _rounded(result.values[cell]), "errors": errors}


def _covariances(result: Unfolded, listed: NDArray[np.bool_]) -> Iterator[_Table]:
    """These tables are written as text, since yaml.dump takes minutes and gigabytes for a large one."""

    def column(name: str, values: Any, style: str) -> str:
        rows = "".join(f"  - {{value: {value:{style}}}}\n" for value in values.tolist())
        return f"- header: {{name: {name}}}\n  values:\n{rows}"

    cells = np.flatnonzero(listed)
    pairs = np.triu_indices(len(cells))
    for part, start in enumerate(range(0, len(pairs[0]), _MOST_ROWS)):
        first, second = (cells[index[start : start + _MOST_ROWS]] for index in pairs)
        total = sum(covariance[first, second] for covariance in result.covariances.values())
        yield (
            f"covariance_{part}" if part else "covariance",
            "The upper triangle of the statistical covariance, between the bins that have a value."
            + (" It goes on from the table before." if part else ""),
            f"independent_variables:\n{column('Bin', first, 'd')}{column('Other bin', second, 'd')}"
            f"dependent_variables:\n{column('Covariance', total, '.5e')}",
        )
