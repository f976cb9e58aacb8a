"""Reads which sample an output belongs to, and the factor that normalises its sums. It needs no ROOT."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lundframe.errors import ConfigurationError, InputError, blamed_on
from lundframe.files import cross_sections, formats, reading


@dataclass(frozen=True)
class StoredSample:
    """The sample that an output belongs to, with what normalises it."""

    name: str
    process: str
    data: bool
    #: The job's integrated luminosity, in 1/pb. Without one, `scale` is that for 1/pb.
    luminosity: float | None
    #: This is in pb, and None for data.
    cross_section: float | None
    #: The sum of the event weights before any filter, without scale factors.
    sum_of_weights: float
    #: Whether the option file has stated that sum, which is then the same in every part of the sample.
    is_skimmed: bool = False

    @property
    def scale(self) -> float:
        """The factor on every weight: luminosity × cross section / sum of weights, or 1 for data."""
        return 1.0 if self.cross_section is None else (self.luminosity or 1) * self.cross_section / self.sum_of_weights


def sample_of(path: str | os.PathLike[str]) -> StoredSample | None:
    """The sample of a job's output, or None if the job had no samples."""
    metadata = reading.read_metadata(path)
    if not (stated := _stated(path, metadata.jobs)):
        return None
    name, cross_section = stated["name"], stated["cross_section"]
    sum_of_weights = stated["sum_of_weights"] or metadata.counts.get(
        "Input.unscaled_weights", metadata.counts["Input.weights"]
    )
    if not stated["data"]:
        if not sum_of_weights > 0:
            raise ConfigurationError(
                f'{path}: the weights of the sample "{name}" add up to {sum_of_weights:g}, so it cannot be normalised'
            )
        with blamed_on(path):
            inputs = [file for job in metadata.jobs for file in job["inputs"]]
            cross_section = cross_section or cross_sections.of_inputs(inputs)
    amounts = stated["luminosity"], cross_section, sum_of_weights
    return StoredSample(name, stated["process"], stated["data"], *amounts, bool(stated["sum_of_weights"]))


def scales_of(paths: Sequence[str | os.PathLike[str]]) -> list[float]:
    """The factor on the weights of each of some outputs that are used together. An output without a sample has 1."""
    found = [(path, sample_of(path)) for path in paths]
    firsts: dict[str, tuple[object, StoredSample]] = {}
    for path, sample in found:
        first_path, first = found[0]
        if (sample is None) != (first is None):
            one, other = (first_path, path) if first else (path, first_path)
            raise ConfigurationError(f"{one} is of a sample, but {other} is not, so their weights do not compare")
        if sample and first:
            _require_same_luminosity({first_path: first.luminosity, path: sample.luminosity})
            earlier_path, earlier = firsts.setdefault(sample.name, (path, sample))
            if earlier_path != path and _events_read(earlier_path) != _events_read(path):
                raise ConfigurationError(
                    f'{earlier_path} and {path} are parts of the sample "{earlier.name}", and each has its whole cross '
                    "section; join them with `lundframe merge`"
                )
    return [sample.scale if sample else 1 for _, sample in found]


def _events_read(path: Any) -> set[tuple[int, int]]:
    """The entries at which reading starts or stops in each input, which do not depend on how jobs shared them."""
    edges: set[tuple[int, int]] = set()
    for file in (file for job in reading.read_metadata(path).jobs for file in job["inputs"]):
        edges ^= {(file["id"], file.get("begin", 0))} ^ {(file["id"], file.get("end", file["entries"]))}
    return edges


def _require_same_luminosity(found: Mapping[Any, float | None]) -> None:
    (first, expected), *others = found.items()
    for path, luminosity in others:
        if luminosity != expected:
            raise ConfigurationError(
                f"the luminosity is {expected} in {first}, but {luminosity} in {path}; run the samples again"
            )


def outputs_in(folder: str | os.PathLike[str]) -> list[Path]:
    """The outputs of the samples in a folder, in the option file's order. It refuses a folder that lacks one."""
    found = records_of(sorted(Path(folder).glob("*.root")))
    if not found:
        raise InputError(f"the folder {folder} holds no output of a sample")
    _require_same_luminosity({path: stated["luminosity"] for path, stated in found.items()})
    paths: dict[str, Path] = {}
    for path, stated in found.items():
        if paths.setdefault(stated["name"], path) != path:
            raise ConfigurationError(f'the sample "{stated["name"]}" is in {paths[stated["name"]]} and in {path}')
    # An output from before a sample was taken out of the option file still lists it.
    first, *others = (stated["listed"] for stated in found.values())
    listed = [name for name in first if all(name in other for other in others)]
    if missing := [name for name in listed if name not in paths]:
        names = " ".join(missing)
        raise InputError(f"the folder {folder} lacks the output of {names}; run the job with --sample {names}")
    return [paths[name] for name in dict.fromkeys([*listed, *paths])]


def records_of(paths: Iterable[Path]) -> dict[Path, formats.Record]:
    """What each output of a sample says of its sample. Other files are passed over."""
    found = {}
    for path in paths:
        if formats.JOB_RECORD in reading.objects_in(path):
            with reading.opened(path) as (_, jobs):
                found[path] = _stated(path, jobs)
    return {path: stated for path, stated in found.items() if stated}


def _stated(path: str | os.PathLike[str], jobs: list[formats.Record]) -> formats.Record:
    """What the jobs in one file state of their sample, on which they must agree."""
    first, *others = map(formats.sample_settings, jobs)
    if any(other != first for other in others):
        raise ConfigurationError(
            f"{path} joins the outputs of different samples, which each need their own normalisation; keep them apart"
        )
    return dict(jobs[0].get("sample", {}))
