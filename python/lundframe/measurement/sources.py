"""A density from whichever kind of file holds one."""

from __future__ import annotations

from pathlib import Path

from lundframe.files.reading import opened_root
from lundframe.measurement import published, stored, unfolding
from lundframe.measurement.density import Density


def read_density(source: stored.Source) -> Density:
    """From a job's output (`FILE` or `FILE:FOLDER`), an unfolded result, or a YODA or HEPData file."""
    path, _ = stored.split(source)
    if path.endswith(published.SUFFIXES):
        return published.read(Path(path))
    with opened_root(path) as file:
        if unfolding.RECORD in file:
            return unfolding.Unfolded.read(file).density()
    return stored.read_measured(source).density()
