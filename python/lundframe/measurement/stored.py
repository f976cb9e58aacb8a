"""Reads what LundDensity and LundResponse store. A source is `FILE`, or `FILE:FOLDER` for one not at the top."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lundframe.errors import ConfigurationError
from lundframe.files.reading import opened
from lundframe.measurement.binning import Array, Binning
from lundframe.measurement.density import Density, Yields
from lundframe.measurement.migration import Migration, Migrations

Source = str | os.PathLike[str]

# Of the names of the sums, in the order of the fields of Migrations.
_PREFIXES = ("", "jet_")
# A shipped option file for each algorithm.
_OPTIONS = {"LundDensity": "options/density.py", "LundResponse": "options/unfolding_inputs.py"}


@dataclass(frozen=True)
class Measured:
    binning: Binning
    yields: Yields
    #: The properties of the algorithms that made the emissions.
    chain: list[Any]

    def density(self) -> Density:
        return self.yields.density(self.binning)


@dataclass(frozen=True)
class _Replicas:
    """Of one Migration. The last axis is the replica."""

    #: Measured + bins * truth.
    cells: NDArray[np.intp]
    sums: Array
    truth: Array
    fakes: Array

    def __iter__(self) -> Iterator[Migration]:
        truth_bins, measured_bins = np.divmod(self.cells, len(self.truth))
        for sums, truth, fakes in zip(self.sums.T, self.truth.T, self.fakes.T, strict=True):
            yield Migration(measured_bins, truth_bins, sums.copy(), truth, fakes)


@dataclass(frozen=True)
class Response:
    binning: Binning
    nominal: Migrations
    chain: list[Any]
    variations: dict[str, Migrations] = field(default_factory=dict)
    _replicas: Sequence[_Replicas] = ()

    def require_fit_for(self, data: Measured) -> None:
        for key, ours in vars(self.binning).items():
            if (theirs := getattr(data.binning, key)) != ours:
                raise ConfigurationError(f"{key} is {theirs} for the data, but {ours} for the response")
        for ours, theirs in zip_longest(self.chain, data.chain):
            if ours != theirs:
                raise ConfigurationError(f"the data went through {theirs}, but the simulation through {ours}")
        if data.yields.covariance.ndim == 1:
            raise ConfigurationError("the data were counted with covariance=False, but unfolding needs it")

    def replicas(self) -> Iterator[Migrations]:
        return (Migrations(*pair) for pair in zip(*self._replicas, strict=True))


def split(source: Source) -> tuple[str, str]:
    """The file and the folder."""
    path, separator, folder = os.fspath(source).rpartition(".root:")
    return (f"{path}.root", folder) if separator and not os.path.exists(source) else (os.fspath(source), "")


def find(jobs: Sequence[dict[str, Any]], kind: str, source: Source) -> tuple[dict[str, Any], list[Any]]:
    """The algorithm that filled a source, and what made its first input. All jobs in the file must agree on both."""
    path, folder = split(source)
    found = []
    for job in jobs:
        chain = {component["name"]: component for component in job["chain"]}
        filled = {c["properties"]["folder"]: c for c in chain.values() if c["type"] == kind}
        if folder not in filled:
            others = ", ".join(f"{path}:{name}" if name else path for name in filled)
            remedy = f", but there is {others}" if others else f"; run a job that has one, such as {_OPTIONS[kind]}"
            raise ConfigurationError(f"{source} holds no output of a {kind}{remedy}")
        found.append((filled[folder], _upstream(filled[folder]["inputs"][0], chain)))
        if (found[-1][0]["properties"], found[-1][1]) != (found[0][0]["properties"], found[0][1]):
            raise ConfigurationError(f"{source} adds up jobs whose bins or chains differ")
    return found[0]


def _upstream(name: str, chain: dict[str, Any]) -> list[Any]:
    """Each algorithm with its properties, but for the reader, which differs from file to file."""
    if name not in chain or not chain[name]["inputs"]:
        return []
    component = chain[name]
    properties = {key: value for key, value in component["properties"].items() if key not in ("planes", "prongs")}
    return [
        *(step for given in component["inputs"] for step in _upstream(given, chain)),
        (component["type"], properties),
    ]


def read_measured(source: Source, variation: str = "") -> Measured:
    path, folder = split(source)
    with opened(path) as (file, jobs):
        component, chain = find(jobs, "LundDensity", source)
        if variation and not _is_varied(file, variation, folder, "measured"):
            raise ConfigurationError(f'{source} has no variation "{variation}"')
        sums = _folder(file, variation, folder)
        covariance = (
            sums["covariance"].values() if component["properties"]["covariance"] else sums["measured"].variances()
        )
        emissions, jets, cross, of_jets = (
            sums[name].values() for name in ("measured", "jet_measured", "cross_covariance", "jet_covariance")
        )
        return Measured(Binning.of(component["properties"]), Yields(emissions, jets, covariance, cross, of_jets), chain)


def read_response(source: Source, *, nominal_only: bool = False) -> Response:
    """The variations and replicas, which only an unfolding's errors need, can be far larger than the rest."""
    path, folder = split(source)
    with opened(path) as (file, jobs):
        component, chain = find(jobs, "LundResponse", source)
        binning, sums = Binning.of(component["properties"]), _folder(file, "", folder)
        if nominal_only:
            return Response(binning, _read_migrations(sums), chain)
        names = file["variations"].keys(recursive=False, cycle=False) if "variations" in file else []
        variations = {
            name: _read_migrations(_folder(file, name, folder))
            for name in names
            if _is_varied(file, name, folder, "response")
        }
        replicas = [_read_replicas(sums, prefix) for prefix in _PREFIXES if component["properties"]["replicas"]]
        return Response(binning, _read_migrations(sums), chain, variations, replicas)


def _is_varied(file: Any, variation: str, folder: str, table: str) -> bool:
    return f"variations/{variation}/{folder}/{table}".replace("//", "/") in file


def _folder(file: Any, variation: str, folder: str) -> Any:
    directory = file[f"variations/{variation}"] if variation else file
    return directory[folder] if folder else directory


def _read_migrations(sums: Any) -> Migrations:
    names = ("response", "truth", "fakes")
    return Migrations(*(Migration.of(*(sums[prefix + name].values() for name in names)) for prefix in _PREFIXES))


def _read_replicas(sums: Any, prefix: str) -> _Replicas:
    truth, fakes = (sums[f"{prefix}{name}_replicas"].values().T for name in ("truth", "fakes"))
    # A merged file has a row from every job for each cell, so they are added up a part at a time.
    tree = sums[f"{prefix}response_replicas"]
    cells = np.unique(tree["row"].array(library="np")).astype(np.intp)
    response = np.zeros((len(cells), truth.shape[1]))
    for part in tree.iterate(library="np", step_size="8 MB"):
        np.add.at(response, np.searchsorted(cells, part["row"]), part["sums"].reshape(-1, truth.shape[1]))
    return _Replicas(cells, response, truth, fakes)
