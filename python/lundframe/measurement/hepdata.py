"""An unfolded density as a HEPData submission: a table for each bin of jet pt, and the statistical covariance."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from lundframe import __version__, output
from lundframe.measurement.unfolding import Unfolded

_Dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def write(result: Unfolded, folder: Path) -> None:
    """`folder` must not exist, since a submission is edited by hand."""
    known = np.flatnonzero(np.isfinite(result.values))
    documents: list[dict[str, Any]] = [
        {"comment": f"Unfolded with lundframe {__version__} in {result.iterations} iterations."}
    ]
    with output.completed(folder) as partial:
        partial.mkdir()
        for name, description, table in [*_densities(result), _covariance(result, known[result.values[known] != 0])]:
            keywords = [{"name": "phrases", "values": ["Lund jet plane"]}]
            documents.append(
                {"name": name, "description": description, "keywords": keywords, "data_file": f"{name}.yaml"}
            )
            (partial / f"{name}.yaml").write_text(yaml.dump(table, Dumper=_Dumper, default_flow_style=None))
        (partial / "submission.yaml").write_text(yaml.safe_dump_all(documents))


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")


def _variable(name: str, values: list[Any], **more: Any) -> dict[str, Any]:
    return {"header": {"name": name}, "values": values, **more}


def _densities(result: Unfolded) -> Iterator[tuple[str, str, dict[str, Any]]]:
    binning = result.binning
    angles, others = (
        [{"low": _rounded(a), "high": _rounded(b)} for a, b in pairwise(e)]
        for e in (binning.angle_edges, binning.edges)
    )
    for pt_bin, (low, high) in enumerate(pairwise(binning.pt_edges)):
        cells = np.flatnonzero(binning.pt_bins == pt_bin)
        jets = f"above {low:g}" if np.isinf(high) else f"{low:g} to {high:g}"
        qualifiers = [{"name": "Jet $p_T$", "units": "GeV", "value": jets}]
        yield (
            f"density_{pt_bin}",
            f"The Lund plane density for jet pt {jets} GeV. The rows are bins {cells[0]} to {cells[-1]}.",
            {
                "independent_variables": [
                    _variable(binning.angle_label, [dict(angle) for _ in others for angle in angles]),
                    _variable(binning.label, [dict(other) for other in others for _ in angles]),
                ],
                "dependent_variables": [
                    _variable(r"$\rho$", [_cell(result, int(cell)) for cell in cells], qualifiers=qualifiers)
                ],
            },
        )


def _cell(result: Unfolded, cell: int) -> dict[str, Any]:
    """HEPData wants a dash, not a value whose errors are all 0."""
    sizes = {
        f"stat, {source}": np.sqrt(max(covariance[cell, cell], 0)) for source, covariance in result.covariances.items()
    }
    sizes |= {f"sys, {name}": shift[cell] for name, shift in result.shifts.items()}
    if not np.isfinite(result.values[cell]) or not any(sizes.values()):
        return {"value": "-"}
    return {
        "value": _rounded(result.values[cell]),
        "errors": [{"label": label, "symerror": _rounded(size)} for label, size in sizes.items()],
    }


def _covariance(result: Unfolded, cells: Any) -> tuple[str, str, dict[str, Any]]:
    total = np.asarray(sum(result.covariances.values()))
    first, second = (cells[index] for index in np.triu_indices(len(cells)))
    table = {
        "independent_variables": [
            _variable(name, [{"value": int(cell)} for cell in bins])
            for name, bins in (("Bin", first), ("Other bin", second))
        ],
        "dependent_variables": [
            _variable("Covariance", [{"value": _rounded(value)} for value in total[first, second]])
        ],
    }
    return "covariance", "The upper triangle of the statistical covariance, between the bins that have a value.", table
