"""Reads the sums that LundDensity and LundResponse store, and adds them up over files.

A source is `FILE`, or `FILE:FOLDER` for sums that are not at the top. FILE may be a glob or a list file.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lundframe.errors import ConfigurationError
from lundframe.files import inputs, reading, records
from lundframe.measurement.binning import Binning
from lundframe.measurement.density import Density, Yields
from lundframe.measurement.migration import Migration, Migrations
from lundframe.statistics.sample import Array

Source = str | os.PathLike[str]
Sources = Source | Sequence[Source]

#: The names of the sums start with these, in the order of the fields of Migrations.
PREFIXES = ("", "jet_")
# Each algorithm has this shipped option file.
_OPTIONS = {"LundDensity": "options/density.py", "LundResponse": "options/unfolding_inputs.py"}
# A simulation describes other jets if more of the data than this is in bins that it leaves empty.
_MAX_UNSIMULATED_SHARE = 0.05


@dataclass(frozen=True)
class Measured:
    binning: Binning
    yields: Yields
    #: The LundDensity of each job that was added up.
    results: Sequence[records.Result]

    def density(self) -> Density:
        return self.yields.density(self.binning)


@dataclass(frozen=True)
class _Replicas:
    """The bootstrap replicas of one Migration. The last axis of each sum is the replica."""

    #: Each cell is numbered as measured bin + bins × truth bin.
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
    #: The LundResponse of each job that was added up.
    results: Sequence[records.Result]
    variations: dict[str, Migrations] = field(default_factory=dict)
    _replicas: Sequence[_Replicas] = ()

    def require_fit_for(self, data: Measured, may_differ: Collection[str] = ()) -> None:
        """Refuses data that this simulation cannot unfold."""
        for key, ours in vars(self.binning).items():
            if (theirs := getattr(data.binning, key)) != ours:
                raise ConfigurationError(f"{key} is {theirs} for the data, but {ours} for the response")
        for seen, simulated in zip(data.results[:1], self.results[:1], strict=True):
            records.require_comparable(seen.first_input(), simulated.first_input(), may_differ)
        if data.yields.covariance.ndim == 1:
            raise ConfigurationError("the data were counted with covariance=False, but unfolding needs the covariance")
        if not np.any(data.yields.jets > 0):
            raise ConfigurationError("the data have no jets in the bins")
        if not np.any(self.nominal.jets.efficiency > 0):
            raise ConfigurationError("the simulation has no jets that are in the bins at both levels")
        size = np.abs(data.yields.emissions)
        if (unsimulated := size[np.isnan(self.nominal.emissions.purity)].sum()) > _MAX_UNSIMULATED_SHARE * size.sum():
            raise ConfigurationError(
                f"{unsimulated / size.sum():.0%} of the data's emissions are in bins where the simulation has none: "
                "it is too small, or of other jets"
            )

    def shared_input(self, data: Measured) -> str:
        """A clause on an input that is both in the data and in this simulation, or else ""."""
        return records.shared_input(
            [
                records.Result(label, result.record)
                for label, results in (("the data", data.results), ("the simulation", self.results))
                for result in results
            ]
        )

    def replicas(self) -> Iterator[Migrations]:
        return (Migrations(*pair) for pair in zip(*self._replicas, strict=True))


class Sums:
    """The sums that one kind of algorithm has filled in some outputs. It refuses outputs that may not be added up."""

    def __init__(self, sources: Sources, kind: str, may_differ: Collection[str] = ()) -> None:
        #: Each is a file and a folder.
        self.places = resolve(sources)
        self.results: list[records.Result] = []
        for path, folder in self.places:
            with reading.opened(path) as (_, jobs):
                self.results += [records.Result(path, job, _filling_step(job, kind, path, folder)) for job in jobs]
        first, *others = (records.steps_of(result.record)[result.step]["properties"] for result in self.results)
        for result, other in zip(self.results[1:], others, strict=True):
            for key in (*Binning.names(), "replicas", "covariance"):
                if other.get(key) != first.get(key):
                    raise ConfigurationError(
                        f"sums with other bins cannot be added up: {key} is {first[key]} in {self.results[0].label}, "
                        f"but {other[key]} in a job of {result.label}"
                    )
        records.require_addable(self.results, may_differ)
        self.properties: dict[str, Any] = first
        self.binning = Binning.of(first)

    def variations(self, table: str) -> list[str]:
        """The variations under which every job has filled a table."""
        names = set.intersection(
            *({step["name"] for step in r.record["chain"] if step["role"] == "variation"} for r in self.results)
        )
        for file, folder in self._opened():
            names = {name for name in names if _key(table, folder, name) in file}
        return sorted(names)

    def added(self, tables: Sequence[str], variation: str = "", *, variances: bool = False) -> list[Array]:
        """The contents of histograms, or their variances."""
        totals: list[Any] = [0] * len(tables)
        for file, folder in self._opened():
            for index, table in enumerate(tables):
                histogram = file[_key(table, folder, variation)]
                totals[index] += histogram.variances() if variances else histogram.values()
        return totals

    def migrations(self, variation: str = "") -> Migrations:
        tables = ([prefix + name for name in ("response", "truth", "fakes")] for prefix in PREFIXES)
        return Migrations(*(Migration.of(*self.added(names, variation)) for names in tables))

    def replicas(self, prefix: str) -> _Replicas:
        truth, fakes = (sums.T for sums in self.added([f"{prefix}{name}_replicas" for name in ("truth", "fakes")]))
        table = f"{prefix}response_replicas"
        # A merged file has a row from every job for each cell, so the rows are added up a few at a time.
        rows = [np.unique(file[_key(table, folder)]["row"].array(library="np")) for file, folder in self._opened()]
        cells = np.unique(np.concatenate(rows)).astype(np.intp)
        response = np.zeros((len(cells), truth.shape[1]))
        for file, folder in self._opened():
            for part in file[_key(table, folder)].iterate(library="np", step_size="8 MB"):
                np.add.at(response, np.searchsorted(cells, part["row"]), part["sums"].reshape(-1, truth.shape[1]))
        return _Replicas(cells, response, truth, fakes)

    def _opened(self) -> Iterator[tuple[Any, str]]:
        for path, folder in self.places:
            with reading.opened_root(path) as file:
                yield file, folder


def split(source: Source) -> tuple[str, str]:
    """The file and the folder of a source."""
    path, separator, folder = os.fspath(source).rpartition(".root:")
    return (f"{path}.root", folder) if separator and not os.path.exists(source) else (os.fspath(source), "")


def resolve(sources: Sources) -> list[tuple[str, str]]:
    """The file and the folder of each output that the sources name."""
    given = [sources] if isinstance(sources, str | os.PathLike) else sources
    if not given:
        raise ConfigurationError("the list of outputs to read is empty")
    return [(path, folder) for name, folder in map(split, given) for path in inputs.resolve([name])]


def folders_filled(job: dict[str, Any], kind: str) -> dict[str, str]:
    """The name of the algorithm of one kind that has filled each folder."""
    return {step["properties"]["folder"]: step["name"] for step in job["chain"] if step["type"] == kind}


def read_measured(source: Sources, variation: str = "", *, may_differ: Collection[str] = ()) -> Measured:
    """What LundDensity has counted. Several sources are added up, and may differ only as `may_differ` declares."""
    sums = Sums(source, "LundDensity", may_differ)
    if variation and variation not in sums.variations("measured"):
        raise ConfigurationError(f'{sums.results[0].label} has no variation "{variation}"')
    emissions, jets, cross, of_jets = sums.added(
        ["measured", "jet_measured", "cross_covariance", "jet_covariance"], variation
    )
    is_full = sums.properties["covariance"]
    [covariance] = sums.added(["covariance" if is_full else "measured"], variation, variances=not is_full)
    return Measured(sums.binning, Yields(emissions, jets, covariance, cross, of_jets), sums.results)


def read_response(source: Sources, *, nominal_only: bool = False, may_differ: Collection[str] = ()) -> Response:
    """What LundResponse has counted. Several sources are added up, as by `read_measured`.

    `nominal_only` leaves out the variations and replicas, which can be far larger than the rest.
    """
    sums = Sums(source, "LundResponse", may_differ)
    if nominal_only:
        return Response(sums.binning, sums.migrations(), sums.results)
    variations = {name: sums.migrations(name) for name in sums.variations("response")}
    replicas = [sums.replicas(prefix) for prefix in PREFIXES if sums.properties["replicas"]]
    return Response(sums.binning, sums.migrations(), sums.results, variations, replicas)


def _filling_step(job: dict[str, Any], kind: str, path: str, folder: str) -> str:
    filled = folders_filled(job, kind)
    if folder not in filled:
        others = ", ".join(f"{path}:{name}" if name else path for name in filled)
        remedy = f", but there is {others}" if others else f"; run a job that has one, such as {_OPTIONS[kind]}"
        raise ConfigurationError(f"{path}{':' * bool(folder)}{folder} holds no output of a {kind}{remedy}")
    return filled[folder]


def _key(table: str, folder: str, variation: str = "") -> str:
    return "/".join(filter(None, [variation and f"variations/{variation}", folder, table]))
