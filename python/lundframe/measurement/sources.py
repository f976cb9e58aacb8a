"""Reads a density from whichever kind of file holds one."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from lundframe.errors import ConfigurationError
from lundframe.files.reading import opened_root
from lundframe.measurement import published, stored, unfolding
from lundframe.measurement.density import Density


def read_density(source: stored.Sources, *, may_differ: Collection[str] = ()) -> Density:
    """Reads a job's output (`FILE` or `FILE:FOLDER`), an unfolded result, or a YODA or HEPData file.

    Several outputs of jobs are added up, and may differ only as `may_differ` declares.
    """
    paths = [path for path, _ in stored.resolve(source)]
    density = _finished(paths[0])
    if density and len(paths) > 1:
        raise ConfigurationError(f"{paths[0]} holds a finished density, but only the outputs of jobs can be added up")
    return density or stored.read_measured(source, may_differ=may_differ).density()


def _finished(path: str) -> Density | None:
    if path.endswith(published.SUFFIXES):
        return published.read(Path(path))
    with opened_root(path) as file:
        return unfolding.Unfolded.read(file).density() if unfolding.RECORD in file else None
