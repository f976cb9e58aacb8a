"""Reads a published plane from a YODA file or from one table of HEPData's YAML."""

from __future__ import annotations

import gzip
import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from lundframe.errors import InputError
from lundframe.measurement.binning import Binning
from lundframe.measurement.density import Density
from lundframe.measurement.systematics import downward_and_upward
from lundframe.statistics.sample import Array

SUFFIXES = (".yoda", ".yoda.gz", ".yaml", ".yml")


def read(path: Path) -> Density:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            text = file.read()
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    try:
        return _on_grid(_yoda_points(text) if ".yoda" in path.suffixes else _hepdata_points(yaml.safe_load(text)))
    except (ValueError, LookupError, TypeError, yaml.YAMLError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise InputError(f"{path} holds no two-dimensional table that can be read: {cause}") from None


def _on_grid(points: Array) -> Density:
    """Each point is the low and high edge of the angle and of the variable, the value, and its two errors."""

    def edges(ends: Array) -> Array:
        """Two neighbouring bins may round their common edge differently."""
        values = np.unique(ends)
        return np.asarray(values[np.append(True, np.diff(values) > 1e-3)])

    angle, other = edges(points[:, 0:2]), edges(points[:, 2:4])
    binning = Binning(tuple(angle), tuple(other))
    table = np.full((3, *binning.shape), np.nan)
    for point in points:
        row, column = (
            slice(*np.searchsorted(axis, ends - 5e-4)) for axis, ends in ((other, point[2:4]), (angle, point[0:2]))
        )
        table[:, 0, row, column] = point[4:, None, None]
    table[:, np.isnan(table[0])] = np.nan
    return Density(binning, table[0], table[1:])


def _yoda_points(text: str) -> Array:
    """Reads the first Scatter3D of YODA 1, or Estimate2D of YODA 2."""
    found = re.search(r"^BEGIN YODA_(SCATTER3D|ESTIMATE2D).*?^---\s*$(.*?)^END", text, re.MULTILINE | re.DOTALL)
    if not found:
        raise ValueError("it has no Scatter3D or Estimate2D")
    lines = [line for line in found[2].splitlines() if re.match(r"\s*(nan|[-+\d])", line)]
    rows = np.array([line.replace("---", "0").split() for line in lines], dtype=float)
    if found[1] == "SCATTER3D":
        x, below_x, above_x, y, below_y, above_y = rows.T[:6]
        return np.column_stack([x - below_x, x + above_x, y - below_y, y + above_y, rows[:, 6:9]])

    angle, other = (np.array(json.loads(edges)) for edges in re.findall(r"^Edges\(A\d\): (.*)", found[2], re.MULTILINE))
    rows = rows.reshape(len(other) + 1, len(angle) + 1, -1)[1:-1, 1:-1].reshape((len(other) - 1) * (len(angle) - 1), -1)
    lows, highs = (np.meshgrid(angle[part], other[part]) for part in (slice(-1), slice(1, None)))
    ends = [grid[axis].ravel() for axis in (0, 1) for grid in (lows, highs)]
    return np.column_stack([*ends, rows[:, 0], downward_and_upward(rows[:, 1:].reshape(len(rows), -1, 2)).T])


def _hepdata_points(table: Any) -> Array:
    if not isinstance(table, dict):
        raise ValueError("it is not in HEPData's form")
    axes = table["independent_variables"]
    if len(axes) != 2:
        raise ValueError(f"it has {len(axes)} independent variables")
    angle, other = sorted(axes, key=lambda axis: not re.search(r"Delta|Δ|\bD?R\b", axis["header"]["name"]))
    points = []
    for x, y, cell in zip(angle["values"], other["values"], table["dependent_variables"][0]["values"], strict=True):
        value = np.nan if cell["value"] == "-" else float(cell["value"])
        shifts = np.array([_hepdata_shifts(error, value) for error in cell.get("errors", [])]).reshape(-1, 2)
        points.append(
            [*(float(ends[side]) for ends in (x, y) for side in ("low", "high")), value, *downward_and_upward(shifts)]
        )
    return np.array(points)


def _hepdata_shifts(error: dict[str, Any], value: float) -> list[float]:
    def size(given: Any) -> float:
        text = str(given).strip() or "0"
        return float(text[:-1]) * abs(value) / 100 if text.endswith("%") else float(text)

    if "symerror" in error:
        return [-size(error["symerror"]), size(error["symerror"])]
    return [size(error["asymerror"][side]) for side in ("minus", "plus")]
